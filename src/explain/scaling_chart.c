#include "explain/scaling_chart.h"

#include "render/findings.h"

#include "analysis/scaling.h"

#include <math.h>

size_t scaling_last_paying(const ScalingPoint *points, size_t count) {
    size_t last = 0;
    for (size_t i = 0; i < count; i++)
        if (points[i].efficiency >= SCALING_PAYS)
            last = i;
    return last;
}

static double time_of(const ScalingPoint *point) {
    return isnan(point->measured) ? point->predicted : point->measured;
}

static void add_parts(Chart *chart, const ScalingCurve *curve) {
    const ScalingPoint *end = curve->points + curve->count;
    size_t paying = scaling_last_paying(curve->points, curve->count);
    chart_layer(chart, LAYER_GUIDE, INK_MUTED, "perfect scaling");
    for (const ScalingPoint *point = curve->points; point < end; point++)
        chart_point(chart, point->ranks, time_of(point) * point->efficiency);
    chart_layer(chart, LAYER_LINE, INK_ORANGE, "network");
    for (const ScalingPoint *point = curve->points; point < end; point++)
        chart_point(chart, point->ranks, point->network);
    if (paying + 1 < curve->count)
        chart_rule(chart, curve->points[paying].ranks, "pays up to %s",
                   say_ranks(curve->points[paying].ranks).text);
}

void scaling_chart_add(Chart *chart, const ScalingCurve *curve, size_t index) {
    const ScalingPoint *first = curve->points, *end = first + curve->count;
    Chart *below = chart->below ? chart->below : chart_add_panel(chart);
    Ink ink = INK_SERIES + (Ink)index;
    bool measured = !isnan(first->measured);
    if (!below)
        return;
    chart->x = below->x = chart_axis("ranks", UNIT_COUNT);
    chart->y = chart_axis("time", UNIT_SECONDS);
    below->y = (Axis){.title = "efficiency", .linear = true, .percent = true, .reaches = 1};
    chart_layer(chart, LAYER_BAND, ink, NULL);
    for (const ScalingPoint *point = first; point < end; point++)
        chart_span(chart, point->ranks, point->low, point->high);
    chart_layer(chart, LAYER_LINE, ink, curve->name ? curve->name : curve->prediction);
    for (const ScalingPoint *point = first; point < end; point++)
        chart_point(chart, point->ranks, point->predicted);
    if (measured || curve->count == 1) {
        chart_layer(chart, LAYER_POINTS, ink,
                    !measured     ? NULL
                    : curve->name ? curve->name
                                  : "measured");
        for (const ScalingPoint *point = first; point < end; point++)
            chart_point(chart, point->ranks, time_of(point));
    }
    chart_layer(below, measured || curve->count == 1 ? LAYER_POINTS : LAYER_LINE, ink, NULL);
    for (const ScalingPoint *point = first; point < end; point++)
        chart_point(below, point->ranks, point->efficiency);
    if (!curve->name)
        add_parts(chart, curve);
}
