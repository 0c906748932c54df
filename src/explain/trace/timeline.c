/* One step of the main loop as a chart, with a lane for the host and one for each queue. */
#include "explain/trace/summary.h"

#include <math.h>

typedef struct {
    Chart *chart;
    double origin, period;
} StepFrame;

/* The device may be steps behind the host. In the steady state all steps are alike, so what falls
 * outside this one is drawn where it falls in another. */
static void add_span(const StepFrame *frame, double start, double end, Ink ink, const char *part) {
    double length = fmin(end - start, frame->period), from = start - frame->origin;
    if (!(length > 0))
        return;
    from -= floor(from / frame->period) * frame->period;
    chart_bar_span(frame->chart, from, fmin(from + length, frame->period), ink, part);
    if (from + length > frame->period)
        chart_bar_span(frame->chart, 0, from + length - frame->period, ink, part);
}

static void draw_host(const StepFrame *frame, const StepSchedule *schedule) {
    chart_bar(frame->chart, "host", 0, INK_MUTED, NULL);
    for (const StepTask *task = schedule->tasks; task < schedule->tasks + schedule->count; task++) {
        add_span(frame, task->gap_start, task->call_start, CAUSE_HOST, "other host time");
        add_span(frame, task->call_start, task->call_end,
                 task->blocking ? INK_MUTED : CAUSE_OVERHEAD,
                 task->blocking ? "waiting" : "launching");
    }
}

/* Work that moves from queue to queue overlaps that of other steps, so each kind has a lane. */
static bool share_a_queue(const StepTask *left, const StepTask *right) {
    const double *a = left->step->means, *b = right->step->means;
    return left->device > 0 && a[MEAN_GPU] == b[MEAN_GPU] && a[MEAN_ROTATES] == b[MEAN_ROTATES] &&
           (a[MEAN_ROTATES] > 0 ? left->step->action == right->step->action
                                : a[MEAN_QUEUE] == b[MEAN_QUEUE]);
}

/* `first` is the first task in it. */
static void draw_queue(const StepFrame *frame, const StepTask *first, const StepTask *end,
                       bool several_gpus) {
    char name[48];
    double queue = fmax(first->step->means[MEAN_QUEUE], 1);
    if (first->step->means[MEAN_ROTATES] > 0)
        string_format(name, sizeof name, "%s, on each queue in turn",
                      action_names[first->step->action]);
    else if (several_gpus)
        string_format(name, sizeof name, "GPU %.0f, queue %.0f", first->step->means[MEAN_GPU],
                      queue);
    else
        string_format(name, sizeof name, "queue %.0f", queue);
    chart_bar(frame->chart, name, 0, INK_MUTED, NULL);
    for (const StepTask *task = first; task < end; task++) {
        bool kernel = task->step->action == ACTION_KERNEL;
        if (share_a_queue(task, first))
            add_span(frame, task->work_start, task->work_end,
                     kernel ? CAUSE_COMPUTE : CAUSE_TRANSFER, kernel ? "kernels" : "copies");
    }
}

void summary_draw_timeline(Chart *chart, const Trace *trace) {
    StepSchedule schedule;
    schedule_make(trace, &trace->loop, &schedule);
    Label whole = say_seconds(schedule_seconds(&schedule));
    schedule.scale = 1;
    schedule.unexplained = schedule.exposed = 0;
    double period = schedule_seconds(&schedule);
    const StepTask *tasks = schedule.tasks, *end = tasks + schedule.count;
    StepFrame frame = {chart, tasks->gap_start, period};
    chart_title(chart, "Kernels run for %.0f%% of a step of %s",
                100 * fmin(schedule_busy(&schedule, false) / period, 1), whole.text);
    chart_subtitle(chart, "A typical step, laid out from the mean time of each call and kernel");
    if (!trace->unseen[UNSEEN_CALLS])
        draw_host(&frame, &schedule);
    for (const StepTask *task = tasks; task < end; task++) {
        const StepTask *first = tasks;
        while (first < task && !share_a_queue(first, task))
            first++;
        if (first == task && task->device > 0)
            draw_queue(&frame, task, end, trace_count_gpus(trace) > 1);
    }
}
