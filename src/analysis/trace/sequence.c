#include "analysis/trace/sequence.h"

#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* If this share of the calls overlap, threads are at work together and their order means nothing.
 */
#define MOST_OVERLAPS 0.1
/* A loop holds at least this share of the kernels' time; marks that leave out more are not joined.
 */
#define LEAST_SHARE 0.1
/* The key of a loop that is cut at marks. */
#define MARKED UINT64_MAX
enum { MOST_LANES = 256 };

typedef struct {
    Noted
        commands[STRETCH_MOST]; /* the launches, transfers and waits of the lane that is followed */
    uint32_t origins[STRETCH_MOST + 1], symbols[STRETCH_MOST]; /* the first, in the sequence */
    uint64_t hashes[STRETCH_MOST + 1];
    double weights[STRETCH_MOST + 1];
    TurnSpan turns[STRETCH_MOST];
    uint32_t open_mark; /* in the sequence: the last mark, or its count if there is none */
    CommandStretch stretch;
    Cuts cuts;
} Workspace;

static bool is_followed(const Sequence *sequence, const Noted *command) {
    return (!sequence->process || command->process == sequence->process) &&
           (!sequence->thread || command->thread == sequence->thread ||
            command->kind == EVENT_MARK);
}

/* Follows the process or thread with the most kernel time, or stays with the last if it is at work.
 */
static void choose_lane(Sequence *sequence, bool by_thread) {
    uint32_t *chosen = by_thread ? &sequence->thread : &sequence->process, before = *chosen;
    struct {
        uint32_t id;
        double work;
    } lanes[MOST_LANES] = {0}, *best = lanes;
    size_t count = 0;
    *chosen = 0;
    for (const Noted *command = sequence->commands; command < sequence->commands + sequence->count;
         command++) {
        uint32_t id = by_thread ? command->thread : command->process;
        size_t at = 0;
        if (command->kind != EVENT_LAUNCH || !is_followed(sequence, command))
            continue;
        while (at < count && lanes[at].id != id)
            at++;
        if (at == MOST_LANES)
            continue;
        count += at == count;
        lanes[at].id = id;
        lanes[at].work += id == before ? INFINITY : command->device + 1e-9;
        best = lanes[at].work > best->work ? &lanes[at] : best;
    }
    *chosen = count > 1 || best->id == before ? best->id : 0;
    sequence->lanes = fmax(sequence->lanes, (double)count);
}

static bool threads_overlap(const Sequence *sequence) {
    const Noted *last = NULL;
    double calls = 0, overlaps = 0;
    for (const Noted *command = sequence->commands; command < sequence->commands + sequence->count;
         command++)
        if (command->kind <= EVENT_WAIT && !isnan(command->start) &&
            is_followed(sequence, command)) {
            overlaps += last && last->thread != command->thread && command->start < last->end;
            calls++;
            last = command;
        }
    return overlaps > MOST_OVERLAPS * calls;
}

/* A mark within another of its name is a part of that. One that holds no command is no turn. */
static void follow_marks(Workspace *space, const Noted *noted, size_t place, double *mark_end) {
    Cuts *cuts = &space->cuts;
    TurnSpan *last = cuts->count > 0 ? &cuts->turns[cuts->count - 1] : NULL;
    uint32_t count = (uint32_t)space->stretch.count;
    if (noted->kind == EVENT_MARK && !(noted->start < *mark_end && noted->end <= *mark_end)) {
        cuts->count -= last && last->end == last->first;
        cuts->turns[cuts->count++] = (TurnSpan){count, count, noted->start};
        space->open_mark = (uint32_t)place;
        *mark_end = noted->end;
    } else if (noted->kind <= EVENT_WAIT && last && last->end == count &&
               !((isnan(noted->start) && !noted->replayed ? noted->work_start : noted->start) >
                 *mark_end)) {
        last->end++;
    }
}

/* Copies the lane's commands, each with the set-up before it, and cuts them at any marks. */
static void gather(const Sequence *sequence, Workspace *space) {
    CommandStretch *stretch = &space->stretch;
    *stretch = (CommandStretch){space->commands,
                                0,
                                {space->symbols, space->hashes, space->weights},
                                sequence->choice.steps};
    space->cuts = (Cuts){.turns = space->turns};
    float setup = 0, allocations = 0;
    double mark_end = -INFINITY;
    bool launches = false;
    for (size_t i = 0; i < sequence->count; i++) {
        const Noted *noted = &sequence->commands[i];
        if (!is_followed(sequence, noted))
            continue;
        follow_marks(space, noted, i, &mark_end);
        setup += event_is_setup(noted->kind) ? (float)(noted->end - noted->start) : 0;
        allocations += (float)(noted->kind == EVENT_ALLOCATE);
        if (noted->kind > EVENT_WAIT)
            continue;
        space->origins[stretch->count] = (uint32_t)i;
        Noted *command = &space->commands[stretch->count++];
        *command = *noted;
        command->setup = setup;
        command->allocations = allocations;
        setup = allocations = 0;
        launches |= command->kind == EVENT_LAUNCH;
    }
    space->origins[stretch->count] = (uint32_t)sequence->count;
    for (size_t i = 0; i < stretch->count; i++) {
        const Noted *command = &space->commands[i];
        double weight = !launches                       ? 1e-9
                        : command->kind == EVENT_LAUNCH ? command->device + 1e-9
                                                        : 0;
        space->symbols[i] = command->symbol;
        space->hashes[i + 1] = space->hashes[i] + random_hash(command->symbol + 1);
        space->weights[i + 1] = space->weights[i] + weight;
    }
}

/* Marks that hold nearly all the work divide the run: a step then lasts until the next begins. */
static void settle_marks(Workspace *space, bool ended) {
    Cuts *cuts = &space->cuts;
    const TurnSpan *last = &cuts->turns[cuts->count - 1];
    cuts->count -= !ended || last->end == last->first;
    double inside = 0;
    for (size_t i = 0; i < cuts->count; i++)
        inside += space->weights[cuts->turns[i].end] - space->weights[cuts->turns[i].first];
    if (cuts->count == 0)
        return;
    double spanned =
        space->weights[cuts->turns[cuts->count - 1].end] - space->weights[cuts->turns->first];
    cuts->has_gaps = inside < (1 - LEAST_SHARE) * spanned;
    for (size_t i = 0; i + 1 < cuts->count && !cuts->has_gaps; i++)
        cuts->turns[i].end = cuts->turns[i + 1].first;
    cuts->key.signature = MARKED;
}

static Status cut_lane(const Sequence *sequence, bool ended, Workspace *space, Error *error) {
    gather(sequence, space);
    if (space->cuts.count > 0) {
        settle_marks(space, ended);
        return STATUS_OK;
    }
    space->open_mark = (uint32_t)sequence->count;
    bool marked = sequence->choice.mark || sequence->leader.key.signature == MARKED;
    return marked ? STATUS_OK
                  : stretch_cut(&space->stretch, sequence->leader.key, &space->cuts, error);
}

static void keep_longer(FoundLoop *longer, FoundLoop *shorter) {
    if (longer->key.signature == MARKED ||
        (shorter->work <= longer->work && shorter->key.signature != MARKED))
        return;
    FoundLoop swapped = *longer;
    *longer = *shorter;
    *shorter = swapped;
}

/* The first stretch's turn stands for those of the later ones. */
static Status take_turns(Sequence *sequence, const Workspace *space, const Trace *trace,
                         Error *error) {
    const Cuts *cuts = &space->cuts;
    FoundLoop found = {.key = cuts->key};
    for (size_t i = 0; i < cuts->count; i++)
        found.work += space->weights[cuts->turns[i].end] - space->weights[cuts->turns[i].first];
    FoundLoop *same = found.key.signature == sequence->leader.key.signature ? &sequence->leader
                      : found.key.signature == sequence->runner_up.key.signature
                          ? &sequence->runner_up
                          : NULL;
    Status status = STATUS_OK;
    if (same) {
        same->loop.turns += (double)cuts->count;
        same->work += found.work;
    } else if ((status = stretch_average(&space->stretch, cuts, trace, &found.loop, error)) ==
               STATUS_OK) {
        keep_longer(&sequence->runner_up, &found);
    }
    keep_longer(&sequence->leader, &sequence->runner_up);
    loop_free(&found.loop);
    return status;
}

/* A turn that the stretch's end cuts short starts the next stretch. */
static void carry_over(Sequence *sequence, const Workspace *space) {
    const Cuts *cuts = &space->cuts;
    size_t from = space->open_mark, done = space->stretch.count;
    if (from == sequence->count && cuts->count > 0)
        from = space->origins[cuts->turns[cuts->count - 1].end];
    if (from < sequence->count / 2)
        from = sequence->count;
    while (done > 0 && space->origins[done - 1] >= from)
        done--;
    sequence->work += space->weights[done];
    sequence->count -= from;
    memmove(sequence->commands, sequence->commands + from, sequence->count * sizeof(Noted));
}

static Status search_stretch(Sequence *sequence, const Ledger *ledger, const Trace *trace,
                             bool ended, Error *error) {
    Workspace *space = calloc(1, sizeof *space);
    if (!space)
        return FAIL_MEMORY(error);
    for (Noted *command = sequence->commands; command < sequence->commands + sequence->count;
         command++)
        if (command->kind == EVENT_LAUNCH && isnan(command->work_start))
            command->device =
                (float)ledger_mean_time(ledger, command->symbol / ACTION_COUNT, command->items);
    uint32_t thread = sequence->thread;
    sequence->thread = 0;
    choose_lane(sequence, false);
    bool apart = thread != 0 || threads_overlap(sequence);
    Status status = apart ? STATUS_OK : cut_lane(sequence, ended, space, error);
    /* Threads that take turns at random have no common loop either. */
    if (status == STATUS_OK &&
        (apart || (space->cuts.count == 0 && space->open_mark == sequence->count))) {
        sequence->thread = thread;
        choose_lane(sequence, true);
        if (apart || sequence->thread)
            status = cut_lane(sequence, ended, space, error);
    }
    if (status == STATUS_OK && space->cuts.count > 0)
        status = take_turns(sequence, space, trace, error);
    if (ended)
        sequence->work += space->weights[space->stretch.count];
    else
        carry_over(sequence, space);
    free(space);
    return status;
}

static uint32_t symbol_of(const TraceCommand *command) {
    if (command->kind == EVENT_LAUNCH)
        return (uint32_t)(ACTION_KERNEL + ACTION_COUNT * command->kernel);
    if (command->kind == EVENT_TRANSFER)
        return command->direction + (command->bytes > SMALL_TRANSFER_BYTES ? ACTION_COUNT : 0U);
    return command->kind == EVENT_GRAPH ? ACTION_GRAPH : ACTION_WAIT;
}

static uint32_t hash_of(uint64_t process, uint64_t id) {
    return (uint32_t)random_hash(random_hash(process) + id) | 1;
}

Status sequence_add(Sequence *sequence, const TraceCommand *command, const Ledger *ledger,
                    const Trace *trace, Error *error) {
    if (command->kind == EVENT_FLUSH || command_is_empty(command))
        return STATUS_OK;
    bool for_all = command->kind == EVENT_WAIT && !command->names_queue;
    sequence->commands[sequence->count++] = (Noted){
        .start = command->called ? command->start : NAN,
        .end = command->called ? command->end : NAN,
        .work_start = command->work_start,
        .work_end = command->work_end,
        .device = (float)fmax(command->work_end - command->work_start, 0),
        .items = (float)command->items,
        .group_size = (float)command->group_size,
        .bytes = (float)command->bytes,
        .symbol = symbol_of(command),
        .process = hash_of(command->process, 0),
        .thread = hash_of(command->process, command->thread),
        .queue =
            for_all ? 0 : hash_of(command->process, random_hash(command->queue) + command->gpu),
        .gpu = command->gpu,
        .group = command->group,
        .kind = (uint8_t)command->kind,
        .watch = (uint8_t)command->watch,
        .blocking = command->blocking || command->kind == EVENT_WAIT,
        .replayed = command->replayed,
        .pageable = command->pageable,
        .partial = command->partial};
    return sequence->count < STRETCH_MOST ? STATUS_OK
                                          : search_stretch(sequence, ledger, trace, false, error);
}

/* The ledger counts only the buffers that replace a released one. */
static void count_loop_buffers(const Ledger *ledger, Trace *trace) {
    double *totals = trace->totals;
    double count = round(trace->loop.turns * loop_sum(&trace->loop, MEAN_ALLOCATIONS));
    count = fmin(count, ledger->late_buffers);
    if (count <= totals[TOTAL_BUFFERS_RECREATED] + loop_sum(&trace->loop, MEAN_ALLOCATIONS))
        return;
    totals[TOTAL_BUFFERS_RECREATED] = count;
    totals[TOTAL_BUFFER_RECREATE_TIME] =
        fmin(count * loop_sum(&trace->loop, MEAN_SETUP) / loop_sum(&trace->loop, MEAN_ALLOCATIONS),
             totals[TOTAL_BUFFER_CREATE_TIME]);
}

Status sequence_finish(Sequence *sequence, const Ledger *ledger, Trace *trace, Error *error) {
    if (trace->unseen[UNSEEN_CLOCK])
        return STATUS_OK;
    TRY(search_stretch(sequence, ledger, trace, true, error));
    FoundLoop *found = &sequence->leader;
    bool marked = found->key.signature == MARKED;
    bool is_setup =
        trace->totals[TOTAL_LAUNCHES] > 0 && loop_count(&found->loop, ACTION_KERNEL) == 0;
    if (!marked && (is_setup || !(found->work > LEAST_SHARE * sequence->work)))
        return STATUS_OK;
    trace->loop = found->loop;
    trace->loop.lanes = sequence->lanes;
    if (marked)
        string_copy(trace->loop.mark, sizeof trace->loop.mark,
                    sequence->choice.mark ? sequence->choice.mark : PROFILER_STEP_MARK);
    *found = (FoundLoop){0};
    loop_recut(&trace->loop, sequence->choice.steps);
    count_loop_buffers(ledger, trace);
    return STATUS_OK;
}

void sequence_free(Sequence *sequence) {
    loop_free(&sequence->leader.loop);
    loop_free(&sequence->runner_up.loop);
}
