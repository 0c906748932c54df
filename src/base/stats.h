/* Order statistics and seeded random numbers. */
#ifndef PERFMODEL_BASE_STATS_H
#define PERFMODEL_BASE_STATS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* Standard deviations from the centre to either end of a normal 90% interval. */
#define STATS_Z90 1.645
/* The median absolute deviation of a normal distribution, in standard deviations. */
#define STATS_MAD 0.6745

typedef struct {
    double median;
    double low, high; /* the 5th and 95th percentiles */
    double spread;    /* half the width of a 90% interval over the median, ignoring outliers */
} Summary;

/* A figure, or another if it is NaN. */
static inline double either(double figure, double otherwise) {
    return isnan(figure) ? otherwise : figure;
}

void stats_sort(double *values, size_t count);
/* Interpolates in ascending values; `fraction` is from 0 to 1. NaN if there are none. */
double stats_quantile(const double *sorted, size_t count, double fraction);
/* These two sort `values`. */
double stats_median(double *values, size_t count);
Summary stats_summarise(double *values, size_t count);

/* The value that a standard normal variable exceeds with probability `tail`. */
double stats_normal_above(double tail);
/* Student's t with the same tail as the normal value z. Within 3% from four degrees of freedom up.
 */
double stats_student(double z, double freedom);
/* The Hodges-Lehmann bound: the least shift from `a` to `b` that a one-sided Mann-Whitney rank test
 * at z deviations allows. Too few values for that level give min b - max a. Both ascend. */
double stats_least_shift(const double *a, size_t a_count, const double *b, size_t b_count,
                         double z);

/* Van Elteren's stratified rank test. Starts as {0}; excess / sqrt(variance) is about standard
 * normal, and large if the b are above the a. */
typedef struct {
    double excess, variance;
} RankSum;

/* Adds one stratum, with `shift` taken off each b. Both ascend. */
void stats_add_stratum(RankSum *sum, const double *a, size_t a_count, const double *b,
                       size_t b_count, double shift);

/* Scrambles a number: neighbouring inputs give unrelated outputs. */
uint64_t random_hash(uint64_t value);
/* A draw in [0, 1), from a stream whose whole state is *seed. */
double random_uniform(uint64_t *seed);

#endif
