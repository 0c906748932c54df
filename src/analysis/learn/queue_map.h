/* Puts the steps of a traced loop on the queues of a model. */
#ifndef PERFMODEL_ANALYSIS_LEARN_QUEUE_MAP_H
#define PERFMODEL_ANALYSIS_LEARN_QUEUE_MAP_H

#include "analysis/trace/schedule.h"
#include "model/step.h"

typedef struct {
    size_t queue;
    QueueSet awaited; /* by the host if it is a wait, and then none is all; else by its queue */
    /* It holds nothing up: a kernel that ran beside others on a queue for which there is no room.
     */
    bool hidden;
} QueuePlace;

/* Gives each task its place, and returns the number of queues. The busiest comes first, as
 * QUEUE_MAIN; any beyond MODEL_MAX_QUEUES share the last. */
size_t queue_map(const StepSchedule *schedule, QueuePlace places[LOOP_MAX_STEPS]);

#endif
