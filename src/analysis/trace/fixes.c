#include "analysis/trace/fixes.h"

#include <math.h>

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

double queuing_seconds(const Trace *trace) {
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

void revision_start(const Trace *trace, const Loop *loop, Revision *revision) {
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
    revision->seconds = revision->schedule.count > 0 ? schedule_seconds(&revision->schedule) : 0;
}

double revision_fix(Revision *revision, AdviceKind kind) {
    static double (*const fixes[ADVICE_COUNT])(Revision *) = {
        [ADVICE_KERNEL] = keep_kernels,     [ADVICE_BUFFER] = keep_buffers,
        [ADVICE_BUILD] = keep_programs,     [ADVICE_TINY] = drop_tiny_transfers,
        [ADVICE_READBACK] = drop_readbacks, [ADVICE_WAIT] = drop_single_waits,
        [ADVICE_FUSE] = fuse_launches,      [ADVICE_PIN] = pin_memory,
        [ADVICE_ASYNC] = queue_copies,      [ADVICE_OVERLAP] = overlap_copies,
        [ADVICE_GRAPH] = replay_graph,      [ADVICE_HOST] = drop_host_work};
    return fixes[kind](revision);
}
