/* The model as records. See docs/records.md. Readers check everything; their failures are bad input. */
#pragma once

#include "model/neighbourhood.h"
#include "model/shapes.h"
#include "stream/record.h"

/* A `problem` record, without the matrices' cells. Those follow in `matrix` records, numbered from 0. */
void pack_problem(Packer *packer, const Problem *problem);
int problem_chunk_count(const Problem *problem);
void pack_matrix_chunk(Packer *packer, const Problem *problem, int chunk);

/* Fills a zeroed problem, which the caller frees even after a failure. */
bool unpack_problem(const Record *record, Problem *problem, Error *error);
/* Chunks must come in order. */
bool unpack_matrix_chunk(const Record *record, Problem *problem, int chunk, Error *error);

/* The search time after which more seldom pays: 20 ms for 10 stops, 1 s for 100, 5 s for 1,000. */
double plan_suggested_seconds(int stops);

/* With a score, the record gets the envelope that the runner reads. A plan without one, such as a user's
 * starting plan, may still break rules. */
void pack_plan(Packer *packer, const Problem *problem, const Plan *plan, const Score *score);
/* Replaces *plan with one of sound shape. It does not check the rules. */
bool unpack_plan(const Record *record, const Problem *problem, Plan *plan, Error *error);

void pack_neighbourhood(Packer *packer, const Neighbourhood *neighbourhood);
/* Checks it against the plan. `route_of_stops` is from plan_route_of_stops. The caller frees the result.
 * A failure leaves nothing to free, here and for a patch. */
bool unpack_neighbourhood(const Record *record, const Problem *problem, const Plan *plan,
                          const int *route_of_stops, Neighbourhood *neighbourhood, Error *error);

void pack_patch(Packer *packer, const Patch *patch);
/* Checks only the record's form: whether the patch is true is for the patcher. The caller frees the result.
 */
bool unpack_patch(const Record *record, Patch *patch, Error *error);

void pack_shapes(Packer *packer, const Shapes *shapes);
/* Replaces the shapes. The caller frees them, also after a failure. */
bool unpack_shapes(const Record *record, Shapes *shapes, Error *error);
