#include "io/table/log_lines.h"

#include "io/table/log_spelling.h"
#include "io/table/splitter.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SHAPES = 50 };

/* "cg-fused" and "f32" are words, but "fft_1024" is a word and a number. */
static size_t word_length(const char *at) {
    size_t length = 1;
    while (at[length] == '_' || at[length] == '-' ? isalpha((unsigned char)at[length + 1])
                                                  : log_is_letter(at[length]))
        length++;
    return length;
}

/* Of a number with its unit of time; 0 if it has none. */
static size_t time_length(const char *line, const char *at, size_t number) {
    Cell cell;
    size_t length = cell_scan_duration(at, &cell);
    size_t unit = length > 0 ? 0 : log_time_unit_length(line, at + number);
    return unit > 0 ? number + unit : length;
}

/* The word before a number says that it is a time, as in "time (ms): 3" and "elapsed=3". */
static bool labels_time(const char *word, const char *number) {
    char label[KEY_SIZE];
    string_format(label, sizeof label, "%.*s", (int)(number - word), word);
    Meaning meaning = meaning_of(label);
    return !strpbrk(label, "/,;|") && meaning.role == ROLE_TIME &&
           meaning.statistic == STATISTIC_NONE;
}

/* A hash of the line's signs and of where it has words, numbers and times; 0 if it has no time. */
static uint32_t shape_of(const Line *line, Text *clean) {
    log_clean_line(line->start, line->length, clean);
    const char *text = text_string(clean), *word = NULL;
    char kinds[KEY_SIZE];
    size_t count = 0;
    bool timed = false;
    for (const char *at = text; *at; at += *at == ' ') {
        if (count == sizeof kinds)
            return 0;
        size_t number = isdigit((unsigned char)*at) ? log_number_length(at, true) : 0;
        size_t time = number > 0 ? time_length(text, at, number) : 0;
        if (number > 0) {
            timed |= time > 0 || (word && labels_time(word, at));
            kinds[count++] = time > 0 ? 't' : 'n';
            at += time > 0 ? time : number + log_size_suffix_length(at + number);
            word = NULL;
        } else if (log_is_letter(*at) && *at != '_') {
            word = word && strchr("([", at[-1]) ? word : at;
            kinds[count++] = 'w';
            at += word_length(at);
        } else {
            kinds[count++] = *at++;
        }
    }
    return timed ? string_hash(kinds, count) | 1 : 0;
}

static bool advance_in_sample(Line *line, const char *text) {
    return line->next - text < LOG_SAMPLE_BYTES && line_advance(line);
}

TimedLines log_find_timed_lines(const char *text) {
    uint32_t shapes[MOST_SHAPES];
    TimedLines groups[MOST_SHAPES] = {0}, *best = groups;
    size_t count = 0;
    Text clean = {0};
    for (Line line = {.next = text}; advance_in_sample(&line, text);) {
        uint32_t shape = shape_of(&line, &clean);
        size_t place = 0;
        while (place < count && shapes[place] != shape)
            place++;
        if (shape == 0 || place == MOST_SHAPES)
            continue;
        TimedLines *group = &groups[place];
        if (place == count) {
            shapes[count++] = shape;
            group->first_line = line.number;
            string_copy(group->first, sizeof group->first, text_string(&clean));
        }
        group->last_line = line.number;
        string_copy(group->last, sizeof group->last, text_string(&clean));
        best = ++group->count > best->count ? group : best;
    }
    text_free(&clean);
    return *best;
}

bool log_line_recurs(const char *line) {
    Text clean = {0};
    Line at = {.next = line};
    uint32_t shape = line_advance(&at) ? shape_of(&at, &clean) : 0;
    bool recurs = false;
    while (shape != 0 && !recurs && advance_in_sample(&at, line))
        recurs = shape_of(&at, &clean) == shape;
    text_free(&clean);
    return recurs;
}

void log_explain_match(bool needs_size, Error *error) {
    error_append(error,
                 "; copy the line to --match, with %s{s}, {ms}, {us} or {ns} in place of the time, "
                 "{series} for a name, a word such as {threads} for a setting, and {*} for "
                 "anything else that changes",
                 needs_size ? "{n} in place of the size, " : "");
    if (needs_size)
        error_append(error, "; if the size is on an earlier line, put that line first, then \\n");
}
