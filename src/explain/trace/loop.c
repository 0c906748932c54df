#include "explain/trace/summary.h"

#include <math.h>

enum { LONGEST_SHOWN = 25 };

/* "4 kernels, 1 read-back and 1 wait": what a turn has every time. */
static void list_turn(const Loop *loop, Text *text) {
    enum { LAUNCH, GRAPH, READBACK, TRANSFER, WAIT, KIND_COUNT };
    static const char *const nouns[KIND_COUNT][2] = {{"kernel", "kernels"},
                                                     {"graph launch", "graph launches"},
                                                     {"read-back", "read-backs"},
                                                     {"transfer", "transfers"},
                                                     {"wait", "waits"}};
    double counts[KIND_COUNT] = {0}, left = 0;
    for (const LoopStep *step = loop->steps; step < loop->steps + loop->length; step++)
        counts[step->action == ACTION_KERNEL  ? LAUNCH
               : step->action == ACTION_GRAPH ? GRAPH
               : step->action == ACTION_WAIT  ? WAIT
               : step_is_readback(step)       ? READBACK
                                              : TRANSFER] += step->means[MEAN_TIMES];
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        counts[kind] = counts[kind] > 0 ? fmax(round(counts[kind]), 1) : 0;
        left += counts[kind];
    }
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (counts[kind] == 0)
            continue;
        left -= counts[kind];
        const char *joint = text->length == 0 ? "" : left > 0 ? ", " : " and ";
        text_printf(text, "%s%s %s", joint, count_format(counts[kind]).text,
                    nouns[kind][counts[kind] > 1]);
    }
}

const char *summary_part_title(const Trace *trace, Part part) {
    return part == PART_HOST && trace->unseen[UNSEEN_CALLS] ? "the device's idle time"
                                                            : part_info[part].title;
}

static void say_step(Findings *findings, const Trace *trace, const Analysis *analysis) {
    const Loop *loop = &trace->loop;
    double seconds = fmin(loop->turns * analysis->step.seconds, analysis->seconds);
    Text steps = {0};
    list_turn(loop, &steps);
    findings_add(findings, FINDING_HEADLINE, "loop", "A step is ");
    if (*loop->mark)
        findings_more(findings, "the range %s{mark}: ", loop->mark);
    findings_more(
        findings,
        "%s%s. The loop is %g{share:percent} of the run.%g{steps:unsaid}%g{seconds:unsaid}",
        text_string(&steps), loop->step_count > loop->length ? ", and rarer calls" : "",
        seconds / analysis->seconds, loop->turns, seconds);
    findings_figure(findings, "kernels", loop_count(loop, ACTION_KERNEL));
    text_free(&steps);
    for (const InnerLoop *inner = loop->inner; inner < loop->inner + loop->inner_count; inner++)
        findings_add(findings, FINDING_DETAIL, "inner-loop",
                     "A step holds a loop of %g{passes:count} passes around %s{subject}, with "
                     "%g{kernels:count} kernel%s in a pass and %g{seconds:time} of kernels in all.",
                     inner->values[INNER_PASSES], summary_show_name(inner->name).text,
                     inner->values[INNER_KERNELS], inner->values[INNER_KERNELS] == 1 ? "" : "s",
                     inner->values[INNER_DEVICE_TIME]);
    if (loop->lanes > 1)
        findings_add(findings, FINDING_WARNING, "several-lanes",
                     "%g{lanes:count} threads or processes launched kernels side by side; the step "
                     "and its share of the device are those of the busiest.",
                     loop->lanes);
}

void summary_say_loop(Findings *findings, const Trace *trace, const Analysis *analysis) {
    const StepSplit *turn = &analysis->step;
    const char *device = header_get(&trace->header, "device");
    findings_add(
        findings, FINDING_HEADLINE, "step",
        "%g{seconds:time} a step%s%s (%s step%s). The device is busy %g{busy:share} of the time.",
        turn->seconds, *device ? " on " : "", device, count_format(trace->loop.turns).text,
        trace->loop.turns == 1 ? "" : "s", turn->busy / turn->seconds);
    findings_figure(findings, "share", turn->parts[turn->largest] / turn->seconds);
    findings_name(findings, "part", part_info[turn->largest].name);
    say_step(findings, trace, analysis);
    Outsiders outsiders = trace_outsiders(trace);
    if (outsiders.longest)
        findings_add(findings, FINDING_WARNING, "kernels-outside",
                     "Kernels outside the loop, such as %s{subject}, take %g{share:share} of all "
                     "kernels' time.",
                     summary_show_name(outsiders.longest->name).text, outsiders.share);
}

void summary_add_loop(Results *results, const Trace *trace, Format format) {
    const Loop *loop = &trace->loop;
    bool several_queues = false;
    for (size_t i = 0; i < loop->length; i++)
        several_queues |= loop->steps[i].means[MEAN_QUEUE] > 1;
    const ResultColumn columns[] = {
        {"action", NULL, SHOW_TEXT},
        {"kernel", NULL, SHOW_TEXT},
        {NULL, "a step", SHOW_TEXT},
        {"times", NULL, SHOW_COUNT},
        {"host_seconds", "host", SHOW_SECONDS},
        {"blocked_seconds", "blocked", SHOW_SECONDS},
        {"device_seconds", "device", SHOW_SECONDS},
        {"bytes", "bytes", SHOW_BYTES},
        {"queue", several_queues ? "queue" : NULL, SHOW_COUNT},
        {"gpu", trace_count_gpus(trace) > 1 ? "GPU" : NULL, SHOW_COUNT}};
    results_init(results, columns, COUNT_OF(columns));
    results->name = "loop";
    results->shown = loop->length <= LONGEST_SHOWN;
    for (size_t i = 0; i < (format == FORMAT_TEXT ? loop->length : loop->step_count); i++) {
        const LoopStep *step = &loop->steps[i];
        const double *means = step->means;
        bool called = !trace->unseen[UNSEEN_CALLS];
        results_text(results, action_names[step->action]);
        results_text(results, step->name);
        results_text(results,
                     *step->name ? summary_show_name(step->name).text : action_names[step->action]);
        results_number(results, means[MEAN_TIMES]);
        results_number(results, called ? step_host_seconds(trace, step) : NAN);
        results_number(results, step_is_blocking(step) ? means[MEAN_CALL] : NAN);
        results_number(results, means[MEAN_DEVICE] > 0 ? means[MEAN_DEVICE] : NAN);
        results_number(results, means[MEAN_BYTES] > 0 ? round(means[MEAN_BYTES]) : NAN);
        results_number(results, means[MEAN_QUEUE] > 0 ? means[MEAN_QUEUE] : NAN);
        results_number(results, means[MEAN_QUEUE] > 0 ? means[MEAN_GPU] : NAN);
    }
}
