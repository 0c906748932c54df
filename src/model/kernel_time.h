/* How long one kernel of a model keeps the device busy. */
#ifndef PERFMODEL_MODEL_KERNEL_TIME_H
#define PERFMODEL_MODEL_KERNEL_TIME_H

#include "model/counts.h"
#include "model/machine.h"
#include "model/split.h"

/* One launch of the step at `index`, its floor included. Adds to *used the figures it needs. */
Split kernel_time(const Model *model, const Counts *counts, size_t index, const Machine *machine,
                  MetricSet *used);

#endif
