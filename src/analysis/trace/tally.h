/* Spreads the counts of a few launches over all. Launches are grouped by their kernel, their grid
 * and their call's signature, and a group's counted launches stand for its others. */
#ifndef PERFMODEL_ANALYSIS_TRACE_TALLY_H
#define PERFMODEL_ANALYSIS_TRACE_TALLY_H

#include "analysis/trace/command.h"
#include "analysis/trace/trace.h"

/* Starts as {0}. */
typedef struct {
    void *tree; /* of search.h */
    struct LaunchGroup **groups;
    size_t count, capacity;
} LaunchTally;

/* Adds a launch, which may be uncounted, and sets its `group`. */
Status tally_add(LaunchTally *tally, TraceCommand *launch, const CountedWork *work, Error *error);
/* Gives the kernels and the loop's steps their counts. The kernels must be in their first order. */
void tally_finish(LaunchTally *tally, Trace *trace);
void tally_free(LaunchTally *tally);

#endif
