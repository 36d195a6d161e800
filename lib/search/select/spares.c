/* Which idle vehicles a neighbourhood gets. */
#include <stdlib.h>

#include "base/numbers.h"
#include "search/select/picker.h"

bool picker_suits(const Problem *problem, int vehicle, int stop)
{
    const ExactType *type = &problem->exact->types[problem->vehicles[vehicle].type];
    const ExactVisit *times = &problem->exact->visits[stop];
    for (int load = 0, at = stop * problem->load_count; load < problem->load_count; load++, at++)
        if (type->overload_cost[load] == HARD &&
            MAX(problem->exact->deliveries[at], problem->exact->pickups[at]) > type->capacity[load])
            return false;
    return visit_is_allowed(problem, vehicle, stop) &&
           (times->late_cost != HARD || type->shift_start <= times->close) &&
           times->open <= type->shift_end + type->max_overtime;
}

/* The kind's first vehicle that is idle and unclaimed, or NONE. */
static int first_spare(Picker *picker, int kind)
{
    const Exact *exact = picker->problem->exact;
    for (int *cursor = &picker->kind_cursors[kind]; *cursor < exact->kinds[kind].count; ++*cursor) {
        int vehicle = exact->kind_vehicles[exact->kinds[kind].first + *cursor];
        if (picker->route_of_vehicles[vehicle] == NONE && picker->vehicle_claimed[vehicle] != picker->round)
            return vehicle;
    }
    return NONE;
}

static void take_spare(Picker *picker, Neighbourhood *part, int vehicle)
{
    picker->vehicle_claimed[vehicle] = picker->round;
    part->vehicles[part->vehicle_count++] = vehicle;
}

typedef struct {
    double remoteness;
    int kind;
} Choice;

static int by_remoteness(const void *a, const void *b)
{
    const Choice *one = a, *other = b;
    return one->remoteness != other->remoteness ? COMPARE(one->remoteness, other->remoteness)
                                                : one->kind - other->kind;
}

/* The kinds that have a spare vehicle: first those that suit the anchor, and roughly the nearest first. */
static int rank_kinds(Picker *picker, int anchor, Choice *choices)
{
    const Problem *problem = picker->problem;
    const Stop *stop = &problem->stops[anchor];
    int kinds = problem->exact->kind_count, count = 0;
    int first =
        stop->pin.count ? problem->exact->kind_of[stop->pin.first] : random_below(&picker->random, kinds);
    for (int i = 0; i < kinds && count < KIND_SAMPLE; i++) {
        int kind = (first + i) % kinds, vehicle = first_spare(picker, kind);
        if (vehicle == NONE)
            continue;
        int start = problem_type(problem, vehicle)->start;
        Place at = problem->sketch[stop->place], home = start == NONE ? at : problem->sketch[start];
        double distance = hypot(at.x - home.x, at.y - home.y) + 1e-9;
        distance *= (1 + random_unit(&picker->random)) * (picker_suits(problem, vehicle, anchor) ? 1 : 1e30);
        choices[count++] = (Choice){distance, kind};
    }
    qsort(choices, (size_t)count, sizeof *choices, by_remoteness);
    return count;
}

/* Two of each near kind, and the neighbourhood's share of the idle fleet for the unassigned stops. */
static void claim_near_kinds(Picker *picker, Neighbourhood *part)
{
    const Problem *problem = picker->problem;
    Choice choices[KIND_SAMPLE];
    int kinds = rank_kinds(picker, part->anchor, choices), unassigned = 0, taken = 0;
    for (int i = 0; i < part->stop_count; i++)
        unassigned += picker_is_unassigned(picker, part->stops[i]);
    double idle = problem->vehicle_count - picker->plan->route_count;
    double due = unassigned ? ceil(idle * unassigned / picker->unassigned_count) : 0;
    int share = (int)MIN(due, (double)unassigned);
    int each = 2 + share;
    if (problem->objective == OBJECTIVE_MAKESPAN)
        each += part->vehicle_count;
    /* A first plan needs vehicles everywhere, so no neighbourhood may hold more than its share. */
    int most = MOST_SPARES;
    if (picker->options.placing && unassigned < picker->unassigned_count) {
        most = (int)MIN(due, (double)most);
        each = MIN(each, (most - 1) / CLAMP(kinds, 1, PLACING_KINDS) + 1);
    }
    for (int i = 0; i < kinds && (i < MOST_KINDS || taken < share); i++)
        for (int k = 0, vehicle;
             k < each && taken < most && (vehicle = first_spare(picker, choices[i].kind)) != NONE; k++) {
            take_spare(picker, part, vehicle);
            taken++;
        }
}

/* The nearest kinds may all be wrong for an unassigned stop. */
static void claim_specialists(Picker *picker, Neighbourhood *part)
{
    const Problem *problem = picker->problem;
    for (int i = 0, tries = 0; i < part->stop_count && tries < MOST_SPECIALISTS; i++) {
        int stop = part->stops[i], kinds = problem->exact->kind_count;
        bool suited = !picker_is_unassigned(picker, stop);
        for (int v = 0; !suited && v < part->vehicle_count; v++)
            suited = picker_suits(problem, part->vehicles[v], stop);
        tries += !suited;
        for (int kind = 0; !suited && kind < kinds; kind++) {
            int vehicle = first_spare(picker, kind);
            if ((suited = vehicle != NONE && picker_suits(problem, vehicle, stop)))
                take_spare(picker, part, vehicle);
        }
    }
}

void picker_claim_spares(Picker *picker, Neighbourhood *part)
{
    claim_near_kinds(picker, part);
    claim_specialists(picker, part);
}
