/* nvbench's --json and its Markdown, each turned into the records that its CSV would hold. */
#include "io/import/nvbench_records.h"

#include "base/units.h"
#include "io/table/json.h"
#include "io/table/splitter.h"

#include <string.h>

/* A name that is taken gets a number, as in "Noise 2". Nonzero if memory ran out. */
static int add_cell(json_t *record, const char *name, const char *unit, const char *value) {
    char key[COLUMN_NAME_SIZE];
    string_format(key, sizeof key, "%s%s", name, unit);
    for (int copy = 2; json_object_get(record, key) && copy <= TABLE_MAX_COLUMNS; copy++)
        string_format(key, sizeof key, "%.80s %d", name, copy);
    return json_object_set_new_nocheck(record, key, json_string_nocheck(value));
}

/* NULL if memory ran out. */
static json_t *add_record(json_t *records, const char *benchmark, const char *device,
                          const char *device_name) {
    json_t *record = json_object();
    bool failed =
        json_array_append_new(records, record) || add_cell(record, "Benchmark", "", benchmark) ||
        add_cell(record, "Device", "", device) || add_cell(record, "Device Name", "", device_name);
    return failed ? NULL : record;
}

static const char *string_at(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static int add_summary(json_t *record, const json_t *summary) {
    const char *hint = string_at(summary, "hint");
    const char *unit = word_in(hint, "duration") ? " (sec)"
                       : word_in(hint, "bytes")  ? " (bytes)"
                                                 : "";
    const json_t *data = json_object_get(summary, "data");
    for (size_t i = 0; i < json_array_size(data) && !json_object_get(summary, "hide"); i++)
        if (strcmp(string_at(json_array_get(data, i), "name"), "value") == 0)
            return add_cell(record, string_at(summary, "name"), unit,
                            string_at(json_array_get(data, i), "value"));
    return 0;
}

static int add_state(json_t *records, const char *benchmark, const json_t *state,
                     const json_t *devices) {
    json_int_t index = json_integer_value(json_object_get(state, "device"));
    const json_t *axes = json_object_get(state, "axis_values"),
                 *summaries = json_object_get(state, "summaries");
    const char *name = "";
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (json_integer_value(json_object_get(json_array_get(devices, i), "id")) == index)
            name = string_at(json_array_get(devices, i), "name");
    json_t *record = add_record(records, benchmark, number_format((double)index).text, name);
    int failed = !record;
    for (size_t i = 0; i < json_array_size(axes); i++)
        failed |= add_cell(record, string_at(json_array_get(axes, i), "name"), "",
                           string_at(json_array_get(axes, i), "value"));
    failed |= add_cell(record, "Skipped", "",
                       json_is_true(json_object_get(state, "is_skipped")) ? "Yes" : "No");
    for (size_t i = 0; i < json_array_size(summaries); i++)
        failed |= add_summary(record, json_array_get(summaries, i));
    return failed;
}

static Status finish(json_t *records, int failed, Table *table, Error *error) {
    Status status = failed || !records             ? FAIL_MEMORY(error)
                    : json_array_size(records) > 0 ? json_table_fill(records, table, error)
                                                   : STATUS_OK;
    json_decref(records);
    return status;
}

/* What is too long, or is no JSON, is left for the reader of any JSON to refuse. */
Status nvbench_fill_from_json(const char *text, Table *table, Error *error) {
    json_t *root = strlen(text) > JSON_MAX_BYTES ? NULL : json_loads(text, 0, NULL),
           *records = json_array();
    const json_t *benchmarks = json_object_get(root, "benchmarks");
    int failed = 0;
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const json_t *benchmark = json_array_get(benchmarks, i),
                     *states = json_object_get(benchmark, "states");
        for (size_t k = 0; k < json_array_size(states); k++)
            failed |= add_state(records, string_at(benchmark, "name"), json_array_get(states, k),
                                json_object_get(root, "devices"));
    }
    json_decref(root);
    return finish(records, failed, table, error);
}

/* The headings in force: "## benchmark", "### [0] device", and a table's column names. */
typedef struct {
    char benchmark[COLUMN_NAME_SIZE], device[8], device_name[COLUMN_NAME_SIZE];
    Splitter names, cells;
} MarkdownHeadings;

static bool holds(const Line *line, const char *word) {
    return memmem(line->start, line->length, word, strlen(word)) != NULL;
}

static int read_markdown_line(MarkdownHeadings *above, Line line, json_t *records) {
    const char *at = line.start + strspn(line.start, "# [");
    Error ignored;
    if (string_starts_with(line.start, "## ")) {
        string_abridge(above->benchmark, sizeof above->benchmark, at, strcspn(at, "\r\n"));
    } else if (string_starts_with(line.start, "### [")) {
        string_next_item(&at, "]", above->device, sizeof above->device);
        at += *at == ' ';
        string_next_item(&at, "\r\n", above->device_name, sizeof above->device_name);
    }
    if (*at != '|') {
        above->names.filled = 0;
        return 0;
    }
    bool heads = holds(&line, "Samples") && holds(&line, "PU Time") && holds(&line, "Noise");
    if (splitter_split(heads ? &above->names : &above->cells, &line, '|', false, &ignored) !=
        STATUS_OK)
        above->names.filled = 0;
    if (heads || above->names.filled == 0 || line_is_empty(&line))
        return 0;
    json_t *record = add_record(records, above->benchmark, above->device, above->device_name);
    int failed = !record;
    for (size_t i = 0; i < above->names.filled && i < above->cells.filled; i++) {
        /* Nothing else marks the end of the axes. */
        if (strcmp(above->names.cells[i], "Samples") == 0 && !json_object_get(record, "Skipped"))
            failed |= add_cell(record, "Skipped", "", "No");
        failed |= add_cell(record, above->names.cells[i], "", above->cells.cells[i]);
    }
    return failed;
}

Status nvbench_fill_from_markdown(const char *text, Table *table, Error *error) {
    MarkdownHeadings above = {0};
    json_t *records = json_array();
    int failed = 0;
    for (Line line = {.next = text}; !failed && line_advance(&line);)
        failed = read_markdown_line(&above, line, records);
    splitter_free(&above.names);
    splitter_free(&above.cells);
    return finish(records, failed, table, error);
}
