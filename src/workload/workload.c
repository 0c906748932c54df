#include "workload/workload.h"

#include "base/text.h"
#include "workload/fft_library.h"
#ifdef HAVE_OPENCL
#include "device/opencl/user_kernel.h"
#endif

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const WorkloadType *const types[] = {
    &workload_copy,     &workload_scale,     &workload_add,
    &workload_axpy,     &workload_triad,     &workload_dot,
    &workload_nrm2,     &workload_increment, &workload_transfer,
    &workload_gemv,     &workload_spmv,      &workload_cg,
    &workload_bicgstab, &workload_cg_fused,  &workload_bicgstab_fused,
    &workload_fft,      &workload_gemm,      &workload_gmres,
    &workload_stencil,
};

/* The code that runs a shipped model; NULL for a user's. */
static const WorkloadType *shipped_type(const Model *model) {
    for (size_t i = 0; i < COUNT_OF(types) && model->shipped; i++)
        if (strcmp(model->name, types[i]->name) == 0)
            return types[i];
    return NULL;
}

Status workload_fft_version(const DeviceInfo *device, Label *version, Error *error) {
    const FftLibrary *library = fft_library(device);
    if (!library)
        return FAIL(
            error, STATUS_BAD_INPUT,
            "this perfmodel was built without VkFFT; install libvkfft-dev and build it again");
    return library->version(version, error) == STATUS_OK ? STATUS_OK : STATUS_BAD_INPUT;
}

/* A run has one queue and pageable memory, and none of the user's code for the host. */
static Status check_runnable(const Model *model, Error *error) {
    Steps steps = model_steps(model, false);
    for (const Step *step = steps.first; step < steps.end; step++) {
        const char *word = step->kind == STEP_COMPUTE                              ? "host_compute"
                           : step->queue != QUEUE_MAIN || !step_takes_device(step) ? "on"
                           : step->awaited                                         ? "for"
                           : step->pinned                                          ? "pinned"
                           : step->async                                           ? "async"
                                                                                   : NULL;
        if (word)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s:%zu: a step with '%s' can be predicted but not run; time the program "
                        "itself with 'perfmodel trace'",
                        model->source, step->line, word);
    }
    return STATUS_OK;
}

static Status find_user(const Model *model, const DeviceInfo *device, const WorkloadType **type,
                        Error *error) {
    *type = NULL;
    TRY(check_runnable(model, error));
#ifdef HAVE_OPENCL
    if (device->type != DEVICE_HOST && !device->is_cuda)
        *type =
            steps_always_wait(model_steps(model, false)) ? &workload_user_waiting : &workload_user;
#endif
    return *type ? STATUS_OK
                 : FAIL(error, STATUS_BAD_INPUT,
                        "%s:%zu: its kernels are OpenCL's, and %s is no OpenCL device; choose one "
                        "with -d ('perfmodel devices' lists them)",
                        model->source, model->kernel_file_line, device->name);
}

Status workload_build_source(const Model *model, const Settings *settings, Device *device,
                             Text *log, Error *error) {
    Status status = STATUS_OK;
#ifdef HAVE_OPENCL
    UserProgram program = {0};
    if (model->kernel_file)
        status =
            user_program_build(device, model->kernel_file,
                               precision_info[settings->precision].bytes, &program, log, error);
    text_free(&program.source);
#else
    (void)settings, (void)device, (void)log;
#endif
    return BLAME(status, error, "%s:%zu", model->source, model->kernel_file_line);
}

static Status check_library(const Model *model, const Settings *settings, const DeviceInfo *device,
                            Error *error) {
    bool small_type = settings->precision != PRECISION_F64 && settings->precision != PRECISION_F32;
    if (small_type && !(settings->vendor && steps_code(model_steps(model, true)) == CODE_MATRIX))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s can be predicted in %s, but only gemm with library=vendor runs in it",
                    model->name, settings_precision(settings));
    if (!settings->vendor)
        return STATUS_OK;
    if (model->vendor_from == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s has no version that calls the vendor's libraries; leave out library=vendor",
                    model->name);
    if (settings->graph)
        return FAIL(error, STATUS_BAD_INPUT,
                    "library=vendor with graph=1 can be predicted, but not run");
    if (!device->is_cuda)
        return FAIL(error, STATUS_BAD_INPUT,
                    "library=vendor runs only on a CUDA device (-d cuda), not on %s", device->name);
    if (model->traits.fft)
        return STATUS_OK;
    Status status = model->traits.sparse ? routines_check(error) : routines_check_dense(error);
    return status == STATUS_OK ? STATUS_OK : STATUS_BAD_INPUT;
}

Status workload_find(const Model *model, const Settings *settings, const DeviceInfo *device,
                     const WorkloadType **type, Error *error) {
    if (model->kernel_file) {
        TRY(check_library(model, settings, device, error));
        return find_user(model, device, type, error);
    }
    *type = shipped_type(model);
    if (!*type)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s can be predicted but not run; name its OpenCL kernels with 'source FILE', "
                    "or time your own program with 'perfmodel sweep'",
                    model->source);
    if ((*type)->off_host && device->type == DEVICE_HOST)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s runs only on an OpenCL device or a CUDA one, not on %s", model->name,
                    device->name);
    Label version;
    if (model->traits.fft)
        TRY(workload_fft_version(device, &version, error));
    return check_library(model, settings, device, error);
}

Status workload_check_shared(const Model *model, const Settings *settings, Error *error) {
    const WorkloadType *type = shipped_type(model);
    if (!type || !type->prepare_share)
        return FAIL(error, STATUS_BAD_INPUT, "only cg and bicgstab can be run over ranks, not %s",
                    model->source);
    if (settings->vendor || settings->graph || settings->transfers)
        return FAIL(error, STATUS_BAD_INPUT, "%s can be predicted over ranks, but not run",
                    settings->vendor  ? "library=vendor"
                    : settings->graph ? "graph=1"
                                      : "transfers=1");
    return STATUS_OK;
}

Status workload_describe(const DeviceInfo *device, Profile *profile, Error *error) {
    if (device->type == DEVICE_HOST)
        return STATUS_OK;
    Label version;
    Error missing;
    if (workload_fft_version(device, &version, &missing) == STATUS_OK)
        TRY(header_set(&profile->header, fft_library(device)->key, version.text, error));
    return header_set(&profile->header, "vendor", vendor_names[device->vendor], error);
}

static size_t whole_parameter(const Counts *counts, const Model *model, const char *name) {
    return (size_t)fmin(counts_parameter(counts, model, name, 1), 0x1p53);
}

static bool is_given(const Model *model, const Settings *settings, const char *name) {
    return !isnan(settings_given(settings, model, name));
}

static bool contradicts(const Model *model, const Settings *settings, const Counts *counts,
                        const char *name, double fact) {
    return is_given(model, settings, name) && counts_parameter(counts, model, name, fact) != fact;
}

Status workload_task(const Model *model, const Settings *settings, const Counts *counts,
                     const Matrix *matrix, Task *task, Error *error) {
    static const char *const of_a_matrix[] = {"nnz", "longest_row", "scatter", "columns",
                                              "complex"};
    if (model->kernel_file && settings->transfers && (model->outputs & (model->outputs - 1)))
        return FAIL(error, STATUS_BAD_INPUT, "%s: transfers=1 can be run with one output only",
                    model->source);
    if (matrix && matrix->complex_valued)
        return FAIL(error, STATUS_BAD_INPUT, "%s is complex, which can be predicted but not run",
                    matrix->name);
    if (model->traits.fft && model->shipped && contradicts(model, settings, counts, "complex", 1))
        return FAIL(error, STATUS_BAD_INPUT, "an FFT of real data can be predicted but not run");
    for (size_t i = 0;
         i < COUNT_OF(of_a_matrix) && !matrix && model->shipped && model->traits.sparse; i++)
        if (is_given(model, settings, of_a_matrix[i]))
            return FAIL(
                error, STATUS_BAD_INPUT,
                "%s describes a matrix for a prediction; to run one, give nnz_per_row or --matrix",
                of_a_matrix[i]);
    if (matrix && (contradicts(model, settings, counts, "nnz", (double)matrix->entries) ||
                   contradicts(model, settings, counts, "columns", (double)matrix->columns) ||
                   contradicts(model, settings, counts, "complex", 0)))
        return FAIL(
            error, STATUS_BAD_INPUT,
            "%s is run as it is; nnz, columns and complex can be changed only for a prediction",
            matrix->name);
    if (fmod(counts_parameter(counts, model, "nnz_per_row", 1), 1) != 0)
        return FAIL(error, STATUS_BAD_INPUT, "nnz_per_row must be a whole number to be run");
    *task = (Task){.n = (size_t)counts->variables[VARIABLE_N],
                   .real = precision_info[settings->precision].bytes,
                   .precision = settings->precision,
                   .vendor = settings->vendor,
                   .m = whole_parameter(counts, model, "m"),
                   .k = whole_parameter(counts, model, "k"),
                   .entries_per_row = whole_parameter(counts, model, "nnz_per_row"),
                   .matrix = matrix,
                   .model = model,
                   .counts = counts,
                   .jacobi = counts_parameter(counts, model, "jacobi", 0) != 0,
                   .graph = settings->graph,
                   .batch = whole_parameter(counts, model, "batch"),
                   .restart = whole_parameter(counts, model, "restart"),
                   .ny = whole_parameter(counts, model, "ny"),
                   .nz = whole_parameter(counts, model, "nz")};
    return STATUS_OK;
}

/* A generated matrix and a solver's reference take room on the host while they are set up. */
Status workload_check_room(const DeviceInfo *info, double budget, const Team *team,
                           const Model *model, const Counts *counts, double copies, Error *error) {
    const double entry_bytes = 16, row_bytes = 72;
    double entries = counts_parameter(counts, model, "nnz", 0);
    double on_host = entries > 0 ? (1 + 2 * copies) * entries * entry_bytes +
                                       counts->variables[VARIABLE_N] * row_bytes
                                 : 0;
    if (team && counts->variables[VARIABLE_N] < (double)team->size)
        return FAIL(error, STATUS_FAILED, "it has fewer rows than there are ranks");
    double needed = counts->footprint + copies * entries * entry_bytes +
                    (info->shares_host_memory ? on_host / 2 : 0);
    if (needed > budget)
        return FAIL(
            error, STATUS_FAILED, "it needs %s, and perfmodel keeps to %s on %s, half of %s memory",
            quantity_format(needed, UNIT_BYTES).text, quantity_format(budget, UNIT_BYTES).text,
            info->name, info->shares_host_memory ? "the free" : "its");
    if (on_host > team_least(team, host_budget()))
        return FAIL(error, STATUS_FAILED,
                    "setting it up needs %s on the host, more than half of the free memory",
                    quantity_format(on_host, UNIT_BYTES).text);
    return STATUS_OK;
}

static Status prepare_sparse(Workload *workload, Error *error) {
    const Task *task = &workload->task;
    Matrix generated = {0};
    Status status = task->matrix
                        ? STATUS_OK
                        : matrix_generate(&generated, task->n, task->entries_per_row, error);
    if (status == STATUS_OK)
        status =
            workload->type->prepare_for(workload, task->matrix ? task->matrix : &generated, error);
    matrix_free(&generated);
    return status;
}

Status workload_create(const WorkloadType *type, Device *device, Task task, Workload *workload,
                       Error *error) {
    task.jacobi = task_precond(&task) == PRECOND_JACOBI;
    *workload = (Workload){.type = type,
                           .task = task,
                           .size = task.n,
                           .device = device,
                           .scope.device = device,
                           .span = SIZE_MAX,
                           .plan_seconds = NAN};
    if (task.graph && task.model && task.model->kernel_file)
        return FAIL(error, STATUS_BAD_INPUT,
                    "graph=1 runs only on CUDA, and a model's source only on OpenCL; 'perfmodel "
                    "predict' takes both");
    if (task.graph && !device->info.is_cuda)
        return FAIL(error, STATUS_BAD_INPUT, "graph=1 runs only on a CUDA device; try -d cuda");
    if (task.graph && type->steps_wait)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s cannot be run with graph=1: the host reads a result within each operation, "
                    "and a graph ends there",
                    type->name);
    workload->state = calloc(1, type->state_size + 1);
    if (!workload->state)
        return FAIL_MEMORY(error);
    if (task.vendor && type->vendor_step)
        TRY(routines_open(device, task.precision, &workload->routines, error));
    TRY((task.team       ? type->prepare_share
         : type->prepare ? type->prepare
                         : prepare_sparse)(workload, error));
    return workload_reset(workload, error);
}

void workload_destroy(Workload *workload) {
    routines_close(workload->routines);
    workload->routines = NULL;
    scope_release(&workload->scope);
    if (workload->state && workload->type->release)
        workload->type->release(workload);
    free(workload->state);
    free(workload->host_memory);
    workload->state = workload->host_memory = NULL;
    expected_free(&workload->expected);
}

Status workload_reset(Workload *workload, Error *error) {
    if (workload->type->reset) {
        workload->steps = 0;
        workload->progress = PROGRESS_GOING;
        TRY(workload->type->reset(workload, error));
    }
    return device_wait(workload->device, error);
}

Status workload_check(Workload *workload, Error *error) {
    Status status = workload->type->check(workload, error);
    return BLAME(status, error, "%s at n = %zu on %s", workload->type->name, workload->size,
                 workload->device->info.name);
}

Status workload_vector_kernel(Workload *workload, const char *name, const Buffer *const *buffers,
                              bool sums, Kernel *kernel, Error *error) {
    const Device *device = workload->device;
    Program program = {.files = "vector", .real = workload->task.real};
    TRY(kernel_create(&workload->scope, &program, name, buffers, kernel, error));
    kernel->arguments.n = workload->task.n;
    size_t vectors = device_vectors(device, workload->task.n * program.real);
    kernel->shape = sums ? device_shape(device, device->reduce, (vectors + 3) / 4)
                         : device_shape(device, device->stream, vectors);
    return STATUS_OK;
}

Status workload_vector(Workload *workload, size_t count, FillPattern pattern, Buffer *buffer,
                       Error *error) {
    TRY(buffer_create(&workload->scope, count * workload->task.real, buffer, error));
    TRY(workload_vector_kernel(workload, "fill", BUFFERS(buffer), false, &workload->refill, error));
    return kernel_fill(&workload->refill, workload->task.real, 0, count, pattern, error);
}

Status workload_input(Workload *workload, size_t count, FillPattern pattern, Buffer *buffer,
                      Error *error) {
    TRY(workload_vector(workload, count, pattern, buffer, error));
    workload_add_input(workload, buffer, 0, count * workload->task.real);
    return STATUS_OK;
}

void workload_add_input(Workload *workload, const Buffer *buffer, size_t offset, size_t bytes) {
    workload->inputs[workload->input_count++] = (Region){*buffer, offset, bytes};
}

Status workload_launch(Workload *workload, Error *error) {
    return kernel_launch(&workload->kernel, error);
}

Status workload_refill(Workload *workload, Error *error) {
    return kernel_launch(&workload->refill, error);
}
