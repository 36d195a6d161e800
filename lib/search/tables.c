/* The legs between a local problem's nodes. Vans share a table wherever their legs are in proportion. */
#include "base/numbers.h"
#include "base/vectorised.h"
#include "model/geometry.h"
#include "model/travel.h"
#include "search/local.h"

/* Forgives the error of a product that should be a whole number. */
static const double SLIVER = 1e-6;

/* In a matrix, a leg of so many usual ones stands for "no way", and must not make the unit coarse. */
static const double STAND_IN_RATIO = 1e4;

static bool is_alike(double a, double b)
{
    return fabs(a - b) <= 1e-12 * a;
}

/* A table's legs to ANY_DEPOT lead to the depot that its own type would choose. */
static bool ends_alike(const Problem *problem, int type, int table_type)
{
    const ExactType *a = &problem->exact->types[type], *b = &problem->exact->types[table_type];
    bool alike = problem->types[table_type].end == ANY_DEPOT && a->pace == b->pace;
    for (int term = TERM_DISTANCE; term <= TERM_PAID; term++)
        alike &= a->rates[term] == b->rates[term];
    return alike || problem->types[type].end != ANY_DEPOT;
}

static const Table *find_table(Local *local, Table wanted)
{
    const VehicleType *types = local->problem->types, *type = &types[wanted.type];
    for (const Table *table = local->tables; table < local->tables + local->table_count; table++)
        if (types[table->type].profile == type->profile && is_alike(table->distance, wanted.distance) &&
            is_alike(table->time, wanted.time) && is_alike(table->toll, wanted.toll) &&
            (table->time == 0 || types[table->type].pace == type->pace) &&
            ends_alike(local->problem, wanted.type, table->type))
            return table;
    local->tables[local->table_count] = wanted;
    return &local->tables[local->table_count++];
}

/* Sets the van's length_rate too, for now per exact step of its cost table. */
static void choose_cost_table(Local *local, Van *van, int type)
{
    const Problem *problem = local->problem;
    const ExactType *exact = &problem->exact->types[type];
    const Matrix *matrices = problem->profiles[problem->types[type].profile].matrices;
    bool has_distances = matrices[MATRIX_DISTANCE].present || problem->geometry != GEOMETRY_NONE;
    double distance = has_distances ? exact->rates[TERM_DISTANCE] : 0, time = exact->rates[TERM_DRIVING];
    double toll = matrices[MATRIX_COST].present ? exact->rates[TERM_TRAVEL] : 0;
    if (!matrices[MATRIX_DURATION].present && exact->pace > 0) {
        time += distance / exact->pace;
        distance = 0;
    }
    double sum = distance + time + toll;
    van->length_rate = (float)sum;
    if (local->aim.sharpness > 0 || distance + toll == 0)
        van->cost = find_table(local, (Table){.type = type, .time = 1});
    else
        van->cost = find_table(local, (Table){type, distance / sum, time / sum, .toll = toll / sum});
}

static double weigh(const Table *table, Leg leg)
{
    return table->distance * (double)leg.distance + table->time * (double)leg.time +
           table->toll * (double)leg.toll;
}

static double run_length(const Local *local, const Table *table, const Run *run)
{
    const Problem *problem = local->problem;
    int *places = ARENA_NEW(local->arena, int, run->count);
    Leg *legs = ARENA_NEW(local->arena, Leg, run->count);
    for (int i = 0; i < run->count; i++)
        places[i] = run->visits[i] == RELOAD ? problem->types[run->type].reload_at
                                             : problem->exact->stops[run->visits[i]].place;
    travel_legs(problem, table->type, places, run->count - 1, legs);
    double sum = 0;
    for (int i = 0; i + 1 < run->count; i++)
        sum += weigh(table, legs[i]);
    return sum;
}

/* How often a tour may have to cross the whole neighbourhood: for each trip, and from window to window. The
 * windows themselves bound the time that the latter takes. */
static int crossings(const Local *local, const Table *table)
{
    int count =
        local->problem->exact->uses.windows && table->distance + table->toll > 0 ? local->stop_count : 0;
    for (const Van *van = local->vans; van < local->vans + local->van_count; van++)
        count = MAX(count, problem_type(local->problem, van->vehicle)->max_trips - 1);
    return MIN(count, local->stop_count);
}

/* From the depot, with trips, or else from one stop to the others. A median, as a matrix may hold stand-ins
 * for "no way". */
static double usual_reach(const Local *local, const Table *table)
{
    enum { SAMPLES = 9 };
    int hub = local->places[local->problem->exact->uses.trips ? local->first_reload : 0];
    double lengths[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        int place = local->places[(i + 1) * (local->stop_count - 1) / SAMPLES];
        lengths[i] = weigh(table, travel_leg(local->problem, table->type, hub, place));
        for (int k = i; k > 0 && lengths[k] < lengths[k - 1]; k--)
            SWAP(lengths[k], lengths[k - 1]);
    }
    return lengths[SAMPLES / 2];
}

/* A drive through all nodes as they are listed and those crossings, which no sensible tour much exceeds. */
static double span(const Local *local, const Table *table, double *run_lengths)
{
    Leg *legs = ARENA_NEW(local->arena, Leg, local->node_count);
    travel_legs(local->problem, table->type, local->places, local->node_count - 1, legs);
    const Matrix *matrices = local->problem->profiles[local->problem->types[table->type].profile].matrices;
    bool has_matrix = matrices[MATRIX_DISTANCE].present || matrices[MATRIX_DURATION].present ||
                      matrices[MATRIX_COST].present;
    double usual = local->stop_count ? usual_reach(local, table) : 0;
    double most = has_matrix && usual > 0 ? STAND_IN_RATIO * usual : INFINITY;
    double sum = 2 * usual * crossings(local, table);
    for (int node = 0; node + 1 < local->node_count; node++)
        sum += MIN(weigh(table, legs[node]), most);
    for (const int *depot = local->places + local->first_depot; depot < local->places + local->node_count;
         depot++)
        sum += MIN(weigh(table, travel_leg(local->problem, table->type, local->places[0], *depot)), most) +
               MIN(weigh(table, travel_leg(local->problem, table->type, *depot, local->places[0])), most);
    for (int run = 0; run < (local->first_depot - local->stop_count) / 2; run++)
        sum += run_lengths[run] = run_length(local, table, &local->runs[run]);
    return sum;
}

static double unit_for(double largest)
{
    double unit = 1;
    while (largest > unit * HORIZON)
        unit *= 10;
    return unit;
}

typedef struct {
    Ticks moment, work; /* the last time that must be waited for; all services and reloads */
    Ticks dawn;         /* the first time at which anything opens or closes */
} Day;

/* Time 0 stands for "from the start". */
static void mark_day(Day *day, Ticks open, Ticks close)
{
    day->moment = MAX(day->moment, open);
    day->dawn = MIN(day->dawn, open > 0 ? MIN(open, close) : close);
}

static void add_to_day(Day *day, const Local *local, int visit, Ticks reload_time)
{
    const Problem *problem = local->problem;
    day->work += reload_time;
    if (visit == RELOAD)
        return;
    const ExactStop *stop = &problem->exact->stops[visit];
    Span windows = problem->stops[visit].windows, times = problem->stops[visit].task_times;
    Ticks work = stop->service + stop->setup;
    for (const TaskTime *time = problem->task_times + times.first; times.count--; time++)
        work = MAX(work, exact_round((time->service + time->setup) * problem->exact->scales.time));
    day->work += work;
    mark_day(day, stop->release, ENDLESS);
    for (int i = windows.first; i < windows.first + windows.count; i++)
        mark_day(day, problem->exact->windows[i].open, problem->exact->windows[i].close);
}

static void choose_time_unit(Local *local, double driving)
{
    const Problem *problem = local->problem;
    Day day = {.dawn = ENDLESS};
    Ticks reload_time = 0, first = ENDLESS, last = 0;
    for (const Van *van = local->vans; van < local->vans + local->van_count; van++) {
        const Vehicle *vehicle = &problem->vehicles[van->vehicle];
        const ExactType *type = &problem->exact->types[vehicle->type];
        Ticks start = vehicle->begun.count ? exact_round(vehicle->left_at * problem->exact->scales.time)
                                           : type->shift_start;
        first = MIN(first, start);
        last = MAX(last, type->rates[TERM_OVERTIME] == HARD ? type->shift_end : ENDLESS);
        mark_day(&day, start, vehicle->begun.count ? start : type->shift_end);
        reload_time = MAX(reload_time, type->reload_time);
    }
    for (int node = 0; node < local->stop_count; node++)
        add_to_day(&day, local, local->stops[node], reload_time);
    for (const Run *run = local->runs; run < local->runs + (local->first_depot - local->stop_count) / 2;
         run++)
        for (int i = 0; i < run->count; i++)
            add_to_day(&day, local, run->visits[i], reload_time);
    double end = MIN((double)day.moment + (double)day.work + 2 * driving, (double)last);
    /* With Unix times, a vehicle without a shift is free from 1970. Those years would make the unit coarse.
     */
    double needed = (double)MIN(day.dawn, day.moment) - (double)day.work - 2 * driving;
    first = needed > (double)first ? (Ticks)needed : first;
    local->time_unit = unit_for(1.01 * (end - (double)first));
    local->origin = first - first % (Ticks)local->time_unit;
}

void local_choose_tables(Local *local)
{
    const Problem *problem = local->problem;
    const Uses *uses = &problem->exact->uses;
    bool timed = uses->windows || uses->durations || uses->overtime || uses->begun, in_proportion = true;
    local->tables = ARENA_NEW(local->arena, Table, 3 * local->van_count);
    for (Van *van = local->vans; van < local->vans + local->van_count; van++) {
        int type = problem->vehicles[van->vehicle].type;
        choose_cost_table(local, van, type);
        if (timed || problem->exact->types[type].max_driving < ENDLESS)
            van->time = find_table(local, (Table){.type = type, .time = 1});
        if (problem->exact->types[type].max_distance < ENDLESS)
            van->distance = find_table(local, (Table){.type = type, .distance = 1});
        in_proportion &= van->cost == van->time;
    }
    if (uses->lateness || uses->more_windows || uses->releases || uses->begun || uses->setups)
        local->clock = CLOCK_FULL;
    else if (uses->overtime || (uses->durations && (uses->windows || !in_proportion)))
        local->clock = CLOCK_DURATIONS;
    else
        local->clock = uses->windows ? CLOCK_WINDOWS : CLOCK_NONE;
    for (Van *van = local->vans; local->clock && van < local->vans + local->van_count; van++)
        van->time = find_table(local, (Table){.type = problem->vehicles[van->vehicle].type, .time = 1});
}

VECTORISED static void round_row(int32_t *restrict cells, const double *restrict row, int count, double scale,
                                 bool down)
{
    double sign = down ? -1 : 1;
    for (int i = 0; i < count; i++) {
        double cell = sign * ceil(sign * scale * row[i] - SLIVER);
        cell = cell < HORIZON ? cell : HORIZON;
        cells[i] = (int32_t)(row[i] < INFINITY ? cell : BARRED);
    }
}

static void fill_table(Local *local, Table *table, const Points *points, const double *run_lengths)
{
    const Problem *problem = local->problem;
    int count = local->node_count, stride = local->stride;
    double *row = ARENA_NEW(local->arena, double, stride), scale = 1 / table->unit;
    int32_t *cells = table->from;
    for (int from = 0; from < count; from++) {
        double factor = travel_row(problem, table->type, local->places[from], points,
                                   (double[]){table->distance, table->time, table->toll}, row);
        for (int to = local->first_depot; to < count; to++)
            if (local->places[to] < 0 || local->places[from] < 0) {
                Leg leg = travel_leg(problem, table->type, local->places[from], local->places[to]);
                row[to] = leg.unreachable ? INFINITY : weigh(table, leg) / factor;
            }
        round_row(cells + from * stride, row, count, scale * factor, local->verified);
    }
    for (int a = local->stop_count; a < local->first_depot; a += 2) {
        round_row(&cells[a * stride + a + 1], &run_lengths[(a - local->stop_count) / 2], 1, scale,
                  local->verified);
        cells[(a + 1) * stride + a] = cells[a * stride + a + 1];
    }
    if (!problem->asymmetric)
        return;
    for (int first = 0; first < count; first += PADDING) /* in bands, for the cache */
        for (int to = 0; to < local->stop_count; to++)
            for (int from = first; from < MIN(first + PADDING, count); from++)
                table->to[to * stride + from] = cells[from * stride + to];
}

void local_fill_tables(Local *local)
{
    int run_count = (local->first_depot - local->stop_count) / 2;
    double *run_lengths = ARENA_NEW(local->arena, double, local->table_count *run_count), driving = 0;
    for (int t = 0; t < local->table_count; t++) {
        Table *table = &local->tables[t];
        double length = span(local, table, run_lengths + t * run_count);
        table->unit = unit_for(2 * length);
        if (table->distance + table->toll == 0)
            driving = MAX(driving, length);
    }
    choose_time_unit(local, driving);
    Points points = geometry_points(local->problem, local->places, local->node_count, local->arena);
    size_t size = (size_t)local->node_count * (size_t)local->stride, sides = 1 + local->problem->asymmetric;
    int32_t *cells = ARENA_NEW(local->arena, int32_t, size * sides * (size_t)local->table_count);
    for (int t = 0; t < local->table_count; t++, cells += size * sides) {
        Table *table = &local->tables[t];
        table->from = cells;
        table->to = cells + size * (sides - 1);
        if (table->distance + table->toll == 0)
            table->unit = local->time_unit;
        fill_table(local, table, &points, run_lengths + t * run_count);
    }
}
