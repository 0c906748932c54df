/* What the standard figures share. */
#ifndef PERFMODEL_EXPLAIN_FIGURES_PARTS_H
#define PERFMODEL_EXPLAIN_FIGURES_PARTS_H

#include "explain/figures/figures.h"

size_t plot_drawn_count(const Plot *plot);
/* These two are never empty. */
const char *plot_subject(const Plot *plot);
const char *plot_series_name(const Plot *plot, size_t series);
/* The subtitle, which owns up to any series left out, and axes with the size along x. */
void plot_start(const Plot *plot, Chart *chart, const char *y_title, Unit unit);

/* A series' samples are its runs, or the points of its curve if it has no runs. */
size_t plot_sample_count(const PlotSeries *series);
PlotRun plot_sample(const PlotSeries *series, size_t index);
bool plot_has_split(const PlotPoint *point);

/* The levels that the probe found, or else the one that the figures give. */
Curve figure_cache_levels(const Profile *profile);

#endif
