/* What the two halves of the VROOM reader share. Private to lib/read. */
#pragma once

#include "read/draft.h"
#include "read/json.h"

typedef struct {
    Json json;
    Draft draft;
    Problem *problem;
    const Value *matrices, *matrix; /* by profile, and the older key for the default one */
    bool indexed;                   /* some vehicle has a matrix, so a place is a row of it */
    /* For messages: the first place with no position, and the first that is off the globe. */
    const Value *unplaced, *off_globe;
    Names crews;
    int noted_per_km;
} Vroom;

/* Finds the profiles that the vehicles use, takes their matrices, and makes room for the places. */
bool vroom_read_profiles(Vroom *vroom, const Value *vehicles, int job_count);
int vroom_profile(Vroom *vroom, const Value *vehicle);

/* NONE if both are absent, and after a failure. */
int vroom_place(Vroom *vroom, const Value *location, const Value *index);

/* Once all places are known: fails unless the type's times, and the distances that it needs, can be had. */
bool vroom_check_travel(Vroom *vroom, const Value *vehicle, const VehicleType *type);
