/* transfer: an array goes up from pageable memory, and comes back down into it. */
#include "workload/workload.h"

#include <stdlib.h>

static const FillPattern pattern = {1, 0.5, 1};

static size_t bytes_of(const Workload *workload) {
    return workload->task.n * workload->task.real;
}

static Status prepare(Workload *workload, Error *error) {
    Buffer *x = workload->state;
    workload->host_memory = malloc(bytes_of(workload));
    if (!workload->host_memory)
        return FAIL_MEMORY(error);
    TRY(workload_vector(workload, workload->task.n, pattern, x, error));
    TRY(buffer_read(x, 0, bytes_of(workload), workload->host_memory, error));
    /* From here on the device has the pattern only if the uploads work. */
    return kernel_fill(&workload->refill, workload->task.real, 0, workload->task.n,
                       (FillPattern){0}, error);
}

static Status step(Workload *workload, Error *error) {
    const Buffer *x = workload->state;
    TRY(buffer_write(x, 0, bytes_of(workload), workload->host_memory, error));
    return buffer_read(x, 0, bytes_of(workload), workload->host_memory, error);
}

static double value_at(const void *context, size_t index) {
    return pattern_at(pattern, ((const Workload *)context)->task.real, index);
}

static Status check(Workload *workload, Error *error) {
    return expect_values(workload->state, workload->task.real, workload->task.n, value_at, workload,
                         0, error);
}

const WorkloadType workload_transfer = {.name = "transfer",
                                        .state_size = sizeof(Buffer),
                                        .prepare = prepare,
                                        .step = step,
                                        .check = check,
                                        .steps_wait = true,
                                        .off_host = true};
