/* What the readers of stored plans share. */
#include <stdlib.h>

#include "base/numbers.h"
#include "model/words.h"
#include "read/matcher.h"

enum { NEWEST_VERSION = 1, LAST_DAY = 9999, MAX_ROWS_OF_PLAN = 4 * MAX_STOPS };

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

static int days_away(const Problem *problem, int date)
{
    int day = date - problem->first_day, away = INT_MAX;
    for (int type = 0; date != NONE && type < problem->type_count; type++)
        away = MIN(away, abs(day - problem->types[type].day));
    return away;
}

int itinerary_date(const Problem *problem, TypedDate date)
{
    if (date.day_first == date.month_first || date.day_first == NONE || date.month_first == NONE)
        return MAX(date.day_first, date.month_first);
    int one = days_away(problem, date.day_first), other = days_away(problem, date.month_first);
    return one == other ? NONE : one < other ? date.day_first : date.month_first;
}

int matcher_date(Matcher *matcher, const char *text, int line)
{
    TypedDate typed;
    if (!matcher->problem->first_day || (!*text && !matcher->several_days))
        return NONE;
    int date = typed_date(text_fold(&matcher->scratch, text), &typed)
                   ? itinerary_date(matcher->problem, typed)
                   : NONE;
    if (date == NONE)
        error_input(matcher->error, "line %d: the route needs a date such as %s%s%.40s%s", line,
                    say_date(matcher->problem, 0).text, *text ? ", and not \"" : "", text, *text ? "\"" : "");
    return date;
}

void matcher_count_from(Matcher *matcher, int date)
{
    if (date > 0 && matcher->problem->first_day)
        matcher->offset = (double)(date - matcher->problem->first_day) * DAY;
}

int matcher_step_kind(const char *type, int *stop_kind)
{
    *stop_kind = text_among(type, "job")        ? STOP_JOB
                 : text_among(type, "pickup")   ? STOP_PICKUP
                 : text_among(type, "delivery") ? STOP_DELIVERY
                                                : NONE;
    for (int kind = 0; STEP_KIND_NAMES[kind]; kind++)
        if (text_among(type, STEP_KIND_NAMES[kind]))
            return kind;
    return *stop_kind != NONE || !*type ? STEP_STOP : NONE;
}

int matcher_find_stop(const Matcher *matcher, const char *id, int kind)
{
    if (kind != NONE)
        return names_find(&matcher->stops[kind], id);
    int found = NONE;
    for (kind = 0; kind < STOP_KIND_COUNT && (found == NONE || matcher->visited[found]); kind++) {
        int stop = names_find(&matcher->stops[kind], id);
        found = stop == NONE ? found : stop;
    }
    return found;
}

int matcher_lose_stop(Matcher *matcher, const char *id)
{
    if (!matcher->lost_stop_count++)
        matcher->lost_stop = text_format(&matcher->scratch, "%.80s", id);
    return NONE;
}

int matcher_stop(Matcher *matcher, const char *id, int kind)
{
    int stop = matcher_find_stop(matcher, id, kind);
    return stop == NONE ? matcher_lose_stop(matcher, id) : stop;
}

void matcher_check_position(Matcher *matcher, int stop, Place planned)
{
    const double ROUNDING = 1e-4;
    if (stop == NONE || !matcher->problem->numbered)
        return;
    Place place = problem_position(matcher->problem, stop);
    if (hypot(place.x - planned.x, place.y - planned.y) > ROUNDING)
        error_input(
            &matcher->itinerary->bad_past,
            "its stop %s is at another position than row %s of the stops, which have no ids. Give them an "
            "id column with the plan's numbers, or keep the old rows in order and add new ones below",
            matcher->problem->stops[stop].id, matcher->problem->stops[stop].id);
}

Visit matcher_reload(Matcher *matcher, const char *site)
{
    return reload_at_site(names_find(&matcher->sites, text_fold(&matcher->scratch, site)));
}

/* A vehicle is known by its id and its day. */
static const char *key_of(Matcher *matcher, const char *name, const char *suffix, int day)
{
    return *suffix || day ? text_format(&matcher->scratch, "%s%s%s%.0d", name, suffix, day ? "\n" : "", day)
                          : name;
}

/* One of a day before the first keeps its date in its name, since the problem has no such day. */
static int former_vehicle(Matcher *matcher, const char *id, int day)
{
    Itinerary *itinerary = matcher->itinerary;
    int next = matcher->problem->vehicle_count + itinerary->timetable.formers.count;
    int vehicle =
        names_add(&matcher->formers, key_of(matcher, text_fold(&matcher->scratch, id), "", day), next);
    if (vehicle == next)
        PUSH(itinerary->timetable.formers,
             (Former){
                 day < 0 ? text_format(&itinerary->arena, "%s (%s)", id, say_date(matcher->problem, day).text)
                         : arena_string(&itinerary->arena, id),
                 CLAMP(day, 0, LAST_DAY)});
    return vehicle;
}

/* When a fleet row's count goes from 1 to 2, `van` becomes `van-1`; and back. */
int matcher_vehicle(Matcher *matcher, const char *id, int date)
{
    char *name = text_fold(&matcher->scratch, id), *dash = strrchr(name, '-');
    int day = date > 0 && matcher->problem->first_day ? date - matcher->problem->first_day : 0;
    int vehicle = names_find(&matcher->vehicles, key_of(matcher, name, "", day));
    if (vehicle == NONE)
        vehicle = names_find(&matcher->vehicles, key_of(matcher, name, "-1", day));
    if (vehicle == NONE && dash && text_is(dash, "-1")) {
        *dash = '\0';
        vehicle = names_find(&matcher->vehicles, key_of(matcher, name, "", day));
    }
    return vehicle == NONE ? former_vehicle(matcher, id, day) : vehicle;
}

bool matcher_add(Matcher *matcher, StepKind kind, Call call, double order, int line)
{
    if (call.vehicle == NONE && call.stop == NONE)
        return !matcher->error->status;
    if (matcher->rows.count == MAX_ROWS_OF_PLAN)
        return error_input(matcher->error, "more than the limit of %d visits", MAX_ROWS_OF_PLAN);
    if (call.vehicle != NONE && call.stop != NONE) {
        if (matcher->visited[call.stop])
            return error_input(matcher->error, "line %d: stop %.80s is visited twice", line,
                               matcher->problem->stops[call.stop].id);
        matcher->visited[call.stop] = true;
    }
    double *times[] = {&call.trip_start, &call.arrival, &call.departure};
    for (int i = 0; i < COUNT_OF(times); i++)
        *times[i] = isnan(*times[i]) ? NAN : CLAMP(*times[i] + matcher->offset, 0.0, MAX_MAGNITUDE);
    if (call.break_id)
        call.break_id = arena_string(&matcher->itinerary->arena, call.break_id);
    PUSH(matcher->rows, (Row){kind, call, order, matcher->rows.count});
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
    const Stop *stops = problem->stops;
    for (int stop = 0; stop < problem->stop_count; stop++)
        names_add(&matcher->stops[stops[stop].kind], stops[stop].id, stop);
    for (int stop = 0; stop < problem->stop_count; stop++) { /* as a sheet's cell would have it */
        size_t length = strlen(stops[stop].id);
        const char *bare = text_trim(stops[stop].id, &length);
        names_add_bytes(&matcher->stops[stops[stop].kind], bare, length, stop);
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        int day = problem_type(problem, vehicle)->day;
        matcher->several_days |= day > 0;
        names_add(&matcher->vehicles,
                  key_of(matcher, text_fold(&matcher->scratch, problem->vehicles[vehicle].id), "", day),
                  vehicle);
    }
    for (int site = 0; site < problem->site_count; site++)
        names_add(&matcher->sites, text_fold(&matcher->scratch, problem->sites[site].id), site);
}

/* A depot may be one vehicle's own and a site for others. And a plan may name no site, or one that is gone,
 * for a vehicle that reloads only at sites: it takes the one that is most on its way. */
static Visit choose_reload(const Problem *problem, const Call *before, const Call *call, Visit reload)
{
    if (call->vehicle == NONE || call->vehicle >= problem->vehicle_count)
        return RELOAD;
    int type = problem->vehicles[call->vehicle].type, own = problem->types[type].reload_at;
    if (visit_is_reload_of(problem, type, reload))
        return reload;
    if (reload != RELOAD)
        return problem->sites[site_of_reload(reload)].place == own ? RELOAD : reload;
    visit_cheapest_reloads(problem, type, before->stop == NONE ? NONE : problem->stops[before->stop].place,
                           call->stop == NONE ? NONE : problem->stops[call->stop].place, &reload, 1);
    return reload;
}

/* What the other rows say goes into the calls on either side of them. */
static void list_calls(Matcher *matcher, Timetable *timetable)
{
    if (matcher->rows.count)
        qsort(matcher->rows.items, (size_t)matcher->rows.count, sizeof(Row), in_sequence);
    timetable->calls = NEW(Call, matcher->rows.count);
    Call *last = NULL, reload = CALL_DEFAULTS;
    EACH (row, matcher->rows) {
        Call call = row->call;
        last = last && last->vehicle == call.vehicle ? last : NULL;
        if (row->kind != STEP_STOP && row->kind != STEP_BREAK) {
            if (last && isnan(last->back))
                last->back = call.arrival;
            reload = row->kind == STEP_RELOAD ? call : reload;
            continue;
        }
        if (reload.vehicle == call.vehicle && reload.trip == call.trip) {
            call.reload = reload.reload;
            bool unedited = reload.departure == reload.trip_start && !isnan(call.trip_start);
            call.trip_start = unedited ? call.trip_start : fmax(call.trip_start, reload.departure);
        }
        if (last && row->kind == STEP_STOP)
            call.reload = last->trip == call.trip ? last->reload
                                                  : choose_reload(matcher->problem, last, &call, call.reload);
        last = row->kind == STEP_STOP ? &timetable->calls[timetable->count] : last;
        timetable->calls[timetable->count++] = call;
    }
}

bool itinerary_read(const Input *input, const Problem *problem, Itinerary *itinerary, Error *error)
{
    static bool (*const READERS[])(Matcher *, const Input *) = {[FORMAT_RECORDS] = itinerary_read_checkpoint,
                                                                [FORMAT_JSON] = itinerary_read_json,
                                                                [FORMAT_SOL] = itinerary_read_sol,
                                                                [FORMAT_VRPLIB] = itinerary_read_sol,
                                                                [FORMAT_CSV] = itinerary_read_csv};
    Matcher matcher = {.problem = problem, .itinerary = itinerary, .error = error};
    matcher.visited = ARENA_NEW(&matcher.scratch, bool, problem->stop_count);
    matcher.driven = ARENA_NEW(&matcher.scratch, bool, problem->vehicle_count);
    list_ids(&matcher);
    bool ok = READERS[input_format(input)](&matcher, input);
    if (ok && matcher.lost_stop_count)
        note("%s: dropped %d of its stops, such as \"%s\", which the input does not have", input->path,
             matcher.lost_stop_count, matcher.lost_stop);
    list_calls(&matcher, &itinerary->timetable);
    free(matcher.rows.items);
    for (int kind = 0; kind < STOP_KIND_COUNT; kind++)
        names_free(&matcher.stops[kind]);
    names_free(&matcher.vehicles);
    names_free(&matcher.formers);
    names_free(&matcher.sites);
    arena_free(&matcher.scratch);
    return ok;
}

void itinerary_free(Itinerary *itinerary)
{
    timetable_free(&itinerary->timetable);
    free(itinerary->usual_vehicles);
    plan_free(&itinerary->checkpoint);
    arena_free(&itinerary->arena);
}
