/* Stage 8: names the series, suggests their models, and says what was read from where. */
#ifndef PERFMODEL_IO_TIMINGS_SUMMARY_H
#define PERFMODEL_IO_TIMINGS_SUMMARY_H

#include "io/timings/series.h"

/* Completes the timings. With no samples it fails, and the message gives the notes as the cause. */
Status summary_write(const ReadingPlan *plan, const Samples *samples, const Grouping *grouping,
                     const TimingsOptions *options, Timings *timings, Error *error);

#endif
