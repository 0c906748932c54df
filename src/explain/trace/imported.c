/* What is said only of another profiler's file: what it lacks, and what a run without a loop did.
 */
#include "explain/trace/summary.h"

#include <math.h>

static void say_call_sums(Findings *findings, const Trace *trace) {
    const double *totals = trace->totals;
    double setup = totals[TOTAL_CONTEXT_TIME] + totals[TOTAL_BUILD_TIME] +
                   totals[TOTAL_BUFFER_CREATE_TIME] + totals[TOTAL_BUFFER_RELEASE_TIME];
    findings_add(findings, FINDING_DETAIL, "calls",
                 "The host spent %g{seconds:time} in %s: %g{setup_seconds:time} on set-up, "
                 "%g{launch_seconds:time} launching, %g{wait_seconds:time} waiting and "
                 "%g{transfer_seconds:time} copying.",
                 totals[TOTAL_COVERED_TIME], trace_runtime(trace), setup, totals[TOTAL_LAUNCH_TIME],
                 totals[TOTAL_WAIT_TIME], totals[TOTAL_TRANSFER_TIME]);
}

void summary_say_work(Findings *findings, const Trace *trace, const Analysis *analysis) {
    const double *totals = trace->totals;
    double busy = analysis->device_busy;
    if (busy > 0)
        findings_add(findings, FINDING_HEADLINE, "kernels",
                     "Kernels ran for %g{seconds:time} in %g{launches:count} launch%s; %s{subject} "
                     "takes %g{share:share} of that.",
                     busy, totals[TOTAL_LAUNCHES], totals[TOTAL_LAUNCHES] > 1 ? "es" : "",
                     summary_show_name(trace->kernels->name).text,
                     trace->kernels->values[FIELD_DEVICE_TIME] / busy);
    if (totals[TOTAL_COPY_DEVICE_TIME] > 0)
        findings_add(findings, FINDING_HEADLINE, "copies",
                     "Copies and fills took %g{seconds:time}: %g{writes:count} to the device, "
                     "%g{reads:count} from it and %g{copies:count} within.",
                     totals[TOTAL_COPY_DEVICE_TIME], totals[TOTAL_WRITES], totals[TOTAL_READS],
                     totals[TOTAL_COPIES]);
    if (!trace->unseen[UNSEEN_CLOCK])
        findings_add(findings, FINDING_HEADLINE, "no-loop", "No main loop was found.");
    if (!trace->unseen[UNSEEN_CALLS])
        return;
    if (!trace->unseen[UNSEEN_CLOCK])
        findings_add(findings, FINDING_DETAIL, "span",
                     "From the start of the first to the end of the last is %g{seconds:time}%s.",
                     totals[TOTAL_WALL_TIME],
                     busy > 1.01 * totals[TOTAL_WALL_TIME] ? ", so they overlap" : "");
    if (totals[TOTAL_CALLS] > 0)
        say_call_sums(findings, trace);
}

void summary_say_source(Findings *findings, const Trace *trace) {
    const char *profiler = header_get(&trace->header, "profiler");
    if (!*profiler)
        return;
    if (trace->unseen[UNSEEN_CLOCK])
        findings_add(findings, FINDING_WARNING, "no-timeline",
                     "This file of %s{profiler} has no timeline%s, so it shows no loop, split or "
                     "costly pattern.",
                     profiler, trace->kernel_count == 0 ? " and no kernels" : "");
    else if (trace->unseen[UNSEEN_CALLS])
        findings_add(findings, FINDING_WARNING, "no-calls",
                     "This file of %s{profiler} has no calls of the host%s, so it shows no costly "
                     "pattern, nor what "
                     "the device waits for.",
                     profiler, trace->unseen[UNSEEN_TRANSFERS] ? " and no copies" : "");
    else
        findings_add(findings, FINDING_WARNING, "profiler-included",
                     "The times still hold what %s{profiler} added to them.", profiler);
}
