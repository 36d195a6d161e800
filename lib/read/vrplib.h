/* A VRPLIB, TSPLIB, Solomon or Li & Lim file as tables of numbers. Private to lib/read. */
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
    TABLE_SIBLINGS, /* a delivery's pickup, then a pickup's delivery; 0 for none */
    /* Each row of these two is parted among the tables above. */
    TABLE_PICKUP_AND_DELIVERY,
    TABLE_CUSTOMER, /* the lines of a Solomon or Li & Lim file */
    TABLE_CAPACITY, /* the first that is per vehicle */
    TABLE_HOME,
    TABLE_FIXED_COST,
    TABLE_DISTANCE_COST,
    TABLE_MAX_DURATION,
    TABLE_MAX_DISTANCE,
    TABLE_MAX_RELOADS,
    TABLE_RELOAD_DEPOT,
    TABLE_ALLOWED_CLIENTS,
    TABLE_DEPOT, /* the first whose rows are plain lists */
    TABLE_GROUP,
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
    bool from_zero; /* Solomon and Li & Lim number their nodes from 0 */
} Vrplib;

/* Afterwards each section but the depots and groups has one row, of the right width, for each node or
 * vehicle. The caller frees the result, also after a failure. */
bool vrplib_parse(const char *text, Vrplib *file, Error *error);
void vrplib_free(Vrplib *file);

bool vrplib_part_columns(Vrplib *file, Error *error); /* the last step of parsing */
bool vrplib_is_li_lim(const char *text);
