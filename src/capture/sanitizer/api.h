/* The part of Compute Sanitizer's API that is used, declared here because few installations have
 * its headers. Its releases add only at the end of a type, and no type here is whole. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_API_H
#define PERFMODEL_CAPTURE_SANITIZER_API_H

#include <cuda.h>
#include <stddef.h>
#include <stdint.h>

/* What the host is told of: a domain, and a point in it. The driver's calls have CUPTI's numbers.
 */
enum { DOMAIN_DRIVER = 1, DOMAIN_RESOURCE = 3, DOMAIN_LAUNCH = 5, DOMAIN_GRAPH = 10 };
enum { CONTEXT_ENDING = 4, STREAM_ENDING = 7, MODULE_LOADED = 9, MODULE_ENDING = 10 };
enum { LAUNCH_BEGINS = 1, LAUNCH_QUEUED = 3 };
enum { NODE_BEGINS = 4, GRAPH_BEGINS = 6, GRAPH_QUEUED = 7 };

/* The kinds of instruction that can be made to call a patch. */
typedef enum {
    PATCH_EXIT = 2,
    PATCH_GLOBAL = 3,
    PATCH_SHARED = 4,
    PATCH_LOCAL = 5,
    PATCH_BARRIER = 6,
    PATCH_SHUFFLE = 8,
    PATCH_CALL = 9,
    PATCH_ASYNC_COPY = 14,
    PATCH_MATRIX_LOAD = 19,
    PATCH_WARPGROUP_PRODUCT = 23
} PatchPoint;

typedef struct {
    int returning;
    const char *name;
    const void *parameters, *result;
    const char *symbol; /* not always a kernel's name */
    CUcontext context;
} SanitizerCall;

/* Of a context too, which has only the first field. */
typedef struct {
    CUcontext context;
    CUmodule module;
    size_t size;
    const char *cubin;
} SanitizerModule;

typedef struct {
    CUcontext context;
    CUstream stream;
    void *handle; /* the stream's, for the Sanitizer's own calls */
} SanitizerStream;

typedef struct {
    SanitizerStream on;
    CUmodule module;
    CUfunction function;
    const char *name;
    uint32_t grid[3], block[3], cluster[3];
    uint64_t number;
    void *handle;
    CUdevice device;
    SanitizerStream graph_on; /* for a graph's node */
} SanitizerLaunch;

typedef struct {
    CUgraphExec graph;
    uint32_t number;
    CUgraphNode node;
    CUgraphNodeType type;
    SanitizerLaunch launch; /* if it is a kernel */
} SanitizerNode;

typedef struct {
    SanitizerStream on;
    CUgraphExec graph;
    uint32_t only_uploads;
} SanitizerGraph;

typedef void (*SanitizerCallback)(void *unused, int domain, uint32_t point, const void *facts);

/* Each returns 0 for success. Unlike the driver's functions, they may be used in a callback; but
 * those that add patches or change a module hang in one of DOMAIN_LAUNCH or DOMAIN_GRAPH. */
// NOLINTBEGIN(readability-identifier-naming)
int sanitizerSubscribe(void **subscriber, SanitizerCallback callback, void *unused);
int sanitizerEnableCallback(uint32_t on, void *subscriber, int domain, uint32_t point);
int sanitizerGetResultString(int result, const char **text);
int sanitizerAddPatches(const void *image, CUcontext context);
int sanitizerPatchInstructions(PatchPoint point, CUmodule module, const char *patch);
int sanitizerPatchModule(CUmodule module);
int sanitizerUnpatchModule(CUmodule module);
int sanitizerGetFunctionPcAndSize(CUmodule module, const char *name, uint64_t *at, uint64_t *size);
int sanitizerSetLaunchCallbackData(void *launch, CUfunction kernel, void *stream, const void *data);
int sanitizerAlloc(CUcontext context, void **memory, size_t size);
int sanitizerAllocHost(CUcontext context, void **memory, size_t size);
int sanitizerMemset(void *memory, int byte, size_t size, void *stream);
int sanitizerMemcpyHostToDeviceAsync(void *target, void *source, size_t size, void *stream);
int sanitizerMemcpyDeviceToHost(void *target, void *source, size_t size, void *stream);
int sanitizerGetStreamHandle(CUcontext context, CUstream stream, void **handle);
int sanitizerStreamSynchronize(void *stream);
// NOLINTEND(readability-identifier-naming)

// clang-format off
#define SANITIZER_CALLS(X) \
    X(sanitizerSubscribe) X(sanitizerEnableCallback) X(sanitizerGetResultString) \
    X(sanitizerAddPatches) X(sanitizerPatchInstructions) X(sanitizerPatchModule) \
    X(sanitizerUnpatchModule) X(sanitizerGetFunctionPcAndSize) X(sanitizerSetLaunchCallbackData) \
    X(sanitizerGetStreamHandle) X(sanitizerAlloc) X(sanitizerAllocHost) X(sanitizerMemset) \
    X(sanitizerMemcpyHostToDeviceAsync) X(sanitizerMemcpyDeviceToHost) X(sanitizerStreamSynchronize)
// clang-format on

#endif
