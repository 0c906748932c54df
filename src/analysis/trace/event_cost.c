#include "analysis/trace/event_cost.h"

#include "base/stats.h"

#include <math.h>
#include <string.h>

/* What `way` costs more than `base`, for a share of launches that are waited for. */
static double extra(const EventCosts *costs, int way, int base, double waited) {
    const double *seconds = costs->seconds;
    return waited * fmax(seconds[way | WAY_WAITED] - seconds[base | WAY_WAITED], 0) +
           (1 - waited) * fmax(seconds[way] - seconds[base], 0);
}

/* An empty kernel cannot take longer than the interval at which a stream of them runs. */
static double shortest_kernel(const EventCosts *costs, const Trace *trace) {
    double floor = profile_value(&trace->profile, METRIC_KERNEL_FLOOR);
    bool applies = floor > 0 &&
                   strcmp(profile_name(&trace->profile), header_get(&trace->header, "device")) == 0;
    return fmin(costs->seconds[0], applies ? floor : INFINITY);
}

void event_costs_apply(const EventCosts *costs, Trace *trace) {
    double *totals = trace->totals, waited = 0;
    double shortest = shortest_kernel(costs, trace);
    totals[TOTAL_TIMER_BIAS] = fmax(costs->timer_reading - shortest, 0);
    for (size_t i = 0; i < trace->kernel_count; i++) {
        TraceKernel *kernel = &trace->kernels[i];
        double reading = kernel_mean_time(kernel);
        waited += kernel->values[FIELD_WAITED] / fmax(totals[TOTAL_LAUNCHES], 1);
        if (reading > shortest && strcmp(kernel->device, header_get(&trace->header, "device")) == 0)
            kernel->values[FIELD_DEVICE_TIME] =
                fmax(reading - totals[TOTAL_TIMER_BIAS], shortest) * kernel->values[FIELD_LAUNCHES];
    }
    for (size_t i = 0; i < trace->loop.step_count; i++) {
        double *reading = &trace->loop.steps[i].means[MEAN_DEVICE];
        if (*reading > shortest)
            *reading = fmax(*reading - totals[TOTAL_TIMER_BIAS], shortest);
    }
    const int both = WAY_PROFILED | WAY_EVENT;
    double eventless = fmax(totals[TOTAL_PROFILED_LAUNCHES] - totals[TOTAL_PROFILED_EVENTS], 0);
    waited = fmin(waited, 1);
    totals[TOTAL_PROFILING_TIME] =
        eventless * extra(costs, WAY_PROFILED, 0, waited) +
        totals[TOTAL_PROFILED_EVENTS] * extra(costs, both, WAY_EVENT, waited) +
        totals[TOTAL_ADDED_EVENTS] * extra(costs, both, WAY_PROFILED, waited);
    trace->calibrated = true;
    trace_sort(trace);
}

/* CUPTI is measured in a tight loop. A real program pushes its code out of the caches, as it does
 * the driver's, so it is taken to slow as much as the launch calls do. About half of its cost lies
 * in those. If the device is always busy, they wait for room in the queue and tell nothing. */
static double coldness(const CuptiCosts *costs, const Loop *loop) {
    const double nearly_all = 0.9;
    double calls[LOOP_MAX_STEPS], warm = costs->launch + costs->seconds[CUPTI_QUEUED] / 2;
    size_t count = 0;
    for (const LoopStep *step = loop->steps; step && step < loop->steps + loop->length; step++)
        if (step->action == ACTION_KERNEL && step->means[MEAN_CALL] > 0)
            calls[count++] = step->means[MEAN_CALL];
    bool tells =
        count > 0 && costs->launch > 0 && loop_kernel_seconds(loop) < nearly_all * loop->seconds;
    return tells ? fmax(stats_median(calls, count) / warm, 1) : 1;
}

void cupti_costs_apply(const CuptiCosts *costs, Trace *trace) {
    const double *seconds = costs->seconds;
    double *totals = trace->totals, launch = fmax(seconds[CUPTI_QUEUED], 0);
    double wait = fmax(seconds[CUPTI_WAITED] - launch, 0);
    double transfer = fmax(seconds[CUPTI_READ_BACK] - launch - wait, 0);
    double cold = coldness(costs, &trace->loop);
    double launching = cold * launch *
                       (fmax(totals[TOTAL_LAUNCHES] - totals[TOTAL_REPLAYED_LAUNCHES], 0) +
                        totals[TOTAL_GRAPH_LAUNCHES]);
    double waiting =
        cold * (wait * totals[TOTAL_WAITS] +
                transfer * (totals[TOTAL_READS] + totals[TOTAL_WRITES] + totals[TOTAL_COPIES]));
    totals[TOTAL_BOOKKEEPING_TIME] = launching + waiting;
    totals[TOTAL_PROFILING_TIME] =
        fmax(seconds[CUPTI_REPLAYED], 0) * totals[TOTAL_REPLAYED_LAUNCHES];
    totals[TOTAL_LAUNCH_TIME] -= fmin(launching, totals[TOTAL_LAUNCH_TIME]);
    totals[TOTAL_WAIT_TIME] -= fmin(waiting, totals[TOTAL_WAIT_TIME]);
    trace->calibrated = true;
}
