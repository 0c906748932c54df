#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void stats_sort(double *values, size_t count) {
    if (count > 1)
        qsort(values, count, sizeof *values, compare_doubles);
}

double stats_quantile(const double *sorted, size_t count, double fraction) {
    if (count == 0)
        return NAN;
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

double stats_median(double *values, size_t count) {
    stats_sort(values, count);
    return stats_quantile(values, count, 0.5);
}

Summary stats_summarise(double *values, size_t count) {
    const double quartile_range_in_deviations = 1.349;
    Summary summary = {.median = stats_median(values, count)};
    summary.low = stats_quantile(values, count, 0.05);
    summary.high = stats_quantile(values, count, 0.95);
    double range = stats_quantile(values, count, 0.75) - stats_quantile(values, count, 0.25);
    if (summary.median != 0)
        summary.spread = STATS_Z90 * range / quartile_range_in_deviations / fabs(summary.median);
    return summary;
}

/* The multipliers are those of the SplitMix64 generator. */
uint64_t random_hash(uint64_t value) {
    value *= 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

double random_uniform(uint64_t *seed) {
    return (double)(random_hash(++*seed) >> 11) * 0x1p-53;
}

double random_normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(1 - random_uniform(seed)));
    return radius * cos(2 * M_PI * random_uniform(seed));
}
