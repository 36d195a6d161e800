/* What the parts of the JSON reader share. Private to lib/read. */
#pragma once

#include "read/days.h"
#include "read/json.h"
#include "read/vroom_request.h"

typedef struct {
    Json json;
    Draft draft;
    Days days;
    Problem *problem;
    bool plain;                     /* only VROOM's own keys count */
    const Value *matrices, *matrix; /* by profile, and the older key for the default one */
    bool indexed;                   /* some vehicle has a matrix, so a place is a row of it */
    /* For messages: the first place with no position, and the first that is off the globe. */
    const Value *unplaced, *off_globe;
    const Value *dated; /* the first date */
    Names crews, stop_ids[STOP_KIND_COUNT];
    LIST(Break) breaks;
    int noted_per_km, noted_trips;
} Vroom;

/* Declares a struct with a field for each key of an object: those that VROOM has, then our further ones. Any
 * more arguments are further keys without a field, or patterns. READ_MEMBERS fills it. */
#define MEMBER_FIELD(key) const Value *key;
#define MEMBER_KEY(key) #key,
#define MEMBERS(Name, THEIRS, OURS, ...)                                                       \
    static const char *const Name##PlainKeys[] = {THEIRS(MEMBER_KEY) NULL};                    \
    static const char *const Name##Keys[] = {THEIRS(MEMBER_KEY) OURS(MEMBER_KEY) __VA_ARGS__}; \
    typedef union {                                                                            \
        const Value *all[COUNT_OF(Name##Keys)];                                                \
        struct {                                                                               \
            THEIRS(MEMBER_FIELD) OURS(MEMBER_FIELD)                                            \
        };                                                                                     \
    } Name
#define READ_MEMBERS(vroom, object, Name, members) \
    (*(members) = (Name){0},                       \
     value_members(&(vroom)->json, object, (vroom)->plain ? Name##PlainKeys : Name##Keys, (members)->all))

/* vroom.c: values that several objects have. Any of them may be absent. */
const char *vroom_id(Vroom *vroom, const Value *object, const Value *id);
void vroom_amounts(Vroom *vroom, const Value *list, double *amounts); /* an empty list changes none */
void vroom_skills(Vroom *vroom, const Value *list, Span *skills);
Window vroom_window(Json *json, const Value *pair);
Span vroom_windows(Vroom *vroom, const Value *list);
int vroom_date(Vroom *vroom, const Value *value); /* in days since 1970, or NONE */

/* vroom_fleet.c and vroom_tasks.c: one item of each list. */
bool vroom_read_site(Vroom *vroom, const Value *object);
bool vroom_read_vehicle(Vroom *vroom, const Value *object);
bool vroom_read_job(Vroom *vroom, const Value *object);
bool vroom_read_shipment(Vroom *vroom, const Value *object);

int vroom_site(Vroom *vroom, const Value *id); /* its index; NONE after a failure */

/* vroom_steps.c: the `steps` of all vehicles, once the days are spread. `read` holds the vehicles as they
 * were before that. */
bool vroom_read_steps(Vroom *vroom, const Value *vehicles, const Vehicle *read, GivenSteps *steps);

/* vroom_travel.c */

/* Finds the profiles that the vehicles use, takes their matrices, and makes room for the vehicles' places and
 * so many others. */
bool vroom_read_profiles(Vroom *vroom, const Value *vehicles, int other_places);
int vroom_profile(Vroom *vroom, const Value *vehicle);

/* NONE if both are absent, and after a failure. */
int vroom_place(Vroom *vroom, const Value *location, const Value *index);
/* The same for an object that must have a place. */
int vroom_needed_place(Vroom *vroom, const Value *object, const Value *location, const Value *index);

/* Once all places are known: fails unless the type's times, and the distances that it needs, can be had. */
bool vroom_check_travel(Vroom *vroom, const Value *vehicle, const VehicleType *type);
