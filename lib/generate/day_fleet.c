/* The vehicles of a last-mile day: three fleet rows at each depot, sized by an estimate of its work. */
#include <stdlib.h>

#include "base/numbers.h"
#include "generate/day.h"

typedef struct {
    const char *name;
    double share; /* of a depot's vehicles */
    double kilos, speed, fixed_cost, cost_per_km, co2_per_km, max_km;
    int max_stops, end;
    Span skills;
} FleetRow;

enum { AT_HOME = 0, FLEET_ROWS = 3, SHIFT_HOURS = 8, LITRES_PER_KILO = 8, BREAK_MINUTES = 30 };
static const FleetRow FLEET[FLEET_ROWS] = {
    {"van", 0.5, 800, 40, 45, 0.4, 0.04, 320, 60, AT_HOME, {SKILL_CHILLED, 1}},
    {"truck", 0.25, 1400, 36, 70, 0.6, 0.08, 320, 60, ANY_DEPOT, {SKILL_CHILLED, 2}},
    {"courier", 0.25, 400, 45, 30, 0.3, 0.01, 150, 25, NONE, {0, 0}},
};

/* Sums over a depot's stops; `kilometres` of their distances from it. */
typedef struct {
    double stops, kilos, service, kilometres;
} Work;

static Work *sum_work(const Day *day)
{
    const Problem *problem = day->problem;
    Work *work = NEW(Work, day->depots);
    for (int i = 0; i < problem->stop_count; i++) {
        Place home = problem->places[day->home_of[i]], at = problem->places[problem->stops[i].place];
        Work *sum = &work[day->home_of[i]];
        sum->stops++;
        sum->kilos += problem->deliveries[(size_t)i * (size_t)problem->load_count];
        sum->service += problem->stops[i].service + problem->stops[i].setup;
        sum->kilometres += DETOUR * hypot(at.x - home.x, at.y - home.y);
    }
    return work;
}

/* The hop between stops is that of a tour through the region (Beardwood, Halton and Hammersley 1959),
 * lengthened because slots make vehicles pass each street several times. */
static double vehicles_needed(const Day *day, Work work, double size)
{
    double hop = 1.5 * DETOUR * day->radius / sqrt(day->problem->stop_count), speed = FLEET[0].speed;
    hop *= day->rules & WITH_RIDES ? 3 : day->rules & (WITH_PAIRS | WITH_SOME_PAIRS | WITH_DAYS) ? 2 : 1;
    double breaks = day->rules & (WITH_BREAKS | WITH_RESTS) ? 0.75 : 0;
    double hours = work.service / HOUR + work.stops * hop / speed;
    double commute = 2 * work.kilometres / MAX(work.stops, 1.0) / speed;
    double by_time = hours / MAX(SHIFT_HOURS - 1.5 - breaks - commute, 2.0);
    double by_load = work.kilos / (size * FLEET[0].kilos);
    return 1.25 * MAX(by_time, by_load) / day->days;
}

static void add_prices(VehicleType *type, const FleetRow *body, int rules)
{
    type->rates[TERM_DISTANCE] = body->cost_per_km / 1000;
    if (rules & WITH_FLEET)
        type->rates[TERM_FIXED] = body->fixed_cost;
    if (rules & WITH_PAID) {
        type->rates[TERM_PAID] = 21.0 / HOUR;
        type->rates[TERM_WAITING] = 6.0 / HOUR;
    }
    if (rules & WITH_OVERTIME)
        type->rates[TERM_OVERTIME] = 15.0 / HOUR;
    if (rules & WITH_OVERLOAD)
        type->overload_cost[0] = 1;
    if (rules & WITH_CO2)
        type->extra_rates[0] = body->co2_per_km / 1000;
}

static void add_trades(const Day *day, VehicleType *type, int date)
{
    Problem *problem = day->problem;
    int midnight = date * DAY;
    if (day->rules & WITH_SITES) {
        type->reload_sites = (Span){0, problem->site_count};
        type->unload_last = true;
    }
    if (day->rules & WITH_DELIVERIES_FIRST)
        type->deliveries_first = COLLECT_AFTER_DELIVERIES;
    if (day->rules & WITH_BREAKS)
        type->breaks = (Span){date, 1};
    if (day->rules & WITH_RESTS) {
        type->rest_time = BREAK_MINUTES * MINUTE;
        type->rest_after_driving = 3 * HOUR;
        type->rest_after_work = 4.5 * HOUR;
    }
    if (day->rules & WITH_DAYS)
        type->max_overtime = 2 * HOUR; /* or it could wait for the next day's stops */
    type->day = date;
    type->shift_start += midnight;
    type->shift_end += midnight;
}

/* One for each day. */
static void add_lunches(const Day *day)
{
    Problem *problem = day->problem;
    problem->break_count = day->days;
    problem->breaks = ARENA_NEW(&problem->arena, Break, day->days);
    for (int date = 0; date < day->days; date++) {
        Break *lunch = &problem->breaks[date];
        *lunch = BREAK_DEFAULTS;
        lunch->skippable = true;
        lunch->duration = BREAK_MINUTES * MINUTE;
        lunch->windows = (Span){problem->window_count, 1};
        problem->windows[problem->window_count++] =
            (Window){date * DAY + 11.5 * HOUR, date * DAY + 13.5 * HOUR};
    }
}

/* Without a mixed fleet, all rows have the first one's body and differ only in their skills and ends. */
static VehicleType make_type(const Day *day, int depot, const FleetRow *row, double size, int date)
{
    int rules = day->rules;
    const FleetRow *body = rules & WITH_FLEET ? row : FLEET;
    VehicleType type = TYPE_DEFAULTS;
    type.start = depot;
    type.end = (rules & WITH_ENDS) && row->end != AT_HOME ? row->end : depot;
    type.pace = 3.6 / body->speed;
    type.capacity[0] = 50 * round((rules & WITH_SITES ? size / 2 : size) * body->kilos / 50);
    if (rules & WITH_LOADS)
        type.capacity[1] = LITRES_PER_KILO * type.capacity[0];
    if (rules & WITH_SKILLS)
        type.skills = row->skills;
    if (rules & (WITH_WINDOWS | WITH_TRIPS | WITH_OVERTIME | WITH_BREAKS | WITH_DAYS)) {
        type.shift_start = 6.5 * HOUR;
        type.shift_end = (rules & WITH_OVERTIME ? 16 : 18) * HOUR;
    }
    if (rules & WITH_OVERTIME)
        type.max_duration = SHIFT_HOURS * HOUR;
    if (rules & (WITH_TRIPS | WITH_SITES)) {
        type.max_trips = 3;
        type.reload_at = depot;
        type.reload_time = 20 * MINUTE;
    }
    if (rules & WITH_LIMITS) {
        type.max_distance = 1000 * body->max_km;
        type.max_stops = body->max_stops;
    }
    add_prices(&type, body, rules);
    add_trades(day, &type, date);
    return type;
}

/* Per depot and row. A given total is shared out by rounding the running sum, so that none is lost. */
static int *count_vehicles(const Day *day, int rows, double size, int total)
{
    Work *work = sum_work(day);
    int *counts = NEW(int, day->depots *rows), given = 0;
    double shared = 0;
    for (int i = 0; i < day->depots * rows; i++) {
        double share = rows > 1 ? FLEET[i % rows].share : 1;
        shared += total * share * work[i / rows].stops / day->problem->stop_count;
        counts[i] = total ? (int)round(shared) - given
                          : 1 + (int)(share * vehicles_needed(day, work[i / rows], size));
        given += counts[i];
    }
    free(work);
    return counts;
}

/* Named as a CSV's row and count would name them. Each works on every day. */
static Span add_row(const Day *day, int depot, int row, double size, int count)
{
    Problem *problem = day->problem;
    Span added = {problem->vehicle_count, count * day->days};
    const char *name =
        day->depots > 1 ? text_format(&problem->arena, "%s%d", FLEET[row].name, depot + 1) : FLEET[row].name;
    for (int i = 0; i < count; i++) {
        const char *id = count > 1 ? text_format(&problem->arena, "%s-%d", name, i + 1) : name;
        for (int date = 0; date < day->days; date++)
            problem->vehicles[problem->vehicle_count++] =
                (Vehicle){.id = id, .type = problem->type_count + date};
    }
    for (int date = 0; count && date < day->days; date++)
        problem->types[problem->type_count++] = make_type(day, depot, &FLEET[row], size, date);
    return added;
}

void day_add_fleet(const Day *day, Random *random, int vehicles)
{
    Problem *problem = day->problem;
    int rows = day->rules & (WITH_FLEET | WITH_SKILLS | WITH_ENDS) ? FLEET_ROWS : 1, total = 0;
    double size = draw_between(random, 0.6, 1.3);
    int *counts = count_vehicles(day, rows, size, vehicles);
    for (int i = 0; i < day->depots * rows; i++)
        total += counts[i];
    problem->types = ARENA_NEW(&problem->arena, VehicleType, day->depots * rows * day->days);
    problem->vehicles = ARENA_NEW(&problem->arena, Vehicle, total * day->days);
    if (day->rules & WITH_BREAKS)
        add_lunches(day);
    Span *added = NEW(Span, day->depots * rows);
    for (int i = 0; i < day->depots * rows; i++)
        added[i] = add_row(day, i / rows, i % rows, size, counts[i]);
    /* A few customers are promised their own depot's vans. */
    for (int i = 0; i < problem->stop_count; i++) {
        Span vans = added[(size_t)day->home_of[i] * (size_t)rows];
        Stop *stop = &problem->stops[i];
        bool promised = draw_chance(random, 0.02) && (day->rules & WITH_PINS) && !stop->skills.count;
        if (promised && stop->kind == STOP_JOB)
            stop->pin = vans;
    }
    free(added);
    free(counts);
}
