#include "analysis/trace/roofs.h"

#include <math.h>

/* Nsight Compute's own rule: two shares of a peak that are this close are in balance. */
#define BALANCED 0.1

static double time_at(const Trace *trace, const TraceKernel *kernel, Counted counted, Metric rate) {
    double roof = kernel_has_profile(trace, kernel) ? profile_value(&trace->profile, rate) : 0;
    return roof > 0 ? kernel->counts[counted] / roof : NAN;
}

/* The sum of those that are known. */
static double add_known(double first, double second) {
    return isnan(first) ? second : isnan(second) ? first : first + second;
}

RoofUse kernel_roof_use(const Trace *trace, const TraceKernel *kernel) {
    const double *counts = kernel->counts;
    double launches = kernel->values[FIELD_LAUNCHES], seconds = kernel->values[FIELD_DEVICE_TIME];
    /* The profile's memory roof goes before the profiler's, since it is the one that is drawn. */
    double memory = time_at(trace, kernel, COUNTED_BYTES, METRIC_BANDWIDTH);
    double compute = counts[COUNTED_COMPUTE_TIME];
    if (isnan(memory))
        memory = counts[COUNTED_MEMORY_TIME];
    if (isnan(compute))
        compute = add_known(time_at(trace, kernel, COUNTED_F32, METRIC_FLOPS_F32),
                            time_at(trace, kernel, COUNTED_F64, METRIC_FLOPS_F64));
    return (RoofUse){.bytes = counts[COUNTED_BYTES] / launches,
                     .flops = add_known(counts[COUNTED_F32], counts[COUNTED_F64]) / launches,
                     .memory = memory / seconds,
                     .cache = counts[COUNTED_CACHE_TIME] / seconds,
                     .compute = compute / seconds};
}

void verdict_from_counts(const Trace *trace, const TraceKernel *kernel, KernelVerdict *verdict) {
    RoofUse use = kernel_roof_use(trace, kernel);
    const double *values = kernel->values;
    double units = kernel->counts[COUNTED_UNITS] / values[FIELD_LAUNCHES];
    verdict->too_small |= values[FIELD_ITEMS] < units * values[FIELD_GROUP_SIZE];
    double nearest = fmax(use.memory, fmax(use.cache, use.compute));
    if (nearest >= NEAR_ROOF) {
        /* The caches' figure takes in the memory's, and traffic at that roof fills them too. It
         * equals the compute figure when both are that of the load and store unit. */
        bool at_memory = use.memory >= NEAR_ROOF && use.memory > nearest - BALANCED;
        verdict->limiter = use.compute == nearest && use.cache != nearest ? CAUSE_COMPUTE
                           : at_memory                                    ? CAUSE_MEMORY
                                                                          : CAUSE_CACHE;
        verdict->too_small = false;
    } else if (!verdict->shorter_than_launch) {
        /* Flops alone miss the tensor cores, and bytes from memory miss the caches. */
        bool saw_all = !isnan(use.cache) && !isnan(kernel->counts[COUNTED_COMPUTE_TIME]);
        verdict->limiter = saw_all || verdict->too_small ? CAUSE_LATENCY : CAUSE_COUNT;
    }
}
