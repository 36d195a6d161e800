/* The vehicles of a VRPLIB file, their depots and the clients that they may visit. */
#include "base/numbers.h"
#include "read/vrplib_mapping.h"

/* The depot in a column of the vehicle's row; NONE after an error. */
static int find_depot(Mapping *mapping, TableName name, int vehicle, int column)
{
    const Vrplib *file = &mapping->file;
    double id = entry(file, name, vehicle, column, mapping->first_depot + !file->from_zero);
    int node = node_of(file, id);
    if (node != NONE && mapping->stop_of_node[node] == NONE)
        return node;
    error_input(mapping->error, "%s: vehicle %d: node %.15g is not in the DEPOT_SECTION",
                file->tables[name].name, vehicle + 1, id);
    return NONE;
}

static int site_at(Mapping *mapping, int node)
{
    Problem *problem = mapping->problem;
    for (int site = 0; site < problem->site_count; site++)
        if (problem->sites[site].place == node)
            return site;
    Site *site = &problem->sites[problem->site_count];
    *site = (Site){
        .id = text_numeral(&problem->arena, node + 1), .place = node, .windows = add_window(mapping, node)};
    return problem->site_count++;
}

/* The first of a vehicle's reload depots that is open for its whole shift is its own. The others are sites.
 */
static bool map_reloads(Mapping *mapping, int vehicle, VehicleType *type)
{
    const Vrplib *file = &mapping->file;
    const Table *table = &file->tables[TABLE_RELOAD_DEPOT];
    Problem *problem = mapping->problem;
    int count = table->line ? table->rows[vehicle].count - 1 : table->shared;
    for (int column = 0; column < count; column++) {
        int node = find_depot(mapping, TABLE_RELOAD_DEPOT, vehicle, column);
        if (node == NONE)
            return false;
        if (problem->site_count > MAX_SITES)
            return error_input(mapping->error, "%s: more than the limit of %d depots", table->name,
                               MAX_SITES);
        Window window = window_of(file, node);
        if (type->reload_at == NONE && window.open <= type->shift_start && window.close >= type->shift_end) {
            type->reload_at = node;
            continue;
        }
        if (!type->reload_sites.count++)
            type->reload_sites.first = problem->site_list_count;
        problem->site_lists[problem->site_list_count++] = site_at(mapping, node);
    }
    if (count > 0)
        type->max_trips = (int)MIN(entry(file, TABLE_MAX_RELOADS, vehicle, 0, INFINITY) + 1, (double)INT_MAX);
    return true;
}

static bool map_type(Mapping *mapping, int vehicle, VehicleType *type)
{
    const Vrplib *file = &mapping->file;
    *type = TYPE_DEFAULTS;
    if ((type->start = find_depot(mapping, TABLE_HOME, vehicle, 0)) == NONE)
        return false;
    type->end = has_type(file, "OVRP") ? NONE : type->start;
    type->deliveries_first = has_type(file, "VRPB VRPBTW") ? COLLECT_AFTER_SOME_DELIVERY : COLLECT_ANY_TIME;
    type->shift_start = window_of(file, type->start).open;
    type->shift_end = window_of(file, type->start).close;
    type->max_duration = entry(file, TABLE_MAX_DURATION, vehicle, 0, INFINITY);
    type->max_distance = entry(file, TABLE_MAX_DISTANCE, vehicle, 0, INFINITY);
    type->rates[TERM_FIXED] = entry(file, TABLE_FIXED_COST, vehicle, 0, 0);
    type->rates[TERM_DISTANCE] = entry(file, TABLE_DISTANCE_COST, vehicle, 0, 1);
    for (int load = 0; load < mapping->problem->load_count; load++)
        type->capacity[load] = entry(file, TABLE_CAPACITY, vehicle, load, INFINITY);
    return map_reloads(mapping, vehicle, type);
}

static bool map_vehicles(Mapping *mapping)
{
    const Vrplib *file = &mapping->file;
    Problem *problem = mapping->problem;
    bool mixed = false, salesman = file->type ? strcasestr(file->type, "TSP") != NULL : !problem->load_count;
    for (int name = TABLE_CAPACITY; name < TABLE_DEPOT; name++)
        mixed |= file->tables[name].line != 0;
    int asked = mapping->options->vehicles;
    if (asked && file->vehicles && asked != file->vehicles)
        return error_input(mapping->error,
                           "the file states %d vehicles; --vehicles is for files that state none",
                           file->vehicles);
    problem->vehicle_count = asked            ? asked
                             : file->vehicles ? file->vehicles
                             : salesman       ? 1
                                              : MAX(problem->stop_count, 1);
    problem->type_count = mixed ? problem->vehicle_count : 1;
    problem->types = ARENA_NEW(&problem->arena, VehicleType, problem->type_count);
    problem->vehicles = ARENA_NEW(&problem->arena, Vehicle, problem->vehicle_count);
    if (file->tables[TABLE_RELOAD_DEPOT].name) {
        problem->sites = ARENA_NEW(&problem->arena, Site, file->dimension - problem->stop_count);
        problem->site_lists = ARENA_NEW(&problem->arena, int, file->number_count + problem->type_count);
    }
    for (int i = 0; i < problem->type_count; i++)
        if (!map_type(mapping, i, &problem->types[i]))
            return false;
    for (int i = 0; i < problem->vehicle_count; i++)
        problem->vehicles[i] = (Vehicle){.id = text_numeral(&problem->arena, i + 1), .type = mixed ? i : 0};
    return true;
}

/* Each stop needs a skill of its own, which the vehicles that may visit it have. */
static bool map_allowed_clients(Mapping *mapping)
{
    const Vrplib *file = &mapping->file;
    const Table *table = &file->tables[TABLE_ALLOWED_CLIENTS];
    Problem *problem = mapping->problem;
    if (!table->line)
        return true;
    if (problem->stop_count > MAX_SKILLS)
        return error_input(mapping->error, "%s: more than the limit of %d clients", table->name, MAX_SKILLS);
    problem->skills = ARENA_NEW(&problem->arena, int, problem->stop_count + file->number_count);
    problem->skill_names = ARENA_NEW(&problem->arena, const char *, problem->stop_count);
    problem->skill_count = problem->skill_name_count = problem->stop_count;
    for (int stop = 0; stop < problem->stop_count; stop++) {
        problem->skill_names[stop] = problem->stops[stop].id;
        problem->skills[stop] = stop;
        problem->stops[stop].skills = (Span){stop, 1};
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        TableRow row = table->rows[vehicle];
        int first = problem->skill_count;
        for (int i = 1; i < row.count; i++) {
            double id = file->numbers[row.first + i];
            if (node_of(file, id) == NONE)
                return error_input(mapping->error, "line %d: %s: there is no node %.15g", row.line,
                                   table->name, id);
            if (mapping->stop_of_node[(int)id - 1] != NONE)
                problem->skills[problem->skill_count++] = mapping->stop_of_node[(int)id - 1];
        }
        problem->types[vehicle].skills = (Span){first, problem->skill_count - first};
    }
    return true;
}

bool vrplib_map_fleet(Mapping *mapping)
{
    return map_vehicles(mapping) && map_allowed_clients(mapping);
}
