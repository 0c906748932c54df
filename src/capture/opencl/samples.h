/* Device times. An event can cost as much as a launch, so short kernels get one only now and
 * then. */
#ifndef PERFMODEL_CAPTURE_OPENCL_SAMPLES_H
#define PERFMODEL_CAPTURE_OPENCL_SAMPLES_H

#include "capture/opencl/queues.h"

/* Whether the next launch should be timed. */
bool sample_is_due(Queue *queue, const RecordSlot *slot);
/* Takes over a reference to the sample's event, and sets its weight. */
void sample_add(Queue *queue, KernelSample sample);
/* Records the samples that have finished, and never waits. `abandon` lets go of the others. */
void samples_collect(Queue *queue, bool abandon);
/* The mean device time so far; 0 if there is none. */
uint64_t slot_mean_time(const RecordSlot *slot);

#endif
