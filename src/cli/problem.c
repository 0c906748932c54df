#include "cli/problem.h"

#include "io/model_reader.h"

bool problem_has_formulas(const Arguments *arguments) {
    return arguments_value(arguments, "bytes") || arguments_value(arguments, "flops");
}

static Status load_model(const Arguments *arguments, const char *name, Model **model,
                         Error *error) {
    ModelFormulas formulas = {
        arguments_value(arguments, "bytes"), arguments_value(arguments, "flops"),
        arguments_value(arguments, "launches"), arguments_value(arguments, "syncs")};
    if (name && (formulas.bytes || formulas.flops || formulas.launches || formulas.syncs))
        return FAIL(error, STATUS_BAD_INPUT,
                    "give a model, or --bytes, --flops, --launches and --syncs, but not both");
    if (name)
        return model_load(name, model, error);
    if (!problem_has_formulas(arguments))
        return FAIL(error, STATUS_BAD_INPUT,
                    "name a model ('perfmodel models' lists them), or give --bytes and --flops");
    return model_from_formulas(formulas, model, error);
}

Status problem_load(const Arguments *arguments, const char *name, Problem *problem, Error *error) {
    TRY(load_model(arguments, name, &problem->model, error));
    problem->settings = settings_default(problem->model);
    const char *assignment = NULL, *sizes = arguments_value(arguments, "sizes");
    for (size_t i = 0; (assignment = arguments_nth(arguments, "set", i)); i++)
        TRY(settings_parse(&problem->settings, problem->model, assignment, error));
    return sizes ? sizes_parse(sizes, &problem->sizes, error) : STATUS_OK;
}

void problem_free(Problem *problem) {
    model_free(problem->model);
    sizes_free(&problem->sizes);
    *problem = (Problem){0};
}
