/* The runs of `run` and `sweep`, printed and saved. */
#ifndef PERFMODEL_CLI_RUNS_TABLE_H
#define PERFMODEL_CLI_RUNS_TABLE_H

#include "cli/outputs.h"
#include "cli/problem.h"
#include "io/runs_file.h"

/* Prints the runs, of which there is at least one, under the findings, which it frees. The
 * problem's model may be NULL, and then there are no rates. */
Status runs_print(const Problem *problem, const Runs *runs, const char *device, Findings *findings,
                  Format format, Error *error);
/* The same as a short answer, with a few of the sizes unless --sizes names each. */
Status runs_print_short(const CommandArguments *arguments, const Problem *problem, const Runs *runs,
                        const char *device, Findings *findings, Error *error);
/* As output_save. Nothing is written without a path or a row. */
Status runs_save(const CommandArguments *arguments, const char *path, const Runs *runs,
                 Completeness completeness, Error *error);

#endif
