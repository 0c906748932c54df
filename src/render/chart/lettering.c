#include "render/chart/lettering.h"

#include <string.h>

static bool continues(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* A character's whole width falls on its first byte. Classes err on the wide side. */
static double byte_width(char byte, double size) {
    if (continues(byte))
        return 0;
    if (size == 0)
        return 1;
    if ((unsigned char)byte >= 0xe0 || strchr("MW@%", byte))
        return size;
    if (strchr(" !',./:;I[]fijlt|\\", byte))
        return 0.29 * size;
    if (strchr("()-r\"*`{}", byte))
        return 0.36 * size;
    if (strchr("GOQmw", byte))
        return 0.83 * size;
    return ((byte >= 'A' && byte <= 'Z') || (byte & 0x80) ? 0.72 : 0.56) * size;
}

double lettering_width(const char *string, double size) {
    double width = 0;
    for (; *string; string++)
        width += byte_width(*string, size);
    return width;
}

/* The bytes of the longest start that fits, and never less than one character. */
static size_t fitting(const char *string, double size, double width) {
    size_t length = 0;
    for (; string[length]; length++) {
        width -= byte_width(string[length], size);
        if (width < 0 && length > 0 && !continues(string[length]))
            break;
    }
    return length;
}

LetteredLine lettering_shorten(const char *string, double size, double width) {
    LetteredLine line;
    string_copy(line.text, sizeof line.text, string);
    if (lettering_width(string, size) <= width)
        return line;
    double half = (width - lettering_width("…", size)) / 2;
    size_t head = fitting(string, size, half);
    const char *tail = string + head;
    while (*tail && (continues(*tail) || lettering_width(tail, size) > half))
        tail++;
    string_format(line.text, sizeof line.text, "%.*s…%s", (int)head, string, tail);
    return line;
}

static bool follows_number(const char *string, size_t space) {
    size_t word = space;
    while (word > 0 && strchr("0123456789.,", string[word - 1]))
        word--;
    return word < space && strchr("0123456789", string[space - 1]) &&
           (word == 0 || strchr(" (", string[word - 1]));
}

LetteredLine lettering_wrap(const char **cursor, double size, double width) {
    const char *start = *cursor;
    size_t length = fitting(start, size, width), space = length;
    /* A number stays with its unit. */
    while (start[length] && space > 0 && (start[space] != ' ' || follows_number(start, space)))
        space--;
    /* A name that is longer than a line is broken between its parts. */
    if (space == 0)
        for (space = length; space > 0 && !strchr("_<:,/", start[space - 1]);)
            space--;
    if (space > 0)
        length = space;
    LetteredLine line;
    string_format(line.text, sizeof line.text, "%.*s", (int)length, start);
    *cursor = start + length + strspn(start + length, " ");
    return line;
}
