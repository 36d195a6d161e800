/* VROOM's places, profiles and matrices. */
#include "base/numbers.h"
#include "model/scales.h"
#include "read/vroom.h"

static const char DEFAULT_PROFILE[] = "car";

static const char *profile_name(Vroom *vroom, const Value *vehicle)
{
    const char *name = value_text(&vroom->json, value_at(vehicle, "profile"), "");
    return *name ? name : DEFAULT_PROFILE;
}

int vroom_profile(Vroom *vroom, const Value *vehicle)
{
    const Problem *problem = vroom->problem;
    const char *name = profile_name(vroom, vehicle);
    int profile = 0;
    while (profile < problem->profile_count && !text_is(problem->profiles[profile].name, name))
        profile++;
    return profile;
}

/* Keeps the first `size` places. */
static void crop(Matrix *matrix, size_t from, size_t size)
{
    for (size_t row = 1; from > size && row < size; row++)
        COPY(matrix->cells + row * size, matrix->cells + row * from, size);
}

static bool add_profile(Vroom *vroom, const Value *vehicle, const Value **tables)
{
    static const char *const KEYS[] = {
        [MATRIX_DISTANCE] = "distances", [MATRIX_DURATION] = "durations", [MATRIX_COST] = "costs", NULL};
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    const char *name = profile_name(vroom, vehicle);
    problem->profiles[problem->profile_count++].name = draft_keep(&vroom->draft, name);
    if (!value_members(json, value_at(vroom->matrices, name), KEYS, tables))
        return false;
    if (!vroom->matrices && text_is(name, DEFAULT_PROFILE))
        tables[MATRIX_DURATION] = vroom->matrix;
    for (int kind = 0; kind < MATRIX_KINDS; kind++)
        tables[kind] = value_as(json, tables[kind], VALUE_MATRIX);
    if (vehicle && !vroom->plain && (vroom->matrices || vroom->matrix) && !tables[MATRIX_DURATION] &&
        !tables[MATRIX_DISTANCE])
        note("the profile \"%.80s\" has no matrix, so its travel is estimated from the locations", name);
    return !json->error->status;
}

bool vroom_read_profiles(Vroom *vroom, const Value *vehicles, int other_places)
{
    Problem *problem = vroom->problem;
    const Value *tables[MAX_PROFILES * MATRIX_KINDS] = {0};
    for (const Value *vehicle = value_first(vehicles); vehicle; vehicle = vehicle->next) {
        if (!value_as(&vroom->json, vehicle, VALUE_OBJECT))
            return false;
        int profile = vroom_profile(vroom, vehicle);
        if (profile == MAX_PROFILES)
            return value_fail(&vroom->json, vehicle, "more than the limit of %d profiles", MAX_PROFILES);
        if (profile == problem->profile_count &&
            !add_profile(vroom, vehicle, tables + profile * MATRIX_KINDS))
            return false;
    }
    if (!problem->profile_count) {
        if (vroom->matrices && vroom->matrices->count && !value_at(vroom->matrices, DEFAULT_PROFILE))
            vroom->matrices->first->key = DEFAULT_PROFILE; /* with no vehicles, any will do */
        if (!add_profile(vroom, NULL, tables))
            return false;
    }
    int size = INT_MAX;
    for (int i = 0; i < COUNT_OF(tables); i++)
        size = tables[i] ? MIN(size, (int)tables[i]->count) : size;
    for (int i = 0; i < COUNT_OF(tables); i++)
        if (tables[i]) {
            crop(tables[i]->matrix, tables[i]->count, (size_t)size);
            SWAP(problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS], *tables[i]->matrix);
        }
    vroom->indexed = size < INT_MAX;
    problem->place_count = vroom->indexed ? size : 0;
    problem->places =
        ARENA_NEW(&problem->arena, Place, vroom->indexed ? size : other_places + 2 * (int)vehicles->count);
    for (int i = 0; i < problem->place_count; i++)
        problem->places[i].x = NAN;
    return true;
}

int vroom_place(Vroom *vroom, const Value *location, const Value *index)
{
    Json *json = &vroom->json;
    Problem *problem = vroom->problem;
    if (!location && !index)
        return NONE;
    Place position = value_position(json, location);
    if (vroom->indexed && !index)
        value_fail(json, location, "with matrices, %s_index is needed", location->key);
    if (!vroom->indexed && !location)
        value_fail(json, index, "there are no matrices for the vehicles' profiles, and no coordinates");
    int place = vroom->indexed ? value_whole(json, index, 0, problem->place_count - 1, NONE) : NONE;
    if (json->error->status)
        return NONE;
    if (!location && !vroom->unplaced)
        vroom->unplaced = index;
    if (location && !is_on_globe(position) && !vroom->off_globe)
        vroom->off_globe = location;
    if (location)
        problem->geometry = vroom->off_globe ? GEOMETRY_NONE : GEOMETRY_GLOBE;
    if (!vroom->indexed)
        return draft_place(&vroom->draft, position);
    if (location && isnan(problem->places[place].x))
        problem->places[place] = position;
    return place;
}

int vroom_needed_place(Vroom *vroom, const Value *object, const Value *location, const Value *index)
{
    if (!location && !index)
        value_fail(&vroom->json, object, "a \"%s\" is missing",
                   vroom->indexed ? "location_index" : "location");
    return vroom_place(vroom, location, index);
}

bool vroom_check_travel(Vroom *vroom, const Value *vehicle, const VehicleType *type)
{
    const Profile *profile = &vroom->problem->profiles[type->profile];
    const char *need = !profile->matrices[MATRIX_DURATION].present ? "travel time"
                       : scales_full_rate(vroom->problem, type, TERM_DISTANCE) > 0
                           ? "per_km"
                           : type_limit_on(type, TERM_DISTANCE);
    if (!need || profile->matrices[MATRIX_DISTANCE].present)
        return true;
    if (vroom->off_globe)
        return value_fail(&vroom->json, vroom->off_globe,
                          "not [longitude, latitude] in degrees; are they swapped?");
    if (vroom->unplaced)
        return value_fail(&vroom->json, vehicle,
                          "%s needs \"%s\" in the matrices of \"%.80s\", or coordinates for every place",
                          need, profile->matrices[MATRIX_DURATION].present ? "distances" : "durations",
                          profile->name);
    return true;
}
