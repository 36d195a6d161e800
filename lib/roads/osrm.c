/* OSRM's table and route services. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "roads/dialect.h"

typedef struct {
    FILE *out;
    char *text;
    size_t size;
    int places;
} Path;

static void path_open(Path *path, const Talk *talk, const char *service)
{
    *path = (Path){0};
    path->out = open_memstream(&path->text, &path->size);
    fprintf(path->out, "/%s/v1/", service);
    for (const char *at = talk->profile; *at; at++)
        fprintf(path->out, isalnum((unsigned char)*at) || *at == '-' || *at == '_' ? "%c" : "%%%02X",
                (unsigned char)*at);
}

static void path_add(Path *path, Place place)
{
    fprintf(path->out, "%c%.6f,%.6f", path->places++ ? ';' : '/', remainder(place.x, 360), place.y);
}

/* NULL after a failure, and also if there is no route. */
static const Value *ask(Talk *talk, Path *path)
{
    fputs("&generate_hints=false", path->out);
    fclose(path->out);
    const Value *answer = http_ask(&talk->http, path->text, NULL, &talk->error);
    free(path->text);
    const char *code = value_text(&talk->http.json, talk_member(talk, answer, "code"), "");
    talk->too_large = text_is(code, "TooBig") || talk->http.status == 414;
    if (!text_among(code, "Ok NoRoute NoTable"))
        error_input(&talk->error, "%.80s (HTTP %ld): %.300s", *code ? code : "no OSRM answer",
                    talk->http.status,
                    value_text(&talk->http.json, talk_member(talk, answer, "message"), "it gives no reason"));
    return text_is(code, "Ok") ? answer : NULL;
}

static const Value *ask_table(Talk *talk, Batch sources, Batch targets)
{
    Path path;
    path_open(&path, talk, "table");
    for (int i = 0; i < sources.count + targets.count; i++)
        path_add(&path,
                 talk->places[i < sources.count ? sources.items[i] : targets.items[i - sources.count]]);
    for (int i = 0; i < sources.count + targets.count; i++)
        fprintf(path.out, "%s%d", i == 0 ? "?sources=" : i == sources.count ? "&destinations=" : ";", i);
    fputs("&annotations=duration,distance", path.out);
    return ask(talk, &path);
}

/* By a table from the depot, as the nearest service takes one place at a time. */
static bool locate(Talk *talk, Batch places, int depot, Landing *landings)
{
    const Value *answer = ask_table(talk, (Batch){&depot, 1}, places);
    const Value *waypoint = talk_items(talk, talk_member(talk, answer, "destinations"), places.count);
    for (const int *place = places.items; waypoint; waypoint = waypoint->next, place++)
        landings[*place].place = osrm_waypoint(&talk->http.json, waypoint, &landings[*place].metres);
    return !talk->error.status;
}

static bool measure(Talk *talk, Batch sources, Batch targets, RoadTable *table)
{
    const Value *answer = ask_table(talk, sources, targets);
    if (!answer)
        return !talk->error.status;
    const Value *times = talk_items(talk, talk_member(talk, answer, "durations"), sources.count);
    const Value *lengths = talk_items(talk, talk_member(talk, answer, "distances"), sources.count);
    for (const int *from = sources.items; times && lengths;
         times = times->next, lengths = lengths->next, from++) {
        const Value *time = talk_items(talk, times, targets.count),
                    *length = talk_items(talk, lengths, targets.count);
        for (const int *to = targets.items; time && length; time = time->next, length = length->next, to++)
            talk_set_cell(talk, table, *from, *to, time, length, 1);
    }
    return !talk->error.status;
}

static bool trace(Talk *talk, LegShape *legs, int count, Line *line)
{
    Path path;
    path_open(&path, talk, "route");
    for (int i = 0; i <= count; i++)
        path_add(&path, talk->places[i ? legs[i - 1].to : legs->from]);
    /* A table lets a vehicle leave a stop in either direction, so the route must too. */
    fputs("?steps=true&overview=false&geometries=polyline6&continue_straight=false", path.out);
    const Value *answer = ask(talk, &path);
    if (!answer)
        return !talk->error.status;
    const Value *route = talk_items(talk, talk_member(talk, answer, "routes"), 1);
    for (const Value *leg = talk_items(talk, talk_member(talk, route, "legs"), count); leg;
         leg = leg->next, legs++)
        for (const Value *step =
                 value_first(value_as(&talk->http.json, talk_member(talk, leg, "steps"), VALUE_LIST));
             step; step = step->next)
            talk_extend_leg(talk, talk_member(talk, step, "geometry"), legs, line);
    return !talk->error.status;
}

const Dialect OSRM = {100, 100, locate, measure, trace};
