/* The time of a model's steps in their order, on the clocks of the host and the device. */
#ifndef PERFMODEL_MODEL_STEP_TIME_H
#define PERFMODEL_MODEL_STEP_TIME_H

#include "model/predict.h"

/* Adds to the prediction's two splits, and sets each step's time on the device. Returns the figures
 * that the steps called for. */
MetricSet steps_time(const Scenario *scenario, const Counts *counts, Prediction *prediction,
                     Split steps[MODEL_MAX_STEPS]);
/* NULL unless the step calls a library's routine that was probed. */
const RoutineCost *step_call_costs(const Scenario *scenario, const Step *step);
/* Whether the step is a pinned transfer, and the profile has a rate for those. */
bool step_has_pinned_rate(const Profile *profile, const Step *step);
/* A transfer in one blocking call, at the profile's own speed. Pageable figures stand in for pinned
 * ones that the profile lacks. Adds the figures that it needs to *used. */
Split step_copy_time(const Machine *machine, const Step *step, double bytes, MetricSet *used);

#endif
