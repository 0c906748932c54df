#include "model/predict.h"

#include "model/basis.h"
#include "model/compute_roof.h"
#include "model/fft_plan.h"
#include "model/job.h"
#include "model/stencil.h"
#include "model/step_time.h"
#include "model/typical.h"

#include <math.h>
#include <string.h>

/* Typical launches and typical waits have ranges of their own, which count by their shares. */
static double overhead_doubt(const Scenario *scenario, const Counts *counts, MetricSet typical) {
    const MetricSet joins = METRIC_BIT(METRIC_LAUNCH) | METRIC_BIT(METRIC_LAUNCH_GRAPH) |
                            METRIC_BIT(METRIC_READBACK) | METRIC_BIT(METRIC_UPLOAD_LATENCY) |
                            METRIC_BIT(METRIC_DOWNLOAD_LATENCY);
    const Machine *machine = scenario->machine;
    double of_waits = machine_widen(machine, typical & joins, machine->overhead_doubt);
    if (!(typical & METRIC_BIT(METRIC_LAUNCH_QUEUED)) || machine->submit == 0)
        return of_waits;
    double every = scenario->settings->wait_every, queuing = counts->launches * machine->submit;
    double waiting = (counts->syncs + (every > 0 ? 1 / every : 0)) *
                     (machine->submit + machine->floor + machine->wait);
    double of_queue = machine_doubt(machine, METRIC_LAUNCH_QUEUED);
    return (queuing * of_queue + waiting * of_waits) / (queuing + waiting);
}

static void bound(Duration *time, double overhead_doubt) {
    const Split *split = &time->split;
    double on_host = split->seconds[CAUSE_OVERHEAD] + split->seconds[CAUSE_HOST];
    *time = duration_of(split, split->doubt + on_host * overhead_doubt);
}

static double roofline_seconds(const Counts *counts, const Profile *profile, CodeClass code) {
    double bandwidth = profile_stated(profile, METRIC_BANDWIDTH),
           rate = compute_limit(profile, code, counts->precision);
    return fmax(bandwidth > 0 ? counts->bytes / bandwidth : 0, rate > 0 ? counts->flops / rate : 0);
}

/* Where a card has matrix units for f64, they are up to twice as fast as its vector ones. */
static void allow_for_matrix_units(Duration *time) {
    if (time->split.seconds[CAUSE_COMPUTE] > 0)
        time->low *= 1 - time->split.seconds[CAUSE_COMPUTE] / time->seconds / 2;
}

/* No choice of code outruns the roofs. */
static void allow_for_other_kind(Prediction *prediction) {
    double faster =
        fmin(fmax(prediction->low / prediction->roofline_seconds, 1), OTHER_KIND_FACTOR);
    prediction->low /= faster;
    prediction->total_low /= faster;
    prediction->high *= OTHER_KIND_FACTOR;
    prediction->total_high *= OTHER_KIND_FACTOR;
}

/* Whether the matrix is known by a count of entries alone, which is that of no grid or band. */
static bool is_structure_unknown(const Scenario *scenario, double n) {
    const double alike = 1e-3;
    double entries =
        scenario->model->matrix ? settings_given(scenario->settings, scenario->model, "nnz") : NAN;
    return entries > 0 && isnan(settings_given(scenario->settings, scenario->model, "scatter")) &&
           !(fabs(stencil_entries(n, ceil(entries / n)) / entries - 1) < alike);
}

/* A grid's rows differ only at its faces. Any other matrix has some of its columns scattered.
 * From 0 for a longest row that a grid could have, to 1 for one of four times the mean. */
static double row_unevenness(const Scenario *scenario, const Counts *counts) {
    const double most_in_grid = 1.25, wholly_uneven = 4;
    double mean =
        counts_parameter(counts, scenario->model, "nnz", NAN) / counts->variables[VARIABLE_N];
    double ratio = counts_parameter(counts, scenario->model, "longest_row", 0) / ceil(mean);
    return fmin(fmax((ratio - most_in_grid) / (wholly_uneven - most_in_grid), 0), 1);
}

static void take_counts(const Scenario *scenario, const Counts *counts, Prediction *prediction) {
    prediction->n = counts->variables[VARIABLE_N];
    prediction->bytes = counts->bytes;
    prediction->flops = counts->flops;
    prediction->launches = counts->launches;
    prediction->syncs = counts->syncs;
    prediction->footprint = counts->footprint;
    prediction->lacks_arrays |= counts->footprint == 0;
    prediction->nnz = counts_parameter(counts, scenario->model, "nnz", NAN);
    prediction_check_fit(prediction, scenario->machine->profile);
}

static Status predict_as_set(const Scenario *scenario, double n, Prediction *prediction,
                             Counts *counts, Split steps[MODEL_MAX_STEPS], Error *error) {
    const Model *model = scenario->model;
    const Profile *profile = scenario->machine->profile;
    CodeClass code = steps_code(model_steps(model, scenario->settings->vendor));
    TRY(counts_evaluate(model, scenario->settings, profile, n, counts, error));
    if (model->stage_count > 0) {
        TRY(job_predict(scenario, counts, prediction, error));
        take_counts(scenario, counts, prediction);
        return STATUS_OK;
    }
    if (model->traits.learned && profile->launches_through_framework)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s was learned with its host's time, which this runtime would count again; "
                    "leave the runtime out",
                    model->name);
    if (counts->precision == PRECISION_F64 && counts->flops > 0 &&
        strcmp(profile->figures[METRIC_FLOPS_F64].note, FIGURE_UNSUPPORTED) == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s has no double precision; add --set precision=f32",
                    profile_name(profile));
    if (counts->launches == 0 && counts->bytes > 0 &&
        strcmp(profile->figures[METRIC_UPLOAD].note, FIGURE_UNSUPPORTED) == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s works on the host's own memory, so it has no transfers to predict",
                    profile_name(profile));
    if (scenario->settings->graph && scenario->machine->processor)
        return FAIL(error, STATUS_BAD_INPUT,
                    "graph=1 replays a GPU's launches, and %s is a processor",
                    profile_name(profile));
    *prediction = (Prediction){.roofline_seconds = roofline_seconds(counts, profile, code)};
    take_counts(scenario, counts, prediction);
    basis_find(scenario, counts, steps_time(scenario, counts, prediction, steps), prediction);
    double doubt = overhead_doubt(scenario, counts, prediction->typical);
    bound(&prediction->operation, doubt);
    bound(&prediction->total, doubt);
    if (compute_roof_stands_in(profile, code, counts->precision)) {
        allow_for_matrix_units(&prediction->operation);
        allow_for_matrix_units(&prediction->total);
    }
    if (model->traits.learned && predict_assumption(scenario) == ASSUMES_LIKE_DEVICE)
        allow_for_other_kind(prediction);
    prediction_add_setup(prediction, counts->setup);
    prediction->limiter = split_limiter(scenario->settings->transfers ? &prediction->total_split
                                                                      : &prediction->split);
    return STATUS_OK;
}

static Status predict_with(const Scenario *scenario, const char *parameter, double value, double n,
                           Prediction *prediction, Counts *counts, Split steps[MODEL_MAX_STEPS],
                           Error *error) {
    Settings settings = *scenario->settings;
    TRY(settings_set(&settings, scenario->model, parameter, value, error));
    return predict_as_set(&(Scenario){scenario->model, &settings, scenario->machine}, n, prediction,
                          counts, steps, error);
}

/* A cost that may or may not be there, to which the doubt adds. */
static void allow_for(Prediction *prediction, const Prediction *best, const Prediction *worse) {
    prediction->high += fmax(worse->seconds - best->seconds, 0);
    prediction->total_high += fmax(worse->total_seconds - best->total_seconds, 0);
}

/* The share of a cost at which a time that is linear in it is the geometric middle of the two. */
static double middle_share(const Prediction *best, const Prediction *worse) {
    return 1 / (1 + sqrt(fmax(worse->seconds / best->seconds, 1)));
}

/* Raises *scatter until it adds that share of what `scattered` adds to `best`. The first scattered
 * loads can hide behind the traffic, so each step along the chord falls short. */
static Status find_scatter(const Scenario *scenario, const Prediction *best,
                           const Prediction *scattered, double *scatter, Counts *counts,
                           Split steps[MODEL_MAX_STEPS], Error *error) {
    const int most_steps = 4;
    double wanted = best->seconds + *scatter * (scattered->seconds - best->seconds);
    for (int step = 0; step < most_steps; step++) {
        Prediction tried;
        TRY(predict_with(scenario, "scatter", *scatter, best->n, &tried, counts, steps, error));
        if (tried.seconds >= wanted || scattered->seconds <= wanted)
            break;
        *scatter +=
            (1 - *scatter) * (wanted - tried.seconds) / (scattered->seconds - tried.seconds);
    }
    return STATUS_OK;
}

static Status predict_any_structure(const Scenario *scenario, double n, Prediction *prediction,
                                    Counts *counts, Split steps[MODEL_MAX_STEPS], Error *error) {
    if (!is_structure_unknown(scenario, n))
        return predict_as_set(scenario, n, prediction, counts, steps, error);
    Prediction best, scattered, unbalanced;
    TRY(predict_with(scenario, "scatter", 1, n, &scattered, counts, steps, error));
    TRY(predict_as_set(scenario, n, &best, counts, steps, error));
    *prediction = unbalanced = best;
    double unevenness = row_unevenness(scenario, counts);
    if (unevenness > 0) {
        const Model *model = scenario->model;
        const Variable *warp = model_parameter(model, MODEL_WARP_PER_ROW);
        Settings between = *scenario->settings;
        if (warp && warp->yields && isnan(settings_given(&between, model, MODEL_WARP_PER_ROW))) {
            TRY(predict_with(scenario, MODEL_WARP_PER_ROW, 1, n, &unbalanced, counts, steps,
                             error));
            TRY(settings_set(&between, model, MODEL_WARP_PER_ROW,
                             unevenness * middle_share(&best, &unbalanced), error));
        }
        double scatter = unevenness * middle_share(&best, &scattered);
        TRY(find_scatter(scenario, &best, &scattered, &scatter, counts, steps, error));
        TRY(predict_with(&(Scenario){model, &between, scenario->machine}, "scatter", scatter, n,
                         prediction, counts, steps, error));
        prediction->low = best.low;
        prediction->high = best.high;
        prediction->total_low = best.total_low;
        prediction->total_high = best.total_high;
    }
    allow_for(prediction, &best, &scattered);
    allow_for(prediction, &best, &unbalanced);
    prediction->may_scatter = scattered.seconds > best.seconds;
    return STATUS_OK;
}

/* Widens the interval to that of other settings, unless the device cannot run those. */
static void span_settings(const Scenario *scenario, const Settings *settings,
                          Prediction *prediction) {
    Prediction other;
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    if (predict_any_structure(&(Scenario){scenario->model, settings, scenario->machine},
                              prediction->n, &other, &counts, steps, &(Error){0}) != STATUS_OK)
        return;
    prediction->low = fmin(prediction->low, other.low);
    prediction->high = fmax(prediction->high, other.high);
    prediction->total_low = fmin(prediction->total_low, other.total_low);
    prediction->total_high = fmax(prediction->total_high, other.total_high);
}

/* An alternative is no doubt once the user has set its parameter. */
static void span_alternative(const Scenario *scenario, const char *assignment,
                             Prediction *prediction) {
    char name[NAME_SIZE];
    const char *cursor = assignment;
    string_next_item(&cursor, "=", name, sizeof name);
    Settings settings = *scenario->settings;
    if (isnan(settings_given(&settings, scenario->model, name)) &&
        settings_parse(&settings, scenario->model, assignment, &(Error){0}) == STATUS_OK)
        span_settings(scenario, &settings, prediction);
}

Status predict_steps(const Scenario *any_size, double n, Prediction *prediction, Counts *counts,
                     Split steps[MODEL_MAX_STEPS], Error *error) {
    Settings settings;
    TRY(settings_at(any_size->settings, n, &settings, error));
    const Scenario *scenario = &(Scenario){any_size->model, &settings, any_size->machine};
    TRY(predict_any_structure(scenario, n, prediction, counts, steps, error));
    for (size_t i = 0; i < scenario->model->alternatives.count; i++)
        span_alternative(scenario, scenario->model->alternatives.items[i].text, prediction);
    if (scenario->model->pads && scenario->model->stage_count == 0 &&
        fft_planner(scenario->machine->profile, settings.vendor) == FFT_PLANNER_CUFFT) {
        Settings other = *scenario->settings;
        other.other_plan = true;
        span_settings(scenario, &other, prediction);
    }
    double slowest = typical_most_unit_start(scenario->machine->profile);
    if (slowest > scenario->machine->unit_start) {
        Machine slow = *scenario->machine;
        slow.unit_start = slowest;
        span_settings(&(Scenario){scenario->model, scenario->settings, &slow}, scenario->settings,
                      prediction);
    }
    return STATUS_OK;
}

Status predict(const Scenario *scenario, double n, Prediction *prediction, Error *error) {
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    return predict_steps(scenario, n, prediction, &counts, steps, error);
}
