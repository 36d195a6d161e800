/* A VRPLIB, TSPLIB or Solomon file as tables of numbers. Private to lib/read. */
#pragma once

#include "read/import.h"

/* What a section gives for each node or vehicle, or a keyword for all of them. */
typedef enum {
    TABLE_NODE_COORD,
    TABLE_DISPLAY_DATA,
    TABLE_DEMAND,
    TABLE_BACKHAUL,
    TABLE_TIME_WINDOW,
    TABLE_SERVICE_TIME,
    TABLE_RELEASE_TIME,
    TABLE_PRIZE,
    TABLE_CAPACITY, /* the first that is per vehicle */
    TABLE_HOME,
    TABLE_FIXED_COST,
    TABLE_DISTANCE_COST,
    TABLE_MAX_DURATION,
    TABLE_MAX_DISTANCE,
    TABLE_MAX_RELOADS,
    TABLE_RELOAD_DEPOT,
    TABLE_ALLOWED_CLIENTS,
    TABLE_DEPOT, /* a plain list */
    TABLE_COUNT
} TableName;

typedef struct {
    int line;
    int first, count; /* in Vrplib.numbers: the id, then the values */
} TableRow;

typedef struct {
    const char *name; /* as the file spells it */
    int line;         /* 0 if the file has no such section */
    bool shared;      /* a keyword gives `value` for all */
    double value;
    TableRow *rows; /* in the order of their ids */
    int row_count, row_capacity;
} Table;

typedef struct {
    Arena arena;
    const char *name, *type, *weight_type, *weight_format; /* NULL if not stated */
    int dimension, vehicles, scale;                        /* 0 if not stated */
    Table tables[TABLE_COUNT];
    double *numbers;
    int number_count, number_capacity;
    Matrix weights;
    bool from_zero; /* Solomon's customers are numbered from 0 */
} Vrplib;

/* Afterwards each section but the depots has one row, of the right width, for each node or vehicle.
 * The caller frees the result, also after a failure. */
bool vrplib_parse(const char *text, Vrplib *file, Error *error);
void vrplib_free(Vrplib *file);
