/* How much a series scatters, from how far each point lies off the line through its neighbours:
 * a difference-based estimate, which needs no fit and which no trend disturbs. */
#ifndef PERFMODEL_ANALYSIS_FIT_NOISE_H
#define PERFMODEL_ANALYSIS_FIT_NOISE_H

#include "analysis/fit/fit.h"

enum { NOISE_MAX_POINTS = 512 };

/* Deviations of the logarithm of a time. No curve follows a real device more closely than the
 * least, and timings that scatter more than the most follow no curve. */
#define NOISE_LEAST 0.025
#define NOISE_USUAL 0.06
#define NOISE_MOST 0.4

typedef struct {
    double deviation; /* of the logarithm of one time */
    double freedom;   /* the degrees of freedom behind that */
    double typical;   /* the same from the median residual alone, which bends disturb the least */
} Noise;

/* Of up to NOISE_MAX_POINTS points that ascend in n. Outliers are left out. */
Noise noise_estimate(const FitPoint *points, size_t count);

#endif
