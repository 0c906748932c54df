/* What a comparison comes to, in words. */
#ifndef PERFMODEL_EXPLAIN_COMPARE_SENTENCES_H
#define PERFMODEL_EXPLAIN_COMPARE_SENTENCES_H

#include "analysis/compare/comparison.h"
#include "render/results.h"

/* The differences of one member. */
typedef struct {
    size_t member;
    size_t verdicts[VERDICT_COUNT], reasons[REASON_COUNT];
    const Difference *chief;                  /* a failure, its worst change, or its largest */
    const Difference *doubtful[REASON_COUNT]; /* for each reason, the one that may be worst */
} VerdictTally;

/* One for each member, the worst first. The caller frees them. NULL if memory ran out. */
VerdictTally *comparison_tally(const Comparison *comparison, const Differences *differences);
/* Adds the findings to `results`. */
void comparison_say(const Comparison *comparison, const Differences *differences,
                    const VerdictTally *ranked, bool all, Results *results);
/* STATUS_THRESHOLD, with the cause, if anything failed or is worse by more than the threshold; and
 * likewise if anything is unclear. */
Status comparison_check_worse(const Comparison *comparison, const Differences *differences,
                              Error *error);
Status comparison_check_unclear(const Comparison *comparison, const Differences *differences,
                                Error *error);

/* Whether `a` matters more: a failure, then what is worse, then the larger change. NULL is least.
 */
bool difference_outranks(const Difference *a, const Difference *b);
/* Appends "bandwidth" or "add at n = 1,024". */
void difference_name(const Comparison *comparison, const Difference *difference, Text *text);
/* "worse", or "unclear (noise)". */
Label difference_verdict(const Difference *difference);
/* A value of the topic, for people. */
Label topic_format(const Topic *topic, double value);

#endif
