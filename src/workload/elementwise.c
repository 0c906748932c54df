/* copy, scale, add, axpy and triad: each result is a x + b y. */
#include "workload/workload.h"

#define ALPHA 0.375

typedef struct {
    const char *kernel;
    size_t inputs;
    bool in_place;
    double of_x, of_y;
} ElementOperation;

static const FillPattern patterns[] = {{1, 0.5, 1}, {2, 0.5, 1}, {3, -2, 1}};

/* BLAS scales in place, and by -1, the one factor that keeps the values in range. */
static ElementOperation operation_of(const Workload *workload) {
    return workload->routines && workload->type == &workload_scale
               ? (ElementOperation){NULL, 1, true, -1, 0}
               : *(const ElementOperation *)workload->type->variant;
}

static Status prepare(Workload *workload, Error *error) {
    ElementOperation operation = operation_of(workload);
    size_t n = workload->task.n, result = operation.inputs - operation.in_place;
    Buffer vectors[3];
    const Buffer *buffers[4] = {NULL};
    for (size_t i = 0; i <= result; i++) {
        buffers[i] = &vectors[i];
        TRY((i < operation.inputs ? workload_input : workload_vector)(workload, n, patterns[i],
                                                                      &vectors[i], error));
    }
    workload->output = (Region){vectors[result], 0, n * workload->task.real};
    if (workload->routines)
        return STATUS_OK;
    TRY(workload_vector_kernel(workload, operation.kernel, buffers, false, &workload->kernel,
                               error));
    workload->kernel.arguments.alpha = ALPHA;
    return STATUS_OK;
}

static Status vendor_step(Workload *workload, Error *error) {
    ElementOperation operation = operation_of(workload);
    RoutineCall call = {.routine = !operation.in_place     ? ROUTINE_COPY
                                   : operation.inputs == 1 ? ROUTINE_SCAL
                                                           : ROUTINE_AXPY,
                        .n = workload->task.n,
                        .alpha = operation.of_x,
                        .x = &workload->inputs[0].buffer,
                        .y = &workload->output.buffer};
    TRY(routines_call(workload->routines, &call, error));
    if (operation.in_place || operation.inputs == 1)
        return STATUS_OK;
    call.routine = ROUTINE_AXPY;
    call.alpha = operation.of_y;
    call.x = &workload->inputs[1].buffer;
    return routines_call(workload->routines, &call, error);
}

static double result_at(const void *context, size_t index) {
    const Workload *workload = context;
    ElementOperation operation = operation_of(workload);
    return operation.of_x * pattern_at(patterns[0], workload->task.real, index) +
           operation.of_y * pattern_at(patterns[1], workload->task.real, index);
}

static Status check(Workload *workload, Error *error) {
    if (operation_of(workload).in_place) {
        TRY(workload_refill(workload, error));
        TRY(workload_advance(workload, 1, 1, error));
    }
    size_t real = workload->task.real;
    return expect_values(&workload->output.buffer, real, workload->task.n, result_at, workload,
                         2 * real_epsilon(real), error);
}

#define ELEMENTWISE(title, ...)                                                                    \
    {                                                                                              \
        .name = (title), .variant = &(const ElementOperation){__VA_ARGS__}, .prepare = prepare,    \
        .step = workload_launch, .vendor_step = vendor_step, .check = check                        \
    }

const WorkloadType workload_copy = ELEMENTWISE("copy", "vector_copy", 1, false, 1, 0);
const WorkloadType workload_scale = ELEMENTWISE("scale", "vector_scale", 1, false, ALPHA, 0);
const WorkloadType workload_add = ELEMENTWISE("add", "vector_add", 2, false, 1, 1);
const WorkloadType workload_axpy = ELEMENTWISE("axpy", "vector_axpy", 2, true, ALPHA, 1);
const WorkloadType workload_triad = ELEMENTWISE("triad", "vector_triad", 2, false, 1, ALPHA);
