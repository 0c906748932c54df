/* Spreads the counts of a few launches over all. Launches are grouped by their kernel, their grid
 * and their call's signature, and a group's counted launches stand for its others. */
#ifndef PERFMODEL_ANALYSIS_TRACE_LAUNCH_GROUPS_H
#define PERFMODEL_ANALYSIS_TRACE_LAUNCH_GROUPS_H

#include "analysis/trace/command.h"
#include "analysis/trace/trace.h"

/* Starts as {0}. */
typedef struct {
    void *tree; /* of search.h */
    struct LaunchGroup **items;
    size_t count, capacity;
} LaunchGroups;

/* Adds a launch, which may be uncounted, and sets its `group`. */
Status groups_add(LaunchGroups *groups, TraceCommand *launch, const CountedWork *work,
                  Error *error);
/* Gives the kernels and the loop's steps their counts. The kernels must be in their first order. */
void groups_finish(LaunchGroups *groups, Trace *trace);
void groups_free(LaunchGroups *groups);

#endif
