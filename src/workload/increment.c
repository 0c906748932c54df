/* increment. Its integers start as the bits of random floats, and count every launch. */
#include "workload/workload.h"

#include <string.h>

static const FillPattern pattern = {1, 1, 1};

static Status prepare(Workload *workload, Error *error) {
    Buffer x;
    workload->task.real = sizeof(float);
    TRY(workload_input(workload, workload->task.n, pattern, &x, error));
    /* Further on, the bits would spell an infinity. */
    workload->span = (size_t)1 << 29;
    workload->output = workload->inputs[0];
    return workload_vector_kernel(workload, "vector_increment", BUFFERS(&x), false,
                                  &workload->kernel, error);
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
    return expect_values(&workload->output.buffer, sizeof(float), workload->task.n, counted_at,
                         workload, 0, error);
}

const WorkloadType workload_increment = {.name = "increment",
                                         .prepare = prepare,
                                         .step = workload_launch,
                                         .check = check,
                                         .reset = workload_refill};
