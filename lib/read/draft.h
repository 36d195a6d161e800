/* A problem that grows as a CSV or JSON file is read. Private to lib/read.
 * Failures say what is wrong, and the reader adds where. */
#pragma once

#include "base/text.h"
#include "read/globe.h"
#include "read/import.h"
#include "read/profiles.h"
#include "read/typed.h"

static inline double detour_of(const ImportOptions *options)
{
    return options->detour > 0 ? options->detour : 1.3;
}

/* Set `problem` and `error`, and zero the rest. The reader allocates the problem's places, sites and
 * breaks. */
typedef struct {
    Problem *problem;
    Error *error;
    bool under_way; /* may be set: with --start and --now, a served stop may name a vehicle that has gone */
    Arena scratch;
    Names stop_ids, skill_names, positions;
    Names fleet_names; /* folded, to an index in `pins` */
    Names type_ids;    /* folded, to the first type with that id */
    Names site_ids;    /* folded */
    Names group_names; /* folded, to the group's number */
    Span *pins;
    int pin_count, pin_capacity;
    int vehicle_capacity, window_capacity, skill_capacity, skill_name_capacity, task_time_capacity;
    int stop_capacity, site_list_capacity;
} Draft;

void draft_open(Draft *draft, Source source, int stops, int types);
/* Moves the lists into the problem's arena. Needed after a failure too. */
void draft_close(Draft *draft);

const char *draft_keep(Draft *draft, const char *text); /* a copy that the problem owns */

/* The same place for the same position. */
int draft_place(Draft *draft, Place place);

/* Each adds one more, with defaults; NULL if the id is repeated. `count` vehicles share the type. */
Stop *draft_stop(Draft *draft, const char *id);
VehicleType *draft_vehicles(Draft *draft, const char *id, int count);

Site *draft_site(Draft *draft, const char *id);
int draft_find_site(Draft *draft, const char *id); /* or NONE */

/* Lets the type reload at `home`, which is its start, at `any` of that and the sites, or at the site with
 * that id. Add all sites first, and finish one type before the next. */
bool draft_reload_at(Draft *draft, VehicleType *type, const char *name);

/* The number of the one_of group with that name. */
int draft_group(Draft *draft, const char *name);

/* These extend the span. One of windows must be empty or the last one extended. */
bool draft_skill(Draft *draft, Span *skills, const char *name);
void draft_window(Draft *draft, Span *windows, Window window);
void draft_merge_windows(Draft *draft, Span *span);      /* after the last of them */
int window_compare(const void *left, const void *right); /* for qsort: the earlier first */

/* To the vehicle, or to all that share the name. The stop is one of the problem's. */
bool draft_pin(Draft *draft, Stop *stop, const char *name);

/* Sets the type's rate for a named term of the cost. */
bool draft_extra(Draft *draft, VehicleType *type, const char *name, Term basis, double rate);

/* From the first start of a shift to the last end of one that has an end. */
Window night_of(const Problem *problem);

/* Whether a clock time that comes before all shifts means the small hours of one that runs past midnight. */
static inline bool is_after_midnight(Window night, double time)
{
    return time < night.open && time + DAY <= night.close;
}
