/* Stage 8: rates become times through the model's counts, or are held against the file's times. */
#ifndef PERFMODEL_IO_TIMINGS_RATES_H
#define PERFMODEL_IO_TIMINGS_RATES_H

#include "io/timings/samples.h"

/* Until now a sample of a rate is the time of one byte or flop. Adds to the timings' notes. */
Status rates_apply(const ReadingPlan *plan, const Samples *samples, const TimingsOptions *options,
                   Timings *timings, Error *error);

#endif
