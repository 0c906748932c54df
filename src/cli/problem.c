#include "cli/problem.h"

#include "io/import/matrix_market.h"
#include "io/model_reader.h"
#include "sparse/preconditioner.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool problem_has_formulas(const CommandArguments *arguments) {
    return arguments_value(arguments, "bytes") || arguments_value(arguments, "flops");
}

bool problem_asks_vendor(const CommandArguments *arguments) {
    for (size_t i = 0; i < arguments_count(arguments, "set"); i++)
        if (strcasecmp(arguments_nth(arguments, "set", i), "library=vendor") == 0)
            return true;
    return false;
}

static Status load_model(const CommandArguments *arguments, const char *name, Model **model,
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

/* By default, ILU's model has the levels of a grid with as many rows. */
static Status describe_levels(Problem *problem, Error *error) {
    Preconditioner pattern = {.kind = PRECOND_ILU0};
    Status status = ilu_schedule(problem->matrix, &pattern.ilu, error);
    if (status == STATUS_OK) {
        PrecondShape shape = preconditioner_shape(&pattern);
        const NamedValue facts[] = {{"lower_levels", shape.lower_levels},
                                    {"upper_levels", shape.upper_levels},
                                    {"level_row", shape.level_row},
                                    {"uneven", shape.uneven}};
        status = settings_offer(&problem->settings, problem->model, facts, COUNT_OF(facts), error);
    }
    ilu_free(&pattern.ilu);
    return status;
}

static Status describe_matrix(Problem *problem, Error *error) {
    const Matrix *matrix = problem->matrix;
    MatrixStructure structure;
    TRY(matrix_structure(matrix, &structure, error));
    const NamedValue facts[] = {{"nnz", (double)matrix->entries},
                                {"longest_row", (double)structure.longest_row},
                                {"scatter", number_round(structure.scatter, 3)},
                                {"columns", (double)matrix->columns},
                                {"complex", matrix->complex_valued}};
    TRY(settings_offer(&problem->settings, problem->model, facts, COUNT_OF(facts), error));
    if (model_parameter(problem->model, "lower_levels") && matrix->rows == matrix->columns)
        TRY(describe_levels(problem, error));
    return sizes_geometric((double)matrix->rows, (double)matrix->rows, 2, &problem->sizes, error);
}

static Status load_matrix(const CommandArguments *arguments, const char *path, Problem *problem,
                          Error *error) {
    const Model *model = problem->model;
    if (!model->traits.sparse)
        return FAIL(error, STATUS_BAD_INPUT, "%s is not a sparse model, so it takes no --matrix%s",
                    model->name,
                    model->stage_count > 0 ? "; a job does if it has a 'param nnz' to pass on"
                                           : "");
    if (arguments_value(arguments, "sizes"))
        return FAIL(error, STATUS_BAD_INPUT, "--matrix sets the size, so leave out -n");
    Matrix *matrix = problem->matrix = calloc(1, sizeof *matrix);
    if (!matrix)
        return FAIL_MEMORY(error);
    TRY(matrix_market_read(path, matrix, error));
    if (matrix->rows != matrix->columns && model->traits.solver)
        return FAIL(error, STATUS_BAD_INPUT, "%s is %zu by %zu, and %s needs a square matrix", path,
                    matrix->rows, matrix->columns, model->name);
    return describe_matrix(problem, error);
}

Status problem_apply_set(const CommandArguments *arguments, const Model *model, Settings *settings,
                         Error *error) {
    const char *assignment = NULL;
    for (size_t i = 0; (assignment = arguments_nth(arguments, "set", i)); i++)
        TRY(settings_parse(settings, model, assignment, error));
    for (size_t i = 0; (assignment = arguments_nth(arguments, "set", i)); i++) {
        char name[MODEL_LINE_SIZE];
        string_format(name, sizeof name, "%.*s", (int)strcspn(assignment, "="), assignment);
        TRY(settings_check_effect(settings, model, name, error));
    }
    return STATUS_OK;
}

Status problem_load_model(const CommandArguments *arguments, const char *name, Problem *problem,
                          Error *error) {
    TRY(load_model(arguments, name, &problem->model, error));
    if (problem->model->stage_count > 0 &&
        (!arguments->command->takes_jobs || arguments_value(arguments, "calibrate")))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s is a job of stages, which can be predicted, but not run or held against "
                    "timings; name one stage's model, or 'perfmodel learn' the whole program",
                    problem->model->source);
    problem->settings = settings_default(problem->model);
    return STATUS_OK;
}

Status problem_load(const CommandArguments *arguments, const char *name, Problem *problem,
                    Error *error) {
    const char *matrix = arguments_value(arguments, "matrix"),
               *sizes = arguments_value(arguments, "sizes");
    TRY(problem_load_model(arguments, name, problem, error));
    if (matrix)
        TRY(load_matrix(arguments, matrix, problem, error));
    TRY(problem_apply_set(arguments, problem->model, &problem->settings, error));
    return sizes ? sizes_parse(sizes, &problem->sizes, error) : STATUS_OK;
}

void problem_free(Problem *problem) {
    model_free(problem->model);
    if (problem->matrix)
        matrix_free(problem->matrix);
    free(problem->matrix);
    sizes_free(&problem->sizes);
    *problem = (Problem){0};
}
