#include "analysis/trace/verdict.h"

#include "analysis/trace/roofs.h"

#include <math.h>
#include <string.h>

/* A kernel is taken to be bound by its buffers if streaming them once would take between these
 * shares of its time. Above the second it cannot have touched all of them. */
#define STREAMING_LEAST 0.25
#define STREAMING_MOST 1.5
/* Down to this share, the order of its accesses could be the cause as well as arithmetic: a word of
 * 4 bytes may cost the reading and the writing of a line of 128. */
#define SCATTERED_LEAST (4.0 / (2 * 128))

bool kernel_has_profile(const Trace *trace, const TraceKernel *kernel) {
    return trace->has_profile && strcmp(kernel->device, header_get(&trace->header, "device")) == 0;
}

/* The share of the device that a launch can occupy; 1 if nothing says otherwise. */
static double occupancy(const Profile *profile, const TraceKernel *kernel) {
    double items = kernel->values[FIELD_ITEMS],
           groups = items / fmax(kernel->values[FIELD_GROUP_SIZE], 1);
    double fill = profile_value(profile, METRIC_FILL_ITEMS),
           units = profile_value(profile, METRIC_UNITS);
    if (items == 0)
        return 1;
    /* `fill` is for a kernel that streams, and nothing says that one with unknown buffers does. */
    if (kernel->values[FIELD_BUFFER_BYTES] == 0 && kernel->values[FIELD_GROUP_SIZE] > 0)
        fill = 0;
    return fmin(items < fill ? items / fill : 1, groups < units ? groups / units : 1);
}

/* A trace has no counts of bytes or flops, so this goes by the size of the kernel's buffers. */
static void guess_limiter(const Profile *profile, const TraceKernel *kernel,
                          KernelVerdict *verdict) {
    double bytes = kernel->values[FIELD_BUFFER_BYTES];
    bool cached = bytes <= profile_value(profile, METRIC_CACHE_SIZE) &&
                  profile_value(profile, METRIC_CACHE_BANDWIDTH) > 0;
    double rate = profile_value(profile, cached ? METRIC_CACHE_BANDWIDTH : METRIC_BANDWIDTH);
    double streaming = rate > 0 && bytes > 0 ? bytes / rate / kernel_mean_time(kernel) : NAN;
    bool near_roof = streaming >= 0.5 && streaming <= STREAMING_MOST;
    if (occupancy(profile, kernel) <= 0.5 && !near_roof)
        verdict->limiter = CAUSE_LATENCY;
    else if (streaming < SCATTERED_LEAST)
        verdict->limiter = CAUSE_COMPUTE;
    else if (streaming < STREAMING_LEAST)
        verdict->compute_or_scattered = true;
    else if (streaming <= STREAMING_MOST)
        verdict->limiter = cached ? CAUSE_CACHE : CAUSE_MEMORY;
}

KernelVerdict kernel_verdict(const Trace *trace, const TraceKernel *kernel) {
    KernelVerdict verdict = {.limiter = CAUSE_COUNT};
    if (kernel_has_profile(trace, kernel)) {
        double seconds = kernel_mean_time(kernel);
        verdict.too_small = occupancy(&trace->profile, kernel) < 1;
        verdict.shorter_than_launch = seconds < profile_value(&trace->profile, METRIC_LAUNCH);
        if (verdict.shorter_than_launch)
            verdict.limiter = CAUSE_OVERHEAD;
        else if (seconds > 0)
            guess_limiter(&trace->profile, kernel, &verdict);
    }
    if (kernel->counted)
        verdict_from_counts(trace, kernel, &verdict);
    return verdict;
}

const char *verdict_limiter(KernelVerdict verdict) {
    return verdict.limiter < CAUSE_COUNT ? cause_names[verdict.limiter] : "";
}

const char *verdict_flags(KernelVerdict verdict) {
    static const char *const flags[2][2] = {{"", "small"}, {"short", "short small"}};
    return flags[verdict.shorter_than_launch][verdict.too_small];
}
