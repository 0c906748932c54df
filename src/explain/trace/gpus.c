/* What each process gave each GPU to do. */
#include "explain/trace/summary.h"

#include <math.h>

/* The sum over the uses that have this value in `key`. */
static double sum_where(const Trace *trace, UseField key, double value, UseField field) {
    double sum = 0;
    for (const DeviceUse *use = trace->uses; use && use < trace->uses + trace->use_count; use++)
        sum += use->values[key] == value ? use->values[field] : 0;
    return sum;
}

/* The imbalance is the share of the busiest one's time that an even split would save. */
static void say_balance(Findings *findings, const Trace *trace, size_t gpus) {
    UseField key = gpus > 1 ? USE_GPU : USE_PROCESS;
    double count = (double)(gpus > 1 ? gpus : trace->use_count), most = 0, least = INFINITY,
           all = 0, busiest = 0;
    for (const DeviceUse *use = trace->uses; use && use < trace->uses + trace->use_count; use++) {
        double seconds = sum_where(trace, key, use->values[key], USE_KERNEL_TIME);
        busiest = seconds > most ? use->values[key] : busiest;
        most = fmax(most, seconds);
        least = fmin(least, seconds);
        all += use->values[USE_KERNEL_TIME];
    }
    if (gpus > 1)
        findings_add(findings, FINDING_WARNING, "several-gpus",
                     "It ran on %g{gpus:count} GPUs; --gpu chooses one.", count);
    else
        findings_add(findings, FINDING_WARNING, "several-processes",
                     "%g{processes:count} processes used the device.", count);
    if (most > 0)
        findings_more(findings,
                      " Their kernels ran for %g{least_seconds:time} to %g{most_seconds:time}, the "
                      "longest %s %.0f{busiest}: an imbalance of %g{imbalance:share}.",
                      least, most, gpus > 1 ? "on GPU" : "in process", busiest,
                      fmax(1 - all / count / most, 0));
}

static void say_communication(Findings *findings, const Trace *trace) {
    double talking = 0, all = 0, most = 0;
    for (const DeviceUse *use = trace->uses; use && use < trace->uses + trace->use_count; use++) {
        talking += use->values[USE_COMMUNICATION_TIME];
        all += use->values[USE_COMMUNICATION_TIME] + use->values[USE_KERNEL_TIME];
        most = fmax(most, sum_where(trace, USE_GPU, use->values[USE_GPU], USE_COMMUNICATION_TIME));
    }
    if (talking > 0)
        findings_add(findings, FINDING_DETAIL, "communication",
                     "NCCL or RCCL takes %g{share:share} of the kernels' time, and up to "
                     "%g{seconds:time} on a GPU. That includes waiting for other ranks.",
                     talking / all, most);
}

void summary_add_gpus(Results *results, const Trace *trace) {
    static const ResultColumn columns[USE_COUNT] = {
        [USE_PROCESS] = {"process", "process", SHOW_TEXT},
        [USE_GPU] = {"gpu", "GPU", SHOW_COUNT},
        [USE_LAUNCHES] = {"launches", "launches", SHOW_COUNT},
        [USE_KERNEL_TIME] = {"kernel_seconds", "kernels", SHOW_SECONDS},
        [USE_COMMUNICATION_TIME] = {"communication_seconds", "NCCL", SHOW_SECONDS},
        [USE_TRANSFER_TIME] = {"transfer_seconds", "copies", SHOW_SECONDS}};
    results_init(results, columns, USE_COUNT);
    results->name = "gpus";
    results->shown = trace->use_count > 1;
    for (const DeviceUse *use = trace->uses; use && use < trace->uses + trace->use_count; use++) {
        results_text(results, number_format(use->values[USE_PROCESS]).text);
        for (UseField field = USE_GPU; field < USE_COUNT; field++)
            results_number(results, use->values[field]);
    }
    if (results->shown)
        say_balance(&results->findings, trace, trace_count_gpus(trace));
    say_communication(&results->findings, trace);
}
