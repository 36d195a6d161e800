#include "learn/encode.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { MAX_PEERS = 64 }; /* where all trips or routes are joined, only those this close in their order are */

/* A vehicle of the neighbourhood that gets a node. Its index is the node's. */
typedef struct {
    int vehicle, route; /* NONE if it is spare */
    int first_stop;     /* the head of a list through Builder.next_stop */
} DrawnVehicle;

/* One graph, while it is built. Shipment node i is the neighbourhood's stop i; the depots come after those.
 */
typedef struct {
    Encoder *encoder;
    Features *features;
    const Neighbourhood *part;
    unsigned parts;
    Schema schema;
    Position origin, axis; /* the anchor, and the direction from its depot */
    DrawnVehicle *drawn;
    int drawn_count, unplanned, spares;
    float room, time_room; /* unused capacity and working time, in vehicles; from 1 on a route could close */
    int *node_of_routes;   /* per route of the plan; valid only for the neighbourhood's */
    int *next_stop;
    int *depots, depot_count; /* places */
    TripFeatures **trips;
    int trip_count;
} Builder;

/* `row` has all of the type's features. Only those that the variant uses are kept; so too for an edge. */
static void add_node(Builder *builder, int type, const void *row)
{
    Nodes *nodes = &builder->encoder->graph.nodes[type];
    int width = builder->schema.nodes[type].width;
    if (!width)
        return;
    RESERVE(nodes->features, builder->encoder->node_room[type], (nodes->count + 1) * width);
    COPY(ROW(nodes->features, nodes->count, width), row, width);
    nodes->count++;
}

static void add_edge(Builder *builder, int type, int from, int to, const float *row)
{
    if (!builder->schema.edges[type].name)
        return;
    Edges *edges = &builder->encoder->graph.edges[type];
    int width = builder->schema.edges[type].width, *room = builder->encoder->edge_room[type];
    RESERVE(edges->from, room[0], edges->count + 1);
    RESERVE(edges->to, room[1], edges->count + 1);
    RESERVE(edges->features, room[2], (edges->count + 1) * width + 1);
    edges->from[edges->count] = from;
    edges->to[edges->count] = to;
    COPY(ROW(edges->features, edges->count, width), row, width);
    edges->count++;
}

static void locate(const Builder *builder, Position position, float *along, float *across)
{
    float x = position.x - builder->origin.x, y = position.y - builder->origin.y;
    *along = squash((x * builder->axis.x + y * builder->axis.y) / 3);
    *across = squash((y * builder->axis.x - x * builder->axis.y) / 3);
}

/* Where a vehicle starts or, if that is open, the anchor. */
static Position home_of(const Builder *builder, int vehicle)
{
    int start = problem_type(builder->features->problem, vehicle)->start;
    return start == NONE ? builder->origin : features_position(builder->features, start);
}

static void orient(Builder *builder)
{
    Position anchor = builder->origin = builder->features->stops[builder->part->anchor].position;
    Position home = builder->part->vehicle_count ? home_of(builder, builder->part->vehicles[0]) : anchor;
    float length = position_distance(home, anchor);
    if (length > 0)
        builder->axis = (Position){(anchor.x - home.x) / length, (anchor.y - home.y) / length};
}

static void gather_vehicles(Builder *builder)
{
    const Neighbourhood *part = builder->part;
    Features *features = builder->features;
    for (int v = 0; v < part->vehicle_count; v++) {
        int route = features->route_of_vehicles[part->vehicles[v]];
        builder->spares += route == NONE;
        if (route != NONE) {
            const RouteRow *row = &features_of_route(features, route)->row;
            builder->room += 1 - row->fill;
            builder->time_room += row->spare_time;
            builder->node_of_routes[route] = builder->drawn_count;
        }
        if (route != NONE || builder->parts & HAS_EMPTY_ROUTES)
            builder->drawn[builder->drawn_count++] = (DrawnVehicle){part->vehicles[v], route, NONE};
    }
    for (int i = part->stop_count - 1; i >= 0; i--) {
        int route = features->route_of_stops[part->stops[i]];
        builder->encoder->node_of_stops[part->stops[i]] = i + 1;
        builder->unplanned += route == NONE;
        if (route != NONE) {
            DrawnVehicle *own = &builder->drawn[builder->node_of_routes[route]];
            builder->next_stop[i] = own->first_stop;
            own->first_stop = i;
        }
    }
}

static void add_shipment(Builder *builder, int index)
{
    const Features *features = builder->features;
    const StopFeatures *stop = &features->stops[index];
    ShipmentRow row = {
        .unplanned = features->route_of_stops[index] == NONE,
        .open = features_time_of_day(features, stop->open),
        .close = features_time_of_day(features, stop->close),
        .service = squash(3 * features->problem->stops[index].service / features->time),
        .spacing = squash(3 * stop->spacing),
    };
    row.window = row.close - row.open;
    locate(builder, stop->position, &row.along, &row.across);
    if (features->route_of_stops[index] != NONE) {
        row.load = squash(30 * stop->load);
        row.arrival = features_time_of_day(features, stop->arrival);
        row.wait = squash(stop->wait);
        row.late_cost = stop->late_cost;
        row.detour = squash(3 * stop->detour);
        row.foreign = (float)stop->foreign_count / NEAR_STOPS;
        row.saving = squash(10 * stop->saving);
        row.slack = stop->slack;
    }
    add_node(builder, NODE_SHIPMENT, &row);
}

static int depot_node(Builder *builder, int place)
{
    int depot = 0;
    while (depot < builder->depot_count && builder->depots[depot] != place)
        depot++;
    if (depot == builder->depot_count) {
        ShipmentRow row = {.depot = 1, .close = 1, .window = 1};
        locate(builder, features_position(builder->features, place), &row.along, &row.across);
        add_node(builder, NODE_SHIPMENT, &row);
        builder->depots[builder->depot_count++] = place;
    }
    return builder->part->stop_count + depot;
}

static void add_leg(Builder *builder, int from, int to, Position position, int other_place, float time)
{
    float distance = position_distance(position, features_position(builder->features, other_place));
    float row[] = {squash(3 * distance), squash(3 * time), 1};
    add_edge(builder, EDGE_PATH, from, to, row);
    row[2] = 0;
    if (builder->parts & HAS_WAY_BACK)
        add_edge(builder, EDGE_PATH, to, from, row);
}

/* A frozen stop has no node, so the leg from it has no edge. */
static void add_paths(Builder *builder, int node, const StopFeatures *stop)
{
    int from = stop->previous >= 0    ? builder->encoder->node_of_stops[stop->previous] - 1
               : stop->before != NONE ? depot_node(builder, stop->before)
                                      : NONE;
    if (from != NONE)
        add_leg(builder, from, node, stop->position, stop->before, stop->time_in);
    if (stop->last && stop->after != NONE)
        add_leg(builder, node, depot_node(builder, stop->after), stop->position, stop->after, stop->time_out);
}

static void join_trip_to_route(Builder *builder, int trip, int route, const float *row)
{
    add_edge(builder, EDGE_TRIP_ROUTE, trip, route, row);
    add_edge(builder, EDGE_ROUTE_TRIP, route, trip, row);
}

static void join_to_trip(Builder *builder, int node, const StopFeatures *stop)
{
    TripFeatures *trip = stop->trip;
    if (trip->node == NONE) {
        TripRow row = trip->row;
        locate(builder, trip->centre, &row.along, &row.across);
        add_node(builder, NODE_TRIP, &row);
        builder->trips[trip->node = builder->trip_count++] = trip;
        float offset = position_distance(trip->centre, builder->features->routes[trip->route]->centre);
        join_trip_to_route(builder, trip->node, builder->node_of_routes[trip->route],
                           (float[]){squash(offset), trip->duration_share, trip->cost_share});
    }
    float distance = squash(position_distance(stop->position, trip->centre));
    add_edge(builder, EDGE_SHIPMENT_TRIP, node, trip->node, &distance);
    add_edge(builder, EDGE_TRIP_SHIPMENT, trip->node, node, &distance);
}

static void add_shipments(Builder *builder)
{
    const Neighbourhood *part = builder->part;
    for (int i = 0; i < part->stop_count; i++)
        add_shipment(builder, part->stops[i]);
    for (int i = 0; i < part->stop_count; i++) {
        const StopFeatures *stop = &builder->features->stops[part->stops[i]];
        int route = builder->features->route_of_stops[part->stops[i]];
        if (route == NONE)
            continue;
        add_paths(builder, i, stop);
        add_edge(builder, EDGE_SHIPMENT_ROUTE, i, builder->node_of_routes[route], NULL);
        if (builder->parts & HAS(SHIPMENT_TRIP))
            join_to_trip(builder, i, stop);
    }
}

static void join_trips(Builder *builder, const TripFeatures *from, const TripFeatures *to)
{
    float order = to->leave >= from->end ? to->leave - from->end : MIN(to->end - from->leave, 0.0F);
    float row[] = {from->route == to->route, squash(position_distance(from->centre, to->centre)),
                   squash(fabsf(order)), squash(order), from->next == to};
    add_edge(builder, EDGE_TRIPS, from->node, to->node, row);
    if (from->next == to)
        add_edge(builder, EDGE_SEQUENCE, from->node, to->node, row);
}

static void join_peers(Builder *builder)
{
    for (int a = 0; a < builder->trip_count; a++)
        for (int b = MAX(a - MAX_PEERS, 0); b < MIN(a + MAX_PEERS + 1, builder->trip_count); b++)
            if (a != b)
                join_trips(builder, builder->trips[a], builder->trips[b]);
    for (int a = 0; builder->parts & HAS(ROUTES) && a < builder->drawn_count; a++)
        for (int b = MAX(a - MAX_PEERS, 0); b < MIN(a + MAX_PEERS + 1, builder->drawn_count); b++)
            if (a != b)
                add_edge(builder, EDGE_ROUTES, a, b, NULL);
}

/* Sums over the pairs of a free stop of one route and a near, free stop of another. */
typedef struct {
    float stops, timely, saving;
} Contact;

/* Returns the number of the vehicle's free stops. `contacts` is per drawn vehicle. */
static int find_contacts(Builder *builder, const DrawnVehicle *own, Contact *contacts)
{
    const Features *features = builder->features;
    int free_stops = 0;
    for (int i = own->first_stop; i != NONE; i = builder->next_stop[i], free_stops++) {
        const StopFeatures *stop = &features->stops[builder->part->stops[i]];
        for (int n = 0; n < stop->foreign_count; n++) {
            ForeignStop foreign = stop->foreigners[n];
            int node = builder->encoder->node_of_stops[foreign.stop] - 1;
            if (node == NONE)
                continue;
            const StopFeatures *other = &features->stops[foreign.stop];
            float timely = other->arrival >= stop->open && other->arrival <= stop->close;
            Contact *contact = &contacts[builder->node_of_routes[features->route_of_stops[foreign.stop]]];
            *contact = (Contact){contact->stops + 1, contact->timely + timely,
                                 contact->saving + timely * foreign.saving};
            if (builder->parts & HAS(NEAR))
                add_edge(builder, EDGE_NEAR, node, i,
                         (float[]){squash(3 * position_distance(stop->position, other->position)),
                                   squash(10 * foreign.saving), timely});
        }
    }
    return free_stops;
}

static void add_prospects(Builder *builder, int node, RouteRow *row, Contact *contacts)
{
    const Neighbourhood *part = builder->part;
    const DrawnVehicle *own = &builder->drawn[node];
    const Route *routes = builder->features->plan->routes, *route = &routes[own->route];
    float stops = (float)builder->features->routes[own->route]->stop_count;
    row->free = (float)find_contacts(builder, own, contacts) / stops;
    float inside = 0, saving = 0, fresh = 0;
    for (int other = 0; other < builder->drawn_count; other++) {
        Contact contact = contacts[other];
        if (contact.stops == 0)
            continue;
        const Route *peer = &routes[builder->drawn[other].route];
        float news = peer->changed > route->tried || route->changed > peer->tried || !route->tried;
        add_edge(builder, EDGE_CONTACT, other, node,
                 (float[]){squash(3 * contact.stops / stops), contact.timely / contact.stops,
                           squash(10 * contact.saving / stops), news, peer->tried == route->tried});
        inside += contact.stops;
        saving += contact.saving;
        fresh += news * contact.stops;
        contacts[other] = (Contact){0};
    }
    row->first = node == 0;
    row->inside = squash(3 * inside / stops);
    row->saving_inside = squash(10 * saving / stops);
    row->news = squash(3 * fresh / stops);
    row->size = squash(part->stop_count / 30.0);
    row->unplanned = squash(builder->unplanned);
    row->spares = squash(builder->spares);
    row->effort = squash((double)part->steps / MAX(part->stop_count, 1));
    row->heat = squash(10 * part->heat);
    row->routes = squash(builder->drawn_count);
    row->room = squash(3 * builder->room);
    row->time_room = squash(3 * builder->time_room);
}

static void add_routes(Builder *builder)
{
    Contact *contacts = ARENA_NEW(&builder->encoder->scratch, Contact, builder->drawn_count);
    for (int node = 0, empty_trip = builder->trip_count; node < builder->drawn_count; node++) {
        const DrawnVehicle *own = &builder->drawn[node];
        const RouteFeatures *route = own->route == NONE ? NULL : builder->features->routes[own->route];
        RouteRow row = route ? route->row : (RouteRow){.empty = 1};
        locate(builder, route ? route->centre : home_of(builder, own->vehicle), &row.along, &row.across);
        if (!route) {
            add_node(builder, NODE_TRIP, &(TripRow){.along = row.along, .across = row.across});
            join_trip_to_route(builder, empty_trip++, node, (float[3]){0});
        } else if (builder->parts & HAS_PROSPECTS) {
            add_prospects(builder, node, &row, contacts);
        }
        add_node(builder, NODE_ROUTE, &row);
    }
}

static void add_tactic(Builder *builder)
{
    TacticRow row = features_of_tactic(builder->features, builder->part->tactic);
    add_node(builder, NODE_TACTIC, &row);
    for (int node = 0; node < builder->drawn_count; node++) {
        add_edge(builder, EDGE_ROUTE_TACTIC, node, 0, NULL);
        add_edge(builder, EDGE_TACTIC_ROUTE, 0, node, NULL);
    }
}

static void clear(Encoder *encoder, int stop_count)
{
    if (encoder->stop_room < stop_count) {
        free(encoder->node_of_stops);
        encoder->node_of_stops = NEW(int, encoder->stop_room = stop_count);
    }
    arena_reset(&encoder->scratch);
    for (int type = 0; type < MAX_NODE_TYPES; type++)
        encoder->graph.nodes[type].count = 0;
    for (int type = 0; type < MAX_EDGE_TYPES; type++)
        encoder->graph.edges[type].count = 0;
}

const Graph *encode_neighbourhood(Encoder *encoder, Features *features, const Neighbourhood *neighbourhood,
                                  int variant)
{
    clear(encoder, features->problem->stop_count);
    Arena *scratch = &encoder->scratch;
    Builder builder = {
        .encoder = encoder,
        .features = features,
        .part = neighbourhood,
        .parts = variant_parts(variant),
        .schema = variant_schema(variant),
        .drawn = ARENA_NEW(scratch, DrawnVehicle, neighbourhood->vehicle_count),
        .node_of_routes = ARENA_NEW(scratch, int, features->plan->route_count),
        .next_stop = ARENA_NEW(scratch, int, neighbourhood->stop_count),
        .depots =
            ARENA_NEW(scratch, int, 2 * neighbourhood->stop_count), /* one before each stop, one after */
        .trips = ARENA_NEW(scratch, TripFeatures *, neighbourhood->stop_count),
    };
    orient(&builder);
    gather_vehicles(&builder);
    if (builder.parts & HAS(PATH))
        add_shipments(&builder);
    add_routes(&builder);
    join_peers(&builder);
    if (variant_is_of_tactics(variant))
        add_tactic(&builder);

    for (int trip = 0; trip < builder.trip_count; trip++)
        builder.trips[trip]->node = NONE;
    for (int i = 0; i < neighbourhood->stop_count; i++)
        encoder->node_of_stops[neighbourhood->stops[i]] = 0;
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
    free(encoder->node_of_stops);
    arena_free(&encoder->scratch);
    *encoder = (Encoder){0};
}
