/* Where everything goes in one panel of a picture, in pixels from the panel's top left. */
#ifndef PERFMODEL_RENDER_CHART_LAYOUT_H
#define PERFMODEL_RENDER_CHART_LAYOUT_H

#include "render/chart/lettering.h"
#include "render/chart/view.h"

typedef struct {
    double x, y;
} Spot;

typedef struct {
    double left, top, right, bottom;
} Box;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

/* One line of text. `at` is halfway up it. */
typedef struct {
    LetteredLine line;
    Spot at;
    Align align;
    Ink ink;
    bool is_title;
    double angle;    /* in radians, by which it rises about `at` */
    bool has_leader; /* a line from `from` to `to`, to what it speaks of */
    Spot from, to;
} Caption;

typedef struct {
    View view;
    double width, height;
    double font, title_font;
    Box plot;
    Ticks x_ticks, y_ticks;
    Spot keys[VIEW_MAX_KEYS]; /* the left end of each sample */
    Caption *captions;
    size_t caption_count, caption_capacity;
    bool failed;
} ChartLayout;

enum { LAYOUT_SAMPLE_WIDTH = 24 };

/* Free the layout whatever the status. */
Status layout_prepare(ChartLayout *layout, const Chart *chart, bool narrow, Error *error);
void layout_free(ChartLayout *layout);
Spot layout_spot(const ChartLayout *layout, double x, double y);
/* The stretch of the plot's width that a regime or a bar covers, and a bar's height. */
Box layout_mark_box(const ChartLayout *layout, const Mark *mark);
/* The same for a bar's error bar. With none, it is the whole bar. */
Box layout_interval_box(const ChartLayout *layout, const Mark *mark);
/* As if the caption were level. */
Box layout_caption_box(const ChartLayout *layout, const Caption *caption);
/* Where a spot of that box is once the caption is turned by its angle. */
Spot layout_caption_spot(const Caption *caption, Spot level);
/* The size of a layer's points, as a multiple of the usual one. */
double layout_point_scale(const ChartLayout *layout, const Layer *layer);
void layout_add(ChartLayout *layout, const Caption *caption);

/* Finds room among the data and the captions for the names of labelled layers, and the text of
 * rules and notes. A line whose name finds none gets a key. */
void layout_place_notes(ChartLayout *layout);

#endif
