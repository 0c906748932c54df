/* The small table of a short answer: its cells, and the choice of its rows. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_BRIEF_H
#define PERFMODEL_EXPLAIN_PREDICT_BRIEF_H

#include "explain/predict/plan.h"
#include "explain/row_choice.h"

enum { BRIEF_ROWS = 6 };

/* Every row if they were `named` one by one. Otherwise at most `most`, up to BRIEF_ROWS: the ends,
 * those around a change of the text in column `key`, and others evenly between. */
RowChoice brief_pick(const Results *table, size_t key, bool named, size_t most);
/* Adds the first cells of a row. */
void brief_copy_cells(Results *brief, const Results *table, size_t row, size_t count);
/* Makes those rows the answer's small table, whose headings the caller may then change. */
Results *brief_copy(Answer *answer, const Results *table, const RowChoice *picked);
/* The same for the rows with the most in column `key`, from the greatest, and one for the rest. */
Results *brief_copy_greatest(Answer *answer, const Results *table, size_t key);

/* Cells. An estimate is "~1 ms" and a bound "≥1 ms"; an infinite time does not fit. */
void brief_time(Results *table, double seconds, Basis basis);
void brief_cost(Results *table, const Price *price, double cost, Basis basis);
/* "1 ms to 2 ms", or of money if there is a `price`; empty unless `high` is finite. */
void brief_interval(Results *table, const Price *price, double low, double high);
/* The time to go by, and its interval. */
void brief_prediction(Results *table, const Candidate *candidate, const Prediction *prediction);

#endif
