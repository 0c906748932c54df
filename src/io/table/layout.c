#include "io/table/layout.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_BYTES = 1000000, HEADER_REACH = 50 };

/* In order of preference: each may occur inside the cells of those before it. */
static const char delimiters[] = {'|', '\t', ';', ',', DELIMITER_SPACE, DELIMITER_GAP};

typedef struct {
    Line line; /* without any comment sign */
    bool comment;
    size_t count, filled, numbers;
} SampledLine;

/* The text's first lines that are not empty, as one delimiter cuts them. */
typedef struct {
    SampledLine samples[TABLE_MAX_PREAMBLE];
    size_t count, first_row;
    Splitter splitter;
    Layout layout;
    Error refusal; /* why a line could not be split, if one could not */
} LayoutTrial;

static bool split(LayoutTrial *trial, const SampledLine *sample, char delimiter) {
    Line line = sample->line;
    return splitter_split(&trial->splitter, &line, delimiter, false, &trial->refusal) == STATUS_OK;
}

static void take_samples(LayoutTrial *trial, const char *text) {
    trial->count = 0;
    for (Line line = {.next = text}; trial->count < TABLE_MAX_PREAMBLE &&
                                     line.next - text < SAMPLE_BYTES && line_advance(&line);) {
        SampledLine sample = {.line = line};
        sample.comment = line_uncomment(&sample.line, trial->layout.delimiter);
        if (line_is_empty(&sample.line))
            continue;
        bool piped = *sample.line.start == '|' && trial->layout.delimiter != '|';
        if (!sample.comment && !piped && split(trial, &sample, trial->layout.delimiter)) {
            sample.count = trial->splitter.count;
            sample.filled = trial->splitter.filled;
            sample.numbers = splitter_count_numbers(&trial->splitter);
        }
        trial->samples[trial->count++] = sample;
    }
}

/* The table's width is the one whose lines hold the most numbers. Returns how many lines have it.
 */
static size_t find_rows(LayoutTrial *trial) {
    size_t votes[TABLE_MAX_COLUMNS + 1] = {0}, width = 0, rows = 0, most = 0;
    for (size_t i = 0; i < trial->count; i++)
        if (trial->samples[i].filled >= 2)
            votes[trial->samples[i].count] += trial->samples[i].numbers;
    for (size_t count = 2; count <= TABLE_MAX_COLUMNS; count++)
        if (votes[count] > 0 && votes[count] >= votes[width])
            width = count;
    for (size_t i = 0; i < trial->count && width > 0; i++) {
        const SampledLine *sample = &trial->samples[i];
        if (sample->count != width || sample->numbers == 0)
            continue;
        rows++;
        /* A line with one number may be a preamble's "Date,2024". */
        if (sample->numbers > most && most < 2) {
            most = sample->numbers;
            trial->first_row = i;
        }
    }
    trial->layout.width = width;
    return rows;
}

/* pandas prints no name above its index, so the names start to the right of it. */
static bool lacks_index(const LayoutTrial *trial, const SampledLine *sample) {
    const SampledLine *row = &trial->samples[trial->first_row];
    size_t margin = strspn(row->line.start, " ");
    return delimiter_is_space(trial->layout.delimiter) && !sample->comment &&
           trial->splitter.count + 1 == row->count &&
           strspn(sample->line.start, " ") > margin + strcspn(row->line.start + margin, " ");
}

static bool fits_rows(const LayoutTrial *trial) {
    const SampledLine *row = &trial->samples[trial->first_row];
    return trial->splitter.count >= row->filled && trial->splitter.filled <= row->count;
}

/* 0 if the line cannot be the column names; more, the likelier it is. */
static int rate_header(LayoutTrial *trial, const SampledLine *sample, char delimiter) {
    const Splitter *splitter = &trial->splitter;
    if (!split(trial, sample, delimiter) || splitter->filled + lacks_index(trial, sample) < 2)
        return 0;
    int known = splitter_count_known(splitter);
    if (known == 0 && splitter_count_numbers(splitter) > 0)
        return 0;
    /* Units, under all names but the first. */
    if (lacks_index(trial, sample) && *splitter->cells[0] == '(' && known < 2)
        return 0;
    /* Names that also end where the rows do beat the same names cut at every space. */
    if (lacks_index(trial, sample))
        return 3 + 2 * known +
               (sample->line.length == trial->samples[trial->first_row].line.length);
    if (fits_rows(trial))
        return 2 + 2 * known + !sample->comment;
    return known > 0 && !sample->comment && splitter_count_numbers(splitter) == 0;
}

/* Among spaces, a column with no unit leaves no cell: then each unit must be in brackets. */
static bool is_units_row(LayoutTrial *trial, const SampledLine *sample) {
    const Splitter *splitter = &trial->splitter;
    if (!split(trial, sample, trial->layout.delimiter) || splitter_count_numbers(splitter) > 0)
        return false;
    bool time = false, bracketed = delimiter_is_space(trial->layout.delimiter);
    for (size_t i = 0; i < splitter->filled; i++) {
        char key[KEY_SIZE];
        double scale = 0;
        words_of(splitter->cells[i], key);
        bracketed &= strspn(splitter->cells[i], "([") > 0;
        time |= unit_scale(key, UNIT_SECONDS, &scale);
    }
    return bracketed || (time && fits_rows(trial));
}

/* Numbers are names only if a word beside them heads the numbers below ("n,0.1,0.5"), or if they
 * are sizes ("library,1024,2048,4096"). */
static bool first_row_is_header(LayoutTrial *trial) {
    const Splitter *splitter = &trial->splitter;
    const SampledLine *row = &trial->samples[trial->first_row];
    if (!split(trial, row, trial->layout.delimiter) || cell_is_number(splitter->cells[0]))
        return false;
    bool known = splitter_count_known(splitter) > 0;
    if (known && trial->first_row + 1 < trial->count && row[1].numbers > row->numbers)
        return true;
    if (strpbrk(splitter->cells[0], "0123456789"))
        return false;
    double last = 0;
    for (size_t i = 1; i < splitter->filled; i++) {
        Cell cell;
        if (!cell_parse(splitter->cells[i], MARK_POINT, &cell) || cell.suffix == SUFFIX_TIME ||
            cell.value != floor(cell.value) || cell.value * cell.scale <= last)
            return false;
        last = cell.value * cell.scale;
    }
    return known || splitter->filled > 3;
}

/* Returns its rating, and sets *place. */
static int find_header(LayoutTrial *trial, size_t *place) {
    Layout *layout = &trial->layout;
    int best = 0;
    for (size_t i = trial->first_row; i-- > 0 && trial->first_row - i <= HEADER_REACH;) {
        const char choices[] = {layout->delimiter, DELIMITER_GAP, DELIMITER_SPACE};
        bool spaced = delimiter_is_space(layout->delimiter);
        for (size_t choice = 0; choice < (spaced || trial->samples[i].comment ? 3 : 1); choice++) {
            int rating = rate_header(trial, &trial->samples[i], choices[choice]);
            bool above_units = best > 0 && *place == i + 1 && rating == best && rating > 3 &&
                               is_units_row(trial, &trial->samples[*place]);
            if (rating > best || above_units) {
                best = rating;
                *place = i;
                layout->header_delimiter = choices[choice];
            }
        }
    }
    if (best > 3 || !first_row_is_header(trial))
        return best;
    *place = trial->first_row;
    layout->header_delimiter = layout->delimiter;
    return 3;
}

/* Fills trial->layout, and returns how well it explains the text; 0 if not at all. */
static size_t try_delimiter(LayoutTrial *trial, const char *text, char delimiter) {
    Layout *layout = &trial->layout;
    *layout = (Layout){.delimiter = delimiter};
    take_samples(trial, text);
    size_t rows = find_rows(trial), place = 0;
    if (rows == 0)
        return 0;
    size_t rating = (size_t)find_header(trial, &place);
    if (rating == 0) {
        layout->body = (Line){.next = text};
        return rows;
    }
    layout->body = layout->header = trial->samples[place].line;
    layout->indexed = split(trial, &trial->samples[place], layout->header_delimiter) &&
                      lacks_index(trial, &trial->samples[place]);
    if (delimiter_is_space(delimiter) && place + 2 == trial->first_row &&
        split(trial, &trial->samples[place + 1], delimiter) && trial->splitter.count == 1 &&
        (layout->indexed || meaning_of(trial->splitter.cells[0]).size_rank == SIZE_CERTAIN))
        layout->body = layout->index = trial->samples[place + 1].line;
    if (place > 0)
        layout->title = trial->samples[place - 1].line;
    if (place + 1 < trial->first_row && is_units_row(trial, &trial->samples[place + 1]))
        layout->body = layout->units = trial->samples[place + 1].line;
    return (rows + 1) * (rating + 1);
}

/* Where every run failed no row holds a number, and the names of the columns are all there is. */
static bool find_bare_header(LayoutTrial *trial, const char *text, Layout *layout) {
    bool failures = strcasestr(text, "error") || strcasestr(text, "fail");
    for (size_t i = 0; i < sizeof delimiters && failures; i++) {
        trial->layout = (Layout){.delimiter = delimiters[i], .header_delimiter = delimiters[i]};
        take_samples(trial, text);
        for (const SampledLine *sample = trial->samples; sample + 1 < trial->samples + trial->count;
             sample++)
            if (sample->filled >= 2 && sample->numbers == 0 &&
                split(trial, sample, delimiters[i]) && splitter_count_known(&trial->splitter) > 0) {
                *layout = trial->layout;
                layout->width = sample->count;
                layout->body = layout->header = sample->line;
                return true;
            }
    }
    return false;
}

/* pandas prints the names of such an index on a line of their own, to the left of the others, and
 * leaves its repeated values out. Returns that line's number, or 0. */
static size_t find_index_levels(LayoutTrial *trial, const char *text) {
    trial->layout = (Layout){.delimiter = DELIMITER_SPACE};
    take_samples(trial, text);
    for (const SampledLine *at = trial->samples; at + 2 < trial->samples + trial->count; at++) {
        size_t end = at[1].line.length;
        while (end > 0 && at[1].line.start[end - 1] == ' ')
            end--;
        if (at[1].count > 1 && at[1].numbers == 0 && at[2].numbers > 1 &&
            end < strspn(at->line.start, " ") && at->line.length == at[2].line.length)
            return at[1].line.number;
    }
    return 0;
}

Status layout_find(const char *text, Layout *layout, Error *error) {
    LayoutTrial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return FAIL_MEMORY(error);
    size_t best = 0;
    for (size_t i = 0; i < sizeof delimiters; i++) {
        size_t score = try_delimiter(trial, text, delimiters[i]);
        if (score > best) {
            best = score;
            *layout = trial->layout;
        }
    }
    bool found = best > 0 || (!*trial->refusal.message && find_bare_header(trial, text, layout));
    size_t comments = 0;
    while (comments < trial->count && trial->samples[comments].comment)
        comments++;
    Status status = text_status(&trial->splitter.storage, error);
    if (status == STATUS_OK && !found)
        status = FAIL(error, STATUS_BAD_INPUT, "no table of timings: %s",
                      trial->count == 0          ? "the file is empty"
                      : comments == trial->count ? "every line is a comment"
                      : *trial->refusal.message
                          ? trial->refusal.message
                          : "it needs rows that hold a size and a time, such "
                            "as '1024,0.5' under 'n,time_ms'; for a log, copy a line "
                            "to --match, with {n} in place of the size, and a "
                            "field such as {ms} or {GB/s} in place of the result");
    size_t levels = status == STATUS_OK && delimiter_is_space(layout->delimiter)
                        ? find_index_levels(trial, text)
                        : 0;
    if (levels > 0)
        status = FAIL(error, STATUS_BAD_INPUT,
                      "line %zu names a pandas index of several levels; print the table after "
                      "reset_index(), or with to_csv()",
                      levels);
    splitter_free(&trial->splitter);
    free(trial);
    return status;
}
