#include "analysis/diagnosis/causes.h"

#include "base/stats.h"

#include <math.h>

/* The time of the first sizes, if it stays level while their work about doubles; otherwise 0.
 * This needs no fit, and holds where a fit is pulled about by what comes later. */
static double leading_floor(const Diagnosis *diagnosis, double least_growth) {
    enum { MOST = 64 };
    double seconds[MOST], growth = 1;
    size_t count = 0;
    const Point *first = diagnosis_first_regular(diagnosis);
    for (size_t i = (size_t)(first - diagnosis->points); i < diagnosis->count && count < MOST;
         i = diagnosis_next(diagnosis, i, MOST)) {
        const Point *point = &diagnosis->points[i];
        if (point->stray)
            continue;
        if (point->measured > LEVEL * first->measured || first->measured > 2 * point->measured)
            break;
        seconds[count++] = point->measured;
        growth = point->bytes > 0 ? point->bytes / first->bytes : point->flops / first->flops;
    }
    return growth >= least_growth ? stats_median(seconds, count) : 0;
}

static double find_floor(const Diagnosis *diagnosis, double level) {
    const double visible_share = 0.1;
    if (!diagnosis->fitted)
        return level;
    Estimate fixed = fit_fixed(&diagnosis->fit);
    const Point *first = diagnosis_first_regular(diagnosis);
    if (fixed.low == 0 || fixed.value < visible_share * first->measured)
        return level;
    return LEVEL * fixed.value < level ? level : fixed.value;
}

void causes_find_floor(Diagnosis *diagnosis) {
    const double doubling = 1.9;
    diagnosis->floor = find_floor(diagnosis, leading_floor(diagnosis, doubling));
    /* In heavy noise, a few sizes may be level by chance. */
    diagnosis->level_start =
        leading_floor(diagnosis, doubling * exp(4 * fmax(diagnosis->noise - 0.1, 0))) > 0;
}

/* The lowest cost that the work reaches at this size or any larger one. */
static double cheapest_from(const Fit *fit, double n) {
    double cheapest = fit_cost(fit, n);
    for (size_t i = 0; i < fit->knee_count; i++)
        if (fit->knees[i].to > n)
            cheapest = fmin(cheapest, fit->solution.terms[2 + i]);
    return cheapest;
}

/* Timings alone cannot tell these causes apart; this is the likeliest reading of them. */
static Cause likely_cause(const Diagnosis *diagnosis, const Experiment *experiment,
                          const Point *point, double cost) {
    const double cache_gain = 1.3, common_cache = 2e6;
    const Fit *fit = &diagnosis->fit;
    if (experiment->model->step_count > 0 && diagnosis->launches == 0)
        return CAUSE_TRANSFER;
    if ((point_is_dense(point) && diagnosis->fit_work == diagnosis->counted) ||
        (experiment->counted &&
         point->bytes < SLOWEST_MEMORY * cost * point_work(point, diagnosis->fit_work)))
        return CAUSE_COMPUTE;
    /* A long FFT's knees are as likely to be further passes over memory. */
    double cached = diagnosis->counted == WORK_BYTES ? LARGEST_CACHE_BYTES : common_cache;
    /* A knee beyond any cache says nothing of where the data was before it. */
    size_t knees = fit->knee_count;
    while (knees > 0 && experiment->counted &&
           diagnosis_at(diagnosis, fit->knees[knees - 1].from).footprint > LARGEST_CACHE_BYTES)
        knees--;
    if (point->footprint > cached || cache_gain * cost >= fit->solution.terms[1 + knees])
        return CAUSE_MEMORY;
    return diagnosis->fit_work == WORK_FLOPS ? CAUSE_COMPUTE : CAUSE_CACHE;
}

Split causes_split(const Diagnosis *diagnosis, const Experiment *experiment, const Point *point) {
    const Fit *fit = &diagnosis->fit;
    double work = point_work(point, diagnosis->fit_work), cost = cheapest_from(fit, point->n);
    double busy = work * fit_cost(fit, point->n), total = fit_combine(fit, busy);
    double fixed = fmin(fmax(fit->solution.terms[0], diagnosis->floor), total);
    /* Behind a queue, the longer of the two is the time, and the other is hidden. */
    if (fit->overlap == OVERLAP_FULL)
        fixed = fixed > busy ? total : 0;
    else if (fit->overlap == OVERLAP_PART)
        fixed = fixed * fixed / total;
    Split split = {.seconds[CAUSE_OVERHEAD] = fixed};
    /* What a larger size does more cheaply, this one has too little parallel work for. */
    const double starving = 2;
    double starved = busy > starving * work * cost && !fit->narrow ? 1 - work * cost / busy : 0;
    split.seconds[CAUSE_LATENCY] = (total - fixed) * starved;
    split.seconds[likely_cause(diagnosis, experiment, point, cost)] =
        (total - fixed) * (1 - starved);
    return split;
}
