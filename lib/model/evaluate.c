/* A priced route in the input's units, step by step. */
#include "base/numbers.h"
#include "model/matrix.h"
#include "model/pricer.h"

static void fill_times(Pricer *pricer, int type, const int *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Scales *scales = &problem->exact->scales;
    Ticks departure = pricer->schedule.leave, driving = 0;
    Length distance = 0;
    double leave = (double)departure / scales->time;
    pricer->steps[0] =
        (Step){.visit = RELOAD, .place = pricer->places[0], .arrival = leave, .departure = leave};
    for (int i = 0, trip = 0; i <= count; i++) {
        const Event *event = &pricer->events[i];
        int visit = i < count ? visits[i] : RELOAD;
        bool reloads = i < count && visit == RELOAD;
        ExactVisit task = i < count ? visit_for(problem, type, visit) : (ExactVisit){0};
        task.setup = visit_work(problem, &task, pricer->places[i]) - task.service;
        Ticks arrival = departure + pricer->legs[i].time, work = task.setup + task.service;
        departure = event->start + (reloads ? 0 : work);
        distance += pricer->legs[i].distance;
        driving += pricer->legs[i].time;
        trip += reloads;
        pricer->steps[i + 1] = (Step){
            .visit = visit,
            .place = pricer->places[i + 1],
            .trip = trip,
            .arrival = (double)arrival / scales->time,
            .wait = (double)(departure - work - arrival) / scales->time,
            .setup = (double)task.setup / scales->time,
            .service = (double)task.service / scales->time,
            .departure = (double)departure / scales->time,
            .lateness = (double)MAX(event->start - event->close, 0) / scales->time,
            .distance = (double)distance / scales->length,
            .driving = (double)driving / scales->time,
        };
    }
}

/* The end shows what was picked up on the last trip. */
static void fill_loads(Pricer *pricer, const int *visits, int count, int load)
{
    const Exact *exact = pricer->problem->exact;
    int loads = pricer->problem->load_count;
    Load aboard = 0;
    for (int step = 0; step < count + 2; step++) {
        int visit = pricer->steps[step].visit;
        if (visit != RELOAD) {
            aboard += exact->pickups[visit * loads + load] - exact->deliveries[visit * loads + load];
        } else if (step <= count) {
            aboard = 0;
            for (int i = step; i < count && visits[i] != RELOAD; i++)
                aboard += exact->deliveries[visits[i] * loads + load];
        }
        pricer->steps[step].load[load] = (double)aboard / exact->scales.load[load];
    }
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
        if (step->lateness > 0 && problem->stops[step->visit].late_cost != HARD)
            evaluation->terms[TERM_LATENESS] += problem->stops[step->visit].late_cost * step->lateness;
    evaluation->terms[TERM_SKILLS] = pricer->skill_cost;
    for (int term = 0; term < TERM_COUNT; term++)
        evaluation->cost += evaluation->terms[term];
    for (int i = 0; i < problem->extra_count; i++)
        evaluation->cost += evaluation->extras[i] =
            type->extra_rates[i] * evaluation->quantities[problem->extras[i].basis];
}

Evaluation route_evaluate(Pricer *pricer, int vehicle, const int *visits, int count)
{
    Evaluation evaluation = {0};
    pricer->breaches = evaluation.breaches;
    evaluation.price = route_price(pricer, vehicle, visits, count);
    pricer->breaches = NULL;
    if (count == 0)
        return evaluation;
    evaluation.steps = pricer->steps;
    evaluation.step_count = count + 2;
    fill_times(pricer, pricer->problem->vehicles[vehicle].type, visits, count);
    for (int load = 0; load < pricer->problem->load_count; load++)
        fill_loads(pricer, visits, count, load);
    fill_terms(pricer, problem_type(pricer->problem, vehicle), &evaluation);
    return evaluation;
}
