#include "render/chart/layout.h"
#include "render/chart/style.h"
#include "render/gnuplot/gnuplot.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BAND_OPACITY 0.2
#define REGIME_OPACITY 0.13

typedef struct {
    Text *text;
    PictureKind kind;
    const ChartLayout *layout;
    double top, height; /* of this panel, and of the whole picture */
    size_t panel;
} Script;

/* Backticks run a shell even in quotes, so all but plain characters become octal escapes. Before
 * 6.0.5 gnuplot reads a fourth digit after a leading 0, so no digit is left to follow one. */
static void add_escaped(Text *text, const char *string) {
    text_add(text, "\"");
    for (bool escaped = false; *string; string++) {
        unsigned char byte = (unsigned char)*string;
        escaped = isdigit(byte) ? escaped : !isalpha(byte) && !strchr(".,:/_()+-= ", byte);
        text_printf(text, escaped ? "\\%03o" : "%c", byte);
    }
    text_add(text, "\"");
}

/* Text that is drawn. The SVG terminal passes "&#" on as a character reference, and XML forbids
 * "]]>". */
static void add_quoted(Script *script, const char *string) {
    Text printable = {0}, safe = {0};
    text_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        bool risky =
            string_starts_with(at, "&#") || (*at == '>' && at > printable.data && at[-1] == ']');
        text_printf(&safe, risky && script->kind == PICTURE_SVG ? "&#x%x;" : "%c", *at);
    }
    add_escaped(script->text, text_string(&safe));
    script->text->failed |= printable.failed || safe.failed;
    text_free(&printable);
    text_free(&safe);
}

static double screen_y(const Script *script, double y) {
    return 1 - (script->top + y) / script->height;
}

static Label screen(const Script *script, Spot spot) {
    Label label;
    string_format(label.text, sizeof label.text, "screen %.4f,%.4f", spot.x / script->layout->width,
                  screen_y(script, spot.y));
    return label;
}

/* The terminals disagree on the size of a point and the width of a line. */
static void add_terminal(Script *script, Picture picture, const ChartLayout *layout) {
    double width = layout->width, height = script->height;
    Text *text = script->text;
    if (picture.kind == PICTURE_SVG)
        text_printf(text, "set terminal svg size %g,%g dynamic", width, height);
    else if (picture.kind == PICTURE_PNG)
        text_printf(text, "set terminal pngcairo size %g,%g fontscale 1.5 linewidth 2 dashlength 2",
                    2 * width, 2 * height);
    else
        text_printf(
            text,
            "set terminal pdfcairo size %g/72.0,%g/72.0 fontscale 0.75 linewidth 2 dashlength 2",
            width, height);
    text_printf(text, " font face.\",%g\" noenhanced background \"white\"\n", layout->font);
    static const double point_sizes[] = {0.62, 1.55, 0.85};
    text_printf(text, "dot = %g\n", point_sizes[picture.kind]);
    if (picture.file_name) {
        char path[PATH_SIZE];
        string_format(path, sizeof path, "./%s", picture.file_name);
        text_add(text, "if (!exists(\"to_stdout\")) set output ");
        add_escaped(text, path);
        text_add(text, "\n");
    }
}

static void add_preamble(Script *script, Picture picture, const ChartLayout *layout) {
    text_add(script->text,
             GNUPLOT_SIGNATURE " Change what you like, then run gnuplot on "
                               "this file, in its folder.\nset encoding utf8\nface = \"Arial\"\n");
    add_terminal(script, picture, layout);
    text_add(script->text, "thick = 2.2\ngrid = \"#E4000000\"\n");
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        const Style *style = ink_style(ink);
        text_printf(script->text, "%s = \"%s\"; %s_text = \"%s\"\n", style->name, style->colour,
                    style->name, style->text ? style->text : style->colour);
    }
    text_add(script->text, "unset key\nset clip two\nset style fill noborder\n"
                           "set tics out nomirror scale 0.5,0 textcolor rgb muted_text\n");
}

static void add_data(Script *script) {
    const View *view = &script->layout->view;
    for (size_t i = 0; i < view->layer_count; i++) {
        const Layer *layer = &view->layers[i];
        text_printf(script->text, "$panel%zu_%zu << END\n", script->panel, i + 1);
        for (size_t k = 0; k < layer->count; k++) {
            text_printf(script->text, "%.12g %.6g", layer->points[k].x, layer->points[k].y);
            if (layer->kind <= LAYER_BAND)
                text_printf(script->text, " %.6g", layer->points[k].top);
            text_add(script->text, "\n");
        }
        text_add(script->text, "END\n");
    }
}

static void add_axis(Script *script, char name, Range range, const Ticks *ticks) {
    Text *text = script->text;
    text_printf(text, "unset logscale %c\nset %crange [%.12e:%.12e]\n", name, name, range.low,
                range.high);
    if (!range.linear)
        text_printf(text, "set logscale %c\n", name);
    if (ticks->count == 0) {
        text_printf(text, "unset %ctics\n", name);
        return;
    }
    text_printf(text, "set %ctics offset %s (", name, name == 'x' ? "0,0.25" : "0.4,0");
    for (size_t i = 0; i < ticks->count; i++) {
        /* A tick's label is a format. */
        const char *label = ticks->labels[i].text;
        Label format;
        string_format(format.text, sizeof format.text, "%s%s", label,
                      string_ends_with(label, "%") ? "%" : "");
        add_quoted(script, format.text);
        text_printf(text, " %.12e%s", ticks->values[i], i + 1 < ticks->count ? ", " : ")\n");
    }
}

static void add_frame(Script *script) {
    const ChartLayout *layout = script->layout;
    text_printf(script->text,
                "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
                "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
                layout->plot.left / layout->width, layout->plot.right / layout->width,
                screen_y(script, layout->plot.top), screen_y(script, layout->plot.bottom));
    add_axis(script, 'x', layout->view.x, &layout->x_ticks);
    add_axis(script, 'y', layout->view.y, &layout->y_ticks);
    text_add(script->text, layout->view.layer_count > 0
                               ? "set border 3 lc rgb muted\nset grid ytics back lt 1 lc rgb grid\n"
                           : layout->x_ticks.count > 0 ? "set border 1 lc rgb muted\nunset grid\n"
                                                       : "unset border\nunset grid\n");
}

static void add_box(Script *script, Box box, Ink ink, double opacity) {
    text_printf(script->text,
                "set object rectangle from %s to %s behind noclip fc rgb %s fs solid %g noborder\n",
                screen(script, (Spot){box.left, box.bottom}).text,
                screen(script, (Spot){box.right, box.top}).text, ink_style(ink)->name, opacity);
}

static void add_stroke(Script *script, Spot from, Spot to) {
    text_printf(script->text, "set arrow from %s to %s nohead ", screen(script, from).text,
                screen(script, to).text);
}

/* The look of a line or of points, for a plot and for its sample in the legend alike. */
static void add_look(Script *script, LayerKind kind, Ink ink, double point_scale) {
    const Style *style = ink_style(ink);
    bool later_series = ink_wrap(ink) >= INK_SERIES + CHART_SERIES_INKS / 2;
    if (kind == LAYER_GUIDE)
        text_add(script->text, "lw 1.3 dt (8,8)");
    else if (kind == LAYER_LINE)
        text_add(script->text, later_series ? "lw thick dt (10,3)" : "lw thick");
    else if (kind == LAYER_POINTS)
        text_printf(script->text, "pt %d ps %g*dot lw 1.3", style->shape, point_scale);
    else
        text_add(script->text, "pt 6 ps 2.1*dot lw 1.6");
    text_printf(script->text, " lc rgb %s", style->name);
}

static void add_key(Script *script, Key key, Spot left) {
    Spot right = {left.x + LAYOUT_SAMPLE_WIDTH, left.y}, middle = {(left.x + right.x) / 2, left.y};
    for (LayerKind kind = LAYER_AREA; kind <= LAYER_FLAGGED; kind++) {
        if (!(key.kinds & KIND_BIT(kind)))
            continue;
        if (kind <= LAYER_BAND) {
            add_box(script, (Box){left.x, left.y - 6, right.x, left.y + 6}, key.ink,
                    kind == LAYER_AREA ? 1 : BAND_OPACITY);
            continue;
        }
        if (kind <= LAYER_LINE)
            add_stroke(script, left, right);
        else
            text_printf(script->text, "set label \"\" at %s front point ",
                        screen(script, middle).text);
        add_look(script, kind, key.ink, 1);
        text_add(script->text, "\n");
    }
}

static void add_error_bar(Script *script, Box box) {
    double middle = (box.top + box.bottom) / 2, cap = (box.bottom - box.top) / 4;
    const Spot strokes[][2] = {{{box.left, middle}, {box.right, middle}},
                               {{box.left, middle - cap}, {box.left, middle + cap}},
                               {{box.right, middle - cap}, {box.right, middle + cap}}};
    for (size_t i = 0; i < COUNT_OF(strokes); i++) {
        add_stroke(script, strokes[i][0], strokes[i][1]);
        text_printf(script->text, "front lw 1.5 lc rgb %s\n", ink_style(INK_DARK)->name);
    }
}

static void add_marks(Script *script) {
    const ChartLayout *layout = script->layout;
    const Chart *chart = layout->view.chart;
    for (size_t i = 0; i < chart->mark_count; i++) {
        const Mark *mark = &chart->marks[i];
        if (mark->kind == MARK_NOTE || (mark->kind != MARK_BAR && layout->view.layer_count == 0))
            continue;
        if (mark->high > 0)
            add_error_bar(script, layout_interval_box(layout, mark));
        Box box = layout_mark_box(layout, mark);
        /* A gap tells one span from the next, where both are wide enough to spare it. */
        if (chart->is_timeline && box.right - box.left > 5)
            box.right -= 1;
        if (mark->kind != MARK_RULE && box.right > box.left) {
            add_box(script, box, mark->ink, mark->kind == MARK_BAR ? 1 : REGIME_OPACITY);
        } else if (mark->kind == MARK_RULE && range_holds(layout->view.x, mark->x)) {
            /* It stops short of the regimes' names. */
            add_stroke(script, (Spot){box.left, box.bottom},
                       (Spot){box.left, box.top + 1.8 * layout->font});
            text_add(script->text, "lw 1.2 dt (4,6) lc rgb muted_text\n");
        }
    }
}

static void add_caption(Script *script, const Caption *caption) {
    static const char *const alignments[] = {"left", "center", "right"};
    text_add(script->text, "set label ");
    add_quoted(script, caption->line.text);
    text_printf(script->text, " at %s %s front textcolor rgb %s_text",
                screen(script, caption->at).text, alignments[caption->align],
                ink_style(caption->ink)->name);
    if (caption->angle != 0)
        text_printf(script->text, " rotate by %.0f", caption->angle * 45 / atan(1));
    if (caption->is_title)
        text_printf(script->text, " font face.\" Bold,%g\"", script->layout->title_font);
    text_add(script->text, "\n");
    if (caption->has_leader) {
        add_stroke(script, caption->from, caption->to);
        text_add(script->text, "front lw 1 lc rgb muted_text\n");
    }
}

static void add_layer(Script *script, const Layer *layer) {
    const char *colour = ink_style(layer->ink)->name;
    double opacity = layer->kind == LAYER_AREA ? 1 : BAND_OPACITY;
    if (layer->kind <= LAYER_BAND && layer->count == 1) {
        text_printf(script->text,
                    "using 1:2:($1/1.04):($1*1.04):2:3 with boxxyerror fc rgb %s "
                    "fs transparent solid %g",
                    colour, opacity);
    } else if (layer->kind <= LAYER_BAND) {
        text_printf(script->text, "using 1:2:3 with filledcurves fc rgb %s fs transparent solid %g",
                    colour, opacity);
    } else if (layer->weight > 0) {
        text_printf(script->text, "with points pt 7 ps %.2f*dot lc rgb %s",
                    layout_point_scale(script->layout, layer), colour);
    } else {
        text_printf(script->text, "with %s ", layer->kind <= LAYER_LINE ? "lines" : "points");
        add_look(script, layer->kind, layer->ink, layout_point_scale(script->layout, layer));
    }
}

static void add_panel(Script *script) {
    const ChartLayout *layout = script->layout;
    text_printf(script->text, "\n# Panel %zu\nunset label\nunset arrow\nunset object\n",
                script->panel);
    add_frame(script);
    add_marks(script);
    for (size_t i = 0; i < layout->view.key_count; i++)
        add_key(script, layout->view.keys[i], layout->keys[i]);
    for (size_t i = 0; i < layout->caption_count; i++)
        add_caption(script, &layout->captions[i]);
    text_add(script->text, layout->view.layer_count > 0 ? "plot " : "plot NaN");
    for (size_t i = 0; i < layout->view.layer_count; i++) {
        text_printf(script->text, "%s$panel%zu_%zu ", i > 0 ? ", \\\n     " : "", script->panel,
                    i + 1);
        add_layer(script, &layout->view.layers[i]);
    }
    text_add(script->text, "\n");
}

static void add_panels(Script *script, const ChartLayout *layouts, size_t count,
                       void (*add)(Script *script)) {
    script->top = 0;
    for (size_t i = 0; i < count; i++) {
        script->layout = &layouts[i];
        script->panel = i + 1;
        add(script);
        script->top += layouts[i].height;
    }
}

Status gnuplot_script(const Chart *chart, Picture picture, Text *script, Error *error) {
    size_t count = 1;
    for (const Chart *panel = chart->below; panel; panel = panel->below)
        count++;
    ChartLayout *layouts = calloc(count, sizeof *layouts);
    if (!layouts)
        return FAIL_MEMORY(error);
    Script writer = {.text = script, .kind = picture.kind};
    Status status = STATUS_OK;
    for (size_t i = 0; chart && status == STATUS_OK; i++, chart = chart->below) {
        status = layout_prepare(&layouts[i], chart, picture.narrow, error);
        writer.height += layouts[i].height;
    }
    if (status == STATUS_OK) {
        add_preamble(&writer, picture, layouts);
        text_add(script, "\n# Data, in seconds, bytes and flops\n");
        add_panels(&writer, layouts, count, add_data);
        text_add(script, "\nset multiplot\n");
        add_panels(&writer, layouts, count, add_panel);
        text_add(script, "unset multiplot\nunset output\n");
        status = text_status(script, error);
    }
    for (size_t i = 0; i < count; i++)
        layout_free(&layouts[i]);
    free(layouts);
    return status;
}
