#include "io/runs_file.h"

#include "analysis/series.h"
#include "base/file.h"
#include "base/sizes.h"
#include "io/carried_profile.h"
#include "io/document.h"
#include "io/table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const columns[] = {"n",       "seconds",       "low",         "high",
                                      "samples", "total_seconds", "plan_seconds"};
static const DocumentFormat format = {"perfmodel-runs", 1, columns, COUNT_OF(columns), 2};

enum { MOST_COLUMNS = COUNT_OF(columns) + SERIES_MAX_PARAMETERS + 2 };

#define FAILED_KEY "failed"

Status runs_add(Runs *runs, Run run, Error *error) {
    return ARRAY_ADD(runs->rows, runs->count, runs->capacity, run) ? STATUS_OK : FAIL_MEMORY(error);
}

Status runs_describe_model(Runs *runs, const Model *model, const Settings *settings, Error *error) {
    char path[PATH_SIZE];
    TRY(header_set(&runs->header, "model", model->name, error));
    if (model->file && realpath(model->file, path) && !file_is_stream(path))
        TRY(header_set(&runs->header, RUNS_MODEL_FILE, path, error));
    Text text = {0};
    settings_describe(settings, model, &text);
    Status status = text_status(&text, error);
    if (status == STATUS_OK)
        status = header_set(&runs->header, "settings", text.data, error);
    text_free(&text);
    return status;
}

Status runs_add_failure(Runs *runs, double n, const char *cause, Error *error) {
    char line[512];
    string_format(line, sizeof line, "%s %.*s", number_format(n).text, (int)strcspn(cause, "\n"),
                  cause);
    return header_add(&runs->header, FAILED_KEY, line, error);
}

double runs_failed_size(const HeaderEntry *entry) {
    double n = NAN;
    return strcmp(entry->key, FAILED_KEY) == 0 && number_scan(entry->value, &n) > 0 ? n : NAN;
}

Status runs_settings(const Runs *runs, const Model *model, Settings *settings, Error *error) {
    char assignment[MODEL_LINE_SIZE];
    for (const char *at = header_get(&runs->header, "settings");
         string_next_item(&at, " ", assignment, sizeof assignment);)
        if (*assignment)
            TRY(settings_parse(settings, model, assignment, error));
    return STATUS_OK;
}

void runs_free(Runs *runs) {
    header_free(&runs->header);
    profile_free(&runs->profile);
    free(runs->rows);
    memset(runs, 0, sizeof *runs);
}

bool runs_text_is(const char *text) {
    return document_is(text, &format);
}

static Status check_row(void *table, const char *const *cells, Error *error) {
    double values[COUNT_OF(columns)] = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if ((*cells[i] || i < format.required) &&
            (!number_parse(cells[i], &values[i]) || values[i] < 0))
            return FAIL(error, STATUS_BAD_INPUT, "%s is '%.40s', not a number from zero up",
                        columns[i], cells[i]);
    double n = values[0], seconds = values[1];
    if (n < 1 || n > SIZES_MAX_VALUE || seconds == 0)
        return FAIL(error, STATUS_BAD_INPUT, "n must be from 1 to 2^53, and seconds above zero");
    /* A spreadsheet may have saved 1000 as "1.000". */
    const char *point = strchr(cells[0], '.');
    if (n != floor(n) || (point && strlen(point + 1) == 3 && !strpbrk(point, "eE")))
        return FAIL(error, STATUS_BAD_INPUT,
                    "n is '%.40s'; write it as a whole number, with no separators", cells[0]);
    if (((const Table *)table)->row_count == SIZES_MAX_COUNT)
        return FAIL(error, STATUS_BAD_INPUT, "a runs file holds at most %d sizes", SIZES_MAX_COUNT);
    return STATUS_OK;
}

static Status add_to_table(void *context, const char *const *fields, size_t count, size_t line,
                           char delimiter, Error *error) {
    Table *table = context;
    if (table->section)
        return table_add_row(table, fields, count, "", line, error);
    for (size_t i = 0; i < count; i++)
        table_add_column(table, fields[i]);
    table_end_columns(table);
    table->semicolons = delimiter == ';';
    return STATUS_OK;
}

Status runs_parse(const char *text, Runs *runs, Table *table, Error *error) {
    TRY(document_scan(table->source, text, &format, &runs->header, check_row, add_to_table, table,
                      error));
    Status status = carried_profile_take(&runs->header, &runs->profile, &runs->has_profile, error);
    return BLAME(status, error, "%s", table->source);
}

static void format_row(const Runs *runs, const Run *run, Text *text) {
    const double values[] = {run->n,       run->seconds,       run->low,         run->high,
                             run->samples, run->total_seconds, run->plan_seconds};
    Label numbers[MOST_COLUMNS];
    const char *cells[MOST_COLUMNS];
    size_t count = 0;
    for (; count < COUNT_OF(values) + runs->parameter_count; count++) {
        numbers[count] = number_format(
            count < COUNT_OF(values) ? values[count] : run->parameters[count - COUNT_OF(values)]);
        cells[count] = numbers[count].text;
    }
    const Label ranks = number_format(runs->ranks);
    if (runs->ranks > 0)
        cells[count++] = ranks.text;
    cells[count] = run->series;
    document_add_row(text, cells, count + (run->series != NULL));
}

void runs_format(const Runs *runs, Text *text) {
    const char *names[MOST_COLUMNS];
    DocumentFormat wider = format;
    wider.columns = memcpy(names, columns, sizeof columns);
    for (size_t i = 0; i < runs->parameter_count; i++)
        names[wider.column_count++] = runs->parameter_names[i];
    if (runs->ranks > 0)
        names[wider.column_count++] = "ranks";
    if (runs->count > 0 && runs->rows[0].series)
        names[wider.column_count++] = "series";
    document_begin(text, &wider, &runs->header);
    for (size_t i = 0; i < runs->count; i++)
        format_row(runs, &runs->rows[i], text);
    if (runs->has_profile)
        carried_profile_format(&runs->profile, text);
    document_end(text);
}
