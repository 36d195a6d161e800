/* The ways to travel that a profile may name, and how fast each is where no roads are given. */
#pragma once

#include "model/problem.h"

typedef enum { MODE_CAR, MODE_TRUCK, MODE_BIKE, MODE_FOOT, MODE_COUNT } Mode;
extern const char *const MODE_NAMES[];

/* The Mode that a profile's name means, in our words or a routing server's; NONE if none. "" is a car. */
int mode_of_profile(const char *name);

/* Sets the type's pace and slow_length from its speed, its profile and the problem's geometry and matrices.
 * Every leg then takes `factor` times as long. */
void profile_set_pace(const Problem *problem, VehicleType *type, double factor);

/* That factor, of a type whose pace is set. */
double profile_pace_factor(const Problem *problem, const VehicleType *type);
