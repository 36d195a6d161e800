/* What the parts that turn a file's tables into a problem share. Private to lib/read/vrplib*.c. */
#pragma once

#include "base/text.h"
#include "read/vrplib.h"

typedef struct {
    Vrplib file;
    const ImportOptions *options;
    Problem *problem;
    Error *error;
    int *stop_of_node; /* NONE for a depot */
    int first_depot;
} Mapping;

static inline int width(const Vrplib *file, TableName name)
{
    const Table *table = &file->tables[name];
    return table->line ? table->rows[0].count - 1 : table->shared;
}

/* A node's or vehicle's entry in a section, else the keyword's for all, else the fallback. */
static inline double entry(const Vrplib *file, TableName name, int index, int column, double fallback)
{
    const Table *table = &file->tables[name];
    if (!table->line)
        return table->shared ? table->value : fallback;
    TableRow row = table->rows[index];
    return column + 1 < row.count ? file->numbers[row.first + 1 + column] : fallback;
}

static inline bool has_type(const Vrplib *file, const char *types)
{
    return file->type && text_among(file->type, types);
}

/* The index of the node with that id, or NONE. */
static inline int node_of(const Vrplib *file, double id)
{
    double node = id - !file->from_zero;
    return node >= 0 && node < file->dimension && node == floor(node) ? (int)node : NONE;
}

static inline Window window_of(const Vrplib *file, int node)
{
    return (Window){entry(file, TABLE_TIME_WINDOW, node, 0, 0),
                    entry(file, TABLE_TIME_WINDOW, node, 1, INFINITY)};
}

static inline Span add_window(Mapping *mapping, int node)
{
    Problem *problem = mapping->problem;
    if (!width(&mapping->file, TABLE_TIME_WINDOW))
        return (Span){0};
    problem->windows[problem->window_count] = window_of(&mapping->file, node);
    return (Span){problem->window_count++, 1};
}

/* For when the stops are mapped. */
bool vrplib_map_fleet(Mapping *mapping);
