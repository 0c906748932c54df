#include "analysis/what_if.h"

#include "analysis/search/best_size.h"
#include "model/basis.h"
#include "model/compute_roof.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Status change_size(Variant *variant, const char *value, Error *error) {
    if (strcmp(value, "fastest") == 0) {
        variant->fastest_length = true;
        return variant->candidate.scenario.model->pads
                   ? STATUS_OK
                   : FAIL(error, STATUS_BAD_INPUT, "only an FFT has a fastest length");
    }
    if (!factor_parse(value, &variant->size_factor)) {
        variant->size_factor = 0;
        TRY(quantity_parse(value, UNIT_COUNT, &variant->size, error));
    }
    if (variant->size_factor <= 0 && variant->size < 1)
        return FAIL(error, STATUS_BAD_INPUT, "n must be 1 or more");
    return STATUS_OK;
}

static Status scale_setting(Variant *variant, const char *name, double factor, Error *error) {
    const Model *model = variant->candidate.scenario.model;
    const Variable *parameter = model_parameter(model, name);
    Settings *settings = &variant->settings;
    double value = strcmp(name, "repeat") == 0       ? settings->repeat
                   : strcmp(name, "wait_every") == 0 ? settings->wait_every
                                                     : settings_given(settings, model, name);
    if (isnan(value) && parameter && !number_parse(parameter->value.text, &value))
        value = NAN;
    if (isnan(value))
        return FAIL(error, STATUS_BAD_INPUT, "%s takes a value here, not a factor", name);
    return settings_set(settings, model, name, factor * value, error);
}

static Status refuse_name(const Model *model, const char *name, Error *error) {
    Nearest nearest = {.wanted = name};
    settings_offer_names(model, &nearest);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        nearest_offer(&nearest, metric_info[i].name);
    error_format(error, "'%.60s' is neither a device figure nor a setting of %s", name,
                 model->name);
    nearest_hint(&nearest, error);
    return STATUS_BAD_INPUT;
}

static Status change_figure(Variant *variant, const char *name, const char *text, Error *error) {
    Metric metric = 0;
    if (metric_find(name, &metric, error) != STATUS_OK)
        return refuse_name(variant->candidate.scenario.model, name, error);
    if (!machine_reads(metric))
        return FAIL(error, STATUS_BAD_INPUT, "no prediction depends on %s", name);
    return profile_change_to(&variant->profile, metric, text, error);
}

/* A fit to one model says nothing of another. */
static Status change_model(Variant *variant, const char *name, Error *error) {
    Candidate *candidate = &variant->candidate;
    if (!candidate->fused || candidate->calibration ||
        (strcmp(name, "fused") != 0 && strcmp(name, candidate->fused->name) != 0))
        return FAIL(error, STATUS_BAD_INPUT,
                    "a model can change only to its 'fused' form, and not with --calibrate");
    Settings before = variant->settings;
    memset(variant->settings.given, 0, sizeof before.given);
    settings_carry(&before, candidate->scenario.model, &variant->settings, candidate->fused);
    candidate->scenario.model = candidate->fused;
    candidate->fused = NULL;
    return STATUS_OK;
}

static Status apply_change(Variant *variant, const char *change, Error *error) {
    const Model *model = variant->candidate.scenario.model;
    const char *value = strchr(change, '=');
    if (!value)
        return FAIL(error, STATUS_BAD_INPUT,
                    "expected NAME=VALUE, as in bandwidth=2x or precision=f32, or 'all'");
    char name[WHAT_IF_SIZE];
    string_format(name, sizeof name, "%.*s", (int)(value++ - change), change);
    double factor = 0;
    if (strcmp(name, "n") == 0)
        return change_size(variant, value, error);
    if (model->traits.learned && strcmp(name, "precision") == 0)
        return settings_refuse_precision(model, error);
    if (!settings_knows(model, name))
        return strcmp(name, "model") == 0 ? change_model(variant, value, error)
                                          : change_figure(variant, name, value, error);
    TRY(factor_parse(value, &factor) ? scale_setting(variant, name, factor, error)
                                     : settings_parse(&variant->settings, model, change, error));
    return settings_check_effect(&variant->settings, model, name, error);
}

static Status change_from(const Candidate *baseline, const Profile *profile, const char *changes,
                          Variant *variant, Error *error) {
    *variant = (Variant){.candidate = *baseline,
                         .profile = *profile,
                         .settings = *baseline->scenario.settings,
                         .size_factor = 1};
    variant->candidate.scenario.settings = &variant->settings;
    variant->candidate.scenario.machine = &variant->machine;
    variant->candidate.name = variant->name;
    string_copy(variant->name, sizeof variant->name, changes);
    for (bool more = *changes != '\0'; more; more = *changes++ != '\0') {
        char change[WHAT_IF_SIZE];
        size_t length = strcspn(changes, ",");
        string_format(change, sizeof change, "%.*s", (int)length, changes);
        TRY(apply_change(variant, string_trim(change), error));
        changes += length;
    }
    const Figure *now = variant->profile.figures, *before = profile->figures;
    if ((now[METRIC_CACHE_SIZE].value > 0) != now[METRIC_CACHE_BANDWIDTH].known &&
        !before[METRIC_CACHE_SIZE].known && !before[METRIC_CACHE_BANDWIDTH].known)
        return FAIL(error, STATUS_BAD_INPUT,
                    "the profile has no cache, so give both cache_size and cache_bandwidth");
    machine_prepare(&variant->machine, &variant->profile);
    return STATUS_OK;
}

Status variant_make(const Candidate *baseline, const char *changes, Variant *variant,
                    Error *error) {
    if (strlen(changes) >= WHAT_IF_SIZE)
        return FAIL(error, STATUS_BAD_INPUT, "it is longer than %d bytes", WHAT_IF_SIZE - 1);
    TRY(change_from(baseline, baseline->scenario.machine->profile, changes, variant, error));
    if (!variant->settings.vendor || !baseline->vendor_profile)
        return STATUS_OK;
    TRY(change_from(baseline, baseline->vendor_profile, changes, variant, error));
    variant->candidate.device = profile_name(baseline->vendor_profile);
    return STATUS_OK;
}

static bool is_alike(const Scenario *a, const Scenario *b, double n) {
    Prediction one, other;
    Error ignored;
    Status status = predict(a, n, &one, &ignored);
    return status == predict(b, n, &other, &ignored) &&
           (status != STATUS_OK ||
            (one.total_seconds == other.total_seconds && one.fits == other.fits));
}

/* Whether making a figure far larger or far smaller changes a time, at these sizes or at others. */
static bool depends_on(const Scenario *scenario, Metric metric, const Sizes *sizes) {
    const double far = 1024;
    double value = profile_value(scenario->machine->profile, metric);
    for (int side = -1; side <= 1; side += 2) {
        Profile profile = *scenario->machine->profile;
        Machine machine;
        Scenario changed = {scenario->model, scenario->settings, &machine};
        profile_change(&profile, metric, value * pow(far, side));
        machine_prepare(&machine, &profile);
        for (size_t i = 0; i < sizes->count; i++)
            if (!is_alike(scenario, &changed, sizes->values[i]))
                return true;
        for (int power = 0; power <= ilogb(SIZES_MAX_VALUE); power++)
            if (!is_alike(scenario, &changed, exp2(power)))
                return true;
    }
    return false;
}

static Status check_change(const Variant *variant, MetricSet needed, const char *name,
                           const Sizes *sizes, Error *error) {
    const Scenario *scenario = &variant->candidate.scenario;
    Metric metric = 0;
    TRY(candidate_check_effect(&variant->candidate, needed, name, error));
    if (settings_knows(scenario->model, name) || metric_find(name, &metric, error) != STATUS_OK ||
        profile_value(&variant->profile, metric) == 0 || depends_on(scenario, metric, sizes))
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "no step of %s depends on %s (%s) on this device, at any size",
                scenario->model->name, name, metric_info[metric].meaning);
}

Status variant_check_effect(const Variant *variant, const Sizes *sizes, Error *error) {
    MetricSet needed = candidate_needs(&variant->candidate, sizes);
    const char *change = variant->name;
    do {
        char name[WHAT_IF_SIZE];
        string_format(name, sizeof name, "%.*s", (int)strcspn(change, "="), change);
        if (check_change(variant, needed, string_trim(name), sizes, error) == STATUS_OK)
            return STATUS_OK;
        change += strcspn(change, ",");
    } while (*change++);
    return STATUS_BAD_INPUT;
}

Status variant_predict(const Variant *variant, double n, Prediction *prediction, Error *error) {
    n = fmin(fmax(round(variant->size + variant->size_factor * n), 1), SIZES_MAX_VALUE);
    if (variant->fastest_length)
        n = best_size_padded(&variant->candidate, n);
    return candidate_predict(&variant->candidate, n, prediction, error);
}

double variant_speedup(const Variant *variant, const Prediction *changed, const Candidate *baseline,
                       const Prediction *before) {
    if (!changed->fits || !before->fits || !predictions_compare(changed, before))
        return NAN;
    return candidate_is_job(baseline) || candidate_is_job(&variant->candidate)
               ? before->total_seconds / changed->total_seconds
               : before->seconds / changed->seconds;
}

bool what_if_measured(const Experiment *experiment, size_t index, const char *changes,
                      Prediction *prediction) {
    static const Profile unknown = {0};
    Machine stand_in = {.profile = &unknown};
    Settings settings;
    Error ignored;
    Candidate baseline = {.scenario = {experiment->model, &settings,
                                       experiment->machine ? experiment->machine : &stand_in},
                          .fused = experiment->fused};
    Variant *variant = malloc(sizeof *variant);
    bool made =
        variant && experiment_settings(experiment, index, &settings, &ignored) == STATUS_OK &&
        variant_make(&baseline, changes, variant, &ignored) == STATUS_OK &&
        variant_predict(variant, series_point(experiment->series, index).n, prediction, &ignored) ==
            STATUS_OK;
    if (made)
        experiment_share_job(&variant->settings, prediction);
    free(variant);
    return made;
}

static bool moves_data(const Scenario *scenario, bool pinned) {
    const Model *model = scenario->model;
    for (size_t i = 0; i < model->step_count; i++)
        if (step_copies(&model->steps[i]) && model->steps[i].pinned == pinned)
            return true;
    for (size_t i = 0; i < model->stage_count && pinned; i++)
        if (moves_data(&(Scenario){model->stages[i].model, scenario->settings, NULL}, pinned))
            return true;
    return !pinned && (scenario->settings->transfers || model->stage_count > 0);
}

size_t what_if_usual(const Candidate *baseline, const char *changes[WHAT_IF_MOST_USUAL]) {
    const Settings *settings = baseline->scenario.settings;
    const Figure *figures = baseline->scenario.machine->profile->figures;
    const Model *model = baseline->scenario.model;
    CodeClass code = steps_code(model_steps(model, settings->vendor));
    Metric roof = compute_roof(baseline->scenario.machine->profile, code, settings->precision);
    bool has_pinned = figures[METRIC_UPLOAD_PINNED].known && figures[METRIC_DOWNLOAD_PINNED].known;
    static const char *const doubled[METRIC_COUNT] = {
        [METRIC_FLOPS_F32] = "flops_f32=2x",         [METRIC_FLOPS_F64] = "flops_f64=2x",
        [METRIC_FLOPS_F16] = "flops_f16=2x",         [METRIC_MATRIX_F64] = "flops_matrix_f64=2x",
        [METRIC_MATRIX_F32] = "flops_matrix_f32=2x", [METRIC_MATRIX_TF32] = "flops_matrix_tf32=2x",
        [METRIC_MATRIX_F16] = "flops_matrix_f16=2x", [METRIC_MATRIX_BF16] = "flops_matrix_bf16=2x"};
    const struct {
        const char *change;
        bool applies;
    } usual[] = {
        {"precision=f32", settings->precision == PRECISION_F64 && !model->traits.learned},
        {"precision=bf16", code == CODE_MATRIX && precision_info[settings->precision].bytes > 2 &&
                               figures[METRIC_MATRIX_BF16].known},
        {"wait_every=0", settings->wait_every != 0},
        {"graph=1", !settings->graph && !settings_call_vendor(settings, model) &&
                        figures[METRIC_LAUNCH_GRAPH].known &&
                        !model_parameter(baseline->scenario.model, "graph")},
        {"transfers=0", settings->transfers},
        {"n=fastest", baseline->scenario.model->pads},
        {"bandwidth=2x", figures[METRIC_BANDWIDTH].known},
        {"launch=0.5x", figures[METRIC_LAUNCH].known},
        {"latency=0.5x", figures[METRIC_LATENCY].known},
        {"cache_size=2x", figures[METRIC_CACHE_SIZE].known},
        {"cache_bandwidth=2x", figures[METRIC_CACHE_BANDWIDTH].known},
        {doubled[roof], figures[roof].known},
        {"upload=2x,download=2x", (moves_data(&baseline->scenario, false) ||
                                   (!has_pinned && moves_data(&baseline->scenario, true))) &&
                                      figures[METRIC_UPLOAD].known &&
                                      figures[METRIC_DOWNLOAD].known},
        {"upload_pinned=2x,download_pinned=2x",
         has_pinned && moves_data(&baseline->scenario, true)},
    };
    static const Metric roofs[] = {METRIC_FLOPS_F32,   METRIC_FLOPS_F64,  METRIC_FLOPS_F16,
                                   METRIC_MATRIX_TF32, METRIC_MATRIX_F16, METRIC_MATRIX_BF16};
    _Static_assert(COUNT_OF(usual) + COUNT_OF(roofs) <= WHAT_IF_MOST_USUAL,
                   "room for every change");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (usual[i].applies)
            changes[count++] = usual[i].change;
    /* Each stage has a precision of its own. */
    for (size_t i = 0; i < COUNT_OF(roofs) && model->stage_count > 0; i++)
        if (roofs[i] != roof && figures[roofs[i]].known)
            changes[count++] = doubled[roofs[i]];
    return count;
}
