/* Matches the steps of one loop to those of the same program's loop at a smaller size. */
#ifndef PERFMODEL_ANALYSIS_LEARN_PAIRS_H
#define PERFMODEL_ANALYSIS_LEARN_PAIRS_H

#include "analysis/trace/analysis.h"
#include "model/model.h"

/* One occurrence of a step. What is not known is 0. */
typedef struct {
    double seconds, bytes, items, groups;
    double dispatch,
        compute; /* the host's time before it and in its call, and its own work there */
} Sighting;

static inline double host_seconds(Sighting sighting) {
    return sighting.dispatch + sighting.compute;
}

typedef struct {
    Action action;
    char name[TRACE_NAME_SIZE];
    bool blocking, occasional, pageable;
    bool beside;  /* it may run beside the kernels of other queues */
    bool pooled;  /* it has no counterpart, and stands for a share of all steps that have none */
    size_t queue; /* of the model */
    QueueSet awaited; /* by the host if it is a wait, and then none is all; else by its queue */
    double times, small_times; /* in a turn */
    double namesakes;          /* the seconds in a turn of all steps of its name */
    Sighting small, large;
} Pair;

typedef struct {
    Pair *items; /* the caller's to free */
    size_t count, queue_count;
    double grid_ratio; /* the most by which a kernel's grid differs between the sizes */
} Pairs;

/* Runs of one kernel become one step. If there are still more than a model holds, so do all steps
 * of one name on one queue, and then the shortest kernels. */
Status pairs_match(const Trace *small, const Trace *large, double size_ratio, Pairs *pairs,
                   Error *error);

#endif
