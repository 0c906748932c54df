/* FFTs on a CUDA device. */
#include "device/cuda/cuda.h"
#include "workload/fft_library.h"

#include <cufft.h>
#include <stdlib.h>

// clang-format off
#define CUFFT_CALLS(X) \
    X(cufftGetProperty) X(cufftCreate) X(cufftDestroy) X(cufftMakePlanMany64) X(cufftSetStream) \
    X(cufftExecC2C) X(cufftExecZ2Z)
// clang-format on

typedef struct {
    CUFFT_CALLS(LIBRARY_POINTER)
} Cufft;

typedef struct {
    Cufft cufft;
    cufftHandle handle;
    bool created, is_double;
    void *data;
} CufftPlan;

static Status load(const CudaDriver *driver, Cufft *cufft, Error *error) {
    static const char *const names[] = {CUFFT_CALLS(LIBRARY_NAME) NULL};
    return toolkit_load(&(ToolkitSearch){.library = TOOLKIT_CUFFT,
                                         .newest = cuda_newest_release(driver),
                                         .names = names,
                                         .table = cufft},
                        error);
}

static Status check(cufftResult code, const char *doing, Error *error) {
    return code == CUFFT_SUCCESS
               ? STATUS_OK
               : FAIL(error, STATUS_FAILED, "cuFFT cannot %s%s (its error %d)", doing,
                      code == CUFFT_ALLOC_FAILED ? ": out of memory" : "", (int)code);
}

static Status version_of(Label *version, Error *error) {
    const libraryPropertyType properties[] = {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL};
    int parts[COUNT_OF(properties)] = {0};
    CudaDriver driver;
    Cufft cufft;
    TRY(cuda_driver_load(&driver, error));
    TRY(load(&driver, &cufft, error));
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        TRY(check(cufft.cufftGetProperty(properties[i], &parts[i]), "give its version", error));
    string_format(version->text, sizeof version->text, "%d.%d.%d", parts[0], parts[1], parts[2]);
    return STATUS_OK;
}

static Status plan_create(const Task *task, const Buffer *data, void **plan, Error *error) {
    const char *doing = "plan the transform";
    const CudaState *state = data->device->state;
    CufftPlan *made = *plan = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->data = cuda_memory(data);
    made->is_double = task->real == sizeof(double);
    TRY(load(&state->driver, &made->cufft, error));
    TRY(check(made->cufft.cufftCreate(&made->handle), doing, error));
    made->created = true;
    /* The axis of neighbouring elements comes last. */
    const size_t axes[] = {task->nz, task->ny, task->n};
    long long lengths[COUNT_OF(axes)];
    int rank = 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (axes[i] > 1)
            lengths[rank++] = (long long)axes[i];
    size_t work_bytes = 0;
    TRY(check(made->cufft.cufftMakePlanMany64(made->handle, rank, lengths, NULL, 1, 0, NULL, 1, 0,
                                              made->is_double ? CUFFT_Z2Z : CUFFT_C2C,
                                              (long long)task->batch, &work_bytes),
              doing, error));
    return check(made->cufft.cufftSetStream(made->handle, state->stream), doing, error);
}

static Status plan_launch(void *handle, bool inverse, Error *error) {
    const CufftPlan *plan = handle;
    int direction = inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return check(plan->is_double
                     ? plan->cufft.cufftExecZ2Z(plan->handle, plan->data, plan->data, direction)
                     : plan->cufft.cufftExecC2C(plan->handle, plan->data, plan->data, direction),
                 "launch its kernels", error);
}

static void plan_free(void *handle) {
    CufftPlan *plan = handle;
    if (plan->created)
        plan->cufft.cufftDestroy(plan->handle);
    free(plan);
}

const FftLibrary fft_cufft = {"cufft", false, version_of, plan_create, plan_launch, plan_free};
