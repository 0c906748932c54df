#include "model/counts.h"

#include "model/fft_plan.h"
#include "model/queues.h"
#include "model/stage.h"

#include <math.h>

/* Far past any real count, and small enough that sums and products of counts stay finite. */
#define LARGEST_COUNT 1e100

double counts_array_bytes(const Counts *counts, ArraySet arrays) {
    double bytes = 0;
    for (; arrays; arrays &= arrays - 1)
        bytes += counts->arrays[__builtin_ctzll(arrays)];
    return bytes;
}

double counts_parameter(const Counts *counts, const Model *model, const char *name,
                        double otherwise) {
    const Variable *parameter = model_parameter(model, name);
    return parameter ? counts->variables[parameter - model->variables] : otherwise;
}

static Status evaluate_variables(const Model *model, const Settings *settings,
                                 const Profile *profile, double n, double *values, Error *error) {
    values[VARIABLE_N] = n;
    values[VARIABLE_REAL] = (double)precision_info[settings->precision].bytes;
    values[VARIABLE_PROCESSOR] = profile && profile_is_processor(profile);
    static const Metric facts[] = {METRIC_UNITS,    METRIC_LOCAL_MEMORY,  METRIC_REGISTER_BOOST,
                                   METRIC_COALESCE, METRIC_REDUCE_GROUPS, METRIC_REDUCE_GROUP_SIZE};
    _Static_assert(VARIABLE_UNITS + COUNT_OF(facts) == VARIABLE_FFT_PLANNER, "a fact for each");
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        values[VARIABLE_UNITS + i] = profile ? profile_value(profile, facts[i]) : 0;
    values[VARIABLE_FFT_PLANNER] =
        profile && model->pads ? fft_planner(profile, settings->vendor) : FFT_PLANNER_1_2;
    if (settings->other_plan)
        values[VARIABLE_FFT_PLANNER] = FFT_PLANNER_CUFFT_OTHER;
    values[VARIABLE_GRID_BARRIER] = profile && profile->figures[METRIC_GRID_BARRIER].known;
    values[VARIABLE_NEAR_RESULTS] = profile && profile_has_near_results(profile);
    for (size_t i = VARIABLE_BUILT_IN_COUNT; i < model->variable_count; i++)
        values[i] = settings->given[i] ? settings->values[i]
                                       : expr_evaluate(&model->variables[i].value, values, 0);
    if (model->traits.only_size > 0 && values[VARIABLE_N] != model->traits.only_size)
        return FAIL(error, STATUS_BAD_INPUT, "%s holds only for n = %.0f, not %.0f%s", model->name,
                    model->traits.only_size, values[VARIABLE_N],
                    model->traits.learned ? "; learn it at two sizes or more" : "");
    for (size_t i = 0; i < model->requirement_count; i++) {
        const Requirement *requirement = &model->requirements[i];
        if (!(fabs(expr_evaluate(&requirement->condition, values, 1)) > 0))
            return FAIL(error, STATUS_BAD_INPUT, "%s requires %s", model->name,
                        *requirement->help ? requirement->help : requirement->condition.text);
    }
    return STATUS_OK;
}

Status counts_formula(const Model *model, const Expr *expr, const Counts *counts, double *count,
                      Error *error) {
    *count = expr_evaluate(expr, counts->variables, *count);
    if (*count >= 0 && *count <= LARGEST_COUNT)
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT, "%s: '%s' is %g at n = %.0f, which cannot be a count",
                model->source, expr->text, isnan(*count) ? NAN : *count,
                counts->variables[VARIABLE_N]);
}

static Status evaluate_step(const Model *model, size_t index, ArraySet filled, Counts *counts,
                            Error *error) {
    const Step *step = &model->steps[index];
    StepCounts *result = &counts->steps[index];
    *result = (StepCounts){.reads = step->reads & filled, .writes = step->writes & filled};
    for (size_t i = 0; i < step->fallback_count; i++)
        if (!(step->fallbacks[i].wanted & filled))
            result->reads |= step->fallbacks[i].instead & filled;
    double *clauses = result->clauses;
    clauses[CLAUSE_TIMES] = clauses[CLAUSE_SPEED] = 1;
    clauses[CLAUSE_DEPTH] = step->reads != 0;
    clauses[CLAUSE_BUFFERS] = __builtin_popcountll(result->reads | result->writes);
    for (size_t i = 0; i < CLAUSE_COUNT; i++)
        if (step->clauses[i].count > 0)
            TRY(counts_formula(model, &step->clauses[i], counts, &clauses[i], error));
    TRY(counts_formula(model, &step->host, counts, &result->host, error));
    TRY(counts_formula(model, &step->distance, counts, &result->distance, error));
    if (clauses[CLAUSE_SPEED] == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s:%zu: a step's speed must be above 0",
                    model->source, step->line);
    result->traffic = clauses[CLAUSE_BYTES] + counts_array_bytes(counts, result->reads) +
                      counts_array_bytes(counts, result->writes);
    result->passes = 1;
    if (step->loop)
        TRY(counts_formula(model, &step->loop->passes, counts, &result->passes, error));
    if (result->passes == 0)
        clauses[CLAUSE_TIMES] = result->host = 0;
    double times = clauses[CLAUSE_TIMES] * result->passes;
    if (times == 0) {
        result->reads = result->writes = 0;
        return STATUS_OK;
    }
    times *= counts->turns;
    if (step->kind != STEP_READBACK && step->kind != STEP_COMPUTE)
        counts->bytes += times * result->traffic;
    counts->flops += times * clauses[CLAUSE_FLOPS];
    if (step->kind == STEP_KERNEL && clauses[CLAUSE_CONTINUES] == 0)
        counts->launches += times;
    else if (step_blocks(step))
        counts->syncs += times;
    return STATUS_OK;
}

static bool ends_waiting(const Model *model, const Counts *counts) {
    QueueBacklog backlog = {0};
    size_t from = 0;
    /* On one queue, the last step that takes the device settles it. */
    for (size_t i = model->step_count; model->queue_count == 1 && from == 0 && i-- > 0;)
        if (counts->steps[i].clauses[CLAUSE_TIMES] > 0 && step_takes_device(&model->steps[i]))
            from = i;
    for (size_t i = from; i < model->step_count; i++)
        if (counts->steps[i].clauses[CLAUSE_TIMES] > 0)
            queues_follow(&backlog, &model->steps[i]);
    return backlog.pending == 0;
}

static Status add_stage(const Stage *stage, const Settings *settings, const Profile *profile,
                        Counts *job, double *peak, Error *error) {
    StageSetup setup;
    Counts own;
    TRY(stage_set_up(stage, settings, job->variables, &setup, error));
    if (setup.skipped)
        return STATUS_OK;
    TRY(counts_evaluate(stage->model, &setup.settings, profile, setup.n, &own, error));
    double repeat = setup.settings.repeat, every = setup.settings.wait_every;
    job->bytes += repeat * own.bytes;
    job->flops += repeat * own.flops;
    job->launches += repeat * own.launches;
    job->syncs += repeat * own.syncs;
    /* A last block that is short still ends in a whole wait. */
    if (!own.ends_waiting)
        job->syncs += every > 0 ? ceil(repeat / every) - repeat / every : 1;
    *peak = fmax(*peak, own.footprint);
    return STATUS_OK;
}

static Status add_stages(const Model *job, const Settings *settings, const Profile *profile,
                         Counts *counts, Error *error) {
    double peak = 0;
    for (size_t i = 0; i < job->stage_count; i++)
        TRY(stage_blame(job, &job->stages[i],
                        add_stage(&job->stages[i], settings, profile, counts, &peak, error),
                        error));
    counts->footprint += peak;
    return STATUS_OK;
}

Status counts_evaluate(const Model *model, const Settings *settings, const Profile *profile,
                       double n, Counts *counts, Error *error) {
    TRY(evaluate_variables(model, settings, profile, n, counts->variables, error));
    counts->bytes = counts->flops = counts->launches = counts->syncs = counts->result_bytes = 0;
    counts->precision = settings->precision;
    ArraySet filled = 0;
    for (size_t i = 0; i < model->array_count; i++) {
        counts->arrays[i] = 0;
        TRY(counts_formula(model, &model->arrays[i].bytes, counts, &counts->arrays[i], error));
        if (counts->arrays[i] > 0)
            filled |= ARRAY_BIT(i);
    }
    counts->footprint = counts_array_bytes(counts, filled);
    counts->host = counts->setup = 0;
    counts->turns = 1;
    TRY(counts_formula(model, &model->host, counts, &counts->host, error));
    TRY(counts_formula(model, &model->turns, counts, &counts->turns, error));
    TRY(counts_formula(model, &model->setup, counts, &counts->setup, error));
    TRY(counts_formula(model, &model->result, counts, &counts->result_bytes, error));
    Steps taken = model_steps(model, settings->vendor);
    for (size_t i = 0; i < model->step_count; i++) {
        if (model->steps + i >= taken.first && model->steps + i < taken.end)
            TRY(evaluate_step(model, i, filled, counts, error));
        else
            counts->steps[i] = (StepCounts){0};
    }
    counts->ends_waiting = ends_waiting(model, counts);
    if (!counts->ends_waiting && settings->wait_every > 0)
        counts->syncs += 1 / settings->wait_every;
    return add_stages(model, settings, profile, counts, error);
}
