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
    size_t counts[KIND_COUNT] = {0}, left = loop->length;
    for (const LoopStep *step = loop->steps; step < loop->steps + loop->length; step++)
        counts[step->action == ACTION_KERNEL  ? LAUNCH
               : step->action == ACTION_GRAPH ? GRAPH
               : step->action == ACTION_WAIT  ? WAIT
               : step_is_readback(step)       ? READBACK
                                              : TRANSFER]++;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (counts[kind] == 0)
            continue;
        left -= counts[kind];
        const char *joint = text->length == 0 ? "" : left > 0 ? ", " : " and ";
        text_printf(text, "%s%zu %s", joint, counts[kind], nouns[kind][counts[kind] > 1]);
    }
}

const char *summary_part_title(const Trace *trace, Part part) {
    return part == PART_HOST && trace->unseen[UNSEEN_CALLS] ? "the device's idle time"
                                                            : part_info[part].title;
}

void summary_say_loop(Results *results, const Trace *trace, const Analysis *analysis) {
    const Turn *turn = &analysis->turn;
    double busy = turn->parts[PART_DEVICE] + turn->parts[PART_TRANSFER];
    double seconds = trace->loop.turns * turn->seconds;
    Text steps = {0};
    list_turn(&trace->loop, &steps);
    results_say(results,
                "The main loop takes %s a turn, and its largest part is %s (%.0f%%); the device is "
                "busy for %.0f%% of it.",
                quantity_format(turn->seconds, UNIT_SECONDS).text,
                summary_part_title(trace, turn->largest),
                100 * turn->parts[turn->largest] / turn->seconds, 100 * busy / turn->seconds);
    results_say(
        results, "A turn is %s%s. Its %s turns take %s, %s%% of the run.", text_string(&steps),
        trace->loop.step_count > trace->loop.length ? ", with other steps now and then" : "",
        count_format(trace->loop.turns).text, quantity_format(seconds, UNIT_SECONDS).text,
        number_format(number_round(fmin(100 * seconds / analysis->seconds, 100), 2)).text);
    text_free(&steps);
    Outsiders outsiders = trace_outsiders(trace);
    if (outsiders.longest)
        results_say(results, "Kernels outside it, such as %s, take %.0f%% of all kernels' time.",
                    summary_show_name(outsiders.longest->name).text, 100 * outsiders.share);
}

void summary_add_loop(Results *results, const Trace *trace, Format format) {
    static const ResultColumn columns[] = {{"action", NULL, SHOW_TEXT},
                                           {"kernel", NULL, SHOW_TEXT},
                                           {NULL, "a turn of the loop", SHOW_TEXT},
                                           {"times", NULL, SHOW_COUNT},
                                           {"host_seconds", "host", SHOW_SECONDS},
                                           {"blocked_seconds", "blocked", SHOW_SECONDS},
                                           {"device_seconds", "device", SHOW_SECONDS},
                                           {"bytes", "bytes", SHOW_BYTES}};
    const Loop *loop = &trace->loop;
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
    }
}
