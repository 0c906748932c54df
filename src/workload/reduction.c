/* dot and nrm2. The wait is the read-back of the groups' partial sums. */
#include "workload/expected.h"
#include "workload/workload.h"

#include <math.h>

typedef struct {
    Buffer x, y, sums;
    Kernel kernel;
    double result;
} State;

static const Pattern x_pattern = {1, 0.5, 1}, y_pattern = {2, 0.5, 1};

static bool is_norm(const Workload *workload) {
    return workload->type == &workload_nrm2;
}

static Status prepare(Workload *workload, Error *error) {
    State *state = workload->state;
    size_t n = workload->task.n, real = workload->task.real;
    TRY(buffer_create(&workload->scope, workload->device->reduce.groups * real, &state->sums,
                      error));
    TRY(workload_vector(workload, n, x_pattern, &state->x, NULL, error));
    workload_add_input(workload, &state->x, 0, n * real);
    if (is_norm(workload))
        return workload_vector_kernel(workload, "vector_nrm2", BUFFERS(&state->x, &state->sums),
                                      true, &state->kernel, error);
    TRY(workload_vector(workload, n, y_pattern, &state->y, NULL, error));
    workload_add_input(workload, &state->y, 0, n * real);
    return workload_vector_kernel(workload, "vector_dot",
                                  BUFFERS(&state->x, &state->y, &state->sums), true, &state->kernel,
                                  error);
}

static Status step(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->kernel, error);
}

static Status read_result(Workload *workload, Error *error) {
    State *state = workload->state;
    TRY(buffer_sum(&state->sums, workload->task.real, 0, state->kernel.shape.groups, &state->result,
                   error));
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
    return expect_number(((const State *)workload->state)->result, expected, tolerance * expected,
                         0, error);
}

const WorkloadType workload_dot = {.name = "dot",
                                   .state_size = sizeof(State),
                                   .prepare = prepare,
                                   .step = step,
                                   .check = check,
                                   .wait = read_result};
const WorkloadType workload_nrm2 = {.name = "nrm2",
                                    .state_size = sizeof(State),
                                    .prepare = prepare,
                                    .step = step,
                                    .check = check,
                                    .wait = read_result};
