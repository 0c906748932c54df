/* The driver's calls. The runtime API and every library end in these. */
#include "capture/cuda/injected.h"

#include "capture/cuda/cubin.h"
#include "capture/cuda/watch.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CALLBACKS = 2048, REMEMBERED = 1 << 18, FUNCTIONS = 4096 };
/* Reading a launch's arguments costs as much as the launch. So they are read at a kernel's first
 * launches, and then ever more rarely, down to one in so many. */
enum { FIRST_LAUNCHES = 16, LONGEST_INTERVAL = 256, MOST_POINTERS = 32 };
enum { PARAMETER_INFO_VERSION = 12040, NEW_WAIT_VERSION = 13000 };

typedef enum {
    PLAIN,
    LAUNCH,
    LAUNCH_EX,
    COOPERATIVE,
    GRAPH,
    LINEAR,        /* a copy or fill, whose third word is its length */
    LINEAR_QUEUED, /* and whose fourth is its stream */
    CAPTURE,
    END_CAPTURE,
    END_CONTEXT,
    ALLOCATE,
    ALLOCATE_PITCH,
    MAP,
    RELEASE
} CallLayout;

typedef struct {
    const char *prefix; /* a shell pattern; it takes in a call's versions and per-thread forms */
    EventKind kind;
    CallLayout parameters;
} Hook;

/* The first that fits counts. */
static const Hook hooks[] = {
    {"cuLaunchKernelEx", EVENT_LAUNCH, LAUNCH_EX},
    {"cuLaunchKernel", EVENT_LAUNCH, LAUNCH},
    {"cuLaunchCooperativeKernelMultiDevice", EVENT_LAUNCH, PLAIN},
    {"cuLaunchCooperativeKernel", EVENT_LAUNCH, COOPERATIVE},
    {"cuGraphLaunch", EVENT_GRAPH, GRAPH},
    {"cuMemcpyAsync", EVENT_TRANSFER, LINEAR_QUEUED},
    {"cuMemcpy[HD]to[HD]Async_v2", EVENT_TRANSFER, LINEAR_QUEUED},
    {"cuMemcpy[HD]to[HD]_v2", EVENT_TRANSFER, LINEAR},
    {"cuMemsetD[138]*Async", EVENT_TRANSFER, LINEAR_QUEUED},
    {"cuMemsetD[138]*_v2", EVENT_TRANSFER, LINEAR},
    {"cuMemcpy", EVENT_TRANSFER, PLAIN},
    {"cuMemset", EVENT_TRANSFER, PLAIN},
    {"cuCtxSynchronize", EVENT_WAIT, PLAIN},
    {"cuStreamSynchronize", EVENT_WAIT, PLAIN},
    {"cuEventSynchronize", EVENT_WAIT, PLAIN},
    {"cuMemAlloc_v2", EVENT_ALLOCATE, ALLOCATE},
    {"cuMemAllocManaged", EVENT_ALLOCATE, ALLOCATE},
    {"cuMemAllocAsync", EVENT_ALLOCATE, ALLOCATE},
    {"cuMemAllocFromPoolAsync", EVENT_ALLOCATE, ALLOCATE},
    {"cuMemAllocPitch_v2", EVENT_ALLOCATE, ALLOCATE_PITCH},
    {"cuMemMapArray", EVENT_CONTEXT, PLAIN},
    {"cuMemMap", EVENT_ALLOCATE, MAP},
    {"cuMemFree_v2", EVENT_RELEASE, RELEASE},
    {"cuMemFreeAsync", EVENT_RELEASE, RELEASE},
    {"cuMemUnmap", EVENT_RELEASE, RELEASE},
    {"cuModuleLoad", EVENT_BUILD, PLAIN},
    {"cuLibraryLoad", EVENT_BUILD, PLAIN},
    {"cuStreamBeginCapture", EVENT_CONTEXT, CAPTURE},
    {"cuStreamEndCapture", EVENT_CONTEXT, END_CAPTURE},
    {"cuGraphInstantiate", EVENT_BUILD, PLAIN},
    {"cuDevicePrimaryCtxRetain", EVENT_CONTEXT, PLAIN},
    {"cuDevicePrimaryCtxRe", EVENT_CONTEXT, END_CONTEXT},
    {"cuCtxCreate", EVENT_CONTEXT, PLAIN},
    {"cuCtxDestroy", EVENT_CONTEXT, END_CONTEXT},
    {"cuMemHostAlloc", EVENT_CONTEXT, PLAIN},
    {"cuMemAllocHost", EVENT_CONTEXT, PLAIN},
    {"cuMemFreeHost", EVENT_CONTEXT, PLAIN},
};

static const Hook *hook_of[MOST_CALLBACKS];
static struct { Counter correlation, id; } remembered[REMEMBERED];
static Counter lowest_address = UINT64_MAX, highest_address; /* ever allocated */
static Counter builds;
static bool forked;
static Counter device_names[RECORD_DEVICES], gpus[RECORD_DEVICES], launches_of[FUNCTIONS];
/* NULL before that version. A launch names either a function or a kernel. */
static CUresult (*parameter_info[2])(void *function, size_t index, size_t *offset, size_t *size);

/* A fence here would make each call wait for a line that is not in cache. */
static void remember(uint32_t correlation, uint64_t id) {
    size_t at = correlation % REMEMBERED;
    atomic_store_explicit(&remembered[at].id, id, memory_order_relaxed);
    atomic_store_explicit(&remembered[at].correlation, correlation + 1ULL, memory_order_release);
}

uint64_t calls_find(uint32_t correlation) {
    return remembered[correlation % REMEMBERED].correlation == correlation + 1ULL
               ? remembered[correlation % REMEMBERED].id
               : record_next_id(shared);
}

void calls_name_device(uint32_t device, RecordEvent *event) {
    event->gpu = (uint16_t)gpus[device % RECORD_DEVICES];
    event->device = (uint32_t)device_names[device % RECORD_DEVICES];
}

/* A child cannot use the driver that its parent has started, but its destructors may try. It has
 * the tracer's lock as another thread left it, and none of the profiler's threads. */
static void note_fork(void) {
    forked = true;
}

/* The driver cannot be asked while it is starting, which is when this library is loaded. Processes
 * may number the cards differently, so a card is known by its UUID. */
static void meet_driver(void) {
    __typeof__(cuDeviceGetName) *get_name = NULL;
    CUresult (*get_uuid)(CUuuid *, CUdevice) = NULL;
    pthread_atfork(NULL, NULL, note_fork);
    driver_function("cuDeviceGetName", (void *)&get_name);
    driver_function("cuDeviceGetUuid_v2", (void *)&get_uuid);
    char name[200] = "", whole[RECORD_NAME_SIZE], driver[32] = "";
    int version = driver_version();
    if (version > 0)
        snprintf(driver, sizeof driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    for (int i = 0;
         get_name && i < RECORD_DEVICES && get_name(name, sizeof name - 1, i) == CUDA_SUCCESS;
         i++) {
        CUuuid uuid = {{(char)i}};
        if (get_uuid)
            get_uuid(&uuid, i);
        snprintf(whole, sizeof whole, "%s (CUDA)", name);
        device_names[i] = record_share(shared, whole);
        gpus[i] = record_device(shared, RUNTIME_CUDA, hash_add(0, &uuid, sizeof uuid), driver);
    }
}

/* Tells of the words that could be addresses. Returns how many more may be told of. */
static size_t tell_pointers(const void *bytes, size_t size, uint64_t id, size_t left) {
    for (size_t at = 0; left > 0 && at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        if (word < lowest_address || word >= highest_address)
            continue;
        record_put(shared, (RecordEvent){RUNTIME_CUDA, EVENT_ARGUMENT, .id = id, .address = word});
        left--;
    }
    return left;
}

static void tell_by_signature(const char *name, void **arguments, uint64_t id) {
    static atomic_flag told = ATOMIC_FLAG_INIT;
    Signature signature;
    if (name && cubin_find(name, &signature))
        for (size_t i = 0, left = MOST_POINTERS; i < signature.count; i++)
            left = tell_pointers(arguments[i], signature.sizes[i], id, left);
    else if (!atomic_flag_test_and_set(&told))
        tell_missed("some kernels' buffers",
                    "their parameters need a driver for CUDA 12.4 or later");
}

static void tell_arguments(const char *name, void *function, void **arguments, void **extra,
                           uint64_t id) {
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    uint64_t launches = launches_of[((uintptr_t)function * golden >> 32) % FUNCTIONS]++;
    uint64_t interval = 1 + launches / FIRST_LAUNCHES;
    /* By a hash, so as not to fall in step with the loop. */
    if ((launches * launches * golden >> 32) %
            (interval < LONGEST_INTERVAL ? interval : LONGEST_INTERVAL) !=
        0)
        return;
    const void *packed = NULL;
    size_t offset = 0, size = 0, left = MOST_POINTERS;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2)
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
            packed = extra[1];
        else if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT)
            size = *(const size_t *)extra[1];
    if (packed)
        tell_pointers(packed, size, id, left);
    if (arguments && !parameter_info[0])
        tell_by_signature(name, arguments, id);
    for (size_t way = 0, count = 0; arguments && count == 0 && way < 2 && parameter_info[way];
         way++)
        for (; parameter_info[way](function, count, &offset, &size) == CUDA_SUCCESS; count++)
            left = tell_pointers(arguments[count], size, id, left);
}

static void read_parameters(CallLayout layout, const CUpti_CallbackData *call, RecordEvent *event) {
    const void *parameters = call->functionParams;
    if (layout == LAUNCH) {
        const cuLaunchKernel_params *launch = parameters;
        tell_arguments(call->symbolName, launch->f, launch->kernelParams, launch->extra, event->id);
    } else if (layout == LAUNCH_EX) {
        const cuLaunchKernelEx_params *launch = parameters;
        tell_arguments(call->symbolName, launch->f, launch->kernelParams, launch->extra, event->id);
    } else if (layout == COOPERATIVE) {
        const cuLaunchCooperativeKernel_params *launch = parameters;
        tell_arguments(call->symbolName, launch->f, launch->kernelParams, NULL, event->id);
    } else if (layout == ALLOCATE) {
        const cuMemAlloc_v2_params *allocation = parameters;
        event->address = *allocation->dptr;
        event->bytes = allocation->bytesize;
    } else if (layout == ALLOCATE_PITCH) {
        const cuMemAllocPitch_v2_params *allocation = parameters;
        event->address = *allocation->dptr;
        event->bytes = *allocation->pPitch * allocation->Height;
    } else if (layout == MAP) {
        const cuMemMap_params *map = parameters;
        event->address = map->ptr;
        event->bytes = map->size;
    } else if (layout == RELEASE) {
        event->address = ((const cuMemFree_v2_params *)parameters)->dptr;
    }
}

#define HASH_OF(seed, ...)                                                                         \
    hash_words(seed, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
/* Every type of launch has these fields. */
#define SIGN_LAUNCH(event, function, shape)                                                        \
    do {                                                                                           \
        (event)->group_size = (shape)->blockDimX * (shape)->blockDimY * (shape)->blockDimZ;        \
        (event)->items = (uint64_t)(event)->group_size * (shape)->gridDimX * (shape)->gridDimY *   \
                         (shape)->gridDimZ;                                                        \
        (event)->address =                                                                         \
            HASH_OF(seed, (uintptr_t)(function), (event)->items, (event)->group_size,              \
                    (shape)->gridDimX, (shape)->sharedMemBytes, (uintptr_t)(shape)->hStream);      \
    } while (0)

/* Sets the event's `address` to a hash of what the call asks the device for, without its pointers,
 * where that is known. A new graph may get the handle of an old one. */
static void sign_work(CallLayout layout, CUpti_CallbackId callback, const CUpti_CallbackData *call,
                      RecordEvent *event) {
    const cuLaunchKernel_params *launch = call->functionParams;
    const cuLaunchKernelEx_params *extended = call->functionParams;
    const cuGraphLaunch_params *graph = call->functionParams;
    const cuMemcpyAsync_params *copy = call->functionParams;
    uint64_t seed = HASH_OF(0, callback, call->contextUid);
    if (layout == LAUNCH || layout == COOPERATIVE)
        SIGN_LAUNCH(event, launch->f, launch);
    else if (layout == LAUNCH_EX && extended->config)
        SIGN_LAUNCH(event, extended->f, extended->config);
    else if (layout == GRAPH)
        event->address = HASH_OF(seed, (uintptr_t)graph->hGraph, (uintptr_t)graph->hStream, builds);
    else if (layout == LINEAR || layout == LINEAR_QUEUED)
        event->address =
            HASH_OF(seed, copy->ByteCount, layout == LINEAR ? 0 : (uintptr_t)copy->hStream);
}

static bool brings_work(EventKind kind) {
    return kind == EVENT_LAUNCH || kind == EVENT_GRAPH || kind == EVENT_TRANSFER;
}

static RecordEvent enter_call(const Hook *hook, CUpti_CallbackId callback,
                              const CUpti_CallbackData *call) {
    RecordEvent event = {RUNTIME_CUDA, (uint8_t)hook->kind, .watch = (uint8_t)watch_present(),
                         .id = record_next_id(shared)};
    if (brings_work(hook->kind)) {
        sign_work(hook->parameters, callback, call, &event);
        watch_enter(&event, hook->kind == EVENT_LAUNCH ? call : NULL);
        return event;
    }
    if (hook->parameters == CAPTURE)
        watch_capture(1);
    else if (event_is_setup(hook->kind))
        watch_pause(hook->parameters == END_CONTEXT);
    event.start = record_clock();
    return event;
}

static void leave_call(const Hook *hook, const CUpti_CallbackData *call, RecordEvent *event) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    event->end = record_clock();
    bool failed = *(const CUresult *)call->functionReturnValue != CUDA_SUCCESS;
    if (brings_work(hook->kind))
        watch_leave(event, failed);
    else if (hook->parameters == END_CAPTURE || (hook->parameters == CAPTURE && failed))
        watch_capture(-1);
    if (failed) {
        shared->census[RUNTIME_CUDA].failed_calls++;
        return;
    }
    pthread_once(&once, meet_driver);
    if (event->name)
        calls_name_device(0, event);
    if (event->watch == WATCH_RECORDED || event->kind != EVENT_LAUNCH)
        read_parameters(hook->parameters, call, event);
    if (event->kind == EVENT_BUILD)
        builds++;
    if (event->kind == EVENT_ALLOCATE && event->address < lowest_address)
        lowest_address = event->address;
    if (event->kind == EVENT_ALLOCATE && event->address + event->bytes > highest_address)
        highest_address = event->address + event->bytes;
    record_put(shared, *event);
}

static const Hook *find_hook(CUpti_CallbackDomain domain, CUpti_CallbackId callback) {
    static const Hook runtime_wait = {"cudaDeviceSynchronize", EVENT_WAIT, PLAIN};
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
        return &runtime_wait;
    return domain == CUPTI_CB_DOMAIN_DRIVER_API && callback < MOST_CALLBACKS ? hook_of[callback]
                                                                             : NULL;
}

static void CUPTIAPI on_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId callback,
                             const void *payload) {
    static _Thread_local RecordEvent event;
    static _Thread_local int depth; /* a call within another is the driver's own */
    const CUpti_CallbackData *call = payload;
    const Hook *hook = find_hook(domain, callback);
    (void)unused;
    if (domain == CUPTI_CB_DOMAIN_RESOURCE && callback == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
        const CUpti_ModuleResourceData *module =
            ((const CUpti_ResourceData *)payload)->resourceDescriptor;
        cubin_add(module->pCubin, module->cubinSize);
    }
    if (!hook || forked)
        return;
    if (call->callbackSite == CUPTI_API_ENTER) {
        if (depth++ == 0)
            event = enter_call(hook, callback, call);
        remember(call->correlationId, event.id);
    } else if (depth > 0) {
        if (depth == 1)
            leave_call(hook, call, &event);
        depth--;
    }
}

/* A callback for every call would double the cost of tracing. */
CUptiResult calls_start(void) {
    CUpti_SubscriberHandle subscriber = NULL;
    memset(remembered, 0, sizeof remembered); /* so that its page faults are not in the loop */
    CUptiResult result = cupti.cuptiSubscribe(&subscriber, on_call, NULL);
    if (driver_version() >= PARAMETER_INFO_VERSION) {
        driver_function("cuFuncGetParamInfo", (void *)&parameter_info[0]);
        driver_function("cuKernelGetParamInfo", (void *)&parameter_info[1]);
    }
    if (result == CUPTI_SUCCESS && !parameter_info[0])
        result = cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                           CUPTI_CBID_RESOURCE_MODULE_LOADED);
    bool misses_waits = driver_version() >= NEW_WAIT_VERSION;
    for (uint32_t callback = 1; result == CUPTI_SUCCESS && callback < MOST_CALLBACKS; callback++) {
        const char *name = NULL;
        if (cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, callback, &name) !=
            CUPTI_SUCCESS)
            continue;
        for (size_t i = 0; name && !hook_of[callback] && i < COUNT_OF(hooks); i++) {
            char pattern[64];
            snprintf(pattern, sizeof pattern, "%s*", hooks[i].prefix);
            hook_of[callback] = fnmatch(pattern, name, 0) == 0 ? &hooks[i] : NULL;
        }
        misses_waits &= !name || strcmp(name, "cuCtxSynchronize_v2") != 0;
        if (hook_of[callback])
            result = cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, callback);
        /* CUPTI names calls that an older driver lacks, and which no program can make there. */
        if (result == CUPTI_ERROR_INVALID_PARAMETER)
            result = CUPTI_SUCCESS;
    }
    /* CUDA 13's runtime, which a program may hold unseen, waits by a call that CUPTI 12 lacks. */
    if (result == CUPTI_SUCCESS && misses_waits)
        result = cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API,
                                           CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020);
    return result;
}
