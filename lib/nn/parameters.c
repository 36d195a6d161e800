#include "nn/parameters.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

int parameters_add(Parameters *parameters, const char *layer, const char *part, int rows, int columns,
                   float centre, float spread)
{
    APPEND(parameters->tensors, parameters->tensor_count, parameters->tensor_capacity,
           text_format(&parameters->arena, "%s.%s %dx%d", layer, part, rows, columns));
    int offset = parameters->count;
    parameters->count += rows * columns;
    parameters->values = memory_resize(parameters->values, (size_t)parameters->count, sizeof(float));
    parameters->gradients = memory_resize(parameters->gradients, (size_t)parameters->count, sizeof(float));
    for (int i = offset; i < parameters->count; i++) {
        parameters->values[i] = centre + spread * (float)(2 * random_unit(&parameters->random) - 1);
        parameters->gradients[i] = 0;
    }
    return offset;
}

void parameters_free(Parameters *parameters)
{
    free(parameters->values);
    free(parameters->gradients);
    free((void *)parameters->tensors);
    arena_free(&parameters->arena);
    *parameters = (Parameters){0};
}

Adam adam_new(const Parameters *parameters)
{
    return (Adam){NEW(float, parameters->count), NEW(float, parameters->count), 0};
}

void adam_step(Adam *adam, Parameters *parameters, float rate, float decay)
{
    const float mean_memory = 0.9F, square_memory = 0.99F;
    /* Keeps the moments of an unused weight from becoming subnormal numbers, which are slow. */
    const float tiny = 1e-15F;
    adam->steps++;
    float mean_scale = 1 / (1 - powf(mean_memory, (float)adam->steps));
    float square_scale = 1 / (1 - powf(square_memory, (float)adam->steps));
    for (int i = 0; i < parameters->count; i++) {
        float gradient = parameters->gradients[i] + tiny;
        adam->mean[i] += (1 - mean_memory) * (gradient - adam->mean[i]);
        adam->square[i] += (1 - square_memory) * (gradient * gradient - adam->square[i]);
        float direction = adam->mean[i] * mean_scale / (sqrtf(adam->square[i] * square_scale) + 1e-8F);
        parameters->values[i] -= rate * (direction + decay * parameters->values[i]);
        parameters->gradients[i] = 0;
    }
}

void adam_free(Adam *adam)
{
    free(adam->mean);
    free(adam->square);
    *adam = (Adam){0};
}
