/* What a prediction rests on: the figures that it needed, lacked or took for granted. */
#ifndef PERFMODEL_MODEL_BASIS_H
#define PERFMODEL_MODEL_BASIS_H

#include "model/predict.h"

/* Sets the prediction's basis and its sets of figures, given those that its steps `used`. */
void basis_find(const Scenario *scenario, const Counts *counts, MetricSet used,
                Prediction *prediction);

/* Of the missing figures, those whose absence shortens the time: a cache would only help. */
MetricSet predict_lacking(MetricSet missing);
/* Whether it lacks a cost that often dominates, so that the time is no standard for real code. */
bool prediction_lacks_much(const Prediction *prediction);
/* Whether its flops had no rate to be costed at. */
bool prediction_lacks_roof(const Prediction *prediction);
/* Whether `faster` is a bound, whose lead may be owed to what it lacks. It is fair only over
 * another that lacks the same costs, and if none of those often dominates. */
bool prediction_lead_is_unfair(const Prediction *faster, const Prediction *slower);
/* Whether the ratio of their times means anything: either could fairly lead the other. */
bool predictions_compare(const Prediction *one, const Prediction *other);
/* Appends the metrics' names. */
void predict_name_missing(MetricSet missing, const char *separator, Text *text);

/* A processor and a GPU want different code. Nothing was measured of the factor that this may cost
 * or gain. */
#define OTHER_KIND_FACTOR 4.0

/* What a prediction takes for granted in place of a figure. The first makes the time a bound, and
 * the others an estimate. */
typedef enum {
    ASSUMES_NOTHING,
    ASSUMES_TUNED_CALLS,   /* a library's routine was not probed */
    ASSUMES_PLAN,          /* an FFT by cuFFT, whose plan is not known */
    ASSUMES_VECTOR_ROOF,   /* a matrix product, on a device whose matrix units are not known */
    ASSUMES_PAGEABLE_RATE, /* a pinned transfer, on a device whose pinned rate is not known */
    ASSUMES_CAPTURE,       /* library calls in a graph, which were probed as plain calls */
    ASSUMES_LIKE_DEVICE,   /* a model that was learned on a processor is on a GPU, or the reverse */
    ASSUMES_FIT,           /* a learned model that does not reproduce its traces */
    ASSUMPTION_COUNT
} Assumption;

Assumption predict_assumption(const Scenario *scenario);
/* Whether it makes that one; for a job, whether any stage does. */
bool predict_assumes(const Scenario *scenario, Assumption assumption);

#endif
