/* A plan as a picture; see docs/page.md. A failed write shows in the stream's error flag. */
#pragma once

#include "write/report.h"

#define MAP_CREDIT "© OpenStreetMap contributors" /* which its licence asks for */

/* One page that needs no other file and no network. */
void write_html(FILE *out, const Report *report);

/* RFC 7946. Without longitudes and latitudes every geometry is null, and a note on stderr says so. */
void write_geojson(FILE *out, const Report *report);
