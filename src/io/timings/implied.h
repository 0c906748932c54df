/* Between stages 7 and 8: the precision, and whether an FFT is real, where only names say so. */
#ifndef PERFMODEL_IO_TIMINGS_IMPLIED_H
#define PERFMODEL_IO_TIMINGS_IMPLIED_H

#include "io/timings/series.h"

/* Fills each series' `implied`: by its own words, then those that all rows share, then the file's
 * name. What --set gives is left alone. */
void implied_read(const ReadingPlan *plan, const Samples *samples, const Grouping *grouping,
                  const TimingsOptions *options, Timings *timings);

#endif
