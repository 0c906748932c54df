/* Where a trace's time went, and what its habits cost. Pure arithmetic on the trace. */
#ifndef PERFMODEL_ANALYSIS_TRACE_ANALYSIS_H
#define PERFMODEL_ANALYSIS_TRACE_ANALYSIS_H

#include "analysis/trace/trace.h"
#include "model/split.h"

typedef enum { PART_SETUP, PART_DEVICE, PART_OVERHEAD, PART_TRANSFER, PART_HOST, PART_COUNT } Part;

typedef enum {
    HABIT_WAIT,
    HABIT_READBACK,
    HABIT_KERNEL,
    HABIT_BUFFER,
    HABIT_BUILD,
    HABIT_TINY,
    HABIT_FUSE,
    HABIT_GRAPH,
    HABIT_COUNT
} HabitKind;

typedef struct {
    const char *name, *title;
} PartInfo;

typedef struct {
    const char *name, *title, *cure;
    double least; /* times that it must occur to be a habit */
} HabitInfo;

extern const PartInfo part_info[PART_COUNT];
extern const HabitInfo habit_info[HABIT_COUNT];

typedef struct {
    HabitKind kind;
    double count;
    double saving; /* if it alone is removed; NaN if the profile lacks a figure for it */
} Habit;

/* A turn of the main loop; all 0 if there is none. Here the device's work comes first, and the
 * other parts share the time in which it is idle. */
typedef struct {
    double seconds, parts[PART_COUNT];
    Part largest;
} Turn;

/* All times are as they would be without tracing. */
typedef struct {
    double seconds, parts[PART_COUNT]; /* the parts add up to the seconds */
    Part largest;
    Turn turn;
    double slowdown;           /* what tracing added */
    double active;             /* from the first launch to the last wait; may be 0 */
    double device_busy;        /* including what the host did not wait for */
    double overlap;            /* turns time added over threads into wall time */
    double setup_overlap;      /* the same for set-up */
    double profiling;          /* the driver's part of the slow-down, for each launch */
    Habit habits[HABIT_COUNT]; /* those found, the largest saving first */
    size_t habit_count;
    double combined_saving; /* if all are removed */
} Analysis;

Analysis trace_analyse(const Trace *trace);
/* Its second half: fills the habits and the combined saving, once the parts are known. */
void habits_find(const Trace *trace, Analysis *analysis);

Turn turn_analyse(const Trace *trace);
/* What a turn would take with its scalars kept on the device, and with that and as a graph. */
double turn_without_readbacks(const Trace *trace);
double turn_as_graph(const Trace *trace);
/* A transfer that was not timed is priced by its bytes. */
double step_device_seconds(const Trace *trace, const LoopStep *step);
bool step_is_blocking(const LoopStep *step);
bool step_is_readback(const LoopStep *step);
/* The host's time before a step and in its call, without tracing, and without any waiting. */
double step_host_seconds(const Trace *trace, const LoopStep *step);

typedef struct {
    bool shorter_than_launch, too_small;
    Cause limiter;             /* CAUSE_COUNT if the trace does not show it */
    bool compute_or_scattered; /* it is far slower than streaming, for one of those two causes */
} KernelVerdict;

KernelVerdict kernel_verdict(const Trace *trace, const TraceKernel *kernel);
/* "" if it is not known. */
const char *verdict_limiter(KernelVerdict verdict);
/* "short", "small", both or neither. */
const char *verdict_flags(KernelVerdict verdict);
/* False for a kernel that ran on another device than the trace's main one. */
bool kernel_has_profile(const Trace *trace, const TraceKernel *kernel);
/* The least that so many bytes take to cross; 0 if nothing says. */
double trace_transfer_time(const Trace *trace, Direction direction, double bytes);
/* Transfers that were not timed are `priced` at that least time. Where it outweighs the launches,
 * they also get what is left of the time that the host `waited` beyond the kernels'. */
double trace_transfer_share(const Trace *trace, double priced, double waited, double launches);

#endif
