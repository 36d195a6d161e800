/* For one time of departure, a pass along the route keeps every way of taking the breaks that no other beats
 * (labelling, as in a shortest path with resources). The best of them becomes further events, for which
 * schedule_route finds the departure. That is repeated from each departure at which those places stop being
 * possible. */
#include "model/breaks.h"

#include <stdlib.h>

#include "model/segment.h"

enum { MOST_LABELS = 40, MOST_DEPARTURES = 50, MOST_LINKS = 1 << 20 };

/* A pause, and the one before it. */
typedef struct Link {
    Pause pause;
    int before;
} Link;

/* One way to have got to some point of the route. */
typedef struct {
    Ticks clock;
    Ticks driven, worked; /* since the last break that counts as a rest */
    Ticks paused;
    Ticks excess, break_excess; /* over all hard times; over those of breaks */
    double late_cost;
    int next; /* of the type's breaks */
    int link; /* its last pause, or NONE */
} Label;

typedef struct {
    Label labels[MOST_LABELS];
    int count;
} Front;

typedef struct {
    Breaks *breaks;
    const ExactType *type;
    const Event *event; /* that the edge leads to */
    int edge;
    bool last, settled; /* the edge ends the route; its breaks are past choosing */
    bool strict;        /* it forgets the labels that break a rule */
    Front *front;
} Pass;

static Ticks last_close(const ExactBreak *pause)
{
    return pause->windows[pause->window_count - 1].close;
}

static bool beats(const Label *a, const Label *b)
{
    if (a->next != b->next || a->excess != b->excess)
        return a->next == b->next && a->excess < b->excess;
    return a->clock <= b->clock && a->driven <= b->driven && a->worked <= b->worked &&
           a->paused <= b->paused && a->late_cost <= b->late_cost;
}

static void keep(Front *front, const Label *new)
{
    for (int i = 0; i < front->count; i++)
        if (beats(&front->labels[i], new))
            return;
    int kept = 0, latest = NONE;
    for (int i = 0; i < front->count; i++) {
        if (beats(new, &front->labels[i]))
            continue;
        const Label *label = &front->labels[i];
        if (latest == NONE || label->next < front->labels[latest].next ||
            (label->next == front->labels[latest].next && label->clock > front->labels[latest].clock))
            latest = kept;
        front->labels[kept++] = *label;
    }
    front->count = MIN(kept + 1, MOST_LABELS);
    front->labels[kept < MOST_LABELS ? kept : latest] = *new;
}

static void drive(const Pass *pass, Label *label, Ticks time)
{
    label->clock += time;
    if (pass->breaks->rests) {
        label->driven += time;
        label->worked += time;
    }
}

static void miss(Label *label, Ticks excess)
{
    label->excess += MAX(excess, 0);
    label->break_excess = MAX(label->break_excess, excess);
}

static void pause_for(const Pass *pass, Label *label, Pause pause, Ticks duration)
{
    Breaks *breaks = pass->breaks;
    APPEND(breaks->links, breaks->link_count, breaks->link_capacity, (Link){pause, label->link});
    label->link = breaks->link_count - 1;
    label->clock =
        segment_join((Segment){.earliest = label->clock}, 0, segment_visit(pause.window.open, 0, duration))
            .earliest;
    label->paused += duration;
    if (pass->breaks->rides)
        miss(label, duration - pass->breaks->ride_room[pass->edge]);
    if (duration >= pass->type->rest_time)
        label->driven = label->worked = 0;
}

static void rest(const Pass *pass, Label *label, Ticks at)
{
    pause_for(pass, label, (Pause){pass->edge, NONE, at, at, .window = {0, ENDLESS}}, pass->type->rest_time);
}

static void arrive(const Pass *pass, Label label)
{
    const Event *event = pass->event;
    const ExactWindow *window = event->windows;
    while (window && window->close < label.clock && window->close < event->close)
        window++;
    Segment visit = segment_visit(window ? window->open : event->open, event->close, event->work),
            head = {.earliest = label.clock};
    Ticks lateness = MAX(segment_lateness(head, 0, visit), 0);
    if (event->late_cost == HARD)
        label.excess += lateness;
    else
        label.late_cost += event->late_cost * (double)lateness;
    label.clock = MAX(segment_join(head, 0, visit).earliest, event->release);
    if (pass->breaks->rests)
        label.worked += event->work;
    if (!pass->settled)
        miss(&label, label.worked - pass->type->rest_after_work);
    bool too_late =
        label.next < pass->type->break_count && label.clock > last_close(&pass->type->breaks[label.next]);
    if (!pass->strict || !(label.excess || too_late))
        keep(pass->front, &label);
}

static void drive_leg(const Pass *pass, Label label, Ticks at);

/* Takes the next break within `most` of driving from `at`: as soon as it opens or, where it also counts as a
 * rest, as late as it can be. */
static void take_break(const Pass *pass, Label label, Ticks at, Ticks most, bool late)
{
    const ExactBreak *pause = &pass->type->breaks[label.next];
    const ExactWindow *window = pause->windows;
    while (window->close < label.clock && window->close < last_close(pause))
        window++;
    if (late && (window->open - label.clock >= most || window->close - label.clock < most))
        return;
    miss(&label, MAX(label.clock - window->close,
                     (Ticks)(pass->breaks->barred && pass->breaks->barred[pass->edge] >> label.next & 1)));
    if (pass->strict && label.excess)
        return;
    Ticks before = late ? most : CLAMP(window->open - label.clock, 0, most);
    drive(pass, &label, before);
    pause_for(pass, &label, (Pause){pass->edge, label.next, at + before, at + before, .window = *window},
              pause->duration);
    label.next++;
    drive_leg(pass, label, at + before);
}

/* A leg that is settled, or comes before a break that was taken, leaves no choice. Only at the route's end
 * must room be found for the breaks that are still due. */
static void drive_as_before(const Pass *pass, Label label, Ticks at)
{
    Ticks left = pass->event->drive - at;
    int before = label.next < pass->type->break_count ? pass->type->breaks[label.next].taken_before : NONE;
    bool taken = before > 0 && (before <= pass->edge + 1 || pass->last);
    if (taken || (before == 0 && pass->last))
        take_break(pass, label, at, left, false);
    if (taken)
        return;
    drive(pass, &label, left);
    arrive(pass, label);
}

/* From `at` on the leg, in each way: with more of the breaks or without, and resting when that falls due. */
static void drive_leg(const Pass *pass, Label label, Ticks at)
{
    const ExactType *type = pass->type;
    if (pass->settled || (label.next < type->break_count && type->breaks[label.next].taken_before)) {
        drive_as_before(pass, label, at);
        return;
    }
    for (;;) {
        Ticks left = pass->event->drive - at;
        Ticks allowed =
            pass->breaks->rests
                ? MAX(MIN(type->rest_after_driving - label.driven, type->rest_after_work - label.worked), 0)
                : ENDLESS;
        bool exhausted = pass->breaks->link_count > MOST_LINKS;
        for (int late = 0; label.next < type->break_count && late <= (pass->breaks->rests && !exhausted);
             late++)
            if (!exhausted || left <= allowed)
                take_break(pass, label, at, MIN(left, allowed), late);
        if (left <= allowed || exhausted) {
            drive(pass, &label, left);
            miss(&label, left - allowed);
            break;
        }
        drive(pass, &label, allowed);
        rest(pass, &label, at += allowed);
    }
    arrive(pass, label);
    if (label.worked > 0 && pass->event->work + pass->event->open >
                                0) { /* a rest before the stop may cost nothing, or be needed for it */
        rest(pass, &label, pass->event->drive);
        arrive(pass, label);
    }
}

/* The latest end that leaves the breaks from `next` on undue; below 0 if one is due in any case. */
static Ticks end_without(const ExactType *type, int next)
{
    Ticks end = ENDLESS;
    for (const ExactBreak *pause = type->breaks + next; pause < type->breaks + type->break_count; pause++)
        end = MIN(end, pause->skippable ? last_close(pause) : -1);
    return end;
}

static double cost_of(const ExactType *type, const Label *label)
{
    Ticks overtime = type->max_overtime ? MAX(label->clock - type->shift_end, 0) : 0;
    return label->late_cost + (overtime ? type->rates[TERM_OVERTIME] * (double)overtime : 0);
}

static bool ends_better(const ExactType *type, const Label *a, const Label *b)
{
    if (a->excess != b->excess)
        return a->excess < b->excess;
    double dearer = cost_of(type, a) - cost_of(type, b) +
                    (type->rates[TERM_PAID] + type->rates[TERM_WAITING]) * (double)(a->clock - b->clock) -
                    type->rates[TERM_WAITING] * (double)(a->paused - b->paused);
    if (a->late_cost != b->late_cost && dearer != 0)
        return dearer < 0;
    return a->clock != b->clock ? a->clock < b->clock : a->paused < b->paused;
}

/* The first break that is due for that departure. */
static int first_due(const ExactType *type, Ticks leave)
{
    int next = 0;
    while (next < type->break_count && type->breaks[next].skippable &&
           leave >= type->breaks[next].windows->open)
        next++;
    return next;
}

/* False if no way keeps the rules, which cannot be without `strict`. */
static bool find_places(Breaks *breaks, const Leaving *leaving, const Event *events, int count, Ticks leave,
                        bool strict, Label *best)
{
    const ExactType *type = leaving->type;
    Front fronts[2];
    fronts[0].labels[0] = (Label){leave, .next = first_due(type, leave), .link = NONE};
    fronts[0].count = 1;
    breaks->link_count = 0;
    for (int edge = 0; edge < count; edge++) {
        const Front *old = &fronts[edge % 2];
        Pass pass = {breaks,
                     type,
                     &events[edge],
                     edge,
                     edge + 1 == count,
                     edge < leaving->settled_legs,
                     strict,
                     &fronts[!(edge % 2)]};
        pass.front->count = 0;
        /* Those with more breaks behind them go first, so that of equal ways the one with the earlier break
         * stays. */
        for (int next = type->break_count; next >= 0; next--)
            for (const Label *label = old->labels; label < old->labels + old->count; label++)
                if (label->next == next)
                    drive_leg(&pass, *label, 0);
        if (!pass.front->count)
            return false;
    }
    bool found = false;
    for (Label *label = fronts[count % 2].labels; label < fronts[count % 2].labels + fronts[count % 2].count;
         label++) {
        label->excess += MAX(label->clock - type->shift_end - type->max_overtime, 0);
        if (label->clock <= end_without(type, label->next) && (!found || ends_better(type, label, best))) {
            *best = *label;
            found = true;
        }
    }
    return found;
}

/* Unless breaks fall due, it does not matter where on its leg a break is, so the departure is left free to
 * move it. */
static void list_pauses(Breaks *breaks, const Event *events, const Label *label)
{
    int count = 0;
    for (int link = label->link; link != NONE; link = breaks->links[link].before)
        count++;
    RESERVE(breaks->pauses, breaks->pause_capacity, count);
    breaks->pause_count = count;
    breaks->excess = label->break_excess;
    for (int link = label->link; link != NONE; link = breaks->links[link].before)
        breaks->pauses[--count] = breaks->links[link].pause;
    for (int i = 0; !breaks->rests && i < breaks->pause_count; i++) {
        Pause *pause = &breaks->pauses[i];
        pause->from = i && pause[-1].edge == pause->edge ? pause[-1].to : 0;
        if (i + 1 == breaks->pause_count || pause[1].edge != pause->edge)
            pause->to = events[pause->edge].drive;
    }
}

/* The number of pauses before the event. */
static int pauses_before(const Breaks *breaks, int event)
{
    int count = 0;
    while (count < breaks->pause_count && breaks->pauses[count].edge <= event)
        count++;
    return count;
}

/* A pause must be able to start by its close at `from`, and is over, with the driving up to `to`, once it has
 * opened and lasted. */
static void merge_events(Breaks *breaks, const ExactType *type, const Event *events, int count)
{
    RESERVE(breaks->events, breaks->event_capacity, count + breaks->pause_count);
    for (int edge = 0, taken = 0; edge < count; edge++) {
        Ticks driven = 0;
        for (; taken < breaks->pause_count && breaks->pauses[taken].edge == edge; taken++) {
            const Pause *pause = &breaks->pauses[taken];
            Ticks duration = pause->index == NONE ? type->rest_time : type->breaks[pause->index].duration;
            breaks->events[edge + taken] =
                (Event){pause->from - driven, .close = pause->window.close, .late_cost = HARD,
                        .work = duration + pause->to - pause->from, .release = pause->window.open + duration};
            driven = pause->to;
        }
        Event *event = &breaks->events[edge + taken];
        *event = events[edge];
        event->drive -= driven;
        event->pickup += event->pickup ? taken - pauses_before(breaks, edge - event->pickup) : 0;
    }
}

/* The best schedule, from `leave` on, with the places that are best for `leave`. */
static bool schedule_from(Breaks *breaks, Leaving leaving, const Event *events, int count, Ticks leave,
                          bool strict, Schedule *schedule)
{
    const ExactType *type = leaving.type;
    Label label;
    if (!find_places(breaks, &leaving, events, count, leave, strict, &label))
        return false;
    list_pauses(breaks, events, &label);
    merge_events(breaks, type, events, count);
    breaks->events[count + breaks->pause_count - 1].close = end_without(type, label.next);
    int due = first_due(type, leave);
    leaving.earliest = leave;
    if (due < type->break_count && type->breaks[due].skippable)
        leaving.latest = MIN(leaving.latest, type->breaks[due].windows->open - 1);
    *schedule = schedule_route(&leaving, breaks->events, count + breaks->pause_count);
    schedule->late |= breaks->excess > 0;
    return true;
}

/* The next departure that could be better than the schedule found from `leave`; or ENDLESS. */
static Ticks next_departure(const Breaks *breaks, const Leaving *leaving, Ticks leave, const Schedule *found)
{
    const ExactType *type = leaving->type;
    int due = first_due(type, leave);
    Ticks skipping =
        due < type->break_count && type->breaks[due].skippable ? type->breaks[due].windows->open : ENDLESS;
    if (!found || found->late)
        return skipping;
    if (!schedule_wants_haste(leaving, found))
        return found->late_cost > 0 ? skipping : ENDLESS;
    /* Breaks with a fixed place can leave no leeway at all, and single ticks would lead nowhere. */
    Ticks least = breaks->rests ? found->leave + found->waiting / 2 : 0;
    return found->waiting ? MIN(MAX(found->legal_until + 1, least), skipping) : skipping;
}

static bool can_need_rest(const ExactType *type, const Event *events, int count)
{
    Ticks driving = 0, work = 0;
    for (int i = 0; type->rests && i < count; i++) {
        driving += events[i].drive;
        work += events[i].work;
    }
    return driving > type->rest_after_driving || driving + work > type->rest_after_work;
}

/* The labels do not know how long each ride has lasted, but can keep a break out of one that it would spoil.
 */
static void find_ride_room(Breaks *breaks, const Event *events, int count)
{
    RESERVE(breaks->ride_room, breaks->ride_room_capacity, count);
    for (int last = 0; last < count; last++) {
        int first = last - events[last].pickup + 1;
        Ticks room = events[last].max_ride + events[last].work;
        breaks->ride_room[last] = ENDLESS;
        for (int edge = first; edge <= last; edge++)
            room -= events[edge].drive + events[edge].work;
        for (int edge = first; edge <= last; edge++)
            breaks->ride_room[edge] = MIN(breaks->ride_room[edge], MAX(room, 0));
    }
}

Schedule breaks_schedule(Breaks *breaks, const Leaving *leaving, Event *events, int count, bool thorough)
{
    Schedule best = {.late = true}, found;
    Ticks chosen = NONE, listed = NONE, leave = leaving->earliest;
    breaks->rests = can_need_rest(leaving->type, events, count);
    breaks->rides = leaving->rides;
    if (breaks->rides)
        find_ride_room(breaks, events, count);
    for (int tries = 0; tries < MOST_DEPARTURES && leave <= leaving->latest && leave < ENDLESS; tries++) {
        bool legal = schedule_from(breaks, *leaving, events, count, leave, true, &found);
        listed = legal ? leave : listed;
        if (legal && (chosen == NONE || schedule_is_better(leaving, &found, &best))) {
            best = found;
            chosen = leave;
        }
        leave = next_departure(breaks, leaving, leave, legal ? &found : NULL);
    }
    if (chosen == NONE && !thorough)
        return best;
    if (chosen == NONE || chosen != listed)
        schedule_from(breaks, *leaving, events, count, MAX(chosen, leaving->earliest), chosen != NONE, &best);
    for (int edge = 0, taken = 0; edge < count; edge++) {
        while (taken < breaks->pause_count && breaks->pauses[taken].edge == edge)
            taken++;
        events[edge].start = breaks->events[edge + taken].start;
    }
    return best;
}

void breaks_free(Breaks *breaks)
{
    free(breaks->pauses);
    free(breaks->links);
    free(breaks->ride_room);
    free(breaks->events);
    *breaks = (Breaks){0};
}
