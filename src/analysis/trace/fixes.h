/* The fix for each costly pattern, as a change to a schedule's tasks. */
#ifndef PERFMODEL_ANALYSIS_TRACE_FIXES_H
#define PERFMODEL_ANALYSIS_TRACE_FIXES_H

#include "analysis/trace/advice.h"

/* A schedule that is being changed, and how often it comes in the run. */
typedef struct {
    const Trace *trace;
    StepSchedule schedule;
    double turns;
    double seconds; /* of a turn before any change */
} Revision;

void revision_start(const Trace *trace, const Loop *loop, Revision *revision);
/* Returns how many occurrences it fixed in a turn. The schedule must have tasks. */
double revision_fix(Revision *revision, AdviceKind kind);
/* What a call costs that only queues its work. */
double queuing_seconds(const Trace *trace);

#endif
