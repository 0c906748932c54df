/* Takes the numbers out of benchmarks' names, as in "BM_fft/1024/batch:8" or "./sum 1000". */
#ifndef PERFMODEL_IO_TABLE_NAMES_H
#define PERFMODEL_IO_TABLE_NAMES_H

#include "io/table/table.h"

/* Hides `column`, and derives from it `case` (the name without its numbers), `aggregate` (mean,
 * median, stddev...), and a column for each number: arg1, arg2..., template1... between < and >, or
 * the word before its colon. Where a table has only aggregates, those that can stand for the runs
 * get an empty `aggregate`. */
void names_split(Table *table, Column *column);
/* Adds the words of a text, so that "[64, 1024]" and "(n=64)" give their numbers to names_split. */
void names_add_words(Text *name, const char *text, size_t length);
/* These need the table's whole_names. Whether any two names differ in their numbers alone. */
bool names_form_sweep(const Table *table);
/* Shows the whole names in place of the case and the numbers. */
void names_join(Table *table);

#endif
