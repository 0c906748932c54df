/* Takes the events out of the record's ring while the program runs, and builds from them. */
#ifndef PERFMODEL_CAPTURE_STREAM_H
#define PERFMODEL_CAPTURE_STREAM_H

#include "analysis/trace/builder.h"
#include "capture/record.h"

/* It must not be moved once it is open. */
typedef struct {
    Record *record;
    TraceChoice choice;
    Text other_marks;
    uint64_t origin, taken;
    uint64_t stalls; /* readings in a row that found the next event unfinished */
    Trace traces[RUNTIME_COUNT];
    Builder *builders[RUNTIME_COUNT];
    Status status;
    Error error;
} Stream;

/* Close it whatever the status. */
Status stream_open(Stream *stream, Record *record, TraceChoice choice, Error *error);
/* Takes what has come. It is a Child's tick, and keeps a failure for stream_finish. */
void stream_read(void *context);
/* Once the program has ended, fills the trace, but for its profile, with that of the runtime which
 * launched more. Fails if it has work, but lacks what was chosen. */
Status stream_finish(Stream *stream, Trace *trace, Error *error);
void stream_close(Stream *stream);

#endif
