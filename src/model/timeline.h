/* The one rule of time, in a model and in a trace. The host, each queue and each engine of a device
 * has a clock. A piece of work starts when the last of the clocks that it needs is free, and moves
 * on those that it occupies. Each clock keeps the causes along its own critical path, so time that
 * is hidden behind other work is never counted.
 *
 * A step only adds to clocks or takes the latest of some, so an operation is a matrix in max-plus
 * algebra: the longest path from each clock before it to each clock after it. Repeats are powers of
 * that matrix, and the steady state is its maximum cycle mean. */
#ifndef PERFMODEL_MODEL_TIMELINE_H
#define PERFMODEL_MODEL_TIMELINE_H

#include "model/split.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bit i stands for clock i. The host's is the first. */
typedef uint64_t ClockSet;
#define CLOCK_BIT(index) ((ClockSet)1 << (index))
enum { CLOCK_HOST, CLOCKS_MOST = 64 };

typedef struct {
    Split path;
    bool reached; /* false is minus infinity: no path leads here */
} PathClock;

enum { TIMELINE_MAX_CLOCKS = 21 };

/* Only the first rows * count paths are in use, so begin one with a timeline_start function. */
typedef struct {
    size_t count;       /* of clocks, with the host's */
    size_t rows;        /* as many, or only that of the host */
    double last_kernel; /* the seconds of the last step, if that was a kernel */
    double owed;        /* seconds of the host's own work that the next step comes after */
    bool interrupted;   /* the host has waited or computed, which ends a graph */
    bool in_graph;      /* a graph has been started since then */
    PathClock paths[TIMELINE_MAX_CLOCKS * TIMELINE_MAX_CLOCKS]; /* a row for each starting clock */
} Timeline;

/* With no steps yet. */
void timeline_start(Timeline *timeline, size_t clocks);
/* The same from an idle device, with CLOCKS_MOST clocks. It takes steps, but has no powers. */
void timeline_start_idle(Timeline *timeline);
/* The critical path from an idle device to the latest of those clocks. */
Split timeline_path(const Timeline *timeline, ClockSet clocks);
/* Later work on that one clock does not wait for what it holds. */
void timeline_forget(Timeline *timeline, ClockSet clock);
/* Queues work `times` times: each costs the host `submit` seconds, and then holds `occupied`. */
void timeline_launch(Timeline *timeline, ClockSet occupied, double submit, const Split *work,
                     double times);
/* The last kernel goes on past a barrier, `times` times. */
void timeline_continue(Timeline *timeline, ClockSet occupied, const Split *phase, double times);
/* Later work on `waiting` follows all that is on `awaited` so far. The host goes on. */
void timeline_order(Timeline *timeline, ClockSet awaited, ClockSet waiting);
/* The host waits for those clocks, and all of them then spend `cost`. */
void timeline_join(Timeline *timeline, ClockSet joined, const Split *cost);
/* Starts a graph, at a cost to the host, unless one is under way. */
void timeline_start_graph(Timeline *timeline, double seconds);
/* The host works for so long. Before work that repeats, the time is spread over its launches. */
void timeline_host(Timeline *timeline, double seconds);
/* The host works for so long, here and outside any graph. */
void timeline_compute(Timeline *timeline, double seconds);
/* Ends the host's work, where no step follows it. */
void timeline_settle(Timeline *timeline);

/* These take settled timelines with all their rows. */

/* Adds `times` passes of `body`, which has the same clocks. A fraction of a pass gives the mean of
 * taking it and leaving it. */
void timeline_repeat(Timeline *timeline, const Timeline *body, double times);
/* So many operations, from an idle device to the end of their last step. */
Split timeline_run(const Timeline *timeline, double operations);
/* What each further operation adds in the long run. */
Split timeline_cycle(const Timeline *timeline);

#endif
