#include "render/chart/layout.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double width, plot_height, margin, font, title_font;
} Paper;

static const Paper wide_paper = {860, 380, 20, 14, 19}, narrow_paper = {360, 270, 4, 12, 15};

/* Bold letters are wider. */
#define BOLD 1.08
#define TALL 1.3

Spot layout_spot(const ChartLayout *layout, double x, double y) {
    Box plot = layout->plot;
    return (Spot){plot.left + range_place(layout->view.x, x) * (plot.right - plot.left),
                  plot.bottom - range_place(layout->view.y, y) * (plot.bottom - plot.top)};
}

static double bar_height(const ChartLayout *layout) {
    return (layout->view.chart->is_timeline ? 2 : 1.25) * layout->font;
}

/* A bar's name has a line of its own above it, where there is room for a long one. */
static double bar_pitch(const ChartLayout *layout) {
    return bar_height(layout) + 1.95 * layout->font;
}

Box layout_mark_box(const ChartLayout *layout, const Mark *mark) {
    Range range = layout->view.x;
    Box box = layout->plot;
    box.left = layout_spot(layout, range_clamp(range, mark->x), 1).x;
    box.right = layout_spot(layout, range_clamp(range, mark->x_end), 1).x;
    if (mark->kind == MARK_BAR) {
        box.top += mark->y * bar_pitch(layout) + 1.4 * layout->font;
        box.bottom = box.top + bar_height(layout);
    }
    return box;
}

Box layout_interval_box(const ChartLayout *layout, const Mark *mark) {
    Mark interval = *mark;
    interval.x = mark->low;
    interval.x_end = fmax(mark->high, mark->x_end);
    return layout_mark_box(layout, &interval);
}

Box layout_caption_box(const ChartLayout *layout, const Caption *caption) {
    double size = caption->is_title ? layout->title_font : layout->font;
    double width = lettering_width(caption->line.text, caption->is_title ? BOLD * size : size);
    double left = caption->at.x - width * (double)caption->align / 2;
    return (Box){left, caption->at.y - 0.55 * size, left + width, caption->at.y + 0.55 * size};
}

Spot layout_caption_spot(const Caption *caption, Spot level) {
    double along = level.x - caption->at.x, down = level.y - caption->at.y;
    return (Spot){caption->at.x + along * cos(caption->angle) + down * sin(caption->angle),
                  caption->at.y - along * sin(caption->angle) + down * cos(caption->angle)};
}

double layout_point_scale(const ChartLayout *layout, const Layer *layer) {
    if (layer->weight > 0)
        return (1.2 + 2.8 * sqrt(layer->weight)) * layout->font / wide_paper.font;
    return (double)layer->count > layout->width / 6 ? 0.65 : 1;
}

void layout_add(ChartLayout *layout, const Caption *caption) {
    layout->failed |=
        !ARRAY_ADD(layout->captions, layout->caption_count, layout->caption_capacity, *caption);
}

static void add_text(ChartLayout *layout, const char *text, double room, Spot at, Align align,
                     Ink ink) {
    Caption caption = {
        .line = lettering_shorten(text, layout->font, room), .at = at, .align = align, .ink = ink};
    if (*text)
        layout_add(layout, &caption);
}

/* This and the next two lay out downwards from layout->height, and add to it. */
static void add_paragraph(ChartLayout *layout, const Paper *paper, const char *text,
                          bool is_title) {
    double size = is_title ? paper->title_font : paper->font;
    while (*text) {
        Caption caption = {.line = lettering_wrap(&text, is_title ? BOLD * size : size,
                                                  0.97 * (paper->width - 2 * paper->margin)),
                           .at = {paper->margin, layout->height + 0.65 * size},
                           .ink = is_title ? INK_DARK : INK_MUTED,
                           .is_title = is_title};
        layout_add(layout, &caption);
        layout->height += 1.3 * size;
    }
    layout->height += 4;
}

/* The keys from `first` on. */
static void add_legend(ChartLayout *layout, const Paper *paper, size_t first) {
    double sample = LAYOUT_SAMPLE_WIDTH + 6, gap = 1.2 * paper->font, x = INFINITY;
    double right = paper->width - paper->margin, room = right - paper->margin - sample;
    double widest = 0, total = 0;
    for (size_t i = first; i < layout->view.key_count; i++) {
        double width = fmin(lettering_width(layout->view.keys[i].name, paper->font), room);
        widest = fmax(widest, width);
        total += sample + width + gap;
    }
    /* A long legend is easier to scan in columns. */
    bool in_columns = layout->view.key_count > first + 5 && total > room &&
                      2 * (sample + widest) + gap <= right - paper->margin;
    for (size_t i = first; i < layout->view.key_count; i++) {
        const char *name = layout->view.keys[i].name;
        double width = sample + (in_columns ? widest : lettering_width(name, paper->font));
        if (x + width > right) {
            x = paper->margin;
            layout->height += 1.5 * paper->font;
        }
        layout->keys[i] = (Spot){x, layout->height - 0.5 * paper->font};
        add_text(layout, name, room, (Spot){x + sample, layout->keys[i].y}, ALIGN_LEFT, INK_DARK);
        x += width + gap;
    }
    layout->height += 0.8 * paper->font;
}

/* A level title above the plot is easier to read than a turned one beside it, and costs no width.
 */
static void add_plot(ChartLayout *layout, const Paper *paper, const char *title, double height) {
    add_text(layout, title, paper->width - 2 * paper->margin,
             (Spot){paper->margin, layout->height + 0.5 * paper->font}, ALIGN_LEFT, INK_MUTED);
    layout->height += (*title ? 2 : 0.4) * paper->font;
    layout->plot.top = layout->height;
    layout->plot.bottom = layout->height += height;
}

static double widest_label(const Ticks *ticks, double font) {
    double widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = fmax(widest, lettering_width(ticks->labels[i].text, font));
    return widest;
}

static bool x_ticks_fit(const ChartLayout *layout) {
    double used = 0;
    for (size_t i = 0; i < layout->x_ticks.count; i++) {
        double half = lettering_width(layout->x_ticks.labels[i].text, layout->font) / 2;
        double x = layout_spot(layout, layout->x_ticks.values[i], 1).x;
        if (x - half < used)
            return false;
        used = x + half + 0.8 * layout->font;
    }
    return true;
}

/* Without the strip at the top where a grid line would strike through the regimes' names. */
static Range ticked_range(const View *view, const Paper *paper) {
    Range range = view->y;
    double kept = 1;
    for (size_t i = 0; i < view->chart->mark_count; i++)
        if (view->chart->marks[i].kind == MARK_REGIME)
            kept = 1 - 1.7 * paper->font / paper->plot_height;
    range.high = range.linear ? range.low + kept * (range.high - range.low)
                              : range.low * pow(range.high / range.low, kept);
    return range;
}

/* The plot gives way to the last label. */
static bool try_x_ticks(ChartLayout *layout, size_t most, double right) {
    Ticks *ticks = &layout->x_ticks;
    *ticks = range_ticks(layout->view.x, &layout->view.chart->x, most);
    layout->plot.right = right;
    if (ticks->count > 0) {
        size_t last = ticks->count - 1;
        double end = layout_spot(layout, ticks->values[last], 1).x +
                     lettering_width(ticks->labels[last].text, layout->font) / 2;
        layout->plot.right -= fmax(end + 2 - layout->width, 0);
    }
    return x_ticks_fit(layout);
}

static void choose_x_ticks(ChartLayout *layout) {
    double right = layout->plot.right;
    for (size_t most = 10; most >= 3; most--)
        if (try_x_ticks(layout, most, right))
            return;
    /* Even three long labels may not fit. */
    Ticks *ticks = &layout->x_ticks;
    ticks->values[0] = ticks->values[ticks->count / 2];
    ticks->labels[0] = ticks->labels[ticks->count / 2];
    ticks->count = 1;
}

static bool has_room_for_name(const ChartLayout *layout, const Mark *regime) {
    Box box = layout_mark_box(layout, regime);
    return lettering_width(regime->text, layout->font) + 4 <= box.right - box.left;
}

/* A regime too narrow for its name is named in the legend, unless a wider one of its kind is. */
static void add_regime_keys(ChartLayout *layout) {
    const Chart *chart = layout->view.chart;
    for (const Mark *mark = chart->marks; mark != chart->marks + chart->mark_count; mark++) {
        if (mark->kind != MARK_REGIME)
            continue;
        Box box = layout_mark_box(layout, mark);
        bool named = box.right <= box.left;
        for (size_t i = 0; i < chart->mark_count && !named; i++)
            named = chart->marks[i].kind == MARK_REGIME && chart->marks[i].ink == mark->ink &&
                    has_room_for_name(layout, &chart->marks[i]);
        if (!named)
            view_add_key(&layout->view, mark->text, mark->ink, LAYER_BAND);
    }
}

static void add_x_title(ChartLayout *layout) {
    Box plot = layout->plot;
    add_text(layout, layout->view.chart->x.title, plot.right - plot.left,
             (Spot){(plot.left + plot.right) / 2, plot.bottom + 2.7 * layout->font}, ALIGN_CENTRE,
             INK_MUTED);
    layout->height += 3.4 * layout->font;
}

static void lay_out_axes(ChartLayout *layout, const Paper *paper) {
    const Chart *chart = layout->view.chart;
    double font = paper->font, room = paper->width - 2 * paper->margin;
    layout->y_ticks = range_ticks(ticked_range(&layout->view, paper), &chart->y, 8);
    layout->plot.left += widest_label(&layout->y_ticks, font) + 0.9 * font;
    choose_x_ticks(layout);
    add_regime_keys(layout);
    add_legend(layout, paper, 0);
    add_plot(layout, paper, chart->y.title, (chart->is_tall ? TALL : 1) * paper->plot_height);
    add_x_title(layout);
    Box plot = layout->plot;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        if (mark->kind != MARK_REGIME || !has_room_for_name(layout, mark))
            continue;
        Box box = layout_mark_box(layout, mark);
        add_text(layout, mark->text, room, (Spot){(box.left + box.right) / 2, plot.top + font},
                 ALIGN_CENTRE, mark->ink);
    }
    size_t keys_above = layout->view.key_count;
    layout_place_notes(layout);
    if (layout->view.key_count > keys_above)
        add_legend(layout, paper, keys_above);
}

static void lay_out_bars(ChartLayout *layout, const Paper *paper) {
    const Chart *chart = layout->view.chart;
    double font = paper->font, room = paper->width - 2 * paper->margin, widest = 0;
    for (size_t i = 0; i < chart->mark_count; i++)
        widest =
            fmax(widest, lettering_width(axis_format(&chart->x, chart->marks[i].x_end).text, font));
    if (chart->is_timeline)
        choose_x_ticks(layout);
    else
        layout->plot.right -= widest + 0.5 * font;
    add_legend(layout, paper, 0);
    add_plot(layout, paper, chart->is_timeline ? "" : chart->x.title,
             (double)chart->bar_count * bar_pitch(layout));
    if (chart->is_timeline)
        add_x_title(layout);
    for (size_t i = 0; i < chart->mark_count; i++) {
        if (!view_ends_bar(&layout->view, i))
            continue;
        const Mark *mark = &chart->marks[i];
        Box box = layout_interval_box(layout, mark);
        add_text(layout, mark->row, room, (Spot){paper->margin, box.top - 0.75 * font}, ALIGN_LEFT,
                 INK_DARK);
        if (!chart->is_timeline)
            add_text(layout, axis_format(&chart->x, mark->x_end).text, room,
                     (Spot){box.right + 0.5 * font, (box.top + box.bottom) / 2}, ALIGN_LEFT,
                     INK_MUTED);
    }
    add_paragraph(layout, paper, view_bars_left_out(&layout->view).text, false);
}

Status layout_prepare(ChartLayout *layout, const Chart *chart, bool narrow, Error *error) {
    const Paper *paper = narrow ? &narrow_paper : &wide_paper;
    *layout = (ChartLayout){.width = paper->width,
                            .height = 0.8 * paper->margin,
                            .font = paper->font,
                            .title_font = paper->title_font,
                            .plot = {.left = paper->margin, .right = paper->width - paper->margin}};
    TRY(view_prepare(&layout->view, chart, (size_t)paper->width, (size_t)paper->plot_height,
                     error));
    add_paragraph(layout, paper, chart->title, true);
    add_paragraph(layout, paper, chart->subtitle, false);
    if (chart->bar_count > 0) {
        lay_out_bars(layout, paper);
    } else if (layout->view.layer_count > 0) {
        lay_out_axes(layout, paper);
    } else {
        add_plot(layout, paper, "", 4 * paper->font);
        add_text(layout, VIEW_NOTHING, paper->width,
                 (Spot){paper->width / 2, layout->height - 2 * paper->font}, ALIGN_CENTRE,
                 INK_MUTED);
    }
    layout->height = ceil(layout->height + (chart->below ? 20 : 0.6 * paper->margin));
    return layout->failed ? FAIL_MEMORY(error) : STATUS_OK;
}

void layout_free(ChartLayout *layout) {
    view_free(&layout->view);
    free(layout->captions);
    *layout = (ChartLayout){0};
}
