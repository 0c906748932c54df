/* How many devices? */
#ifndef PERFMODEL_EXPLAIN_PREDICT_RANKS_H
#define PERFMODEL_EXPLAIN_PREDICT_RANKS_H

#include "analysis/scaling.h"
#include "explain/predict/plan.h"
#include "sparse/matrix.h"

/* All is borrowed. */
typedef struct {
    const Sizes *ranks;
    const Network *network;
    const char *network_name;
    const Matrix *matrix; /* or NULL */
    bool named;           /* the ranks were, one by one */
    bool weak;            /* the plan's sizes are those of one rank */
    bool blocks;          /* as in a Spread */
    double deadline;      /* if not 0, the only row is that of the fewest ranks that meet it */
} RanksQuestion;

typedef struct {
    SpreadPrediction result;
    const char *limiter, *told; /* for programs, and for people */
} RanksOutcome;

/* On one number of ranks. Fails if some would have no work. */
Status ranks_predict(const RanksQuestion *question, const Candidate *candidate, double n,
                     double ranks, RanksOutcome *outcome, double *efficiency, Error *error);
/* Scales each of the plan's candidates at each of its sizes. */
Status plan_ranks(const Plan *plan, const RanksQuestion *question, Answer *answer, Error *error);

#endif
