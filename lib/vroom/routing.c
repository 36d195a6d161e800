#include "vroom/routing.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "read/profiles.h"

const char *const ROUTER_NAMES[] = {"osrm", "valhalla", "libosrm", "ors", NULL};

static const char DEFAULT_PROFILE[] = "car";

/* The last that is given for the profile, or NULL. */
static const char *value_for(TextList values, const char *profile)
{
    const char *found = NULL;
    for (int i = 0; i < values.count; i++) {
        const char *text = values.items[i], *colon = strchr(text, ':');
        if (!colon && text_is(profile, DEFAULT_PROFILE))
            found = text;
        else if (colon && strlen(profile) == (size_t)(colon - text) &&
                 !strncmp(text, profile, strlen(profile)))
            found = colon + 1;
    }
    return found;
}

/* NULL if the flags do not name the profile. A host may go on with a path, and port 443 means TLS. */
static const char *url_for(const Routing *routing, const char *profile, Arena *arena)
{
    const char *host = value_for(routing->hosts, profile), *port = value_for(routing->ports, profile);
    if (!host && !port && !text_is(profile, DEFAULT_PROFILE))
        return NULL;
    host = host ? host : "127.0.0.1";
    port = port ? port : "5000";
    int length = (int)strcspn(host, "/");
    return text_format(arena, "%s://%.*s:%s%s", text_is(port, "443") ? "https" : "http", length, host, port,
                       host + length);
}

static bool uses_distance(const Routing *routing, const VehicleType *type)
{
    return routing->geometry || type->rates[TERM_DISTANCE] > 0 || type_limit_on(type, TERM_DISTANCE);
}

/* A bit for each profile that has no durations, or no distances where they count. */
static uint64_t lacking_profiles(const Routing *routing, const Problem *problem)
{
    uint64_t lacking = 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        const Matrix *matrices = problem->profiles[type->profile].matrices;
        if (!matrices[MATRIX_DURATION].present ||
            (uses_distance(routing, type) && !matrices[MATRIX_DISTANCE].present))
            lacking |= (uint64_t)1 << type->profile;
    }
    return lacking;
}

bool routing_find_servers(const Routing *routing, VroomRequest *request, Roads *roads, Error *error)
{
    Problem *problem = &request->problem;
    if (routing->geometry && !request->located)
        return error_input(error, "-g needs a longitude and a latitude for every place");
    Server *servers = ARENA_NEW(&problem->arena, Server, problem->profile_count);
    roads->servers = servers;
    uint64_t lacking = lacking_profiles(routing, problem);
    for (int profile = 0; profile < problem->profile_count; profile++) {
        if (!routing->geometry && !(lacking >> profile & 1))
            continue;
        const char *name = problem->profiles[profile].name, *url = url_for(routing, name, &problem->arena);
        if (!url)
            return error_input(
                error, "the profile \"%.80s\" needs a routing server, and no -a or -p names it", name);
        servers[roads->server_count++] =
            (Server){routing->router == ROUTER_VALHALLA ? SERVER_VALHALLA : SERVER_OSRM, name, url};
    }
    return true;
}

bool routing_has_distances(const Routing *routing, const VroomRequest *request)
{
    const Problem *problem = &request->problem;
    bool some = false;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        some |= uses_distance(routing, type) ||
                problem->profiles[type->profile].matrices[MATRIX_DISTANCE].present;
    return some;
}

bool routing_measure(const Routing *routing, Roads *roads, Problem *problem, Error *error)
{
    if (roads->server_count && routing->router > ROUTER_VALHALLA)
        return error_input(error, "-r %s is not supported; use an OSRM or Valhalla server, or give matrices",
                           ROUTER_NAMES[routing->router]);
    uint64_t lacking = lacking_profiles(routing, problem);
    if (!lacking)
        return true;
    /* Only profiles without durations are measured. So where just the distances are lacking, the durations
     * are set aside meanwhile. */
    Matrix given[MAX_PROFILES] = {0};
    for (int profile = 0; profile < problem->profile_count; profile++)
        if (lacking >> profile & 1)
            SWAP(given[profile], problem->profiles[profile].matrices[MATRIX_DURATION]);
    for (VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (given[type->profile].present)
            profile_set_pace(problem, type, type->pace);
    bool ok = roads_measure(roads, problem, error), restored = false;
    for (int profile = 0; profile < problem->profile_count; profile++)
        if (given[profile].present) {
            SWAP(given[profile], problem->profiles[profile].matrices[MATRIX_DURATION]);
            free(given[profile].cells);
            restored = true;
        }
    return ok && (!restored || problem_finish(problem, error));
}
