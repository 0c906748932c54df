/* Counts from one run of a program, joined to the times of another. */
#ifndef PERFMODEL_ANALYSIS_TRACE_JOIN_H
#define PERFMODEL_ANALYSIS_TRACE_JOIN_H

#include "analysis/trace/trace.h"

/* Whether two counts of work-items, which may be means over launches, are of one size. */
bool join_same_size(double a, double b);
/* Gives the trace's kernels, and those of its loop, the counts that they lack. A kernel is known by
 * its name and its work-items. Returns how many kernels gained counts. */
size_t trace_join_counts(Trace *trace, const Trace *counted);
/* The share of the kernels' time that has no counts. */
double trace_uncounted_share(const Trace *trace);

/* The launches that a profiler counted, in their order, each as a kernel. Starts as {0}. */
typedef struct {
    TraceKernel *items;
    size_t count, capacity;
} ProfiledLaunches;

/* Only the first several thousand are kept. */
Status profiled_add(ProfiledLaunches *launches, const TraceKernel *launch, Error *error);
void profiled_free(ProfiledLaunches *launches);

typedef struct {
    size_t unmatched;           /* the launches that have no partner in the trace */
    const TraceKernel *longest; /* of those; NULL if there are none */
} JoinOutcome;

/* Gives the trace's kernels, and those of its loop, the counts of launches with their name, their
 * work-items and about their time, in place of any that they had. Fails if the launches are of
 * another device, program or size; the trace is then only to be freed. */
Status trace_join_launches(Trace *trace, const ProfiledLaunches *launches, JoinOutcome *outcome,
                           Error *error);

#endif
