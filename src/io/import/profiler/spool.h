/* Puts a file's events in order for analysis/trace/builder.h, whose window cannot span a file that
 * has all its calls before all its kernels. It is an external sort, in a temporary database. */
#ifndef PERFMODEL_IO_IMPORT_PROFILER_SPOOL_H
#define PERFMODEL_IO_IMPORT_PROFILER_SPOOL_H

#include "analysis/trace/choice.h"
#include "analysis/trace/event.h"

#include <sqlite3.h>

enum { SPOOL_DEVICES = 64 };

/* Starts as {0}, but for `choice`. */
typedef struct {
    sqlite3 *database;
    sqlite3_stmt *insert;
    TraceChoice choice;
    size_t count, work_count;
    Text marks; /* the names of a few ranges that were not wanted, for a refusal */
    char devices[SPOOL_DEVICES][TRACE_NAME_SIZE];
} Spool;

/* An event's `id` need only be unique within its process, and is 0 if it has none. `blocking` says
 * of a call that it is not asynchronous. Work that names no device ran on the one of its number. A
 * mark has its name, and is dropped unless it is wanted. */
Status spool_add(Spool *spool, const Event *event, Error *error);
/* It may come before or after the device's events. */
void spool_name_device(Spool *spool, double device, const char *name);
/* Fills a trace that has no kernels yet. */
Status spool_build(Spool *spool, Trace *trace, Error *error);
void spool_free(Spool *spool);

#endif
