#include "io/timings/filters.h"

#include <string.h>
#include <strings.h>

#define WARM_UP_WORDS "warmup warm-up warm_up"
#define FAILURE_WORDS "failed fail failure error skipped timeout oom crashed"
#define AGGREGATE_WORDS "mean median avg average stddev stdev std cv min max total sum BigO RMS"
#define WARM_UP_KEYS "warmup warm_up is_warmup"
#define FAILURE_KEYS "failed skipped error_occurred timeout timed_out"
#define SUCCESS_KEYS "success ok valid passed correct verified"

static Status parse_condition(const Table *table, const char *text, Condition *condition,
                              Error *error) {
    size_t length = strcspn(text, "=!<>");
    size_t span = strspn(text + length, "=!<>");
    char name[COLUMN_NAME_SIZE], symbol[4];
    string_format(symbol, sizeof symbol, "%.*s", (int)span, text + length);
    if (length == 0 || !word_in(symbol, "= == != < <= > >="))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--where '%.60s' is not a column, one of = != < <= > >=, and a value", text);
    string_copy(condition->symbol, sizeof condition->symbol, symbol);
    condition->value = text + length + span + strspn(text + length + span, " ");
    string_format(name, sizeof name, "%.*s", (int)length, text);
    const char *trimmed = string_trim(name);
    if (strcmp(trimmed, "n") != 0 || table_find(table, "n"))
        TRY(table_require(table, "--where", trimmed, &condition->column, error));
    if ((strpbrk(symbol, "<>") || !condition->column) && !cell_is_number(condition->value))
        return FAIL(error, STATUS_BAD_INPUT, "--where '%.60s' needs a number after %s", text,
                    symbol);
    return STATUS_OK;
}

static bool holds(const char *symbol, double left, double right) {
    if (symbol[0] == '!')
        return left != right;
    return left == right ? strchr(symbol, '=') != NULL
                         : (left < right && symbol[0] == '<') || (left > right && symbol[0] == '>');
}

/* A bare number is in the column's own unit. */
static Status test_cell(const Condition *condition, const char *text, bool *passes, Error *error) {
    Cell wanted, cell;
    if (!cell_parse(condition->value, MARK_POINT, &wanted) || !cell_is_number(text)) {
        int order = condition->exact_case ? strcmp(text, condition->value)
                                          : strcasecmp(text, condition->value);
        *passes =
            !strpbrk(condition->symbol, "<>") && (order == 0) == (condition->symbol[0] == '=');
        return STATUS_OK;
    }
    TRY(column_read(condition->column, text, &cell, error));
    if (cell.suffix == SUFFIX_NONE && wanted.suffix == SUFFIX_TIME && condition->seconds > 0)
        cell.scale = condition->seconds;
    if (cell.suffix == SUFFIX_NONE && wanted.suffix == SUFFIX_BYTES)
        cell.scale = condition->column->meaning.multiple;
    *passes = holds(condition->symbol, cell.value * cell.scale, wanted.value * wanted.scale);
    return STATUS_OK;
}

bool filters_keep_size(const Filters *filters, double n) {
    for (size_t i = 0; i < filters->condition_count; i++) {
        const Condition *condition = &filters->conditions[i];
        Cell wanted;
        if (!condition->column && cell_parse(condition->value, MARK_POINT, &wanted) &&
            !holds(condition->symbol, n, wanted.value * wanted.scale))
            return false;
    }
    return true;
}

static Omission judge(const Filters *filters, const Column *column, const char *text) {
    const char *key = column->meaning.key;
    if (!*text)
        return OMIT_NONE;
    if (word_in(text, WARM_UP_WORDS))
        return OMIT_WARM_UP;
    if (column == filters->source->recipe.outcome)
        return strcasecmp(text, filters->source->recipe.success) == 0 ? OMIT_NONE
               : word_in(text, "aggregate")                           ? OMIT_AGGREGATE
                                                                      : OMIT_FAILED;
    if (word_in(text, "1 true yes y"))
        return word_in(key, WARM_UP_KEYS)   ? OMIT_WARM_UP
               : word_in(key, FAILURE_KEYS) ? OMIT_FAILED
                                            : OMIT_NONE;
    if (word_in(text, FAILURE_WORDS) ||
        (word_in(text, "0 false no n") && word_in(key, SUCCESS_KEYS)))
        return OMIT_FAILED;
    if (filters->across && column == filters->source->table.columns) {
        Meaning meaning = meaning_of(text);
        bool is_other = meaning.role == ROLE_RESULT && meaning.rate.scale == 0;
        if (is_other ||
            (filters->across->rate.scale > 0 ? meaning.role == ROLE_TIME : meaning.rate.scale > 0))
            return OMIT_RESULT;
    }
    const Survey *survey = &column->survey;
    if (column == filters->source->table.columns && survey->ends_anew &&
        word_in(text, "total totals average") &&
        strcasecmp(text, dictionary_string(&survey->values, survey->values.count - 1)) == 0)
        return OMIT_AGGREGATE;
    bool numbers_runs =
        column->meaning.role == ROLE_INDEX || words_any(key, "aggregate stat statistic repeat");
    return numbers_runs && word_in(text, AGGREGATE_WORDS) ? OMIT_AGGREGATE : OMIT_NONE;
}

bool filters_word_is_failure(const char *text) {
    char key[KEY_SIZE];
    words_of(text, key);
    return words_any(key, FAILURE_WORDS) && !words_any(key, "skipped");
}

bool filters_row_failed(const Filters *filters, const Row *row) {
    for (size_t i = 0; i < filters->guard_count; i++) {
        const Column *column = filters->guards[i];
        const char *text = row_cell(row, column);
        if (judge(filters, column, text) == OMIT_FAILED && !word_in(text, "skipped") &&
            !word_in(column->meaning.key, "skipped"))
            return true;
    }
    return false;
}

static bool can_omit(const Filters *filters, const Column *column) {
    const Dictionary *values = &column->survey.values;
    for (size_t i = 0; i < filters->condition_count; i++)
        if (filters->conditions[i].column == column && filters->conditions[i].symbol[0] == '=')
            return false;
    /* A count of warm-up runs is no mark on a row. */
    if (word_in(column->meaning.key, WARM_UP_KEYS) &&
        (column->survey.most > 1 || !column_varies(column)))
        return false;
    for (size_t code = 0; code < values->count; code++)
        if (judge(filters, column, dictionary_string(values, code)) != OMIT_NONE)
            return true;
    return values->overflowed && column->survey.texts > 0 && column_is_numeric(column);
}

/* "Add" and "add" are one word, unless rows of one size differ so, as "Nt" and "NT" may. */
static bool tells_case(const Table *table, const Columns *columns, const Column *column,
                       const char *value) {
    Dictionary exact = {0}, other = {0}; /* the sizes of the rows that are spelled each way */
    bool meet = false;
    size_t spellings = 0;
    for (size_t code = 0; code < column->survey.values.count; code++)
        spellings += strcasecmp(dictionary_string(&column->survey.values, code), value) == 0;
    for (Row row = {0}; spellings > 1 && !meet && table_next(table, table->count, &row);) {
        const char *text = row_cell(&row, column), *size = row_cell(&row, columns->size.column);
        bool same = strcmp(text, value) == 0;
        if (strcasecmp(text, value) != 0)
            continue;
        dictionary_add(same ? &exact : &other, size);
        meet = dictionary_has(same ? &other : &exact, size);
    }
    dictionary_free(&exact);
    dictionary_free(&other);
    return meet;
}

Status filters_choose(const Source *source, const Columns *columns, const TimingsOptions *options,
                      Filters *filters, Error *error) {
    const Table *table = &source->table;
    filters->source = source;
    filters->across = columns->channels->size > 0 ? columns->channels : NULL;
    for (size_t i = 0; i < TIMINGS_MAX_CONDITIONS && options->where[i]; i++) {
        Condition *condition = &filters->conditions[filters->condition_count++];
        TRY(parse_condition(table, options->where[i], condition, error));
        condition->exact_case =
            condition->column && tells_case(table, columns, condition->column, condition->value);
        condition->seconds = condition->column ? columns->seconds[condition->column->place] : 0;
    }
    for (Column *column = table->columns; column < table->columns + table->count; column++)
        if (!columns->used[column->place] && column != table->section && can_omit(filters, column))
            filters->guards[filters->guard_count++] = column;
    return STATUS_OK;
}

Status filters_screen(const Filters *filters, const Row *row, Omission *omission, Error *error) {
    bool passes = true;
    for (size_t i = 0; i < filters->condition_count && passes; i++) {
        const Condition *condition = &filters->conditions[i];
        if (condition->column)
            TRY(test_cell(condition, row_cell(row, condition->column), &passes, error));
    }
    *omission = passes ? OMIT_NONE : OMIT_WHERE;
    for (size_t i = 0; i < filters->guard_count && *omission == OMIT_NONE; i++)
        *omission = judge(filters, filters->guards[i], row_cell(row, filters->guards[i]));
    return STATUS_OK;
}
