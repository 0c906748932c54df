/* What torch.utils.benchmark.Compare prints: tables of rows by columns, each with its label above
 * it and its unit below. Either the rows or the columns name the sizes. */
#include "io/import/format.h"

#include "io/table/log_spelling.h"
#include "io/table/names.h"
#include "io/table/splitter.h"

#include <ctype.h>
#include <string.h>

#define FOOTER "Times are in "

enum { LABEL, THREADS, ROW, COLUMN, TIME, CELL_COUNT };

typedef struct {
    Text cells[CELL_COUNT], heading;
    char unit[8];
} CompareReader;

/* Empties the cell. */
static Text *start_cell(CompareReader *reader, size_t index) {
    reader->cells[index].length = 0;
    text_add(&reader->cells[index], "");
    return &reader->cells[index];
}

static const char *next_cell(const char *at) {
    at += strcspn(at, "|");
    return at + (*at == '|');
}

static Status add_times(CompareReader *reader, const char *at, size_t line, Table *table,
                        Error *error) {
    const char *names = text_string(&reader->heading), *cells[CELL_COUNT];
    names_add_words(start_cell(reader, ROW), at, strcspn(at, "|"));
    while (*(at = next_cell(at))) {
        names = next_cell(names);
        names_add_words(start_cell(reader, COLUMN), names, strcspn(names, "|"));
        const char *time = at + strspn(at, " ");
        size_t length = strcspn(time, " (|"); /* a spread may follow, as in "(! 12%)" */
        text_printf(start_cell(reader, TIME), "%.*s %s", (int)length, time, reader->unit);
        for (size_t i = 0; i < CELL_COUNT; i++) {
            TRY(text_status(&reader->cells[i], error));
            cells[i] = text_string(&reader->cells[i]);
        }
        if (length > 0 && !words_any(meaning_of(cells[COLUMN]).key, "ratio speed speedup"))
            TRY(table_add_row(table, cells, CELL_COUNT, "", line, error));
    }
    return STATUS_OK;
}

static Status read_table(CompareReader *reader, Line *line, const char *footer, Table *table,
                         Error *error) {
    const char *unit = footer + strcspn(footer, "(\r\n");
    if (*unit++ != '(' || !string_next_item(&unit, ")", reader->unit, sizeof reader->unit))
        return STATUS_OK;
    Text clean = {0};
    Status status = STATUS_OK;
    while (status == STATUS_OK && line->next < footer && line_advance(line)) {
        log_clean_line(line->start, line->length, &clean);
        const char *words = text_string(&clean);
        if (string_starts_with(words, "[-")) {
            words += strspn(words, "[- ");
            const char *end = strrchr(words, ' ');
            text_append(start_cell(reader, LABEL), words, end ? (size_t)(end - words) : 0);
            reader->heading.length = 0;
        } else if (strstr(words, " threads: -")) {
            text_append(start_cell(reader, THREADS), words, strcspn(words, ":"));
        } else if (*words == '|' && reader->heading.length == 0) {
            text_add(&reader->heading, words);
        } else if (strchr(words, '|') && reader->heading.length > 0) {
            status = add_times(reader, words, line->number, table, error);
        }
    }
    reader->heading.length = 0;
    reader->heading.failed |= clean.failed;
    text_free(&clean);
    return status == STATUS_OK ? text_status(&reader->heading, error) : status;
}

static Status fill(const char *text, Table *table, Error *error) {
    static const char *const names[CELL_COUNT] = {"label", "threads", "sub_label", "description",
                                                  "time"};
    for (size_t i = 0; i < CELL_COUNT; i++)
        table_add_column(table, names[i])->meaning.role = i == TIME ? ROLE_TIME : ROLE_UNKNOWN;
    table_end_columns(table);
    CompareReader reader = {0};
    Line line = {.next = text};
    Status status = STATUS_OK;
    for (const char *footer = text; status == STATUS_OK && (footer = strstr(footer, FOOTER));)
        status = read_table(&reader, &line, footer++, table, error);
    for (size_t i = 0; i < CELL_COUNT; i++)
        text_free(&reader.cells[i]);
    text_free(&reader.heading);
    return status;
}

/* How many of its names hold a whole number that is no part of a word, as that in "fp16" is. */
static size_t count_numbered(const Column *column) {
    size_t count = 0;
    for (size_t code = 0; code < column->survey.values.count; code++) {
        const char *name = dictionary_string(&column->survey.values, code);
        bool numbered = false;
        for (const char *at = name; *at; at++)
            numbered |= isdigit((unsigned char)*at) && (at == name || strchr(" =:_", at[-1])) &&
                        at[strspn(at, "0123456789")] != '.';
        count += numbered;
    }
    return count;
}

static void prepare(Table *table, Recipe *recipe) {
    Column *rows = &table->columns[ROW], *columns = &table->columns[COLUMN];
    if (!recipe->time)
        recipe->time = &table->columns[TIME];
    names_split(table, count_numbered(columns) > count_numbered(rows) ? columns : rows);
}

const TableFormat format_torch_compare = {
    .name = "torch.utils.benchmark", .mark = FOOTER, .fill = fill, .prepare = prepare};
