/* A kernel whose work was counted. The counts give the laws, and its times only their rates. */
#include "analysis/learn/kernel_fit.h"

#include <math.h>

/* The bytes come from memory if at least this share of them misses the caches. */
#define MISSES 0.9
/* A tuned kernel reaches about this share of its roof, midway from NEAR_ROOF to all of it. */
#define USUAL_SHARE ((1 + NEAR_ROOF) / 2)
/* Two slopes within this share of each other are the same. */
#define SAME_SLOPE 0.1

/* Its bytes touched are then worked out, where code counts them. */
static bool has_counters(const MatchedStep *step) {
    CountSource source = step->traced->counted.source;
    return source == COUNTED_BY_COUNTERS || source == COUNTED_BY_FILE;
}

static GrowthLaw law_of(const MatchedStep *step, Seen seen, const FitScope *scope) {
    double values[FIT_MAX_SIZES], items[FIT_MAX_SIZES];
    match_series(step, SEEN_ITEMS, items);
    match_series(step, seen, values);
    for (size_t size = 0; size < scope->steps->last; size++)
        if (2 * step->seen[size].values[SEEN_COUNTED] <= step->seen[size].values[SEEN_SECONDS])
            values[size] = 0;
    double grid = law_whole_power(scope->sizes, items);
    bool brief = step->seen[scope->steps->last].values[SEEN_SECONDS] < 2 * scope->machine->floor;
    double otherwise = grid > 0 ? grid : brief ? 0 : scope->data_power;
    if (seen < SEEN_FLOPS_TIME && !(seen == SEEN_TOUCHED && has_counters(step)))
        return law_of_count(scope->sizes, values, otherwise);
    /* These readings are noisy, and of a brief kernel they are mostly noise. */
    return brief ? (GrowthLaw){.lead = values[scope->steps->last], .power = otherwise}
                 : law_of_estimate(scope->sizes, values, otherwise);
}

/* Requests are exact, but tensor cores may load by a path that is not counted among them. */
static Seen bytes_of(const MatchedStep *step, const FitScope *scope) {
    const double *last = step->seen[scope->steps->last].values;
    return last[SEEN_REQUESTED] > 0 &&
                   (last[SEEN_TENSOR_TIME] == 0 || 2 * last[SEEN_REQUESTED] >= last[SEEN_TOUCHED])
               ? SEEN_REQUESTED
               : SEEN_TOUCHED;
}

static size_t sizes_with(const MatchedStep *step, Seen seen, const FitScope *scope) {
    size_t count = 0;
    for (size_t size = 0; size <= scope->steps->last; size++)
        count += step->seen[size].values[seen] > 0;
    return step->seen[scope->steps->last].values[seen] > 0 ? count : 0;
}

/* The count that keeps the chip busy: its flops, unless its requests are nearer to their roof or
 * grow faster. Where it has neither, the time at its roof stands for its other instructions. */
static Seen work_of(const MatchedStep *step, const FitScope *scope) {
    const double *last = step->seen[scope->steps->last].values;
    if (sizes_with(step, SEEN_TENSOR_TIME, scope) > sizes_with(step, SEEN_FLOPS, scope))
        return SEEN_TENSOR_TIME;
    double flops = last[SEEN_FLOPS] > 0 ? law_of(step, SEEN_FLOPS, scope).power : -1;
    if (flops >= 0 &&
        2 * last[SEEN_FLOPS_TIME] >= fmax(last[SEEN_UNITS_TIME], last[SEEN_CACHE_TIME]))
        return SEEN_FLOPS;
    Seen bytes = bytes_of(step, scope);
    double power = last[bytes] > 0 ? law_of(step, bytes, scope).power : -1;
    if (last[SEEN_UNITS_TIME] >= NEAR_ROOF * last[SEEN_SECONDS] &&
        round(law_of(step, SEEN_UNITS_TIME, scope).power) > round(fmax(flops, power)))
        return SEEN_UNITS_TIME;
    return flops > power ? SEEN_FLOPS : power >= 0 ? bytes : SEEN_UNITS_TIME;
}

/* What code touches is exact. Otherwise the requests carry the law, unless they repeat ever more
 * often or were not counted, and then the traffic grows with the data, or with the work if less. */
static GrowthLaw traffic_law(const MatchedStep *step, const FitScope *scope) {
    const double *last = step->seen[scope->steps->last].values;
    if (!has_counters(step))
        return law_of(step, SEEN_TOUCHED, scope);
    double buffers[FIT_MAX_SIZES];
    match_series(step, SEEN_BYTES, buffers);
    /* A table that stays the same, and that the cache holds, is no traffic however often it is
     * read. */
    if (law_whole_power(scope->sizes, buffers) == 0 && last[SEEN_TOUCHED] == last[SEEN_BYTES] &&
        2 * fmax(last[SEEN_MEMORY], last[SEEN_LEAST_TOUCHED]) < last[SEEN_TOUCHED])
        return (GrowthLaw){0};
    GrowthLaw law = law_of(step, SEEN_REQUESTED, scope);
    bool repeats = last[SEEN_LEAST_TOUCHED] < last[SEEN_TOUCHED] ||
                   last[SEEN_REQUESTED] > 2 * last[SEEN_TOUCHED];
    if (bytes_of(step, scope) == SEEN_REQUESTED &&
        !(repeats && law.power + law.logarithmic > scope->data_power))
        return law;
    return (GrowthLaw){
        .power = fmin(law_of(step, work_of(step, scope), scope).power, scope->data_power)};
}

/* The seconds that the largest size's work adds, going by the sizes before `size` and at it. */
static double marginal(const MatchedStep *step, Seen seconds, const FitScope *scope,
                       const GrowthLaw *work, size_t size) {
    const FitSizes *sizes = scope->sizes;
    if (size == 0 || step->seen[size - 1].values[seconds] == 0 || work->power == 0)
        return NAN;
    return (step->seen[size].values[seconds] - step->seen[size - 1].values[seconds]) /
           (law_at(work, sizes, sizes->n[size]) - law_at(work, sizes, sizes->n[size - 1]));
}

/* No size did its work faster than the chip can, whatever the memory added. */
static double least_mean_seconds(const MatchedStep *step, const FitScope *scope,
                                 const GrowthLaw *work, double start) {
    double least = INFINITY;
    for (size_t size = 0; size <= scope->steps->last; size++)
        if (step->seen[size].values[SEEN_SECONDS] > start)
            least = fmin(least, (step->seen[size].values[SEEN_SECONDS] - start) /
                                    law_at(work, scope->sizes, scope->sizes->n[size]));
    return isinf(least) ? 0 : least;
}

/* The slope of its time against its work, between the roof and the mean. A kernel that does not
 * yet fill the device hides its work behind its latency, and comes nearer to the roof later. */
static void fit_busy(const MatchedStep *step, const FitScope *scope, double start, KernelFit *fit) {
    size_t size = scope->steps->last;
    const double *last = step->seen[size].values;
    GrowthLaw work = law_scaled(law_of(step, work_of(step, scope), scope), 1);
    double mean = least_mean_seconds(step, scope, &work, start),
           slope = marginal(step, SEEN_SECONDS, scope, &work, size),
           before = marginal(step, SEEN_SECONDS, scope, &work, size - 1);
    /* A table or weights pass through the caches at any size, and are no part of the slope. */
    double cached =
        fmin(last[SEEN_CACHE_TIME], marginal(step, SEEN_CACHE_TIME, scope, &work, size));
    double roof = fmin(fmax(last[SEEN_UNITS_TIME], cached), mean);
    /* Latency hides some of the slope, unless two in a row agree. */
    double usual = fmin(roof / USUAL_SHARE, sqrt(roof * mean));
    bool steady = slope > 0 && fabs(before / slope - 1) < SAME_SLOPE;
    double busy = fmin(fmax(isnan(slope) ? mean : slope, steady ? roof : usual), mean);
    double low = isnan(slope) ? usual : 2 * busy - mean, high = mean;
    if (before > 0) {
        low = fmin(before, busy * busy / before);
        high = fmin(fmax(before, busy * busy / before), mean);
    }
    low = fmax(low, roof);
    /* With a share of the threads that fill the device, it has about that share of its speed. */
    if (fit->narrow && roof > 0 && work.power > 0) {
        double filled =
            last[SEEN_ITEMS] / profile_value(scope->machine->profile, METRIC_FILL_ITEMS);
        busy = fmax(usual, busy * filled);
        low = roof;
        high = fmin(mean, fmax(sqrt(busy * mean), busy / NEAR_ROOF));
    }
    fit->busy =
        law_scaled(work, work.power == 0 && fit->seconds <= scope->machine->floor ? 0 : busy);
    fit->busy.under += work.power > 0 ? scope_power_of(scope, busy / fmax(low, busy / 2)) : 0;
    fit->busy.over += work.power > 0 ? scope_power_of(scope, high / busy) : 0;
    fit->tensor = last[SEEN_TENSOR_TIME] > 0;
    fit->in_cache = last[SEEN_CACHE_TIME] > last[SEEN_UNITS_TIME] ||
                    (last[SEEN_UNITS_TIME] == 0 && last[SEEN_TOUCHED] > 0);
}

/* Puts the traffic at the place on the bandwidth curve that the counters and the time allow. */
static double fit_traffic(const MatchedStep *step, const FitScope *scope, double seconds,
                          KernelFit *fit) {
    const double *last = step->seen[scope->steps->last].values;
    const Machine *machine = scope->machine;
    double bytes =
               fmin(last[SEEN_TOUCHED], fmax(scope_most_bytes(scope, seconds), last[SEEN_MEMORY])),
           all = 0;
    for (size_t i = 0; i < scope->steps->count; i++)
        all += scope->steps->items[i].seen[scope->steps->last].values[SEEN_TOUCHED];
    if (last[SEEN_LEAST_TOUCHED] == last[SEEN_TOUCHED] && last[SEEN_TOUCHED] <= 2 * bytes)
        bytes = last[SEEN_TOUCHED];
    fit->bytes = law_scaled(traffic_law(step, scope), bytes);
    fit->bytes.under += scope_power_of(scope, bytes / fmax(last[SEEN_LEAST_TOUCHED], bytes / 2));
    fit->bytes.over += scope_power_of(
        scope, fmin(last[SEEN_MOST_TOUCHED], scope_most_bytes(scope, seconds)) / bytes);
    fit->distance = fmin(scope_distance(scope, bytes, seconds), all);
    /* What is written in place is touched twice, and takes room once. */
    if (bytes * scope_byte_seconds(scope, fit->distance) > seconds &&
        scope_byte_seconds(scope, bytes / 2) < scope_byte_seconds(scope, fit->distance))
        fit->distance = fmin(fit->distance, scope_distance(scope, bytes / 2, seconds / 2));
    double moving = bytes * scope_byte_seconds(scope, fit->distance);
    bool streams = machine_byte_cost(machine, fit->distance).missed >= MISSES &&
                   moving >= NEAR_ROOF * seconds &&
                   moving >= fmax(last[SEEN_UNITS_TIME], last[SEEN_CACHE_TIME]) * USUAL_SHARE;
    fit->speed = streams && bytes >= profile_value(machine->profile, METRIC_CACHE_SIZE)
                     ? moving / seconds
                     : 1;
    /* In a cache, it has not shown how near to the memory's roof it comes. */
    fit->bytes.over +=
        streams || fit->bytes.power == 0 ? 0 : scope_power_of(scope, 1 / USUAL_SHARE);
    return moving / fit->speed;
}

/* What its work leaves of its time at the largest size. Traffic that does not shrink, as of
 * weights, is already a fixed part at the smaller sizes, and then all sizes have a say. */
static double fixed_seconds(const MatchedStep *step, const FitScope *scope, double moving,
                            const KernelFit *fit) {
    const GrowthLaw traffic = law_scaled(fit->bytes, moving);
    bool stays = law_constant(&traffic) > 0;
    double sum = 0, count = 0;
    for (size_t size = stays ? 0 : scope->steps->last; size <= scope->steps->last; size++) {
        double n = scope->sizes->n[size], seconds = step->seen[size].values[SEEN_SECONDS];
        if (seconds > 0 && (fit->busy.power > 0 || size == scope->steps->last)) {
            sum += seconds -
                   fmax(law_at(&traffic, scope->sizes, n), law_at(&fit->busy, scope->sizes, n));
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* Until the device is full, a kernel takes as long as one of its threads, and that time grows as it
 * was seen to. The work of all threads catches up with it, and then hides it. */
static GrowthLaw hidden_chain(const MatchedStep *step, const FitScope *scope,
                              const GrowthLaw *busy) {
    double seconds[FIT_MAX_SIZES];
    match_series(step, SEEN_SECONDS, seconds);
    GrowthLaw alone = law_of_power(scope->sizes, seconds);
    return (GrowthLaw){.lead = alone.lead,
                       .power = fmin(fmax(alone.power, 0), busy->power),
                       .rest = -law_value(busy),
                       .rest_power = busy->power};
}

KernelFit kernel_fit_counted(const MatchedStep *step, const FitScope *scope) {
    const double *last = step->seen[scope->steps->last].values;
    KernelFit fit = {.counted = true,
                     .seconds = last[SEEN_SECONDS],
                     .speed = 1,
                     .narrow = scope_is_narrow(scope, step)};
    double start = KERNEL_START * fmin(scope->machine->floor, fit.seconds);
    fit.flops = law_scaled(
        law_of(step, work_of(step, scope) == SEEN_TENSOR_TIME ? SEEN_TENSOR_TIME : SEEN_FLOPS,
               scope),
        last[SEEN_FLOPS]);
    double moving = fit_traffic(step, scope, fit.seconds - start, &fit);
    fit_busy(step, scope, start, &fit);
    /* The model has no chain on a processor. */
    if (scope->machine->processor && moving < fit.seconds - start)
        fit.busy = law_scaled(fit.busy, fit.seconds - start);
    fit.chain.lead = fmax(fixed_seconds(step, scope, moving, &fit), start);
    fit.narrow &= law_value(&fit.busy) > moving;
    if (fit.narrow && fit.busy.power > 0)
        fit.chain = hidden_chain(step, scope, &fit.busy);
    return fit;
}
