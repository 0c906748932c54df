#include "render/terminal/canvas.h"

#include "render/chart/style.h"

#include <math.h>

static Character character(const char *glyph, Ink ink) {
    Character cell = {.ink = ink};
    string_copy(cell.glyph, sizeof cell.glyph, glyph);
    return cell;
}

static int step_of(double place, int steps) {
    return (int)fmin(fmax(place * steps, 0), steps - 1);
}

int canvas_column(const Canvas *canvas, double x) {
    return step_of(range_place(canvas->view->x, range_clamp(canvas->view->x, x)), canvas->columns);
}

int canvas_row(const Canvas *canvas, double y) {
    return step_of(1 - range_place(canvas->view->y, y), CANVAS_ROWS);
}

bool canvas_needs_shapes(const View *view, Ink ink) {
    bool has_rival = false;
    for (size_t i = 0; i < view->layer_count; i++) {
        if (view->layers[i].kind == LAYER_POINTS && view->layers[i].ink == ink)
            return false;
        has_rival |= view->layers[i].kind == LAYER_LINE && view->layers[i].ink != ink;
    }
    return has_rival && ink >= INK_SERIES;
}

/* `across` and `up` run from 0 to 1 over the plot. */
static void draw_dot(Canvas *canvas, const Layer *layer, double across, double up, bool shapes) {
    static const unsigned bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    int x = step_of(across, 2 * canvas->columns), y = step_of(1 - up, 4 * CANVAS_ROWS);
    if (across < 0 || across > 1 || up < 0 || up > 1 || (layer->kind == LAYER_GUIDE && x % 4 != 0))
        return;
    Character *cell = &canvas->cells[y / 4][x / 2];
    bool is_guide = layer->kind == LAYER_GUIDE;
    if (shapes && x % 24 == 10 * ink_wrap(layer->ink) % 24) {
        *cell = character(ink_style(layer->ink)->point, layer->ink);
        cell->holds_line = true;
    }
    if (cell->holds_line && cell->dots == 0)
        return;
    unsigned dots = bits[y % 4][x % 2] | (cell->holds_line ? cell->dots : 0);
    *cell = (Character){{'\xe2', (char)(0xa0 | dots >> 6), (char)(0x80 | (dots & 0x3f))},
                        layer->ink,
                        dots,
                        !is_guide};
}

static void draw_line(Canvas *canvas, const Layer *layer) {
    const View *view = canvas->view;
    bool shapes =
        layer->kind == LAYER_LINE && !layer->labelled && canvas_needs_shapes(view, layer->ink);
    for (size_t i = 1; i < layer->count; i++) {
        double x = range_place(view->x, layer->points[i - 1].x);
        double y = range_place(view->y, layer->points[i - 1].y);
        double run = range_place(view->x, layer->points[i].x) - x;
        double rise = range_place(view->y, layer->points[i].y) - y;
        int steps =
            (int)fmin(fmax(fabs(run) * 2 * canvas->columns, fabs(rise) * 4 * CANVAS_ROWS), 1e4) + 1;
        for (int k = 0; k <= steps; k++)
            draw_dot(canvas, layer, x + run * k / steps, y + rise * k / steps, shapes);
    }
}

static void draw_area(Canvas *canvas, const Layer *layer) {
    for (size_t i = 0; i < layer->count; i++) {
        ChartPoint from = layer->points[i], to = layer->points[i + (i + 1 < layer->count)];
        int first = canvas_column(canvas, from.x), last = canvas_column(canvas, to.x);
        for (int column = first; column <= last; column++) {
            double part = last > first ? (double)(column - first) / (last - first) : 0;
            double bottom = range_place(canvas->view->y, from.y + part * (to.y - from.y));
            double top = range_place(canvas->view->y, from.top + part * (to.top - from.top));
            for (int row = 0; row < CANVAS_ROWS; row++)
                if (1 - (row + 0.5) / CANVAS_ROWS >= bottom && 1 - (row + 0.5) / CANVAS_ROWS < top)
                    canvas->cells[row][column] = character(ink_style(layer->ink)->fill, layer->ink);
        }
    }
}

static void draw_points(Canvas *canvas, const Layer *layer) {
    const char *glyph = layer->kind == LAYER_FLAGGED ? "!"
                        : layer->weight > 0          ? "●"
                                                     : ink_style(layer->ink)->point;
    for (const ChartPoint *at = layer->points; at < layer->points + layer->count; at++)
        if (range_holds(canvas->view->x, at->x) && range_holds(canvas->view->y, at->y))
            canvas->cells[canvas_row(canvas, at->y)][canvas_column(canvas, at->x)] =
                character(glyph, layer->ink);
}

void canvas_draw(Canvas *canvas, const View *view, int columns) {
    *canvas = (Canvas){.view = view, .columns = columns};
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        const Mark *mark = &view->chart->marks[i];
        if (mark->kind == MARK_RULE && range_holds(view->x, mark->x))
            for (int row = 0; row < CANVAS_ROWS; row++)
                canvas->cells[row][canvas_column(canvas, mark->x)] = character("┊", INK_MUTED);
    }
    for (const Layer *layer = view->layers; layer < view->layers + view->layer_count; layer++)
        if (layer->kind == LAYER_AREA)
            draw_area(canvas, layer);
        else if (layer->kind != LAYER_BAND)
            (layer->kind < LAYER_POINTS && layer->count > 1 ? draw_line : draw_points)(canvas,
                                                                                       layer);
}

static bool write_at(Canvas *canvas, const Mark *mark, int row, int start, bool over_lines) {
    int end = start + (int)string_width(mark->text);
    if (row < 0 || row >= CANVAS_ROWS || start < 1 || end >= canvas->columns)
        return false;
    for (int column = start - 1; column <= end; column++)
        if (*canvas->cells[row][column].glyph && !(over_lines && canvas->cells[row][column].dots))
            return false;
    if (over_lines)
        canvas->cells[row][start - 1] = canvas->cells[row][end] = character(" ", mark->ink);
    for (const char *at = mark->text; *at; start++) {
        size_t length = 1;
        while ((at[length] & 0xc0) == 0x80)
            length++;
        canvas->cells[row][start] = character("", mark->ink);
        string_copy(canvas->cells[row][start].glyph, length + 1, at);
        at += length;
    }
    return true;
}

bool canvas_write(Canvas *canvas, const Mark *mark) {
    int x = canvas_column(canvas, mark->x), width = (int)string_width(mark->text);
    bool is_rule = mark->kind == MARK_RULE;
    if (!is_rule && !range_holds(canvas->view->y, mark->y))
        return false;
    int y = is_rule ? CANVAS_ROWS - 1 : canvas_row(canvas, mark->y);
    const int places[][2] = {{y, x + 2},         {y, x - 1 - width},     {y - 1, x - width / 2},
                             {y - 1, x - width}, {y + 1, x - width / 2}, {y + 1, x + 2}};
    for (int lift = 0; lift < (is_rule ? CANVAS_ROWS : 1); lift++)
        for (size_t i = 0; i < COUNT_OF(places); i++)
            if (write_at(canvas, mark, places[i][0] - lift, places[i][1], false))
                return true;
    return false;
}

bool canvas_name(Canvas *canvas, const Layer *layer) {
    enum { PLACES = 12 };
    ChartPoint from = layer->points[0], to = layer->points[layer->count - 1];
    Mark mark = {.kind = MARK_NOTE, .ink = layer->ink};
    string_copy(mark.text, sizeof mark.text, layer->name);
    if (layer->count > 1 && from.y == to.y) {
        int start = canvas_column(canvas, to.x) - (int)string_width(mark.text) - 1;
        for (; start > canvas_column(canvas, from.x) - (int)string_width(mark.text) / 2; start--)
            if (write_at(canvas, &mark, canvas_row(canvas, to.y), start, true))
                return true;
        return false;
    }
    for (int place = 1; place < PLACES; place++) {
        mark.x = from.x * pow(to.x / from.x, (double)place / PLACES);
        mark.y = from.y * pow(to.y / from.y, (double)place / PLACES);
        if (canvas_write(canvas, &mark))
            return true;
    }
    return false;
}
