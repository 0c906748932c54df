#include "io/table/names.h"

#include "base/units.h"

#include <string.h>

enum { MAX_ARGUMENTS = 8, WORD_SIZE = 40 };

typedef struct {
    Text whole, label; /* without any aggregate; and without the numbers too */
    const char *aggregate;
    struct {
        char key[WORD_SIZE], value[WORD_SIZE];
    } arguments[MAX_ARGUMENTS];
    size_t count, unnamed, templated;
    bool shapes; /* "512x512" counts as a number, since the name has no other */
} Name;

/* The names that a table gives statistics of. */
typedef struct {
    Dictionary centres; /* those with a mean or a median */
    Dictionary spreads; /* those with a deviation, or whose repeated runs come just before */
    bool only_means, only_medians; /* every name ends so */
} Summarised;

/* Old versions of Google Benchmark shorten 8192 to "8k". */
static bool read_argument(const char *word, size_t length, bool shapes, char value[WORD_SIZE]) {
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
    Cell cell;
    return used == length ||
           (shapes && cell_parse(value, MARK_POINT, &cell) && cell.suffix == SUFFIX_SHAPE);
}

static bool is_in_template(const Name *name, const char *word) {
    int depth = 0;
    for (const char *at = text_string(&name->whole) + 1; at < word; at++)
        depth += *at == '<' && at[-1] != ' ' ? 1 : *at == '>' && depth > 0 ? -1 : 0;
    return depth > 0;
}

static bool take_argument(Name *name, const char *word, size_t length) {
    size_t key_length = strcspn(word, ":=");
    size_t skip = key_length < length ? key_length + 1 : 0, dashes = strspn(word, "-");
    if (name->count == MAX_ARGUMENTS || !read_argument(word + skip, length - skip, name->shapes,
                                                       name->arguments[name->count].value))
        return false;
    char *key = name->arguments[name->count++].key;
    if (skip > dashes + 1)
        string_format(key, WORD_SIZE, "%.*s", (int)(key_length - dashes), word + dashes);
    else if (is_in_template(name, word))
        string_format(key, WORD_SIZE, "template%zu", ++name->templated);
    else
        string_format(key, WORD_SIZE, "arg%zu", ++name->unnamed);
    return true;
}

static void take_words(Name *name, const char *text, const char *separators) {
    name->label.length = 0;
    text_add(&name->label, "");
    for (const char *gap = text; *gap;) {
        const char *word = gap + strspn(gap, separators);
        size_t length = strcspn(word, separators);
        char plain[WORD_SIZE];
        string_copy(plain, length < WORD_SIZE ? length + 1 : WORD_SIZE, word);
        if (length > 0 && !take_argument(name, word, length) &&
            !word_in(plain, "real_time manual_time process_time")) {
            const char *from = name->label.length > 0 ? gap : word;
            text_append(&name->label, from, (size_t)(word - from) + length);
        }
        gap = word + length;
    }
}

/* Sets `stem` to the name less an ending such as "_mean", and returns that word or "". */
static const char *cut_statistic(const char *name, Text *stem) {
    const char *last = strrchr(name, '_');
    bool named = last && word_in(last + 1, "mean median stddev cv min max BigO RMS");
    stem->length = 0;
    text_append(stem, name, named ? (size_t)(last - name) : strlen(name));
    return named ? last + 1 : "";
}

static void find_summarised(const Table *table, const Column *column, Summarised *summarised,
                            Text *stem) {
    summarised->only_means = summarised->only_medians = true;
    const char *before = "", *repeated = "";
    for (Row row = {0}; table_next(table, column->place + 1, &row);) {
        const char *name = row_cell(&row, column), *statistic = cut_statistic(name, stem);
        summarised->only_means &= word_in(statistic, "mean");
        summarised->only_medians &= word_in(statistic, "median");
        if (word_in(statistic, "mean median"))
            dictionary_add(&summarised->centres, text_string(stem));
        if (word_in(statistic, "stddev") ||
            (*statistic && strcmp(repeated, text_string(stem)) == 0))
            dictionary_add(&summarised->spreads, text_string(stem));
        repeated = strcmp(name, before) == 0 ? name : "";
        before = name;
    }
}

static bool is_summarised(const Summarised *summarised, const char *name) {
    return dictionary_has(&summarised->centres, name) && dictionary_has(&summarised->spreads, name);
}

/* "reduce_max" is a benchmark, unless "reduce" is summarised and it is not. */
static bool is_aggregate(const Summarised *summarised, const char *name, const char *stem,
                         const char *statistic) {
    return word_in(statistic, "BigO RMS") || summarised->only_means || summarised->only_medians ||
           (summarised->spreads.overflowed && word_in(statistic, "mean median stddev cv")) ||
           (is_summarised(summarised, stem) && !is_summarised(summarised, name));
}

static void parse_name(const char *original, const Summarised *summarised, Name *name) {
    name->count = name->unnamed = name->templated = 0;
    name->aggregate = cut_statistic(original, &name->whole);
    if (*name->aggregate &&
        !is_aggregate(summarised, original, text_string(&name->whole), name->aggregate)) {
        text_add(&name->whole, original + name->whole.length);
        name->aggregate = "";
    }
    const char *text = text_string(&name->whole);
    name->shapes = false;
    take_words(name, text, "/| ");
    name->shapes = true;
    if (name->count == 0)
        take_words(name, text, "/| _-<>(),[].");
    /* With no number to take out, the name keeps its last bracket. */
    if (name->count == 0)
        take_words(name, text, "/| ");
}

static const char *argument_of(const Name *name, const char *key) {
    for (size_t i = name->count; i-- > 0;)
        if (strcmp(name->arguments[i].key, key) == 0)
            return name->arguments[i].value;
    return "";
}

/* A number in a name is a setting, whatever it is called, unless it is a size or counts repeats. */
static void add_argument(Table *table, const char *key) {
    Column *column = table_add_column(table, key);
    Meaning *meaning = &column->meaning;
    column->hidden = word_in(key, "iterations repeats min_time min_warmup_time");
    if (word_in(meaning->key, "run rep repeat repetition replicate trial attempt")) {
        meaning->role = ROLE_INDEX;
    } else if (meaning->role != ROLE_SIZE) {
        meaning->role = ROLE_UNKNOWN;
        meaning->statistic = STATISTIC_NONE;
    }
}

void names_split(Table *table, Column *column) {
    Name name = {0}, all = {0}; /* `all` has the first argument of each key */
    Summarised summarised = {0};
    find_summarised(table, column, &summarised, &name.whole);
    bool has_runs = false, has_medians = false;
    for (Row row = {0}; table_next(table, column->place + 1, &row);) {
        parse_name(row_cell(&row, column), &summarised, &name);
        has_runs |= !*name.aggregate;
        has_medians |= strcmp(name.aggregate, "median") == 0;
        for (size_t i = 0; i < name.count && all.count < MAX_ARGUMENTS; i++)
            if (!*argument_of(&all, name.arguments[i].key))
                all.arguments[all.count++] = name.arguments[i];
    }
    column->hidden = true;
    table->whole_names = table_add_column(table, "whole name");
    table->whole_names->hidden = true;
    Column *label = table_add_column(table, "case");
    Column *aggregate = table_add_column(table, "aggregate");
    for (size_t i = 0; i < all.count; i++)
        add_argument(table, all.arguments[i].key);
    for (Row row = {0}; table_next(table, column->place + 1, &row);) {
        parse_name(row_cell(&row, column), &summarised, &name);
        bool stands_in = !has_runs && strcmp(name.aggregate, has_medians ? "median" : "mean") == 0;
        column_append(table->whole_names, text_string(&name.whole));
        column_append(label, text_string(&name.label));
        column_append(aggregate, stands_in ? "" : name.aggregate);
        for (size_t i = 0; i < all.count; i++)
            column_append(aggregate + 1 + i, argument_of(&name, all.arguments[i].key));
    }
    label->cells.failed |= name.whole.failed || name.label.failed ||
                           summarised.centres.strings.failed || summarised.spreads.strings.failed;
    text_free(&name.whole);
    text_free(&name.label);
    dictionary_free(&summarised.centres);
    dictionary_free(&summarised.spreads);
}

void names_add_words(Text *name, const char *text, size_t length) {
    static const char separators[] = " ,()[]";
    text_add(name, "");
    for (const char *end = text + length; text < end; text++) {
        size_t span = strcspn(text, separators);
        span = span < (size_t)(end - text) ? span : (size_t)(end - text);
        text_append(name, " ", span > 0 && name->length > 0);
        text_append(name, text, span);
        text += span - (text + span == end);
    }
}

bool names_form_sweep(const Table *table) {
    const Column *whole = table->whole_names, *label = whole + 1;
    return whole->survey.values.count > label->survey.values.count;
}

void names_join(Table *table) {
    for (Column *column = table->whole_names; column < table->columns + table->count; column++)
        column->hidden = column != table->whole_names;
}
