/* gemv. Rows are padded to whole vectors; the zeros that pad x cancel what lies there. */
#include "workload/workload.h"

#include <math.h>

static const FillPattern matrix_pattern = {1, 0.5, 1}, x_pattern = {2, 0.5, 1};

static Status prepare(Workload *workload, Error *error) {
    const size_t vectors_per_item = 4, least_group = 32, most_group = 256;
    Buffer matrix, x, y;
    const Device *device = workload->device;
    size_t n = workload->task.n, real = workload->task.real,
           vectors = device_vectors(device, n * real);
    size_t pitch = vectors * device->info.vector_bytes / real;
    TRY(workload_input(workload, n * pitch, matrix_pattern, &matrix, error));
    TRY(workload_input(workload, n, x_pattern, &x, error));
    TRY(workload_vector(workload, n, (FillPattern){0}, &y, error));
    workload->output = (Region){y, 0, n * real};
    TRY(workload_vector_kernel(workload, "vector_gemv", BUFFERS(&matrix, &x, &y), false,
                               &workload->kernel, error));
    workload->kernel.arguments.stride = pitch;
    size_t size = most_group;
    while (size > device->reduce.group_size ||
           (size > least_group && size * vectors_per_item > vectors))
        size /= 2;
    if (!device_is_processor(device))
        workload->kernel.shape = (Shape){n, size};
    return STATUS_OK;
}

static Status vendor_step(Workload *workload, Error *error) {
    return routines_call(workload->routines,
                         &(RoutineCall){.routine = ROUTINE_GEMV,
                                        .n = workload->task.n,
                                        .k = workload->kernel.arguments.stride,
                                        .a = &workload->inputs[0].buffer,
                                        .x = &workload->inputs[1].buffer,
                                        .y = &workload->output.buffer},
                         error);
}

static Status check(Workload *workload, Error *error) {
    const size_t most_rows = 256;
    size_t n = workload->task.n, real = workload->task.real, rows = n < most_rows ? n : most_rows;
    for (size_t i = 0; i < rows; i++) {
        size_t row = i > 0 ? i * (n - 1) / (rows - 1) : 0;
        double actual = 0, sum = 0;
        for (size_t column = 0; column < n; column++)
            sum +=
                pattern_at(matrix_pattern, real, row * workload->kernel.arguments.stride + column) *
                pattern_at(x_pattern, real, column);
        TRY(buffer_read_reals(&workload->output.buffer, real, row, 1, &actual, error));
        TRY(expect_number(actual, sum, (8 + sqrt((double)n)) * real_epsilon(real) * sum, row,
                          error));
    }
    return STATUS_OK;
}

const WorkloadType workload_gemv = {.name = "gemv",
                                    .prepare = prepare,
                                    .step = workload_launch,
                                    .vendor_step = vendor_step,
                                    .check = check};
