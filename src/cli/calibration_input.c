#include "cli/calibration_input.h"

#include "cli/console.h"
#include "cli/problem.h"
#include "io/profile_find.h"

#include <math.h>
#include <string.h>

/* The only series, or the only one that is named after the model. */
static Status choose_series(const Timings *timings, const Model *model, const Series **chosen,
                            Error *error) {
    const size_t most_named = 6;
    size_t matches = 0;
    for (size_t i = 0; i < timings->series_count; i++) {
        const Series *series = &timings->series[i];
        if (timings->series_count == 1 ||
            (series->model && strcmp(series->model, model->name) == 0)) {
            *chosen = series;
            matches++;
        }
    }
    if (matches == 1) {
        if (timings->series_count > 1)
            console_note("fitting the series '%s'", (*chosen)->name);
        return STATUS_OK;
    }
    Text names = {0};
    for (size_t i = 0; i < timings->series_count && i < most_named; i++)
        text_printf(&names, "%s'%.60s'", i > 0 ? ", " : "", timings->series[i].name);
    error_format(error, "it holds %zu series (%s%s); pick one with --where COLUMN=VALUE",
                 timings->series_count, text_string(&names),
                 timings->series_count > most_named ? ", ..." : "");
    text_free(&names);
    return STATUS_BAD_INPUT;
}

/* The job's length and its transfers belong to the question, not to the runs. A table's nnz column
 * varies with n, so it cannot be adopted; the entries a row can. */
static Status adopt_settings(const Experiment *experiment, const Calibration *calibration,
                             Settings *settings, Error *error) {
    const Model *model = experiment->model;
    const Settings *largest = &calibration->largest_settings;
    Settings shared;
    experiment_is_uniform(experiment, &shared);
    if (shared.precision == largest->precision)
        settings->precision = shared.precision;
    settings->vendor |= shared.vendor;
    if (shared.wait_every == largest->wait_every)
        settings->wait_every = shared.wait_every;
    if (shared.graph == largest->graph)
        settings->graph = shared.graph;
    settings_carry(&shared, model, settings, model);
    double nnz = settings_given(largest, model, "nnz");
    if (isnan(nnz) || !model_parameter(model, "nnz_per_row") ||
        !isnan(settings_given(settings, model, "nnz")) ||
        !isnan(settings_given(settings, model, "nnz_per_row")))
        return STATUS_OK;
    return settings_set(settings, model, "nnz_per_row",
                        fmax(round(nnz / calibration->largest_n), 1), error);
}

/* A runs file's own profile, or else the device that it was paired with. */
static const Machine *machine_that_ran(const Timings *timings, const Scenario *scenario,
                                       Machine *own) {
    const char *model = header_get(&timings->runs.header, "model");
    const char *paired = profile_name(scenario->machine->profile);
    if (*model && strcmp(model, scenario->model->name) != 0)
        console_note("the runs are of %s, but are fitted as %s", model, scenario->model->name);
    if (timings->runs.has_profile && strcmp(profile_name(&timings->runs.profile), paired) != 0) {
        machine_prepare(own, &timings->runs.profile);
        return own;
    }
    return scenario->machine;
}

#define NAME_THE_DEVICE "give the device that ran as the first -d"

/* Runs that hold no profile are taken to be from the device that they are paired with. */
static Status check_device_name(const Timings *timings, const Profile *paired, Error *error) {
    const char *ran = header_get(&timings->runs.header, "device"), *name = profile_name(paired);
    if (!*ran || timings->runs.has_profile || strcmp(ran, name) == 0)
        return STATUS_OK;
    if (*header_get(&paired->header, "type") && !device_has_words(name, ran) &&
        !device_has_words(ran, name))
        return FAIL(error, STATUS_BAD_INPUT,
                    "the runs are from %.200s, not %.200s, and hold no profile; " NAME_THE_DEVICE,
                    ran, name);
    console_note("the runs from %s hold no profile, and are fitted on %s", ran, name);
    return STATUS_OK;
}

static Status check_roof(const Calibration *fit, const Model *model, Error *error) {
    if (fit->device_assumed && fit->beats_roof)
        return FAIL(
            error, STATUS_BAD_INPUT,
            "the runs are faster than the roof of %.200s allows. If the code does less than "
            "%s counts, say what it does with --set, or --bytes and --flops; "
            "otherwise " NAME_THE_DEVICE,
            fit->device, model->name);
    return STATUS_OK;
}

Status calibration_load(const CommandArguments *arguments, const Timings *timings,
                        const Scenario *scenario, Settings *settings, Calibration *calibration,
                        Error *error) {
    const Model *model = scenario->model;
    Machine own;
    Experiment experiment = {.model = model,
                             .counted = true,
                             .settings = settings_default(model),
                             .machine = machine_that_ran(timings, scenario, &own)};
    for (size_t i = 0; i < timings->series_count; i++)
        if (series_most_ranks(&timings->series[i]) > 1)
            return FAIL(error, STATUS_BAD_INPUT,
                        "the fit is of one device, and some runs had several ranks; choose the "
                        "others, as with --where gpus=1");
    TRY(choose_series(timings, model, &experiment.series, error));
    /* A runs file says how it was run. Of any other table, --set says it. */
    TRY(timings->is_runs ? runs_settings(&timings->runs, model, &experiment.settings, error)
                         : problem_apply_set(arguments, model, &experiment.settings, error));
    TRY(check_device_name(timings, scenario->machine->profile, error));
    TRY(calibration_fit(&experiment, calibration, error));
    calibration->device_assumed =
        !timings->runs.has_profile &&
        strcmp(header_get(&timings->runs.header, "device"), calibration->device) != 0;
    if (!calibration_suits(calibration, scenario->machine))
        return FAIL(error, STATUS_BAD_INPUT,
                    "the runs are from %.200s, and a fit is not carried between a processor and a "
                    "GPU; leave out --calibrate to predict a tuned %s on %.200s",
                    calibration->device, model->name, profile_name(scenario->machine->profile));
    TRY(check_roof(calibration, model, error));
    if (arguments->format == FORMAT_CSV && calibration->beats_roof)
        console_note("the runs are faster than the roof of %s allows: the code does less than %s "
                     "counts",
                     calibration->device, model->name);
    if (arguments->format != FORMAT_TEXT && calibration_doubts_device(calibration))
        console_note("the runs are very slow for %s; if they are from another, " NAME_THE_DEVICE,
                     calibration->device);
    TRY(adopt_settings(&experiment, calibration, settings, error));
    return problem_apply_set(arguments, model, settings, error);
}
