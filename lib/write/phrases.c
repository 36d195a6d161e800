#include "write/phrases.h"

const char *phrase_order(const Problem *problem)
{
    return problem->exact->uses.pairs ? "order" : "stop";
}

Word phrase_unplanned(const Report *report)
{
    Word word;
    snprintf(word.text, sizeof word.text, "%d %s%s unplanned", report->missed, phrase_order(report->problem),
             plural(report->missed));
    return word;
}

const char *phrase_options(Arena *arena, const Problem *problem, int stop)
{
    int own = request_of(problem, stop), others = 0;
    for (int next = request_next_option(problem, own); next != own; next = request_next_option(problem, next))
        others++;
    const char *id = problem->stops[stop].id;
    return others > 1 ? text_format(arena, "%s or one of its %d alternatives", id, others)
           : others ? text_format(arena, "%s or %s", id, problem->stops[request_next_option(problem, own)].id)
                    : id;
}

const char *phrase_aim(Arena *arena, const Report *report)
{
    const Problem *problem = report->problem;
    Word longest = say_duration(problem, report->makespan);
    const char *aim = "";
    if (problem->objective == OBJECTIVE_VEHICLES)
        aim = text_format(arena, "Fewest vehicles found: %d of %d%s", report->route_count,
                          problem->vehicle_count, report->day_count > 1 ? ", counting each once a day" : "");
    if (problem->balanced)
        return text_format(
            arena, "%s%sBalanced: the longest day is %s, for at most %s%% more than the cheapest plan found",
            aim, *aim ? ". " : "", longest.text, say_figure(100 * problem->balance).text);
    if (problem->objective != OBJECTIVE_MAKESPAN)
        return aim;
    if (report->makespan <= report->bound * (1 + 1e-9))
        return text_format(arena, "Makespan %s, which meets the lower bound", longest.text);
    return text_format(arena, "Makespan %s; the lower bound is %s", longest.text,
                       say_duration(problem, report->bound).text);
}

static const char *phrase_break(Arena *arena, const Problem *problem, const Step *step)
{
    const Step *from = step, *to = step;
    while (from->kind == STEP_BREAK)
        from--;
    while (to->kind == STEP_BREAK)
        to++;
    const char *name = step->pause == NONE ? "" : problem->breaks[step->pause].description;
    const char *where = from->driving == to->driving     ? ""
                        : step->driving == from->driving ? " before driving on"
                        : step->driving == to->driving   ? " on arrival"
                                                         : " on the way";
    return text_format(arena, "Break of %s%s%s%s", say_duration(problem, step->service).text, where,
                       *name ? ": " : "", name);
}

/* By what goes off and what comes aboard. */
static const char *reload_verb(const Problem *problem, const Step *step)
{
    bool unloads = false, loads = false;
    for (int load = 0; load < problem->load_count; load++) {
        unloads |= step[-1].load[load] > 0;
        loads |= step->load[load] > 0;
    }
    return !unloads ? "Reload" : loads ? "Unload and reload" : "Unload";
}

const char *phrase_step(Arena *arena, const Problem *problem, const Step *step)
{
    if (step->kind == STEP_BREAK)
        return phrase_break(arena, problem, step);
    if (step->place == NONE)
        return step->kind == STEP_START ? "Start" : "End";
    const Site *site = step_site(problem, step);
    const char *where = site ? site->id : "the depot";
    if (step->kind == STEP_START)
        return text_format(arena, "Leave %s", where);
    const char *verb = step->kind == STEP_END      ? "End"
                       : step->kind == STEP_UNLOAD ? "Unload"
                                                   : reload_verb(problem, step);
    return text_format(arena, "%s at %s", verb, where);
}
