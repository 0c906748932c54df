/* increment. Its integers start as the bits of random floats, and count every launch. */
#include "workload/expected.h"
#include "workload/workload.h"

#include <string.h>

typedef struct {
    Buffer x;
    Kernel kernel, refill;
} State;

static const Pattern pattern = {1, 1, 1};

static Status prepare(Workload *workload, Error *error) {
    State *state = workload->state;
    workload->task.real = sizeof(float);
    TRY(workload_vector(workload, workload->task.n, pattern, &state->x, &state->refill, error));
    /* Further on, the bits would spell an infinity. */
    workload->span = (size_t)1 << 29;
    workload->output = (Region){state->x, 0, workload->task.n * sizeof(uint32_t)};
    workload_add_input(workload, &state->x, 0, workload->output.bytes);
    return workload_vector_kernel(workload, "vector_increment", BUFFERS(&state->x), false,
                                  &state->kernel, error);
}

static Status step(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->kernel, error);
}

static Status reset(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->refill, error);
}

static double counted_at(const void *context, size_t index) {
    float value = (float)pattern_at(pattern, sizeof value, index);
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits += (uint32_t)((const Workload *)context)->steps;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static Status check(Workload *workload, Error *error) {
    return expect_values(&((const State *)workload->state)->x, sizeof(float), workload->task.n,
                         counted_at, workload, 0, error);
}

const WorkloadType workload_increment = {.name = "increment",
                                         .state_size = sizeof(State),
                                         .prepare = prepare,
                                         .step = step,
                                         .check = check,
                                         .reset = reset};
