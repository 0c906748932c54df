/* The loop that holds a program's work, as one typical step of it. */
#ifndef PERFMODEL_ANALYSIS_TRACE_LOOP_H
#define PERFMODEL_ANALYSIS_TRACE_LOOP_H

#include "analysis/trace/counted.h"

#include <stddef.h>
#include <stdint.h>

enum { TRACE_NAME_SIZE = 256, LOOP_LONGEST_TURN = 1024, LOOP_MAX_STEPS = 1536, LOOP_MAX_INNER = 3 };

/* A loop lies around another if that has this many times its turns. */
#define NESTED 1.5

/* The transfers are in the order of Direction. */
typedef enum {
    ACTION_READ,
    ACTION_WRITE,
    ACTION_COPY,
    ACTION_KERNEL,
    ACTION_GRAPH,
    ACTION_WAIT,
    ACTION_COUNT
} Action;

/* The means for one occurrence, as traced. What is not known is 0. */
typedef enum {
    MEAN_TIMES,  /* occurrences in a turn */
    MEAN_GAP,    /* host time since the step before; with UNSEEN_CALLS, the device's idle time */
    MEAN_SETUP,  /* the part of the gap that went on allocations and builds */
    MEAN_CALL,   /* host time in the call; with UNSEEN_CALLS, the device's time */
    MEAN_DEVICE, /* its own time on the device, whatever ran beside it */
    MEAN_LAG,    /* from the end of the work before it in its queue, where it was waiting there */
    MEAN_ITEMS,
    MEAN_GROUP_SIZE,
    MEAN_BYTES,       /* moved, or in a kernel's buffers */
    MEAN_ALLOCATIONS, /* in the gap */
    MEAN_BLOCKING,    /* 1 if the host waits in it */
    MEAN_REPLAYED,    /* 1 if it is in a graph */
    MEAN_PAGEABLE,    /* 1 if the host's memory is known not to be pinned */
    /* The rest are those of one typical turn, and are whole numbers. */
    MEAN_GPU,
    MEAN_QUEUE,   /* from 1. A wait with none is for all queues. */
    MEAN_AFTER,   /* another queue, for whose work it was seen to wait */
    MEAN_ROTATES, /* 1 if it is in another queue in each turn */
    MEAN_BESIDE,  /* 1 for a kernel that runs beside another */
    MEAN_PARTIAL, /* 1 for a wait that is only for the work of an earlier turn */
    MEAN_COUNT
} Mean;

typedef struct {
    Action action;
    char name[TRACE_NAME_SIZE]; /* of a kernel */
    double means[MEAN_COUNT];
    CountedWork counted; /* of one occurrence of a kernel */
    uint32_t group;      /* of launch_groups.h, while the trace is built */
} LoopStep;

typedef enum { INNER_PASSES, INNER_KERNELS, INNER_DEVICE_TIME, INNER_COUNT } InnerField;

/* A loop within a turn. The kernels are those of one pass, and the time is of all passes. */
typedef struct {
    char name[TRACE_NAME_SIZE]; /* of its longest kernel */
    double values[INNER_COUNT];
} InnerLoop;

/* Starts as {0}, which is no loop. */
typedef struct {
    double turns;
    double
        seconds; /* from one turn to the next, by the clock and as traced; 0 if it is not known */
    /* From the start of one turn to the next on the host's clock, in recorded turns and in quiet
     * ones; 0 if there are too few. They are not saved. */
    double recorded_seconds, quiet_seconds;
    double lanes; /* threads or processes that were at work together; the loop is that of one */
    char mark[TRACE_NAME_SIZE]; /* the range that a turn is; "" if the loop was found unmarked */
    /* The first `length` are the turn, in order. The others come in some turns only, as a test for
     * convergence does. */
    LoopStep *steps;
    size_t length, step_count, capacity;
    InnerLoop inner[LOOP_MAX_INNER]; /* the longest first */
    size_t inner_count;
} Loop;

/* As in files. */
extern const char *const action_names[ACTION_COUNT], *const mean_names[MEAN_COUNT];
extern const char *const inner_names[INNER_COUNT];

/* The sum of a mean over one turn. */
double loop_sum(const Loop *loop, Mean mean);
/* How often a turn has this action. */
double loop_count(const Loop *loop, Action action);
/* The time of a turn's kernels, added up. */
double loop_kernel_seconds(const Loop *loop);
/* If the loop lies inside one of so many steps, makes a turn one of those. 0 leaves it as it is. */
void loop_recut(Loop *loop, double steps);
bool step_is_blocking(const LoopStep *step);
/* Whether it moves more than SMALL_TRANSFER_BYTES to or from the host. */
bool step_is_large_transfer(const LoopStep *step);
bool step_is_readback(const LoopStep *step);
void loop_free(Loop *loop);

#endif
