/* Splitting the work into requests that a routing server takes. */
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/numbers.h"
#include "base/parallel.h"
#include "roads/dialect.h"

/* A server has other users too. */
enum { MOST_AT_ONCE = 4, SECONDS_BETWEEN_NOTES = 3 };
static const double PATIENCE = 60;

const Value *talk_items(Talk *talk, const Value *list, int count)
{
    if (!list || list->kind != VALUE_LIST || (int)list->count != count)
        error_input(&talk->error, "its answer does not fit the request; is it the right kind of server?");
    return talk->error.status ? NULL : value_first(list);
}

const Value *talk_member(Talk *talk, const Value *object, const char *key)
{
    return value_at(value_as(&talk->http.json, object, VALUE_OBJECT), key);
}

void talk_set_cell(Talk *talk, RoadTable *table, int from, int to, const Value *time, const Value *length,
                   double unit)
{
    if (!time || !length || time->kind == VALUE_NULL || length->kind == VALUE_NULL || from == to)
        return;
    /* OSRM gives small negative values for two places on one segment. */
    double seconds = fmax(value_signed(&talk->http.json, time, 0), 0);
    double metres = fmax(value_signed(&talk->http.json, length, 0) * unit, 0);
    size_t at = (size_t)from * (size_t)table->count + (size_t)to;
    if (10 * fmax(seconds, metres) < UNREACHABLE / 2.0) {
        table->times[at] = (uint32_t)lround(10 * seconds);
        table->lengths[at] = (uint32_t)lround(10 * metres);
    }
}

void talk_extend_leg(Talk *talk, const Value *polyline, LegShape *leg, Line *line)
{
    if (!leg->points.count)
        leg->points.first = line->count;
    if (!line_decode(value_text(&talk->http.json, polyline, ""), line))
        error_input(&talk->error, "its answer has a malformed polyline");
    leg->points.count = line->count - leg->points.first;
}

static Talk talk_open(const RoadSource *source, const Place *places)
{
    double patience = source->roads->patience > 0 ? source->roads->patience : PATIENCE;
    return (Talk){{source->server->url, .patience = patience}, source->profile, .places = places};
}

static bool talk_close(Talk *talk, Error *error)
{
    if (talk->error.status && !error->status) {
        *error = talk->error;
        http_blame(&talk->http, error);
    }
    http_close(&talk->http);
    return !error->status;
}

/* After a request for `*size` places: whether to try again with fewer. */
static bool shrinks(Talk *talk, int *size)
{
    if (!talk->too_large || *size < 2)
        return false;
    talk->too_large = false;
    talk->error = (Error){0};
    *size /= 2;
    return true;
}

static const Dialect *dialect_of(const RoadSource *source)
{
    return source->server->kind == SERVER_OSRM ? &OSRM : &VALHALLA;
}

typedef struct {
    const Dialect *dialect;
    RoadTable *table;
    LIST(int) places; /* those to ask for */
    int side;         /* of a request */
    Talk talks[MOST_AT_ONCE];
    atomic_bool failed;
    time_t shown; /* when progress was last, or 0 for never */
} Asking;

static int batch_count(const Asking *asking)
{
    return (asking->places.count + asking->side - 1) / asking->side;
}

static Batch batch_at(const Asking *asking, int first)
{
    return (Batch){asking->places.items + first, MIN(asking->side, asking->places.count - first)};
}

/* Drops the places that are far from every road, for which Valhalla would refuse a whole request. */
static bool locate(Asking *asking)
{
    RoadTable *table = asking->table;
    int depot = asking->places.items[0], kept = 0;
    for (int i = table->count; i-- > 0;)
        depot = table->is_depot[i] && !isnan(table->places[i].x) ? i : depot;
    for (int first = 0; first < asking->places.count;)
        if (asking->dialect->locate(asking->talks, batch_at(asking, first), depot, table->landings))
            first += asking->side;
        else if (!shrinks(asking->talks, &asking->side))
            return false;
    EACH (place, asking->places)
        if (table->landings[*place].metres <= MAX_SNAP)
            asking->places.items[kept++] = *place;
        else
            table->landings[*place] = (Landing){table->places[*place], INFINITY};
    asking->places.count = kept;
    return true;
}

static void measure_block(void *context, int item, int worker)
{
    Asking *asking = context;
    int count = batch_count(asking), block = item + 1; /* the first has been asked for */
    if (!asking->failed &&
        !asking->dialect->measure(&asking->talks[worker], batch_at(asking, block / count * asking->side),
                                  batch_at(asking, block % count * asking->side), asking->table))
        asking->failed = true;
    if (worker == 0 && asking->shown && !asking->failed &&
        time(NULL) >= asking->shown + SECONDS_BETWEEN_NOTES) {
        note("the server has answered %d of %d requests", block, count * count);
        asking->shown = time(NULL);
    }
}

/* The first block finds the server's limit. */
static void measure(Asking *asking, int workers)
{
    while (!asking->dialect->measure(asking->talks, batch_at(asking, 0), batch_at(asking, 0), asking->table))
        if (!shrinks(asking->talks, &asking->side))
            return;
    parallel_for(batch_count(asking) * batch_count(asking) - 1, workers, measure_block, asking);
}

bool server_table(const RoadSource *source, RoadTable *table, Error *error)
{
    Asking asking = {dialect_of(source), table, .side = dialect_of(source)->table_side,
                     .shown = source->roads->quiet ? 0 : time(NULL)};
    for (int i = 0; i < MOST_AT_ONCE; i++)
        asking.talks[i] = talk_open(source, table->places);
    for (int i = 0; i < table->count; i++)
        if (!isnan(table->places[i].x))
            PUSH(asking.places, i);
    if (asking.places.count && locate(&asking) && asking.places.count > 1)
        measure(&asking, CLAMP(source->roads->workers, 1, (int)MOST_AT_ONCE));
    for (int i = 0; i < MOST_AT_ONCE; i++)
        talk_close(&asking.talks[i], error);
    free(asking.places.items);
    return !error->status;
}

bool server_trace(const RoadSource *source, const Place *places, LegShape *legs, int count, Line *line,
                  Error *error)
{
    Talk talk = talk_open(source, places);
    for (int first = 0, most = dialect_of(source)->route_places - 1; first < count;) {
        int end = first + 1;
        while (end < MIN(count, first + most) && legs[end].from == legs[end - 1].to)
            end++;
        if (dialect_of(source)->trace(&talk, legs + first, end - first, line))
            first = end;
        else if (!shrinks(&talk, &most))
            break;
    }
    return talk_close(&talk, error);
}
