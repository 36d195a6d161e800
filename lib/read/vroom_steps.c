/* The routes that come with a problem in JSON: its vehicles' `steps`. */
#include <stdlib.h>

#include "read/vroom.h"

#define STEP(X) X(type) X(id) X(service_at) X(service_after) X(service_before)
#define FURTHER_STEP(X) X(site)
MEMBERS(Keys, STEP, FURTHER_STEP, NULL);

static int find_break(const Problem *problem, int vehicle, const char *id)
{
    Span breaks = problem_type(problem, vehicle)->breaks;
    for (int i = breaks.first; i < breaks.first + breaks.count; i++)
        if (text_is(problem->breaks[i].id, id))
            return i;
    return NONE;
}

static Window read_bounds(Json *json, const Keys *keys)
{
    return (Window){fmax(value_amount(json, keys->service_at, 0), value_amount(json, keys->service_after, 0)),
                    fmin(value_amount(json, keys->service_at, INFINITY),
                         value_amount(json, keys->service_before, INFINITY))};
}

static bool read_step(Vroom *vroom, const Value *object, GivenStep *step)
{
    Json *json = &vroom->json;
    Keys keys;
    if (!READ_MEMBERS(vroom, object, Keys, &keys))
        return false;
    const char *type = value_text(json, keys.type, ""), *id = value_id(json, keys.id);
    step->service = read_bounds(json, &keys);
    if (text_among(type, "start end")) {
        step->kind = text_among(type, "start") ? STEP_START : STEP_END;
        return true;
    }
    if (!vroom->plain && text_among(type, "reload unload")) {
        const Value *site = keys.site ? keys.site : keys.id;
        step->kind = text_among(type, "reload") ? STEP_RELOAD : STEP_UNLOAD;
        step->index = reload_at_site(site ? vroom_site(vroom, site) : NONE);
        return true;
    }
    int kind = 0;
    while (kind < STOP_KIND_COUNT && !text_among(type, STOP_KIND_NAMES[kind]))
        kind++;
    if (kind == STOP_KIND_COUNT && !text_among(type, "break"))
        return value_fail(json, object, "the type \"%.40s\" is not supported", type);
    step->kind = kind < STOP_KIND_COUNT ? STEP_STOP : STEP_BREAK;
    step->index = !id                        ? NONE
                  : step->kind == STEP_BREAK ? find_break(vroom->problem, step->vehicle, id)
                                             : names_find(&vroom->stop_ids[kind], id);
    /* A break that fell due has no id. */
    bool may_be_unnamed = step->kind == STEP_BREAK && !vroom->plain;
    return step->index != NONE || (may_be_unnamed && !id) ||
           value_fail(json, object, "there is no %s \"%.80s\"", type, id ? id : "");
}

/* Of the vehicles with one id, which start at `first`, the one that works on that date. */
static int vehicle_on(const Problem *problem, int first, int date)
{
    int found = NONE, count = 0;
    for (int i = first;
         i >= 0 && i < problem->vehicle_count && problem->vehicles[i].id == problem->vehicles[first].id; i++)
        if (date == NONE || problem_type(problem, i)->day == date - problem->first_day) {
            found = i;
            count++;
        }
    return count == 1 ? found : NONE;
}

bool vroom_read_steps(Vroom *vroom, const Value *vehicles, const Vehicle *read, GivenSteps *steps)
{
    Json *json = &vroom->json;
    const Problem *problem = vroom->problem;
    Names firsts = {0};
    for (int i = 0; vroom->dated && i < problem->vehicle_count; i++)
        names_add(&firsts, problem->vehicles[i].id, i);
    const Duty *duty = vroom->days.duties;
    for (const Value *object = value_first(vehicles); object && !json->error->status;
         object = object->next, duty++) {
        const Value *list = value_as(json, value_at(object, "steps"), VALUE_LIST);
        if (!value_first(list))
            continue;
        int vehicle = duty->count == 1 ? duty->vehicles.first : NONE;
        if (vehicle != NONE && vroom->dated)
            vehicle = vehicle_on(problem, names_find(&firsts, read[vehicle].id), duty->date);
        if (vehicle == NONE)
            value_fail(json, list, "are for one route, so the vehicle needs %s",
                       duty->count == 1 ? "a date" : "a count of 1");
        for (const Value *item = list->first; item && !json->error->status; item = item->next) {
            GivenStep step = {.vehicle = vehicle};
            if (read_step(vroom, item, &step))
                PUSH(*steps, step);
        }
    }
    names_free(&firsts);
    return !json->error->status;
}

void given_steps_plan(const GivenSteps *steps, Plan *plan)
{
    Visit *visits = NEW(Visit, steps->count);
    int count = 0;
    EACH (step, *steps) {
        if (step->kind == STEP_STOP || step->kind == STEP_RELOAD)
            visits[count++] = step->index;
        if (step + 1 == steps->items + steps->count || step[1].vehicle != step->vehicle) {
            plan_add_route(plan, step->vehicle, visits, count);
            count = 0;
        }
    }
    free(visits);
}
