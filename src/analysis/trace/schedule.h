/* A pass of a traced loop as tasks, timed by model/timeline.h. That gives its critical path,
 * and its time after any change to the tasks. */
#ifndef PERFMODEL_ANALYSIS_TRACE_SCHEDULE_H
#define PERFMODEL_ANALYSIS_TRACE_SCHEDULE_H

#include "analysis/task.h"
#include "analysis/trace/trace.h"
#include "model/split.h"

/* A longer gap at the start of a step, after a wait or before an upload is the host's own work. */
#define HOST_WORK_SECONDS 100e-6

/* A smaller share of a time is what is left of a subtraction. */
#define ROUNDING 1e-6

typedef struct {
    StepTask tasks[LOOP_MAX_STEPS];
    size_t count;
    /* The clock's pass is `scale` times that of the tasks, and these two more: overhead, and host
     * time that shows only now and then. */
    double scale, unexplained, exposed;
} StepSchedule;

/* The loop's steps are borrowed. */
void schedule_make(const Trace *trace, const Loop *loop, StepSchedule *schedule);
/* A pass in the steady state, by cause along its critical path. Kernels count as CAUSE_COMPUTE. */
Split schedule_run(StepSchedule *schedule);
double schedule_seconds(StepSchedule *schedule);
/* After a run: the most time in a pass that any one device has a kernel running, or also a copy. */
double schedule_busy(const StepSchedule *schedule, bool with_copies);

/* A transfer that was not timed is priced by its bytes. */
double step_device_seconds(const Trace *trace, const LoopStep *step);
/* The host's time before a step and in its call, without tracing, and without any waiting. */
double step_host_seconds(const Trace *trace, const LoopStep *step);
/* The least that so many bytes take to cross; 0 if nothing says. */
double trace_transfer_time(const Trace *trace, Direction direction, double bytes);

#endif
