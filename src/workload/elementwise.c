/* copy, scale, add, axpy and triad: each result is a x + b y. */
#include "workload/expected.h"
#include "workload/workload.h"

#define ALPHA 0.375

typedef struct {
    const char *kernel;
    size_t inputs;
    bool in_place;
    double of_x, of_y;
} Operation;

typedef struct {
    Buffer vectors[3];
    Kernel kernel, refill;
} State;

static const Pattern patterns[] = {{1, 0.5, 1}, {2, 0.5, 1}, {3, -2, 1}};

static size_t result_index(const Operation *operation) {
    return operation->inputs - operation->in_place;
}

static Status prepare(Workload *workload, Error *error) {
    const Operation *operation = workload->type->variant;
    State *state = workload->state;
    size_t bytes = workload->task.n * workload->task.real, result = result_index(operation);
    const Buffer *buffers[4] = {NULL};
    for (size_t i = 0; i <= result; i++) {
        buffers[i] = &state->vectors[i];
        TRY(workload_vector(workload, workload->task.n, patterns[i], &state->vectors[i],
                            &state->refill, error));
        if (i < operation->inputs)
            workload_add_input(workload, buffers[i], 0, bytes);
    }
    workload->output = (Region){state->vectors[result], 0, bytes};
    TRY(workload_vector_kernel(workload, operation->kernel, buffers, false, &state->kernel, error));
    state->kernel.arguments.alpha = ALPHA;
    return STATUS_OK;
}

static Status step(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->kernel, error);
}

static double result_at(const void *context, size_t index) {
    const Workload *workload = context;
    const Operation *operation = workload->type->variant;
    return operation->of_x * pattern_at(patterns[0], workload->task.real, index) +
           operation->of_y * pattern_at(patterns[1], workload->task.real, index);
}

static Status check(Workload *workload, Error *error) {
    const Operation *operation = workload->type->variant;
    State *state = workload->state;
    if (operation->in_place) {
        TRY(kernel_launch(&state->refill, error));
        TRY(step(workload, error));
    }
    size_t real = workload->task.real;
    return expect_values(&state->vectors[result_index(operation)], real, workload->task.n,
                         result_at, workload, 2 * real_epsilon(real), error);
}

#define ELEMENTWISE(title, ...)                                                                    \
    {                                                                                              \
        .name = (title), .variant = &(const Operation){__VA_ARGS__}, .state_size = sizeof(State),  \
        .prepare = prepare, .step = step, .check = check                                           \
    }

const WorkloadType workload_copy = ELEMENTWISE("copy", "vector_copy", 1, false, 1, 0);
const WorkloadType workload_scale = ELEMENTWISE("scale", "vector_scale", 1, false, ALPHA, 0);
const WorkloadType workload_add = ELEMENTWISE("add", "vector_add", 2, false, 1, 1);
const WorkloadType workload_axpy = ELEMENTWISE("axpy", "vector_axpy", 2, true, ALPHA, 1);
const WorkloadType workload_triad = ELEMENTWISE("triad", "vector_triad", 2, false, 1, ALPHA);
