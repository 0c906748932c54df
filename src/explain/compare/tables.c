#include "explain/compare/tables.h"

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

static void add_shown(const Comparison *comparison, const Differences *differences, bool all,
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
                                    {NULL, "noise", SHOW_PERCENT},
                                    {NULL, "", SHOW_TEXT}};
    results_init(shown, columns, COUNT_OF(columns));
    shown->name = NULL;
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->items[i];
        const Topic *topic = &comparison->topics[difference->topic];
        /* In a crowd, the unclear rows would bury the outliers. */
        bool unclear = difference->judgement.verdict == VERDICT_UNCLEAR && !crowd;
        if (!all && !unclear && !difference_counts(differences, difference))
            continue;
        results_text(shown, comparison->members[difference->member].file);
        results_text(shown, topic->name);
        results_number(shown, difference->n);
        results_text(shown, topic_format(topic, difference->baseline).text);
        results_text(shown, topic_format(topic, difference->value).text);
        results_number(shown, difference->judgement.change);
        results_number(shown, difference->judgement.noise);
        results_text(shown, difference_verdict(difference).text);
    }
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
    comparison_say(comparison, differences, ranked, all, &tables->rows);
    if (chart)
        comparison_draw(comparison, differences, ranked, chart);
    free(ranked);
    return STATUS_OK;
}
