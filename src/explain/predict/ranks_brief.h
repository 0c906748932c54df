/* The small table of an answer on ranks, chosen from rows that each job adds. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_RANKS_BRIEF_H
#define PERFMODEL_EXPLAIN_PREDICT_RANKS_BRIEF_H

#include "explain/predict/ranks_job.h"
#include "explain/predict/verdict.h"

void ranks_brief_start(const Plan *plan, const RanksJob *job, bool priced, Results *table);
/* A lone job has a row for each count of ranks, and one of several has only the chosen one. */
void ranks_brief_add(const RanksJob *job, Results *table);
/* For one candidate: the telling counts of ranks, or sizes. */
void ranks_brief_of_one(const Plan *plan, const RanksJob *job, const Results *rows, Answer *answer);
/* For several: from the fastest on so many ranks, with that time. Of a range, the largest size. */
void ranks_brief_of_several(const Verdict *verdict, double ranks, const Results *rows,
                            Answer *answer);

#endif
