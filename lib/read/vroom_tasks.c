/* JSON's jobs and shipments. */
#include "read/vroom.h"

/* A job has the keys of a task, which is what happens at one place, and those of a request, which is served
 * or left out as one. A shipment is one request with two tasks. */
// clang-format off
#define TASK(X) X(id) X(location) X(location_index) X(service) X(time_windows) X(description) X(setup) \
    X(setup_per_type) X(service_per_type)
#define FURTHER_TASK(X) X(late_cost_per_hour)
#define REQUEST(X) X(delivery) X(pickup) X(amount) X(skills) X(priority)
#define FURTHER_REQUEST(X) X(unmet_skill_cost) X(unplanned_cost) X(vehicle) X(one_of) X(date)
#define JOB(X) TASK(X) REQUEST(X)
#define FURTHER_JOB(X) FURTHER_TASK(X) FURTHER_REQUEST(X) X(release)
#define FURTHER_SHIPMENT(X) FURTHER_REQUEST(X) X(max_ride)
// clang-format on
MEMBERS(Job, JOB, FURTHER_JOB, NULL);
MEMBERS(Task, TASK, FURTHER_TASK, NULL);
MEMBERS(Request, REQUEST, FURTHER_SHIPMENT, NULL);

#define FROM_JOB(key) .key = job.key,

static void read_task_times(Vroom *vroom, const Task *task, Stop *stop)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    const Value *services = value_as(json, task->service_per_type, VALUE_OBJECT);
    const Value *setups = value_as(json, task->setup_per_type, VALUE_OBJECT);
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
static bool is_empty_location(const Value *task)
{
    const Value *location = value_first(task);
    while (location && !text_is(location->key, "location"))
        location = location->next;
    if (!location || location->kind != VALUE_LIST)
        return location && location->kind == VALUE_NULL;
    const Value *longitude = location->first, *latitude = longitude ? longitude->next : NULL;
    return !longitude || longitude->kind == VALUE_NULL || (latitude && latitude->kind == VALUE_NULL);
}

static void place_task(Vroom *vroom, const Value *object, const Task *task, Stop *stop)
{
    bool empty = is_empty_location(object);
    const Value *location = empty ? NULL : task->location;
    if (empty && !vroom->indexed) {
        stop->bad_position = true;
        stop->place = draft_place(&vroom->draft, (Place){NAN, 0, 0});
        return;
    }
    stop->place = vroom_needed_place(vroom, object, location, task->location_index);
    if (location && vroom->indexed) { /* others may share the index */
        Place own = value_position(&vroom->json, location);
        stop->x = own.x;
        stop->y = own.y;
    }
}

/* Adds a stop. Its id need only differ from the others of its kind. */
static bool read_task(Vroom *vroom, const Value *object, const Task *task, StopKind kind)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    const char *id = vroom_id(vroom, object, task->id),
               *description = value_text(json, task->description, "");
    if (!id)
        return false;
    int index = problem->stop_count++;
    Stop *stop = &problem->stops[index];
    *stop = STOP_DEFAULTS;
    stop->id = draft_keep(&vroom->draft, id);
    stop->kind = (int)kind;
    if (names_add(&vroom->stop_ids[kind], stop->id, index) != index)
        return value_fail(json, object, "the id \"%.80s\" is repeated", id);
    place_task(vroom, object, task, stop);
    stop->service = value_amount(json, task->service, 0);
    stop->setup = value_amount(json, task->setup, 0);
    stop->late_cost = value_amount(json, task->late_cost_per_hour, HARD) / HOUR;
    stop->windows = vroom_windows(vroom, task->time_windows);
    read_task_times(vroom, task, stop);
    problem->cells[index] = *description ? draft_keep(&vroom->draft, description) : "";
    problem->column_count |= *description != '\0';
    return !json->error->status;
}

static bool read_request(Vroom *vroom, const Request *request, int index)
{
    Json *json = &vroom->json;
    Stop *stop = &vroom->problem->stops[index];
    stop->priority = value_whole(json, request->priority, 0, MAX_PRIORITY, 0);
    stop->skill_cost = value_amount(json, request->unmet_skill_cost, HARD);
    stop->unplanned_cost = value_amount(json, request->unplanned_cost, HARD);
    vroom_skills(vroom, request->skills, &stop->skills);
    const char *pin = value_id(json, request->vehicle), *group = value_id(json, request->one_of);
    stop->group = group ? draft_group(&vroom->draft, group) : NONE;
    int date = vroom_date(vroom, request->date);
    vroom->days.stops[index] = (Dating){date, .confined = date != NONE, .release_date = NONE};
    return (!pin || draft_pin(&vroom->draft, stop, pin)) && !json->error->status;
}

bool vroom_read_job(Vroom *vroom, const Value *object)
{
    Problem *problem = vroom->problem;
    int index = problem->stop_count;
    Job job;
    if (!READ_MEMBERS(vroom, object, Job, &job) ||
        !read_task(vroom, object, &(Task){TASK(FROM_JOB) FURTHER_TASK(FROM_JOB)}, STOP_JOB))
        return false;
    problem->stops[index].release = value_amount(&vroom->json, job.release, 0);
    vroom_amounts(vroom, job.delivery || job.pickup ? job.delivery : job.amount,
                  problem->deliveries + index * problem->load_count);
    vroom_amounts(vroom, job.pickup, problem->pickups + index * problem->load_count);
    return read_request(vroom, &(Request){REQUEST(FROM_JOB) FURTHER_REQUEST(FROM_JOB)}, index);
}

bool vroom_read_shipment(Vroom *vroom, const Value *object)
{
    Problem *problem = vroom->problem;
    int first = problem->stop_count, loads = problem->load_count;
    Request request;
    Task task;
    if (!READ_MEMBERS(vroom, object, Request, &request))
        return false;
    if (!request.pickup || !request.delivery)
        return value_fail(&vroom->json, object, "a shipment needs a \"pickup\" and a \"delivery\"");
    if (!READ_MEMBERS(vroom, request.pickup, Task, &task) ||
        !read_task(vroom, request.pickup, &task, STOP_PICKUP) ||
        !READ_MEMBERS(vroom, request.delivery, Task, &task) ||
        !read_task(vroom, request.delivery, &task, STOP_DELIVERY) || !read_request(vroom, &request, first))
        return false;
    vroom_amounts(vroom, request.amount, problem->pickups + first * loads);
    COPY(problem->deliveries + (first + 1) * loads, problem->pickups + first * loads, loads);

    /* VROOM counts the priority at both tasks. A price is paid once, at the pickup. */
    Stop *pickup = &problem->stops[first], *delivery = pickup + 1;
    pickup->partner = first + 1;
    delivery->partner = first;
    vroom->days.stops[first + 1] = vroom->days.stops[first];
    delivery->priority = pickup->priority;
    delivery->skills = pickup->skills;
    delivery->pin = pickup->pin;
    delivery->group = pickup->group;
    delivery->skill_cost = pickup->skill_cost == HARD ? HARD : 0;
    delivery->unplanned_cost = pickup->unplanned_cost == HARD ? HARD : 0;
    delivery->max_ride = value_amount(&vroom->json, request.max_ride, INFINITY);
    return !vroom->json.error->status;
}
