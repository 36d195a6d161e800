#include "learn/cross_graph.h"

enum { BASE_NODES = 64, ENDS = 8, MAX_FEATURE = 10000 };

// clang-format off
#define PAIR_FEATURES(F) \
    F(added_long) F(added_short) F(removed_long) F(removed_short) F(left_long) F(left_short) F(last_long) \
    F(last_short) F(detour) F(rank) F(ceiling) F(later) F(best_end) F(tail_long) F(tail_short) F(gap) F(reference)
#define END_FEATURES(F) F(decrement) F(skew)
// clang-format on

typedef struct {
    PAIR_FEATURES(AS_FIELD)
} PairRow;
typedef struct {
    END_FEATURES(AS_FIELD)
} EndRow;

const Schema CROSS_SCHEMA = {.nodes = {{"pair", FEATURES(PAIR_FEATURES(AS_NAME))}},
                             .edges = {{"end", FEATURES(END_FEATURES(AS_NAME)), .from = 0, .to = 0}}};

typedef struct {
    CutPair pair;
    float detour;
    /* Of the later nodes, at which an exchange from this one could end: */
    int later;
    float least_detour, least_makespan; /* the second among those with an edge */
} Candidate;

typedef struct {
    const Crossing *crossing;
    CrossGraph result;
    Candidate *candidates;
    int longer; /* of the two tours */
} Builder;

/* Puts the candidate in place of the top of a heap that has the largest detour on top. */
static void replace_top(Candidate *heap, int count, Candidate candidate)
{
    int at = 0;
    for (int child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].detour > heap[child].detour;
        if (heap[child].detour <= candidate.detour)
            break;
        heap[at] = heap[child];
    }
    heap[at] = candidate;
}

/* Offers the heap every pair with one cut of the first tour. Few are taken, so lanes are screened together.
 */
VECTORISED static void offer_row(const Crossing *crossing, int row, Candidate *heap, int count)
{
    const float *legs[2] = {crossing->tail[0].legs + row * crossing->stride,
                            crossing->tail[1].legs + row * crossing->stride};
    for (int first = 0; first < crossing->stride; first += LANES) {
        const float *out = legs[0] + first, *back = legs[1] + first, *removed = crossing->removed[1] + first;
        float detours[LANES];
        int hits = 0;
        for (int lane = 0; lane < LANES; lane++) {
            detours[lane] = out[lane] + back[lane] - crossing->removed[0][row] - removed[lane];
            hits += detours[lane] < heap->detour;
        }
        for (int lane = 0; hits && lane < LANES && first + lane <= crossing->sizes[1]; lane++)
            if (detours[lane] < heap->detour)
                replace_top(heap, count, (Candidate){.pair = {{row, first + lane}}, .detour = detours[lane]});
    }
}

/* The `wanted` pairs at which crossing over adds the least driving, in rising order, and how many exist. */
static int select_candidates(const Crossing *crossing, Candidate *heap, int wanted)
{
    for (int i = 0; i < wanted; i++)
        heap[i].detour = INFINITY;
    for (int row = 0; row <= crossing->sizes[0]; row++)
        offer_row(crossing, row, heap, wanted);
    int count = wanted;
    for (int last = wanted - 1; last >= 0; last--) {
        Candidate top = *heap;
        replace_top(heap, last, heap[last]);
        heap[last] = top;
        count -= top.detour == INFINITY;
    }
    return count;
}

static float compress(float value)
{
    value = CLAMP(value, (float)-MAX_FEATURE, (float)MAX_FEATURE);
    return value / sqrtf(1 + fabsf(value) * (1 + fabsf(value) / 16));
}

static float scaled(const Builder *builder, float time)
{
    return compress(time / builder->result.unit);
}

float cross_graph_decrement(const CrossGraph *graph, float makespan)
{
    return compress((graph->reference - makespan) / graph->unit);
}

static inline bool is_onward(CutPair pair, CutPair from)
{
    return (pair.cut[0] >= from.cut[0]) & (pair.cut[1] >= from.cut[1]);
}

VECTORISED static int count_onward(const CutPair *pairs, int count, CutPair from)
{
    int onward = 0;
    for (int i = 0; i < count; i++)
        onward += is_onward(pairs[i], from);
    return onward;
}

/* Gives the node an edge from each of the first few later nodes. Notes both durations for each edge. */
static void link_ends(Builder *builder, int node, float (*durations)[2])
{
    Edges *edges = builder->result.graph.edges;
    Candidate *start = &builder->candidates[node];
    start->least_detour = start->least_makespan = INFINITY;
    start->later = count_onward(builder->result.pairs, builder->result.count, start->pair) - 1;
    for (int other = 0, linked = 0; other < builder->result.count && linked < ENDS; other++) {
        const Candidate *end = &builder->candidates[other];
        if (!is_onward(end->pair, start->pair) || other == node)
            continue;
        float *both = durations[edges->count];
        for (int t = 0; t < 2; t++)
            both[t] = crossing_duration(builder->crossing, (Exchange){start->pair, end->pair}, t);
        if (MAX(both[0], both[1]) == INFINITY)
            continue;
        start->least_detour = MIN(start->least_detour, end->detour);
        start->least_makespan = MIN(start->least_makespan, MAX(both[0], both[1]));
        edges->from[edges->count] = other;
        edges->to[edges->count++] = node;
        linked++;
    }
    builder->result.reference = MIN(builder->result.reference, start->least_makespan);
}

static PairRow encode_pair(const Builder *builder, int node)
{
    const Crossing *crossing = builder->crossing;
    const CrossGraph *graph = &builder->result;
    const Candidate *candidate = &builder->candidates[node];
    const int *cut = candidate->pair.cut, l = builder->longer, s = !l;
    const float *before = crossing->durations;
    Exchange tails = {candidate->pair, {{crossing->sizes[0], crossing->sizes[1]}}};
    float balanced = (before[0] + before[1] + candidate->detour + candidate->least_detour) / 2;
    return (PairRow){
        .added_long = scaled(builder, crossing_leg(crossing, &crossing->head[l], candidate->pair) / 4),
        .added_short = scaled(builder, crossing_leg(crossing, &crossing->head[s], candidate->pair) / 4),
        .removed_long = scaled(builder, crossing->removed[l][cut[l]] / 4),
        .removed_short = scaled(builder, crossing->removed[s][cut[s]] / 4),
        .left_long = compress((float)(crossing->sizes[l] - cut[l]) / 8),
        .left_short = compress((float)(crossing->sizes[s] - cut[s]) / 8),
        .last_long = cut[l] == crossing->sizes[l],
        .last_short = cut[s] == crossing->sizes[s],
        .detour = scaled(builder, (candidate->detour - builder->candidates->detour) / 2),
        .rank = compress((float)node / 10),
        .ceiling = cross_graph_decrement(graph, balanced),
        .later = compress((float)candidate->later / 10),
        .best_end = cross_graph_decrement(graph, candidate->least_makespan),
        .tail_long = cross_graph_decrement(graph, crossing_duration(crossing, tails, l)),
        .tail_short = cross_graph_decrement(graph, crossing_duration(crossing, tails, s)),
        .gap = scaled(builder, (before[l] - before[s]) / 4),
        .reference = -cross_graph_decrement(graph, before[l]),
    };
}

CrossGraph cross_graph_encode(const Crossing *crossing, Arena *arena)
{
    int wanted = BASE_NODES + (crossing->sizes[0] + crossing->sizes[1]) / 2;
    const float *before = crossing->durations;
    Builder builder = {crossing, .candidates = ARENA_NEW(arena, Candidate, wanted),
                       .longer = before[1] > before[0]};
    CrossGraph *result = &builder.result;
    int count = result->count = select_candidates(crossing, builder.candidates, wanted);
    result->reference = MAX(before[0], before[1]);
    result->unit = 1 + (before[0] + before[1]) / (float)(crossing->visit_count + 2) / 4;
    result->pairs = ARENA_NEW(arena, CutPair, count);
    result->best_ends = ARENA_NEW(arena, float, count);

    PairRow *pairs = ARENA_NEW(arena, PairRow, count);
    EndRow *ends = ARENA_NEW(arena, EndRow, count * ENDS);
    float(*durations)[2] = arena_new(arena, (size_t)count * ENDS, sizeof *durations);
    result->graph.nodes[0] = (Nodes){count, (float *)pairs};
    result->graph.edges[0] =
        (Edges){0, ARENA_NEW(arena, int, count *ENDS), ARENA_NEW(arena, int, count *ENDS), (float *)ends};
    for (int node = 0; node < count; node++)
        result->pairs[node] = builder.candidates[node].pair;
    for (int node = 0; node < count; node++)
        link_ends(&builder, node, durations);
    for (int node = 0; node < count; node++) {
        pairs[node] = encode_pair(&builder, node);
        result->best_ends[node] = pairs[node].best_end;
    }
    for (int edge = 0; edge < result->graph.edges->count; edge++) {
        const float *both = durations[edge];
        ends[edge] = (EndRow){cross_graph_decrement(result, MAX(both[0], both[1])),
                              scaled(&builder, (both[builder.longer] - both[!builder.longer]) / 2)};
    }
    return *result;
}
