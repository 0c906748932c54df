/* Lines are drawn with Braille dots, two across and four down in each character. */
#include "report/chart_style.h"
#include "report/chart_view.h"
#include "report/lettering.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { ROWS = 18, LEAST_WIDTH = 40, USUAL_WIDTH = 80, MOST_WIDTH = 120 };

typedef struct {
    const char *glyph; /* hides the dots */
    unsigned dots;
    Ink ink;
} Character;

typedef struct {
    Text text;
    bool colour;
    int width, margin, columns; /* the whole, the part left of the plot, and the plot */
    View view;
    Character cells[ROWS][MOST_WIDTH];
} Screen;

static void add_inked(Screen *screen, const char *string, Ink ink) {
    int colour = screen->colour ? ink_style(ink)->terminal : 0;
    if (colour)
        text_printf(&screen->text, "\033[38;5;%dm", colour);
    text_add_printable(&screen->text, string);
    if (colour)
        text_add(&screen->text, "\033[0m");
}

static void add_repeated(Screen *screen, const char *glyph, int count, Ink ink) {
    Text run = {0};
    for (int i = 0; i < count; i++)
        text_add(&run, glyph);
    if (run.length > 0)
        add_inked(screen, run.data, ink);
    screen->text.failed |= run.failed;
    text_free(&run);
}

static void end_line(Screen *screen) {
    while (screen->text.length > 0 && screen->text.data[screen->text.length - 1] == ' ')
        screen->text.length--;
    text_add(&screen->text, "\n");
}

static void add_paragraph(Screen *screen, const char *string, bool bold) {
    bold = bold && screen->colour;
    while (*string) {
        text_add(&screen->text, bold ? "\033[1m" : "");
        text_add_printable(&screen->text, lettering_wrap(&string, 0, screen->width).text);
        text_add(&screen->text, bold ? "\033[0m\n" : "\n");
    }
}

static int step_of(double place, int steps) {
    return (int)fmin(fmax(place * steps, 0), steps - 1);
}

static int column_of(const Screen *screen, double x) {
    return step_of(range_place(screen->view.x, range_clamp(screen->view.x, x)), screen->columns);
}

static int row_of(const Screen *screen, double y) {
    return step_of(1 - range_place(screen->view.y, y), ROWS);
}

/* Without colour, a line is told from the others by its series' shape, unless its runs have it. */
static bool needs_shapes(const View *view, Ink ink) {
    bool has_rival = false;
    for (size_t i = 0; i < view->layer_count; i++) {
        if (view->layers[i].kind == LAYER_POINTS && view->layers[i].ink == ink)
            return false;
        has_rival |= view->layers[i].kind == LAYER_LINE && view->layers[i].ink != ink;
    }
    return has_rival && ink >= INK_SERIES;
}

/* `across` and `up` run from 0 to 1 over the plot. */
static void draw_dot(Screen *screen, const Layer *layer, double across, double up, bool shapes) {
    static const unsigned bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    int x = step_of(across, 2 * screen->columns), y = step_of(1 - up, 4 * ROWS);
    if (across < 0 || across > 1 || up < 0 || up > 1 || (layer->kind == LAYER_GUIDE && x % 4 != 0))
        return;
    Character *cell = &screen->cells[y / 4][x / 2];
    if (shapes && x % 24 == 10 * ink_wrap(layer->ink) % 24)
        *cell = (Character){ink_style(layer->ink)->point, 0, layer->ink};
    cell->dots |= bits[y % 4][x % 2];
    if (!cell->glyph)
        cell->ink = layer->ink;
}

static void draw_line(Screen *screen, const Layer *layer) {
    const View *view = &screen->view;
    bool shapes = layer->kind == LAYER_LINE && needs_shapes(view, layer->ink);
    for (size_t i = 1; i < layer->count; i++) {
        double x = range_place(view->x, layer->points[i - 1].x);
        double y = range_place(view->y, layer->points[i - 1].y);
        double run = range_place(view->x, layer->points[i].x) - x;
        double rise = range_place(view->y, layer->points[i].y) - y;
        int steps =
            (int)fmin(fmax(fabs(run) * 2 * screen->columns, fabs(rise) * 4 * ROWS), 1e4) + 1;
        for (int k = 0; k <= steps; k++)
            draw_dot(screen, layer, x + run * k / steps, y + rise * k / steps, shapes);
    }
}

static void draw_area(Screen *screen, const Layer *layer) {
    for (size_t i = 0; i < layer->count; i++) {
        ChartPoint from = layer->points[i], to = layer->points[i + (i + 1 < layer->count)];
        int first = column_of(screen, from.x), last = column_of(screen, to.x);
        for (int column = first; column <= last; column++) {
            double part = last > first ? (double)(column - first) / (last - first) : 0;
            double bottom = range_place(screen->view.y, from.y + part * (to.y - from.y));
            double top = range_place(screen->view.y, from.top + part * (to.top - from.top));
            for (int row = 0; row < ROWS; row++)
                if (1 - (row + 0.5) / ROWS >= bottom && 1 - (row + 0.5) / ROWS < top)
                    screen->cells[row][column] =
                        (Character){ink_style(layer->ink)->fill, 0, layer->ink};
        }
    }
}

static void draw_layer(Screen *screen, const Layer *layer) {
    if (layer->kind == LAYER_BAND)
        return;
    if (layer->kind == LAYER_AREA) {
        draw_area(screen, layer);
        return;
    }
    if (layer->kind < LAYER_POINTS && layer->count > 1) {
        draw_line(screen, layer);
        return;
    }
    const char *glyph = layer->kind == LAYER_FLAGGED ? "!" : ink_style(layer->ink)->point;
    for (const ChartPoint *at = layer->points; at < layer->points + layer->count; at++)
        if (range_holds(screen->view.x, at->x) && range_holds(screen->view.y, at->y))
            screen->cells[row_of(screen, at->y)][column_of(screen, at->x)] =
                (Character){glyph, 0, layer->ink};
}

static void add_regimes(Screen *screen) {
    const Chart *chart = screen->view.chart;
    int used = -screen->margin;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        int first = column_of(screen, mark->x), end = column_of(screen, mark->x_end);
        if (mark->kind != MARK_REGIME || first < used || end <= first)
            continue;
        int inside = end - first - 1;
        const char *name = mark->text;
        Line line = inside > 0 ? lettering_wrap(&name, 0, inside) : (Line){""};
        int slack = inside - (int)string_width(line.text);
        add_repeated(screen, " ", first - used, INK_DARK);
        add_inked(screen, "├", mark->ink);
        add_repeated(screen, "─", slack / 2, mark->ink);
        add_inked(screen, line.text, mark->ink);
        add_repeated(screen, "─", slack - slack / 2, mark->ink);
        used = end;
    }
    if (used >= 0)
        text_add(&screen->text, "┤\n");
}

static void add_row(Screen *screen, int row, const Ticks *ticks) {
    const char *label = "";
    for (size_t i = 0; i < ticks->count; i++)
        if (row_of(screen, ticks->values[i]) == row)
            label = ticks->labels[i].text;
    add_repeated(screen, " ", screen->margin - 2 - (int)string_width(label), INK_DARK);
    text_printf(&screen->text, "%s %s", label, *label ? "┤" : "│");
    for (int column = 0; column < screen->columns; column++) {
        Character cell = screen->cells[row][column];
        const char braille[] = {'\xe2', (char)(0xa0 | cell.dots >> 6),
                                (char)(0x80 | (cell.dots & 0x3f)), '\0'};
        if (cell.glyph || cell.dots)
            add_inked(screen, cell.glyph ? cell.glyph : braille, cell.ink);
        else
            text_add(&screen->text, " ");
    }
    end_line(screen);
}

static void add_x_axis(Screen *screen) {
    const Axis *axis = &screen->view.chart->x;
    Ticks ticks = range_ticks(screen->view.x, axis, (size_t)screen->columns / 9);
    text_printf(&screen->text, "%*s└", screen->margin - 1, "");
    for (int column = 0; column < screen->columns; column++) {
        bool ticked = false;
        for (size_t i = 0; i < ticks.count; i++)
            ticked |= column_of(screen, ticks.values[i]) == column;
        text_add(&screen->text, ticked ? "┬" : "─");
    }
    end_line(screen);
    int used = 0;
    for (size_t i = 0; i < ticks.count; i++) {
        int width = (int)string_width(ticks.labels[i].text);
        int start = screen->margin + column_of(screen, ticks.values[i]) - width / 2;
        start = start + width > screen->width ? screen->width - width : start;
        if (start <= used)
            continue;
        text_printf(&screen->text, "%*s%s", start - used, "", ticks.labels[i].text);
        used = start + width;
    }
    end_line(screen);
    Line title = lettering_shorten(axis->title, 0, screen->columns);
    add_repeated(screen, " ",
                 screen->margin + (screen->columns - (int)string_width(title.text)) / 2, INK_DARK);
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
        return needs_shapes(view, key.ink) ? ink_style(key.ink)->point : "⠒⠒";
    if (key.kinds & KIND_BIT(LAYER_GUIDE))
        return "⠂⠂";
    return key.kinds & KIND_BIT(LAYER_AREA) ? ink_style(key.ink)->fill : NULL;
}

static void add_legend(Screen *screen) {
    int used = 0;
    for (size_t i = 0; i < screen->view.key_count; i++) {
        Key key = screen->view.keys[i];
        const char *sample = key_sample(&screen->view, key);
        if (!sample)
            continue;
        Line name = lettering_shorten(key.name, 0, screen->width - 3);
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

/* Notes are listed under the plot, where they hide nothing. */
static void add_notes(Screen *screen) {
    const Chart *chart = screen->view.chart;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        if (mark->kind == MARK_REGIME || !*mark->text || !range_holds(screen->view.x, mark->x))
            continue;
        char line[CHART_TITLE_SIZE];
        string_format(line, sizeof line, "At %s: %s", axis_format(&chart->x, mark->x).text,
                      mark->text);
        add_paragraph(screen, line, false);
    }
}

static void add_plot(Screen *screen) {
    const View *view = &screen->view;
    Ticks ticks = range_ticks(view->y, &view->chart->y, ROWS / 2 - 1);
    screen->margin = 2;
    for (size_t i = 0; i < ticks.count; i++)
        screen->margin =
            (int)fmax(screen->margin, 2.0 + (double)string_width(ticks.labels[i].text));
    screen->columns = screen->width - screen->margin;
    memset(screen->cells, 0, sizeof screen->cells);
    for (size_t i = 0; i < view->layer_count; i++)
        draw_layer(screen, &view->layers[i]);
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        const Mark *mark = &view->chart->marks[i];
        for (int row = 0; row < ROWS && mark->kind == MARK_RULE && range_holds(view->x, mark->x);
             row++) {
            Character *cell = &screen->cells[row][column_of(screen, mark->x)];
            if (!cell->glyph && !cell->dots)
                *cell = (Character){"┊", 0, INK_MUTED};
        }
    }
    add_paragraph(screen, view->chart->y.title, false);
    add_regimes(screen);
    for (int row = 0; row < ROWS; row++)
        add_row(screen, row, &ticks);
    add_x_axis(screen);
    add_legend(screen);
    add_notes(screen);
}

static void add_bars(Screen *screen) {
    const Chart *chart = screen->view.chart;
    double names = 0, totals = 0;
    for (size_t i = 0; i < chart->mark_count; i++) {
        names = fmax(names, fmin(lettering_width(chart->marks[i].row, 0), 0.4 * screen->width));
        totals =
            fmax(totals, lettering_width(axis_format(&chart->x, chart->marks[i].x_end).text, 0));
    }
    double scale = (screen->width - names - totals - 3) / screen->view.x.high;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        if (i == 0 || view_ends_bar(&screen->view, i - 1)) {
            Line name = lettering_shorten(mark->row, 0, names);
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
    add_paragraph(screen, chart->x.title, false);
    add_legend(screen);
}

static Status add_panel(Screen *screen, const Chart *chart, Error *error) {
    Status status = view_prepare(&screen->view, chart, 4 * (size_t)screen->width, 8 * ROWS, error);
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

static int find_width(FILE *stream) {
    struct winsize window = {0};
    const char *columns = getenv("COLUMNS");
    double width = USUAL_WIDTH;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        width = window.ws_col;
    else if (columns && !number_parse(columns, &width))
        width = USUAL_WIDTH;
    return (int)fmin(fmax(width, LEAST_WIDTH), MOST_WIDTH) - 1;
}

Status chart_print(const Chart *chart, FILE *stream, Error *error) {
    const char *plain = getenv("NO_COLOR"), *terminal = getenv("TERM");
    Screen screen = {.width = find_width(stream),
                     .colour = isatty(fileno(stream)) && !(plain && *plain) &&
                               !(terminal && strcmp(terminal, "dumb") == 0)};
    Status status = STATUS_OK;
    for (; chart && status == STATUS_OK; chart = chart->below)
        status = add_panel(&screen, chart, error);
    if (status == STATUS_OK &&
        (fputs(text_string(&screen.text), stream) < 0 || fflush(stream) != 0))
        status = FAIL(error, STATUS_FAILED, "cannot write the chart: %s", strerror(errno));
    text_free(&screen.text);
    return status;
}
