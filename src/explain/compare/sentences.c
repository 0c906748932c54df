#include "explain/compare/sentences.h"

#include "explain/compare/brief.h"

#include <math.h>
#include <stdlib.h>

void difference_name(const Comparison *comparison, const Difference *difference, Text *text) {
    text_add(text, comparison->kind == OF_TIMINGS && comparison->topic_count == 1
                       ? "the time"
                       : comparison->topics[difference->topic].name);
    if (!isnan(difference->n))
        text_printf(text, " at n = %s", count_format(difference->n).text);
}

Label difference_verdict(const Difference *difference) {
    const Judgement *judgement = &difference->judgement;
    Label label;
    if (judgement->reason != REASON_NONE)
        string_format(label.text, sizeof label.text, "%s (%s)", verdict_names[judgement->verdict],
                      reason_names[judgement->reason]);
    else
        string_copy(label.text, sizeof label.text, verdict_names[judgement->verdict]);
    return label;
}

Label topic_format(const Topic *topic, double value) {
    return topic->exact && topic->unit == UNIT_COUNT && !isnan(value)
               ? count_format(value)
               : quantity_format(value, topic->unit);
}

static int gravity(const Difference *difference) {
    static const int of[VERDICT_COUNT] = {
        [VERDICT_BETTER] = 1, [VERDICT_WORSE] = 2, [VERDICT_FAILED] = 3};
    return of[difference->judgement.verdict];
}

bool difference_outranks(const Difference *a, const Difference *b) {
    if (!a || !b)
        return a != NULL;
    if (gravity(a) != gravity(b))
        return gravity(a) > gravity(b);
    return fabs(log1p(a->judgement.change)) > fabs(log1p(b->judgement.change));
}

static int by_rank(const void *left, const void *right) {
    const VerdictTally *a = left, *b = right;
    int order = difference_outranks(b->chief, a->chief) - difference_outranks(a->chief, b->chief);
    return order != 0 ? order : (a->member > b->member) - (a->member < b->member);
}

/* The fraction by which it may be worse; NaN if it is missing. */
static double worst_case(const Comparison *comparison, const Difference *difference) {
    return comparison->topics[difference->topic].better == BETTER_HIGHER
               ? -difference->judgement.low
               : difference->judgement.high;
}

/* Whether its own interval is wholly beyond the threshold. It may still be unclear: the test allows
 * for the number of figures, and for a crowd's scatter. */
static bool looks_worse(const Comparison *comparison, const Difference *difference,
                        double threshold) {
    return (comparison->topics[difference->topic].better == BETTER_HIGHER
                ? -difference->judgement.high
                : difference->judgement.low) > threshold;
}

static void tally_difference(const Comparison *comparison, const Differences *differences,
                             const Difference *difference, VerdictTally *tally) {
    const Difference **doubtful = &tally->doubtful[difference->judgement.reason];
    tally->verdicts[difference->judgement.verdict]++;
    tally->reasons[difference->judgement.reason] += difference->judgement.verdict != VERDICT_FAILED;
    if (difference_counts(differences, difference) && difference_outranks(difference, tally->chief))
        tally->chief = difference;
    if (!*doubtful || worst_case(comparison, difference) > worst_case(comparison, *doubtful))
        *doubtful = difference;
}

static VerdictTally tally_all(const Comparison *comparison, const Differences *differences) {
    VerdictTally tally = {0};
    for (size_t i = 0; i < differences->count; i++)
        tally_difference(comparison, differences, &differences->items[i], &tally);
    return tally;
}

VerdictTally *comparison_tally(const Comparison *comparison, const Differences *differences) {
    VerdictTally *tallies = calloc(comparison->member_count, sizeof *tallies);
    if (!tallies)
        return NULL;
    for (size_t i = 0; i < comparison->member_count; i++)
        tallies[i].member = i;
    for (size_t i = 0; i < differences->count; i++)
        tally_difference(comparison, differences, &differences->items[i],
                         &tallies[differences->items[i].member]);
    qsort(tallies, comparison->member_count, sizeof *tallies, by_rank);
    return tallies;
}

static void describe_values(const Comparison *comparison, const Difference *difference,
                            Findings *findings) {
    Text *text = &findings->sentences;
    const Topic *topic = &comparison->topics[difference->topic];
    const Judgement *judgement = &difference->judgement;
    findings_more(findings,
                  "%s{subject:unsaid}%s{metric:unsaid}%g{value:unsaid}%g{baseline_value:unsaid}%g{"
                  "change:unsaid}",
                  comparison->members[difference->member].file, topic->name, difference->value,
                  difference->baseline, judgement->change);
    if (judgement->verdict == VERDICT_FAILED && comparison->kind == OF_TRACES)
        text_add(text, "the program");
    else
        difference_name(comparison, difference, text);
    if (judgement->verdict == VERDICT_FAILED || judgement->reason == REASON_MISSING) {
        text_add(text, judgement->reason == REASON_MISSING ? " is missing" : " failed");
        return;
    }
    text_printf(text, " is %s against %s", topic_format(topic, difference->value).text,
                topic_format(topic, difference->baseline).text);
}

static void describe(const Comparison *comparison, const Difference *difference,
                     Findings *findings) {
    describe_values(comparison, difference, findings);
    if (isfinite(difference->judgement.change))
        findings_more(findings, " (%+.1f%%)", 100 * difference->judgement.change);
}

static void describe_doubt(const Comparison *comparison, const Differences *differences,
                           const VerdictTally *tally, Reason reason, Findings *findings) {
    static const char *const hiders[REASON_COUNT] = {[REASON_NOISE] = "noise",
                                                     [REASON_ROUNDING] = "rounding",
                                                     [REASON_NO_REPEATS] = "the lack of repeats"};
    static const char *const fixes[REASON_COUNT] = {[REASON_NOISE] = " Take more samples.",
                                                    [REASON_ROUNDING] = " Write more digits.",
                                                    [REASON_NO_REPEATS] = " Repeat the timings."};
    const Difference *difference = tally->doubtful[reason];
    const Judgement *judgement = &difference->judgement;
    double threshold = differences->question.threshold;
    bool suspect = looks_worse(comparison, difference, threshold);
    if (reason == REASON_MISSING)
        findings_more(findings, "%zu{count} %s not there to compare.", tally->reasons[reason],
                      tally->reasons[reason] == 1 ? "is" : "are");
    else
        findings_more(findings, "in %zu{count}, %s could %s a change of %g%%.%g{threshold:unsaid}",
                      tally->reasons[reason], hiders[reason], suspect ? "hide or mimic" : "hide",
                      100 * threshold, threshold);
    findings_more(findings, "%s",
                  comparison->kind == OF_TIMINGS && fixes[reason] ? fixes[reason] : "");
    findings_end_gist(findings);
    findings_more(findings, " For example, ");
    describe_values(comparison, difference, findings);
    if (suspect)
        findings_more(findings, " (%+.1f%%, but chance is not ruled out)", 100 * judgement->change);
    else if (reason != REASON_MISSING)
        findings_more(findings, " (anything from %+.1f%% to %+.1f%%)%g{low:unsaid}%g{high:unsaid}",
                      100 * judgement->low, 100 * judgement->high, judgement->low, judgement->high);
    if (comparison->member_count > 2 || reason == REASON_MISSING)
        findings_more(findings, " in %s", comparison->members[difference->member].file);
}

static void say_doubts(const Comparison *comparison, const Differences *differences,
                       const VerdictTally *tally, Results *results) {
    for (Reason reason = REASON_NOISE; reason < REASON_COUNT; reason++) {
        if (tally->reasons[reason] == 0)
            continue;
        findings_add(&results->findings, FINDING_WARNING, "unclear", "Unclear: %s{reason:unsaid}",
                     reason_names[reason]);
        describe_doubt(comparison, differences, tally, reason, &results->findings);
        findings_more(&results->findings, ".");
    }
}

static void say_member(const Comparison *comparison, const VerdictTally *tally, Results *results) {
    const size_t *verdicts = tally->verdicts;
    const char *file = comparison->members[tally->member].file, *first = comparison->members->file;
    const char *things = comparison->kind == OF_TIMINGS ? "timings" : "figures";
    size_t compared = 0, unclear = verdicts[VERDICT_UNCLEAR];
    for (ChangeVerdict verdict = 0; verdict < VERDICT_MISSING; verdict++)
        compared += verdicts[verdict];
    if (!tally->chief && unclear == 0) {
        findings_add(&results->findings, FINDING_HEADLINE, "same",
                     "%s{subject} does not differ from %s{baseline} beyond their spread (%s "
                     "compared: %zu{compared}).",
                     file, first, things, compared);
        return;
    }
    if (!tally->chief) {
        findings_add(&results->findings, FINDING_HEADLINE, "maybe-worse",
                     "Whether %s{subject} is worse than %s{baseline} is unclear in %zu{unclear} of "
                     "%zu{compared} %s; otherwise it does not differ.",
                     file, first, unclear, compared, things);
        return;
    }
    Findings *findings = &results->findings;
    size_t failed = verdicts[VERDICT_FAILED], worse = verdicts[VERDICT_WORSE],
           better = verdicts[VERDICT_BETTER];
    findings_add(findings, FINDING_HEADLINE, "differs", "%s ", file);
    if (failed > 0)
        findings_more(findings, "failed in %zu{failed} of the %zu{compared} %s of %s{baseline}",
                      failed, compared, things, first);
    else
        findings_more(findings, "%s %s{baseline} in %zu of %zu{compared} %s",
                      worse > 0    ? "is worse than"
                      : better > 0 ? "is better than"
                                   : "differs from",
                      first,
                      worse > 0    ? worse
                      : better > 0 ? better
                                   : verdicts[VERDICT_CHANGED],
                      compared, things);
    if (failed > 0 && worse > 0)
        findings_more(findings, "; worse in %zu", worse);
    if (failed + worse > 0 && better > 0)
        findings_more(findings, "; better in %zu", better);
    if (unclear > 0)
        findings_more(findings, "; unclear in %zu{unclear}", unclear);
    findings_more(findings, ".%zu{worse:unsaid}%zu{better:unsaid}", worse, better);
    findings_end_gist(findings);
    findings_more(findings, " Most of all, ");
    describe(comparison, tally->chief, findings);
    findings_more(findings, ".");
}

/* Names each series that gave its verdict to sizes that had none alone. */
static void say_series(const Comparison *comparison, const Differences *differences, size_t member,
                       Results *results) {
    const Difference *items = differences->items, *last = items + differences->count;
    for (const Difference *first = items, *end = items; first < last; first = end) {
        size_t sizes = 0, pooled = 0, verdicts[VERDICT_COUNT] = {0};
        ChangeVerdict verdict = VERDICT_SAME;
        for (; end < last && end->topic == first->topic; end++) {
            if (end->member != member || isnan(end->judgement.change))
                continue;
            sizes++;
            verdicts[end->judgement.verdict]++;
            if (end->judgement.reason == REASON_SERIES) {
                pooled++;
                verdict = end->judgement.verdict;
            }
        }
        bool named = comparison->topic_count > 1;
        if (pooled > 0)
            findings_add(&results->findings, FINDING_DETAIL, "series-changed",
                         "The series%s%s{series} as a whole is %s{verdict} in %s{subject}, at "
                         "%zu{changed} of %zu{sizes} sizes: too noisy to tell alone in "
                         "%zu{pooled}, but together beyond chance.",
                         named ? " " : "", named ? comparison->topics[first->topic].name : "",
                         verdict_names[verdict], comparison->members[member].file,
                         verdicts[verdict], sizes, pooled);
    }
}

static void say_crowd(const Comparison *comparison, const VerdictTally *ranked, Results *results) {
    const size_t most_named = 10;
    const char *kind = comparison->kind == OF_PROFILES ? "profiles" : "files";
    size_t outliers = 0;
    while (outliers < comparison->member_count && ranked[outliers].chief)
        outliers++;
    if (outliers == 0) {
        findings_add(&results->findings, FINDING_HEADLINE, "no-outlier",
                     "None of the %zu{members} %s stands out from the rest.",
                     comparison->member_count, kind);
        return;
    }
    Findings *findings = &results->findings;
    for (size_t i = 0; i < outliers && i < most_named; i++) {
        const Member *member = &comparison->members[ranked[i].member];
        if (i == 0)
            findings_add(findings, FINDING_HEADLINE, "outlier",
                         "%zu{outliers} of %zu{members} %s %s out%s: %s", outliers,
                         comparison->member_count, kind, outliers == 1 ? "stands" : "stand",
                         outliers == 1 ? "" : ", and this most", member->file);
        else
            findings_add(findings, FINDING_COMPARISON, "further-outlier", "Also %s", member->file);
        if (*member->host && !string_contains(member->file, member->host))
            findings_more(findings, " (%s)", member->host);
        findings_more(findings, ", where ");
        describe(comparison, ranked[i].chief, findings);
        findings_more(findings, ".");
        if (i > 0)
            findings_drop_gist(findings);
    }
}

/* The kernels that only the member has, or only the baseline. */
static void say_lone_kernels(const Comparison *comparison, const Differences *differences,
                             size_t member, bool appeared, Results *results) {
    const size_t most_named = 5;
    Text names = {0};
    size_t count = 0;
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->items[i];
        const Topic *topic = &comparison->topics[difference->topic];
        if (difference->member == member && topic->kernel &&
            isnan(appeared ? difference->baseline : difference->value) && count++ < most_named)
            text_printf(&names, "%s%s (%s)", count > 1 ? ", " : "", topic->name,
                        topic_format(topic, fmax(difference->value, difference->baseline)).text);
    }
    if (count > most_named)
        text_printf(&names, " and %zu more", count - most_named);
    if (count > 0)
        findings_add(&results->findings, FINDING_COMPARISON,
                     appeared ? "kernels-appeared" : "kernels-vanished",
                     "%s that %s %s{subject}: %s{kernels}.%g{count:unsaid}",
                     count == 1 ? "A kernel" : "Kernels",
                     appeared ? "appeared in" : "vanished from", comparison->members[member].file,
                     text_string(&names), (double)count);
    results->findings.sentences.failed |= names.failed;
    text_free(&names);
}

void comparison_say(const Comparison *comparison, const Differences *differences,
                    const VerdictTally *ranked, bool all, Results *results) {
    bool crowd = differences->question.crowd;
    if (crowd)
        say_crowd(comparison, ranked, results);
    for (size_t i = 0, said = 0; i < comparison->member_count && !crowd; i++) {
        if (ranked[i].member == 0)
            continue;
        say_member(comparison, &ranked[i], results);
        /* The table of files stands for all but the worst. */
        if (said++ > 0)
            findings_drop_gist(&results->findings);
        if (ranked[i].reasons[REASON_SERIES] > 0)
            say_series(comparison, differences, ranked[i].member, results);
        if (comparison->kind != OF_TRACES)
            continue;
        say_lone_kernels(comparison, differences, ranked[i].member, false, results);
        say_lone_kernels(comparison, differences, ranked[i].member, true, results);
    }
    VerdictTally total = tally_all(comparison, differences);
    if (comparison->kind == OF_TIMINGS && !crowd && total.verdicts[VERDICT_FAILED] == 0)
        comparison_say_fastest(comparison, differences, &results->findings);
    say_doubts(comparison, differences, &total, results);
    size_t lone = total.verdicts[VERDICT_MISSING] + total.verdicts[VERDICT_NEW];
    if (lone > 0)
        findings_add(&results->findings, FINDING_WARNING, "one-side-only",
                     "On one side only, and so not compared: %zu{count}%s.", lone,
                     all ? "" : " (--all lists them)");
    if (differences->unrepeated > 0 && comparison->kind == OF_TRACES)
        findings_add(&results->findings, FINDING_WARNING, "single-trace",
                     "A trace is one run, so its noise is not known. A change counts from "
                     "%.2g{device_factor}× on the device and %.2g{host_factor}× on the host; a "
                     "busy machine can vary by more.",
                     exp(MOST_DRIFT), exp(WILD_LEAST_OF_TWO));
    else if (differences->unrepeated > 0)
        findings_add(&results->findings, FINDING_WARNING, "timed-once",
                     "Timed only once on each side: %zu{count}. Their noise is judged from the "
                     "other times, or taken as %g{noise:share}; a busy machine varies by far more.",
                     differences->unrepeated, ASSUMED_NOISE);
}

static void add_way_out(const Comparison *comparison, const Differences *differences,
                        const Difference *missing, Text *line) {
    bool whole_series = true;
    for (size_t i = 0; i < differences->count; i++)
        whole_series &=
            differences->items[i].topic != missing->topic || isnan(differences->items[i].value);
    Text test = {0};
    if (whole_series && identity_add_exclusion(&comparison->topics[missing->topic].identity, &test))
        text_printf(line, "; if it was removed on purpose, add --where '%s'", text_string(&test));
    else
        text_add(line, "; if it was removed on purpose, leave it out with --where or --time");
    text_free(&test);
}

Status comparison_check_worse(const Comparison *comparison, const Differences *differences,
                              Error *error) {
    double threshold = differences->question.threshold;
    const Difference *worst = NULL;
    for (size_t i = 0; i < differences->count; i++)
        if (judgement_exceeds(&differences->items[i].judgement, threshold) &&
            difference_outranks(&differences->items[i], worst))
            worst = &differences->items[i];
    if (!worst)
        return STATUS_OK;
    Findings line = {0};
    findings_add(&line, FINDING_FAULT, "above-threshold",
                 "%s: ", comparison->members[worst->member].file);
    if (isfinite(worst->judgement.change)) {
        difference_name(comparison, worst, &line.sentences);
        findings_more(&line, " is %.1f%% worse, which is above %g%%",
                      100 * fabs(worst->judgement.change), 100 * threshold);
        if (worst->judgement.reason == REASON_SERIES)
            findings_more(&line, ", as is the series as a whole");
    } else {
        describe(comparison, worst, &line);
    }
    if (worst->judgement.reason == REASON_MISSING)
        add_way_out(comparison, differences, worst, &line.sentences);
    error_format(error, "%s", findings_sentence(&line, 0));
    findings_free(&line);
    return STATUS_THRESHOLD;
}

Status comparison_check_unclear(const Comparison *comparison, const Differences *differences,
                                Error *error) {
    VerdictTally total = tally_all(comparison, differences);
    Reason commonest = REASON_NOISE;
    for (Reason reason = REASON_NOISE; reason < REASON_COUNT; reason++)
        if (total.reasons[reason] > total.reasons[commonest])
            commonest = reason;
    if (total.reasons[commonest] == 0)
        return STATUS_OK;
    Findings line = {0};
    findings_add(&line, FINDING_WARNING, "unclear", "%zu unclear; ",
                 total.verdicts[VERDICT_UNCLEAR]);
    describe_doubt(comparison, differences, &total, commonest, &line);
    error_format(error, "--fail-unclear: %s", findings_sentence(&line, 0));
    findings_free(&line);
    return STATUS_THRESHOLD;
}
