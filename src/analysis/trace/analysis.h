/* Where a trace's time went, and what could be saved. Pure arithmetic on the trace. */
#ifndef PERFMODEL_ANALYSIS_TRACE_ANALYSIS_H
#define PERFMODEL_ANALYSIS_TRACE_ANALYSIS_H

#include "analysis/trace/advice.h"
#include "analysis/trace/verdict.h"

typedef enum { PART_SETUP, PART_DEVICE, PART_OVERHEAD, PART_TRANSFER, PART_HOST, PART_COUNT } Part;

typedef struct {
    const char *name, *title;
} PartInfo;

extern const PartInfo part_info[PART_COUNT];

/* A turn of the main loop, split along its critical path; all 0 if there is none. */
typedef struct {
    double seconds, parts[PART_COUNT];
    Part largest;
    double busy, kernels; /* the seconds in which the busiest device has any work, and a kernel */
} StepSplit;

/* All times are as they would be without tracing. */
typedef struct {
    double seconds, parts[PART_COUNT]; /* the parts add up to the seconds */
    Part largest;
    StepSplit step;
    double slowdown;    /* what tracing added */
    double active;      /* from the first launch to the last wait; may be 0 */
    double device_busy; /* all kernels' time, including what is hidden */
    double overlap;     /* turns time added over threads into wall time */
    AdviceList advice;
} Analysis;

Analysis trace_analyse(const Trace *trace);
StepSplit step_analyse(const Trace *trace);

#endif
