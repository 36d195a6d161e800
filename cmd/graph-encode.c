#include "base/options.h"
#include "learn/encode.h"
#include "nn/graph_codec.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Adds a graph to each neighbourhood, for a ranker to read. The variants are routes (the\n"
    "default), stops, and the phases of Bahovska's thesis: 1-one-way, 1-both-ways, 2-one-way,\n"
    "2-both-ways, 3, 4-attributes, 4-edge-type, 4-without-3, 5-one-way, 5-both-ways, 6,\n"
    "6-without-5 and 7. The variant tactics draws only the neighbourhoods that offer one.\n\n"
    "  vrp-gen --stops 1000 | vrp-construct | nbh-gen | graph-encode --variant 7 | vrp-dump";

typedef struct {
    int variant;
    Features features; /* opened for the problem's first graph */
    bool has_plan;     /* they are of the stage's plan */
    Encoder encoder;
} Drawing;

static void pass_with_graph(Stage *stage, Drawing *drawing, const Neighbourhood *part)
{
    if (!drawing->features.problem)
        drawing->features = features_open(&stage->problem);
    if (!drawing->has_plan)
        features_set_plan(&drawing->features, &stage->plan, stage->route_of_stops);
    drawing->has_plan = true;
    Schema schema = variant_schema(drawing->variant);
    pack_begin_copy(&stage->out, &stage->record, (const char *[]){"graph", NULL});
    pack_begin_map(&stage->out, "graph");
    pack_text(&stage->out, "variant", VARIANT_NAMES[drawing->variant]);
    pack_graph(&stage->out,
               encode_neighbourhood(&drawing->encoder, &drawing->features, part, drawing->variant), &schema);
    pack_end(&stage->out);
    pack_end(&stage->out);
}

static bool is_wanted(Stage *stage, int variant)
{
    Fields fields = record_fields(&stage->record, &stage->error);
    return record_is(&stage->record, "neighbourhood") && !field_find(fields, "base") &&
           (!variant_is_of_tactics(variant) || field_find(fields, "tactic"));
}

int main(int argc, char **argv)
{
    Drawing drawing = {0};
    const Option options[] = {
        {"variant", "NAME", "the nodes and edges", .integer = &drawing.variant, .choices = VARIANT_NAMES},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    for (Neighbourhood part; stage_next(&stage);) {
        if (record_is(&stage.record, "problem")) {
            features_close(&drawing.features);
        } else if (!is_wanted(&stage, drawing.variant)) {
            stage_pass(&stage);
            drawing.has_plan &= !record_is(&stage.record, "plan");
        } else if (stage_neighbourhood(&stage, &part)) {
            pass_with_graph(&stage, &drawing, &part);
            neighbourhood_free(&part);
        }
    }
    encoder_free(&drawing.encoder);
    features_close(&drawing.features);
    return stage_close(&stage);
}
