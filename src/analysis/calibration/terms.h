/* A prediction from the profile alone, taken apart into the terms that a fit scales. */
#ifndef PERFMODEL_ANALYSIS_CALIBRATION_TERMS_H
#define PERFMODEL_ANALYSIS_CALIBRATION_TERMS_H

#include "analysis/calibration/calibration.h"

#include <math.h>

typedef struct {
    Terms terms;
    Prediction blind;
    Split work; /* terms.work by cause, roughly */
} Blind;

Status terms_take_apart(const Calibration *calibration, const Scenario *scenario, double n,
                        Blind *blind, Error *error);

static inline const Observation *largest_run(const Calibration *calibration) {
    return &calibration->observed.runs[calibration->observed.count - 1];
}

static inline double streaming(const Split *work) {
    return split_total(work) - work->seconds[CAUSE_LATENCY];
}

static inline double share_of(double part, double whole) {
    return fmin(fmax(part / whole, 0), 1);
}

#endif
