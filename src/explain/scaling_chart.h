/* Time and efficiency against ranks, predicted or measured. */
#ifndef PERFMODEL_EXPLAIN_SCALING_CHART_H
#define PERFMODEL_EXPLAIN_SCALING_CHART_H

#include "base/units.h"
#include "render/chart/chart.h"

/* What is not known is NaN. */
typedef struct {
    double ranks;
    double measured, predicted, low, high;
    double network; /* its part of the time */
    double efficiency;
} ScalingPoint;

/* One job. Its points ascend in ranks. */
typedef struct {
    const char *name;       /* NULL if it is the only one, which then shows its parts too */
    const char *prediction; /* what the legend calls its line */
    const ScalingPoint *points;
    size_t count;
} ScalingCurve;

/* Adds the job number `index` to the chart, and to a panel of efficiency under it. */
void scaling_chart_add(Chart *chart, const ScalingCurve *curve, size_t index);
/* The point with the most ranks that still pay, or else the first. */
size_t scaling_last_paying(const ScalingPoint *points, size_t count);

#endif
