/* Filling a Matrix from decimal values. Four bytes a cell keep nine digits of the largest value. */
#pragma once

#include <stddef.h>

#include "model/problem.h"

/* All cells 0. */
Matrix matrix_new(int places);

/* Stores a value from 0 to MAX_MAGNITUDE, or INFINITY for an unreachable pair, in cell `at`. The matrix
 * takes as many decimals as its values need and its largest leaves room for, so cells must be set in
 * ascending order: those before `at` are rescaled when that number changes. */
void matrix_set(Matrix *matrix, size_t at, double value);

/* INFINITY if unreachable. Only after matrix_finish. */
double matrix_get(const Matrix *matrix, size_t at);

/* What a cell of 1 is worth. */
double matrix_unit(const Matrix *matrix);

/* Ends the filling: entries that dwarf all others and would round them off become unreachable.
 * Sets `top`, and returns whether the matrix differs from its transpose. */
bool matrix_finish(Matrix *matrix, int places);
