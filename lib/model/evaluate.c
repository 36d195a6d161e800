/* A priced route in the input's units, step by step. */
#include "base/numbers.h"
#include "model/matrix.h"
#include "model/pricer.h"

/* Where the vehicle has got to, in exact units. */
typedef struct {
    Ticks departure, driving;
    Length distance;
    int trip;
} Progress;

static Step step_at(const Scales *scales, Progress at, StepKind kind, Ticks arrival, Ticks setup,
                    Ticks service)
{
    return (Step){.kind = (int)kind,
                  .visit = RELOAD,
                  .site = NONE,
                  .pause = NONE,
                  .place = NONE,
                  .trip = at.trip,
                  .arrival = (double)arrival / scales->time,
                  .wait = (double)(at.departure - setup - service - arrival) / scales->time,
                  .setup = (double)setup / scales->time,
                  .service = (double)service / scales->time,
                  .departure = (double)at.departure / scales->time,
                  .distance = (double)at.distance / scales->length,
                  .driving = (double)at.driving / scales->time};
}

/* Drives the edge with the breaks on it, from pause number `*taken` on. Returns the arrival. */
static Ticks drive_edge(Pricer *pricer, int type, int edge, Progress *at, int *taken)
{
    const Problem *problem = pricer->problem;
    Leg leg = pricer->legs[edge];
    Progress from = *at;
    for (; *taken < pricer->breaks.pause_count && pricer->breaks.pauses[*taken].edge == edge; ++*taken) {
        const Pause *pause = &pricer->breaks.pauses[*taken];
        const ExactType *exact = &problem->exact->types[type];
        Ticks driven = at->driving - from.driving,
              duration = pause->index == NONE ? exact->rest_time : exact->breaks[pause->index].duration;
        Ticks until = CLAMP(driven + pause->window.open - at->departure, pause->from, pause->to),
              arrival = at->departure + until - driven;
        at->driving = from.driving + until;
        at->distance =
            from.distance + (leg.time ? llround((double)leg.distance * (double)until / (double)leg.time) : 0);
        at->departure = MAX(arrival, pause->window.open) + duration;
        Step *step = &pricer->break_steps[*taken];
        *step = step_at(&problem->exact->scales, *at, STEP_BREAK, arrival, 0, duration);
        step->pause = pause->index == NONE ? NONE : problem->types[type].breaks.first + pause->index;
        step->before = edge + 1;
        step->lateness = (double)MAX(arrival - pause->window.close, 0) / problem->exact->scales.time;
    }
    Ticks arrival = at->departure + from.driving + leg.time - at->driving;
    at->driving = from.driving + leg.time;
    at->distance = from.distance + leg.distance;
    return arrival;
}

static void fill_times(Pricer *pricer, int type)
{
    const Problem *problem = pricer->problem;
    const Scales *scales = &problem->exact->scales;
    Progress at = {.departure = pricer->schedule.leave};
    RESERVE(pricer->break_steps, pricer->break_step_capacity, pricer->breaks.pause_count);
    pricer->steps[0] = step_at(scales, at, STEP_START, at.departure, 0, 0);
    pricer->steps[0].place = pricer->places[0];
    for (int i = 0, taken = 0, count = pricer->count; i <= count; i++) {
        const Event *event = &pricer->events[i];
        Visit visit = i < count ? pricer->visits[i] : RELOAD;
        StepKind kind = i == count       ? STEP_END
                        : is_stop(visit) ? STEP_STOP
                        : i + 1 == count ? STEP_UNLOAD
                                         : STEP_RELOAD;
        Ticks arrival = drive_edge(pricer, type, i, &at, &taken),
              service = i < count ? visit_for(problem, type, visit).service : 0;
        at.departure = MAX(event->start + event->work, event->release);
        at.trip += kind == STEP_RELOAD;
        Step *step = &pricer->steps[i + 1];
        *step = step_at(scales, at, kind, arrival, event->work - service, service);
        step->visit = MAX(visit, RELOAD);
        step->site = is_stop(visit) ? NONE : site_of_reload(visit);
        step->place = pricer->places[i + 1];
        step->lateness = (double)MAX(event->start - event->close, 0) / scales->time;
    }
}

/* The end shows what is still aboard. */
static void fill_loads(Pricer *pricer, int load)
{
    Load aboard = 0;
    for (int step = 0; step < pricer->count + 2; step++) {
        aboard = step <= pricer->count ? pricer_load_on(pricer, step, load, aboard) : aboard;
        pricer->steps[step].load[load] = (double)aboard / pricer->problem->exact->scales.load[load];
    }
    for (int i = 0; i < pricer->breaks.pause_count; i++)
        pricer->break_steps[i].load[load] = pricer->steps[pricer->break_steps[i].before - 1].load[load];
}

static void fill_terms(const Pricer *pricer, const VehicleType *type, Evaluation *evaluation)
{
    const Problem *problem = pricer->problem;
    const Scales *scales = &problem->exact->scales;
    const Matrix *tolls = &problem->profiles[type->profile].matrices[MATRIX_COST];
    for (int term = 0; term < RATE_COUNT; term++) {
        double steps = scale_of(scales, term);
        if (term == TERM_TRAVEL && tolls->present)
            steps = 1 / matrix_unit(tolls);
        evaluation->quantities[term] = (double)pricer->quantities[term] / steps;
        evaluation->terms[term] =
            pricer->quantities[term] ? type->rates[term] * evaluation->quantities[term] : 0;
    }
    for (int load = 0; load < problem->load_count; load++)
        if (pricer->overloads[load])
            evaluation->terms[TERM_OVERLOAD] +=
                type->overload_cost[load] * ((double)pricer->overloads[load] / scales->load[load]);
    for (const Step *step = evaluation->steps; step < evaluation->steps + evaluation->step_count; step++)
        if (step->lateness > 0 && step->kind == STEP_STOP && problem->stops[step->visit].late_cost != HARD)
            evaluation->terms[TERM_LATENESS] += problem->stops[step->visit].late_cost * step->lateness;
    evaluation->terms[TERM_SKILLS] = pricer->skill_cost;
    for (int term = 0; term < TERM_COUNT; term++)
        evaluation->cost += evaluation->terms[term];
    for (int i = 0; i < problem->extra_count; i++)
        evaluation->cost += evaluation->extras[i] =
            type->extra_rates[i] * evaluation->quantities[problem->extras[i].basis];
}

Evaluation route_evaluate(Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    Evaluation evaluation = {0};
    pricer->breaches = evaluation.breaches;
    evaluation.price = route_price(pricer, vehicle, visits, count);
    pricer->breaches = NULL;
    if (count == 0)
        return evaluation;
    fill_times(pricer, pricer->problem->vehicles[vehicle].type);
    for (int load = 0; load < pricer->problem->load_count; load++)
        fill_loads(pricer, load);
    evaluation.steps = pricer->steps;
    evaluation.step_count = pricer->count + 2;
    evaluation.breaks = pricer->break_steps;
    evaluation.break_count = pricer->breaks.pause_count;
    fill_terms(pricer, problem_type(pricer->problem, vehicle), &evaluation);
    return evaluation;
}
