#include "model/basis.h"

#include "model/compute_roof.h"
#include "model/fft_plan.h"
#include "model/stage.h"
#include "model/step_time.h"

#include <math.h>
#include <string.h>

const char *const basis_names[BASIS_COUNT] = {"probed", "calibrated", "estimated", "bound"};

Assumption predict_assumption(const Scenario *scenario) {
    const Profile *profile = scenario->machine->profile;
    Steps steps = model_steps(scenario->model, scenario->settings->vendor);
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->is_call && !step_call_costs(scenario, step))
            return ASSUMES_TUNED_CALLS;
    const Traits *traits = &scenario->model->traits;
    if (scenario->machine->processor ? traits->of_gpu : traits->of_processor)
        return ASSUMES_LIKE_DEVICE;
    if (traits->misfit)
        return ASSUMES_FIT;
    if (traits->fft && fft_planner(profile, scenario->settings->vendor) == FFT_PLANNER_CUFFT)
        return ASSUMES_PLAN;
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->is_call && scenario->settings->graph)
            return ASSUMES_CAPTURE;
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->pinned && !step_has_pinned_rate(profile, step))
            return ASSUMES_PAGEABLE_RATE;
    return compute_roof_stands_in(profile, steps_code(steps), scenario->settings->precision)
               ? ASSUMES_VECTOR_ROOF
               : ASSUMES_NOTHING;
}

bool predict_assumes(const Scenario *scenario, Assumption assumption) {
    const Model *model = scenario->model;
    for (size_t i = 0; i < model->stage_count; i++) {
        Settings settings = stage_inherit(&model->stages[i], scenario->settings);
        if (predict_assumes(&(Scenario){model->stages[i].model, &settings, scenario->machine},
                            assumption))
            return true;
    }
    return model->stage_count == 0 && predict_assumption(scenario) == assumption;
}

void basis_find(const Scenario *scenario, const Counts *counts, MetricSet used,
                Prediction *prediction) {
    const Profile *profile = scenario->machine->profile;
    if (counts->launches > 0)
        used |= METRIC_BIT(METRIC_LAUNCH);
    /* What launches for nothing is the host itself: it has no queue, and holds the data. */
    bool is_host =
        profile->figures[METRIC_LAUNCH].known && profile_value(profile, METRIC_LAUNCH) == 0;
    if (is_host && !profile->figures[METRIC_UPLOAD].known &&
        !profile->figures[METRIC_DOWNLOAD].known)
        used &= ~(METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD));
    if (!is_host && !scenario->settings->graph &&
        (counts->launches > 1 || (counts->launches > 0 && scenario->settings->wait_every != 1)))
        used |= METRIC_BIT(METRIC_LAUNCH_QUEUED);
    if (!profile->figures[METRIC_LOCAL_MEMORY].known)
        for (size_t i = 0; i < scenario->model->variable_count; i++)
            if (expr_uses(&scenario->model->variables[i].value, VARIABLE_LOCAL_MEMORY))
                used |= METRIC_BIT(METRIC_LOCAL_MEMORY);
    prediction->needed = used;
    for (; used; used &= used - 1) {
        const Figure *figure = &profile->figures[metric_set_first(used)];
        if (!figure->known && strcmp(figure->note, FIGURE_UNSUPPORTED) != 0)
            prediction->missing |= METRIC_BIT(metric_set_first(used));
        if (figure->typical)
            prediction->typical |= METRIC_BIT(metric_set_first(used));
    }
    /* The pageable rate stands in for a pinned one. */
    prediction->missing &= ~(METRIC_BIT(METRIC_UPLOAD_PINNED) | METRIC_BIT(METRIC_DOWNLOAD_PINNED));
    const Figure *cache = &profile->figures[METRIC_CACHE_SIZE];
    prediction->may_cache = prediction->missing != predict_lacking(prediction->missing) &&
                            profile->figures[METRIC_BANDWIDTH].known &&
                            (counts->footprint > 0 ? counts->footprint : counts->bytes) <
                                (cache->known ? cache->value : LARGEST_CACHE_BYTES);
    Assumption assumption = predict_assumption(scenario);
    if (assumption == ASSUMES_TUNED_CALLS)
        prediction->missing |= METRIC_BIT(METRIC_LIBRARY_LAUNCH);
    prediction->basis = predict_lacking(prediction->missing)                   ? BASIS_BOUND
                        : prediction->typical || assumption != ASSUMES_NOTHING ? BASIS_ESTIMATED
                                                                               : BASIS_PROBED;
}

MetricSet predict_lacking(MetricSet missing) {
    return missing & ~(METRIC_BIT(METRIC_CACHE_SIZE) | METRIC_BIT(METRIC_CACHE_BANDWIDTH));
}

/* The figures without which a cause has no cost, or too little. */
static const MetricSet cause_figures[CAUSE_COUNT] = {
    [CAUSE_OVERHEAD] = METRIC_BIT(METRIC_LAUNCH) | METRIC_BIT(METRIC_LAUNCH_QUEUED) |
                       METRIC_BIT(METRIC_LAUNCH_GRAPH) | METRIC_BIT(METRIC_GRID_BARRIER) |
                       METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_LATENCY] = METRIC_BIT(METRIC_LATENCY),
    [CAUSE_CACHE] = METRIC_BIT(METRIC_BANDWIDTH),
    [CAUSE_MEMORY] = METRIC_BIT(METRIC_BANDWIDTH) | METRIC_BIT(METRIC_GATHER) |
                     METRIC_BIT(METRIC_LOCAL_MEMORY) | METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_COMPUTE] = METRIC_BIT(METRIC_FLOPS_F32) | METRIC_BIT(METRIC_FLOPS_F64) |
                      METRIC_BIT(METRIC_MATRIX_TF32) | METRIC_BIT(METRIC_MATRIX_F16) |
                      METRIC_BIT(METRIC_MATRIX_BF16) | METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_TRANSFER] = METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD)};

bool prediction_lacks_much(const Prediction *prediction) {
    MetricSet major =
        cause_figures[CAUSE_OVERHEAD] | cause_figures[CAUSE_CACHE] | cause_figures[CAUSE_TRANSFER];
    if (prediction->flops > prediction->bytes)
        major |= cause_figures[CAUSE_COMPUTE];
    return prediction->basis == BASIS_BOUND &&
           ((prediction->missing & major) || prediction->lacks_sharing);
}

bool prediction_lacks_roof(const Prediction *prediction) {
    return prediction->missing & cause_figures[CAUSE_COMPUTE] & ~METRIC_BIT(METRIC_LIBRARY_LAUNCH);
}

bool prediction_lead_is_unfair(const Prediction *faster, const Prediction *slower) {
    MetricSet shared = slower->missing;
    /* The rate of flops is one cost, in whichever precision. */
    if (prediction_lacks_roof(slower))
        shared |= cause_figures[CAUSE_COMPUTE];
    return faster->basis == BASIS_BOUND &&
           (slower->basis != BASIS_BOUND || prediction_lacks_much(faster) ||
            (predict_lacking(faster->missing) & ~shared));
}

bool predictions_compare(const Prediction *one, const Prediction *other) {
    return !prediction_lead_is_unfair(one, other) && !prediction_lead_is_unfair(other, one);
}

void predict_name_missing(MetricSet missing, const char *separator, Text *text) {
    for (; missing; missing &= missing - 1)
        text_printf(text, "%s%s", metric_info[metric_set_first(missing)].name,
                    missing & (missing - 1) ? separator : "");
}
