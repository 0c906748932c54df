#include "analysis/learn/pairs.h"

#include "analysis/learn/queue_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Neighbours of one name do the same work if their times are within this factor. */
#define ALIKE 1.25
/* The grid of all pairs of points in a cube grows as n^6. */
#define MOST_GRID_POWER 6.5

static Pair pair_of(const StepTask *task, bool occasional, QueuePlace place) {
    const LoopStep *step = task->step;
    const double *means = step->means, size = means[MEAN_GROUP_SIZE], times = task->times;
    bool large = step_is_large_transfer(step);
    double seconds = task->device / times, call = task->call / times;
    double compute = task->computes ? task->gap / times : 0;
    Pair pair = {.action = step->action,
                 .blocking = task->waits,
                 .occasional = occasional,
                 .pageable = means[MEAN_PAGEABLE] >= 0.5,
                 .beside = place.queue != QUEUE_MAIN && means[MEAN_BESIDE] > 0,
                 .queue = place.queue,
                 .awaited = place.awaited,
                 .times = times,
                 .large = {seconds, means[MEAN_BYTES], means[MEAN_ITEMS],
                           size > 0 ? means[MEAN_ITEMS] / size : 0,
                           (task->gap + task->setup) / times - compute, compute}};
    if (large && task->blocking) /* an untimed copy's price may be more than its whole call */
        pair.large.seconds = means[MEAN_DEVICE] > 0 || means[MEAN_CALL] == 0
                                 ? seconds + call
                                 : fmin(seconds + call, means[MEAN_CALL]);
    else if (!task->blocking)
        pair.large.dispatch += call;
    if (place.hidden) /* as for a graph's launch, only the host's time counts */
        pair.action = ACTION_GRAPH;
    string_copy(pair.name, sizeof pair.name, *step->name ? step->name : action_names[step->action]);
    return pair;
}

static bool is_same(const Pair *a, const Pair *b) {
    return a->action == b->action && strcmp(a->name, b->name) == 0;
}

/* Makes `into` the mean of the two, and takes the other out. */
static void merge(Pairs *pairs, Pair *into, Pair *other) {
    double share = other->times / fmax(into->times + other->times, 1e-300);
    into->large.dispatch += share * (other->large.dispatch - into->large.dispatch);
    into->large.compute += share * (other->large.compute - into->large.compute);
    into->large.seconds += share * (other->large.seconds - into->large.seconds);
    into->large.bytes += share * (other->large.bytes - into->large.bytes);
    into->large.items += share * (other->large.items - into->large.items);
    into->large.groups += share * (other->large.groups - into->large.groups);
    into->times += other->times;
    into->awaited =
        into->action == ACTION_WAIT && into->awaited != other->awaited ? 0 : into->awaited;
    memmove(other, other + 1, (size_t)(pairs->items + --pairs->count - other) * sizeof *other);
}

static bool can_merge(const Pair *a, const Pair *b) {
    return is_same(a, b) && a->queue == b->queue && a->blocking == b->blocking;
}

static void merge_runs(Pairs *pairs) {
    for (size_t i = 1; i < pairs->count; i++) {
        Pair *before = &pairs->items[i - 1], *here = &pairs->items[i];
        if (here->action == ACTION_KERNEL && can_merge(before, here) && !here->awaited &&
            before->beside == here->beside &&
            (here->large.compute == 0 || before->large.compute > 0) &&
            before->occasional == here->occasional && before->large.items == here->large.items &&
            fabs(log(here->large.seconds / before->large.seconds)) < log(ALIKE)) {
            merge(pairs, before, here);
            i--;
        }
    }
}

static void merge_names(Pairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++)
        for (size_t j = pairs->count - 1; j > i; j--)
            if (can_merge(&pairs->items[i], &pairs->items[j]))
                merge(pairs, &pairs->items[i], &pairs->items[j]);
}

/* The host's own work and a wait by a queue are steps too. */
static bool is_too_long(const Pairs *pairs) {
    size_t steps = pairs->count;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        steps += (size_t)(pair->large.compute > 0) + (pair->action != ACTION_WAIT && pair->awaited);
    return steps > MODEL_MAX_STEPS;
}

static void merge_shortest(Pairs *pairs) {
    while (is_too_long(pairs)) {
        Pair *shortest = NULL;
        for (Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
            if (pair->action == ACTION_KERNEL && strcmp(pair->name, "others") != 0 &&
                (!shortest ||
                 pair->times * pair->large.seconds < shortest->times * shortest->large.seconds))
                shortest = pair;
        if (!shortest)
            return;
        string_copy(shortest->name, sizeof shortest->name, "others");
        merge_names(pairs);
    }
}

/* A wait that long outlasts its work was for something outside the loop, such as another device.
 * No graph removes that, so it joins the host's own work before the next step. */
static void hold_host(const StepTask *wait, StepTask *next) {
    if (wait->blocking && !step_is_large_transfer(wait->step) &&
        wait->call > wait->times * HOST_WORK_SECONDS) {
        next->gap += wait->call;
        next->computes = true;
    }
}

static void add_pairs(const Trace *trace, Pairs *pairs) {
    const Loop *loop = &trace->loop;
    StepSchedule schedule;
    QueuePlace places[LOOP_MAX_STEPS];
    schedule_make(trace, loop, &schedule);
    pairs->queue_count = queue_map(&schedule, places);
    for (size_t i = 0; i < loop->length; i++)
        if (!places[i].hidden)
            hold_host(&schedule.tasks[i], &schedule.tasks[(i + 1) % loop->length]);
    for (size_t i = 0; i < schedule.count; i++)
        if (schedule.tasks[i].times > 0)
            pairs->items[pairs->count++] =
                pair_of(&schedule.tasks[i], i >= loop->length, places[i]);
    merge_runs(pairs);
}

static Status list_steps(const Trace *trace, Pairs *pairs, Error *error) {
    *pairs = (Pairs){.items = calloc(trace->loop.step_count, sizeof(Pair))};
    if (!pairs->items)
        return FAIL_MEMORY(error);
    add_pairs(trace, pairs);
    return STATUS_OK;
}

/* The counterpart is the step with as many of its name before it, if both loops have as many. A
 * compiler may give a name to another kernel at another size, which its grid betrays. */
static Pair *counterpart(const Pairs *own, const Pair *pair, const Pairs *other) {
    size_t before = 0, count = 0, other_count = 0;
    Pair *found = NULL;
    for (const Pair *each = own->items; each < own->items + own->count; each++)
        if (is_same(each, pair) && each->occasional == pair->occasional) {
            before += each < pair;
            count++;
        }
    for (Pair *each = other->items; each < other->items + other->count; each++)
        if (is_same(each, pair) && each->occasional == pair->occasional && other_count++ == before)
            found = each;
    bool has_grids = found && found->large.items > 0 && pair->large.items > 0;
    bool renamed =
        has_grids && fabs(log(pair->large.items / found->large.items)) > log(own->grid_ratio);
    return count == other_count && !renamed ? found : NULL;
}

/* The sums over one turn, of the steps that have no counterpart. Transfers add only host time. */
static Sighting pool(const Pairs *own, const Pairs *other) {
    Sighting sum = {0};
    for (const Pair *pair = own->items; pair < own->items + own->count; pair++)
        if (!counterpart(own, pair, other)) {
            double times = pair->action >= ACTION_COPY ? pair->times : 0;
            sum.seconds += times * pair->large.seconds;
            sum.bytes += times * pair->large.bytes;
            sum.dispatch += pair->times * pair->large.dispatch;
            sum.compute += pair->times * pair->large.compute;
        }
    return sum;
}

static void join(const Pairs *small, Pairs *large) {
    Sighting small_pool = pool(small, large), large_pool = pool(large, small);
    for (Pair *pair = large->items; pair < large->items + large->count; pair++) {
        const Pair *other = counterpart(large, pair, small);
        pair->namesakes = 0;
        for (const Pair *each = large->items; each < large->items + large->count; each++)
            pair->namesakes += is_same(each, pair) ? each->times * each->large.seconds : 0;
        pair->pooled = !other;
        pair->small = (Sighting){0};
        if (other) {
            pair->small = other->large;
            pair->small_times = other->times;
            /* A wait by a queue shows only at a size where it held the work up. */
            if (pair->action != ACTION_WAIT && other->queue == pair->queue &&
                small->queue_count == large->queue_count)
                pair->awaited |= other->awaited;
            continue;
        }
        /* Dispatch goes with the number of calls, which may have changed. */
        double host = large_pool.compute > 0 && host_seconds(small_pool) > 0
                          ? host_seconds(small_pool) / host_seconds(large_pool)
                          : 1;
        pair->small.dispatch = host * pair->large.dispatch;
        pair->small.compute = host * pair->large.compute;
        if (pair->action >= ACTION_COPY && large_pool.seconds > 0) {
            pair->small.seconds = pair->large.seconds * small_pool.seconds / large_pool.seconds;
            pair->small.bytes = pair->large.bytes * small_pool.bytes / fmax(large_pool.bytes, 1);
        }
    }
}

Status pairs_match(const Trace *small, const Trace *large, double size_ratio, Pairs *pairs,
                   Error *error) {
    Pairs smaller = {0};
    Status status = list_steps(large, pairs, error);
    if (status == STATUS_OK)
        status = list_steps(small, &smaller, error);
    if (status == STATUS_OK) {
        pairs->grid_ratio = smaller.grid_ratio = pow(fmax(size_ratio, 2), MOST_GRID_POWER);
        join(&smaller, pairs);
        if (is_too_long(pairs)) {
            merge_names(pairs);
            merge_names(&smaller);
            join(&smaller, pairs);
            merge_shortest(pairs);
            join(&smaller, pairs);
        }
    }
    free(smaller.items);
    return status;
}
