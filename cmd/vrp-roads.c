#include <stdlib.h>

#include "base/options.h"
#include "base/parallel.h"
#include "roads/roads.h"
#include "stream/codec.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Gives each problem the distances and times of real roads, and positions for its addresses.\n"
    "With --shapes it instead follows each plan with the roads that it takes, for vrp-export.\n\n"
    "  vrp-import stops.csv --fleet fleet.csv | vrp-roads --map city.osm.pbf | vrp-construct |\n"
    "      vrp-roads --map city.osm.pbf --shapes | vrp-export --output plan.html";

/* The problem that comes in is not passed on, as the one with roads takes its place. */
static void add_times(Stage *stage, Roads *roads)
{
    stage->flags &= ~STAGE_WRITES;
    while (stage_next(stage))
        if (!record_is(&stage->record, "problem"))
            pack_record(&stage->out, &stage->record);
        else if (roads_measure(roads, &stage->problem, &stage->error))
            stage_write_problem(stage, &stage->problem);
    stage->flags |= STAGE_WRITES;
}

/* A plan is worth more than its drawing, so a failure here is only a warning. */
static void add_shapes(Stage *stage, Roads *roads)
{
    while (stage_next(stage)) {
        stage_pass(stage);
        if (!record_is(&stage->record, "plan"))
            continue;
        Shapes shapes = {0};
        Error error = {0};
        if (roads_trace(roads, &stage->problem, &stage->plan, &shapes, &error))
            pack_shapes(&stage->out, &shapes);
        else
            note("warning: the routes are drawn as straight lines: %s", error.message);
        shapes_free(&shapes);
    }
}

int main(int argc, char **argv)
{
    Roads roads = {.workers = parallel_cores()};
    TextList urls[2] = {0};
    bool shapes = false;
    const Option options[] = {
        {"map", "FILE", "an OpenStreetMap extract, .osm.pbf or .osm", .text = &roads.map},
        {"osrm", "URL", "an OSRM server, or PROFILE=URL for each profile", .list = &urls[SERVER_OSRM]},
        {"valhalla", "URL", "a Valhalla server, or PROFILE=URL for each", .list = &urls[SERVER_VALHALLA]},
        {"table", "FILE", "also saves the road times as an OSRM table, for --matrix", .text = &roads.table},
        {"shapes", NULL, "adds the shapes of plans, not the times of problems", .flag = &shapes},
        {"patience", "SECONDS", "that a server may take over one request (default: 60)",
         .number = &roads.patience, .low = 0.001, .high = 1e6},
        {"workers", "N", "threads", .integer = &roads.workers, .low = 1, .high = MAX_WORKERS},
        {"quiet", NULL, "no word of progress", .flag = &roads.quiet},
        {0}};
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);
    Arena arena = {0};
    Server *servers = ARENA_NEW(&arena, Server, urls[0].count + urls[1].count);
    for (ServerKind kind = SERVER_OSRM; kind <= SERVER_VALHALLA; kind++) {
        for (int i = 0; i < urls[kind].count; i++)
            servers[roads.server_count++] = server_parse(kind, urls[kind].items[i], &arena);
        free(urls[kind].items);
    }
    roads.servers = servers;
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    if (roads_check(&roads, &stage.error))
        (shapes ? add_shapes : add_times)(&stage, &roads);
    roads_close(&roads);
    arena_free(&arena);
    return stage_close(&stage);
}
