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

static bool read_route(Matcher *matcher, Json *json, const Value *route)
{
    const char *vehicle = value_id(json, value_at(value_as(json, route, VALUE_OBJECT), "vehicle"));
    const Value *steps = vehicle ? value_as(json, value_at(route, "steps"), VALUE_LIST) : NULL;
    if (!steps)
        return value_fail(json, route, "a route needs a \"vehicle\" and \"steps\"");
    Call call = CALL_DEFAULTS;
    call.vehicle = matcher_vehicle(matcher, vehicle);
    if (!matcher_begin_route(matcher, call.vehicle, route->line))
        return false;
    bool after_job = false;
    for (const Value *item = value_first(steps); item; item = item->next) {
        const Value *step = value_as(json, item, VALUE_OBJECT);
        const char *type = value_text(json, value_at(step, "type"), ""),
                   *id = value_id(json, value_at(step, "id"));
        call.arrival = value_amount(json, value_at(step, "arrival"), NAN);
        call.departure = value_amount(json, value_at(step, "departure"), NAN);
        if (after_job && text_among(type, "reload end"))
            matcher->rows[matcher->row_count - 1].call.back = call.arrival;
        call.trip += text_is(type, "reload");
        if (text_is(type, "start")) /* it has two times, which are equal until one of them is edited */
            call.trip_start = fmax(call.arrival, call.departure);
        if (text_is(type, "reload"))
            call.trip_start = call.departure;
        after_job = !text_among(type, "start reload end");
        if (!after_job)
            continue;
        if (!text_is(type, "job") || !id)
            return value_fail(json, item, "expected a start, a job with its id, a reload or an end");
        if (isnan(call.departure)) /* as VROOM writes a step */
            call.departure = call.arrival + value_amount(json, value_at(step, "waiting_time"), 0) +
                             value_amount(json, value_at(step, "setup"), 0) +
                             value_amount(json, value_at(step, "service"), NAN);
        call.stop = matcher_stop(matcher, id);
        call.mark = mark_of(matcher, json, step);
        if (!matcher_add(matcher, call, 0, item->line))
            return false;
    }
    return !json->error->status;
}

static void read_unassigned(Matcher *matcher, Json *json, const Value *list)
{
    for (const Value *item = value_first(list); item; item = item->next) {
        Call call = CALL_DEFAULTS;
        call.mark = item->kind == VALUE_OBJECT ? mark_of(matcher, json, item) : MARK_NONE;
        const char *id = call.mark ? value_id(json, value_at(item, "id")) : NULL;
        call.stop = id ? names_find(&matcher->stops, id) : NONE;
        matcher_add(matcher, call, 0, item->line);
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
    for (const Value *route = value_first(routes); route; route = route->next)
        if (!read_route(matcher, &json, route))
            break;
    if (!matcher->error->status)
        read_unassigned(matcher, &json, value_as(&json, value_at(json.root, "unassigned"), VALUE_LIST));
    json_free(&json);
    return !matcher->error->status;
}
