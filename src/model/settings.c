#include "model/settings.h"

#include "base/sizes.h"
#include "base/units.h"
#include "model/stage.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const char *const common_settings[SETTING_COUNT] = {"precision", "repeat", "wait_every",
                                                    "transfers", "graph",  "library"};

Settings settings_default(const Model *model) {
    Settings settings = {.precision = model->precision, .repeat = 1, .wait_every = 1};
    settings.chosen[SETTING_PRECISION] = model->states_precision;
    Error ignored; /* they were checked as the model was read */
    for (size_t i = 0; i < model->defaults.count; i++)
        settings_parse(&settings, model, model->defaults.items[i].text, &ignored);
    return settings;
}

bool settings_knows(const Model *model, const char *name) {
    for (size_t i = 0; i < COUNT_OF(common_settings); i++)
        if (strcmp(name, common_settings[i]) == 0)
            return true;
    return model_parameter(model, name) != NULL;
}

void settings_offer_names(const Model *model, Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(common_settings); i++)
        nearest_offer(nearest, common_settings[i]);
    for (size_t i = 0; i < model->variable_count; i++)
        if (model->variables[i].settable)
            nearest_offer(nearest, model->variables[i].name);
}

static Status refuse_name(const Model *model, const char *name, Error *error) {
    Nearest nearest = {.wanted = name};
    settings_offer_names(model, &nearest);
    error_format(error, "%s has no parameter '%.60s'", model->name, name);
    nearest_hint(&nearest, error);
    return STATUS_BAD_INPUT;
}

static Status set_whole(double *target, const char *name, double value, double least,
                        Error *error) {
    if (!(value >= least && value <= SIZES_MAX_VALUE) || value != floor(value))
        return FAIL(error, STATUS_BAD_INPUT, "%s must be a whole number from %g to 2^53, not %g",
                    name, least, value);
    *target = value;
    return STATUS_OK;
}

static Status set_switch(bool *target, const char *name, double value, Error *error) {
    if (value != 0 && value != 1)
        return FAIL(error, STATUS_BAD_INPUT, "%s must be 0 or 1, not %g", name, value);
    *target = value == 1;
    return STATUS_OK;
}

static Status set_precision(Settings *settings, double code, Error *error) {
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (code == precision_info[precision].code) {
            settings->precision = precision;
            return STATUS_OK;
        }
    return FAIL(error, STATUS_BAD_INPUT, "precision must be f32 or f64, or tf32, f16 or bf16");
}

/* A model's own parameter of that name goes first. */
static bool is_library(const Model *model, const char *name) {
    return strcmp(name, "library") == 0 && !model_parameter(model, name);
}

bool settings_takes_word(const Model *model, const char *name) {
    return strcmp(name, "precision") == 0 || is_library(model, name);
}

double settings_common_value(const Settings *settings, CommonSetting setting) {
    const double values[SETTING_COUNT] = {precision_info[settings->precision].code,
                                          settings->repeat,
                                          settings->wait_every,
                                          settings->transfers,
                                          settings->graph,
                                          settings->vendor};
    return values[setting];
}

static Status set_value(Settings *settings, const Model *model, const char *name, double value,
                        Error *error) {
    if (strcmp(name, "repeat") == 0) {
        TRY(set_whole(&settings->repeat, name, value, 1, error));
        *settings->repeat_formula = '\0';
        return STATUS_OK;
    }
    if (strcmp(name, "wait_every") == 0)
        return set_whole(&settings->wait_every, name, value, 0, error);
    if (strcmp(name, "precision") == 0)
        return set_precision(settings, value, error);
    if (is_library(model, name)) {
        if (value != 0 && value != 1)
            return FAIL(error, STATUS_BAD_INPUT, "library must be vendor or none");
        settings->vendor = value == 1;
        return STATUS_OK;
    }
    if (strcmp(name, "transfers") == 0)
        return set_switch(&settings->transfers, name, value, error);
    const Variable *parameter = model_parameter(model, name);
    /* A model's own parameter of that name comes first. */
    if (!parameter && strcmp(name, "graph") == 0)
        return set_switch(&settings->graph, name, value, error);
    if (!parameter)
        return refuse_name(model, name, error);
    if (!isfinite(value))
        return FAIL(error, STATUS_BAD_INPUT, "%s must be a number, not %g", name, value);
    settings->given[parameter - model->variables] = true;
    settings->values[parameter - model->variables] = value;
    return STATUS_OK;
}

Status settings_set(Settings *settings, const Model *model, const char *name, double value,
                    Error *error) {
    TRY(set_value(settings, model, name, value, error));
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (strcmp(name, common_settings[i]) == 0 && !model_parameter(model, name))
            settings->chosen[i] = true;
    return STATUS_OK;
}

Status settings_offer(Settings *settings, const Model *model, const NamedValue *values,
                      size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (model_parameter(model, values[i].name))
            TRY(settings_set(settings, model, values[i].name, values[i].value, error));
    return STATUS_OK;
}

static Status parse_formula(const char *text, Expr *formula, Error *error) {
    Status status = expr_parse(text, (const char *const[]){"n"}, 1, formula, error);
    return BLAME(status, error, "repeat");
}

/* A count above zero never rounds to none. */
static Status set_rounded_repeat(Settings *settings, double count, Error *error) {
    TRY(set_whole(&settings->repeat, "repeat", count > 0 ? fmax(round(count), 1) : count, 1,
                  error));
    *settings->repeat_formula = '\0';
    return STATUS_OK;
}

/* It is kept without spaces, which separate the settings of a runs file. */
static Status set_repeat_formula(Settings *settings, const char *text, Error *error) {
    char packed[sizeof settings->repeat_formula] = "";
    size_t length = 0;
    Expr formula = {0};
    TRY(parse_formula(text, &formula, error));
    expr_free(&formula);
    for (; *text; text++) {
        if (length + 1 == sizeof packed)
            return FAIL(error, STATUS_BAD_INPUT, "repeat takes at most %zu characters", length);
        if (!isspace((unsigned char)*text))
            packed[length++] = *text;
    }
    TRY(parse_formula(packed, &formula, error));
    bool varies = expr_uses(&formula, 0);
    double count = expr_evaluate(&formula, &(double){1}, 0);
    expr_free(&formula);
    TRY(set_rounded_repeat(settings, varies ? 1 : count, error));
    settings->chosen[SETTING_REPEAT] = true;
    if (varies) {
        settings->repeat = NAN;
        memcpy(settings->repeat_formula, packed, sizeof packed);
    }
    return STATUS_OK;
}

Status settings_at(const Settings *settings, double n, Settings *at, Error *error) {
    *at = *settings;
    if (!*at->repeat_formula)
        return STATUS_OK;
    Expr formula = {0};
    TRY(parse_formula(at->repeat_formula, &formula, error));
    double count = expr_evaluate(&formula, &n, 0);
    expr_free(&formula);
    Status status = set_rounded_repeat(at, count, error);
    return BLAME(status, error, "at n = %.0f", n);
}

double settings_repeat(const Settings *settings, double n) {
    Settings at;
    return settings_at(settings, n, &at, &(Error){0}) == STATUS_OK ? at.repeat : NAN;
}

Status settings_parse(Settings *settings, const Model *model, const char *assignment,
                      Error *error) {
    const char *text = strchr(assignment, '=');
    if (!text)
        return FAIL(error, STATUS_BAD_INPUT, "'%.60s' is not NAME=VALUE, as in precision=f32",
                    assignment);
    char name[MODEL_LINE_SIZE];
    string_format(name, sizeof name, "%.*s", (int)(text++ - assignment), assignment);
    if (!settings_knows(model, name))
        return refuse_name(model, name, error);
    double value = 0;
    if (strcmp(name, "precision") == 0) {
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
            if (strcasecmp(text, precision_info[precision].name) == 0)
                value = precision_info[precision].code;
    } else if (is_library(model, name)) {
        value = strcasecmp(text, "vendor") == 0 ? 1 : strcasecmp(text, "none") == 0 ? 0 : NAN;
    } else if (quantity_parse(text, UNIT_COUNT, &value, error) != STATUS_OK) {
        if (strcmp(name, "repeat") == 0)
            return set_repeat_formula(settings, text, error);
        error_prefix(error, "%s", name);
        return STATUS_BAD_INPUT;
    }
    return settings_set(settings, model, name, value, error);
}

double settings_given(const Settings *settings, const Model *model, const char *name) {
    const Variable *parameter = model_parameter(model, name);
    return parameter && settings->given[parameter - model->variables]
               ? settings->values[parameter - model->variables]
               : NAN;
}

void settings_carry(const Settings *from, const Model *from_model, Settings *to,
                    const Model *to_model) {
    for (size_t i = 0; i < from_model->variable_count; i++) {
        const Variable *same = model_parameter(to_model, from_model->variables[i].name);
        if (!from->given[i] || !same || to->given[same - to_model->variables])
            continue;
        to->given[same - to_model->variables] = true;
        to->values[same - to_model->variables] = from->values[i];
    }
}

static void mark_uses(const Expr *expr, size_t below, bool *used) {
    for (size_t i = 0; i < below; i++)
        used[i] |= expr_uses(expr, i);
}

static void mark_counts(const Model *model, bool *used) {
    size_t count = model->variable_count;
    const Expr *const wholes[] = {&model->result, &model->host, &model->turns, &model->setup};
    for (size_t i = 0; i < COUNT_OF(wholes); i++)
        mark_uses(wholes[i], count, used);
    for (size_t i = 0; i < model->step_count; i++) {
        mark_uses(&model->steps[i].host, count, used);
        mark_uses(&model->steps[i].distance, count, used);
    }
    for (size_t i = 0; i < model->message_count; i++) {
        mark_uses(&model->messages[i].bytes, count, used);
        mark_uses(&model->messages[i].neighbours, count, used);
        mark_uses(&model->messages[i].times, count, used);
    }
    for (size_t i = 0; i < model->loop_count; i++)
        mark_uses(&model->loops[i].passes, count, used);
    for (size_t i = 0; i < model->stage_count; i++)
        for (size_t j = 0; j < model->stages[i].binding_count; j++)
            mark_uses(&model->stages[i].bindings[j].value, count, used);
    for (size_t i = 0; i < model->array_count; i++)
        mark_uses(&model->arrays[i].bytes, count, used);
    for (size_t i = 0; i < model->step_count * CLAUSE_COUNT; i++)
        mark_uses(&model->steps[i / CLAUSE_COUNT].clauses[i % CLAUSE_COUNT], count, used);
}

static bool uses_real(const Model *model) {
    bool used[MODEL_MAX_VARIABLES] = {false};
    mark_counts(model, used);
    for (size_t i = model->variable_count; i-- > VARIABLE_BUILT_IN_COUNT;)
        if (used[i])
            mark_uses(&model->variables[i].value, i, used);
    return used[VARIABLE_REAL];
}

static Status check_stages(const Settings *settings, const Model *job, const char *name,
                           bool has_flops, Error *error) {
    if (!settings_knows(job, name) || model_parameter(job, name) || strcmp(name, "repeat") == 0 ||
        (strcmp(name, "precision") == 0 && uses_real(job)))
        return STATUS_OK;
    for (const Stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        Settings own = stage_inherit(stage, settings);
        if (!stage_binding(stage, name) &&
            !(stage->model->traits.learned && strcmp(name, "precision") == 0) &&
            settings_check_common(&own, stage->model, name, has_flops, error) == STATUS_OK)
            return STATUS_OK;
    }
    return FAIL(error, STATUS_BAD_INPUT,
                "%s changes nothing here: each stage of %s sets its own, or has no use for it",
                name, job->name);
}

Status settings_check_common(const Settings *settings, const Model *model, const char *name,
                             bool has_flops, Error *error) {
    if (model->stage_count > 0)
        return check_stages(settings, model, name, has_flops, error);
    if (is_library(model, name) && model->vendor_from == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "library changes nothing here: %s has no version that calls the vendor's",
                    model->name);
    if (strcmp(name, "wait_every") == 0 && steps_always_wait(model_steps(model, settings->vendor)))
        return FAIL(error, STATUS_BAD_INPUT,
                    "wait_every changes nothing here: %s waits within each operation", model->name);
    bool launches = false;
    for (size_t i = 0; i < model->step_count; i++)
        launches |= model->steps[i].kind == STEP_KERNEL;
    if (strcmp(name, "graph") == 0 && !launches && !model_parameter(model, name))
        return FAIL(error, STATUS_BAD_INPUT, "graph changes nothing here: %s launches no kernel",
                    model->name);
    if (strcmp(name, "precision") == 0 && !has_flops && !uses_real(model))
        return FAIL(error, STATUS_BAD_INPUT,
                    "precision changes nothing here: %s does no flops, and none of its counts has "
                    "'real', the bytes in a number, as --bytes '3*real*n' has",
                    model->name);
    return STATUS_OK;
}

Status settings_refuse_precision(const Model *model, Error *error) {
    return FAIL(error, STATUS_BAD_INPUT,
                "%s was learned from times, which do not show what another precision would take; "
                "learn the program again in that one",
                model->name);
}

static bool has_transfers(const Model *model) {
    bool any = model->inputs | model->outputs;
    for (size_t i = 0; i < model->stage_count; i++)
        any |=
            !stage_binding(&model->stages[i], "transfers") && has_transfers(model->stages[i].model);
    return any;
}

Status settings_check_effect(const Settings *settings, const Model *model, const char *name,
                             Error *error) {
    /* Where a kernel is in doubt, f32 or f64 says what the program's arithmetic is in. */
    bool in_doubt = model_parameter(model, "arithmetic") &&
                    (settings->precision == PRECISION_F32 || settings->precision == PRECISION_F64);
    if (model->traits.learned && strcmp(name, "precision") == 0 && !in_doubt)
        return settings_refuse_precision(model, error);
    if (strcmp(name, "transfers") == 0 && settings->transfers && !has_transfers(model))
        return FAIL(error, STATUS_BAD_INPUT,
                    "transfers=1 would add nothing: %s names no input or output arrays%s",
                    model->name,
                    model->stage_count > 0 ? " in a stage that leaves this setting open" : "");
    const Variable *parameter = model_parameter(model, name), *overriding = NULL;
    bool used[MODEL_MAX_VARIABLES] = {false};
    if (!parameter || model->kernel_file) /* a kernel may take it */
        return STATUS_OK;
    size_t index = (size_t)(parameter - model->variables), count = model->variable_count;
    mark_counts(model, used);
    for (size_t i = count; i-- > index + 1;) {
        if (used[i] && !settings->given[i])
            mark_uses(&model->variables[i].value, i, used);
        else if (used[i] && expr_uses(&model->variables[i].value, index))
            overriding = &model->variables[i];
    }
    if (used[index])
        return STATUS_OK;
    return overriding
               ? FAIL(error, STATUS_BAD_INPUT, "%s would have no effect, since %s is set", name,
                      overriding->name)
               : FAIL(error, STATUS_BAD_INPUT,
                      "%s would have no effect: no count of %s depends on it", name, model->name);
}

const char *settings_precision(const Settings *settings) {
    return precision_info[settings->precision].name;
}

bool settings_call_vendor(const Settings *settings, const Model *model) {
    return settings->vendor && (model->vendor_from > 0 || model->stage_count > 0);
}

void settings_describe(const Settings *settings, const Model *model, Text *text) {
    /* What a job has not chosen differs from stage to stage. */
    bool all = model->stage_count == 0;
    if (all || settings->chosen[SETTING_PRECISION])
        text_printf(text, "precision=%s ", settings_precision(settings));
    if (*settings->repeat_formula)
        text_printf(text, "repeat=%s", settings->repeat_formula);
    else
        text_printf(text, "repeat=%.0f", settings->repeat);
    if (all || settings->chosen[SETTING_WAIT_EVERY])
        text_printf(text, " wait_every=%.0f", settings->wait_every);
    if (all || settings->chosen[SETTING_TRANSFERS])
        text_printf(text, " transfers=%d", settings->transfers);
    if (settings->graph)
        text_add(text, " graph=1");
    if (settings_call_vendor(settings, model))
        text_add(text, " library=vendor");
    for (size_t i = 0; i < model->variable_count; i++)
        if (settings->given[i])
            text_printf(text, " %s=%s", model->variables[i].name,
                        number_format(settings->values[i]).text);
}
