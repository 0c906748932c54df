#include "capture/opencl/recorder.h"

#include <errno.h>
#include <pthread.h>

static Record stand_in;
static Record *_Atomic attached;
static atomic_bool process_counted;
static _Thread_local bool thread_counted;
static _Thread_local int depth;

static void become_child(void) {
    process_counted = thread_counted = false;
}

static void attach(void) {
    int saved = errno;
    Record *shared = record_map();
    attached = shared ? shared : &stand_in;
    attached->census[RUNTIME_OPENCL].loads++;
    pthread_atfork(NULL, NULL, become_child);
    errno = saved;
}

Record *record(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!attached)
        pthread_once(&once, attach);
    return attached;
}

/* Attaches before the program can change its environment. */
__attribute__((constructor)) static void attach_at_start(void) {
    record();
}

bool record_is_shared(void) {
    return record() != &stand_in;
}

Call call_enter(void) {
    if (!thread_counted) {
        thread_counted = true;
        census()->threads++;
        census()->processes += !atomic_exchange(&process_counted, true);
    }
    Call call = {.nested = depth++ > 0, .id = record_next_id(record())};
    call.entered = call.started = record_clock();
    return call;
}

void call_start(Call *call) {
    call->started = record_clock();
}

bool call_stop(Call *call, bool succeeded) {
    call->stopped = record_clock();
    if (!succeeded && !call->nested)
        census()->failed_calls++;
    return succeeded && !call->nested;
}

void call_tell(const Call *call, RecordEvent event) {
    if (call->nested || !record_is_shared())
        return;
    event.runtime = RUNTIME_OPENCL;
    event.id = call->id;
    event.start = call->started;
    event.end = call->stopped;
    record_put(record(), event);
}

void call_leave(const Call *call) {
    depth--;
    if (!call->nested)
        census()->bookkeeping_time +=
            record_clock() - call->entered - (call->stopped - call->started);
}

void call_end(Call *call, bool succeeded, EventKind kind) {
    bool counted = call_stop(call, succeeded);
    call_tell(call, (RecordEvent){.kind = counted ? (uint8_t)kind : EVENT_CONTEXT});
    call_leave(call);
}
