/* The what-ifs to try on a plan's first candidate. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_CHANGES_H
#define PERFMODEL_EXPLAIN_PREDICT_CHANGES_H

#include "explain/predict/ranks.h"

/* Comes from calloc. */
typedef struct {
    Variant variants[PLAN_MAX_VARIANTS];
    size_t count;
    bool ranked;
} Changes;

/* `text` is as for --what-if. One that can have no effect is refused, or left out of "all". */
Status changes_add(Changes *changes, const Plan *plan, const char *text, Error *error);
void changes_free(Changes *changes);
/* What would help? On one device if `ranks` is NULL. */
Status plan_what_if(const Plan *plan, const Changes *changes, const RanksQuestion *ranks,
                    Answer *answer, Error *error);
/* Adds, as advice, the usual changes to the code that gain most at one size. */
Status plan_advise(const Candidate *candidate, double n, Findings *findings, Error *error);

#endif
