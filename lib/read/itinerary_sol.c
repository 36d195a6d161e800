/* A stored plan as a .sol. */
#include <stdlib.h>

#include "read/matcher.h"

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
                       : matcher_vehicle(matcher, text_format(&matcher->scratch, "#%ld", number), NONE);
    if (!matcher_begin_route(matcher, call.vehicle, line))
        return false;
    for (at = end + 1; *(at += strspn(at, " \t")); at = end) {
        number = strtol(at, &end, 10);
        if (number < -matcher->problem->site_count || number > MAX_PLACES || !strchr(" \t", *end))
            return error_input(matcher->error, "line %d: \"%.20s\" is not a stop's number", line, at);
        call.stop = number < 0 ? (Visit)number - 1
                    : number < nodes
                        ? visit_of_node[number]
                        : matcher_lose_stop(matcher, text_numeral(&matcher->scratch, (int)number));
        if (number < nodes && !is_stop(call.stop)) {
            call.trip++;
            call.reload = call.stop;
        } else if (!matcher_add(matcher, STEP_STOP, call, 0, line))
            return false;
    }
    return true;
}

bool itinerary_read_sol(Matcher *matcher, const Input *input)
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
