/* The figures of a profile. */
#include "explain/figures/parts.h"
#include "explain/figures/roofline.h"

#include <math.h>

Curve figure_cache_levels(const Profile *profile) {
    Curve levels = profile->curves[CURVE_LEVELS];
    CurvePoint stated = {profile_value(profile, METRIC_CACHE_SIZE),
                         profile_stated(profile, METRIC_CACHE_BANDWIDTH), 0};
    if (levels.typical)
        levels = (Curve){0};
    if (levels.count == 0 && stated.at > 0 && stated.value > 0)
        curve_add(&levels, stated);
    return levels;
}

static bool add_mixes(const Profile *profile, Chart *chart) {
    static const char *const names[MIX_COUNT] = {"read", "write", "copy", "triad", "update"};
    bool any = false;
    for (int mix = 0; mix < MIX_COUNT; mix++) {
        const Curve *curve = &profile->curves[mix];
        for (LayerKind kind = LAYER_LINE; kind <= LAYER_POINTS; kind++) {
            chart_layer(chart, kind, INK_SERIES + mix, names[mix]);
            for (size_t i = 0; i < curve->count; i++)
                chart_point(chart, curve->points[i].at, curve->points[i].value);
        }
        any |= curve->count > 0;
    }
    return any;
}

static void add_steps(const Curve *levels, double memory, Chart *chart) {
    chart_layer(chart, LAYER_LINE, INK_SERIES, "stated figures; no curve was measured");
    double from = levels->points[0].at / 100;
    for (size_t i = 0; i < levels->count; i++) {
        chart_point(chart, from, levels->points[i].value);
        from = levels->points[i].at;
        chart_point(chart, from, levels->points[i].value);
    }
    chart_point(chart, from, memory);
    chart_point(chart, 100 * from, memory);
}

void figure_bandwidth(const Profile *profile, Chart *chart) {
    Curve levels = figure_cache_levels(profile);
    double memory = profile_stated(profile, METRIC_BANDWIDTH);
    chart->x = chart_axis("working set", UNIT_BYTES);
    chart->y = chart_axis("bandwidth", UNIT_BYTES_PER_SECOND);
    chart->y.linear = true;
    chart_subtitle(chart, "%s", profile_name(profile));
    chart_title(chart, "Bandwidth against working set");
    if (memory > 0)
        chart_title(chart, "Memory gives %s", quantity_format(memory, chart->y.unit).text);
    if (!add_mixes(profile, chart) && levels.count > 0 && memory > 0)
        add_steps(&levels, memory, chart);
    if (levels.count == 0)
        return;
    CurvePoint outer = levels.points[levels.count - 1];
    chart_regime(chart, 0, outer.at, CAUSE_CACHE, cause_names[CAUSE_CACHE]);
    chart_regime(chart, outer.at, INFINITY, CAUSE_MEMORY, cause_names[CAUSE_MEMORY]);
    for (size_t i = 0; i < levels.count; i++)
        chart_rule(chart, levels.points[i].at, "%s",
                   quantity_format(number_round(levels.points[i].at, 2), UNIT_BYTES).text);
    if (memory > 0)
        chart_title(chart, "%s, and %s %s up to about %s", chart->title,
                    levels.count > 1 ? "the last cache" : "cache",
                    quantity_format(outer.value, chart->y.unit).text,
                    quantity_format(number_round(outer.at, 2), UNIT_BYTES).text);
}

/* Takes over the panel. An empty one is kept only while there is nothing else. */
static void append_panel(Chart *chart, Chart *panel) {
    Chart *place = NULL;
    if (chart_is_empty(chart) && (!chart_is_empty(panel) || !*chart->title)) {
        chart_free(chart);
        place = chart;
    } else if (!chart_is_empty(panel)) {
        place = chart_add_panel(chart);
    }
    if (place)
        *place = *panel;
    else
        chart_free(panel);
}

void figure_profile(const Profile *profile, Chart *chart) {
    Chart roofline = {0}, bandwidth = {0};
    figure_roofline(profile, NULL, 0, &roofline);
    figure_bandwidth(profile, &bandwidth);
    append_panel(chart, &roofline);
    append_panel(chart, &bandwidth);
}
