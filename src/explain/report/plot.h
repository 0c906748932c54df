/* A study's series as the standard figures take them. */
#ifndef PERFMODEL_EXPLAIN_REPORT_PLOT_H
#define PERFMODEL_EXPLAIN_REPORT_PLOT_H

#include "explain/figures/figures.h"
#include "explain/report/study.h"

enum { PLOT_MOST_RUNS = 400, PLOT_CURVE_POINTS = 160 };

/* A long series is thinned to PLOT_MOST_RUNS sizes, and as many of its faults. */
typedef struct {
    PlotRun runs[2 * PLOT_MOST_RUNS + 2];
    PlotPoint curve[PLOT_MOST_RUNS + 2];
} SeriesPoints;

/* Borrows the study. */
typedef struct {
    Plot plot;
    const Subject *first;
    PlotSeries series[CHART_SERIES_INKS];
    SeriesPoints points[CHART_SERIES_INKS];
    char subtitle[CHART_TITLE_SIZE];
    bool unequal_work; /* so that no title may rank them all */
} StudyPlot;

/* Whether `series` belongs on one picture with `first`. */
typedef bool (*SubjectChoice)(const Subject *first, const Subject *subject);

/* Plots the series at `first` and those after it that are chosen; none if `choice` is NULL.
 * Returns NULL if memory ran out; otherwise free it. */
StudyPlot *study_plot(const Study *study, size_t first, SubjectChoice choice);
/* Time against size, titled by the finding, with a rule where one of just two series overtakes the
 * other. */
void study_figure_time(const Study *study, const StudyPlot *plot, Chart *chart);
/* The roofs of the device of the series at `first`, with it and those after it that are chosen. */
void study_figure_roofline(const Study *study, size_t first, SubjectChoice choice, Chart *chart);

#endif
