/* Growing text, and small operations on strings. */
#ifndef PERFMODEL_BASE_TEXT_H
#define PERFMODEL_BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. A failed allocation sets `failed` and later additions do nothing, so check once,
 * at the end, with text_status. `data` is NUL-terminated, or NULL while empty. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} Text;

/* Makes room for `extra` more bytes and a NUL, for a caller that writes them itself. */
bool text_reserve(Text *text, size_t extra);
void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds a stranger's string for a terminal: control characters and invalid UTF-8 become '?'. */
void text_add_printable(Text *text, const char *string);
/* Adds a printable line of up to 4095 bytes, and a newline. */
void text_add_line(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Drops what follows the first `length` bytes. */
void text_cut(Text *text, size_t length);
/* The contents; "" while empty. */
const char *text_string(const Text *text);
Status text_status(const Text *text, Error *error);
void text_free(Text *text);

/* Bounded copy and format. Both cut what does not fit, and always terminate. */
void string_copy(char *target, size_t size, const char *source);
void string_format(char *target, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
/* Copies `length` bytes of a name. One that does not fit keeps its two ends, with a hash of the
 * whole between them, so that names which differ still do. `size` is at least 32. */
void string_abridge(char *target, size_t size, const char *source, size_t length);
/* FNV-1a, of `length` bytes. */
uint32_t string_hash(const char *bytes, size_t length);
/* Cuts white space from both ends, in place. */
char *string_trim(char *string);
/* Ends the line at *cursor in place, without its CR or LF, and advances. NULL after the last. */
char *string_next_line(char **cursor);
/* Copies what fits of the text up to the next separator, and advances. False after the last. */
bool string_next_item(const char **cursor, const char *separators, char *item, size_t size);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* Ignores ASCII case. */
bool string_contains(const char *string, const char *part);
/* Whether a byte of UTF-8 is a character's second or later. */
bool continues_character(char byte);
/* Characters, not bytes, of UTF-8. */
size_t string_width(const char *string);
size_t string_width_of(const char *bytes, size_t length);

/* Finds the known name nearest to a mistyped one: start as {.wanted = typo}, offer each known
 * name, then let nearest_hint append "; did you mean 'x'?" to the error if one came close. */
typedef struct {
    const char *wanted, *best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
void nearest_hint(const Nearest *nearest, Error *error);

/* Makes room for item number `count` in a malloc'd array. Returns the array, perhaps moved, or
 * NULL if memory ran out, in which case the old one is still valid. */
void *array_grow(void *items, size_t *capacity, size_t count, size_t item_size);
/* Appends an item to such an array, and counts it. False if memory ran out. */
#define ARRAY_ADD(items, count, capacity, ...)                                                     \
    (__extension__({                                                                               \
        __typeof__(items) grown_ = array_grow((items), &(capacity), (count), sizeof *grown_);      \
        if (grown_)                                                                                \
            ((items) = grown_)[(count)++] = (__VA_ARGS__);                                         \
        grown_ != NULL;                                                                            \
    }))

#endif
