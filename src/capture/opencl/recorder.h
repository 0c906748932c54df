/* Times calls, and tells of them in the shared record. Everything here is safe in any thread. */
#ifndef PERFMODEL_CAPTURE_OPENCL_RECORDER_H
#define PERFMODEL_CAPTURE_OPENCL_RECORDER_H

#include "capture/opencl/dispatch.h"
#include "capture/writer.h"

/* The shared file, or a private stand-in if there is none. */
Record *record(void);
bool record_is_shared(void);

static inline RecordCensus *census(void) {
    return &record()->census[RUNTIME_OPENCL];
}

/* A hook calls call_enter, then call_start if it had work to do first, then the real function,
 * call_stop, call_tell and call_leave. What lies outside start and stop is the cost of tracing. */
typedef struct {
    uint64_t id, entered, started, stopped;
    bool nested;
} Call;

Call call_enter(void);
void call_start(Call *call);
/* Returns whether the call succeeded and is to be counted. One made from inside another is not. */
bool call_stop(Call *call, bool succeeded);
/* Gives the event the call's id and times. */
void call_tell(const Call *call, RecordEvent event);
void call_leave(const Call *call);
/* Stops, tells of and leaves a call of set-up that has nothing else to record. */
void call_end(Call *call, bool succeeded, EventKind kind);

#endif
