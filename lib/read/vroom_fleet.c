/* JSON's vehicles, with their breaks, and its sites. */

#include "base/numbers.h"
#include "read/vroom.h"

// clang-format off
#define VEHICLE(X) X(id) X(start) X(start_index) X(end) X(end_index) X(capacity) X(costs) X(skills) X(type) \
    X(profile) X(description) X(time_window) X(breaks) X(speed_factor) X(max_tasks) X(max_travel_time) \
    X(max_distance) X(steps)
#define FURTHER_VEHICLE(X) X(count) X(speed) X(max_duration) X(max_overtime) X(trips) X(reload) X(reload_at) \
    X(unload_last) X(deliveries_first) X(max_driving_hours) X(break_after_driving) X(break_after_work) X(date)
#define COSTS(X) X(fixed) X(per_hour) X(per_task_hour) X(per_km)
#define FURTHER_COSTS(X) X(per_paid_hour) X(per_wait_hour) X(per_overtime_hour) X(overload)
#define BREAK(X) X(id) X(time_windows) X(service) X(description) X(max_load)
#define SITE(X) X(id) X(location) X(location_index) X(service) X(time_windows) X(time_window) X(description)
#define NO_FURTHER(X)
#define NUMBERED(n) "break" #n, "break" #n "_window"
#define NUMBERED_BREAKS NUMBERED(), NUMBERED(2), NUMBERED(3), NUMBERED(4), NUMBERED(5), NUMBERED(6), \
    NUMBERED(7), NUMBERED(8), NUMBERED(9)
// clang-format on
MEMBERS(Van, VEHICLE, FURTHER_VEHICLE, NUMBERED_BREAKS, NULL);
MEMBERS(Costs, COSTS, FURTHER_COSTS, "fixed_*", "per_km_*", "per_hour_*", "per_paid_hour_*", NULL);
MEMBERS(Pause, BREAK, NO_FURTHER, NULL);
MEMBERS(Yard, SITE, NO_FURTHER, NULL);

/* Ids of sites and breaks have no say in whether those of tasks are written as numbers. */
static const char *read_own_id(Vroom *vroom, const Value *object, const Value *id)
{
    if (!id)
        value_fail(&vroom->json, object, "an \"id\" is missing");
    const char *text = value_id(&vroom->json, id);
    return text ? draft_keep(&vroom->draft, text) : NULL;
}

bool vroom_read_site(Vroom *vroom, const Value *object)
{
    Json *json = &vroom->json;
    Yard yard;
    const char *id = READ_MEMBERS(vroom, object, Yard, &yard) ? read_own_id(vroom, object, yard.id) : NULL;
    Site *site = id ? draft_site(&vroom->draft, id) : NULL;
    if (!site)
        return false;
    site->place = vroom_needed_place(vroom, object, yard.location, yard.location_index);
    site->service = value_amount(json, yard.service, 0);
    site->windows = vroom_windows(vroom, yard.time_windows);
    if (yard.time_window)
        draft_window(&vroom->draft, &site->windows, vroom_window(json, yard.time_window));
    draft_merge_windows(&vroom->draft, &site->windows);
    return !json->error->status;
}

int vroom_site(Vroom *vroom, const Value *id)
{
    const char *name = value_id(&vroom->json, id);
    int site = name ? draft_find_site(&vroom->draft, name) : NONE;
    if (name && site == NONE)
        value_fail(&vroom->json, id, "there is no site \"%.80s\"", name);
    return site;
}

static void read_costs(Vroom *vroom, const Value *object, VehicleType *type)
{
    static const struct {
        const char *prefix;
        Term basis;
        double per;
    } EXTRAS[] = {{"fixed_", TERM_FIXED, 1},
                  {"per_km_", TERM_DISTANCE, KILOMETRE},
                  {"per_hour_", TERM_DRIVING, HOUR},
                  {"per_paid_hour_", TERM_PAID, HOUR}};
    Json *json = &vroom->json;
    Costs costs;
    if (!READ_MEMBERS(vroom, object, Costs, &costs))
        return;
    type->rates[TERM_FIXED] = value_amount(json, costs.fixed, 0);
    type->rates[TERM_DRIVING] = value_amount(json, costs.per_hour, HOUR) / HOUR;
    type->rates[TERM_SERVICE] = value_amount(json, costs.per_task_hour, 0) / HOUR;
    type->rates[TERM_DISTANCE] = value_amount(json, costs.per_km, 0) / KILOMETRE;
    type->rates[TERM_PAID] = value_amount(json, costs.per_paid_hour, 0) / HOUR;
    type->rates[TERM_WAITING] = value_amount(json, costs.per_wait_hour, 0) / HOUR;
    type->rates[TERM_OVERTIME] = value_amount(json, costs.per_overtime_hour, HARD) / HOUR;
    vroom_amounts(vroom, costs.overload, type->overload_cost);
    if (vroom->problem->profiles[type->profile].matrices[MATRIX_COST].present) {
        if (type->rates[TERM_DRIVING] != 1)
            value_fail(json, costs.per_hour, "cannot be combined with a matrix of costs");
        if (type->rates[TERM_DISTANCE] > 0 && !vroom->noted_per_km++)
            note("line %d: per_km is ignored, as in VROOM: a matrix of costs replaces it",
                 costs.per_km->line);
        type->rates[TERM_DRIVING] = type->rates[TERM_DISTANCE] = 0;
    }
    for (const Value *member = value_first(vroom->plain ? NULL : object); member; member = member->next)
        for (int i = 0; i < COUNT_OF(EXTRAS) && member->kind != VALUE_NULL; i++) {
            size_t length = strlen(EXTRAS[i].prefix);
            if (strncmp(member->key, EXTRAS[i].prefix, length) == 0 && member->key[length])
                draft_extra(&vroom->draft, type, member->key + length, EXTRAS[i].basis,
                            value_amount(json, member, 0) / EXTRAS[i].per);
        }
}

static int read_end(Vroom *vroom, const Van *van)
{
    if (vroom->plain || !van->end || (van->end->kind != VALUE_TEXT && van->end->kind != VALUE_NUMBER))
        return vroom_place(vroom, van->end, van->end_index);
    if (van->end->kind == VALUE_TEXT && text_is(van->end->text, "any"))
        return ANY_DEPOT;
    int site = vroom_site(vroom, van->end);
    return site == NONE ? NONE : vroom->problem->sites[site].place;
}

static void read_ends(Vroom *vroom, const Value *object, const Van *van, VehicleType *type)
{
    type->start = vroom_place(vroom, van->start, van->start_index);
    type->end = read_end(vroom, van);
    if (vroom->indexed) { /* others may share the index */
        Place start = value_position(&vroom->json, van->start);
        Place end = value_position(&vroom->json, van->end && van->end->kind == VALUE_LIST ? van->end : NULL);
        type->start_x = start.x;
        type->start_y = start.y;
        type->end_x = end.x;
        type->end_y = end.y;
    }
    type->reload_at = type->start != NONE ? type->start : type->end;
    if (type->reload_at < 0)
        value_fail(&vroom->json, object, "a vehicle needs a \"start\" or an \"end\"");
}

/* One word or id, or a list of them. */
static void read_reload_places(Vroom *vroom, const Value *places, VehicleType *type)
{
    bool listed = places->kind == VALUE_LIST, home = listed && !places->count;
    int own = type->reload_at;
    for (const Value *item = listed ? places->first : places; item; item = listed ? item->next : NULL) {
        const char *name = value_id(&vroom->json, item);
        if (name && !draft_reload_at(&vroom->draft, type, name))
            value_blame(&vroom->json, item);
        home |= name && text_among(name, "home any");
    }
    type->reload_at = home ? own : NONE;
}

static void read_trips(Vroom *vroom, const Van *van, VehicleType *type)
{
    Json *json = &vroom->json;
    type->max_trips = value_whole(json, van->trips, 1, INT_MAX, 1);
    type->reload_time = value_amount(json, van->reload, 0);
    type->unload_last = value_flag(json, van->unload_last);
    type->deliveries_first =
        value_flag(json, van->deliveries_first) ? COLLECT_AFTER_DELIVERIES : COLLECT_ANY_TIME;
    if (van->reload_at)
        read_reload_places(vroom, van->reload_at, type);
    if (van->reload_at && !van->trips && !type->unload_last && !vroom->noted_trips++)
        problem_warn(vroom->problem,
                     "line %d: reload_at has no \"trips\" beside it, so the vehicle makes one trip",
                     van->reload_at->line);
}

static void add_break(Vroom *vroom, const Value *value, Break pause, VehicleType *type)
{
    if (type->breaks.count == MAX_BREAKS) {
        value_fail(&vroom->json, value, "more than the limit of %d breaks", MAX_BREAKS);
        return;
    }
    type->breaks.first = vroom->breaks.count - type->breaks.count++;
    PUSH(vroom->breaks, pause);
}

static bool read_break(Vroom *vroom, const Value *object, VehicleType *type)
{
    Json *json = &vroom->json;
    Pause keys;
    Break pause = BREAK_DEFAULTS;
    if (!READ_MEMBERS(vroom, object, Pause, &keys) || !(pause.id = read_own_id(vroom, object, keys.id)))
        return false;
    for (int i = 0; i < type->breaks.count; i++)
        if (text_is(vroom->breaks.items[type->breaks.first + i].id, pause.id))
            return value_fail(json, object, "the id \"%.80s\" is repeated", pause.id);
    pause.description = draft_keep(&vroom->draft, value_text(json, keys.description, ""));
    pause.duration = value_amount(json, keys.service, 0);
    pause.windows = vroom_windows(vroom, keys.time_windows);
    vroom_amounts(vroom, keys.max_load, pause.max_load);
    add_break(vroom, object, pause, type);
    return !json->error->status;
}

/* A value up to 24 is refused: it is surely hours, which the spreadsheet column of this name takes. */
static double read_time_to_rest(Json *json, const Value *value)
{
    double time = value_amount(json, value, INFINITY);
    if (time <= 24)
        value_fail(json, value, "%s looks like hours, but times in JSON are seconds", value->text);
    return time;
}

/* `break` with `break_window`, then `break2` with `break2_window`, and so on. */
static void read_numbered_breaks(Vroom *vroom, const Value *object, bool rests, VehicleType *type)
{
    static const char *const KEYS[] = {NUMBERED_BREAKS};
    Json *json = &vroom->json;
    bool listed = type->breaks.count > 0;
    for (int i = 0; i < COUNT_OF(KEYS); i += 2) {
        const Value *length = value_at(object, KEYS[i]), *window = value_at(object, KEYS[i + 1]);
        if (!length != !window && (window || i || !rests))
            value_fail(json, length ? length : window, "needs \"%s\"", KEYS[i + (length != NULL)]);
        if (!length || !window)
            continue;
        Break pause = BREAK_DEFAULTS;
        pause.skippable = true;
        pause.duration = value_amount(json, length, 0);
        draft_window(&vroom->draft, &pause.windows, vroom_window(json, window));
        const Window *own = &vroom->problem->windows[pause.windows.first];
        if (listed)
            value_fail(json, window, "cannot be combined with \"breaks\"");
        else if (type->breaks.count && own->open < own[-1].open)
            value_fail(json, window, "opens before the break before it; number them in the order of the day");
        add_break(vroom, window, pause, type);
    }
}

static void read_breaks(Vroom *vroom, const Value *object, const Van *van, VehicleType *type)
{
    Json *json = &vroom->json;
    for (const Value *item = value_first(value_as(json, van->breaks, VALUE_LIST)); item; item = item->next)
        if (!read_break(vroom, item, type))
            return;
    if (vroom->plain)
        return;
    const Value *rests = van->break_after_driving ? van->break_after_driving : van->break_after_work;
    type->rest_after_driving = read_time_to_rest(json, van->break_after_driving);
    type->rest_after_work = read_time_to_rest(json, van->break_after_work);
    if (rests && (type->rest_time = value_amount(json, value_at(object, "break"), 0)) == 0)
        value_fail(json, rests, "needs \"break\", the length of the break");
    read_numbered_breaks(vroom, object, rests, type);
}

static void read_pace(Vroom *vroom, const Van *van, VehicleType *type)
{
    Json *json = &vroom->json;
    double factor = value_amount(json, van->speed_factor, 1), speed = value_amount(json, van->speed, NAN);
    if (factor < 1e-6 || factor > 5)
        value_fail(json, van->speed_factor, "must be above 0 and at most 5");
    if (speed < 1e-6)
        value_fail(json, van->speed, "must be above 0");
    type->speed = fmax(speed * KILOMETRE / HOUR, 0);
    profile_set_pace(vroom->problem, type, round(1 / factor * 100) / 100); /* two decimals, as in VROOM */
}

static void read_limits(Json *json, const Van *van, VehicleType *type)
{
    Window shift = vroom_window(json, van->time_window);
    type->shift_start = shift.open;
    type->shift_end = shift.close;
    type->max_stops = (int)MIN(value_amount(json, van->max_tasks, INFINITY), (double)INT_MAX);
    type->max_driving = fmin(value_amount(json, van->max_travel_time, INFINITY),
                             value_amount(json, van->max_driving_hours, INFINITY) * HOUR);
    type->max_distance = value_amount(json, van->max_distance, INFINITY);
    type->max_duration = value_amount(json, van->max_duration, INFINITY);
    type->max_overtime = value_amount(json, van->max_overtime, 2 * HOUR);
}

/* The type of as many vehicles as the object stands for; NULL after a failure. */
static VehicleType *add_vehicles(Vroom *vroom, const Value *object, const Van *van)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    const char *id = vroom_id(vroom, object, van->id),
               *description = value_text(json, van->description, NULL);
    int first = problem->vehicle_count, count = value_whole(json, van->count, 0, MAX_VEHICLES, 1);
    /* VROOM lets vehicles share an id, as the shifts of one driver may. */
    const char *unique = vroom->plain ? text_numeral(&json->arena, first) : id;
    VehicleType *type =
        id ? days_add_vehicles(&vroom->days, unique, count, count, vroom_date(vroom, van->date)) : NULL;
    if (!type)
        return NULL;
    if (count > vroom->days.duties[problem->type_count - 1].vehicles.count)
        value_fail(json, object, "of the vehicles with one id, the first must have the largest count");
    if (vroom->plain)
        problem->vehicles[first].id = draft_keep(&vroom->draft, id);
    problem->numeric_ids &= count <= 1;
    description = description ? draft_keep(&vroom->draft, description) : NULL;
    for (int i = first; i < problem->vehicle_count; i++)
        problem->vehicles[i].description = description;
    return type;
}

bool vroom_read_vehicle(Vroom *vroom, const Value *object)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    Van van;
    VehicleType *type = READ_MEMBERS(vroom, object, Van, &van) ? add_vehicles(vroom, object, &van) : NULL;
    if (!type)
        return false;
    const char *crew = value_text(json, van.type, NULL);
    type->profile = vroom_profile(vroom, object);
    type->crew = crew ? names_add(&vroom->crews, crew, vroom->crews.count) : NONE;
    read_limits(json, &van, type);
    memset(type->capacity, 0, (size_t)problem->load_count * sizeof(double));
    vroom_amounts(vroom, van.capacity, type->capacity);
    if (problem->load_count && !van.capacity)
        note("vehicle %.80s has no capacity while others have, so it carries nothing",
             value_id(json, van.id));
    vroom_skills(vroom, van.skills, &type->skills);
    read_ends(vroom, object, &van, type);
    read_trips(vroom, &van, type);
    read_breaks(vroom, object, &van, type);
    read_pace(vroom, &van, type);
    read_costs(vroom, van.costs, type);
    return !json->error->status;
}
