#include "capture/cupti_probe.h"

#include "capture/libraries.h"
#include "device/timing.h"
#include "probe/prober.h"

#include <dlfcn.h>
#include <string.h>

enum { GRAPH_LAUNCHES = 128 };

typedef struct {
    Kernel kernel;
    Graph graph;
    Buffer buffer;
    CuptiWay way;
} CuptiLoop;

static Status time_way(void *context, size_t count, double *seconds, Error *error) {
    const CuptiLoop *way = context;
    float value = 0;
    double start = clock_now();
    for (size_t i = 0; i < count; i++) {
        TRY(way->way == CUPTI_REPLAYED ? graph_launch(&way->graph, error)
                                       : kernel_launch(&way->kernel, error));
        if (way->way == CUPTI_WAITED || way->way == CUPTI_REPLAYED)
            TRY(device_wait(way->kernel.device, error));
        if (way->way == CUPTI_READ_BACK)
            TRY(buffer_read(&way->buffer, 0, sizeof value, &value, error));
    }
    /* Without the last wait, it is the host's time that counts. */
    *seconds = clock_now() - start;
    return device_wait(way->kernel.device, error);
}

static Status launch_chain(void *kernel, Error *error) {
    for (int i = 0; i < GRAPH_LAUNCHES; i++)
        TRY(kernel_launch(kernel, error));
    return STATUS_OK;
}

/* Adds `sign` times each way's time for one launch. */
static Status time_ways(Scope *scope, CuptiLoop way, double sign, CuptiCosts *costs, Error *error) {
    const Schedule schedule = {.rounds = 31, .batch_seconds = 1e-3, .trial_seconds = 0.1};
    CuptiLoop ways[CUPTI_WAY_COUNT];
    Trial trials[CUPTI_WAY_COUNT];
    TRY(graph_create(scope, launch_chain, &way.kernel, &way.graph, error));
    for (way.way = 0; way.way < CUPTI_WAY_COUNT; way.way++) {
        ways[way.way] = way;
        trials[way.way] = (Trial){.body = time_way, .context = &ways[way.way]};
    }
    TRY(timing_run(way.kernel.device, trials, CUPTI_WAY_COUNT, schedule, error));
    for (size_t i = 0; i < CUPTI_WAY_COUNT; i++)
        costs->seconds[i] +=
            sign * trial_summary(&trials[i]).median / (i == CUPTI_REPLAYED ? GRAPH_LAUNCHES : 1);
    return STATUS_OK;
}

static Status attach(Error *error) {
    char path[PATH_SIZE];
    int (*start)(void) = NULL;
    TRY(library_find(CUDA_TRACER, path, error));
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, "tracer_start") : NULL;
    memcpy((void *)&start, (void *)&address, sizeof address);
    return start && start() ? STATUS_OK
                            : FAIL(error, STATUS_FAILED, "perfmodel itself cannot load CUPTI");
}

static Status measure(Scope *scope, CuptiCosts *costs, Error *error) {
    CuptiLoop way = {0};
    TRY(buffer_create(scope, sizeof(float), &way.buffer, error));
    TRY(kernel_create(scope, &prober_program, "touch", BUFFERS(&way.buffer), &way.kernel, error));
    way.kernel.shape = (Shape){1, 1};
    TRY(time_ways(scope, way, -1, costs, error));
    costs->launch = -costs->seconds[CUPTI_QUEUED];
    TRY(attach(error));
    return time_ways(scope, way, 1, costs, error);
}

Status cupti_costs_measure(const char *device, CuptiCosts *costs, Error *error) {
    DeviceList list = {0};
    device_list_cuda(&list);
    const DeviceInfo *info = list.devices;
    while (info < list.devices + list.count && strcmp(info->name, device) != 0)
        info++;
    if (info == list.devices + list.count)
        return FAIL(error, STATUS_NO_DEVICE, "perfmodel itself cannot see '%s'", device);
    Device opened;
    TRY(device_open(info, &opened, error));
    Scope scope = {.device = &opened};
    *costs = (CuptiCosts){0};
    Status status = measure(&scope, costs, error);
    scope_release(&scope);
    device_close(&opened);
    return status;
}
