#include "write/verdict.h"

#include "base/numbers.h"
#include "model/words.h"
#include "write/phrases.h"
#include "write/reasons.h"
#include "write/text.h"

typedef struct {
    FILE *out;
    Arena arena;
    int failures;
} Verdict;

static void fail(Verdict *verdict, const char *text)
{
    text_put_line(verdict->out, "FAIL ", text);
    verdict->failures++;
}

/* A ceiling copied from one of our files, which keep twelve digits, must not fail the same plan. */
static void check_ceiling(Verdict *verdict, const char *name, double value, double ceiling)
{
    if (value > ceiling * (1 + 1e-11) + 1e-9)
        fail(verdict,
             text_format(&verdict->arena, "%s: %s is %s above the ceiling of %s", name,
                         say_number(value).text, say_figure(value - ceiling).text, say_number(ceiling).text));
}

bool write_verdict(FILE *out, const Report *report, Limits limits)
{
    const Problem *problem = report->problem;
    Verdict verdict = {.out = out};
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            if (route->broken >> rule & 1)
                fail(&verdict, report_breach(&verdict.arena, problem, route->vehicle, rule,
                                             route->breaches[rule], false));
    for (int i = 0; report->missed > MAX(limits.unplanned, 0) && i < report->omission_count; i++)
        if (report->omissions[i].counts)
            fail(&verdict, text_format(&verdict.arena, "%s %s is unplanned (%s)", phrase_order(problem),
                                       phrase_options(&verdict.arena, problem, report->omissions[i].stop),
                                       report->omissions[i].reason));
    check_ceiling(&verdict, "cost", report->totals.cost, limits.cost);
    check_ceiling(&verdict, "makespan", report->makespan, limits.makespan);
    if (!verdict.failures)
        fprintf(out, "OK: cost %s, makespan %s, %d unplanned, no broken rule\n",
                say_number(report->totals.cost).text, say_number(report->makespan).text, report->missed);
    arena_free(&verdict.arena);
    return !verdict.failures;
}
