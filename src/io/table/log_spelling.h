/* Where numbers, times and sizes start and end in a line of a log. Each length is in bytes, and 0
 * if there is no such thing at `at`. That of a unit includes a space before it. */
#ifndef PERFMODEL_IO_TABLE_LOG_SPELLING_H
#define PERFMODEL_IO_TABLE_LOG_SPELLING_H

#include "base/text.h"

/* Sets `line` to these bytes less their colours, with one space for each run of blanks. */
void log_clean_line(const char *start, size_t length, Text *line);
bool log_is_letter(char character); /* or a digit, '_', or part of a character beyond ASCII */

size_t log_number_length(const char *at, bool with_commas);
/* `line` holds `at`, and helps to tell minutes from a minimum. */
size_t log_time_unit_length(const char *line, const char *at);
/* What scales a size: "k", " KiB", "^20", "x512". */
size_t log_size_suffix_length(const char *at);
size_t log_rate_unit_length(const char *at);
/* "1:05.2", "0:01:05" or "2-03:00:00". */
size_t log_clock_length(const char *at);
/* Writes such a time with its units, as a table's cell would have it. */
void log_spell_clock(const char *at, size_t length, Text *spelled);

/* Whether `at` is past the start of a number. */
bool log_is_inside_number(const char *line, const char *at, bool with_commas);
/* The start of the time in several units of which `at` starts a later part; otherwise `at`. */
const char *log_duration_start(const char *line, const char *at);

#endif
