/* Measuring, shortening and wrapping UTF-8 text. A `size` is a font's, in pixels, for a face as
 * wide as Arial; size 0 measures in characters, for a terminal. */
#ifndef PERFMODEL_RENDER_CHART_LETTERING_H
#define PERFMODEL_RENDER_CHART_LETTERING_H

#include "render/chart/chart.h"

typedef struct {
    char text[CHART_TITLE_SIZE + 4];
} LetteredLine;

double lettering_width(const char *string, double size);
/* Takes out the middle if it is too wide: names that differ often do so at one end. */
LetteredLine lettering_shorten(const char *string, double size, double width);
/* The next line of a paragraph, broken at a space where it can be. Advances the cursor. */
LetteredLine lettering_wrap(const char **cursor, double size, double width);

#endif
