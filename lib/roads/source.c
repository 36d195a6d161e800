#include "roads/source.h"

#include <stdlib.h>

#include "base/text.h"
#include "roads/cache.h"

Server server_parse(ServerKind kind, const char *text, Arena *arena)
{
    size_t length = strcspn(text, "=:/?");
    if (text[length] != '=')
        return (Server){kind, NULL, text};
    return (Server){kind, arena_text(arena, text, length), text + length + 1};
}

bool roads_open(Roads *roads, Error *error)
{
    if (!roads->map || roads->prepared)
        return true;
    roads->prepared = NEW(Prepared, 1);
    if (prepared_open(roads->prepared, roads->map, roads->quiet, error))
        return true;
    roads_close(roads);
    return false;
}

void roads_close(Roads *roads)
{
    if (roads->prepared)
        prepared_close(roads->prepared);
    free(roads->prepared);
    roads->prepared = NULL;
}

static const char *name_of(const Problem *problem, int profile)
{
    return *problem->profiles[profile].name ? problem->profiles[profile].name : MODE_NAMES[MODE_CAR];
}

static bool mean_the_same(const char *profile, const char *other)
{
    return text_is(profile, other) ||
           (mode_of_profile(profile) != NONE && mode_of_profile(profile) == mode_of_profile(other));
}

bool roads_check(const Roads *roads, Error *error)
{
    if (!roads->map && !roads->server_count)
        return error_input(error, "road times need --map, --osrm or --valhalla");
    if (roads->table && text_is(roads->table, "-"))
        return error_input(error, "--table needs a file, as the records go to stdout");
    for (const Server *a = roads->servers; a && a < roads->servers + roads->server_count; a++)
        if (!strstr(a->url, "://") && strpbrk(a->url, "@?"))
            return error_input(error, "a URL with a password or a query must start with http:// or https://");
    for (const Server *a = roads->servers; a && a < roads->servers + roads->server_count; a++)
        for (const Server *b = roads->servers; b < a; b++)
            if (a->profile && b->profile ? text_is(a->profile, b->profile) : a->profile == b->profile)
                return error_input(error,
                                   "two servers are given for the same vehicles; write PROFILE=URL for each");
    return true;
}

static const Server *server_for(const Roads *roads, const char *profile)
{
    const Server *found = NULL;
    for (const Server *server = roads->servers; server < roads->servers + roads->server_count; server++) {
        if (server->profile && text_is(server->profile, profile))
            return server;
        if (server->profile ? mean_the_same(server->profile, profile) : !found)
            found = server;
    }
    return found;
}

/* osrm-routed answers for the one profile that it was prepared with, whichever is asked for. So a server that
 * names none is not believed for a second. */
static bool check_shared(const Roads *roads, const Problem *problem, const RoadSource *source, Error *error)
{
    for (int i = 0; source->server->kind == SERVER_OSRM && i < problem->type_count; i++) {
        const char *other = name_of(problem, problem->types[i].profile);
        if (server_for(roads, other) == source->server && !mean_the_same(other, source->profile))
            return error_input(error,
                               "an OSRM server knows one profile, and the fleet has %.40s and %.40s; give "
                               "--osrm PROFILE=URL for each",
                               source->profile, other);
    }
    return true;
}

bool source_open(Roads *roads, const Problem *problem, int profile, RoadSource *source, Error *error)
{
    const char *name = name_of(problem, profile);
    *source = (RoadSource){roads, name, .server = roads->server_count ? server_for(roads, name) : NULL};
    if (source->server)
        return check_shared(roads, problem, source, error);
    if (!roads->map)
        return error_input(error, "no server is given for the profile \"%.80s\"", name);
    int mode = mode_of_profile(name);
    if (mode == NONE)
        return error_input(error, "the profile \"%.80s\" is none of car, truck, bike and foot", name);
    if (!roads_open(roads, error))
        return false;
    source->router = prepared_router(roads->prepared, (Mode)mode);
    return true;
}

const bool *source_depots(const Problem *problem, Arena *arena)
{
    bool *is_depot = ARENA_NEW(arena, bool, problem->place_count);
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        int places[] = {type->start, type->end, type->reload_at};
        for (int i = 0; i < COUNT_OF(places); i++)
            if (places[i] >= 0)
                is_depot[places[i]] = true;
    }
    for (int i = 0; i < problem->site_count; i++)
        is_depot[problem->sites[i].place] = true;
    return is_depot;
}

const Place *source_places(const Problem *problem, Arena *arena)
{
    Place *places = ARENA_NEW(arena, Place, problem->place_count);
    const bool *is_depot = source_depots(problem, arena);
    COPY(places, problem->places, problem->place_count);
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++)
        if (stop->bad_position && !is_depot[stop->place])
            places[stop->place].x = NAN;
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++)
        if (!stop->bad_position)
            places[stop->place] = problem->places[stop->place];
    return places;
}
