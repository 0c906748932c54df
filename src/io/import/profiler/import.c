#include "io/import/profiler/import.h"

#include "analysis/trace/kernel_names.h"

#include <string.h>

bool import_name_call(Import *import, const char *name, Event *event) {
    /* The first that fits counts. EVENT_KIND_COUNT is for a name that would mislead. */
    static const struct {
        const char *prefix;
        EventKind kind;
    } calls[] = {
        // clang-format off
        {"LaunchHostFunc", EVENT_KIND_COUNT},
        {"Launch", EVENT_LAUNCH}, {"ModuleLaunch", EVENT_LAUNCH}, {"ExtLaunch", EVENT_LAUNCH},
        {"ExtModuleLaunch", EVENT_LAUNCH}, {"GraphLaunch", EVENT_GRAPH},
        {"Memcpy", EVENT_TRANSFER}, {"Memset", EVENT_TRANSFER},
        {"DeviceSynchronize", EVENT_WAIT}, {"CtxSynchronize", EVENT_WAIT},
        {"ThreadSynchronize", EVENT_WAIT}, {"StreamSynchronize", EVENT_WAIT},
        {"EventSynchronize", EVENT_WAIT},
        {"MallocHost", EVENT_CONTEXT}, {"MemAllocHost", EVENT_CONTEXT},
        {"HostAlloc", EVENT_CONTEXT}, {"HostMalloc", EVENT_CONTEXT},
        {"MemHostAlloc", EVENT_CONTEXT}, {"FreeHost", EVENT_CONTEXT},
        {"MemFreeHost", EVENT_CONTEXT}, {"HostFree", EVENT_CONTEXT},
        {"Malloc", EVENT_ALLOCATE}, {"MemAlloc", EVENT_ALLOCATE},
        {"Free", EVENT_RELEASE}, {"MemFree", EVENT_RELEASE},
        {"ModuleLoad", EVENT_BUILD}, {"LibraryLoad", EVENT_BUILD},
        {"GraphInstantiate", EVENT_BUILD},
        {"Init", EVENT_CONTEXT}, {"CtxCreate", EVENT_CONTEXT}, {"CtxDestroy", EVENT_CONTEXT},
        {"DevicePrimaryCtxRe", EVENT_CONTEXT}, {"DeviceReset", EVENT_CONTEXT},
        // clang-format on
    };
    bool is_hip = string_starts_with(name, "hip");
    if (!is_hip && !string_starts_with(name, "cu"))
        return false;
    const char *verb = name + (is_hip ? 3 : string_starts_with(name, "cuda") ? 4 : 2);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (string_starts_with(verb, calls[i].prefix)) {
            import->is_hip |= is_hip;
            event->kind = calls[i].kind;
            event->direction = import_direction(verb);
            event->blocking = string_starts_with(verb, "Memcpy") && !strstr(verb, "Async");
            return event->kind < EVENT_KIND_COUNT;
        }
    return false;
}

Direction import_direction(const char *name) {
    static const char *const words[][2] = {{"DtoH", "HtoD"},
                                           {"AtoH", "HtoA"},
                                           {"Device-to-Host", "Host-to-Device"},
                                           {"Array-to-Host", "Host-to-Array"},
                                           {"DeviceToHost", "HostToDevice"},
                                           {"DEVICE_TO_HOST", "HOST_TO_DEVICE"},
                                           {"ReadImage", "WriteImage"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (Direction direction = DIRECTION_READ; direction <= DIRECTION_WRITE; direction++)
            if (strstr(name, words[i][direction]))
                return direction;
    return DIRECTION_COPY;
}

static bool is_namesake(const TraceKernel *a, const TraceKernel *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->device, b->device) == 0;
}

Status import_sum_kernel(Import *import, const char *name, const char *device, TraceKernel kernel,
                         Error *error) {
    Trace *sums = &import->sums;
    double *values = kernel.values, launches = values[FIELD_LAUNCHES];
    if (launches < 1)
        return FAIL(error, STATUS_BAD_INPUT, "a kernel has at least one launch");
    kernel_name_shorten(*name ? name : "(unnamed)", kernel.name);
    string_copy(kernel.device, sizeof kernel.device, device);
    values[FIELD_SAMPLES] = launches;
    if (import->launches)
        TRY(profiled_add(import->launches, &kernel, error));
    for (size_t i = 0; i < sums->kernel_count; i++) {
        TraceKernel *row = &sums->kernels[i];
        if (!is_namesake(row, &kernel) || row->values[FIELD_ITEMS] != values[FIELD_ITEMS])
            continue;
        CountedSum both = {0};
        counted_add(&both, &row->counted, row->values[FIELD_LAUNCHES]);
        counted_add(&both, &kernel.counted, launches);
        row->counted = counted_mean(&both);
        row->values[FIELD_SAMPLES] = row->values[FIELD_LAUNCHES] += launches;
        row->values[FIELD_DEVICE_TIME] += values[FIELD_DEVICE_TIME];
        return STATUS_OK;
    }
    return trace_add_kernel(sums, &kernel, error);
}

void import_sum_call(Import *import, const char *name, double count, double seconds) {
    enum { NONE = TOTAL_COUNT };
    static const struct {
        int count, time;
    } sums[] = {[EVENT_LAUNCH] = {TOTAL_LAUNCHES, TOTAL_LAUNCH_TIME},
                [EVENT_GRAPH] = {TOTAL_GRAPH_LAUNCHES, TOTAL_LAUNCH_TIME},
                [EVENT_TRANSFER] = {NONE, TOTAL_TRANSFER_TIME},
                [EVENT_WAIT] = {TOTAL_WAITS, TOTAL_WAIT_TIME},
                [EVENT_ALLOCATE] = {TOTAL_BUFFERS_CREATED, TOTAL_BUFFER_CREATE_TIME},
                [EVENT_RELEASE] = {NONE, TOTAL_BUFFER_RELEASE_TIME},
                [EVENT_BUILD] = {TOTAL_BUILDS, TOTAL_BUILD_TIME},
                [EVENT_CONTEXT] = {NONE, TOTAL_CONTEXT_TIME}};
    double *totals = import->sums.totals;
    Event call = {0};
    if (!import_name_call(import, name, &call))
        return;
    totals[TOTAL_CALLS] += count;
    totals[TOTAL_COVERED_TIME] += seconds;
    totals[sums[call.kind].time] += seconds;
    if (sums[call.kind].count != NONE)
        totals[sums[call.kind].count] += count;
}

void import_sum_copy(Import *import, Direction direction, double count, double seconds) {
    import->sums.totals[TOTAL_READS + direction] += count;
    import->sums.totals[TOTAL_COPY_DEVICE_TIME] += seconds;
}

/* Rows that share a name get their work size after it. */
static Status take_sums(const Trace *sums, Trace *trace, Error *error) {
    double launches = 0, seconds = 0;
    for (size_t i = 0; i < sums->kernel_count; i++) {
        TraceKernel kernel = sums->kernels[i];
        size_t namesakes = 0;
        for (size_t j = 0; j < sums->kernel_count; j++)
            namesakes += is_namesake(&kernel, &sums->kernels[j]);
        if (namesakes > 1)
            string_format(kernel.name, sizeof kernel.name, "%.200s (%s threads)",
                          sums->kernels[i].name, number_format(kernel.values[FIELD_ITEMS]).text);
        launches += kernel.values[FIELD_LAUNCHES];
        seconds += kernel.values[FIELD_DEVICE_TIME];
        TRY(trace_add_kernel(trace, &kernel, error));
    }
    trace_sort(trace);
    memcpy(trace->totals, sums->totals, sizeof trace->totals);
    trace->unseen[UNSEEN_CALLS] = trace->unseen[UNSEEN_SETUP] = true;
    trace->unseen[UNSEEN_TRANSFERS] = trace->unseen[UNSEEN_CLOCK] = true;
    if (launches == 0)
        return STATUS_OK;
    trace->totals[TOTAL_LAUNCHES] = launches;
    trace->totals[TOTAL_WALL_TIME] = seconds;
    return header_set(&trace->header, "device", trace->kernels->device, error);
}

Status import_finish(Import *import, Trace *trace, Error *error) {
    trace->unseen[UNSEEN_SLOWDOWN] = true;
    trace->unseen[UNSEEN_TRANSFERS] = import->lacks_transfers;
    TRY(header_set(&trace->header, "runtime", import->is_hip ? "HIP" : TRACE_CUDA, error));
    TraceChoice choice = import->spool.choice;
    if (import->spool.work_count == 0 && (choice.mark || choice.one_gpu))
        return FAIL(error, STATUS_BAD_INPUT, "it has no timeline, which --%s needs",
                    choice.mark ? "step" : "gpu");
    if (import->spool.work_count > 0)
        TRY(spool_build(&import->spool, trace, error));
    else if (import->sums.kernel_count > 0 || import->sums.totals[TOTAL_CALLS] > 0 ||
             trace_has_work(&import->sums))
        TRY(take_sums(&import->sums, trace, error));
    else
        return FAIL(error, STATUS_BAD_INPUT, "it holds no kernel or copy on a GPU; %s",
                    import->left_out ? import->left_out : "was the GPU's activity recorded?");
    /* A recording with no set-up began later, so its first launches need not be the program's. */
    if (trace->unseen[UNSEEN_SETUP])
        trace->totals[TOTAL_FIRST_LAUNCH_TIME] = 0;
    return header_set(&trace->header, "profiler", import->profiler, error);
}

void import_free(Import *import) {
    spool_free(&import->spool);
    trace_free(&import->sums);
}
