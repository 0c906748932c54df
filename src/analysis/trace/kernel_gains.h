/* What the counts say that a kernel could gain, priced on the step's schedule. */
#ifndef PERFMODEL_ANALYSIS_TRACE_KERNEL_GAINS_H
#define PERFMODEL_ANALYSIS_TRACE_KERNEL_GAINS_H

#include "analysis/trace/trace.h"

/* {0} is none. The times are those in one step; without a loop, in the run. */
typedef struct {
    const char *name;     /* of the kernel, or of a chain's first; the trace's */
    double kernels;       /* in the chain */
    double before, after; /* the kernels' own time */
    double bytes;         /* of traffic that is saved */
    double saving;        /* of the step, or else of the kernels' time */
} KernelGain;

/* Of the kernels that are far from their roofs, the one that would gain most there. */
KernelGain gain_at_roof(const Trace *trace);
/* Of the chains of kernels that stream arrays of one size, the one whose fusing would gain most. It
 * is a bound: each is taken to feed the next, and nothing else. */
KernelGain gain_by_fusing(const Trace *trace);

#endif
