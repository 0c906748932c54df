/* pytest-benchmark: its JSON, and the tables that it prints, each of which has its own unit. */
#include "io/import/format.h"

#include "io/table/log_spelling.h"
#include "io/table/names.h"
#include "io/table/splitter.h"

#include <ctype.h>
#include <string.h>

#define HEADING "Name (time in "

enum { MAX_WORDS = 16, WORD_SIZE = 48 };

static const char *const names[] = {"Name", "Saved",  "Min",    "Max",
                                    "Mean", "StdDev", "Median", "Rounds"};
enum { FIRST_TIME = 2, ROUNDS = COUNT_OF(names) - 1 };

/* A line's last words, from the right, less those in brackets: "(1.13)", "(Kops/s)". */
typedef struct {
    char words[MAX_WORDS][WORD_SIZE];
    size_t count, rest; /* and the bytes before them */
} Tail;

static Tail cut_tail(const char *line, size_t length, size_t most) {
    Tail tail = {.rest = length};
    while (tail.count < most && tail.rest > 0) {
        size_t end = tail.rest, kept = 0;
        while (tail.rest > 0 && line[tail.rest - 1] != ' ')
            tail.rest--;
        for (size_t i = tail.rest; line[tail.rest] != '(' && i < end && kept + 1 < WORD_SIZE; i++)
            if (line[i] != ',')
                tail.words[tail.count][kept++] = line[i];
        tail.count += kept > 0;
        tail.rest -= tail.rest > 0;
    }
    return tail;
}

static Status add_test(char *line, size_t number, const Tail *heading, const char *unit,
                       Table *table, Error *error) {
    Tail tail = cut_tail(line, strlen(line), heading->count);
    char values[COUNT_OF(names)][WORD_SIZE + 8] = {""};
    line[tail.rest] = '\0';
    const char *cells[COUNT_OF(names)] = {string_trim(line), ""};
    /* --benchmark-compare adds "(NOW)", or the name of the saved run. */
    char *saved = string_ends_with(cells[0], ")") ? strrchr(line, '(') : NULL;
    if (saved) {
        *saved++ = '\0';
        saved[strlen(saved) - 1] = '\0';
        cells[0] = string_trim(line);
        cells[1] = saved;
    }
    for (size_t i = FIRST_TIME; i < COUNT_OF(names); i++) {
        for (size_t word = 0; word < tail.count; word++)
            if (strcmp(heading->words[word], names[i]) == 0)
                string_format(values[i], sizeof values[i], "%s %s", tail.words[word],
                              i == ROUNDS ? "" : unit);
        cells[i] = string_trim(values[i]);
    }
    return table_add_row(table, cells, COUNT_OF(cells), "", number, error);
}

static Status fill(const char *text, Table *table, Error *error) {
    for (size_t i = 0; i < COUNT_OF(names); i++)
        table_add_column(table, names[i]);
    table_end_columns(table);
    Text clean = {0};
    Tail heading = {0};
    char unit[8] = "";
    size_t rules = 0; /* since the heading: its rows lie between the first and the second */
    Status status = STATUS_OK;
    for (Line line = {.next = text}; status == STATUS_OK && line_advance(&line);) {
        log_clean_line(line.start, line.length, &clean);
        const char *words = text_string(&clean);
        if (string_starts_with(words, HEADING)) {
            words += strlen(HEADING);
            string_next_item(&words, ")", unit, sizeof unit);
            heading = cut_tail(words, strlen(words), MAX_WORDS);
            rules = 0;
        } else if (line_is_empty(&(Line){.start = words, .length = clean.length})) {
            rules += *words != '\0';
        } else if (heading.count > 0 && rules < 2) {
            rules = 1;
            status = add_test(clean.data, line.number, &heading, unit, table, error);
        }
    }
    table->columns->cells.failed |= clean.failed;
    text_free(&clean);
    return status;
}

/* "test_add[f32-1000]" becomes "test_add/f32/1000", whose parts names_split tells apart. */
static void split_tests(Table *table) {
    Column *name = table_find(table, "name"), *path = table_add_column(table, "test");
    /* Tests of one name in two modules or classes are two benchmarks. */
    const Column *full = table_find(table, "fullname");
    bool namesakes = full && (full->survey.values.overflowed ||
                              full->survey.values.count > name->survey.values.count);
    Text test = {0};
    for (Row row = {0}; !test.failed && table_next(table, table->width, &row);) {
        test.length = 0;
        text_add(&test, row_cell(&row, namesakes ? full : name));
        char *open = test.data ? strchr(test.data, '[') : NULL;
        for (char *at = open; at && *at; at++)
            if (at == open || (*at == '-' && !(at[-1] == 'e' && isdigit((unsigned char)at[-2]))))
                *at = '/';
            else if (*at == ']' && !at[1])
                *at = '\0';
        column_append(path, text_string(&test));
    }
    path->cells.failed |= test.failed;
    text_free(&test);
    name->hidden = true;
    names_split(table, path);
}

static void describe(Table *table, const char *prefix, Recipe *recipe) {
    static const char *const keys[] = {"median", "mean", "min", "max", "stddev", "rounds"};
    Column *columns[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char key[KEY_SIZE];
        string_format(key, sizeof key, "%s%s", prefix, keys[i]);
        columns[i] = table_find(table, key);
        if (columns[i])
            columns[i]->hidden = true;
        if (columns[i] && columns[i]->survey.numbers == 0)
            columns[i] = NULL;
    }
    /* --benchmark-columns may leave out any of them. */
    for (size_t i = 0; i < 3 && !recipe->time; i++)
        recipe->time = columns[i];
    if (recipe->time == columns[0] || recipe->time == columns[1]) {
        recipe->low = columns[2];
        recipe->high = columns[3];
        recipe->deviation = columns[4];
        recipe->runs = columns[5];
    }
    split_tests(table);
}

static void prepare_text(Table *table, Recipe *recipe) {
    describe(table, "", recipe);
}

static void prepare_json(Table *table, Recipe *recipe) {
    for (Column *column = table->columns; column < table->columns + table->width; column++) {
        column->hidden = !string_starts_with(column->name, "params_");
        if (!column->hidden)
            column->meaning = meaning_of(column->name + strlen("params_"));
        else if (word_in(column->name, "stats_median stats_mean stats_min stats_max stats_stddev"))
            column->meaning.seconds = 1;
    }
    describe(table, "stats_", recipe);
}

const TableFormat format_pytest_text = {
    .name = "pytest-benchmark", .mark = HEADING, .fill = fill, .prepare = prepare_text};
const TableFormat format_pytest_json = {.name = "pytest-benchmark",
                                        .columns = "name fullname stats_median stats_rounds",
                                        .prepare = prepare_json};
