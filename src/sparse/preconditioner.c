#include "sparse/preconditioner.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

#define GIVE_UP(preconditioner, reason, ...)                                                       \
    ((preconditioner)->outcome = (reason),                                                         \
     string_format((preconditioner)->why, SOLVE_WHY_SIZE, __VA_ARGS__))

static Status invert_diagonal(const Matrix *matrix, Preconditioner *preconditioner, Error *error) {
    double *inverse = preconditioner->inverse_diagonal = calloc(matrix->rows + 1, sizeof *inverse);
    if (!inverse)
        return FAIL_MEMORY(error);
    for (size_t row = 0; row < matrix->rows && preconditioner->outcome == SOLVE_CONVERGED; row++) {
        inverse[row] = 1 / matrix_at(matrix, row, row);
        if (!isfinite(inverse[row]))
            GIVE_UP(preconditioner, SOLVE_ZERO_PIVOT, "there is a zero on the diagonal in row %zu",
                    row + 1);
    }
    return STATUS_OK;
}

/* Whatever goes wrong in hypre is no reason to give up the other preconditioners. */
static void coarsen(const Matrix *matrix, StopCheck check, Preconditioner *preconditioner) {
    Error fault;
    if (multigrid_build(matrix, check, &preconditioner->multigrid, &fault) != STATUS_OK)
        GIVE_UP(preconditioner, SOLVE_UNAVAILABLE, "%s", fault.message);
    else if (preconditioner->multigrid.level_count == 0)
        GIVE_UP(preconditioner, SOLVE_UNFINISHED, "the multigrid set-up was not finished in time");
}

Status preconditioner_build(const Matrix *matrix, Precond kind, size_t blocks, StopCheck check,
                            Preconditioner *preconditioner, Error *error) {
    *preconditioner = (Preconditioner){.kind = kind};
    double start = clock_of_thread();
    if (kind == PRECOND_JACOBI || kind == PRECOND_AMG)
        TRY(invert_diagonal(matrix, preconditioner, error));
    if (kind == PRECOND_ILU0)
        TRY(ilu_factor(matrix, blocks, &preconditioner->ilu, error));
    if (preconditioner->ilu.zero_pivot)
        GIVE_UP(preconditioner, SOLVE_ZERO_PIVOT, "row %zu has a zero pivot",
                preconditioner->ilu.zero_pivot);
    if (kind == PRECOND_AMG && preconditioner->outcome == SOLVE_CONVERGED)
        coarsen(matrix, check, preconditioner);
    if (kind != PRECOND_NONE)
        preconditioner->seconds =
            kind == PRECOND_AMG ? preconditioner->multigrid.seconds : clock_of_thread() - start;
    return STATUS_OK;
}

static void count_widths(const Ilu *ilu, PrecondShape *shape) {
    bool in_run = false;
    for (size_t i = 0; i < ilu->lower_levels.count + ilu->upper_levels.count; i++) {
        const uint32_t *start = i < ilu->lower_levels.count
                                    ? &ilu->lower_levels.starts[i]
                                    : &ilu->upper_levels.starts[i - ilu->lower_levels.count];
        bool wide = start[1] - start[0] > TRIANGULAR_NARROW_ROWS;
        shape->wide_levels += wide;
        shape->wide_rows += wide ? start[1] - start[0] : 0;
        shape->narrow_runs += !wide && !in_run;
        in_run = !wide;
    }
}

/* The sum over the levels of each one's longest row. */
static double longest_rows(const Matrix *factor, const LevelSchedule *levels) {
    size_t sum = 0;
    for (size_t level = 0; level < levels->count; level++) {
        size_t longest = 0;
        for (size_t at = levels->starts[level]; at < levels->starts[level + 1]; at++)
            if (matrix_row_length(factor, levels->rows[at]) > longest)
                longest = matrix_row_length(factor, levels->rows[at]);
        sum += longest;
    }
    return (double)sum;
}

PrecondShape preconditioner_shape(const Preconditioner *preconditioner) {
    PrecondShape shape = {.kind = preconditioner->kind,
                          .lower_levels = (double)preconditioner->ilu.lower_levels.count,
                          .upper_levels = (double)preconditioner->ilu.upper_levels.count,
                          .level_count = preconditioner->multigrid.level_count};
    const Ilu *ilu = &preconditioner->ilu;
    count_widths(ilu, &shape);
    if (ilu->lower.rows > 0)
        shape.uneven =
            (double)(matrix_length_changes(&ilu->lower) + matrix_length_changes(&ilu->upper)) /
            (double)(2 * ilu->lower.rows);
    if (shape.lower_levels > 0)
        shape.level_row = (longest_rows(&ilu->lower, &ilu->lower_levels) +
                           longest_rows(&ilu->upper, &ilu->upper_levels)) /
                          (shape.lower_levels + shape.upper_levels);
    for (size_t i = 0; i < shape.level_count; i++) {
        const MultigridLevel *level = &preconditioner->multigrid.levels[i];
        shape.levels[i] =
            (MultigridCounts){(double)level->matrix.rows, (double)level->matrix.entries,
                              (double)level->interpolation.entries};
    }
    return shape;
}

const double *preconditioner_apply(const Preconditioner *preconditioner, size_t rows,
                                   const double *r, double *z) {
    if (preconditioner->kind == PRECOND_NONE)
        return r;
    if (preconditioner->kind == PRECOND_ILU0) {
        ilu_solve(&preconditioner->ilu, r, z);
    } else if (preconditioner->kind == PRECOND_AMG) {
        multigrid_cycle(&preconditioner->multigrid, r, z);
    } else {
#pragma omp parallel for simd if (parallel : rows > MATRIX_LARGE_ENTRIES / 4)
        for (size_t i = 0; i < rows; i++)
            z[i] = preconditioner->inverse_diagonal[i] * r[i];
    }
    return z;
}

void preconditioner_free(Preconditioner *preconditioner) {
    free(preconditioner->inverse_diagonal);
    ilu_free(&preconditioner->ilu);
    multigrid_free(&preconditioner->multigrid);
    *preconditioner = (Preconditioner){0};
}
