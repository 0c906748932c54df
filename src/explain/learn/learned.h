/* A lesson as a model file, and as sentences. */
#ifndef PERFMODEL_EXPLAIN_LEARN_LEARNED_H
#define PERFMODEL_EXPLAIN_LEARN_LEARNED_H

#include "analysis/learn/lesson.h"
#include "render/results.h"

/* Appends the model. `machine` is the one that the lesson was learned on. */
void learned_model(const Lesson *lesson, const Machine *machine, Text *text);
/* Adds what was learned and what is in doubt. */
void learned_findings(const Lesson *lesson, Findings *findings);
/* "constant", "n", "n^2 log n". */
Label learned_growth(double power, bool logarithmic);
/* Fills an empty table with the steps. */
void learned_steps(const Lesson *lesson, Results *results);

#endif
