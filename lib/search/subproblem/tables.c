/* The legs between a subproblem's nodes. Vans share a table wherever their legs are in proportion. */
#include "base/numbers.h"
#include "base/vectorised.h"
#include "model/geometry.h"
#include "model/travel.h"
#include "search/rules.h"
#include "search/subproblem/subproblem.h"
#include "search/tuning.h"

/* Forgives the error of a product that should be a whole number. */
static const double SLIVER = 1e-6;

static bool is_alike(double a, double b)
{
    return fabs(a - b) <= 1e-12 * a;
}

/* A table's legs to ANY_DEPOT lead to the depot that its own type would choose. */
static bool ends_alike(const Problem *problem, int type, int table_type)
{
    const ExactType *a = &problem->exact->types[type], *b = &problem->exact->types[table_type];
    bool alike = problem->types[table_type].end == ANY_DEPOT &&
                 types_drive_alike(&problem->types[type], &problem->types[table_type]);
    for (int term = TERM_DISTANCE; term <= TERM_PAID; term++)
        alike &= a->rates[term] == b->rates[term];
    return alike || problem->types[type].end != ANY_DEPOT;
}

static const Table *find_table(Subproblem *sub, Table wanted)
{
    const VehicleType *types = sub->problem->types, *type = &types[wanted.type];
    for (const Table *table = sub->tables; table < sub->tables + sub->table_count; table++)
        if (types[table->type].profile == type->profile && is_alike(table->distance, wanted.distance) &&
            is_alike(table->time, wanted.time) && is_alike(table->toll, wanted.toll) &&
            (table->time == 0 || types_drive_alike(&types[table->type], type)) &&
            ends_alike(sub->problem, wanted.type, table->type))
            return table;
    sub->tables[sub->table_count] = wanted;
    return &sub->tables[sub->table_count++];
}

/* Sets the van's length_rate too, for now per exact step of its cost table. */
static void choose_cost_table(Subproblem *sub, Van *van, int type)
{
    const Problem *problem = sub->problem;
    const ExactType *exact = &problem->exact->types[type];
    const Matrix *matrices = problem->profiles[problem->types[type].profile].matrices;
    for (int kind = 0; kind < MATRIX_KINDS; kind++)
        sub->has_matrix |= matrices[kind].present;
    bool has_distances = matrices[MATRIX_DISTANCE].present || problem->geometry != GEOMETRY_NONE;
    double distance = has_distances ? exact->rates[TERM_DISTANCE] : 0, time = exact->rates[TERM_DRIVING];
    double toll = matrices[MATRIX_COST].present ? exact->rates[TERM_TRAVEL] : 0;
    if (!matrices[MATRIX_DURATION].present && exact->pace > 0 && exact->slow_length == 0) {
        time += distance / exact->pace;
        distance = 0;
    }
    double sum = distance + time + toll;
    van->length_rate = (float)sum;
    if (sub->aim.sharpness > 0 || distance + toll == 0)
        van->cost = find_table(sub, (Table){.type = type, .time = 1});
    else
        van->cost = find_table(sub, (Table){type, distance / sum, time / sum, .toll = toll / sum});
}

static double weigh(const Table *table, Leg leg)
{
    return table->distance * (double)leg.distance + table->time * (double)leg.time +
           table->toll * (double)leg.toll;
}

static double run_length(const Subproblem *sub, const Table *table, const FrozenRun *run)
{
    const Problem *problem = sub->problem;
    int *places = ARENA_NEW(sub->arena, int, run->count);
    Leg *legs = ARENA_NEW(sub->arena, Leg, run->count);
    for (int i = 0; i < run->count; i++)
        places[i] = visit_place(problem, run->type, run->visits[i]);
    travel_legs(problem, table->type, places, run->count - 1, legs);
    double sum = 0;
    for (int i = 0; i + 1 < run->count; i++)
        sum += weigh(table, legs[i]);
    return sum;
}

/* How often a tour may have to cross the whole neighbourhood: for each trip, and from window to window. The
 * windows themselves bound the time that the latter takes. */
static int crossings(const Subproblem *sub, const Table *table)
{
    int count = sub->uses.windows && table->distance + table->toll > 0 ? sub->stop_count : 0;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        count = MAX(count, problem_type(sub->problem, van->vehicle)->max_trips - 1);
    return MIN(count, sub->stop_count);
}

/* From the depot, with trips, or else from one stop to the others. A median, as a matrix may hold stand-ins
 * for "no way". */
static double usual_reach(const Subproblem *sub, const Table *table)
{
    enum { SAMPLES = 9 };
    int hub = sub->places[sub->uses.trips ? sub->first_reload : 0];
    double lengths[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        int place = sub->places[(i + 1) * (sub->stop_count - 1) / SAMPLES];
        lengths[i] = weigh(table, travel_leg(sub->problem, table->type, hub, place));
        for (int k = i; k > 0 && lengths[k] < lengths[k - 1]; k--)
            SWAP(lengths[k], lengths[k - 1]);
    }
    return lengths[SAMPLES / 2];
}

/* No leg of the table's matrices is longer. */
static double longest_leg(const Subproblem *sub, const Table *table)
{
    const ExactType *type = &sub->problem->exact->types[table->type];
    const Matrix *matrices = sub->problem->profiles[sub->problem->types[table->type].profile].matrices;
    double length = matrices[MATRIX_DISTANCE].top * type->cell_length;
    double time = type->pace * (matrices[MATRIX_DURATION].present ? matrices[MATRIX_DURATION].top : length);
    return table->distance * length + table->time * time + table->toll * matrices[MATRIX_COST].top;
}

/* A drive through all nodes as they are listed and those crossings, which no sensible tour much exceeds. */
static double span(const Subproblem *sub, const Table *table, double *run_lengths)
{
    Leg *legs = ARENA_NEW(sub->arena, Leg, sub->node_count);
    travel_legs(sub->problem, table->type, sub->places, sub->node_count - 1, legs);
    double usual = sub->stop_count ? usual_reach(sub, table) : 0;
    double most = sub->has_matrix && usual > 0 ? STAND_IN_RATIO * usual : INFINITY;
    double sum = 2 * usual * crossings(sub, table);
    for (int node = 0; node + 1 < sub->node_count; node++)
        sum += MIN(legs[node].unreachable ? longest_leg(sub, table) : weigh(table, legs[node]), most);
    for (const int *depot = sub->places + sub->first_depot; depot < sub->places + sub->node_count; depot++)
        sum += MIN(weigh(table, travel_leg(sub->problem, table->type, sub->places[0], *depot)), most) +
               MIN(weigh(table, travel_leg(sub->problem, table->type, *depot, sub->places[0])), most);
    for (int run = 0; run < (sub->first_depot - sub->stop_count) / 2; run++)
        sum += run_lengths[run] = run_length(sub, table, &sub->runs[run]);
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

static void add_to_day(Day *day, const Subproblem *sub, int visit, Ticks reload_time)
{
    const Problem *problem = sub->problem;
    day->work += reload_time;
    if (!is_stop(visit))
        return;
    const ExactVisit *stop = &problem->exact->visits[visit];
    Span windows = problem->stops[visit].windows, times = problem->stops[visit].task_times;
    Ticks work = stop->service + stop->setup;
    for (const TaskTime *time = problem->task_times + times.first; times.count--; time++)
        work = MAX(work, exact_round((time->service + time->setup) * problem->exact->scales.time));
    day->work += work;
    mark_day(day, stop->release, ENDLESS);
    for (int i = windows.first; i < windows.first + windows.count; i++)
        mark_day(day, problem->exact->windows[i].open, problem->exact->windows[i].close);
}

static void choose_time_unit(Subproblem *sub, double driving)
{
    const Problem *problem = sub->problem;
    Day day = {.dawn = ENDLESS};
    double rest_share = 0;
    Ticks reload_time = 0, pauses = 0, first = ENDLESS, last = 0;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        const Vehicle *vehicle = &problem->vehicles[van->vehicle];
        const ExactType *type = &problem->exact->types[vehicle->type];
        Ticks start = exact_start(problem, van->vehicle);
        first = MIN(first, start);
        last = MAX(last, MIN(type->shift_end + type->max_overtime, ENDLESS));
        mark_day(&day, start, vehicle->begun.count ? start : type->shift_end);
        for (int i = 0; i < van->reload_count; i++) {
            ExactVisit reload =
                visit_for(problem, vehicle->type, sub->reloads[van->reloads[i] - sub->first_reload]);
            reload_time = MAX(reload_time, reload.service);
            mark_day(&day, reload.open, reload.close);
            day.moment = MAX(day.moment, reload.windows ? reload.windows[reload.window_count - 1].open : 0);
        }
        for (const ExactBreak *pause = type->breaks; pause < type->breaks + type->break_count; pause++) {
            mark_day(&day, pause->windows->open, pause->windows->close);
            pauses = MAX(pauses, type->break_count * pause->duration);
        }
        rest_share = MAX(
            rest_share, type->rests ? (double)type->rest_time /
                                          (double)MAX(MIN(type->rest_after_driving, type->rest_after_work), 1)
                                    : 0);
    }
    for (int node = 0; node < sub->stop_count; node++)
        add_to_day(&day, sub, sub->stops[node], reload_time);
    for (const FrozenRun *run = sub->runs; run < sub->runs + (sub->first_depot - sub->stop_count) / 2; run++)
        for (int i = 0; i < run->count; i++)
            add_to_day(&day, sub, run->visits[i], reload_time);
    double busy = (1 + rest_share) * ((double)day.work + 2 * driving) + (double)pauses;
    double end = MIN((double)day.moment + busy, (double)last);
    /* With Unix times, a vehicle without a shift is free from 1970. Those years would make the unit coarse.
     */
    double needed = (double)MIN(day.dawn, day.moment) - busy;
    first = needed > (double)first ? (Ticks)needed : first;
    sub->time_unit = unit_for(1.01 * (end - (double)first));
    sub->origin = first - first % (Ticks)sub->time_unit;
}

void subproblem_choose_tables(Subproblem *sub)
{
    const Problem *problem = sub->problem;
    const Uses *uses = &problem->exact->uses;
    bool timed = uses->windows || uses->durations || uses->overtime || uses->begun, in_proportion = true;
    sub->tables = ARENA_NEW(sub->arena, Table, (2 + LIMIT_COUNT) * sub->van_count);
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        int type = problem->vehicles[van->vehicle].type;
        choose_cost_table(sub, van, type);
        if (timed)
            van->time = find_table(sub, (Table){.type = type, .time = 1});
        for (int i = 0; i < LIMIT_COUNT; i++) {
            Table summed = {type, .distance = LIMITS[i].quantity == TERM_DISTANCE,
                            .time = LIMITS[i].quantity == TERM_DRIVING};
            int64_t most = problem->exact->types[type].limits[i];
            if (most < ENDLESS)
                van->limits[van->limit_count++] = (VanLimit){find_table(sub, summed), most};
        }
        in_proportion &= van->cost == van->time;
    }
    if (!rules_allow(&sub->uses, ON_PLAIN_CLOCK))
        sub->clock = CLOCK_FULL;
    else if (uses->overtime || sub->aim.target || (uses->durations && (uses->windows || !in_proportion)))
        sub->clock = CLOCK_DURATIONS;
    else
        sub->clock = uses->windows ? CLOCK_WINDOWS : CLOCK_NONE;
    for (Van *van = sub->vans; sub->clock && van < sub->vans + sub->van_count; van++)
        van->time = find_table(sub, (Table){.type = problem->vehicles[van->vehicle].type, .time = 1});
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

/* Tours take it that a vehicle which unloads last always has something to unload. */
static Leg leg_by_unloading(const Subproblem *sub, const Table *table, int from, int end)
{
    const Van *van = sub->vans;
    while (van->end != end)
        van++;
    int to = problem_type(sub->problem, van->vehicle)->end;
    Leg best = {.unreachable = true};
    for (int i = 0; i < van->reload_count; i++) {
        int site = sub->places[van->reloads[i]];
        Leg leg = travel_join(travel_leg(sub->problem, table->type, from, site),
                              travel_leg(sub->problem, table->type, site, to));
        best = !leg.unreachable && (best.unreachable || weigh(table, leg) < weigh(table, best)) ? leg : best;
    }
    return best;
}

static void fill_table(Subproblem *sub, Table *table, const Points *points, const double *run_lengths)
{
    const Problem *problem = sub->problem;
    int count = sub->node_count, stride = sub->stride;
    double *row = ARENA_NEW(sub->arena, double, stride), scale = 1 / table->unit;
    int32_t *cells = table->from;
    for (int from = 0; from < count; from++) {
        double factor = travel_row(problem, table->type, sub->places[from], points,
                                   (double[]){table->distance, table->time, table->toll}, row);
        for (int to = sub->first_depot; to < count; to++)
            if (sub->places[to] < 0 || sub->places[from] < 0) {
                Leg leg = sub->places[to] == UNLOADING
                              ? leg_by_unloading(sub, table, sub->places[from], to)
                              : travel_leg(problem, table->type, sub->places[from], sub->places[to]);
                row[to] = leg.unreachable ? INFINITY : weigh(table, leg) / factor;
            }
        round_row(cells + from * stride, row, count, scale * factor, sub->verified);
    }
    for (int a = sub->stop_count; a < sub->first_depot; a += 2) {
        round_row(&cells[a * stride + a + 1], &run_lengths[(a - sub->stop_count) / 2], 1, scale,
                  sub->verified);
        cells[(a + 1) * stride + a] = cells[a * stride + a + 1];
    }
    if (!sub->asymmetric)
        return;
    for (int first = 0; first < count; first += PADDING) /* in bands, for the cache */
        for (int to = 0; to < sub->stop_count; to++)
            for (int from = first; from < MIN(first + PADDING, count); from++)
                table->to[to * stride + from] = cells[from * stride + to];
}

void subproblem_fill_tables(Subproblem *sub)
{
    int run_count = (sub->first_depot - sub->stop_count) / 2;
    double *run_lengths = ARENA_NEW(sub->arena, double, sub->table_count *run_count), driving = 0;
    for (int t = 0; t < sub->table_count; t++) {
        Table *table = &sub->tables[t];
        double length = span(sub, table, run_lengths + t * run_count);
        table->unit = unit_for(2 * length);
        if (table->distance + table->toll == 0)
            driving = MAX(driving, length);
    }
    choose_time_unit(sub, driving);
    Points points = geometry_points(sub->problem, sub->places, sub->node_count, sub->arena);
    size_t size = (size_t)sub->node_count * (size_t)sub->stride, sides = 1 + sub->asymmetric;
    int32_t *cells = ARENA_NEW(sub->arena, int32_t, size * sides * (size_t)sub->table_count);
    for (int t = 0; t < sub->table_count; t++, cells += size * sides) {
        Table *table = &sub->tables[t];
        table->from = cells;
        table->to = cells + size * (sides - 1);
        if (table->distance + table->toll == 0)
            table->unit = sub->time_unit;
        fill_table(sub, table, &points, run_lengths + t * run_count);
    }
}
