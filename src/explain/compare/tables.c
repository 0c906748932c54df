#include "explain/compare/tables.h"

#include "explain/compare/brief.h"
#include "explain/compare/chart.h"

#include <math.h>
#include <stdlib.h>

static void add_rows(const Comparison *comparison, const Differences *differences, Results *rows) {
    static const ResultColumn columns[] = {
        {"file", NULL, SHOW_TEXT},         {"device", NULL, SHOW_TEXT},
        {"host", NULL, SHOW_TEXT},         {"metric", NULL, SHOW_TEXT},
        {"n", NULL, SHOW_COUNT},           {"unit", NULL, SHOW_TEXT},
        {"baseline", NULL, SHOW_COUNT},    {"value", NULL, SHOW_COUNT},
        {"change", NULL, SHOW_CHANGE},     {"noise", NULL, SHOW_PERCENT},
        {"verdict", NULL, SHOW_TEXT},      {"reason", NULL, SHOW_TEXT},
        {"change_low", NULL, SHOW_CHANGE}, {"change_high", NULL, SHOW_CHANGE}};
    results_init(rows, columns, COUNT_OF(columns));
    rows->shown = false;
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->items[i];
        const Judgement *judgement = &difference->judgement;
        const Member *member = &comparison->members[difference->member];
        const Topic *topic = &comparison->topics[difference->topic];
        results_text(rows, member->file);
        results_text(rows, member->device);
        results_text(rows, member->host);
        results_text(rows, topic->name);
        results_number(rows, difference->n);
        results_text(rows, unit_symbol(topic->unit));
        results_number(rows, difference->baseline);
        results_number(rows, difference->value);
        results_number(rows, judgement->change);
        results_number(rows, judgement->noise);
        results_text(rows, verdict_names[judgement->verdict]);
        results_text(rows, reason_names[judgement->reason]);
        results_number(rows, judgement->low);
        results_number(rows, judgement->high);
    }
}

static void start_shown(const Comparison *comparison, const Differences *differences, bool noise,
                        Results *shown) {
    bool timings = comparison->kind == OF_TIMINGS, pair = comparison->member_count == 2;
    bool crowd = differences->question.crowd, sizes = false;
    for (size_t i = 0; i < differences->count; i++)
        sizes |= !isnan(differences->items[i].n);
    const ResultColumn columns[] = {{NULL, pair ? NULL : "file", SHOW_TEXT},
                                    {NULL,
                                     !timings                      ? "figure"
                                     : comparison->topic_count > 1 ? "series"
                                                                   : NULL,
                                     SHOW_TEXT},
                                    {NULL, sizes ? "n" : NULL, SHOW_COUNT},
                                    {NULL, crowd ? "median" : "first", SHOW_COUNT},
                                    {NULL, pair ? "second" : "this", SHOW_COUNT},
                                    {NULL, "change", SHOW_CHANGE},
                                    {NULL, noise ? "noise" : NULL, SHOW_PERCENT},
                                    {NULL, "", SHOW_TEXT}};
    results_init(shown, columns, COUNT_OF(columns));
    shown->name = NULL;
}

static bool is_shown(const Differences *differences, const Difference *difference) {
    /* In a crowd, the unclear rows would bury the outliers. */
    return (difference->judgement.verdict == VERDICT_UNCLEAR && !differences->question.crowd) ||
           difference_counts(differences, difference);
}

static void add_shown_row(const Comparison *comparison, const Difference *difference,
                          Results *shown) {
    const Topic *topic = &comparison->topics[difference->topic];
    results_text(shown, comparison->members[difference->member].file);
    results_text(shown, topic->name);
    results_number(shown, difference->n);
    results_text(shown, topic_format(topic, difference->baseline).text);
    results_text(shown, topic_format(topic, difference->value).text);
    results_number(shown, difference->judgement.change);
    results_number(shown, difference->judgement.noise);
    results_text(shown, difference_verdict(difference).text);
}

static void add_shown(const Comparison *comparison, const Differences *differences, bool all,
                      Results *shown) {
    start_shown(comparison, differences, true, shown);
    for (size_t i = 0; i < differences->count; i++)
        if (all || is_shown(differences, &differences->items[i]))
            add_shown_row(comparison, &differences->items[i], shown);
}

static int by_gravity(const void *left, const void *right) {
    return difference_outranks(right, left) - difference_outranks(left, right);
}

/* The rows of a pair of files, the gravest first. */
static void add_brief_pair(const Comparison *comparison, const Differences *differences,
                           Results *brief) {
    Difference *sorted = calloc(differences->count + 1, sizeof *sorted);
    size_t count = 0;
    start_shown(comparison, differences, false, brief);
    brief->whole = false;
    if (!sorted) {
        brief->strings.failed = true;
        return;
    }
    for (size_t i = 0; i < differences->count; i++)
        if (is_shown(differences, &differences->items[i]))
            sorted[count++] = differences->items[i];
    qsort(sorted, count, sizeof *sorted, by_gravity);
    for (size_t i = 0; i < count; i++)
        add_shown_row(comparison, &sorted[i], brief);
    free(sorted);
}

static void add_outliers(const Comparison *comparison, const VerdictTally *ranked, Results *table) {
    static const ResultColumn columns[] = {
        {"file", NULL, SHOW_TEXT},   {"device", NULL, SHOW_TEXT},   {"host", NULL, SHOW_TEXT},
        {"metric", NULL, SHOW_TEXT}, {"change", NULL, SHOW_CHANGE}, {"worse", NULL, SHOW_COUNT},
        {"better", NULL, SHOW_COUNT}};
    results_init(table, columns, COUNT_OF(columns));
    table->name = "outliers";
    table->shown = false;
    for (size_t i = 0; i < comparison->member_count && ranked[i].chief; i++) {
        const Member *member = &comparison->members[ranked[i].member];
        results_text(table, member->file);
        results_text(table, member->device);
        results_text(table, member->host);
        results_text(table, comparison->topics[ranked[i].chief->topic].name);
        results_number(table, ranked[i].chief->judgement.change);
        results_number(table, (double)ranked[i].verdicts[VERDICT_WORSE]);
        results_number(table, (double)ranked[i].verdicts[VERDICT_BETTER]);
    }
}

Status comparison_describe(const Comparison *comparison, const Differences *differences, bool all,
                           ComparisonTables *tables, Chart *chart, Error *error) {
    VerdictTally *ranked = comparison_tally(comparison, differences);
    if (!ranked)
        return FAIL_MEMORY(error);
    add_rows(comparison, differences, &tables->rows);
    add_shown(comparison, differences, all, &tables->shown);
    tables->rows.next = &tables->shown;
    if (differences->question.crowd) {
        add_outliers(comparison, ranked, &tables->outliers);
        tables->shown.next = &tables->outliers;
    }
    if (!all && comparison->member_count == 2)
        add_brief_pair(comparison, differences, &tables->brief);
    else if (!all)
        comparison_list_members(comparison, differences, ranked, &tables->brief);
    tables->rows.brief = all ? NULL : &tables->brief;
    comparison_say(comparison, differences, ranked, all, &tables->rows);
    if (chart)
        comparison_draw(comparison, differences, ranked, chart);
    free(ranked);
    return STATUS_OK;
}
