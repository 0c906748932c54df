#include "render/screen.h"

#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 30, WIDEST = 10000, LONGEST_UNIT = 8 };

Screen screen_of(FILE *stream) {
    const char *columns = getenv("COLUMNS"), *plain = getenv("NO_COLOR"), *kind = getenv("TERM");
    struct winsize window = {0};
    double width = SCREEN_COLUMNS;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        width = window.ws_col;
    else if (columns && !number_parse(columns, &width))
        width = SCREEN_COLUMNS;
    bool terminal = isatty(fileno(stream)) && kind && strcmp(kind, "dumb") != 0;
    return (Screen){.stream = stream,
                    .width = (size_t)fmin(fmax(width, NARROWEST), WIDEST),
                    .terminal = terminal,
                    .colour = terminal && !(plain && *plain)};
}

void screen_drain(const Screen *screen, Text *text) {
    if (text->length <= 1 << 16)
        return;
    fwrite(text->data, 1, text->length, screen->stream);
    text_cut(text, 0);
}

void screen_add_line(const Screen *screen, const char *style, const char *line, size_t length,
                     Text *text) {
    bool styled = style && screen->colour;
    text_add(text, styled ? style : "");
    text_append(text, line, length);
    text_add(text, styled ? "\033[0m\n" : "\n");
}

/* The bytes of a string's first characters. */
static size_t length_of(const char *string, size_t width) {
    size_t length = 0;
    for (; string[length] && (width > 0 || continues_character(string[length])); length++)
        width -= !continues_character(string[length]);
    return length;
}

/* The bytes of the " k" or " M," that follows the first word, if one does. */
static size_t count_suffix(const char *at) {
    at += strcspn(at, " ");
    return *at && at[1] && strchr("kMGT", at[1]) && !isalnum((unsigned char)at[2])
               ? 1 + strcspn(at + 1, " ")
               : 0;
}

/* The bytes of what stays on one line. */
static size_t phrase_length(const char *at, size_t room) {
    size_t length = strcspn(at, " ");
    const char *closing = *at == '\'' ? strchr(at + 1, '\'') : NULL;
    size_t longer = length;
    if (closing)
        longer = (size_t)(closing - at) + strcspn(closing, " ");
    else if (length > 0 && string_starts_with(at + length, " = "))
        longer = length + 3 + strcspn(at + length + 3, " ") + count_suffix(at + length + 3);
    else if (length > 0 && at[length] && isdigit((unsigned char)at[length - 1]) &&
             strcspn(at + length + 1, " ,.;:)") <= LONGEST_UNIT)
        longer = length + 1 + strcspn(at + length + 1, " ");
    return string_width_of(at, longer) <= room ? longer : length;
}

size_t screen_add_prose(const Screen *screen, const char *style, const char *lead, size_t indent,
                        const char *prose, Text *text) {
    Text printable = {0}, line = {0};
    text_add_printable(&printable, prose);
    text_add(&line, lead);
    size_t lines = 1, used = string_width(lead);
    bool empty = true;
    for (const char *at = text_string(&printable); *at;) {
        size_t gap = strspn(at, " ");
        size_t length = phrase_length(at + gap, screen->width - indent);
        size_t width = string_width_of(at + gap, length);
        if (!empty && length > 0 && used + gap + width > screen->width) {
            screen_add_line(screen, style, text_string(&line), line.length, text);
            text_cut(&line, 0);
            text_printf(&line, "%*s", (int)indent, "");
            at += gap;
            gap = 0;
            used = indent;
            lines++;
        }
        text_append(&line, at, length > 0 ? gap + length : 0);
        used += gap + width;
        at += gap + length;
        empty = false;
    }
    screen_add_line(screen, style, text_string(&line), line.length, text);
    text->failed |= printable.failed || line.failed;
    text_free(&printable);
    text_free(&line);
    return lines;
}

static size_t common_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    while (length > 0 && continues_character(a[length]))
        length--;
    return length;
}

static void add_cut(const char *string, size_t width, Text *text) {
    bool fits = string_width(string) <= width;
    text_append(text, string, length_of(string, fits ? width : width - 1));
    text_add(text, fits ? "" : "…");
}

/* The bytes of the folders that a path shares with all the other paths; 0 if it is alone. */
static size_t shared_folders(const char *const *names, size_t count, const char *path) {
    size_t length = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (strchr(names[i], '/') && strcmp(names[i], path) != 0 &&
            common_length(path, names[i]) < length)
            length = common_length(path, names[i]);
    while (length != SIZE_MAX && length > 0 && path[length - 1] != '/')
        length--;
    return length == SIZE_MAX ? 0 : length;
}

/* As much of a path's end as fits, from a slash on; NULL if it is no path, or that does not tell
 * it from the others. */
static const char *path_end(const char *const *names, size_t count, const char *name,
                            size_t width) {
    const char *end = strchr(name, '/'), *dot = strrchr(name, '.');
    if (end != name && !(dot && !strchr(dot, '/') && isalpha((unsigned char)dot[1])))
        return NULL;
    while (end && string_width(end) > width)
        end = strchr(end + 1, '/');
    for (size_t i = 0; i < count && end; i++)
        if (strcmp(names[i], name) != 0 && string_ends_with(names[i], end))
            return NULL;
    return end;
}

static void add_shortened(const char *const *names, size_t count, size_t index, size_t width,
                          Text *text) {
    const char *name = names[index];
    size_t parting = 0, folders = shared_folders(names, count, name);
    if (*name == '/' && string_width(name) > width && folders > 0 &&
        string_width(name + folders) + 2 <= width) {
        text_printf(text, "…/%s", name + folders);
        return;
    }
    const char *end = string_width(name) > width ? path_end(names, count, name, width - 1) : NULL;
    if (end) {
        text_printf(text, "…%s", end);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) != 0 && common_length(name, names[i]) > parting)
            parting = common_length(name, names[i]);
    size_t head = width / 3, tail = width - head - 1;
    if (string_width(name) <= width || string_width_of(name, parting) + head / 2 + 1 < width) {
        add_cut(name, width, text);
        return;
    }
    size_t from = parting;
    while (from > 0 && parting - from < tail / 2 && isalnum((unsigned char)name[from - 1]))
        from--;
    size_t rest = string_width(name + from);
    text_append(text, name, length_of(name, rest < tail ? width - rest - 1 : head));
    text_add(text, "…");
    add_cut(name + from, tail, text);
}

void screen_add_name(const char *const *names, size_t count, size_t index, size_t width,
                     Text *text) {
    enum { NUMBER_WIDTH = 4 };
    Text own = {0}, other = {0};
    add_shortened(names, count, index, width, &own);
    /* Names that part in several places can still come out alike. Those are numbered. */
    size_t first = index;
    bool alike = false;
    for (size_t i = 0; i < count && string_width(names[index]) > width; i++) {
        text_cut(&other, 0);
        add_shortened(names, count, i, width, &other);
        bool same = strcmp(names[i], names[index]) == 0;
        alike |= !same && strcmp(text_string(&own), text_string(&other)) == 0;
        first = same && i < first ? i : first;
    }
    if (alike) {
        add_shortened(names, count, index, width - NUMBER_WIDTH, text);
        text_printf(text, " #%zu", first + 1);
    } else {
        text_add(text, text_string(&own));
    }
    text->failed |= own.failed || other.failed;
    text_free(&own);
    text_free(&other);
}
