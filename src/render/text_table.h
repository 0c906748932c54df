/* A table of results in columns, for people. */
#ifndef PERFMODEL_RENDER_TEXT_TABLE_H
#define PERFMODEL_RENDER_TEXT_TABLE_H

#include "render/results.h"

/* Adds the headings and the first `rows` rows, and writes `text` out whenever it has grown long.
 * A last column of words wraps in its place. Unless the whole answer is wanted, names are then
 * shortened to fit the screen, and a table that is not `whole` loses its last columns. Returns the
 * number of lines. */
size_t text_table_add(const Results *table, size_t rows, const Screen *screen, Text *text);

#endif
