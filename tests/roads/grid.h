/* Small maps made from arbitrary bytes, and a check of the router on them against a plain search. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/numbers.h"
#include "roads/cache.h"

enum { SIDE = 6, GRID_PLACES = 8 };

/* Each byte shifts a number of a fixed sequence, so that few bytes still make a varied map. */
typedef struct {
    const uint8_t *at, *end;
    unsigned short seed[3];
} Choices;

static inline int choose(Choices *choices, int count)
{
    return (int)(nrand48(choices->seed) / 256 + (choices->at < choices->end ? *choices->at++ : 0)) % count;
}

static inline void write_tags(FILE *out, Choices *choices, const char *const (*tags)[2], int count)
{
    int chosen = choose(choices, 3 * count);
    if (chosen < count)
        fprintf(out, "<tag k='%s' v='%s'/>", tags[chosen][0], tags[chosen][1]);
}

static inline int next_to(Choices *choices, int node)
{
    return (node + (const int[]){1, SIDE * SIDE - 1, SIDE, SIDE * (SIDE - 1)}[choose(choices, 4)]) %
           (SIDE * SIDE);
}

/* The ways are random walks on a grid. Some bans follow them, and some make no sense. */
static inline void write_grid(FILE *out, Choices *choices)
{
    enum { WAYS = 30, BANS = 20 };
    static const char *const OBSTACLES[][2] = {
        {"barrier", "bollard"}, {"barrier", "gate"}, {"highway", "stop"}};
    static const char *const RULES[][2] = {{"oneway", "yes"},  {"oneway", "-1"},  {"access", "private"},
                                           {"maxspeed", "70"}, {"lanes", "1"},    {"junction", "roundabout"},
                                           {"tunnel", "yes"},  {"maxweight", "3"}};
    static const char *const ROADS[] = {"residential", "primary", "service", "tertiary", "footway"};
    fputs("<osm>", out);
    for (int node = 0; node < SIDE * SIDE; node++) {
        fprintf(out, "<node id='%d' lat='%.5f' ", node,
                50 + 1e-3 * floor((double)node / SIDE) + 1e-4 * choose(choices, 8));
        fprintf(out, "lon='%.5f'>", 1e-3 * (node % SIDE - 3) + 1e-4 * choose(choices, 8));
        write_tags(out, choices, OBSTACLES, COUNT_OF(OBSTACLES));
        fputs("</node>", out);
    }
    int ends[WAYS][2];
    for (int way = 0; way < WAYS; way++) {
        int node = ends[way][0] = way && choose(choices, 3) ? ends[way - 1][1] : choose(choices, SIDE * SIDE);
        fprintf(out, "<way id='%d'><nd ref='%d'/>", way, node);
        for (int steps = 1 + choose(choices, 3); steps--;)
            fprintf(out, "<nd ref='%d'/>", node = next_to(choices, node));
        ends[way][1] = node;
        fprintf(out, "<tag k='highway' v='%s'/>", ROADS[choose(choices, COUNT_OF(ROADS))]);
        write_tags(out, choices, RULES, COUNT_OF(RULES));
        fputs("</way>", out);
    }
    for (int ban = 0; ban < BANS; ban++) {
        int way = choose(choices, WAYS - 4), vias = choose(choices, 3);
        fprintf(out, "<relation id='%d'><member type='way' ref='%d' role='from'/>", ban, way);
        if (!vias)
            fprintf(out, "<member type='node' ref='%d' role='via'/>", ends[way][1]);
        while (vias--)
            fprintf(out, "<member type='way' ref='%d' role='via'/>", ++way);
        fprintf(out, "<member type='way' ref='%d' role='to'/><tag k='type' v='restriction'/>", way + 1);
        fprintf(out, "<tag k='restriction' v='%s'/></relation>",
                choose(choices, 4) ? "no_u_turn" : "only_u_turn");
    }
    fputs("</osm>", out);
}

/* False if it has no roads. The caller closes it. */
static inline bool grid_open(Prepared *prepared, Choices *choices)
{
    char path[] = P_tmpdir "/grid-XXXXXX.osm";
    FILE *out = fdopen(mkstemps(path, 4), "w");
    write_grid(out, choices);
    fclose(out);
    unsetenv("HOME"); /* no cache */
    unsetenv("XDG_CACHE_HOME");
    bool ok = prepared_open(prepared, path, true, &(Error){0});
    unlink(path);
    return ok;
}

static inline Effort lighter(Effort a, Effort b)
{
    return b.weight < a.weight ? b : a;
}

/* Bellman and Ford's method over the turns, which knows nothing of the hierarchy. */
static inline Effort plain_route(const Router *router, const Snap *from, const Snap *to)
{
    const Network *network = router->network;
    Effort *efforts = NEW(Effort, network->arcs.count), best = {.weight = FAR};
    for (int i = 0; i < network->arcs.count; i++)
        efforts[i] = best;
    for (const Spot *a = from->spots; a < from->spots + from->count; a++) {
        efforts[a->arc] =
            lighter(efforts[a->arc], arc_effort(router->map, router->mode, a->arc, 1 - a->share));
        for (const Spot *b = to->spots; b < to->spots + to->count; b++)
            if (a->arc == b->arc && a->share <= b->share)
                best = lighter(best, arc_effort(router->map, router->mode, a->arc, b->share - a->share));
    }
    for (bool changed = true; changed;) {
        changed = false;
        EACH (turn, network->turns) {
            int arc = network->arcs.items[turn->to];
            Effort turned = effort_add(efforts[turn->from], turn->effort);
            Effort through = effort_add(turned, arc_effort(router->map, router->mode, arc, 1));
            changed |= through.weight < efforts[turn->to].weight;
            efforts[turn->to] = lighter(efforts[turn->to], through);
            for (const Spot *b = to->spots; b < to->spots + to->count; b++)
                if (b->arc == arc)
                    best = lighter(best,
                                   effort_add(turned, arc_effort(router->map, router->mode, arc, b->share)));
        }
    }
    free(efforts);
    return best;
}

typedef struct {
    int routes;
    int ties;  /* where the table or the trace may have taken another route of the same weight */
    int wrong; /* where they disagree on whether there is a route at all */
} Tally;

static inline void grid_check(const Router *router, Choices *choices, Tally *tally)
{
    Place places[GRID_PLACES];
    for (int i = 0; i < GRID_PLACES; i++) {
        places[i] = place_of(router->map->points.items[choose(choices, router->map->points.count)]);
        places[i].x += 1e-4 * choose(choices, 4);
    }
    Snap *snaps = router_snap(router, places, (bool[GRID_PLACES]){true}, GRID_PLACES, 1000);
    uint32_t times[GRID_PLACES * GRID_PLACES], lengths[GRID_PLACES * GRID_PLACES];
    router_table(router, snaps, GRID_PLACES, 1, times, lengths);
    Tracer tracer = {0};
    for (int cell = 0; cell < GRID_PLACES * GRID_PLACES; cell++) {
        const Snap *from = &snaps[cell / GRID_PLACES], *to = &snaps[cell % GRID_PLACES];
        if (from == to)
            continue;
        Effort plain = plain_route(router, from, to);
        Line line = {0};
        router_trace(router, &tracer, from, to, &line);
        double metres = 0;
        for (int i = 1; i < line.count; i++)
            metres += points_apart(line.items[i - 1], line.items[i]);
        bool found = plain.weight < FAR;
        tally->routes += found;
        tally->wrong += found != (times[cell] != UNREACHABLE) || found != (line.count > 0);
        tally->ties +=
            found && (times[cell] != (plain.time + 5) / 10 || fabs(metres - lengths[cell] / 10.0) > 2);
        free(line.items);
    }
    tracer_free(&tracer);
    free(snaps);
}
