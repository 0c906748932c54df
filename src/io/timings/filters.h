/* Stage 4: which rows count, by --where and by what they say of themselves. */
#ifndef PERFMODEL_IO_TIMINGS_FILTERS_H
#define PERFMODEL_IO_TIMINGS_FILTERS_H

#include "io/timings/columns.h"

typedef struct {
    Column *column; /* NULL for the size */
    char symbol[3];
    const char *value;
    bool exact_case;
    double seconds; /* in the column's unit, or 0 */
} Condition;

typedef enum {
    OMIT_NONE,
    OMIT_WHERE,
    OMIT_WARM_UP,
    OMIT_FAILED,
    OMIT_AGGREGATE,
    OMIT_RESULT,
    OMIT_NO_RANKS,
    OMIT_NO_SIZE,
    OMIT_NO_TIME,
    OMIT_ZERO,
    OMIT_COUNT
} Omission;

/* Starts as {0}, and borrows the source and the columns. */
typedef struct {
    const Source *source;
    const Channel *across; /* the first, if each is a size and each row is named like a column */
    Condition conditions[TIMINGS_MAX_CONDITIONS];
    Column *guards[TABLE_ROOM]; /* where a row may call itself a warm-up, a failure or a mean */
    size_t condition_count, guard_count;
} Filters;

Status filters_choose(const Source *source, const Columns *columns, const TimingsOptions *options,
                      Filters *filters, Error *error);
/* Why the row does not count, or OMIT_NONE. */
Status filters_screen(const Filters *filters, const Row *row, Omission *omission, Error *error);
/* Whether the row calls itself a failure, and not merely skipped; and the same of one cell. */
bool filters_row_failed(const Filters *filters, const Row *row);
bool filters_word_is_failure(const char *text);
bool filters_keep_size(const Filters *filters, double n);

#endif
