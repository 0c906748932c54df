/* The changes that `predict --what-if` ranks and `report` advises, and what each gains. */
#ifndef PERFMODEL_ANALYSIS_WHAT_IF_H
#define PERFMODEL_ANALYSIS_WHAT_IF_H

#include "analysis/candidate.h"
#include "analysis/experiment.h"
#include "analysis/fixes.h"

enum { WHAT_IF_SIZE = 160, WHAT_IF_MOST_USUAL = 32 };
#define WHAT_IF_PADDING "n=fastest"

/* It points into itself, so do not copy it. It borrows from the baseline. */
typedef struct {
    Candidate candidate;
    Profile profile;
    Machine machine;
    Settings settings;
    double size, size_factor; /* n becomes size + size_factor * n */
    bool fastest_length;      /* or the fastest FFT length from n up */
    AdviceSet fixes, made;    /* those asked for, and those that changed a step */
    Model *edited;            /* owned: the model with those, or NULL */
    char name[WHAT_IF_SIZE];
} Variant;

/* `changes` is NAME=VALUE or the name of a costly pattern to fix, or several joined by commas. NAME
 * is a setting, a device figure, n or model. VALUE may be a factor, such as 2x; n may also be
 * "fastest", and model is "fused". "" changes nothing. Free it whatever the status. */
Status variant_make(const Candidate *baseline, const char *changes, Variant *variant, Error *error);
void variant_free(Variant *variant);
/* Fails if none of its changes could alter a time. */
Status variant_check_effect(const Variant *variant, const Sizes *sizes, Error *error);
/* What takes the place of the baseline's size n. */
double variant_size(const Variant *variant, double n);
/* The baseline's time over the variant's: of whole jobs, if either is one. NaN unless both fit,
 * and predictions_compare allows it. */
double variant_speedup(const Variant *variant, const Prediction *changed, const Candidate *baseline,
                       const Prediction *before);

typedef struct {
    char change[WHAT_IF_SIZE];
    const char *id, *advice; /* of report's finding, and what to try; no id if it is not advised */
} UsualChange;

/* Lists those worth trying, and returns how many. Some may fail to be made, or have no effect. */
size_t what_if_usual(const Candidate *baseline, UsualChange changes[WHAT_IF_MOST_USUAL]);

/* An experiment under those settings, which it borrows. */
Candidate what_if_baseline(const Experiment *experiment, const Settings *settings);

/* A measured point with changes. */
typedef struct {
    Prediction prediction; /* as experiment_share_job gives it */
    double speedup;        /* as variant_speedup gives it */
    const Model *model;    /* NULL if its steps were edited */
    Settings settings;
} ChangedPoint;

/* With no machine only the counts mean anything. False if the changes do not apply. */
bool what_if_point(const Experiment *experiment, size_t index, const char *changes,
                   ChangedPoint *point);

#endif
