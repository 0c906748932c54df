#include "analysis/trace/advice.h"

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

/* A schedule that is being changed, and how often it comes in the run. */
typedef struct {
    const Trace *trace;
    StepSchedule schedule;
    double turns;
} Revision;

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define FOR_TASKS(task, revision)                                                                  \
    for (StepTask *task = (revision)->schedule.tasks;                                              \
         task < (revision)->schedule.tasks + (revision)->schedule.count; task++)
// NOLINTEND(bugprone-macro-parentheses)

/* The nearest task that is still there, on the side 1 or -1 and around the loop. */
static StepTask *task_beside(Revision *revision, StepTask *task, int side) {
    StepTask *first = revision->schedule.tasks, *last = first + revision->schedule.count - 1,
             *other = task;
    do
        other =
            side > 0 ? (other == last ? first : other + 1) : (other == first ? last : other - 1);
    while (other->times < 0.5 && other != task);
    return other;
}

/* Whether the host goes on to compute, after any waits. It then needs what it waited for. */
static bool feeds_the_host(Revision *revision, StepTask *task) {
    StepTask *next = task_beside(revision, task, 1);
    while (next != task && !next->computes && next->step->action == ACTION_WAIT)
        next = task_beside(revision, next, 1);
    return next->computes;
}

/* The host's time to ask for it goes too, but not the host's own work before that. */
static double drop(StepTask *task) {
    double times = task->times;
    task->gap = task->computes ? task->gap : 0;
    task->times = task->call = task->lag = task->device = 0;
    task->blocking = false;
    return times;
}

static void drop_waits_beside(Revision *revision, StepTask *task, int side) {
    for (StepTask *next; (next = task_beside(revision, task, side))->step->action == ACTION_WAIT &&
                         next->times > 0;)
        drop(next);
}

/* What a call costs that only queues its work. */
static double queuing_seconds(const Trace *trace) {
    const double *totals = trace->totals;
    double probed = profile_value(&trace->profile, METRIC_LAUNCH_QUEUED);
    return probed > 0 ? probed : totals[TOTAL_LAUNCH_TIME] / fmax(totals[TOTAL_LAUNCHES], 1);
}

/* Takes so many seconds of the whole run out of the turns' set-up. */
static double cut_setup(Revision *revision, double count, double seconds) {
    double setup = 0, each = seconds / revision->turns / fmax(revision->trace->loop.lanes, 1);
    FOR_TASKS (task, revision)
        setup += task->setup;
    /* A pause that the typical turn does not have was elsewhere. */
    if (!(setup >= each / 4))
        return 0;
    FOR_TASKS (task, revision)
        task->setup *= setup > each ? 1 - each / setup : 0;
    return count / revision->turns;
}

/* Each object that is made again was also released. `totals` points at its five figures. */
static double stop_making(Revision *revision, const double *totals, double kept) {
    enum { CREATED, CREATE_TIME, RELEASE_TIME, RECREATED, RECREATE_TIME };
    double share = totals[RECREATED] / fmax(totals[CREATED], 1);
    return cut_setup(revision, totals[RECREATED],
                     fmax(totals[RECREATE_TIME] - kept, 0) + share * totals[RELEASE_TIME]);
}

static double keep_kernels(Revision *revision) {
    return stop_making(revision, &revision->trace->totals[TOTAL_KERNELS_CREATED], 0);
}

static double keep_buffers(Revision *revision) {
    const Trace *trace = revision->trace;
    return stop_making(
        revision, &trace->totals[TOTAL_BUFFERS_CREATED],
        trace_transfer_time(trace, DIRECTION_WRITE, trace->totals[TOTAL_BUFFER_RECREATE_BYTES]));
}

static double keep_programs(Revision *revision) {
    return cut_setup(revision, revision->trace->totals[TOTAL_REBUILDS],
                     revision->trace->totals[TOTAL_REBUILD_TIME]);
}

static bool is_small_transfer(const StepTask *task) {
    const LoopStep *step = task->step;
    return task->times > 0 && step->action < ACTION_COPY && !step_is_large_transfer(step) &&
           step->means[MEAN_BYTES] > 0 && step->means[MEAN_REPLAYED] < 0.5;
}

/* A read-back is the first read after a kernel. */
static bool is_readback(Revision *revision, StepTask *task) {
    StepTask *before = task_beside(revision, task, -1);
    while (before != task && before->step->action != ACTION_KERNEL &&
           before->step->action != ACTION_READ)
        before = task_beside(revision, before, -1);
    return task->step->action == ACTION_READ && before->step->action == ACTION_KERNEL;
}

static double drop_small_transfers(Revision *revision, bool readbacks) {
    bool goes[LOOP_MAX_STEPS] = {false};
    double count = 0;
    FOR_TASKS (task, revision)
        goes[task - revision->schedule.tasks] =
            is_small_transfer(task) && is_readback(revision, task) == readbacks &&
            !(task->step->action == ACTION_READ && feeds_the_host(revision, task));
    FOR_TASKS (task, revision) {
        if (!goes[task - revision->schedule.tasks])
            continue;
        if (readbacks || (task_beside(revision, task, -1)->blocking && !task->blocking))
            drop_waits_beside(revision, task, 1);
        count += drop(task);
    }
    return count;
}

static double drop_tiny_transfers(Revision *revision) {
    return drop_small_transfers(revision, false);
}

static double drop_readbacks(Revision *revision) {
    return drop_small_transfers(revision, true);
}

static double drop_single_waits(Revision *revision) {
    bool goes[LOOP_MAX_STEPS] = {false};
    double count = 0;
    FOR_TASKS (task, revision) {
        StepTask *launch = task_beside(revision, task, -1),
                 *before = task_beside(revision, launch, -1);
        while (before != launch && !before->blocking && before->step->action < ACTION_KERNEL)
            before = task_beside(revision, before, -1);
        goes[task - revision->schedule.tasks] =
            task->step->action == ACTION_WAIT && task->blocking &&
            launch->step->action == ACTION_KERNEL && launch->times < 1.5 * task->times &&
            before->blocking;
    }
    FOR_TASKS (task, revision) {
        if (!goes[task - revision->schedule.tasks])
            continue;
        /* Kernels in a full queue follow each other no faster than the profile's do. */
        StepTask *launch = task_beside(revision, task, -1);
        launch->lag =
            fmax(launch->lag, launch->times * queuing_seconds(revision->trace) - launch->device);
        count += drop(task);
    }
    return count;
}

/* A fused kernel still does its work, but needs no launch and no start of its own. */
static double fuse_launches(Revision *revision) {
    const Profile *profile = &revision->trace->profile;
    double count = 0;
    FOR_TASKS (task, revision) {
        if (task->step->means[MEAN_DEVICE] >= profile_value(profile, METRIC_LAUNCH) ||
            task->step->means[MEAN_REPLAYED] >= 0.5)
            continue;
        double fused = task->times * task->fusable, left = 1 - task->fusable;
        task->gap *= task->computes ? 1 : left;
        task->call *= left;
        task->lag *= left;
        task->device = fmax(task->device - fused * profile_value(profile, METRIC_KERNEL_FLOOR), 0);
        count += fused;
    }
    return count;
}

/* False if it was pinned already, or the profile does not say what that would give. */
static bool pin(const Trace *trace, StepTask *task) {
    const LoopStep *step = task->step;
    double rate =
        profile_value(&trace->profile,
                      step->action == ACTION_WRITE ? METRIC_UPLOAD_PINNED : METRIC_DOWNLOAD_PINNED);
    if (!step_is_large_transfer(step) || step->means[MEAN_PAGEABLE] < 0.5 || rate == 0)
        return false;
    task->device = fmin(task->device, task->times * step->means[MEAN_BYTES] / rate);
    task->call = fmin(task->call, task->times * queuing_seconds(trace));
    return true;
}

static double pin_memory(Revision *revision) {
    double count = 0;
    FOR_TASKS (task, revision)
        count += pin(revision->trace, task) ? task->times : 0;
    return count;
}

static void unblock(Revision *revision, StepTask *task) {
    pin(revision->trace, task);
    task->blocking = false;
    task->call = task->times * queuing_seconds(revision->trace);
}

static double queue_copies(Revision *revision) {
    double count = 0;
    FOR_TASKS (task, revision)
        if (step_is_large_transfer(task->step) && task->blocking &&
            !(task->step->action == ACTION_READ && feeds_the_host(revision, task))) {
            unblock(revision, task);
            count += task->times;
        }
    return count;
}

/* If the host computes with what it reads, the next upload and kernel may need the result. Kernels
 * whose queue is not known may overlap the copies already. */
static double overlap_copies(Revision *revision) {
    double count = 0;
    bool has_kernels = false;
    FOR_TASKS (task, revision) {
        has_kernels |= task->step->action == ACTION_KERNEL && task->step->means[MEAN_QUEUE] > 0;
        if (task->step->action == ACTION_READ && task->times > 0 && feeds_the_host(revision, task))
            return 0;
    }
    FOR_TASKS (task, revision)
        if (has_kernels && step_is_large_transfer(task->step) && task->times > 0) {
            unblock(revision, task);
            drop_waits_beside(revision, task, -1);
            drop_waits_beside(revision, task, 1);
            task->detached = true;
            count += task->times;
        }
    return count;
}

/* A graph replays the calls and their dispatch. The host's own work stays, and so does its wait. A
 * wait that joins queues still joins them. */
static double replay_graph(Revision *revision) {
    double least = profile_value(&revision->trace->profile, METRIC_LAUNCH_GRAPH), count = 0;
    bool stays[LOOP_MAX_STEPS] = {false}, several_queues = false;
    FOR_TASKS (task, revision) {
        const LoopStep *step = task->step;
        several_queues |= step->means[MEAN_QUEUE] > 1;
        count += step->action == ACTION_KERNEL ? task->times * (1 - step->means[MEAN_REPLAYED]) : 0;
        stays[task - revision->schedule.tasks] =
            step->action != ACTION_KERNEL &&
            (step->action == ACTION_GRAPH || step_is_large_transfer(step) ||
             ((task->blocking || step->action == ACTION_READ) && feeds_the_host(revision, task)));
    }
    if (!trace_is_cuda(revision->trace) || count < 0.5)
        return 0;
    FOR_TASKS (task, revision) {
        if (stays[task - revision->schedule.tasks])
            continue;
        bool joins = several_queues && task->blocking && task->step->action == ACTION_WAIT;
        if (task->step->action == ACTION_WAIT || step_is_readback(task->step))
            drop(task);
        task->gap = task->computes ? task->gap : 0;
        task->call = 0;
        task->blocking = joins;
        task->lag = fmax(task->times * least - task->device, 0);
    }
    return count;
}

static double drop_host_work(Revision *revision) {
    double count = 0;
    FOR_TASKS (task, revision) {
        count += task->computes ? task->step->means[MEAN_TIMES] : 0;
        task->gap = task->computes ? 0 : task->gap;
    }
    return count;
}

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
    double (*fix)(Revision *revision); /* returns how many it met in a turn */
    double least;
    Total total;
    double (*count)(const Trace *trace); /* in place of that */
} patterns[ADVICE_COUNT] = {
    [ADVICE_KERNEL] = {keep_kernels, 10, TOTAL_KERNELS_RECREATED, NULL},
    [ADVICE_BUFFER] = {keep_buffers, 10, TOTAL_BUFFERS_RECREATED, NULL},
    [ADVICE_BUILD] = {keep_programs, 2, TOTAL_REBUILDS, NULL},
    [ADVICE_TINY] = {drop_tiny_transfers, 10, TOTAL_TINY_TRANSFERS, NULL},
    [ADVICE_READBACK] = {drop_readbacks, 10, TOTAL_READBACKS, NULL},
    [ADVICE_WAIT] = {.fix = drop_single_waits, .least = 10, .count = count_waited},
    [ADVICE_FUSE] = {.fix = fuse_launches, .least = 10, .count = count_fusable},
    [ADVICE_PIN] = {.fix = pin_memory},
    [ADVICE_ASYNC] = {.fix = queue_copies},
    [ADVICE_OVERLAP] = {.fix = overlap_copies},
    [ADVICE_GRAPH] = {.fix = replay_graph},
    [ADVICE_HOST] = {.fix = drop_host_work},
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
    double before = schedule_seconds(&revision->schedule);
    for (AdviceKind kind = 0; kind < ADVICE_COUNT; kind++)
        if (fixes & 1U << kind)
            *met += patterns[kind].fix(revision);
    return before - schedule_seconds(&revision->schedule);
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
    double turn =
               revisions[MAIN].schedule.count > 0 ? schedule_seconds(&revisions[MAIN].schedule) : 0,
           met = 0;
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
        } else if (count == 0 || saving <= LEAST_GAIN * turn) {
            continue;
        }
        found[revision] |= kind == ADVICE_HOST ? 0 : 1U << kind;
        insert(list, (Advice){kind, count, fmin(fmax(saving, 0) * turns[revision], seconds),
                              revision == MAIN});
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

static void start_revision(const Trace *trace, const Loop *loop, Revision *revision) {
    revision->trace = trace;
    revision->turns = loop->turns;
    schedule_make(trace, loop, &revision->schedule);
    /* With one GPU chosen, a wait that long outlasts its work is for another. No fix shortens it.
     */
    FOR_TASKS (task, revision)
        if (*header_get(&trace->header, "gpu") && task->blocking &&
            task->step->action == ACTION_WAIT && task->call > task->times * HOST_WORK_SECONDS) {
            revision->schedule.unexplained += revision->schedule.scale * task->call;
            task->call = 0;
        }
}

AdviceList advice_find(const Trace *trace, double overlap, double seconds) {
    Revision revisions[REVISION_COUNT];
    AdviceList list = {0};
    LoopStep steps[MEAN_TURN_STEPS];
    Loop mean = mean_turn(trace, steps);
    start_revision(trace, &trace->loop, &revisions[MAIN]);
    start_revision(trace, &mean, &revisions[MEAN]);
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
    start_revision(trace, &trace->loop, &base);
    try_fixes(&base, fixes, &changed, &met);
    return met > 0 ? schedule_seconds(&changed.schedule) : NAN;
}
