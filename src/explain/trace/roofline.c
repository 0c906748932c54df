/* A trace's kernels on its device's roofline. */
#include "explain/figures/roofline.h"
#include "analysis/trace/roofs.h"
#include "explain/trace/summary.h"

#include <math.h>
#include <stdlib.h>

/* A kernel of both precisions counts as of the one in which it does more flops. */
static RooflinePoint point_of(const Trace *trace, const TraceKernel *kernel, double all_seconds) {
    RoofUse use = kernel_roof_use(trace, kernel);
    bool wide = kernel->counts[COUNTED_F64] > fmax(kernel->counts[COUNTED_F32], 0);
    return (RooflinePoint){.name = kernel->name,
                           .flops = use.flops,
                           .bytes = use.bytes,
                           .seconds = kernel_mean_time(kernel),
                           .share = kernel->values[FIELD_DEVICE_TIME] / all_seconds,
                           .precision = wide ? PRECISION_F64 : PRECISION_F32};
}

size_t summary_draw_roofline(Chart *chart, const Trace *trace) {
    if (!trace->has_profile)
        return 0;
    RooflinePoint *points = calloc(trace->kernel_count + 1, sizeof *points);
    size_t count = 0;
    double all_seconds = 0;
    for (size_t i = 0; i < trace->kernel_count; i++)
        all_seconds += fmax(trace->kernels[i].values[FIELD_DEVICE_TIME], 0);
    for (size_t i = 0; points && i < trace->kernel_count; i++)
        if (trace->kernels[i].counted && kernel_has_profile(trace, &trace->kernels[i]))
            points[count++] = point_of(trace, &trace->kernels[i], all_seconds);
    size_t drawn = figure_roofline(&trace->profile, points, count, chart);
    if (count == 0)
        chart_subtitle(chart, "%s " SUMMARY_NO_POINTS, chart->subtitle);
    chart->failed |= !points;
    free(points);
    return drawn;
}
