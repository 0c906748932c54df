#include "analysis/what_if.h"

#include "analysis/search/best_size.h"
#include "analysis/step_edit.h"
#include "model/basis.h"
#include "model/compute_roof.h"

#include <math.h>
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
    const Model *fused = candidate->scenario.model->traits.fused;
    if (!fused || candidate->calibration ||
        (strcmp(name, "fused") != 0 && strcmp(name, fused->name) != 0))
        return FAIL(error, STATUS_BAD_INPUT,
                    "a model can change only to its 'fused' form, and not with --calibrate");
    Settings before = variant->settings;
    memset(variant->settings.given, 0, sizeof before.given);
    settings_carry(&before, candidate->scenario.model, &variant->settings, fused);
    candidate->scenario.model = fused;
    return STATUS_OK;
}

static Status apply_change(Variant *variant, const char *change, Error *error) {
    const Model *model = variant->candidate.scenario.model;
    AdviceKind fix = fixes_find(change);
    if (fix < ADVICE_COUNT && !advice_info[fix].setting) {
        variant->fixes |= ADVICE_BIT(fix);
        return STATUS_OK;
    }
    change = fix < ADVICE_COUNT ? advice_info[fix].setting : change;
    const char *value = strchr(change, '=');
    if (!value)
        return FAIL(error, STATUS_BAD_INPUT,
                    "expected NAME=VALUE, as in bandwidth=2x or precision=f32, a costly pattern "
                    "such as serial-copies, or all");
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

static Status edit_steps(Variant *variant, Error *error) {
    static const Metric pinned[][2] = {{METRIC_UPLOAD, METRIC_UPLOAD_PINNED},
                                       {METRIC_DOWNLOAD, METRIC_DOWNLOAD_PINNED},
                                       {METRIC_UPLOAD_LATENCY, METRIC_UPLOAD_PINNED_LATENCY},
                                       {METRIC_DOWNLOAD_LATENCY, METRIC_DOWNLOAD_PINNED_LATENCY}};
    const Model *model = variant->candidate.scenario.model;
    Figure *figures = variant->profile.figures;
    TRY(step_edit(model, &variant->profile, variant->fixes, &variant->edited, &variant->made,
                  error));
    variant->candidate.scenario.model = variant->edited;
    if (variant->fixes & ADVICE_BIT(ADVICE_PIN)) {
        if (!figures[METRIC_UPLOAD_PINNED].known || !figures[METRIC_DOWNLOAD_PINNED].known)
            return FAIL(error, STATUS_BAD_INPUT,
                        "the profile lacks upload_pinned or download_pinned");
        /* What transfers=1 copies is no step, so the machine's pageable costs become the pinned. */
        if (variant->settings.transfers || model->stage_count > 0) {
            for (size_t i = 0; i < COUNT_OF(pinned); i++)
                if (figures[pinned[i][1]].known)
                    figures[pinned[i][0]] = figures[pinned[i][1]];
            variant->profile.curves[CURVE_UPLOAD].count = 0;
            variant->profile.curves[CURVE_DOWNLOAD].count = 0;
        }
    }
    variant->candidate.bound = variant->made & ADVICE_BIT(ADVICE_HOST);
    if (model->stage_count > 0)
        return STATUS_OK;
    /* The wait that ends each operation is no step, but it goes with those that are. */
    Settings *settings = &variant->settings;
    AdviceSet waits =
        settings->wait_every == 1 ? ADVICE_BIT(ADVICE_READBACK) | ADVICE_BIT(ADVICE_WAIT) : 0;
    if (model_fits_a_graph(model, settings->vendor) &&
        !steps_always_wait(model_steps(model, settings->vendor)))
        variant->made |= variant->fixes & waits &
                         ADVICE_BIT(model->result.count ? ADVICE_READBACK : ADVICE_WAIT);
    if (variant->made & (waits | ADVICE_BIT(ADVICE_OVERLAP)))
        settings->wait_every = 0;
    return STATUS_OK;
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
    if (variant->fixes)
        TRY(edit_steps(variant, error));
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
    variant->edited = NULL;
    if (strlen(changes) >= WHAT_IF_SIZE)
        return FAIL(error, STATUS_BAD_INPUT, "it is longer than %d bytes", WHAT_IF_SIZE - 1);
    TRY(change_from(baseline, baseline->scenario.machine->profile, changes, variant, error));
    if (!variant->settings.vendor || !baseline->vendor_profile)
        return STATUS_OK;
    variant_free(variant);
    TRY(change_from(baseline, baseline->vendor_profile, changes, variant, error));
    variant->candidate.device = profile_name(baseline->vendor_profile);
    return STATUS_OK;
}

void variant_free(Variant *variant) {
    step_edit_free(variant->edited);
    variant->edited = NULL;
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
    MetricSet pageable = needed & (METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD));
    AdviceKind fix = fixes_find(name);
    if (fix == ADVICE_GRAPH)
        name = "graph";
    else if (fix < ADVICE_COUNT && !advice_info[fix].setting)
        return (variant->made & ADVICE_BIT(fix)) || (fix == ADVICE_PIN && pageable)
                   ? STATUS_OK
                   : FAIL(error, STATUS_BAD_INPUT, "%s has no step that this could change",
                          scenario->model->name);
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
        string_format(name, sizeof name, "%.*s", (int)strcspn(change, "=,"), change);
        if (check_change(variant, needed, string_trim(name), sizes, error) == STATUS_OK)
            return STATUS_OK;
        change += strcspn(change, ",");
    } while (*change++);
    return STATUS_BAD_INPUT;
}

double variant_size(const Variant *variant, double n) {
    n = fmin(fmax(round(variant->size + variant->size_factor * n), 1), SIZES_MAX_VALUE);
    return variant->fastest_length ? best_size_padded(&variant->candidate, n) : n;
}

double variant_speedup(const Variant *variant, const Prediction *changed, const Candidate *baseline,
                       const Prediction *before) {
    if (!changed->fits || !before->fits || variant->candidate.bound ||
        !predictions_compare(changed, before))
        return NAN;
    return candidate_is_job(baseline) || candidate_is_job(&variant->candidate)
               ? before->total_seconds / changed->total_seconds
               : before->seconds / changed->seconds;
}

size_t what_if_usual(const Candidate *baseline, UsualChange changes[WHAT_IF_MOST_USUAL]) {
    const Settings *settings = baseline->scenario.settings;
    const Figure *figures = baseline->scenario.machine->profile->figures;
    const Model *model = baseline->scenario.model;
    CodeClass code = steps_code(model_steps(model, settings->vendor));
    Metric roof = compute_roof(baseline->scenario.machine->profile, code, settings->precision);
    bool matrix = code == CODE_MATRIX;
    const struct {
        bool applies;
        UsualChange usual;
    } table[] = {
        {settings->precision == PRECISION_F64, {.change = "precision=f32"}},
        {matrix && precision_info[settings->precision].bytes > 2 &&
             figures[METRIC_MATRIX_BF16].known,
         {.change = "precision=bf16"}},
        {settings->wait_every != 0,
         {"wait_every=0", "try-waiting-less", "queuing the operations, with one wait at the end"}},
        /* Code that reads results back between its launches needs more than a capture. */
        {!settings->graph && figures[METRIC_LAUNCH_GRAPH].known && !model_parameter(model, "graph"),
         {"graph=1", model_fits_a_graph(model, settings->vendor) ? "try-graph" : NULL,
          figures[METRIC_LAUNCH_GRAPH].typical
              ? "a CUDA graph at its typical cost, if the code uses CUDA"
              : "replaying the launches as a CUDA graph"}},
        {settings->transfers,
         {"transfers=0", "try-keeping-data", "keeping the data on the device"}},
        {true, {"pageable-copies", "try-pinning", "pinning the host's memory"}},
        {true,
         {"serial-copies", "try-overlap",
          "copying pinned memory on other streams, while kernels work on other data"}},
        /* A solver has its fused form, and a product or a transform is not for anyone to write. */
        {settings_call_vendor(settings, model) && !model->traits.fused && !model->traits.fft &&
             !matrix,
         {"library=none", "try-own-kernel", "one kernel of your own in place of the library's"}},
        {model->pads, {WHAT_IF_PADDING, "try-padding", NULL}},
        {true, {.change = "bandwidth=2x"}},
        {true, {.change = "launch=0.5x"}},
        {true, {.change = "latency=0.5x"}},
        {true, {.change = "cache_size=2x"}},
        {true, {.change = "cache_bandwidth=2x"}},
        {true, {.change = "upload=2x,download=2x"}},
        {true, {.change = "upload_pinned=2x,download_pinned=2x"}}};
    static const Metric roofs[] = {METRIC_FLOPS_F32,  METRIC_FLOPS_F64,  METRIC_FLOPS_F16,
                                   METRIC_MATRIX_F64, METRIC_MATRIX_F32, METRIC_MATRIX_TF32,
                                   METRIC_MATRIX_F16, METRIC_MATRIX_BF16};
    _Static_assert(COUNT_OF(table) + COUNT_OF(roofs) < WHAT_IF_MOST_USUAL, "room for each");
    size_t count = 0;
    memset(changes, 0, WHAT_IF_MOST_USUAL * sizeof *changes);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].applies)
            changes[count++] = table[i].usual;
    /* Each stage has a precision of its own. */
    for (size_t i = 0; i < COUNT_OF(roofs); i++)
        if (roofs[i] == roof || model->stage_count > 0)
            string_format(changes[count++].change, WHAT_IF_SIZE, "%s=2x",
                          metric_info[roofs[i]].name);
    if (model->traits.fused) {
        changes[count] = (UsualChange){"", "try-fusing", "fusing the kernels"};
        /* A file's name may hold the comma that parts two changes. */
        string_format(changes[count++].change, WHAT_IF_SIZE, "model=%s",
                      model->traits.fused->shipped ? model->traits.fused->name : "fused");
    }
    return count;
}

Candidate what_if_baseline(const Experiment *experiment, const Settings *settings) {
    static const Profile unknown = {0};
    static const Machine stand_in = {.profile = &unknown};
    return (Candidate){.scenario = {experiment->model, settings,
                                    experiment->machine ? experiment->machine : &stand_in}};
}

bool what_if_point(const Experiment *experiment, size_t index, const char *changes,
                   ChangedPoint *point) {
    Settings settings = {0};
    Prediction before;
    Variant variant = {0};
    Error ignored;
    Candidate baseline = what_if_baseline(experiment, &settings);
    double n = series_point(experiment->series, index).n;
    bool made = experiment_settings(experiment, index, &settings, &ignored) == STATUS_OK &&
                candidate_predict(&baseline, n, &before, &ignored) == STATUS_OK &&
                variant_make(&baseline, changes, &variant, &ignored) == STATUS_OK &&
                candidate_predict(&variant.candidate, variant_size(&variant, n), &point->prediction,
                                  &ignored) == STATUS_OK;
    if (made) {
        point->speedup = variant_speedup(&variant, &point->prediction, &baseline, &before);
        point->model = variant.edited ? NULL : variant.candidate.scenario.model;
        point->settings = variant.settings;
        experiment_share_job(&variant.settings, &point->prediction);
    }
    variant_free(&variant);
    return made;
}
