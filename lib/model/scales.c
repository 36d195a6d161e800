#include "model/scales.h"

#include "base/numbers.h"
#include "model/geometry.h"
#include "model/matrix.h"

/* A single value stays exact as a double, and any sum stays below ENDLESS. */
static const double LARGEST_VALUE = 2e15, LARGEST_SUM = 5e17;

/* Moving a stop to another driver must save this share of the dearest leg. */
static const double MOVE_SHARE = 0.05;

static double scale_for(double value, double sum)
{
    double room = MIN(LARGEST_VALUE / value, LARGEST_SUM / sum);
    return isinf(room) ? 1e6 : pow(10, MIN(floor(log10(room)), 30.0));
}

static double priced(double price)
{
    return price == HARD ? 0 : price;
}

double scales_full_rate(const Problem *problem, const VehicleType *type, int term)
{
    double rate = type->rates[term];
    for (int i = 0; i < problem->extra_count; i++)
        if (problem->extras[i].basis == term)
            rate += type->extra_rates[i];
    return rate;
}

static double largest_entry(const Matrix *matrix, double otherwise)
{
    return matrix->present ? matrix->top * matrix_unit(matrix) : otherwise;
}

/* Upper bounds, in the input's units. */
typedef struct {
    double length, drive, leg_cost; /* of one leg */
    double moment, task;            /* the last time that must be waited for; one service or reload */
    double fixed, time_rate, overload_rate[MAX_LOADS];
} Bounds;

static void bound_type(Bounds *most, const Problem *problem, const VehicleType *type, double diameter)
{
    const Matrix *matrices = problem->profiles[type->profile].matrices;
    double rates[RATE_COUNT];
    for (int term = 0; term < RATE_COUNT; term++)
        rates[term] = priced(scales_full_rate(problem, type, term));
    double length = largest_entry(&matrices[MATRIX_DISTANCE], diameter);
    double drive =
        type->pace * largest_entry(&matrices[MATRIX_DURATION], length + sqrt(type->slow_length * length));
    double rest_share = type->rest_time / MIN(type->rest_after_driving, type->rest_after_work);
    drive += rest_share * drive + (rest_share > 0 ? type->rest_time : 0);
    for (int i = type->breaks.first; i < type->breaks.first + type->breaks.count; i++)
        most->task = MAX(most->task, type->breaks.count * problem->breaks[i].duration);
    most->length = MAX(most->length, length);
    most->drive = MAX(most->drive, drive);
    most->leg_cost =
        MAX(most->leg_cost, rates[TERM_DISTANCE] * length + (rates[TERM_DRIVING] + rates[TERM_PAID]) * drive +
                                rates[TERM_TRAVEL] * largest_entry(&matrices[MATRIX_COST], 0));
    most->moment = MAX(most->moment, type->shift_start);
    most->task = MAX(most->task, type->reload_time);
    most->fixed = MAX(most->fixed, rates[TERM_FIXED]);
    most->time_rate = MAX(most->time_rate, rates[TERM_SERVICE] + rates[TERM_PAID] + rates[TERM_WAITING] +
                                               rates[TERM_OVERTIME]);
    for (int load = 0; load < problem->load_count; load++)
        most->overload_rate[load] = MAX(most->overload_rate[load], priced(type->overload_cost[load]));
}

static Bounds bound(const Problem *problem, const Exact *exact)
{
    Bounds most = {0};
    double diameter = geometry_diameter(problem, exact->points);
    for (int i = 0; i < problem->type_count; i++)
        bound_type(&most, problem, &problem->types[i], diameter);
    for (int i = 0; i < problem->vehicle_count; i++)
        most.moment = MAX(most.moment, problem->vehicles[i].left_at);
    for (int i = 0; i < problem->window_count; i++)
        most.moment = MAX(most.moment, problem->windows[i].open);
    for (int i = 0; i < problem->site_count; i++)
        most.task = MAX(most.task, problem->sites[i].service);
    for (int i = 0; i < problem->task_time_count; i++)
        most.task = MAX(most.task, problem->task_times[i].service + problem->task_times[i].setup);
    for (int i = 0; i < problem->stop_count; i++) {
        most.moment = MAX(most.moment, problem->stops[i].release);
        most.task = MAX(most.task, problem->stops[i].service + problem->stops[i].setup);
        most.task = MAX(most.task, fabs(problem->stops[i].delay_in) + fabs(problem->stops[i].delay_out));
    }
    return most;
}

void scales_choose(const Problem *problem, Exact *exact)
{
    Bounds most = bound(problem, exact);
    double legs = 2.0 * problem->stop_count + 2, horizon = most.moment + legs * (most.drive + most.task);
    exact->scales.length = scale_for(most.length * 100, most.length * legs);
    exact->scales.time = scale_for(MAX(most.moment, 100 * (most.drive + most.task)), horizon);

    double cost = legs * (most.leg_cost + most.fixed) +
                  most.time_rate * (horizon + most.moment * MIN(problem->stop_count, problem->vehicle_count));
    for (int load = 0; load < problem->load_count; load++) {
        double total = 0;
        for (int i = load; i < problem->stop_count * problem->load_count; i += problem->load_count)
            total += problem->deliveries[i] + problem->pickups[i];
        exact->scales.load[load] = scale_for(total, total);
        cost += total * most.overload_rate[load];
    }
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        cost += priced(stop->late_cost) * horizon + priced(stop->skill_cost) + priced(stop->unplanned_cost);
    }
    exact->scales.cost = scale_for(1000 * (most.leg_cost + most.fixed), cost);
    if (problem->replanning)
        exact->move_cost = MAX(exact_round(MOVE_SHARE * most.leg_cost * exact->scales.cost), 1);
}
