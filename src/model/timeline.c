#include "model/timeline.h"

#include <math.h>
#include <string.h>

const char *const cause_names[CAUSE_COUNT] = {"overhead", "latency",  "cache", "memory",
                                              "compute",  "transfer", "host"};

/* The host and one queue. No two paths between them cross without meeting, so no cycle over two
 * operations beats both of those over one, and the steady state holds from the second operation. */
enum { ONE_QUEUE = 2 };

#define FOR_EACH_ROW(row, timeline)                                                                \
    for (PathClock * (row) = (timeline)->paths,                                                    \
                     *end_ = (row) + (timeline)->rows * (timeline)->count;                         \
         (row) < end_; (row) += (timeline)->count)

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

static void start_row(PathClock *row, size_t count, size_t from) {
    for (size_t to = 0; to < count; to++)
        row[to] = (PathClock){.reached = to == from};
}

void timeline_start(Timeline *timeline, size_t clocks) {
    memset(timeline, 0, offsetof(Timeline, paths));
    timeline->count = timeline->rows = clocks;
    for (size_t from = 0; from < clocks; from++)
        start_row(&timeline->paths[from * clocks], clocks, from);
}

void timeline_start_idle(Timeline *timeline) {
    timeline_start(timeline, 1);
    timeline->count = CLOCKS_MOST;
    start_row(timeline->paths, CLOCKS_MOST, CLOCK_HOST);
}

Split timeline_path(const Timeline *timeline, ClockSet clocks) {
    const PathClock *last = clocks_latest(timeline->paths, clocks);
    return last ? last->path : (Split){0};
}

void timeline_forget(Timeline *timeline, ClockSet clock) {
    FOR_EACH_ROW(row, timeline) {
        row[__builtin_ctzll(clock)].reached = false;
    }
}

static void copy(Timeline *to, const Timeline *from) {
    memcpy(to, from, offsetof(Timeline, paths) + from->count * from->count * sizeof *from->paths);
}

static void spend(PathClock *row, double submit, double own) {
    if (!row[CLOCK_HOST].reached)
        return;
    row[CLOCK_HOST].path.seconds[CAUSE_OVERHEAD] += submit;
    row[CLOCK_HOST].path.seconds[CAUSE_HOST] += own;
}

/* Of several launches, either the device holds up all of them or the host holds up the last. */
static void launch_many(PathClock *row, ClockSet occupied, double submit, double own,
                        const Split *work, double times) {
    Split all = {0};
    split_add(&all, work, times);
    spend(row, submit * fmin(times, 1), own / fmax(times, 1));
    clocks_advance(row, CLOCK_BIT(CLOCK_HOST), occupied, &all);
    if (times < 1 || !row[CLOCK_HOST].reached)
        return;
    spend(row, submit * (times - 1), own - own / times);
    PathClock last = row[CLOCK_HOST];
    split_add(&last.path, work, 1);
    for (; occupied; occupied &= occupied - 1)
        if (split_total(&last.path) > split_total(&row[__builtin_ctzll(occupied)].path))
            row[__builtin_ctzll(occupied)] = last;
}

void timeline_launch(Timeline *timeline, ClockSet occupied, double submit, const Split *work,
                     double times) {
    FOR_EACH_ROW(row, timeline) {
        if (times == 1) {
            spend(row, submit, timeline->owed);
            clocks_advance(row, CLOCK_BIT(CLOCK_HOST), occupied, work);
        } else {
            launch_many(row, occupied, submit, timeline->owed, work, times);
        }
    }
    timeline->owed = 0;
    timeline->last_kernel = split_total(work);
}

void timeline_continue(Timeline *timeline, ClockSet occupied, const Split *phase, double times) {
    double so_far = timeline->last_kernel;
    timeline_launch(timeline, occupied, 0, phase, times);
    timeline->last_kernel = so_far + times * split_total(phase);
}

void timeline_order(Timeline *timeline, ClockSet awaited, ClockSet waiting) {
    FOR_EACH_ROW(row, timeline) {
        clocks_advance(row, awaited, waiting, &(Split){0});
    }
}

void timeline_join(Timeline *timeline, ClockSet joined, const Split *cost) {
    FOR_EACH_ROW(row, timeline) {
        spend(row, 0, timeline->owed);
        clocks_advance(row, 0, joined | CLOCK_BIT(CLOCK_HOST), cost);
    }
    timeline->owed = timeline->last_kernel = 0;
    timeline->interrupted = true;
    timeline->in_graph = false;
}

void timeline_start_graph(Timeline *timeline, double seconds) {
    if (!timeline->in_graph)
        timeline_launch(timeline, 0, seconds, &(Split){0}, 1);
    timeline->in_graph = true;
}

void timeline_host(Timeline *timeline, double seconds) {
    timeline->owed += seconds;
}

void timeline_compute(Timeline *timeline, double seconds) {
    if (seconds == 0)
        return;
    timeline_host(timeline, seconds);
    timeline_settle(timeline);
    timeline->interrupted = true;
    timeline->in_graph = false;
}

void timeline_settle(Timeline *timeline) {
    FOR_EACH_ROW(row, timeline) {
        spend(row, 0, timeline->owed);
    }
    timeline->owed = 0;
}

/* One after the other: the product of two matrices in max-plus algebra. It takes the place of the
 * first, which is another object than the second. */
static void then(Timeline *first, const Timeline *second) {
    size_t count = first->count;
    FOR_EACH_ROW(row, first) {
        PathClock before[TIMELINE_MAX_CLOCKS];
        memcpy(before, row, count * sizeof *row);
        for (size_t to = 0; to < count; to++) {
            double longest = -INFINITY;
            for (size_t via = 0; via < count; via++) {
                const PathClock *leg = &second->paths[via * count + to];
                if (!before[via].reached || !leg->reached)
                    continue;
                double seconds = split_total(&before[via].path) + split_total(&leg->path);
                if (seconds <= longest)
                    continue;
                longest = seconds;
                row[to] = before[via];
                split_add(&row[to].path, &leg->path, 1);
            }
        }
    }
    first->last_kernel = second->last_kernel;
    first->in_graph = second->in_graph;
    first->interrupted |= second->interrupted;
}

/* Nothing can start before the host submits it, so no clock need be behind the host's. */
static void catch_up(Timeline *timeline) {
    for (size_t clock = CLOCK_HOST + 1; clock < timeline->count; clock++)
        timeline_order(timeline, CLOCK_BIT(CLOCK_HOST), CLOCK_BIT(clock));
}

/* A path that only the pass has counts as nothing where the pass is left out. */
static void take_share(Timeline *timeline, const Timeline *body, double share) {
    Timeline left;
    copy(&left, timeline);
    then(timeline, body);
    catch_up(&left);
    catch_up(timeline);
    for (size_t i = 0; i < left.count * left.count; i++) {
        Split mean = {0};
        split_add(&mean, &timeline->paths[i].path, share);
        split_add(&mean, &left.paths[i].path, 1 - share);
        timeline->paths[i].path = mean;
    }
}

static void square(Timeline *timeline) {
    Timeline same;
    copy(&same, timeline);
    then(timeline, &same);
}

void timeline_repeat(Timeline *timeline, const Timeline *body, double times) {
    Timeline power;
    copy(&power, body);
    double whole = floor(times), share = times - whole;
    while (whole >= 1) {
        if (fmod(whole, 2) == 1)
            then(timeline, &power);
        whole = floor(whole / 2);
        if (whole >= 1)
            square(&power);
    }
    if (share > 0)
        take_share(timeline, body, share);
}

/* With nothing to interrupt it, one graph holds all the operations, and only the first of them
 * costs the host anything. */
static bool is_one_graph(const Timeline *timeline) {
    return timeline->in_graph && !timeline->interrupted;
}

static void copy_as_later(Timeline *later, const Timeline *timeline) {
    copy(later, timeline);
    if (is_one_graph(timeline))
        start_row(later->paths, later->count, CLOCK_HOST);
}

static Split end_of(const Timeline *timeline) {
    return timeline_path(timeline, CLOCK_BIT(timeline->count) - 1);
}

static Split run_by_powers(const Timeline *timeline, double operations) {
    Timeline all, later;
    copy(&all, timeline);
    copy_as_later(&later, timeline);
    timeline_repeat(&all, &later, operations - 1);
    return end_of(&all);
}

Split timeline_run(const Timeline *timeline, double operations) {
    if (timeline->count > ONE_QUEUE && operations > 1)
        return run_by_powers(timeline, operations);
    Split all = end_of(timeline);
    if (operations != 1) {
        Split cycle = timeline_cycle(timeline);
        split_add(&all, &cycle, operations - 1);
    }
    return all;
}

/* `power` spans so many operations, and its diagonal holds the longest cycles over as many. */
static void offer_cycles(const Timeline *power, size_t operations, Split *slowest) {
    /* A short cycle gone round twice is no other cycle, whatever the rounding. */
    double margin = operations > 1 ? 1 + 1e-12 : 1;
    for (size_t clock = is_one_graph(power); clock < power->count; clock++) {
        const Split *cycle = &power->paths[clock * power->count + clock].path;
        if (split_total(cycle) > margin * (double)operations * split_total(slowest)) {
            *slowest = (Split){0};
            split_add(slowest, cycle, 1 / (double)operations);
        }
    }
}

/* A cycle that meets no clock twice spans at most as many operations as there are clocks. */
static void offer_long_cycles(const Timeline *timeline, Split *slowest) {
    Timeline power;
    copy(&power, timeline);
    for (size_t operations = 2; operations <= timeline->count; operations++) {
        then(&power, timeline);
        offer_cycles(&power, operations, slowest);
    }
}

Split timeline_cycle(const Timeline *timeline) {
    Split slowest = {0};
    offer_cycles(timeline, 1, &slowest);
    if (timeline->count > ONE_QUEUE)
        offer_long_cycles(timeline, &slowest);
    return slowest;
}
