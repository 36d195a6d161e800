/* A feature for each route, depot, site and stop. Properties are flat, so that a GIS shows them as columns.
 */
#include <stdlib.h>

#include "model/words.h"
#include "write/emit.h"
#include "write/page/page.h"
#include "write/page/projection.h"
#include "write/writers.h"

typedef struct {
    Emitter json;
    const Report *report;
    const Problem *problem;
    Arena arena;
    const char **column_keys;
    const char *delivery_keys[MAX_LOADS], *pickup_keys[MAX_LOADS];
    int unplaced; /* points without a geometry */
} Collection;

/* Of the stop or, if that is NONE, of the place. */
static Place lon_lat(const Problem *problem, int stop, int place)
{
    if (!projection_is_globe(problem))
        return (Place){.x = NAN};
    return stop == NONE ? projection_position(problem, place) : projection_stop(problem, stop);
}

static void put_position(Emitter *json, double longitude, double latitude)
{
    emit_numbers(json, NULL, (double[]){longitude, latitude}, 2);
}

static bool crosses_date_line(Place from, Place to)
{
    return fabs(to.x - from.x) > 180;
}

/* Ends a line at the antimeridian and begins the next on its other side (RFC 7946, 3.1.9). */
static void cut_line(Emitter *json, Place from, Place to)
{
    double edge = copysign(180, from.x), width = to.x + 2 * edge - from.x;
    double latitude = width == 0 ? from.y : from.y + (to.y - from.y) * (edge - from.x) / width;
    put_position(json, edge, latitude);
    emit_close(json, ']');
    emit_open(json, NULL, '[');
    put_position(json, -edge, latitude);
}

static void put_line(Emitter *json, const Place *points, int count)
{
    bool cut = false;
    for (int i = 1; i < count; i++)
        cut |= crosses_date_line(points[i - 1], points[i]);
    emit_open(json, "geometry", '{');
    emit_text(json, "type", cut ? "MultiLineString" : "LineString");
    emit_open(json, "coordinates", '[');
    if (cut)
        emit_open(json, NULL, '[');
    for (int i = 0; i < count; i++) {
        if (i && crosses_date_line(points[i - 1], points[i]))
            cut_line(json, points[i - 1], points[i]);
        put_position(json, points[i].x, points[i].y);
    }
    if (cut)
        emit_close(json, ']');
    emit_close(json, ']');
    emit_close(json, '}');
}

static void open_feature(Emitter *json, const char *kind)
{
    emit_break(json);
    emit_open(json, NULL, '{');
    emit_text(json, "type", "Feature");
    emit_open(json, "properties", '{');
    emit_text(json, "kind", kind);
}

static void close_as_line(Collection *all, const RouteReport *route)
{
    Place *points = NEW(Place, route->step_count + route->shape.count);
    int count = 0;
    for (; count < route->shape.count; count++)
        points[count] = place_of(route->shape.points[count]);
    for (int i = 0; !route->shape.count && i < route->step_count; i++) {
        points[count] = lon_lat(all->problem, route->steps[i].visit, route->steps[i].place);
        count += !isnan(points[count].x);
    }
    emit_close(&all->json, '}');
    if (count > 1)
        put_line(&all->json, points, count);
    else
        emit_raw(&all->json, "geometry", "null");
    emit_close(&all->json, '}');
    free(points);
}

static void close_as_point(Collection *all, int stop, int place)
{
    Emitter *json = &all->json;
    Place at = lon_lat(all->problem, stop, place);
    Place flat = stop == NONE ? all->problem->places[place] : problem_position(all->problem, stop);
    if (isnan(at.x) && !isnan(flat.x)) {
        emit_number(json, "x", flat.x);
        emit_number(json, "y", flat.y);
    }
    emit_close(json, '}');
    if (isnan(at.x)) {
        emit_raw(json, "geometry", "null");
        all->unplaced++;
    } else {
        emit_open(json, "geometry", '{');
        emit_text(json, "type", "Point");
        emit_numbers(json, "coordinates", (double[]){at.x, at.y}, 2);
        emit_close(json, '}');
    }
    emit_close(json, '}');
}

static void put_vehicle(Collection *all, const RouteReport *route)
{
    emit_text(&all->json, "vehicle", all->problem->vehicles[route->vehicle].id);
    if (all->problem->first_day)
        emit_text(&all->json, "date",
                  say_date(all->problem, problem_type(all->problem, route->vehicle)->day).text);
}

static void put_route(Collection *all, const RouteReport *route)
{
    Emitter *json = &all->json;
    open_feature(json, "route");
    put_vehicle(all, route);
    emit_number(json, "stops", route->totals.stops);
    emit_number(json, "trips", route->totals.trips);
    emit_number(json, "cost", route->totals.cost);
    if (all->report->has_distances)
        emit_number(json, "distance", route->totals.distance);
    emit_number(json, "departure", route->steps[0].departure);
    emit_number(json, "arrival", route->steps[route->step_count - 1].arrival);
    emit_number(json, "waiting", route->totals.waiting);
    if (all->problem->exact->uses.breaks || all->problem->exact->uses.rests)
        emit_number(json, "breaks", route->totals.breaks);
    emit_number(json, "lateness", route->totals.lateness);
    close_as_line(all, route);
}

static void close_as_stop(Collection *all, int stop)
{
    const Problem *problem = all->problem;
    emit_text(&all->json, "stop", problem->stops[stop].id);
    if (problem->exact->uses.pairs)
        emit_text(&all->json, "type", STOP_KIND_NAMES[problem->stops[stop].kind]);
    for (int load = 0; load < problem->load_count; load++) {
        emit_number(&all->json, all->delivery_keys[load],
                    problem->deliveries[stop * problem->load_count + load]);
        emit_number(&all->json, all->pickup_keys[load], problem->pickups[stop * problem->load_count + load]);
    }
    for (int column = 0; column < problem->column_count; column++)
        emit_text(&all->json, all->column_keys[column], stop_cell(problem, stop, column));
    close_as_point(all, stop, problem->stops[stop].place);
}

/* Its stops, and its calls at sites. */
static void put_stops(Collection *all, const RouteReport *route)
{
    Emitter *json = &all->json;
    int sequence = 0;
    for (const Step *step = route->steps; step < route->steps + route->step_count; step++) {
        if (step->kind != STEP_STOP && step->site == NONE)
            continue;
        open_feature(json, step->kind == STEP_STOP ? "stop" : step_type(all->problem, step));
        put_vehicle(all, route);
        if (step->kind == STEP_STOP)
            emit_number(json, "sequence", ++sequence);
        else
            emit_text(json, "site", all->problem->sites[step->site].id);
        emit_number(json, "trip", step->trip + 1);
        emit_number(json, "arrival", step->arrival);
        emit_number(json, "departure", step->departure);
        emit_number(json, "waiting", step->wait);
        emit_number(json, "lateness", step->lateness);
        if (step->kind == STEP_STOP)
            close_as_stop(all, step->visit);
        else
            close_as_point(all, NONE, step->place);
    }
}

static void put_omission(Collection *all, const Omission *omission)
{
    open_feature(&all->json, "unplanned");
    emit_number(&all->json, "cost", omission->cost);
    emit_text(&all->json, "reason", omission->reason);
    close_as_stop(all, omission->stop);
}

static void put_alternatives(Collection *all)
{
    for (int stop = 0; stop < all->problem->stop_count; stop++) {
        if (all->report->stand_ins[stop] == NONE)
            continue;
        open_feature(&all->json, "alternative");
        emit_text(&all->json, "served_instead", all->problem->stops[all->report->stand_ins[stop]].id);
        close_as_stop(all, stop);
    }
}

static void put_sites(Collection *all)
{
    for (int site = 0; site < all->problem->site_count; site++) {
        open_feature(&all->json, "site");
        emit_text(&all->json, "site", all->problem->sites[site].id);
        close_as_point(all, NONE, all->problem->sites[site].place);
    }
}

static void put_depots(Collection *all)
{
    int count;
    int *depots = projection_depots(all->problem, &count);
    for (int i = 0; i < count; i++) {
        open_feature(&all->json, "depot");
        close_as_point(all, NONE, depots[i]);
    }
    free(depots);
}

/* The prefixes keep the user's names apart from ours. */
static void name_keys(Collection *all)
{
    const Problem *problem = all->problem;
    for (int load = 0; load < problem->load_count; load++) {
        const char *name = problem->load_names[load], *joint = *name ? "_" : "";
        all->delivery_keys[load] = text_format(&all->arena, "delivery%s%s", joint, name);
        all->pickup_keys[load] = text_format(&all->arena, "pickup%s%s", joint, name);
    }
    all->column_keys = ARENA_NEW(&all->arena, const char *, problem->column_count);
    for (int column = 0; column < problem->column_count; column++)
        all->column_keys[column] = text_format(&all->arena, "input_%s", problem->column_names[column]);
}

void write_geojson(FILE *out, const Report *report)
{
    Collection all = {{.out = out}, report, .problem = report->problem};
    name_keys(&all);
    emit_open(&all.json, NULL, '{');
    emit_text(&all.json, "type", "FeatureCollection");
    emit_number(&all.json, "format_version", PLAN_FORMAT_VERSION);
    if (report->shapes)
        emit_text(&all.json, "attribution", MAP_CREDIT);
    emit_open(&all.json, "features", '[');
    for (int i = 0; i < report->route_count; i++)
        put_route(&all, &report->routes[i]);
    put_depots(&all);
    put_sites(&all);
    for (int i = 0; i < report->route_count; i++)
        put_stops(&all, &report->routes[i]);
    for (int i = 0; i < report->omission_count; i++)
        put_omission(&all, &report->omissions[i]);
    put_alternatives(&all);
    emit_close(&all.json, ']');
    emit_close(&all.json, '}');
    fputc('\n', out);
    if (!projection_is_globe(all.problem))
        note("the GeoJSON has no geometries, because the input has no longitudes and latitudes; "
             "an .html output can draw x and y");
    else if (all.unplaced)
        note(
            "the GeoJSON lacks the geometry of %d point%s for which the input has no usable longitude and latitude",
            all.unplaced, plural(all.unplaced));
    arena_free(&all.arena);
}
