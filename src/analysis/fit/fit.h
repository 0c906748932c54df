/* A robust fit of measured times: a fixed cost, a throughput, and knees where that changes. */
#ifndef PERFMODEL_ANALYSIS_FIT_FIT_H
#define PERFMODEL_ANALYSIS_FIT_FIT_H

#include "analysis/fit/regression.h"

enum { FIT_LEAST_POINTS = 3, FIT_MAX_POINTS = 2048, FIT_MAX_KNEES = REGRESSION_MAX_TERMS - 2 };

/* All above zero. `work` is in any one unit, such as bytes or flops. */
typedef struct {
    double n, work, seconds;
} FitPoint;

/* With its 90% interval, whose ends may be 0 and INFINITY. */
typedef struct {
    double value, low, high;
} Estimate;

/* How the fixed cost and the work combine: a wait adds them, and a queue hides the shorter. */
typedef enum { OVERLAP_NONE, OVERLAP_PART, OVERLAP_FULL, OVERLAP_COUNT } Overlap;

/* One throughput holds up to the size `from`, and the next from the size `to`. */
typedef struct {
    double from, to;
} Knee;

typedef struct {
    Overlap overlap;
    Knee knees[FIT_MAX_KNEES];
    size_t knee_count;
    Solution solution; /* the fixed seconds, then each stretch's seconds per work */
    double scatter;    /* the points' deviation from the fit, as a fraction, ignoring outliers */
    double quantile;   /* deviations to either end of a 90% interval */
    double score;      /* misfit plus a price for each term: of two fits, the lower is the better */
    bool narrow;       /* the work varies too little to tell a fixed cost from it, so that is 0 */
} Fit;

/* Fits FIT_LEAST_POINTS to FIT_MAX_POINTS points that ascend in n; false for any other number.
 * `quick` tries fewer places for the knees. */
bool fit_points(const FitPoint *points, size_t count, bool quick, Fit *fit);

/* The rival of a Fit: a fixed cost, and seconds * (n / size)^exponent. */
typedef struct {
    Estimate exponent;
    double fixed, seconds, size;
    Overlap overlap;
} PowerLaw;
/* Takes points as fit_points does. */
bool fit_power_law(const FitPoint *points, size_t count, PowerLaw *law);
double power_law_time(const PowerLaw *law, double n);

/* The time at a size, with the interval in which a further measurement should fall. */
Estimate fit_time(const Fit *fit, double n, double work);
/* The seconds per unit of work at a size. */
double fit_cost(const Fit *fit, double n);
/* The whole time, given the seconds that the work alone takes. */
double fit_combine(const Fit *fit, double work_seconds);
Estimate fit_fixed(const Fit *fit);
/* Work per second in a stretch: 0 is before the first knee, and knee_count after the last. */
Estimate fit_rate(const Fit *fit, size_t stretch);

#endif
