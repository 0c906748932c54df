#include "capture/opencl/dispatch.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef void (*AnyFunction)(void);

typedef struct {
    const char *name;
    size_t offset;    /* in a dispatch table */
    AnyFunction hook; /* NULL if it is only called */
} DispatchEntry;

// clang-format off
#define CALLED(name) {#name, offsetof(cl_icd_dispatch, name), NULL}
#define HOOKED(name) {#name, offsetof(cl_icd_dispatch, name), (AnyFunction)(name)}
static const DispatchEntry entries[] = {
    CALLED(clGetDeviceInfo), CALLED(clGetEventInfo), CALLED(clGetImageInfo),
    CALLED(clGetKernelInfo), CALLED(clGetProgramInfo), CALLED(clReleaseEvent),
    CALLED(clRetainEvent), CALLED(clGetMemObjectInfo), CALLED(clSetCommandQueueProperty),
    CALLED(clGetProgramBuildInfo),
    HOOKED(clCloneKernel), HOOKED(clCreateUserEvent), HOOKED(clSetUserEventStatus),
    HOOKED(clGetPlatformIDs), HOOKED(clGetDeviceIDs), HOOKED(clCreateContext),
    HOOKED(clCreateContextFromType), HOOKED(clReleaseContext),
    HOOKED(clBuildProgram), HOOKED(clCompileProgram), HOOKED(clLinkProgram),
    HOOKED(clReleaseProgram), HOOKED(clCreateKernel), HOOKED(clCreateKernelsInProgram),
    HOOKED(clReleaseKernel), HOOKED(clSetKernelArg),
    HOOKED(clCreateBuffer), HOOKED(clCreateBufferWithProperties), HOOKED(clCreateImage),
    HOOKED(clCreateImage2D), HOOKED(clCreateSubBuffer), HOOKED(clSVMAlloc), HOOKED(clSVMFree),
    HOOKED(clSetKernelArgSVMPointer), HOOKED(clRetainMemObject), HOOKED(clReleaseMemObject),
    HOOKED(clCreateCommandQueue), HOOKED(clCreateCommandQueueWithProperties),
    HOOKED(clRetainCommandQueue), HOOKED(clReleaseCommandQueue), HOOKED(clGetCommandQueueInfo),
    HOOKED(clGetEventProfilingInfo),
    HOOKED(clEnqueueNDRangeKernel), HOOKED(clEnqueueTask), HOOKED(clFlush), HOOKED(clFinish),
    HOOKED(clWaitForEvents),
    HOOKED(clEnqueueReadBuffer), HOOKED(clEnqueueWriteBuffer), HOOKED(clEnqueueCopyBuffer),
    HOOKED(clEnqueueReadBufferRect), HOOKED(clEnqueueWriteBufferRect),
    HOOKED(clEnqueueCopyBufferRect), HOOKED(clEnqueueFillBuffer), HOOKED(clEnqueueReadImage),
    HOOKED(clEnqueueWriteImage), HOOKED(clEnqueueMapBuffer), HOOKED(clEnqueueMapImage),
    HOOKED(clEnqueueUnmapMemObject), HOOKED(clEnqueueSVMMemcpy), HOOKED(clEnqueueSVMMap),
    HOOKED(clEnqueueSVMUnmap), HOOKED(clEnqueueSVMMemFill), HOOKED(clEnqueueSVMMigrateMem),
    HOOKED(clEnqueueCopyImage), HOOKED(clEnqueueCopyImageToBuffer), HOOKED(clEnqueueFillImage),
    HOOKED(clEnqueueCopyBufferToImage), HOOKED(clEnqueueMigrateMemObjects),
    {0},
};
// clang-format on

static cl_icd_dispatch loader, below_layer, layer;
static const cl_icd_dispatch *_Atomic chosen;

static int note_loader(struct dl_phdr_info *object, size_t size, void *path) {
    (void)size;
    const char *name = strrchr(object->dlpi_name, '/');
    if (!name || strncmp(name, "/libOpenCL", strlen("/libOpenCL")) != 0)
        return 0;
    *(const char **)path = object->dlpi_name;
    return 1;
}

/* A plug-in, such as a Python module, brings in its loader where RTLD_NEXT does not look. */
static void *open_loader(void) {
    if (dlsym(RTLD_NEXT, "clGetPlatformIDs"))
        return RTLD_NEXT;
    const char *path = "libOpenCL.so.1";
    dl_iterate_phdr(note_loader, (void *)&path);
    void *library = dlopen(path, RTLD_LAZY);
    return library ? library : RTLD_NEXT;
}

/* For a program that found our names by looking, on a machine with no loader. */
static cl_int no_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    (void)room, (void)platforms;
    if (count)
        *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

static void find_loader(void) {
    void *library = open_loader();
    for (const DispatchEntry *entry = entries; entry->name; entry++) {
        void *function = dlsym(library, entry->name);
        memcpy((char *)&loader + entry->offset, &function, sizeof function);
    }
    if (!loader.clGetPlatformIDs)
        loader.clGetPlatformIDs = no_platforms;
    const cl_icd_dispatch *none = NULL;
    atomic_compare_exchange_strong(&chosen, &none, &loader);
}

const cl_icd_dispatch *real(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!chosen)
        pthread_once(&once, find_loader);
    return chosen;
}

cl_int clGetLayerInfo(cl_uint param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_uint version_query = 0x4240, version = 100; /* CL_LAYER_API_VERSION, and 1.0.0 */
    if (param_name != version_query || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    size_t size = num_entries * sizeof(AnyFunction);
    if (size > sizeof layer)
        size = sizeof layer;
    bool complete = size > offsetof(cl_icd_dispatch, clCreateBufferWithProperties);
    if (!complete || !target_dispatch || !num_entries_ret || !layer_dispatch_ret ||
        target_dispatch->clFinish == clFinish)
        return CL_INVALID_VALUE;
    memcpy(&below_layer, target_dispatch, size);
    layer = below_layer;
    for (const DispatchEntry *entry = entries; entry->name; entry++)
        if (entry->hook)
            memcpy((char *)&layer + entry->offset, &entry->hook, sizeof entry->hook);
    chosen = &below_layer;
    *num_entries_ret = (cl_uint)(size / sizeof(AnyFunction));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
