#include "pipeline/envelope.h"

#include <limits.h>
#include <math.h>

static int block_length(Fields fields, const char *key)
{
    int count = ANY_COUNT;
    return field_find(fields, key) && field_block_bytes(fields, key, BLOCK_I32, &count) ? count : 0;
}

static Record record_of(const Envelope *plan)
{
    return (Record){.bytes = plan->record.bytes.data, .size = plan->record.bytes.size};
}

static void replace(Envelope *plan, const Envelope *fields, const Record *record)
{
    Packer bytes = plan->record;
    bytes.bytes.size = 0;
    pack_record(&bytes, record);
    *plan = *fields;
    plan->record = bytes;
}

bool envelope_read(Envelope *plan, const Record *record, Error *error)
{
    Fields fields = record_fields(record, error);
    Envelope new = {0};
    new.round = field_int(fields, "round", 0, INT_MAX);
    new.seconds = field_number_or(fields, "seconds", 0);
    new.resume = field_number_or(fields, "resume", 0);
    new.cost = field_number_or(fields, "cost", NAN);
    new.makespan = field_number_or(fields, "makespan", NAN);
    new.routes = block_length(fields, "vehicles");
    new.unplanned = block_length(fields, "unplanned");
    if (new.resume < 0 || new.resume > 1)
        field_invalid(fields, "resume", "is not between 0 and 1");
    if (new.seconds < 0 || isinf(new.seconds))
        field_invalid(fields, "seconds", "is out of range");
    if (field_find(fields, "score")) {
        new.score_fields = ANY_COUNT;
        const char *score = field_block_bytes(fields, "score", BLOCK_I64, &new.score_fields);
        if (new.score_fields > MAX_SCORE_FIELDS)
            field_invalid(fields, "score", "is longer than the limit");
        else if (score)
            memory_copy(new.score, score, (size_t) new.score_fields * sizeof *new.score);
    }
    if (fields_ok(fields))
        replace(plan, &new, record);
    return fields_ok(fields);
}

bool envelope_parse(Envelope *plan, const char *bytes, size_t size, Error *error)
{
    Reader reader = reader_of_bytes(bytes, size);
    Record record;
    bool ok = reader_next(&reader, &record, error) && envelope_read(plan, &record, error);
    reader_free(&reader);
    return ok;
}

void envelope_copy(Envelope *to, const Envelope *from)
{
    Record record = record_of(from);
    replace(to, from, &record);
}

void envelope_free(Envelope *plan)
{
    packer_free(&plan->record);
    *plan = (Envelope){0};
}

bool envelope_rivals(const Envelope *plan, const Envelope *rival)
{
    for (int i = 0; i < plan->score_fields && i < rival->score_fields; i++)
        if (plan->score[i] != rival->score[i])
            return plan->score[i] < rival->score[i];
    return plan->score_fields || !rival->score_fields;
}

void pack_envelope(Packer *packer, const Envelope *plan, const char *key, double value, double polish)
{
    Record record = record_of(plan);
    Reader reader = key ? reader_of_bytes(record.bytes, record.size) : (Reader){0};
    if (key && reader_take(&reader, &record, &(Error){0})) {
        pack_begin_copy(packer, &record, (const char *const[]){key, "progress", "polish", NULL});
        pack_number(packer, key, value);
        if (polish > 0)
            pack_number(packer, "polish", polish);
        pack_end(packer);
    } else {
        pack_record(packer, &record);
    }
    reader_free(&reader);
    pack_round_mark(packer, plan->round, false);
}
