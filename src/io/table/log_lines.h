/* Recognises the lines of a log that hold times, to show them to a user who must write a pattern.
 * It proposes none: only the user knows which number is the size, and which time is wanted. */
#ifndef PERFMODEL_IO_TABLE_LOG_LINES_H
#define PERFMODEL_IO_TABLE_LOG_LINES_H

#include "base/text.h"

/* Only so much of a text is looked at. */
enum { LOG_SAMPLE_BYTES = 100000 };

/* Of the lines with a time near a text's start, those of the commonest shape. */
typedef struct {
    size_t count; /* 0 if no line has a time */
    size_t first_line, last_line;
    char first[128], last[128]; /* as much as fits */
} TimedLines;

TimedLines log_find_timed_lines(const char *text);
/* Whether the line that starts here has a time, and a later one has its shape. */
bool log_line_recurs(const char *line);
/* Appends to the error how a pattern is written. */
void log_explain_match(bool needs_size, Error *error);

#endif
