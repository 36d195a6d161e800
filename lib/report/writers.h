/* The output formats; see docs/outputs.md. A failed write shows in the stream's error flag. */
#pragma once

#include "report/report.h"

void write_text(FILE *out, const Report *report);
void write_sol(FILE *out, const Report *report);
