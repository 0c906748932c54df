#include "analysis/trace/advice.h"

#include "analysis/trace/fixes.h"
#include "analysis/trace/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const AdviceInfo advice_info[ADVICE_COUNT] = {
    [ADVICE_KERNEL] = {"kernel-in-loop", "a kernel created inside the loop",
                       "create it once, before the loop"},
    [ADVICE_BUFFER] = {"buffer-in-loop", "a buffer created inside the loop",
                       "create it once, and reuse it"},
    [ADVICE_BUILD] = {"build-in-loop", "a program built inside the loop",
                      "build it once, and pass what changes as arguments"},
    [ADVICE_TINY] = {"tiny-transfers", "many tiny transfers",
                     "gather them into one, or pass the values as kernel arguments"},
    [ADVICE_READBACK] = {"readback-per-reduction", "a read-back per reduction",
                         "keep scalars on the device, and read them only every few iterations"},
    [ADVICE_WAIT] = {"wait-per-launch", "a wait after every launch",
                     "queue the launches, and wait once when the host needs a result"},
    [ADVICE_FUSE] =
        {"fusable-launches", "launches that could be fused",
         "merge short kernels, where one needs nothing from another's other work-groups"},
    [ADVICE_PIN] = {"pageable-copies", "copies from pageable memory", "pin the host's memory"},
    [ADVICE_ASYNC] = {"blocking-copies", "copies that block the host",
                      "make them asynchronous, from pinned memory"},
    [ADVICE_OVERLAP] = {"serial-copies", "copies that do not overlap kernels",
                        "copy pinned memory on other streams, while kernels work on other data"},
    [ADVICE_GRAPH] = {"launch-per-kernel", "a loop that launches each kernel itself",
                      "capture it in a graph, with any read-back moved out of it"},
    [ADVICE_HOST] = {"host-work", "host work that the device waits for",
                     "move it to the device, speed it up, or overlap it with the kernels"},
};

static double count_waited(const Trace *trace) {
    double count = 0;
    for (size_t i = 0; i < trace->kernel_count; i++)
        count += trace->kernels[i].values[FIELD_WAITED];
    return count;
}

static double count_fusable(const Trace *trace) {
    double count = 0;
    for (const TraceKernel *kernel = trace->kernels;
         kernel && kernel < trace->kernels + trace->kernel_count; kernel++)
        count +=
            kernel_verdict(trace, kernel).shorter_than_launch ? kernel->values[FIELD_FUSABLE] : 0;
    return count;
}

/* The ledger counts some patterns over the whole run, and they are named from `least` occurrences.
 * The others show only in the main loop, and are named if they cost it a tenth. */
#define LEAST_GAIN 0.1
static const struct {
    double least;
    Total total;
    double (*count)(const Trace *trace); /* in place of that */
} patterns[ADVICE_COUNT] = {
    [ADVICE_KERNEL] = {10, TOTAL_KERNELS_RECREATED, NULL},
    [ADVICE_BUFFER] = {10, TOTAL_BUFFERS_RECREATED, NULL},
    [ADVICE_BUILD] = {2, TOTAL_REBUILDS, NULL},
    [ADVICE_TINY] = {10, TOTAL_TINY_TRANSFERS, NULL},
    [ADVICE_READBACK] = {10, TOTAL_READBACKS, NULL},
    [ADVICE_WAIT] = {.least = 10, .count = count_waited},
    [ADVICE_FUSE] = {.least = 10, .count = count_fusable},
};

/* Outside the main loop the order of calls is not kept, so the run is taken as so many alike turns,
 * each of which ends in one wait or read-back. */
enum { MEAN_TURN_STEPS = 4 };
static Loop mean_turn(const Trace *trace, LoopStep steps[MEAN_TURN_STEPS]) {
    const double *totals = trace->totals, launches = fmax(totals[TOTAL_LAUNCHES], 1);
    double readbacks = totals[TOTAL_READBACKS], tiny = totals[TOTAL_TINY_TRANSFERS];
    double turns = fmax(fmax(count_waited(trace), readbacks), 1), device = 0, gap = 0, timed = 0,
           chained = 0;
    for (const TraceKernel *kernel = trace->kernels;
         kernel && kernel < trace->kernels + trace->kernel_count; kernel++) {
        device += fmax(kernel->values[FIELD_DEVICE_TIME], 0);
        gap += kernel->values[FIELD_GAP_TIME] - kernel->values[FIELD_GAP_SETUP_TIME];
        timed += kernel->values[FIELD_CHAINED_TIME];
        chained += kernel->values[FIELD_CHAINED];
    }
    double setup = totals[TOTAL_REBUILD_TIME] + totals[TOTAL_KERNEL_RECREATE_TIME] +
                   totals[TOTAL_KERNEL_RELEASE_TIME] + totals[TOTAL_BUFFER_RECREATE_TIME] +
                   totals[TOTAL_BUFFER_RELEASE_TIME];
    double call = fmin(totals[TOTAL_LAUNCH_TIME] / launches, queuing_seconds(trace));
    double waited = fmax(totals[TOTAL_WAIT_TIME] + totals[TOTAL_LAUNCH_TIME] -
                             totals[TOTAL_FIRST_LAUNCH_TIME] - call * launches,
                         0) /
                    turns;
    if (2 * chained > turns)
        waited = fmax(timed / chained - call, 0);
    double latency = fmax(profile_value(&trace->profile, METRIC_UPLOAD_LATENCY),
                          profile_value(&trace->profile, METRIC_READBACK));
    steps[0] =
        (LoopStep){ACTION_WRITE,
                   "",
                   {[MEAN_TIMES] = tiny / turns,
                    [MEAN_BYTES] = totals[TOTAL_TINY_BYTES] / fmax(tiny, 1),
                    [MEAN_CALL] = (totals[TOTAL_TINY_TIME] + totals[TOTAL_TINY_BLOCKED] * latency) /
                                  fmax(tiny, 1)}};
    steps[1] = (LoopStep){ACTION_KERNEL,
                          "",
                          {[MEAN_TIMES] = launches / turns,
                           [MEAN_GAP] = (fmax(gap, 0) + setup) / launches,
                           [MEAN_SETUP] = setup / launches,
                           [MEAN_CALL] = call,
                           [MEAN_DEVICE] = device / launches}};
    bool reads = readbacks >= turns, waits = !reads || count_waited(trace) > 0;
    double read = !reads ? 0 : waits ? fmin(latency, waited) : waited;
    steps[2] = (LoopStep){
        ACTION_WAIT, "", {[MEAN_TIMES] = waits, [MEAN_CALL] = waited - read, [MEAN_BLOCKING] = 1}};
    steps[3] = (LoopStep){ACTION_READ,
                          "",
                          {[MEAN_TIMES] = readbacks / turns,
                           [MEAN_BYTES] = 1,
                           [MEAN_CALL] = reads ? read : latency,
                           [MEAN_BLOCKING] = reads}};
    return (Loop){
        .turns = turns, .steps = steps, .length = MEAN_TURN_STEPS, .step_count = MEAN_TURN_STEPS};
}

/* Returns the seconds that a turn saves, and sets *met to the occurrences that were fixed in it. */
static double try_fixes(const Revision *base, AdviceSet fixes, Revision *revision, double *met) {
    *revision = *base;
    *met = 0;
    if (revision->schedule.count == 0)
        return 0;
    for (AdviceKind kind = 0; kind < ADVICE_COUNT; kind++)
        if (fixes & 1U << kind)
            *met += revision_fix(revision, kind);
    return base->seconds - schedule_seconds(&revision->schedule);
}

static void insert(AdviceList *list, Advice advice) {
    size_t at = list->count++;
    for (; at > 0 && list->items[at - 1].saving < advice.saving; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = advice;
}

enum { MAIN, MEAN, SCRATCH, REVISION_COUNT };

static void find(Revision revisions[REVISION_COUNT], double overlap, double seconds,
                 AdviceList *list) {
    const Trace *trace = revisions[MAIN].trace;
    const double turns[] = {
        [MAIN] = revisions[MAIN].turns, [MEAN] = overlap * revisions[MEAN].turns};
    double met = 0;
    AdviceSet found[] = {[MAIN] = 0, [MEAN] = 0};
    for (AdviceKind kind = 0; kind < ADVICE_COUNT; kind++) {
        double saving = try_fixes(&revisions[MAIN], 1U << kind, &revisions[SCRATCH], &met),
               count = round(met * turns[MAIN]);
        size_t revision = MAIN;
        if (patterns[kind].least > 0) {
            double all = patterns[kind].count ? patterns[kind].count(trace)
                                              : trace->totals[patterns[kind].total];
            bool in_loop = 2 * count * fmax(trace->loop.lanes, 1) >= all;
            /* A read-back that the main loop has, and that the host computes with, must stay. */
            bool needed = kind == ADVICE_READBACK && !in_loop &&
                          2 * turns[MAIN] * loop_count(&trace->loop, ACTION_READ) >= all;
            if (all < patterns[kind].least || needed)
                continue;
            revision = in_loop ? MAIN : MEAN;
            saving = in_loop ? saving
                             : try_fixes(&revisions[MEAN], 1U << kind, &revisions[SCRATCH], &met);
            count = all;
        } else if (count == 0 || saving <= LEAST_GAIN * revisions[MAIN].seconds) {
            continue;
        }
        found[revision] |= kind == ADVICE_HOST ? 0 : 1U << kind;
        insert(list, (Advice){kind, count, fmin(fmax(saving, 0) * turns[revision], seconds)});
    }
    for (size_t revision = MAIN; revision <= MEAN; revision++)
        list->combined_saving +=
            turns[revision] *
            fmax(try_fixes(&revisions[revision], found[revision], &revisions[SCRATCH], &met), 0);
    for (size_t i = 0; i < list->count; i++)
        list->combined_saving = fmax(
            list->combined_saving, list->items[i].kind == ADVICE_HOST ? 0 : list->items[i].saving);
    list->combined_saving = fmin(list->combined_saving, seconds);
}

AdviceList advice_find(const Trace *trace, double overlap, double seconds) {
    Revision revisions[REVISION_COUNT];
    AdviceList list = {0};
    LoopStep steps[MEAN_TURN_STEPS];
    Loop mean = mean_turn(trace, steps);
    revision_start(trace, &trace->loop, &revisions[MAIN]);
    revision_start(trace, &mean, &revisions[MEAN]);
    revisions[MEAN].schedule.tasks[1].fusable =
        fmin(count_fusable(trace) / fmax(trace->totals[TOTAL_LAUNCHES], 1), 1);
    find(revisions, overlap, seconds, &list);
    return list;
}

Status advice_parse(const char *changes, AdviceSet *fixes, Error *error) {
    char name[64];
    *fixes = 0;
    while (string_next_item(&changes, ",", name, sizeof name)) {
        AdviceSet named = strcmp(name, "graph=1") == 0 ? 1U << ADVICE_GRAPH
                          : strcmp(name, "wait_every=0") == 0
                              ? 1U << ADVICE_WAIT | 1U << ADVICE_READBACK
                          : strcmp(name, "all") == 0 ? (1U << ADVICE_HOST) - 1
                                                     : 0;
        for (AdviceKind kind = 0; kind < ADVICE_COUNT; kind++)
            named |= strcmp(name, advice_info[kind].name) == 0 ? 1U << kind : 0;
        *fixes |= named;
        if (named)
            continue;
        error_format(
            error,
            "'%s' is no change to a trace; there are graph=1, wait_every=0, all, and the fixes for",
            name);
        for (AdviceKind kind = 0; kind < ADVICE_COUNT; kind++)
            error_append(error, "%s %s", kind > 0 ? "," : "", advice_info[kind].name);
        return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

double advice_price(const Trace *trace, AdviceSet fixes) {
    Revision base, changed;
    double met = 0;
    revision_start(trace, &trace->loop, &base);
    try_fixes(&base, fixes, &changed, &met);
    return met > 0 ? schedule_seconds(&changed.schedule) : NAN;
}
