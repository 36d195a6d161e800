/* The `shapes` record. */
#include <stdlib.h>

#include "stream/codec.h"

/* As the record has it, with the name apart. */
typedef struct {
    int kind;
    Span points;
} FeatureRow;

#define WIDTH(Row) (int)(sizeof(Row) / sizeof(int32_t))

void pack_shapes(Packer *packer, const Shapes *shapes)
{
    int count = shapes->features.count;
    FeatureRow *rows = NEW(FeatureRow, count);
    const char **names = NEW(const char *, count);
    for (int i = 0; i < count; i++) {
        rows[i] = (FeatureRow){shapes->features.items[i].kind, shapes->features.items[i].points};
        names[i] = shapes->features.items[i].name;
    }
    pack_begin(packer, "shapes");
    pack_block(packer, "points", BLOCK_I32, shapes->points.items,
               WIDTH(Point) * (size_t)shapes->points.count);
    pack_block(packer, "legs", BLOCK_I32, shapes->legs.items, WIDTH(LegShape) * (size_t)shapes->legs.count);
    pack_block(packer, "features", BLOCK_I32, rows, WIDTH(FeatureRow) * (size_t)count);
    pack_texts(packer, "names", names, count);
    pack_end(packer);
    free(rows);
    free(names);
}

static void *unpack_rows(Fields fields, const char *key, int width, int *count)
{
    *count = ANY_COUNT;
    void *rows = field_block(fields, key, BLOCK_I32, count, NULL);
    if (*count % width)
        field_invalid(fields, key, "ends within a row");
    *count = fields_ok(fields) ? *count / width : 0;
    return rows;
}

static void check_span(Fields fields, const char *key, Span span, int least, const Shapes *shapes)
{
    if (span.first < 0 || span.count < least || span.first > shapes->points.count - span.count)
        field_invalid(fields, key, "is out of range");
}

bool unpack_shapes(const Record *record, Shapes *shapes, Error *error)
{
    Fields fields = record_fields(record, error);
    shapes_free(shapes);
    shapes->points.items = unpack_rows(fields, "points", WIDTH(Point), &shapes->points.count);
    shapes->legs.items = unpack_rows(fields, "legs", WIDTH(LegShape), &shapes->legs.count);
    EACH (leg, shapes->legs)
        check_span(fields, "legs", leg->points, 0, shapes);
    shapes_sort(shapes);
    if (!field_find(fields, "features"))
        return fields_ok(fields);
    int count;
    FeatureRow *rows = unpack_rows(fields, "features", WIDTH(FeatureRow), &count);
    const char **names = field_texts(fields, "names", &count, &shapes->names);
    for (int i = 0; fields_ok(fields) && i < count; i++) {
        check_span(fields, "features", rows[i].points, 1, shapes);
        if (rows[i].kind >= 0 && rows[i].kind < FEATURE_KINDS) /* a later release may know more */
            PUSH(shapes->features, (Feature){rows[i].kind, names[i], rows[i].points});
    }
    free(rows);
    return fields_ok(fields);
}
