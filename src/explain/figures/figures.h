/* The standard figures. Each fills a chart that starts as {0}, and gives it a title that states
 * what it shows; the caller may then retitle it or add notes and rules, and frees it. A figure
 * with nothing to show leaves a chart for which chart_is_empty holds. */
#ifndef PERFMODEL_EXPLAIN_FIGURES_FIGURES_H
#define PERFMODEL_EXPLAIN_FIGURES_FIGURES_H

#include "model/predict.h"
#include "render/chart/chart.h"

/* A point of a model's curve. Zero or NaN is "not known", here and in PlotRun. */
typedef struct {
    double n;
    double seconds, low, high;
    double roof_seconds;
    double bytes, flops;
    Split split; /* its largest share names the regime; all zero for none */
} PlotPoint;

/* A measured size. */
typedef struct {
    double n, seconds;
    double bytes, flops;
    const char *flag; /* a fault to ring and name, such as "jump"; NULL or "" for none */
    bool too_fast;    /* it beats every roof, so no title may rest on it */
} PlotRun;

/* Both arrays ascend in n, and either may be empty. A few hundred points make a smooth curve,
 * however many runs there are. */
typedef struct {
    const char *name; /* may be NULL if it is the only series */
    const PlotPoint *curve;
    size_t curve_count;
    const PlotRun *runs;
    size_t run_count;
    bool fitted; /* the curve was fitted to the runs, and is not predicted from the profile alone */
    Basis basis;
    /* If `floor_stated`, overhead and latency end here, as a sentence says, and not where the
     * curve's shares cross: 0 if they never limit the time, INFINITY if they always do. */
    bool floor_stated;
    double floor_end;
    Metric mix; /* whose bandwidth is its memory roof: METRIC_BANDWIDTH, or that of another mix */
} PlotSeries;

/* All is borrowed, and any string may be NULL. Regimes and the roof are drawn for a lone series.
 * Of more than CHART_SERIES_INKS series only the first are read and drawn, and the subtitle says
 * so. */
typedef struct {
    const PlotSeries *series;
    size_t count;
    const char *subject;   /* for titles: "axpy" */
    const char *subtitle;  /* the device and the settings */
    const char *size_name; /* the x axis; "size n" by default */
    const char *time_name; /* the y axis; "time per operation" by default */
} Plot;

/* One operation in the steady state, or the whole job (which has no roof, bytes or flops). Counts
 * that the model infers give no roof and no regime. */
PlotPoint plot_point(const Model *model, const Prediction *prediction, bool whole_job);

/* Time against size: curve, band, regimes, roof, runs and flags. */
void figure_time(const Plot *plot, Chart *chart);
/* Achieved bandwidth against size; flops if compute limits the largest size or no bytes count. */
void figure_rate(const Plot *plot, Chart *chart);
/* Where the time goes at each size of one series' curve, as stacked shares. */
void figure_shares(const Plot *plot, size_t series, Chart *chart);
/* Bandwidth against working set for each mix, with the cache levels. */
void figure_bandwidth(const Profile *profile, Chart *chart);
/* The roofline and that, as panels of one picture. Call it again on the same chart to add another
 * device. */
void figure_profile(const Profile *profile, Chart *chart);

typedef struct {
    char text[CHART_NAME_SIZE];
} ChartName;

enum { FIGURE_MOST_NAMES = 16 };
/* Name number `index` of up to FIGURE_MOST_NAMES, cut to `width` characters. A long one first
 * loses its return type, namespaces and arguments; one that is then like another is numbered. */
ChartName figure_kernel_name(const char *const *names, size_t count, size_t index, size_t width);

#endif
