/* Which of several is fastest at each size asked about. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_PODIUM_H
#define PERFMODEL_EXPLAIN_PREDICT_PODIUM_H

#include "explain/predict/plan.h"

/* Adds the rows, the tables for people, the bars of a single size, and a headline on the largest
 * size at which there is a choice. *any_winner says whether one is clearly ahead at some size. */
Status podium_add(const Plan *plan, Answer *answer, bool *any_winner, Error *error);

#endif
