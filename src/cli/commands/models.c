#include "base/embedded.h"
#include "cli/console.h"
#include "cli/problem.h"
#include "cli/target.h"
#include "io/model_reader.h"
#include "model/counts.h"
#include "model/stage.h"

#include <math.h>
#include <string.h>

static Status list_models(Format format, Error *error) {
    static const ResultColumn columns[] = {{"model", "model", SHOW_TEXT},
                                           {"summary", "computes", SHOW_TEXT},
                                           {"parameters", NULL, SHOW_TEXT}};
    Results results;
    results_init(&results, columns, COUNT_OF(columns));
    Status status = STATUS_OK;
    for (const Embedded *file = embedded_models; file->name && status == STATUS_OK; file++) {
        Model *model = NULL;
        status = model_load(file->name, &model, error);
        if (status != STATUS_OK)
            break;
        Text parameters = {0};
        for (size_t i = 0; i < model->variable_count; i++)
            if (model->variables[i].settable)
                text_printf(&parameters, "%s%s", parameters.length ? " " : "",
                            model->variables[i].name);
        results_text(&results, model->name);
        results_text(&results, model->summary);
        results_text(&results, text_string(&parameters));
        status = text_status(&parameters, error);
        text_free(&parameters);
        model_free(model);
    }
    findings_add(&results.findings, FINDING_HEADLINE, "models",
                 "%zu{count} models are built in; 'perfmodel models MODEL' shows one's counts.",
                 results_row_count(&results));
    if (status == STATUS_OK)
        status = console_results(&results, format, error);
    results_free(&results);
    return status;
}

static void add_term(Text *sum, const char *term) {
    text_printf(sum, "%s%s", sum->length ? " + " : "", term);
}

static const char *array_name(const Model *model, ArraySet arrays) {
    return model->arrays[__builtin_ctzll(arrays)].name;
}

/* The traffic as a sum of arrays' names: each is counted once if read, and again if written. */
static void add_bytes_formula(Results *results, const Model *model, const Step *step) {
    Text sum = {0};
    for (ArraySet left = step->reads | step->writes; left; left &= left - 1) {
        ArraySet array = left & -left;
        char term[2 * NAME_SIZE + 8];
        string_format(term, sizeof term, "%s%s", step->reads & step->writes & array ? "2 * " : "",
                      array_name(model, array));
        add_term(&sum, term);
        for (size_t i = 0; i < step->fallback_count; i++)
            if (step->fallbacks[i].wanted == array)
                text_printf(&sum, "|%s", array_name(model, step->fallbacks[i].instead));
    }
    if (step->clauses[CLAUSE_BYTES].text)
        add_term(&sum, step->clauses[CLAUSE_BYTES].text);
    results_text(results, sum.length ? sum.data : "0");
    results->strings.failed |= sum.failed;
    text_free(&sum);
}

static const char *formula_or(const Expr *expr, const char *otherwise) {
    return expr->text ? expr->text : otherwise;
}

static void add_times_formula(Results *results, const Step *step) {
    const Expr *times = &step->clauses[CLAUSE_TIMES];
    Text product = {0};
    if (step->loop && times->text)
        text_printf(&product, "(%s) * (%s)", step->loop->passes.text, times->text);
    else
        text_add(&product, step->loop ? step->loop->passes.text : formula_or(times, "1"));
    results_text(results, text_string(&product));
    results->strings.failed |= product.failed;
    text_free(&product);
}

static void add_formulas(Results *steps, const Model *model, Steps shown) {
    static const ResultColumn columns[] = {{"kernel", NULL, SHOW_TEXT},
                                           {"times", NULL, SHOW_TEXT},
                                           {"bytes", NULL, SHOW_TEXT},
                                           {"flops", NULL, SHOW_TEXT}};
    results_init(steps, columns, COUNT_OF(columns));
    steps->shown = false;
    findings_add(&steps->findings, FINDING_HEADLINE, "model", "%s{subject}: %s.", model->name,
                 *model->summary ? model->summary : "a model of your own");
    for (const Step *step = shown.first; step < shown.end; step++) {
        results_text(steps, step->name);
        add_times_formula(steps, step);
        add_bytes_formula(steps, model, step);
        results_text(steps, formula_or(&step->clauses[CLAUSE_FLOPS], "0"));
    }
}

/* For people, each of a step's formulas has a line, in which it can wrap. */
static void add_formula_lines(const Results *steps, Results *lines) {
    static const ResultColumn columns[] = {
        {NULL, "step", SHOW_TEXT}, {NULL, "count", SHOW_TEXT}, {NULL, "formula", SHOW_TEXT}};
    results_init(lines, columns, COUNT_OF(columns));
    lines->name = NULL;
    for (size_t row = 0; row < results_row_count(steps) && !steps->strings.failed; row++) {
        const char *name = results_string(steps, row, 0);
        for (size_t column = 1; column < steps->column_count; column++) {
            const char *count = steps->columns[column].field,
                       *formula = results_string(steps, row, column);
            if (strcmp(count, "times") == 0 && strcmp(formula, "1") == 0)
                continue;
            results_text(lines, name);
            results_text(lines, count);
            results_text(lines, formula);
            name = "";
        }
    }
}

static void add_stage_lines(Results *stages, const Model *job) {
    static const ResultColumn columns[] = {{"stage", "stage", SHOW_TEXT},
                                           {"model", "model", SHOW_TEXT},
                                           {"settings", "settings", SHOW_TEXT}};
    results_init(stages, columns, COUNT_OF(columns));
    findings_add(&stages->findings, FINDING_HEADLINE, "model", "%s{subject}: %s.", job->name,
                 *job->summary ? job->summary : "a job of your own");
    for (const Stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        Text settings = {0};
        for (size_t i = 0; i < stage->binding_count; i++)
            text_printf(&settings, "%s%s=%s", i > 0 ? " " : "", stage->bindings[i].name,
                        formula_or(&stage->bindings[i].value, stage->bindings[i].word));
        results_text(stages, stage->name);
        results_text(stages, stage->model->source);
        results_text(stages, text_string(&settings));
        stages->strings.failed |= settings.failed;
        text_free(&settings);
    }
}

static void add_definition(Results *names, const char *kind, const char *name, const Expr *value,
                           const char *help) {
    results_text(names, kind);
    results_text(names, name);
    results_text(names, value->text);
    results_text(names, help);
    Text both = {0};
    text_printf(&both, "%s%s%s", value->text, *help ? "  # " : "", help);
    results_text(names, text_string(&both));
    names->strings.failed |= both.failed;
    text_free(&both);
}

static void add_definitions(Results *names, const Model *model) {
    static const ResultColumn columns[] = {{"kind", "kind", SHOW_TEXT},
                                           {"name", "name", SHOW_TEXT},
                                           {"formula", NULL, SHOW_TEXT},
                                           {"meaning", NULL, SHOW_TEXT},
                                           {NULL, "formula", SHOW_TEXT}};
    results_init(names, columns, COUNT_OF(columns));
    names->name = "definitions";
    for (size_t i = VARIABLE_BUILT_IN_COUNT; i < model->variable_count; i++) {
        const Variable *variable = &model->variables[i];
        add_definition(names, variable->settable ? "param" : "let", variable->name,
                       &variable->value, variable->help);
    }
    for (size_t i = 0; i < model->array_count; i++)
        add_definition(names, "array", model->arrays[i].name, &model->arrays[i].bytes, "bytes");
}

static void add_count_row(Results *steps, double n, const char *name, double times, double bytes,
                          double flops) {
    results_number(steps, n);
    results_text(steps, name);
    results_number(steps, times);
    results_number(steps, bytes);
    results_number(steps, flops);
}

/* A stage's `times` are its launches, as the total's are. */
static Status add_stage_counts(Results *steps, const Problem *problem, const Profile *profile,
                               const Counts *job, Error *error) {
    for (size_t i = 0; i < problem->model->stage_count; i++) {
        const Stage *stage = &problem->model->stages[i];
        StageSetup setup;
        Counts own;
        TRY(stage_set_up(stage, &problem->settings, job->variables, &setup, error));
        if (setup.skipped)
            continue;
        TRY(counts_evaluate(stage->model, &setup.settings, profile, setup.n, &own, error));
        double repeat = setup.settings.repeat;
        add_count_row(steps, job->variables[VARIABLE_N], stage->name, repeat * own.launches,
                      repeat * own.bytes, repeat * own.flops);
    }
    return STATUS_OK;
}

static Status add_numbers(Results *steps, const Problem *problem, const Profile *profile,
                          Error *error) {
    static const ResultColumn columns[] = {{"n", "n", SHOW_COUNT},
                                           {"kernel", "step", SHOW_TEXT},
                                           {"times", "times", SHOW_COUNT},
                                           {"bytes", "bytes", SHOW_COUNT},
                                           {"flops", "flops", SHOW_COUNT}};
    const Model *model = problem->model;
    results_init(steps, columns, COUNT_OF(columns));
    for (size_t size = 0; size < problem->sizes.count; size++) {
        Counts counts;
        double n = problem->sizes.values[size];
        TRY(counts_evaluate(model, &problem->settings, profile, n, &counts, error));
        for (size_t i = 0; i < model->step_count; i++) {
            const StepCounts *step = &counts.steps[i];
            double times = step->clauses[CLAUSE_TIMES] * step->passes;
            if (times > 0)
                add_count_row(steps, n, model->steps[i].name, times, times * step->traffic,
                              times * step->clauses[CLAUSE_FLOPS]);
        }
        TRY(add_stage_counts(steps, problem, profile, &counts, error));
        add_count_row(steps, n, "total", counts.launches, counts.bytes, counts.flops);
        if (size + 1 < problem->sizes.count)
            continue;
        findings_add(&steps->findings, FINDING_HEADLINE, "counts",
                     "%s{subject} in %s at n = %g{n:count} moves %g{bytes:bytes} and does %s, with "
                     "launches: %g{launches}, waits: %g{syncs}; %g{flops:unsaid}",
                     model->name,
                     model->stage_count > 0 ? "all" : settings_precision(&problem->settings), n,
                     counts.bytes, quantity_format(counts.flops, UNIT_FLOPS).text, counts.launches,
                     counts.syncs, counts.flops);
        if (counts.footprint > 0)
            findings_more(&steps->findings, "its arrays hold %g{footprint:bytes}.",
                          counts.footprint);
        else
            findings_more(&steps->findings, "its footprint is not known.%g{footprint:unsaid}", NAN);
    }
    return STATUS_OK;
}

static Status show_models(const CommandArguments *arguments, Error *error) {
    if (arguments->operand_count == 0 &&
        arguments->given_count ==
            arguments_count(arguments, "format") + arguments_count(arguments, "details"))
        return list_models(arguments->format, error);
    Problem problem = {0};
    Profile profile = {0};
    Results steps = {0}, lines = {0}, names = {0};
    const char *device = arguments_value(arguments, "device");
    Status status = problem_load(arguments, arguments->operands[0], &problem, error);
    if (status == STATUS_OK && device)
        status = target_profile(device, &profile, error);
    if (status == STATUS_OK && problem.sizes.count > 0) {
        status = add_numbers(&steps, &problem, &profile, error);
        if (!device && problem.model->traits.fft)
            findings_add(
                &steps.findings, FINDING_DETAIL, "one-pass",
                "That is for one pass; with -d, the device's on-chip memory sets the passes.");
    } else if (status == STATUS_OK) {
        if (problem.model->stage_count > 0) {
            add_stage_lines(&steps, problem.model);
        } else {
            add_formulas(&steps, problem.model,
                         model_steps(problem.model, problem.settings.vendor));
            add_formula_lines(&steps, &lines);
        }
        add_definitions(&names, problem.model);
        steps.next = &lines;
        lines.next = &names;
    }
    if (status == STATUS_OK)
        status = console_results(&steps, arguments->format, error);
    results_free(&steps);
    results_free(&lines);
    results_free(&names);
    profile_free(&profile);
    problem_free(&problem);
    return status;
}

static const Option options[] = {
    OPTION_SIZES,
    {"device", 'd', "DEV", false, "for counts that depend on the device, as an FFT's passes do"},
    OPTION_SET,
    OPTION_MATRIX,
    OPTIONS_FORMULAS,
    {0},
};

const Command command_models = {
    .name = "models",
    .operands = "[MODEL]",
    .summary = "List the models, or show one's counts of bytes and flops",
    .example = "perfmodel models bicgstab -n 1M",
    .options = options,
    .most_operands = 1,
    .takes_jobs = true,
    .run = show_models,
};
