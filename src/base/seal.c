#include "base/seal.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>
#include <zlib.h>

#define MARK "perfmodel checksum "
#define PNG_START "\x89PNG"

/* A seal and the anchor after it lie within so many bytes of a file's end. */
enum { TAIL = 160 };

typedef struct {
    const char *start, *anchor; /* the seal goes just before the anchor, or else at the end */
    const char *opening, *closing;
} Syntax;

/* A PNG's seal is a text chunk. It takes over the four bytes of length before IEND. */
static const Syntax syntaxes[] = {
    {PNG_START, "IEND", "tEXtComment", ""},
    {"%PDF", "startxref", "% ", "\n"},
    {"<?xml", "</svg>", "<!-- ", " -->\n"},
    {"<!DOCTYPE", "</html>", "<!-- ", " -->\n"},
    {"{", "\n}", ",\n  \"checksum\": \"", "\""},
    {"# format: ", "# end\n", "# ", "\n"},
    {"# ", "<!-- Written by perfmodel", "<!-- ", " -->\n"},
    {"", NULL, "# ", "\n"},
};

/* The offset of the last `part` that starts in the text's tail; SIZE_MAX if there is none. */
static size_t find_in_tail(const Text *text, const char *part) {
    size_t length = strlen(part);
    for (size_t back = length; back <= TAIL && back <= text->length; back++)
        if (memcmp(text->data + text->length - back, part, length) == 0)
            return text->length - back;
    return SIZE_MAX;
}

static const Syntax *find_syntax(const Text *text) {
    const Syntax *syntax = syntaxes;
    while (syntax->anchor && !(string_starts_with(text_string(text), syntax->start) &&
                               find_in_tail(text, syntax->anchor) != SIZE_MAX))
        syntax++;
    return syntax;
}

static size_t find_place(const Text *text, const Syntax *syntax) {
    if (!syntax->anchor)
        return text->length;
    return find_in_tail(text, syntax->anchor) - (syntax == syntaxes ? sizeof(uint32_t) : 0);
}

static uint32_t checksum(uint32_t so_far, const char *bytes, size_t length) {
    return (uint32_t)crc32_z(so_far, (const Bytef *)bytes, length);
}

static void add_big_endian(Text *text, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8)
        text_append(text, &(char){(char)(value >> shift)}, 1);
}

static void add_seal(Text *text, const Syntax *syntax, uint32_t sum, Completeness completeness) {
    static const char *const remarks[] = {" (cut short)", " (with failures)", ""};
    bool is_chunk = syntax == syntaxes;
    Text seal = {0};
    text_append(&seal, syntax->opening, strlen(syntax->opening) + is_chunk);
    text_printf(&seal, MARK "%08x%s%s", sum, remarks[completeness], syntax->closing);
    if (is_chunk)
        add_big_endian(text, (uint32_t)(seal.length - strlen("tEXt")));
    text_append(text, text_string(&seal), seal.length);
    if (is_chunk)
        add_big_endian(text, checksum(0, text_string(&seal), seal.length));
    text->failed |= seal.failed;
    text_free(&seal);
}

Status seal_add(const Text *contents, Completeness completeness, Text *sealed, Error *error) {
    TRY(text_status(contents, error));
    const Syntax *syntax = find_syntax(contents);
    const char *bytes = text_string(contents);
    size_t place = find_place(contents, syntax);
    text_append(sealed, bytes, place);
    add_seal(sealed, syntax, checksum(0, bytes, contents->length), completeness);
    text_append(sealed, bytes + place, contents->length - place);
    return text_status(sealed, error);
}

/* Takes the seal out if it is the very one that the rest of the text would get. */
static bool remove_seal(Text *text, Completeness completeness) {
    const Syntax *syntax = find_syntax(text);
    size_t end = find_place(text, syntax), after = text->length - end;
    Text seal = {0};
    add_seal(&seal, syntax, 0, completeness);
    bool intact = !seal.failed && seal.length <= end;
    if (intact) {
        size_t start = end - seal.length;
        seal.length = 0;
        add_seal(&seal, syntax, checksum(checksum(0, text->data, start), text->data + end, after),
                 completeness);
        intact = !seal.failed && memcmp(text->data + start, seal.data, seal.length) == 0;
    }
    if (intact) {
        memmove(text->data + end - seal.length, text->data + end, after + 1);
        text->length -= seal.length;
    }
    text_free(&seal);
    return intact;
}

Seal seal_read(const char *path, Text *contents) {
    const size_t most_bytes = 256 << 20;
    Error ignored;
    if (file_is_stream(path) || file_read(path, most_bytes, contents, &ignored) != STATUS_OK)
        text_free(contents);
    if (!memmem(text_string(contents), contents->length, MARK, strlen(MARK)))
        return (Seal){.state = SEAL_ABSENT};
    for (Completeness completeness = 0; completeness <= RESULT_COMPLETE; completeness++)
        if (remove_seal(contents, completeness))
            return (Seal){SEAL_INTACT, completeness};
    return (Seal){.state = SEAL_BROKEN};
}
