/* The output formats; see docs/outputs.md. A failed write shows in the stream's error flag. */
#pragma once

#include "write/report.h"

enum { PLAN_FORMAT_VERSION = 1 }; /* of JSON and CSV */

void write_text(FILE *out, const Report *report);
void write_sol(FILE *out, const Report *report);
void write_json(FILE *out, const Report *report);
void write_csv(FILE *out, const Report *report);

/* The cost by term, per route and in total, and then the summary. */
void write_explanation(FILE *out, const Report *report);
/* The totals, and up to `most` each of the moved stops, the unplanned stops and the broken rules. */
void write_summary(FILE *out, const Report *report, int most);
