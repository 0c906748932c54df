#include "explain/compare/chart.h"

#include <math.h>

static Ink ink_of(ChangeVerdict verdict) {
    static const Ink inks[VERDICT_COUNT] = {
        [VERDICT_SAME] = INK_MUTED,    [VERDICT_BETTER] = INK_SERIES,  [VERDICT_WORSE] = INK_FAULT,
        [VERDICT_CHANGED] = INK_BROWN, [VERDICT_UNCLEAR] = INK_INDIGO, [VERDICT_FAILED] = INK_DARK,
        [VERDICT_MISSING] = INK_MUTED, [VERDICT_NEW] = INK_MUTED};
    return inks[verdict];
}

/* Rings the times with this verdict; one that is absent has its ring on the baseline's. */
static void draw_rings(const Differences *differences, ChangeVerdict verdict, Reason reason,
                       Ink ink, Chart *chart) {
    bool started = false;
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->items[i];
        if (difference->judgement.verdict != verdict || difference->judgement.reason != reason)
            continue;
        double seconds = isnan(difference->value) ? difference->baseline : difference->value;
        if (!started) {
            chart_layer(chart, LAYER_FLAGGED, ink, difference_verdict(difference).text);
            /* Thin rings are hard to tell apart by colour alone. */
            chart_note(chart, difference->n, seconds, ink, "%s",
                       difference_verdict(difference).text);
        }
        started = true;
        chart_point(chart, difference->n, seconds);
    }
}

static void draw_times(const Comparison *comparison, const Differences *differences, Chart *chart) {
    static const Ink doubts[REASON_COUNT] = {[REASON_NOISE] = INK_INDIGO,
                                             [REASON_ROUNDING] = INK_GREEN,
                                             [REASON_NO_REPEATS] = INK_PINK,
                                             [REASON_MISSING] = INK_BROWN};
    chart->x = chart_axis("size n", UNIT_COUNT);
    chart->y = chart_axis("time per operation", UNIT_SECONDS);
    size_t series_count = comparison->topic_count;
    size_t lines = comparison->member_count * series_count;
    for (size_t line = 0; line < lines; line++) {
        size_t member = line % comparison->member_count, topic = line / comparison->member_count;
        char name[CHART_NAME_SIZE];
        string_format(name, sizeof name, "%s%s%s", comparison->members[member].file,
                      series_count > 1 ? ": " : "",
                      series_count > 1 ? comparison->topics[topic].name : "");
        for (LayerKind kind = LAYER_LINE; kind <= LAYER_POINTS; kind++) {
            chart_layer(chart, kind, INK_SERIES + (Ink)line, kind == LAYER_POINTS ? name : NULL);
            for (size_t i = 0; i < comparison->entry_count; i++) {
                const Entry *entry = &comparison->entries[i];
                if (entry->member == member && entry->topic == topic && !entry->failed)
                    chart_point(chart, entry->n, entry->reading.value);
            }
        }
    }
    draw_rings(differences, VERDICT_FAILED, REASON_NONE, ink_of(VERDICT_FAILED), chart);
    draw_rings(differences, VERDICT_FAILED, REASON_MISSING, ink_of(VERDICT_MISSING), chart);
    draw_rings(differences, VERDICT_WORSE, REASON_NONE, ink_of(VERDICT_WORSE), chart);
    draw_rings(differences, VERDICT_WORSE, REASON_SERIES, ink_of(VERDICT_WORSE), chart);
    for (Reason reason = REASON_NOISE; reason < REASON_COUNT; reason++)
        draw_rings(differences, VERDICT_UNCLEAR, reason, doubts[reason], chart);
}

/* What has no ratio has no bar, and is listed in `barless`. */
static void draw_change(const Comparison *comparison, const Difference *difference, Text *barless,
                        Chart *chart) {
    const size_t most_listed_bytes = 120;
    double ratio = 1 + difference->judgement.change;
    Text name = {0};
    if (comparison->member_count > 2)
        text_printf(&name, "%s: ", path_name(comparison->members[difference->member].file));
    difference_name(comparison, difference, &name);
    if (isfinite(ratio))
        chart_bar(chart, text_string(&name), ratio, ink_of(difference->judgement.verdict),
                  difference_verdict(difference).text);
    else if (barless->length < most_listed_bytes)
        text_printf(barless, "%s%s: %s", barless->length > 0 ? "; " : "", text_string(&name),
                    difference_verdict(difference).text);
    else if (!string_ends_with(text_string(barless), "; and more"))
        text_add(barless, "; and more");
    chart->failed |= name.failed || barless->failed;
    text_free(&name);
}

/* The changes that count, the worst member's first, and then what is unclear; or if there is
 * neither, all the figures of the first member judged. */
static void draw_changes(const Comparison *comparison, const Differences *differences,
                         const VerdictTally *ranked, Chart *chart) {
    bool crowd = differences->question.crowd;
    const Difference *items = differences->items, *end = items + differences->count;
    chart->x = chart_axis(crowd ? "as a share of the median" : "as a share of the first file's",
                          UNIT_COUNT);
    chart->x.linear = chart->x.percent = true;
    Text barless = {0};
    for (size_t rank = 0; rank < comparison->member_count && rank < CHART_MAX_BARS; rank++)
        for (const Difference *item = items; item < end; item++)
            if (item->member == ranked[rank].member && difference_counts(differences, item))
                draw_change(comparison, item, &barless, chart);
    for (const Difference *item = items; item < end; item++)
        if (item->judgement.verdict == VERDICT_UNCLEAR)
            draw_change(comparison, item, &barless, chart);
    bool drawn = chart->bar_count > 0;
    for (const Difference *item = items; item < end && !drawn; item++)
        if (item->member == !crowd && isfinite(item->judgement.change))
            draw_change(comparison, item, &barless, chart);
    chart_subtitle(chart, "%s", text_string(&barless));
    text_free(&barless);
}

void comparison_draw(const Comparison *comparison, const Differences *differences,
                     const VerdictTally *ranked, Chart *chart) {
    bool as_lines = comparison->kind == OF_TIMINGS && !differences->question.crowd &&
                    comparison->member_count * comparison->topic_count <= CHART_SERIES_INKS;
    for (size_t i = 0; i < differences->count; i++)
        as_lines &= !isnan(differences->items[i].n);
    if (as_lines)
        draw_times(comparison, differences, chart);
    else
        draw_changes(comparison, differences, ranked, chart);
}
