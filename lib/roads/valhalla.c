/* Valhalla's locate, matrix and route services. */
#include <stdlib.h>

#include "read/globe.h"
#include "roads/dialect.h"
#include "write/emit.h"

enum { TOO_MANY_LOCATIONS = 150, UNCONNECTED_REGIONS = 170, NO_PATH = 442 };

typedef struct {
    Emitter json;
    char *text;
    size_t size;
} Request;

static void request_open(Request *request, const Talk *talk)
{
    static const char *const COSTINGS[MODE_COUNT] = {"auto", "truck", "bicycle", "pedestrian"};
    *request = (Request){0};
    request->json.out = open_memstream(&request->text, &request->size);
    int mode = mode_of_profile(talk->profile);
    emit_open(&request->json, NULL, '{');
    emit_text(&request->json, "costing", mode == NONE ? talk->profile : COSTINGS[mode]);
}

static void request_add(Request *request, const Talk *talk, const char *key, Batch places)
{
    emit_open(&request->json, key, '[');
    for (int i = 0; i < places.count; i++) {
        emit_open(&request->json, NULL, '{');
        emit_number(&request->json, "lat", talk->places[places.items[i]].y);
        emit_number(&request->json, "lon", remainder(talk->places[places.items[i]].x, 360));
        emit_close(&request->json, '}');
    }
    emit_close(&request->json, ']');
}

/* NULL after a failure, and also if there is no route. */
static const Value *ask(Talk *talk, const char *service, Request *request)
{
    emit_close(&request->json, '}');
    fclose(request->json.out);
    const Value *answer = http_ask(&talk->http, service, request->text, &talk->error);
    free(request->text);
    if (!answer || talk->http.status == 200)
        return answer;
    int code = value_whole(&talk->http.json, talk_member(talk, answer, "error_code"), 0, INT_MAX, 0);
    talk->too_large = code == TOO_MANY_LOCATIONS;
    if (code != UNCONNECTED_REGIONS && code != NO_PATH)
        error_input(&talk->error, "%s (HTTP %ld): %.300s",
                    code ? text_format(&talk->http.json.arena, "error %d", code) : "no Valhalla answer",
                    talk->http.status,
                    value_text(&talk->http.json, talk_member(talk, answer, "error"), "it gives no reason"));
    return NULL;
}

static bool locate(Talk *talk, Batch places, int depot, Landing *landings)
{
    (void)depot;
    Json *json = &talk->http.json;
    Request request;
    request_open(&request, talk);
    request_add(&request, talk, "locations", places);
    const Value *found = talk_items(talk, ask(talk, "/locate", &request), places.count);
    for (const int *place = places.items; found; found = found->next, place++) {
        const Value *edge = value_first(value_as(json, talk_member(talk, found, "edges"), VALUE_LIST));
        Place road = {value_signed(json, talk_member(talk, edge, "correlated_lon"), NAN),
                      value_signed(json, talk_member(talk, edge, "correlated_lat"), NAN), 0};
        if (!isnan(road.x + road.y))
            landings[*place] = (Landing){road, globe_metres(road, talk->places[*place])};
    }
    return !talk->error.status;
}

static bool measure(Talk *talk, Batch sources, Batch targets, RoadTable *table)
{
    Request request;
    request_open(&request, talk);
    request_add(&request, talk, "sources", sources);
    request_add(&request, talk, "targets", targets);
    emit_raw(&request.json, "verbose", "true"); /* the one form that old releases have too */
    const Value *answer = ask(talk, "/sources_to_targets", &request);
    if (!answer)
        return !talk->error.status;
    const Value *row = talk_items(talk, talk_member(talk, answer, "sources_to_targets"), sources.count);
    for (const int *from = sources.items; row; row = row->next, from++) {
        const Value *cell = talk_items(talk, row, targets.count);
        for (const int *to = targets.items; cell; cell = cell->next, to++)
            talk_set_cell(talk, table, *from, *to, talk_member(talk, cell, "time"),
                          talk_member(talk, cell, "distance"), 1000);
    }
    return !talk->error.status;
}

enum { ROUTE_PLACES = 20 };

static bool trace(Talk *talk, LegShape *legs, int count, Line *line)
{
    int places[ROUTE_PLACES] = {legs->from};
    for (int i = 0; i < count; i++)
        places[i + 1] = legs[i].to;
    Request request;
    request_open(&request, talk);
    request_add(&request, talk, "locations", (Batch){places, count + 1});
    emit_text(&request.json, "directions_type", "none");
    const Value *answer = ask(talk, "/route", &request);
    if (!answer)
        return !talk->error.status;
    const Value *leg = talk_items(talk, talk_member(talk, talk_member(talk, answer, "trip"), "legs"), count);
    for (; leg; leg = leg->next, legs++)
        talk_extend_leg(talk, talk_member(talk, leg, "shape"), legs, line);
    return !talk->error.status;
}

const Dialect VALHALLA = {50, ROUTE_PLACES, locate, measure, trace};
