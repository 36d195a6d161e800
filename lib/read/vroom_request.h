/* JSON as the vroom command reads it. */
#pragma once

#include "base/list.h"
#include "model/plan.h"
#include "model/route.h"
#include "read/input.h"

/* One of a vehicle's `steps`. */
typedef struct {
    int vehicle;
    int kind;       /* a StepKind */
    int index;      /* the Visit of a stop or a reload; of a break, its index in Problem.breaks */
    Window service; /* from service_at, service_after and service_before */
} GivenStep;
typedef LIST(GivenStep) GivenSteps;

/* Starts zeroed. */
typedef struct {
    Problem problem;  /* not finished */
    GivenSteps steps; /* by vehicle */
    Plan plan;        /* their stops, which may break rules */
    bool indexed;     /* it came with matrices */
    bool located;     /* every place has a longitude and a latitude */
} VroomRequest;

/* Keys that VROOM lacks are named on stderr and ignored, as a client may use them for labels of its own. The
 * caller frees the request, also after a failure. */
bool vroom_request_read(const Input *input, VroomRequest *request, Error *error);
void vroom_request_free(VroomRequest *request);

/* Adds a route for each vehicle that has stops among the steps. */
void given_steps_plan(const GivenSteps *steps, Plan *plan);
