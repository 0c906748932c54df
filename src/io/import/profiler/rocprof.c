/* The kernel traces of rocprof, rocprofv2 and rocprofv3, and their statistics. */
#include "io/import/profiler/records.h"

#include "io/table/meaning.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define NANOSECOND 1e-9

enum { NAME, QUEUE, GRID, GROUP = GRID + 3, START = GROUP + 3, END, DISPATCH, AGENT, PROCESS };

/* "Agent 2" is 2. */
static uint64_t number_in(const char *cell) {
    return strtoull(cell + strcspn(cell, "0123456789"), NULL, 10);
}

static const char *const trace_columns[] = {"Kernel_Name",
                                            "Queue_Id|queue-id",
                                            "Grid_Size_X|Grid_Size|grd",
                                            "Grid_Size_Y",
                                            "Grid_Size_Z",
                                            "Workgroup_Size_X|Workgroup_Size|wgr",
                                            "Workgroup_Size_Y",
                                            "Workgroup_Size_Z",
                                            "Start_Timestamp|BeginNs",
                                            "End_Timestamp|EndNs",
                                            "Dispatch_Id",
                                            "Agent_Id|gpu-id|GPU_ID",
                                            "pid"};

typedef struct {
    bool started;
    uint64_t origin, last_start;
    char last_dispatch[24];
} Stamps;

/* They pass 2^53, so they are subtracted as integers. */
static Status read_stamp(const CsvRecord *record, size_t column, uint64_t *stamp, Error *error) {
    const char *text = record->cells[column];
    if (!*record->titles[column])
        return FAIL(error, STATUS_BAD_INPUT,
                    "the kernels have no times; run rocprof with --timestamp on, or rocprofv3 "
                    "with --kernel-trace");
    char *end = NULL;
    errno = 0;
    *stamp = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s is '%.40s', not a whole number of nanoseconds",
                    record->titles[column], text);
    return STATUS_OK;
}

/* Drops the ending of the kernel's descriptor. */
static const char *plain_name(const char *name, char *plain, size_t size) {
    string_copy(plain, size, name);
    if (string_ends_with(plain, ".kd"))
        *strrchr(plain, '.') = '\0';
    else if (string_ends_with(plain, " (.kd)") || string_ends_with(plain, " [clone .kd]"))
        *strrchr(plain, string_ends_with(plain, ")") ? '(' : '[') = '\0';
    return string_trim(plain);
}

static Status take_dispatch(CsvRecord *record, Error *error) {
    Stamps *stamps = record->state;
    uint64_t start = 0, end = 0;
    TRY(read_stamp(record, START, &start, error));
    TRY(read_stamp(record, END, &end, error));
    /* With counters, rocprofv3 repeats a dispatch for each. */
    if (*record->cells[DISPATCH] && strcmp(record->cells[DISPATCH], stamps->last_dispatch) == 0 &&
        start == stamps->last_start)
        return STATUS_OK;
    *stamps = (Stamps){true, stamps->started ? stamps->origin : start, start, ""};
    string_copy(stamps->last_dispatch, sizeof stamps->last_dispatch, record->cells[DISPATCH]);
    char name[4096];
    Event event = {.kind = EVENT_KERNEL,
                   .direction = DIRECTION_COPY,
                   .process = number_in(record->cells[PROCESS]),
                   .queue = number_in(record->cells[QUEUE]) + 1,
                   .gpu = (uint32_t)number_in(record->cells[AGENT]),
                   .start = (double)(int64_t)(start - stamps->origin) * NANOSECOND,
                   .end = (double)(int64_t)(end - stamps->origin) * NANOSECOND,
                   .name = plain_name(record->cells[NAME], name, sizeof name)};
    TRY(record_volume(record, GRID, &event.items, error)); /* in work-items, unlike CUDA's */
    TRY(record_volume(record, GROUP, &event.group_size, error));
    record->import->is_hip = record->import->lacks_transfers = true;
    return spool_add(&record->import->spool, &event, error);
}

const RecordLayout rocprof_trace_layout = {.profiler = "rocprof",
                                           .columns = trace_columns,
                                           .column_count = COUNT_OF(trace_columns),
                                           .required = GRID + 1,
                                           .state_size = sizeof(Stamps),
                                           .name = NAME,
                                           .take = take_dispatch};

enum { STATS_NAME, STATS_CALLS, STATS_TIME, STATS_SHARE };

static const char *const stats_columns[] = {"Name", "Calls", "TotalDurationNs", "Percentage"};

/* A kernel may be called Total too, but does not then take all of the time. */
static bool is_total(const CsvRecord *record) {
    const double all = 99.99;
    double share = 0;
    return record_title_is(record->cells[STATS_NAME], "Total") &&
           (record_parse("", record->cells[STATS_SHARE], false, &share, &(Error){0}) != STATUS_OK ||
            share >= all);
}

/* The runtime's names start with a capital. */
static bool is_among(const char *name, const char *list) {
    return isupper((unsigned char)*name) && word_in(name, list);
}

/* HIP's names for the commands that move data, and rocprofv3's. */
static bool is_copy(const char *name) {
    return string_starts_with(name, "MEMORY_COPY_") ||
           is_among(name, "CopyHostToDevice CopyDeviceToHost CopyDeviceToDevice CopyHostToHost "
                          "CopyHostToDevice2D CopyDeviceToHost2D CopyDeviceToDevice2D FillBuffer "
                          "FillImage ReadImage WriteImage CopyImage CopyImageToBuffer "
                          "CopyBufferToImage MigrateMemObjects SvmMemcpy SvmMemFill");
}

/* A call is a bare name of a library's. RCCL's own kernels have that form too. */
static bool is_call(const char *name) {
    static const char *const prefixes[] = {"__hip", "hsa_",   "hsaKmt", "nccl",
                                           "roctx", "rocDec", "rocJpeg"};
    bool known = string_starts_with(name, "hip") && isupper((unsigned char)name[3]);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        known |= string_starts_with(name, prefixes[i]);
    bool of_rccl = string_starts_with(name, "nccl") && strstr(name, "Kernel");
    return known && !of_rccl && !strpbrk(name, "(<[.:");
}

/* The sums of whole domains, the runtime's own events, and ranges, which have any name that the
 * program gave them and so are known by their file's. */
static bool is_other(const char *name, const char *path) {
    const char *file = strrchr(path, '/') ? strrchr(path, '/') : path;
    bool in_capitals = !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")];
    return (in_capitals && (string_ends_with(name, "_API") || string_starts_with(name, "MEMORY_") ||
                            string_starts_with(name, "SCRATCH_MEMORY"))) ||
           is_among(name, "KERNEL_DISPATCH COUNTER_COLLECTION Marker InternalMarker Barrier "
                          "StreamWait StreamWrite") ||
           strstr(file, "_api_stats.") || strstr(file, "domain_stats.") ||
           strstr(file, "roctx_stats.");
}

/* All statistics have the same columns, whatever they are of. */
static Status take_statistic(CsvRecord *record, Error *error) {
    Import *import = record->import;
    TraceKernel kernel = {0};
    double *count = &kernel.values[FIELD_LAUNCHES], *seconds = &kernel.values[FIELD_DEVICE_TIME];
    char plain[4096];
    const char *name = record->cells[STATS_NAME];
    import->is_hip = true;
    if (is_total(record))
        return STATUS_OK;
    TRY(record_count(record, STATS_CALLS, count, error));
    TRY(record_quantity(record, STATS_TIME, UNIT_SECONDS, "ns", seconds, error));
    if (is_copy(name)) {
        import_sum_copy(import, import_direction(name), *count, *seconds);
        return STATUS_OK;
    }
    if (!is_call(name) && !is_other(name, record->path))
        return import_sum_kernel(import, plain_name(name, plain, sizeof plain), "", kernel, error);
    import_sum_call(import, name, *count, *seconds);
    import->left_out = "of rocprof's statistics, give those of kernels, copies or HIP's calls";
    return STATUS_OK;
}

const RecordLayout rocprof_stats_layout = {.profiler = "rocprof",
                                           .columns = stats_columns,
                                           .column_count = COUNT_OF(stats_columns),
                                           .required = STATS_TIME + 1,
                                           .name = STATS_NAME,
                                           .take = take_statistic};
