#include "analysis/fit/noise.h"

#include "base/stats.h"

#include <math.h>

/* A prior that counts as one residual, so that a few smooth points do not pass for no noise. */
#define PRIOR_DEVIATION 0.1
#define OUTLIER_DEVIATIONS 3.5
#define LEAST_DEVIATION 0.03

/* Straight axes suit a fixed cost plus a throughput, and logarithmic ones a power law. */
static double residual(const FitPoint *at, bool logarithmic) {
    double share = logarithmic ? log(at->work / at[-1].work) / log(at[1].work / at[-1].work)
                               : (at->work - at[-1].work) / (at[1].work - at[-1].work);
    if (!(share > 0 && share < 1))
        share = 0.5;
    double line = logarithmic ? at[-1].seconds * pow(at[1].seconds / at[-1].seconds, share)
                              : (1 - share) * at[-1].seconds + share * at[1].seconds;
    double right = logarithmic ? share : share * at[1].seconds / line;
    return fabs(log(at->seconds / line)) / sqrt(1 + right * right + (1 - right) * (1 - right));
}

/* Between sizes far apart, the corner where a floor ends could have any shape. */
static bool is_corner(const FitPoint *at) {
    const double far_apart = 10, clearly = 2.5;
    double work = at[1].work / at[-1].work, growth = at[1].seconds / at[-1].seconds;
    return work >= far_apart && growth > clearly && growth * clearly < work;
}

static Noise estimate(const FitPoint *points, size_t count, bool logarithmic) {
    /* Neighbouring residuals share points, so each is less than a degree of freedom. */
    const double independent = 0.6;
    double errors[NOISE_MAX_POINTS], sum = PRIOR_DEVIATION * PRIOR_DEVIATION;
    size_t found = 0, kept = 0;
    for (size_t i = 1; i + 1 < count; i++)
        if (!is_corner(&points[i]))
            errors[found++] = residual(&points[i], logarithmic);
    stats_sort(errors, found);
    double typical = found > 0 ? errors[(found - 1) / 2] / STATS_MAD : 0;
    for (; kept < found && errors[kept] <= OUTLIER_DEVIATIONS * fmax(typical, LEAST_DEVIATION);
         kept++)
        sum += errors[kept] * errors[kept];
    return (Noise){sqrt(sum / (double)(kept + 1)), 1 + independent * (double)kept, typical};
}

Noise noise_estimate(const FitPoint *points, size_t count) {
    Noise straight = estimate(points, count, false), bent = estimate(points, count, true);
    return bent.deviation < straight.deviation ? bent : straight;
}
