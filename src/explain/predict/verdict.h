/* Which is fastest, and which cheapest, at one size? */
#ifndef PERFMODEL_EXPLAIN_PREDICT_VERDICT_H
#define PERFMODEL_EXPLAIN_PREDICT_VERDICT_H

#include "analysis/search/standing.h"
#include "explain/predict/plan.h"

typedef struct {
    const Plan *plan; /* borrowed */
    double n;
    Prediction predictions[PLAN_MAX_CANDIDATES];
    Standing time, cost;
    bool spread; /* the predictions are for several ranks */
    double lot;  /* costs are stated for so many runs of the job: a power of 1000 */
} Verdict;

/* Fills in the rest of one that has its plan, size and predictions. */
void verdict_rank(Verdict *verdict);
Status verdict_reach(const Plan *plan, double n, Verdict *verdict, Error *error);
/* At the largest of the plan's sizes that fits on some device, or else the smallest. */
Status verdict_reach_largest(const Plan *plan, Verdict *verdict, Error *error);
/* Appends a clause, with no full stop: "A is fastest, at 1 s (90%: ...)". Some candidate has a
 * score. */
void verdict_describe(const Verdict *verdict, Goal goal, Text *text);
/* For a finding on cost: its id, and the end of its sentence, with the cheapest one's figures. */
const char *verdict_cost_id(const Verdict *verdict);
void verdict_end_cost(const Verdict *verdict, Findings *findings);
/* The candidate in that place, from the fastest; those that do not fit come last. */
size_t verdict_placed(const Verdict *verdict, size_t place);
/* Whether there are several, and no bound or unknown cache leaves their order open. */
bool verdict_is_ranked(const Verdict *verdict, Goal goal);
bool verdict_is_tie(const Verdict *verdict, Goal goal);
/* For a table: "A", "likely A", "a tie", or why there is none. */
void verdict_winner(const Verdict *verdict, Goal goal, char winner[CHART_NAME_SIZE]);
/* Starts `table`, and gives it a row for each candidate, from the fastest. `in_full` adds the price
 * and the cost's interval. It borrows `heading`, which it fills. */
void verdict_tabulate(const Verdict *verdict, bool in_full, Label *heading, Results *table);
/* "a run", "1,000 runs" */
Label verdict_lot(const Verdict *verdict);
/* Says what the job costs, if a device has a price; with several, adds a table too. */
Status verdict_add_costs(const Plan *plan, Answer *answer, Error *error);

#endif
