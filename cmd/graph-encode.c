#include "base/options.h"
#include "learn/encode.h"
#include "nn/graph_codec.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Adds a graph to each neighbourhood, for a ranker to read. The variants are routes (the\n"
    "default), stops, and the phases of Bahovska's thesis: 1-one-way, 1-both-ways, 2-one-way,\n"
    "2-both-ways, 3, 4-attributes, 4-edge-type, 4-without-3, 5-one-way, 5-both-ways, 6,\n"
    "6-without-5 and 7.\n\n"
    "  vrp-gen --stops 1000 | vrp-construct | nbh-gen | graph-encode --variant 7 | vrp-dump";

static void pass_with_graph(Stage *stage, const Graph *graph, int variant)
{
    Schema schema = variant_schema(variant);
    pack_begin_copy(&stage->out, &stage->record, (const char *[]){"graph", NULL});
    pack_begin_map(&stage->out, "graph");
    pack_text(&stage->out, "variant", VARIANT_NAMES[variant]);
    pack_graph(&stage->out, graph, &schema);
    pack_end(&stage->out);
    pack_end(&stage->out);
}

int main(int argc, char **argv)
{
    int variant = 0;
    const Option options[] = {
        {"variant", "NAME", "the nodes and edges", .integer = &variant, .choices = VARIANT_NAMES},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    Features features = {0};
    Encoder encoder = {0};
    for (Neighbourhood part; stage_next(&stage);) {
        if (record_is(&stage.record, "problem")) {
            features_close(&features);
            features = features_open(&stage.problem);
        } else if (!record_is(&stage.record, "neighbourhood")) {
            stage_pass(&stage);
            if (record_is(&stage.record, "plan"))
                features_set_plan(&features, &stage.plan, stage.route_of_stops);
        } else if (stage_neighbourhood(&stage, &part)) {
            pass_with_graph(&stage, encode_neighbourhood(&encoder, &features, &part, variant), variant);
            neighbourhood_free(&part);
        }
    }
    encoder_free(&encoder);
    features_close(&features);
    return stage_close(&stage);
}
