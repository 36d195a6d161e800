/* A stored plan in JSON. */
#include "read/json.h"
#include "read/matcher.h"

/* On the step itself, or among the user's columns that the plan carries. */
static Mark mark_of(Matcher *matcher, Json *json, const Value *step)
{
    Mark mark = itinerary_mark(matcher->itinerary, value_text(json, value_at(step, "status"), ""));
    const Value *columns = value_as(json, value_at(step, "columns"), VALUE_OBJECT);
    for (const Value *cell = value_first(columns); cell && !mark; cell = cell->next)
        if (text_among(cell->key, "status"))
            mark = itinerary_mark(matcher->itinerary, value_text(json, cell, ""));
    return mark;
}

/* `trip` has what the steps before have said of the vehicle and its trip. */
static bool read_step(Matcher *matcher, Json *json, const Value *item, Call *trip)
{
    const Value *step = value_as(json, item, VALUE_OBJECT);
    const char *type = value_text(json, value_at(step, "type"), ""),
               *id = value_id(json, value_at(step, "id"));
    int stop_kind, kind = *type ? matcher_step_kind(type, &stop_kind) : NONE;
    if (kind == NONE || (kind == STEP_STOP && !id))
        return value_fail(
            json, item,
            "expected a start, a job, pickup or delivery with its id, a break, a reload, an unload or an end");
    trip->trip += kind == STEP_RELOAD;
    Call call = *trip;
    call.arrival = value_amount(json, value_at(step, "arrival"), NAN);
    call.departure = value_amount(json, value_at(step, "departure"), NAN);
    if (kind == STEP_START) { /* it has two times, which are equal until one of them is edited */
        trip->trip_start = fmax(call.arrival, call.departure);
        return true;
    }
    double start = call.arrival + value_amount(json, value_at(step, "waiting_time"), 0);
    if (isnan(call.departure)) /* as VROOM writes a step */
        call.departure = start + value_amount(json, value_at(step, "setup"), 0) +
                         value_amount(json, value_at(step, "service"), NAN);
    call.mark = mark_of(matcher, json, step);
    if (kind == STEP_STOP)
        call.stop = matcher_stop(matcher, id, stop_kind);
    const Value *x = matcher->problem->numbered ? value_first(value_at(step, "location")) : NULL;
    if (x)
        matcher_check_position(matcher, call.stop,
                               (Place){value_signed(json, x, NAN), value_signed(json, x->next, NAN), 0});
    if (kind == STEP_BREAK) {
        call.break_id = id ? id : "";
        call.arrival = call.mark == MARK_FAILED ? NAN : start;
    }
    if (kind == STEP_RELOAD) {
        const char *site = value_id(json, value_at(step, "site"));
        call.reload = site ? matcher_reload(matcher, site) : RELOAD;
        trip->trip_start = NAN;
    }
    return matcher_add(matcher, (StepKind)kind, call, 0, item->line);
}

static bool read_route(Matcher *matcher, Json *json, const Value *route)
{
    const char *vehicle = value_id(json, value_at(value_as(json, route, VALUE_OBJECT), "vehicle"));
    const Value *steps = vehicle ? value_as(json, value_at(route, "steps"), VALUE_LIST) : NULL;
    if (!steps)
        return value_fail(json, route, "a route needs a \"vehicle\" and \"steps\"");
    Call trip = CALL_DEFAULTS;
    trip.vehicle = matcher_vehicle(
        matcher, vehicle, matcher_date(matcher, value_text(json, value_at(route, "date"), ""), route->line));
    bool ok = !matcher->error->status && matcher_begin_route(matcher, trip.vehicle, route->line);
    for (const Value *item = value_first(steps); ok && item; item = item->next)
        ok = read_step(matcher, json, item, &trip);
    return !json->error->status;
}

static void read_unassigned(Matcher *matcher, Json *json, const Value *list)
{
    for (const Value *item = value_first(list); item; item = item->next) {
        Call call = CALL_DEFAULTS;
        call.mark = item->kind == VALUE_OBJECT ? mark_of(matcher, json, item) : MARK_NONE;
        const char *id = call.mark ? value_id(json, value_at(item, "id")) : NULL;
        int kind = NONE;
        if (id)
            matcher_step_kind(value_text(json, value_at(item, "type"), ""), &kind);
        call.stop = id ? matcher_find_stop(matcher, id, kind) : NONE;
        matcher_add(matcher, STEP_STOP, call, 0, item->line);
    }
}

bool itinerary_read_json(Matcher *matcher, const Input *input)
{
    Json json;
    bool ok = json_parse(input, &json, matcher->error) &&
              matcher_check_version(matcher, value_amount(&json, value_at(json.root, "format_version"), 1));
    const Value *routes = ok ? value_as(&json, value_at(json.root, "routes"), VALUE_LIST) : NULL;
    if (!routes)
        error_input(matcher->error, "no \"routes\"; --start takes a .csv, .json, .sol or checkpoint");
    const char *first_date = routes ? value_text(&json, value_at(json.root, "first_date"), "") : "";
    if (*first_date)
        matcher_count_from(matcher, matcher_date(matcher, first_date, json.root->line));
    matcher->itinerary->timetable.lists_breaks = true;
    for (const Value *route = value_first(routes); route; route = route->next)
        if (!read_route(matcher, &json, route))
            break;
    if (!matcher->error->status)
        read_unassigned(matcher, &json, value_as(&json, value_at(json.root, "unassigned"), VALUE_LIST));
    json_free(&json);
    return !matcher->error->status;
}
