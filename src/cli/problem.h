/* The options that say what is to be computed: the model, its settings and its matrix. */
#ifndef PERFMODEL_CLI_PROBLEM_H
#define PERFMODEL_CLI_PROBLEM_H

#include "analysis/search/limits.h"
#include "cli/command.h"
#include "model/settings.h"
#include "sparse/matrix.h"

/* Rows for a command's option table. */
// clang-format off
#define OPTION_SIZES {"sizes", 'n', "SIZES", false, "100k, 2^20, a list, 1k:10M or 64:8192:x2"}
#define OPTION_SET {"set", 0, "NAME=VALUE", true, "precision, repeat, wait_every, transfers, graph, library or a model's own"}
#define OPTION_MATRIX {"matrix", 0, "FILE", false, "use this Matrix Market file; it sets the size"}
#define OPTIONS_FORMULAS \
    {"bytes", 0, "EXPR", false, "in place of a model: bytes moved by one operation"}, \
    {"flops", 0, "EXPR", false, "in place of a model: its flops"}, \
    {"launches", 0, "EXPR", false, "with --bytes or --flops: its launches (default 1)"}, \
    {"syncs", 0, "EXPR", false, "with --bytes or --flops: its waits"}
// clang-format on

/* Starts as {0}; free it whatever the status. */
typedef struct {
    Model *model;
    Settings settings;
    Sizes sizes;    /* from --sizes, or the matrix's rows; empty if neither was given */
    Matrix *matrix; /* from --matrix, or NULL */
} Problem;

/* Whether --bytes or --flops stands in for a model. */
bool problem_has_formulas(const CommandArguments *arguments);
/* Whether --set asks for library=vendor. */
bool problem_asks_vendor(const CommandArguments *arguments);
/* Loads the model `name`, or the formulas if it is NULL, with its default settings. */
Status problem_load_model(const CommandArguments *arguments, const char *name, Problem *problem,
                          Error *error);
Status problem_apply_set(const CommandArguments *arguments, const Model *model, Settings *settings,
                         Error *error);
/* Loads the model, then applies --matrix, --set and --sizes. */
Status problem_load(const CommandArguments *arguments, const char *name, Problem *problem,
                    Error *error);
void problem_free(Problem *problem);

#endif
