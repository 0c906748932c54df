#include "capture/stream.h"

#include "base/file.h"
#include "base/stats.h"
#include "device/cuda/folders.h"

#include <math.h>
#include <stdlib.h>

/* A writer that has not finished its event after so many readings has died in it. */
enum { MOST_STALLS = 200, LONGEST_NAME = 8192 };

Status stream_open(Stream *stream, Record *record, TraceChoice choice, Error *error) {
    string_copy(record->mark, sizeof record->mark, choice.mark ? choice.mark : "");
    *stream = (Stream){.record = record, .choice = choice, .origin = record_clock()};
    record->count_by = choice.count_by;
    record->patient = choice.patient;
    record->count_only = choice.count_only;
    record->reading = true;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        if (!(stream->builders[runtime] = builder_create(&stream->traces[runtime], choice)))
            return FAIL_MEMORY(error);
    return STATUS_OK;
}

static const char *copy_string(const Record *record, uint64_t place, char *copy, size_t size) {
    if (place == 0 || place >= sizeof *record)
        return NULL;
    size_t room = sizeof *record - place < size ? sizeof *record - place : size - 1;
    string_format(copy, size, "%.*s", (int)room, (const char *)record + place);
    return copy;
}

static void take(Stream *stream, RecordEvent taken) {
    char name[LONGEST_NAME], device[RECORD_NAME_SIZE];
    if (taken.runtime >= RUNTIME_COUNT || taken.kind >= EVENT_KIND_COUNT ||
        taken.direction >= DIRECTION_COUNT || taken.watch >= WATCH_COUNT || taken.end < taken.start)
        return;
    double start = (double)(int64_t)(taken.start - stream->origin) * 1e-9;
    Event event = {.kind = taken.kind,
                   .direction = taken.direction,
                   .watch = taken.watch,
                   .blocking = taken.blocking != 0,
                   .pageable = taken.pageable != 0,
                   .partial = taken.partial != 0,
                   .id = taken.id,
                   .process = taken.process,
                   .queue = taken.queue,
                   .gpu = taken.gpu,
                   .weight = taken.weight,
                   .thread = taken.thread,
                   .address = taken.address,
                   .start = start,
                   .end = start + (double)(taken.end - taken.start) * 1e-9,
                   .items = (double)taken.items,
                   .group_size = (double)taken.group_size,
                   .bytes = (double)taken.bytes,
                   .name = copy_string(stream->record, taken.name, name, sizeof name),
                   .device = copy_string(stream->record, taken.device, device, sizeof device)};
    if (event.kind == EVENT_COUNTED && event.address < COUNTED_COUNT &&
        counted_is_time((Counted)event.address))
        event.bytes *= 1e-9;
    if (event.kind == EVENT_MARK && event.name) {
        choice_note_mark(&stream->other_marks, event.name);
        return;
    }
    if (!event.name && event.kind == (taken.runtime == RUNTIME_CUDA ? EVENT_KERNEL : EVENT_LAUNCH))
        event.name = TRACE_OTHER_KERNELS;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT && stream->status == STATUS_OK; runtime++)
        if (runtime == taken.runtime || event.kind == EVENT_MARK)
            stream->status = builder_add(stream->builders[runtime], &event, &stream->error);
}

/* At most a ring's worth, so that signals are seen to meanwhile. */
static void read_ring(Stream *stream, bool ended) {
    Record *record = stream->record;
    for (size_t count = 0; count < RECORD_EVENTS && stream->taken < record->tickets; count++) {
        size_t at = stream->taken % RECORD_EVENTS;
        if (record->ring[at].filled == stream->taken + 1)
            take(stream, record->ring[at].event);
        else if (!ended && stream->stalls++ < MOST_STALLS)
            return;
        stream->stalls = 0;
        atomic_store_explicit(&record->taken, ++stream->taken, memory_order_release);
    }
}

void stream_read(void *context) {
    read_ring(context, false);
}

/* The interposer cannot time its own first and last readings of the clock. */
static double clock_cost(void) {
    enum { ROUNDS = 9, READINGS = 200 };
    double costs[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = record_clock(), end = start;
        for (int i = 0; i < READINGS; i++)
            end = record_clock();
        costs[round] = (double)(end - start) * 1e-9 / READINGS;
    }
    return stats_median(costs, ROUNDS);
}

static void add_census(const RecordCensus *census, double *totals) {
    double start = (double)census->start_time * 1e-9;
    totals[TOTAL_CONTEXT_TIME] += start;
    totals[TOTAL_COVERED_TIME] += start;
    totals[TOTAL_SETUP_COVERED_TIME] += start;
    totals[TOTAL_COUNTING_TIME] =
        fmax(totals[TOTAL_COUNTING_TIME] + (double)census->counting_time * 1e-9, 0);
    totals[TOTAL_LOADS] = (double)census->loads;
    totals[TOTAL_PROCESSES] = (double)census->processes;
    totals[TOTAL_FAILED_CALLS] = (double)census->failed_calls;
    totals[TOTAL_PROFILED_LAUNCHES] = (double)census->profiled_launches;
    totals[TOTAL_PROFILED_EVENTS] = (double)census->profiled_events;
    totals[TOTAL_ADDED_EVENTS] = (double)census->added_events;
    if (census->bookkeeping_time > 0)
        totals[TOTAL_BOOKKEEPING_TIME] =
            (double)census->bookkeeping_time * 1e-9 + totals[TOTAL_CALLS] * clock_cost();
}

static Status take_runtime(Stream *stream, Runtime runtime, Trace *trace, Error *error) {
    const Record *record = stream->record;
    char text[PATH_SIZE];
    Trace *built = &stream->traces[runtime], given = *trace;
    *trace = *built;
    *built = (Trace){.header = built->header};
    trace->header = given.header;
    trace->profile = given.profile;
    trace->has_profile = given.has_profile;
    /* The tracers see every call, so one that did not come was not made. */
    trace->unseen[UNSEEN_CALLS] = trace->unseen[UNSEEN_SETUP] = false;
    add_census(&record->census[runtime], trace->totals);
    const char *device = header_get(&built->header, "device");
    size_t gpu = trace->use_count > 0 ? (size_t)trace->uses->values[USE_GPU] : 0;
    for (size_t i = trace->kernel_count; i-- > 0;)
        gpu = strcmp(trace->kernels[i].device, device) == 0
                  ? (size_t)trace->kernels[i].values[FIELD_GPU]
                  : gpu;
    TRY(header_set(&trace->header, "device", device, error));
    const char *driver = copy_string(record, record->census[runtime].drivers[gpu % RECORD_DEVICES],
                                     text, RECORD_NAME_SIZE);
    TRY(header_set(&trace->header, "driver", driver ? driver : "", error));
    if (stream->choice.one_gpu)
        TRY(header_set(&trace->header, "gpu", header_get(&built->header, "gpu"), error));
    if (runtime == RUNTIME_CUDA && copy_string(record, record->cupti, text, sizeof text))
        setenv(TRACED_CUPTI_VARIABLE, text, 1);
    return runtime == RUNTIME_CUDA ? header_set(&trace->header, "runtime", TRACE_CUDA, error)
                                   : STATUS_OK;
}

Status stream_finish(Stream *stream, Trace *trace, Error *error) {
    Record *record = stream->record;
    bool whole = atomic_exchange(&record->reading, false);
    read_ring(stream, true);
    if (stream->status != STATUS_OK)
        return FAIL(error, stream->status, "%s", stream->error.message);
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        TRY(builder_finish(stream->builders[i], error));
    const Trace *cuda = &stream->traces[RUNTIME_CUDA], *opencl = &stream->traces[RUNTIME_OPENCL];
    bool is_cuda = opencl->totals[TOTAL_CALLS] == 0
                       ? record->census[RUNTIME_CUDA].processes > 0
                       : cuda->totals[TOTAL_LAUNCHES] > opencl->totals[TOTAL_LAUNCHES];
    const char *missed = !whole ? "all after a time in which perfmodel was stopped"
                         : !trace_has_work(is_cuda ? opencl : cuda) ? ""
                         : is_cuda                                  ? "the program's use of OpenCL"
                                                                    : "the program's use of CUDA";
    char fault[RECORD_FAULT_SIZE];
    string_format(fault, sizeof fault, "%.*s", RECORD_FAULT_SIZE - 1, record->cuda_fault);
    Runtime runtime = is_cuda ? RUNTIME_CUDA : RUNTIME_OPENCL;
    TRY(take_runtime(stream, runtime, trace, error));
    uint64_t gpus = builder_gpus_seen(stream->builders[runtime]);
    if (gpus != 0 && !stream->choice.count_only)
        TRY(choice_check(stream->choice, trace, gpus, text_string(&stream->other_marks), error));
    if (is_cuda && *fault)
        missed = fault;
    char uncounted[RECORD_FAULT_SIZE];
    string_format(uncounted, sizeof uncounted, "%.*s", RECORD_FAULT_SIZE - 1, record->uncounted);
    if (*uncounted)
        TRY(header_set(&trace->header, "uncounted", uncounted, error));
    return *missed ? header_set(&trace->header, "missed", missed, error) : STATUS_OK;
}

void stream_close(Stream *stream) {
    text_free(&stream->other_marks);
    if (stream->record)
        stream->record->reading = false;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++) {
        builder_free(stream->builders[runtime]);
        trace_free(&stream->traces[runtime]);
    }
}
