/* Lays a multigrid hierarchy out for kernels/cycle.cl, and plans the launches of its V-cycle. All
 * its matrices share one buffer, but the first level's, which is the solver's; its vectors another.
 */
#include "workload/device_precond.h"

#include "kernels/cycle_layout.h"

#include <stdlib.h>

#define CYCLE_FILES SPARSE_FILES " cycle"

enum { MOST_STEPS = 4 * MULTIGRID_MAX_LEVELS };

/* Places in the buffer of vectors. t holds the residual, and then the level's result. */
typedef struct {
    uint64_t b, x, t, d;
} LevelVectors;

/* A level's A serves two steps, and is placed once. */
typedef struct {
    const Matrix *matrix;
    DeviceMatrix planned;
    size_t at; /* in bytes */
} PlacedMatrix;

typedef struct {
    Workload *workload;
    const Multigrid *multigrid;
    LevelVectors vectors[MULTIGRID_MAX_LEVELS];
    PlacedMatrix matrices[MOST_STEPS]; /* the first is the solver's */
    size_t matrix_count, matrix_bytes;
    uint64_t steps[MOST_STEPS][FIELD_COUNT];
    const PlacedMatrix *step_matrices[MOST_STEPS];
    size_t step_count;
} CyclePlan;

/* Returns the reals that the buffer holds. */
static size_t place_vectors(CyclePlan *plan) {
    size_t real = plan->workload->task.real, next = buffer_padded(sizeof plan->steps) / real;
    for (size_t i = 0; i < plan->multigrid->level_count; i++) {
        /* An odd number of lines apart, they do not compete for the same places in a cache. */
        size_t length =
            (buffer_padded(plan->multigrid->levels[i].matrix.rows * real) | BUFFER_PADDING) / real;
        plan->vectors[i] =
            (LevelVectors){next, next + length, next + 2 * length, next + 3 * length};
        next += 4 * length;
    }
    return next;
}

static Status place_matrix(CyclePlan *plan, const Matrix *matrix, Error *error) {
    PlacedMatrix *placed = plan->matrices;
    while (placed < plan->matrices + plan->matrix_count && placed->matrix != matrix)
        placed++;
    plan->step_matrices[plan->step_count] = placed;
    if (placed->matrix)
        return STATUS_OK;
    *placed = (PlacedMatrix){.matrix = matrix, .at = plan->matrix_bytes};
    TRY(device_matrix_plan(plan->workload, matrix, MATRIX_FOR_CYCLE, &placed->planned, error));
    plan->matrix_bytes += buffer_padded(device_matrix_bytes(&placed->planned));
    plan->matrix_count++;
    return STATUS_OK;
}

/* The step's b and d are those of `level`. */
static Status add_step(CyclePlan *plan, int kind, const Matrix *matrix, uint64_t x, uint64_t y,
                       const LevelVectors *level, Error *error) {
    TRY(place_matrix(plan, matrix, error));
    const PlacedMatrix *placed = plan->step_matrices[plan->step_count];
    uint64_t *step = plan->steps[plan->step_count++];
    step[FIELD_KIND] = (uint64_t)kind;
    step[FIELD_MATRIX] = placed->at / plan->workload->task.real;
    step[FIELD_ROWS] = placed->planned.rows;
    step[FIELD_ENTRIES] = placed->planned.entries;
    step[FIELD_TILES] = placed->planned.tiles;
    step[FIELD_X] = x;
    step[FIELD_Y] = y;
    step[FIELD_B] = level->b;
    step[FIELD_D] = level->d;
    return STATUS_OK;
}

static Status plan_steps(CyclePlan *plan, Error *error) {
    const MultigridLevel *levels = plan->multigrid->levels;
    const LevelVectors *v = plan->vectors;
    size_t last = plan->multigrid->level_count - 1;
    for (size_t i = 0; i < last; i++) {
        TRY(add_step(plan, CYCLE_RESIDUAL, &levels[i].matrix, v[i].x, v[i].t, &v[i], error));
        TRY(add_step(plan, CYCLE_RESTRICT, &levels[i].restriction, v[i].t, v[i + 1].x, &v[i + 1],
                     error));
    }
    TRY(add_step(plan, CYCLE_PRODUCT, &plan->multigrid->coarse_inverse, v[last].b,
                 last > 0 ? v[last].t : 0, &v[last], error));
    for (size_t i = last; i-- > 0;) {
        TRY(add_step(plan, CYCLE_PROLONG, &levels[i].interpolation, v[i + 1].t, v[i].x, &v[i],
                     error));
        TRY(add_step(plan, CYCLE_SMOOTH, &levels[i].matrix, v[i].x, i > 0 ? v[i].t : 0, &v[i],
                     error));
    }
    return STATUS_OK;
}

static Status upload(CyclePlan *plan, size_t reals, DevicePrecond *precond, Error *error) {
    Workload *workload = plan->workload;
    TRY(buffer_create(&workload->scope, plan->matrix_bytes, &precond->stored, error));
    for (PlacedMatrix *placed = plan->matrices + 1; placed < plan->matrices + plan->matrix_count;
         placed++) {
        placed->planned.buffer = precond->stored;
        TRY(device_matrix_write(&placed->planned, placed->matrix, placed->at, error));
    }
    TRY(workload_vector(workload, reals, (FillPattern){0}, &precond->work, error));
    TRY(buffer_write(&precond->work, 0, sizeof plan->steps, plan->steps, error));
    for (size_t i = 0; i + 1 < plan->multigrid->level_count; i++) {
        const MultigridLevel *level = &plan->multigrid->levels[i];
        TRY(buffer_write_reals(&precond->work, workload->task.real, plan->vectors[i].d,
                               level->matrix.rows, level->smoother, error));
    }
    return STATUS_OK;
}

static Status launch_step(const CyclePlan *plan, size_t step, DevicePrecond *precond,
                          Error *error) {
    const DeviceMatrix *matrix = &plan->step_matrices[step]->planned;
    PrecondKernel kernel = {"cycle_step", matrix->program,
                            plan->step_matrices[step] == plan->matrices ? TAKES_MATRIX_WORK_Z
                                                                        : TAKES_STORED_WORK_Z};
    kernel.program.files = CYCLE_FILES;
    return device_precond_add(precond, kernel, matrix->shape, (KernelArguments){.stride = step},
                              error);
}

static Status plan_launches(const CyclePlan *plan, size_t first_small, DevicePrecond *precond,
                            Error *error) {
    /* Small levels have few rows, of some tens of entries. */
    const size_t small_lanes = 4;
    const Device *device = plan->workload->device;
    const LevelVectors *first = plan->vectors;
    size_t n = plan->workload->task.n, down = 2 * first_small, up = plan->step_count - down;
    Program program = {CYCLE_FILES, plan->workload->task.real, "", 0};
    Shape alone = {1, device->reduce.group_size};
    device_matrix_by_rows(&program, alone.group_size < small_lanes ? 1 : small_lanes, SIZE_MAX);
    TRY(device_precond_add(
        precond, (PrecondKernel){"cycle_start", program, TAKES_R_WORK},
        device_matrix_shape(device, n),
        (KernelArguments){.n = n, .stride = first->b, .entries = first->x, .extra = first->d},
        error));
    for (size_t step = 0; step < down && step < plan->step_count; step++)
        TRY(launch_step(plan, step, precond, error));
    TRY(device_precond_add(precond, (PrecondKernel){"cycle_alone", program, TAKES_STORED_WORK_Z},
                           alone, (KernelArguments){.stride = down, .extra = up}, error));
    for (size_t step = up; step < plan->step_count; step++)
        TRY(launch_step(plan, step, precond, error));
    return STATUS_OK;
}

Status device_precond_multigrid(Workload *workload, const Preconditioner *multigrid,
                                const DeviceMatrix *matrix, DevicePrecond *precond, Error *error) {
    PrecondShape shape = preconditioner_shape(multigrid);
    CyclePlan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return FAIL_MEMORY(error);
    plan->workload = workload;
    plan->multigrid = &multigrid->multigrid;
    plan->matrices[plan->matrix_count++] =
        (PlacedMatrix){&plan->multigrid->levels[0].matrix, *matrix, 0};
    precond->matrix = matrix->buffer;
    size_t reals = place_vectors(plan);
    Status status = plan_steps(plan, error);
    if (status == STATUS_OK)
        status = upload(plan, reals, precond, error);
    if (status == STATUS_OK)
        status = plan_launches(plan, multigrid_first_small(&shape), precond, error);
    free(plan);
    return status;
}
