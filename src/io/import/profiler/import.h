/* What the readers of profilers' files share. A file with a timeline gives events to the spool; one
 * without gives sums, which count only if there are no events. */
#ifndef PERFMODEL_IO_IMPORT_PROFILER_IMPORT_H
#define PERFMODEL_IO_IMPORT_PROFILER_IMPORT_H

#include "analysis/trace/join.h"
#include "io/import/profiler/input.h"
#include "io/import/profiler/spool.h"

/* Starts as {0}. */
typedef struct {
    const char *profiler; /* "Nsight Systems" */
    bool is_hip, lacks_transfers;
    const char *left_out; /* why rows were passed over, in case there are no others */
    Spool spool;
    Trace sums;
    ProfiledLaunches *launches; /* takes those that have counters; may be NULL */
} Import;

/* Sets the kind, direction and `blocking` of a call of CUDA's runtime or driver, or of HIP. False
 * for one that is not followed, such as a query. */
bool import_name_call(Import *import, const char *name, Event *event);
/* From a profiler's words for a copy: "Memcpy DtoH", "[CUDA memcpy Device-to-Host]",
 * "CopyDeviceToHost". */
Direction import_direction(const char *name);

/* `kernel` has the launches, their time, and what else is known; it gets its names here. Kernels
 * of different work sizes are kept apart. */
Status import_sum_kernel(Import *import, const char *name, const char *device, TraceKernel kernel,
                         Error *error);
void import_sum_call(Import *import, const char *name, double count, double seconds);
void import_sum_copy(Import *import, Direction direction, double count, double seconds);
/* Fills an empty trace. Fails if the file showed no use of a device. */
Status import_finish(Import *import, Trace *trace, Error *error);
void import_free(Import *import);

/* The readers. Each names the file in a failure. */
bool chrome_trace_is(const char *start);
Status chrome_trace_read(Input *input, Import *import, Error *error);
Status nsys_sqlite_read(const char *path, Import *import, Error *error);
bool records_are_known(const char *start);
bool records_have_counters(const char *start);
Status records_read(Input *input, Import *import, Error *error);

#endif
