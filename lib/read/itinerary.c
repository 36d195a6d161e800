/* Reading the plans and checkpoints that we write, for a problem that may have changed since. */
#include <stdlib.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "read/columns.h"
#include "read/json.h"
#include "read/start.h"
#include "stream/codec.h"
#include "stream/stream.h"

enum { NEWEST_VERSION = 1, MAX_VISITS = 2 * MAX_STOPS };

typedef struct {
    int count;
    const char *first;
} Missing;

typedef struct {
    const Problem *problem;
    Itinerary *itinerary;
    Error *error;
    Arena scratch;
    Names stops, vehicles; /* vehicles are folded */
    bool *visited;
    Missing lost_stops, lost_vehicles;
} Matcher;

static int miss(Matcher *matcher, Missing *missing, const char *id)
{
    if (!missing->count++)
        missing->first = text_format(&matcher->scratch, "%.80s", id);
    return NONE;
}

static int find_stop(Matcher *matcher, const char *id)
{
    int stop = names_find(&matcher->stops, id);
    return stop == NONE ? miss(matcher, &matcher->lost_stops, id) : stop;
}

/* When a fleet row's count goes from 1 to 2, `van` becomes `van-1`; and back. */
static int find_vehicle(Matcher *matcher, const char *id)
{
    char *name = text_fold(&matcher->scratch, id), *dash = strrchr(name, '-');
    int vehicle = names_find(&matcher->vehicles, name);
    if (vehicle == NONE)
        vehicle = names_find(&matcher->vehicles, text_format(&matcher->scratch, "%s-1", name));
    if (vehicle == NONE && dash && text_is(dash, "-1")) {
        *dash = '\0';
        vehicle = names_find(&matcher->vehicles, name);
    }
    return vehicle == NONE ? miss(matcher, &matcher->lost_vehicles, id) : vehicle;
}

static bool add(Matcher *matcher, Visit visit, int line)
{
    Itinerary *itinerary = matcher->itinerary;
    if (itinerary->count == MAX_VISITS)
        return error_input(matcher->error, "more than the limit of %d visits", MAX_VISITS);
    if (visit.stop != NONE && matcher->visited[visit.stop])
        return error_input(matcher->error, "line %d: stop %.80s is visited twice", line,
                           matcher->problem->stops[visit.stop].id);
    if (visit.stop != NONE)
        matcher->visited[visit.stop] = true;
    visit.serial = itinerary->count;
    APPEND(itinerary->visits, itinerary->count, itinerary->capacity, visit);
    return !matcher->error->status;
}

static bool check_version(Matcher *matcher, double version)
{
    return version <= NEWEST_VERSION ||
           error_input(matcher->error, "the plan has version %g, and this build reads up to %d", version,
                       NEWEST_VERSION);
}

/* Claims a vehicle for a route, so that two routes are never run together. */
static bool claim(Matcher *matcher, int vehicle, int line)
{
    if (vehicle == NONE)
        return true;
    bool *driven = &matcher->visited[matcher->problem->stop_count + vehicle];
    if (*driven)
        return error_input(matcher->error, "line %d: vehicle %.80s has two routes", line,
                           matcher->problem->vehicles[vehicle].id);
    return *driven = true;
}

static bool read_json_route(Matcher *matcher, Json *json, const Value *route)
{
    const char *vehicle = value_id(json, value_at(value_as(json, route, VALUE_OBJECT), "vehicle"));
    const Value *steps = vehicle ? value_as(json, value_at(route, "steps"), VALUE_LIST) : NULL;
    if (!steps)
        return value_fail(json, route, "a route needs a \"vehicle\" and \"steps\"");
    Visit visit = {.vehicle = find_vehicle(matcher, vehicle), .leaves = NAN};
    for (const Value *item = value_first(claim(matcher, visit.vehicle, route->line) ? steps : NULL); item;
         item = item->next) {
        const Value *step = value_as(json, item, VALUE_OBJECT);
        const char *type = value_text(json, value_at(step, "type"), ""),
                   *id = value_id(json, value_at(step, "id"));
        visit.arrival = value_amount(json, value_at(step, "arrival"), NAN);
        visit.trip += text_is(type, "reload");
        if (text_among(type, "start reload"))
            visit.leaves = value_amount(json, value_at(step, "departure"), visit.trip ? NAN : visit.arrival);
        if (text_among(type, "start reload end"))
            continue;
        if (!text_is(type, "job") || !id)
            return value_fail(json, item, "expected a start, a job with its id, a reload or an end");
        visit.stop = find_stop(matcher, id);
        if (!add(matcher, visit, item->line))
            return false;
    }
    return !json->error->status;
}

static bool read_json(Matcher *matcher, const Input *input)
{
    Json json;
    bool ok = json_parse(input, &json, matcher->error) &&
              check_version(matcher, value_amount(&json, value_at(json.root, "format_version"), 1));
    const Value *routes = ok ? value_as(&json, value_at(json.root, "routes"), VALUE_LIST) : NULL;
    if (!routes)
        error_input(matcher->error, "no \"routes\"; --start takes a .csv, .json, .sol or checkpoint");
    for (const Value *route = value_first(routes); route; route = route->next)
        if (!read_json_route(matcher, &json, route))
            break;
    json_free(&json);
    return !matcher->error->status;
}

/* Our CSV puts an apostrophe before text that a spreadsheet would take for a formula. */
static const char *unguarded(const Form *form, Field field)
{
    const char *text = cell_text(form, form->plain[field]);
    const char *start = text + strspn(text, "' \t\r\n\v\f");
    return text + (*text == '\'' && *start && strchr("=+-@", *start));
}

/* Only --now needs the times, so one that a spreadsheet has mangled is passed over. */
static double time_of(Form *form, Field field)
{
    const char *text = cell_text(form, form->plain[field]);
    if (strchr(text, ':'))
        return typed_clock(text_fold(&form->sheet.arena, text));
    double time = NAN;
    const char *end = decimal_scan(text, &time);
    return end && !*end && time >= 0 && time <= MAX_MAGNITUDE ? time : NAN;
}

/* A row that was typed in without a trip or an order follows the one above. */
static bool read_row(Matcher *matcher, Form *form, Visit *visit)
{
    const int *at = form->plain;
    const char *vehicle = unguarded(form, FIELD_VEHICLE);
    if (!check_version(matcher, cell_amount(form, at[FIELD_VERSION], 1)) || !*vehicle ||
        !*cell_text(form, at[FIELD_ID]))
        return !matcher->error->status;
    int driver = find_vehicle(matcher, vehicle);
    if (driver != visit->vehicle)
        *visit = (Visit){.vehicle = driver, .trip = 1, .leaves = NAN};
    visit->stop = find_stop(matcher, unguarded(form, FIELD_ID));
    visit->trip = cell_whole(form, at[FIELD_TRIP], 0, INT_MAX, visit->trip);
    visit->order = cell_amount(form, at[FIELD_ORDER], visit->order);
    const char *colon = strchr(cell_text(form, at[FIELD_ARRIVAL]), ':');
    if (colon && !strchr(colon + 1, ':')) /* a spreadsheet has dropped the seconds */
        matcher->itinerary->precision = MINUTE;
    visit->arrival = time_of(form, FIELD_ARRIVAL);
    visit->leaves = time_of(form, FIELD_TRIP_START);
    return add(matcher, *visit, form->sheet.lines[form->row]);
}

static bool read_csv(Matcher *matcher, const Input *input)
{
    Form form = {.kind = SHEET_PLAN, .error = matcher->error};
    Visit visit = {.vehicle = NONE, .leaves = NAN};
    if (*input->bytes == '<')
        return error_input(matcher->error,
                           "a page cannot be read back; --start takes a .csv, .json, .sol or checkpoint");
    bool ok = form_open(&form, input);
    if (ok && (form.plain[FIELD_ID] == NONE || form.plain[FIELD_VEHICLE] == NONE))
        ok = error_input(matcher->error, "line %d: a plan needs the columns vehicle and id",
                         form.sheet.header_line);
    for (form.row = 0; ok && form.row < form.sheet.row_count; form.row++)
        ok = read_row(matcher, &form, &visit);
    form_free(&form);
    return ok;
}

/* A .sol has numbers where the others have ids, so it cannot outlive a change of the stops' order. */
static bool read_sol_route(Matcher *matcher, const char *at, int line, const int *stop_of_node, int nodes)
{
    char *end = NULL;
    long number = strtol(at + strspn(at, " \t#"), &end, 10);
    end += strspn(end, " \t");
    if (number < 1 || *end != ':')
        return error_input(matcher->error, "line %d: expected \"Route #1:\" or the like", line);
    Visit visit = {.vehicle = (int)MIN(number, (long)INT_MAX) - 1, .arrival = NAN, .leaves = NAN};
    if (visit.vehicle >= matcher->problem->vehicle_count)
        visit.vehicle =
            miss(matcher, &matcher->lost_vehicles, text_numeral(&matcher->scratch, visit.vehicle + 1));
    if (!claim(matcher, visit.vehicle, line))
        return false;
    for (at = end + 1; *(at += strspn(at, " \t")); at = end) {
        number = strtol(at, &end, 10);
        if (number < 0 || number > MAX_PLACES || !strchr(" \t", *end))
            return error_input(matcher->error, "line %d: \"%.20s\" is not a stop's number", line, at);
        visit.stop = number < nodes
                         ? stop_of_node[number]
                         : miss(matcher, &matcher->lost_stops, text_numeral(&matcher->scratch, (int)number));
        if (number < nodes && visit.stop == NONE)
            visit.trip++;
        else if (!add(matcher, visit, line))
            return false;
    }
    return true;
}

static bool read_sol(Matcher *matcher, const Input *input)
{
    const Problem *problem = matcher->problem;
    bool by_place = problem->source == SOURCE_VRPLIB, known = false;
    int nodes = by_place ? problem->place_count : problem->stop_count + 1, line = 0;
    int *stop_of_node = ARENA_NEW(&matcher->scratch, int, nodes);
    for (int node = 0; node < nodes; node++)
        stop_of_node[node] = NONE;
    for (int stop = 0; stop < problem->stop_count; stop++)
        stop_of_node[by_place ? problem->stops[stop].place : stop + 1] = stop;
    const char *breaks = strchr(input->bytes, '\n') ? "\n" : "\r";
    for (char *rest = input->bytes, *text; (text = strsep(&rest, breaks));) {
        line++;
        text += strspn(text, " \t");
        text[strcspn(text, "\r")] = '\0';
        bool route = strncasecmp(text, "route", 5) == 0 && strchr(" \t#", text[5]);
        known |= route || strncasecmp(text, "cost", 4) == 0;
        if (route && !read_sol_route(matcher, text + 5, line, stop_of_node, nodes))
            return false;
    }
    return known || error_input(matcher->error, "no line starts with \"Route #\"");
}

/* A checkpoint has no cells of its own. Today's serve if they seem to be the same. */
static bool lend_matrices(Problem *old, const Problem *problem, bool lend)
{
    bool all = true;
    for (int i = 0; i < old->profile_count * MATRIX_KINDS; i++) {
        Matrix *matrix = &old->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS];
        bool alike = old->place_count == problem->place_count && old->profile_count == problem->profile_count;
        const Matrix *ours = alike ? &problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS] : NULL;
        alike = ours && ours->present && ours->top == matrix->top && ours->decimals == matrix->decimals;
        matrix->cells = lend && matrix->present && alike ? ours->cells : NULL;
        all &= alike || !matrix->present;
    }
    return all;
}

static bool has_same_ids(const Problem *old, const Problem *problem)
{
    bool same = old->stop_count == problem->stop_count && old->vehicle_count == problem->vehicle_count;
    for (int i = 0; same && i < old->stop_count; i++)
        same = text_is(old->stops[i].id, problem->stops[i].id);
    for (int i = 0; same && i < old->vehicle_count; i++)
        same = text_is(old->vehicles[i].id, problem->vehicles[i].id);
    return same;
}

static void take_checkpoint(Matcher *matcher, Problem *old)
{
    Itinerary *itinerary = matcher->itinerary;
    const Plan *plan = &itinerary->checkpoint;
    Pricer *pricer = lend_matrices(old, matcher->problem, true) ? pricer_new(old) : NULL;
    for (int r = 0; r < plan->route_count; r++) {
        const Route *route = &plan->routes[r];
        const Step *steps =
            pricer ? route_bill(pricer, route->vehicle, route->visits, route->count).steps : NULL;
        const Vehicle *vehicle = &old->vehicles[route->vehicle];
        Visit visit = {.vehicle = find_vehicle(matcher, vehicle->id),
                       .leaves = steps                  ? steps[0].departure
                                 : vehicle->begun.count ? vehicle->left_at
                                                        : NAN};
        for (int i = 0; i < route->count; i++) {
            visit.trip += route->visits[i] == RELOAD;
            if (route->visits[i] == RELOAD) {
                visit.leaves = steps ? steps[i + 1].departure : NAN;
                continue;
            }
            visit.stop = find_stop(matcher, old->stops[route->visits[i]].id);
            visit.arrival = steps ? steps[i + 1].arrival : NAN;
            add(matcher, visit, 0);
        }
    }
    pricer_free(pricer);
    lend_matrices(old, matcher->problem, false);
    itinerary->frozen = old->exact->uses.begun;
    itinerary->resumes = has_same_ids(old, matcher->problem);
    itinerary->checkpoint.stamped = false;
    itinerary->usual_vehicles = old->replanning ? NEW(int, old->stop_count) : NULL;
    for (int stop = 0; old->replanning && stop < old->stop_count; stop++)
        itinerary->usual_vehicles[stop] = old->stops[stop].usual_vehicle;
}

static bool read_checkpoint(Matcher *matcher, const Input *input)
{
    Reader reader = reader_of_bytes(input->bytes, input->size);
    Problem old = {0};
    bool planned = false;
    for (Record record; !matcher->error->status && reader_next(&reader, &record, matcher->error);) {
        if (record_is(&record, "problem") && old.exact)
            error_input(matcher->error, "the stream has more than one problem");
        else if (record_is(&record, "problem"))
            unpack_problem(&record, &old, matcher->error);
        else if (record_is(&record, "plan") && old.exact)
            planned = unpack_plan(&record, &old, &matcher->itinerary->checkpoint, matcher->error);
    }
    if (!planned)
        error_input(matcher->error, "the stream has no plan");
    if (!matcher->error->status)
        take_checkpoint(matcher, &old);
    problem_free(&old);
    reader_free(&reader);
    return !matcher->error->status;
}

static int in_sequence(const void *left, const void *right)
{
    const Visit *a = left, *b = right;
    return a->vehicle != b->vehicle ? COMPARE(a->vehicle, b->vehicle)
           : a->trip != b->trip     ? COMPARE(a->trip, b->trip)
           : a->order != b->order   ? COMPARE(a->order, b->order)
                                    : COMPARE(a->serial, b->serial);
}

bool itinerary_read(const Input *input, const Problem *problem, Itinerary *itinerary, Error *error)
{
    static bool (*const READERS[])(Matcher *, const Input *) = {[FORMAT_RECORDS] = read_checkpoint,
                                                                [FORMAT_JSON] = read_json,
                                                                [FORMAT_SOL] = read_sol,
                                                                [FORMAT_VRPLIB] = read_sol,
                                                                [FORMAT_CSV] = read_csv};
    Matcher matcher = {.problem = problem, .itinerary = itinerary, .error = error};
    matcher.visited = ARENA_NEW(&matcher.scratch, bool, problem->stop_count + problem->vehicle_count);
    for (int stop = 0; stop < problem->stop_count; stop++)
        names_add(&matcher.stops, problem->stops[stop].id, stop);
    for (int stop = 0; stop < problem->stop_count; stop++) { /* as a sheet's cell would have it */
        size_t length = strlen(problem->stops[stop].id);
        const char *bare = text_trim(problem->stops[stop].id, &length);
        names_add_bytes(&matcher.stops, bare, length, stop);
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        names_add(&matcher.vehicles, text_fold(&matcher.scratch, problem->vehicles[vehicle].id), vehicle);
    itinerary->precision = problem->source == SOURCE_VRPLIB ? 1e-3 : 1;
    bool ok = READERS[input_format(input)](&matcher, input);
    if (ok && matcher.lost_stops.count)
        note("%s: dropped %d of its stops, such as \"%s\", which the input does not have", input->path,
             matcher.lost_stops.count, matcher.lost_stops.first);
    if (ok && matcher.lost_vehicles.count)
        note("%s: the stops of vehicles that the input does not have, such as \"%s\", are planned anew",
             input->path, matcher.lost_vehicles.first);
    if (itinerary->count)
        qsort(itinerary->visits, (size_t)itinerary->count, sizeof(Visit), in_sequence);
    names_free(&matcher.stops);
    names_free(&matcher.vehicles);
    arena_free(&matcher.scratch);
    return ok;
}

void itinerary_free(Itinerary *itinerary)
{
    free(itinerary->visits);
    free(itinerary->usual_vehicles);
    plan_free(&itinerary->checkpoint);
}
