/* A route's day, played move by move. `replay` follows the timetable that lib/model reports. `simulate` finds
 * the best one by trying every minute at which to leave, to take each break and to start each pickup. */
#pragma once

#include "drive.h"

#define SLACK 1e-4 /* minutes: what doubles lose at a date's magnitude */

/* With rests, a few routes have too many ways to try. The best of so many stands for them all. */
enum { MOST_MOMENTS = 50000 };

/* How far a day has got. Times are in minutes. */
typedef struct {
    int visit, next_break; /* the next of each */
    double to_go;          /* driving, up to that visit */
    double leave, clock, waited, rested;
    double driven, worked; /* since the last rest */
    double late_cost;
    unsigned broken;
} Moment;

typedef struct {
    Drive drive;
    unsigned waived;                            /* a bit for RULE_RIDE or RULE_BREAK, to play without them */
    Moment left[SAMPLE_VISITS];                 /* when each visit so far was over */
    bool too_soon[SAMPLE_VISITS];               /* a ride from there was too long, with waiting in it */
    int attempts[SAMPLE_VISITS], attempt_count; /* a number for each try at a visit */
    int busy[SAMPLE_VISITS + 1]; /* from the arrival at each visit to the end, without waiting or breaks */
    double latest[SAMPLE_VISITS + 1]; /* a later arrival misses some hard window */
    int moments;                      /* that have been explored */
    Played best;
} Simulation;

static inline double to_minutes(const Sample *sample, double time)
{
    return (time - sample->dawn) / sample->minute;
}

static inline bool takes_breaks(const Simulation *day)
{
    return !(day->waived >> RULE_BREAK & 1);
}

static inline bool takes_rests(const Simulation *day)
{
    return takes_breaks(day) && day->drive.type->rest_time > 0;
}

static inline const Break *break_number(const Simulation *day, int number)
{
    Span breaks = day->drive.type->breaks;
    return takes_breaks(day) && number < breaks.count
               ? &day->drive.sample->problem.breaks[breaks.first + number]
               : NULL;
}

/* The minutes until one of the windows is open or, below 0, since the last one closed. */
static inline double until_open(const Sample *sample, Span windows, double clock)
{
    double ahead = 0;
    for (int i = 0; i < windows.count; i++) {
        Window window = sample->problem.windows[windows.first + i];
        ahead = to_minutes(sample, window.close) - clock;
        if (ahead >= -SLACK)
            return MAX(to_minutes(sample, window.open) - clock, 0.0);
    }
    return ahead;
}

static inline Span windows_at(const Drive *drive, int index)
{
    if (is_stop(drive->visits[index]))
        return stop_at(drive, index)->windows;
    return site_at(drive, index) ? site_at(drive, index)->windows : (Span){0};
}

/* The moves. Each notes the rules that it breaks. */

static inline Moment set_out(const Simulation *day, double leave)
{
    const Sample *sample = day->drive.sample;
    Moment now = {.to_go = day->drive.legs[0], .leave = leave, .clock = leave};
    for (const Break *pause; (pause = break_number(day, now.next_break)) && pause->skippable &&
                             leave >= to_minutes(sample, sample->problem.windows[pause->windows.first].open);)
        now.next_break++;
    return now;
}

static inline Moment wait_for(Moment now, double span)
{
    now.clock += MAX(span, 0.0);
    now.waited += MAX(span, 0.0);
    return now;
}

static inline Moment toil(const Simulation *day, Moment now, double driving, double work)
{
    const VehicleType *type = day->drive.type;
    double minute = day->drive.sample->minute;
    now.to_go -= driving;
    now.clock += driving + work;
    if (!takes_rests(day))
        return now;
    now.driven += driving;
    now.worked += driving + work;
    if (now.driven > type->rest_after_driving / minute + SLACK ||
        now.worked > type->rest_after_work / minute + SLACK)
        now.broken |= 1U << RULE_BREAK;
    return now;
}

static inline Moment pause_for(const Simulation *day, Moment now, double duration)
{
    now.clock += duration / day->drive.sample->minute;
    if (duration >= day->drive.type->rest_time)
        now.driven = now.worked = 0;
    return now;
}

static inline Moment take_rest(const Simulation *day, Moment now)
{
    now.rested += day->drive.type->rest_time / day->drive.sample->minute;
    return pause_for(day, now, day->drive.type->rest_time);
}

static inline Moment take_break(const Simulation *day, Moment now)
{
    const Drive *drive = &day->drive;
    const Break *pause = break_number(day, now.next_break++);
    bool allowed = fabs(until_open(drive->sample, pause->windows, now.clock)) <= SLACK;
    for (int load = 0; load < drive->sample->problem.load_count; load++)
        allowed &= drive->aboard[now.visit][load] <= pause->max_load[load] + 1e-9;
    now.broken |= (unsigned)!allowed << RULE_BREAK;
    return pause_for(day, now, pause->duration);
}

/* A reload is not over until the next trip's goods are there. */
static inline Moment serve(Simulation *day, Moment now)
{
    const Drive *drive = &day->drive;
    int i = now.visit, boards = drive->boards[i];
    double minute = drive->sample->minute, ahead = until_open(drive->sample, windows_at(drive, i), now.clock);
    if (ahead < 0 && is_stop(drive->visits[i]) && stop_at(drive, i)->late_cost != HARD)
        now.late_cost -= ahead * minute * stop_at(drive, i)->late_cost;
    else if (fabs(ahead) > SLACK)
        now.broken |= 1U << RULE_WINDOW;
    if (boards != NONE && !(day->waived >> RULE_RIDE & 1) &&
        now.clock - day->left[boards].clock > stop_at(drive, i)->max_ride / minute + SLACK) {
        now.broken |= 1U << RULE_RIDE;
        day->too_soon[boards] |= now.waited > day->left[boards].waited;
    }
    now = toil(day, now, 0, drive->work[i]);
    if (!is_stop(drive->visits[i]))
        now = wait_for(now, goods_come(drive, i + 1) - now.clock);
    day->left[i] = now;
    now.to_go = drive->legs[++now.visit];
    return now;
}

static inline bool owes_a_break(const Simulation *day, Moment end)
{
    const Sample *sample = day->drive.sample;
    for (const Break *pause; (pause = break_number(day, end.next_break)); end.next_break++)
        if (!pause->skippable || until_open(sample, pause->windows, end.clock) < 0)
            return true;
    return false;
}

/* The bill, if it drives on from here without any more waiting, lateness or breaks. */
static inline Played settle(const Simulation *day, Moment now)
{
    const Drive *drive = &day->drive;
    const Sample *sample = drive->sample;
    const VehicleType *type = drive->type;
    Played played = drive->played;
    played.broken |= now.broken;
    played.leave = now.leave;
    played.end = now.clock + now.to_go + day->busy[now.visit];
    played.rested = now.rested;
    double out = played.end - now.leave, quantities[RATE_COUNT];
    double overtime =
        MAX(played.end - to_minutes(sample, type->shift_end), out - type->max_duration / sample->minute);
    forbid(&played, RULE_SHIFT,
           overtime > SLACK + (type->rates[TERM_OVERTIME] == HARD ? 0 : type->max_overtime / sample->minute));
    COPY(quantities, drive->quantities, RATE_COUNT);
    quantities[TERM_PAID] = out * sample->minute;
    quantities[TERM_WAITING] = now.waited * sample->minute;
    quantities[TERM_OVERTIME] = MAX(overtime, 0.0) * sample->minute;
    played.terms[TERM_LATENESS] = now.late_cost;
    played.cost = charge(drive, quantities, played.terms) + played.terms[TERM_OVERLOAD] + now.late_cost +
                  played.terms[TERM_SKILLS];
    return played;
}

static inline void simulation_open(Simulation *day, const Sample *sample, const Route *route, Visit unloading)
{
    const Drive *drive = &day->drive;
    drive_open(&day->drive, sample, route, unloading);
    day->waived = 0;
    day->moments = day->attempt_count = 0;
    day->busy[drive->count] = 0;
    day->latest[drive->count] = INFINITY;
    for (int i = drive->count - 1; i >= 0; i--) {
        Span windows = windows_at(drive, i);
        day->busy[i] = drive->work[i] + drive->legs[i + 1] + day->busy[i + 1];
        day->latest[i] = day->latest[i + 1] - drive->work[i] - drive->legs[i + 1];
        if (windows.count && (!is_stop(drive->visits[i]) || stop_at(drive, i)->late_cost == HARD))
            day->latest[i] =
                MIN(day->latest[i],
                    to_minutes(sample, sample->problem.windows[windows.first + windows.count - 1].close));
    }
}

/* What the evaluation's timetable really comes to. RULE_COUNT stands for a timetable that contradicts itself
 * or the roads. */
static inline Played replay(const Sample *sample, const Route *route, const Evaluation *evaluation)
{
    Simulation day;
    const Drive *drive = &day.drive;
    const Step *steps = evaluation->steps, *pause = evaluation->breaks;
    simulation_open(&day, sample, route, reload_at_site(steps[evaluation->step_count - 2].site));
    for (int i = 0; i < drive->count; i++)
        day.too_soon[i] = false;
    Moment now = set_out(&day, to_minutes(sample, steps->departure));
    bool sound = evaluation->step_count == drive->count + 2 && now.leave >= drive->earliest - SLACK &&
                 (!drive->begun || now.leave <= drive->earliest + SLACK);
    for (const Step *last = steps, *step; sound && last->kind != STEP_END; last = step) {
        bool pauses = pause < evaluation->breaks + evaluation->break_count && pause->before == now.visit + 1;
        step = pauses ? pause++ : &steps[now.visit + 1];
        double driving = (step->driving - last->driving) / sample->minute;
        now = toil(&day, now, driving, 0);
        sound = driving >= 0 && (pauses ? now.to_go >= -SLACK : fabs(now.to_go) <= SLACK) &&
                fabs(now.clock - to_minutes(sample, step->arrival)) <= SLACK && step->wait >= 0;
        for (int load = 0; pauses && load < sample->problem.load_count; load++)
            sound &= fabs(step->load[load] - drive->aboard[now.visit][load]) < 1e-9;
        if (step->kind == STEP_STOP || pauses)
            now = wait_for(now, step->wait / sample->minute);
        else if (step->kind != STEP_END)
            now = wait_for(now, until_open(sample, windows_at(drive, now.visit), now.clock));
        if (pauses && step->pause == NONE)
            now = take_rest(&day, now);
        else if (pauses &&
                 (sound &= break_number(&day, now.next_break) == &sample->problem.breaks[step->pause]))
            now = take_break(&day, now);
        else if (!pauses && step->kind != STEP_END)
            now = serve(&day, now);
        sound &= fabs(now.clock - to_minutes(sample, step->departure)) <= SLACK;
    }
    Played played = settle(&day, now);
    forbid(&played, RULE_BREAK, owes_a_break(&day, now));
    forbid(&played, RULE_COUNT, !sound || pause != evaluation->breaks + evaluation->break_count);
    return played;
}

/* Rests are charged as waiting here, or the best day would take one wherever it waits. The shorter day wins a
 * tie in cost, unless vehicles are to leave early. */
static inline bool beats(const Sample *sample, int vehicle, const Played *day, const Played *best)
{
    const Problem *problem = &sample->problem;
    if (!day->broken != !best->broken || ((day->broken | best->broken) & TIME_RULES))
        return !(day->broken & TIME_RULES) && (!day->broken || best->broken & TIME_RULES);
    double rate = problem_type(problem, vehicle)->rates[TERM_WAITING] * sample->minute;
    double dearer = day->cost - best->cost + rate * (day->rested - best->rested);
    return dearer < -1e-3 || ((problem->objective == OBJECTIVE_MAKESPAN || !problem->leave_early) &&
                              dearer < 1e-3 && day->end - day->leave < best->end - best->leave - 1e-3);
}

static inline uint64_t mix_in(uint64_t key, double value)
{
    return (key + (uint64_t)(int64_t)value) * 0x9E3779B97F4A7C15 ^ key >> 29;
}

/* Whether this departure has been at the same point before, no later and no worse off. A forgetful cache. */
static inline bool is_explored(const Simulation *day, Moment now, uint64_t departure)
{
    enum { KEPT = 16 };
    static struct {
        uint64_t key;
        int count;
        Moment moments[KEPT];
    } cache[1 << 12], *seen;
    uint64_t key = mix_in(mix_in(mix_in(departure, now.visit), now.next_break), now.to_go);
    for (int i = now.visit; i < day->drive.count; i++)
        if (day->drive.boards[i] != NONE && day->drive.boards[i] < now.visit)
            key = mix_in(key, day->attempts[day->drive.boards[i]]);
    seen = &cache[key >> 52];
    seen->count = seen->key == key ? seen->count : 0;
    seen->key = key;
    for (const Moment *old = seen->moments; old < seen->moments + MIN(seen->count, KEPT); old++)
        if (old->clock <= now.clock && old->driven <= now.driven && old->worked <= now.worked &&
            old->late_cost <= now.late_cost)
            return true;
    seen->moments[seen->count++ % KEPT] = now;
    return false;
}

static inline void explore(Simulation *day, Moment now, uint64_t departure);

/* A pickup is put off by one more minute for as long as that could shorten a ride that is too long. */
static inline void explore_visit(Simulation *day, Moment now, uint64_t departure)
{
    const Drive *drive = &day->drive;
    do {
        now = wait_for(now, until_open(drive->sample, windows_at(drive, now.visit), now.clock));
        day->too_soon[now.visit] = false;
        day->attempts[now.visit] = ++day->attempt_count;
        explore(day, serve(day, now), departure);
        now = wait_for(now, 1);
    } while (day->too_soon[now.visit] && now.visit >= drive->begun && now.clock <= LAST_OPENING);
}

static inline void explore(Simulation *day, Moment now, uint64_t departure)
{
    const Drive *drive = &day->drive;
    const Break *pause = break_number(day, now.next_break);
    bool chooses = pause || takes_rests(day);
    if (now.broken || now.clock + now.to_go > day->latest[now.visit] ||
        ((chooses || drive->has_rides) && is_explored(day, now, departure)))
        return;
    if (takes_rests(day) && ++day->moments > MOST_MOMENTS)
        return;
    Played hope = settle(day, now);
    if (!beats(drive->sample, drive->vehicle, &hope, &day->best))
        return;
    double ahead = pause ? until_open(drive->sample, pause->windows, now.clock) : 0;
    if (ahead < 0) /* it has missed the break */
        return;
    if (now.to_go > 0)
        explore(day, toil(day, now, chooses ? 1 : now.to_go, 0), departure);
    else if (now.visit < drive->count)
        explore_visit(day, now, departure);
    else if (!owes_a_break(day, now))
        day->best = hope;
    if (pause)
        explore(day, take_break(day, wait_for(now, ahead)), departure);
    if (takes_rests(day) && now.worked > 0)
        explore(day, take_rest(day, now), departure);
}

/* Of equally good days, that which leaves first. If none keeps the rules of time, all of those count as
 * broken. `waived` is as in Simulation. The route is not empty. */
static inline Played simulate(const Sample *sample, const Route *route, unsigned waived)
{
    static uint64_t departures;
    const Problem *problem = &sample->problem;
    Played best = {.broken = TIME_RULES};
    bool unloads = ends_loaded(problem, route);
    for (int site = NONE; site < (unloads ? problem->site_count : 0); site++) {
        if (unloads && !may_reload(problem, problem_type(problem, route->vehicle), reload_at_site(site)))
            continue;
        Simulation day;
        simulation_open(&day, sample, route, reload_at_site(site));
        day.waived = waived;
        day.best = (Played){.broken = TIME_RULES};
        int first = day.drive.earliest, last = day.drive.begun ? first : MAX(first, LAST_OPENING);
        for (int leave = first; leave <= last; leave++)
            explore(&day, set_out(&day, leave), ++departures << 20);
        if (beats(sample, route->vehicle, &day.best, &best))
            best = day.best;
    }
    return best;
}
