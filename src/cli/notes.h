/* Notes that may come in their hundreds, from many files or sizes. A short answer has one of each
 * kind, with the number of the others; otherwise each is printed as it comes. */
#ifndef PERFMODEL_CLI_NOTES_H
#define PERFMODEL_CLI_NOTES_H

#include "render/results.h"

enum { NOTES_MOST_KINDS = 32 };

typedef struct {
    uint32_t kind; /* a hash of its words, without their numbers and quotations */
    size_t count;
    char file[48], text[512];
} NoteKind;

/* Starts as {.brief = console_is_short(format)}. */
typedef struct {
    bool brief;
    bool several_files; /* so that a short note must name its own */
    NoteKind kinds[NOTES_MOST_KINDS];
    size_t count;
} Notes;

/* The answer hangs on it. `path` is the file that it is about, or NULL. */
void notes_add(Notes *notes, const char *path, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same for each line of a text. */
void notes_add_lines(Notes *notes, const char *path, const Text *lines);
/* Prints what was held back, and forgets it. */
void notes_flush(Notes *notes);

#endif
