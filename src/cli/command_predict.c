#include "cli/console.h"
#include "cli/problem.h"
#include "cli/target.h"
#include "report/prediction_rows.h"

#include <math.h>

static Status sweep(const Candidate *candidate, const Sizes *sizes, PredictionRows *rows,
                    Error *error) {
    Prediction prediction = {0};
    prediction_rows_init(rows, candidate, 1, NULL, 0);
    for (size_t i = 0; i < sizes->count; i++) {
        TRY(candidate_predict(candidate, sizes->values[i], &prediction, error));
        prediction_rows_add(rows, candidate, &prediction);
    }
    const Model *model = candidate->scenario.model;
    double limit = predict_overhead_limit(&candidate->scenario);
    if (prediction.fits)
        results_say(&rows->table, "%s on %s takes %s at n = %s, limited by %s.", model->name,
                    candidate->device, quantity_format(prediction.seconds, UNIT_SECONDS).text,
                    count_format(prediction.n).text, cause_names[prediction.limiter]);
    if (limit > 0 && isfinite(limit))
        results_say(&rows->table, "Overhead is half the time at about %s %s.",
                    count_format(number_round(limit, 3)).text, model->noun);
    Text missing = {0};
    predict_name_missing(rows->missing, &missing);
    if (rows->missing)
        results_say(&rows->table, "Not in the profile, and so adding no cost: %s.",
                    text_string(&missing));
    Status status = text_status(&missing, error);
    text_free(&missing);
    return status;
}

static Status answer(const Arguments *arguments, Error *error) {
    Problem problem = {0};
    Profile profile = {0};
    PredictionRows rows = {0};
    Machine machine;
    Status status = problem_load(arguments, arguments->operands[0], &problem, error);
    if (status == STATUS_OK)
        status = target_profile(arguments_value(arguments, "device"), &profile, error);
    machine_prepare(&machine, &profile);
    Candidate candidate = {{problem.model, &problem.settings, &machine},
                           profile_name(&profile),
                           profile_name(&profile)};
    if (status == STATUS_OK && problem.sizes.count == 0)
        status = predict_default_sizes(&candidate.scenario, 0, &problem.sizes, error);
    if (status == STATUS_OK)
        status = sweep(&candidate, &problem.sizes, &rows, error);
    if (status == STATUS_OK)
        status = console_results(&rows.table, arguments->format, error);
    prediction_rows_free(&rows);
    profile_free(&profile);
    problem_free(&problem);
    return status;
}

static const Option options[] = {
    {"device", 'd', "DEV", false, "a device, a profile, or figures in line"},
    OPTION_SIZES,
    OPTION_SET,
    OPTION_MATRIX,
    OPTIONS_FORMULAS,
    {0},
};

const Command command_predict = {
    .name = "predict",
    .operands = "MODEL",
    .summary = "Say how long a model will take on a device, and what limits it",
    .example = "perfmodel predict add -n 100000 -d bandwidth=100GB/s,launch=100us",
    .options = options,
    .most_operands = 1,
    .run = answer,
};
