/* transfer: an array goes up from pageable memory, and comes back down into it. */
#include "workload/expected.h"
#include "workload/workload.h"

#include <stdlib.h>

typedef struct {
    Buffer x;
    void *memory;
} State;

static const Pattern pattern = {1, 0.5, 1};

static size_t bytes_of(const Workload *workload) {
    return workload->task.n * workload->task.real;
}

static Status prepare(Workload *workload, Error *error) {
    State *state = workload->state;
    Kernel fill;
    state->memory = malloc(bytes_of(workload));
    if (!state->memory)
        return FAIL_MEMORY(error);
    TRY(workload_vector(workload, workload->task.n, pattern, &state->x, &fill, error));
    TRY(buffer_read(&state->x, 0, bytes_of(workload), state->memory, error));
    /* From here on the device has the pattern only if the uploads work. */
    return kernel_fill(&fill, workload->task.real, 0, workload->task.n, (Pattern){0}, error);
}

static Status step(Workload *workload, Error *error) {
    const State *state = workload->state;
    TRY(buffer_write(&state->x, 0, bytes_of(workload), state->memory, error));
    return buffer_read(&state->x, 0, bytes_of(workload), state->memory, error);
}

static double value_at(const void *context, size_t index) {
    return pattern_at(pattern, ((const Workload *)context)->task.real, index);
}

static Status check(Workload *workload, Error *error) {
    return expect_values(&((const State *)workload->state)->x, workload->task.real,
                         workload->task.n, value_at, workload, 0, error);
}

static void release(Workload *workload) {
    free(((State *)workload->state)->memory);
}

const WorkloadType workload_transfer = {.name = "transfer",
                                        .state_size = sizeof(State),
                                        .prepare = prepare,
                                        .step = step,
                                        .check = check,
                                        .wait = workload_already_waited,
                                        .release = release};
