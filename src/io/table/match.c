/* Matches a pattern to the lines of a log, by backtracking. Numbers are taken whole; names and {*}
 * take as little as will do, and try no end twice, so the time is linear in the line. */
#include "base/units.h"
#include "io/table/log_spelling.h"
#include "io/table/pattern.h"
#include "io/table/splitter.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Span;

typedef struct {
    const Pattern *pattern;
    Text line;
    size_t untried[PATTERN_MAX_PIECES]; /* the first place in the line where each might yet end */
    Span spans[PATTERN_MAX_PIECES];
    /* A line of the pattern keeps its values until it matches again. */
    Text values[PATTERN_MAX_FIELDS];
    size_t lines_ready; /* of the pattern, from its first */
} Matcher;

static bool match_from(Matcher *matcher, const Piece *piece, const char *at);

/* Whether memory ran out. */
static bool matcher_finish(Matcher *matcher) {
    bool failed = matcher->line.failed;
    text_free(&matcher->line);
    for (size_t i = 0; i < PATTERN_MAX_FIELDS; i++) {
        failed |= matcher->values[i].failed;
        text_free(&matcher->values[i]);
    }
    return failed;
}

static bool is_number(const Piece *piece) {
    return piece->kind >= PIECE_PARAMETER;
}

static char first_letter(const Matcher *matcher, const Piece *piece) {
    return *(piece->kind == PIECE_TEXT ? matcher->pattern->letters + piece->start : "");
}

static bool is_inside_word(const Matcher *matcher, const char *at) {
    return at > matcher->line.data && log_is_letter(at[-1]) && log_is_letter(*at);
}

static bool take(Matcher *matcher, const Piece *piece, const char *at, size_t length) {
    matcher->spans[piece - matcher->pattern->pieces] = (Span){at, length};
    return match_from(matcher, piece + 1, at + length);
}

/* With nothing after it to end it, a name runs to the next space. */
static bool match_name(Matcher *matcher, const Piece *piece, const char *at) {
    size_t *untried = &matcher->untried[piece - matcher->pattern->pieces];
    const char *line = matcher->line.data;
    bool any = piece->kind == PIECE_ANY;
    bool open = !any && (piece[1].kind == PIECE_END || piece[1].kind == PIECE_ANY);
    size_t start = (size_t)(at - line), end = start + !any > *untried ? start + !any : *untried;
    for (; end <= matcher->line.length; end++) {
        if (piece->kind == PIECE_PARAMETER && line[end - 1] == ' ')
            break;
        *untried = end + 1;
        if ((!open || !line[end] || line[end] == ' ') && take(matcher, piece, at, end - start))
            return true;
    }
    return false;
}

/* In "{n},{ms}" a comma parts two numbers; anywhere else it may be inside one. */
static size_t number_length(const Matcher *matcher, const Piece *piece, const char *at) {
    bool comma_follows = first_letter(matcher, piece + 1) == ',' && piece[1].length == 1 &&
                         piece[2].kind >= PIECE_ANY;
    return log_number_length(at, !comma_follows);
}

/* The nearest piece on one side, 1 or -1, that is no space. */
static PieceKind kind_beside(const Matcher *matcher, const Piece *piece, int side) {
    while (piece + side >= matcher->pattern->pieces && piece[side].kind == PIECE_SPACE)
        piece += side;
    return piece + side >= matcher->pattern->pieces ? piece[side].kind : PIECE_END;
}

/* Whether the pattern itself goes on with the word after a number, as far as one letter tells. */
static bool pattern_spells(const Matcher *matcher, const Piece *piece, const char *rest) {
    return first_letter(matcher, piece + 1 + (piece[1].kind == PIECE_SPACE)) == rest[*rest == ' '];
}

/* A time keeps all its parts and its unit, however much of them the pattern spells. */
static bool match_time(Matcher *matcher, const Piece *piece, const char *at, size_t length) {
    const char *line = matcher->line.data, *rest = at + length;
    const char *start =
        kind_beside(matcher, piece, -1) == PIECE_TIME ? at : log_duration_start(line, at);
    Cell cell;
    size_t whole = kind_beside(matcher, piece, 1) == PIECE_TIME && start == at
                       ? 0
                       : cell_scan_duration(start, &cell);
    if (whole == 0 && !pattern_spells(matcher, piece, rest))
        whole = log_clock_length(at);
    if (whole > 0)
        return take(matcher, piece, start, whole);
    size_t unit = log_time_unit_length(line, rest);
    if (piece->needs_unit)
        return unit > 0 && take(matcher, piece, at, length + unit);
    bool is_label = *rest == ' ' && rest[1] == 'm' && pattern_spells(matcher, piece, rest);
    return (is_label && take(matcher, piece, at, length)) ||
           take(matcher, piece, at, length + unit);
}

/* A size keeps a scale that the pattern spells, as in '{n} KiB'. In '{n}x{n}' and '{n} K {k}' the
 * letter is no scale. */
static bool match_size(Matcher *matcher, const Piece *piece, const char *at, size_t length) {
    const char *rest = at + length;
    size_t suffix = log_size_suffix_length(rest);
    if (suffix > 0 && pattern_spells(matcher, piece, rest)) {
        const Piece *spelling = piece + 1 + (piece[1].kind == PIECE_SPACE);
        char word[FIELD_NAME_SIZE];
        string_format(word, sizeof word, "%.*s", (int)suffix, rest);
        bool is_label =
            *rest == ' ' && suffix == 2 && kind_beside(matcher, spelling, 1) >= PIECE_ANY;
        bool scales = !is_label && unit_scale(string_trim(word), UNIT_BYTES, &(double){0});
        matcher->spans[piece - matcher->pattern->pieces] =
            (Span){at, length + (scales ? suffix : 0)};
        if (match_from(matcher, piece + 1, rest))
            return true;
    }
    return take(matcher, piece, at, length + suffix);
}

static bool match_number(Matcher *matcher, const Piece *piece, const char *at) {
    size_t length = number_length(matcher, piece, at);
    const char *line = matcher->line.data, *rest = at + length;
    bool after_comma = piece > matcher->pattern->pieces && piece[-1].kind == PIECE_TEXT &&
                       at > line && at[-1] == ',';
    if (length > 0 && log_is_inside_number(line, at, !after_comma))
        return false;
    if (matcher->pattern->fields[piece->field].is_rate && length > 0) {
        size_t unit = log_rate_unit_length(rest);
        if (unit > 0 || piece->needs_unit)
            return unit > 0 && take(matcher, piece, at, length + unit);
    }
    if (piece->kind == PIECE_PARAMETER)
        return length > 0 && !log_is_letter(*rest) ? take(matcher, piece, at, length)
                                                   : match_name(matcher, piece, at);
    return length > 0 && (piece->kind == PIECE_TIME ? match_time(matcher, piece, at, length)
                                                    : match_size(matcher, piece, at, length));
}

/* Numbers are padded to any width, so a space between one and a text is optional. */
static bool match_from(Matcher *matcher, const Piece *piece, const char *at) {
    switch (piece->kind) {
    case PIECE_END:
        return piece[-1].kind == PIECE_ANY || !is_inside_word(matcher, at);
    case PIECE_TEXT:
        at += *at == ' ' && piece > matcher->pattern->pieces && is_number(piece - 1);
        return strncmp(at, matcher->pattern->letters + piece->start, piece->length) == 0 &&
               match_from(matcher, piece + 1, at + piece->length);
    case PIECE_SPACE:
        return (*at == ' ' || !*at || (piece[-1].kind == PIECE_TEXT && is_number(piece + 1)) ||
                (is_number(piece - 1) && piece[1].kind == PIECE_TEXT)) &&
               match_from(matcher, piece + 1, at + (*at == ' '));
    case PIECE_ANY:
        return match_name(matcher, piece, at);
    case PIECE_SERIES:
        return match_name(matcher, piece, at + (*at == ' '));
    default:
        return match_number(matcher, piece, at + (*at == ' '));
    }
}

/* False if a field that stands twice in the line has two values. */
static bool spans_agree(const Matcher *matcher, size_t first) {
    const Piece *pieces = matcher->pattern->pieces;
    const Span *spans = matcher->spans;
    for (size_t i = first; pieces[i].kind != PIECE_END; i++)
        for (size_t k = first; k < i && pieces[i].kind > PIECE_ANY; k++)
            if (pieces[k].kind > PIECE_ANY && pieces[k].field == pieces[i].field &&
                (spans[k].length != spans[i].length ||
                 memcmp(spans[k].start, spans[i].start, spans[i].length) != 0))
                return false;
    return true;
}

static void keep_values(Matcher *matcher, size_t first) {
    const Pattern *pattern = matcher->pattern;
    for (const Piece *piece = &pattern->pieces[first]; piece->kind != PIECE_END; piece++) {
        if (piece->kind <= PIECE_ANY)
            continue;
        Span span = matcher->spans[piece - pattern->pieces];
        Text *value = &matcher->values[piece->field];
        bool is_time = piece->kind == PIECE_TIME;
        while (span.length > 0 && span.start[span.length - 1] == ' ')
            span.length--;
        value->length = 0;
        if (is_time && span.length == log_clock_length(span.start))
            log_spell_clock(span.start, span.length, value);
        else
            text_append(value, span.start, span.length);
        if (is_time && span.length == number_length(matcher, piece, span.start))
            text_printf(value, " %s", pattern->fields[piece->field].unit);
    }
}

/* A match starts anywhere but inside a word or a number. */
static bool search(Matcher *matcher, size_t first) {
    const char *line = text_string(&matcher->line);
    for (const char *at = line; *at; at++) {
        bool in_number = at > line && log_number_length(at - 1, true) > 1;
        if (*at != ' ' && !in_number && !is_inside_word(matcher, at) &&
            match_from(matcher, &matcher->pattern->pieces[first], at) &&
            spans_agree(matcher, first))
            return true;
    }
    return false;
}

typedef enum { MATCH_NONE, MATCH_HEADING, MATCH_ROW } Match;

/* The last line of the pattern gives a row, once those before it have matched. */
static Match match_line(Matcher *matcher, const Line *line) {
    const Pattern *pattern = matcher->pattern;
    Match match = MATCH_NONE;
    if (line->length > TABLE_MAX_LINE)
        return match;
    log_clean_line(line->start, line->length, &matcher->line);
    memset(matcher->untried, 0, pattern->piece_count * sizeof *matcher->untried);
    for (size_t first = 0, next = 0, part = 0;
         first < pattern->piece_count && part <= matcher->lines_ready; first = next, part++) {
        while (pattern->pieces[next++].kind != PIECE_END)
            continue;
        if (!search(matcher, first))
            continue;
        keep_values(matcher, first);
        matcher->lines_ready = part + 1;
        match = next == pattern->piece_count ? MATCH_ROW : MATCH_HEADING;
        break;
    }
    return match;
}

/* Starts as {0}. */
typedef struct {
    char section[TITLE_SIZE], title[TITLE_SIZE]; /* in force, and seen since the last row */
    uint32_t first_size;                         /* its hash */
    bool moved_on;                               /* the last row had another size than the first */
} Headings;

/* "Run 2", or a time of day. */
static bool heads_repeat(const char *title) {
    char key[KEY_SIZE];
    words_of(title, key);
    for (const char *at = title; *at; at++)
        if (isdigit((unsigned char)at[0]) && at[1] == ':' && isdigit((unsigned char)at[2]))
            return true;
    return strpbrk(title, "0123456789") && words_any(key, "run repeat repetition trial round");
}

/* Most other lines are chatter. One is a heading where the sizes start, or start again after a
 * sweep that had a heading too. */
static void follow_headings(Headings *headings, const char *size, bool is_first) {
    uint32_t hash = string_hash(size, strlen(size));
    if (is_first)
        headings->first_size = hash;
    bool at_start = *size && hash == headings->first_size;
    if (at_start && *headings->title && !heads_repeat(headings->title) &&
        (is_first || (headings->moved_on && *headings->section)))
        string_copy(headings->section, TITLE_SIZE, headings->title);
    headings->moved_on = !at_start;
    *headings->title = '\0';
}

static Status add_rows(const Matcher *matcher, Headings *headings, size_t line, Table *table,
                       Error *error) {
    const Pattern *pattern = matcher->pattern;
    const char *cells[PATTERN_COLUMNS + PATTERN_MAX_FIELDS] = {""}, *name = "";
    size_t count = PATTERN_COLUMNS;
    for (size_t i = 0; i < pattern->field_count; i++)
        if (pattern->fields[i].kind == PIECE_SIZE)
            cells[PATTERN_COLUMN_SIZE] = text_string(&matcher->values[i]);
        else if (pattern->fields[i].kind == PIECE_SERIES)
            name = text_string(&matcher->values[i]);
        else if (pattern->fields[i].kind == PIECE_PARAMETER)
            cells[count++] = text_string(&matcher->values[i]);
    /* With no size of its own, a row has one in its name. */
    const char *size = cells[PATTERN_COLUMN_SIZE];
    follow_headings(headings, *size ? size : name, table->row_count == 0);
    cells[PATTERN_COLUMN_TIME] = "";
    cells[PATTERN_COLUMN_SERIES] = name;
    if (!pattern_has(pattern, PIECE_TIME))
        return table_add_row(table, cells, count, headings->section, line, error);
    Text series = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < pattern->field_count && status == STATUS_OK; i++) {
        const Field *field = &pattern->fields[i];
        if (field->kind != PIECE_TIME)
            continue;
        series.length = 0;
        if (*field->name)
            text_printf(&series, "%s%s%s", name, *name ? " " : "", field->name);
        cells[PATTERN_COLUMN_SERIES] = *field->name ? text_string(&series) : name;
        cells[PATTERN_COLUMN_TIME] = text_string(&matcher->values[i]);
        status = series.failed ? FAIL_MEMORY(error)
                               : table_add_row(table, cells, count, headings->section, line, error);
    }
    text_free(&series);
    return status;
}

Status pattern_fill(const Pattern *pattern, const char *log, Table *table, Error *error) {
    table_add_column(table, "n");
    table_add_column(table, "time");
    table_add_column(table, "series");
    for (size_t i = 0; i < pattern->field_count; i++)
        if (pattern->fields[i].kind == PIECE_PARAMETER)
            table_add_column(table, pattern->fields[i].name);
    table_end_columns(table);
    Matcher matcher = {.pattern = pattern};
    Headings headings = {0};
    Status status = STATUS_OK;
    for (Line line = {.next = log}; status == STATUS_OK && line_advance(&line);) {
        Match match = match_line(&matcher, &line);
        if (match == MATCH_ROW) {
            status = add_rows(&matcher, &headings, line.number, table, error);
        } else if (match == MATCH_NONE && !line_is_empty(&line)) {
            tally_add(&table->strays, line.number);
            line_copy_title(headings.title, &line);
        }
    }
    return matcher_finish(&matcher) && status == STATUS_OK ? FAIL_MEMORY(error) : status;
}

size_t pattern_filter(const Pattern *pattern, const char *log, Text *kept) {
    Matcher matcher = {.pattern = pattern};
    size_t rows = 0;
    for (Line line = {.next = log}; line_advance(&line);) {
        Match match = match_line(&matcher, &line);
        rows += match == MATCH_ROW;
        if (match != MATCH_NONE)
            text_printf(kept, "%s\n", text_string(&matcher.line));
    }
    kept->failed |= matcher_finish(&matcher);
    return rows;
}
