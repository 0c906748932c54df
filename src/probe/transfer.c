/* Uploads and downloads: their latency and bandwidth, from pageable and from pinned memory. */
#include "probe/prober.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIZES = 12, SHORTEST = 8 };

typedef struct {
    const Buffer *buffer;
    char *memory;
    size_t bytes;
    bool upload;
    /* Repeated alone, a short transfer would find the host's caches in a state that no job does. */
    bool alternates;
} TimedTransfer;

static Status move(const TimedTransfer *transfer, bool upload, Error *error) {
    if (upload)
        return buffer_write(transfer->buffer, 0, transfer->bytes, transfer->memory, error);
    return buffer_read(transfer->buffer, 0, transfer->bytes, transfer->memory, error);
}

static Status time_transfer(void *context, size_t count, double *seconds, Error *error) {
    const TimedTransfer *transfer = context;
    *seconds = 0;
    for (size_t i = 0; i < count; i++) {
        if (transfer->alternates)
            TRY(move(transfer, !transfer->upload, error));
        double start = clock_now();
        TRY(move(transfer, transfer->upload, error));
        *seconds += clock_now() - start;
    }
    return STATUS_OK;
}

/* Pinned transfers have no staging copy, and so no curve worth keeping. */
static Status measure_direction(Prober *prober, TimedTransfer largest, bool pinned, Error *error) {
    static const Metric rates[2][2] = {{METRIC_DOWNLOAD, METRIC_UPLOAD},
                                       {METRIC_DOWNLOAD_PINNED, METRIC_UPLOAD_PINNED}};
    static const Metric latencies[2][2] = {
        {METRIC_DOWNLOAD_LATENCY, METRIC_UPLOAD_LATENCY},
        {METRIC_DOWNLOAD_PINNED_LATENCY, METRIC_UPLOAD_PINNED_LATENCY}};
    const double least_share = 0.1;
    TimedTransfer transfers[MOST_SIZES] = {largest, largest};
    Trial trials[MOST_SIZES];
    size_t count = 2;
    transfers[0].bytes = SHORTEST;
    for (; !pinned && count < MOST_SIZES && transfers[count - 1].bytes > 4096; count++) {
        transfers[count] = transfers[count - 1];
        transfers[count].bytes /= 4;
        transfers[count].alternates = true;
    }
    for (size_t i = 0; i < count; i++)
        trials[i] = (Trial){
            .body = time_transfer, .context = &transfers[i], .brief = prober_is_brief(prober)};
    /* The whole array goes before any that alternates, which would bring back what was there. */
    TRY(prober_run(prober, trials, count, 3, error));
    Summary latency = trial_summary(&trials[0]);
    prober_record(prober, latencies[pinned][largest.upload], latency.median, latency.spread,
                  "%d bytes", SHORTEST);
    for (size_t i = 1; i < count; i++) {
        Summary summary = trial_summary(&trials[i]);
        double seconds = summary.median - latency.median, bytes = (double)transfers[i].bytes;
        if (seconds < least_share * summary.median)
            break;
        CurvePoint point = {bytes, number_round(bytes / seconds, 5), summary.spread};
        if (i == 1)
            prober_record(prober, rates[pinned][largest.upload], point.value, point.spread, "%s",
                          quantity_format(bytes, UNIT_BYTES).text);
        if (!pinned)
            curve_add(&prober->profile->curves[largest.upload ? CURVE_UPLOAD : CURVE_DOWNLOAD],
                      point);
    }
    return STATUS_OK;
}

static Status measure_memory(Prober *prober, void *memory, size_t bytes, bool pinned,
                             Error *error) {
    const Profile before = *prober->profile;
    uint64_t *words = memory;
    size_t count = bytes / sizeof *words, wrong = 0;
    const uint64_t odd = 0x9e3779b97f4a7c15U + (pinned ? 2 : 0);
    for (size_t i = 0; i < count; i++)
        words[i] = i * odd;
    TRY(measure_direction(prober, (TimedTransfer){&prober->slab, memory, bytes, true, false},
                          pinned, error));
    memset(memory, 0, bytes);
    TRY(measure_direction(prober, (TimedTransfer){&prober->slab, memory, bytes, false, false},
                          pinned, error));
    for (size_t i = 0; i < count; i++)
        wrong += words[i] != i * odd;
    if (wrong == 0)
        return STATUS_OK;
    /* The speed of a copy that does not work is no figure to keep. */
    *prober->profile = before;
    return FAIL(error, STATUS_FAILED, "%zu words came back changed", wrong);
}

Status probe_transfers(Prober *prober, Error *error) {
    if (prober->device->info.type == DEVICE_HOST) {
        prober_unsupported(prober, METRIC_UPLOAD);
        prober_unsupported(prober, METRIC_DOWNLOAD);
        return STATUS_OK;
    }
    if (prober->slab.bytes == 0)
        TRY(prober_fill_slab(prober, error));
    size_t bytes = (size_t)exp2(
        floor(log2(fmin(0x1p26, fmin((double)prober->slab.bytes, host_budget() / 4)))));
    void *memory = malloc(bytes);
    if (!memory)
        return FAIL_MEMORY(error);
    Status status = measure_memory(prober, memory, bytes, false, error);
    free(memory);
    TRY(status);
    TRY(buffer_create_pinned(&prober->scope, bytes, &memory, error));
    return measure_memory(prober, memory, bytes, true, error);
}
