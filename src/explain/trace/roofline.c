/* A trace's kernels on its device's roofline. */
#include "analysis/trace/roofs.h"
#include "explain/figures/figures.h"
#include "explain/trace/summary.h"

#include <math.h>

enum { MOST_DRAWN = CHART_SERIES_INKS };

/* The roofs that the shares are of, without the lower ones. */
static void draw_peaks(const Profile *profile, Chart *chart) {
    static const Metric peaks[] = {METRIC_BANDWIDTH, METRIC_FLOPS_F32, METRIC_FLOPS_F64};
    Profile roofs = {0};
    for (size_t i = 0; i < COUNT_OF(peaks); i++)
        roofs.figures[peaks[i]] = profile->figures[peaks[i]];
    figure_roofline(&roofs, NULL, chart);
}

void summary_draw_roofline(Chart *chart, const Trace *trace) {
    size_t drawn = 0;
    for (size_t i = 0; i < trace->kernel_count && drawn < MOST_DRAWN; i++) {
        const TraceKernel *kernel = &trace->kernels[i];
        RoofUse use = kernel_roof_use(trace, kernel);
        if (!kernel_has_profile(trace, kernel) || !(use.bytes > 0 && use.flops > 0))
            continue;
        if (drawn++ == 0) {
            draw_peaks(&trace->profile, chart);
            chart_title(chart, "The longest kernel here reaches %.0f%% of its nearest roof",
                        100 * fmax(fmax(use.memory, use.cache), fmax(use.compute, 0)));
            chart_subtitle(chart, "%s; a kernel with no flops or no bytes is not drawn",
                           profile_name(&trace->profile));
            chart_layer(chart, LAYER_POINTS, INK_DARK, NULL);
        }
        double intensity = use.flops / use.bytes, rate = use.flops / kernel_mean_time(kernel);
        chart->x.low = fmin(chart->x.low, intensity / 2);
        chart->x.high = fmax(chart->x.high, intensity * 2);
        chart_point(chart, intensity, rate);
        chart_note(chart, intensity, rate, INK_DARK, "%s", summary_show_name(kernel->name).text);
    }
}
