/* The short answer of a comparison. */
#ifndef PERFMODEL_EXPLAIN_COMPARE_BRIEF_H
#define PERFMODEL_EXPLAIN_COMPARE_BRIEF_H

#include "explain/compare/sentences.h"

/* Of files of timings held against the first: adds which is fastest over the times that all have.
 */
void comparison_say_fastest(const Comparison *comparison, const Differences *differences,
                            Findings *findings);
/* A row for each of several files that differs, the worst first. */
void comparison_list_members(const Comparison *comparison, const Differences *differences,
                             const VerdictTally *ranked, Results *brief);

#endif
