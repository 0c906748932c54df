#include "analysis/learn/steps.h"

#include "model/step_time.h"

#include <math.h>

/* A rise in the host's time matters from this share of a turn. */
#define HOST_MATTERS 0.05

typedef struct {
    const Growing *growing;
    Lesson *lesson;
    double slowdown;  /* of the host, from the smaller size's run to the larger's */
    HostTime carried; /* for the next step */
} StepMaker;

static double launch_call_seconds(const Loop *loop) {
    double seconds = 0, launches = 0;
    for (const LoopStep *step = loop->steps; step < loop->steps + loop->step_count; step++)
        if (step->action == ACTION_KERNEL && step->means[MEAN_CALL] < HOST_WORK_SECONDS) {
            seconds += step->means[MEAN_TIMES] * step->means[MEAN_CALL];
            launches += step->means[MEAN_TIMES];
        }
    return launches > 0 ? seconds / launches : 0;
}

/* A launch's call costs the same at any size, so it shows how much slower the host ran at the
 * larger. */
static double host_slowdown(const Lesson *lesson) {
    double small = launch_call_seconds(&lesson->small.trace->loop),
           large = launch_call_seconds(&lesson->large.trace->loop);
    return small > 0 && large > 0 && !lesson->large.trace->unseen[UNSEEN_CALLS] ? large / small : 1;
}

/* In a turn. Dispatch must rise by more than two runs differ. */
static double host_rise(const StepMaker *maker, const Pair *pair) {
    double small = host_seconds(pair->small), large = host_seconds(pair->large);
    double noise = pair->large.compute > 0 ? 1 : HOST_DOUBT * fmax(maker->slowdown, 1);
    return large > noise * small ? pair->times * (large - small) : 0;
}

/* Computation grows if it rose by more than a run's noise. Dispatch is noisier, and must also be
 * nearer to growing with the data than to constant. */
static void find_host_growth(const StepMaker *maker, const Pairs *pairs) {
    const Growing *growing = maker->growing;
    Lesson *lesson = maker->lesson;
    double rise = 0, computed = 0, after = 0, small = 0, large = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        double own = host_rise(maker, pair);
        rise += own;
        computed += pair->large.compute > 0 ? own : 0;
        after += own > 0 ? pair->times * host_seconds(pair->large) : 0;
        small += own > 0 ? 0 : pair->times * host_seconds(pair->small);
        large += own > 0 ? 0 : pair->times * host_seconds(pair->large);
    }
    if (small > 0 && large > 0)
        lesson->host_spread = fmax(small / large, large / small);
    if (rise <= HOST_MATTERS * step_analyse(lesson->large.trace).seconds || rise >= after)
        return;
    double more_data = pow(growing->large_n / growing->small_n, growing->data_power);
    double noise = 2 * computed > rise ? fmin(HOST_DOUBT, sqrt(more_data))
                                       : fmax(HOST_DOUBT_TWICE, sqrt(more_data));
    lesson->host_growth = after / (after - rise);
    double own_growth = lesson->host_growth / fmax(maker->slowdown, 1);
    lesson->host_grows = own_growth > noise;
    lesson->host_in_doubt = 2 * computed <= rise || own_growth <= HOST_DOUBT_TWICE;
    lesson->host_power =
        fmax(growing->data_power, round(growing_power(growing, 1, lesson->host_growth)));
}

static Split copy_time(const Machine *machine, StepKind kind, bool pinned, double bytes) {
    return step_copy_time(machine, &(Step){.kind = kind, .pinned = pinned}, bytes, &(MetricSet){0});
}

/* Where the trace does not say, memory is pinned if the copy was queued or had nearer that rate. */
static void learn_transfer(const Pair *pair, const Growing *growing, LessonStep *step) {
    const Machine *machine = growing->machine;
    const double bytes = pair->large.bytes, seconds = pair->large.seconds;
    bool large = bytes > SMALL_TRANSFER_BYTES;
    double power = growing_whole_power(growing, pair->small.bytes, bytes);
    if (isnan(power) && large)
        power =
            pair->pooled ? growing->data_power : growing_power(growing, pair->small.bytes, bytes);
    step->kind = pair->action == ACTION_WRITE ? STEP_UPLOAD : large ? STEP_DOWNLOAD : STEP_READBACK;
    step->bytes = (Growth){.growing = bytes, .power = fmax(power, 0)};
    step->seconds = seconds;
    if (!large)
        return;
    Split pageable = copy_time(machine, step->kind, false, bytes),
          pinned = copy_time(machine, step->kind, true, bytes);
    step->async = !pair->blocking && !pair->pageable;
    step->pinned = step->async || (!pair->pageable && seconds > 0 &&
                                   split_total(&pinned) < split_total(&pageable) &&
                                   seconds < sqrt(split_total(&pinned) * split_total(&pageable)));
    const double *modelled = (step->pinned ? &pinned : &pageable)->seconds;
    double moving = seconds - (step->async ? machine->floor : modelled[CAUSE_OVERHEAD]);
    if (seconds > 0 && modelled[CAUSE_TRANSFER] > 0)
        step->speed = modelled[CAUSE_TRANSFER] / fmax(moving, seconds / 2);
}

static LessonStep learn_step(const Pair *pair, const Growing *growing, size_t queue_count) {
    LessonStep step = {.kind = STEP_WAIT, .times = pair->times, .queue = pair->queue, .speed = 1};
    string_copy(step.name, sizeof step.name, pair->name);
    if (pair->action == ACTION_WAIT) {
        step.awaited = pair->awaited;
    } else if (pair->action == ACTION_READ || pair->action == ACTION_WRITE) {
        learn_transfer(pair, growing, &step);
        /* Had it waited for another queue's kernel, the trace would show that wait. */
        step.concurrent = queue_count > 1 && !step.pinned && step.kind != STEP_READBACK;
    } else {
        Sighting small = pair->small, large = pair->large;
        if (pair->action == ACTION_COPY) { /* each byte is read and written */
            small.bytes *= 2;
            large.bytes *= 2;
        }
        step.kind = STEP_KERNEL;
        step.concurrent = pair->beside;
        step.law = kernel_law_find(small, large, pair->namesakes, growing);
    }
    return step;
}

static void append(StepMaker *maker, LessonStep step) {
    Lesson *lesson = maker->lesson;
    if (lesson->step_count == MODEL_MAX_STEPS)
        return;
    if (step.kind != STEP_COMPUTE && step.kind != STEP_QUEUE_WAIT) {
        step.host = maker->carried;
        maker->carried = (HostTime){0};
    }
    lesson->steps[lesson->step_count++] = step;
}

/* Whatever else the machine was doing can only have added to the host's time, so the less of the
 * two counts, and a rise is kept apart. `submit` is what the profile already charges. */
static void add_host_time(StepMaker *maker, const Pair *pair, double submit) {
    double rise = maker->lesson->host_growth > 0 ? host_rise(maker, pair) : 0;
    double all = host_seconds(pair->large), compute = pair->large.compute;
    double least =
        pair->small_times == pair->times || rise > 0 ? fmin(all, host_seconds(pair->small)) : all;
    double dispatch = fmin(pair->large.dispatch, least);
    if (compute > 0)
        append(maker, (LessonStep){.kind = STEP_COMPUTE,
                                   .name = "host_compute",
                                   .times = 1,
                                   .host = {pair->times * (least - dispatch), rise}});
    maker->carried.least += pair->times * fmax(dispatch - submit, 0);
    maker->carried.rise += compute > 0 ? 0 : rise;
}

/* A small read that is queued is a read-back if the host then waits. */
static bool is_join(const Pair *pair, const Pair *end) {
    return (pair->blocking && pair->action != ACTION_GRAPH) ||
           (pair->action == ACTION_READ && pair->large.bytes <= SMALL_TRANSFER_BYTES &&
            (pair->occasional ||
             (pair + 1 < end && pair[1].action == ACTION_WAIT && pair[1].blocking)));
}

/* Whether the step before has made the host wait for all that this wait is for. */
static bool has_waited(const Lesson *lesson, const Pair *wait) {
    if (lesson->step_count == 0)
        return false;
    const LessonStep *last = &lesson->steps[lesson->step_count - 1];
    return step_blocks(&(Step){.kind = last->kind, .async = last->async, .pinned = last->pinned}) &&
           (lesson->queue_count == 1 ||
            (last->kind == STEP_WAIT ? !last->awaited : wait->awaited == QUEUE_BIT(last->queue)));
}

/* A graph's launch, a small queued transfer and a wait that holds nothing up cost only the host's
 * time, which goes to the next step. */
static void add_step(StepMaker *maker, const Pair *pair, bool joins) {
    const Machine *machine = maker->growing->machine;
    bool queued =
        !joins && (pair->action == ACTION_KERNEL || pair->action == ACTION_COPY ||
                   (pair->action < ACTION_COPY && pair->large.bytes > SMALL_TRANSFER_BYTES));
    add_host_time(maker, pair, queued ? machine->submit : 0);
    if (pair->action < ACTION_GRAPH && pair->awaited)
        append(maker, (LessonStep){.kind = STEP_QUEUE_WAIT,
                                   .name = "wait",
                                   .times = 1,
                                   .queue = pair->queue,
                                   .awaited = pair->awaited});
    bool kept =
        queued || (joins && !(pair->action == ACTION_WAIT && has_waited(maker->lesson, pair)));
    if (kept)
        append(maker, learn_step(pair, maker->growing, maker->lesson->queue_count));
}

/* In a model, a step that comes only now and then would still join the two clocks in every turn.
 * So such steps go next to the turn's own last join, or become its wait_every. */
void lesson_add_steps(const Pairs *pairs, const Growing *growing, Lesson *lesson) {
    const Pair *first = pairs->items, *end = first + pairs->count, *last_join = NULL;
    StepMaker maker = {.growing = growing, .lesson = lesson, .slowdown = host_slowdown(lesson)};
    double joins = 0;
    lesson->queue_count = pairs->queue_count;
    find_host_growth(&maker, pairs);
    for (const Pair *pair = first; pair < end; pair++)
        last_join = !pair->occasional && is_join(pair, end) ? pair : last_join;
    for (const Pair *pair = first; pair < end; pair++) {
        bool rare = pair->occasional && is_join(pair, end);
        if (!rare || (!last_join && pair->large.bytes > SMALL_TRANSFER_BYTES)) {
            add_step(&maker, pair, is_join(pair, end));
        } else if (!last_join) {
            joins = fmax(joins, pair->times);
            add_host_time(&maker, pair, 0);
        }
        for (const Pair *other = first; pair == last_join && other < end; other++)
            if (other->occasional && is_join(other, end))
                add_step(&maker, other, true);
    }
    LessonStep *next = lesson->steps;
    while (next < lesson->steps + lesson->step_count - 1 &&
           (next->kind == STEP_COMPUTE || next->kind == STEP_QUEUE_WAIT))
        next++;
    next->host.least += maker.carried.least;
    next->host.rise += maker.carried.rise;
    if (joins > 0)
        lesson->wait_every = fmax(round(1 / (joins * lesson->turns.growing)), 1);
}
