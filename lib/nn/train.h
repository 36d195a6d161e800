/* The training loop, for any subject. */
#pragma once

#include "nn/dataset.h"

/* Where one of the first five is 0, the subject's default holds. */
typedef struct {
    int depth, width, epochs, batch;
    double rate;  /* at first; it falls to 0 over the epochs */
    double decay; /* of the weights, relative to the rate */
    int patience; /* the epochs without a better validation loss that end the training */
    int seed;
} Training;

/* Trains, noting each epoch, and saves the model of least validation loss. Until then `path`.resume holds the
 * last whole epoch; given the same dataset and settings, training goes on from there to the same result.
 * The caller frees the model, even after a failure. */
bool train_model(Model *model, Dataset *dataset, Training training, const char *path, Error *error);

/* Checks that the examples of a split fit the model, and tallies them. */
bool train_assess(Model *model, Dataset *dataset, Split split, Tally *tally, Error *error);

double tally_loss(Tally tally);
double tally_percent(Tally tally); /* of hits */
