#include "analysis/trace/sequence.h"

#include "analysis/trace/repeats.h"
#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A host time above this many times its step's median holds something that happened once, such as
 * a build. In choosing between loops, so does one above LONGEST_USUAL seconds. */
#define OUTLIER 4.0
#define LONGEST_USUAL 1e-3
/* So many pauses at even intervals are a part of the loop. */
enum { LEAST_PAUSES = 8 };
/* If this share of the calls overlap, threads are at work together and the order means nothing. */
#define MOST_OVERLAPS 0.1

/* A command within the loop's span, and the step that it is an occurrence of. */
typedef struct {
    uint32_t step, command;
} Occurrence;

typedef struct {
    uint64_t hashes[SEQUENCE_STRETCH + 1];
    double weights[SEQUENCE_STRETCH + 1], values[SEQUENCE_STRETCH];
    Occurrence members[SEQUENCE_STRETCH];
} Scratch;

static Repeat find_repeat(const Sequence *sequence, Scratch *scratch) {
    scratch->hashes[0] = 0;
    scratch->weights[0] = 0;
    for (size_t i = 0; i < sequence->count; i++) {
        const float *figures = sequence->figures[i];
        double host = fmin(figures[MEAN_GAP] + figures[MEAN_CALL], LONGEST_USUAL);
        scratch->hashes[i + 1] = scratch->hashes[i] + random_hash(sequence->symbols[i] + 1);
        scratch->weights[i + 1] = scratch->weights[i] + fmax(host, figures[MEAN_DEVICE]);
    }
    /* Time says which part of the run matters. Counts say what a turn of it is, and so give the
     * same answer at every size of the problem. */
    Symbols symbols = {sequence->symbols, scratch->hashes, scratch->weights};
    Repeat part = repeats_find(&symbols, 0, sequence->count, LOOP_LONGEST_TURN);
    symbols.weights = NULL;
    return repeats_find(&symbols, part.first, part.end, LOOP_LONGEST_TURN);
}

static int by_step(const void *left, const void *right) {
    const Occurrence *a = left, *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return a->command < b->command ? -1 : 1;
}

/* Lists the span's commands step by step: those of the turn, then the others by their symbols.
 * Returns the number of turns. */
static size_t list_members(const Sequence *sequence, Repeat repeat, Occurrence *members) {
    const uint32_t *symbols = sequence->symbols;
    size_t turns = 0, period = repeat.period;
    for (size_t at = repeat.first; at < repeat.end;) {
        bool turn = at + period <= repeat.end &&
                    memcmp(&symbols[at], &symbols[repeat.first], period * sizeof *symbols) == 0;
        turns += turn;
        for (size_t i = 0; i < (turn ? period : 1); i++, at++)
            members[at - repeat.first] =
                (Occurrence){(uint32_t)(turn ? i : period + symbols[at]), (uint32_t)at};
    }
    qsort(members, repeat.end - repeat.first, sizeof *members, by_step);
    return turns;
}

/* Whether the gaps of at least `least` before a step come every so many turns, as those for a
 * checkpoint do and the system's do not. */
static bool pauses_regularly(const Sequence *sequence, const Occurrence *members, size_t count,
                             double least) {
    const double most_of = 0.6;
    size_t pauses = 0, regular = 0, last = 0, spacing = 0;
    for (size_t i = 1; i < count; i++) {
        if (sequence->figures[members[i].command][MEAN_GAP] < least)
            continue;
        regular += spacing > 1 && i - last == spacing;
        spacing = i - last;
        last = i;
        pauses++;
    }
    return (double)regular >= most_of * (double)pauses;
}

/* The first occurrence is left out where there are others, since it warms things up. */
static double mean_of(const Sequence *sequence, const Occurrence *members, size_t count, Mean mean,
                      double *values) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(sequence->figures[members[i].command][mean]))
            values[known++] = sequence->figures[members[i].command][mean];
    if (known == 0)
        return NAN;
    if (known > 1)
        values[0] = values[--known];
    double sum = 0, most = INFINITY;
    if (mean == MEAN_GAP || mean == MEAN_SETUP || mean == MEAN_CALL) {
        stats_sort(values, known);
        most = OUTLIER * values[(known - 1) / 2];
    }
    double pause = mean == MEAN_GAP && known > LEAST_PAUSES ? values[known - LEAST_PAUSES] : 0;
    if (pause > most && pauses_regularly(sequence, members, count, fmax(pause / 2, most)))
        most = OUTLIER * pause;
    for (size_t i = 0; i < known; i++)
        sum += fmin(values[i], most);
    return sum / (double)known;
}

static LoopStep make_step(const Sequence *sequence, const Occurrence *members, size_t count,
                          const Trace *trace, double *values) {
    uint32_t symbol = sequence->symbols[members->command];
    LoopStep step = {.action = (Action)(symbol % ACTION_COUNT)};
    for (Mean mean = MEAN_GAP; mean < MEAN_COUNT; mean++)
        step.means[mean] = mean_of(sequence, members, count, mean, values);
    if (step.action == ACTION_KERNEL) {
        const TraceKernel *kernel = &trace->kernels[symbol / ACTION_COUNT];
        string_copy(step.name, sizeof step.name, kernel->name);
        if (isnan(step.means[MEAN_DEVICE])) /* no sample fell on this step */
            step.means[MEAN_DEVICE] =
                kernel->values[FIELD_DEVICE_TIME] / kernel->values[FIELD_SAMPLES];
    }
    for (Mean mean = MEAN_GAP; mean < MEAN_COUNT; mean++)
        step.means[mean] = fmax(step.means[mean], 0);
    if (!sequence->called) /* it stands for the device's time, which is not clipped */
        step.means[MEAN_CALL] = step.means[MEAN_DEVICE];
    return step;
}

/* A wait before the loop makes its run start early. In a turn, a wait follows what it is for. */
static void end_with_waits(Loop *loop) {
    for (size_t moved = 0; moved < loop->length && loop->steps->action == ACTION_WAIT; moved++) {
        LoopStep wait = loop->steps[0];
        memmove(loop->steps, loop->steps + 1, (loop->length - 1) * sizeof wait);
        loop->steps[loop->length - 1] = wait;
    }
}

static Status make_loop(const Sequence *sequence, Repeat repeat, const Trace *trace,
                        Scratch *scratch, Loop *loop, Error *error) {
    const Occurrence *members = scratch->members;
    size_t turns = list_members(sequence, repeat, scratch->members);
    size_t total = repeat.end - repeat.first;
    loop->turns = (double)turns;
    loop->length = repeat.period;
    for (size_t first = 0, end = 0; first < total && loop->step_count < LOOP_MAX_STEPS;
         first = end) {
        while (end < total && members[end].step == members[first].step)
            end++;
        if (end - first < REPEATS_LEAST)
            continue;
        LoopStep step = make_step(sequence, &members[first], end - first, trace, scratch->values);
        step.means[MEAN_TIMES] = (double)(end - first) / loop->turns;
        if (!ARRAY_ADD(loop->steps, loop->step_count, loop->capacity, step))
            return FAIL_MEMORY(error);
    }
    if (loop->steps)
        end_with_waits(loop);
    return STATUS_OK;
}

/* Those after the first turn, if they go on into the later half: a pool that fills as the loop
 * warms up stops growing. */
static AllocationCost recurring_allocations(const Sequence *sequence, Repeat repeat) {
    size_t first = repeat.first + repeat.period, last = 0;
    AllocationCost sum = {0};
    for (size_t i = first; i < repeat.end; i++) {
        sum.count += sequence->allocations[i].count;
        sum.seconds += sequence->allocations[i].seconds;
        last = sequence->allocations[i].count > 0 ? i : last;
    }
    return 2 * last >= first + repeat.end ? sum : (AllocationCost){0};
}

static double seconds_of(const FoundLoop *found) {
    return found->loop.turns * loop_turn_seconds(&found->loop);
}

static void keep_longer(FoundLoop *longer, FoundLoop *shorter) {
    if (seconds_of(shorter) <= seconds_of(longer))
        return;
    FoundLoop swapped = *longer;
    *longer = *shorter;
    *shorter = swapped;
}

/* The first stretch's turn stands for those of the later ones. */
static void offer(Sequence *sequence, FoundLoop *found) {
    FoundLoop *same = found->signature == sequence->leader.signature      ? &sequence->leader
                      : found->signature == sequence->runner_up.signature ? &sequence->runner_up
                                                                          : NULL;
    if (same) {
        same->loop.turns += found->loop.turns;
        same->allocations.count += found->allocations.count;
        same->allocations.seconds += found->allocations.seconds;
    } else {
        keep_longer(&sequence->runner_up, found);
    }
    keep_longer(&sequence->leader, &sequence->runner_up);
}

static Status search_stretch(Sequence *sequence, const Trace *trace, Error *error) {
    Scratch *scratch = malloc(sizeof *scratch);
    if (!scratch)
        return FAIL_MEMORY(error);
    Repeat repeat = {0};
    if ((double)sequence->overlaps <= MOST_OVERLAPS * (double)sequence->count)
        repeat = find_repeat(sequence, scratch);
    FoundLoop found = {.signature = repeat.signature,
                       .allocations = recurring_allocations(sequence, repeat)};
    Status status = STATUS_OK;
    if (repeat.period > 0)
        status = make_loop(sequence, repeat, trace, scratch, &found.loop, error);
    if (repeat.period > 0 && status == STATUS_OK)
        offer(sequence, &found);
    loop_free(&found.loop);
    free(scratch);
    memset(sequence->allocations, 0, sequence->count * sizeof *sequence->allocations);
    sequence->count = sequence->overlaps = 0;
    return status;
}

static uint32_t symbol_of(const TraceCommand *command) {
    if (command->kind == EVENT_LAUNCH)
        return (uint32_t)(ACTION_KERNEL + ACTION_COUNT * command->kernel);
    if (command->kind == EVENT_TRANSFER)
        return command->direction;
    return command->kind == EVENT_GRAPH ? ACTION_GRAPH : ACTION_WAIT;
}

static void time_command(Sequence *sequence, const TraceCommand *command, float *figures) {
    if (command->called) {
        double gap = sequence->called ? command->start - sequence->call_end : 0;
        /* Within a thread, it is the rounding of the stamps. */
        sequence->overlaps += gap < 0 && command->thread != sequence->thread;
        sequence->thread = command->thread;
        figures[MEAN_GAP] = (float)fmax(gap, 0);
        figures[MEAN_SETUP] = fminf((float)sequence->setup, figures[MEAN_GAP]);
        figures[MEAN_CALL] = (float)(command->end - command->start);
        sequence->call_end = command->end;
        sequence->setup = 0;
        sequence->called = true;
    }
    if (isnan(command->work_start))
        return;
    double free_at = sequence->worked ? sequence->work_end : command->work_start;
    figures[MEAN_DEVICE] = (float)fmax(command->work_end - fmax(command->work_start, free_at), 0);
    if (!sequence->called) {
        figures[MEAN_GAP] = (float)fmax(command->work_start - free_at, 0);
        figures[MEAN_CALL] = figures[MEAN_DEVICE];
    }
    sequence->work_end = fmax(free_at, command->work_end);
    sequence->worked = true;
}

Status sequence_add(Sequence *sequence, const TraceCommand *command, const Trace *trace,
                    Error *error) {
    if (command->kind > EVENT_WAIT)
        sequence->setup += command->end - command->start;
    if (command->kind == EVENT_ALLOCATE) {
        sequence->allocations[sequence->count].count++;
        sequence->allocations[sequence->count].seconds += command->end - command->start;
    }
    if (command->kind > EVENT_WAIT || command_is_empty(command))
        return STATUS_OK;
    float *figures = sequence->figures[sequence->count];
    const float known[MEAN_COUNT] = {
        [MEAN_DEVICE] = NAN,
        [MEAN_ITEMS] = (float)command->items,
        [MEAN_GROUP_SIZE] = (float)command->group_size,
        [MEAN_BYTES] = command->bytes > 0 ? (float)command->bytes : NAN,
        [MEAN_BLOCKING] = (float)(command->blocking || command->kind == EVENT_WAIT),
        [MEAN_REPLAYED] = command->replayed};
    memcpy(figures, known, sizeof known);
    time_command(sequence, command, figures);
    sequence->symbols[sequence->count++] = symbol_of(command);
    return sequence->count < SEQUENCE_STRETCH ? STATUS_OK : search_stretch(sequence, trace, error);
}

Status sequence_finish(Sequence *sequence, Trace *trace, Error *error) {
    if (trace->unseen[UNSEEN_CLOCK])
        return STATUS_OK;
    TRY(search_stretch(sequence, trace, error));
    trace->loop = sequence->leader.loop;
    /* The ledger counts only the buffers that replace a released one. */
    if (sequence->leader.allocations.count > trace->totals[TOTAL_BUFFERS_RECREATED]) {
        trace->totals[TOTAL_BUFFERS_RECREATED] = sequence->leader.allocations.count;
        trace->totals[TOTAL_BUFFER_RECREATE_TIME] = sequence->leader.allocations.seconds;
    }
    sequence->leader = (FoundLoop){0};
    return STATUS_OK;
}

void sequence_free(Sequence *sequence) {
    loop_free(&sequence->leader.loop);
    loop_free(&sequence->runner_up.loop);
}
