/* All of a network's weights in one block. A layer keeps offsets, which are valid in the values, the
 * gradients and the optimiser's state alike. */
#pragma once

#include "base/memory.h"
#include "base/random.h"

/* Zero it, and seed `random`, which draws the initial values. */
typedef struct {
    float *values, *gradients;
    int count;
    const char **tensors; /* each one's name and shape, in order: "head.weights 32x1" */
    int tensor_count, tensor_capacity;
    Random random;
    Arena arena;
} Parameters;

/* Adds the tensor `layer`.`part`, uniform within `spread` of `centre`, and returns its offset.
 * It moves `values` and `gradients`. */
int parameters_add(Parameters *parameters, const char *layer, const char *part, int rows, int columns,
                   float centre, float spread);
void parameters_free(Parameters *parameters);

/* Adam (Kingma and Ba 2015) with decoupled weight decay (Loshchilov and Hutter 2019). */
typedef struct {
    float *mean, *square;
    int steps;
} Adam;

Adam adam_new(const Parameters *parameters);
/* Moves the values against the gradients, and zeroes those. */
void adam_step(Adam *adam, Parameters *parameters, float rate, float decay);
void adam_free(Adam *adam);
