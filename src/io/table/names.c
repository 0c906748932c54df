#include "io/table/names.h"

#include "base/units.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 8, CASE_SIZE = 256, WORD_SIZE = 40 };

typedef struct {
    char label[CASE_SIZE], aggregate[WORD_SIZE];
    struct {
        char key[WORD_SIZE], value[WORD_SIZE];
    } arguments[MAX_ARGUMENTS];
    size_t count, unnamed;
} Name;

typedef struct {
    Table *table;
    Column *source, *label, *aggregate, *arguments[MAX_ARGUMENTS];
    char keys[MAX_ARGUMENTS][WORD_SIZE];
    size_t key_count;
    bool has_runs, has_medians;
    Name name;
} Names;

/* Google Benchmark used to shorten 8192 to "8k". */
static bool read_argument(const char *word, size_t length, char value[WORD_SIZE]) {
    static const char prefixes[] = "kMG";
    if (length == 0 || length + 2 > WORD_SIZE)
        return false;
    double number = 0;
    string_copy(value, length + 1, word);
    size_t used = number_scan(value, &number);
    if (used > 0 && used + 1 == length && strchr(prefixes, value[used])) {
        string_format(value + used, WORD_SIZE - used, "%ci", word[used] == 'k' ? 'K' : word[used]);
        return true;
    }
    return used == length;
}

static bool take_argument(Name *name, const char *word, size_t length) {
    size_t key_length = strcspn(word, ":=");
    size_t skip = key_length < length ? key_length + 1 : 0, dashes = strspn(word, "-");
    if (name->count == MAX_ARGUMENTS ||
        !read_argument(word + skip, length - skip, name->arguments[name->count].value))
        return false;
    char *key = name->arguments[name->count++].key;
    if (skip > dashes + 1)
        string_format(key, WORD_SIZE, "%.*s", (int)(key_length - dashes), word + dashes);
    else
        string_format(key, WORD_SIZE, "arg%zu", ++name->unnamed);
    return true;
}

static void take_words(Name *name, const char *text, const char *separators) {
    size_t kept = 0;
    name->label[0] = '\0';
    for (const char *gap = text; *gap;) {
        const char *word = gap + strspn(gap, separators);
        size_t length = strcspn(word, separators);
        char plain[WORD_SIZE];
        string_copy(plain, length < WORD_SIZE ? length + 1 : WORD_SIZE, word);
        if (length > 0 && !take_argument(name, word, length) &&
            !word_in(plain, "real_time manual_time process_time")) {
            const char *from = kept > 0 ? gap : word;
            size_t size = (size_t)(word - from) + length + 1;
            string_copy(name->label + kept, size < CASE_SIZE - kept ? size : CASE_SIZE - kept,
                        from);
            kept = strlen(name->label);
        }
        gap = word + length;
    }
}

static void parse_name(const char *original, Name *name) {
    char text[CASE_SIZE];
    string_copy(text, sizeof text, original);
    name->count = name->unnamed = 0;
    name->aggregate[0] = '\0';
    char *last = strrchr(text, '_');
    if (last && word_in(last + 1, "mean median stddev cv min max BigO RMS")) {
        string_copy(name->aggregate, sizeof name->aggregate, last + 1);
        *last = '\0';
    }
    take_words(name, text, "/| ");
    if (name->count == 0)
        take_words(name, text, "/| _-<>(),[].");
}

static size_t find_key(const Names *names, const char *key) {
    size_t place = 0;
    while (place < names->key_count && strcmp(names->keys[place], key) != 0)
        place++;
    return place;
}

static Status gather_keys(void *context, const Row *row, Error *error) {
    (void)error;
    Names *names = context;
    Name *name = &names->name;
    parse_name(table_cell(names->table, row, names->source), name);
    names->has_runs |= !*name->aggregate;
    names->has_medians |= strcmp(name->aggregate, "median") == 0;
    for (size_t i = 0; i < name->count && names->key_count < MAX_ARGUMENTS; i++)
        if (find_key(names, name->arguments[i].key) == names->key_count)
            string_copy(names->keys[names->key_count++], WORD_SIZE, name->arguments[i].key);
    return STATUS_OK;
}

static void derive(const Table *table, Row *row) {
    Names *names = table->context;
    Name *name = &names->name;
    parse_name(table_cell(table, row, names->source), name);
    bool stands_in =
        !names->has_runs && strcmp(name->aggregate, names->has_medians ? "median" : "mean") == 0;
    row->cells[names->label - table->columns] = name->label;
    row->cells[names->aggregate - table->columns] = stands_in ? "" : name->aggregate;
    for (size_t i = 0; i < name->count; i++) {
        size_t place = find_key(names, name->arguments[i].key);
        if (place < names->key_count)
            row->cells[names->arguments[place] - table->columns] = name->arguments[i].value;
    }
}

Status names_split(Table *table, Column *column, Error *error) {
    Names *names = table->context = calloc(1, sizeof *names);
    if (!names)
        return FAIL_MEMORY(error);
    names->table = table;
    names->source = column;
    TRY(table_each(table, gather_keys, names, error));
    column->hidden = true;
    names->label = table_add_column(table, "case");
    names->aggregate = table_add_column(table, "aggregate");
    for (size_t i = 0; i < names->key_count; i++) {
        names->arguments[i] = table_add_column(table, names->keys[i]);
        names->arguments[i]->hidden =
            word_in(names->keys[i], "iterations repeats min_time min_warmup_time");
    }
    table->derive = derive;
    return STATUS_OK;
}
