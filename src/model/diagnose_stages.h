/* The stages of `diagnose`, in the order that they run. */
#ifndef PERFMODEL_MODEL_DIAGNOSE_STAGES_H
#define PERFMODEL_MODEL_DIAGNOSE_STAGES_H

#include "model/diagnose.h"

/* A time this many times what was expected is a fault; less is within what models miss. */
#define FAULT_FACTOR 1.5
/* Flops per byte above which arithmetic limits most devices; used only when there is no device. */
#define USUAL_RIDGE 10.0

/* Fills each point's measurement, counts, prediction and roof, and flags warm-up and noise. */
Status diagnose_observe(const Sweep *sweep, Diagnosis *diagnosis, Error *error);
/* Flags the points that stand above their neighbours, and marks them as strays. */
void diagnose_spikes(Diagnosis *diagnosis);
/* Fits the other points, finds the floor, and flags a series that follows no fit. */
void diagnose_fit(const Sweep *sweep, Diagnosis *diagnosis);
/* Flags the sizes at which the time steps up and stays there. */
void diagnose_steps(Diagnosis *diagnosis);

/* Seconds that no code can beat. `profile` may be NULL, for the limits of any device. */
typedef struct {
    double bandwidth, cache_bandwidth, cache_size, flops_f32, flops_f64;
} Roofs;

Roofs roofs_of(const Profile *profile);
double roofs_least_seconds(const Roofs *roofs, const Verdict *point, double real);

#endif
