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

/* One kernel and grid may do other work at each of its places in a step, so the k-th has the
 * k-th's.
 */
static CountedWork find_step(const Loop *loop, size_t place, const Trace *counted) {
    const LoopStep *step = &loop->steps[place];
    size_t earlier = 0;
    for (size_t i = 0; i < place; i++)
        earlier += are_alike(&loop->steps[i], step);
    for (size_t i = 0; i < counted->loop.step_count; i++) {
        const LoopStep *like = &counted->loop.steps[i];
        if (are_alike(like, step) && earlier-- == 0 && like->counted.source != COUNTED_BY_NONE)
            return like->counted;
    }
    return find_kernel(counted, step->name, step->means[MEAN_ITEMS]);
}

size_t trace_join_counts(Trace *trace, const Trace *counted) {
    size_t joined = 0;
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
            step->counted = find_step(&trace->loop, i, counted);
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
