#include "analysis/learn/lesson.h"

#include "analysis/learn/steps.h"

#include <math.h>
#include <stdlib.h>

/* Counts within this factor are the same, and a kernel below this share does not matter. */
#define SAME_COUNT 1.1
#define MATTERS 0.05
/* Shares are taken at this many times the data. */
#define AHEAD 16.0

static bool differ(double a, double b) {
    return fabs(log(a / b)) > log(SAME_COUNT);
}

static Growth line_through(double small, double large, double power, const Growing *growing) {
    double shrunk = pow(growing->small_n / growing->large_n, power);
    double grows = power > 0 ? fmin(fmax((large - small) / (1 - shrunk), 0), large) : 0;
    return (Growth){large - grows, grows, power};
}

/* Grids and buffers grow by exact powers; allocations, which a pool rounds, only roughly. */
static double find_data_power(const Pairs *pairs, const Lesson *lesson, const Growing *growing) {
    double by_items = 0, by_bytes = 0, heaviest = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        double power = growing_whole_power(growing, pair->small.bytes, pair->large.bytes);
        double seconds = pair->times * pair->large.seconds;
        by_items =
            fmax(by_items, growing_whole_power(growing, pair->small.items, pair->large.items));
        if (power > 0 && seconds > heaviest) {
            heaviest = seconds;
            by_bytes = power;
        }
    }
    double by_peak = growing_power(growing, lesson->small.trace->totals[TOTAL_PEAK_BYTES],
                                   lesson->large.trace->totals[TOTAL_PEAK_BYTES]);
    return fmax(fmax(by_items, by_bytes), round(by_peak));
}

static double setup_seconds(const Trace *trace) {
    Analysis analysis = trace_analyse(trace);
    return fmax(analysis.seconds - trace->loop.turns * analysis.step.seconds, 0);
}

/* The heaviest kernel's launches count the steps, whichever of two nested loops made the turn. */
static void count_turns(const Pairs *pairs, double steps, const Growing *growing, Lesson *lesson) {
    double small = lesson->small.trace->loop.turns, large = lesson->large.trace->loop.turns;
    const Pair *heaviest = pairs->items;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        if (pair->times * pair->large.seconds > heaviest->times * heaviest->large.seconds)
            heaviest = pair;
    double more = heaviest->pooled ? 1 : heaviest->times / heaviest->small_times;
    lesson->operations = steps > 0 ? steps : large;
    lesson->turns = (Growth){.growing = large / lesson->operations};
    lesson->changes_turns = steps == 0 && differ(small, large * more) && differ(small, large);
    more = steps > 0 ? more * large / small : differ(small, large) ? 1 : more;
    if (differ(more, 1))
        lesson->turns.power = growing_power(growing, 1, more);
}

static double seconds_ahead(const Lesson *lesson, const LessonStep *step) {
    const KernelLaw *law = &step->law;
    return step->times * (law->fixed + law->seconds * pow(AHEAD, law->power / lesson->data_power));
}

double lesson_share(const Lesson *lesson, const LessonStep *step) {
    double all = 0;
    for (size_t i = 0; i < lesson->step_count; i++)
        all += seconds_ahead(lesson, &lesson->steps[i]);
    return all > 0 ? seconds_ahead(lesson, step) / all : 0;
}

/* Growth shows once it is most of the kernels' time, in kernels that fill the device. */
static void find_size_to_add(const Pairs *pairs, Lesson *lesson) {
    double fixed = 0, growing = 0, pooled = 0, narrow = 0;
    for (const LessonStep *step = lesson->steps; step < lesson->steps + lesson->step_count;
         step++) {
        double share = lesson_share(lesson, step);
        fixed += share > MATTERS ? step->times * step->law.fixed : 0;
        growing += share > MATTERS ? step->times * step->law.seconds : 0;
        narrow += step->law.narrow ? share : 0;
    }
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        pooled += pair->pooled ? pair->times * pair->large.seconds : 0;
    lesson->changes_kernels = pooled > MATTERS * loop_sum(&lesson->large.trace->loop, MEAN_DEVICE);
    double more_data = growing < fixed ? fmin(2 * fixed / growing, AHEAD) : narrow > 0.25 ? 4 : 0;
    if (more_data > 0)
        lesson->size_to_add = lesson->large.n * exp2(ceil(log2(more_data) / lesson->data_power));
}

/* An imported trace has no allocations, and then the grids tell. */
static bool shrinks(const Lesson *lesson) {
    const Trace *small = lesson->small.trace, *large = lesson->large.trace;
    double before = small->totals[TOTAL_PEAK_BYTES], after = large->totals[TOTAL_PEAK_BYTES];
    if (before == 0 && lesson->data_power == 0) {
        before = loop_sum(&small->loop, MEAN_ITEMS);
        after = loop_sum(&large->loop, MEAN_ITEMS);
    }
    return before > SAME_COUNT * after &&
           loop_sum(&small->loop, MEAN_DEVICE) > loop_sum(&large->loop, MEAN_DEVICE);
}

static Status learn(const Pairs *pairs, double steps, const Machine *machine, Lesson *lesson,
                    Error *error) {
    const Trace *small = lesson->small.trace, *large = lesson->large.trace;
    double peak = large->totals[TOTAL_PEAK_BYTES];
    Growing growing = {machine,
                       lesson->small.n,
                       lesson->large.n,
                       0,
                       peak > 0 ? peak : INFINITY,
                       loop_sum(&large->loop, MEAN_DEVICE)};
    lesson->data_power = growing.data_power = find_data_power(pairs, lesson, &growing);
    if (shrinks(lesson))
        return FAIL(error, STATUS_BAD_INPUT,
                    "the larger size has less data and less work; are the traces in order?");
    if (lesson->data_power == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "no grid, buffer or allocation grew from n = %.0f to %.0f; if the program does "
                    "take its size from there, add the size %.0f",
                    growing.small_n, growing.large_n, AHEAD * growing.large_n);
    lesson->footprint =
        line_through(small->totals[TOTAL_PEAK_BYTES], peak, growing.data_power, &growing);
    lesson->setup =
        line_through(setup_seconds(small), setup_seconds(large), growing.data_power, &growing);
    lesson->replayed =
        2 * loop_sum(&large->loop, MEAN_REPLAYED) > loop_count(&large->loop, ACTION_KERNEL);
    count_turns(pairs, steps, &growing, lesson);
    lesson_add_steps(pairs, &growing, lesson);
    find_size_to_add(pairs, lesson);
    return STATUS_OK;
}

void lesson_check(Lesson *lesson, double n, double traced, const Prediction *modelled) {
    if (!(traced > 0 && modelled->seconds > 0) || !differ(traced, modelled->seconds))
        return;
    ModelMiss miss = {traced / modelled->seconds, n,
                      traced < modelled->low || traced > modelled->high};
    ModelMiss *worst = miss.ratio > 1 ? &lesson->too_fast : &lesson->too_slow;
    bool outside = worst->outside || miss.outside;
    if (worst->ratio == 0 || fabs(log(miss.ratio)) > fabs(log(worst->ratio)))
        *worst = miss;
    worst->outside = outside;
    /* A disturbed run only takes longer, but the largest gave the model its times. Without the
     * host's calls, a model is known to be too fast. */
    bool excused =
        miss.ratio > 1 && (n < lesson->large.n || lesson->large.trace->unseen[UNSEEN_CALLS] ||
                           (lesson->host_growth > 0 && !lesson->host_grows));
    lesson->misses |= miss.outside && !excused && fabs(log(miss.ratio)) > log(HOST_DOUBT_TWICE);
}

Status lesson_learn(Example small, Example large, double steps, const Machine *machine,
                    Lesson *lesson, Error *error) {
    *lesson = (Lesson){.small = small, .large = large};
    if (machine->memory_seconds[CURVE_TRIAD] == 0 ||
        !machine->profile->figures[METRIC_FLOPS_F32].known)
        return FAIL(error, STATUS_BAD_INPUT,
                    "the profile of %s needs bandwidth and flops_f32, to turn times into counts",
                    profile_name(machine->profile));
    Pairs pairs = {0};
    Status status = pairs_match(small.trace, large.trace, large.n / small.n, &pairs, error);
    if (status == STATUS_OK)
        status = learn(&pairs, steps, machine, lesson, error);
    free(pairs.items);
    return status;
}
