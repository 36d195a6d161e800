#include "pipeline/display.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

void display_update(Display *display, Standing standing)
{
    if (!display->live || standing.seconds < display->next)
        return;
    display->next = standing.seconds + 0.1;
    display->shown = true;
    char problem[64] = "", makespan[64] = "", kept[64] = "", line[400];
    const Envelope *best = standing.best;
    if (standing.problem_count > 1)
        snprintf(problem, sizeof problem, "  problem %d of %d", standing.problem + 1, standing.problem_count);
    if (!isnan(best->makespan))
        snprintf(makespan, sizeof makespan, "  makespan %.9g", best->makespan);
    if (standing.kept >= 0)
        snprintf(kept, sizeof kept, "  %lld records", (long long)standing.kept);
    snprintf(line, sizeof line, "%.1f s  %3.0f%%%s%s%s  cost %.9g  %d routes  %d unplanned", standing.seconds,
             100 * (standing.problem + standing.progress) / standing.problem_count, problem, kept, makespan,
             best->cost, best->routes, best->unplanned);
    /* A line that wrapped could not be overwritten. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K\r", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
}

void display_clear(Display *display)
{
    if (display->shown)
        fputs("\r\033[K", stderr);
    display->shown = false;
}

static void print_share(const char *name, double seconds, double total, long kilobytes)
{
    fprintf(stderr, "%-20s %9.3f %6.1f%% %9.1f\n", name, seconds, 100 * seconds / total,
            (double)kilobytes / 1024);
}

void display_profile(const Pipeline *pipeline)
{
    const Section *end = pipeline->sections + SECTION_COUNT;
    double own = (double)clock() / CLOCKS_PER_SEC, total = own;
    for (const Section *section = pipeline->sections; section < end; section++)
        for (int i = 0; i < section->count; i++)
            total += section->commands[i].cpu_seconds;
    fprintf(stderr, "%-20s %9s %7s %9s\n", "stage", "CPU s", "share", "peak MB");
    for (const Section *section = pipeline->sections; section < end; section++)
        for (int i = 0; i < section->count; i++) {
            const Command *command = &section->commands[i];
            if (command->peak_kilobytes)
                print_share(section == pipeline->sections ? "(preflight)" : basename(command->arguments[0]),
                            command->cpu_seconds, total, command->peak_kilobytes);
        }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    print_share("vrp-run", own, total, usage.ru_maxrss);
}
