#include "model/matrix.h"

enum { FEWEST_DECIMALS = -3, MOST_DECIMALS = 12 };
static const double LARGEST_CELL = UNREACHABLE - 2.0;

/* People write 999999999 or the like for "no way". Making room for it would round all real entries off, so
 * its cells hold OUTLIER until the others are known. */
static const uint32_t OUTLIER = UNREACHABLE - 1;
static const double LEAST_OUTLIER = 999999, OUTLIER_RATIO = 100;

static double power_of_ten(int decimals)
{
    static const double POWERS[] = {1e-3, 1e-2, 1e-1, 1,   1e1, 1e2,  1e3,  1e4,
                                    1e5,  1e6,  1e7,  1e8, 1e9, 1e10, 1e11, 1e12};
    return POWERS[decimals - FEWEST_DECIMALS];
}

Matrix matrix_new(int places)
{
    return (Matrix){.present = true, .cells = NEW(uint32_t, (size_t)places * (size_t)places)};
}

static bool is_whole(double scaled)
{
    return fabs(scaled - (double)(int64_t)(scaled + 0.5)) <= scaled * 1e-14;
}

static void rescale(Matrix *matrix, size_t count, int decimals)
{
    double factor = pow(10, decimals - matrix->decimals);
    for (size_t i = 0; i < count; i++)
        if (matrix->cells[i] < OUTLIER)
            matrix->cells[i] = (uint32_t)(matrix->cells[i] * factor + 0.5);
    matrix->top = (uint32_t)(matrix->top * factor + 0.5);
    matrix->decimals = decimals;
}

/* The cell for a value, after rescaling the first `count` cells if it needs other decimals. */
static uint32_t make_cell(Matrix *matrix, size_t count, double value)
{
    int decimals = matrix->decimals;
    double top = matrix->top / power_of_ten(decimals), largest = value > top ? value : top;
    while (decimals > FEWEST_DECIMALS && largest * power_of_ten(decimals) > LARGEST_CELL)
        decimals--;
    while (decimals < MOST_DECIMALS && largest * power_of_ten(decimals + 1) <= LARGEST_CELL &&
           !is_whole(value * power_of_ten(decimals)))
        decimals++;
    if (decimals != matrix->decimals)
        rescale(matrix, count, decimals);
    uint32_t cell = (uint32_t)(value * power_of_ten(decimals) + 0.5);
    if (cell > matrix->top)
        matrix->top = cell;
    return cell;
}

static void replace_outlier(Matrix *matrix, size_t count, uint32_t cell)
{
    for (size_t i = 0; i < count; i++)
        if (matrix->cells[i] == OUTLIER)
            matrix->cells[i] = cell;
    matrix->outlier = 0;
}

static bool dwarfs(double outlier, double value)
{
    return outlier >= LEAST_OUTLIER && outlier > OUTLIER_RATIO * value;
}

void matrix_set(Matrix *matrix, size_t at, double value)
{
    if (isinf(value)) {
        matrix->cells[at] = UNREACHABLE;
        return;
    }
    if (matrix->outlier > 0 && value != matrix->outlier && !dwarfs(matrix->outlier, value))
        replace_outlier(matrix, at, make_cell(matrix, at, matrix->outlier));
    if (value >= LEAST_OUTLIER && value >= matrix->outlier &&
        dwarfs(value, matrix->top * matrix_unit(matrix))) {
        matrix->outlier = value;
        matrix->cells[at] = OUTLIER;
    } else {
        matrix->cells[at] = make_cell(matrix, at, value);
    }
}

static void settle_outlier(Matrix *matrix, size_t count)
{
    if (matrix->top && matrix->outlier * power_of_ten(matrix->decimals) > LARGEST_CELL) {
        note("the matrix entry %.15g dwarfs all others, and is taken to mean unreachable", matrix->outlier);
        replace_outlier(matrix, count, UNREACHABLE);
    } else {
        replace_outlier(matrix, count, make_cell(matrix, count, matrix->outlier));
    }
}

double matrix_unit(const Matrix *matrix)
{
    return 1 / power_of_ten(matrix->decimals);
}

double matrix_get(const Matrix *matrix, size_t at)
{
    return matrix->cells[at] == UNREACHABLE ? INFINITY : matrix->cells[at] / power_of_ten(matrix->decimals);
}

/* In tiles, so that the columns stay in the cache. */
bool matrix_survey(Matrix *matrix, int places)
{
    enum { TILE = 32 };
    size_t size = (size_t)places;
    if (matrix->outlier > 0)
        settle_outlier(matrix, size * size);
    uint32_t top = 0, difference = 0;
    for (size_t low = 0; low < size; low += TILE)
        for (size_t i = low; i < size; i++)
            for (size_t j = low; j < low + TILE && j <= i; j++) {
                uint32_t there = matrix->cells[i * size + j], back = matrix->cells[j * size + i];
                difference |= there ^ back;
                top = there > top && there != UNREACHABLE ? there : top;
                top = back > top && back != UNREACHABLE ? back : top;
            }
    matrix->top = top;
    return difference != 0;
}
