#include "analysis/compare/shift.h"

#include "analysis/fit/noise.h"
#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

#define FALSE_ALARMS 0.004
/* A sample is wild beyond so many deviations from the median, and never within 10% of it. */
#define WILD_DEVIATIONS 3.5
#define WILD_LEAST 0.1
/* Timings that tie still vary by this much, unseen. */
#define LEAST_DEVIATION 1e-3
/* With fewer degrees of freedom not even a doubling would count, so ASSUMED_NOISE gives the rest.
 */
#define LEAST_FREEDOM 4.0
/* A summary hides any drift among its timings, so they are worth no more than this many samples. */
#define SUMMARY_WORTH 4.0
/* Unrepeated pairs show their noise in how their ratios scatter, if there are enough. More scatter
 * than this is as likely to be real change, and excuses one only if the earlier file, which no
 * change has touched, is as rough itself. */
enum { LEAST_SCATTERED = 3 };
#define MOST_SCATTER 0.07

/* Blom's normal scores say how many deviations from the centre the ends of the range lie. */
static double deviation_of_range(const SeriesPoint *point, double runs) {
    const double most_skew = 3;
    double below = log(point->samples[0] / point->low),
           above = log(point->high / point->samples[0]);
    /* One wild timing stretches one end alone. */
    double longer = fmin(fmax(below, above), fmax(most_skew * fmin(below, above), WILD_LEAST));
    double rank = point->range_is_interval ? 1 + 0.05 * (runs - 1) : 1;
    return (fmin(below, above) + longer) / 2 / stats_normal_above((rank - 0.375) / (runs + 0.25));
}

Evidence evidence_of(const SeriesPoint *point, const Timing *timing, double *logs) {
    const double usual_runs = 10;
    size_t count = point->sample_count - timing->warm_ups;
    for (size_t i = 0; i < count; i++)
        logs[i] = log(point->samples[timing->warm_ups + i]);
    stats_sort(logs, count);
    Evidence evidence = {
        logs, count, NAN, point->runs >= 2 ? point->runs : usual_runs, timing->rounded, 0, 0};
    if (!point->range_is_interval)
        evidence.deviation = log1p(point->spread / STATS_Z90);
    if (!isnan(point->low))
        evidence.deviation = fmin(evidence.deviation, deviation_of_range(point, evidence.runs));
    if (evidence.deviation == 0 && point->runs < 2)
        evidence.deviation = NAN;
    return evidence;
}

double evidence_roughness(const Series *series) {
    FitPoint points[NOISE_MAX_POINTS];
    size_t count = 0, stride = 1 + (series->count - 1) / NOISE_MAX_POINTS;
    for (size_t i = 0; i < series->count; i += stride) {
        SeriesPoint point = series_point(series, i);
        if (point.n > 0)
            points[count++] = (FitPoint){point.n, point.n, point.samples[point.sample_count - 1]};
    }
    /* The deviation of a few is uncertain itself. */
    return count < FIT_LEAST_POINTS
               ? 0
               : noise_estimate(points, count).typical * (1.3 + 3 / (double)count);
}

double evidence_spread(const Evidence *evidence) {
    const double *logs = evidence->logs;
    size_t count = evidence->count, half = count / 2;
    double deviation = count == 1 ? fmax(evidence->deviation, 0) : INFINITY;
    /* Rousseeuw's shortest half. */
    for (size_t i = 0; i + half < count && count > 1; i++)
        deviation = fmin(deviation, (logs[i + half] - logs[i]) / 2 / STATS_MAD);
    return fmax(expm1(STATS_Z90 * deviation), evidence->rounded);
}

/* One side of a pair, without its wild samples. */
typedef struct {
    const double *logs;
    size_t count;
    double mean, variance;
    double worth;   /* in independent samples */
    double freedom; /* of the variance; 0 if there is none */
} Side;

typedef struct {
    double variance, freedom;
} Variance;

typedef struct {
    double scale; /* a robust deviation of its samples; NaN if it has no repeats */
    Side before, after;
    Variance noise;
} PairStatistics;

static size_t add_distances(const Evidence *evidence, double *distances) {
    size_t count = evidence->count, added = 0;
    double median = stats_quantile(evidence->logs, count, 0.5);
    for (size_t i = 0; i < count; i++)
        if (2 * i + 1 != count) /* the median's own zero says nothing */
            distances[added++] = fabs(evidence->logs[i] - median);
    return added;
}

/* The low median, since with three samples a side half of the distances may be wild. */
static double robust_scale(const TimePair *pair, double *scratch) {
    size_t count = add_distances(&pair->before, scratch);
    count += add_distances(&pair->after, scratch + count);
    stats_sort(scratch, count);
    return count > 0 ? scratch[(count - 1) / 2] / STATS_MAD : NAN;
}

static Side side_of(const Evidence *evidence, double scale) {
    const double *logs = evidence->logs;
    size_t count = evidence->count;
    if (!isnan(evidence->deviation))
        return (Side){logs,
                      1,
                      logs[0],
                      pow(evidence->deviation, 2),
                      fmin(evidence->runs * 2 / M_PI, SUMMARY_WORTH),
                      fmin(evidence->runs / 2, 4 * SUMMARY_WORTH)};
    /* Of two samples that disagree the slower is the wild one: interference only adds time. */
    double median = count == 2 ? logs[0] : stats_quantile(logs, count, 0.5);
    double limit = count == 2 ? fmax(WILD_DEVIATIONS * M_SQRT2 * scale, WILD_LEAST_OF_TWO)
                              : fmax(WILD_DEVIATIONS * scale, WILD_LEAST);
    for (size_t most = count < 4 ? 1 : count / 4; most > 0; most--) {
        double below = median - logs[0], above = logs[count - 1] - median;
        if (fmax(below, above) <= limit)
            break;
        logs += below > above;
        count--;
    }
    Side side = {logs, count, .worth = (double)count, .freedom = (double)count - 1};
    for (size_t i = 0; i < count; i++)
        side.mean += (logs[i] - logs[0]) / side.worth;
    side.mean += logs[0];
    for (size_t i = 0; i < count && count > 1; i++)
        side.variance += pow(logs[i] - side.mean, 2) / side.freedom;
    return side;
}

/* As in Welch's test, the side with fewer samples weighs more; the freedom is Satterthwaite's. */
static Variance noise_of(const Side *a, const Side *b, double rounded) {
    Variance noise =
        a->freedom > 0 ? (Variance){a->variance, a->freedom} : (Variance){b->variance, b->freedom};
    if (a->freedom > 0 && b->freedom > 0) {
        double share = b->worth / (a->worth + b->worth);
        noise = (Variance){share * a->variance + (1 - share) * b->variance,
                           1 / (pow(share, 2) / a->freedom + pow(1 - share, 2) / b->freedom)};
    }
    noise.variance = fmax(noise.variance, fmax(pow(LEAST_DEVIATION, 2), pow(rounded, 2) / 12));
    return noise;
}

/* The log of a variance is biased and scattered by its freedom: digamma and trigamma, as series. */
static double log_bias(double freedom) {
    return -1 / freedom - 1 / (3 * freedom * freedom);
}

static double log_scatter(double freedom) {
    return 2 / freedom + 2 / pow(freedom, 2) + 4 / (3 * pow(freedom, 3));
}

/* Smyth's prior, by the method of moments: the more alike the pairs' variances, the more freedom it
 * lends to each. */
static Variance shared_noise(const PairStatistics *works, size_t count) {
    double known = 0, freedom = 0, sum = 0, squares = 0, expected = 0;
    for (size_t i = 0; i < count; i++) {
        Variance noise = works[i].noise;
        if (noise.freedom == 0)
            continue;
        double value = log(noise.variance) - log_bias(noise.freedom);
        known++;
        freedom += noise.freedom;
        sum += value;
        squares += value * value;
        expected += log_scatter(noise.freedom);
    }
    if (known < 2)
        return (Variance){0, 0};
    double excess = (squares - sum * sum / known) / (known - 1) - expected / known;
    double lent = fmin(excess > 0 ? 1 + 2 / excess : INFINITY, freedom * (known - 1) / known);
    return (Variance){exp(sum / known + log_bias(lent)), lent};
}

static Variance combine(Variance a, Variance b) {
    double freedom = a.freedom + b.freedom;
    return (Variance){freedom > 0 ? (a.variance * a.freedom + b.variance * b.freedom) / freedom : 0,
                      freedom};
}

static Variance moderate(Variance own, Variance shared) {
    const double deviations = 4;
    /* A pair that is plainly noisier than the rest gets no credit for their calm. */
    bool apart = own.freedom > 0 &&
                 own.variance > shared.variance * (1 + deviations * sqrt(2 / own.freedom));
    Variance noise = apart ? own : combine(own, shared);
    return combine(noise,
                   (Variance){pow(ASSUMED_NOISE, 2), fmax(LEAST_FREEDOM - noise.freedom, 0)});
}

static bool is_unrepeated(const TimePair *pair) {
    return pair->before.count == 1 && isnan(pair->before.deviation) && pair->after.count == 1 &&
           isnan(pair->after.deviation);
}

/* The deviation of the unrepeated pairs' ratios: about their median, or from one to the next, which
 * a step in the sweep does not move. `scratch` has room for twice the pairs. */
static double scatter_of(const TimePair *pairs, size_t count, double *scratch) {
    double *ratios = scratch, *steps = scratch + count;
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (is_unrepeated(&pairs[i]))
            ratios[known++] = pairs[i].after.logs[0] - pairs[i].before.logs[0];
    if (known < LEAST_SCATTERED)
        return NAN;
    for (size_t i = 0; i + 1 < known; i++)
        steps[i] = fabs(ratios[i + 1] - ratios[i]) / M_SQRT2;
    double median = stats_median(ratios, known);
    for (size_t i = 0; i < known; i++)
        ratios[i] = fabs(ratios[i] - median);
    /* The deviation of a few is uncertain itself. */
    return fmin(stats_median(ratios, known), stats_median(steps, known - 1)) / STATS_MAD *
           (1 + 8 / (double)known);
}

/* What all the pairs share. */
typedef struct {
    double z; /* of the corrected level */
    Variance noise;
    double scatter; /* NaN if it is not known */
} Family;

static Shift shift_of(const TimePair *pair, const PairStatistics *work, const Family *family) {
    const Side *a = &work->before, *b = &work->after;
    Shift shift = {.unrepeated = is_unrepeated(pair)};
    Variance noise = moderate(work->noise, family->noise);
    double error = sqrt(noise.variance * (1 / a->worth + 1 / b->worth));
    double margin = stats_student(STATS_Z90, noise.freedom) * error;
    shift.least = stats_student(family->z, noise.freedom) * error;
    if (shift.unrepeated && family->noise.freedom == 0) {
        error = fmax(family->scatter, M_SQRT2 * ASSUMED_NOISE);
        margin = STATS_Z90 * error;
        shift.least = family->z * fmin(error, fmax(MOST_SCATTER, M_SQRT2 * pair->before.roughness));
    }
    double drift = STATS_Z90 * (fmax(pair->before.deviation, 0) + fmax(pair->after.deviation, 0));
    drift = fmax(fmin(drift, MOST_DRIFT), pair->after.drift);
    /* How far rounding may have raised the ratio, and lowered it. Samples that vary by more than
     * its step average it out. */
    double raised = log1p(pair->before.rounded) - log1p(-pair->after.rounded);
    double lowered = log1p(pair->after.rounded) - log1p(-pair->before.rounded);
    if (a->count > 1 && b->count > 1 && sqrt(work->noise.variance) > raised)
        raised = lowered = 0;
    double centre = b->mean - a->mean, low = centre, high = centre;
    if (a->count > 1 && b->count > 1) {
        low = stats_least_shift(a->logs, a->count, b->logs, b->count, STATS_Z90);
        high = -stats_least_shift(b->logs, b->count, a->logs, a->count, STATS_Z90);
    }
    /* A time that has moved at all may be from a machine that drifts. */
    if (fabs(centre) > margin)
        margin = fmax(margin, pair->after.drift);
    shift.excused[0] = hypot(drift, raised);
    shift.excused[1] = hypot(drift, lowered);
    shift.least = hypot(fmax(shift.least, drift), centre > 0 ? raised : lowered);
    shift.direction = (centre > shift.least && low > 0) - (centre < -shift.least && high < 0);
    shift.low = fmin(centre - margin, low) - raised;
    shift.high = fmax(centre + margin, high) + lowered;
    shift.rounding_leads = lowered > margin;
    return shift;
}

static void test_pairs(TimePair *pairs, size_t count, size_t tests, PairStatistics *works,
                       double *scratch) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        works[i].scale = robust_scale(&pairs[i], scratch);
    for (size_t i = 0; i < count; i++)
        if (!isnan(works[i].scale))
            scratch[known++] = works[i].scale;
    double usual_scale = stats_median(scratch, known);
    for (size_t i = 0; i < count; i++) {
        PairStatistics *work = &works[i];
        /* A few samples' own scale is so uncertain that it counts only if it is far the larger. */
        double scale = work->scale > 2 * usual_scale ? work->scale : usual_scale;
        work->before = side_of(&pairs[i].before, scale);
        work->after = side_of(&pairs[i].after, scale);
        work->noise =
            noise_of(&work->before, &work->after, pairs[i].before.rounded + pairs[i].after.rounded);
    }
    Family family = {stats_normal_above(FALSE_ALARMS / (double)tests), shared_noise(works, count),
                     scatter_of(pairs, count, scratch)};
    for (size_t i = 0; i < count; i++)
        pairs[i].shift = shift_of(&pairs[i], &works[i], &family);
}

Status shifts_test(TimePair *pairs, size_t count, size_t tests, Error *error) {
    if (count == 0)
        return STATUS_OK;
    size_t room = 2 * count;
    for (size_t i = 0; i < count; i++)
        if (pairs[i].before.count + pairs[i].after.count > room)
            room = pairs[i].before.count + pairs[i].after.count;
    PairStatistics *works = calloc(count, sizeof *works);
    double *scratch = calloc(room, sizeof *scratch);
    Status status = works && scratch ? STATUS_OK : FAIL_MEMORY(error);
    if (status == STATUS_OK)
        test_pairs(pairs, count, tests, works, scratch);
    free(works);
    free(scratch);
    return status;
}

/* With one sample a side, ranks are only signs, and under eight of those prove nothing. */
static int paired_t_test(const TimePair *pairs, size_t count, double z) {
    double mean = 0, squares = 0, excused = 0;
    for (const TimePair *pair = pairs; pair < pairs + count; pair++) {
        if (!is_unrepeated(pair))
            return 0;
        double ratio = pair->after.logs[0] - pair->before.logs[0];
        mean += ratio / (double)count;
        squares += ratio * ratio;
        excused += pair->shift.excused[ratio < 0] / (double)count;
    }
    double freedom = (double)count - 1;
    double variance =
        fmax((squares - (double)count * mean * mean) / freedom, 2 * pow(ASSUMED_NOISE, 2));
    double least = excused + stats_student(z, freedom) * sqrt(variance / (double)count);
    return (mean > least) - (mean < -least);
}

int shifts_pool(const TimePair *pairs, size_t count, size_t tests) {
    RankSum rise = {0}, fall = {0};
    for (const TimePair *pair = pairs; pair < pairs + count; pair++) {
        const Evidence *a = &pair->before, *b = &pair->after;
        stats_add_stratum(&rise, a->logs, a->count, b->logs, b->count, pair->shift.excused[0]);
        stats_add_stratum(&fall, b->logs, b->count, a->logs, a->count, pair->shift.excused[1]);
    }
    double z = stats_normal_above(FALSE_ALARMS / (double)tests), least = z * sqrt(rise.variance);
    int direction = (rise.excess > least) - (fall.excess > least);
    return direction != 0 ? direction : paired_t_test(pairs, count, z);
}
