/* What a panel shows, whatever draws it: ranges, ticks, thinned layers and the legend. */
#ifndef PERFMODEL_RENDER_CHART_VIEW_H
#define PERFMODEL_RENDER_CHART_VIEW_H

#include "render/chart/chart.h"

enum { VIEW_MAX_TICKS = 16, VIEW_MAX_KEYS = 40, VIEW_MAX_POINTS = 1200 };

#define VIEW_NOTHING "nothing to draw"

typedef struct {
    double low, high;
    bool linear;
    bool whole, binary; /* all the data are whole numbers, or powers of two: so are the ticks */
} Range;

typedef struct {
    double values[VIEW_MAX_TICKS];
    Label labels[VIEW_MAX_TICKS];
    size_t count;
} Ticks;

/* An entry of the legend. Layers that share a name and an ink share one. */
typedef struct {
    const char *name;
    Ink ink;
    unsigned kinds; /* a KIND_BIT for each; regimes and bars count as LAYER_BAND and LAYER_AREA */
} Key;

#define KIND_BIT(kind) (1u << (kind))

/* Borrows the chart. */
typedef struct {
    const Chart *chart;
    Range x, y;
    Layer *layers; /* the chart's, back to front, thinned, without the empty ones */
    size_t layer_count;
    Key keys[VIEW_MAX_KEYS];
    size_t key_count;
} View;

/* Thins for a plot of that many pixels. Free the view whatever the status. */
Status view_prepare(View *view, const Chart *chart, size_t width, size_t height, Error *error);
void view_add_key(View *view, const char *name, Ink ink, LayerKind kind);
void view_free(View *view);
/* Whether the mark ends its bar, so that x_end is the total. */
bool view_ends_bar(const View *view, size_t mark);

/* Owns up to the bars that are not shown; "" if all are. */
Label view_bars_left_out(const View *view);

/* 0 at the low end and 1 at the high one. */
double range_place(Range range, double value);
bool range_holds(Range range, double value);
double range_clamp(Range range, double value);
/* Round values within the range, whose labels all differ: `most` of them or fewer. */
Ticks range_ticks(Range range, const Axis *axis, size_t most);
Label axis_format(const Axis *axis, double value);

#endif
