/* The plan that a run starts from: --start and --now. See docs/formats.md. */
#pragma once

#include "read/import.h"

/* One stop of a stored plan, in the terms of today's problem. */
typedef struct {
    int vehicle, stop; /* NONE if the problem no longer has it */
    int trip;          /* rises where the vehicle reloads */
    double arrival;    /* NAN where the file has no times */
    double leaves;     /* when its trip starts, or NAN */
    double order;      /* within its trip */
    int serial;        /* in the file */
} Visit;

/* Starts zeroed. */
typedef struct {
    Visit *visits; /* by vehicle, trip, order and serial */
    int count, capacity;
    double precision; /* of its times */
    bool frozen;      /* it is the checkpoint of a run with vehicles under way */
    /* A checkpoint of the same stops and vehicles resumes where it was. */
    bool resumes;
    Plan checkpoint;
    int *usual_vehicles; /* per stop; NULL unless that run was a re-plan */
} Itinerary;

/* Reads a plan in any format that we write. The caller frees the result, also after a failure. */
bool itinerary_read(const Input *input, const Problem *problem, Itinerary *itinerary, Error *error);
void itinerary_free(Itinerary *itinerary);

/* Replaces *plan with one of sound shape, which may break rules, and sets the problem up for re-planning. */
bool start_from(const Itinerary *itinerary, Problem *problem, Plan *plan, Error *error);

/* Fixes what the plan has begun before `now`, and keeps everything else out of the past. The itinerary
 * gives the plan's own times, and may be empty. */
bool start_freeze(const Itinerary *itinerary, double now, Problem *problem, const Plan *plan, Error *error);

/* All of that, as the options ask, for a finished problem, which stays finished. `planned` says that *plan
 * came with the problem. */
bool start_apply(const ImportOptions *options, Problem *problem, Plan *plan, bool planned, Error *error);
