/* A turn of a traced loop as tasks on the clocks of model/clocks.h. That gives its critical path,
 * and its time after any change to the tasks. */
#ifndef PERFMODEL_ANALYSIS_TRACE_SCHEDULE_H
#define PERFMODEL_ANALYSIS_TRACE_SCHEDULE_H

#include "analysis/trace/trace.h"
#include "model/split.h"

/* A longer gap at the start of a step, after a wait or before an upload is the host's own work. */
#define HOST_WORK_SECONDS 100e-6

/* A smaller share of a time is what is left of a subtraction. */
#define ROUNDING 1e-6

/* A step of the loop. Its seconds are those of all its `times` in a turn, without tracing. */
typedef struct {
    const LoopStep *step;
    double times;            /* 0 once it is gone */
    double gap, setup;       /* the host's, before the call; the first is without the second */
    double call;             /* the host's; if it blocks, what is left once the work is done */
    double lag, device;      /* the device's */
    bool blocking, computes; /* the second: the gap is the host's own work */
    bool waits;              /* it blocks whenever it comes, even if that is rarely */
    bool detached;           /* it has a queue of its own, and waits for no other */
    double fusable;          /* the share of it that could join the kernel before */
    /* When it ran, in the last turn of schedule_run. */
    double gap_start, call_start, call_end, work_start, work_end;
} StepTask;

typedef struct {
    StepTask tasks[LOOP_MAX_STEPS];
    size_t count;
    /* The clock's turn is `scale` times that of the tasks, and these two more: overhead, and host
     * time that shows only now and then. */
    double scale, unexplained, exposed;
} StepSchedule;

/* The loop's steps are borrowed. */
void schedule_make(const Trace *trace, const Loop *loop, StepSchedule *schedule);
/* A turn in the steady state, by cause along its critical path. Kernels count as CAUSE_COMPUTE. */
Split schedule_run(StepSchedule *schedule);
double schedule_seconds(StepSchedule *schedule);
/* After a run: the most time in a turn that any one device has a kernel running, or also a copy. */
double schedule_busy(const StepSchedule *schedule, bool with_copies);

/* A transfer that was not timed is priced by its bytes. */
double step_device_seconds(const Trace *trace, const LoopStep *step);
/* The host's time before a step and in its call, without tracing, and without any waiting. */
double step_host_seconds(const Trace *trace, const LoopStep *step);
/* The least that so many bytes take to cross; 0 if nothing says. */
double trace_transfer_time(const Trace *trace, Direction direction, double bytes);

#endif
