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

static void say_doubtful_kernels(const Lesson *lesson, Findings *findings) {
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
        findings_add(findings, FINDING_WARNING, "work-unknown",
                     "A trace cannot tell traffic from arithmetic in %s{kernels} (%g{share:share} "
                     "of the kernels' "
                     "time); the interval spans both.",
                     names.length > 0 ? names.data : "some short kernels", share);
    text_free(&names);
}

static void say_sizes(const Lesson *lesson, Findings *findings) {
    const Example *small = &lesson->small, *large = &lesson->large;
    double next = round(large->n * large->n / small->n);
    if (lesson->changes_kernels)
        findings_add(findings, FINDING_WARNING, "kernels-change",
                     "Other kernels ran at n = %.0f than at %.0f, so their growth is that of their "
                     "sum, and a library may change them again.",
                     small->n, large->n);
    if (lesson->turns.power != 0)
        findings_add(
            findings, FINDING_WARNING, "steps-grow",
            "The steps in an operation change with n, and are taken to go as %s{growth}; add the "
            "size %.0f{size_to_add} to check that.",
            learned_growth(lesson->turns.power, false).text, next);
    if (lesson->changes_turns)
        findings_add(findings, FINDING_WARNING, "step-count-changes",
                     "The step count changes with n: %g{small_steps:count} steps at %.0f, and "
                     "%g{steps:count} at %.0f. The model "
                     "is of one step; for the whole run, give --steps 1, and add the size "
                     "%.0f{size_to_add}.",
                     small->trace->loop.turns, small->n, large->trace->loop.turns, large->n, next);
    if (lesson->size_to_add > 0)
        findings_add(findings, FINDING_WARNING, "sizes-too-small",
                     "These sizes are too small to show the growth well, since the kernels barely "
                     "occupy the device: add the size %.0f{size_to_add}.",
                     lesson->size_to_add);
}

static void say_left_out(const Lesson *lesson, Findings *findings) {
    if (lesson->host_growth > 0 && !lesson->host_in_doubt)
        findings_add(findings, FINDING_HEADLINE, "host-grows",
                     "The host's own work grew %.2f{factor}× from n = %.0f to %.0f, and is taken "
                     "to go on as %s{growth}.",
                     lesson->host_growth, lesson->small.n, lesson->large.n,
                     learned_growth(lesson->host_power, false).text);
    else if (lesson->host_growth > 0)
        findings_add(
            findings, FINDING_WARNING, "host-grows",
            "The host's own time grew %.2f{factor}× from n = %.0f to %.0f. That is taken %s; the "
            "interval spans both, and the size %.0f{size_to_add} would tell.",
            lesson->host_growth, lesson->small.n, lesson->large.n,
            lesson->host_grows ? "to go on with the data, though it may be noise"
                               : "for noise, though it may go on with the data",
            round(lesson->large.n * lesson->large.n / lesson->small.n));
    Outsiders outsiders = trace_outsiders(lesson->large.trace);
    if (outsiders.longest)
        findings_add(findings, FINDING_WARNING, "kernels-outside",
                     "Kernels outside this loop, such as %s{subject}, take %g{share:share} of all "
                     "kernels' time. They "
                     "are in no operation; startup=1 adds them to the whole job, roughly.",
                     summary_show_name(outsiders.longest->name).text, outsiders.share);
}

static void say_misses(const Lesson *lesson, Findings *findings) {
    const ModelMiss misses[] = {lesson->too_slow, lesson->too_fast};
    for (size_t i = 0; i < COUNT_OF(misses); i++)
        if (misses[i].ratio > 0)
            findings_add(findings, FINDING_WARNING, "misses-trace",
                         "The model takes %.2g{factor}× what was traced at n = %.0f{n}; %s.",
                         1 / misses[i].ratio, misses[i].n,
                         lesson->misses ? "do not rely on it" : "the interval allows for that");
}

static void say_scope(const Trace *trace, Findings *findings) {
    const char *gpu = header_get(&trace->header, "gpu");
    if (*gpu)
        findings_add(findings, FINDING_HEADLINE, "one-gpu",
                     "The model is of GPU %s{gpu}'s share of the work, where n is the whole "
                     "program's size. One GPU would take longer over all of it.",
                     gpu);
    if (trace->loop.lanes > 1)
        findings_add(findings, FINDING_WARNING, "one-thread",
                     "The model is of one of %g{threads:count} threads or processes that were at "
                     "work together, and lacks the others' work.",
                     trace->loop.lanes);
}

static void say_profile(const Trace *trace, Findings *findings) {
    const char *name = profile_name(&trace->profile),
               *device = header_get(&trace->header, "device");
    if (trace->profile.figures[METRIC_BANDWIDTH].typical)
        findings_add(findings, FINDING_WARNING, "typical-figures",
                     "Times became counts by the typical figures of %s, so on any other device the "
                     "model gives only an estimate.",
                     name);
    else if (*device && !string_starts_with(name, device))
        findings_add(findings, FINDING_WARNING, "other-profile",
                     "Times became counts by the profile of %s, though it ran on %s.", name,
                     device);
}

void learned_findings(const Lesson *lesson, Findings *findings) {
    const Trace *trace = lesson->large.trace;
    const char *host = header_get(&trace->header, "host");
    if (lesson->operations == trace->loop.turns)
        findings_add(findings, FINDING_HEADLINE, "operation",
                     "An operation is one step of the main loop, of which the program made "
                     "%g{operations:count}.",
                     trace->loop.turns);
    else
        findings_add(findings, FINDING_HEADLINE, "operation",
                     "An operation is one of the program's %g{operations:count} steps, or "
                     "%.3g{passes} passes of its loop.",
                     lesson->operations, lesson->turns.growing);
    if (*trace->loop.mark)
        findings_more(findings, " The range %s{mark} marks them.", trace->loop.mark);
    say_scope(trace, findings);
    findings_add(findings, FINDING_HEADLINE, "data-growth", "The data grows as %s{growth}.",
                 learned_growth(lesson->data_power, false).text);
    say_misses(lesson, findings);
    say_left_out(lesson, findings);
    say_profile(trace, findings);
    say_doubtful_kernels(lesson, findings);
    say_sizes(lesson, findings);
    if (lesson->footprint.growing == 0)
        findings_add(findings, FINDING_WARNING, "footprint-unknown",
                     "The traces do not show the allocations grow, so the model cannot say "
                     "what fits in memory.");
    if (trace->unseen[UNSEEN_CALLS])
        findings_add(findings, FINDING_WARNING, "no-calls",
                     "The traces have none of the host's calls, so the model has no host "
                     "time, and may be too fast.");
    else
        findings_add(findings, FINDING_DETAIL, "host-time",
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
        double rise = lesson->host_grows ? step->host.rise : 0;
        double power = kernel                                   ? law->power
                       : step->kind == STEP_COMPUTE && rise > 0 ? lesson->host_power
                                                                : step->bytes.power;
        if (step->kind == STEP_QUEUE_WAIT)
            continue;
        char times[32];
        string_format(times, sizeof times, "%.3g", step->times);
        results_text(results, step->name);
        results_text(results, summary_show_name(step->name).text);
        results_number(results, step->times);
        results_text(results, times);
        results_number(results, (step->host.least + rise) / step->times);
        results_number(results, kernel              ? law->fixed + law->seconds
                                : step->seconds > 0 ? step->seconds
                                                    : NAN);
        results_text(results, learned_growth(power, law->logarithmic).text);
        results_text(results, law->seconds > 0 ? works[law->work] : "");
    }
}
