/* What profiling and events add inside the driver, where the interposer cannot see it. */
#ifndef PERFMODEL_ANALYSIS_TRACE_EVENT_COST_H
#define PERFMODEL_ANALYSIS_TRACE_EVENT_COST_H

#include "analysis/trace/trace.h"

/* Bits of a way to launch. */
enum { WAY_PROFILED = 1, WAY_EVENT = 2, WAY_WAITED = 4, WAY_COUNT = 8 };

typedef struct {
    double seconds[WAY_COUNT]; /* of one launch of an empty kernel */
    double timer_reading;      /* what an event says that this kernel takes */
} EventCosts;

/* Sets the trace's profiling time, and takes the timer's bias off its kernels. */
void event_costs_apply(const EventCosts *costs, Trace *trace);

typedef enum {
    CUPTI_QUEUED,
    CUPTI_WAITED,
    CUPTI_READ_BACK,
    CUPTI_REPLAYED,
    CUPTI_WAY_COUNT
} CuptiWay;

typedef struct {
    double seconds[CUPTI_WAY_COUNT]; /* that CUPTI adds to a launch and to what follows it */
    double quiet[CUPTI_WAY_COUNT];   /* the same, with no activity records */
    double launch;                   /* a queued launch without CUPTI */
} CuptiCosts;

/* Moves that cost from the time of the calls to the trace's bookkeeping. That of the kernels in
 * graphs becomes its profiling time. Both are as if no call had been quiet. Where the loop has
 * quiet steps, the cost is what makes its step as long as those, less what they still cost. */
void cupti_costs_apply(const CuptiCosts *costs, Trace *trace);

#endif
