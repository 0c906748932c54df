/* The few rows of a long table that a short answer shows. */
#ifndef PERFMODEL_EXPLAIN_ROW_CHOICE_H
#define PERFMODEL_EXPLAIN_ROW_CHOICE_H

#include <stdbool.h>
#include <stddef.h>

enum { ROW_CHOICE_MOST = 8 };

typedef struct {
    size_t count, most;
    bool all;                     /* the first `count` rows, however many */
    size_t rows[ROW_CHOICE_MOST]; /* ascending */
} RowChoice;

/* All of `total` rows if there are at most `most`. Otherwise the two ends, with room for `most`,
 * which must then be from 2 to ROW_CHOICE_MOST. */
RowChoice row_choice_start(size_t total, size_t most);
/* Takes the row if there is room, so offer the most telling first. One past the end is ignored. */
void row_choice_offer(RowChoice *choice, size_t row);
/* Fills the room that is left with rows evenly between the others. */
void row_choice_fill(RowChoice *choice);
size_t row_choice_at(const RowChoice *choice, size_t place);

#endif
