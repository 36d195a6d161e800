#include "read/days.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/words.h"

enum { MAX_WINDOWS = 20000000 }; /* once they are repeated */

static Dating *undated(Arena *arena, int count)
{
    Dating *list = ARENA_NEW(arena, Dating, count);
    for (int i = 0; i < count; i++)
        list[i] = UNDATED;
    return list;
}

Days days_open(Draft *draft, int stops, int sites, int types)
{
    Arena *arena = &draft->scratch;
    return (Days){draft, undated(arena, stops), undated(arena, sites),
                  .duties = ARENA_NEW(arena, Duty, types)};
}

VehicleType *days_add_vehicles(Days *days, const char *id, int count, int most, int date)
{
    Draft *draft = days->draft;
    Problem *problem = draft->problem;
    const char *key = text_fold(&draft->scratch, id);
    int type = problem->type_count, other = names_find(&draft->type_ids, key);
    if (other == NONE) {
        days->duties[type] = (Duty){date, count, {problem->vehicle_count, most}, NONE, .first = true};
        VehicleType *added = draft_vehicles(draft, id, most);
        if (added)
            names_add(&draft->type_ids, key, type);
        return added;
    }
    Duty *last = &days->duties[other];
    for (int dates = 1; last->date != date && last->next != NONE; last = &days->duties[last->next])
        if (dates++ > MAX_DAYS) {
            error_input(draft->error, "\"%.80s\" has more than the limit of %d days", id, MAX_DAYS);
            return NULL;
        }
    if (last->date == date) {
        error_input(draft->error, "the id \"%.80s\" is repeated%s", id, date == NONE ? "" : " on that date");
        return NULL;
    }
    last->next = problem->type_count++;
    days->duties[type] = (Duty){date, count, last->vehicles, NONE, .first = false};
    problem->types[type] = TYPE_DEFAULTS;
    return &problem->types[type];
}

/* A day counts from the first date. */
typedef struct {
    const Days *days;
    Draft *draft;
    Problem *problem;
    int first, last;          /* dates */
    bool named[MAX_DAYS + 1]; /* per day: vehicles without a date work then */
    bool worked[MAX_DAYS + 1];
    double dawn;     /* the time of day at which one day's work gives way to the next's */
    Window *windows; /* as they were read */
} Spread;

/* A window that runs on for days also names the one on which it ends. */
static int last_date_of(const Problem *problem, Span windows, Dating dating)
{
    if (dating.confined || dating.date == NONE || !windows.count)
        return dating.date;
    Window last = problem->windows[windows.first + windows.count - 1];
    double end = last.close - last.open > LONGEST_NIGHT && last.close < INFINITY ? last.close - 1 : last.open;
    /* One in the small hours belongs to the evening before. */
    return dating.date + (int)MIN(MAX(end - 6 * HOUR, 0) / DAY, MAX_DAYS + 1.0);
}

static void widen(Spread *spread, int date)
{
    if (date != NONE) {
        spread->first = MIN(spread->first, date);
        spread->last = MAX(spread->last, date);
    }
}

static void find_range(Spread *spread)
{
    const Problem *problem = spread->problem;
    const Days *days = spread->days;
    int latest_release = NONE;
    for (int i = 0; i < problem->stop_count; i++) {
        widen(spread, days->stops[i].date);
        widen(spread, last_date_of(problem, problem->stops[i].windows, days->stops[i]));
        latest_release = MAX(latest_release, days->stops[i].release_date);
    }
    for (int i = 0; i < problem->type_count; i++)
        widen(spread, days->duties[i].date);
    if (spread->last == NONE)
        widen(spread, latest_release);
}

/* The dates of the stops; if they have none, those of the fleet. */
static void name_days(Spread *spread)
{
    const Problem *problem = spread->problem;
    bool any = false;
    for (int i = 0; i < problem->stop_count; i++) {
        Dating dating = spread->days->stops[i];
        if (dating.date == NONE)
            continue;
        any = spread->named[dating.date - spread->first] = true;
        spread->named[last_date_of(problem, problem->stops[i].windows, dating) - spread->first] = true;
    }
    for (int i = 0; !any && i < problem->type_count; i++)
        if (spread->days->duties[i].date != NONE)
            spread->named[spread->days->duties[i].date - spread->first] = true;
    spread->named[0] |= !any;
}

static double end_of_shift(const VehicleType *type)
{
    return type->shift_end < INFINITY ? type->shift_end : type->shift_start + type->max_duration;
}

/* Midnight, unless a shift runs across it. */
static double find_dawn(const Problem *problem)
{
    double first_start = DAY, night_end = 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        first_start = MIN(first_start, type->shift_start);
        if (end_of_shift(type) - type->shift_start <= DAY)
            night_end = MAX(night_end, end_of_shift(type) - DAY);
    }
    return MIN(first_start, night_end);
}

/* Adds the windows that were read as `from` to `to`, on that day. */
static void copy_windows(Spread *spread, Span from, Span *to, int day, bool confined)
{
    confined &= spread->last > spread->first;
    double midnight = (double)day * DAY, dusk = spread->dawn + DAY - 1;
    for (int i = 0; i < MAX(from.count, confined); i++) {
        Window window = from.count ? spread->windows[from.first + i] : (Window){0, INFINITY};
        if (confined && window.open == 0)
            window.open = MIN(spread->dawn, window.close);
        if (confined && window.close == INFINITY)
            window.close = MAX(dusk, window.open);
        draft_window(spread->draft, to,
                     (Window){MAX(midnight + window.open, 0), MAX(midnight + window.close, 0)});
    }
}

static bool spread_windows(Spread *spread, Span *windows, Dating dating)
{
    Span read = *windows;
    *windows = (Span){0};
    if (dating.date != NONE)
        copy_windows(spread, read, windows, dating.date - spread->first, dating.confined);
    if (dating.date != NONE && dating.deadline && windows->count)
        spread->problem->windows[windows->first].open = 0;
    for (int day = 0; dating.date == NONE && read.count && day <= spread->last - spread->first; day++)
        if (spread->worked[day] || spread->named[day])
            copy_windows(spread, read, windows, day, true);
    draft_merge_windows(spread->draft, windows);
    return spread->problem->window_count <= MAX_WINDOWS ||
           error_input(spread->draft->error, "more than the limit of %d windows over all days", MAX_WINDOWS);
}

static bool works_on(const Spread *spread, int first_type, int type, int day)
{
    const Duty *duties = spread->days->duties;
    int date = spread->first + day;
    if (duties[type].date != NONE)
        return duties[type].date == date;
    for (int other = first_type; other != NONE; other = duties[other].next)
        if (duties[other].date == date)
            return false;
    enum { THURSDAY = 4 }; /* as was 1970-01-01 */
    return spread->named[day] && !(duties[type].days_off >> (date + THURSDAY) % 7 & 1);
}

/* A type on one day. */
typedef struct {
    int type, day;
} Turn;

/* By id, and then by day. The caller frees the list. */
static Turn *list_turns(Spread *spread, int *count)
{
    const Duty *duties = spread->days->duties;
    Turn *turns = NULL;
    int capacity = 0, vehicles = 0;
    for (int first = 0; first < spread->problem->type_count; first++)
        for (int day = 0; duties[first].first && day <= spread->last - spread->first; day++)
            for (int type = first; type != NONE; type = duties[type].next) {
                if (!works_on(spread, first, type, day))
                    continue;
                if ((vehicles += MAX(duties[type].count, 1)) > MAX_VEHICLES) {
                    error_input(spread->draft->error, "more than the limit of %d vehicles over all days",
                                MAX_VEHICLES);
                    return turns;
                }
                APPEND(turns, *count, capacity, (Turn){type, day});
                spread->worked[day] |= duties[type].count > 0;
            }
    return turns;
}

/* A shift without an end gets one, or its vehicle would wait for tomorrow's stops. */
static void move_shift(const Spread *spread, VehicleType *type, int day)
{
    double overtime = type->rates[TERM_OVERTIME] == HARD ? 0 : type->max_overtime;
    if (type->shift_end == INFINITY && spread->last > spread->first) {
        type->shift_start = MAX(type->shift_start, spread->dawn);
        type->shift_end = MAX(spread->dawn + DAY - 1 - overtime, type->shift_start);
    }
    type->day = day;
    type->shift_start += (double)day * DAY;
    type->shift_end += (double)day * DAY;
}

static void spread_types(Spread *spread, const Turn *turns, int count)
{
    Problem *problem = spread->problem;
    int break_count = 0;
    for (int i = 0; i < count; i++)
        break_count += problem->types[turns[i].type].breaks.count;
    VehicleType *types = ARENA_NEW(&problem->arena, VehicleType, count);
    Break *breaks = ARENA_NEW(&problem->arena, Break, break_count), *next = breaks;
    for (int i = 0; i < count; i++) {
        types[i] = problem->types[turns[i].type];
        move_shift(spread, &types[i], turns[i].day);
        Span read = types[i].breaks;
        types[i].breaks.first = (int)(next - breaks);
        for (int pause = read.first; pause < read.first + read.count; pause++, next++) {
            *next = problem->breaks[pause];
            next->windows = (Span){0};
            copy_windows(spread, problem->breaks[pause].windows, &next->windows, turns[i].day, false);
        }
    }
    problem->types = types;
    problem->type_count = count;
    problem->breaks = breaks;
    problem->break_count = break_count;
}

/* Each vehicle that was read becomes one for each day on which it works. */
static void spread_vehicles(Spread *spread, const Turn *turns, int count)
{
    Problem *problem = spread->problem;
    const Duty *duties = spread->days->duties;
    int read = problem->vehicle_count;
    int *firsts = NEW(int, read + 1), *placed = NEW(int, read); /* per vehicle that was read */
    for (const Turn *turn = turns; turn < turns + count; turn++)
        for (int i = 0; i < duties[turn->type].count; i++)
            firsts[duties[turn->type].vehicles.first + i + 1]++;
    for (int i = 0; i < read; i++)
        firsts[i + 1] += firsts[i];
    Vehicle *vehicles = NEW(Vehicle, firsts[read]);
    for (int type = 0; type < count; type++)
        for (int i = 0; i < duties[turns[type].type].count; i++) {
            int old = duties[turns[type].type].vehicles.first + i, index = firsts[old] + placed[old]++;
            vehicles[index] = problem->vehicles[old];
            vehicles[index].type = type;
        }
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        Span pin = stop->pin;
        stop->pin = (Span){firsts[pin.first], firsts[pin.first + pin.count] - firsts[pin.first]};
        if (pin.count && !stop->pin.count)
            error_input(spread->draft->error,
                        "stop \"%.80s\" needs \"%.80s\", which works on none of the days", stop->id,
                        problem->vehicles[pin.first].id);
    }
    free(problem->vehicles);
    problem->vehicles = vehicles;
    problem->vehicle_count = spread->draft->vehicle_capacity = firsts[read];
    free(firsts);
    free(placed);
}

/* The day on which the last of the windows closes, or NONE if no day follows it. */
static int last_day_of(const Spread *spread, Span windows)
{
    double close =
        windows.count ? spread->problem->windows[windows.first + windows.count - 1].close : INFINITY;
    double day = floor(MAX(close - spread->dawn - 1, 0) / DAY);
    return day < spread->last - spread->first ? (int)day : NONE;
}

static void spread_stops_and_sites(Spread *spread)
{
    Problem *problem = spread->problem;
    for (int i = 0; i < problem->site_count; i++)
        if (!spread_windows(spread, &problem->sites[i].windows, spread->days->sites[i]))
            return;
    for (int i = 0; i < problem->stop_count; i++) {
        Stop *stop = &problem->stops[i];
        Dating dating = spread->days->stops[i];
        int date = dating.release_date != NONE ? dating.release_date : dating.date;
        if (date != NONE && (stop->release > 0 || dating.release_date != NONE))
            stop->release = MAX(stop->release + (double)(date - spread->first) * DAY, 0);
        if (!spread_windows(spread, &stop->windows, dating))
            return;
        if (stop->late_cost != HARD && dating.date != NONE && !dating.deadline)
            stop->last_day = last_day_of(spread, stop->windows);
    }
}

/* One driver cannot be on two days' routes at once. */
static void check_turns(Spread *spread)
{
    const Problem *problem = spread->problem;
    for (int i = 1; i < problem->vehicle_count; i++) {
        const VehicleType *before = problem_type(problem, i - 1), *type = problem_type(problem, i);
        if (problem->vehicles[i].id == problem->vehicles[i - 1].id && before->shift_end > type->shift_start)
            error_input(spread->draft->error, "the shift of \"%.80s\" on %s runs into its next one",
                        problem->vehicles[i].id, say_date(problem, before->day).text);
    }
    for (int day = 0; day <= spread->last - spread->first && !spread->draft->error->status; day++)
        if (spread->named[day] && !spread->worked[day])
            problem_warn(spread->problem, "some stops are for %s, when no vehicle works",
                         say_day(problem, day).text);
}

bool days_spread(Days *days)
{
    Draft *draft = days->draft;
    Problem *problem = draft->problem;
    Spread spread = {days, draft, problem, .first = INT_MAX, .last = NONE, .windows = problem->windows};
    find_range(&spread);
    if (spread.last == NONE)
        return true;
    problem->first_day = spread.first;
    if (spread.last - spread.first > MAX_DAYS)
        return error_input(
            draft->error, "the dates run from %s to %s, which is more than the limit of %d days",
            say_date(problem, 0).text, say_date(problem, spread.last - spread.first).text, MAX_DAYS);
    name_days(&spread);
    spread.dawn = find_dawn(problem);
    int count = 0;
    Turn *turns = list_turns(&spread, &count);
    if (!draft->error->status) {
        problem->windows = NULL;
        problem->window_count = draft->window_capacity = 0;
        spread_types(&spread, turns, count);
        spread_vehicles(&spread, turns, count);
        spread_stops_and_sites(&spread);
        check_turns(&spread);
        free(spread.windows);
    }
    free(turns);
    return !draft->error->status;
}
