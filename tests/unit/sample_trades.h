/* The part of sample.h that draws pairs, groups, sites, breaks and days. */
#pragma once

static inline Span sample_windows(Sample *sample, int open, int count, int widest)
{
    Problem *problem = &sample->problem;
    Span span = {problem->window_count, 0};
    for (; span.count < count && open <= LAST_OPENING; span.count++) {
        int close = open + pick(sample, 0, widest);
        problem->windows[problem->window_count++] =
            (Window){sample->dawn + open * sample->minute, sample->dawn + close * sample->minute};
        open = close + pick(sample, 1, 30);
    }
    return span;
}

static inline void sample_pair(Sample *sample, int pickup, int delivery)
{
    Problem *problem = &sample->problem;
    Stop *from = &problem->stops[pickup], *to = &problem->stops[delivery];
    from->kind = STOP_PICKUP;
    from->partner = delivery;
    to->kind = STOP_DELIVERY;
    to->partner = pickup;
    to->pin = from->pin;
    to->max_ride = gets(sample, HAS_RIDES, 80) ? minutes(sample, 8, 45) : INFINITY;
    if ((from->unplanned_cost == HARD) != (to->unplanned_cost == HARD))
        to->unplanned_cost = from->unplanned_cost;
    for (int loads = problem->load_count, load = 0; load < loads; load++) {
        problem->pickups[pickup * loads + load] = problem->deliveries[delivery * loads + load];
        problem->deliveries[pickup * loads + load] = problem->pickups[delivery * loads + load] = 0;
    }
}

static inline double first_opening(const Problem *problem, int stop)
{
    return problem->stops[stop].windows.count ? problem->windows[problem->stops[stop].windows.first].open : 0;
}

/* Stops 2n and 2n + 1 may be a pair. The one that opens first is its pickup, so that most can be served. */
static inline void sample_requests(Sample *sample)
{
    Problem *problem = &sample->problem;
    for (int i = 0, percent = pick(sample, 40, 120); i + 1 < problem->stop_count; i += 2) {
        bool swap = first_opening(problem, i + 1) < first_opening(problem, i);
        if (gets(sample, HAS_PAIRS, percent))
            sample_pair(sample, i + swap, i + !swap);
    }
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        if (stop->kind != STOP_DELIVERY && gets(sample, HAS_GROUPS, 60))
            stop->group = pick(sample, 0, problem->stop_count / 5);
        if (stop->kind == STOP_PICKUP)
            problem->stops[stop->partner].group = stop->group;
    }
}

/* Those of a spreadsheet, which can be skipped, or VROOM's, with several windows and a limit on the load. */
static inline Span sample_breaks(Sample *sample)
{
    Problem *problem = &sample->problem;
    Span span = {problem->break_count, pick(sample, 1, SAMPLE_BREAKS)};
    bool skippable = pick(sample, 0, 1);
    for (int i = 0, open = pick(sample, 5, 70); i < span.count; i++, open += pick(sample, 20, 50)) {
        Break *pause = &problem->breaks[problem->break_count++];
        *pause = BREAK_DEFAULTS;
        pause->id = numbered(sample, "b", i);
        pause->skippable = skippable;
        pause->duration = minutes(sample, 0, 15);
        pause->windows = sample_windows(sample, open, skippable ? 1 : pick(sample, 0, 2), 20);
        for (int load = 0; !skippable && load < problem->load_count; load++)
            pause->max_load[load] = pick(sample, 0, 3) ? INFINITY : pick(sample, 0, 10) / 10.0;
    }
    return span;
}

static inline void sample_trade(Sample *sample, VehicleType *type)
{
    if (gets(sample, HAS_SITES, 80)) {
        type->reload_sites = (Span[]){{0, 1}, {1, 1}, {0, 2}}[pick(sample, 0, 2)];
        type->reload_at = pick(sample, 0, 1) ? type->reload_at : NONE;
    }
    type->unload_last = gets(sample, HAS_UNLOADING, 80);
    if (gets(sample, HAS_BREAKS, 80))
        type->breaks = sample_breaks(sample);
    if (gets(sample, HAS_RESTS, 80)) {
        int limits = pick(sample, 1, 3);
        type->rest_time = minutes(sample, 1, 12);
        type->rest_after_driving = limits & 1 ? minutes(sample, 10, 40) : INFINITY;
        type->rest_after_work = limits & 2 ? minutes(sample, 12, 50) : INFINITY;
    }
    type->day = sample->problem.first_day ? (int)(type->shift_start / 86400) : 0;
}

/* With random numbers of their own, so that masking them leaves the rest of the problem as it is. */
static inline void sample_trades(Sample *sample, int seed)
{
    static int site_lists[SAMPLE_SITES] = {1, 0};
    Problem *problem = &sample->problem;
    Random others = sample->random;
    sample->random = random_seeded((uint64_t)seed, 2);
    if (has(sample, HAS_SITES)) {
        problem->site_count = problem->site_list_count = SAMPLE_SITES;
        problem->sites = ARENA_NEW(&problem->arena, Site, SAMPLE_SITES);
        problem->site_lists = site_lists;
    }
    for (int i = 0; i < problem->site_count; i++) {
        Site *site = &problem->sites[i];
        site->id = numbered(sample, "t", i);
        site->place = pick(sample, 0, problem->place_count - 1);
        site->service = minutes(sample, 0, 4);
        int open = pick(sample, 0, 60);
        site->windows =
            sample_windows(sample, open, gets(sample, HAS_WINDOWS, 40) ? pick(sample, 1, 2) : 0, 80);
    }
    problem->first_day = has(sample, HAS_DAYS) && sample->minute == 60 && sample->dawn < 86400 ? 20822 : 0;
    problem->breaks = ARENA_NEW(&problem->arena, Break, SAMPLE_BREAKS * problem->type_count);
    for (int i = 0; i < problem->type_count; i++)
        sample_trade(sample, &problem->types[i]);
    sample_requests(sample);
    if (has(sample, HAS_FEWEST_VEHICLES) && problem->objective == OBJECTIVE_COST)
        problem->objective = OBJECTIVE_VEHICLES;
    sample->random = others;
}

/* Half of the mixes have none, as problems without them take faster paths. */
static inline uint64_t sample_trade_mix(int seed)
{
    Random random = random_seeded((uint64_t)seed, 1);
    uint64_t mix = 0;
    for (int trait = HAS_PAIRS, percent = random_below(&random, 2) * (20 + random_below(&random, 40));
         trait < FEATURE_COUNT; trait++)
        mix |= (uint64_t)(random_below(&random, 100) < percent) << trait;
    mix |= (mix >> HAS_RIDES & 1) << HAS_PAIRS | (mix >> HAS_SITES & 1) << HAS_TRIPS |
           (mix >> HAS_UNLOADING & 1) << HAS_PICKUPS;
    return SAMPLE_TRADES ? mix & (SAMPLE_TRADES | ~ALL_TRADES) : 0;
}
