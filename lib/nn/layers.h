/* Layers, each a forward and a backward function. Outputs come first. Forward overwrites its output; backward
 * adds to dx, which may be NULL, and to the parameters' gradients. Threads may share the parameters while
 * they only go forward. */
#pragma once

#include "base/vectorised.h"
#include "nn/parameters.h"

/* Row `index` of a matrix with `width` columns. */
#define ROW(matrix, index, width) ((matrix) + (size_t)(index) * (size_t)(width))

/* to += factor * from. They must not overlap. */
static inline void row_add(float *restrict to, const float *restrict from, float factor, int width)
{
    for (int i = 0; i < width; i++)
        to[i] += factor * from[i];
}

/* y[rows][out] = x[rows][in] weights[in][out] + bias[out] */
typedef struct {
    int in, out, weights, bias;
} Linear;
Linear linear_new(Parameters *parameters, const char *name, int in, int out);
void linear_forward(float *y, const float *x, int rows, Linear layer, const Parameters *parameters);
void linear_backward(float *dx, const float *dy, const float *x, int rows, Linear layer,
                     Parameters *parameters);

/* Both work in place: x becomes y, and dy becomes dx. */
void relu_forward(float *x, int count);
void relu_backward(float *dy, const float *y, int count);

/* Layer norm (Ba et al. 2016): per row, y = (x - mean) / sqrt(variance + softness) * gain + bias. */
typedef struct {
    int width, gain, bias;
    float softness;
} Norm;
Norm norm_new(Parameters *parameters, const char *name, int width, float softness);
void norm_forward(float *y, const float *x, int rows, Norm layer, const Parameters *parameters);
void norm_backward(float *dx, const float *dy, const float *x, int rows, Norm layer, Parameters *parameters);

/* y[2][width]: the mean and the maximum of the rows of x, or zeros if there are none. */
void pool_forward(float *y, const float *x, int rows, int width);
void pool_backward(float *dx, const float *dy, const float *y, const float *x, int rows, int width);

/* Binary cross-entropy of sigmoid(logit) against a target from 0 to 1, and its slope in the logit. */
float cross_entropy_forward(float logit, float target);
float cross_entropy_backward(float logit, float target);
