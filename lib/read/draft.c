#include "read/draft.h"

#include <stdlib.h>

#include "base/numbers.h"

void draft_open(Draft *draft, Source source, int stops, int types)
{
    Problem *problem = draft->problem;
    problem->source = (int)source;
    draft->stop_capacity = stops;
    names_reserve(&draft->stop_ids, stops);
    problem->stops = ARENA_NEW(&problem->arena, Stop, stops);
    problem->types = ARENA_NEW(&problem->arena, VehicleType, types);
    problem->extras = ARENA_NEW(&problem->arena, Extra, MAX_EXTRAS);
    problem->load_names = ARENA_NEW(&problem->arena, const char *, MAX_LOADS);
    problem->profiles = ARENA_NEW(&problem->arena, Profile, MAX_PROFILES);
}

static void *move_to_arena(Arena *arena, void *list, int count, size_t size)
{
    void *copy = memory_copy(arena_new(arena, (size_t)count, size), list, (size_t)count * size);
    free(list);
    return copy;
}

#define KEEP(list, count) \
    (problem->list = move_to_arena(&problem->arena, problem->list, problem->count, sizeof *problem->list))

void draft_close(Draft *draft)
{
    Problem *problem = draft->problem;
    KEEP(vehicles, vehicle_count);
    KEEP(windows, window_count);
    KEEP(skills, skill_count);
    KEEP(skill_names, skill_name_count);
    KEEP(task_times, task_time_count);
    KEEP(site_lists, site_list_count);
    names_free(&draft->type_ids);
    names_free(&draft->site_ids);
    names_free(&draft->group_names);
    names_free(&draft->stop_ids);
    names_free(&draft->skill_names);
    names_free(&draft->positions);
    names_free(&draft->fleet_names);
    free(draft->pins);
    arena_free(&draft->scratch);
}

const char *draft_keep(Draft *draft, const char *text)
{
    return arena_string(&draft->problem->arena, text);
}

int draft_place(Draft *draft, Place place)
{
    Problem *problem = draft->problem;
    Place *next = &problem->places[problem->place_count];
    *next = place;
    int index = names_add_bytes(&draft->positions, next, sizeof place, problem->place_count);
    problem->place_count += index == problem->place_count;
    return index;
}

Stop *draft_stop(Draft *draft, const char *id)
{
    Problem *problem = draft->problem;
    Stop *stop = &problem->stops[problem->stop_count];
    *stop = STOP_DEFAULTS;
    stop->id = draft_keep(draft, id);
    if (names_add(&draft->stop_ids, stop->id, problem->stop_count) != problem->stop_count) {
        error_input(draft->error, "the id \"%.80s\" is repeated", id);
        return NULL;
    }
    problem->stop_count++;
    return stop;
}

static bool name_vehicles(Draft *draft, const char *name, int count)
{
    if (names_add(&draft->fleet_names, text_fold(&draft->scratch, name), draft->pin_count) !=
        draft->pin_count)
        return error_input(draft->error, "the id \"%.80s\" is repeated", name);
    APPEND(draft->pins, draft->pin_count, draft->pin_capacity, (Span){draft->problem->vehicle_count, count});
    return true;
}

VehicleType *draft_vehicles(Draft *draft, const char *id, int count)
{
    enum { MAX_NUMBERED_ID = 200 }; /* it is copied for each vehicle */
    Problem *problem = draft->problem;
    if (count > MAX_VEHICLES - problem->vehicle_count)
        error_input(draft->error, "more than the limit of %d vehicles", MAX_VEHICLES);
    if (count > 1 && strlen(id) > MAX_NUMBERED_ID)
        error_input(draft->error, "the id is longer than the limit of %d bytes", MAX_NUMBERED_ID);
    if (draft->error->status || (count != 1 && !name_vehicles(draft, id, count)))
        return NULL;
    for (int i = 1; i <= count; i++) {
        const char *name = count == 1 ? draft_keep(draft, id) : text_format(&problem->arena, "%s-%d", id, i);
        if (!name_vehicles(draft, name, 1))
            return NULL;
        APPEND(problem->vehicles, problem->vehicle_count, draft->vehicle_capacity,
               (Vehicle){.id = name, .type = problem->type_count});
    }
    problem->types[problem->type_count] = TYPE_DEFAULTS;
    return &problem->types[problem->type_count++];
}

Site *draft_site(Draft *draft, const char *id)
{
    Problem *problem = draft->problem;
    if (text_among(id, "home any open"))
        error_input(draft->error, "\"%s\" is a word of ours in end and reload_at; give the site another id",
                    id);
    else if (problem->site_count == MAX_SITES)
        error_input(draft->error, "more than the limit of %d sites", MAX_SITES);
    else if (names_add(&draft->site_ids, text_fold(&draft->scratch, id), problem->site_count) !=
             problem->site_count)
        error_input(draft->error, "the id \"%.80s\" is repeated", id);
    if (draft->error->status)
        return NULL;
    problem->sites[problem->site_count] = (Site){.id = draft_keep(draft, id)};
    return &problem->sites[problem->site_count++];
}

int draft_find_site(Draft *draft, const char *id)
{
    return names_find(&draft->site_ids, text_fold(&draft->scratch, id));
}

/* The lists begin with one of all sites, which the types that reload at any can share. */
bool draft_reload_at(Draft *draft, VehicleType *type, const char *name)
{
    Problem *problem = draft->problem;
    for (int site = problem->site_list_count; site < problem->site_count; site++)
        APPEND(problem->site_lists, problem->site_list_count, draft->site_list_capacity, site);
    Span *sites = &type->reload_sites;
    if (text_among(name, "any"))
        *sites = (Span){0, problem->site_count};
    if (text_among(name, "home any")) {
        type->reload_at = type->start;
        return true;
    }
    int site = draft_find_site(draft, name);
    if (site == NONE)
        return error_input(draft->error, "there is no site \"%.80s\"", name);
    for (int i = 0; i < sites->count; i++)
        if (problem->site_lists[sites->first + i] == site)
            return true;
    sites->first = problem->site_list_count - sites->count++;
    APPEND(problem->site_lists, problem->site_list_count, draft->site_list_capacity, site);
    return true;
}

int draft_group(Draft *draft, const char *name)
{
    return names_add(&draft->group_names, text_fold(&draft->scratch, name), draft->group_names.count);
}

bool draft_skill(Draft *draft, Span *skills, const char *name)
{
    Problem *problem = draft->problem;
    int skill = names_find(&draft->skill_names, name);
    if (skill == NONE) {
        if (problem->skill_name_count == MAX_SKILLS)
            return error_input(draft->error, "more than the limit of %d skills", MAX_SKILLS);
        name = draft_keep(draft, name);
        skill = names_add(&draft->skill_names, name, problem->skill_name_count);
        APPEND(problem->skill_names, problem->skill_name_count, draft->skill_name_capacity, name);
    }
    enum { FEW = 64 }; /* a longer list is not searched for repeats, which do no harm */
    for (int i = 0; i < MIN(skills->count, FEW); i++)
        if (problem->skills[skills->first + i] == skill)
            return true;
    if (skills->first + skills->count < problem->skill_count) {
        if (skills->count > FEW)
            return error_input(draft->error, "more than the limit of %d skills for an order of several lines",
                               FEW);
        for (int i = 0; i < skills->count; i++)
            APPEND(problem->skills, problem->skill_count, draft->skill_capacity,
                   problem->skills[skills->first + i]);
    }
    skills->first = problem->skill_count - skills->count++;
    APPEND(problem->skills, problem->skill_count, draft->skill_capacity, skill);
    return true;
}

void draft_window(Draft *draft, Span *windows, Window window)
{
    Problem *problem = draft->problem;
    windows->first = problem->window_count - windows->count++;
    APPEND(problem->windows, problem->window_count, draft->window_capacity, window);
}

int window_compare(const void *left, const void *right)
{
    const Window *a = left, *b = right;
    return a->open != b->open ? COMPARE(a->open, b->open) : COMPARE(a->close, b->close);
}

void draft_merge_windows(Draft *draft, Span *span)
{
    if (span->count < 2)
        return;
    Window *windows = draft->problem->windows + span->first, *last = windows;
    qsort(windows, (size_t)span->count, sizeof *windows, window_compare);
    for (int i = 1; i < span->count; i++) {
        if (windows[i].open <= last->close)
            last->close = MAX(last->close, windows[i].close);
        else
            *++last = windows[i];
    }
    span->count = (int)(last - windows) + 1;
    draft->problem->window_count = span->first + span->count;
}

bool draft_pin(Draft *draft, Stop *stop, const char *name)
{
    int pin = names_find(&draft->fleet_names, text_fold(&draft->scratch, name));
    if (pin != NONE && draft->pins[pin].count) {
        stop->pin = draft->pins[pin];
        return true;
    }
    if (!draft->under_way)
        return error_input(draft->error, "the fleet has no vehicle \"%.80s\"", name);
    Problem *problem = draft->problem;
    if (!problem->lost_pins)
        problem->lost_pins = ARENA_NEW(&problem->arena, const char *, draft->stop_capacity);
    problem->lost_pins[stop - problem->stops] = draft_keep(draft, name);
    return true;
}

bool draft_extra(Draft *draft, VehicleType *type, const char *name, Term basis, double rate)
{
    Problem *problem = draft->problem;
    int extra = 0;
    while (extra < problem->extra_count &&
           (problem->extras[extra].basis != (int)basis || !text_is(problem->extras[extra].name, name)))
        extra++;
    if (extra == MAX_EXTRAS)
        return error_input(draft->error, "more than the limit of %d named costs", MAX_EXTRAS);
    if (extra == problem->extra_count)
        problem->extras[problem->extra_count++] = (Extra){draft_keep(draft, name), (int)basis};
    type->extra_rates[extra] = rate;
    return true;
}

Window night_of(const Problem *problem)
{
    Window night = {INFINITY, 0};
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        double end = type->shift_end < INFINITY ? type->shift_end : type->shift_start + type->max_duration;
        night.open = MIN(night.open, type->shift_start);
        night.close = end < INFINITY ? MAX(night.close, end) : night.close;
    }
    return night;
}
