#include "pipeline/display.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "pipeline/signals.h"

static const double SECONDS_BETWEEN_DRAWS = 0.1;

static double rounded(double figure)
{
    double scale = fabs(figure) < 100 ? 1e4 : 1e2;
    return round(figure * scale) / scale;
}

void display_begin(Display *display)
{
    snprintf(display->text, sizeof display->text, "reading, and making a first plan");
    display->next = clock_seconds() + SECONDS_BETWEEN_DRAWS;
}

void display_update(Display *display, Standing standing)
{
    if (!display->live)
        return;
    char problem[64] = "", makespan[64] = "", kept[64] = "";
    const Envelope *best = standing.best;
    if (standing.problem_count > 1)
        snprintf(problem, sizeof problem, "  problem %d of %d", standing.problem + 1, standing.problem_count);
    if (!isnan(best->makespan))
        snprintf(makespan, sizeof makespan, "  makespan %.12g", rounded(best->makespan));
    if (standing.kept >= 0)
        snprintf(kept, sizeof kept, "  %lld records", (long long)standing.kept);
    snprintf(display->text, sizeof display->text, "%3.0f%%%s%s%s  cost %.12g  %d route%s  %d unplanned",
             100 * (standing.problem + standing.progress) / standing.problem_count, problem, kept, makespan,
             rounded(best->cost), best->routes, best->routes == 1 ? "" : "s", best->unplanned);
}

double display_draw(Display *display)
{
    if (!display->live || !*display->text)
        return INFINITY;
    double now = clock_seconds();
    if (now < display->next)
        return display->next;
    char line[sizeof display->text + 32];
    snprintf(line, sizeof line, "%.1f s  %s", now - display->began, display->text);
    /* A line that wrapped could not be overwritten. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K\r", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
    display->shown = true;
    return display->next = now + SECONDS_BETWEEN_DRAWS;
}

void display_clear(Display *display)
{
    if (display->shown)
        fputs("\r\033[K", stderr);
    display->shown = false;
    *display->text = '\0';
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
