/* The library that NVIDIA's driver loads from CUDA_INJECTION64_PATH in a run that counts by code.
 * It stands in for the tracer, since CUPTI and Compute Sanitizer cannot share a process. */
#include "base/text.h"
#include "capture/sanitizer/contexts.h"
#include "capture/sanitizer/library.h"
#include "capture/sanitizer/variants.h"

#include <cupti.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define DRIVER_CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define EITHER_STREAM(name) DRIVER_CALL(name), DRIVER_CALL(name##_ptsz)

/* cuStreamBeginCaptureToGraph, which the headers have only since CUDA 12.3. */
enum { CAPTURE_TO_GRAPH = 720 };
/* The first is longer than all the waits of a StreamWatch, and the second comes after one. */
enum { LOCK_SECONDS = 30, GUARD_SECONDS = 50 };

/* It is held from the start of a call that launches to its end, so that no module changes between.
 * There it is taken before the driver's own locks. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static atomic_bool stopped;
static bool guarded;
static pid_t owner;
/* The driver's call that this thread is in. */
static _Thread_local struct {
    bool locked, runs, in_graph;
    bool busy; /* what the Sanitizer does for this library may itself load and launch kernels */
    SanitizerStream on;
    LaunchVariant *variant;
} calling;

/* Threads that wait for each other through the driver end the counting, and not the program. */
static bool take_lock(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += LOCK_SECONDS;
    if (stopped)
        return false;
    if (pthread_mutex_timedlock(&lock, &limit) == 0)
        return true;
    stopped = true;
    record_uncounted(shared, "counting by code held up the program's threads, and was stopped; use "
                             "'--count counters'");
    return false;
}

/* A patched kernel that never ends must not hang the program, whose next run is the one that is
 * timed and shown. */
static void *guard(void *unused) {
    bool counting = true;
    sleep(GUARD_SECONDS);
    if (take_lock()) {
        counting = guarded = contexts_are_counting();
        pthread_mutex_unlock(&lock);
    }
    if (counting) {
        record_uncounted(shared, "a kernel did not end when it was counted by code; use "
                                 "'--count counters'");
        kill(owner, SIGKILL);
    }
    return unused;
}

static void start_guard(void) {
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if ((guarded = pthread_create(&thread, NULL, guard, NULL) == 0))
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void finish(void) {
    if (getpid() != owner || !take_lock())
        return;
    contexts_drop(NULL);
    pthread_mutex_unlock(&lock);
}

typedef struct {
    SanitizerLaunch launch; /* a graph's has only its stream */
    void **arguments, **extra;
    bool cooperative;
    CUgraphExec graph;
} LaunchRequest;

#define REQUEST(call, shape, ...)                                                                  \
    (LaunchRequest) {                                                                              \
        {.on.stream = (shape)->hStream,                                                            \
         .function = (call)->f,                                                                    \
         .grid = {(shape)->gridDimX, (shape)->gridDimY, (shape)->gridDimZ},                        \
         .block = {(shape)->blockDimX, (shape)->blockDimY, (shape)->blockDimZ}},                   \
            (call)->kernelParams, .extra = __VA_ARGS__                                             \
    }

static bool is_cooperative(const CUlaunchConfig *config) {
    for (size_t i = 0; config->attrs && i < config->numAttrs; i++)
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
            return config->attrs[i].value.cooperative != 0;
    return false;
}

static bool instantiates(const SanitizerCall *call) {
    return string_starts_with(call->name, "cuGraphInstantiate");
}

/* False for a call that launches nothing. */
static bool read_request(uint32_t point, const void *parameters, LaunchRequest *request) {
    const cuLaunchKernel_params *plain = parameters;
    const cuLaunchKernelEx_params *extended = parameters;
    const cuLaunchCooperativeKernel_params *cooperative = parameters;
    const cuGraphLaunch_params *graph = parameters;
    switch (point) {
    case DRIVER_CALL(cuLaunchKernel):
    case DRIVER_CALL(cuLaunchKernel_ptsz):
        *request = REQUEST(plain, plain, plain->extra);
        break;
    case DRIVER_CALL(cuLaunchKernelEx):
    case DRIVER_CALL(cuLaunchKernelEx_ptsz):
        if (extended->config)
            *request = REQUEST(extended, extended->config, extended->extra,
                               .cooperative = is_cooperative(extended->config));
        break;
    case DRIVER_CALL(cuLaunchCooperativeKernel):
    case DRIVER_CALL(cuLaunchCooperativeKernel_ptsz):
        *request = REQUEST(cooperative, cooperative, NULL, .cooperative = true);
        break;
    case DRIVER_CALL(cuGraphLaunch):
    case DRIVER_CALL(cuGraphLaunch_ptsz):
        *request = (LaunchRequest){.launch.on.stream = graph->hStream, .graph = graph->hGraph};
        break;
    default:
        return false;
    }
    return true;
}

static void enter_call(uint32_t point, const SanitizerCall *call) {
    LaunchRequest request = {0};
    SanitizerLaunch *launch = &request.launch;
    if (!read_request(point, call->parameters, &request) && !instantiates(call)) {
        contexts_mark_streams(); /* a capture begins */
        return;
    }
    launch->on.context = call->context;
    if (!launch->on.stream && string_ends_with(call->name, "_ptsz"))
        launch->on.stream = CU_STREAM_PER_THREAD;
    if (!(calling.runs = sanitizer_find_stream(&launch->on)))
        return;
    calling.on = launch->on;
    if (instantiates(call))
        contexts_prepare_instance(&launch->on);
    if (request.graph)
        contexts_prepare_graph(&launch->on, request.graph);
    if (!launch->function)
        return;
    calling.busy = false;
    sanitizer_find_module(launch);
    calling.busy = true;
    calling.variant = contexts_prepare_kernel(
        launch, variant_hash_arguments(launch->function, request.arguments, request.extra),
        request.cooperative);
}

static void on_call(uint32_t point, const SanitizerCall *call) {
    if (!call->returning && !calling.locked && (calling.locked = take_lock())) {
        enter_call(point, call);
    } else if (call->returning && calling.locked) {
        /* Each of these calls has the place for its result first. */
        if (instantiates(call) && *(const CUresult *)call->result == CUDA_SUCCESS)
            contexts_add_instance(call->context, **(CUgraphExec *const *)call->parameters);
        if (calling.runs)
            contexts_collect(&calling.on);
        if (!guarded && contexts_are_counting())
            start_guard();
        calling.variant = NULL;
        calling.locked = calling.runs = false;
        pthread_mutex_unlock(&lock);
    }
}

static void on_resource(uint32_t point, const SanitizerModule *resource) {
    if (point == MODULE_LOADED)
        contexts_add_module(resource);
    else if (point == MODULE_ENDING)
        contexts_drop_module(resource);
    else if (point == STREAM_ENDING)
        contexts_mark_streams();
    else if (resource->context)
        contexts_drop(resource->context);
}

static void on_launch(uint32_t point, const SanitizerLaunch *launch) {
    /* Registered after the runtime's own, it is called while the contexts still exist. */
    static bool registered;
    registered = registered || atexit(finish) == 0;
    if (point == LAUNCH_BEGINS)
        contexts_begin_kernel(launch, calling.variant, NULL);
    else
        contexts_note_queued(&launch->on);
    calling.variant = NULL;
}

static void on_graph(uint32_t point, const void *facts) {
    const SanitizerGraph *graph = facts;
    const SanitizerNode *node = facts;
    if (point == NODE_BEGINS) {
        if (calling.in_graph && node->type == CU_GRAPH_NODE_TYPE_KERNEL)
            contexts_begin_kernel(&node->launch, NULL, node->node);
        return;
    }
    calling.in_graph = point == GRAPH_BEGINS && !graph->only_uploads;
    if (point == GRAPH_QUEUED)
        contexts_note_queued(&graph->on);
}

static void on_event(void *unused, int domain, uint32_t point, const void *facts) {
    (void)unused;
    if (calling.busy)
        return;
    calling.busy = true;
    if (domain == DOMAIN_DRIVER) {
        on_call(point, facts);
    } else if (take_lock()) {
        if (domain == DOMAIN_RESOURCE)
            on_resource(point, facts);
        else if (domain == DOMAIN_LAUNCH)
            on_launch(point, facts);
        else
            on_graph(point, facts);
        pthread_mutex_unlock(&lock);
    }
    calling.busy = false;
}

static Status start(Error *error) {
    static const struct {
        int domain;
        uint32_t points[24]; /* up to a 0 */
    } wanted[] = {
        {DOMAIN_DRIVER,
         {EITHER_STREAM(cuLaunchKernel), EITHER_STREAM(cuLaunchKernelEx),
          EITHER_STREAM(cuLaunchCooperativeKernel), EITHER_STREAM(cuGraphLaunch),
          EITHER_STREAM(cuStreamBeginCapture), DRIVER_CALL(cuStreamBeginCapture_v2),
          DRIVER_CALL(cuStreamBeginCapture_v2_ptsz), CAPTURE_TO_GRAPH, CAPTURE_TO_GRAPH + 1,
          DRIVER_CALL(cuGraphInstantiate), DRIVER_CALL(cuGraphInstantiate_v2),
          DRIVER_CALL(cuGraphInstantiateWithFlags), EITHER_STREAM(cuGraphInstantiateWithParams)}},
        {DOMAIN_RESOURCE, {CONTEXT_ENDING, STREAM_ENDING, MODULE_LOADED, MODULE_ENDING}},
        {DOMAIN_LAUNCH, {LAUNCH_BEGINS, LAUNCH_QUEUED}},
        {DOMAIN_GRAPH, {NODE_BEGINS, GRAPH_BEGINS, GRAPH_QUEUED}}};
    void *subscriber = NULL;
    TRY(sanitizer_attach(on_event, &subscriber, error));
    /* An older release refuses the calls that its CUDA lacks. */
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        for (const uint32_t *point = wanted[i].points; *point; point++)
            sanitizer.sanitizerEnableCallback(1, subscriber, wanted[i].domain, *point);
    return STATUS_OK;
}

/* It returns 1 whatever happens, so that the program goes on. */
__attribute__((visibility("default"))) int InitializeInjection(void); // NOLINT(readability-*)

int InitializeInjection(void) {
    Error cause;
    if (shared || !(shared = record_map()))
        return 1;
    owner = getpid();
    shared->census[RUNTIME_CUDA].loads++;
    shared->census[RUNTIME_CUDA].processes++;
    if (start(&cause) != STATUS_OK)
        record_uncounted(shared, cause.message);
    return 1;
}
