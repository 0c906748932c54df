#include "capture/stream.h"

#include "base/file.h"
#include "capture/collect.h"
#include "device/cuda/folders.h"

#include <stdlib.h>

/* A writer that has not finished its event after so many readings has died in it. */
enum { MOST_STALLS = 200, LONGEST_NAME = 8192 };

Status stream_open(Stream *stream, Record *record, Error *error) {
    *stream = (Stream){.record = record, .origin = record_clock()};
    record->reading = true;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        if (!(stream->builders[runtime] = builder_create(&stream->traces[runtime])))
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
        taken.direction >= DIRECTION_COUNT || taken.end < taken.start)
        return;
    double start = (double)(int64_t)(taken.start - stream->origin) * 1e-9;
    Event event = {.kind = taken.kind,
                   .direction = taken.direction,
                   .blocking = taken.blocking != 0,
                   .id = taken.id,
                   .thread = taken.thread,
                   .address = taken.address,
                   .start = start,
                   .end = start + (double)(taken.end - taken.start) * 1e-9,
                   .items = (double)taken.items,
                   .group_size = (double)taken.group_size,
                   .bytes = (double)taken.bytes,
                   .name = copy_string(stream->record, taken.name, name, sizeof name),
                   .device = copy_string(stream->record, taken.device, device, sizeof device)};
    if (stream->status == STATUS_OK)
        stream->status = builder_add(stream->builders[taken.runtime], &event, &stream->error);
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

/* The OpenCL interposer only samples the device, and so keeps its own totals and kernels. */
static Status take_opencl(Stream *stream, Trace *trace, Error *error) {
    Trace *built = &stream->traces[RUNTIME_OPENCL];
    trace->loop = built->loop;
    built->loop = (Loop){0};
    TRY(trace_collect(stream->record, trace, error));
    trace->totals[TOTAL_PEAK_BYTES] = built->totals[TOTAL_PEAK_BYTES];
    return STATUS_OK;
}

static Status take_cuda(Stream *stream, Trace *trace, Error *error) {
    const Record *record = stream->record;
    char driver[RECORD_NAME_SIZE], cupti[PATH_SIZE];
    if (copy_string(record, record->cuda.cupti, cupti, sizeof cupti))
        setenv(TRACED_CUPTI_VARIABLE, cupti, 1);
    Trace *built = &stream->traces[RUNTIME_CUDA], given = *trace;
    *trace = *built;
    *built = (Trace){.header = built->header};
    trace->header = given.header;
    trace->profile = given.profile;
    trace->has_profile = given.has_profile;
    TRY(header_set(&trace->header, "device", header_get(&built->header, "device"), error));
    trace->totals[TOTAL_LOADS] = trace->totals[TOTAL_PROCESSES] = (double)record->cuda.processes;
    trace->totals[TOTAL_CONTEXT_TIME] += (double)record->cuda.start_time * 1e-9;
    trace->totals[TOTAL_COVERED_TIME] += (double)record->cuda.start_time * 1e-9;
    trace->totals[TOTAL_SETUP_COVERED_TIME] += (double)record->cuda.start_time * 1e-9;
    trace->totals[TOTAL_FAILED_CALLS] = (double)record->cuda.failed_calls;
    string_format(driver, sizeof driver, "%.*s", RECORD_NAME_SIZE - 1, record->cuda.driver);
    TRY(header_set(&trace->header, "driver", driver, error));
    return header_set(&trace->header, "runtime", TRACE_CUDA, error);
}

Status stream_finish(Stream *stream, Trace *trace, Error *error) {
    Record *record = stream->record;
    bool whole = atomic_exchange(&record->reading, false);
    read_ring(stream, true);
    if (stream->status != STATUS_OK)
        return FAIL(error, stream->status, "%s", stream->error.message);
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++)
        TRY(builder_finish(stream->builders[runtime], error));
    const Trace *cuda = &stream->traces[RUNTIME_CUDA], *opencl = &stream->traces[RUNTIME_OPENCL];
    bool is_cuda = record->totals[TOTAL_CALLS] == 0
                       ? record->cuda.processes > 0
                       : cuda->totals[TOTAL_LAUNCHES] > opencl->totals[TOTAL_LAUNCHES];
    const char *missed = !whole && is_cuda ? "all after a time in which perfmodel was stopped"
                         : !trace_has_work(is_cuda ? opencl : cuda) ? ""
                         : is_cuda                                  ? "the program's use of OpenCL"
                                                                    : "the program's use of CUDA";
    char fault[RECORD_FAULT_SIZE];
    string_format(fault, sizeof fault, "%.*s", RECORD_FAULT_SIZE - 1, record->cuda.fault);
    TRY(is_cuda ? take_cuda(stream, trace, error) : take_opencl(stream, trace, error));
    if (is_cuda && *fault)
        missed = fault;
    return *missed ? header_set(&trace->header, "missed", missed, error) : STATUS_OK;
}

void stream_close(Stream *stream) {
    if (stream->record)
        stream->record->reading = false;
    for (Runtime runtime = 0; runtime < RUNTIME_COUNT; runtime++) {
        builder_free(stream->builders[runtime]);
        trace_free(&stream->traces[runtime]);
    }
}
