#include "explain/predict/chart.h"

#include "explain/figures/figures.h"

#include <math.h>
#include <stdlib.h>

enum { CURVE_POINTS = 256 };

typedef struct {
    PlotPoint curve[CURVE_POINTS];
    PlotRun runs[HYPOTHESIS_MAX_RUNS];
} Drawn;

typedef struct {
    double first, last;
} SizeRange;

static SizeRange range_of(const Plan *plan, double reach) {
    const double margin = 4;
    SizeRange range = {plan->sizes->values[0], plan->sizes->values[plan->sizes->count - 1]};
    if (reach > 0)
        range =
            (SizeRange){fmin(range.first, ceil(reach / margin)), fmax(range.last, reach * margin)};
    for (size_t i = 0; i < plan->count; i++) {
        const Calibration *fit = plan->candidates[i].calibration;
        if (fit)
            range =
                (SizeRange){fmin(range.first, fit->smallest_n), fmax(range.last, fit->largest_n)};
    }
    if (range.first == range.last)
        range = (SizeRange){ceil(range.first / margin), range.last * margin};
    range.last = fmin(range.last, SIZES_MAX_VALUE);
    return range;
}

/* An FFT is drawn at the lengths asked for, or else at powers of two: between them it jumps about.
 * Returns 0 past the end. */
static double size_to_draw(const Plan *plan, const Candidate *candidate, SizeRange range,
                           size_t point) {
    const Sizes *sizes = plan->sizes;
    if (!candidate->scenario.model->pads)
        return round(range.first *
                     pow(range.last / range.first, (double)point / (CURVE_POINTS - 1)));
    if (range.first == sizes->values[0] && range.last == sizes->values[sizes->count - 1]) {
        size_t index =
            sizes->count > CURVE_POINTS ? point * (sizes->count - 1) / (CURVE_POINTS - 1) : point;
        return index < sizes->count ? sizes->values[index] : 0;
    }
    double n = exp2(floor(log2(range.first)) + (double)point);
    return n < 2 * range.last ? n : 0;
}

static PlotSeries draw(const Plan *plan, const Candidate *candidate, SizeRange range,
                       bool whole_job, Drawn *drawn) {
    const Calibration *fit = candidate->calibration;
    PlotSeries series = {.name = plan->count > 1 ? candidate->name : NULL,
                         .curve = drawn->curve,
                         .runs = drawn->runs,
                         .fitted = fit != NULL};
    double last = 0;
    for (size_t point = 0; point < CURVE_POINTS; point++) {
        Prediction prediction;
        Error ignored;
        double n = size_to_draw(plan, candidate, range, point);
        if (n > last && candidate_predict(candidate, n, &prediction, &ignored) == STATUS_OK &&
            prediction.fits) {
            drawn->curve[series.curve_count++] =
                plot_point(candidate->scenario.model, &prediction, whole_job);
            series.basis = prediction.basis > series.basis ? prediction.basis : series.basis;
        }
        last = fmax(last, n);
    }
    /* The runs are single operations, and belong with the first curve that was fitted to them. */
    bool has_runs = fit && !whole_job &&
                    (candidate == plan->candidates || fit != plan->candidates->calibration) &&
                    !calibration_is_carried(fit, candidate->scenario.machine);
    for (size_t i = 0; has_runs && i < fit->observed.count; i++) {
        const Observation *run = &fit->observed.runs[i];
        size_t place = series.run_count++;
        for (; place > 0 && drawn->runs[place - 1].n > run->n; place--)
            drawn->runs[place] = drawn->runs[place - 1];
        drawn->runs[place] = (PlotRun){.n = run->n, .seconds = run->seconds};
    }
    return series;
}

static void describe(const Plan *plan, Text *text) {
    const Candidate *first = plan->candidates, *last = &plan->candidates[plan->count - 1];
    if (first->device == last->device)
        text_printf(text, "%s; ", first->device);
    if (first->calibration && first->calibration->beats_roof)
        text_printf(text, "the runs beat their device's roof; ");
    settings_describe(first->scenario.settings, first->scenario.model, text);
}

void plan_chart_curves(const Plan *plan, double reach, bool whole_job, Chart *chart) {
    Drawn *drawn = calloc(plan->count, sizeof *drawn);
    PlotSeries *series = calloc(plan->count, sizeof *series);
    const Model *model = plan->candidates->scenario.model;
    Text subtitle = {0};
    describe(plan, &subtitle);
    if (drawn && series) {
        for (size_t i = 0; i < plan->count; i++)
            series[i] =
                draw(plan, &plan->candidates[i], range_of(plan, reach), whole_job, &drawn[i]);
        figure_time(&(Plot){.series = series,
                            .count = plan->count,
                            .subject = model->name,
                            .subtitle = text_string(&subtitle),
                            .size_name = model->noun,
                            .time_name = whole_job ? "time of the whole job" : NULL},
                    chart);
    }
    chart->failed |= !drawn || !series || subtitle.failed;
    text_free(&subtitle);
    free(series);
    free(drawn);
}

void plan_chart_start_bar(const char *name, Basis basis, double seconds, Ink ink, const char *part,
                          Chart *chart) {
    char hedged[CHART_NAME_SIZE];
    string_format(hedged, sizeof hedged, basis >= BASIS_ESTIMATED ? "%.140s (%s)" : "%s", name,
                  say_basis(basis, false));
    chart->x = chart_axis("time", UNIT_SECONDS);
    chart->x.linear = true;
    chart_bar(chart, hedged, seconds, ink, part);
}

void plan_chart_bar(const char *name, const Model *model, const Split *split, Basis basis,
                    Chart *chart) {
    const Split told = limiter_split(model, split);
    Cause first = 0;
    while (first + 1 < CAUSE_COUNT && told.seconds[first] == 0)
        first++;
    plan_chart_start_bar(name, basis, told.seconds[first], (Ink)first, limiter_name(model, first),
                         chart);
    for (Cause cause = first + 1; cause < CAUSE_COUNT; cause++)
        if (told.seconds[cause] > 0)
            chart_bar_part(chart, told.seconds[cause], (Ink)cause, limiter_name(model, cause));
}

void plan_chart_subtitle(const Plan *plan, Chart *chart) {
    Text subtitle = {0};
    describe(plan, &subtitle);
    chart_subtitle(chart, "%s", text_string(&subtitle));
    chart->failed |= subtitle.failed;
    text_free(&subtitle);
}
