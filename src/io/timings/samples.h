/* Stage 6: the one pass that turns rows into samples. The rows are not needed after it. */
#ifndef PERFMODEL_IO_TIMINGS_SAMPLES_H
#define PERFMODEL_IO_TIMINGS_SAMPLES_H

#include "io/timings/factors.h"
#include "io/timings/filters.h"

/* What the earlier stages gave. */
typedef struct {
    Source source;
    Columns columns;
    Parameters parameters;
    Filters filters;
    Factors factors;
    bool to_compare; /* as in the options */
} ReadingPlan;

typedef struct {
    double n, seconds;
    uint32_t row;
    uint16_t channel, series;
    float resolution;
    uint32_t line;
} Sample;

/* Starts as {0}. */
typedef struct {
    Sample *items; /* in the file's order */
    size_t count;
    uint16_t *codes; /* the factors' code_count for each kept row */
    double *rates;   /* the columns' stated_rate, if any, for each kept row */
    Tally omitted[OMIT_COUNT];
    char unit_reason[256]; /* for the summary, if a bandwidth settled the unit */
} Samples;

/* Also fills the store's parameters, extras and values. Free the samples whatever the status. */
Status samples_collect(const ReadingPlan *plan, const TimingsOptions *options, Samples *samples,
                       SeriesStore *store, Error *error);
Status samples_row_size(const ReadingPlan *plan, const Row *row, double *n, Error *error);
void samples_free(Samples *samples);
/* A parameter's value (NaN if it has none), or else the code of the cell in its dictionary. */
double sample_factor(const ReadingPlan *plan, const Samples *samples, const SeriesStore *store,
                     const Factor *factor, const Sample *sample);

#endif
