/* A stand-in for CUPTI, and with -DPROGRAM a program that plays the driver's part:
 *   cuda_program MODE N K
 * Each of K steps launches `scale`, in place on N x N doubles, and `sum`. Nothing runs: a kernel is
 * said to take 2 us, and 1 ns for each 1000 bytes. With `taken`, CUPTI has a subscriber already.
 * With `peer` each step copies the array to another GPU, and with `leak` it allocates one. `graph`
 * is one graph of all steps, and `graphs` one for each. `listed` passes the arguments one by one,
 * and `unlisted` does so from a module that is not seen. `runtime13` waits by a call that is seen
 * only in the runtime's API. With `fork`, a child tries to allocate in each step. `readback` ends
 * each with a read, and `exchange` with two reads and a write, all by one call; `queued` adds
 * nothing.
 *
 * A copy of CUPTI is of the release that ends its file's name, and heeds the stand-in driver's
 * VERSION. The program first opens the file BRINGS, by default libcupti.so.12, and if that was set,
 * prints the path of the CUPTI that traces it. */
#include "tests/programs/fake_cubin.h"

#include <cupti.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(readability-*,misc-unused-parameters,performance-no-int-to-ptr): as in cupti.h
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { ALLOCATE = 1, LAUNCH, GRAPH, READ, PEER, WAIT, UNHOOKED, TOO_NEW, DEVICE_WAIT, CALL_COUNT };

typedef union {
    CUpti_Activity any;
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpy5 copy;
    CUpti_ActivityMemcpyPtoP4 peer;
} Activity;

/* Passes a call through the callbacks, and returns its correlation id. */
uint32_t fake_call(CUpti_CallbackId call, const void *parameters, const char *kernel);
void fake_module(const void *image, size_t bytes);
/* Runs the work after all before it. */
void fake_work(Activity activity, uint64_t nanoseconds);

#ifndef PROGRAM

bool fake_profile(const char *kernel, double bytes, double nanoseconds, bool recorded);

static CUpti_CallbackFunc subscriber;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static uint8_t enabled[CALL_COUNT], recorded[CUPTI_ACTIVITY_KIND_COUNT], sees_modules, *buffer;
static size_t size, used;
static bool counted; /* the last launch, which then takes far longer */
static uint64_t device_clock = 1000000000;

#define SUCCEEDS(call, statement)                                                                  \
    CUptiResult call {                                                                             \
        statement;                                                                                 \
        return CUPTI_SUCCESS;                                                                      \
    }

// clang-format off
SUCCEEDS(cuptiGetResultString(CUptiResult result, const char **text), *text = "A_REFUSAL")
SUCCEEDS(cuptiGetTimestamp(uint64_t *now), *now = device_clock)
SUCCEEDS(cuptiActivityEnable(CUpti_ActivityKind kind), recorded[kind] = 1)
SUCCEEDS(cuptiActivityDisable(CUpti_ActivityKind kind), recorded[kind] = 0)
SUCCEEDS(cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc asks,
                                        CUpti_BuffersCallbackCompleteFunc takes),
         request = asks; complete = takes)
SUCCEEDS(cuptiActivityFlushAll(uint32_t flag),
         complete(NULL, 0, buffer, size, used); buffer = NULL; size = used = 0)
// clang-format on

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                           void *data) {
    const char *version = getenv("VERSION");
    Dl_info own = {0};
    dladdr(&subscriber, &own);
    long release = strtol(strrchr(own.dli_fname, '.') + 1, NULL, 10);
    if (version && strtol(version, NULL, 10) / 1000 < release)
        return CUPTI_ERROR_NOT_INITIALIZED;
    dlopen(own.dli_fname, RTLD_LAZY | RTLD_GLOBAL); /* for the program to find */
    if (subscriber)
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    subscriber = callback;
    return CUPTI_SUCCESS;
}

/* It is newer than the driver, and so names a call that cannot be followed. */
CUptiResult cuptiEnableCallback(uint32_t on, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId call) {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && call == TOO_NEW)
        return CUPTI_ERROR_INVALID_PARAMETER;
    *(domain == CUPTI_CB_DOMAIN_RESOURCE      ? &sees_modules
      : domain == CUPTI_CB_DOMAIN_RUNTIME_API ? &enabled[DEVICE_WAIT]
                                              : &enabled[call]) = 1;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t call, const char **name) {
    static const char *const names[CALL_COUNT] = {NULL,
                                                  "cuMemAlloc_v2",
                                                  "cuLaunchKernel_ptsz",
                                                  "cuGraphLaunch",
                                                  "cuMemcpyDtoHAsync_v2",
                                                  "cuMemcpyPeerAsync",
                                                  "cuStreamSynchronize",
                                                  "cuCtxGetDevice",
                                                  "cuMemcpyWithAttributesAsync"};
    *name = call < CALL_COUNT ? names[call] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *bytes, size_t valid, CUpti_Activity **record) {
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(Activity) : bytes;
    *record = (void *)next;
    return next < bytes + valid ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

uint32_t fake_call(CUpti_CallbackId call, const void *parameters, const char *kernel) {
    static uint32_t correlation;
    CUresult result = CUDA_SUCCESS;
    CUpti_CallbackData data = {.functionParams = parameters,
                               .functionReturnValue = &result,
                               .symbolName = kernel,
                               .context = (CUcontext)(void *)&correlation,
                               .correlationId = ++correlation};
    for (int site = CUPTI_API_ENTER; enabled[call] && site <= CUPTI_API_EXIT; site++) {
        data.callbackSite = site;
        if (call == LAUNCH && site == CUPTI_API_EXIT) {
            const cuLaunchKernel_params *launch = parameters;
            double bytes = 8192.0 * launch->gridDimX * (strcmp(kernel, "sum") == 0 ? 1 : 2);
            counted = fake_profile(kernel, bytes, 2000 + bytes / 1000,
                                   recorded[CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL]);
        }
        subscriber(NULL,
                   call == DEVICE_WAIT ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API,
                   call, &data);
    }
    return correlation;
}

void fake_module(const void *image, size_t bytes) {
    CUpti_ModuleResourceData module = {.cubinSize = bytes, .pCubin = image};
    if (sees_modules)
        subscriber(NULL, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                   &(CUpti_ResourceData){.resourceDescriptor = &module});
}

void fake_work(Activity activity, uint64_t nanoseconds) {
    size_t most = 0;
    nanoseconds *= counted ? 30 : 1;
    counted = false;
    if (!recorded[activity.any.kind])
        return;
    if (used + sizeof activity > size) {
        cuptiActivityFlushAll(0);
        request(&buffer, &size, &most);
    }
    uint64_t start = device_clock, end = device_clock += nanoseconds;
    if (activity.any.kind == CUPTI_ACTIVITY_KIND_MEMCPY)
        activity.copy.start = start, activity.copy.end = end;
    else if (activity.any.kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
        activity.peer.start = start, activity.peer.end = end;
    else
        activity.kernel.start = start, activity.kernel.end = end;
    memcpy(buffer + used, &activity, sizeof activity);
    used += sizeof activity;
}

#else

#define FOUND(function) ((__typeof__(&(function)))dlsym(RTLD_DEFAULT, #function))
#define CALL(call, ...) FOUND(fake_call)(call, __VA_ARGS__, NULL)
#define SCALE "_ZN4demo5scaleIdEEvPT_"

static const char *mode;

static bool is_mode(const char *name) {
    return strcmp(mode, name) == 0;
}

/* A cubin in which the kernel takes two pointers, one in each version of the attribute. */
static void load_module(const char *kernel) {
    const uint32_t attributes[] = {0x00101903, 0x000c4504, 0, 8 << 16 | 1, 8,
                                   0x000c1704, 0,          0, 8 << 18};
    FakeCubin cubin = fake_cubin(".nv.info.", kernel, attributes, sizeof attributes);
    FOUND(fake_module)(&cubin, sizeof cubin);
}

static void launch(const char *name, CUdeviceptr array, size_t items, int passes, uint32_t graph) {
    CUdeviceptr arguments[2] = {array, passes > 1 ? array : 0};
    size_t size = sizeof arguments;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    void *list[] = {&arguments[0], &arguments[1]};
    cuLaunchKernel_params parameters = strstr(mode, "listed")
                                           ? (cuLaunchKernel_params){.kernelParams = list}
                                           : (cuLaunchKernel_params){.extra = extra};
    parameters.f = (CUfunction)(uintptr_t)name;
    parameters.gridDimX = (unsigned)(items / 1024);
    parameters.blockDimX = 256;
    parameters.gridDimY = parameters.gridDimZ = parameters.blockDimY = parameters.blockDimZ = 1;
    CALL(UNHOOKED, NULL);
    uint32_t id = graph ? graph : FOUND(fake_call)(LAUNCH, &parameters, name);
    FOUND(fake_work)
    ((Activity){.kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                           .gridX = (int)(items / 1024),
                           .gridY = 1,
                           .gridZ = 1,
                           .blockX = 256,
                           .blockY = 1,
                           .blockZ = 1,
                           .correlationId = id,
                           .name = name}},
     2000 + (uint64_t)passes * 8 * items / 1000);
}

static void copy_word(uint8_t kind) {
    FOUND(fake_work)
    ((Activity){.copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                         .copyKind = kind,
                         .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE,
                         .flags = CUPTI_ACTIVITY_FLAG_MEMCPY_ASYNC,
                         .bytes = 8,
                         .correlationId = CALL(READ, &(cuMemcpyAsync_params){.ByteCount = 8})}},
     1000);
}

static void copy_to_peer(size_t bytes) {
    FOUND(fake_work)
    ((Activity){.peer = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
                         .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP,
                         .bytes = bytes,
                         .dstDeviceId = 1,
                         .correlationId = CALL(PEER, NULL)}},
     5000);
}

static void allocate_in_child(CUdeviceptr array) {
    if (fork() == 0) {
        CALL(ALLOCATE, &(cuMemAlloc_v2_params){&array, 8});
        _exit(0);
    }
    wait(NULL);
}

static void run(size_t items, long steps) {
    CUdeviceptr array = 1ULL << 44, leaked = array;
    CALL(ALLOCATE, &(cuMemAlloc_v2_params){&array, 8 * items});
    if (is_mode("listed")) {
        load_module(SCALE);
        load_module("sum");
    }
    uint32_t graph = is_mode("graph") ? CALL(GRAPH, &(cuGraphLaunch_params){0}) : 0;
    for (; steps > 0; steps--) {
        leaked += 8 * items;
        graph = is_mode("graphs") ? CALL(GRAPH, &(cuGraphLaunch_params){0}) : graph;
        if (is_mode("leak"))
            CALL(ALLOCATE, &(cuMemAlloc_v2_params){&leaked, 8 * items});
        launch(SCALE, array, items, 2, graph);
        launch("sum", array, items, 1, graph);
        if (is_mode("readback"))
            copy_word(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
        for (int i = 0; i < 3 && is_mode("exchange"); i++)
            copy_word(i < 2 ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH : CUPTI_ACTIVITY_MEMCPY_KIND_HTOD);
        if (is_mode("peer"))
            copy_to_peer(8 * items);
        if (is_mode("fork"))
            allocate_in_child(leaked);
    }
    CALL(is_mode("runtime13") ? DEVICE_WAIT : WAIT, NULL);
}

int main(int count, char **words) {
    const char *path = getenv("CUDA_INJECTION64_PATH"), *brings = getenv("BRINGS");
    void *address = path ? dlsym(dlopen(path, RTLD_NOW), "InitializeInjection") : NULL;
    void *brought = dlopen(brings ? brings : "libcupti.so.12", RTLD_LAZY);
    if (count != 4 || !address || !brought)
        return 2;
    mode = words[1];
    if (is_mode("taken"))
        ((__typeof__(&cuptiSubscribe))dlsym(brought, "cuptiSubscribe"))(
            NULL, (CUpti_CallbackFunc)(void (*)(void))abort, NULL);
    dlopen("libcuda.so.1", RTLD_LAZY);
    ((int (*)(void))address)();
    Dl_info cupti = {0};
    if (!dladdr((void *)FOUND(fake_call), &cupti))
        return 0;
    if (brings)
        puts(cupti.dli_fname);
    size_t side = strtoul(words[2], NULL, 10);
    run(side * side, strtol(words[3], NULL, 10));
    return 0;
}

#endif
// NOLINTEND(readability-*,misc-unused-parameters,performance-no-int-to-ptr)
