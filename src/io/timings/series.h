/* Stage 7: sorts samples into series and points. */
#ifndef PERFMODEL_IO_TIMINGS_SERIES_H
#define PERFMODEL_IO_TIMINGS_SERIES_H

#include "io/timings/samples.h"

/* Starts as {0}. */
typedef struct {
    bool splits[TABLE_ROOM];           /* for each factor, whether it tells series apart */
    Sample firsts[TIMINGS_MAX_SERIES]; /* each series' first sample */
} Grouping;

/* Reorders the samples, of which there is at least one. Fills the timings' series, unnamed, and
 * their store's points, and adds to their notes. */
Status series_group(const ReadingPlan *plan, Samples *samples, Grouping *grouping, Timings *timings,
                    Error *error);

#endif
