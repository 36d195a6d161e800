/* The only calls to BLIS. Matrices are row-major and dense. */
#pragma once

enum { BLAS_TRANSPOSE_A = 1, BLAS_TRANSPOSE_B = 2, BLAS_ADD = 4 };

/* c[rows][columns] = a[rows][inner] b[inner][columns]. A transposed factor is stored the other way round.
 * With BLAS_ADD the product is added to c. Any size may be 0. Runs on the calling thread. */
void blas_multiply(float *c, const float *a, const float *b, int rows, int inner, int columns, int flags);
