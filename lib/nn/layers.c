#include "nn/layers.h"

#include <math.h>

#include "nn/blas.h"

Linear linear_new(Parameters *parameters, const char *name, int in, int out)
{
    int weights = parameters_add(parameters, name, "weights", in, out, 0, sqrtf(3 / (float)in));
    return (Linear){in, out, weights, parameters_add(parameters, name, "bias", 1, out, 0, 0)};
}

VECTORISED void linear_forward(float *y, const float *x, int rows, Linear layer, const Parameters *parameters)
{
    blas_multiply(y, x, parameters->values + layer.weights, rows, layer.in, layer.out, 0);
    for (int row = 0; row < rows; row++)
        row_add(ROW(y, row, layer.out), parameters->values + layer.bias, 1, layer.out);
}

VECTORISED void linear_backward(float *dx, const float *dy, const float *x, int rows, Linear layer,
                                Parameters *parameters)
{
    if (!rows)
        return;
    if (dx)
        blas_multiply(dx, dy, parameters->values + layer.weights, rows, layer.out, layer.in,
                      BLAS_TRANSPOSE_B | BLAS_ADD);
    blas_multiply(parameters->gradients + layer.weights, x, dy, layer.in, rows, layer.out,
                  BLAS_TRANSPOSE_A | BLAS_ADD);
    for (int row = 0; row < rows; row++)
        row_add(parameters->gradients + layer.bias, ROW(dy, row, layer.out), 1, layer.out);
}

VECTORISED void relu_forward(float *x, int count)
{
    for (int i = 0; i < count; i++)
        x[i] = x[i] > 0 ? x[i] : 0;
}

VECTORISED void relu_backward(float *dy, const float *y, int count)
{
    for (int i = 0; i < count; i++)
        dy[i] = y[i] > 0 ? dy[i] : 0;
}

Norm norm_new(Parameters *parameters, const char *name, int width, float softness)
{
    int gain = parameters_add(parameters, name, "gain", 1, width, 1, 0);
    return (Norm){width, gain, parameters_add(parameters, name, "bias", 1, width, 0, 0), softness};
}

typedef struct {
    float mean, scale;
} Moments;

static inline Moments row_moments(const float *x, Norm layer)
{
    float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < layer.width; i++)
        sum += x[i];
    float mean = sum / (float)layer.width;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < layer.width; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return (Moments){mean, 1 / sqrtf(squares / (float)layer.width + layer.softness)};
}

VECTORISED void norm_forward(float *y, const float *x, int rows, Norm layer, const Parameters *parameters)
{
    const float *gain = parameters->values + layer.gain, *bias = parameters->values + layer.bias;
    for (int row = 0; row < rows; row++, x += layer.width, y += layer.width) {
        Moments moments = row_moments(x, layer);
        for (int i = 0; i < layer.width; i++)
            y[i] = (x[i] - moments.mean) * moments.scale * gain[i] + bias[i];
    }
}

VECTORISED void norm_backward(float *dx, const float *dy, const float *x, int rows, Norm layer,
                              Parameters *parameters)
{
    const float *gain = parameters->values + layer.gain;
    float *d_gain = parameters->gradients + layer.gain;
    for (int row = 0; row < rows; row++, x += layer.width, dy += layer.width) {
        Moments moments = row_moments(x, layer);
        float shift = 0, stretch = 0;
#pragma omp simd reduction(+ : shift, stretch)
        for (int i = 0; i < layer.width; i++) {
            float normal = (x[i] - moments.mean) * moments.scale;
            d_gain[i] += dy[i] * normal;
            shift += dy[i] * gain[i];
            stretch += dy[i] * gain[i] * normal;
        }
        row_add(parameters->gradients + layer.bias, dy, 1, layer.width);
        if (!dx)
            continue;
        shift /= (float)layer.width;
        stretch *= moments.scale / (float)layer.width;
        float *d_row = ROW(dx, row, layer.width);
        for (int i = 0; i < layer.width; i++)
            d_row[i] += moments.scale * (dy[i] * gain[i] - shift - (x[i] - moments.mean) * stretch);
    }
}

VECTORISED void pool_forward(float *y, const float *x, int rows, int width)
{
    float *top = y + width;
    for (int i = 0; i < width; i++) {
        y[i] = 0;
        top[i] = rows ? x[i] : 0;
    }
    for (int row = 0; row < rows; row++, x += width) {
        row_add(y, x, 1 / (float)rows, width);
        for (int i = 0; i < width; i++)
            top[i] = x[i] > top[i] ? x[i] : top[i];
    }
}

VECTORISED void pool_backward(float *dx, const float *dy, const float *y, const float *x, int rows, int width)
{
    float unclaimed[width]; /* of equal maxima, the first takes the gradient */
    COPY(unclaimed, dy + width, width);
    for (int row = 0; row < rows; row++, x += width, dx += width) {
        row_add(dx, dy, 1 / (float)rows, width);
        for (int i = 0; i < width; i++) {
            float offered = unclaimed[i], claimed = x[i] == y[width + i] ? offered : 0;
            dx[i] += claimed;
            unclaimed[i] = offered - claimed;
        }
    }
}

float cross_entropy_forward(float logit, float target)
{
    return fmaxf(logit, 0) - logit * target + log1pf(expf(-fabsf(logit)));
}

float cross_entropy_backward(float logit, float target)
{
    return 1 / (1 + expf(-logit)) - target;
}
