#include "analysis/compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fewer cannot outvote an odd one. */
enum { LEAST_CROWD = 3 };

void comparison_free(Comparison *comparison) {
    for (size_t i = 0; i < comparison->member_count; i++) {
        free(comparison->members[i].file);
        free(comparison->members[i].device);
        free(comparison->members[i].host);
        free(comparison->members[i].logs);
    }
    for (size_t i = 0; i < comparison->topic_count; i++) {
        free(comparison->topics[i].name);
        identity_free(&comparison->topics[i].identity);
    }
    free(comparison->topics);
    free(comparison->members);
    free(comparison->entries);
}

static int by_figure(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->topic != b->topic)
        return a->topic < b->topic ? -1 : 1;
    if (isnan(a->n) || isnan(b->n))
        return !isnan(a->n) - !isnan(b->n);
    return (a->n > b->n) - (a->n < b->n);
}

/* Two times whose verdict waits for the test of all their member's times together. */
typedef struct {
    const Entry *before, *after;
    size_t difference;
} Pending;

/* Each array has a place for every member, but `pending` for every entry. */
typedef struct {
    const Comparison *comparison;
    Differences *differences;
    size_t *leaders;     /* the first member with the same device */
    size_t *peer_counts; /* for a leader, how many have its device */
    Reading *readings, *peers;
    Baseline *baselines; /* for a leader, of the present figure */
    double *scratch;
    const Entry **timed; /* the present figure's entry that has a value, or NULL */
    bool *failed;
    Pending *pending;
    size_t pending_count;
} Judge;

static void find_peers(const Judge *judge) {
    const Member *members = judge->comparison->members;
    for (size_t i = 0; i < judge->comparison->member_count; i++) {
        size_t leader = 0;
        while (leader < i && (judge->leaders[leader] != leader ||
                              strcmp(members[leader].device, members[i].device) != 0))
            leader++;
        judge->leaders[i] = leader;
        judge->peer_counts[leader]++;
    }
}

/* A device that too few members have is held against all of them. */
static void find_baselines(const Judge *judge) {
    size_t members = judge->comparison->member_count, tests = judge->comparison->entry_count;
    Baseline everyone = judge->differences->question.crowd
                            ? compare_crowd(judge->readings, members, tests, judge->scratch)
                            : (Baseline){judge->readings[0], 0};
    for (size_t leader = 0; leader < members; leader++) {
        judge->baselines[leader] = everyone;
        if (!judge->differences->question.crowd || judge->peer_counts[leader] < LEAST_CROWD)
            continue;
        size_t count = 0;
        for (size_t i = leader; i < members; i++)
            if (judge->leaders[i] == leader)
                judge->peers[count++] = judge->readings[i];
        judge->baselines[leader] = compare_crowd(judge->peers, count, tests, judge->scratch);
    }
}

static Judgement judge_member(Judge *judge, size_t member, const Topic *topic) {
    Baseline baseline = judge->baselines[judge->leaders[member]];
    Reading reading = judge->readings[member];
    const Entry *before = judge->timed[0], *after = judge->timed[member];
    if (judge->failed[member])
        return (Judgement){VERDICT_FAILED, REASON_NONE, NAN, NAN, NAN, NAN};
    if (topic->exact)
        return compare_counts(baseline.reading.value, reading.value, topic->better);
    if (!judge->differences->question.crowd && before && after && after->evidence.count > 0)
        judge->pending[judge->pending_count++] =
            (Pending){before, after, judge->differences->count};
    return compare_judge(baseline, reading, topic->better);
}

static Status judge_figure(Judge *judge, const Entry *entries, size_t count, Error *error) {
    const Comparison *comparison = judge->comparison;
    Differences *differences = judge->differences;
    for (size_t i = 0; i < comparison->member_count; i++) {
        judge->readings[i] = (Reading){NAN, 0};
        judge->timed[i] = NULL;
        judge->failed[i] = false;
    }
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        judge->failed[entry->member] |= entry->failed;
        if (entry->failed)
            continue;
        judge->readings[entry->member] = entry->reading;
        judge->timed[entry->member] = entry;
    }
    find_baselines(judge);
    for (size_t i = !differences->question.crowd; i < comparison->member_count; i++) {
        double baseline = judge->baselines[judge->leaders[i]].reading.value;
        if (!judge->timed[i] && !judge->failed[i] && isnan(baseline))
            continue;
        if (differences->count == COMPARISON_MAX_READINGS)
            return FAIL(error, STATUS_BAD_INPUT, "that would be more than %d rows",
                        COMPARISON_MAX_READINGS);
        Judgement judgement = judge_member(judge, i, &comparison->topics[entries->topic]);
        Difference difference = {i,        entries->topic,           entries->n,
                                 baseline, judge->readings[i].value, judgement};
        if (!ARRAY_ADD(differences->items, differences->count, differences->capacity, difference))
            return FAIL_MEMORY(error);
    }
    return STATUS_OK;
}

static int by_member(const void *left, const void *right) {
    const Pending *a = left, *b = right;
    if (a->after->member != b->after->member)
        return a->after->member < b->after->member ? -1 : 1;
    return (a->difference > b->difference) - (a->difference < b->difference);
}

/* Where the pending times of the series that starts at `first` end. */
static size_t series_end(const Judge *judge, size_t first) {
    const Entry *head = judge->pending[first].after;
    size_t end = first + 1;
    while (end < judge->pending_count && judge->pending[end].after->member == head->member &&
           judge->pending[end].after->topic == head->topic)
        end++;
    return end;
}

static void judge_times(const Judge *judge, const TimePair *pairs, Judgement *judgements) {
    Differences *differences = judge->differences;
    size_t count = judge->pending_count, series = 0;
    for (size_t i = 0; i < count; i++) {
        const Difference *difference = &differences->items[judge->pending[i].difference];
        judgements[i] = compare_times(difference->baseline, difference->value, &pairs[i].shift);
        differences->unrepeated += pairs[i].shift.unrepeated;
    }
    for (size_t first = 0; first < count; first = series_end(judge, first))
        series++;
    for (size_t first = 0; first < count; first = series_end(judge, first))
        compare_series(pairs + first, judgements + first, series_end(judge, first) - first, series,
                       differences->question.threshold);
    for (size_t i = 0; i < count; i++)
        differences->items[judge->pending[i].difference].judgement = judgements[i];
}

static Status test_times(const Judge *judge, Error *error) {
    const Pending *pending = judge->pending;
    size_t count = judge->pending_count;
    TimePair *pairs = calloc(count + 1, sizeof *pairs);
    Judgement *judgements = calloc(count + 1, sizeof *judgements);
    Status status = pairs && judgements ? STATUS_OK : FAIL_MEMORY(error);
    qsort(judge->pending, count, sizeof *pending, by_member);
    for (size_t first = 0, end = 0; first < count && status == STATUS_OK; first = end) {
        for (; end < count && pending[end].after->member == pending[first].after->member; end++)
            pairs[end] = (TimePair){.before = pending[end].before->evidence,
                                    .after = pending[end].after->evidence};
        status = shifts_test(pairs + first, end - first, count, error);
    }
    if (status == STATUS_OK)
        judge_times(judge, pairs, judgements);
    free(pairs);
    free(judgements);
    return status;
}

/* A member with nothing to compare would pass any threshold, however slow it was. */
static Status check_overlap(const Judge *judge, Error *error) {
    const Comparison *comparison = judge->comparison;
    const Differences *differences = judge->differences;
    double *compared = judge->scratch;
    memset(compared, 0, comparison->member_count * sizeof *compared);
    for (size_t i = 0; i < differences->count; i++)
        compared[differences->items[i].member] +=
            differences->items[i].judgement.verdict < VERDICT_MISSING;
    for (size_t i = !differences->question.crowd; i < comparison->member_count; i++)
        if (compared[i] == 0)
            return FAIL(error, STATUS_BAD_INPUT, "%s has no %s in common with %s",
                        comparison->members[i].file,
                        comparison->kind == OF_TIMINGS ? "series and size" : "figure",
                        differences->question.crowd ? "most of the others"
                                                    : comparison->members->file);
    return STATUS_OK;
}

static Status judge_all(Judge *judge, Error *error) {
    const Entry *entries = judge->comparison->entries;
    size_t count = judge->comparison->entry_count;
    find_peers(judge);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_figure(&entries[first], &entries[end]) == 0)
            end++;
        TRY(judge_figure(judge, &entries[first], end - first, error));
    }
    TRY(check_overlap(judge, error));
    TRY(test_times(judge, error));
    Question question = judge->differences->question;
    for (size_t i = 0; i < judge->differences->count; i++) {
        Difference *difference = &judge->differences->items[i];
        /* A program that crashed leaves its later benchmarks out. */
        if (question.gate && judge->comparison->kind == OF_TIMINGS &&
            difference->judgement.verdict == VERDICT_MISSING)
            difference->judgement.verdict = VERDICT_FAILED;
        else
            judgement_doubt(&difference->judgement,
                            judge->comparison->topics[difference->topic].better, question.threshold,
                            question.gate);
    }
    return STATUS_OK;
}

Status comparison_judge(Comparison *comparison, Question question, Differences *differences,
                        Error *error) {
    size_t members = comparison->member_count;
    if (question.crowd && members < LEAST_CROWD)
        return FAIL(error, STATUS_BAD_INPUT, "a median takes at least %d files", LEAST_CROWD);
    differences->question = question;
    qsort(comparison->entries, comparison->entry_count, sizeof(Entry), by_figure);
    Judge judge = {comparison,
                   differences,
                   calloc(members, sizeof(size_t)),
                   calloc(members, sizeof(size_t)),
                   calloc(members, sizeof(Reading)),
                   calloc(members, sizeof(Reading)),
                   calloc(members, sizeof(Baseline)),
                   calloc(members, sizeof(double)),
                   calloc(members, sizeof(const Entry *)),
                   calloc(members, sizeof(bool)),
                   calloc(comparison->entry_count + 1, sizeof(Pending)),
                   0};
    Status status = judge.leaders && judge.peer_counts && judge.readings && judge.peers &&
                            judge.baselines && judge.scratch && judge.timed && judge.failed &&
                            judge.pending
                        ? judge_all(&judge, error)
                        : FAIL_MEMORY(error);
    free(judge.leaders);
    free(judge.peer_counts);
    free(judge.readings);
    free(judge.peers);
    free(judge.baselines);
    free(judge.scratch);
    free(judge.timed);
    free(judge.failed);
    free(judge.pending);
    return status;
}

/* Which kernel shape won a probe varies from node to node, and says nothing of their health. */
bool difference_counts(const Differences *differences, const Difference *difference) {
    ChangeVerdict verdict = difference->judgement.verdict;
    return verdict == VERDICT_BETTER || verdict == VERDICT_WORSE || verdict == VERDICT_FAILED ||
           (verdict == VERDICT_CHANGED && !differences->question.crowd);
}
