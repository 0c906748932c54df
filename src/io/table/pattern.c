/* The grammar of a pattern. match.c holds it against a log. */
#include "io/table/pattern.h"

#include "base/units.h"
#include "io/table/log_spelling.h"
#include "io/table/meaning.h"

#include <ctype.h>
#include <string.h>

#define REFUSE(error, ...) FAIL((error), STATUS_BAD_INPUT, __VA_ARGS__)

static Status add_piece(Pattern *pattern, Piece piece, Error *error) {
    if (pattern->piece_count == PATTERN_MAX_PIECES)
        return REFUSE(error, "it has too many words; put {*} for some");
    pattern->pieces[pattern->piece_count++] = piece;
    return STATUS_OK;
}

static PieceKind last_kind(const Pattern *pattern) {
    return pattern->piece_count > 0 ? pattern->pieces[pattern->piece_count - 1].kind : PIECE_END;
}

static Status add_letter(Pattern *pattern, char letter, Error *error) {
    if (last_kind(pattern) != PIECE_TEXT)
        TRY(add_piece(pattern, (Piece){.kind = PIECE_TEXT, .start = pattern->letter_count}, error));
    pattern->letters[pattern->letter_count++] = letter;
    pattern->pieces[pattern->piece_count - 1].length++;
    return STATUS_OK;
}

static Status end_line(Pattern *pattern, Error *error) {
    pattern->piece_count -= last_kind(pattern) == PIECE_SPACE;
    return last_kind(pattern) == PIECE_END ? STATUS_OK
                                           : add_piece(pattern, (Piece){.kind = PIECE_END}, error);
}

static const char *time_unit_named(const char *name) {
    static const char *const units[][2] = {{"s", "s"},   {"ms", "ms"},        {"us", "us"},
                                           {"ns", "ns"}, {"\xc2\xb5s", "us"}, {"\xce\xbcs", "us"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(name, units[i][0]) == 0)
            return units[i][1];
    return NULL;
}

/* `field` has the text between the braces as its name. */
static Status classify(Field *field, Error *error) {
    char *colon = strchr(field->name, ':');
    field->unit = time_unit_named(colon ? colon + 1 : field->name);
    if (colon && !field->unit)
        return REFUSE(error, "{%s} needs s, ms, us or ns after its colon", field->name);
    field->kind = field->unit                          ? PIECE_TIME
                  : strcmp(field->name, "n") == 0      ? PIECE_SIZE
                  : strcmp(field->name, "series") == 0 ? PIECE_SERIES
                                                       : PIECE_PARAMETER;
    if (field->unit)
        *(colon ? colon : field->name) = '\0';
    field->is_rate = field->kind == PIECE_PARAMETER && meaning_of(field->name).rate.scale > 0;
    return STATUS_OK;
}

static Status place_field(Pattern *pattern, const Field *field, size_t *place, Error *error) {
    for (*place = 0; *place < pattern->field_count; ++*place) {
        const Field *other = &pattern->fields[*place];
        bool same = other->kind == field->kind && strcmp(other->name, field->name) == 0;
        if (field->unit && other->unit && (same || !*field->name || !*other->name))
            return REFUSE(error, "each of several times needs a name of its own, as in "
                                 "'{host:us} {device:us}'; put {*} for one that is not wanted");
        if (same)
            return STATUS_OK;
    }
    if (pattern->field_count == PATTERN_MAX_FIELDS)
        return REFUSE(error, "it has more than %d fields", PATTERN_MAX_FIELDS);
    pattern->fields[pattern->field_count++] = *field;
    return STATUS_OK;
}

/* The unit that the pattern spells after a time or a rate stands for any, as logs change theirs. */
static Status take_unit(const char **at, const Field *field, Piece *piece, Error *error) {
    const char *word = *at + strspn(*at, " \t"), *unit = word - (word > *at && word[-1] == ' ');
    size_t length = field->is_rate ? log_rate_unit_length(unit) : log_time_unit_length("", unit);
    char symbol[FIELD_NAME_SIZE];
    string_copy(symbol, length + 1, unit);
    const char *spelled = string_trim(symbol), *rest = unit + length;
    /* In 'avg {ms} min {*}' it is a label. */
    if (length == 0 || (word_in(spelled, "min m") && rest[strspn(rest, " :=")] == '{'))
        return STATUS_OK;
    double scale = 0, named = 0;
    if (field->unit && unit_scale(spelled, UNIT_SECONDS, &scale) && scale <= 1 &&
        unit_scale(field->unit, UNIT_SECONDS, &named) && named != scale)
        return REFUSE(error, "a time in %s is followed by '%s'; make the two agree", field->unit,
                      spelled);
    piece->needs_unit = true;
    *at = rest;
    return STATUS_OK;
}

static Status add_field(Pattern *pattern, const char **at, Error *error) {
    Field field = {0};
    Piece piece = {.kind = PIECE_ANY};
    const char *name = *at + 1;
    size_t length = strcspn(name, "{}");
    if (name[length] != '}' || length >= sizeof field.name)
        return REFUSE(error, "the field at '%.20s' is not closed within %d letters; {{ is a brace",
                      *at, FIELD_NAME_SIZE - 1);
    string_copy(field.name, length + 1, name);
    *at = name + length + 1;
    if (strcmp(field.name, "*") == 0)
        return add_piece(pattern, piece, error);
    TRY(classify(&field, error));
    TRY(place_field(pattern, &field, &piece.field, error));
    piece.kind = field.kind;
    if (field.unit || field.is_rate)
        TRY(take_unit(at, &field, &piece, error));
    return add_piece(pattern, piece, error);
}

static Status parse_piece(Pattern *pattern, const char **at, Error *error) {
    const char *text = *at;
    if (*text == '{' && (log_is_letter(text[1]) || text[1] == '*'))
        return add_field(pattern, at, error);
    bool breaks = string_starts_with(text, "\\n");
    *at += 1 + (breaks || string_starts_with(text, "{{") || string_starts_with(text, "}}"));
    if (breaks || *text == '\n')
        return end_line(pattern, error);
    if (!isspace((unsigned char)*text))
        return add_letter(pattern, *text, error);
    return last_kind(pattern) == PIECE_SPACE || last_kind(pattern) == PIECE_END
               ? STATUS_OK
               : add_piece(pattern, (Piece){.kind = PIECE_SPACE}, error);
}

static Status parse(const char *text, Pattern *pattern, Error *error) {
    if (strlen(text) > PATTERN_MAX_LENGTH)
        return REFUSE(error, "it is longer than %d bytes", PATTERN_MAX_LENGTH);
    while (*text)
        TRY(parse_piece(pattern, &text, error));
    TRY(end_line(pattern, error));
    bool has_rate = false;
    for (size_t i = 0; i < pattern->field_count; i++)
        has_rate |= pattern->fields[i].is_rate;
    return pattern_has(pattern, PIECE_TIME) || has_rate
               ? STATUS_OK
               : REFUSE(error, "it has no time; put {s}, {ms}, {us} or {ns} where the line has "
                               "one, as in 'N={n} time={ms} ms', or a rate such as {GB/s}");
}

Status pattern_parse(const char *text, Pattern *pattern, Error *error) {
    *pattern = (Pattern){0};
    Status status = parse(text, pattern, error);
    return BLAME(status, error, "--match");
}

bool pattern_has(const Pattern *pattern, PieceKind kind) {
    for (size_t i = 0; i < pattern->field_count; i++)
        if (pattern->fields[i].kind == kind)
            return true;
    return false;
}
