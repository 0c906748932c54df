#include "cli/runs_table.h"

#include "cli/console.h"
#include "model/counts.h"

#include <math.h>

static Status count_work(const Problem *problem, const Runs *runs, const Run *run, Counts *counts,
                         Error *error) {
    Settings settings = problem->settings;
    for (size_t i = 0; i < runs->parameter_count; i++)
        if (!isnan(run->parameters[i]) && settings_knows(problem->model, runs->parameter_names[i]))
            TRY(settings_set(&settings, problem->model, runs->parameter_names[i],
                             run->parameters[i], error));
    return counts_evaluate(problem->model, &settings, &runs->profile, run->n, counts, error);
}

Status runs_print(const Problem *problem, const Runs *runs, const char *device, Findings *findings,
                  Format format, Error *error) {
    bool is_job = problem->settings.repeat > 1 || problem->settings.transfers;
    bool has_series = runs->rows[0].series != NULL;
    const ResultColumn columns[] = {
        {"model", NULL, SHOW_TEXT},
        {"device", NULL, SHOW_TEXT},
        {"n", "n", SHOW_COUNT},
        {"seconds", "time", SHOW_SECONDS},
        {"low", "low", SHOW_SECONDS},
        {"high", "high", SHOW_SECONDS},
        {"samples", "samples", SHOW_COUNT},
        {"total_seconds", is_job ? "whole job" : NULL, SHOW_SECONDS},
        {"plan_seconds", isnan(runs->rows[0].plan_seconds) ? NULL : "planning", SHOW_SECONDS},
        {"bandwidth", problem->model ? "bandwidth" : NULL, SHOW_BANDWIDTH},
        {"flop_rate", problem->model ? "arithmetic" : NULL, SHOW_FLOP_RATE},
        {has_series ? "series" : NULL, has_series ? "series" : NULL, SHOW_TEXT},
        {runs->ranks > 0 ? "ranks" : NULL, NULL, SHOW_COUNT},
    };
    Results results;
    results_init(&results, columns, COUNT_OF(columns));
    results.findings = *findings;
    *findings = (Findings){0};
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < runs->count; i++) {
        const Run *run = &runs->rows[i];
        Counts counts = {.bytes = NAN};
        if (problem->model)
            status = count_work(problem, runs, run, &counts, error);
        const double numbers[] = {run->n,
                                  run->seconds,
                                  run->low,
                                  run->high,
                                  run->samples,
                                  run->total_seconds,
                                  run->plan_seconds,
                                  counts.bytes / run->seconds,
                                  counts.flops > 0 ? counts.flops / run->seconds : NAN};
        results_text(&results, problem->model ? problem->model->name : "");
        results_text(&results, device);
        for (size_t column = 0; column < COUNT_OF(numbers); column++)
            results_number(&results, numbers[column]);
        results_text(&results, has_series ? run->series : "");
        results_number(&results, runs->ranks);
    }
    if (status == STATUS_OK)
        status = console_results(&results, format, error);
    results_free(&results);
    return status;
}

Status runs_save(const CommandArguments *arguments, const char *path, const Runs *runs,
                 Completeness completeness, Error *error) {
    if (!path || runs->count == 0)
        return STATUS_OK;
    Text text = {0};
    runs_format(runs, &text);
    Status status = output_save(arguments, path, &text, completeness, error);
    text_free(&text);
    return status;
}
