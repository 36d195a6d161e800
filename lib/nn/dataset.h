/* A file of examples: a stream of records of one subject. Only their positions are kept in memory. */
#pragma once

#include "nn/model.h"

typedef enum { SPLIT_TRAIN, SPLIT_VALIDATION, SPLIT_TEST, SPLIT_COUNT } Split;
extern const char *const SPLIT_NAMES[];

/* Examples of one source, such as a problem, share a split. Of every ten sources, counted from 0, the second
 * is for validation and the third for testing, so that three are enough. */
Split dataset_split(int source);

/* Begins an example for models like this one, of any depth and width. Add the rest, then pack_end. */
void pack_begin_example(Packer *packer, const Model *model, Split split);

typedef struct {
    int64_t offset;
    size_t size;
} Example;

typedef struct {
    const char *path;
    const Subject *subject; /* the one whose records it holds; records of no subject are skipped */
    Example *examples[SPLIT_COUNT];
    int counts[SPLIT_COUNT], capacities[SPLIT_COUNT];
    uint64_t fingerprint; /* of all examples' bytes */
    Reader reader;
    int fd;
} Dataset;

/* `subjects` ends with NULL. Borrows the path. Close it even after a failure, which is bad input. */
bool dataset_open(Dataset *dataset, const char *path, const Subject *const *subjects, Error *error);
/* The record lasts until the next call. */
bool dataset_read(Dataset *dataset, Split split, int index, Record *record, Error *error);
void dataset_close(Dataset *dataset);
