/* Records as lines of JSON, and back without loss. See docs/records.md. Failures are bad input. */
#pragma once

#include <stdio.h>

#include "stream/stream.h"

/* One line. A record that JSON cannot hold leaves the line unfinished. */
bool json_line_print(FILE *out, const Record *record, Error *error);

/* Appends the record in line `number`, which has a terminator, to `out`, and says whether it is an `end`. */
bool json_line_pack(Packer *out, const char *line, size_t length, int number, bool *is_end, Error *error);
