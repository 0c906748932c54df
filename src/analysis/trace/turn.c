/* One turn of the main loop: where its time goes, and what would be left of it after a cure. */
#include "analysis/trace/analysis.h"

#include <math.h>

bool step_is_blocking(const LoopStep *step) {
    return step->means[MEAN_BLOCKING] >= 0.5;
}

bool step_is_readback(const LoopStep *step) {
    return step->action == ACTION_READ && step->means[MEAN_BYTES] <= SMALL_TRANSFER_BYTES &&
           step->means[MEAN_REPLAYED] < 0.5;
}

/* CUPTI readies each kernel of a graph within the call that launches it. */
static double step_tracing_seconds(const Trace *trace, const LoopStep *step) {
    const double *totals = trace->totals, calls = fmax(totals[TOTAL_CALLS], 1);
    double own = totals[TOTAL_BOOKKEEPING_TIME] / calls, profiling = totals[TOTAL_PROFILING_TIME];
    if (!trace_is_cuda(trace))
        return own + profiling / calls;
    if (step->action != ACTION_GRAPH || step->means[MEAN_TIMES] == 0)
        return own;
    double kernels = loop_sum(&trace->loop, MEAN_REPLAYED) / loop_count(&trace->loop, ACTION_GRAPH);
    return own + kernels * profiling / fmax(totals[TOTAL_REPLAYED_LAUNCHES], 1);
}

double step_host_seconds(const Trace *trace, const LoopStep *step) {
    double tracing = step_tracing_seconds(trace, step);
    return fmax(
        step->means[MEAN_GAP] + (step_is_blocking(step) ? 0 : step->means[MEAN_CALL]) - tracing, 0);
}

double step_device_seconds(const Trace *trace, const LoopStep *step) {
    if (step->action > ACTION_COPY || step->means[MEAN_DEVICE] > 0)
        return step->means[MEAN_DEVICE];
    return trace_transfer_time(trace, (Direction)step->action, step->means[MEAN_BYTES]);
}

Turn turn_analyse(const Trace *trace) {
    Turn turn = {0};
    double *parts = turn.parts, host = 0, blocked = 0, causes[PART_COUNT] = {0};
    for (size_t i = 0; i < trace->loop.step_count; i++) {
        const LoopStep *step = &trace->loop.steps[i];
        const double *means = step->means, times = means[MEAN_TIMES];
        parts[step->action == ACTION_KERNEL ? PART_DEVICE : PART_TRANSFER] +=
            times * step_device_seconds(trace, step);
        host += times * step_host_seconds(trace, step);
        *(step_is_blocking(step) ? &blocked : &causes[PART_OVERHEAD]) += times * means[MEAN_CALL];
        causes[PART_SETUP] += times * means[MEAN_SETUP];
        causes[PART_HOST] += times * fmax(means[MEAN_GAP] - means[MEAN_SETUP], 0);
    }
    /* A turn that waits has shown how long its untimed transfers can have taken. */
    if (blocked > 0 && trace->totals[TOTAL_COPY_DEVICE_TIME] == 0)
        parts[PART_TRANSFER] =
            fmin(trace_transfer_share(trace, parts[PART_TRANSFER], blocked - parts[PART_DEVICE],
                                      loop_count(&trace->loop, ACTION_KERNEL)),
                 fmax(host + blocked - parts[PART_DEVICE], 0));
    double busy = parts[PART_DEVICE] + parts[PART_TRANSFER];
    turn.seconds = fmax(host + blocked, busy);
    /* The device's idle time is blamed on what the host does, in proportion. */
    causes[PART_OVERHEAD] += fmax(blocked - busy, 0);
    if (trace->unseen[UNSEEN_CALLS])
        causes[PART_OVERHEAD] = 0;
    double all = causes[PART_SETUP] + causes[PART_OVERHEAD] + causes[PART_HOST];
    for (Part part = 0; part < PART_COUNT; part++) {
        parts[part] += all > 0 ? (turn.seconds - busy) * causes[part] / all : 0;
        if (parts[part] > parts[turn.largest])
            turn.largest = part;
    }
    return turn;
}

/* A read-back goes, with the waits straight after it, and so does the host's time to ask for it. */
double turn_without_readbacks(const Trace *trace) {
    const Loop *loop = &trace->loop;
    double host = 0, device = 0;
    bool reading = false;
    for (size_t i = 0; i < loop->step_count; i++) {
        const LoopStep *step = &loop->steps[i];
        reading = step_is_readback(step) || (reading && step->action == ACTION_WAIT);
        if (reading)
            continue;
        host += step->means[MEAN_TIMES] *
                (step_host_seconds(trace, step) + step_is_blocking(step) * step->means[MEAN_CALL]);
        device += step->means[MEAN_TIMES] * step_device_seconds(trace, step);
    }
    return fmax(host, device);
}

double turn_as_graph(const Trace *trace) {
    double seconds = 0, least = profile_value(&trace->profile, METRIC_LAUNCH_GRAPH);
    for (size_t i = 0; i < trace->loop.step_count; i++) {
        const LoopStep *step = &trace->loop.steps[i];
        if (step->action <= ACTION_KERNEL && !step_is_readback(step))
            seconds += step->means[MEAN_TIMES] * fmax(step_device_seconds(trace, step), least);
    }
    return seconds;
}
