#include "analysis/calibration/calibration.h"

#include "analysis/calibration/terms.h"
#include "analysis/diagnosis/diagnose.h"
#include "base/stats.h"
#include "model/basis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An allowance in the interval, as a deviation of the log time: for each doubling of the work when
 * the runs show no more. */
#define DOUBT_DRIFT 0.03
/* When a profile has no cache figures: what many devices keep in cache. */
#define USUAL_CACHE_BYTES 32e6

static int by_octave(const void *a, const void *b) {
    double first = ((const Observation *)a)->terms.octave;
    double second = ((const Observation *)b)->terms.octave;
    return (first > second) - (first < second);
}

static Status observe(const Experiment *experiment, Calibration *calibration, Error *error) {
    const double mostly = 0.8;
    Observations *observed = &calibration->observed;
    double footprint = 0, of_uncached = 0, highest = -INFINITY;
    size_t last = experiment->series->count - 1;
    double span = calibration->largest_n / calibration->smallest_n, next = 0;
    double step = last < HYPOTHESIS_MAX_RUNS ? 1 : pow(span, 1.0 / (HYPOTHESIS_MAX_RUNS - 2));
    for (size_t i = 0; i <= last; i++) {
        SeriesPoint point = series_point(experiment->series, i);
        if (i < last && (point.n < next || observed->count + 1 == HYPOTHESIS_MAX_RUNS))
            continue;
        next = step * point.n;
        Blind blind;
        Timing timing;
        Settings *settings = &calibration->largest_settings;
        TRY(experiment_settings(experiment, i, settings, error));
        TRY(series_reduce(&point, &timing, error));
        TRY(terms_take_apart(calibration,
                             &(Scenario){experiment->model, settings, experiment->machine}, point.n,
                             &blind, error));
        observed->runs[observed->count++] = (Observation){blind.terms, point.n, timing.seconds};
        if (blind.terms.octave >= highest) {
            highest = blind.terms.octave;
            of_uncached = streaming(&blind.work) / blind.terms.uncached;
        }
        calibration->least_slowdown =
            fmin(calibration->least_slowdown, timing.seconds / blind.blind.seconds);
        calibration->missing |= blind.blind.missing;
        observed->rated = split_total(&blind.work) > 0;
        observed->copies |= blind.work.seconds[CAUSE_TRANSFER] > 0;
        footprint =
            fmax(footprint, blind.blind.footprint > 0 ? blind.blind.footprint : blind.blind.bytes);
    }
    observed->floor = observed->runs->terms.floor;
    const Figure *launch = &experiment->machine->profile->figures[METRIC_LAUNCH];
    observed->launch_known = launch->known && !launch->typical;
    qsort(observed->runs, observed->count, sizeof *observed->runs, by_octave);
    calibration->cache_known = experiment->machine->cost_count > 1;
    if (calibration->cache_known)
        calibration->cached = observed->rated && of_uncached < mostly;
    else if (footprint > 0)
        calibration->cached = share_of(log(LARGEST_CACHE_BYTES / footprint),
                                       log(LARGEST_CACHE_BYTES / USUAL_CACHE_BYTES));
    return STATUS_OK;
}

/* Fits a hypothesis, and keeps it if it is among the best so far. `prior` is its prior probability.
 */
static void consider(Calibration *calibration, Hypothesis hypothesis, double prior) {
    hypothesis_fit(&hypothesis, &calibration->observed);
    hypothesis.evidence += log(prior);
    if (!isfinite(hypothesis.evidence))
        return;
    size_t place = calibration->kept_count;
    if (place < CALIBRATION_MAX_HYPOTHESES)
        calibration->kept_count++;
    for (; place > 0 && calibration->kept[place - 1].hypothesis.evidence < hypothesis.evidence;
         place--)
        if (place < CALIBRATION_MAX_HYPOTHESES)
            calibration->kept[place] = calibration->kept[place - 1];
    if (place < CALIBRATION_MAX_HYPOTHESES)
        calibration->kept[place].hypothesis = hypothesis;
}

/* A knee is where the code, unknown to the profile, leaves a cache or changes its method. */
static void consider_shapes(Calibration *calibration, Hypothesis overlap, double prior) {
    const int knees = 6;
    const double without_knee = 0.7;
    /* Runs inside a known cache must not be extrapolated as if there were none. */
    bool past_cache = !calibration->cache_known || calibration->cached == 0;
    const WorkShape shapes[] = {WORK_SCALED, WORK_EXCESS, past_cache ? WORK_UNCACHED : WORK_CAPPED};
    size_t count = calibration->cache_known && !overlap.plain ? COUNT_OF(shapes) : 1;
    for (size_t i = 0; i < count; i++) {
        overlap.shape = shapes[i];
        consider(calibration, overlap, prior * without_knee / (double)count);
    }
    /* Such code has its own idea of where the cache ends, so the profile's is not laid on top. */
    overlap.shape = past_cache ? WORK_UNCACHED : WORK_CAPPED;
    for (int i = 0; i < knees; i++) {
        overlap.knee_to = largest_run(calibration)->terms.octave - i;
        overlap.knee_from = overlap.knee_to - 1;
        if (overlap.knee_to > calibration->observed.runs->terms.octave)
            consider(calibration, overlap, prior * (1 - without_knee) / knees);
    }
}

static void consider_all(Calibration *calibration, bool plain) {
    /* Most code waits as the model says, or for everything; the rest hides some of its overhead. */
    static const struct {
        Hypothesis overlap;
        double prior;
    } overlaps[] = {{{.own_overlap = true}, 0.4},
                    {{.serial = 1}, 0.3},
                    {{.serial = 0.75}, 0.1},
                    {{.serial = 0.4}, 0.1},
                    {{.serial = 0}, 0.1}};

    for (size_t i = 0; i < COUNT_OF(overlaps); i++) {
        Hypothesis overlap = overlaps[i].overlap;
        overlap.plain = plain;
        if (!(plain && overlap.own_overlap))
            consider_shapes(calibration, overlap, overlaps[i].prior);
    }
}

/* Keeps the better half of the hypotheses, with evidence that adds up to one. */
static void keep_half(Calibration *calibration) {
    if (calibration->kept_count > CALIBRATION_MAX_HYPOTHESES / 2)
        calibration->kept_count = CALIBRATION_MAX_HYPOTHESES / 2;
    double best = calibration->kept->hypothesis.evidence, total = 0;
    for (size_t i = 0; i < calibration->kept_count; i++)
        total += exp(calibration->kept[i].hypothesis.evidence - best);
    for (size_t i = 0; i < calibration->kept_count; i++)
        calibration->kept[i].hypothesis.evidence -= best + log(total);
}

/* How the model's own kernels change pace beyond the runs need not hold for other code, and the
 * runs cannot say. So past the cache, the two families of hypotheses get equal weight in the
 * average. */
static void add_plain_hypotheses(Calibration *calibration) {
    Calibration plain = *calibration;
    plain.kept_count = 0;
    consider_all(&plain, true);
    keep_half(calibration);
    keep_half(&plain);
    for (size_t i = 0; i < plain.kept_count; i++)
        calibration->kept[calibration->kept_count++] = plain.kept[i];
}

static double residual(const Calibration *calibration, const Pinned *kept, size_t run) {
    const Observation *seen = &calibration->observed.runs[run];
    double work = 0;
    return log(seen->seconds /
               hypothesis_seconds(&kept->hypothesis, &calibration->observed, &seen->terms, &work));
}

static void pin(const Calibration *calibration, Pinned *kept) {
    const double fading = 2; /* a run an octave away counts e^-2 as much */
    const Observations *observed = &calibration->observed;
    for (size_t i = 0; i < observed->count; i++) {
        double sum = 0, weights = 0;
        for (size_t j = 0; j < observed->count; j++) {
            double apart = observed->runs[i].terms.octave - observed->runs[j].terms.octave;
            sum += exp(-fading * fabs(apart)) * residual(calibration, kept, j);
            weights += exp(-fading * fabs(apart));
        }
        kept->pins[i] = sum / weights;
    }
}

/* How far the runs have wandered from a hypothesis in each doubling, the latest counting most. */
static double drift_of(const Calibration *calibration, const Pinned *kept) {
    const double about_an_octave = 0.8, half_life = 3;
    const Observations *observed = &calibration->observed;
    double sum = DOUBT_DRIFT * DOUBT_DRIFT, weights = 1;
    for (size_t above = observed->count - 1, below = above; below-- > 0;) {
        double octave = observed->runs[above].terms.octave;
        double apart = octave - observed->runs[below].terms.octave;
        if (apart < about_an_octave)
            continue;
        double weight = exp2((octave - largest_run(calibration)->terms.octave) / half_life);
        sum += weight *
               pow(residual(calibration, kept, above) - residual(calibration, kept, below), 2) /
               apart;
        weights += weight;
        above = below;
    }
    /* A knee among the runs makes another likelier. */
    const Hypothesis *hypothesis = &kept->hypothesis;
    double knee = hypothesis->knee_to > hypothesis->knee_from
                      ? hypothesis->solution.terms[PARAMETER_KNEE]
                      : 0;
    double span = largest_run(calibration)->terms.octave - observed->runs->terms.octave;
    return sum / weights + pow(knee / fmax(span, 1), 2);
}

static void weigh(Calibration *calibration) {
    const Observation *largest = largest_run(calibration);
    double total = 0, log_fixed = 0, log_slowness = 0;
    for (size_t i = 0; i < calibration->kept_count; i++) {
        Pinned *kept = &calibration->kept[i];
        kept->weight = exp(kept->hypothesis.evidence - calibration->kept->hypothesis.evidence);
        total += kept->weight;
    }
    for (size_t i = 0; i < calibration->kept_count; i++) {
        Pinned *kept = &calibration->kept[i];
        const Hypothesis *hypothesis = &kept->hypothesis;
        kept->weight /= total;
        pin(calibration, kept);
        double work = 0;
        double seconds =
            hypothesis_seconds(hypothesis, &calibration->observed, &largest->terms, &work);
        double pinned_work = work * exp(kept->pins[calibration->observed.count - 1]);
        log_fixed += kept->weight * hypothesis->solution.terms[PARAMETER_FIXED];
        log_slowness += kept->weight * log(pinned_work / largest->terms.work);
        calibration->work_share += kept->weight * work / seconds;
        calibration->noise += kept->weight * hypothesis->noise;
        calibration->drift += kept->weight * drift_of(calibration, kept);
    }
    calibration->fixed_seconds = exp(log_fixed);
    calibration->extra_seconds = calibration->fixed_seconds - calibration->observed.floor;
    calibration->efficiency = calibration->observed.rated ? exp(-log_slowness) : NAN;
}

/* The largest run decides the extrapolation, so it is held to the fit by itself too. */
static Status check_fit(const Calibration *calibration, const Model *model, Error *error) {
    const double gross_noise = 0.5, gross_factor = 2;
    const Observation *first = calibration->observed.runs, *last = largest_run(calibration);
    double miss = 0;
    for (size_t i = 0; i < calibration->kept_count; i++)
        miss += calibration->kept[i].weight *
                residual(calibration, &calibration->kept[i], calibration->observed.count - 1);
    if (calibration->noise < gross_noise && fabs(miss) < log(gross_factor))
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "no fixed cost and efficiency fit these times: the best fit misses them by a "
                "factor of %.1f. "
                "They grow %.3g-fold while the work of %s grows %.3g-fold; 'perfmodel report' on "
                "them looks for the cause",
                exp(fmax(calibration->noise, fabs(miss))), last->seconds / first->seconds,
                model->name, exp2(last->terms.octave - first->terms.octave));
}

static Status find_shape(const Experiment *experiment, SeriesShape *shape, Error *error) {
    Diagnosis diagnosis;
    Status status = diagnose(experiment, true, &diagnosis, error);
    *shape = diagnosis.shape;
    diagnosis_free(&diagnosis);
    return status;
}

/* What launches for nothing is the host itself. */
static DeviceKind kind_of(const Machine *machine) {
    const Figure *launch = &machine->profile->figures[METRIC_LAUNCH];
    if (machine->processor)
        return KIND_PROCESSOR;
    if (*header_get(&machine->profile->header, "type"))
        return KIND_ACCELERATOR;
    return launch->known && launch->value == 0 ? KIND_PROCESSOR : KIND_UNKNOWN;
}

Status calibration_fit(const Experiment *experiment, Calibration *calibration, Error *error) {
    const Series *series = experiment->series;
    if (series->count < CALIBRATION_LEAST_RUNS)
        return FAIL(error, STATUS_BAD_INPUT,
                    "a fixed cost and an efficiency take runs at %d sizes or more, not %zu",
                    CALIBRATION_LEAST_RUNS, series->count);
    *calibration = (Calibration){.least_slowdown = INFINITY,
                                 .kind = kind_of(experiment->machine),
                                 .smallest_n = series_point(series, 0).n,
                                 .largest_n = series_point(series, series->count - 1).n};
    string_copy(calibration->device, sizeof calibration->device,
                profile_name(experiment->machine->profile));
    TRY(experiment_settings(experiment, 0, &calibration->smallest_settings, error));
    TRY(observe(experiment, calibration, error));
    TRY(find_shape(experiment, &calibration->shape, error));
    consider_all(calibration, false);
    if (calibration->cache_known && calibration->cached == 0 && !calibration->observed.copies &&
        largest_run(calibration)->terms.roof > 0)
        add_plain_hypotheses(calibration);
    if (calibration->kept_count == 0)
        return FAIL(error, STATUS_BAD_INPUT, "no fixed cost and efficiency fit these times");
    weigh(calibration);
    const double past_any_roof = 1.25;
    const Terms *largest = &largest_run(calibration)->terms;
    double speed = calibration->efficiency * largest->roof / largest->work;
    if (!calibration->cache_known && calibration->cached > 0 && speed > past_any_roof)
        calibration->above_roof = speed;
    /* Some mixes of reads and writes beat the plain roof, and the profile's own time knows it. */
    const double past_doubt = 1.1;
    calibration->beats_roof =
        calibration->cached == 0 &&
        fmin(largest->roof, largest->work) > past_doubt * largest_run(calibration)->seconds;
    TRY(check_fit(calibration, experiment->model, error));
    if (calibration->shape != SHAPE_USUAL && calibration->work_share < CALIBRATION_VISIBLE_SHARE)
        return FAIL(error, STATUS_BAD_INPUT,
                    "no fixed cost and efficiency fit these times: %s. 'perfmodel report' on them "
                    "says more, and --where chooses the rows to fit",
                    shape_descriptions[calibration->shape]);
    return STATUS_OK;
}

bool calibration_is_carried(const Calibration *calibration, const Machine *machine) {
    return strncmp(calibration->device, profile_name(machine->profile),
                   sizeof calibration->device - 1) != 0;
}

bool calibration_suits(const Calibration *calibration, const Machine *machine) {
    DeviceKind kind = kind_of(machine);
    return kind == calibration->kind || kind == KIND_UNKNOWN || calibration->kind == KIND_UNKNOWN;
}

bool calibration_doubts_device(const Calibration *calibration) {
    return calibration->device_assumed && calibration->work_share >= CALIBRATION_VISIBLE_SHARE &&
           calibration->efficiency * CALIBRATION_MANY_TIMES < 1;
}
