#include "analysis/learn/queue_map.h"

#include <stdlib.h>

typedef struct {
    double key;
    double kernel_seconds;
    size_t order;
} TracedQueue;

typedef struct {
    TracedQueue items[LOOP_MAX_STEPS];
    size_t count;
} TracedQueues;

static bool is_work(const LoopStep *step) {
    return step->action <= ACTION_KERNEL;
}

/* Work that is in another queue in each pass does not wait for the pass before, so it is a
 * pipeline: each engine's part gets a queue, under a key that no traced queue has. */
static double key_of(const LoopStep *step) {
    if (step->means[MEAN_ROTATES] == 0)
        return step->means[MEAN_QUEUE];
    return -1.0 - (step->action < ACTION_COPY ? step->action : ACTION_COPY);
}

/* `count` if there is none. */
static size_t find(const TracedQueues *queues, double key) {
    size_t at = 0;
    while (at < queues->count && queues->items[at].key != key)
        at++;
    return at;
}

static int by_kernel_seconds(const void *left, const void *right) {
    const TracedQueue *a = left, *b = right;
    if (a->kernel_seconds != b->kernel_seconds)
        return a->kernel_seconds > b->kernel_seconds ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static size_t model_queue(size_t rank) {
    return rank < MODEL_MAX_QUEUES ? rank : MODEL_MAX_QUEUES - 1;
}

/* Where the latest work of that traced queue went, going back round the loop; none if it has none.
 */
static QueueSet latest_in(const StepSchedule *schedule, const QueuePlace *places, size_t before,
                          size_t reach, double queue) {
    for (size_t back = 1; back <= reach; back++) {
        size_t at = (before + schedule->count - back) % schedule->count;
        const LoopStep *step = schedule->tasks[at].step;
        if (is_work(step) && step->means[MEAN_QUEUE] == queue)
            return QUEUE_BIT(places[at].queue);
    }
    return 0;
}

static QueueSet find_awaited(const StepSchedule *schedule, const QueuePlace *places, size_t at) {
    const LoopStep *step = schedule->tasks[at].step;
    const double *means = step->means;
    bool rotates = means[MEAN_ROTATES] > 0;
    if (step->action == ACTION_WAIT && means[MEAN_QUEUE] > 0 && !rotates)
        return latest_in(schedule, places, at, schedule->count, means[MEAN_QUEUE]);
    if (!is_work(step))
        return 0;
    QueueSet awaited = rotates ? latest_in(schedule, places, at, at, means[MEAN_QUEUE]) : 0;
    if (means[MEAN_AFTER] > 0)
        awaited |= latest_in(schedule, places, at, schedule->count, means[MEAN_AFTER]);
    return awaited & ~QUEUE_BIT(places[at].queue);
}

size_t queue_map(const StepSchedule *schedule, QueuePlace places[LOOP_MAX_STEPS]) {
    TracedQueues queues = {0};
    for (const StepTask *task = schedule->tasks; task < schedule->tasks + schedule->count; task++) {
        if (!is_work(task->step))
            continue;
        size_t at = find(&queues, key_of(task->step));
        if (at == queues.count)
            queues.items[queues.count++] = (TracedQueue){key_of(task->step), 0, at};
        queues.items[at].kernel_seconds += task->step->action == ACTION_KERNEL ? task->device : 0;
    }
    qsort(queues.items, queues.count, sizeof(TracedQueue), by_kernel_seconds);
    for (size_t i = 0; i < schedule->count; i++) {
        const LoopStep *step = schedule->tasks[i].step;
        size_t rank = is_work(step) ? find(&queues, key_of(step)) : QUEUE_MAIN;
        places[i] =
            (QueuePlace){.queue = model_queue(rank),
                         .hidden = rank >= MODEL_MAX_QUEUES && step->means[MEAN_BESIDE] > 0};
    }
    for (size_t i = 0; i < schedule->count; i++)
        places[i].awaited = queues.count > 1 ? find_awaited(schedule, places, i) : 0;
    return queues.count < MODEL_MAX_QUEUES ? queues.count : MODEL_MAX_QUEUES;
}
