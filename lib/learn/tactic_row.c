/* What a graph tells of the run as a whole: the tactic on offer, the time for it, and the problem's rules. */
#include "base/numbers.h"
#include "learn/features.h"
#include "search/select/tactics.h"

/* The stops' windows, beside the day that they span. */
static void describe_stops(TacticRow *row, const Features *features)
{
    const Problem *problem = features->problem;
    float share = 1 / (float)problem->stop_count;
    for (int s = 0; s < problem->stop_count; s++) {
        const StopFeatures *stop = &features->stops[s];
        row->windows += problem->stops[s].windows.count ? share : 0;
        row->width += share * (features_time_of_day(features, stop->close) -
                               features_time_of_day(features, stop->open));
        row->unplanned += features->route_of_stops[s] == NONE ? share : 0;
        row->optional += problem_requires(problem, s) ? 0 : share;
        row->clustering += share * fabsf(logf(MAX(stop->spacing, 0.05F)));
    }
}

TacticRow features_of_tactic(const Features *features, Tactic tactic)
{
    const Problem *problem = features->problem;
    const Uses *uses = &problem->exact->uses;
    double stops = problem->stop_count;
    /* Logarithms, scaled to about -1 to 1. */
    TacticRow row = {
        .heat = (float)log(MAX(tactic.heat, 1e-3)) / 1.5F,
        .members = (float)log(MAX(tactic.members, 1)) / 2,
        .steps = (float)log(MAX(tactic.steps, 1.0) / stops / 200) / 2.5F,
        .stops = (float)log(stops / 1000) / 2,
        .route_stops = (float)log(stops / MAX(features->plan->route_count, 1) / 20) / 1.5F,
        .kinds = squash(problem->exact->kind_count - 1),
        .soft = uses->lateness,
        .durations = uses->durations,
        .trips = uses->trips,
        .matching = uses->matching,
        .fixed = problem_has_rate(problem, TERM_FIXED),
        .paid = problem_has_rate(problem, TERM_PAID),
        .pairs = uses->pairs,
        .asymmetric = problem->asymmetric,
    };
    /* Beside the simple rule's heat, so that the network need only learn where that is wrong. */
    row.hotter = row.heat - (float)log(tactics_heat(problem, features->plan)) / 1.5F;
    row.departure = fabsf(row.hotter);
    describe_stops(&row, features);
    return row;
}
