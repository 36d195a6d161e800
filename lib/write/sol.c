/* CVRPLIB's solution format. */
#include <string.h>

#include "model/words.h"
#include "write/text.h"
#include "write/writers.h"

/* Only a VRPLIB file numbers its nodes. Else stops count from 1, the depot is 0, and sites count from -1. */
static int node(const Problem *problem, Visit visit, int place)
{
    return problem->source == SOURCE_VRPLIB ? place : visit + 1;
}

/* A re-plan may have given a vehicle its own copy of a site, which has the number of the original. */
static Visit visit_of(const Problem *problem, const Step *step)
{
    int site = step->site == NONE ? NONE : 0;
    while (site < step->site && strcmp(problem->sites[site].id, problem->sites[step->site].id) != 0)
        site++;
    return step->kind == STEP_STOP ? step->visit : reload_at_site(site);
}

void write_sol(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++) {
        fprintf(out, "Route #%d:", route->vehicle + 1);
        for (const Step *step = route->steps; step < route->steps + route->step_count; step++)
            if (step->kind == STEP_STOP || step->kind == STEP_RELOAD)
                fprintf(out, " %d", node(problem, visit_of(problem, step), step->place));
        fputc('\n', out);
    }
    fprintf(out, "Cost %s\n", say_number(report->totals.cost).text);
    if (problem->objective == OBJECTIVE_MAKESPAN)
        fprintf(out, "Makespan %s\n", say_number(report->makespan).text);
    for (int i = 0; i < report->omission_count; i++) {
        int stop = report->omissions[i].stop;
        fprintf(out, "Unplanned %d: ", node(problem, stop, problem->stops[stop].place));
        text_put_line(out, "", report->omissions[i].reason);
    }
}
