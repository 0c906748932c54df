#include "analysis/trace/trace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOTAL_NAME(constant, name) name,
const char *const total_names[TOTAL_COUNT] = {TOTALS(TOTAL_NAME)};

const char *const field_names[FIELD_COUNT] = {
    [FIELD_LAUNCHES] = "launches",
    [FIELD_DEVICE_TIME] = "device_seconds",
    [FIELD_SAMPLES] = "samples",
    [FIELD_ITEMS] = "work_items",
    [FIELD_GROUP_SIZE] = "group_size",
    [FIELD_BUFFER_BYTES] = "buffer_bytes",
    [FIELD_WAITED] = "waited",
    [FIELD_CHAINED] = "chained",
    [FIELD_CHAINED_TIME] = "chained_seconds",
    [FIELD_GAP_TIME] = "gap_seconds",
    [FIELD_GAP_SETUP_TIME] = "gap_setup_seconds",
    [FIELD_FUSABLE] = "fusable",
    [FIELD_GPU] = "gpu",
};

const char *const use_names[USE_COUNT] = {
    "process", "gpu", "launches", "kernel_seconds", "communication_seconds", "transfer_seconds"};

const char *const unseen_names[UNSEEN_COUNT] = {"calls", "setup", "transfers", "clock", "slowdown"};

Status trace_add_kernel(Trace *trace, const TraceKernel *kernel, Error *error) {
    if (trace->kernel_count >= TRACE_MAX_KERNELS)
        return FAIL(error, STATUS_BAD_INPUT, "a trace holds at most %d kernels", TRACE_MAX_KERNELS);
    bool added = ARRAY_ADD(trace->kernels, trace->kernel_count, trace->capacity, *kernel);
    return added ? STATUS_OK : FAIL_MEMORY(error);
}

Status trace_add_use(Trace *trace, DeviceUse use, Error *error) {
    if (trace->use_count >= TRACE_MAX_USES)
        return FAIL(error, STATUS_BAD_INPUT, "a trace holds at most %d uses of a device",
                    TRACE_MAX_USES);
    bool added = ARRAY_ADD(trace->uses, trace->use_count, trace->use_capacity, use);
    return added ? STATUS_OK : FAIL_MEMORY(error);
}

size_t trace_count_gpus(const Trace *trace) {
    size_t count = 0;
    for (size_t i = 0; i < trace->use_count; i++) {
        size_t first = 0;
        while (trace->uses[first].values[USE_GPU] != trace->uses[i].values[USE_GPU])
            first++;
        count += first == i;
    }
    return count;
}

static int by_device_time(const void *left, const void *right) {
    const TraceKernel *a = left, *b = right;
    double first = fmax(a->values[FIELD_DEVICE_TIME], 0),
           second = fmax(b->values[FIELD_DEVICE_TIME], 0);
    return first > second ? -1 : first < second ? 1 : strcmp(a->name, b->name);
}

void trace_sort(Trace *trace) {
    if (trace->kernel_count > 0)
        qsort(trace->kernels, trace->kernel_count, sizeof *trace->kernels, by_device_time);
}

bool trace_has_work(const Trace *trace) {
    const double *totals = trace->totals;
    return totals[TOTAL_LAUNCHES] + totals[TOTAL_READS] + totals[TOTAL_WRITES] +
               totals[TOTAL_COPIES] + totals[TOTAL_GRAPH_LAUNCHES] >
           0;
}

static bool is_in_loop(const Loop *loop, const TraceKernel *kernel) {
    for (size_t i = 0; i < loop->step_count; i++)
        if (strcmp(loop->steps[i].name, kernel->name) == 0)
            return true;
    return false;
}

Outsiders trace_outsiders(const Trace *trace) {
    const double least_share = 0.25;
    const TraceKernel *longest = NULL;
    double all = 0, outside = 0;
    for (size_t i = 0; i < trace->kernel_count; i++) {
        const TraceKernel *kernel = &trace->kernels[i];
        double seconds = fmax(kernel->values[FIELD_DEVICE_TIME], 0);
        all += seconds;
        if (is_in_loop(&trace->loop, kernel))
            continue;
        outside += seconds;
        longest = longest ? longest : kernel;
    }
    return outside > least_share * all ? (Outsiders){longest, outside / all} : (Outsiders){0};
}

bool trace_ended_badly(const Trace *trace) {
    const char *ending = header_get(&trace->header, "ending");
    return *ending && strcmp(ending, "exit status 0") != 0;
}

const char *trace_runtime(const Trace *trace) {
    const char *runtime = header_get(&trace->header, "runtime");
    return *runtime ? runtime : "OpenCL";
}

bool trace_is_cuda(const Trace *trace) {
    return strcmp(trace_runtime(trace), TRACE_CUDA) == 0;
}

double trace_recorded_share(const Trace *trace) {
    return fmax(1 - trace->totals[TOTAL_QUIET_CALLS] / fmax(trace->totals[TOTAL_CALLS], 1), 0);
}

double kernel_mean_time(const TraceKernel *kernel) {
    return kernel->values[FIELD_DEVICE_TIME] / kernel->values[FIELD_LAUNCHES];
}

void trace_free(Trace *trace) {
    header_free(&trace->header);
    profile_free(&trace->profile);
    loop_free(&trace->loop);
    free(trace->kernels);
    free(trace->uses);
    memset(trace, 0, sizeof *trace);
}
