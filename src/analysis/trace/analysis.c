#include "analysis/trace/analysis.h"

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

const PartInfo part_info[PART_COUNT] = {
    [PART_SETUP] = {"setup", "set-up"},
    [PART_DEVICE] = {"device", "device work"},
    [PART_OVERHEAD] = {"overhead", "launch and wait overhead"},
    [PART_TRANSFER] = {"transfer", "transfers"},
    [PART_HOST] = {"host", "other host time"},
};

double trace_transfer_time(const Trace *trace, Direction direction, double bytes) {
    static const Metric rates[DIRECTION_COUNT] = {METRIC_DOWNLOAD, METRIC_UPLOAD, METRIC_BANDWIDTH};
    double rate = profile_value(&trace->profile, rates[direction]);
    if (rate > 0)
        return bytes * (direction == DIRECTION_COPY ? 2 : 1) / rate;
    /* The run's own transfers serve, if those that were timed alone were mostly large ones. */
    const double *totals = trace->totals;
    double large = -totals[TOTAL_TINY_BYTES];
    for (Direction each = 0; each < DIRECTION_COUNT; each++)
        large += totals[TOTAL_READ_BYTES + each] - totals[TOTAL_MIXED_READ_BYTES + each];
    if (large <= SMALL_TRANSFER_BYTES)
        return 0;
    return bytes / large * fmax(totals[TOTAL_TRANSFER_TIME] - totals[TOTAL_TINY_TIME], 0);
}

static double setup_time(const double *totals) {
    return totals[TOTAL_CONTEXT_TIME] + totals[TOTAL_BUILD_TIME] +
           totals[TOTAL_KERNEL_CREATE_TIME] + totals[TOTAL_KERNEL_RELEASE_TIME] +
           totals[TOTAL_BUFFER_CREATE_TIME] + totals[TOTAL_BUFFER_RELEASE_TIME];
}

/* Set-up is often done by one thread before many start, so it has a factor of its own. Older traces
 * lack the figure for that. */
static void find_overlaps(const double *totals, Analysis *analysis) {
    double setup = setup_time(totals), wall = totals[TOTAL_WALL_TIME];
    double apart = fmin(fmin(totals[TOTAL_SETUP_COVERED_TIME], setup), wall);
    double sum = (apart > 0 ? 0 : setup) + totals[TOTAL_LAUNCH_TIME] + totals[TOTAL_WAIT_TIME] +
                 totals[TOTAL_TRANSFER_TIME];
    double covered = fmax(totals[TOTAL_COVERED_TIME] - apart, 0);
    analysis->overlap =
        sum > 0
            ? fmin(fmin(covered / sum, (wall - apart) / (sum + totals[TOTAL_BOOKKEEPING_TIME])), 1)
            : 1;
    analysis->setup_overlap = apart > 0 ? apart / setup : analysis->overlap;
}

double trace_transfer_share(const Trace *trace, double priced, double waited, double launches) {
    double overhead = launches * profile_value(&trace->profile, METRIC_LAUNCH);
    return overhead > 0 && priced > overhead ? fmax(priced, waited - overhead) : priced;
}

static double mixed_transfer_time(const Trace *trace, const Analysis *analysis) {
    const double *totals = trace->totals;
    double priced = 0;
    for (Direction direction = 0; direction < DIRECTION_COUNT; direction++)
        priced += trace_transfer_time(trace, direction, totals[TOTAL_MIXED_READ_BYTES + direction]);
    double waited = analysis->overlap * totals[TOTAL_MIXED_TIME] - analysis->device_busy;
    return fmin(trace_transfer_share(trace, priced, waited, totals[TOTAL_LAUNCHES]),
                totals[TOTAL_MIXED_TIME]);
}

static double take(double *from, double wanted) {
    double taken = fmin(*from, wanted);
    *from -= taken;
    return taken;
}

/* The time in launches and waits is shared out, the best known claim first; overhead is what no
 * work accounts for. */
static void split_time(const Trace *trace, Analysis *analysis) {
    const double *totals = trace->totals;
    double *parts = analysis->parts, overlap = analysis->overlap;
    double blocked = overlap * (totals[TOTAL_LAUNCH_TIME] + totals[TOTAL_WAIT_TIME]);
    /* Each kernel's loading is timed once, however many threads wait for it. */
    double loading_overlap = fmax(overlap, 1 / fmax((double)trace->kernel_count, 1));
    double loading = take(&blocked, loading_overlap * totals[TOTAL_FIRST_LAUNCH_TIME]);
    parts[PART_SETUP] = analysis->setup_overlap * setup_time(totals) + loading;
    parts[PART_DEVICE] = take(&blocked, analysis->device_busy);
    parts[PART_TRANSFER] = overlap * totals[TOTAL_TRANSFER_TIME] +
                           take(&blocked, mixed_transfer_time(trace, analysis));
    double profiling = take(&blocked, overlap * totals[TOTAL_PROFILING_TIME]);
    parts[PART_OVERHEAD] = blocked;
    analysis->profiling = profiling > 0 && !trace_is_cuda(trace)
                              ? profiling / overlap / fmax(totals[TOTAL_LAUNCHES], 1)
                              : 0;
    analysis->slowdown =
        fmin(profiling + overlap * totals[TOTAL_BOOKKEEPING_TIME], totals[TOTAL_WALL_TIME]);
    analysis->seconds = totals[TOTAL_WALL_TIME] - analysis->slowdown;
    analysis->active = fmax(totals[TOTAL_ACTIVE_TIME] - analysis->slowdown, 0);
    parts[PART_HOST] = analysis->seconds;
    for (Part part = 0; part < PART_HOST; part++)
        take(&parts[PART_HOST], parts[part]);
}

Analysis trace_analyse(const Trace *trace) {
    Analysis analysis = {0};
    find_overlaps(trace->totals, &analysis);
    for (size_t i = 0; i < trace->kernel_count; i++)
        analysis.device_busy += fmax(trace->kernels[i].values[FIELD_DEVICE_TIME], 0);
    split_time(trace, &analysis);
    for (Part part = 0; part < PART_COUNT; part++)
        if (analysis.parts[part] > analysis.parts[analysis.largest])
            analysis.largest = part;
    analysis.turn = turn_analyse(trace);
    if (!trace->unseen[UNSEEN_CALLS])
        habits_find(trace, &analysis);
    return analysis;
}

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
