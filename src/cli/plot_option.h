/* --plot, for the commands that draw one chart. */
#ifndef PERFMODEL_CLI_PLOT_OPTION_H
#define PERFMODEL_CLI_PLOT_OPTION_H

#include "cli/command.h"
#include "render/chart/chart.h"

// clang-format off
#define OPTION_PLOT {"plot", 0, "FILE", false, "draw it as .svg, .png or .pdf, or - for the terminal"}
// clang-format on

/* Each does nothing without --plot. Check before the work, and save after the results are out. */
Status plot_option_check(const CommandArguments *arguments, Error *error);
Status plot_option_draw(const CommandArguments *arguments, const Chart *chart, Error *error);
/* The same, after the results' first sentence has become the chart's title. */
Status plot_option_save(const CommandArguments *arguments, const Results *results, Chart *chart,
                        Error *error);

#endif
