/* The input of VROOM 1.15, with further keys for what it lacks. */
#include "read/vroom.h"

#include <stdlib.h>

#include "base/numbers.h"

/* A struct with a field for each key, and the keys in the same order, for value_members. */
#define FIELD(key) const Value *key;
#define KEY(key) #key,
#define MEMBERS(Name, LIST, ...) \
    typedef union {              \
        struct {                 \
            LIST(FIELD)          \
        };                       \
        const Value *all[32];    \
    } Name;                      \
    static const char *const Name##Keys[] = {LIST(KEY) __VA_ARGS__}

// clang-format off
#define TOP(X) X(jobs) X(vehicles) X(matrices) X(matrix) X(shipments)
#define JOB(X) X(id) X(location) X(location_index) X(service) X(delivery) X(pickup) X(time_windows) X(skills) \
    X(priority) X(description) X(setup) X(setup_per_type) X(service_per_type) X(amount) \
    X(release) X(late_cost_per_hour) X(unmet_skill_cost) X(unplanned_cost) X(vehicle)
#define VEHICLE(X) X(id) X(start) X(start_index) X(end) X(end_index) X(capacity) X(costs) X(skills) X(type) \
    X(profile) X(description) X(time_window) X(breaks) X(speed_factor) X(max_tasks) X(max_travel_time) \
    X(max_distance) X(steps) X(count) X(speed) X(max_duration) X(max_overtime) X(trips) X(reload)
#define COSTS(X) X(fixed) X(per_hour) X(per_task_hour) X(per_km) \
    X(per_paid_hour) X(per_wait_hour) X(per_overtime_hour) X(overload)
#define STEP(X) X(type) X(id) X(service_at) X(service_after) X(service_before)
// clang-format on
MEMBERS(Top, TOP, NULL);
MEMBERS(Job, JOB, NULL);
MEMBERS(Van, VEHICLE, NULL);
MEMBERS(Costs, COSTS, "fixed_*", "per_km_*", "per_hour_*", "per_paid_hour_*", NULL);
MEMBERS(PlanStep, STEP, NULL);

static bool refuse(Json *json, const Value *list)
{
    return !list || (list->kind == VALUE_LIST && !list->count) || value_fail(json, list, "not supported");
}

static const char *read_id(Vroom *vroom, const Value *object, const Value *id)
{
    if (!id)
        value_fail(&vroom->json, object, "an \"id\" is missing");
    else
        vroom->problem->numeric_ids &= id->kind == VALUE_NUMBER;
    return value_id(&vroom->json, id);
}

/* Leaves the amounts as they are if the list is absent or empty. */
static void read_amounts(Vroom *vroom, const Value *list, double *amounts)
{
    if (!value_as(&vroom->json, list, VALUE_LIST) || !list->count)
        return;
    if ((int)list->count != vroom->problem->load_count) {
        value_fail(&vroom->json, list, "%d amounts, but the vehicles' capacity has %d", list->count,
                   vroom->problem->load_count);
        return;
    }
    for (const Value *item = value_first(list); item; item = item->next) {
        if (item->kind != VALUE_NULL || !isinf(*amounts))
            *amounts = value_amount(&vroom->json, item, 0);
        amounts++;
    }
}

static void read_skills(Vroom *vroom, const Value *list, Span *skills)
{
    list = value_as(&vroom->json, list, VALUE_LIST);
    for (const Value *item = value_first(list); item; item = item->next) {
        const char *name = value_id(&vroom->json, item);
        if (name)
            draft_skill(&vroom->draft, skills, name);
    }
}

static Window read_window(Json *json, const Value *pair)
{
    Window window = {0, INFINITY};
    if (!value_as(json, pair, VALUE_LIST) || !pair->count)
        return window;
    if (pair->count == 2)
        window = (Window){value_amount(json, pair->first, 0), value_amount(json, pair->first->next, 0)};
    if (pair->count != 2 || window.open > window.close)
        value_fail(json, pair, "expected [start, end], with the end not before the start");
    return window;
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
    if (!value_members(json, object, CostsKeys, costs.all))
        return;
    type->rates[TERM_FIXED] = value_amount(json, costs.fixed, 0);
    type->rates[TERM_DRIVING] = value_amount(json, costs.per_hour, HOUR) / HOUR;
    type->rates[TERM_SERVICE] = value_amount(json, costs.per_task_hour, 0) / HOUR;
    type->rates[TERM_DISTANCE] = value_amount(json, costs.per_km, 0) / KILOMETRE;
    type->rates[TERM_PAID] = value_amount(json, costs.per_paid_hour, 0) / HOUR;
    type->rates[TERM_WAITING] = value_amount(json, costs.per_wait_hour, 0) / HOUR;
    type->rates[TERM_OVERTIME] = value_amount(json, costs.per_overtime_hour, HARD) / HOUR;
    read_amounts(vroom, costs.overload, type->overload_cost);
    if (vroom->problem->profiles[type->profile].matrices[MATRIX_COST].present) {
        if (type->rates[TERM_DRIVING] != 1)
            value_fail(json, costs.per_hour, "cannot be combined with a matrix of costs");
        if (type->rates[TERM_DISTANCE] > 0 && !vroom->noted_per_km++)
            note("line %d: per_km is ignored, as in VROOM: a matrix of costs replaces it",
                 costs.per_km->line);
        type->rates[TERM_DRIVING] = type->rates[TERM_DISTANCE] = 0;
    }
    for (const Value *member = value_first(object); member; member = member->next)
        for (int i = 0; i < COUNT_OF(EXTRAS) && member->kind != VALUE_NULL; i++) {
            size_t length = strlen(EXTRAS[i].prefix);
            if (strncmp(member->key, EXTRAS[i].prefix, length) == 0 && member->key[length])
                draft_extra(&vroom->draft, type, member->key + length, EXTRAS[i].basis,
                            value_amount(json, member, 0) / EXTRAS[i].per);
        }
}

static void read_ends(Vroom *vroom, const Value *object, const Van *van, VehicleType *type)
{
    bool any = van->end && van->end->kind == VALUE_TEXT && text_is(van->end->text, "any");
    type->start = vroom_place(vroom, van->start, van->start_index);
    type->end = any ? ANY_DEPOT : vroom_place(vroom, van->end, van->end_index);
    type->reload_at = type->start != NONE ? type->start : type->end;
    if (type->reload_at < 0)
        value_fail(&vroom->json, object, "a vehicle needs a \"start\" or an \"end\"");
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

static bool read_vehicle(Vroom *vroom, const Value *object)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    Van van;
    if (!value_members(json, object, VanKeys, van.all) || !refuse(json, van.breaks))
        return false;
    const char *id = read_id(vroom, object, van.id), *crew = value_text(json, van.type, NULL);
    int count = value_whole(json, van.count, 0, MAX_VEHICLES, 1);
    VehicleType *type = id ? draft_vehicles(&vroom->draft, id, count) : NULL;
    if (!type)
        return false;
    problem->numeric_ids &= count <= 1;
    const char *description = value_text(json, van.description, NULL);
    description = description ? draft_keep(&vroom->draft, description) : NULL;
    for (int i = problem->vehicle_count - count; i < problem->vehicle_count; i++)
        problem->vehicles[i].description = description;
    type->profile = vroom_profile(vroom, object);
    type->crew = crew ? names_add(&vroom->crews, crew, vroom->crews.count) : NONE;
    Window shift = read_window(json, van.time_window);
    type->shift_start = shift.open;
    type->shift_end = shift.close;
    type->max_stops = (int)MIN(value_amount(json, van.max_tasks, INFINITY), (double)INT_MAX);
    type->max_driving = value_amount(json, van.max_travel_time, INFINITY);
    type->max_distance = value_amount(json, van.max_distance, INFINITY);
    type->max_duration = value_amount(json, van.max_duration, INFINITY);
    type->max_overtime = value_amount(json, van.max_overtime, 2 * HOUR);
    type->max_trips = value_whole(json, van.trips, 1, INT_MAX, 1);
    type->reload_time = value_amount(json, van.reload, 0);
    memset(type->capacity, 0, (size_t)problem->load_count * sizeof(double));
    read_amounts(vroom, van.capacity, type->capacity);
    if (problem->load_count && !van.capacity)
        note("vehicle %.80s has no capacity while others have, so it carries nothing", id);
    read_skills(vroom, van.skills, &type->skills);
    read_ends(vroom, object, &van, type);
    read_pace(vroom, &van, type);
    read_costs(vroom, van.costs, type);
    return !json->error->status;
}

static void read_task_times(Vroom *vroom, const Job *job, Stop *stop)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    const Value *services = value_as(json, job->service_per_type, VALUE_OBJECT);
    const Value *setups = value_as(json, job->setup_per_type, VALUE_OBJECT);
    stop->task_times.first = problem->task_time_count;
    for (int pass = 0; pass < 2; pass++)
        for (const Value *member = value_first(pass ? setups : services); member; member = member->next) {
            int crew = names_find(&vroom->crews, member->key);
            if (crew == NONE || (pass && value_at(services, member->key)))
                continue;
            TaskTime time = {crew, value_amount(json, value_at(services, member->key), stop->service),
                             value_amount(json, value_at(setups, member->key), stop->setup)};
            APPEND(problem->task_times, problem->task_time_count, vroom->draft.task_time_capacity, time);
            stop->task_times.count++;
        }
}

/* What a failed address search leaves behind: null, [], or null for a coordinate. */
static bool is_empty_location(const Value *job)
{
    const Value *location = value_first(job);
    while (location && !text_is(location->key, "location"))
        location = location->next;
    if (!location || location->kind != VALUE_LIST)
        return location && location->kind == VALUE_NULL;
    const Value *longitude = location->first, *latitude = longitude ? longitude->next : NULL;
    return !longitude || longitude->kind == VALUE_NULL || (latitude && latitude->kind == VALUE_NULL);
}

static bool place_job(Vroom *vroom, const Value *object, const Job *job, Stop *stop)
{
    bool empty = is_empty_location(object);
    const Value *location = empty ? NULL : job->location;
    if (empty && !vroom->indexed) {
        stop->bad_position = true;
        stop->place = draft_place(&vroom->draft, (Place){NAN, 0, 0});
        return true;
    }
    if ((stop->place = vroom_place(vroom, location, job->location_index)) == NONE)
        return value_fail(&vroom->json, object, "a job needs a \"%s\"",
                          vroom->indexed ? "location_index" : "location");
    if (location && vroom->indexed) { /* others may share the index */
        Place own = value_position(&vroom->json, location);
        stop->x = own.x;
        stop->y = own.y;
    }
    return true;
}

static bool read_job(Vroom *vroom, const Value *object)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    Job job;
    int index = problem->stop_count;
    const char *id = value_members(json, object, JobKeys, job.all) ? read_id(vroom, object, job.id) : NULL;
    Stop *stop = id ? draft_stop(&vroom->draft, id) : NULL;
    if (!stop || !place_job(vroom, object, &job, stop))
        return false;
    stop->service = value_amount(json, job.service, 0);
    stop->setup = value_amount(json, job.setup, 0);
    stop->priority = value_whole(json, job.priority, 0, MAX_PRIORITY, 0);
    stop->release = value_amount(json, job.release, 0);
    stop->late_cost = value_amount(json, job.late_cost_per_hour, HARD) / HOUR;
    stop->skill_cost = value_amount(json, job.unmet_skill_cost, HARD);
    stop->unplanned_cost = value_amount(json, job.unplanned_cost, HARD);
    read_amounts(vroom, job.delivery || job.pickup ? job.delivery : job.amount,
                 problem->deliveries + index * problem->load_count);
    read_amounts(vroom, job.pickup, problem->pickups + index * problem->load_count);
    read_skills(vroom, job.skills, &stop->skills);
    read_task_times(vroom, &job, stop);
    const Value *windows = value_as(json, job.time_windows, VALUE_LIST);
    for (const Value *pair = value_first(windows); pair; pair = pair->next)
        draft_window(&vroom->draft, &stop->windows, read_window(json, pair));
    draft_merge_windows(&vroom->draft, &stop->windows);
    const char *pin = value_id(json, job.vehicle), *description = value_text(json, job.description, "");
    problem->cells[index] = *description ? draft_keep(&vroom->draft, description) : "";
    problem->column_count |= *description != '\0';
    return (!pin || draft_pin(&vroom->draft, stop, pin)) && !json->error->status;
}

static bool read_steps(Vroom *vroom, const Value *object, int vehicle, Plan *plan)
{
    Json *json = &vroom->json;
    const Value *steps = value_as(json, value_at(object, "steps"), VALUE_LIST);
    int *visits = ARENA_NEW(&json->arena, int, steps ? steps->count : 0), count = 0;
    for (const Value *item = value_first(steps); item; item = item->next) {
        PlanStep step;
        if (!value_members(json, item, PlanStepKeys, step.all))
            return false;
        const char *type = value_text(json, step.type, ""), *id = value_id(json, step.id);
        if (text_is(type, "reload"))
            visits[count++] = RELOAD;
        else if (!text_among(type, "start job end"))
            return value_fail(json, item, "the type \"%.40s\" is not supported", type);
        else if (text_among(type, "job") &&
                 (!id || (visits[count++] = names_find(&vroom->draft.stop_ids, id)) == NONE))
            return value_fail(json, item, "there is no job \"%.80s\"", id ? id : "");
    }
    if (count && value_whole(json, value_at(object, "count"), 1, 1, 1))
        plan_add_route(plan, vehicle, visits, count);
    return !json->error->status;
}

static bool count_loads(Vroom *vroom, const Value *vehicles, int job_count)
{
    Problem *problem = vroom->problem;
    for (const Value *vehicle = value_first(vehicles); vehicle; vehicle = vehicle->next) {
        const Value *capacity = value_as(&vroom->json, value_at(vehicle, "capacity"), VALUE_LIST);
        if (capacity && capacity->count > MAX_LOADS)
            return value_fail(&vroom->json, capacity, "more than the limit of %d amounts", MAX_LOADS);
        if (capacity && !problem->load_count)
            problem->load_count = capacity->count;
    }
    for (int load = 0; load < problem->load_count; load++)
        problem->load_names[load] = problem->load_count > 1 ? text_numeral(&problem->arena, load + 1) : "";
    problem->deliveries = ARENA_NEW(&problem->arena, double, job_count * problem->load_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, job_count * problem->load_count);
    return !vroom->json.error->status;
}

/* Names the job or vehicle too, because a whole file is often one line. */
static bool read_each(Vroom *vroom, const Value *list, bool (*read)(Vroom *, const Value *))
{
    int index = 0;
    for (const Value *item = value_first(list); item; item = item->next) {
        if (!read(vroom, item))
            return value_blame(&vroom->json, item) ||
                   error_within(vroom->json.error, "%s[%d]", list->key, index);
        index++;
    }
    return true;
}

static bool read_problem(Vroom *vroom, Plan *plan)
{
    static const char *DESCRIPTION[] = {"description"};
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    Top top;
    if (!value_members(json, json->root, TopKeys, top.all) || !refuse(json, top.shipments))
        return false;
    if (!value_as(json, top.jobs, VALUE_LIST) || !value_as(json, top.vehicles, VALUE_LIST))
        return error_input(json->error, "a problem needs \"jobs\" and \"vehicles\"");
    int jobs = top.jobs->count, vehicles = top.vehicles->count;
    draft_open(&vroom->draft, SOURCE_JSON, jobs, vehicles);
    problem->numeric_ids = true;
    problem->column_names = DESCRIPTION;
    problem->cells = ARENA_NEW(&problem->arena, const char *, jobs);
    vroom->matrices = value_as(json, top.matrices, VALUE_OBJECT);
    vroom->matrix = top.matrix;
    if (!vroom_read_profiles(vroom, top.vehicles, jobs) || !count_loads(vroom, top.vehicles, jobs) ||
        !read_each(vroom, top.vehicles, read_vehicle) || !read_each(vroom, top.jobs, read_job))
        return false;
    int type = 0, vehicle = 0;
    for (const Value *object = value_first(top.vehicles); object; object = object->next) {
        while (vehicle < problem->vehicle_count && problem->vehicles[vehicle].type < type)
            vehicle++;
        if (!vroom_check_travel(vroom, object, &problem->types[type++]) ||
            !read_steps(vroom, object, vehicle, plan))
            return false;
    }
    return globe_check(problem, json->error) &&
           (plan_check_shape(problem, plan, json->error) || error_within(json->error, "steps"));
}

bool vroom_read(const Input *input, const ImportOptions *options, Problem *problem, Plan *plan, Error *error)
{
    Vroom vroom = {.draft = {.problem = problem, .error = error}, .problem = problem};
    problem->stretch = detour_of(options);
    bool ok = json_parse(input, &vroom.json, error) && read_problem(&vroom, plan);
    draft_close(&vroom.draft);
    names_free(&vroom.crews);
    json_free(&vroom.json);
    return ok || error_within(error, "%s", input->path);
}
