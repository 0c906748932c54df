#include "workload/device_matrix.h"
#include "workload/expected.h"

typedef struct {
    DeviceMatrix matrix;
    Buffer x, y;
    Kernel kernel;
    Expected expected;
} State;

typedef struct {
    const Matrix *matrix;
    size_t real;
} Reference;

/* About zero, or a Laplacian's rows would cancel to nothing. */
static const Pattern pattern = {1, -0.5, 1};

static double row_product(const void *context, size_t row) {
    const Reference *reference = context;
    const Matrix *matrix = reference->matrix;
    double sum = 0;
    for (size_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++)
        sum += matrix->value[at] * pattern_at(pattern, reference->real, matrix->column[at]);
    return sum;
}

static Status prepare_for(Workload *workload, const Matrix *matrix, Error *error) {
    State *state = workload->state;
    size_t real = workload->task.real;
    TRY(device_matrix_upload(workload, matrix, "sparse", &state->matrix, error));
    TRY(workload_vector(workload, matrix->columns, pattern, &state->x, NULL, error));
    TRY(workload_vector(workload, matrix->rows, (Pattern){2, 1, 1}, &state->y, NULL, error));
    workload_add_input(workload, &state->x, 0, matrix->columns * real);
    workload->output = (Region){state->y, 0, matrix->rows * real};
    TRY(device_matrix_product(workload, &state->matrix, &state->x, &state->y, &state->kernel,
                              error));
    return expected_create(&state->expected, matrix->rows, row_product, &(Reference){matrix, real},
                           error);
}

static Status prepare(Workload *workload, Error *error) {
    return workload_with_matrix(workload, prepare_for, error);
}

static Status step(Workload *workload, Error *error) {
    return kernel_launch(&((const State *)workload->state)->kernel, error);
}

static Status check(Workload *workload, Error *error) {
    const State *state = workload->state;
    /* Room for a long row's rounding, and for cancellation. */
    return expected_check(&state->expected, &state->y, workload->task.real, 0,
                          1000 * real_epsilon(workload->task.real), error);
}

static void release(Workload *workload) {
    expected_free(&((State *)workload->state)->expected);
}

const WorkloadType workload_spmv = {.name = "spmv",
                                    .state_size = sizeof(State),
                                    .prepare = prepare,
                                    .step = step,
                                    .check = check,
                                    .release = release};
