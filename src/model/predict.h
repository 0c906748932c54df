/* The blind prediction: a model's counts against a machine's costs. */
#ifndef PERFMODEL_MODEL_PREDICT_H
#define PERFMODEL_MODEL_PREDICT_H

#include "base/sizes.h"
#include "model/counts.h"
#include "model/machine.h"
#include "model/split.h"

/* What hardly any device keeps in cache. */
#define LARGEST_CACHE_BYTES 256e6

/* What to predict. All three are borrowed. */
typedef struct {
    const Model *model;
    const Settings *settings;
    const Machine *machine;
} Scenario;

/* What a time rests on, from the surest. A bound lacks a cost, so the true time is no shorter. */
typedef enum { BASIS_PROBED, BASIS_CALIBRATED, BASIS_ESTIMATED, BASIS_BOUND, BASIS_COUNT } Basis;
extern const char *const basis_names[BASIS_COUNT];

typedef struct {
    double n;
    double seconds, low, high; /* one operation in the steady state, and its 90% interval */
    double total_seconds, total_low, total_high; /* the whole job */
    Split split, total_split;                    /* these add up to seconds and total_seconds */
    Cause limiter;                               /* of the job with transfers=1, else of `split` */
    double bytes, flops, launches, syncs, footprint; /* as in Counts */
    double nnz;                                      /* NaN unless the model is sparse */
    double roofline_seconds; /* bytes or flops at the plain roofs, whichever takes longer */
    bool fits;               /* false if the footprint is known to exceed the device's memory */
    bool may_scatter;   /* the matrix's structure is not known, and the interval allows for any */
    bool may_cache;     /* the data could sit in a cache that the profile does not describe */
    bool lacks_sharing; /* it is on several ranks, and what that costs them is not all known */
    MetricSet needed;   /* the main figures of each cost that its steps have */
    MetricSet missing;  /* those that were not known; they added no cost */
    MetricSet typical;  /* those that were needed, and are only typical of such devices */
    Basis basis;
} Prediction;

/* Fails as counts_evaluate does, or if the device lacks the precision. */
Status predict(const Scenario *scenario, double n, Prediction *prediction, Error *error);
/* Also gives the counts, and each step's time on the device in one operation. What these leave
 * of `seconds` is the device waiting for the host. */
Status predict_steps(const Scenario *scenario, double n, Prediction *prediction, Counts *counts,
                     Split steps[MODEL_MAX_STEPS], Error *error);

/* Adds a model's `setup` to the totals. */
void prediction_add_setup(Prediction *prediction, double seconds);

#endif
