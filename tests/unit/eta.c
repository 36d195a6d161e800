/* The times of plan mode, against trying every whole time for every step. */
#include "vroom/eta.h"
#include "base/random.h"
#include "check.h"

enum { MOST_STEPS = 6, LAST_EDGE = 14, HORIZON = 40 };

typedef struct {
    Eta etas[MOST_STEPS];
    Window windows[MOST_STEPS][2];
    int count;
} Route;

static void draw_route(Random *random, Route *route)
{
    route->count = 3 + random_below(random, MOST_STEPS - 2);
    for (int i = 0; i < route->count; i++) {
        bool is_break = i > 0 && i + 1 < route->count && random_below(random, 2);
        int open = random_below(random, LAST_EDGE - 6), close = open + random_below(random, 2);
        int again = close + 1 + random_below(random, 5), bound = random_below(random, LAST_EDGE);
        route->windows[i][0] = (Window){open, close};
        route->windows[i][1] = (Window){again, again};
        Window bounds[] = {{bound, bound}, {bound, INFINITY}, {0, bound}};
        int kind = random_below(random, 16);
        route->etas[i] = (Eta){i && !is_break ? random_below(random, 4) : 0,
                               random_below(random, 2),
                               is_break,
                               route->windows[i],
                               random_below(random, 3),
                               .bounds = kind < 3 ? bounds[kind] : (Window){0, INFINITY}};
    }
}

/* The time by which the first `count` starts miss their windows; INFINITY if they cannot be driven. */
static double missed(const Eta *etas, int count)
{
    double sum = 0, slack = 0;
    for (const Eta *eta = etas; eta < etas + count; eta++) {
        double gap = eta == etas ? 0 : eta->start - eta[-1].start - eta[-1].work,
               least = eta->window_count ? INFINITY : 0;
        slack += gap;
        if (gap < 0 || slack < eta->drive || eta->start < eta->bounds.open || eta->start > eta->bounds.close)
            return INFINITY;
        slack = eta->is_break ? slack : 0;
        for (const Window *window = eta->windows; window < eta->windows + eta->window_count; window++)
            least = fmin(least, fmax(fmax(window->open - eta->start, eta->start - window->close), 0));
        sum += least;
    }
    return sum;
}

static double score(const Route *route)
{
    return 100 * missed(route->etas, route->count) + route->etas[route->count - 1].start - route->etas->start;
}

static void try_all(Route *route, int step, double *best)
{
    if (step == route->count) {
        *best = fmin(*best, score(route));
        return;
    }
    for (int start = step ? (int)route->etas[step - 1].start : 0; start <= HORIZON; start++) {
        route->etas[step].start = start;
        if (100 * missed(route->etas, step + 1) + start - route->etas->start < *best)
            try_all(route, step + 1, best);
    }
}

TEST(no_other_times_miss_less_or_take_less_time)
{
    Random random = random_seeded(1, 0);
    int feasible = 0;
    for (int i = 0; i < 400; i++) {
        Route route;
        draw_route(&random, &route);
        Error error = {0};
        bool chosen = eta_choose(route.etas, route.count, &error);
        double found = chosen ? score(&route) : INFINITY, best = found;
        assert_true(isfinite(found) == chosen);
        try_all(&route, 0, &best);
        assert_true(best == found);
        feasible += chosen;
    }
    assert_in_range(feasible, 200, 399);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_other_times_miss_less_or_take_less_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
