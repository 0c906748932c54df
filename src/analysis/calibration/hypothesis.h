/* One hypothesis of how a user's code departs from the blind prediction, and its fit to runs.
 * A few runs seldom tell them apart, so a calibration keeps several. */
#ifndef PERFMODEL_ANALYSIS_CALIBRATION_HYPOTHESIS_H
#define PERFMODEL_ANALYSIS_CALIBRATION_HYPOTHESIS_H

#include "analysis/fit/regression.h"

enum { HYPOTHESIS_MAX_RUNS = 64 };

/* The blind prediction at one size, in seconds, taken apart. */
typedef struct {
    double octave;   /* log2 of the counted work: where the size lies among others */
    double floor;    /* overhead and latency at the smallest run's size */
    double work;     /* what grows with the size */
    double uncached; /* the same without latency, if every byte came from memory */
    double roof;     /* bytes or flops at the plain roofs */
    double rest;     /* the prediction less `work` */
} Terms;

typedef struct {
    Terms terms;
    double n, seconds; /* measured */
} Observation;

/* Ascending in octave. */
typedef struct {
    Observation runs[HYPOTHESIS_MAX_RUNS];
    size_t count;
    double floor; /* of the scenario that was run */
    bool rated;  /* the profile has a rate for this work, so that a slowness of 1 means something */
    bool copies; /* some of the work is transfers, which the plain roofs say nothing of */
    bool launch_known; /* it has a launch cost of its own, so that `floor` does too */
} Observations;

typedef enum {
    WORK_SCALED,  /* slower by one factor, in cache and in memory */
    WORK_EXCESS,  /* a further cost for each byte, which the cache does not shorten */
    WORK_CAPPED,  /* held to a rate of its own, until the profile's is the lower */
    WORK_UNCACHED /* slower by a factor than from memory: the profile's cache is of no help */
} WorkShape;

/* All are logarithms. Slowness is 1 / efficiency; KNEE is its ratio below the knee to above. */
enum { PARAMETER_FIXED, PARAMETER_SLOWNESS, PARAMETER_KNEE, PARAMETER_COUNT };

typedef struct {
    WorkShape shape;
    bool plain;       /* the work follows the plain roofline, and nothing else in the profile */
    bool own_overlap; /* the work hides the fixed cost as it does in the blind prediction */
    double serial;    /* otherwise, the share of the fixed cost that work cannot hide */
    double knee_from, knee_to; /* octaves between which the slowness changes; equal for none */

    /* Set by hypothesis_fit. */
    Solution solution;
    double evidence; /* log of how well it explains the runs, its freedom counted against it */
    double noise;    /* the scatter of log times about it, near the largest run */
} Hypothesis;

void hypothesis_fit(Hypothesis *hypothesis, const Observations *observed);
/* The time at a size, and in *work the part of it that is not fixed cost. */
double hypothesis_seconds(const Hypothesis *hypothesis, const Observations *observed,
                          const Terms *terms, double *work);
/* The variance that the parameters leave in the log of the ratio of two sizes' times. */
double hypothesis_variance(const Hypothesis *hypothesis, const Observations *observed,
                           const Terms *from, const Terms *to);

#endif
