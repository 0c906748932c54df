/* The steps of a model or of a traced loop, in the one form that fixes.h changes. */
#ifndef PERFMODEL_ANALYSIS_TASK_H
#define PERFMODEL_ANALYSIS_TASK_H

#include "analysis/trace/loop.h"
#include "model/step.h"

/* A trace fills in the seconds, which are those of all its `times` and without tracing. A model
 * leaves them 0, since its times follow from the size and the device. */
typedef struct {
    const LoopStep *step; /* that was traced; NULL in a model */
    StepKind kind;        /* a copy within the device is a message, and a graph's launch computes */
    double times;         /* 0 once it is gone */
    double queue;         /* from 1; 0 if it is not known */
    double bytes;         /* of one transfer */
    double replayed;      /* the share of it that is in a graph */
    double fusable;       /* the share of it that could join the kernel before */
    bool large, small;    /* a transfer of arrays, or of a few values outside any graph */
    bool pageable;
    bool blocking;
    bool waits;         /* it blocks whenever it comes, even if that is rarely */
    bool computes;      /* the gap is the host's own work */
    bool needed;        /* later steps are known to need what it reads back */
    bool detached;      /* it is queued apart from the kernels */
    double gap, setup;  /* the host's, before the call; the first is without the second */
    double call;        /* the host's; if it blocks, what is left once the work is done */
    double lag, device; /* the device's */
    /* When it ran, in the last pass of schedule_run. */
    double gap_start, call_start, call_end, work_start, work_end;
} StepTask;

#endif
