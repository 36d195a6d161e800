/* A problem to work by hand: a depot at 0 on a straight street, and stops 0 to 3 at 10, 20, 30 and 40.
 * A unit of distance takes one of time and costs one. Each stop receives one parcel. */
#pragma once

#include "check.h"
#include "model/plan.h"

enum { STREET_STOPS = 4 };

/* Holds pointers into itself, so it stays where it is opened. */
typedef struct {
    Problem problem;
    Place places[STREET_STOPS + 1];
    Stop stops[STREET_STOPS];
    Window windows[2 * STREET_STOPS];
    double deliveries[STREET_STOPS], pickups[STREET_STOPS];
    VehicleType van;
    Vehicle vehicles[3];
    Profile profile;
} Street;

static inline void street_open(Street *street)
{
    static const char *ids[] = {"a", "b", "c", "d"}, *loads[] = {""};
    *street = (Street){
        .problem = {.name = "street",
                    .geometry = GEOMETRY_EUCLID,
                    .stretch = 1,
                    .place_count = STREET_STOPS + 1,
                    .stop_count = STREET_STOPS,
                    .type_count = 1,
                    .vehicle_count = 3,
                    .profile_count = 1,
                    .places = street->places,
                    .stops = street->stops,
                    .types = &street->van,
                    .vehicles = street->vehicles,
                    .profiles = &street->profile,
                    .load_count = 1,
                    .load_names = loads,
                    .deliveries = street->deliveries,
                    .pickups = street->pickups,
                    .windows = street->windows},
        .van = TYPE_DEFAULTS,
        .vehicles = {{.id = "red"}, {.id = "green"}, {.id = "blue"}},
    };
    street->van.start = street->van.end = street->van.reload_at = 0;
    street->van.rates[TERM_DISTANCE] = 1;
    for (int i = 0; i < STREET_STOPS; i++) {
        street->stops[i] = STOP_DEFAULTS;
        street->stops[i].id = ids[i];
        street->stops[i].place = i + 1;
        street->places[i + 1].x = 10 * (i + 1);
        street->deliveries[i] = 1;
    }
}

/* A stop's windows must be added together and in order. */
static inline void street_window(Street *street, int stop, double open, double close)
{
    Span *windows = &street->stops[stop].windows;
    if (!windows->count++)
        windows->first = street->problem.window_count;
    street->windows[street->problem.window_count++] = (Window){open, close};
}

static inline const Problem *street_finish(Street *street)
{
    assert_true(problem_finish(&street->problem, &(Error){0}));
    return &street->problem;
}

#define ROUTE(number, ...) \
    ((Route){.vehicle = (number), .count = COUNT_OF(((int[]){__VA_ARGS__})), .visits = (int[]){__VA_ARGS__}})
