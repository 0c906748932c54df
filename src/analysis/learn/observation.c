#include "analysis/learn/observation.h"

#include <math.h>

/* Counts of bytes within this factor are the same, but for halos and padding. */
#define SAME_BYTES 1.1

static double known_or(double value, double otherwise) {
    return value > 0 ? value : otherwise;
}

/* The counters see memory traffic, which is too little while a cache holds the data, and requests,
 * which are too much where loads repeat. Each store is traffic. The loads are, as far as they come
 * from the L2 cache and the buffers have room for them. A product reloads its factors from there
 * many times, and they are taken to be as large as its result. */
static void bound_touched(double *values, const CountedWork *work, double footprint) {
    double memory = values[SEEN_MEMORY],
           stored = known_or(counted_value(work, COUNTED_STORED_BYTES), 0);
    double through = known_or(counted_value(work, COUNTED_CACHE_BYTES), INFINITY);
    double asked =
        known_or(fmax(values[SEEN_REQUESTED], counted_value(work, COUNTED_SECTOR_BYTES)), INFINITY);
    double buffers = fmin(known_or(values[SEEN_BYTES], INFINITY), known_or(footprint, INFINITY));
    double brought = fmin(asked, through),
           touched = fmin(brought, known_or(values[SEEN_REQUESTED], INFINITY));
    double most = fmin(brought, buffers + stored), least = fmin(2 * stored, touched);
    bool repeats =
        touched > SAME_BYTES * (buffers + stored) || values[SEEN_REQUESTED] > SAME_BYTES * through;
    if (isinf(brought)) {
        touched = least = most = memory;
    } else if (2 * values[SEEN_FLOPS_TIME] >
               fmax(values[SEEN_CACHE_TIME], values[SEEN_SECONDS] / 2)) {
        touched = fmin(3 * stored, most);
    } else if (repeats) {
        touched = fmin(touched, buffers);
    } else {
        least = touched = fmin(touched, most);
    }
    values[SEEN_TOUCHED] = fmax(touched, memory);
    values[SEEN_LEAST_TOUCHED] = fmax(fmin(least, touched), memory);
    values[SEEN_MOST_TOUCHED] = fmax(most, memory);
}

void observation_add_counts(StepObservation *seen, const Trace *trace, const LoopStep *step) {
    const CountedWork *work = &step->counted;
    double *values = seen->values, seconds = values[SEEN_SECONDS];
    double bytes = counted_value(work, COUNTED_BYTES), flops = counted_flops(work);
    if (isnan(bytes) && isnan(flops))
        return;
    KernelVerdict verdict = step_verdict(trace, step);
    values[SEEN_COUNTED] = seconds;
    values[SEEN_FLOPS] = known_or(flops, 0);
    values[SEEN_REQUESTED] = known_or(counted_value(work, COUNTED_USED_BYTES), 0);
    values[SEEN_FLOPS_TIME] = known_or(fmax(verdict.flops, verdict.tensor), 0) * seconds;
    values[SEEN_UNITS_TIME] = known_or(fmax(verdict.compute, verdict.tensor), 0) * seconds;
    values[SEEN_CACHE_TIME] = known_or(verdict.cache, 0) * seconds;
    if (work->source == COUNTED_BY_CODE) {
        values[SEEN_TOUCHED] = values[SEEN_LEAST_TOUCHED] = values[SEEN_MOST_TOUCHED] =
            known_or(bytes, 0);
        return;
    }
    values[SEEN_MEMORY] = known_or(bytes, 0);
    bound_touched(values, work, trace->totals[TOTAL_PEAK_BYTES]);
}

void observation_add(StepObservation *sum, const StepObservation *seen, double weight) {
    for (Seen each = 0; each < SEEN_COUNT; each++)
        sum->values[each] += weight * seen->values[each];
}

double observation_host_seconds(const StepObservation *seen) {
    return seen->values[SEEN_DISPATCH] + seen->values[SEEN_COMPUTE];
}
