/* kernels/flow.cl. Its groups poll each other's stores, which Oclgrind would report as races, so
 * these tests are apart from those of test_kernels.c. */
#include "devices.h"

#include "workload/solver.h"

#include <math.h>

/* The arrow's factors have rows of several pieces. Each solve is one launch, whatever its levels.
 */
static void flowing(Device *device) {
    if (device_is_processor(device))
        return;
    device->has_grid_barrier = true;
    Matrix matrix;
    arrow_matrix(&matrix);
    ck_assert_double_eq(precondition_and_count(device, "cg", "", &matrix, PRECOND_ILU0), 9);
    matrix_free(&matrix);
    precondition_generated(device, "cg", "", 1, 5, PRECOND_ILU0);
    precondition_generated(device, "cg", "precision=f32", 333, 5, PRECOND_ILU0);
    precondition_generated(device, "bicgstab", "", 301, 27, PRECOND_ILU0);
    ck_assert_double_eq(precondition_generated(device, "cg", "", 2203, 2, PRECOND_ILU0), 9);
}

TEST(ilu_without_barriers_between_levels) {
    for_opencl_device(flowing);
}

static void apply_once(Job *job, double first, double *z) {
    Workload *workload = &job->workload;
    const size_t n = workload->task.n, real = workload->task.real;
    PrecondCall *call = ((Solver *)workload->state)->calls;
    for (size_t i = 0; i < n; i++)
        z[i] = i == 0 ? first : 1;
    ASSERT_OK(buffer_write_reals(&call->r, real, 0, n, z, &error));
    if (isnan(first)) {
        const uint64_t empty = UINT64_MAX;
        ASSERT_OK(buffer_write(&call->r, 0, real, &empty, &error));
    }
    ASSERT_OK(precond_call_apply(workload, call, &error));
    ASSERT_OK(buffer_read_reals(&call->z, real, 0, n, z, &error));
}

/* A NaN of all ones is also the mark of an empty slot. */
static void flowing_nan(Device *device, const char *settings) {
    enum { N = 40 };
    double before[N], spoilt[N], after[N];
    Matrix matrix = {0};
    Preconditioner ilu;
    Job job;
    ASSERT_OK(matrix_generate(&matrix, N, 5, &error));
    ASSERT_OK(preconditioner_build(&matrix, PRECOND_ILU0, 1, (StopCheck){0}, &ilu, &error));
    ASSERT_OK(job_start_with(&job, device, "cg", settings, N, &matrix, &ilu));
    apply_once(&job, 1, before);
    apply_once(&job, NAN, spoilt);
    apply_once(&job, 1, after);
    for (size_t i = 0; i < N; i++) {
        ck_assert(isnan(spoilt[i]));
        ck_assert_double_eq(after[i], before[i]);
    }
    job_end(&job);
    preconditioner_free(&ilu);
    matrix_free(&matrix);
}

/* In groups of four, a row of over 32 entries is in pieces. */
static void flowing_edges(Device *device) {
    if (device_is_processor(device))
        return;
    device->has_grid_barrier = true;
    flowing_nan(device, "precision=f64");
    flowing_nan(device, "precision=f32");
    precondition_generated(device, "cg", "", 70, 1, PRECOND_ILU0);
    device_narrow(device, 4);
    precondition_generated(device, "cg", "", 80, 75, PRECOND_ILU0);
}

TEST(ilu_without_barriers_takes_a_nan_a_diagonal_and_narrow_groups) {
    for_opencl_device(flowing_edges);
}
