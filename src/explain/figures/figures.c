/* The figures of a sweep over sizes. */
#include "explain/figures/figures.h"

#include "analysis/search/search.h"
#include "explain/figures/parts.h"
#include "explain/figures/roofline.h"
#include "explain/phrases.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_FLAG_NOTES = 6, MOST_BANDS = 3, SHORTEST_STRETCH = 3 };

/* A stretch narrower than this part of the axis joins the regime before it. */
#define NARROWEST_REGIME 0.015

/* The size between two points at which one cause's share passes another's. */
static double crossing(const PlotPoint *from, const PlotPoint *to, Cause before, Cause after) {
    double lead =
        (from->split.seconds[before] - from->split.seconds[after]) / split_total(&from->split);
    double lag = (to->split.seconds[after] - to->split.seconds[before]) / split_total(&to->split);
    return from->n * pow(to->n / from->n, lead + lag > 0 ? lead / (lead + lag) : 0.5);
}

static void extend_regimes(Chart *chart, double end, Cause cause, double narrowest) {
    Mark *last = chart->mark_count > 0 ? &chart->marks[chart->mark_count - 1] : NULL;
    if (last && last->kind != MARK_REGIME)
        last = NULL;
    if (last && (last->ink == (Ink)cause || end / last->x_end < narrowest))
        last->x_end = end;
    else
        chart_regime(chart, last ? last->x_end : 0, end, (Ink)cause, cause_names[cause]);
}

/* The largest share, but a stated floor decides between the fixed ones and the others. */
static Cause regime_at(const PlotSeries *series, const PlotPoint *point) {
    Split split = point->split;
    for (Cause cause = 0; series->floor_stated && cause < CAUSE_COUNT; cause++)
        if ((cause <= CAUSE_LATENCY) != (point->n <= series->floor_end))
            split.seconds[cause] = -1;
    Cause cause = split_limiter(&split);
    return cause <= CAUSE_LATENCY || split.seconds[cause] > 0 ? cause : CAUSE_COUNT;
}

static void add_regimes(const PlotSeries *series, Chart *chart) {
    const PlotPoint *before = NULL;
    double narrowest = 1;
    for (const PlotPoint *point = series->curve; point != series->curve + series->curve_count;
         point++) {
        Cause cause = regime_at(series, point), was = before ? regime_at(series, before) : cause;
        if (!plot_has_split(point) || cause == CAUSE_COUNT)
            continue;
        bool leaves_floor = series->floor_stated && was <= CAUSE_LATENCY && cause > CAUSE_LATENCY;
        if (!before)
            narrowest = pow(series->curve[series->curve_count - 1].n / point->n, NARROWEST_REGIME);
        else if (was != cause)
            extend_regimes(chart,
                           leaves_floor ? series->floor_end : crossing(before, point, was, cause),
                           was, narrowest);
        before = point;
    }
    if (before)
        extend_regimes(chart, INFINITY, regime_at(series, before), narrowest);
}

/* What the y axis shows. */
typedef enum { MEASURE_TIME, MEASURE_BANDWIDTH, MEASURE_FLOP_RATE } Measure;

static double measure_of(Measure measure, double seconds, double bytes, double flops) {
    double value = measure == MEASURE_TIME
                       ? seconds
                       : (measure == MEASURE_BANDWIDTH ? bytes : flops) / seconds;
    return value > 0 && isfinite(value) ? value : NAN;
}

static double point_value(Measure measure, const PlotPoint *point, double seconds) {
    return measure_of(measure, seconds, point->bytes, point->flops);
}

static double run_value(Measure measure, const PlotRun *run) {
    return measure_of(measure, run->seconds, run->bytes, run->flops);
}

static void add_curve(const PlotSeries *series, Measure measure, Ink ink, const char *name,
                      Chart *chart) {
    chart_layer(chart, LAYER_LINE, ink, name);
    for (const PlotPoint *at = series->curve; at != series->curve + series->curve_count; at++)
        chart_point(chart, at->n, point_value(measure, at, at->seconds));
}

static void add_band(const PlotSeries *series, Measure measure, Ink ink, const char *name,
                     Chart *chart) {
    chart_layer(chart, LAYER_BAND, ink, name);
    for (size_t i = 0; i < series->curve_count && series->basis != BASIS_BOUND; i++) {
        const PlotPoint *at = &series->curve[i];
        double one = point_value(measure, at, at->low), other = point_value(measure, at, at->high);
        if (at->low > 0 && at->high > at->low)
            chart_span(chart, at->n, fmin(one, other), fmax(one, other));
    }
}

static void add_runs(const PlotSeries *series, Measure measure, Ink ink, const char *name,
                     Chart *chart) {
    chart_layer(chart, LAYER_POINTS, ink, name);
    for (size_t i = 0; i < series->run_count; i++)
        chart_point(chart, series->runs[i].n, run_value(measure, &series->runs[i]));
}

/* The roof gets a figure only where it is certain to be the memory's, at every size. */
static void add_roof(const PlotSeries *series, Measure measure, Chart *chart) {
    if (series->curve_count < 2)
        return;
    const PlotPoint *first = series->curve, *last = first + series->curve_count - 1;
    double rate = last->bytes / last->roof_seconds;
    char name[CHART_NAME_SIZE] = "roofline bound";
    if (split_limiter(&last->split) == CAUSE_MEMORY &&
        fabs(first->bytes / first->roof_seconds / rate - 1) < 1e-3)
        string_format(name, sizeof name, "memory roof%s, %s", roofline_mix_name(series->mix),
                      quantity_format(rate, UNIT_BYTES_PER_SECOND).text);
    chart_layer(chart, LAYER_GUIDE, INK_MUTED, name);
    for (const PlotPoint *at = first; at <= last; at++)
        chart_point(chart, at->n, point_value(measure, at, at->roof_seconds));
    if (measure != MEASURE_TIME)
        chart->y.reaches = point_value(measure, last, last->roof_seconds);
}

static bool is_flagged(const PlotRun *run) {
    return run->flag && *run->flag;
}

/* A stretch of runs with the same flag is named once, at its middle. */
static void name_flags(const PlotSeries *series, Measure measure, size_t *notes, Chart *chart) {
    const PlotRun *runs = series->runs;
    for (size_t first = 0, end = 1; first < series->run_count; first = end++) {
        if (!is_flagged(&runs[first]))
            continue;
        while (end < series->run_count && is_flagged(&runs[end]) &&
               strcmp(runs[end].flag, runs[first].flag) == 0)
            end++;
        if (end - first < SHORTEST_STRETCH)
            end = first + 1;
        const PlotRun *run = &runs[(first + end) / 2];
        if (++*notes > MOST_FLAG_NOTES)
            return;
        if (end - first == 1)
            chart_note(
                chart, run->n, run_value(measure, run), INK_FAULT, "%s at %s", run->flag,
                (run->n < 1e6 ? count_format(run->n) : quantity_format(run->n, UNIT_COUNT)).text);
        else
            chart_note(chart, run->n, run_value(measure, run), INK_FAULT, "%s", run->flag);
    }
}

static void add_flags(const Plot *plot, Measure measure, Chart *chart) {
    size_t notes = 0;
    chart_layer(chart, LAYER_FLAGGED, INK_FAULT, "flagged");
    for (const PlotSeries *series = plot->series; series != plot->series + plot_drawn_count(plot);
         series++) {
        for (size_t i = 0; i < series->run_count; i++)
            if (is_flagged(&series->runs[i]))
                chart_point(chart, series->runs[i].n, run_value(measure, &series->runs[i]));
        if (plot->count <= MOST_BANDS)
            name_flags(series, measure, &notes, chart);
    }
}

static void add_series(const Plot *plot, Measure measure, Chart *chart) {
    const PlotSeries *series = plot->series;
    if (plot->count == 1) {
        add_regimes(series, chart);
        add_runs(series, measure, INK_DARK, "measured", chart);
        add_curve(series, measure, INK_SERIES,
                  measure != MEASURE_TIME && series->basis == BASIS_BOUND
                      ? "at most"
                      : say_basis(series->basis, series->fitted),
                  chart);
        add_band(series, measure, INK_SERIES,
                 series->basis == BASIS_PROBED && !series->fitted ? "90% interval" : "interval",
                 chart);
        add_roof(series, measure, chart);
    }
    Basis basis = BASIS_PROBED;
    bool has_runs = false, has_curves = false, fitted = false;
    for (size_t i = 0; i < plot_drawn_count(plot) && plot->count > 1; i++) {
        Ink ink = INK_SERIES + (Ink)i;
        char name[CHART_NAME_SIZE];
        string_format(name, sizeof name,
                      series[i].basis >= BASIS_ESTIMATED && series[i].run_count == 0 ? "%.140s (%s)"
                                                                                     : "%s",
                      plot_series_name(plot, i), say_basis(series[i].basis, false));
        add_runs(&series[i], measure, ink, name, chart);
        add_curve(&series[i], measure, ink, name, chart);
        basis = series[i].basis > basis ? series[i].basis : basis;
        if (plot->count <= MOST_BANDS)
            add_band(&series[i], measure, ink, NULL, chart);
        has_runs |= series[i].run_count > 0;
        has_curves |= series[i].curve_count > 0;
        fitted |= series[i].fitted;
    }
    if (has_runs && has_curves)
        chart_subtitle(chart, "%s%sPoints are measured, lines %s.", chart->subtitle,
                       !*chart->subtitle                        ? ""
                       : string_ends_with(chart->subtitle, ".") ? " "
                                                                : ". ",
                       basis == BASIS_BOUND ? "lower bounds" : say_basis(basis, fitted));
    add_flags(plot, measure, chart);
}

/* NaN outside the series' sizes. */
static double seconds_at(const PlotSeries *series, double n) {
    for (size_t i = plot_sample_count(series); i-- > 0;) {
        PlotRun below = plot_sample(series, i);
        if (below.n <= n && below.too_fast)
            break;
        if (below.n == n)
            return below.seconds;
        if (below.n > n)
            continue;
        if (i + 1 == plot_sample_count(series))
            break;
        PlotRun above = plot_sample(series, i + 1);
        return below.seconds *
               pow(above.seconds / below.seconds, log(n / below.n) / log(above.n / below.n));
    }
    return NAN;
}

static void title_race(const Plot *plot, Chart *chart) {
    double n = INFINITY, best = INFINITY, second = INFINITY;
    size_t winner = 0;
    chart_title(chart, "Time of %s against size", plot_subject(plot));
    for (size_t i = 0; i < plot_drawn_count(plot); i++) {
        size_t count = plot_sample_count(&plot->series[i]);
        n = count > 0 ? fmin(n, plot_sample(&plot->series[i], count - 1).n) : n;
    }
    for (size_t i = 0; i < plot_drawn_count(plot); i++) {
        double seconds = seconds_at(&plot->series[i], n);
        if (!(seconds > 0))
            return;
        second = fmin(second, fmax(best, seconds));
        winner = seconds < best ? i : winner;
        best = fmin(best, seconds);
    }
    if (isfinite(second) && second > SEARCH_TIE * best)
        chart_title(chart, "At size %s, %s is %g× as fast as the %s",
                    quantity_format(n, UNIT_COUNT).text, plot_series_name(plot, winner),
                    number_round(second / best, 2), plot->count > 2 ? "next" : "other");
}

/* From the regimes, which are the chart's first marks. */
static void title_regimes(const PlotSeries *series, const char *subject, Chart *chart) {
    size_t count = 0;
    while (count < chart->mark_count && chart->marks[count].kind == MARK_REGIME)
        count++;
    if (count == 0)
        return;
    const Mark *first = chart->marks, *last = first + count - 1;
    const Mark *floor = first;
    while (floor < last && floor->ink <= CAUSE_LATENCY && floor[1].ink <= CAUSE_LATENCY)
        floor++;
    const char *name = floor > first ? "overhead or latency" : first->text;
    Label end = series->floor_stated && first->ink <= CAUSE_LATENCY
                    ? say_about(floor->x_end)
                    : quantity_format(number_round(floor->x_end, 2), UNIT_COUNT);
    if (floor == last)
        chart_title(chart, "%s dominates %s at every size shown", name, subject);
    else if (first->ink == last->ink)
        chart_title(chart, "%s dominates %s up to about %s", name, subject, end.text);
    else
        chart_title(chart, "%s dominates %s up to about %s, and %s %s", name, subject, end.text,
                    last->text, floor + 1 == last ? "above" : "at the largest sizes");
    chart->title[0] = (char)toupper((unsigned char)chart->title[0]);
}

static void note_floor(const PlotSeries *series, Chart *chart) {
    const PlotPoint *first = series->curve, *flat = first;
    if (series->curve_count < 2 || !(first->split.seconds[CAUSE_OVERHEAD] > 0.8 * first->seconds))
        return;
    while (flat + 1 < first + series->curve_count && flat[1].seconds < 1.1 * first->seconds)
        flat++;
    if (flat->n > 3 * first->n)
        chart_note(chart, sqrt(first->n * flat->n), first->seconds, INK_DARK, "%s floor, %s",
                   series->basis == BASIS_BOUND ? "least"
                                                : say_basis(series->basis, series->fitted),
                   quantity_format(number_round(first->seconds, 2), UNIT_SECONDS).text);
}

static void note_cache(const PlotSeries *series, Chart *chart) {
    for (size_t i = series->curve_count; i-- > 1;) {
        const PlotPoint *from = &series->curve[i - 1], *to = from + 1;
        const double *before = from->split.seconds, *after = to->split.seconds;
        if (before[CAUSE_CACHE] <= before[CAUSE_MEMORY] ||
            after[CAUSE_CACHE] >= after[CAUSE_MEMORY])
            continue;
        if (before[CAUSE_CACHE] > 0.1 * from->seconds)
            chart_note(chart, sqrt(from->n * to->n), sqrt(from->seconds * to->seconds), INK_DARK,
                       "leaves the cache");
        return;
    }
}

void figure_time(const Plot *plot, Chart *chart) {
    plot_start(plot, chart, plot->time_name ? plot->time_name : "time per operation", UNIT_SECONDS);
    add_series(plot, MEASURE_TIME, chart);
    title_race(plot, chart);
    if (plot->count != 1)
        return;
    title_regimes(plot->series, plot_subject(plot), chart);
    note_floor(plot->series, chart);
    note_cache(plot->series, chart);
}

static Measure choose_rate(const Plot *plot) {
    const PlotSeries *series = plot->series;
    if (plot->count == 0 || plot_sample_count(series) == 0)
        return MEASURE_BANDWIDTH;
    PlotRun last = plot_sample(series, plot_sample_count(series) - 1);
    bool computes = series->curve_count > 0 &&
                    split_limiter(&series->curve[series->curve_count - 1].split) == CAUSE_COMPUTE;
    return last.flops > 0 && (computes || !(last.bytes > 0)) ? MEASURE_FLOP_RATE
                                                             : MEASURE_BANDWIDTH;
}

void figure_rate(const Plot *plot, Chart *chart) {
    Measure measure = choose_rate(plot);
    if (measure == MEASURE_BANDWIDTH)
        plot_start(plot, chart, "counted bytes over time", UNIT_BYTES_PER_SECOND);
    else
        plot_start(plot, chart, "counted flops over time", UNIT_FLOPS_PER_SECOND);
    add_series(plot, measure, chart);
    chart_title(chart, "The rate that the times of %s imply", plot_subject(plot));
    double best = 0, least_best = INFINITY;
    for (size_t i = 0; i < plot_drawn_count(plot); i++) {
        const PlotSeries *series = &plot->series[i];
        double own = 0;
        for (size_t k = 0; k < plot_sample_count(series); k++) {
            PlotRun run = plot_sample(series, k);
            if (!run.too_fast)
                own = fmax(own, run_value(measure, &run));
        }
        least_best = fmin(least_best, own);
        if (own <= best)
            continue;
        best = own;
        chart_title(chart, "%s %s %s at best", plot_series_name(plot, i),
                    series->run_count > 0 ? "reaches" : "should reach",
                    quantity_format(best, chart->y.unit).text);
    }
    /* From zero, the height of a point is its share of the roof; but that flattens a series that
     * stays far below the others, or below the roof. */
    chart->y.linear = fmax(best, chart->y.reaches) < 10 * least_best;
}
