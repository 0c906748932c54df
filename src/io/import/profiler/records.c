#include "io/import/profiler/records.h"

#include "io/table/cell.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A file is known by a header among its first lines, or by ncu's own lines. */
enum { FIRST_LINES = 200 };
#define NCU_LINE "==PROF=="
#define ABSENT SIZE_MAX

static const RecordLayout *const layouts[] = {
    &ncu_details_layout, &ncu_raw_layout,       &nsys_trace_layout,   &nsys_kernels_layout,
    &nsys_calls_layout,  &rocprof_trace_layout, &rocprof_stats_layout};

typedef struct {
    Text storage; /* the cells, each with its NUL */
    size_t count, filled;
    bool ended, has_number;
    char delimiter;
    const RecordLayout *layout; /* NULL outside a table */
    size_t width, places[RECORDS_MOST_COLUMNS];
    CsvRecord record;
} CsvReader;

bool record_title_is(const char *title, const char *names) {
    for (const char *name = names;; name += strcspn(name, "|") + 1) {
        for (const char *at = title;; at++, name++) {
            at += strspn(at, " _");
            name += strspn(name, " _");
            if (!*name || *name == '|') {
                if (!*at || (*at == '(' && string_ends_with(at, ")")))
                    return true;
                break;
            }
            if (tolower((unsigned char)*at) != tolower((unsigned char)*name))
                break;
        }
        if (!strchr(name, '|'))
            return false;
    }
}

bool record_has(const CsvRecord *record, size_t column) {
    return !cell_is_blank(record->cells[column]);
}

Status record_parse(const char *what, const char *text, bool whole, double *value, Error *error) {
    Cell cell;
    bool valid = cell_parse(text, MARK_UNKNOWN, &cell);
    if (valid && whole && cell.doubt)
        valid = cell_parse(text, cell.doubt == MARK_POINT ? MARK_COMMA : MARK_POINT, &cell);
    if (!valid || cell.suffix != SUFFIX_NONE || !(cell.value >= 0 && cell.value <= TRACE_MAX_VALUE))
        return FAIL(error, STATUS_BAD_INPUT, "%s is '%.40s', not a number from 0 to 2^64", what,
                    text);
    *value = cell.value;
    return STATUS_OK;
}

Status record_count(const CsvRecord *record, size_t column, double *count, Error *error) {
    return record_parse(record->titles[column], record->cells[column], true, count, error);
}

Status record_quantity(const CsvRecord *record, size_t column, Unit unit, const char *usual,
                       double *value, Error *error) {
    const char *title = record->titles[column], *bracket = strchr(title, '(');
    const char *start = bracket ? bracket + 1 : usual;
    char symbol[16];
    string_format(symbol, sizeof symbol, "%.*s", (int)strcspn(start, ")"), start);
    double scale = 0;
    if (!unit_scale(symbol, unit, &scale))
        return FAIL(error, STATUS_BAD_INPUT, "the unit of '%s' is not known", title);
    TRY(record_parse(title, record->cells[column], scale == (unit == UNIT_SECONDS ? 1e-9 : 1),
                     value, error));
    *value *= scale;
    return STATUS_OK;
}

Status record_volume(const CsvRecord *record, size_t first, double *volume, Error *error) {
    *volume = record_has(record, first);
    for (size_t column = first; column < first + 3; column++) {
        double side = 1;
        if (record_has(record, column))
            TRY(record_count(record, column, &side, error));
        *volume *= side;
    }
    return STATUS_OK;
}

static void add_cell(void *bytes, size_t length, void *context) {
    CsvReader *reader = context;
    text_append(&reader->storage, length > 0 ? bytes : "", length);
    text_append(&reader->storage, "", 1);
    reader->count++;
    reader->filled = length > 0 ? reader->count : reader->filled;
    reader->has_number |= length > 0 && isdigit(*(unsigned char *)bytes);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((CsvReader *)context)->ended = true;
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    return length + (string_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
}

/* Splits a line, and in a table those that a quoted cell runs on to. Returns the bytes used. */
static size_t split(CsvReader *reader, const char *text, char delimiter) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    reader->storage.length = reader->count = reader->filled = 0;
    reader->ended = reader->has_number = false;
    size_t used = 0;
    do {
        csv_parse(&parser, text + used, strcspn(text + used, "\r\n"), add_cell, end_row, reader);
        csv_parse(&parser, "\n", 1, add_cell, end_row, reader);
        used += line_length(text + used);
    } while (!reader->ended && reader->layout && text[used]);
    csv_free(&parser);
    if (reader->storage.failed)
        reader->count = reader->filled = 0;
    return used;
}

static size_t find_column(const CsvReader *reader, const char *names, const char **title) {
    *title = reader->storage.data;
    for (size_t place = 0; place < reader->count; place++, *title += strlen(*title) + 1)
        if (record_title_is(*title, names))
            return place;
    *title = "";
    return ABSENT;
}

/* The layout whose header the split line is; NULL if none. */
static const RecordLayout *find_layout(const CsvReader *reader) {
    const char *title = NULL;
    for (size_t i = 0; i < COUNT_OF(layouts) && !reader->has_number; i++) {
        size_t found = 0;
        while (found < layouts[i]->required &&
               find_column(reader, layouts[i]->columns[found], &title) != ABSENT)
            found++;
        if (found == layouts[i]->required)
            return layouts[i];
    }
    return NULL;
}

/* The same outside a table, where the delimiter is found by trial. */
static const RecordLayout *try_header(CsvReader *reader, const char *text) {
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        split(reader, text, reader->delimiter = *delimiter);
        const RecordLayout *layout = find_layout(reader);
        if (layout)
            return layout;
    }
    return NULL;
}

static const RecordLayout *first_layout(const char *start) {
    CsvReader reader = {0};
    const RecordLayout *layout = NULL;
    for (size_t line = 0; line < FIRST_LINES && *start && !layout; line++) {
        layout = string_starts_with(start, NCU_LINE) ? &ncu_raw_layout : try_header(&reader, start);
        start += line_length(start);
    }
    text_free(&reader.storage);
    return layout;
}

bool records_are_known(const char *start) {
    return first_layout(start) != NULL;
}

bool records_have_counters(const char *start) {
    const RecordLayout *layout = first_layout(start);
    return layout == &ncu_raw_layout || layout == &ncu_details_layout;
}

static Status end_table(CsvReader *reader, Error *error) {
    const RecordLayout *layout = reader->layout;
    reader->layout = NULL;
    return layout && layout->finish ? layout->finish(&reader->record, error) : STATUS_OK;
}

static void add_extra_columns(CsvReader *reader) {
    CsvRecord *record = &reader->record;
    const char *title = reader->storage.data;
    for (size_t place = 0; place < reader->count; place++, title += strlen(title) + 1)
        if (record->column_count < RECORDS_MOST_COLUMNS && reader->layout->is_extra(title)) {
            string_copy(record->titles[record->column_count], sizeof *record->titles, title);
            reader->places[record->column_count++] = place;
        }
}

static Status start_table(CsvReader *reader, const RecordLayout *layout, Error *error) {
    CsvRecord *record = &reader->record;
    TRY(end_table(reader, error));
    free(record->state);
    if (!(record->state = calloc(1, layout->state_size + 1)))
        return FAIL_MEMORY(error);
    reader->layout = layout;
    reader->width = layout->ragged ? 0 : reader->filled;
    record->import->profiler = layout->profiler;
    for (size_t column = 0; column < layout->column_count; column++) {
        const char *title = NULL;
        size_t place = reader->places[column] =
            find_column(reader, layout->columns[column], &title);
        string_copy(record->titles[column], sizeof record->titles[column], title);
        if (column < layout->required && place >= reader->width)
            reader->width = place + 1;
    }
    record->column_count = layout->column_count;
    if (layout->is_extra)
        add_extra_columns(reader);
    return STATUS_OK;
}

static Status take_row(CsvReader *reader, Error *error) {
    const RecordLayout *layout = reader->layout;
    for (size_t column = 0; column < reader->record.column_count; column++)
        reader->record.cells[column] = "";
    char *cell = reader->storage.data;
    for (size_t place = 0; place < reader->count; place++) {
        char *next = cell + strlen(cell) + 1;
        for (size_t column = 0; column < reader->record.column_count; column++)
            if (reader->places[column] == place)
                reader->record.cells[column] = string_trim(cell);
        cell = next;
    }
    bool whole = reader->count >= reader->width;
    if (reader->ended && layout->is_aside && layout->is_aside(&reader->record, whole))
        return STATUS_OK;
    if (!reader->ended || !whole)
        return FAIL(error, STATUS_BAD_INPUT, "the row is cut short: it has %zu of %zu cells",
                    reader->count, reader->width);
    if (!layout->has_units && !*reader->record.cells[layout->name])
        return FAIL(error, STATUS_BAD_INPUT, "%s is empty", reader->record.titles[layout->name]);
    return layout->take(&reader->record, error);
}

/* `nsys stats` prints these before each of its reports, most of which are not read. */
static bool starts_report(const char *line) {
    return string_starts_with(line, "Processing ") || string_starts_with(line, "Running ") ||
           string_starts_with(line, " ** ");
}

static Status read_line(CsvReader *reader, const char *text, size_t *used, Error *error) {
    *used = line_length(text);
    if (starts_report(text))
        return end_table(reader, error);
    if (string_starts_with(text, "==") || string_starts_with(text, "```") || *text == '#')
        return STATUS_OK;
    bool in_table = reader->layout != NULL;
    if (in_table)
        *used = split(reader, text, reader->delimiter);
    const RecordLayout *next = in_table ? find_layout(reader) : try_header(reader, text);
    TRY(text_status(&reader->storage, error));
    if (next)
        return start_table(reader, next, error);
    return in_table && (reader->filled > 0 || !reader->ended) ? take_row(reader, error) : STATUS_OK;
}

static Status read_lines(CsvReader *reader, Input *input, Error *error) {
    while (*input->at) {
        size_t used = 0;
        Status status = read_line(reader, input->at, &used, error);
        TRY(BLAME(status, error, "%s:%zu", input->path, input->line));
        TRY(input_skip(input, used, error));
    }
    Status status = reader->record.import->profiler
                        ? end_table(reader, error)
                        : FAIL(error, STATUS_BAD_INPUT,
                               "it holds ncu's messages, but no table of kernels; run ncu --csv");
    return BLAME(status, error, "%s", input->path);
}

Status records_read(Input *input, Import *import, Error *error) {
    CsvReader reader = {.record = {.path = input->path, .import = import}};
    Status status = read_lines(&reader, input, error);
    free(reader.record.state);
    text_free(&reader.storage);
    return status;
}
