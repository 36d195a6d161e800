#include "learn/encode.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { MAX_PEERS = 64 }; /* "every two" trips or routes are joined up to this far apart in their order */

/* A vehicle of the neighbourhood that gets a node. Its index is the node's. */
typedef struct {
    int vehicle, route; /* NONE if it is spare */
    int first_stop;     /* the head of a list through Drawing.next_stop */
} Member;

/* The work on one graph. Shipment node i is the neighbourhood's stop i; the depots come after those. */
typedef struct {
    Encoder *encoder;
    Survey *survey;
    const Neighbourhood *part;
    unsigned parts;
    Schema schema;
    Spot origin, axis; /* the anchor, and the direction from its depot */
    Member *members;
    int member_count, unplanned, spares;
    float room, time_room; /* unused capacity and working time, in vehicles; from 1 on a route could close */
    int *member_of_routes; /* per route of the plan; valid only for the neighbourhood's */
    int *next_stop;
    int *depots, depot_count; /* places */
    TripSurvey **trips;
    int trip_count;
} Drawing;

/* Both take all of a type's features, keep those that the variant has, and ignore a type that it lacks. */
static void add_node(Drawing *drawing, int type, const void *features)
{
    Nodes *nodes = &drawing->encoder->graph.nodes[type];
    int width = drawing->schema.nodes[type].width;
    if (!width)
        return;
    RESERVE(nodes->features, drawing->encoder->node_room[type], (nodes->count + 1) * width);
    COPY(ROW(nodes->features, nodes->count, width), features, width);
    nodes->count++;
}

static void add_edge(Drawing *drawing, int type, int from, int to, const float *features)
{
    if (!drawing->schema.edges[type].name)
        return;
    Edges *edges = &drawing->encoder->graph.edges[type];
    int width = drawing->schema.edges[type].width, *room = drawing->encoder->edge_room[type];
    RESERVE(edges->from, room[0], edges->count + 1);
    RESERVE(edges->to, room[1], edges->count + 1);
    RESERVE(edges->features, room[2], (edges->count + 1) * width + 1);
    edges->from[edges->count] = from;
    edges->to[edges->count] = to;
    COPY(ROW(edges->features, edges->count, width), features, width);
    edges->count++;
}

static void locate(const Drawing *drawing, Spot spot, float *along, float *across)
{
    float x = spot.x - drawing->origin.x, y = spot.y - drawing->origin.y;
    *along = squash((x * drawing->axis.x + y * drawing->axis.y) / 3);
    *across = squash((y * drawing->axis.x - x * drawing->axis.y) / 3);
}

/* Where a vehicle starts or, if that is open, the anchor. */
static Spot home_of(const Drawing *drawing, int vehicle)
{
    int start = problem_type(drawing->survey->problem, vehicle)->start;
    return start == NONE ? drawing->origin : survey_spot(drawing->survey, start);
}

static void orient(Drawing *drawing)
{
    Spot anchor = drawing->origin = drawing->survey->stops[drawing->part->anchor].spot;
    Spot home = drawing->part->vehicle_count ? home_of(drawing, drawing->part->vehicles[0]) : anchor;
    float length = spot_distance(home, anchor);
    if (length > 0)
        drawing->axis = (Spot){(anchor.x - home.x) / length, (anchor.y - home.y) / length};
}

static void gather_members(Drawing *drawing)
{
    const Neighbourhood *part = drawing->part;
    Survey *survey = drawing->survey;
    for (int v = 0; v < part->vehicle_count; v++) {
        int route = survey->route_of_vehicles[part->vehicles[v]];
        drawing->spares += route == NONE;
        if (route != NONE) {
            const RouteFeatures *features = &survey_route(survey, route)->features;
            drawing->room += 1 - features->fill;
            drawing->time_room += features->spare_time;
            drawing->member_of_routes[route] = drawing->member_count;
        }
        if (route != NONE || drawing->parts & HAS_EMPTY_ROUTES)
            drawing->members[drawing->member_count++] = (Member){part->vehicles[v], route, NONE};
    }
    for (int i = part->stop_count - 1; i >= 0; i--) {
        int route = survey->route_of_stops[part->stops[i]];
        drawing->encoder->member_of_stops[part->stops[i]] = i + 1;
        drawing->unplanned += route == NONE;
        if (route != NONE) {
            Member *member = &drawing->members[drawing->member_of_routes[route]];
            drawing->next_stop[i] = member->first_stop;
            member->first_stop = i;
        }
    }
}

static void add_shipment(Drawing *drawing, int index)
{
    const Survey *survey = drawing->survey;
    const StopSurvey *stop = &survey->stops[index];
    ShipmentFeatures features = {
        .unplanned = survey->route_of_stops[index] == NONE,
        .open = survey_hour(survey, stop->open),
        .close = survey_hour(survey, stop->close),
        .service = squash(3 * survey->problem->stops[index].service / survey->time),
        .spacing = squash(3 * stop->spacing),
    };
    features.window = features.close - features.open;
    locate(drawing, stop->spot, &features.along, &features.across);
    if (survey->route_of_stops[index] != NONE) {
        features.load = squash(30 * stop->load);
        features.arrival = survey_hour(survey, stop->arrival);
        features.wait = squash(stop->wait);
        features.late_cost = stop->late_cost;
        features.detour = squash(3 * stop->detour);
        features.foreign = (float)stop->rival_count / NEAR_STOPS;
        features.saving = squash(10 * stop->saving);
        features.slack = stop->slack;
    }
    add_node(drawing, NODE_SHIPMENT, &features);
}

static int depot_node(Drawing *drawing, int place)
{
    int depot = 0;
    while (depot < drawing->depot_count && drawing->depots[depot] != place)
        depot++;
    if (depot == drawing->depot_count) {
        ShipmentFeatures features = {.depot = 1, .close = 1, .window = 1};
        locate(drawing, survey_spot(drawing->survey, place), &features.along, &features.across);
        add_node(drawing, NODE_SHIPMENT, &features);
        drawing->depots[drawing->depot_count++] = place;
    }
    return drawing->part->stop_count + depot;
}

static void add_leg(Drawing *drawing, int from, int to, Spot spot, int other_place, float time)
{
    float distance = spot_distance(spot, survey_spot(drawing->survey, other_place));
    float features[] = {squash(3 * distance), squash(3 * time), 1};
    add_edge(drawing, EDGE_PATH, from, to, features);
    features[2] = 0;
    if (drawing->parts & HAS_WAY_BACK)
        add_edge(drawing, EDGE_PATH, to, from, features);
}

/* A leg from a frozen stop is left out, as that stop is. */
static void add_paths(Drawing *drawing, int node, const StopSurvey *stop)
{
    int from = stop->previous >= 0    ? drawing->encoder->member_of_stops[stop->previous] - 1
               : stop->before != NONE ? depot_node(drawing, stop->before)
                                      : NONE;
    if (from != NONE)
        add_leg(drawing, from, node, stop->spot, stop->before, stop->time_in);
    if (stop->last && stop->after != NONE)
        add_leg(drawing, node, depot_node(drawing, stop->after), stop->spot, stop->after, stop->time_out);
}

static void join_trip_to_route(Drawing *drawing, int trip, int route, const float *features)
{
    add_edge(drawing, EDGE_TRIP_ROUTE, trip, route, features);
    add_edge(drawing, EDGE_ROUTE_TRIP, route, trip, features);
}

static void join_to_trip(Drawing *drawing, int node, const StopSurvey *stop)
{
    TripSurvey *trip = stop->trip;
    if (trip->node == NONE) {
        TripFeatures features = trip->features;
        locate(drawing, trip->centre, &features.along, &features.across);
        add_node(drawing, NODE_TRIP, &features);
        drawing->trips[trip->node = drawing->trip_count++] = trip;
        float offset = spot_distance(trip->centre, drawing->survey->routes[trip->route]->centre);
        join_trip_to_route(drawing, trip->node, drawing->member_of_routes[trip->route],
                           (float[]){squash(offset), trip->duration_share, trip->cost_share});
    }
    float distance = squash(spot_distance(stop->spot, trip->centre));
    add_edge(drawing, EDGE_SHIPMENT_TRIP, node, trip->node, &distance);
    add_edge(drawing, EDGE_TRIP_SHIPMENT, trip->node, node, &distance);
}

static void add_shipments(Drawing *drawing)
{
    const Neighbourhood *part = drawing->part;
    for (int i = 0; i < part->stop_count; i++)
        add_shipment(drawing, part->stops[i]);
    for (int i = 0; i < part->stop_count; i++) {
        const StopSurvey *stop = &drawing->survey->stops[part->stops[i]];
        int route = drawing->survey->route_of_stops[part->stops[i]];
        if (route == NONE)
            continue;
        add_paths(drawing, i, stop);
        add_edge(drawing, EDGE_SHIPMENT_ROUTE, i, drawing->member_of_routes[route], NULL);
        if (drawing->parts & HAS(SHIPMENT_TRIP))
            join_to_trip(drawing, i, stop);
    }
}

static void join_trips(Drawing *drawing, const TripSurvey *from, const TripSurvey *to)
{
    float order = to->leave >= from->end ? to->leave - from->end : MIN(to->end - from->leave, 0.0F);
    float features[] = {from->route == to->route, squash(spot_distance(from->centre, to->centre)),
                        squash(fabsf(order)), squash(order), from->next == to};
    add_edge(drawing, EDGE_TRIPS, from->node, to->node, features);
    if (from->next == to)
        add_edge(drawing, EDGE_SEQUENCE, from->node, to->node, features);
}

static void join_peers(Drawing *drawing)
{
    for (int a = 0; a < drawing->trip_count; a++)
        for (int b = MAX(a - MAX_PEERS, 0); b < MIN(a + MAX_PEERS + 1, drawing->trip_count); b++)
            if (a != b)
                join_trips(drawing, drawing->trips[a], drawing->trips[b]);
    for (int a = 0; drawing->parts & HAS(ROUTES) && a < drawing->member_count; a++)
        for (int b = MAX(a - MAX_PEERS, 0); b < MIN(a + MAX_PEERS + 1, drawing->member_count); b++)
            if (a != b)
                add_edge(drawing, EDGE_ROUTES, a, b, NULL);
}

/* Sums over the pairs of a free stop of one route and a near, free stop of another. */
typedef struct {
    float stops, timely, saving;
} Contact;

/* Returns the number of the member's free stops. `contacts` is per member. */
static int find_contacts(Drawing *drawing, const Member *member, Contact *contacts)
{
    const Survey *survey = drawing->survey;
    int free_stops = 0;
    for (int i = member->first_stop; i != NONE; i = drawing->next_stop[i], free_stops++) {
        const StopSurvey *stop = &survey->stops[drawing->part->stops[i]];
        for (int n = 0; n < stop->rival_count; n++) {
            Rival rival = stop->rivals[n];
            int node = drawing->encoder->member_of_stops[rival.stop] - 1;
            if (node == NONE)
                continue;
            const StopSurvey *other = &survey->stops[rival.stop];
            float timely = other->arrival >= stop->open && other->arrival <= stop->close;
            Contact *contact = &contacts[drawing->member_of_routes[survey->route_of_stops[rival.stop]]];
            *contact = (Contact){contact->stops + 1, contact->timely + timely,
                                 contact->saving + timely * rival.saving};
            if (drawing->parts & HAS(NEAR))
                add_edge(drawing, EDGE_NEAR, node, i,
                         (float[]){squash(3 * spot_distance(stop->spot, other->spot)),
                                   squash(10 * rival.saving), timely});
        }
    }
    return free_stops;
}

static void add_prospects(Drawing *drawing, int node, RouteFeatures *features, Contact *contacts)
{
    const Neighbourhood *part = drawing->part;
    const Member *member = &drawing->members[node];
    const Route *routes = drawing->survey->plan->routes, *route = &routes[member->route];
    float stops = (float)drawing->survey->routes[member->route]->stop_count;
    features->free = (float)find_contacts(drawing, member, contacts) / stops;
    float inside = 0, saving = 0, fresh = 0;
    for (int other = 0; other < drawing->member_count; other++) {
        Contact contact = contacts[other];
        if (contact.stops == 0)
            continue;
        const Route *peer = &routes[drawing->members[other].route];
        float news = peer->changed > route->tried || route->changed > peer->tried || !route->tried;
        add_edge(drawing, EDGE_CONTACT, other, node,
                 (float[]){squash(3 * contact.stops / stops), contact.timely / contact.stops,
                           squash(10 * contact.saving / stops), news, peer->tried == route->tried});
        inside += contact.stops;
        saving += contact.saving;
        fresh += news * contact.stops;
        contacts[other] = (Contact){0};
    }
    features->first = node == 0;
    features->inside = squash(3 * inside / stops);
    features->saving_inside = squash(10 * saving / stops);
    features->news = squash(3 * fresh / stops);
    features->size = squash(part->stop_count / 30.0);
    features->unplanned = squash(drawing->unplanned);
    features->spares = squash(drawing->spares);
    features->effort = squash((double)part->steps / MAX(part->stop_count, 1));
    features->heat = squash(10 * part->heat);
    features->routes = squash(drawing->member_count);
    features->room = squash(3 * drawing->room);
    features->time_room = squash(3 * drawing->time_room);
}

static void add_routes(Drawing *drawing)
{
    Contact *contacts = ARENA_NEW(&drawing->encoder->scratch, Contact, drawing->member_count);
    for (int node = 0, empty_trip = drawing->trip_count; node < drawing->member_count; node++) {
        const Member *member = &drawing->members[node];
        const RouteSurvey *route = member->route == NONE ? NULL : drawing->survey->routes[member->route];
        RouteFeatures features = route ? route->features : (RouteFeatures){.empty = 1};
        locate(drawing, route ? route->centre : home_of(drawing, member->vehicle), &features.along,
               &features.across);
        if (!route) {
            add_node(drawing, NODE_TRIP, &(TripFeatures){.along = features.along, .across = features.across});
            join_trip_to_route(drawing, empty_trip++, node, (float[3]){0});
        } else if (drawing->parts & HAS_PROSPECTS) {
            add_prospects(drawing, node, &features, contacts);
        }
        add_node(drawing, NODE_ROUTE, &features);
    }
}

static void clear(Encoder *encoder, int stop_count)
{
    if (encoder->stop_room < stop_count) {
        free(encoder->member_of_stops);
        encoder->member_of_stops = NEW(int, encoder->stop_room = stop_count);
    }
    arena_reset(&encoder->scratch);
    for (int type = 0; type < MAX_NODE_TYPES; type++)
        encoder->graph.nodes[type].count = 0;
    for (int type = 0; type < MAX_EDGE_TYPES; type++)
        encoder->graph.edges[type].count = 0;
}

const Graph *encode_neighbourhood(Encoder *encoder, Survey *survey, const Neighbourhood *neighbourhood,
                                  int variant)
{
    clear(encoder, survey->problem->stop_count);
    Arena *scratch = &encoder->scratch;
    Drawing drawing = {
        .encoder = encoder,
        .survey = survey,
        .part = neighbourhood,
        .parts = variant_parts(variant),
        .schema = variant_schema(variant),
        .members = ARENA_NEW(scratch, Member, neighbourhood->vehicle_count),
        .member_of_routes = ARENA_NEW(scratch, int, survey->plan->route_count),
        .next_stop = ARENA_NEW(scratch, int, neighbourhood->stop_count),
        .depots = ARENA_NEW(scratch, int, 3 * neighbourhood->vehicle_count),
        .trips = ARENA_NEW(scratch, TripSurvey *, neighbourhood->stop_count),
    };
    orient(&drawing);
    gather_members(&drawing);
    if (drawing.parts & HAS(PATH))
        add_shipments(&drawing);
    add_routes(&drawing);
    join_peers(&drawing);

    for (int trip = 0; trip < drawing.trip_count; trip++)
        drawing.trips[trip]->node = NONE;
    for (int i = 0; i < neighbourhood->stop_count; i++)
        encoder->member_of_stops[neighbourhood->stops[i]] = 0;
    return &encoder->graph;
}

void encoder_free(Encoder *encoder)
{
    for (int type = 0; type < MAX_NODE_TYPES; type++)
        free(encoder->graph.nodes[type].features);
    for (Edges *edges = encoder->graph.edges; edges < encoder->graph.edges + MAX_EDGE_TYPES; edges++) {
        free(edges->from);
        free(edges->to);
        free(edges->features);
    }
    free(encoder->member_of_stops);
    arena_free(&encoder->scratch);
    *encoder = (Encoder){0};
}
