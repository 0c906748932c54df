/* A chart as plain data, and the ways to draw it. Layout, ticks and thinning are done for you. */
#ifndef PERFMODEL_RENDER_CHART_CHART_H
#define PERFMODEL_RENDER_CHART_CHART_H

#include "base/file.h"
#include "base/units.h"

#include <stdio.h>

/* A colour. The hues come first, so that a caller's own list of up to six kinds can serve as inks,
 * and give each kind one colour in every chart. */
typedef int Ink;
enum {
    INK_ORANGE,
    INK_PINK,
    INK_GREEN,
    INK_BLUE,
    INK_INDIGO,
    INK_BROWN,
    INK_DARK,
    INK_MUTED,
    INK_FAULT,
    INK_SERIES /* add the series' index; each gets a point shape of its own too */
};

/* The colours that INK_SERIES has before they repeat. */
enum { CHART_SERIES_INKS = 12 };
/* Further bars are left out, and the chart says so. */
enum { CHART_MAX_BARS = 40 };
enum { CHART_NAME_SIZE = 160, CHART_TITLE_SIZE = 400 };

/* {0} is a logarithmic axis of counts that spans the data. */
typedef struct {
    char title[CHART_NAME_SIZE];
    Unit unit;
    bool linear;      /* from zero */
    bool percent;     /* 0.4 is shown as 40% */
    double low, high; /* either may be 0, to follow the data */
    double reaches;   /* a value to keep in view besides the data; 0 for none */
} Axis;

typedef enum {
    LAYER_AREA,  /* solid, from y to top: one of a stack of shares */
    LAYER_BAND,  /* faint, from y to top: an interval */
    LAYER_GUIDE, /* a dashed line, such as a roof; it does not widen the y axis of other data */
    LAYER_LINE,
    LAYER_POINTS,
    LAYER_FLAGGED /* rings around points */
} LayerKind;

typedef struct {
    double x, y, top;
} ChartPoint;

/* Points of lines, bands and areas ascend in x. One that the axes cannot show (NaN, or zero on a
 * logarithmic axis) is left out. */
typedef struct {
    LayerKind kind;
    Ink ink;
    char name[CHART_NAME_SIZE]; /* for the legend; "" leaves it out */
    bool labelled;              /* the name stands by the data, and not in the legend */
    double weight;              /* of a disc, from 0 to 1; 0 for plain points */
    ChartPoint *points;
    size_t count, capacity;
} Layer;

typedef enum {
    MARK_REGIME, /* x to x_end, shaded and named; 0 and INFINITY reach the edges */
    MARK_RULE,   /* a vertical line at x */
    MARK_NOTE,   /* text that points at x, y */
    MARK_BAR     /* a part of the horizontal bar in row y, from x to x_end */
} MarkKind;

typedef struct {
    MarkKind kind;
    Ink ink;
    double x, x_end, y;
    double low, high; /* the error bar of a bar's last part; 0 for none */
    char text[CHART_NAME_SIZE];
    char row[CHART_NAME_SIZE]; /* a bar's name */
} Mark;

/* Starts as {0}, and copies all that it is given. Any string may come from a stranger. A failed
 * allocation is remembered, and reported when the chart is drawn. */
typedef struct Chart {
    char title[CHART_TITLE_SIZE]; /* the finding */
    char subtitle[CHART_TITLE_SIZE];
    Axis x, y;
    Layer *layers;
    size_t layer_count, layer_capacity;
    Mark *marks;
    size_t mark_count, mark_capacity;
    size_t bar_count, bars_left_out; /* rows */
    bool is_timeline, is_tall, failed;
    struct Chart *below; /* a further panel of the same picture, owned by this one */
} Chart;

void chart_title(Chart *chart, const char *format, ...) PRINTF_LIKE(2, 3);
/* Takes the first finding of a summary, up to its semicolon or full stop. */
void chart_title_from(Chart *chart, const char *summary);
void chart_subtitle(Chart *chart, const char *format, ...) PRINTF_LIKE(2, 3);
/* A logarithmic axis; set its other fields afterwards. */
Axis chart_axis(const char *title, Unit unit);

/* Starts a layer, to which the next two add. `name` may be NULL. */
void chart_layer(Chart *chart, LayerKind kind, Ink ink, const char *name);
void chart_point(Chart *chart, double x, double y);
void chart_span(Chart *chart, double x, double bottom, double top);
/* A straight line or guide with its name written along it, or if there is no room, in a legend. */
void chart_named_line(Chart *chart, LayerKind kind, Ink ink, const char *name, ChartPoint from,
                      ChartPoint to);
/* A point that grows with its weight, from 0 to 1. Its name, which may be NULL, goes beside it if
 * there is room: add the most important first. */
void chart_disc(Chart *chart, ChartPoint at, double weight, Ink ink, const char *name);

void chart_regime(Chart *chart, double from, double to, Ink ink, const char *name);
/* The text of these two goes where there is room, or nowhere: add the most important first. */
void chart_rule(Chart *chart, double x, const char *format, ...) PRINTF_LIKE(3, 4);
void chart_note(Chart *chart, double x, double y, Ink ink, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* Makes it a chart of horizontal bars, top to bottom, each labelled with its total in the unit of
 * `x`. Such a chart has no layers or other marks. `part` is for the legend, and may be NULL. */
void chart_bar(Chart *chart, const char *name, double value, Ink ink, const char *part);
/* Stacks a further part on the last bar. */
void chart_bar_part(Chart *chart, double value, Ink ink, const char *part);
/* Gives the last bar, once it is whole, an error bar; none if `high` is not finite. */
void chart_bar_interval(Chart *chart, double low, double high);
/* Puts a part anywhere along the last bar, which makes the bars lanes of a timeline, with an axis
 * and no totals. */
void chart_bar_span(Chart *chart, double from, double to, Ink ink, const char *part);

/* Adds an empty panel at the bottom. NULL if memory ran out. */
Chart *chart_add_panel(Chart *chart);
/* Whether no panel has anything to show. Such a chart still draws, and says so. */
bool chart_is_empty(const Chart *chart);
void chart_free(Chart *chart);

/* Refuses any name but "-" and those that end in .svg, .png or .pdf. */
Status chart_check_name(const char *path, Error *error);
/* Where a picture's gnuplot script goes: a.svg has a.gp. False if it has none, as "-" has not. */
bool chart_script_path(const char *picture, char path[PATH_SIZE]);
/* Whether the file is a chart's script, and was saved under this name. */
bool chart_is_script(const char *path);
/* Fills the two empty texts for a picture of this name; they are the caller's to free. If gnuplot
 * is missing or fails, the script is still whole. */
Status chart_draw(const Chart *chart, const char *path, Text *script, Text *picture, Error *error);
/* Draws with characters, as wide as the terminal and in colour if it is one. Needs no gnuplot. */
Status chart_print(const Chart *chart, FILE *stream, Error *error);

#endif
