#include "read/vrplib.h"

#include <string.h>

#include "base/numbers.h"
#include "model/geometry.h"
#include "model/matrix.h"
#include "read/vrplib_mapping.h"

/* The others add rules that no section shows, such as the order of unloading. */
static const char TYPES[] =
    "TSP ATSP MTSP TSPTW VRP CVRP ACVRP DCVRP OVRP VRPTW CVRPTW HFVRP HVRP HFVRPTW MDVRP "
    "MDVRPTW SDVRPTW MTVRP MTVRPTW MTVRPTWR PCVRP PCVRPTW VRPSPD VRPSPDTW VRPMPD VRPB VRPBTW GVRP PDP PDPTW PDTSP";

static const struct {
    const char *name;
    int geometry, rounding, axes;
    bool floored;
} WEIGHT_TYPES[] = {
    {"EUC_2D", GEOMETRY_EUCLID, NONE, 2, false},
    {"EXPLICIT", GEOMETRY_EUCLID, ROUNDING_EXACT, 0, false},
    {"EUC_3D", GEOMETRY_EUCLID, ROUNDING_NINT, 3, false},
    {"CEIL_2D", GEOMETRY_EUCLID, ROUNDING_CEIL, 2, false},
    {"CEIL_3D", GEOMETRY_EUCLID, ROUNDING_CEIL, 3, false},
    {"FLOOR_2D", GEOMETRY_EUCLID, ROUNDING_EXACT, 2, true},
    {"FLOOR_3D", GEOMETRY_EUCLID, ROUNDING_EXACT, 3, true},
    {"EXACT_2D", GEOMETRY_EUCLID, ROUNDING_EXACT, 2, false},
    {"MAN_2D", GEOMETRY_MANHATTAN, ROUNDING_NINT, 2, false},
    {"MAN_3D", GEOMETRY_MANHATTAN, ROUNDING_NINT, 3, false},
    {"MAX_2D", GEOMETRY_MAXIMUM, ROUNDING_NINT, 2, false},
    {"MAX_3D", GEOMETRY_MAXIMUM, ROUNDING_NINT, 3, false},
    {"ATT", GEOMETRY_ATT, ROUNDING_EXACT, 2, false},
    {"GEO", GEOMETRY_GEO, ROUNDING_EXACT, 2, false},
};

/* A file that ends early, between two sections, would otherwise pass for a simpler problem. */
static bool check_type(const Vrplib *file, Error *error)
{
    if (file->type && !has_type(file, TYPES))
        return error_input(error, "TYPE %s is not supported", file->type);
    if (file->type && strcasestr(file->type, "TW") && !width(file, TABLE_TIME_WINDOW))
        return error_input(error, "TYPE %s needs a TIME_WINDOW_SECTION", file->type);
    const char *lacking =
        has_type(file, "VRPB VRPBTW") && !width(file, TABLE_BACKHAUL)       ? "BACKHAUL"
        : has_type(file, "GVRP") && !file->tables[TABLE_GROUP].line         ? "MUTUALLY_EXCLUSIVE_GROUP"
        : has_type(file, "PDP PDPTW PDTSP") && !width(file, TABLE_SIBLINGS) ? "PICKUP_AND_DELIVERY"
                                                                            : NULL;
    if (lacking)
        return error_input(error, "TYPE %s needs a %s_SECTION", file->type, lacking);
    int loads = MAX(width(file, TABLE_DEMAND), width(file, TABLE_BACKHAUL));
    if (width(file, TABLE_CAPACITY) && loads != width(file, TABLE_CAPACITY))
        return error_input(error, "CAPACITY needs a DEMAND_SECTION with as many values for each node");
    if (loads && !width(file, TABLE_CAPACITY))
        return error_input(error, "DEMAND_SECTION needs a CAPACITY");
    return true;
}

/* TSPLIB rounds EUC_2D. Other files with decimals or windows are published with exact costs. That includes
 * a TSP with a fleet, which TSPLIB does not have: vrp-gen writes those on the unit square. */
static int default_rounding(const Vrplib *file, bool whole)
{
    bool rounds = (has_type(file, "TSP") && !file->vehicles) || file->scale ||
                  (whole && !width(file, TABLE_TIME_WINDOW));
    return rounds ? ROUNDING_NINT : ROUNDING_EXACT;
}

/* LKH multiplies distances and times alike by SCALE before it rounds, so SCALE sets only the precision.
 * What no Rounding can express becomes a matrix. */
static bool apply_scale(Mapping *mapping, bool floored)
{
    Problem *problem = mapping->problem;
    double scale = MAX(mapping->file.scale, 1);
    bool rounded = problem->rounding != ROUNDING_EXACT || problem->geometry == GEOMETRY_ATT;
    if (!floored && (scale == 1 || !rounded))
        return true;
    if (floored && scale == 10) {
        problem->rounding = ROUNDING_DIMACS;
        return true;
    }
    if (problem->place_count > MAX_MATRIX_PLACES)
        return error_input(mapping->error, "%s: more than the limit of %d nodes in a matrix",
                           floored ? mapping->file.weight_type : "SCALE", MAX_MATRIX_PLACES);
    Place *scaled = ARENA_NEW(&mapping->file.arena, Place, problem->place_count);
    for (int node = 0; node < problem->place_count; node++) {
        Place place = problem->places[node];
        scaled[node] = (Place){place.x * scale, place.y * scale, place.z * scale};
    }
    Matrix *matrix = &problem->profiles->matrices[MATRIX_DISTANCE];
    *matrix = matrix_new(problem->place_count);
    size_t size = (size_t)problem->place_count;
    for (size_t from = 0; from < size; from++)
        for (size_t to = 0; to < size; to++) {
            double length = floor(geometry_distance(problem, &scaled[from], &scaled[to])) / scale;
            if (length > MAX_MAGNITUDE)
                return error_input(mapping->error, "a distance is above the limit of 1e12");
            matrix_set(matrix, from * size + to, length);
        }
    return true;
}

static bool map_places(Mapping *mapping)
{
    Vrplib *file = &mapping->file;
    Problem *problem = mapping->problem;
    const char *name = file->weight_type ? file->weight_type : file->weights.present ? "EXPLICIT" : "EUC_2D";
    int found = 0;
    while (found < COUNT_OF(WEIGHT_TYPES) && strcasecmp(WEIGHT_TYPES[found].name, name) != 0)
        found++;
    if (found == COUNT_OF(WEIGHT_TYPES))
        return error_input(mapping->error, "EDGE_WEIGHT_TYPE %s is not supported", name);
    int axes = WEIGHT_TYPES[found].axes;
    if (axes && width(file, TABLE_NODE_COORD) != axes)
        return error_input(mapping->error, "%s needs a NODE_COORD_SECTION with %d coordinates", name, axes);
    if (!axes != file->weights.present)
        return error_input(mapping->error, "EDGE_WEIGHT_TYPE %s %s EDGE_WEIGHT_SECTION", name,
                           axes ? "takes no" : "needs an");
    TableName positions = width(file, TABLE_NODE_COORD) ? TABLE_NODE_COORD : TABLE_DISPLAY_DATA;
    problem->place_count = file->dimension;
    problem->places = ARENA_NEW(&problem->arena, Place, file->dimension);
    bool whole = true;
    for (int node = 0; node < file->dimension; node++) {
        Place place = problem->places[node] =
            (Place){entry(file, positions, node, 0, NAN), entry(file, positions, node, 1, 0),
                    entry(file, positions, node, 2, 0)};
        whole &= place.x == floor(place.x) && place.y == floor(place.y);
        if (WEIGHT_TYPES[found].geometry == GEOMETRY_GEO) /* which has the latitude first */
            SWAP(problem->places[node].x, problem->places[node].y);
    }
    problem->geometry = width(file, positions) ? WEIGHT_TYPES[found].geometry : GEOMETRY_NONE;
    problem->rounding = WEIGHT_TYPES[found].rounding;
    SWAP(problem->profiles[0].matrices[MATRIX_DISTANCE], file->weights);
    if (problem->rounding == NONE && (problem->rounding = mapping->options->rounding) != NONE)
        return true;
    if (problem->rounding == NONE)
        problem->rounding = default_rounding(file, whole);
    return apply_scale(mapping, WEIGHT_TYPES[found].floored);
}

static bool find_depots(Mapping *mapping)
{
    const Vrplib *file = &mapping->file;
    const Table *table = &file->tables[TABLE_DEPOT];
    mapping->stop_of_node = ARENA_NEW(&mapping->file.arena, int, file->dimension);
    mapping->first_depot = table->line ? INT_MAX : 0;
    for (const TableRow *row = table->rows; row && row < table->rows + table->row_count; row++)
        for (int i = 0; i < row->count; i++) {
            double id = file->numbers[row->first + i];
            if (id == -1)
                continue;
            if (node_of(file, id) == NONE)
                return error_input(mapping->error, "line %d: DEPOT_SECTION: there is no node %.15g",
                                   row->line, id);
            mapping->stop_of_node[(int)id - 1] = NONE;
            mapping->first_depot = MIN(mapping->first_depot, (int)id - 1);
        }
    if (mapping->first_depot == INT_MAX)
        return error_input(mapping->error, "line %d: DEPOT_SECTION is empty", table->line);
    mapping->stop_of_node[mapping->first_depot] = NONE;
    return true;
}

static bool map_stops(Mapping *mapping)
{
    const Vrplib *file = &mapping->file;
    Problem *problem = mapping->problem;
    Arena *arena = &problem->arena;
    int loads = problem->load_count = width(file, TABLE_CAPACITY);
    bool windows = width(file, TABLE_TIME_WINDOW);
    problem->load_names = ARENA_NEW(arena, const char *, loads);
    for (int load = 0; load < loads; load++)
        problem->load_names[load] = loads > 1 ? text_numeral(arena, load + 1) : "";
    problem->stops = ARENA_NEW(arena, Stop, file->dimension);
    problem->deliveries = ARENA_NEW(arena, double, file->dimension *loads);
    problem->pickups = ARENA_NEW(arena, double, file->dimension *loads);
    problem->windows = ARENA_NEW(arena, Window, windows ? file->dimension : 0);
    for (int node = 0; node < file->dimension; node++) {
        Window window = window_of(file, node);
        if (window.open > window.close)
            return error_input(mapping->error, "line %d: the time window closes before it opens",
                               file->tables[TABLE_TIME_WINDOW].rows[node].line);
        if (mapping->stop_of_node[node] == NONE)
            continue;
        int index = mapping->stop_of_node[node] = problem->stop_count++;
        Stop *stop = &problem->stops[index];
        *stop = STOP_DEFAULTS;
        stop->id = text_numeral(arena, node + !file->from_zero);
        stop->place = node;
        stop->service = entry(file, TABLE_SERVICE_TIME, node, 0, 0);
        stop->release = entry(file, TABLE_RELEASE_TIME, node, 0, 0);
        double prize = entry(file, TABLE_PRIZE, node, 0, 0);
        stop->unplanned_cost = prize > 0 ? prize : HARD;
        stop->windows = add_window(mapping, node);
        for (int load = 0; load < loads; load++) {
            problem->deliveries[index * loads + load] = entry(file, TABLE_DEMAND, node, load, 0);
            problem->pickups[index * loads + load] = entry(file, TABLE_BACKHAUL, node, load, 0);
        }
    }
    return true;
}

/* The stop with that id in a table's row; NONE after an error. */
static int find_stop(Mapping *mapping, const Table *table, int line, double id)
{
    int node = node_of(&mapping->file, id), stop = node == NONE ? NONE : mapping->stop_of_node[node];
    if (stop == NONE)
        error_input(mapping->error, "line %d: %s: there is no customer %.15g", line, table->name, id);
    return stop;
}

/* A pickup's demand is the pair's load, and its delivery's is that load negated. */
static bool map_pairs(Mapping *mapping)
{
    const Vrplib *file = &mapping->file;
    const Table *table = &file->tables[TABLE_SIBLINGS];
    Problem *problem = mapping->problem;
    for (int index = 0; table->line && index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        int line = table->rows[stop->place].line;
        double pickup = entry(file, TABLE_SIBLINGS, stop->place, 0, 0),
               delivery = entry(file, TABLE_SIBLINGS, stop->place, 1, 0),
               demand = entry(file, TABLE_DEMAND, stop->place, 0, 0);
        if (demand != 0 && (demand < 0) != (pickup > 0))
            return error_input(mapping->error, "line %d: a demand is negative at a delivery, and only there",
                               line);
        if (pickup == 0 && delivery == 0)
            continue;
        if ((stop->partner = find_stop(mapping, table, line, MAX(pickup, delivery))) == NONE)
            return false;
        int other = problem->stops[stop->partner].place;
        if (MIN(pickup, delivery) > 0 ||
            node_of(file, entry(file, TABLE_SIBLINGS, other, pickup > 0, 0)) != stop->place ||
            entry(file, TABLE_DEMAND, other, 0, 0) != -demand)
            return error_input(
                mapping->error,
                "line %d: %s and %s must name each other as pickup and delivery, with opposite demands", line,
                stop->id, problem->stops[stop->partner].id);
        stop->kind = pickup > 0 ? STOP_DELIVERY : STOP_PICKUP;
        if (problem->load_count) {
            problem->pickups[index] = MAX(demand, 0);
            problem->deliveries[index] = MAX(-demand, 0);
        }
    }
    return true;
}

static bool map_groups(Mapping *mapping)
{
    const Table *table = &mapping->file.tables[TABLE_GROUP];
    Stop *stops = mapping->problem->stops;
    for (int i = 0; i < table->row_count; i++) {
        TableRow row = table->rows[i];
        for (int member = 1, group = NONE; member < row.count; member++) {
            double id = mapping->file.numbers[row.first + member];
            int stop = id == -1 ? NONE : find_stop(mapping, table, row.line, id);
            if (stop == NONE)
                break;
            if (stops[stop].group != NONE && stops[stop].group != group)
                return error_input(mapping->error, "line %d: %s: %s is in two groups", row.line, table->name,
                                   stops[stop].id);
            stops[stop].group = group = group == NONE ? stop : group;
            if (stops[stop].partner != NONE)
                stops[stops[stop].partner].group = group;
        }
    }
    return !mapping->error->status;
}

bool vrplib_read(const Input *input, const ImportOptions *options, Problem *problem, Error *error)
{
    Mapping mapping = {.options = options, .problem = problem, .error = error};
    problem->source = SOURCE_VRPLIB;
    problem->numeric_ids = true;
    problem->stretch = 1;
    problem->profiles = ARENA_NEW(&problem->arena, Profile, problem->profile_count = 1);
    problem->profiles[0].name = "";
    bool ok = vrplib_parse(input->bytes, &mapping.file, error) && map_places(&mapping) &&
              check_type(&mapping.file, error) && find_depots(&mapping) && map_stops(&mapping) &&
              map_pairs(&mapping) && map_groups(&mapping) && vrplib_map_fleet(&mapping);
    if (mapping.file.name)
        problem->name = arena_string(&problem->arena, mapping.file.name);
    vrplib_free(&mapping.file);
    return ok || error_within(error, "%s", input->path);
}
