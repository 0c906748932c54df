/* FFTs on an OpenCL device. */
#include "device/opencl/opencl.h"
#include "workload/fft_library.h"

#include <stdlib.h>

/* VkFFT has no settings for these limits, so it is answered as the model is. */
static cl_int answer_planner(const OpenclState *state, cl_device_info property, size_t size,
                             void *value) {
    const DeviceInfo *info = &state->device->info;
    cl_int code = clGetDeviceInfo(state->id, property, size, value, NULL);
    if (code == CL_SUCCESS && property == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = (cl_ulong)info->local_memory;
    if (code == CL_SUCCESS && property == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = info->most_group_size;
    return code;
}

/* Its launches are counted, and narrow the device, as ours do. `app` is its name for the plan. */
#define PLAN_STATE ((const OpenclState *)app->configuration.device)
#undef clGetDeviceInfo
#undef clEnqueueNDRangeKernel
#define clGetDeviceInfo(id, property, size, value, written)                                        \
    answer_planner(PLAN_STATE, property, size, value)
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, ...)              \
    (PLAN_STATE->device->launches++,                                                               \
     opencl_enqueue(PLAN_STATE, queue, kernel, dimensions, global, local))
#define VKFFT_BACKEND 3
/* GCC reports what it finds after inlining even in a system's headers. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <vkFFT.h>
#pragma GCC diagnostic pop

typedef struct {
    VkFFTApplication application;
    bool planned;
    OpenclState *state;
    cl_platform_id platform;
    cl_mem memory;
    uint64_t bytes;
} VkfftPlan;

static Status version_of(Label *version, Error *error) {
    (void)error;
    int number = VkFFTGetVersion();
    string_format(version->text, sizeof version->text, "%d.%d.%d", number / 10000,
                  number / 100 % 100, number % 100);
    return STATUS_OK;
}

static Status plan_create(const Task *task, const Buffer *data, void **plan, Error *error) {
    VkfftPlan *made = *plan = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    const DeviceInfo *info = &data->device->info;
    OpenclState *state = made->state = data->device->state;
    (opencl_calls.clGetDeviceInfo)(state->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                   &made->platform, NULL);
    made->memory = opencl_memory(data);
    made->bytes = data->bytes;
    VkFFTConfiguration configuration = {
        .FFTdim = task->nz > 1   ? 3
                  : task->ny > 1 ? 2
                                 : 1,
        .size = {task->n, task->ny, task->nz},
        .numberBatches = task->batch,
        .doublePrecision = task->real == sizeof(double),
        .normalize = 1,
        .platform = &made->platform,
        .device = &state->id,
        .context = &state->context,
        .buffer = &made->memory,
        .bufferSize = &made->bytes,
        /* The model is told the same, so that it counts the same passes. */
        .registerBoost = (uint64_t)info->register_boost,
        .coalescedMemory = (uint64_t)info->coalesce,
        /* A processor has no fast sine. */
        .useLUT = device_is_processor(data->device),
    };
    VkFFTResult result = initializeVkFFT(&made->application, configuration);
    if (result != VKFFT_SUCCESS)
        return FAIL(error, STATUS_FAILED,
                    "VkFFT cannot plan a transform of length %zu on %s (its error %d)", task->n,
                    info->name, (int)result);
    made->planned = true;
    return STATUS_OK;
}

static Status plan_launch(void *handle, bool inverse, Error *error) {
    VkfftPlan *plan = handle;
    VkFFTLaunchParams parameters = {.commandQueue = &plan->state->queue};
    VkFFTResult result = VkFFTAppend(&plan->application, inverse ? 1 : -1, &parameters);
    return result == VKFFT_SUCCESS
               ? STATUS_OK
               : FAIL(error, STATUS_FAILED, "VkFFT cannot launch its kernels (its error %d)",
                      (int)result);
}

static void plan_free(void *handle) {
    VkfftPlan *plan = handle;
    if (plan->planned)
        deleteVkFFT(&plan->application);
    free(plan);
}

const FftLibrary fft_vkfft = {"vkfft", true, version_of, plan_create, plan_launch, plan_free};
