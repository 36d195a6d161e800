/* A stored plan, read in the terms of a problem that may have changed since. See docs/replanning.md. */
#pragma once

#include "model/freeze/timetable.h"
#include "read/import.h"
#include "read/typed.h"

/* Starts zeroed, but for `under_way`. */
typedef struct {
    bool under_way; /* the plan is being driven */
    Arena arena;
    Timetable timetable;    /* a call's vehicle is NONE if the file leaves its stop unplanned */
    bool frozen;            /* it is the checkpoint of a run with vehicles under way */
    Error bad_past;         /* a time or a stop that is unclear, which matters only to --now */
    const char *odd_status; /* the first that is no mark, or NULL */
    /* A checkpoint of the same stops and vehicles resumes where it was. */
    bool resumes;
    Plan checkpoint;
    int *usual_vehicles; /* per stop; NULL unless that run was a re-plan */
} Itinerary;

/* Reads a plan in any format that we write. The caller frees the result, also after a failure. */
bool itinerary_read(const Input *input, const Problem *problem, Itinerary *itinerary, Error *error);
void itinerary_free(Itinerary *itinerary);

/* Of the ways to read a date, the one that is nearest to the problem's days. NONE if it is impossible, or if
 * both are among those days. */
int itinerary_date(const Problem *problem, TypedDate date);

/* In the new plan, the status of a stop that had failed. */
#define STATUS_RETRY "retry"

/* What a cell of a `status` column says. */
Mark itinerary_mark(Itinerary *itinerary, const char *status);
