/* All that the runner knows of a plan: its envelope, and its bytes. */
#pragma once

#include "stream/stream.h"

enum { MAX_SCORE_FIELDS = 16 };

/* Starts zeroed. */
typedef struct {
    Packer record; /* empty if there is no plan */
    int round;
    int64_t score[MAX_SCORE_FIELDS];
    int score_fields;       /* 0 for an unscored plan, which any scored one beats */
    double seconds, resume; /* 0 if absent */
    double cost, makespan;  /* NAN if absent */
    int routes, unplanned;
} Envelope;

/* Replaces *plan with a copy of the record. After a failure, which is bad input, *plan is as it was. */
bool envelope_read(Envelope *plan, const Record *record, Error *error);
bool envelope_parse(Envelope *plan, const char *bytes, size_t size, Error *error);
void envelope_copy(Envelope *to, const Envelope *from);
void envelope_free(Envelope *plan);

static inline bool envelope_exists(const Envelope *plan)
{
    return plan->record.bytes.size > 0;
}

/* Whether `plan` is at least as good as `rival`. */
bool envelope_rivals(const Envelope *plan, const Envelope *rival);

/* Packs the plan and a round mark after it. With a `key`, that field is set to `value`, and `polish` too if
 * it is above 0. */
void pack_envelope(Packer *packer, const Envelope *plan, const char *key, double value, double polish);
