/* Which of a table's columns are times by their names, and which statistic stands for each clock.
 */
#ifndef PERFMODEL_IO_TIMINGS_CLOCKS_H
#define PERFMODEL_IO_TIMINGS_CLOCKS_H

#include "io/timings/columns.h"

/* Adds a channel for each; there may be none. It fails if the wall time cannot be read. */
Status clocks_choose(const Table *table, Columns *columns, Text *notes, Error *error);
/* The column with that statistic of the same clock as `time`, or of no named one; else NULL. */
Column *clocks_find_statistic(const Table *table, const Columns *columns, const Column *time,
                              Statistic statistic);

#endif
