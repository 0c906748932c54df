/* The library that NVIDIA's driver loads from CUDA_INJECTION64_PATH in a run that counts by code.
 * It stands in for the tracer, since CUPTI and Compute Sanitizer cannot share a process. */
#include "capture/sanitizer/contexts.h"
#include "capture/sanitizer/library.h"
#include "capture/sanitizer/variants.h"

#include <cupti.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define DRIVER_CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
#define EITHER_STREAM(name) DRIVER_CALL(name), DRIVER_CALL(name##_ptsz)

/* cuStreamBeginCaptureToGraph, which the headers have only since CUDA 12.3. */
enum { CAPTURE_TO_GRAPH = 720 };
/* Longer than all the waits of a StreamWatch. */
enum { LOCK_SECONDS = 30 };

/* It is held from the start of a call that launches to its end, so that no module changes between.
 * There it is taken before the driver's own locks. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static atomic_bool stopped;
static pid_t owner;
static _Thread_local struct {
    int held;                  /* times that this thread has the lock for a call */
    void **arguments, **extra; /* of the launch that it is in */
    bool in_graph;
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

static void finish(void) {
    if (getpid() != owner || !take_lock())
        return;
    contexts_drop(NULL);
    stopped = true;
    pthread_mutex_unlock(&lock);
}

static void enter_call(uint32_t point, const void *parameters) {
    const cuLaunchKernel_params *plain = parameters;
    const cuLaunchKernelEx_params *extended = parameters;
    const cuLaunchCooperativeKernel_params *cooperative = parameters;
    switch (point) {
    case DRIVER_CALL(cuLaunchKernel):
    case DRIVER_CALL(cuLaunchKernel_ptsz):
        calling.arguments = plain->kernelParams;
        calling.extra = plain->extra;
        break;
    case DRIVER_CALL(cuLaunchKernelEx):
    case DRIVER_CALL(cuLaunchKernelEx_ptsz):
        calling.arguments = extended->kernelParams;
        calling.extra = extended->extra;
        break;
    case DRIVER_CALL(cuLaunchCooperativeKernel):
    case DRIVER_CALL(cuLaunchCooperativeKernel_ptsz):
        calling.arguments = cooperative->kernelParams;
        break;
    case DRIVER_CALL(cuGraphLaunch):
    case DRIVER_CALL(cuGraphLaunch_ptsz):
        break;
    default:
        contexts_mark_streams(); /* a capture begins */
    }
}

static void on_call(uint32_t point, const SanitizerCall *call) {
    calling.arguments = calling.extra = NULL;
    if (call->returning && calling.held > 0) {
        calling.held--;
        pthread_mutex_unlock(&lock);
    } else if (!call->returning && take_lock()) {
        calling.held++;
        enter_call(point, call->parameters);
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
        contexts_begin_kernel(
            launch, variant_hash_arguments(launch->name, calling.arguments, calling.extra), false);
    else
        contexts_end_launch(&launch->on);
}

static void on_graph(uint32_t point, const void *facts) {
    const SanitizerGraph *graph = facts;
    const SanitizerNode *node = facts;
    if (point == GRAPH_BEGINS && !graph->only_uploads) {
        calling.in_graph = true;
        contexts_begin_graph(&graph->on);
    } else if (point == GRAPH_QUEUED && calling.in_graph) {
        calling.in_graph = false;
        contexts_end_launch(&graph->on);
    } else if (point == NODE_BEGINS && calling.in_graph &&
               node->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        contexts_begin_kernel(&node->launch, (uintptr_t)node->node, true);
    }
}

static void on_event(void *unused, int domain, uint32_t point, const void *facts) {
    /* What the Sanitizer does for this library may itself load modules and launch kernels. */
    static _Thread_local bool inside;
    (void)unused;
    if (inside)
        return;
    inside = true;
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
    inside = false;
}

static Status start(Error *error) {
    static const struct {
        int domain;
        uint32_t points[16]; /* up to a 0 */
    } wanted[] = {
        {DOMAIN_DRIVER,
         {EITHER_STREAM(cuLaunchKernel), EITHER_STREAM(cuLaunchKernelEx),
          EITHER_STREAM(cuLaunchCooperativeKernel), EITHER_STREAM(cuGraphLaunch),
          EITHER_STREAM(cuStreamBeginCapture), DRIVER_CALL(cuStreamBeginCapture_v2),
          DRIVER_CALL(cuStreamBeginCapture_v2_ptsz), CAPTURE_TO_GRAPH, CAPTURE_TO_GRAPH + 1}},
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
