/* A ranker's model, and then graphs or examples for it. Whatever is accepted goes through the network. */
#include "learn/ranker_records.h"

static void use(Model *model, const Record *record)
{
    Arena scratch = {0};
    Graph graph;
    const Ranker *ranker = model->network;
    if (ranker_unpack_graph(record, model, &graph, &scratch, &(Error){0}))
        ranker_embed(ARENA_NEW(&scratch, float, ranker->width), &graph, ranker, &model->parameters, &scratch);
    ranker_unpack_gain(record, &(double){0}, &(Error){0});
    if (model_fits(model, record, &(Error){0}))
        RANKER_SUBJECT.evaluate(model, record, true, &(Tally){0}, &scratch, &(Error){0});
    arena_free(&scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Reader reader = reader_of_bytes(data, size);
    Record record;
    Model model = {0};
    Error error = {0};
    if (reader_next(&reader, &record, &error) && unpack_model(&record, &RANKER_SUBJECT, &model, &error))
        while (reader_next(&reader, &record, &error))
            use(&model, &record);
    model_free(&model);
    reader_free(&reader);
    return 0;
}
