/* The plot is divided into small cells that record what is drawn there. A note goes to the nearest
 * place whose cells are all free. */
#include "render/chart/layout.h"

#include <math.h>
#include <stdlib.h>

enum { CELL = 2 };
/* Text would rather not lie on what is FAINT: a grid line or the edge of a band. The name of a
 * line would rather leave the HALO of a named point to that point's name. */
enum { FREE = 0, DATA = 1, WORDS = 2, FAINT = 4, HALO = 8 };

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

static double point_radius(const ChartLayout *layout, const Layer *layer) {
    return layer->kind == LAYER_FLAGGED ? 7 : 1 + 3 * fmax(layout_point_scale(layout, layer), 1);
}

static void cover_layer(NoteRoom *room, const Layer *layer) {
    Spot before = {0};
    if (layer->kind == LAYER_BAND)
        cover_band(room, layer);
    for (size_t i = 0; i < layer->count && layer->kind > LAYER_BAND; i++) {
        Spot spot = layout_spot(room->layout, layer->points[i].x, layer->points[i].y);
        if (layer->kind >= LAYER_POINTS || layer->count == 1)
            cover(room, around(spot, point_radius(room->layout, layer)), DATA);
        else if (i > 0)
            cover_line(room, before, spot, DATA);
        if (layer->kind == LAYER_POINTS && layer->labelled && *layer->name)
            cover(room, around(spot, 2 * room->layout->font), HALO);
        before = spot;
    }
}

/* As cover, with `margin` at both ends of the text. Turned text is covered stroke by stroke. */
static unsigned cover_caption(NoteRoom *room, const Caption *caption, double margin,
                              unsigned flag) {
    Box box = layout_caption_box(room->layout, caption);
    if (caption->angle == 0)
        return cover(room, (Box){box.left - margin, box.top, box.right + margin, box.bottom}, flag);
    unsigned found = FREE;
    for (int row = 1; row * CELL < box.bottom - box.top - 1; row++) {
        double y = box.top + row * CELL;
        found |= cover_line(room, layout_caption_spot(caption, (Spot){box.left - margin, y}),
                            layout_caption_spot(caption, (Spot){box.right + margin, y}), flag);
    }
    return found;
}

static bool is_free(NoteRoom *room, const Caption *caption, unsigned avoided) {
    Box plot = room->layout->plot, box = layout_caption_box(room->layout, caption);
    for (int corner = 0; corner < 4; corner++) {
        Spot spot = layout_caption_spot(
            caption, (Spot){corner % 2 ? box.left : box.right, corner / 2 ? box.top : box.bottom});
        if (!(spot.x > plot.left + 3 && spot.x < plot.right - 3 && spot.y > plot.top + 3 &&
              spot.y < plot.bottom - 3))
            return false;
    }
    return !(cover_caption(room, caption, 3, FREE) & avoided);
}

static void take(NoteRoom *room, const Caption *caption) {
    cover_caption(room, caption, 6, WORDS);
    if (caption->has_leader)
        cover_line(room, caption->from, caption->to, DATA);
}

static bool try_caption(NoteRoom *room, const Caption *caption, Demands wanted) {
    if (!is_free(room, caption, wanted.text_avoids) ||
        (caption->has_leader &&
         (cover_line(room, caption->from, caption->to, FREE) & wanted.leader_avoids)))
        return false;
    take(room, caption);
    layout_add(room->layout, caption);
    return true;
}

static Caption caption_for(const ChartLayout *layout, const char *text, Ink ink) {
    double room = layout->plot.right - layout->plot.left - 10;
    return (Caption){.line = lettering_shorten(text, layout->font, room), .ink = ink};
}

static void place_rule(NoteRoom *room, const Mark *mark) {
    const ChartLayout *layout = room->layout;
    Caption caption = caption_for(layout, mark->text, mark->ink);
    double x = layout_spot(layout, mark->x, 1).x;
    for (long row = room->rows; row > 0; row -= 2)
        for (int side = 1; side >= -1; side -= 2) {
            caption.align = side > 0 ? ALIGN_LEFT : ALIGN_RIGHT;
            caption.at = (Spot){x + 9 * side, layout->plot.top + (double)row * CELL - 12};
            if (try_caption(room, &caption, demands[0]))
                return;
        }
}

/* `distance` is from the edge of a point whose radius is `extra` more than the usual one. */
static bool place_note_at(NoteRoom *room, Caption caption, Spot centre, double extra,
                          double distance, Demands wanted) {
    static const Spot directions[] = {{0, -1},       {-1, 0},      {1, 0},      {-0.7, -0.7},
                                      {0.7, -0.7},   {0, 1},       {0.7, 0.7},  {-0.7, 0.7},
                                      {-0.3, -0.95}, {0.3, -0.95}, {0.3, 0.95}, {-0.3, 0.95}};
    const ChartLayout *layout = room->layout;
    double half = lettering_width(caption.line.text, layout->font) / 2 + 4;
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        Spot way = directions[i], target = {centre.x + extra * way.x, centre.y + extra * way.y};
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

static bool place_note(NoteRoom *room, Caption caption, Spot target, double extra) {
    static const double distances[] = {6, 10, 14, 28, 40, 56, 76, 100, 130};
    for (size_t pass = 0; pass < COUNT_OF(demands); pass++)
        for (size_t i = 0; i < COUNT_OF(distances) && distances[i] <= demands[pass].reach; i++)
            if (place_note_at(room, caption, target, extra, distances[i], demands[pass]))
                return true;
    return false;
}

/* A level line is named from its right end, and a slope from its foot; above it if possible. */
static bool place_along(NoteRoom *room, const Layer *layer, Demands wanted) {
    enum { STRIDE = 6 };
    const ChartLayout *layout = room->layout;
    Spot from = layout_spot(layout, layer->points[0].x, layer->points[0].y);
    Spot to = layout_spot(layout, layer->points[1].x, layer->points[1].y);
    Caption caption = caption_for(layout, layer->name, layer->ink);
    caption.angle = atan2(from.y - to.y, to.x - from.x);
    double width = lettering_width(caption.line.text, layout->font);
    double length = fmin(hypot(to.x - from.x, to.y - from.y), 2 * layout->width);
    bool level = caption.angle == 0;
    caption.align = level ? ALIGN_RIGHT : ALIGN_LEFT;
    /* A name may stand a little off, beyond another line that all but covers its own. */
    static const double gaps[] = {-3.1, 3.1, -6, 6};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        for (int in = STRIDE; in == STRIDE || in + (level ? width / 2 : width) < length;
             in += STRIDE) {
            double off = gaps[i] + copysign(0.55 * layout->font + (level ? 0 : 2), gaps[i]);
            caption.at = from;
            caption.at = layout_caption_spot(
                &caption,
                (Spot){from.x + (level ? length - in : in + 2 * layout->font), from.y + off});
            if (try_caption(room, &caption, wanted))
                return true;
        }
    /* Or it stands where the line would be if it began sooner. */
    for (int before = STRIDE; level && before < 4 * layout->font; before += CELL) {
        caption.at = (Spot){from.x - before, from.y};
        if (try_caption(room, &caption, wanted))
            return true;
    }
    return false;
}

static bool place_line_name(NoteRoom *room, const Layer *layer) {
    return layer->count == 2 &&
           (place_along(room, layer, (Demands){.text_avoids = DATA | WORDS | HALO}) ||
            place_along(room, layer, (Demands){.text_avoids = DATA | WORDS}));
}

static void place_beside(NoteRoom *room, const Layer *layer) {
    const ChartLayout *layout = room->layout;
    Spot target = layout_spot(layout, layer->points->x, layer->points->y);
    Caption caption = caption_for(layout, layer->name, layer->ink);
    double extra = point_radius(layout, layer) - 4;
    if (place_note(room, caption, target, extra))
        return;
    caption.line = lettering_shorten(layer->name, layout->font, 11 * layout->font);
    place_note(room, caption, target, extra);
}

static void place_names(NoteRoom *room) {
    ChartLayout *layout = room->layout;
    for (size_t i = 0; i < layout->view.layer_count; i++) {
        const Layer *layer = &layout->view.layers[i];
        if (!layer->labelled || !*layer->name)
            continue;
        if (layer->kind == LAYER_POINTS)
            place_beside(room, layer);
        else if (!place_line_name(room, layer))
            view_add_key(&layout->view, layer->name, layer->ink, layer->kind);
    }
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
    place_names(&room);
    for (size_t i = 0; i < view->chart->mark_count; i++) {
        if (!*marks[i].text || !range_holds(view->x, marks[i].x))
            continue;
        if (marks[i].kind == MARK_RULE)
            place_rule(&room, &marks[i]);
        else if (marks[i].kind == MARK_NOTE && range_holds(view->y, marks[i].y))
            place_note(&room, caption_for(layout, marks[i].text, marks[i].ink),
                       layout_spot(layout, marks[i].x, marks[i].y), 0);
    }
    free(room.cells);
}
