/* Joins a profiler's counted launches, which may be any part of a run's, to a trace. */
#include "analysis/trace/join.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LAUNCHES = 16 * LOOP_LONGEST_TURN };
/* Nsight Compute lowers the clocks and empties the caches, so the same work may take it longer; but
 * not as long as twice the work would. Times that differ by less than the slack tell nothing. */
#define MOST_SLOWER 1.9
#define MOST_FASTER 1.5
#define SLACK_SECONDS 10e-6
/* Partners that hold less than this share of a time do not stand for it. */
#define LEAST_MATCHED 0.5

typedef struct {
    const TraceKernel *profiled;
    const char *name; /* as the trace has it; NULL if that has no such kernel */
    bool matched;
} Partner;

typedef struct {
    Trace *trace;
    Partner *partners;
    size_t count;
    Partner **alike;                  /* room for all */
    CountedSum steps[LOOP_MAX_STEPS]; /* of each step's partners */
    bool visited[LOOP_MAX_STEPS];
} LaunchJoin;

Status profiled_add(ProfiledLaunches *launches, const TraceKernel *launch, Error *error) {
    return launches->count == MOST_LAUNCHES ||
                   ARRAY_ADD(launches->items, launches->count, launches->capacity, *launch)
               ? STATUS_OK
               : FAIL_MEMORY(error);
}

void profiled_free(ProfiledLaunches *launches) {
    free(launches->items);
    *launches = (ProfiledLaunches){0};
}

/* Either side may leave out a template's arguments, which is harmless if only one kernel fits. */
static const char *find_name(const Trace *trace, const char *name) {
    const char *found = NULL;
    size_t stem = strcspn(name, "<");
    bool several = false;
    for (size_t i = 0; i < trace->kernel_count; i++) {
        const char *own = trace->kernels[i].name;
        if (strncmp(own, name, stem) != 0 || strcspn(own, "<") != stem)
            continue;
        if (strcmp(own, name) == 0)
            return own;
        several |= found && strcmp(found, own) != 0;
        found = own;
    }
    return found && !several && (!name[stem] || !found[stem]) ? found : NULL;
}

static double profiled_seconds(const Partner *partner) {
    return partner->profiled->values[FIELD_DEVICE_TIME];
}

/* A size that one side does not know fits any. */
static bool has_size(const Partner *partner, double items) {
    double own = partner->profiled->values[FIELD_ITEMS];
    return own == 0 || items == 0 || join_same_size(own, items);
}

static bool is_named(const Partner *partner, const char *name) {
    return partner->name && strcmp(partner->name, name) == 0;
}

/* Whether the work can be that of a launch that took so long. */
static bool fits_time(const CountedWork *work, double seconds) {
    double profiled = work->values[COUNTED_TIME];
    return profiled <= fmax(MOST_SLOWER * seconds, seconds + SLACK_SECONDS) &&
           seconds <= fmax(MOST_FASTER * profiled, profiled + SLACK_SECONDS) &&
           !(work->values[COUNTED_MEMORY_TIME] > seconds + SLACK_SECONDS);
}

/* A launch that is faster in the trace has faster clocks there, so it keeps its shares of the
 * chip's own peaks. Traffic that the memory could not have carried in that time came from a cache.
 */
static CountedWork at_traced_speed(CountedWork work, double seconds) {
    double *values = work.values, speed = fmin(seconds / values[COUNTED_TIME], 1);
    if (values[COUNTED_MEMORY_TIME] > seconds)
        values[COUNTED_BYTES] = values[COUNTED_MEMORY_TIME] = NAN;
    for (Counted counted = COUNTED_CACHE_TIME; counted_is_time(counted); counted++)
        values[counted] *= speed;
    return work;
}

static void offer(LaunchJoin *join, Partner *partner, size_t step) {
    const CountedWork *work = &partner->profiled->counted;
    if (!fits_time(work, join->trace->loop.steps[step].means[MEAN_DEVICE]))
        return;
    counted_add(&join->steps[step], work, 1);
    partner->matched = true;
}

/* The profiler may have begun anywhere in a step. It began where the ratios of its times to the
 * trace's vary least, or with one launch, where they are nearest to 1. */
static size_t find_phase(const LaunchJoin *join, size_t alike, const size_t *places, size_t count) {
    const double nearness = 0.1;
    size_t best = 0, used = alike < LOOP_MAX_STEPS ? alike : LOOP_MAX_STEPS;
    double least = INFINITY;
    for (size_t phase = 0; phase < count; phase++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < used; i++) {
            const LoopStep *step = &join->trace->loop.steps[places[(i + phase) % count]];
            double ratio = log(profiled_seconds(join->alike[i]) / step->means[MEAN_DEVICE]);
            sum += ratio;
            squares += ratio * ratio;
        }
        double spread = squares - (1 - nearness) * sum * sum / (double)used;
        if (spread < least) {
            least = spread;
            best = phase;
        }
    }
    return best;
}

static Partner *nearest_in_time(const LaunchJoin *join, size_t alike, double seconds) {
    Partner *nearest = join->alike[0];
    for (size_t i = 1; i < alike; i++)
        if (fabs(profiled_seconds(join->alike[i]) - seconds) <
            fabs(profiled_seconds(nearest) - seconds))
            nearest = join->alike[i];
    return nearest;
}

/* One kernel and grid may do other work at each of its places in a step, so its launches are dealt
 * out to those in order. A place that is left over takes the launch with the nearest time. */
static void join_steps_like(LaunchJoin *join, size_t first) {
    const Loop *loop = &join->trace->loop;
    const LoopStep *like = &loop->steps[first];
    size_t places[LOOP_MAX_STEPS] = {first}, count = 1, alike = 0;
    for (size_t i = first + 1; i < loop->step_count; i++)
        if (!join->visited[i] && strcmp(loop->steps[i].name, like->name) == 0 &&
            loop->steps[i].means[MEAN_ITEMS] == like->means[MEAN_ITEMS]) {
            join->visited[i] = true;
            places[count++] = i;
        }
    /* Grids of nearly the same size stand in only if none is the very same. */
    for (int loose = 0; loose < 2 && alike == 0; loose++)
        for (Partner *each = join->partners; each < join->partners + join->count; each++)
            if (is_named(each, like->name) &&
                (loose ? has_size(each, like->means[MEAN_ITEMS])
                       : each->profiled->values[FIELD_ITEMS] == like->means[MEAN_ITEMS]))
                join->alike[alike++] = each;
    if (alike == 0)
        return;
    size_t phase = find_phase(join, alike, places, count);
    for (size_t i = 0; i < alike; i++)
        offer(join, join->alike[i], places[(i + phase) % count]);
    for (size_t i = 0; i < count; i++) {
        LoopStep *step = &loop->steps[places[i]];
        double seconds = step->means[MEAN_DEVICE];
        const CountedSum *sum = &join->steps[places[i]];
        Partner *nearest = sum->source ? NULL : nearest_in_time(join, alike, seconds);
        if (nearest && fabs(profiled_seconds(nearest) - seconds) <= (MOST_FASTER - 1) / 2 * seconds)
            offer(join, nearest, places[i]);
        if (sum->source)
            step->counted = at_traced_speed(counted_mean(sum), seconds);
    }
}

/* The mean of its steps. Launches that those do not stand for work at the same rate. */
static CountedWork count_from_steps(const LaunchJoin *join, const TraceKernel *kernel) {
    const Loop *loop = &join->trace->loop;
    CountedSum sum = {0};
    double launches = 0, seconds = 0, items = 0, missed = 0;
    for (size_t i = 0; i < loop->step_count; i++) {
        const double *means = loop->steps[i].means;
        if (strcmp(loop->steps[i].name, kernel->name) != 0 ||
            means[MEAN_GPU] != kernel->values[FIELD_GPU])
            continue;
        double times = join->steps[i].source ? means[MEAN_TIMES] : 0;
        CountedWork own = counted_mean(&join->steps[i]);
        counted_add(&sum, &own, times);
        launches += times;
        seconds += times * means[MEAN_DEVICE];
        items += times * means[MEAN_ITEMS];
        missed += means[MEAN_TIMES] - times;
    }
    if (!(launches > 0 && seconds * loop->turns * fmax(loop->lanes, 1) >=
                              LEAST_MATCHED * kernel->values[FIELD_DEVICE_TIME]))
        return (CountedWork){0};
    CountedWork work = at_traced_speed(counted_mean(&sum), seconds / launches);
    if (missed > 0 || !join_same_size(items / launches, kernel->values[FIELD_ITEMS]))
        for (Counted counted = 0; counted < COUNTED_UNITS; counted++)
            work.values[counted] *= kernel_mean_time(kernel) * launches / seconds;
    return work;
}

/* Without a loop only its mean launch is known. Launches of several sizes stand for that if they
 * have the same mean, or are as many as the kernel's; otherwise those of its own size do. */
static CountedWork count_from_launches(LaunchJoin *join, const TraceKernel *kernel) {
    double items = kernel->values[FIELD_ITEMS], sum_items = 0, most_items = 0;
    size_t named = 0, chosen = 0;
    for (Partner *each = join->partners; each < join->partners + join->count; each++)
        if (is_named(each, kernel->name)) {
            join->alike[named++] = each;
            sum_items += each->profiled->values[FIELD_ITEMS];
            most_items = fmax(most_items, each->profiled->values[FIELD_ITEMS]);
        }
    double mean_items = sum_items / (double)named;
    bool all = items > 0 ? join_same_size(mean_items, items)
                         : (double)named == kernel->values[FIELD_LAUNCHES] ||
                               join_same_size(mean_items, most_items);
    CountedSum sum = {0};
    for (size_t i = 0; i < named; i++)
        if (all || (items > 0 && has_size(join->alike[i], items))) {
            counted_add(&sum, &join->alike[i]->profiled->counted, 1);
            join->alike[chosen++] = join->alike[i];
        }
    CountedWork work = counted_mean(&sum);
    if (!fits_time(&work, kernel_mean_time(kernel)))
        return (CountedWork){0};
    for (size_t i = 0; i < chosen; i++)
        join->alike[i]->matched = true;
    return at_traced_speed(work, kernel_mean_time(kernel));
}

/* Returns the share of the kernels' time that got counts. */
static double join_all(LaunchJoin *join) {
    Trace *trace = join->trace;
    for (size_t i = 0; i < trace->loop.step_count; i++)
        if (trace->loop.steps[i].action == ACTION_KERNEL && !join->visited[i])
            join_steps_like(join, i);
    double all = 0, joined = 0;
    for (TraceKernel *kernel = trace->kernels; kernel < trace->kernels + trace->kernel_count;
         kernel++) {
        CountedWork work = count_from_steps(join, kernel);
        if (!work.source)
            work = count_from_launches(join, kernel);
        double seconds = fmax(kernel->values[FIELD_DEVICE_TIME], 0);
        all += seconds;
        if (work.source) {
            kernel->counted = work;
            joined += seconds;
        }
    }
    return joined / all;
}

static Status refuse(const Trace *trace, const Partner *longest, Error *error) {
    const TraceKernel *launch = longest->profiled, *kernel = trace->kernels;
    if (!longest->name)
        return FAIL(error, STATUS_BAD_INPUT, "it is of another program: the trace has no %.80s",
                    launch->name);
    while (kernel->name != longest->name)
        kernel++;
    if (!has_size(longest, kernel->values[FIELD_ITEMS]))
        return FAIL(error, STATUS_BAD_INPUT,
                    "it is of another size: %.80s has %s threads in it, and %s in the trace",
                    launch->name, count_format(launch->values[FIELD_ITEMS]).text,
                    count_format(kernel->values[FIELD_ITEMS]).text);
    return FAIL(error, STATUS_BAD_INPUT,
                "%.80s takes %s in it, and %s in the trace; if the size is the same, run ncu with "
                "--clock-control none --cache-control none",
                launch->name, quantity_format(profiled_seconds(longest), UNIT_SECONDS).text,
                quantity_format(kernel_mean_time(kernel), UNIT_SECONDS).text);
}

/* Either file may hold only a part of the run, so it is enough that one is mostly matched. */
static Status join_and_judge(LaunchJoin *join, JoinOutcome *outcome, Error *error) {
    double joined = join_all(join), all = 0, matched = 0;
    const Partner *longest = NULL;
    for (const Partner *each = join->partners; each < join->partners + join->count; each++) {
        all += profiled_seconds(each);
        matched += each->matched ? profiled_seconds(each) : 0;
        outcome->unmatched += !each->matched;
        if (!each->matched && (!longest || profiled_seconds(each) > profiled_seconds(longest)))
            longest = each;
    }
    outcome->longest = longest ? longest->profiled : NULL;
    return !longest || joined >= LEAST_MATCHED || matched >= LEAST_MATCHED * all
               ? STATUS_OK
               : refuse(join->trace, longest, error);
}

/* Our own traces put the runtime after a device's name. */
static bool is_other_device(const Trace *trace, const char *device) {
    size_t length = strlen(device);
    for (size_t i = 0; i < trace->kernel_count; i++) {
        const char *own = trace->kernels[i].device;
        if (!*own || (strncmp(own, device, length) == 0 &&
                      (!own[length] || string_starts_with(own + length, " ("))))
            return false;
    }
    return length > 0;
}

Status trace_join_launches(Trace *trace, const ProfiledLaunches *launches, JoinOutcome *outcome,
                           Error *error) {
    *outcome = (JoinOutcome){0};
    if (launches->count == 0)
        return STATUS_OK;
    if (trace->kernel_count == 0)
        return FAIL(error, STATUS_BAD_INPUT, "the trace has no kernels");
    if (is_other_device(trace, launches->items->device))
        return FAIL(error, STATUS_BAD_INPUT, "it is of %s, and the trace of %s",
                    launches->items->device, trace->kernels->device);
    LaunchJoin *join = calloc(1, sizeof *join);
    Partner *partners = calloc(launches->count, sizeof *partners);
    Partner **alike = (Partner **)calloc(launches->count, sizeof(Partner *));
    Status status = join && partners && alike ? STATUS_OK : FAIL_MEMORY(error);
    if (join && partners && alike) {
        for (size_t i = 0; i < launches->count; i++)
            partners[i] =
                (Partner){&launches->items[i], find_name(trace, launches->items[i].name), false};
        join->trace = trace;
        join->partners = partners;
        join->count = launches->count;
        join->alike = alike;
        status = join_and_judge(join, outcome, error);
    }
    free((void *)alike);
    free(partners);
    free(join);
    return status;
}
