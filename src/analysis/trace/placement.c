/* Where a step runs, and what it waits for. Profilers seldom record the events by which queues wait
 * for each other, so that is read from the times: work waited for what ended just before it began.
 */
#include "analysis/trace/stretch.h"

#include <math.h>

/* The clocks of the host and the device agree to within this, and work that is ready starts so
 * soon. */
#define PROMPTLY 20e-6
/* So many commands on either side are looked at. */
enum { REACH = 512 };

static double number_queue(QueueNumbers *queues, uint32_t hash) {
    size_t at = 0;
    while (at < queues->count && queues->hashes[at] != hash)
        at++;
    if (at == queues->count && at < LOOP_MAX_STEPS)
        queues->hashes[queues->count++] = hash;
    return (double)(at + 1);
}

static const Noted *reach_back(const CommandStretch *stretch, const Noted *command) {
    return command - stretch->commands > REACH ? command - REACH : stretch->commands;
}

/* Of the work queued before `command`, what ended last by that time; NULL if there is none. */
static const Noted *ended_last(const CommandStretch *stretch, const Noted *command, double time) {
    const Noted *last = NULL;
    for (const Noted *other = reach_back(stretch, command); other < command; other++)
        if (other->work_end <= time && (!last || other->work_end > last->work_end))
            last = other;
    return last;
}

static bool is_last_in_queue(const Noted *work, const Noted *until) {
    for (const Noted *other = work + 1; other < until; other++)
        if (other->queue == work->queue && other->kind != EVENT_WAIT)
            return false;
    return true;
}

static const Noted *released_by(const CommandStretch *stretch, const Noted *command) {
    const Noted *last = ended_last(stretch, command, command->work_start);
    bool was_queued = last && !(command->start > last->work_end);
    return was_queued && last->queue != command->queue &&
                   command->work_start - last->work_end < PROMPTLY &&
                   is_last_in_queue(last, command)
               ? last
               : NULL;
}

/* For over half of the shorter one's time. */
static bool runs_beside_another(const CommandStretch *stretch, const Noted *kernel) {
    const Noted *end = stretch->commands + stretch->count;
    for (const Noted *other = reach_back(stretch, kernel); other < end && other < kernel + REACH;
         other++) {
        if (other->queue != kernel->queue && other->kind == EVENT_LAUNCH &&
            other->gpu == kernel->gpu && !isnan(other->work_end) &&
            2 * (fmin(other->work_end, kernel->work_end) -
                 fmax(other->work_start, kernel->work_start)) >
                fminf(other->device, kernel->device))
            return true;
    }
    return false;
}

/* A wait that names no queue is for all, unless work was still running when it returned. */
static void place_wait(const CommandStretch *stretch, const Noted *wait, QueueNumbers *queues,
                       double *means) {
    means[MEAN_PARTIAL] = wait->partial;
    if (wait->queue != 0) {
        means[MEAN_QUEUE] = number_queue(queues, wait->queue);
        return;
    }
    const Noted *running = ended_last(stretch, wait, INFINITY);
    if (!running || running->work_end <= wait->end + PROMPTLY)
        return;
    const Noted *awaited = ended_last(stretch, wait, wait->end);
    if (awaited && awaited->work_end >= wait->start && is_last_in_queue(awaited, wait))
        means[MEAN_QUEUE] = number_queue(queues, awaited->queue);
    else
        means[MEAN_PARTIAL] = 1;
}

void stretch_place(const CommandStretch *stretch, size_t command, QueueNumbers *queues,
                   LoopStep *step) {
    const Noted *noted = &stretch->commands[command];
    if (step->action == ACTION_WAIT)
        place_wait(stretch, noted, queues, step->means);
    if (step->action > ACTION_KERNEL)
        return;
    step->means[MEAN_GPU] = noted->gpu;
    step->means[MEAN_QUEUE] = number_queue(queues, noted->queue);
    if (isnan(noted->work_start))
        return;
    const Noted *before = released_by(stretch, noted);
    step->means[MEAN_AFTER] = before ? number_queue(queues, before->queue) : 0;
    step->means[MEAN_BESIDE] = step->action == ACTION_KERNEL && runs_beside_another(stretch, noted);
}
