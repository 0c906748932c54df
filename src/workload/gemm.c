/* gemm, with every matrix by rows. Our own kernel pads those of B and C to whole vectors. */
#include "workload/workload.h"

#include "base/stats.h"

#include <math.h>

/* As in kernels/gemm.cl. */
enum { TILE = 64, TILE_ITEMS = 64 };

/* About zero, so that the sums stay within the range of f16. */
static const FillPattern patterns[] = {{1, -0.5, 1}, {2, -0.5, 1}};

/* f16 and bf16, which C11 has no type for: a sign, an exponent and a fraction. */
static int bias_of(Precision precision) {
    return (1 << (14 - precision_info[precision].fraction_bits)) - 1;
}

static double short_value(Precision precision, uint16_t bits) {
    int width = precision_info[precision].fraction_bits, exponent = (bits & 0x7fff) >> width;
    int fraction = bits & ((1 << width) - 1);
    double size = ldexp(exponent > 0 ? fraction + (1 << width) : 2 * fraction,
                        exponent - bias_of(precision) - width);
    return bits >> 15 ? -size : size;
}

/* For the kernel fill_shorts: from 0.5 to 1 in size, with a random sign and fraction. */
static KernelArguments short_pattern(Precision precision, size_t matrix) {
    int width = precision_info[precision].fraction_bits;
    return (KernelArguments){.stride = 0x8000U | ((1U << width) - 1),
                             .entries = (unsigned)(bias_of(precision) - 1) << width,
                             .extra = matrix};
}

static uint16_t short_at(Precision precision, size_t matrix, size_t index) {
    KernelArguments pattern = short_pattern(precision, matrix);
    return (uint16_t)((random_hash(2 * index + pattern.extra) & pattern.stride) | pattern.entries);
}

static double input_at(const Task *task, size_t matrix, size_t index) {
    return task->real == sizeof(uint16_t)
               ? short_value(task->precision, short_at(task->precision, matrix, index))
               : pattern_at(patterns[matrix], task->real, index);
}

static Status create_input(Workload *workload, size_t matrix, size_t count, Buffer *buffer,
                           Error *error) {
    const size_t real = workload->task.real;
    const Device *device = workload->device;
    bool shorts = real == sizeof(uint16_t);
    Kernel fill;
    TRY(buffer_create(&workload->scope, count * real, buffer, error));
    workload_add_input(workload, buffer, 0, count * real);
    TRY(kernel_create(&workload->scope,
                      &(Program){.files = "", .real = shorts ? sizeof(float) : real},
                      shorts ? "fill_shorts" : "fill", BUFFERS(buffer), &fill, error));
    if (!shorts)
        return kernel_fill(&fill, real, 0, count, patterns[matrix], error);
    fill.arguments = short_pattern(workload->task.precision, matrix);
    fill.arguments.n = count;
    fill.shape = device_shape(device, device->stream, device_vectors(device, count * real));
    return kernel_launch(&fill, error);
}

static size_t pitch_of(const Workload *workload) {
    const Task *task = &workload->task;
    const Device *device = workload->device;
    return workload->routines ? task->n
                              : device_vectors(device, task->n * task->real) *
                                    device->info.vector_bytes / task->real;
}

static Status prepare(Workload *workload, Error *error) {
    const Task *task = &workload->task;
    const Device *device = workload->device;
    size_t pitch = pitch_of(workload);
    Buffer a, b, c;
    TRY(create_input(workload, 0, task->m * task->k, &a, error));
    TRY(create_input(workload, 1, task->k * pitch, &b, error));
    TRY(buffer_create(&workload->scope, task->m * pitch * task->real, &c, error));
    workload->output = (Region){c, 0, task->m * pitch * task->real};
    if (workload->routines)
        return STATUS_OK;
    TRY(kernel_create(&workload->scope, &(Program){.files = "gemm", .real = task->real},
                      "matrix_multiply", BUFFERS(&a, &b, &c), &workload->kernel, error));
    workload->kernel.arguments =
        (KernelArguments){.n = task->n, .stride = pitch, .entries = task->m, .extra = task->k};
    size_t tiles = (task->m + TILE - 1) / TILE * ((task->n + TILE - 1) / TILE);
    workload->kernel.shape = device_is_processor(device)
                                 ? device_shape(device, device->stream, task->m * task->n * task->k)
                                 : (Shape){tiles, TILE_ITEMS};
    return STATUS_OK;
}

static Status vendor_step(Workload *workload, Error *error) {
    const Task *task = &workload->task;
    return routines_call(workload->routines,
                         &(RoutineCall){.routine = ROUTINE_GEMM,
                                        .n = task->n,
                                        .m = task->m,
                                        .k = task->k,
                                        .a = &workload->inputs[0].buffer,
                                        .x = &workload->inputs[1].buffer,
                                        .y = &workload->output.buffer},
                         error);
}

static Status read_output(const Workload *workload, size_t index, double *value, Error *error) {
    uint16_t bits = 0;
    if (workload->task.real > sizeof bits)
        return buffer_read_reals(&workload->output.buffer, workload->task.real, index, 1, value,
                                 error);
    TRY(buffer_read(&workload->output.buffer, index * sizeof bits, sizeof bits, &bits, error));
    *value = short_value(workload->task.precision, bits);
    return STATUS_OK;
}

static Status check_element(const Workload *workload, size_t row, size_t column, Error *error) {
    const Task *task = &workload->task;
    size_t pitch = pitch_of(workload);
    double sum = 0, squares = 0, actual = 0;
    for (size_t i = 0; i < task->k; i++) {
        double term = input_at(task, 0, row * task->k + i) * input_at(task, 1, i * pitch + column);
        sum += term;
        squares += term * term;
    }
    /* The type rounds the factors or the result. The sum is kept in f32 at least, and its errors
     * add up like a random walk. */
    double rounding = 16 * exp2(-precision_info[task->precision].fraction_bits) +
                      4 * sqrt((double)task->k) * real_epsilon(task->real > 4 ? 8 : 4);
    TRY(read_output(workload, row * pitch + column, &actual, error));
    return expect_number(actual, sum, rounding * sqrt(squares), row * pitch + column, error);
}

static Status check(Workload *workload, Error *error) {
    const size_t drawn = 126, m = workload->task.m, n = workload->task.n;
    TRY(check_element(workload, 0, 0, error));
    for (size_t i = 0; i < drawn; i++)
        TRY(check_element(workload, random_hash(2 * i) % m, random_hash(2 * i + 1) % n, error));
    return check_element(workload, m - 1, n - 1, error);
}

const WorkloadType workload_gemm = {.name = "gemm",
                                    .is_plain = true,
                                    .prepare = prepare,
                                    .step = workload_launch,
                                    .vendor_step = vendor_step,
                                    .check = check};
