/* stencil. The boundary is helical: a row's end neighbours the next row's start, and likewise for
 * planes, so that no point is a special case. */
#include "workload/workload.h"

static const FillPattern pattern = {1, 0.5, 1};
static const double own_weight = 0.4, neighbour_weight = 0.1;

static double swept(const void *context, size_t index) {
    const Task *task = context;
    const size_t gaps[] = {1, task->n, task->n * task->n}, here = index + gaps[2];
    double sum = own_weight * pattern_at(pattern, task->real, here);
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        sum += neighbour_weight * (pattern_at(pattern, task->real, here - gaps[i]) +
                                   pattern_at(pattern, task->real, here + gaps[i]));
    return sum;
}

static Status prepare(Workload *workload, Error *error) {
    size_t n = workload->task.n, real = workload->task.real, plane = n * n, points = n * plane;
    Buffer u, v;
    Kernel *kernel = &workload->kernel;
    TRY(workload_vector(workload, points + 2 * plane + BUFFER_PADDING / real, pattern, &u, error));
    workload_add_input(workload, &u, 0, (points + 2 * plane) * real);
    TRY(workload_vector(workload, points, (FillPattern){0}, &v, error));
    workload->output = (Region){v, 0, points * real};
    TRY(workload_vector_kernel(workload, "vector_stencil", BUFFERS(&u, &v), false, kernel, error));
    kernel->arguments = (KernelArguments){
        .n = points, .stride = n, .entries = plane, .alpha = own_weight, .beta = neighbour_weight};
    kernel->shape = device_shape(workload->device, workload->device->stream,
                                 device_vectors(workload->device, points * real));
    return STATUS_OK;
}

static Status check(Workload *workload, Error *error) {
    size_t real = workload->task.real;
    return expect_values(&workload->output.buffer, real, workload->output.bytes / real, swept,
                         &workload->task, 16 * real_epsilon(real), error);
}

const WorkloadType workload_stencil = {
    .name = "stencil", .prepare = prepare, .step = workload_launch, .check = check};
