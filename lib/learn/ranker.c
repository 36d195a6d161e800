#include "learn/ranker.h"

#include <math.h>

/* Rows 2p and 2p + 1 are pair p, one way round and the other. */
typedef struct {
    float *differences, *normal, *hidden;
} HeadPass;

Ranker ranker_new(Parameters *parameters, const Schema *schema, int depth, int width)
{
    Ranker ranker = {.gnn = gnn_new(parameters, schema, depth, width)};
    for (int type = 0; type < MAX_NODE_TYPES; type++)
        ranker.width += schema->nodes[type].name ? 2 * width : 0;
    /* With a softness of 1 the norm does not magnify a small difference, so its logit stays near 0. */
    ranker.norm = norm_new(parameters, "norm", ranker.width, 1);
    ranker.hidden = linear_new(parameters, "hidden", ranker.width, width);
    ranker.verdict = linear_new(parameters, "verdict", width, 1);
    return ranker;
}

static void embed_forward(float *embedding, GnnPass *pass, const Graph *graph, const Ranker *ranker,
                          const Parameters *parameters, Arena *scratch)
{
    const Gnn *gnn = &ranker->gnn;
    gnn_forward(pass, graph, gnn, parameters, scratch);
    for (int type = 0, pools = 0; type < MAX_NODE_TYPES; type++)
        if (gnn->schema.nodes[type].name)
            pool_forward(ROW(embedding, pools++, 2 * gnn->width), pass->nodes[type], graph->nodes[type].count,
                         gnn->width);
}

static void embed_backward(const float *d_embedding, const float *embedding, const GnnPass *pass,
                           const Graph *graph, const Ranker *ranker, Parameters *parameters, Arena *scratch)
{
    const Gnn *gnn = &ranker->gnn;
    float *d_nodes[MAX_NODE_TYPES] = {0};
    for (int type = 0, at = 0; type < MAX_NODE_TYPES; type++) {
        if (!gnn->schema.nodes[type].name)
            continue;
        int count = graph->nodes[type].count;
        d_nodes[type] = ARENA_NEW(scratch, float, count * gnn->width);
        pool_backward(d_nodes[type], d_embedding + at, embedding + at, pass->nodes[type], count, gnn->width);
        at += 2 * gnn->width;
    }
    gnn_backward(d_nodes, pass, graph, gnn, parameters, scratch);
}

VECTORISED static HeadPass head_forward(float *logits, const float *embeddings, const Pairs *pairs,
                                        const Ranker *ranker, const Parameters *parameters, Arena *scratch)
{
    int rows = 2 * pairs->count, width = ranker->width;
    HeadPass pass = {ARENA_NEW(scratch, float, rows *width), ARENA_NEW(scratch, float, rows *width),
                     ARENA_NEW(scratch, float, rows * ranker->hidden.out)};
    for (int row = 0; row < rows; row++) {
        float *difference = ROW(pass.differences, row, width), sign = row % 2 ? -1 : 1;
        row_add(difference, ROW(embeddings, pairs->better[row / 2], width), sign, width);
        row_add(difference, ROW(embeddings, pairs->worse[row / 2], width), -sign, width);
    }
    float *verdicts = ARENA_NEW(scratch, float, rows);
    norm_forward(pass.normal, pass.differences, rows, ranker->norm, parameters);
    linear_forward(pass.hidden, pass.normal, rows, ranker->hidden, parameters);
    relu_forward(pass.hidden, rows * ranker->hidden.out);
    linear_forward(verdicts, pass.hidden, rows, ranker->verdict, parameters);
    for (int p = 0; p < pairs->count; p++)
        logits[p] = verdicts[2 * p] - verdicts[2 * p + 1];
    return pass;
}

VECTORISED static void head_backward(float *d_embeddings, const float *d_logits, const HeadPass *pass,
                                     const Pairs *pairs, const Ranker *ranker, Parameters *parameters,
                                     Arena *scratch)
{
    int rows = 2 * pairs->count, width = ranker->width;
    float *d_verdicts = ARENA_NEW(scratch, float, rows);
    HeadPass d = {ARENA_NEW(scratch, float, rows *width), ARENA_NEW(scratch, float, rows *width),
                  ARENA_NEW(scratch, float, rows * ranker->hidden.out)};
    for (int row = 0; row < rows; row++)
        d_verdicts[row] = row % 2 ? -d_logits[row / 2] : d_logits[row / 2];
    linear_backward(d.hidden, d_verdicts, pass->hidden, rows, ranker->verdict, parameters);
    relu_backward(d.hidden, pass->hidden, rows * ranker->hidden.out);
    linear_backward(d.normal, d.hidden, pass->normal, rows, ranker->hidden, parameters);
    norm_backward(d.differences, d.normal, pass->differences, rows, ranker->norm, parameters);
    for (int row = 0; row < rows; row++) {
        float *d_difference = ROW(d.differences, row, width), sign = row % 2 ? -1 : 1;
        row_add(ROW(d_embeddings, pairs->better[row / 2], width), d_difference, sign, width);
        row_add(ROW(d_embeddings, pairs->worse[row / 2], width), d_difference, -sign, width);
    }
}

void ranker_embed(float *embedding, const Graph *graph, const Ranker *ranker, const Parameters *parameters,
                  Arena *scratch)
{
    GnnPass pass;
    embed_forward(embedding, &pass, graph, ranker, parameters, scratch);
}

void ranker_score(double *scores, const float *embeddings, int count, const Ranker *ranker,
                  const Parameters *parameters, Arena *scratch)
{
    int most = count * (count - 1) / 2;
    Pairs pairs = {.better = ARENA_NEW(scratch, int, most), .worse = ARENA_NEW(scratch, int, most)};
    for (int a = 0; a < count; a++) {
        scores[a] = 0;
        for (int b = 0; b < a; b++, pairs.count++) {
            pairs.better[pairs.count] = a;
            pairs.worse[pairs.count] = b;
        }
    }
    float *logits = ARENA_NEW(scratch, float, most);
    head_forward(logits, embeddings, &pairs, ranker, parameters, scratch);
    for (int p = 0; p < pairs.count; p++) {
        double logit = isfinite(logits[p]) ? logits[p] : 0;
        double win = 0.5 + 0.5 * ((logit > 0) - (logit < 0)),
               margin = logit / (1 + fabs(logit)) / (4 * count);
        scores[pairs.better[p]] += win + margin;
        scores[pairs.worse[p]] += 1 - win - margin;
    }
}

double ranker_loss(float *logits, const Graph *graphs, int count, const Pairs *pairs, const Ranker *ranker,
                   Parameters *parameters, bool learn, Arena *scratch)
{
    int width = ranker->width;
    float *embeddings = ARENA_NEW(scratch, float, count *width);
    GnnPass *passes = ARENA_NEW(scratch, GnnPass, count);
    for (int g = 0; g < count; g++)
        embed_forward(ROW(embeddings, g, width), &passes[g], &graphs[g], ranker, parameters, scratch);
    HeadPass head = head_forward(logits, embeddings, pairs, ranker, parameters, scratch);

    double loss = 0;
    float *d_logits = ARENA_NEW(scratch, float, pairs->count);
    for (int p = 0; p < pairs->count; p++) {
        loss += pairs->weights[p] * cross_entropy_forward(logits[p], 1);
        d_logits[p] = pairs->weights[p] * cross_entropy_backward(logits[p], 1);
    }
    if (!learn)
        return loss;

    float *d_embeddings = ARENA_NEW(scratch, float, count *width);
    head_backward(d_embeddings, d_logits, &head, pairs, ranker, parameters, scratch);
    for (int g = 0; g < count; g++)
        embed_backward(ROW(d_embeddings, g, width), ROW(embeddings, g, width), &passes[g], &graphs[g], ranker,
                       parameters, scratch);
    return loss;
}
