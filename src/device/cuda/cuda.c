/* The CUDA back end: the device's primary context and one stream. */
#include "device/cuda/cuda.h"

#include "device/backend.h"
#include "device/cuda/compile.h"

#include <stdlib.h>
#include <string.h>

/* One of the two. */
typedef struct {
    CUdeviceptr memory;
    void *pinned;
} CudaBuffer;

typedef struct {
    CUfunction function;
    CUdeviceptr buffers[KERNEL_MAX_BUFFERS];
    size_t buffer_count;
    bool wide_scalars;
} CudaKernel;

/* Calls the driver of a CudaState, and gives a Status. */
#define CALL(state, call, doing, error)                                                            \
    cuda_check(&(state)->driver, (state)->driver.call, doing, error)

/* With unified addressing, pinned memory has the same address on the device. */
static CUdeviceptr address_of(const Buffer *buffer) {
    const CudaBuffer *own = buffer->handle;
    return own->pinned ? (CUdeviceptr)own->pinned : own->memory;
}

void *cuda_memory(const Buffer *buffer) {
    return (void *)(uintptr_t)address_of(buffer); // NOLINT(performance-no-int-to-ptr)
}

static Status cuda_open(Device *device, Error *error) {
    const char *doing = "open the device";
    CudaState *state = device->state = calloc(1, sizeof *state);
    if (!state)
        return FAIL_MEMORY(error);
    TRY(cuda_driver_load(&state->driver, error));
    TRY(CALL(state, cuDeviceGet(&state->id, device->info.ordinal), doing, error));
    state->driver.capability = cuda_capability(&state->driver, state->id);
    TRY(CALL(state, cuDevicePrimaryCtxRetain(&state->context, state->id), doing, error));
    TRY(CALL(state, cuCtxSetCurrent(state->context), doing, error));
    return CALL(state, cuStreamCreate(&state->stream, CU_STREAM_NON_BLOCKING), doing, error);
}

static void cuda_close(Device *device) {
    CudaState *state = device->state;
    for (size_t i = 0; i < state->cache.count; i++)
        state->driver.cuModuleUnload(state->cache.programs[i].built);
    free(state->cache.programs);
    free(state->compiler);
    if (state->stream)
        state->driver.cuStreamDestroy(state->stream);
    if (state->context)
        state->driver.cuDevicePrimaryCtxRelease(state->id);
    free(state);
}

static Status cuda_allocate(Device *device, size_t bytes, void **handle, void **pinned,
                            Error *error) {
    const CudaState *state = device->state;
    CudaBuffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return FAIL_MEMORY(error);
    Status status =
        pinned ? CALL(state, cuMemAllocHost(&buffer->pinned, bytes), "pin host memory", error)
               : CALL(state, cuMemAlloc(&buffer->memory, bytes), "allocate a buffer", error);
    if (pinned)
        *pinned = buffer->pinned;
    if (status == STATUS_OK)
        *handle = buffer;
    else
        free(buffer);
    return status;
}

static Status cuda_allocate_near(Device *device, size_t bytes, void **handle, Error *error) {
    void *pinned = NULL;
    return cuda_allocate(device, bytes, handle, &pinned, error);
}

static void cuda_release(Device *device, void *handle) {
    const CudaState *state = device->state;
    CudaBuffer *buffer = handle;
    if (buffer->pinned)
        state->driver.cuMemFreeHost(buffer->pinned);
    else
        state->driver.cuMemFree(buffer->memory);
    free(buffer);
}

static Status cuda_wait(Device *device, Error *error) {
    const CudaState *state = device->state;
    return CALL(state, cuStreamSynchronize(state->stream), "wait for the device", error);
}

static Status cuda_write(const Buffer *buffer, size_t offset, size_t bytes, const void *source,
                         Error *error) {
    const CudaState *state = buffer->device->state;
    TRY(CALL(state, cuMemcpyHtoDAsync(address_of(buffer) + offset, source, bytes, state->stream),
             "upload", error));
    return cuda_wait(buffer->device, error);
}

static Status cuda_read(const Buffer *buffer, size_t offset, size_t bytes, void *target,
                        Error *error) {
    const CudaState *state = buffer->device->state;
    const char *pinned = ((const CudaBuffer *)buffer->handle)->pinned;
    if (pinned) {
        TRY(cuda_wait(buffer->device, error));
        memcpy(target, pinned + offset, bytes);
        return STATUS_OK;
    }
    TRY(CALL(state, cuMemcpyDtoHAsync(target, address_of(buffer) + offset, bytes, state->stream),
             "download", error));
    return cuda_wait(buffer->device, error);
}

/* Only once, since even finding a loaded library waits while another thread loads one. */
static Status load_compiler(CudaState *state, Error *error) {
    if (state->compiler)
        return STATUS_OK;
    Nvrtc nvrtc;
    TRY(cuda_compiler_load(&state->driver, &nvrtc, error));
    if (!(state->compiler = malloc(sizeof nvrtc)))
        return FAIL_MEMORY(error);
    *state->compiler = nvrtc;
    return STATUS_OK;
}

static Status build(Device *device, const char *files, const char *options, void **built,
                    Error *error) {
    CudaState *state = device->state;
    const CudaDriver *driver = &state->driver;
    Text image = {0};
    CUmodule module = NULL;
    Status status = STATUS_OK;
#pragma omp critical(cuda_compiler)
    status = load_compiler(state, error);
    TRY(status);
    /* This may not be the thread that opened the device. */
    TRY(CALL(state, cuCtxSetCurrent(state->context), "load the kernels", error));
    status =
        cuda_compile(state->compiler, device, driver->capability, files, options, &image, error);
    if (status == STATUS_OK)
        status = CALL(state, cuModuleLoadData(&module, image.data), "load the kernels", error);
    text_free(&image);
    *built = module;
    return status;
}

static Status cuda_create_kernel(Device *device, const Program *program, const char *name,
                                 const Buffer *const *buffers, void **handle, Error *error) {
    CudaState *state = device->state;
    void *module = NULL;
    CudaKernel kernel = {.wide_scalars = program->real == sizeof(double)};
    TRY(program_find(&state->cache, device, program, build, &module, error));
    TRY(CALL(state, cuModuleGetFunction(&kernel.function, module, name), "create a kernel", error));
    for (; buffers[kernel.buffer_count]; kernel.buffer_count++)
        kernel.buffers[kernel.buffer_count] = address_of(buffers[kernel.buffer_count]);
    CudaKernel *kept = *handle = malloc(sizeof kernel);
    if (!kept)
        return FAIL_MEMORY(error);
    *kept = kernel;
    return STATUS_OK;
}

static Status cuda_launch(const Kernel *launch, Error *error) {
    const CudaState *state = launch->device->state;
    CudaKernel *kernel = launch->handle;
    KernelArguments wide = launch->arguments;
    NarrowArguments narrow = program_narrow_arguments(&wide);
    void *parameters[KERNEL_MAX_BUFFERS + 1];
    for (size_t i = 0; i < kernel->buffer_count; i++)
        parameters[i] = &kernel->buffers[i];
    parameters[kernel->buffer_count] = kernel->wide_scalars ? (void *)&wide : (void *)&narrow;
    CUresult code = state->driver.cuLaunchKernel(kernel->function, (unsigned)launch->shape.groups,
                                                 1, 1, (unsigned)launch->shape.group_size, 1, 1, 0,
                                                 state->stream, parameters, NULL);
    /* A kernel of many registers allows smaller groups than its device does. */
    int most = 0;
    if (code != CUDA_SUCCESS &&
        state->driver.cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                         kernel->function) == CUDA_SUCCESS &&
        (size_t)most < launch->shape.group_size)
        device_narrow(launch->device, (size_t)most);
    return cuda_check(&state->driver, code, "launch a kernel", error);
}

static Status cuda_create_graph(Device *device, GraphBody body, void *context, void **handle,
                                Error *error) {
    const char *doing = "record a graph";
    const CudaState *state = device->state;
    CUgraph graph = NULL;
    CUgraphExec ready = NULL;
    TRY(CALL(state, cuStreamBeginCapture(state->stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL), doing,
             error));
    Status status = body(context, error);
    /* Even after a failure, or the stream would go on recording. */
    CUresult code = state->driver.cuStreamEndCapture(state->stream, &graph);
    if (status == STATUS_OK)
        status = cuda_check(&state->driver, code, doing, error);
    if (status == STATUS_OK)
        status = CALL(state, cuGraphInstantiateWithFlags(&ready, graph, 0), doing, error);
    if (graph)
        state->driver.cuGraphDestroy(graph);
    *handle = ready;
    return status;
}

static void cuda_release_graph(Device *device, void *graph) {
    ((const CudaState *)device->state)->driver.cuGraphExecDestroy(graph);
}

static Status cuda_launch_graph(const Graph *graph, Error *error) {
    const CudaState *state = graph->device->state;
    return CALL(state, cuGraphLaunch(graph->handle, state->stream), "launch a graph", error);
}

const Backend cuda_backend = {
    .open = cuda_open,
    .close = cuda_close,
    .allocate = cuda_allocate,
    .allocate_near = cuda_allocate_near,
    .release = cuda_release,
    .write = cuda_write,
    .read = cuda_read,
    .create_kernel = cuda_create_kernel,
    .release_kernel = free,
    .launch = cuda_launch,
    .wait = cuda_wait,
    .create_graph = cuda_create_graph,
    .release_graph = cuda_release_graph,
    .launch_graph = cuda_launch_graph,
};
