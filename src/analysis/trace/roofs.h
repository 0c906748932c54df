/* A kernel whose bytes or flops a profiler counted, against the device's roofs. */
#ifndef PERFMODEL_ANALYSIS_TRACE_ROOFS_H
#define PERFMODEL_ANALYSIS_TRACE_ROOFS_H

#include "analysis/trace/verdict.h"

/* Nsight Compute's own rule: a kernel below this share of every peak is bound by latency. */
#define NEAR_ROOF 0.6

/* What is not known is NaN. */
typedef struct {
    double bytes, flops;           /* of one launch */
    double memory, cache, compute; /* the share of each roof that it reaches */
} RoofUse;

RoofUse kernel_roof_use(const Trace *trace, const TraceKernel *kernel);
/* Corrects a verdict that went by the kernel's time and size alone. */
void verdict_from_counts(const Trace *trace, const TraceKernel *kernel, KernelVerdict *verdict);

#endif
