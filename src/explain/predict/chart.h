/* The pictures that the answers of `predict` share. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_CHART_H
#define PERFMODEL_EXPLAIN_PREDICT_CHART_H

#include "explain/predict/plan.h"

/* Each candidate's time against size, over the plan's sizes and at least as far as `reach` (0 for
 * no further), with the runs that it was fitted to. */
void plan_chart_curves(const Plan *plan, double reach, bool whole_job, Chart *chart);
/* Adds a bar, whose name says if it is an estimate or a bound, and its first part. */
void plan_chart_start_bar(const char *name, Basis basis, double seconds, Ink ink, const char *part,
                          Chart *chart);
/* Adds a bar, divided by cause. */
void plan_chart_bar(const char *name, const Model *model, const Split *split, Basis basis,
                    Chart *chart);
/* Names the device and the settings. */
void plan_chart_subtitle(const Plan *plan, Chart *chart);

#endif
