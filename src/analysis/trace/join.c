#include "analysis/trace/join.h"

#include <math.h>
#include <string.h>

/* Two runs may have a few launches more or less. */
bool join_same_size(double a, double b) {
    const double margin = 0.02;
    return fabs(a - b) <= margin * fmax(a, b);
}

static CountedWork find_kernel(const Trace *counted, const char *name, double items) {
    for (size_t i = 0; i < counted->kernel_count; i++) {
        const TraceKernel *kernel = &counted->kernels[i];
        if (kernel->counted.source != COUNTED_BY_NONE && strcmp(kernel->name, name) == 0 &&
            join_same_size(kernel->values[FIELD_ITEMS], items))
            return kernel->counted;
    }
    return (CountedWork){0};
}

static bool are_alike(const LoopStep *a, const LoopStep *b) {
    return strcmp(a->name, b->name) == 0 &&
           join_same_size(a->means[MEAN_ITEMS], b->means[MEAN_ITEMS]);
}

/* The places of the kernels in a step. Returns how many there are. */
static size_t list_kernels(const Loop *loop, const LoopStep *kernels[LOOP_MAX_STEPS]) {
    size_t count = 0;
    for (size_t i = 0; i < loop->length; i++)
        if (loop->steps[i].action == ACTION_KERNEL)
            kernels[count++] = &loop->steps[i];
    return count;
}

/* A run that tells only of launches may cut its steps elsewhere. Returns the place in the other
 * loop from which most kernels come in this one's order. */
static size_t find_start(const Loop *loop, const Loop *other) {
    const LoopStep *own[LOOP_MAX_STEPS], *others[LOOP_MAX_STEPS];
    size_t count = list_kernels(loop, own), other_count = list_kernels(other, others);
    size_t best = 0, most = 0;
    for (size_t start = 0; start < other_count && most < count; start++) {
        size_t alike = 0;
        for (size_t i = 0; i < count; i++)
            alike += are_alike(own[i], others[(start + i) % other_count]);
        if (alike > most) {
            most = alike;
            best = (size_t)(others[start] - other->steps);
        }
    }
    return best;
}

static size_t count_alike(const Loop *loop, size_t end, const LoopStep *step) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += are_alike(&loop->steps[i], step);
    return count;
}

/* One kernel and grid may do other work at each of its places in a step, so the k-th has the
 * k-th's. If the loops differ in how many places it has, its mean goes first. */
static CountedWork find_step(const Loop *loop, size_t place, const Trace *counted, size_t start) {
    const Loop *other = &counted->loop;
    const LoopStep *step = &loop->steps[place];
    CountedWork mean = find_kernel(counted, step->name, step->means[MEAN_ITEMS]);
    if (mean.source != COUNTED_BY_NONE &&
        count_alike(loop, loop->step_count, step) != count_alike(other, other->step_count, step))
        return mean;
    size_t earlier = count_alike(loop, place, step);
    for (size_t i = 0; i < other->step_count; i++) {
        const LoopStep *like = &other->steps[i < other->length ? (start + i) % other->length : i];
        if (are_alike(like, step) && earlier-- == 0 && like->counted.source != COUNTED_BY_NONE)
            return like->counted;
    }
    return mean;
}

size_t trace_join_counts(Trace *trace, const Trace *counted) {
    size_t joined = 0, start = find_start(&trace->loop, &counted->loop);
    for (size_t i = 0; i < trace->kernel_count; i++) {
        TraceKernel *kernel = &trace->kernels[i];
        if (kernel->counted.source != COUNTED_BY_NONE)
            continue;
        kernel->counted = find_kernel(counted, kernel->name, kernel->values[FIELD_ITEMS]);
        joined += kernel->counted.source != COUNTED_BY_NONE;
    }
    for (size_t i = 0; i < trace->loop.step_count; i++) {
        LoopStep *step = &trace->loop.steps[i];
        if (step->action == ACTION_KERNEL && step->counted.source == COUNTED_BY_NONE)
            step->counted = find_step(&trace->loop, i, counted, start);
    }
    return joined;
}

double trace_uncounted_share(const Trace *trace) {
    double all = 0, uncounted = 0;
    for (size_t i = 0; i < trace->kernel_count; i++) {
        double seconds = fmax(trace->kernels[i].values[FIELD_DEVICE_TIME], 0);
        all += seconds;
        uncounted += trace->kernels[i].counted.source == COUNTED_BY_NONE ? seconds : 0;
    }
    return all > 0 ? uncounted / all : 0;
}
