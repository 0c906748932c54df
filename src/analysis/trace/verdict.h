/* What limits a traced kernel, as far as the trace shows. */
#ifndef PERFMODEL_ANALYSIS_TRACE_VERDICT_H
#define PERFMODEL_ANALYSIS_TRACE_VERDICT_H

#include "analysis/trace/trace.h"
#include "model/split.h"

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

#endif
