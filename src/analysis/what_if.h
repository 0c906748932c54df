/* A candidate with some of its device's figures, its settings or its size changed. */
#ifndef PERFMODEL_ANALYSIS_WHAT_IF_H
#define PERFMODEL_ANALYSIS_WHAT_IF_H

#include "analysis/candidate.h"
#include "analysis/experiment.h"

enum { WHAT_IF_SIZE = 160, WHAT_IF_MOST_USUAL = 20 };

/* It points into itself, so do not copy it. It borrows from the baseline, and owns nothing. */
typedef struct {
    Candidate candidate;
    Profile profile;
    Machine machine;
    Settings settings;
    double size, size_factor; /* n becomes size + size_factor * n */
    bool fastest_length;      /* or the fastest FFT length from n up */
    char name[WHAT_IF_SIZE];
} Variant;

/* `changes` is NAME=VALUE, or several joined by commas. NAME is a setting, a device figure, n or
 * model. VALUE may be a factor, such as 2x; n may also be "fastest", and model is "fused". ""
 * changes nothing. */
Status variant_make(const Candidate *baseline, const char *changes, Variant *variant, Error *error);
/* Fails if none of its changes could alter a time. */
Status variant_check_effect(const Variant *variant, const Sizes *sizes, Error *error);
/* Predicts what takes the place of the baseline's size n. */
Status variant_predict(const Variant *variant, double n, Prediction *prediction, Error *error);
/* The baseline's time over the variant's: of whole jobs, if either is one. NaN unless both fit,
 * and predictions_compare allows it. */
double variant_speedup(const Variant *variant, const Prediction *changed, const Candidate *baseline,
                       const Prediction *before);

/* Predicts a measured point with changes, as experiment_share_job gives it. With no machine only
 * the counts mean anything. False if the changes do not apply. */
bool what_if_measured(const Experiment *experiment, size_t index, const char *changes,
                      Prediction *prediction);
/* Lists the usual changes that can apply to this candidate, and returns how many there are. */
size_t what_if_usual(const Candidate *baseline, const char *changes[WHAT_IF_MOST_USUAL]);

#endif
