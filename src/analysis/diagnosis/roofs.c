#include "analysis/diagnosis/roofs.h"

#include "model/compute_roof.h"

#include <math.h>

/* What a profile leaves unsaid is taken generously, so that too-fast is never a guess. */
#define ANY_CACHE_GAIN 20.0
#define INNER_CACHE_GAIN 3.0
#define ANY_BANDWIDTH 1e14
#define ANY_FLOPS 1e16

/* A model need not say that it is a product, so matrix units that are known count for any. */
static double flops_roof(const Profile *profile, CodeClass code, Precision precision) {
    if (!profile)
        return ANY_FLOPS;
    double limit = compute_limit(profile, code, precision);
    return limit > 0             ? fmax(limit, profile_stated(profile, matrix_roof(precision)))
           : code == CODE_MATRIX ? ANY_FLOPS
                                 : 0;
}

Roofs roofs_of(const Profile *profile, CodeClass code) {
    Roofs roofs = {0};
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        roofs.flops[precision] = flops_roof(profile, code, precision);
    if (!profile) {
        roofs.bandwidth = roofs.cache_bandwidth = ANY_BANDWIDTH;
        return roofs;
    }
    roofs.cache_size = 2 * profile_stated(profile, METRIC_CACHE_SIZE);
    for (Metric mix = METRIC_BANDWIDTH; mix <= METRIC_BANDWIDTH_UPDATE; mix++)
        roofs.bandwidth = fmax(roofs.bandwidth, profile_stated(profile, mix));
    double cached = profile_stated(profile, METRIC_CACHE_BANDWIDTH);
    for (size_t mix = 0; mix < MIX_COUNT; mix++)
        for (size_t i = 0; i < profile->curves[mix].count; i++)
            cached = fmax(cached, profile->curves[mix].points[i].value);
    /* A probe sees an inner cache dimly, through the cost of its launches. */
    roofs.cache_bandwidth = cached > 0 ? INNER_CACHE_GAIN * fmax(cached, roofs.bandwidth)
                                       : ANY_CACHE_GAIN * roofs.bandwidth;
    if (roofs.cache_size == 0)
        roofs.cache_size = LARGEST_CACHE_BYTES;
    return roofs;
}

double roofs_least_seconds(const Roofs *roofs, const Point *point, Precision precision) {
    double rate = roofs->flops[precision];
    double cached = point->footprint > roofs->cache_size ? roofs->cache_size / point->footprint : 1;
    double traffic =
        roofs->bandwidth > 0
            ? point->bytes * (cached / roofs->cache_bandwidth + (1 - cached) / roofs->bandwidth)
            : 0;
    return fmax(traffic, rate > 0 ? point->flops / rate : 0);
}
