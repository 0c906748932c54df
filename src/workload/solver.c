#include "workload/solver.h"

#include "device/clock.h"
#include "model/partition.h"
#include "sparse/krylov.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Two iterations use every scalar and every kernel, and rounding has not yet set two correct
 * solvers on different paths. The span only starts here: it shrinks if the solver converges. */
enum { CHECKED_STEPS = 2, FIRST_SPAN = 256 };

static Status check_matrix(const Workload *workload, const Matrix *matrix, Method method,
                           Error *error) {
    if (matrix->rows != matrix->columns)
        return FAIL(error, STATUS_BAD_INPUT, "%s is %zu by %zu, and %s needs a square matrix",
                    matrix->name, matrix->rows, matrix->columns, workload->type->name);
    if (method == METHOD_CG && workload->task.matrix && !matrix_is_symmetric(matrix))
        return FAIL(error, STATUS_BAD_INPUT, "%s is not symmetric, which %s needs; use bicgstab",
                    matrix->name, workload->type->name);
    return STATUS_OK;
}

static Status solve_on_host(Solver *solver, const Matrix *matrix, const Preconditioner *precond,
                            Method method, const double *b, double *x, Error *error) {
    const KrylovTask task = {.method = method,
                             .restart = SOLVER_CHECKED_RESTART,
                             .tolerance = 1e-14,
                             .most_iterations =
                                 (size_t)CHECKED_STEPS *
                                 (method == METHOD_GMRES ? SOLVER_CHECKED_RESTART : 1)};
    KrylovResult result;
    TRY(krylov_solve(matrix, precond, &task, b, x, &result, error));
    solver->checked_steps = result.iterations;
    return STATUS_OK;
}

static Status work_out_with(Workload *workload, const Matrix *matrix, const Preconditioner *precond,
                            Method method, double *vectors, Error *error) {
    Solver *solver = workload->state;
    size_t n = matrix->rows, real = workload->task.real;
    double *b = vectors, *x = b + n, *inverse = workload->task.jacobi ? x + n : NULL, squared = 0,
           weighted = 0;
    if (precond->outcome != SOLVE_CONVERGED)
        return FAIL(error, STATUS_BAD_INPUT, "in %s, %s, so jacobi=1 cannot be used", matrix->name,
                    precond->why);
    if (inverse)
        memcpy(inverse, precond->inverse_diagonal, n * sizeof *inverse);
#pragma omp parallel for reduction(+ : squared, weighted) if (n > 100000)
    for (size_t i = 0; i < n; i++) {
        b[i] = pattern_at(solver_rhs, real, i);
        squared += b[i] * b[i];
        weighted += b[i] * b[i] * (inverse ? inverse[i] : 1);
    }
    solver->rhs_squared = squared;
    solver->rhs_weighted = weighted;
    return workload->task.unchecked ? STATUS_OK
                                    : solve_on_host(solver, matrix, precond, method, b, x, error);
}

/* `vectors` has room for b, x and the inverse diagonal. */
static Status work_out_reference(Workload *workload, const Matrix *matrix, Method method,
                                 double *vectors, Error *error) {
    const Task *task = &workload->task;
    Preconditioner own = {0};
    Status status =
        task->jacobi && !task->preconditioner
            ? preconditioner_build(matrix, PRECOND_JACOBI, 1, (StopCheck){0}, &own, error)
            : STATUS_OK;
    if (status == STATUS_OK)
        status = work_out_with(workload, matrix, task->preconditioner ? task->preconditioner : &own,
                               method, vectors, error);
    preconditioner_free(&own);
    return status;
}

static Status upload_precond(Workload *workload, const Buffer *diagonal, Error *error) {
    Solver *solver = workload->state;
    const Task *task = &workload->task;
    switch (task_precond(task)) {
    case PRECOND_JACOBI:
        return device_precond_jacobi(workload, diagonal, &solver->precond, error);
    case PRECOND_ILU0:
        return device_precond_ilu(workload, &task->preconditioner->ilu, &solver->precond, error);
    case PRECOND_AMG:
        return device_precond_multigrid(workload, task->preconditioner, &solver->matrix,
                                        &solver->precond, error);
    default:
        return STATUS_OK;
    }
}

Status solver_prepare(Workload *workload, const Matrix *matrix, Method method, bool fused,
                      const Buffer *diagonal, size_t first, Error *error) {
    Solver *solver = workload->state;
    const Task *task = &workload->task;
    size_t n = matrix->rows, real = task->real;
    workload->span = FIRST_SPAN;
    if (fused && task_precond(task) > PRECOND_JACOBI)
        return FAIL(error, STATUS_BAD_INPUT, "%s has no preconditioner but Jacobi",
                    workload->type->name);
    if (!task->unchecked)
        TRY(check_matrix(workload, matrix, method, error));
    double start = clock_now();
    TRY(device_matrix_upload(workload, matrix, fused ? MATRIX_FOR_FUSED : MATRIX_FOR_PRODUCT,
                             &solver->matrix, error));
    solver->upload = clock_now() - start;
    double *vectors = calloc(3 * n, sizeof *vectors);
    if (!vectors)
        return FAIL_MEMORY(error);
    Status status = work_out_reference(workload, matrix, method, vectors, error);
    if (status == STATUS_OK && !task->unchecked)
        status = expected_create(&workload->expected, n, expected_from_array, vectors + n, error);
    start = clock_now();
    if (status == STATUS_OK && task->jacobi) {
        workload_add_input(workload, diagonal, first * real, n * real);
        status = buffer_write_reals(diagonal, real, first, n, vectors + 2 * n, error);
    }
    if (status == STATUS_OK && !fused)
        status = upload_precond(workload, diagonal, error);
    solver->upload += clock_now() - start;
    free(vectors);
    return status;
}

static Status solve_whole(Workload *workload, Method method, double *vectors, Error *error) {
    const Task *task = &workload->task;
    if (task->matrix)
        return work_out_reference(workload, task->matrix, method, vectors, error);
    Matrix whole = {0};
    Status status = matrix_generate(&whole, workload->size, task->entries_per_row, error);
    if (status == STATUS_OK)
        status = work_out_reference(workload, &whole, method, vectors, error);
    matrix_free(&whole);
    return status;
}

/* The first rank has the whole vector, which starts with its own part. The others get theirs. */
static void deal(const Workload *workload, double *vector) {
    const Team *team = workload->task.team;
    if (team->rank > 0)
        team->trade(team, sizeof *vector, (Shipment){0},
                    (Shipment){vector, &(Parcel){0, 0, workload->task.n}, 1});
    for (size_t rank = 1; rank < team->size && team->rank == 0; rank++) {
        size_t first = partition_first_row(workload->size, team->size, rank),
               end = partition_first_row(workload->size, team->size, rank + 1);
        team->trade(team, sizeof *vector,
                    (Shipment){vector, &(Parcel){rank, first, end - first}, 1}, (Shipment){0});
    }
}

/* `vectors` is as for work_out_reference, and each is `length` long. */
static Status share_reference(Workload *workload, Method method, double *vectors, size_t length,
                              Error *error) {
    Solver *solver = workload->state;
    const Team *team = workload->task.team;
    if (team->rank == 0)
        TRY(solve_whole(workload, method, vectors, error));
    /* On the other ranks these are still zero. */
    solver->rhs_squared = team_sum(team, solver->rhs_squared);
    solver->checked_steps = (size_t)team_sum(team, (double)solver->checked_steps);
    for (size_t i = 0; i < 2 + (size_t)workload->task.jacobi; i++)
        deal(workload, vectors + i * length);
    return expected_create(&workload->expected, workload->task.n, expected_from_array,
                           vectors + length, error);
}

Status solver_prepare_share(Workload *workload, Method method, const Buffer *rhs,
                            const Buffer *diagonal, Error *error) {
    const Task *task = &workload->task;
    size_t length = task->team->rank == 0 ? workload->size : task->n;
    workload->span = FIRST_SPAN;
    if (task->matrix)
        TRY(check_matrix(workload, task->matrix, method, error));
    double *vectors = calloc(3 * length, sizeof *vectors);
    if (!vectors)
        return FAIL_MEMORY(error);
    Status status = share_reference(workload, method, vectors, length, error);
    if (status == STATUS_OK)
        status = buffer_write_reals(rhs, task->real, 0, task->n, vectors, error);
    if (status == STATUS_OK && task->jacobi)
        status = buffer_write_reals(diagonal, task->real, 0, task->n, vectors + 2 * length, error);
    free(vectors);
    return status == STATUS_OK ? upload_precond(workload, diagonal, error) : status;
}

void solver_replace_rhs(Workload *workload, const double *rhs) {
    Solver *solver = workload->state;
    const Task *task = &workload->task;
    solver->rhs = rhs;
    solver->rhs_squared = solver->rhs_weighted = 0;
    for (size_t i = 0; i < task->n; i++) {
        solver->rhs_squared += rhs[i] * rhs[i];
        solver->rhs_weighted +=
            rhs[i] * rhs[i] * (task->jacobi ? task->preconditioner->inverse_diagonal[i] : 1);
    }
}

Status solver_write_rhs(const Workload *workload, const Buffer *buffer, size_t first,
                        Error *error) {
    const Solver *solver = workload->state;
    return solver->rhs ? buffer_write_reals(buffer, workload->task.real, first, workload->task.n,
                                            solver->rhs, error)
                       : STATUS_OK;
}

void solver_judge(Workload *workload, double squared_residual, bool stuck) {
    /* Past the first, further iterations only stir rounding errors; past the second, the next
     * ones may overflow. */
    const double converged = 16 * real_epsilon(workload->task.real), diverged = 1e8;
    Solver *solver = workload->state;
    double residual = solver->residual = sqrt(squared_residual / solver->rhs_squared);
    solver->stuck = stuck;
    if (workload->progress != PROGRESS_GOING)
        return;
    if (residual <= converged)
        workload->progress = PROGRESS_CONVERGED;
    else if (stuck || !(residual < diverged))
        workload->progress = PROGRESS_BROKE_DOWN;
}

Status solver_check(Workload *workload, Error *error) {
    const Solver *solver = workload->state;
    size_t real = workload->task.real;
    TRY(workload_reset(workload, error));
    TRY(workload_advance(workload, solver->checked_steps, 1, error));
    return expected_check(&workload->expected, &workload->output.buffer, real,
                          workload->output.offset / real, 16 * sqrt(real_epsilon(real)), error);
}

void solver_release(Workload *workload) {
    Solver *solver = workload->state;
    for (size_t i = 0; i < COUNT_OF(solver->calls); i++)
        precond_call_free(&solver->calls[i]);
    device_precond_free(&solver->precond);
}
