#include "render/chart/lettering.h"
#include "render/chart/style.h"
#include "render/screen.h"
#include "render/terminal/canvas.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WIDTH = 40 };

typedef struct {
    Text text;
    bool colour;
    int width, margin; /* the whole, and the part left of the plot */
    View view;
    Canvas canvas;
} TextChart;

static void add_inked(TextChart *screen, const char *string, Ink ink) {
    int colour = screen->colour ? ink_style(ink)->terminal : 0;
    if (colour)
        text_printf(&screen->text, "\033[38;5;%dm", colour);
    text_add_printable(&screen->text, string);
    if (colour)
        text_add(&screen->text, "\033[0m");
}

static void add_repeated(TextChart *screen, const char *glyph, int count, Ink ink) {
    Text run = {0};
    for (int i = 0; i < count; i++)
        text_add(&run, glyph);
    if (run.length > 0)
        add_inked(screen, run.data, ink);
    screen->text.failed |= run.failed;
    text_free(&run);
}

static void end_line(TextChart *screen) {
    while (screen->text.length > 0 && screen->text.data[screen->text.length - 1] == ' ')
        screen->text.length--;
    text_add(&screen->text, "\n");
}

static void add_paragraph(TextChart *screen, const char *string, bool bold) {
    bold = bold && screen->colour;
    while (*string) {
        text_add(&screen->text, bold ? "\033[1m" : "");
        text_add_printable(&screen->text, lettering_wrap(&string, 0, screen->width).text);
        text_add(&screen->text, bold ? "\033[0m\n" : "\n");
    }
}

static void add_regimes(TextChart *screen) {
    const Chart *chart = screen->view.chart;
    int used = -screen->margin;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        int first = canvas_column(&screen->canvas, mark->x),
            end = canvas_column(&screen->canvas, mark->x_end);
        if (mark->kind != MARK_REGIME || first < used || end <= first)
            continue;
        int inside = end - first - 1;
        const char *name = mark->text;
        LetteredLine line = inside > 0 ? lettering_wrap(&name, 0, inside) : (LetteredLine){""};
        int slack = inside - (int)string_width(line.text);
        add_repeated(screen, " ", first - used, INK_DARK);
        add_inked(screen, first == used ? "┼" : "├", mark->ink);
        add_repeated(screen, "─", slack / 2, mark->ink);
        add_inked(screen, line.text, mark->ink);
        add_repeated(screen, "─", slack - slack / 2, mark->ink);
        used = end;
    }
    if (used >= 0)
        text_add(&screen->text, "┤\n");
}

static void add_row(TextChart *screen, int row, const Ticks *ticks) {
    const char *label = "";
    for (size_t i = 0; i < ticks->count; i++)
        if (canvas_row(&screen->canvas, ticks->values[i]) == row)
            label = ticks->labels[i].text;
    add_repeated(screen, " ", screen->margin - 2 - (int)string_width(label), INK_DARK);
    text_printf(&screen->text, "%s %s", label, *label ? "┤" : "│");
    for (int column = 0; column < screen->canvas.columns; column++) {
        Character cell = screen->canvas.cells[row][column];
        if (*cell.glyph)
            add_inked(screen, cell.glyph, cell.ink);
        else
            text_add(&screen->text, " ");
    }
    end_line(screen);
}

static void add_x_axis(TextChart *screen) {
    const Axis *axis = &screen->view.chart->x;
    Ticks ticks = range_ticks(screen->view.x, axis, (size_t)screen->canvas.columns / 9);
    text_printf(&screen->text, "%*s└", screen->margin - 1, "");
    for (int column = 0; column < screen->canvas.columns; column++) {
        bool ticked = false;
        for (size_t i = 0; i < ticks.count; i++)
            ticked |= canvas_column(&screen->canvas, ticks.values[i]) == column;
        text_add(&screen->text, ticked ? "┬" : "─");
    }
    end_line(screen);
    int used = 0;
    for (size_t i = 0; i < ticks.count; i++) {
        int width = (int)string_width(ticks.labels[i].text);
        int start = screen->margin + canvas_column(&screen->canvas, ticks.values[i]) - width / 2;
        start = start + width > screen->width ? screen->width - width : start;
        if (start <= used)
            continue;
        text_printf(&screen->text, "%*s%s", start - used, "", ticks.labels[i].text);
        used = start + width;
    }
    end_line(screen);
    LetteredLine title = lettering_shorten(axis->title, 0, screen->canvas.columns);
    add_repeated(screen, " ",
                 screen->margin + (screen->canvas.columns - (int)string_width(title.text)) / 2,
                 INK_DARK);
    add_inked(screen, title.text, INK_DARK);
    end_line(screen);
}

/* NULL for a band, which characters are too coarse to show. */
static const char *key_sample(const View *view, Key key) {
    if (key.kinds & KIND_BIT(LAYER_FLAGGED))
        return "!";
    if (key.kinds & KIND_BIT(LAYER_POINTS))
        return ink_style(key.ink)->point;
    if (key.kinds & KIND_BIT(LAYER_LINE))
        return canvas_needs_shapes(view, key.ink) ? ink_style(key.ink)->point : "⠒⠒";
    if (key.kinds & KIND_BIT(LAYER_GUIDE))
        return "⠂⠂";
    return key.kinds & KIND_BIT(LAYER_AREA) ? ink_style(key.ink)->fill : NULL;
}

static void add_legend(TextChart *screen) {
    int used = 0;
    for (size_t i = 0; i < screen->view.key_count; i++) {
        Key key = screen->view.keys[i];
        const char *sample = key_sample(&screen->view, key);
        if (!sample)
            continue;
        LetteredLine name = lettering_shorten(key.name, 0, screen->width - 3);
        int width = (int)(string_width(sample) + 1 + string_width(name.text));
        if (used + width > screen->width) {
            end_line(screen);
            used = 0;
        }
        add_inked(screen, sample, key.ink);
        text_printf(&screen->text, " %s   ", name.text);
        used += width + 3;
    }
    if (used > 0)
        end_line(screen);
}

/* The notes for which the canvas has no room are listed under it. */
static void add_notes(TextChart *screen, Text *list) {
    View *view = &screen->view;
    for (const Layer *layer = view->layers; layer < view->layers + view->layer_count; layer++) {
        if (!layer->labelled || !*layer->name || canvas_name(&screen->canvas, layer))
            continue;
        if (layer->kind == LAYER_POINTS)
            text_printf(list, "At %s, %s: %s\n",
                        axis_format(&view->chart->x, layer->points->x).text,
                        axis_format(&view->chart->y, layer->points->y).text, layer->name);
        else
            view_add_key(view, layer->name, layer->ink, layer->kind);
    }
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        const Mark *mark = &view->chart->marks[i];
        if (mark->kind != MARK_REGIME && *mark->text && range_holds(view->x, mark->x) &&
            !canvas_write(&screen->canvas, mark))
            text_printf(list, "At %s: %s\n", axis_format(&view->chart->x, mark->x).text,
                        mark->text);
    }
}

static void add_plot(TextChart *screen) {
    const View *view = &screen->view;
    Ticks ticks = range_ticks(view->y, &view->chart->y, CANVAS_ROWS / 2 - 1);
    screen->margin = 2;
    for (size_t i = 0; i < ticks.count; i++)
        screen->margin =
            (int)fmax(screen->margin, 2.0 + (double)string_width(ticks.labels[i].text));
    canvas_draw(&screen->canvas, view, screen->width - screen->margin);
    Text notes = {0};
    add_notes(screen, &notes);
    add_paragraph(screen, view->chart->y.title, false);
    add_regimes(screen);
    for (int row = 0; row < CANVAS_ROWS; row++)
        add_row(screen, row, &ticks);
    add_x_axis(screen);
    add_legend(screen);
    text_add(&screen->text, text_string(&notes));
    screen->text.failed |= notes.failed;
    text_free(&notes);
}

static void add_bars(TextChart *screen) {
    const Chart *chart = screen->view.chart;
    double names = 0, totals = 0;
    for (size_t i = 0; i < chart->mark_count; i++) {
        names = fmax(names, fmin(lettering_width(chart->marks[i].row, 0), 0.4 * screen->width));
        totals =
            fmax(totals, lettering_width(axis_format(&chart->x, chart->marks[i].x_end).text, 0));
    }
    add_paragraph(screen, chart->x.title, false);
    double scale = (screen->width - names - totals - 3) / screen->view.x.high;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        if (i == 0 || view_ends_bar(&screen->view, i - 1)) {
            LetteredLine name = lettering_shorten(mark->row, 0, names);
            text_add(&screen->text, name.text);
            add_repeated(screen, " ", (int)names + 1 - (int)string_width(name.text), INK_DARK);
        }
        add_repeated(screen, *mark->text ? ink_style(mark->ink)->fill : "█",
                     (int)(round(range_clamp(screen->view.x, mark->x_end) * scale) -
                           round(range_clamp(screen->view.x, mark->x) * scale)),
                     mark->ink);
        if (view_ends_bar(&screen->view, i))
            text_printf(&screen->text, " %s\n", axis_format(&chart->x, mark->x_end).text);
    }
    add_paragraph(screen, view_bars_left_out(&screen->view).text, false);
    add_legend(screen);
}

static Status add_panel(TextChart *screen, const Chart *chart, Error *error) {
    Status status = view_prepare(&screen->view, chart, 4 * (size_t)screen->width,
                                 (size_t)8 * CANVAS_ROWS, error);
    if (status == STATUS_OK) {
        add_paragraph(screen, chart->title, true);
        add_paragraph(screen, chart->subtitle, false);
        end_line(screen);
        if (chart->bar_count > 0)
            add_bars(screen);
        else if (screen->view.layer_count > 0)
            add_plot(screen);
        else
            add_paragraph(screen, VIEW_NOTHING, false);
        text_add(&screen->text, chart->below ? "\n" : "");
        status = text_status(&screen->text, error);
    }
    view_free(&screen->view);
    return status;
}

Status chart_print(const Chart *chart, FILE *stream, Error *error) {
    Screen output = screen_of(stream);
    TextChart screen = {
        .width = (int)fmin(fmax((double)output.width, LEAST_WIDTH), CANVAS_MAX_COLUMNS) - 1,
        .colour = output.colour};
    Status status = STATUS_OK;
    for (; chart && status == STATUS_OK; chart = chart->below)
        status = add_panel(&screen, chart, error);
    if (status == STATUS_OK &&
        (fputs(text_string(&screen.text), stream) < 0 || fflush(stream) != 0))
        status = FAIL(error, STATUS_FAILED, "cannot write the chart: %s", strerror(errno));
    text_free(&screen.text);
    return status;
}
