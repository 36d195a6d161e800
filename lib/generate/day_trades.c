/* The rules of particular trades, laid over a day's stops: a courier's pairs, a waste round's sites, a week
 * of appointments. Each has random numbers of its own, so that it changes nothing else about the day. */
#include "base/numbers.h"
#include "generate/day.h"

enum { FIRST_DAY = 20822 /* Monday 4 January 2027 */, SLOWEST_SPEED = 36 };

static Place *place_of(const Problem *problem, int stop)
{
    return &problem->places[problem->stops[stop].place];
}

static double *loads_of(const Problem *problem, double *table, int stop)
{
    return table + (size_t)stop * (size_t)problem->load_count;
}

/* The stop becomes the pickup for the next one, which moves to the same part of the region. */
static void make_pair(const Day *day, Random *random, int index)
{
    Problem *problem = day->problem;
    Stop *pickup = &problem->stops[index], *delivery = pickup + 1;
    Place from = *place_of(problem, index), to = draw_near(random, from, 0.06 * day->radius);
    *place_of(problem, index + 1) = to;
    day->home_of[index + 1] = day->home_of[index];
    for (int load = 0; load < problem->load_count; load++) {
        double *goods = loads_of(problem, problem->deliveries, index + 1) + load;
        double *returned = loads_of(problem, problem->pickups, index + 1) + load;
        loads_of(problem, problem->pickups, index)[load] = *goods = MAX(*goods, *returned);
        loads_of(problem, problem->deliveries, index)[load] = *returned = 0;
    }
    Stop own = *pickup;
    delivery->release = 0;
    *pickup = *delivery;
    pickup->place = own.place;
    pickup->service = own.service;
    delivery->priority = 0; /* what counts once is the pickup's, as in a spreadsheet */
    delivery->skill_cost = pickup->skill_cost == HARD ? HARD : 0;
    delivery->unplanned_cost = pickup->unplanned_cost == HARD ? HARD : 0;
    if (delivery->windows.count) {
        Window slot = problem->windows[delivery->windows.first];
        pickup->windows = (Span){problem->window_count, 1};
        problem->windows[problem->window_count++] = (Window){slot.open - 2 * HOUR, slot.close};
    }
    pickup->kind = STOP_PICKUP;
    pickup->partner = index + 1;
    delivery->kind = STOP_DELIVERY;
    delivery->partner = index;
    double minutes = 60 * DETOUR * hypot(to.x - from.x, to.y - from.y) / SLOWEST_SPEED;
    if (draw_chance(random, 0.7) && (day->rules & WITH_RIDES))
        delivery->max_ride = MINUTE * ceil(1.5 * minutes + 30);
}

static void add_pairs(const Day *day, Random *random)
{
    for (int i = 0; i + 1 < day->problem->stop_count; i += 2)
        if (!(day->rules & WITH_SOME_PAIRS) || draw_chance(random, 0.3))
            make_pair(day, random, i);
}

static bool follows_a_job(const Problem *problem, int index)
{
    return index && problem->stops[index].kind == STOP_JOB && problem->stops[index - 1].kind == STOP_JOB;
}

/* Some orders may go to another address instead, or to one of several. */
static void add_groups(const Day *day, Random *random)
{
    Stop *stops = day->problem->stops;
    for (int i = 0; i < day->problem->stop_count; i++)
        if (draw_chance(random, 0.2) && follows_a_job(day->problem, i))
            stops[i].group = stops[i - 1].group = stops[i - 1].group == NONE ? i - 1 : stops[i - 1].group;
}

/* Parking takes a while, and some neighbours share a door. */
static void add_setups(const Day *day, Random *random)
{
    Problem *problem = day->problem;
    for (int i = 0; i < problem->stop_count; i++) {
        if (problem->stops[i].kind != STOP_PICKUP)
            problem->stops[i].setup = MINUTE * draw_whole(random, 2, 4);
        if (draw_chance(random, 0.25) && follows_a_job(problem, i)) {
            *place_of(problem, i) = *place_of(problem, i - 1);
            day->home_of[i] = day->home_of[i - 1];
        }
    }
}

/* A trip could serve only one stop that both delivers and collects. */
static void part_deliveries_from_pickups(const Day *day, Random *random)
{
    (void)random;
    Problem *problem = day->problem;
    for (int i = 0; i < problem->stop_count * problem->load_count; i++)
        if (problem->pickups[i] > 0)
            problem->deliveries[i] = 0;
}

static void add_sites(const Day *day, Random *random)
{
    Problem *problem = day->problem;
    int count = 2 + (int)sqrt(problem->stop_count / 200.0);
    problem->places =
        ARENA_CLONE(&problem->arena, problem->places, problem->place_count, problem->place_count + count);
    problem->site_count = problem->site_list_count = count;
    problem->sites = ARENA_NEW(&problem->arena, Site, count);
    problem->site_lists = ARENA_NEW(&problem->arena, int, count);
    for (int i = 0; i < count; i++) {
        Place stop = *place_of(problem, random_below(random, problem->stop_count));
        problem->places[problem->place_count] = draw_near(random, stop, 0.05 * day->radius);
        problem->sites[i] = (Site){text_format(&problem->arena, "hub%d", i + 1), problem->place_count++,
                                   .service = 5 * MINUTE * draw_whole(random, 0, 2)};
        problem->site_lists[i] = i;
    }
}

/* The windows of one day, on each day from `first` to `last`. Without any, a date is a window. */
static void spread_windows(Problem *problem, Stop *stop, int first, int last)
{
    Span own = stop->windows;
    if (!own.count && first != last)
        return;
    stop->windows.first = problem->window_count;
    for (int date = first; date <= last; date++)
        for (int i = 0; i < MAX(own.count, 1); i++) {
            Window window = own.count ? problem->windows[own.first + i] : (Window){0, DAY - 1};
            problem->windows[problem->window_count++] =
                (Window){window.open + date * DAY, window.close + date * DAY};
        }
    stop->windows.count = problem->window_count - stop->windows.first;
}

/* Most stops have a date, and each date has a stop. Goods that come late are those of an order with a date.
 */
static void add_dates(const Day *day, Random *random)
{
    Problem *problem = day->problem;
    problem->first_day = FIRST_DAY;
    for (int i = 0, date = NONE, requests = 0; i < problem->stop_count; i++) {
        Stop *stop = &problem->stops[i];
        if (stop->kind != STOP_DELIVERY) {
            bool free = requests >= day->days && draw_chance(random, 0.3) && stop->release == 0;
            date = free ? NONE : requests % day->days;
            requests++;
        }
        spread_windows(problem, stop, MAX(date, 0), date == NONE ? day->days - 1 : date);
        if (stop->release > 0)
            stop->release += date * DAY;
    }
}

void day_add_trades(const Day *day, int seed)
{
    static const struct {
        int rules;
        void (*add)(const Day *day, Random *random);
    } TRADES[] = {
        {WITH_PAIRS | WITH_SOME_PAIRS | WITH_RIDES, add_pairs},
        {WITH_GROUPS, add_groups},
        {WITH_SETUP, add_setups},
        {WITH_DELIVERIES_FIRST, part_deliveries_from_pickups},
        {WITH_SITES, add_sites},
        {WITH_DAYS, add_dates},
    };
    for (int i = 0; i < COUNT_OF(TRADES); i++) {
        Random random = random_seeded((uint64_t)seed, 100 + (uint64_t)i);
        if (day->rules & TRADES[i].rules)
            TRADES[i].add(day, &random);
    }
}
