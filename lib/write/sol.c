/* CVRPLIB's solution format. */
#include "write/text.h"
#include "write/words.h"
#include "write/writers.h"

/* Other inputs have no nodes, so their stops count from 1 and the depot is 0. */
static int node(const Problem *problem, int visit, int place)
{
    return problem->source == SOURCE_VRPLIB ? place : visit + 1;
}

void write_sol(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++) {
        fprintf(out, "Route #%d:", route->vehicle + 1);
        for (int i = 1; i + 1 < route->step_count; i++)
            fprintf(out, " %d", node(problem, route->steps[i].visit, route->steps[i].place));
        fputc('\n', out);
    }
    fprintf(out, "Cost %s\n", say_number(report->totals.cost).text);
    if (problem->objective == OBJECTIVE_MAKESPAN)
        fprintf(out, "Makespan %s\n", say_number(report->makespan).text);
    for (int i = 0; i < report->omission_count; i++) {
        int stop = report->omissions[i].stop;
        fprintf(out, "Unplanned %d: ", node(problem, stop, problem->stops[stop].place));
        text_put(out, report->omissions[i].reason);
        fputc('\n', out);
    }
}
