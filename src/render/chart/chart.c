#include "render/chart/chart.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 2 * CHART_TITLE_SIZE };

#define ELLIPSIS "\xe2\x80\xa6"

/* Keeps only what is printable, and marks a cut, which never falls inside a character. */
static void store(Chart *chart, char *target, size_t size, const char *string) {
    Text text = {0};
    text_add_printable(&text, string ? string : "");
    chart->failed |= text.failed;
    string_copy(target, size, text_string(&text));
    if (text.length >= size) {
        size_t end = size - sizeof ELLIPSIS;
        while (end > 0 && (target[end] & 0xc0) == 0x80)
            end--;
        memcpy(target + end, ELLIPSIS, sizeof ELLIPSIS);
    }
    text_free(&text);
}

void chart_title(Chart *chart, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    store(chart, chart->title, sizeof chart->title, line);
}

void chart_title_from(Chart *chart, const char *summary) {
    size_t length = strcspn(summary, ";\n");
    chart_title(chart, "%.*s", (int)length - (length > 0 && summary[length - 1] == '.'), summary);
}

void chart_subtitle(Chart *chart, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    store(chart, chart->subtitle, sizeof chart->subtitle, line);
}

Axis chart_axis(const char *title, Unit unit) {
    Axis axis = {.unit = unit};
    string_copy(axis.title, sizeof axis.title, title);
    return axis;
}

void chart_layer(Chart *chart, LayerKind kind, Ink ink, const char *name) {
    Layer layer = {.kind = kind, .ink = ink};
    store(chart, layer.name, sizeof layer.name, name);
    chart->failed |= !ARRAY_ADD(chart->layers, chart->layer_count, chart->layer_capacity, layer);
}

void chart_span(Chart *chart, double x, double bottom, double top) {
    if (chart->failed || chart->layer_count == 0)
        return;
    Layer *layer = &chart->layers[chart->layer_count - 1];
    ChartPoint point = {x, bottom, top};
    chart->failed |= !ARRAY_ADD(layer->points, layer->count, layer->capacity, point);
}

void chart_point(Chart *chart, double x, double y) {
    chart_span(chart, x, y, y);
}

static void add_labelled(Chart *chart, LayerKind kind, Ink ink, const char *name, double weight) {
    chart_layer(chart, kind, ink, name);
    if (chart->failed)
        return;
    chart->layers[chart->layer_count - 1].labelled = true;
    chart->layers[chart->layer_count - 1].weight = weight;
}

void chart_named_line(Chart *chart, LayerKind kind, Ink ink, const char *name, ChartPoint from,
                      ChartPoint to) {
    add_labelled(chart, kind, ink, name, 0);
    chart_point(chart, from.x, from.y);
    chart_point(chart, to.x, to.y);
}

void chart_disc(Chart *chart, ChartPoint at, double weight, Ink ink, const char *name) {
    add_labelled(chart, LAYER_POINTS, ink, name, fmin(fmax(weight, DBL_MIN), 1));
    chart_point(chart, at.x, at.y);
}

static void add_mark(Chart *chart, Mark mark, const char *text) {
    store(chart, mark.text, sizeof mark.text, text);
    chart->failed |= !ARRAY_ADD(chart->marks, chart->mark_count, chart->mark_capacity, mark);
}

void chart_regime(Chart *chart, double from, double to, Ink ink, const char *name) {
    add_mark(chart, (Mark){.kind = MARK_REGIME, .ink = ink, .x = from, .x_end = to}, name);
}

void chart_rule(Chart *chart, double x, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    add_mark(chart, (Mark){.kind = MARK_RULE, .ink = INK_MUTED, .x = x}, line);
}

void chart_note(Chart *chart, double x, double y, Ink ink, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    add_mark(chart, (Mark){.kind = MARK_NOTE, .ink = ink, .x = x, .y = y}, line);
}

static void add_bar(Chart *chart, const char *name, double from, double value, Ink ink,
                    const char *part) {
    Mark mark = {.kind = MARK_BAR,
                 .ink = ink,
                 .x = from,
                 .x_end = from + (isfinite(value) && value > 0 ? value : 0),
                 .y = (double)(chart->bar_count - 1)};
    store(chart, mark.row, sizeof mark.row, name);
    add_mark(chart, mark, part);
}

void chart_bar(Chart *chart, const char *name, double value, Ink ink, const char *part) {
    if (chart->bar_count == CHART_MAX_BARS) {
        chart->bars_left_out++;
        return;
    }
    chart->bar_count++;
    add_bar(chart, name, 0, value, ink, part);
}

static const Mark *last_bar(const Chart *chart) {
    bool open = chart->bar_count > 0 && chart->bars_left_out == 0 && !chart->failed;
    return open ? &chart->marks[chart->mark_count - 1] : NULL;
}

void chart_bar_part(Chart *chart, double value, Ink ink, const char *part) {
    const Mark *last = last_bar(chart);
    if (last)
        add_bar(chart, last->row, last->x_end, value, ink, part);
}

void chart_bar_interval(Chart *chart, double low, double high) {
    if (!last_bar(chart) || !isfinite(high))
        return;
    chart->marks[chart->mark_count - 1].low = low;
    chart->marks[chart->mark_count - 1].high = high;
}

void chart_bar_span(Chart *chart, double from, double to, Ink ink, const char *part) {
    const Mark *last = last_bar(chart);
    chart->is_timeline = true;
    if (last)
        add_bar(chart, last->row, from, to - from, ink, part);
}

Chart *chart_add_panel(Chart *chart) {
    Chart *last = chart;
    while (last->below)
        last = last->below;
    last->below = calloc(1, sizeof *last);
    chart->failed |= !last->below;
    return last->below;
}

static void free_panel(Chart *chart) {
    for (size_t i = 0; i < chart->layer_count; i++)
        free(chart->layers[i].points);
    free(chart->layers);
    free(chart->marks);
}

void chart_free(Chart *chart) {
    for (Chart *panel = chart->below, *next = NULL; panel; panel = next) {
        next = panel->below;
        free_panel(panel);
        free(panel);
    }
    free_panel(chart);
    *chart = (Chart){0};
}
