#include "io/table/table.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static Column *find_exactly(const Table *table, const char *name) {
    for (size_t i = 0; i < table->count; i++)
        if (strcasecmp(table->columns[i].name, name) == 0)
            return &table->columns[i];
    return NULL;
}

/* A name that is taken gets a number, as in "Noise 2". */
Column *table_add_column(Table *table, const char *name) {
    if (table->count == TABLE_ROOM)
        return NULL;
    Column *column = &table->columns[table->count];
    column->meaning = meaning_of(name);
    if (*name)
        string_copy(column->name, sizeof column->name, name);
    else
        string_format(column->name, sizeof column->name, "column%zu", table->count + 1);
    for (int copy = 2; find_exactly(table, column->name); copy++)
        string_format(column->name, sizeof column->name, "%.80s %d", name, copy);
    table->count++;
    return column;
}

static Status name_columns(Table *table, Splitter *names, Splitter *units, Error *error) {
    Layout layout = table->layout;
    if (layout.header.start)
        TRY(splitter_split(names, &layout.header, layout.header_delimiter, false, error));
    if (layout.units.start)
        TRY(splitter_split(units, &layout.units, layout.delimiter, false, error));
    table->width = layout.header.start ? names->count : layout.width;
    for (size_t i = 0; i < table->width; i++) {
        char name[COLUMN_NAME_SIZE];
        const char *unit = i < units->count ? units->cells[i] : "";
        string_format(name, sizeof name,
                      !*unit || *unit == '-' ? "%s"
                      : strchr("([", *unit)  ? "%s %s"
                                             : "%s (%s)",
                      i < names->count ? names->cells[i] : "", unit);
        Column *column = table_add_column(table, name);
        /* Only the first of the nameless columns is likely to be a row number. */
        if (!*name && (i > 0 || !layout.header.start))
            column->meaning.role = ROLE_UNKNOWN;
    }
    table->section = table_add_column(table, "section");
    return STATUS_OK;
}

Status table_open(Table *table, const char *source, const char *text, const Layout *layout,
                  Error *error) {
    table->source = source;
    table->columns = calloc(TABLE_ROOM, sizeof *table->columns);
    if (!table->columns)
        return FAIL_MEMORY(error);
    if (layout)
        table->layout = *layout;
    Splitter names = {0}, units = {0};
    Status status = layout ? STATUS_OK : layout_find(text, &table->layout, error);
    if (status == STATUS_OK)
        status = name_columns(table, &names, &units, error);
    if (status != STATUS_OK)
        error_prefix(error, "%s", source);
    splitter_free(&names);
    splitter_free(&units);
    return status;
}

void table_free(Table *table) {
    for (size_t i = 0; i < table->count; i++)
        dictionary_free(&table->columns[i].survey.values);
    free(table->columns);
    free(table->context);
    *table = (Table){0};
}

void column_stem(const Column *column, char stem[COLUMN_NAME_SIZE]) {
    size_t length = strcspn(column->name, "([,");
    while (length > 0 && column->name[length - 1] == ' ')
        length--;
    string_copy(stem, length + 1, column->name);
}

Column *table_find(const Table *table, const char *name) {
    Column *found = find_exactly(table, name);
    char wanted[KEY_SIZE];
    words_of(name, wanted);
    for (size_t i = 0; i < table->count && !found && *wanted; i++)
        if (strcmp(table->columns[i].meaning.key, wanted) == 0 && !strpbrk(name, "*/^+"))
            found = &table->columns[i];
    for (size_t i = 0; i < table->count && !found && *wanted; i++) {
        char stem[COLUMN_NAME_SIZE], key[KEY_SIZE];
        column_stem(&table->columns[i], stem);
        words_of(stem, key);
        if (strcmp(key, wanted) == 0 && !strpbrk(name, "*/^+"))
            found = &table->columns[i];
    }
    return found;
}

void table_hint_columns(const Table *table, Error *error) {
    Text list = {0};
    for (size_t i = 0; i < table->count && list.length < 600; i++)
        if (&table->columns[i] != table->section &&
            table->columns[i].survey.values.strings.length > 1)
            text_printf(&list, "%s'%s'", list.length > 0 ? ", " : "", table->columns[i].name);
    Error cause = *error;
    error_format(error, "%s; the columns are %s", cause.message, text_string(&list));
    text_free(&list);
}

Status table_require(const Table *table, const char *option, const char *name, Column **column,
                     Error *error) {
    double place = 0;
    *column = table_find(table, name);
    if (!*column && number_parse(name, &place) && place >= 1 && place <= (double)table->width &&
        place == floor(place))
        *column = &table->columns[(size_t)place - 1];
    if (*column)
        return STATUS_OK;
    error_format(error, "%s: %s: there is no column '%.60s'", table->source, option, name);
    table_hint_columns(table, error);
    return STATUS_BAD_INPUT;
}

const char *table_cell(const Table *table, const Row *row, const Column *column) {
    return column ? row->cells[column - table->columns] : "";
}

bool column_is_numeric(const Column *column) {
    bool expected = column->meaning.role == ROLE_SIZE || column->meaning.role == ROLE_TIME;
    return column->survey.numbers > (expected ? 0 : column->survey.texts);
}

bool column_varies(const Column *column) {
    return column->survey.values.count > 1;
}

bool column_has_suffix(const Column *column, Suffix suffix) {
    return column->survey.suffixes & 1U << suffix;
}

Status column_read(const Column *column, const char *text, Cell *cell, Error *error) {
    if (!cell_parse(text, column->mark, cell)) {
        *cell = (Cell){.value = NAN, .scale = 1};
        return cell_is_blank(text)
                   ? STATUS_OK
                   : FAIL(error, STATUS_BAD_INPUT, "'%.60s' in the column '%s' is not a number",
                          text, column->name);
    }
    if (cell->doubt && column->mark == MARK_UNKNOWN)
        return FAIL(error, STATUS_BAD_INPUT,
                    "'%.60s' in the column '%s' may be %g or %g; give the decimal mark with "
                    "--decimal point or --decimal comma",
                    text, column->name, cell->value, cell->value * 1000);
    return STATUS_OK;
}

void tally_add(Tally *tally, size_t line) {
    if (tally->count++ == 0)
        tally->first_line = line;
}
