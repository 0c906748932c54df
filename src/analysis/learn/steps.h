/* Turns the matched steps of a loop into those of a model. */
#ifndef PERFMODEL_ANALYSIS_LEARN_STEPS_H
#define PERFMODEL_ANALYSIS_LEARN_STEPS_H

#include "analysis/learn/fit.h"

/* Sets the steps, the queues, wait_every and the host's growth. It needs the fit's passes. */
void steps_add(const FitScope *scope, ProgramFit *fit);
/* Of how often something is done: a constant, unless that changes by more than chance does. */
GrowthLaw steps_law_of_passes(const FitSizes *sizes, const double *passes);

#endif
