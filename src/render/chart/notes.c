/* The plot is divided into small cells that record what is drawn there. A note goes to the nearest
 * place whose cells are all free. */
#include "render/chart/layout.h"

#include <math.h>
#include <stdlib.h>

enum { CELL = 2 };
/* Text would rather not lie on what is FAINT: a grid line or the edge of a band. */
enum { FREE = 0, DATA = 1, WORDS = 2, FAINT = 4 };

/* What a caption's text and its leader must keep clear of, and how far it may stray. */
typedef struct {
    unsigned text_avoids, leader_avoids;
    double reach;
} Demands;

static const Demands demands[] = {{DATA | WORDS | FAINT, DATA | WORDS, 56},
                                  {DATA | WORDS, DATA | WORDS, 130},
                                  {DATA | WORDS, WORDS, 130}};

typedef struct {
    ChartLayout *layout;
    unsigned char *cells;
    long columns, rows;
} NoteRoom;

/* Adds `flag` to the cells under the box, and returns the flags that were there. */
static unsigned cover(NoteRoom *room, Box box, unsigned flag) {
    Box plot = room->layout->plot;
    if (box.right < plot.left || box.left > plot.right || box.bottom < plot.top ||
        box.top > plot.bottom)
        return FREE;
    long left = (long)(fmax(box.left - plot.left, 0) / CELL);
    long top = (long)(fmax(box.top - plot.top, 0) / CELL);
    long right = (long)((fmin(box.right, plot.right) - plot.left) / CELL);
    long bottom = (long)((fmin(box.bottom, plot.bottom) - plot.top) / CELL);
    unsigned found = FREE;
    for (long row = top; row <= bottom; row++)
        for (long column = left; column <= right; column++) {
            unsigned char *cell = &room->cells[row * room->columns + column];
            found |= *cell;
            *cell = (unsigned char)(*cell | flag);
        }
    return found;
}

static Box around(Spot spot, double radius) {
    return (Box){spot.x - radius, spot.y - radius, spot.x + radius, spot.y + radius};
}

static unsigned cover_line(NoteRoom *room, Spot from, Spot to, unsigned flag) {
    /* The cap bounds the work for a line that ends far outside the plot. */
    int steps = (int)fmin(hypot(to.x - from.x, to.y - from.y) / CELL, 1e4) + 1;
    unsigned found = FREE;
    for (int i = 0; i <= steps; i++) {
        double part = (double)i / steps;
        Spot spot = {from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)};
        found |= cover(room, around(spot, 1), flag);
    }
    return found;
}

static void cover_band(NoteRoom *room, const Layer *layer) {
    const ChartLayout *layout = room->layout;
    for (size_t i = 1; i < layer->count; i++) {
        ChartPoint from = layer->points[i - 1], to = layer->points[i];
        cover_line(room, layout_spot(layout, from.x, from.y), layout_spot(layout, to.x, to.y),
                   FAINT);
        cover_line(room, layout_spot(layout, from.x, from.top), layout_spot(layout, to.x, to.top),
                   FAINT);
    }
}

static void cover_layer(NoteRoom *room, const Layer *layer) {
    Spot before = {0};
    if (layer->kind == LAYER_BAND)
        cover_band(room, layer);
    for (size_t i = 0; i < layer->count && layer->kind > LAYER_BAND; i++) {
        Spot spot = layout_spot(room->layout, layer->points[i].x, layer->points[i].y);
        if (layer->kind >= LAYER_POINTS || layer->count == 1)
            cover(room, around(spot, layer->kind == LAYER_FLAGGED ? 7 : 4), DATA);
        else if (i > 0)
            cover_line(room, before, spot, DATA);
        before = spot;
    }
}

static bool is_free(NoteRoom *room, Box box, unsigned avoided) {
    Box plot = room->layout->plot;
    return box.left > plot.left + 3 && box.right < plot.right - 3 && box.top > plot.top + 3 &&
           box.bottom < plot.bottom - 3 &&
           !(cover(room, (Box){box.left - 3, box.top, box.right + 3, box.bottom}, FREE) & avoided);
}

static void take(NoteRoom *room, const Caption *caption) {
    Box box = layout_caption_box(room->layout, caption);
    cover(room, (Box){box.left - 6, box.top - 1, box.right + 6, box.bottom + 1}, WORDS);
    if (caption->has_leader)
        cover_line(room, caption->from, caption->to, DATA);
}

static bool try_caption(NoteRoom *room, const Caption *caption, Demands wanted) {
    if (!is_free(room, layout_caption_box(room->layout, caption), wanted.text_avoids) ||
        (caption->has_leader &&
         (cover_line(room, caption->from, caption->to, FREE) & wanted.leader_avoids)))
        return false;
    take(room, caption);
    layout_add(room->layout, caption);
    return true;
}

static Caption caption_for(const ChartLayout *layout, const Mark *mark) {
    double room = layout->plot.right - layout->plot.left - 10;
    return (Caption){.line = lettering_shorten(mark->text, layout->font, room), .ink = mark->ink};
}

static void place_rule(NoteRoom *room, const Mark *mark) {
    const ChartLayout *layout = room->layout;
    Caption caption = caption_for(layout, mark);
    double x = layout_spot(layout, mark->x, 1).x;
    for (long row = room->rows; row > 0; row -= 2)
        for (int side = 1; side >= -1; side -= 2) {
            caption.align = side > 0 ? ALIGN_LEFT : ALIGN_RIGHT;
            caption.at = (Spot){x + 9 * side, layout->plot.top + (double)row * CELL - 12};
            if (try_caption(room, &caption, demands[0]))
                return;
        }
}

static bool place_note_at(NoteRoom *room, Caption caption, Spot target, double distance,
                          Demands wanted) {
    static const Spot directions[] = {{0, -1},       {-1, 0},      {1, 0},      {-0.7, -0.7},
                                      {0.7, -0.7},   {0, 1},       {0.7, 0.7},  {-0.7, 0.7},
                                      {-0.3, -0.95}, {0.3, -0.95}, {0.3, 0.95}, {-0.3, 0.95}};
    const ChartLayout *layout = room->layout;
    double half = lettering_width(caption.line.text, layout->font) / 2 + 4;
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        Spot way = directions[i];
        Spot end = {target.x + distance * way.x, target.y + distance * way.y};
        caption.align = way.x > 0 ? ALIGN_LEFT : way.x < 0 ? ALIGN_RIGHT : ALIGN_CENTRE;
        caption.at = (Spot){end.x, end.y + (way.y == 0 ? 0 : copysign(0.55 * layout->font, way.y))};
        if (caption.align == ALIGN_CENTRE)
            caption.at.x = fmin(fmax(end.x, layout->plot.left + half), layout->plot.right - half);
        caption.has_leader = distance > 15;
        caption.from = (Spot){end.x - 3 * way.x, end.y - 3 * way.y};
        caption.to = (Spot){target.x + 10 * way.x, target.y + 10 * way.y};
        if (try_caption(room, &caption, wanted))
            return true;
    }
    return false;
}

static void place_note(NoteRoom *room, const Mark *mark) {
    static const double distances[] = {6, 10, 14, 28, 40, 56, 76, 100, 130};
    Caption caption = caption_for(room->layout, mark);
    Spot target = layout_spot(room->layout, mark->x, mark->y);
    for (size_t pass = 0; pass < COUNT_OF(demands); pass++)
        for (size_t i = 0; i < COUNT_OF(distances) && distances[i] <= demands[pass].reach; i++)
            if (place_note_at(room, caption, target, distances[i], demands[pass]))
                return;
}

void layout_place_notes(ChartLayout *layout) {
    const View *view = &layout->view;
    const Mark *marks = view->chart->marks;
    Box plot = layout->plot;
    NoteRoom room = {layout, NULL, (long)((plot.right - plot.left) / CELL) + 1,
                     (long)((plot.bottom - plot.top) / CELL) + 1};
    room.cells = calloc((size_t)(room.columns * room.rows), 1);
    if (!room.cells) {
        layout->failed = true;
        return;
    }
    for (size_t i = 0; i < view->layer_count; i++)
        cover_layer(&room, &view->layers[i]);
    for (size_t i = 0; i < layout->y_ticks.count; i++) {
        double y = layout_spot(layout, 1, layout->y_ticks.values[i]).y;
        cover(&room, (Box){plot.left, y, plot.right, y}, FAINT);
    }
    for (size_t i = 0; i < layout->caption_count; i++)
        take(&room, &layout->captions[i]);
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        if (marks[i].kind != MARK_RULE || !range_holds(view->x, marks[i].x))
            continue;
        double x = layout_spot(layout, marks[i].x, 1).x;
        cover_line(&room, (Spot){x, plot.top}, (Spot){x, plot.bottom}, DATA);
    }
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        if (!*marks[i].text || !range_holds(view->x, marks[i].x))
            continue;
        if (marks[i].kind == MARK_RULE)
            place_rule(&room, &marks[i]);
        else if (marks[i].kind == MARK_NOTE && range_holds(view->y, marks[i].y))
            place_note(&room, &marks[i]);
    }
    free(room.cells);
}
