#include "analysis/calibration/calibration.h"

#include "analysis/diagnosis/diagnose.h"
#include "base/stats.h"
#include "model/basis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Allowances in the interval, as deviations of the log time: for each doubling of the work when
 * the runs show no more, and for leaving a cache that all the runs were in. */
#define DOUBT_DRIFT 0.03
#define DOUBT_LEAVING_CACHE 0.5
/* And for keeping its efficiency on another device. */
#define DOUBT_CARRIED 0.15
/* A problem is out of a cache this many doublings after it last fitted. */
#define LEAVING_OCTAVES 2.0
/* When a profile has no cache figures: what many devices keep in cache. */
#define USUAL_CACHE_BYTES 32e6

typedef struct {
    Terms terms;
    Prediction blind;
    Split work; /* terms.work by cause, roughly */
} Blind;

/* The steps' own times: the prediction's split leaves out work that is hidden behind the host.
 * Reading back a few sums is part of the fixed cost. */
static Status device_work(const Scenario *scenario, double n, Prediction *prediction, Split *work,
                          Error *error) {
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    TRY(predict_steps(scenario, n, prediction, &counts, steps, error));
    *work = (Split){0};
    for (size_t i = 0; i < scenario->model->step_count; i++)
        if (scenario->model->steps[i].kind != STEP_READBACK)
            split_add(work, &steps[i], 1);
    /* Where queues overlap, only the work on the critical path takes time. */
    if (scenario->model->queue_count > 1 && split_total(work) > prediction->seconds)
        *work = prediction->split;
    work->seconds[CAUSE_OVERHEAD] = work->seconds[CAUSE_HOST] = 0;
    return STATUS_OK;
}

static double streaming(const Split *work) {
    return split_total(work) - work->seconds[CAUSE_LATENCY];
}

static Status take_apart(const Calibration *calibration, const Scenario *scenario, double n,
                         Blind *blind, Error *error) {
    Machine cacheless = machine_without_cache(scenario->machine);
    Scenario from_memory = {scenario->model, scenario->settings, &cacheless};
    Prediction smallest, ignored;
    Split first, uncached;
    TRY(device_work(scenario, n, &blind->blind, &blind->work, error));
    TRY(device_work(&from_memory, n, &ignored, &uncached, error));
    /* The parameters may describe one matrix, and then make no sense at another size. */
    Settings small = calibration->smallest_settings;
    small.precision = scenario->settings->precision;
    small.vendor = scenario->settings->vendor;
    small.wait_every = scenario->settings->wait_every;
    small.graph = scenario->settings->graph;
    TRY(device_work(&(Scenario){scenario->model, &small, scenario->machine},
                    calibration->smallest_n, &smallest, &first, error));
    /* The latency that the smallest problem already has is part of the fixed cost. */
    double *latency = &blind->work.seconds[CAUSE_LATENCY];
    *latency = fmax(*latency - first.seconds[CAUSE_LATENCY], 0);
    const Prediction *whole = &blind->blind;
    double counted = whole->bytes > 0 ? whole->bytes : whole->flops > 0 ? whole->flops : n;
    blind->terms = (Terms){.octave = log2(counted),
                           .floor = fmax(smallest.seconds - streaming(&first), 0),
                           .work = split_total(&blind->work),
                           .uncached = streaming(&uncached),
                           .roof = whole->roofline_seconds,
                           .rest = fmax(whole->seconds - split_total(&blind->work), 0)};
    if (streaming(&blind->work) == 0) {
        /* With no rate in the profile, any will do: the fitted slowness makes up for it. */
        const double any_rate = 1e11;
        blind->terms.work = blind->terms.uncached = counted / any_rate;
        blind->work = (Split){0};
    }
    return STATUS_OK;
}

static int by_octave(const void *a, const void *b) {
    double first = ((const Observation *)a)->terms.octave;
    double second = ((const Observation *)b)->terms.octave;
    return (first > second) - (first < second);
}

static const Observation *largest_run(const Calibration *calibration) {
    return &calibration->observed.runs[calibration->observed.count - 1];
}

static double share_of(double part, double whole) {
    return fmin(fmax(part / whole, 0), 1);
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
        TRY(take_apart(calibration, &(Scenario){experiment->model, settings, experiment->machine},
                       point.n, &blind, error));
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

/* Interpolates between the runs, and is level beyond them. */
static double pin_at(const Observations *observed, const Pinned *kept, double octave) {
    size_t above = 0;
    while (above < observed->count && observed->runs[above].terms.octave < octave)
        above++;
    if (above == 0 || above == observed->count)
        return kept->pins[above - (above > 0)];
    double from = observed->runs[above - 1].terms.octave, to = observed->runs[above].terms.octave;
    return kept->pins[above - 1] +
           (kept->pins[above] - kept->pins[above - 1]) * (octave - from) / (to - from);
}

typedef struct {
    double seconds, low, high;
    double work_share;
} Forecast;

static const Terms *nearest_run(const Observations *observed, double octave) {
    const Terms *nearest = &observed->runs->terms;
    for (size_t i = 1; i < observed->count; i++)
        if (fabs(observed->runs[i].terms.octave - octave) <= fabs(nearest->octave - octave))
            nearest = &observed->runs[i].terms;
    return nearest;
}

static Forecast forecast(const Calibration *calibration, const Terms *terms) {
    const Observations *observed = &calibration->observed;
    const Terms *nearest = nearest_run(observed, terms->octave);
    double mean = 0, square = 0, work_share = 0;
    for (size_t i = 0; i < calibration->kept_count; i++) {
        const Pinned *kept = &calibration->kept[i];
        double work = 0, seconds = hypothesis_seconds(&kept->hypothesis, observed, terms, &work);
        double value = log(seconds) + pin_at(observed, kept, terms->octave);
        mean += kept->weight * value;
        square += kept->weight * (value * value +
                                  hypothesis_variance(&kept->hypothesis, observed, nearest, terms));
        work_share += kept->weight * work / seconds;
    }
    /* The pin holds one run's noise, and the run to come will have its own. */
    double variance = fmax(square - mean * mean, 0) + 2 * pow(calibration->noise, 2) +
                      calibration->drift * fabs(terms->octave - nearest->octave) * work_share;
    double beyond = terms->octave - largest_run(calibration)->terms.octave;
    double leaving = share_of(beyond, LEAVING_OCTAVES);
    /* Leaving an unknown cache can only slow the code. A known one is allowed for, perhaps by too
     * much. */
    double doubt = sqrt(variance),
           leaving_doubt =
               hypot(doubt, DOUBT_LEAVING_CACHE * calibration->cached * leaving * work_share);
    Forecast result = {exp(mean),
                       exp(mean - STATS_Z90 * (calibration->cache_known ? leaving_doubt : doubt)),
                       0, work_share};
    if (calibration->above_roof > 0) {
        /* No code outruns memory once its data is there. The lower end keeps the measured speed,
         * in case it is the model that counts too much. */
        double added = work_share * (pow(calibration->above_roof, leaving) - 1);
        result.seconds *= 1 + added;
        result.work_share = (work_share + added) / (1 + added);
    }
    result.high = result.seconds * exp(STATS_Z90 * leaving_doubt);
    return result;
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

/* Runs that beat their own profile are no evidence that the code would beat another's. Only its
 * fixed cost may be less than the model's. */
static void hold_to_profile(const Blind *blind, Forecast *fitted) {
    const Prediction *tuned = &blind->blind;
    double fixed = fmin(fitted->seconds * (1 - fitted->work_share), blind->terms.rest);
    double least = blind->terms.work + fixed;
    if (fitted->seconds < least) {
        fitted->high *= least / fitted->seconds;
        fitted->seconds = least;
        fitted->work_share = blind->terms.work / least;
    }
    fitted->low = fmax(fitted->low, least * tuned->low / tuned->seconds);
}

/* The fit stands in for figures that the device that ran was lacking, but not for another's. */
static void carry(const Calibration *calibration, Prediction *blind, Forecast *fitted) {
    double doubt = hypot(STATS_Z90 * DOUBT_CARRIED,
                         blind->seconds > 0 ? log(blind->high / blind->seconds) : 0);
    fitted->low = fitted->seconds / exp(hypot(log(fitted->seconds / fitted->low), doubt));
    fitted->high = fitted->seconds * exp(hypot(log(fitted->high / fitted->seconds), doubt));
    blind->basis = predict_lacking(blind->missing & ~calibration->missing) ? BASIS_BOUND
                   : blind->typical                                        ? BASIS_ESTIMATED
                                                                           : BASIS_CALIBRATED;
}

Status calibration_predict(const Calibration *calibration, const Scenario *scenario, double n,
                           Prediction *prediction, Error *error) {
    Blind blind;
    TRY(take_apart(calibration, scenario, n, &blind, error));
    Forecast fitted = forecast(calibration, &blind.terms);
    const MetricSet links = METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD);
    if (!calibration_is_carried(calibration, scenario->machine)) {
        blind.blind.may_cache = false;
        /* The runs say nothing of a job's transfers, nor of a library or a graph that they did not
         * use. */
        MetricSet unfitted = scenario->settings->transfers ? links : 0;
        if (scenario->settings->vendor && !calibration->largest_settings.vendor)
            unfitted |= METRIC_BIT(METRIC_LIBRARY_LAUNCH);
        if (scenario->settings->graph && !calibration->largest_settings.graph)
            unfitted |= METRIC_BIT(METRIC_LAUNCH_GRAPH);
        bool captures = (unfitted & METRIC_BIT(METRIC_LAUNCH_GRAPH)) &&
                        settings_call_vendor(scenario->settings, scenario->model);
        blind.blind.basis = blind.blind.missing & unfitted               ? BASIS_BOUND
                            : blind.blind.typical & unfitted || captures ? BASIS_ESTIMATED
                                                                         : BASIS_CALIBRATED;
    } else if (calibration->observed.rated && split_total(&blind.work) > 0) {
        carry(calibration, &blind.blind, &fitted);
        hold_to_profile(&blind, &fitted);
    } else {
        return FAIL(error, STATUS_BAD_INPUT,
                    "a fit on %s cannot be carried to %s: both profiles need a rate for this work, "
                    "such as bandwidth",
                    calibration->device, profile_name(scenario->machine->profile));
    }
    if (split_total(&blind.work) == 0)
        blind.work.seconds[blind.blind.bytes > 0 ? CAUSE_MEMORY : CAUSE_COMPUTE] = 1;
    double fixed = fitted.seconds * (1 - fitted.work_share);
    double host = fixed * share_of(blind.blind.split.seconds[CAUSE_HOST], blind.terms.rest);
    Split split = {.seconds = {[CAUSE_OVERHEAD] = fixed - host, [CAUSE_HOST] = host}};
    split_add(&split, &blind.work, fitted.seconds * fitted.work_share / split_total(&blind.work));

    /* What the job has besides its operations, such as transfers, stays as it was predicted. */
    double repeat = scenario->settings->repeat;
    Split job = blind.blind.total_split;
    split_add(&job, &blind.blind.split, -repeat);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        job.seconds[cause] = fmax(job.seconds[cause], 0);

    *prediction = blind.blind;
    prediction->operation = (Duration){fitted.seconds, fitted.low, fitted.high, split};
    prediction->total = duration_of(&job, split_total(&job) > 0 ? fmax(job.doubt, 0) : 0);
    duration_add(&prediction->total, &prediction->operation, repeat);
    prediction->limiter =
        split_limiter(scenario->settings->transfers ? &prediction->total_split : &split);
    return STATUS_OK;
}
