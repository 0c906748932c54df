/* Writing a chart as a gnuplot script, and running one. */
#ifndef PERFMODEL_RENDER_GNUPLOT_GNUPLOT_H
#define PERFMODEL_RENDER_GNUPLOT_GNUPLOT_H

#include "render/chart/chart.h"

/* How every script begins. */
#define GNUPLOT_SIGNATURE "# A chart from perfmodel."

typedef enum { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF, PICTURE_COUNT } PictureKind;

typedef struct {
    PictureKind kind;
    bool narrow;
    const char *file_name; /* what the script writes when a user runs it; may be NULL */
} Picture;

/* Appends a script that holds its own data. */
Status gnuplot_script(const Chart *chart, Picture picture, Text *script, Error *error);
/* Runs a script, and fills the empty `output` with the picture. Fails unless that is whole. */
Status gnuplot_run(const Text *script, PictureKind kind, Text *output, Error *error);

#endif
