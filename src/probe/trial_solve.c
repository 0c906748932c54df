#include "probe/trial_solve.h"

#include "base/clock.h"
#include "base/units.h"
#include "device/clock.h"
#include "device/pattern.h"
#include "sparse/krylov.h"
#include "sparse/pieces.h"
#include "sparse/sweeps.h"

#include <math.h>
#include <stdlib.h>

/* Passes over matrices count their entries, and those over vectors a share of their rows. */
static double iteration_effort(const SolveGrowth *growth, const SolveWork *work) {
    const double vector = 0.4, triangular_row = 6;
    double product = work->nnz + vector * work->n;
    if (growth->kind == PRECOND_ILU0)
        product += work->nnz + triangular_row * work->n;
    for (size_t i = 0; i < work->shape.level_count; i++) {
        const MultigridCounts *level = &work->shape.levels[i];
        product += 2 * (level->entries + level->interpolation_entries + level->rows);
    }
    if (growth->method == METHOD_GMRES)
        return product + vector * work->n * (4 + fmin(growth->restart, work->n) / 2);
    return (growth->method == METHOD_BICGSTAB ? 2 : 1) * (product + 4 * vector * work->n);
}

double trial_effort(const SolveGrowth *growth, const SolveWork *work, double iterations) {
    const double hypre_start = 2e7;
    double row = work->nnz / work->n;
    const double for_each_entry[PRECOND_COUNT] = {20, 20, 30 + row / 2, 500};
    return (growth->kind == PRECOND_AMG ? hypre_start : 0) +
           for_each_entry[growth->kind] * work->nnz + iterations * iteration_effort(growth, work);
}

/* hypre's work cannot be counted, and on some graphs it grows without bound. */
typedef struct {
    StopCheck outer;
    double deadline;
} SetupWatch;

static bool stop_setup(void *context, double fraction) {
    const SetupWatch *watch = context;
    return stop_is_asked(watch->outer, fraction) || clock_now() > watch->deadline;
}

static void take_outcome(SolveWork *work, SolveOutcome outcome, const char *why) {
    work->outcome = outcome;
    string_copy(work->why, sizeof work->why, why);
}

static Status iterate(const SolveGrowth *growth, const Matrix *matrix,
                      const Preconditioner *preconditioner, double most_effort, StopCheck check,
                      SolveWork *work, Error *error) {
    size_t n = matrix->rows;
    KrylovTask task = {growth->method,
                       (size_t)growth->restart,
                       growth->tolerance,
                       (size_t)ceil(most_effort / iteration_effort(growth, work)),
                       growth->precision == PRECISION_F32,
                       check};
    double *b = calloc(2 * n, sizeof *b);
    if (!b)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < n; i++)
        b[i] = pattern_at(solver_rhs, precision_info[growth->precision].bytes, i);
    KrylovResult result;
    Status status = krylov_solve(matrix, preconditioner, &task, b, b + n, &result, error);
    free(b);
    take_outcome(work, result.outcome, result.why);
    work->iterations.value = (double)result.iterations;
    work->rounding_floor = result.outcome == SOLVE_CONVERGED ? result.rounding_floor : 0;
    return status;
}

static Status time_layout(const Ilu *ilu, SolveWork *work, Error *error) {
    Sweeps sweeps;
    double start = clock_of_thread();
    Status status = sweeps_create(ilu, SWEEP_BY_SLOT, &sweeps, error);
    sweeps_free(&sweeps);
    work->gpu_layout.seconds = clock_of_thread() - start;
    return status;
}

/* *lasting is whether another try would end the same way. */
static Status solve(const SolveGrowth *growth, const Matrix *matrix, size_t blocks,
                    double most_effort, StopCheck check, SolveWork *work, bool *lasting,
                    Error *error) {
    const double setup_seconds = 120;
    SetupWatch watch = {check, clock_now() + setup_seconds};
    Preconditioner preconditioner;
    Status status = preconditioner_build(matrix, growth->kind, blocks,
                                         (StopCheck){stop_setup, &watch}, &preconditioner, error);
    take_outcome(work, preconditioner.outcome, preconditioner.why);
    *lasting = work->outcome != SOLVE_UNFINISHED && work->outcome != SOLVE_UNAVAILABLE;
    if (status == STATUS_OK && work->outcome == SOLVE_CONVERGED) {
        work->shape = preconditioner_shape(&preconditioner);
        work->host_setup.seconds = preconditioner.seconds;
        if (most_effort > 0)
            status = iterate(growth, matrix, &preconditioner, most_effort, check, work, error);
        else
            take_outcome(work, SOLVE_UNFINISHED, "a trial solve would take too long");
    }
    if (status == STATUS_OK && growth->kind == PRECOND_ILU0 &&
        preconditioner.outcome == SOLVE_CONVERGED)
        status = time_layout(&preconditioner.ilu, work, error);
    preconditioner_free(&preconditioner);
    return status;
}

static Status describe(const Matrix *matrix, SolveWork *work, Error *error) {
    MatrixStructure structure;
    GraphWalk walk = {0};
    TRY(matrix_structure(matrix, &structure, error));
    Status status = matrix_walk(matrix, &walk, error);
    free(walk.turn);
    work->nnz = (double)matrix->entries;
    work->longest_row = (double)structure.longest_row;
    work->scatter = number_round(structure.scatter, 3);
    work->span = (double)walk.span;
    work->dominance = matrix_dominance(matrix);
    return status;
}

static SolveKey key_of(const SolveCache *cache, const SolveGrowth *growth, const Matrix *matrix,
                       size_t blocks, double most_effort) {
    char settings[200];
    string_format(settings, sizeof settings,
                  "method %d, restart %.0f, %s in %zu blocks, %s to %.17g, effort %.0f",
                  (int)growth->method, growth->restart, precond_names[growth->kind], blocks,
                  precision_info[growth->precision].name, growth->tolerance, most_effort);
    return cache->key(matrix, settings);
}

Status trial_solve(const SolveGrowth *growth, const Matrix *matrix, size_t blocks,
                   double most_effort, const SolveCache *cache, StopCheck check, SolveWork *work,
                   Error *error) {
    *work = (SolveWork){.n = (double)matrix->rows, .shape.kind = growth->kind};
    KrylovResult suits;
    if (!krylov_suits(matrix, growth->method, &suits)) {
        take_outcome(work, suits.outcome, suits.why);
        return STATUS_OK;
    }
    TRY(describe(matrix, work, error));
    SolveKey key = cache ? key_of(cache, growth, matrix, blocks, most_effort) : (SolveKey){""};
    bool lasting = false;
    if (!cache || !cache->load(&key, work))
        TRY(solve(growth, matrix, blocks, most_effort, check, work, &lasting, error));
    if (stop_is_asked(check, 1))
        return FAIL(error, STATUS_FAILED, "interrupted");
    if (cache && lasting)
        cache->save(&key, work);
    work->solved = work->outcome == SOLVE_CONVERGED && (double)blocks == growth->blocks;
    work->iterations.low = work->iterations.high = work->iterations.value;
    work->host_setup =
        duration_doubted(work->host_setup.seconds, GROWTH_SETUP_DOUBT * work->host_setup.seconds);
    work->gpu_layout =
        duration_doubted(work->gpu_layout.seconds, GROWTH_SETUP_DOUBT * work->gpu_layout.seconds);
    return STATUS_OK;
}
