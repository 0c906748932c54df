/* One thing that a program did, as any tracer or profiler tells it. */
#ifndef PERFMODEL_ANALYSIS_TRACE_EVENT_H
#define PERFMODEL_ANALYSIS_TRACE_EVENT_H

#include "analysis/trace/counted.h"
#include "analysis/trace/totals.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    /* Calls, timed on the host. */
    EVENT_LAUNCH,
    EVENT_GRAPH, /* launches many kernels and copies, which all have its id */
    EVENT_TRANSFER,
    EVENT_WAIT,
    EVENT_FLUSH, /* hands what is queued to the device */
    /* Calls of set-up. */
    EVENT_ALLOCATE,
    EVENT_RELEASE,
    EVENT_BUILD,       /* compiles or loads kernels */
    EVENT_PROGRAM,     /* a build that failed, or the release of one */
    EVENT_MAKE_KERNEL, /* `items` is how many */
    EVENT_DROP_KERNEL,
    EVENT_MAKE_QUEUE,
    EVENT_CONTEXT, /* any other set-up */
    /* Work, timed on the device. */
    EVENT_KERNEL,
    EVENT_COPY, /* in any direction; a fill is a copy within the device */
    /* A word among a launch's arguments that may point into an allocation. It has no times. */
    EVENT_ARGUMENT,
    /* One count of a launch's work: `address` is its Counted, `items` its CountSource, and `bytes`
     * its value. It has no times either. */
    EVENT_COUNTED,
    /* A range that the program has named, and that stands for one of its steps. */
    EVENT_MARK,
    EVENT_KIND_COUNT
} EventKind;

static inline bool event_is_setup(EventKind kind) {
    return kind >= EVENT_ALLOCATE && kind <= EVENT_CONTEXT;
}

/* Whether it only adds to the facts of its call. */
static inline bool event_is_remark(EventKind kind) {
    return kind == EVENT_ARGUMENT || kind == EVENT_COUNTED;
}

static inline bool event_is_work(EventKind kind) {
    return kind == EVENT_KERNEL || kind == EVENT_COPY;
}

/* How closely a tracer watched a call. */
typedef enum {
    WATCH_RECORDED,
    /* Its work was not recorded, so that the host would run as if untraced. The work is that of an
     * earlier call with its signature. Work that is marked so is not to be trusted, and makes its
     * call quiet. */
    WATCH_QUIET,
    /* It was held up so that its work could be counted. Work that is not recorded is as above. */
    WATCH_COUNTED,
    WATCH_COUNT
} WatchLevel;

/* What is not known is left 0. A call and its work may each give a part of the facts; where both
 * give one, the work's counts. */
typedef struct {
    EventKind kind;
    Direction direction;
    WatchLevel watch;
    bool blocking; /* the transfer's call returned only when it was done */
    bool pageable; /* the host's memory in the transfer is not pinned */
    bool partial;  /* the wait left work in its queue */
    /* Shared by a call and its work, and rising with the calls: a profiler's correlation id. A
     * source that has none numbers its events. */
    uint64_t id;
    uint64_t process, thread;
    /* Any number that tells the process's queues on a device apart. A call that has one has its
     * `gpu` too; a wait without one is for all that its thread has queued. */
    uint64_t queue;
    uint32_t gpu; /* the device's number, from 0 */
    /* Of an allocation, a release or an argument. Of a build or a new kernel, any number that is
     * the same when the same thing is made again. Of a call that brings work, its signature: any
     * number that is the same when it brings the same work. */
    uint64_t address;
    double start, end; /* seconds; subtract a first stamp beforehand, to keep the nanoseconds */
    double weight;     /* the launches that this work stands for, if the source times only some */
    double items, group_size; /* threads in the grid, and in a block */
    double bytes;             /* moved or allocated, or in a kernel's buffers */
    /* A kernel's; mangled or not. They are borrowed for the call that takes the event. */
    const char *name, *device;
} Event;

/* PyTorch's profiler names each step so, and the user need not. */
#define PROFILER_STEP_MARK "ProfilerStep"

/* What may stand between a range's name and its number. */
#define MARK_JOINTS "#_-:= "

/* Whether a range has the wanted name, perhaps with a number after it: "step", "step#3", "step 3".
 */
static inline bool mark_is_named(const char *name, const char *wanted) {
    size_t length = strlen(wanted);
    if (strncmp(name, wanted, length) != 0)
        return false;
    size_t joint = strspn(name + length, MARK_JOINTS);
    const char *number = name + length + joint;
    return !name[length] || (joint > 0 && *number && !number[strspn(number, "0123456789")]);
}

#endif
