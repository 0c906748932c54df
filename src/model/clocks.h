/* The one rule of time in a model and in a trace. The host, each queue and each engine of a device
 * has a clock. A piece of work starts when the last of the clocks that it needs is free, and moves
 * on those that it occupies. Each clock keeps the causes along its own critical path, so time that
 * is hidden behind other work is never counted. */
#ifndef PERFMODEL_MODEL_CLOCKS_H
#define PERFMODEL_MODEL_CLOCKS_H

#include "model/split.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bit i stands for clock i. The host's is the first. */
typedef uint64_t ClockSet;
#define CLOCK_BIT(index) ((ClockSet)1 << (index))
enum { CLOCK_HOST, CLOCKS_MOST = 64 };

typedef struct {
    Split path;
    bool reached; /* false is minus infinity: no path leads here */
} PathClock;

/* The latest of a set, and of two that are level the later in the array. NULL if none is reached.
 */
static inline const PathClock *clocks_latest(const PathClock *clocks, ClockSet set) {
    const PathClock *latest = NULL;
    for (; set; set &= set - 1) {
        const PathClock *clock = &clocks[__builtin_ctzll(set)];
        if (clock->reached && (!latest || split_total(&clock->path) >= split_total(&latest->path)))
            latest = clock;
    }
    return latest;
}

/* Work that costs so much starts after `awaited` and `occupied`, and holds the second to its end.
 */
static inline void clocks_advance(PathClock *clocks, ClockSet awaited, ClockSet occupied,
                                  const Split *cost) {
    const PathClock *latest = clocks_latest(clocks, awaited | occupied);
    if (!latest)
        return;
    PathClock end = *latest;
    split_add(&end.path, cost, 1);
    for (; occupied; occupied &= occupied - 1)
        clocks[__builtin_ctzll(occupied)] = end;
}

#endif
