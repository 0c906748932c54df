/* What a comparison needs beyond the series: how to know them in another file, and what failed. */
#ifndef PERFMODEL_IO_TIMINGS_IDENTITIES_H
#define PERFMODEL_IO_TIMINGS_IDENTITIES_H

#include "io/timings/series.h"

/* Gives each of the timings' series its identity. */
Status identities_write(const ReadingPlan *plan, const Samples *samples, const Grouping *grouping,
                        Timings *timings, Error *error);
/* Adds the failures that the rows, or the header of a runs file, tell of. */
Status failures_collect(const ReadingPlan *plan, Timings *timings, Error *error);

#endif
