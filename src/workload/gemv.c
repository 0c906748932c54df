/* gemv. Rows are padded to whole vectors; the zeros that pad x cancel what lies there. */
#include "workload/expected.h"
#include "workload/workload.h"

#include <math.h>

typedef struct {
    Buffer matrix, x, y;
    Kernel kernel;
} State;

static const Pattern matrix_pattern = {1, 0.5, 1}, x_pattern = {2, 0.5, 1};

static Status prepare(Workload *workload, Error *error) {
    const size_t vectors_per_item = 4, least_group = 32, most_group = 256;
    State *state = workload->state;
    const Device *device = workload->device;
    size_t n = workload->task.n, real = workload->task.real,
           vectors = device_vectors(device, n * real);
    size_t pitch = vectors * device->info.vector_bytes / real;
    TRY(workload_vector(workload, n * pitch, matrix_pattern, &state->matrix, NULL, error));
    TRY(workload_vector(workload, n, x_pattern, &state->x, NULL, error));
    TRY(workload_vector(workload, n, (Pattern){0}, &state->y, NULL, error));
    workload_add_input(workload, &state->matrix, 0, n * pitch * real);
    workload_add_input(workload, &state->x, 0, n * real);
    workload->output = (Region){state->y, 0, n * real};
    TRY(workload_vector_kernel(workload, "vector_gemv",
                               BUFFERS(&state->matrix, &state->x, &state->y), false, &state->kernel,
                               error));
    state->kernel.arguments.stride = pitch;
    size_t size = most_group;
    while (size > device->reduce.group_size ||
           (size > least_group && size * vectors_per_item > vectors))
        size /= 2;
    if (!device_is_processor(device))
        state->kernel.shape = (Shape){n, size};
    return STATUS_OK;
}

static Status step(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->kernel, error);
}

static Status check(Workload *workload, Error *error) {
    const size_t most_rows = 256;
    const State *state = workload->state;
    size_t n = workload->task.n, real = workload->task.real, rows = n < most_rows ? n : most_rows;
    for (size_t i = 0; i < rows; i++) {
        size_t row = i > 0 ? i * (n - 1) / (rows - 1) : 0;
        double actual = 0, sum = 0;
        for (size_t column = 0; column < n; column++)
            sum += pattern_at(matrix_pattern, real, row * state->kernel.arguments.stride + column) *
                   pattern_at(x_pattern, real, column);
        TRY(buffer_read_reals(&state->y, real, row, 1, &actual, error));
        TRY(expect_number(actual, sum, (8 + sqrt((double)n)) * real_epsilon(real) * sum, row,
                          error));
    }
    return STATUS_OK;
}

const WorkloadType workload_gemv = {
    .name = "gemv", .state_size = sizeof(State), .prepare = prepare, .step = step, .check = check};
