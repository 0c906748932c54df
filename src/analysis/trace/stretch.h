/* A stretch of one thread's or process's commands, and where it is cut into turns of a loop. */
#ifndef PERFMODEL_ANALYSIS_TRACE_STRETCH_H
#define PERFMODEL_ANALYSIS_TRACE_STRETCH_H

#include "analysis/trace/event.h"
#include "analysis/trace/repeats.h"
#include "analysis/trace/trace.h"

enum { STRETCH_MOST = 1 << 18, STRETCH_SYMBOLS = ACTION_COUNT * TRACE_MAX_KERNELS };

/* A command, with what the search for a loop needs of it. */
typedef struct {
    double start, end;           /* of the call; NaN if there was none */
    double work_start, work_end; /* NaN if the work was not timed */
    float setup, allocations;    /* since the command before */
    float device;                /* its time, or else its kernel's mean */
    float items, group_size, bytes;
    /* An Action, and above it a kernel's row, or whether a transfer is large. */
    uint32_t symbol;
    uint32_t process, thread, queue; /* hashes; a wait for all queues has the queue 0 */
    uint32_t gpu, group;
    uint8_t kind, watch; /* an EventKind, and a WatchLevel */
    bool blocking, replayed, pageable, partial;
} Noted;

static inline Action symbol_action(uint32_t symbol) {
    return (Action)(symbol % ACTION_COUNT);
}

typedef struct {
    uint32_t first, end;
    double start; /* of its mark; NaN if it has none */
} TurnSpan;

typedef struct {
    const Noted *commands;
    size_t count;
    Symbols symbols; /* weighed by the kernels' time, or by the command if there is no kernel */
    double steps;    /* that the user says there are, or 0 */
} CommandStretch;

/* How a loop's turns are told apart: each `group` occurrences of `anchor` start one. */
typedef struct {
    uint32_t anchor, group;
    bool varies;        /* its turns have the same symbols, but not as many of each */
    uint64_t signature; /* of a usual turn; 0 if there is no loop */
} LoopKey;

/* The turns ascend. There is room for one for each command. */
typedef struct {
    LoopKey key;
    TurnSpan *turns;
    size_t count;
    bool has_gaps; /* much of the work lies between the turns */
} Cuts;

/* Cuts at the outermost loop that has five turns and most of the work; failing that, at the one
 * with the most work. A loop with clearly fewer turns than the user's steps yields to one inside
 * it. `known` is the loop of an earlier stretch, which is tried first. There may be no turn. */
Status stretch_cut(const CommandStretch *stretch, LoopKey known, Cuts *cuts, Error *error);
/* Fills an empty loop with the typical turn. There is at least one. */
Status stretch_average(const CommandStretch *stretch, const Cuts *cuts, const Trace *trace,
                       Loop *loop, Error *error);
/* Sets the means from MEAN_GPU on, for the step that the command is the typical occurrence of.
 * `queues` numbers the loop's queues, and starts as {0}. */
typedef struct {
    uint32_t hashes[LOOP_MAX_STEPS];
    size_t count;
} QueueNumbers;
void stretch_place(const CommandStretch *stretch, size_t command, QueueNumbers *queues,
                   LoopStep *step);

#endif
