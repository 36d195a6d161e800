#include "nn/blas.h"

#include <blis.h>
#include <stdio.h>

/* BLIS falls back to plain C on any processor newer than itself, and its AVX-512 kernels are slower on
 * products as small as ours. It reads this variable once, so it is set before any thread can start. */
__attribute__((constructor)) static void choose_kernels(void)
{
#ifdef BLIS_CONFIG_HASWELL
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        char number[16];
        (void)snprintf(number, sizeof number, "%d", BLIS_ARCH_HASWELL);
        setenv("BLIS_ARCH_TYPE", number, 0);
    }
#endif
}

void blas_multiply(float *c, const float *a, const float *b, int rows, int inner, int columns, int flags)
{
    float one = 1, kept = (float)((flags & BLAS_ADD) != 0);
    int turn_a = flags & BLAS_TRANSPOSE_A, turn_b = flags & BLAS_TRANSPOSE_B;
    if (rows && columns)
        bli_sgemm(turn_a ? BLIS_TRANSPOSE : BLIS_NO_TRANSPOSE, turn_b ? BLIS_TRANSPOSE : BLIS_NO_TRANSPOSE,
                  rows, columns, inner, &one, (float *)a, turn_a ? rows : inner, 1, (float *)b,
                  turn_b ? inner : columns, 1, &kept, c, columns, 1);
}
