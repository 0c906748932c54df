#include "sparse/ilu.h"

#include "model/partition.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void append(Matrix *triangle, size_t row, uint32_t column, double value) {
    size_t at = triangle->starts[row + 1]++;
    triangle->column[at] = column;
    triangle->value[at] = value;
}

/* Leaves the diagonal in inverse_pivot. */
static Status split_triangles(const Matrix *matrix, size_t blocks, Ilu *ilu, Error *error) {
    size_t n = matrix->rows, below = 0;
    for (size_t row = 0; row < n; row++)
        for (size_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
            below += matrix->column[at] < row;
    TRY(matrix_allocate(&ilu->lower, n, n, below, error));
    TRY(matrix_allocate(&ilu->upper, n, n, matrix->entries - below, error));
    if (!(ilu->inverse_pivot = calloc(n + 1, sizeof(double))))
        return FAIL_MEMORY(error);
    for (size_t block = 0; block < blocks; block++) {
        size_t first = partition_first_row(n, blocks, block),
               end = partition_first_row(n, blocks, block + 1);
        for (size_t row = first; row < end; row++) {
            ilu->lower.starts[row + 1] = ilu->lower.starts[row];
            ilu->upper.starts[row + 1] = ilu->upper.starts[row];
            for (size_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
                uint32_t column = matrix->column[at];
                if (column == row)
                    ilu->inverse_pivot[row] = matrix->value[at];
                else if (column >= first && column < end)
                    append(column < row ? &ilu->lower : &ilu->upper, row, column,
                           matrix->value[at]);
            }
        }
    }
    ilu->lower.entries = ilu->lower.starts[n];
    ilu->upper.entries = ilu->upper.starts[n];
    return STATUS_OK;
}

static void mark_places(const Matrix *triangle, size_t row, bool present, double **places) {
    for (size_t at = triangle->starts[row]; at < triangle->starts[row + 1]; at++)
        places[triangle->column[at]] = present ? &triangle->value[at] : NULL;
}

/* A far longer row is searched and not scanned, or one dense row would cost n^2. */
static void subtract_long_row(Ilu *ilu, size_t row, size_t entry, bool has_diagonal) {
    Matrix *lower = &ilu->lower, *upper = &ilu->upper;
    size_t above = lower->column[entry];
    double factor = lower->value[entry];
    for (size_t at = entry + 1; at < lower->starts[row + 1]; at++)
        lower->value[at] -= factor * matrix_at(upper, above, lower->column[at]);
    if (has_diagonal)
        ilu->inverse_pivot[row] -= factor * matrix_at(upper, above, row);
    for (size_t at = upper->starts[row]; at < upper->starts[row + 1]; at++)
        upper->value[at] -= factor * matrix_at(upper, above, upper->column[at]);
}

/* Saad's IKJ form. `places` leads from a column to the present row's entry in it. A pivot that is
 * only the rounding error of its terms counts as zero, as does one that is not in the pattern. */
static bool eliminate_row(Ilu *ilu, size_t row, bool has_diagonal, double **places) {
    Matrix *lower = &ilu->lower, *upper = &ilu->upper;
    double *pivot = &ilu->inverse_pivot[row], diagonal = *pivot;
    size_t searched_above = 16 * ((size_t)lower->starts[row + 1] - lower->starts[row] +
                                  upper->starts[row + 1] - upper->starts[row] + 1);
    mark_places(lower, row, true, places);
    mark_places(upper, row, true, places);
    places[row] = has_diagonal ? pivot : NULL;
    for (size_t at = lower->starts[row]; at < lower->starts[row + 1]; at++) {
        size_t above = lower->column[at];
        double factor = lower->value[at] *= ilu->inverse_pivot[above];
        if (upper->starts[above + 1] - upper->starts[above] > searched_above)
            subtract_long_row(ilu, row, at, has_diagonal);
        else
            for (size_t from = upper->starts[above]; from < upper->starts[above + 1]; from++)
                if (places[upper->column[from]])
                    *places[upper->column[from]] -= factor * upper->value[from];
    }
    mark_places(lower, row, false, places);
    mark_places(upper, row, false, places);
    places[row] = NULL;
    bool usable = fabs(*pivot) > 16 * DBL_EPSILON * fabs(diagonal);
    *pivot = 1 / *pivot;
    return usable && isfinite(*pivot);
}

static Status eliminate(const Matrix *matrix, Ilu *ilu, Error *error) {
    double **places = (double **)calloc(matrix->rows + 1, sizeof(double *));
    if (!places)
        return FAIL_MEMORY(error);
    for (size_t row = 0; row < matrix->rows && !ilu->zero_pivot; row++) {
        bool has_diagonal = false;
        for (size_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
            has_diagonal |= matrix->column[at] == row;
        if (!eliminate_row(ilu, row, has_diagonal, places))
            ilu->zero_pivot = row + 1;
    }
    free((void *)places);
    return STATUS_OK;
}

static size_t find_levels(const Matrix *triangle, bool downwards, uint32_t *level_of) {
    size_t count = 0;
    for (size_t i = 0; i < triangle->rows; i++) {
        size_t row = downwards ? i : triangle->rows - 1 - i;
        for (size_t at = triangle->starts[row]; at < triangle->starts[row + 1]; at++)
            if (level_of[triangle->column[at]] >= level_of[row])
                level_of[row] = level_of[triangle->column[at]] + 1;
        if (level_of[row] >= count)
            count = level_of[row] + 1;
    }
    return count;
}

static Status schedule_levels(const Matrix *triangle, bool downwards, LevelSchedule *levels,
                              Error *error) {
    size_t n = triangle->rows;
    uint32_t *level_of = calloc(n + 1, sizeof *level_of);
    if (!level_of)
        return FAIL_MEMORY(error);
    levels->count = find_levels(triangle, downwards, level_of);
    levels->starts = calloc(levels->count + 2, sizeof(uint32_t));
    levels->rows = calloc(n + 1, sizeof(uint32_t));
    bool allocated = levels->starts && levels->rows;
    if (allocated) {
        for (size_t row = 0; row < n; row++)
            levels->starts[level_of[row] + 2]++;
        for (size_t level = 0; level < levels->count; level++)
            levels->starts[level + 2] += levels->starts[level + 1];
        for (uint32_t row = 0; row < n; row++)
            levels->rows[levels->starts[level_of[row] + 1]++] = row;
    }
    free(level_of);
    return allocated ? STATUS_OK : FAIL_MEMORY(error);
}

static Status schedule_both(Ilu *ilu, Error *error) {
    TRY(schedule_levels(&ilu->lower, true, &ilu->lower_levels, error));
    return schedule_levels(&ilu->upper, false, &ilu->upper_levels, error);
}

Status ilu_schedule(const Matrix *matrix, Ilu *ilu, Error *error) {
    TRY(split_triangles(matrix, 1, ilu, error));
    return schedule_both(ilu, error);
}

Status ilu_factor(const Matrix *matrix, size_t blocks, Ilu *ilu, Error *error) {
    blocks = blocks < matrix->rows ? blocks : matrix->rows;
    TRY(split_triangles(matrix, blocks > 1 ? blocks : 1, ilu, error));
    TRY(eliminate(matrix, ilu, error));
    return ilu->zero_pivot ? STATUS_OK : schedule_both(ilu, error);
}

void ilu_solve(const Ilu *ilu, const double *r, double *z) {
    const Matrix *upper = &ilu->upper;
    for (size_t row = 0; row < upper->rows; row++)
        z[row] = r[row] - matrix_row_times(&ilu->lower, row, z);
    /* The nearest column comes last, since it waits for the row before. */
    for (size_t row = upper->rows; row-- > 0;) {
        double sum = z[row];
        for (size_t at = upper->starts[row + 1]; at-- > upper->starts[row];)
            sum -= upper->value[at] * z[upper->column[at]];
        z[row] = sum * ilu->inverse_pivot[row];
    }
}

void ilu_free(Ilu *ilu) {
    matrix_free(&ilu->lower);
    matrix_free(&ilu->upper);
    free(ilu->inverse_pivot);
    free(ilu->lower_levels.starts);
    free(ilu->lower_levels.rows);
    free(ilu->upper_levels.starts);
    free(ilu->upper_levels.rows);
    *ilu = (Ilu){0};
}
