#include "model/matrix.h"

enum { FEWEST_DECIMALS = -3, MOST_DECIMALS = 12 };

/* People write 999999999 or the like for "no way". Making room for it would round all real entries off, so
 * its cells hold FIRST_OUTLIER plus its place in `outliers` until the others are known. */
static const uint32_t FIRST_OUTLIER = UNREACHABLE - MAX_OUTLIERS;
static const double LARGEST_CELL = UNREACHABLE - MAX_OUTLIERS - 1.0;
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
        if (matrix->cells[i] < FIRST_OUTLIER)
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

static void replace_outlier(Matrix *matrix, size_t count, int place, uint32_t cell)
{
    for (size_t i = 0; i < count; i++)
        if (matrix->cells[i] == FIRST_OUTLIER + (uint32_t)place)
            matrix->cells[i] = cell;
    matrix->outliers[place] = 0;
    matrix->outlier_count--;
}

static bool dwarfs(double outlier, double value)
{
    return outlier >= LEAST_OUTLIER && outlier > OUTLIER_RATIO * value;
}

/* Its place, or NONE. */
static int least_outlier(const Matrix *matrix)
{
    int least = NONE;
    for (int i = 0; matrix->outlier_count && i < MAX_OUTLIERS; i++)
        if (matrix->outliers[i] > 0 && (least == NONE || matrix->outliers[i] < matrix->outliers[least]))
            least = i;
    return least;
}

static void admit_outlier(Matrix *matrix, size_t count, int place)
{
    replace_outlier(matrix, count, place, make_cell(matrix, count, matrix->outliers[place]));
}

/* The outliers that no longer dwarf the other entries are entries like them. */
static void review_outliers(Matrix *matrix, size_t count)
{
    for (int least; (least = least_outlier(matrix)) != NONE &&
                    !dwarfs(matrix->outliers[least], matrix->top * matrix_unit(matrix));)
        admit_outlier(matrix, count, least);
}

static void admit_least(Matrix *matrix, size_t count)
{
    admit_outlier(matrix, count, least_outlier(matrix));
    review_outliers(matrix, count);
}

/* The place of this outlier, or a free one, or NONE. */
static int find_outlier(const Matrix *matrix, double value)
{
    int place = NONE;
    for (int i = 0; i < MAX_OUTLIERS; i++)
        if (matrix->outliers[i] == value || (matrix->outliers[i] == 0 && place == NONE))
            place = i;
    return place;
}

void matrix_set(Matrix *matrix, size_t at, double value)
{
    if (isinf(value)) {
        matrix->cells[at] = UNREACHABLE;
        return;
    }
    int place = NONE;
    while (place == NONE && value >= LEAST_OUTLIER && dwarfs(value, matrix->top * matrix_unit(matrix)))
        if ((place = find_outlier(matrix, value)) == NONE)
            admit_least(matrix, at);
    if (place != NONE) {
        matrix->outlier_count += matrix->outliers[place] == 0;
        matrix->outliers[place] = value;
        matrix->cells[at] = FIRST_OUTLIER + (uint32_t)place;
        return;
    }
    uint32_t top = matrix->top;
    matrix->cells[at] = make_cell(matrix, at, value);
    if (matrix->top != top)
        review_outliers(matrix, at + 1);
}

static void resolve_outliers(Matrix *matrix, size_t count)
{
    for (int least; (least = least_outlier(matrix)) != NONE;) {
        if (!matrix->top || matrix->outliers[least] * power_of_ten(matrix->decimals) <= LARGEST_CELL) {
            admit_least(matrix, count);
            continue;
        }
        note("the matrix entry %.15g dwarfs all others, and is taken to mean unreachable",
             matrix->outliers[least]);
        replace_outlier(matrix, count, least, UNREACHABLE);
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
bool matrix_finish(Matrix *matrix, int places)
{
    enum { TILE = 32 };
    size_t size = (size_t)places;
    if (matrix->outlier_count)
        resolve_outliers(matrix, size * size);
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
