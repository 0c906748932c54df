/* Where text goes, and prose laid out for it. */
#ifndef PERFMODEL_RENDER_SCREEN_H
#define PERFMODEL_RENDER_SCREEN_H

#include "base/text.h"

#include <stdio.h>

enum { SCREEN_COLUMNS = 80, SCREEN_LINES = 24 };

#define STYLE_BOLD "\033[1m"
#define STYLE_FAINT "\033[2m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_YELLOW "\033[33m"

typedef struct {
    FILE *stream;
    size_t width; /* the terminal's; else COLUMNS, or SCREEN_COLUMNS */
    bool terminal;
    bool colour;      /* on a terminal, unless NO_COLOR is set */
    size_t lines;     /* that a short answer may take; 0 asks for the whole answer */
    const char *page; /* where a short answer says that the rest is, besides --details; or NULL */
} Screen;

/* Its `lines` are 0. */
Screen screen_of(FILE *stream);
/* Writes the text out and empties it, once it has grown long, so that memory stays level. */
void screen_drain(const Screen *screen, Text *text);
/* Adds a line that needs no wrapping, in a STYLE_ or in none (NULL). */
void screen_add_line(const Screen *screen, const char *style, const char *line, size_t length,
                     Text *text);
/* Adds printable prose, wrapped at words: `lead` starts its first line, and `indent` spaces the
 * others. A number stays with its unit, and a 'quoted command' in one piece if a line can hold it.
 * Returns the number of lines. */
size_t screen_add_prose(const Screen *screen, const char *style, const char *lead, size_t indent,
                        const char *prose, Text *text);
/* Adds name number `index` in at most `width` characters. One that must be shortened keeps its
 * start, and the place where it parts from the most like of the others. A path keeps its end. */
void screen_add_name(const char *const *names, size_t count, size_t index, size_t width,
                     Text *text);

#endif
