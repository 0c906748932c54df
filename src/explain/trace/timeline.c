/* One step of the main loop as a chart, with a lane for the host and one for each queue. */
#include "explain/figures/figures.h"
#include "explain/trace/summary.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 4, NAME_WIDTH = 40 };

typedef struct {
    Chart *chart;
    double origin, period;         /* on the tasks' clock */
    double scale;                  /* from that clock to the step's */
    const char *named[MOST_NAMED]; /* the kernels that take the most of a step */
    size_t named_count;
} StepFrame;

static double kernel_seconds(const StepSchedule *schedule, const char *name) {
    double seconds = 0;
    for (const StepTask *task = schedule->tasks; task < schedule->tasks + schedule->count; task++)
        if (task->step->action == ACTION_KERNEL && strcmp(task->step->name, name) == 0)
            seconds += task->device;
    return seconds;
}

/* `named_count` if it is not among them. */
static size_t place_of(const StepFrame *frame, const char *name) {
    size_t place = 0;
    while (place < frame->named_count && strcmp(frame->named[place], name) != 0)
        place++;
    return place;
}

static void choose_named(StepFrame *frame, const Trace *trace, const StepSchedule *schedule) {
    for (; frame->named_count < MOST_NAMED; frame->named_count++) {
        const char *longest = NULL;
        double most = 0;
        for (size_t i = 0; i < trace->kernel_count; i++) {
            const char *name = trace->kernels[i].name;
            double seconds = kernel_seconds(schedule, name);
            if (seconds > most && place_of(frame, name) == frame->named_count) {
                most = seconds;
                longest = name;
            }
        }
        if (!longest)
            return;
        frame->named[frame->named_count] = longest;
    }
}

/* The device may be steps behind the host. In the steady state all steps are alike, so what falls
 * outside this one is drawn where it falls in another. */
static void add_span(const StepFrame *frame, double start, double end, Ink ink, const char *part) {
    double length = fmin(end - start, frame->period), from = start - frame->origin;
    if (!(length > 0))
        return;
    from -= floor(from / frame->period) * frame->period;
    chart_bar_span(frame->chart, frame->scale * from,
                   frame->scale * fmin(from + length, frame->period), ink, part);
    if (from + length > frame->period)
        chart_bar_span(frame->chart, 0, frame->scale * (from + length - frame->period), ink, part);
}

static void add_work(const StepFrame *frame, const StepTask *task) {
    static const Ink inks[MOST_NAMED] = {INK_INDIGO, INK_GREEN, INK_PINK, INK_BLUE};
    size_t place = place_of(frame, task->step->name);
    if (task->step->action != ACTION_KERNEL)
        add_span(frame, task->work_start, task->work_end, CAUSE_TRANSFER, "copies");
    else if (place == frame->named_count)
        add_span(frame, task->work_start, task->work_end, INK_SERIES + 5, "other kernels");
    else
        add_span(frame, task->work_start, task->work_end, inks[place],
                 figure_kernel_name(frame->named, frame->named_count, place, NAME_WIDTH).text);
}

/* What the calls do not account for has no known place in the step, so it comes last. */
static void draw_host(const StepFrame *frame, const StepSchedule *schedule) {
    chart_bar(frame->chart, "host", 0, INK_MUTED, NULL);
    for (const StepTask *task = schedule->tasks; task < schedule->tasks + schedule->count; task++) {
        add_span(frame, task->gap_start, task->call_start, CAUSE_HOST, "other host time");
        add_span(frame, task->call_start, task->call_end,
                 task->blocking ? INK_MUTED : CAUSE_OVERHEAD,
                 task->blocking ? "waiting" : "launching");
    }
    double end = frame->scale * frame->period, rest = schedule->exposed + schedule->unexplained;
    if (rest > ROUNDING * end)
        chart_bar_span(frame->chart, end, end + rest, INK_SERIES + 8, "delays with no fixed place");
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
        string_format(name, sizeof name, "%s, across the queues",
                      action_names[first->step->action]);
    else if (several_gpus)
        string_format(name, sizeof name, "GPU %.0f, queue %.0f", first->step->means[MEAN_GPU],
                      queue);
    else
        string_format(name, sizeof name, "queue %.0f", queue);
    chart_bar(frame->chart, name, 0, INK_MUTED, NULL);
    for (const StepTask *task = first; task < end; task++)
        if (share_a_queue(task, first))
            add_work(frame, task);
}

void summary_draw_timeline(Chart *chart, const Trace *trace) {
    StepSchedule schedule;
    schedule_make(trace, &trace->loop, &schedule);
    double whole = schedule_seconds(&schedule);
    const StepTask *tasks = schedule.tasks, *end = tasks + schedule.count;
    double placed = whole - schedule.unexplained - schedule.exposed;
    StepFrame frame = {.chart = chart,
                       .origin = tasks->gap_start,
                       .period = placed / schedule.scale,
                       .scale = schedule.scale};
    choose_named(&frame, trace, &schedule);
    chart->x = chart_axis("time within the step", UNIT_SECONDS);
    chart->x.high = whole;
    chart_title(chart, "Kernels run for %.0f%% of a step of %s",
                100 * fmin(schedule_busy(&schedule, false) / whole, 1), say_seconds(whole).text);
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
