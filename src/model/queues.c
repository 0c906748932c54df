#include "model/queues.h"

_Static_assert(1 + MODEL_MAX_QUEUES + ENGINE_COUNT <= TIMELINE_MAX_CLOCKS, "a clock for each");

#define ENGINE_BIT(engine) (1U << (engine))

static unsigned engines_of(const Step *step) {
    /* A copy from pageable memory overlaps no kernel. */
    unsigned kernels = step->concurrent || step->pinned ? 0 : ENGINE_BIT(ENGINE_KERNELS);
    switch (step->kind) {
    case STEP_KERNEL:
        return kernels;
    case STEP_UPLOAD:
        return kernels | ENGINE_BIT(ENGINE_UPLOADS);
    case STEP_DOWNLOAD:
        return kernels | ENGINE_BIT(ENGINE_DOWNLOADS);
    case STEP_MESSAGE:
        return ENGINE_BIT(ENGINE_NETWORK);
    default:
        return 0;
    }
}

void queues_assign(Steps steps, QueueClocks *clocks) {
    QueueSet used = QUEUE_BIT(QUEUE_MAIN), users[ENGINE_COUNT] = {0};
    *clocks = (QueueClocks){.count = CLOCK_HOST + 1};
    for (const Step *step = steps.first; step < steps.end; step++)
        used |= QUEUE_BIT(step->queue);
    for (QueueSet left = used; left; left &= left - 1)
        clocks->queues[__builtin_ctz(left)] = CLOCK_BIT(clocks->count++);
    if (used == QUEUE_BIT(QUEUE_MAIN))
        return;
    for (const Step *step = steps.first; step < steps.end; step++)
        for (unsigned left = engines_of(step); left; left &= left - 1)
            users[__builtin_ctz(left)] |= QUEUE_BIT(step->queue);
    for (DeviceEngine engine = 0; engine < ENGINE_COUNT; engine++)
        if (__builtin_popcount(users[engine]) > 1)
            clocks->engines[engine] = CLOCK_BIT(clocks->count++);
}

ClockSet queues_occupied(const QueueClocks *clocks, const Step *step) {
    ClockSet occupied = clocks->queues[step->queue];
    for (unsigned left = engines_of(step); left; left &= left - 1)
        occupied |= clocks->engines[__builtin_ctz(left)];
    return occupied;
}

ClockSet queues_awaited(const QueueClocks *clocks, const Step *step) {
    ClockSet awaited = step->awaited ? 0 : CLOCK_BIT(clocks->count) - 1;
    for (QueueSet left = step->awaited; left; left &= left - 1)
        awaited |= clocks->queues[__builtin_ctz(left)];
    return awaited;
}

static QueueSet with_those_behind(const QueueBacklog *backlog, QueueSet queues) {
    for (QueueSet left = queues; left; left &= left - 1)
        queues |= backlog->behind[__builtin_ctz(left)];
    return queues;
}

void queues_follow(QueueBacklog *backlog, const Step *step) {
    QueueSet own = QUEUE_BIT(step->queue);
    if (step->kind == STEP_QUEUE_WAIT) {
        backlog->behind[step->queue] |= with_those_behind(backlog, step->awaited);
    } else if (step->kind == STEP_WAIT && !step->awaited) {
        backlog->pending = 0;
    } else if (step_blocks(step)) {
        backlog->pending &= ~with_those_behind(backlog, step->awaited ? step->awaited : own);
    } else if (step_takes_device(step)) {
        backlog->pending |= own;
        for (size_t queue = 0; queue < MODEL_MAX_QUEUES; queue++)
            backlog->behind[queue] &= ~own;
    }
}
