/* Traces as files. Both layouts hold the record and the device's profile, which are read back,
 * and the analysis, which is for other readers and is worked out afresh. */
#ifndef PERFMODEL_IO_TRACE_TRACE_FILE_H
#define PERFMODEL_IO_TRACE_TRACE_FILE_H

#include "analysis/trace/choice.h"

enum { TRACE_MAX_FILE_BYTES = 10000000 };

/* Whether text that starts so is a trace, in either layout and any version. */
bool trace_text_is(const char *text);
/* The same of a regular file, by its start. It never reads standard input or a pipe. */
bool trace_path_is(const char *path);
/* Whether a regular file is another profiler's. */
bool trace_path_is_imported(const char *path);
/* These fill an empty trace, which is the caller's to free whatever the status. The second also
 * reads other profilers' files. */
Status trace_parse(const char *source, const char *text, Trace *trace, Error *error);
Status trace_read(const char *path, TraceChoice choice, Trace *trace, Error *error);

void trace_format(const Trace *trace, bool json, Text *text);

#endif
