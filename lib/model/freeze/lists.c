/* Additions to the lists of a finished problem, which live in its arena. */
#include "model/freeze/freezer.h"

#define ADD(problem, list, count, room, item)                                                   \
    do {                                                                                        \
        if ((problem)->count >= (room))                                                         \
            (problem)->list = ARENA_CLONE(&(problem)->arena, (problem)->list, (problem)->count, \
                                          (room) = 2 * (problem)->count + 8);                   \
        (problem)->list[(problem)->count++] = (item);                                           \
    } while (0)

void lists_open(Freezer *freezer, int more_vehicles)
{
    Problem *problem = freezer->problem;
    Arena *arena = &problem->arena;
    int types = problem->type_count, vehicles = problem->vehicle_count;
    problem->types = ARENA_CLONE(arena, problem->types, types, types + more_vehicles);
    problem->vehicles = ARENA_CLONE(arena, problem->vehicles, vehicles, vehicles + more_vehicles);
}

Span lists_window(Freezer *freezer, Window window)
{
    ADD(freezer->problem, windows, window_count, freezer->window_room, window);
    return (Span){freezer->problem->window_count - 1, 1};
}

void lists_open_no_earlier(Freezer *freezer, Span *windows, double time)
{
    Span old = *windows;
    *windows = (Span){freezer->problem->window_count, 0};
    for (int i = 0; i < MAX(old.count, 1); i++) {
        Window window = old.count ? freezer->problem->windows[old.first + i] : (Window){0, INFINITY};
        window.open = CLAMP(MIN(time, MAX_MAGNITUDE), window.open, window.close);
        if (window.close >= time || i >= old.count - 1)
            windows->count += lists_window(freezer, window).count;
    }
}

void lists_admit(Freezer *freezer, Span *windows, double from, double to)
{
    Span old = *windows;
    double open = timetable_window(freezer->problem, old, from).open;
    windows->first = freezer->problem->window_count;
    for (int i = 0; i < old.count; i++) {
        Window window = freezer->problem->windows[old.first + i];
        if (window.open == open)
            window.open = MIN(open, from);
        if (i == old.count - 1)
            window.close = MAX(window.close, MIN(to, MAX_MAGNITUDE));
        lists_window(freezer, window);
    }
}

void lists_add_break(Freezer *freezer, Span *breaks, Break pause)
{
    if (breaks->count == MAX_BREAKS)
        return;
    ADD(freezer->problem, breaks, break_count, freezer->break_room, pause);
    breaks->first = freezer->problem->break_count - ++breaks->count;
}

/* Gives the type's list one more site, and takes `without` off it. */
static void list_site(Freezer *freezer, VehicleType *type, int site, int without)
{
    Problem *problem = freezer->problem;
    Span old = type->reload_sites;
    int first = problem->site_list_count;
    for (int i = 0; i <= old.count; i++) {
        int listed = i < old.count ? problem->site_lists[old.first + i] : site;
        if (listed != without)
            ADD(problem, site_lists, site_list_count, freezer->site_list_room, listed);
    }
    type->reload_sites = (Span){first, problem->site_list_count - first};
}

void lists_allow_reload(Freezer *freezer, int vehicle, Visit reload)
{
    VehicleType *type = own_type(freezer, vehicle);
    if (visit_is_reload_of(freezer->problem, freezer->problem->vehicles[vehicle].type, reload))
        return;
    if (reload == RELOAD)
        type->reload_at = type->start != NONE ? type->start : MAX(type->end, 0);
    else
        list_site(freezer, type, site_of_reload(reload), NONE);
}

void lists_keep_reloads(Freezer *freezer, const Route *route, Visit also)
{
    VehicleType *type = own_type(freezer, route->vehicle);
    bool home = also == RELOAD;
    type->reload_sites.count = 0;
    for (int i = 0; i <= route->count; i++) {
        Visit visit = i < route->count ? route->visits[i] : also;
        home |= visit == RELOAD;
        if (visit < RELOAD)
            lists_allow_reload(freezer, route->vehicle, visit);
    }
    type->reload_at = home ? type->reload_at : NONE;
}

static void replace(Visit *visits, int count, Visit old, Visit new)
{
    for (int i = 0; i < count; i++)
        visits[i] = visits[i] == old ? new : visits[i];
}

Site *lists_own_site(Freezer *freezer, Route *route, int site)
{
    Problem *problem = freezer->problem;
    Site copy = problem->sites[site];
    ADD(problem, sites, site_count, freezer->site_room, copy);
    int own = problem->site_count - 1;
    list_site(freezer, own_type(freezer, route->vehicle), own, site);
    replace(route->visits, route->count, reload_at_site(site), reload_at_site(own));
    replace(problem->begun + problem->vehicles[route->vehicle].begun.first, route->count,
            reload_at_site(site), reload_at_site(own));
    return &problem->sites[own];
}
