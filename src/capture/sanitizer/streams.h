/* Waits for a context's kernels, but never for ever: one may itself be waiting for what the program
 * will do next. Each stream writes to a flag in the host's memory when it gets so far. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_STREAMS_H
#define PERFMODEL_CAPTURE_SANITIZER_STREAMS_H

#include "base/error.h"
#include "capture/sanitizer/api.h"

#include <stdbool.h>

enum { MOST_STREAMS = 1024 };

typedef struct {
    void *handle;
    bool busy, marked; /* it may have work; and all of that is before its mark */
    uint8_t mark;
} WatchedStream;

typedef struct {
    volatile uint32_t *flags;
    WatchedStream items[MOST_STREAMS];
    size_t count;
    bool lost;       /* a stream could not be watched, so no wait succeeds */
    double patience; /* seconds; halved by each wait that fails */
} StreamWatch;

Status streams_start(StreamWatch *watch, CUcontext context, Error *error);
/* Notes that a stream has, or may have, new work. */
void streams_use(StreamWatch *watch, void *handle);
/* Marks each stream that has new work. This must be done before any stream is destroyed or starts
 * to capture a graph, after which it could not be. */
void streams_mark(StreamWatch *watch);
/* Whether the work before each mark has ended. It does not wait. */
bool streams_passed_marks(const StreamWatch *watch);
/* Whether all the work has ended. */
bool streams_wait(StreamWatch *watch);

#endif
