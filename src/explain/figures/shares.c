/* Where the time goes. */
#include "explain/figures/parts.h"
#include "explain/phrases.h"

#include <string.h>

static void add_share(const PlotSeries *series, Cause cause, Chart *chart) {
    bool seen = false;
    for (size_t i = 0; i < series->curve_count; i++)
        seen |=
            series->curve[i].split.seconds[cause] > 0.002 * split_total(&series->curve[i].split);
    chart_layer(chart, LAYER_AREA, (Ink)cause, seen ? cause_names[cause] : NULL);
    for (size_t i = 0; i < series->curve_count && seen; i++) {
        const Split *split = &series->curve[i].split;
        double below = 0, total = split_total(split);
        for (Cause under = 0; under < cause; under++)
            below += split->seconds[under];
        chart_span(chart, series->curve[i].n, below / total,
                   (below + split->seconds[cause]) / total);
    }
}

/* With one size there is nothing to stack along, so each cause gets a bar. */
static void add_share_bars(const PlotPoint *point, Chart *chart) {
    chart->x = chart_axis("", UNIT_SECONDS);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (point->split.seconds[cause] > 0)
            chart_bar(chart, cause_names[cause], point->split.seconds[cause], (Ink)cause, NULL);
}

void figure_shares(const Plot *plot, size_t series, Chart *chart) {
    Plot lone = *plot;
    lone.count = 1;
    plot_start(&lone, chart, "share of the time", UNIT_COUNT);
    if (series >= plot_drawn_count(plot) || plot->series[series].curve_count == 0)
        return;
    const PlotSeries *shown = &plot->series[series];
    const PlotPoint *first = shown->curve, *last = first + shown->curve_count - 1;
    chart->y.linear = chart->y.percent = true;
    chart->y.high = 1;
    for (Cause cause = 0; cause < CAUSE_COUNT && first < last; cause++)
        add_share(shown, cause, chart);
    if (first == last)
        add_share_bars(first, chart);
    if (!plot_has_split(first) || !plot_has_split(last))
        return;
    Cause early = split_limiter(&first->split), late = split_limiter(&last->split);
    Label from = quantity_format(first->n, UNIT_COUNT), to = quantity_format(last->n, UNIT_COUNT);
    if (first < last && strcmp(from.text, to.text) == 0) {
        from = count_format(first->n);
        to = count_format(last->n);
    }
    chart_title(chart, "Where the %s time of %s goes: %.0f%% %s at size %s",
                shown->basis == BASIS_BOUND ? "known" : say_basis(shown->basis, shown->fitted),
                plot_series_name(plot, series),
                100 * first->split.seconds[early] / split_total(&first->split), cause_names[early],
                from.text);
    if (first < last)
        chart_title(chart, "%s, %.0f%% %s at %s", chart->title,
                    100 * last->split.seconds[late] / split_total(&last->split), cause_names[late],
                    to.text);
}
