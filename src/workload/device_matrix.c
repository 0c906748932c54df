#include "workload/device_matrix.h"

#include "base/text.h"
#include "model/stencil.h"

#include <math.h>

static size_t row_length(const Matrix *matrix, size_t row) {
    return matrix->starts[row + 1] - matrix->starts[row];
}

static void choose_solver_shape(const Device *device, const Matrix *matrix,
                                DeviceMatrix *uploaded) {
    SolverChip chip = {device_is_processor(device), (double)device->info.units,
                       (double)device->reduce.groups, (double)device->reduce.group_size,
                       device->has_grid_barrier};
    size_t items = matrix->rows * uploaded->lanes + uploaded->long_rows * device->stream.group_size;
    SolverShape shape = sparse_solver_shape((double)items, (double)matrix->entries, chip);
    uploaded->resident = (Shape){(size_t)shape.groups, (size_t)shape.group_size};
    uploaded->whole = shape.whole;
    uploaded->program.resident = uploaded->resident.group_size;
    uploaded->program.files =
        shape.whole ? "sparse fused_layout fused grid whole" : "sparse fused_layout fused";
}

/* Returns the length above which a row goes to a whole group. */
static size_t choose_kernel(const Device *device, const Matrix *matrix, bool fused,
                            DeviceMatrix *uploaded) {
    size_t limit = SIZE_MAX, longest = 1;
    if (!device_is_processor(device)) {
        double mean = (double)matrix->entries / (double)matrix->rows;
        uploaded->lanes = (size_t)fmin(sparse_row_lanes(mean), (double)device->stream.group_size);
        limit = uploaded->lanes * SPARSE_ROUND_ENTRIES * SPARSE_MOST_ROUNDS;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        uploaded->long_rows += row_length(matrix, row) > limit;
        if (row_length(matrix, row) > longest)
            longest = row_length(matrix, row);
    }
    if (fused)
        choose_solver_shape(device, matrix, uploaded);
    Program *program = &uploaded->program;
    size_t round =
        (size_t)fmin(ceil((double)longest / (double)uploaded->lanes), SPARSE_ROUND_ENTRIES);
    /* One work-item adds up each staged row, so they must be short. */
    const size_t longest_staged = 64;
    bool staged = fused && !uploaded->whole && uploaded->lanes > 1 && longest <= longest_staged &&
                  (double)(round * program->resident * program->real) < device->info.local_memory;
    string_format(program->options, sizeof program->options,
                  "-DROW_LANES=%zu -DROUND=%zu -DLONG_ROW=%zu -DSTAGED=%d", uploaded->lanes, round,
                  uploaded->long_rows > 0 ? limit : 0, staged);
    return limit;
}

static Status upload_long_rows(const Matrix *matrix, size_t limit, const Buffer *buffer,
                               size_t offset, Error *error) {
    uint32_t rows[1024];
    size_t count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        if (row_length(matrix, row) > limit)
            rows[count++] = (uint32_t)row;
        if (count < COUNT_OF(rows) && row + 1 < matrix->rows)
            continue;
        TRY(buffer_write(buffer, offset, count * sizeof rows[0], rows, error));
        offset += count * sizeof rows[0];
        count = 0;
    }
    return STATUS_OK;
}

Status device_matrix_upload(Workload *workload, const Matrix *matrix, bool fused,
                            DeviceMatrix *uploaded, Error *error) {
    const size_t index = sizeof(uint32_t), real = workload->task.real;
    /* Each part starts on a line of its own. */
    size_t entries = buffer_padded(matrix->entries * index) / index;
    *uploaded = (DeviceMatrix){.rows = matrix->rows,
                               .entries = entries,
                               .lanes = 1,
                               .program = {.files = "sparse", .real = real}};
    if (workload->routines) {
        TRY(routines_load_matrix(workload->routines, &workload->scope, matrix, &uploaded->buffer,
                                 error));
        workload_add_input(workload, &uploaded->buffer, 0, uploaded->buffer.bytes);
        return STATUS_OK;
    }
    size_t limit = choose_kernel(workload->device, matrix, fused, uploaded);
    size_t columns_at = entries * real, starts_at = columns_at + entries * index;
    size_t long_rows_at = starts_at + (matrix->rows + 1) * index,
           bytes = long_rows_at + uploaded->long_rows * index;
    const Buffer *buffer = &uploaded->buffer;
    TRY(buffer_create(&workload->scope, bytes, &uploaded->buffer, error));
    TRY(buffer_write_reals(buffer, real, 0, matrix->entries, matrix->value, error));
    TRY(buffer_write(buffer, columns_at, matrix->entries * index, matrix->column, error));
    TRY(buffer_write(buffer, starts_at, (matrix->rows + 1) * index, matrix->starts, error));
    workload_add_input(workload, buffer, 0, bytes);
    return uploaded->long_rows > 0 ? upload_long_rows(matrix, limit, buffer, long_rows_at, error)
                                   : STATUS_OK;
}

KernelArguments device_matrix_arguments(const DeviceMatrix *matrix) {
    return (KernelArguments){
        .n = matrix->rows, .entries = matrix->entries, .extra = matrix->long_rows};
}

Status device_matrix_product(Workload *workload, const DeviceMatrix *matrix, const Buffer *x,
                             const Buffer *y, Kernel *kernel, Error *error) {
    const Device *device = workload->device;
    TRY(kernel_create(&workload->scope, &matrix->program, "sparse_multiply",
                      BUFFERS(&matrix->buffer, x, y), kernel, error));
    kernel->arguments = device_matrix_arguments(matrix);
    /* The triad may do best in large groups, but rows hold theirs up until the slowest ends. */
    const size_t largest_group = 256;
    Shape limit = device->stream;
    if (matrix->long_rows > 0)
        limit = (Shape){0, device->reduce.group_size};
    else if (limit.group_size > largest_group)
        limit = (Shape){0, largest_group};
    kernel->shape = device_shape(
        device, limit, matrix->rows * matrix->lanes + matrix->long_rows * limit.group_size);
    return STATUS_OK;
}
