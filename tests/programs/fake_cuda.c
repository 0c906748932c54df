/* A stand-in for NVIDIA's driver, libcuda.so.1. It poses as a card newer than NVRTC, so that it is
 * given PTX, and runs the host's kernel of the same name. It is described by the environment:
 *   DEVICES     how many there are; 1 by default
 *   NAME        their name
 *   VERSION     the CUDA that it runs, as 12040 for 12.4; the toolkit's by default
 *   CAPABILITY  the first one's compute capability, as 70 for 7.0
 *   FREE        the largest allocation that succeeds, in bytes
 *   KERNEL_WG   the largest block that a kernel allows
 *   REFUSED     a kernel whose launch is refused
 *   FAULTY      one that faults, which the next wait reports
 *   BROKEN      one that is skipped, without an error
 *   NO_REPLAY   if set, a graph's launch fails */
#include "base/stats.h"
#include "device/host/kernels.h"
#include "device/program.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-*,misc-unused-parameters,performance-no-int-to-ptr): as in cuda.h
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef struct {
    const HostKernel *kernel;
    size_t buffer_count;
    bool is_double;
} Function;

typedef struct {
    const HostKernel *kernel;
    void *buffers[KERNEL_MAX_BUFFERS];
    KernelArguments arguments;
    size_t groups;
} Launch;

typedef struct {
    Launch launches[1024];
    size_t count;
} Recording;

static struct {
    Recording *recording;
    Function functions[1024];
    _Atomic size_t function_count; /* the probe builds in several threads */
    CUresult fault;
} fake;

static int setting(const char *name, int otherwise) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 0) : otherwise;
}

static bool is_set_to(const char *name, const HostKernel *kernel) {
    const char *value = getenv(name);
    return value && strcmp(value, kernel->name) == 0;
}

/* A call that does at most one thing, and succeeds. */
#define SUCCEEDS(call, statement)                                                                  \
    CUresult call {                                                                                \
        statement;                                                                                 \
        return CUDA_SUCCESS;                                                                       \
    }
#define UNSUPPORTED(call)                                                                          \
    CUresult call {                                                                                \
        return CUDA_ERROR_NOT_SUPPORTED;                                                           \
    }

// clang-format off
SUCCEEDS(cuDriverGetVersion(int *version), *version = setting("VERSION", CUDA_VERSION))
SUCCEEDS(cuDeviceGetCount(int *count), *count = setting("DEVICES", 1))
SUCCEEDS(cuDeviceGet(CUdevice *device, int ordinal), *device = ordinal)
SUCCEEDS(cuDeviceTotalMem(size_t *bytes, CUdevice device), *bytes = (size_t)(device + 1) << 26)
SUCCEEDS(cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device), *context = (void *)&fake)
SUCCEEDS(cuDevicePrimaryCtxRelease(CUdevice device), fake.fault = CUDA_SUCCESS)
SUCCEEDS(cuCtxGetDevice(CUdevice *device), *device = 0)
SUCCEEDS(cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device), *uuid = (CUuuid){{(char)device}})
SUCCEEDS(cuFuncGetModule(CUmodule *module, CUfunction function), *module = (void *)function)
SUCCEEDS(cuKernelGetFunction(CUfunction *function, CUkernel kernel), *function = (void *)kernel)
SUCCEEDS(cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status), *status = fake.recording != NULL)
SUCCEEDS(cuCtxSetCurrent(CUcontext context), )
SUCCEEDS(cuStreamCreate(CUstream *stream, unsigned flags), *stream = (void *)&fake)
SUCCEEDS(cuStreamDestroy(CUstream stream), )
SUCCEEDS(cuMemAllocHost(void **memory, size_t bytes), *memory = malloc(bytes))
SUCCEEDS(cuMemFreeHost(void *memory), free(memory))
SUCCEEDS(cuMemFree(CUdeviceptr memory), free((void *)memory))
SUCCEEDS(cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream),
         memcpy((void *)to, from, bytes))
SUCCEEDS(cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream),
         memcpy(to, (void *)from, bytes))
SUCCEEDS(cuModuleLoadData(CUmodule *module, const void *image), *module = (void *)strdup(image))
SUCCEEDS(cuModuleUnload(CUmodule module), free(module))
SUCCEEDS(cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function),
         *value = setting("KERNEL_WG", 1024))
SUCCEEDS(cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode),
         fake.recording = calloc(1, sizeof *fake.recording))
SUCCEEDS(cuStreamEndCapture(CUstream stream, CUgraph *graph),
         (*graph = (void *)fake.recording, fake.recording = NULL))
SUCCEEDS(cuGraphInstantiateWithFlags(CUgraphExec *ready, CUgraph graph, unsigned long long flags),
         *ready = (void *)graph)
SUCCEEDS(cuGraphDestroy(CUgraph graph), )
SUCCEEDS(cuGraphExecDestroy(CUgraphExec ready), free(ready))
/* NVRTC asks any driver that it finds for a cache. */
UNSUPPORTED(cuGetExportTable(const void **table, const CUuuid *id))
// clang-format on

CUresult cuInit(unsigned flags) {
    return setting("DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(CUresult code, const char **meaning) {
    *meaning = code == CUDA_ERROR_OUT_OF_MEMORY     ? "out of memory"
               : code == CUDA_ERROR_NO_DEVICE       ? "no CUDA-capable device is detected"
               : code == CUDA_ERROR_ILLEGAL_ADDRESS ? "an illegal memory access was encountered"
                                                    : NULL;
    return *meaning ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    const char *given = getenv("NAME");
    snprintf(name, (size_t)size, "%s", given ? given : "Stand-in");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    int capability = device == 0 ? setting("CAPABILITY", 990) : 990;
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 2,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 49152,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = capability / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = capability % 10};
    *value = values[attribute];
    return CUDA_SUCCESS;
}

/* For the traced stand-in, whose kernels all take two pointers. Older headers do not declare it. */
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size);
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
    if (setting("VERSION", CUDA_VERSION) < 12040)
        abort();
    *size = sizeof(CUdeviceptr);
    *offset = index * *size;
    return index < 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* The same file serves as NVML, libnvidia-ml.so.1. */
int nvmlInit_v2(void), nvmlShutdown(void), nvmlDeviceGetHandleByIndex_v2(unsigned, void **),
    nvmlDeviceGetCudaComputeCapability(void *, int *, int *);

int nvmlInit_v2(void) {
    return 0;
}

int nvmlShutdown(void) {
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **card) {
    *card = (void *)(uintptr_t)index;
    return (int)index >= setting("DEVICES", 1);
}

int nvmlDeviceGetCudaComputeCapability(void *card, int *major, int *minor) {
    CUdevice device = (CUdevice)(uintptr_t)card;
    cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return 0;
}

CUresult cuMemAlloc(CUdeviceptr *memory, size_t bytes) {
    if (bytes > (size_t)setting("FREE", INT32_MAX))
        return CUDA_ERROR_OUT_OF_MEMORY;
    *memory = (CUdeviceptr)aligned_alloc(BUFFER_PADDING, bytes);
    memset((void *)*memory, 0, bytes);
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12050
SUCCEEDS(cuEventCreate(CUevent *event, unsigned flags), *event = NULL)
SUCCEEDS(cuCtxRecordEvent(CUcontext context, CUevent event), (void)0)
SUCCEEDS(cuEventDestroy(CUevent event), (void)0)

/* With EVENTS=never, the work waits for something that does not come. */
CUresult cuEventQuery(CUevent event) {
    return getenv("EVENTS") ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}
#endif

CUresult cuStreamSynchronize(CUstream stream) {
    return fake.fault;
}

/* The host has no 16-bit types, and so lacks this kernel. */
static void fill_shorts(void *const *buffers, const KernelArguments *arguments, size_t group,
                        size_t groups) {
    for (size_t i = group; i < arguments->n; i += groups)
        ((uint16_t *)buffers[0])[i] =
            (uint16_t)((random_hash(2 * i + arguments->extra) & arguments->stride) |
                       arguments->entries);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    static const HostKernel shorts = {"fill_shorts", fill_shorts};
    char entry[128];
    snprintf(entry, sizeof entry, ".entry %s(", name);
    const char *at = strstr((const char *)module, entry);
    if (!at || fake.function_count == COUNT_OF(fake.functions))
        return CUDA_ERROR_NOT_FOUND;
    Function *found = &fake.functions[fake.function_count++];
    /* The buffers come first, and then the arguments, as an array of bytes. */
    for (; *at != '['; at++)
        found->buffer_count += *at == ',';
    found->is_double = strtoul(at + 1, NULL, 10) == sizeof(KernelArguments);
    found->kernel = found->is_double ? host_portable_f64 : host_portable_f32;
    /* The host has no arguments to pass, and so lacks the kernel that times them. */
    if (strcmp(name, "touch_many") == 0)
        name = "touch";
    if (strcmp(name, shorts.name) == 0)
        found->kernel = &shorts;
    while (found->kernel->name && strcmp(found->kernel->name, name) != 0)
        found->kernel++;
    *function = (CUfunction)found;
    return found->kernel->name ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

static KernelArguments widen(const NarrowArguments *from) {
    return (KernelArguments){from->n,     from->stride, from->entries,
                             from->extra, from->alpha,  from->beta};
}

static void run(const Launch *launch) {
    for (size_t group = 0; group < launch->groups && !is_set_to("BROKEN", launch->kernel); group++)
        launch->kernel->function(launch->buffers, &launch->arguments, group, launch->groups);
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream) {
    const Recording *recording = (const Recording *)ready;
    if (getenv("NO_REPLAY"))
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    for (size_t i = 0; i < recording->count; i++)
        run(&recording->launches[i]);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned grid_y, unsigned grid_z,
                        unsigned size, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    const Function *launched = (const Function *)function;
    const HostKernel *kernel = launched->kernel;
    Launch launch = {.kernel = kernel, .groups = groups};
    if (is_set_to("REFUSED", kernel) || size > (unsigned)setting("KERNEL_WG", 1024))
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    if (is_set_to("FAULTY", kernel))
        fake.fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    for (size_t i = 0; i < launched->buffer_count; i++)
        launch.buffers[i] = (void *)*(CUdeviceptr *)*parameters++;
    launch.arguments = launched->is_double ? *(KernelArguments *)*parameters : widen(*parameters);
    /* Each of its items adds alpha, and the host's groups have one item. */
    if (strcmp(launched->kernel->name, "touch_sum") == 0)
        launch.arguments.alpha *= size;
    if (fake.recording)
        fake.recording->launches[fake.recording->count++] = launch;
    else
        run(&launch);
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-*,misc-unused-parameters,performance-no-int-to-ptr)
