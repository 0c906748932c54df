#include "cli/plot_option.h"

#include "cli/outputs.h"

#include <string.h>

Status plot_option_check(const CommandArguments *arguments, Error *error) {
    const char *path = arguments_value(arguments, "plot");
    if (!path)
        return STATUS_OK;
    if (strcmp(path, "-") == 0 &&
        (arguments->format != FORMAT_TEXT || output_is_standard(arguments)))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--plot - would mix a chart into the CSV or JSON; give it a file name");
    TRY(chart_check_name(path, error));
    return output_check_plot(arguments, error);
}

/* If gnuplot is missing or fails, the script is still saved, and an older picture is left alone. */
static Status save_chart(const CommandArguments *arguments, const Chart *chart, const char *path,
                         Error *error) {
    char script_path[PATH_SIZE];
    Text script = {0}, picture = {0};
    chart_script_path(path, script_path);
    Status status = chart_draw(chart, path, &script, &picture, error);
    Status saved = script.length > 0
                       ? output_save(arguments, script_path, &script, RESULT_COMPLETE, error)
                       : STATUS_OK;
    if (status == STATUS_OK && saved == STATUS_OK)
        status = output_save(arguments, path, &picture, RESULT_COMPLETE, error);
    text_free(&script);
    text_free(&picture);
    return saved == STATUS_OK ? status : saved;
}

Status plot_option_draw(const CommandArguments *arguments, const Chart *chart, Error *error) {
    const char *path = arguments_value(arguments, "plot");
    if (!path || strcmp(path, "-") != 0)
        return path ? save_chart(arguments, chart, path, error) : STATUS_OK;
    putchar('\n');
    return chart_print(chart, stdout, error);
}

Status plot_option_save(const CommandArguments *arguments, const Results *results, Chart *chart,
                        Error *error) {
    chart_title_from(chart, findings_sentence(&results->findings, 0));
    return plot_option_draw(arguments, chart, error);
}
