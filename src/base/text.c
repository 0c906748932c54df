#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *array_grow(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (count < *capacity)
        return items;
    size_t wanted = count + count / 2 + 16;
    if (wanted < count || wanted > SIZE_MAX / item_size)
        return NULL;
    void *grown = realloc(items, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

bool text_reserve(Text *text, size_t extra) {
    char *grown =
        text->failed ? NULL : array_grow(text->data, &text->capacity, text->length + extra, 1);
    if (!grown) {
        text->failed = true;
        return false;
    }
    text->data = grown;
    return true;
}

void text_append(Text *text, const char *bytes, size_t length) {
    if (!text_reserve(text, length))
        return;
    memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !text_reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

/* The bytes in the printable character at `at`, or 0 if there is none. */
static size_t printable_length(const unsigned char *at) {
    if (at[0] < 0x80)
        return at[0] >= 0x20 && at[0] != 0x7f;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool valid = code >= least[length] && code <= 0x10ffff && code != 0xfffe && code != 0xffff;
    return valid && !surrogate && !reorders ? length : 0;
}

void text_add_printable(Text *text, const char *string) {
    while (*string) {
        size_t run = 0;
        for (size_t step; (step = printable_length((const unsigned char *)string + run)) > 0;)
            run += step;
        text_append(text, string, run);
        string += run;
        if (*string) {
            text_add(text, "?");
            string++;
        }
    }
}

void text_add_line(Text *text, const char *format, ...) {
    char line[4096];
    FORMAT_LINE(line, format);
    text_add_printable(text, line);
    text_add(text, "\n");
}

void text_cut(Text *text, size_t length) {
    if (length < text->length)
        text->data[text->length = length] = '\0';
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

Status text_status(const Text *text, Error *error) {
    return text->failed ? FAIL_MEMORY(error) : STATUS_OK;
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

void string_copy(char *target, size_t size, const char *source) {
    size_t length = strnlen(source, size - 1);
    memmove(target, source, length);
    target[length] = '\0';
}

void string_format(char *target, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(target, size, format, arguments);
    va_end(arguments);
}

uint32_t string_hash(const char *bytes, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
    return hash ^ hash >> 16;
}

bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void string_abridge(char *target, size_t size, const char *source, size_t length) {
    if (length < size) {
        string_copy(target, length + 1, source);
        return;
    }
    size_t head = (size - sizeof "..x01234567..") / 2, tail = head;
    while (head > 0 && continues_character(source[head]))
        head--;
    while (tail > 0 && continues_character(source[length - tail]))
        tail--;
    string_format(target, size, "%.*s..x%08x..%.*s", (int)head, source,
                  (unsigned)string_hash(source, length), (int)tail, source + length - tail);
}

char *string_trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

char *string_next_line(char **cursor) {
    char *line = *cursor;
    if (!line || !*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    return line;
}

bool string_next_item(const char **cursor, const char *separators, char *item, size_t size) {
    if (!**cursor)
        return false;
    size_t length = strcspn(*cursor, separators);
    string_copy(item, length < size ? length + 1 : size, *cursor);
    *cursor += length + ((*cursor)[length] != '\0');
    return true;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool string_contains(const char *string, const char *part) {
    return strcasestr(string, part) != NULL;
}

size_t string_width(const char *string) {
    return string_width_of(string, strlen(string));
}

size_t string_width_of(const char *bytes, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += !continues_character(bytes[i]);
    return width;
}

enum { NEAREST_MAX_LENGTH = 63 };

static size_t edit_distance(const char *a, const char *b) {
    size_t row[NEAREST_MAX_LENGTH + 1];
    size_t a_length = strnlen(a, NEAREST_MAX_LENGTH), b_length = strnlen(b, NEAREST_MAX_LENGTH);
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t best =
                diagonal + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            if (row[j] + 1 < best)
                best = row[j] + 1;
            if (row[j - 1] + 1 < best)
                best = row[j - 1] + 1;
            row[j] = best;
        }
    }
    return row[b_length];
}

void nearest_offer(Nearest *nearest, const char *name) {
    size_t distance = edit_distance(nearest->wanted, name);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

void nearest_hint(const Nearest *nearest, Error *error) {
    if (nearest->best && nearest->distance <= 1 + strlen(nearest->wanted) / 2)
        error_append(error, "; did you mean '%s'?", nearest->best);
}
