#include "workload/solve_run.h"

#include "base/text.h"
#include "base/units.h"
#include "device/timing.h"
#include "sparse/krylov.h"
#include "workload/solver.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Device *device;
    const SolveRun *run;
    const WorkloadType *type;
    Task task;
    Workload workload;
    SolveTiming *timing;
    char progress[128];
    double shown_at;
    double *b, *x, *r; /* on the host, in one allocation */
    double b_length, seconds;
    size_t iterations;
    ResidualWatch watch;
    KrylovResult result;
} DeviceSolve;

static bool show_progress(void *context, double fraction) {
    DeviceSolve *solve = context;
    if (progress_is_due(&solve->shown_at, &fraction))
        device_progress(solve->device, solve->progress, fraction);
    return device_interrupted(solve->device);
}

/* Iterates until the method's own residual meets the tolerance, or can fall no further. */
static Status iterate(DeviceSolve *solve, Error *error) {
    Workload *workload = &solve->workload;
    const Solver *solver = workload->state;
    size_t block = workload->type->steps_wait ? 1 : (size_t)solve->run->settings->wait_every;
    double scale = sqrt(solver->rhs_squared) / solve->b_length, before_cycle = scale;
    for (;;) {
        TRY(workload_advance(workload, block, block, error));
        solve->iterations += block;
        double residual = scale * solver->residual;
        if (residual <= solve->run->tolerance ||
            (solver->stuck && workload->progress == PROGRESS_CONVERGED) ||
            krylov_is_lost(&solve->watch, residual, solve->iterations, workload->size,
                           &solve->result))
            return STATUS_OK;
        if (solver->stuck) {
            solve->result.outcome = SOLVE_BREAKDOWN;
            string_format(solve->result.why, sizeof solve->result.why, "by iteration %s, %s",
                          count_format((double)solve->iterations).text,
                          solve->run->method == METHOD_CG
                              ? "CG found the matrix or its preconditioner not to be positive "
                                "definite"
                              : "the method broke down on a zero divisor");
            return STATUS_OK;
        }
        if (workload->cycle > 0 && workload->steps % workload->cycle == 0) {
            if (!krylov_gains(METHOD_GMRES, before_cycle, residual))
                return STATUS_OK;
            before_cycle = residual;
        }
        /* Asking the clock costs as much as an iteration of a tiny problem. */
        if (solve->iterations / block % 16 == 0 &&
            show_progress(solve, log(solve->watch.mark) / log(solve->run->tolerance)))
            return FAIL(error, STATUS_FAILED, "interrupted");
    }
}

static Status time_pass(DeviceSolve *solve, Error *error) {
    Workload *workload = &solve->workload;
    double start = clock_now();
    TRY(workload_reset(workload, error));
    TRY(iterate(solve, error));
    if (workload->type->conclude)
        TRY(workload->type->conclude(workload, error));
    TRY(device_wait(solve->device, error));
    solve->seconds += clock_now() - start;
    return STATUS_OK;
}

/* Adds the device's result to x, and leaves b - A x in r. */
static Status take_result(DeviceSolve *solve, Error *error) {
    const Region *output = &solve->workload.output;
    size_t n = solve->task.n, real = solve->task.real;
    double squared = 0;
    TRY(buffer_read_reals(&output->buffer, real, output->offset / real, n, solve->r, error));
    for (size_t i = 0; i < n; i++) {
        double sum = solve->x[i] + solve->r[i];
        solve->x[i] = real == sizeof(float) ? (float)sum : sum;
    }
    matrix_multiply(solve->task.matrix, solve->x, solve->r);
    for (size_t i = 0; i < n; i++) {
        solve->r[i] = solve->b[i] - solve->r[i];
        squared += solve->r[i] * solve->r[i];
    }
    solve->result.residual = sqrt(squared) / solve->b_length;
    return STATUS_OK;
}

/* As on the host, a method whose own residual has drifted from the true one starts again. */
static Status solve_once(DeviceSolve *solve, Error *error) {
    Solver *solver = solve->workload.state;
    KrylovResult *result = &solve->result;
    memset(solve->x, 0, solve->task.n * sizeof *solve->x);
    solve->seconds = 0;
    solve->iterations = 0;
    solve->watch = (ResidualWatch){.mark = 1};
    *result = (KrylovResult){.residual = 1};
    if (solver->rhs)
        solver_replace_rhs(&solve->workload, solve->b);
    for (;;) {
        double before = result->residual;
        TRY(time_pass(solve, error));
        TRY(take_result(solve, error));
        bool gains = krylov_gains(solve->run->method, before, result->residual);
        /* Late in a slow solve, BiCGStab's divisors are rounding errors, and one may be zero. */
        if (result->residual <= solve->run->tolerance ||
            (gains && result->outcome == SOLVE_BREAKDOWN && solve->run->method == METHOD_BICGSTAB))
            *result = (KrylovResult){.residual = result->residual};
        if (result->residual <= solve->run->tolerance || result->outcome != SOLVE_CONVERGED)
            return STATUS_OK;
        if (!gains) {
            result->outcome = SOLVE_STAGNATION;
            string_format(result->why, sizeof result->why,
                          "the residual stops falling at %.1e, in %s", result->residual,
                          precision_info[solve->task.precision].name);
            return STATUS_OK;
        }
        solver_replace_rhs(&solve->workload, solve->r);
    }
}

static Status time_solves(DeviceSolve *solve, Error *error) {
    enum { MOST_SAMPLES = 9 };
    const double enough_seconds = 0.4;
    SolveTiming *timing = solve->timing;
    double samples[MOST_SAMPLES], spent = 0;
    solve->task.unchecked = true;
    TRY(workload_create(solve->type, solve->device, solve->task, &solve->workload, error));
    const Solver *solver = solve->workload.state;
    timing->upload = device_is_processor(solve->device) ? 0 : solver->upload;
    do {
        TRY(solve_once(solve, error));
        spent += samples[timing->samples++] = solve->seconds;
    } while (solve->result.outcome == SOLVE_CONVERGED && timing->samples < MOST_SAMPLES &&
             spent < enough_seconds);
    double iterations = (double)solve->iterations;
    timing->solve = stats_summarise(samples, timing->samples);
    timing->residual = solve->result.residual;
    timing->work.iterations = (IterationCount){iterations, iterations, iterations};
    return STATUS_OK;
}

/* Builds every kernel and launches it once, off the clock. On a hard matrix, rounding alone can
 * fail the check, so it counts only if the solve fails too. */
static Status warm_up(DeviceSolve *solve, bool *differs, Error *error) {
    Status status = STATUS_FAILED;
    for (size_t most = SIZE_MAX;
         (status != STATUS_OK || *differs) && solve->device->info.most_group_size < most;) {
        most = solve->device->info.most_group_size;
        status = workload_create(solve->type, solve->device, solve->task, &solve->workload, error);
        *differs = status == STATUS_OK && workload_check(&solve->workload, error) != STATUS_OK;
        workload_destroy(&solve->workload);
    }
    return status;
}

/* Of a solve that failed, and whose first iterations were not the host's. If the host's solver
 * fails about as soon, the matrix is the cause; if not, the device's arithmetic may be. */
static Status ask_host(DeviceSolve *solve, Error *error) {
    const size_t spare_iterations = 100;
    const KrylovTask task = {.method = solve->run->method,
                             .restart = solve->task.restart,
                             .tolerance = solve->run->tolerance,
                             .most_iterations = 2 * solve->iterations + spare_iterations,
                             .single = solve->task.real == sizeof(float),
                             .check = {show_progress, solve}};
    KrylovResult host;
    TRY(krylov_solve(solve->task.matrix, solve->task.preconditioner, &task, solve->b, solve->x,
                     &host, error));
    if (host.outcome == SOLVE_CONVERGED || host.outcome == SOLVE_UNFINISHED)
        return FAIL(error, STATUS_FAILED,
                    "wrong result: on %s, the first iterations of %s differ from the reference "
                    "solver's, and it fails where that goes on",
                    solve->device->info.name, solve->type->name);
    solve->result = host;
    return STATUS_OK;
}

static Status solve_with(DeviceSolve *solve, Error *error) {
    size_t n = solve->task.n;
    bool differs = false;
    TRY(warm_up(solve, &differs, error));
    solve->b = calloc(3 * n, sizeof *solve->b);
    if (!solve->b)
        return FAIL_MEMORY(error);
    solve->x = solve->b + n;
    solve->r = solve->x + n;
    for (size_t i = 0; i < n; i++) {
        solve->b[i] = pattern_at(solver_rhs, solve->task.real, i);
        solve->b_length += solve->b[i] * solve->b[i];
    }
    solve->b_length = sqrt(solve->b_length);
    Status status = time_solves(solve, error);
    workload_destroy(&solve->workload);
    if (status == STATUS_OK && differs && solve->result.outcome != SOLVE_CONVERGED)
        status = ask_host(solve, error);
    free(solve->b);
    return status;
}

static Status solve_matrix(DeviceSolve *solve, const Matrix *matrix, Error *error) {
    SolveWork *work = &solve->timing->work;
    MatrixStructure structure;
    Preconditioner preconditioner;
    if (!krylov_suits(matrix, solve->run->method, &solve->result))
        return STATUS_OK;
    TRY(matrix_structure(matrix, &structure, error));
    Status status = preconditioner_build(matrix, solve->run->kind, 1,
                                         (StopCheck){show_progress, solve}, &preconditioner, error);
    solve->result.outcome = preconditioner.outcome;
    string_copy(solve->result.why, sizeof solve->result.why, preconditioner.why);
    if (status == STATUS_OK && preconditioner.outcome == SOLVE_CONVERGED) {
        work->nnz = (double)matrix->entries;
        work->longest_row = (double)structure.longest_row;
        work->scatter = structure.scatter;
        work->shape = preconditioner_shape(&preconditioner);
        work->host_setup = duration_doubted(preconditioner.seconds, 0);
        solve->task.matrix = matrix;
        solve->task.preconditioner = &preconditioner;
        status = solve_with(solve, error);
        solve->task.matrix = NULL;
        solve->task.preconditioner = NULL;
    }
    preconditioner_free(&preconditioner);
    return status;
}

Status solve_run(Device *device, const SolveRun *run, double n, SolveTiming *timing, Error *error) {
    static const double copies[PRECOND_COUNT] = {[PRECOND_ILU0] = 1.5, [PRECOND_AMG] = 4};
    DeviceSolve solve = {.device = device, .run = run, .timing = timing, .shown_at = clock_now()};
    Counts counts;
    Matrix generated = {0};
    *timing = (SolveTiming){.work = {.n = n, .solved = true, .shape.kind = run->kind}};
    TRY(workload_find(run->model, run->settings, &device->info, &solve.type, error));
    TRY(counts_evaluate(run->model, run->settings, run->profile, n, &counts, error));
    TRY(workload_task(run->model, run->settings, &counts, run->matrix, &solve.task, error));
    TRY(workload_check_room(&device->info, device_budget(&device->info), NULL, run->model, &counts,
                            copies[run->kind], error));
    string_format(solve.progress, sizeof solve.progress, "solving for %s unknowns",
                  count_format(n).text);
    Status status =
        run->matrix ? STATUS_OK
                    : matrix_generate(&generated, solve.task.n, solve.task.entries_per_row, error);
    if (status == STATUS_OK)
        status = solve_matrix(&solve, run->matrix ? run->matrix : &generated, error);
    matrix_free(&generated);
    device_progress(device, solve.progress, 1);
    timing->work.outcome = solve.result.outcome;
    string_copy(timing->work.why, sizeof timing->work.why, solve.result.why);
    return device_interrupted(device) ? FAIL(error, STATUS_FAILED, "interrupted") : status;
}
