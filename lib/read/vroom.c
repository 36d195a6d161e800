/* The input of VROOM 1.15, with further keys for what it lacks. */
#include "read/vroom.h"

#include <stdlib.h>

#include "base/numbers.h"

/* `options` is for vroom-express, which leaves it in the file that it hands on. */
#define TOP(X) X(jobs) X(shipments) X(vehicles) X(matrices) X(matrix) X(options)
#define FURTHER_TOP(X) X(sites)
MEMBERS(Top, TOP, FURTHER_TOP, NULL);

const char *vroom_id(Vroom *vroom, const Value *object, const Value *id)
{
    if (!id)
        value_fail(&vroom->json, object, "an \"id\" is missing");
    else
        vroom->problem->numeric_ids &= id->kind == VALUE_NUMBER;
    return value_id(&vroom->json, id);
}

void vroom_amounts(Vroom *vroom, const Value *list, double *amounts)
{
    if (!value_as(&vroom->json, list, VALUE_LIST) || !list->count || !vroom->problem->type_count)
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

void vroom_skills(Vroom *vroom, const Value *list, Span *skills)
{
    list = value_as(&vroom->json, list, VALUE_LIST);
    for (const Value *item = value_first(list); item; item = item->next) {
        const char *name = value_id(&vroom->json, item);
        if (name)
            draft_skill(&vroom->draft, skills, name);
    }
}

Window vroom_window(Json *json, const Value *pair)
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

Span vroom_windows(Vroom *vroom, const Value *list)
{
    Span windows = {0};
    for (const Value *pair = value_first(value_as(&vroom->json, list, VALUE_LIST)); pair; pair = pair->next)
        draft_window(&vroom->draft, &windows, vroom_window(&vroom->json, pair));
    draft_merge_windows(&vroom->draft, &windows);
    return windows;
}

int vroom_date(Vroom *vroom, const Value *value)
{
    Json *json = &vroom->json;
    const char *text = value ? text_fold(&json->arena, value_text(json, value, "")) : "";
    TypedDate date = {NONE, NONE};
    if (*text &&
        (text[typed_date(text, &date)] || date.day_first == NONE || date.day_first != date.month_first))
        value_fail(json, value, "\"%.40s\" is not a date such as 2027-01-04", text);
    if (*text && !vroom->dated)
        vroom->dated = value;
    return json->error->status ? NONE : date.day_first;
}

static bool count_loads(Vroom *vroom, const Value *vehicles, int stop_count)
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
    problem->deliveries = ARENA_NEW(&problem->arena, double, stop_count * problem->load_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, stop_count * problem->load_count);
    return !vroom->json.error->status;
}

/* Names the item too, because a whole file is often one line. */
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

static int count_items(Json *json, const Value *list)
{
    return value_as(json, list, VALUE_LIST) ? (int)list->count : 0;
}

static bool make_room(Vroom *vroom, const Top *top)
{
    static const char *DESCRIPTION[] = {"description"};
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    if (!top->vehicles || !(top->jobs || top->shipments))
        return error_input(json->error, "a problem needs \"vehicles\", and \"jobs\" or \"shipments\"");
    int stops = count_items(json, top->jobs) + 2 * count_items(json, top->shipments);
    int types = count_items(json, top->vehicles), sites = count_items(json, top->sites);
    if (stops > MAX_STOPS)
        value_fail(json, top->shipments, "more than the limit of %d stops, at two a shipment", MAX_STOPS);
    if (sites > MAX_SITES)
        value_fail(json, top->sites, "more than the limit of %d sites", MAX_SITES);
    if (json->error->status)
        return false;
    draft_open(&vroom->draft, SOURCE_JSON, stops, types);
    vroom->days = days_open(&vroom->draft, stops, sites, types);
    names_reserve(&vroom->stop_ids[STOP_JOB], count_items(json, top->jobs));
    problem->numeric_ids = true;
    problem->column_names = DESCRIPTION;
    problem->cells = ARENA_NEW(&problem->arena, const char *, stops);
    problem->sites = ARENA_NEW(&problem->arena, Site, sites);
    vroom->matrices = value_as(json, top->matrices, VALUE_OBJECT);
    vroom->matrix = top->matrix;
    return vroom_read_profiles(vroom, top->vehicles, stops + sites) &&
           count_loads(vroom, top->vehicles, stops);
}

/* The latest time at which a window or a shift opens. */
static double last_opening(const Problem *problem)
{
    double last = 0;
    for (int i = 0; i < problem->window_count; i++)
        last = MAX(last, problem->windows[i].open);
    for (int i = 0; i < problem->type_count; i++)
        last = MAX(last, problem->types[i].shift_start);
    return last;
}

static bool spread_days(Vroom *vroom)
{
    Problem *problem = vroom->problem;
    problem->breaks = ARENA_NEW(&problem->arena, Break, problem->break_count = vroom->breaks.count);
    COPY(problem->breaks, vroom->breaks.items, problem->break_count);
    if (vroom->dated && last_opening(problem) > MAX_DAYS * DAY)
        return value_fail(&vroom->json, vroom->dated,
                          "with dates, times count from midnight, but these look like timestamps");
    return days_spread(&vroom->days);
}

static bool read_problem(Vroom *vroom, GivenSteps *steps, Plan *plan)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    Top top;
    if (!READ_MEMBERS(vroom, json->root, Top, &top) || !make_room(vroom, &top) ||
        !read_each(vroom, top.sites, vroom_read_site) ||
        !read_each(vroom, top.vehicles, vroom_read_vehicle) || !read_each(vroom, top.jobs, vroom_read_job) ||
        !read_each(vroom, top.shipments, vroom_read_shipment))
        return false;
    const VehicleType *type = problem->types;
    for (const Value *object = value_first(top.vehicles); object; object = object->next)
        if (!vroom_check_travel(vroom, object, type++))
            return false;
    Vehicle *read =
        ARENA_CLONE(&json->arena, problem->vehicles, problem->vehicle_count, problem->vehicle_count);
    if (!spread_days(vroom) || !vroom_read_steps(vroom, top.vehicles, read, steps))
        return false;
    given_steps_plan(steps, plan);
    return globe_check(problem, json->error) &&
           (plan_check_shape(problem, plan, json->error) || error_within(json->error, "steps"));
}

static bool read_input(Vroom *vroom, const Input *input, GivenSteps *steps, Plan *plan, Error *error)
{
    vroom->draft.problem = vroom->problem;
    vroom->draft.error = error;
    bool parsed = json_parse(input, &vroom->json, error);
    vroom->json.allows_slips = vroom->plain;
    bool ok = parsed && read_problem(vroom, steps, plan);
    draft_close(&vroom->draft);
    names_free(&vroom->crews);
    for (int kind = 0; kind < STOP_KIND_COUNT; kind++)
        names_free(&vroom->stop_ids[kind]);
    free(vroom->breaks.items);
    json_free(&vroom->json);
    return ok;
}

bool vroom_read(const Input *input, const ImportOptions *options, Problem *problem, Plan *plan, Error *error)
{
    GivenSteps steps = {0};
    problem->stretch = detour_of(options);
    bool ok = read_input(&(Vroom){.problem = problem, .draft.under_way = options->start && options->now},
                         input, &steps, plan, error);
    free(steps.items);
    return ok || error_within(error, "%s", input->path);
}

bool vroom_request_read(const Input *input, VroomRequest *request, Error *error)
{
    request->problem = (Problem){.name = "request", .stretch = detour_of(&IMPORT_DEFAULTS)};
    Vroom vroom = {.problem = &request->problem, .plain = true};
    bool ok = read_input(&vroom, input, &request->steps, &request->plan, error);
    request->indexed = vroom.indexed;
    request->located = !vroom.unplaced && !vroom.off_globe;
    return ok;
}

void vroom_request_free(VroomRequest *request)
{
    problem_free(&request->problem);
    plan_free(&request->plan);
    free(request->steps.items);
    *request = (VroomRequest){0};
}
