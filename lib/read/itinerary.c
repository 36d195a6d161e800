/* What the readers of stored plans share, and the reader of a .sol. */
#include <stdlib.h>

#include "base/numbers.h"
#include "read/matcher.h"

enum { NEWEST_VERSION = 1, MAX_ROWS_OF_PLAN = 2 * MAX_STOPS };

Mark itinerary_mark(Itinerary *itinerary, const char *status)
{
    if (text_among(status, "done delivered completed served"))
        return MARK_DONE;
    if (text_among(status, "failed undelivered"))
        return MARK_FAILED;
    if (*status && !text_among(status, STATUS_RETRY) && !itinerary->odd_status)
        itinerary->odd_status = text_format(&itinerary->arena, "%.80s", status);
    return MARK_NONE;
}

static int lose_stop(Matcher *matcher, const char *id)
{
    if (!matcher->lost_stop_count++)
        matcher->lost_stop = text_format(&matcher->scratch, "%.80s", id);
    return NONE;
}

int matcher_stop(Matcher *matcher, const char *id)
{
    int stop = names_find(&matcher->stops, id);
    return stop == NONE ? lose_stop(matcher, id) : stop;
}

static int former_vehicle(Matcher *matcher, const char *id)
{
    Timetable *timetable = &matcher->itinerary->timetable;
    int next = matcher->problem->vehicle_count + timetable->former_count;
    int vehicle = names_add(&matcher->formers, text_fold(&matcher->scratch, id), next);
    if (vehicle == next)
        APPEND(timetable->former_ids, timetable->former_count, matcher->former_capacity,
               text_format(&matcher->itinerary->arena, "%s", id));
    return vehicle;
}

/* When a fleet row's count goes from 1 to 2, `van` becomes `van-1`; and back. */
int matcher_vehicle(Matcher *matcher, const char *id)
{
    char *name = text_fold(&matcher->scratch, id), *dash = strrchr(name, '-');
    int vehicle = names_find(&matcher->vehicles, name);
    if (vehicle == NONE)
        vehicle = names_find(&matcher->vehicles, text_format(&matcher->scratch, "%s-1", name));
    if (vehicle == NONE && dash && text_is(dash, "-1")) {
        *dash = '\0';
        vehicle = names_find(&matcher->vehicles, name);
    }
    return vehicle == NONE ? former_vehicle(matcher, id) : vehicle;
}

bool matcher_add(Matcher *matcher, Call call, double order, int line)
{
    if (call.vehicle == NONE && call.stop == NONE)
        return !matcher->error->status;
    if (matcher->row_count == MAX_ROWS_OF_PLAN)
        return error_input(matcher->error, "more than the limit of %d visits", MAX_ROWS_OF_PLAN);
    if (call.vehicle != NONE && call.stop != NONE) {
        if (matcher->visited[call.stop])
            return error_input(matcher->error, "line %d: stop %.80s is visited twice", line,
                               matcher->problem->stops[call.stop].id);
        matcher->visited[call.stop] = true;
    }
    APPEND(matcher->rows, matcher->row_count, matcher->row_capacity, (Row){call, order, matcher->row_count});
    return !matcher->error->status;
}

bool matcher_begin_route(Matcher *matcher, int vehicle, int line)
{
    if (vehicle >= matcher->problem->vehicle_count)
        return true;
    if (matcher->driven[vehicle])
        return error_input(matcher->error, "line %d: vehicle %.80s has two routes", line,
                           matcher->problem->vehicles[vehicle].id);
    return matcher->driven[vehicle] = true;
}

bool matcher_check_version(Matcher *matcher, double version)
{
    return version <= NEWEST_VERSION ||
           error_input(matcher->error, "the plan has version %g, and this build reads up to %d", version,
                       NEWEST_VERSION);
}

/* A depot of a VRPLIB file may be one vehicle's own and a site for another. */
static Visit by_own_depot(const Problem *problem, int vehicle, Visit reload)
{
    bool own = problem->source == SOURCE_VRPLIB && reload != RELOAD && vehicle < problem->vehicle_count &&
               problem->sites[site_of_reload(reload)].place == problem_type(problem, vehicle)->reload_at;
    return own ? RELOAD : reload;
}

/* A .sol has numbers where the others have ids, so it cannot outlive a change of the stops' order. */
static bool read_sol_route(Matcher *matcher, const char *at, int line, const Visit *visit_of_node, int nodes)
{
    char *end = NULL;
    long number = strtol(at + strspn(at, " \t#"), &end, 10);
    end += strspn(end, " \t");
    if (number < 1 || *end != ':')
        return error_input(matcher->error, "line %d: expected \"Route #1:\" or the like", line);
    Call call = CALL_DEFAULTS;
    call.vehicle = number <= matcher->problem->vehicle_count
                       ? (int)number - 1
                       : former_vehicle(matcher, text_format(&matcher->scratch, "#%ld", number));
    if (!matcher_begin_route(matcher, call.vehicle, line))
        return false;
    for (at = end + 1; *(at += strspn(at, " \t")); at = end) {
        number = strtol(at, &end, 10);
        if (number < -matcher->problem->site_count || number > MAX_PLACES || !strchr(" \t", *end))
            return error_input(matcher->error, "line %d: \"%.20s\" is not a stop's number", line, at);
        call.stop = number < 0       ? (Visit)number - 1
                    : number < nodes ? visit_of_node[number]
                                     : lose_stop(matcher, text_numeral(&matcher->scratch, (int)number));
        if (number < nodes && !is_stop(call.stop)) {
            call.trip++;
            call.reload = by_own_depot(matcher->problem, call.vehicle, call.stop);
        } else if (!matcher_add(matcher, call, 0, line))
            return false;
    }
    return true;
}

static bool read_sol(Matcher *matcher, const Input *input)
{
    const Problem *problem = matcher->problem;
    bool by_place = problem->source == SOURCE_VRPLIB, known = false;
    int nodes = by_place ? problem->place_count : problem->stop_count + 1, line = 0;
    Visit *visit_of_node = ARENA_NEW(&matcher->scratch, Visit, nodes);
    for (int node = 0; node < nodes; node++)
        visit_of_node[node] = RELOAD;
    for (int site = 0; by_place && site < problem->site_count; site++)
        visit_of_node[problem->sites[site].place] = reload_at_site(site);
    for (int stop = 0; stop < problem->stop_count; stop++)
        visit_of_node[by_place ? problem->stops[stop].place : stop + 1] = stop;
    const char *breaks = strchr(input->bytes, '\n') ? "\n" : "\r";
    for (char *rest = input->bytes, *text; (text = strsep(&rest, breaks));) {
        line++;
        text += strspn(text, " \t");
        text[strcspn(text, "\r")] = '\0';
        bool route = strncasecmp(text, "route", 5) == 0 && strchr(" \t#", text[5]);
        known |= route || strncasecmp(text, "cost", 4) == 0;
        if (route && !read_sol_route(matcher, text + 5, line, visit_of_node, nodes))
            return false;
    }
    return known || error_input(matcher->error, "no line starts with \"Route #\"");
}

static int in_sequence(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    return a->call.vehicle != b->call.vehicle ? COMPARE(a->call.vehicle, b->call.vehicle)
           : a->call.trip != b->call.trip     ? COMPARE(a->call.trip, b->call.trip)
           : a->order != b->order             ? COMPARE(a->order, b->order)
                                              : COMPARE(a->serial, b->serial);
}

static void list_ids(Matcher *matcher)
{
    const Problem *problem = matcher->problem;
    for (int stop = 0; stop < problem->stop_count; stop++)
        names_add(&matcher->stops, problem->stops[stop].id, stop);
    for (int stop = 0; stop < problem->stop_count; stop++) { /* as a sheet's cell would have it */
        size_t length = strlen(problem->stops[stop].id);
        const char *bare = text_trim(problem->stops[stop].id, &length);
        names_add_bytes(&matcher->stops, bare, length, stop);
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        names_add(&matcher->vehicles, text_fold(&matcher->scratch, problem->vehicles[vehicle].id), vehicle);
}

bool itinerary_read(const Input *input, const Problem *problem, Itinerary *itinerary, Error *error)
{
    static bool (*const READERS[])(Matcher *, const Input *) = {[FORMAT_RECORDS] = itinerary_read_checkpoint,
                                                                [FORMAT_JSON] = itinerary_read_json,
                                                                [FORMAT_SOL] = read_sol,
                                                                [FORMAT_VRPLIB] = read_sol,
                                                                [FORMAT_CSV] = itinerary_read_csv};
    Matcher matcher = {.problem = problem, .itinerary = itinerary, .error = error};
    matcher.visited = ARENA_NEW(&matcher.scratch, bool, problem->stop_count);
    matcher.driven = ARENA_NEW(&matcher.scratch, bool, problem->vehicle_count);
    list_ids(&matcher);
    bool ok = READERS[input_format(input)](&matcher, input);
    Timetable *timetable = &itinerary->timetable;
    if (ok && matcher.lost_stop_count)
        note("%s: dropped %d of its stops, such as \"%s\", which the input does not have", input->path,
             matcher.lost_stop_count, matcher.lost_stop);
    if (matcher.row_count)
        qsort(matcher.rows, (size_t)matcher.row_count, sizeof(Row), in_sequence);
    timetable->calls = NEW(Call, timetable->count = matcher.row_count);
    for (int i = 0; i < matcher.row_count; i++)
        timetable->calls[i] = matcher.rows[i].call;
    free(matcher.rows);
    names_free(&matcher.stops);
    names_free(&matcher.vehicles);
    names_free(&matcher.formers);
    arena_free(&matcher.scratch);
    return ok;
}

void itinerary_free(Itinerary *itinerary)
{
    free(itinerary->timetable.calls);
    free((void *)itinerary->timetable.former_ids);
    free(itinerary->usual_vehicles);
    plan_free(&itinerary->checkpoint);
    arena_free(&itinerary->arena);
}
