/* Results as text: the whole answer, or the short one that fits a screen.
 *
 * A short answer has the headlines, the `brief` table, every warning and fault, and then what fits
 * of the comparisons and of the first two pieces of advice. Of each it tells the gist, with long
 * names shortened; faults that would overflow the screen are listed by id. Findings that share an
 * id are told once, with their other subjects. Where an outline has several sections, the table
 * stands for their headlines, and the first comparison leads. The table gives up its last rows for
 * room. */
#ifndef PERFMODEL_RENDER_ANSWER_H
#define PERFMODEL_RENDER_ANSWER_H

#include "render/results.h"

/* Short if the screen has `lines` and the first table has a `brief`. */
void answer_add(const Results *results, const Screen *screen, Text *text);
/* How many rows of its `brief` a short answer would have room for. */
size_t answer_row_room(const Results *results, const Screen *screen);

#endif
