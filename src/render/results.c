#include "render/results.h"

#include "io/document.h"
#include "render/answer.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void results_init(Results *results, const ResultColumn *columns, size_t count) {
    *results = (Results){.column_count = count < RESULTS_MAX_COLUMNS ? count : RESULTS_MAX_COLUMNS,
                         .name = "rows",
                         .shown = true,
                         .whole = true};
    for (size_t i = 0; i < results->column_count; i++)
        results->columns[i] = columns[i];
}

void results_init_brief(Results *results, const ResultColumn *columns, size_t count) {
    results_init(results, columns, count);
    results->whole = false;
}

static void add_cell(Results *results, ResultCell cell) {
    results->strings.failed |=
        !ARRAY_ADD(results->cells, results->cell_count, results->capacity, cell);
}

void results_number(Results *results, double number) {
    add_cell(results, (ResultCell){.number = number});
}

void results_text(Results *results, const char *text) {
    size_t place = results->strings.length + 1;
    text_add_printable(&results->strings, text);
    text_append(&results->strings, "", 1);
    add_cell(results, (ResultCell){.number = NAN, .text = results->strings.failed ? 0 : place});
}

void results_free(Results *results) {
    free(results->cells);
    text_free(&results->strings);
    findings_free(&results->findings);
    *results = (Results){0};
}

size_t results_row_count(const Results *results) {
    return results->column_count > 0 ? results->cell_count / results->column_count : 0;
}

static ResultCell cell_at(const Results *results, size_t row, size_t column) {
    return results->cells[row * results->column_count + column];
}

static const char *cell_text(const Results *results, ResultCell cell) {
    return cell.text ? results->strings.data + cell.text - 1 : NULL;
}

const char *results_string(const Results *results, size_t row, size_t column) {
    return cell_text(results, cell_at(results, row, column));
}

void results_show_cell(const Results *results, size_t row, size_t column, Text *text) {
    static const Unit units[] = {[SHOW_SECONDS] = UNIT_SECONDS,
                                 [SHOW_BYTES] = UNIT_BYTES,
                                 [SHOW_BANDWIDTH] = UNIT_BYTES_PER_SECOND,
                                 [SHOW_FLOP_RATE] = UNIT_FLOPS_PER_SECOND};
    ResultCell cell = cell_at(results, row, column);
    Show show = results->columns[column].show;
    if (cell.text)
        text_add(text, cell_text(results, cell));
    else if (!isfinite(cell.number) || show <= SHOW_COUNT)
        text_add(text, count_format(cell.number).text);
    else if (show == SHOW_MONEY)
        text_add(text, money_format(cell.number).text);
    else if (show == SHOW_FACTOR)
        text_printf(text, "%.*f\xc3\x97", fabs(cell.number) < 100 ? 2 : 0, cell.number);
    else if (show == SHOW_PERCENT)
        text_printf(text, "%.*f%%", fabs(cell.number) < 0.0995 ? 1 : 0, 100 * cell.number);
    else if (show == SHOW_CHANGE)
        text_printf(text, "%+.1f%%", 100 * cell.number);
    else
        text_add(text, quantity_format(cell.number, units[show]).text);
}

/* A line for each finding. Those of an outline's sections start with their subject. */
static void add_lines(const Findings *findings, Text *lines) {
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->outline && findings->items[i].rank != FINDING_COMPARISON)
            text_printf(lines, "%s: ", findings_subject(findings, i));
        text_add_printable(lines, findings_sentence(findings, i));
        text_add(lines, "\n");
    }
}

typedef void (*RowWriter)(const Results *results, size_t row, Text *text);

/* Writes the stored or the made rows, a line each, with `separator` after all but the last. */
static void write_rows(const Results *results, RowWriter write, const char *separator,
                       const Screen *screen, Text *output) {
    size_t count = results->make_row ? results->made_rows : results_row_count(results);
    Results made;
    results_init(&made, results->columns, results->column_count);
    for (size_t row = 0; row < count; row++) {
        made.cell_count = made.strings.length = 0;
        if (results->make_row)
            results->make_row(&made, results->maker, row);
        output->failed |= made.strings.failed;
        if (output->failed)
            break;
        write(results->make_row ? &made : results, results->make_row ? 0 : row, output);
        text_add(output, row + 1 < count ? separator : "");
        text_add(output, "\n");
        screen_drain(screen, output);
    }
    results_free(&made);
}

static void write_csv_row(const Results *results, size_t row, Text *text) {
    const char *separator = "";
    for (size_t column = 0; column < results->column_count; column++) {
        if (!results->columns[column].field)
            continue;
        text_add(text, separator);
        separator = ",";
        ResultCell cell = cell_at(results, row, column);
        if (cell.text)
            csv_add_field(text, cell_text(results, cell));
        else
            text_add(text, number_format(cell.number).text);
    }
}

static void write_csv(const Results *results, const Screen *screen, Text *output) {
    const char *fields[RESULTS_MAX_COLUMNS];
    size_t count = 0;
    for (size_t column = 0; column < results->column_count; column++)
        if (results->columns[column].field)
            fields[count++] = results->columns[column].field;
    document_add_row(output, fields, count);
    write_rows(results, write_csv_row, "", screen, output);
}

static int add_dumped(const char *bytes, size_t length, void *text) {
    text_append(text, bytes, length);
    return 0;
}

static void add_json_string(Text *text, const char *string, size_t length) {
    json_t *value = json_stringn(string, length);
    text->failed |= json_dump_callback(value, add_dumped, text, JSON_ENCODE_ANY) != 0;
    json_decref(value);
}

/* The string, or for want of one the number: spelled as in CSV, which Jansson cannot do. */
static void add_json_field(Text *text, const char *before, const char *field, const char *string,
                           double number) {
    text_add(text, before);
    add_json_string(text, field, strlen(field));
    text_add(text, ": ");
    if (string)
        add_json_string(text, string, strlen(string));
    else
        text_add(text, isfinite(number) ? number_format(number).text : "null");
}

static void write_json_row(const Results *results, size_t row, Text *text) {
    const char *separator = "";
    text_add(text, "    {");
    for (size_t column = 0; column < results->column_count; column++) {
        const char *field = results->columns[column].field;
        if (!field)
            continue;
        ResultCell cell = cell_at(results, row, column);
        add_json_field(text, separator, field, cell_text(results, cell), cell.number);
        separator = ", ";
    }
    text_add(text, "}");
}

static void add_json_values(const Findings *findings, size_t index, bool strings, Text *text) {
    const Finding *finding = &findings->items[index];
    const char *separator = "";
    text_add(text, strings ? ", \"names\": {" : ", \"figures\": {");
    for (size_t i = 0; i < finding->value_count; i++) {
        const FindingValue *value = &findings->values[finding->first_value + i];
        if ((value->string > 0) != strings || strcmp(value->name, "subject") == 0)
            continue;
        add_json_field(text, separator, value->name,
                       strings ? findings->strings.data + value->string - 1 : NULL, value->number);
        separator = ", ";
    }
    text_add(text, "}");
}

static void add_json_finding(const Findings *findings, size_t index, Text *text) {
    static const char *const kinds[] = {
        [FINDING_HEADLINE] = "headline", [FINDING_WARNING] = "detail",
        [FINDING_FAULT] = "fault",       [FINDING_COMPARISON] = "comparison",
        [FINDING_ADVICE] = "advice",     [FINDING_DETAIL] = "detail"};
    const Finding *finding = &findings->items[index];
    Text sentence = {0};
    text_add_printable(&sentence, findings_sentence(findings, index));
    add_json_field(text, "{", "id", finding->id, 0);
    add_json_field(text, ", ", "rank", NULL, finding->rank + 1);
    add_json_field(text, ", ", "kind", kinds[finding->rank], 0);
    add_json_field(text, ", ", "subject", findings_subject(findings, index), NAN);
    if (findings->outline)
        add_json_field(text, ", ", "series", findings_subject(findings, index), NAN);
    add_json_field(text, ", ", "text", text_string(&sentence), 0);
    add_json_values(findings, index, false, text);
    add_json_values(findings, index, true, text);
    text_add(text, "}");
    text->failed |= sentence.failed;
    text_free(&sentence);
}

static void write_json(const Results *first, const Screen *screen, Text *output) {
    const char *separator = "\n    ";
    Text lines = {0};
    for (const Results *results = first; results; results = results->next)
        add_lines(&results->findings, &lines);
    text_add(output, "{\n  \"summary\": [");
    for (const char *line = text_string(&lines); *line; separator = ",\n    ") {
        size_t length = strcspn(line, "\n");
        text_add(output, separator);
        add_json_string(output, line, length);
        line += length + (line[length] != '\0');
    }
    output->failed |= lines.failed;
    text_free(&lines);
    text_add(output, "\n  ],\n  \"findings\": [");
    separator = "\n    ";
    for (const Results *results = first; results; results = results->next)
        for (size_t i = 0; i < results->findings.count; i++, separator = ",\n    ") {
            text_add(output, separator);
            add_json_finding(&results->findings, i, output);
        }
    text_add(output, "\n  ]");
    for (const Results *results = first; results; results = results->next) {
        if (!results->name)
            continue;
        text_printf(output, ",\n  \"%s\": [\n", results->name);
        write_rows(results, write_json_row, ",", screen, output);
        text_add(output, "  ]");
    }
    text_add(output, "\n}\n");
}

Status results_write(const Results *results, Format format, const Screen *screen, Error *error) {
    static void (*const writers[])(const Results *, const Screen *,
                                   Text *) = {answer_add, write_csv, write_json};
    for (const Results *table = results; table; table = table->next)
        if (table->strings.failed || table->findings.sentences.failed)
            return FAIL_MEMORY(error);
    Text output = {0};
    writers[format](results, screen, &output);
    fputs(text_string(&output), screen->stream);
    Status status = text_status(&output, error);
    text_free(&output);
    if (fflush(screen->stream) != 0 || ferror(screen->stream))
        return FAIL(error, STATUS_FAILED, "cannot write the results: %s", strerror(errno));
    return status;
}
