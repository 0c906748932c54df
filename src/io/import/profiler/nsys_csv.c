/* The reports cuda_gpu_trace, cuda_gpu_kern_sum and cuda_api_sum of `nsys stats --format csv`. */
#include "io/import/profiler/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    START,
    DURATION,
    NAME,
    ID,
    GRID,
    BLOCK = GRID + 3,
    BYTES = BLOCK + 3,
    THROUGHPUT,
    DEVICE,
    STREAM,
    SOURCE_KIND,
    TARGET_KIND
};

static const char *const trace_columns[] = {
    "Start", "Duration", "Name",  "CorrId",          "GrdX",   "GrdY", "GrdZ",     "BlkX",
    "BlkY",  "BlkZ",     "Bytes", "Throughput|Thru", "Device", "Strm", "SrcMemKd", "DstMemKd"};

/* Sizes are rounded to the kilobyte, so a smaller one is worked out from its rate. */
static Status read_bytes(const CsvRecord *record, double seconds, double *bytes, Error *error) {
    double rate = 0;
    if (record_has(record, BYTES))
        TRY(record_quantity(record, BYTES, UNIT_BYTES, "B", bytes, error));
    if (*bytes == 0 && record_has(record, THROUGHPUT)) {
        TRY(record_quantity(record, THROUGHPUT, UNIT_BYTES_PER_SECOND, "MB/s", &rate, error));
        *bytes = round(rate * seconds);
    }
    return STATUS_OK;
}

static Status take_work(CsvRecord *record, Error *error) {
    const char *name = record->cells[NAME];
    bool is_copy = string_starts_with(name, "[CUDA") && string_contains(name, "mem");
    char device[TRACE_NAME_SIZE];
    string_copy(device, sizeof device, record->cells[DEVICE]);
    char *index = strrchr(device, '('); /* "NVIDIA L40S (0)" */
    if (index)
        *index = '\0';
    Event event = {.kind = is_copy ? EVENT_COPY : EVENT_KERNEL,
                   .direction = is_copy ? import_direction(name) : DIRECTION_COPY,
                   .pageable = strcmp(record->cells[SOURCE_KIND], "Pageable") == 0 ||
                               strcmp(record->cells[TARGET_KIND], "Pageable") == 0,
                   .queue = string_hash(record->cells[STREAM], strlen(record->cells[STREAM])) |
                            1ULL << 32,
                   .gpu = index ? (uint32_t)strtoul(index + 1, NULL, 10) : 0,
                   .name = name,
                   .device = string_trim(device)};
    double seconds = 0, blocks = 0;
    TRY(record_quantity(record, START, UNIT_SECONDS, "ns", &event.start, error));
    TRY(record_quantity(record, DURATION, UNIT_SECONDS, "ns", &seconds, error));
    TRY(record_volume(record, GRID, &blocks, error));
    TRY(record_volume(record, BLOCK, &event.group_size, error));
    TRY(read_bytes(record, seconds, &event.bytes, error));
    event.end = event.start + seconds;
    event.items = blocks * event.group_size;
    return spool_add(&record->import->spool, &event, error);
}

const RecordLayout nsys_trace_layout = {.profiler = "Nsight Systems",
                                        .columns = trace_columns,
                                        .column_count = COUNT_OF(trace_columns),
                                        .required = GRID + 1,
                                        .name = NAME,
                                        .take = take_work};

enum { SUM_TIME, SUM_COUNT, SUM_NAME, SUM_SHARE, SUM_COLUMNS, SUM_SOURCE = SUM_COLUMNS };

static const char *const kernel_columns[] = {"Total Time", "Instances", "Name", "Time(%)",
                                             "Source"};
static const char *const call_columns[] = {"Total Time", "Num Calls|Calls", "Name", "Time(%)"};

static Status read_sum(const CsvRecord *record, double *count, double *seconds, Error *error) {
    TRY(record_count(record, SUM_COUNT, count, error));
    return record_quantity(record, SUM_TIME, UNIT_SECONDS, "ns", seconds, error);
}

static Status take_kernel(CsvRecord *record, Error *error) {
    TraceKernel kernel = {0};
    /* The summary of MPI's calls has the same columns, and this one more. */
    if (*record->titles[SUM_SOURCE])
        return STATUS_OK;
    TRY(read_sum(record, &kernel.values[FIELD_LAUNCHES], &kernel.values[FIELD_DEVICE_TIME], error));
    return import_sum_kernel(record->import, record->cells[SUM_NAME], "", kernel, error);
}

static Status take_call(CsvRecord *record, Error *error) {
    double count = 0, seconds = 0;
    TRY(read_sum(record, &count, &seconds, error));
    import_sum_call(record->import, record->cells[SUM_NAME], count, seconds);
    return STATUS_OK;
}

const RecordLayout nsys_kernels_layout = {.profiler = "Nsight Systems",
                                          .columns = kernel_columns,
                                          .column_count = COUNT_OF(kernel_columns),
                                          .required = SUM_COLUMNS,
                                          .name = SUM_NAME,
                                          .take = take_kernel};

const RecordLayout nsys_calls_layout = {.profiler = "Nsight Systems",
                                        .columns = call_columns,
                                        .column_count = SUM_COLUMNS,
                                        .required = SUM_COLUMNS,
                                        .name = SUM_NAME,
                                        .take = take_call};
