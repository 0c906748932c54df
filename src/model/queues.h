/* Which clocks a model's steps need: the host's, one for each queue that they use, and one for each
 * engine that several queues share. */
#ifndef PERFMODEL_MODEL_QUEUES_H
#define PERFMODEL_MODEL_QUEUES_H

#include "model/step.h"
#include "model/timeline.h"

/* Each does one thing at a time, in the order of submission. */
typedef enum {
    ENGINE_KERNELS,
    ENGINE_UPLOADS,
    ENGINE_DOWNLOADS,
    ENGINE_NETWORK,
    ENGINE_COUNT
} DeviceEngine;

/* Each is one clock, or none where that would decide nothing. */
typedef struct {
    ClockSet queues[MODEL_MAX_QUEUES], engines[ENGINE_COUNT];
    size_t count; /* with the host's */
} QueueClocks;

void queues_assign(Steps steps, QueueClocks *clocks);
/* Those that the step holds until it ends, other than the host's. */
ClockSet queues_occupied(const QueueClocks *clocks, const Step *step);
/* Those that a wait is for. */
ClockSet queues_awaited(const QueueClocks *clocks, const Step *step);

/* The work that the host has not waited for, directly or through another queue. Starts as {0}. */
typedef struct {
    QueueSet pending;
    QueueSet behind[MODEL_MAX_QUEUES]; /* the queues whose latest work this one has waited for */
} QueueBacklog;

void queues_follow(QueueBacklog *backlog, const Step *step);

#endif
