#include "analysis/fixes.h"

#include <math.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is declared
#define FOR_TASKS(task, loop) for (StepTask *task = (loop)->first; task < (loop)->end; task++)

/* The nearest task that is still there, on the side 1 or -1 and around the loop. */
static StepTask *task_beside(const TaskLoop *loop, StepTask *task, int side) {
    ptrdiff_t count = loop->end - loop->first;
    StepTask *other = task;
    do
        other = loop->first + (other - loop->first + side + count) % count;
    while (other->times < 0.5 && other != task);
    return other;
}

bool task_feeds_host(const TaskLoop *loop, StepTask *task) {
    StepTask *next = task_beside(loop, task, 1);
    for (ptrdiff_t left = loop->end - loop->first;
         left > 0 && next != task && !next->computes && next->kind == STEP_WAIT; left--)
        next = task_beside(loop, next, 1);
    return next->computes;
}

static bool reads(const StepTask *task) {
    return task->kind == STEP_DOWNLOAD || task->kind == STEP_READBACK;
}

static bool is_needed(const TaskLoop *loop, StepTask *task) {
    return reads(task) && (task->needed || task_feeds_host(loop, task));
}

/* The host's time to ask for it goes too, but not the host's own work before that. */
static double drop(StepTask *task) {
    double times = task->times;
    task->gap = task->computes ? task->gap : 0;
    task->times = task->call = task->lag = task->device = 0;
    task->blocking = false;
    return times;
}

static void drop_waits_beside(const TaskLoop *loop, StepTask *task, int side) {
    for (StepTask *next; (next = task_beside(loop, task, side))->kind == STEP_WAIT &&
                         next->times > 0 && !task_feeds_host(loop, next);)
        drop(next);
}

static double cut_setup(const TaskLoop *loop, AdviceKind kind) {
    double setup = 0, seconds = loop->remade[kind].seconds;
    FOR_TASKS (task, loop)
        setup += task->setup;
    /* A pause that the typical pass does not have was elsewhere. */
    if (!(setup >= seconds / 4))
        return 0;
    FOR_TASKS (task, loop)
        task->setup *= setup > seconds ? 1 - seconds / setup : 0;
    return loop->remade[kind].count;
}

static double keep_kernels(const TaskLoop *loop) {
    return cut_setup(loop, ADVICE_KERNEL);
}

static double keep_buffers(const TaskLoop *loop) {
    return cut_setup(loop, ADVICE_BUFFER);
}

static double keep_programs(const TaskLoop *loop) {
    return cut_setup(loop, ADVICE_BUILD);
}

/* A read-back is the first read after a kernel. */
static bool is_readback(const TaskLoop *loop, StepTask *task) {
    StepTask *before = task_beside(loop, task, -1);
    for (ptrdiff_t left = loop->end - loop->first;
         left > 0 && before->kind != STEP_KERNEL && !reads(before); left--)
        before = task_beside(loop, before, -1);
    return reads(task) && before->kind == STEP_KERNEL;
}

static double drop_small_transfers(const TaskLoop *loop, bool readbacks) {
    bool goes[LOOP_MAX_STEPS] = {false};
    double count = 0;
    FOR_TASKS (task, loop)
        goes[task - loop->first] = task->times > 0 && task->small &&
                                   is_readback(loop, task) == readbacks && !is_needed(loop, task);
    FOR_TASKS (task, loop) {
        if (!goes[task - loop->first])
            continue;
        if (readbacks || (task_beside(loop, task, -1)->blocking && !task->blocking))
            drop_waits_beside(loop, task, 1);
        count += drop(task);
    }
    return count;
}

static double drop_tiny_transfers(const TaskLoop *loop) {
    return drop_small_transfers(loop, false);
}

static double drop_readbacks(const TaskLoop *loop) {
    return drop_small_transfers(loop, true);
}

static bool is_transfer(const StepTask *task) {
    return reads(task) || task->kind == STEP_UPLOAD || task->kind == STEP_MESSAGE;
}

static double drop_single_waits(const TaskLoop *loop) {
    bool goes[LOOP_MAX_STEPS] = {false};
    double count = 0;
    FOR_TASKS (task, loop) {
        StepTask *launch = task_beside(loop, task, -1), *before = task_beside(loop, launch, -1);
        while (before != launch && !before->blocking && is_transfer(before))
            before = task_beside(loop, before, -1);
        goes[task - loop->first] = task->kind == STEP_WAIT && task->blocking &&
                                   launch->kind == STEP_KERNEL &&
                                   launch->times < 1.5 * task->times && before->blocking;
    }
    FOR_TASKS (task, loop) {
        if (!goes[task - loop->first])
            continue;
        /* Kernels in a full queue follow each other no faster than the profile's do. */
        StepTask *launch = task_beside(loop, task, -1);
        launch->lag = fmax(launch->lag, launch->times * loop->queuing - launch->device);
        count += drop(task);
    }
    return count;
}

/* A fused kernel still does its work, but needs no launch and no start of its own. */
static double fuse_launches(const TaskLoop *loop) {
    double count = 0, floor = profile_value(loop->profile, METRIC_KERNEL_FLOOR);
    FOR_TASKS (task, loop) {
        if (task->device >= task->times * profile_value(loop->profile, METRIC_LAUNCH) ||
            task->replayed >= 0.5)
            continue;
        double fused = task->times * task->fusable, left = 1 - task->fusable;
        task->gap *= task->computes ? 1 : left;
        task->call *= left;
        task->lag *= left;
        task->device = fmax(task->device - fused * floor, 0);
        count += fused;
    }
    return count;
}

/* False if it was pinned already, or the profile does not say what that would give. */
static bool pin(const TaskLoop *loop, StepTask *task) {
    double rate =
        profile_value(loop->profile, reads(task) ? METRIC_DOWNLOAD_PINNED : METRIC_UPLOAD_PINNED);
    if (!task->large || !task->pageable || rate == 0)
        return false;
    task->pageable = false;
    task->device = fmin(task->device, task->times * task->bytes / rate);
    task->call = fmin(task->call, task->times * loop->queuing);
    return true;
}

static double pin_memory(const TaskLoop *loop) {
    double count = 0;
    FOR_TASKS (task, loop)
        count += pin(loop, task) ? task->times : 0;
    return count;
}

static double unblock(const TaskLoop *loop, StepTask *task) {
    pin(loop, task);
    task->blocking = task->pageable = false;
    task->call = task->times * loop->queuing;
    return task->times;
}

static double queue_copies(const TaskLoop *loop) {
    double count = 0;
    FOR_TASKS (task, loop)
        if (task->large && task->blocking && !is_needed(loop, task))
            count += unblock(loop, task);
    return count;
}

/* If the host computes with what it reads, the next upload and kernel may need the result. Kernels
 * whose queue is not known may overlap the copies already. */
static double overlap_copies(const TaskLoop *loop) {
    double count = 0;
    bool has_kernels = false, serial = false;
    FOR_TASKS (task, loop) {
        has_kernels |= task->kind == STEP_KERNEL && task->queue > 0;
        serial |= task->large && !task->detached;
        if (task->times > 0 && is_needed(loop, task))
            return 0;
    }
    FOR_TASKS (task, loop)
        if (has_kernels && serial && task->large && task->times > 0) {
            count += unblock(loop, task);
            drop_waits_beside(loop, task, -1);
            drop_waits_beside(loop, task, 1);
            task->detached = true;
        }
    return count;
}

/* A graph replays the calls and their dispatch. The host's own work stays, and so does its wait. A
 * wait that joins queues still joins them. */
static double replay_graph(const TaskLoop *loop) {
    double least = profile_value(loop->profile, METRIC_LAUNCH_GRAPH), count = 0;
    bool stays[LOOP_MAX_STEPS] = {false}, several_queues = false;
    FOR_TASKS (task, loop) {
        several_queues |= task->queue > 1;
        count += task->kind == STEP_KERNEL ? task->times * (1 - task->replayed) : 0;
        stays[task - loop->first] =
            task->kind != STEP_KERNEL &&
            (task->kind == STEP_COMPUTE || task->large ||
             ((task->blocking || reads(task)) && task_feeds_host(loop, task)));
    }
    if (!loop->has_graphs || count < 0.5)
        return 0;
    FOR_TASKS (task, loop) {
        if (stays[task - loop->first])
            continue;
        bool joins = several_queues && task->blocking && task->kind == STEP_WAIT;
        if (task->kind == STEP_WAIT || (reads(task) && task->replayed < 0.5))
            drop(task);
        task->gap = task->computes ? task->gap : 0;
        task->call = 0;
        task->blocking = joins;
        task->lag = fmax(task->times * least - task->device, 0);
    }
    return count;
}

static double drop_host_work(const TaskLoop *loop) {
    double count = 0;
    FOR_TASKS (task, loop)
        if (task->computes) {
            /* The work before a call that has gone is still there. */
            count += task->times > 0 ? task->times : 1;
            task->gap = 0;
            task->computes = false;
        }
    return count;
}

const AdviceInfo advice_info[ADVICE_COUNT] = {
    [ADVICE_KERNEL] = {"kernel-in-loop", "a kernel created inside the loop",
                       "create it once, before the loop", keep_kernels, NULL},
    [ADVICE_BUFFER] = {"buffer-in-loop", "a buffer created inside the loop",
                       "create it once, and reuse it", keep_buffers, NULL},
    [ADVICE_BUILD] = {"build-in-loop", "a program built inside the loop",
                      "build it once, and pass what changes as arguments", keep_programs, NULL},
    [ADVICE_TINY] = {"tiny-transfers", "many tiny transfers",
                     "gather them into one, or pass the values as kernel arguments",
                     drop_tiny_transfers, NULL},
    [ADVICE_READBACK] = {"readback-per-reduction", "a read-back per reduction",
                         "keep scalars on the device, and read them only every few iterations",
                         drop_readbacks, NULL},
    [ADVICE_WAIT] = {"wait-per-launch", "a wait after every launch",
                     "queue the launches, and wait once when the host needs a result",
                     drop_single_waits, NULL},
    [ADVICE_FUSE] =
        {"fusable-launches", "launches that could be fused",
         "merge short kernels, where one needs nothing from another's other work-groups",
         fuse_launches, "model=fused"},
    [ADVICE_PIN] = {"pageable-copies", "copies from pageable memory", "pin the host's memory",
                    pin_memory, NULL},
    [ADVICE_ASYNC] = {"blocking-copies", "copies that block the host",
                      "make them asynchronous, from pinned memory", queue_copies, NULL},
    [ADVICE_OVERLAP] = {"serial-copies", "copies that do not overlap kernels",
                        "copy pinned memory on other streams, while kernels work on other data",
                        overlap_copies, NULL},
    [ADVICE_GRAPH] = {"launch-per-kernel", "a loop that launches each kernel itself",
                      "capture it in a graph, with any read-back moved out of it", replay_graph,
                      "graph=1"},
    [ADVICE_HOST] = {"host-work", "host work that the device waits for",
                     "move it to the device, speed it up, or overlap it with the kernels",
                     drop_host_work, NULL},
};

AdviceKind fixes_find(const char *name) {
    AdviceKind kind = 0;
    while (kind < ADVICE_COUNT && strcmp(name, advice_info[kind].name) != 0 &&
           !(advice_info[kind].setting && strcmp(name, advice_info[kind].setting) == 0))
        kind++;
    return kind;
}

AdviceSet fixes_apply(const TaskLoop *loop, AdviceSet fixes, double *count) {
    AdviceSet made = 0;
    for (AdviceKind kind = 0; kind < ADVICE_COUNT && loop->first != loop->end; kind++) {
        double fixed = fixes & ADVICE_BIT(kind) ? advice_info[kind].apply(loop) : 0;
        made |= fixed > 0 ? ADVICE_BIT(kind) : 0;
        *count += fixed;
    }
    return made;
}
