#include "explain/compare/brief.h"

#include "explain/phrases.h"

#include <math.h>
#include <stdlib.h>

/* Over the times that every member has: sums of the logarithms of its ratios to the first. */
typedef struct {
    double middle, low, high;
} LogRatio;

static bool is_same_time(const Difference *a, const Difference *b) {
    return a->topic == b->topic && (a->n == b->n || (isnan(a->n) && isnan(b->n)));
}

/* Returns the number of times that were summed. */
static size_t sum_ratios(const Comparison *comparison, const Differences *differences,
                         LogRatio *sums) {
    const Difference *last = differences->items + differences->count;
    size_t shared = 0;
    for (const Difference *first = differences->items, *end = first; first < last; first = end) {
        size_t timed = 0;
        for (; end < last && is_same_time(first, end); end++)
            timed += end->member > 0 && isfinite(log1p(end->judgement.change));
        if (timed + 1 < comparison->member_count)
            continue;
        shared++;
        for (const Difference *item = first; item < end; item++) {
            sums[item->member].middle += log1p(item->judgement.change);
            sums[item->member].low += log1p(item->judgement.low);
            sums[item->member].high += log1p(item->judgement.high);
        }
    }
    return shared;
}

void comparison_say_fastest(const Comparison *comparison, const Differences *differences,
                            Findings *findings) {
    LogRatio *sums = calloc(comparison->member_count, sizeof *sums);
    findings->sentences.failed |= !sums;
    size_t shared = sums && differences->count > 0 ? sum_ratios(comparison, differences, sums) : 0,
           best = 0;
    for (size_t i = 1; shared > 0 && i < comparison->member_count; i++)
        best = sums[i].middle < sums[best].middle ? i : best;
    size_t next = best == 0;
    for (size_t i = 0; shared > 0 && i < comparison->member_count; i++)
        next = i != best && sums[i].middle < sums[next].middle ? i : next;
    if (shared > 0 && sums[best].middle < sums[next].middle) {
        double lead = exp((sums[next].middle - sums[best].middle) / (double)shared);
        bool overlap = !(sums[best].high < sums[next].low);
        findings_add(findings, FINDING_HEADLINE, "fastest",
                     "%s{subject} is %s%s%s faster than %s{slower}", comparison->members[best].file,
                     overlap ? "likely " : "", comparison->member_count > 2 ? "the fastest, " : "",
                     say_lead(lead).text, comparison->members[next].file);
        if (shared > 1)
            findings_more(findings, " (geometric mean of %zu{times})", shared);
        findings_more(findings, "%s.%g{factor:unsaid}%d{overlap:unsaid}",
                      overlap ? ", but their intervals overlap" : "", lead, overlap);
    }
    free(sums);
}

void comparison_list_members(const Comparison *comparison, const Differences *differences,
                             const VerdictTally *ranked, Results *brief) {
    bool crowd = differences->question.crowd;
    const ResultColumn columns[] = {{NULL, "file", SHOW_TEXT},
                                    {NULL, "worse", SHOW_COUNT},
                                    {NULL, "better", SHOW_COUNT},
                                    {NULL, crowd ? "vs median" : "vs first", SHOW_CHANGE},
                                    {NULL, "most in", SHOW_TEXT}};
    results_init_brief(brief, columns, COUNT_OF(columns));
    for (const VerdictTally *tally = ranked; tally < ranked + comparison->member_count; tally++) {
        const Difference *chief = tally->chief;
        if (crowd ? !chief : tally->member == 0)
            continue;
        Text name = {0};
        if (chief)
            difference_name(comparison, chief, &name);
        results_text(brief, comparison->members[tally->member].file);
        results_number(brief,
                       (double)(tally->verdicts[VERDICT_WORSE] + tally->verdicts[VERDICT_FAILED]));
        results_number(brief, (double)tally->verdicts[VERDICT_BETTER]);
        if (chief && chief->judgement.verdict == VERDICT_FAILED)
            results_text(brief, verdict_names[VERDICT_FAILED]);
        else
            results_number(brief, chief ? chief->judgement.change : NAN);
        results_text(brief, text_string(&name));
        brief->strings.failed |= name.failed;
        text_free(&name);
    }
}
