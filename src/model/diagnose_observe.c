#include "model/diagnose_stages.h"

#include "base/stats.h"
#include "model/fft_plan.h"

#include <math.h>
#include <stdlib.h>

/* Repeats whose 90% interval reaches further than this from their median are noisy. */
#define NOISY_SPREAD 0.25
/* A leading sample is a warm-up if it is this many times the rest, and far outside their spread. */
#define WARM_UP_FACTOR 2.0
#define WARM_UP_SPREADS 5.0

/* What a profile leaves unsaid is taken generously, so that too-fast is never a guess. */
#define ANY_CACHE_SIZE 256e6
#define ANY_CACHE_GAIN 20.0
#define INNER_CACHE_GAIN 3.0
#define ANY_BANDWIDTH 1e14
#define ANY_FLOPS 1e16

Roofs roofs_of(const Profile *profile) {
    if (!profile)
        return (Roofs){ANY_BANDWIDTH, ANY_BANDWIDTH, 0, ANY_FLOPS, ANY_FLOPS};
    Roofs roofs = {.cache_size = 2 * profile_value(profile, METRIC_CACHE_SIZE),
                   .flops_f32 = profile_value(profile, METRIC_FLOPS_F32),
                   .flops_f64 = profile_value(profile, METRIC_FLOPS_F64)};
    for (Metric mix = METRIC_BANDWIDTH; mix <= METRIC_BANDWIDTH_UPDATE; mix++)
        roofs.bandwidth = fmax(roofs.bandwidth, profile_value(profile, mix));
    double cached = profile_value(profile, METRIC_CACHE_BANDWIDTH);
    for (size_t mix = 0; mix < MIX_COUNT; mix++)
        for (size_t i = 0; i < profile->curves[mix].count; i++)
            cached = fmax(cached, profile->curves[mix].points[i].value);
    /* A probe sees an inner cache dimly, through the cost of its launches. */
    roofs.cache_bandwidth = cached > 0 ? INNER_CACHE_GAIN * fmax(cached, roofs.bandwidth)
                                       : ANY_CACHE_GAIN * roofs.bandwidth;
    if (roofs.cache_size == 0)
        roofs.cache_size = ANY_CACHE_SIZE;
    return roofs;
}

double roofs_least_seconds(const Roofs *roofs, const Verdict *point, double real) {
    double rate = real == sizeof(float) ? roofs->flops_f32 : roofs->flops_f64;
    double cached = point->footprint > roofs->cache_size ? roofs->cache_size / point->footprint : 1;
    double traffic =
        roofs->bandwidth > 0
            ? point->bytes * (cached / roofs->cache_bandwidth + (1 - cached) / roofs->bandwidth)
            : 0;
    return fmax(traffic, rate > 0 ? point->flops / rate : 0);
}

static Summary summarise(const double *samples, size_t count, double *scratch) {
    for (size_t i = 0; i < count; i++)
        scratch[i] = samples[i];
    return stats_summarise(scratch, count);
}

/* Leaves out the slow samples at the start, as long as they are not the greater part. */
static void read_repeats(const Observation *seen, double *scratch, Verdict *point) {
    const size_t least_for_spread = 3;
    size_t count = seen->sample_count, skipped = 0;
    Summary rest = summarise(seen->samples + 1, count - 1, scratch);
    double limit = rest.median * fmax(WARM_UP_FACTOR, 1 + WARM_UP_SPREADS * rest.spread);
    for (; 2 * (skipped + 1) <= count && seen->samples[skipped] > limit; skipped++)
        point->warm_up = fmaxf(point->warm_up, (float)(seen->scale * seen->samples[skipped]));
    Summary kept =
        skipped == 1 ? rest : summarise(seen->samples + skipped, count - skipped, scratch);
    point->measured = seen->scale * kept.median;
    if (skipped > 0)
        point->flags |= FLAG_BIT(FLAG_WARM_UP);
    point->spread = (float)kept.spread;
    if (count - skipped < least_for_spread)
        point->spread = (float)((kept.high - kept.low) / 2 / kept.median);
}

typedef struct {
    double *values;
    size_t capacity;
} Scratch;

static Status read_samples(const Observation *seen, Scratch *scratch, Verdict *point,
                           Error *error) {
    if (seen->sample_count == 1) {
        point->measured = seen->scale * seen->samples[0];
        point->spread = isnan(seen->spread) ? 0 : (float)seen->spread;
    } else {
        if (seen->sample_count > scratch->capacity) {
            free(scratch->values);
            *scratch = (Scratch){malloc(seen->sample_count * sizeof(double)), seen->sample_count};
        }
        if (!scratch->values)
            return FAIL_MEMORY(error);
        read_repeats(seen, scratch->values, point);
    }
    point->rounded = (float)fmin(seen->resolution / 2 / point->measured, 0.5);
    if (point->spread > NOISY_SPREAD + 2 * point->rounded)
        point->flags |= FLAG_BIT(FLAG_NOISY);
    return STATUS_OK;
}

static void share_job(const Settings *settings, Prediction *prediction) {
    if (!settings->transfers)
        return;
    prediction->seconds = prediction->total_seconds / settings->repeat;
    prediction->low = prediction->total_low / settings->repeat;
    prediction->high = prediction->total_high / settings->repeat;
    prediction->split = (Split){0};
    split_add(&prediction->split, &prediction->total_split, 1 / settings->repeat);
}

Status diagnose_predict(const Scenario *scenario, double n, Prediction *prediction, Error *error) {
    TRY(predict(scenario, n, prediction, error));
    share_job(scenario->settings, prediction);
    return STATUS_OK;
}

static Status read_prediction(const Sweep *sweep, const Observation *seen, Counts *counts,
                              Verdict *point, MetricSet *missing, Error *error) {
    const double marked_share = 0.25;
    Scenario scenario = {sweep->model, &seen->settings, sweep->machine};
    Prediction prediction;
    Split steps[MODEL_MAX_STEPS];
    TRY(predict_steps(&scenario, seen->n, &prediction, counts, steps, error));
    share_job(&seen->settings, &prediction);
    *missing |= prediction.missing;
    if (!(prediction.seconds > 0))
        return STATUS_OK;
    const double *seconds = prediction.split.seconds;
    point->predicted = prediction.seconds;
    point->low = prediction.low;
    point->high = prediction.high;
    point->fixed = (float)(seconds[CAUSE_OVERHEAD] + seconds[CAUSE_LATENCY]);
    point->limiter = (uint8_t)prediction.limiter;
    if (seconds[CAUSE_LATENCY] >= marked_share * prediction.seconds)
        point->flags |= FLAG_BIT(FLAG_LATENCY);
    prediction.split.seconds[CAUSE_OVERHEAD] = prediction.split.seconds[CAUSE_LATENCY] = 0;
    point->worker = (uint8_t)split_limiter(&prediction.split);
    return STATUS_OK;
}

/* Padding and passes are one library's choices. What was asked for is the same in all of them. */
static void count_plain_fft(const Model *model, const Counts *counts, Verdict *point) {
    double ny = counts_parameter(counts, model, "ny", 1);
    double nz = counts_parameter(counts, model, "nz", 1), length = point->n * ny * nz;
    double points = length * counts_parameter(counts, model, "batch", 1);
    double data = 2 * counts->variables[VARIABLE_REAL] * points;
    point->bytes = 2 * data;
    point->flops = 5 * points * log2(fmax(length, 2));
    point->footprint = (float)data;
    point->awkward = fft_padded_length(point->n) > point->n;
}

/* With one sample a size, only a first size that is slower than a larger one shows a warm-up. */
static void flag_cold_start(Diagnosis *diagnosis, size_t first) {
    Verdict *point = &diagnosis->points[first];
    if (first + 2 >= diagnosis->count || point->awkward)
        return;
    for (const Verdict *larger = point + 1; larger <= point + 2; larger++)
        if (point->measured * (1 - point->rounded) < WARM_UP_FACTOR * larger->measured ||
            point->bytes > larger->bytes || point->flops > larger->flops)
            return;
    point->flags |= FLAG_BIT(FLAG_WARM_UP);
    point->stray = true;
}

static Status observe_all(const Sweep *sweep, Scratch *scratch, Diagnosis *diagnosis,
                          Error *error) {
    Roofs roofs = roofs_of(sweep->machine ? sweep->machine->profile : NULL);
    bool is_fft = model_is_fft(sweep->model) && model_parameter(sweep->model, "batch");
    size_t first = 0, first_order = SIZE_MAX;
    bool first_is_single = false;
    for (size_t i = 0; i < sweep->count; i++) {
        Observation seen;
        Counts counts;
        Verdict *point = &diagnosis->points[i];
        TRY(sweep->observe(sweep->context, i, &seen, error));
        *point = (Verdict){
            .n = seen.n, .predicted = NAN, .low = NAN, .high = NAN, .limiter = CAUSE_UNKNOWN};
        TRY(read_samples(&seen, scratch, point, error));
        TRY(sweep->machine
                ? read_prediction(sweep, &seen, &counts, point, &diagnosis->missing, error)
                : counts_evaluate(sweep->model, &seen.settings, NULL, seen.n, &counts, error));
        point->bytes = counts.bytes;
        point->flops = counts.flops;
        point->footprint = (float)counts.footprint;
        if (is_fft)
            count_plain_fft(sweep->model, &counts, point);
        if (sweep->counted)
            point->least = (float)roofs_least_seconds(&roofs, point, seen.settings.real);
        if (i == 0) {
            diagnosis->launches = counts.launches;
            diagnosis->syncs = counts.syncs;
        }
        if (seen.order < first_order) {
            first = i;
            first_order = seen.order;
            first_is_single = seen.sample_count == 1 && isnan(seen.spread);
        }
    }
    if (first_is_single)
        flag_cold_start(diagnosis, first);
    return STATUS_OK;
}

Status diagnose_observe(const Sweep *sweep, Diagnosis *diagnosis, Error *error) {
    Scratch scratch = {0};
    Status status = observe_all(sweep, &scratch, diagnosis, error);
    free(scratch.values);
    return status;
}
