/* dot and nrm2. The wait is the read-back of the groups' partial sums. */
#include "workload/workload.h"

#include <math.h>

typedef struct {
    Buffer x, y, sums;
    double result;
} ReductionState;

static const FillPattern x_pattern = {1, 0.5, 1}, y_pattern = {2, 0.5, 1};

static bool is_norm(const Workload *workload) {
    return workload->type == &workload_nrm2;
}

static Status prepare(Workload *workload, Error *error) {
    ReductionState *state = workload->state;
    size_t n = workload->task.n, real = workload->task.real;
    TRY(buffer_create(&workload->scope, workload->device->reduce.groups * real, &state->sums,
                      error));
    TRY(workload_input(workload, n, x_pattern, &state->x, error));
    if (is_norm(workload))
        return workload_vector_kernel(workload, "vector_nrm2", BUFFERS(&state->x, &state->sums),
                                      true, &workload->kernel, error);
    TRY(workload_input(workload, n, y_pattern, &state->y, error));
    return workload_vector_kernel(workload, "vector_dot",
                                  BUFFERS(&state->x, &state->y, &state->sums), true,
                                  &workload->kernel, error);
}

static Status vendor_step(Workload *workload, Error *error) {
    ReductionState *state = workload->state;
    return routines_call(workload->routines,
                         &(RoutineCall){.routine = is_norm(workload) ? ROUTINE_NRM2 : ROUTINE_DOT,
                                        .n = workload->task.n,
                                        .x = &state->x,
                                        .y = is_norm(workload) ? NULL : &state->y,
                                        .result = &state->result},
                         error);
}

static Status read_result(Workload *workload, Error *error) {
    ReductionState *state = workload->state;
    /* The library has waited already. */
    if (workload->routines)
        return STATUS_OK;
    TRY(buffer_sum(&state->sums, workload->task.real, 0, workload->kernel.shape.groups,
                   &state->result, error));
    if (is_norm(workload))
        state->result = sqrt(state->result);
    return STATUS_OK;
}

static Status check(Workload *workload, Error *error) {
    size_t n = workload->task.n, real = workload->task.real;
    bool norm = is_norm(workload);
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (n > 1000000)
    for (size_t i = 0; i < n; i++) {
        double x = pattern_at(x_pattern, real, i);
        sum += x * (norm ? x : pattern_at(y_pattern, real, i));
    }
    /* Rounding errors add up like a random walk: on the device in blocks, on the host singly. */
    double tolerance = real_epsilon(real) * (32 + sqrt((double)n / 1024)) +
                       real_epsilon(sizeof sum) * sqrt((double)n);
    double expected = norm ? sqrt(sum) : sum;
    return expect_number(((const ReductionState *)workload->state)->result, expected,
                         tolerance * expected, 0, error);
}

#define REDUCTION(title)                                                                           \
    {                                                                                              \
        .name = (title), .state_size = sizeof(ReductionState), .prepare = prepare,                 \
        .step = workload_launch, .vendor_step = vendor_step, .check = check, .wait = read_result   \
    }

const WorkloadType workload_dot = REDUCTION("dot"), workload_nrm2 = REDUCTION("nrm2");
