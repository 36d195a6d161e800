/* Users' files as problems. See docs/formats.md. Every failure is bad input that names its place. */
#pragma once

#include "base/options.h"
#include "model/plan.h"
#include "read/input.h"

typedef enum { LEAVE_LATE, LEAVE_EARLY } Leave;

/* What IMPORT_DEFAULTS holds means "not given". */
typedef struct {
    const char *fleet, *sites, *matrix, *start; /* paths */
    const char *now, *encoding;
    TextList columns; /* THEIRS=OURS */
    double detour;
    double balance; /* in percent */
    int rounding, objective;
    int vehicles;
    int leave; /* a Leave */
} ImportOptions;
#define IMPORT_DEFAULTS ((ImportOptions){.balance = NONE, .rounding = NONE, .objective = NONE, .leave = NONE})

/* Reads a problem in any format, or each of a stream of records, and writes it to the stage, followed by the
 * plan to start from if there is one. */
struct Stage;
bool import_file(const char *path, const ImportOptions *options, struct Stage *stage);

/* Each reader fills a zeroed problem, but does not finish it. The caller frees it, also after a failure. */
bool vrplib_read(const Input *input, const ImportOptions *options, Problem *problem, Error *error);
/* `sites` may be NULL. */
bool spreadsheet_read(const Input *stops, const Input *fleet, const Input *sites,
                      const ImportOptions *options, Problem *problem, Error *error);
/* The vehicles' `steps` go into the zeroed plan, which may break rules. */
bool vroom_read(const Input *input, const ImportOptions *options, Problem *problem, Plan *plan, Error *error);

/* Gives a problem from spreadsheet_read the matrices of an OSRM table response. */
bool osrm_read(const Input *input, Problem *problem, Error *error);
