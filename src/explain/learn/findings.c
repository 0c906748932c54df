#include "explain/learn/learned.h"

#include "explain/trace/summary.h"

#include <math.h>
#include <string.h>

/* Kernels below this share of the time are not named. */
#define WORTH_NAMING 0.02

Label learned_growth(double power, bool logarithmic) {
    Label label = {"constant"};
    if (power == 1)
        string_format(label.text, sizeof label.text, "n%s", logarithmic ? " log n" : "");
    else if (power != 0)
        string_format(label.text, sizeof label.text, "n^%.3g%s", power,
                      logarithmic ? " log n" : "");
    return label;
}

static bool is_listed(const Text *names, const char *name) {
    const char *list = text_string(names);
    for (const char *at = strstr(list, name); *name && at; at = strstr(at + 1, name))
        if ((at == list || at[-1] == ' ') && strchr(",", at[strlen(name)]))
            return true;
    return false;
}

static void say_doubtful_kernels(const Lesson *lesson, Text *text) {
    Text names = {0};
    double share = 0;
    for (const LessonStep *step = lesson->steps; step < lesson->steps + lesson->step_count;
         step++) {
        if (step->law.work == WORK_TRAFFIC)
            continue;
        share += lesson_share(lesson, step);
        ShownName name = summary_show_name(step->name);
        if (lesson_share(lesson, step) > WORTH_NAMING && !is_listed(&names, name.text))
            text_printf(&names, "%s%s", names.length > 0 ? ", " : "", name.text);
    }
    if (share > WORTH_NAMING)
        text_add_line(text,
                      "A trace cannot tell traffic from arithmetic in %s (%.0f%% of the kernels' "
                      "time); the interval spans both.",
                      names.length > 0 ? names.data : "some short kernels", 100 * share);
    text_free(&names);
}

static void say_sizes(const Lesson *lesson, Text *text) {
    const Example *small = &lesson->small, *large = &lesson->large;
    double next = round(large->n * large->n / small->n);
    if (lesson->changes_kernels)
        text_add_line(
            text,
            "Other kernels ran at n = %.0f than at %.0f, so their growth is that of their "
            "sum, and a library may change them again.",
            small->n, large->n);
    if (lesson->turns.power != 0)
        text_add_line(text,
                      "The steps in an operation change with n, and are taken to go as %s; add the "
                      "size %.0f to check that.",
                      learned_growth(lesson->turns.power, false).text, next);
    if (lesson->changes_turns)
        text_add_line(text,
                      "The step count changes with n: %s turns at %.0f, and %s at %.0f. The model "
                      "is of one turn; for the whole run, give --steps 1, and add the size %.0f.",
                      count_format(small->trace->loop.turns).text, small->n,
                      count_format(large->trace->loop.turns).text, large->n, next);
    if (lesson->size_to_add > 0)
        text_add_line(text,
                      "These sizes are too small to show the growth well, since the kernels barely "
                      "occupy the device: add the size %.0f.",
                      lesson->size_to_add);
}

static void say_left_out(const Lesson *lesson, Text *text) {
    if (lesson->host_growth > 0)
        text_add_line(text,
                      "The host's own time grew %.1f× from n = %.0f to %.0f. That is taken %s; the "
                      "interval spans both, and the size %.0f would tell.",
                      lesson->host_growth, lesson->small.n, lesson->large.n,
                      lesson->host_grows ? "to go on with the data, though it may be noise"
                                         : "for noise, though it may go on with the data",
                      round(lesson->large.n * lesson->large.n / lesson->small.n));
    Outsiders outsiders = trace_outsiders(lesson->large.trace);
    if (outsiders.longest)
        text_add_line(
            text,
            "Kernels outside this loop, such as %s, take %.0f%% of all kernels' time. They "
            "are in no operation; startup=1 adds them to the whole job, roughly.",
            summary_show_name(outsiders.longest->name).text, 100 * outsiders.share);
}

static void say_profile(const Trace *trace, Text *text) {
    const char *name = profile_name(&trace->profile),
               *device = header_get(&trace->header, "device");
    if (trace->profile.figures[METRIC_BANDWIDTH].typical)
        text_add_line(
            text,
            "Times became counts by the typical figures of %s, so on any other device the "
            "model gives only an estimate.",
            name);
    else if (*device && !string_starts_with(name, device))
        text_add_line(text, "Times became counts by the profile of %s, though it ran on %s.", name,
                      device);
}

void learned_findings(const Lesson *lesson, Text *text) {
    const Trace *trace = lesson->large.trace;
    const char *host = header_get(&trace->header, "host");
    if (lesson->operations == trace->loop.turns)
        text_add_line(text,
                      "An operation is one turn of the main loop, of which the program made %s.",
                      count_format(trace->loop.turns).text);
    else
        text_add_line(text,
                      "An operation is one of the program's %s steps, or %.3g turns of its loop.",
                      count_format(lesson->operations).text, lesson->turns.growing);
    text_add_line(text, "The data grows as %s.", learned_growth(lesson->data_power, false).text);
    say_left_out(lesson, text);
    say_profile(trace, text);
    say_doubtful_kernels(lesson, text);
    say_sizes(lesson, text);
    if (lesson->footprint.growing == 0)
        text_add_line(text, "The traces do not show the allocations grow, so the model cannot say "
                            "what fits in memory.");
    if (trace->unseen[UNSEEN_CALLS])
        text_add_line(text, "The traces have none of the host's calls, so the model has no host "
                            "time, and may be too fast.");
    else
        text_add_line(text,
                      "Host time belongs to the machine that ran%s%s%s, and is kept for every %s"
                      "device%s.",
                      *host ? " (" : "", host, *host ? ")" : "",
                      lesson->host_grows ? "" : "size and ",
                      trace->calibrated ? "" : "; what tracing added is still in it");
}

void learned_steps(const Lesson *lesson, Results *results) {
    static const ResultColumn columns[] = {{"step", NULL, SHOW_TEXT},
                                           {NULL, "step", SHOW_TEXT},
                                           {"times", NULL, SHOW_COUNT},
                                           {NULL, "times", SHOW_TEXT},
                                           {"host_seconds", "host", SHOW_SECONDS},
                                           {"device_seconds", "device", SHOW_SECONDS},
                                           {"growth", "grows as", SHOW_TEXT},
                                           {"work", "work", SHOW_TEXT}};
    static const char *const works[] = {"traffic", "likely traffic", "likely arithmetic"};
    results_init(results, columns, COUNT_OF(columns));
    results->name = "steps";
    for (const LessonStep *step = lesson->steps; step < lesson->steps + lesson->step_count;
         step++) {
        const KernelLaw *law = &step->law;
        bool kernel = step->kind == STEP_KERNEL;
        char times[32];
        string_format(times, sizeof times, "%.3g", step->times);
        results_text(results, step->name);
        results_text(results, summary_show_name(step->name).text);
        results_number(results, step->times);
        results_text(results, times);
        results_number(results, step->host);
        results_number(results, kernel ? law->fixed + law->seconds : NAN);
        results_text(
            results,
            learned_growth(kernel ? law->power : step->bytes.power, law->logarithmic).text);
        results_text(results, law->seconds > 0 ? works[law->work] : "");
    }
}
