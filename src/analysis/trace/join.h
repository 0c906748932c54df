/* Counts from one run of a program, joined to the times of another. */
#ifndef PERFMODEL_ANALYSIS_TRACE_JOIN_H
#define PERFMODEL_ANALYSIS_TRACE_JOIN_H

#include "analysis/trace/trace.h"

/* Gives the trace's kernels, and those of its loop, the counts that they lack. A kernel is known by
 * its name and its work-items. Returns how many kernels gained counts. */
size_t trace_join_counts(Trace *trace, const Trace *counted);
/* The share of the kernels' time that has no counts. */
double trace_uncounted_share(const Trace *trace);

#endif
