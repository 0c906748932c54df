#include "analysis/diagnosis/trend.h"

#include "base/stats.h"

#include <math.h>

/* How much lower a score must be to count as the better fit. */
#define CLEAR_MARGIN 2.0
/* A power of n is another than the work's from this ratio on. */
#define LEAST_POWER 1.25

static size_t gather(const Diagnosis *diagnosis, Work work, bool quick, FitPoint *points) {
    size_t count = 0, most = quick ? FIT_MAX_POINTS / 8 : FIT_MAX_POINTS - 2;
    for (size_t i = 0; i < diagnosis->count && count < FIT_MAX_POINTS;
         i = diagnosis_next(diagnosis, i, most)) {
        const Point *point = &diagnosis->points[i];
        if (!point->stray && point->n > 0 && point_work(point, work) > 0)
            points[count++] = (FitPoint){point->n, point_work(point, work), point->measured};
    }
    return count;
}

static bool fit_work(const Diagnosis *diagnosis, Work work, bool quick, Fit *fit) {
    FitPoint points[FIT_MAX_POINTS];
    return fit_points(points, gather(diagnosis, work, quick, points), quick, fit);
}

static bool is_arithmetic(const Point *point) {
    return point->flops > USUAL_RIDGE * point->bytes;
}

/* Where flops outgrow bytes, the time may follow either. */
static void choose_fit(Diagnosis *diagnosis, bool quick) {
    Work likely = is_arithmetic(&diagnosis->points[diagnosis->count - 1]) ? WORK_FLOPS : WORK_BYTES;
    diagnosis->fit_work = likely;
    diagnosis->fitted = fit_work(diagnosis, likely, quick, &diagnosis->fit);
    if (diagnosis->counted != WORK_FLOPS || (diagnosis->fitted && diagnosis->fit.narrow))
        return;
    Work other = likely == WORK_FLOPS ? WORK_BYTES : WORK_FLOPS;
    Fit fit;
    if (fit_work(diagnosis, other, quick, &fit) &&
        (!diagnosis->fitted || fit.score + CLEAR_MARGIN < diagnosis->fit.score)) {
        diagnosis->fit = fit;
        diagnosis->fit_work = other;
        diagnosis->fitted = true;
    }
}

/* Whether the time outgrows the work `needed` times running, over strides of at least `stride`
 * times the work. A cache is left once; only a wrong count keeps falling behind. */
static bool keeps_outgrowing(const Diagnosis *diagnosis, double stride, int needed) {
    const double excess = 1.6;
    const Point *before = NULL;
    int running = 0;
    for (size_t i = 0; i < diagnosis->count && running < needed; i++) {
        const Point *point = &diagnosis->points[i];
        double growth =
            before ? point_work(point, diagnosis->counted) / point_work(before, diagnosis->counted)
                   : INFINITY;
        if (point->stray || growth < stride)
            continue;
        if (before)
            running = point->measured > excess * growth * before->measured ? running + 1 : 0;
        before = point;
    }
    return running >= needed;
}

static bool outgrows(const Diagnosis *diagnosis) {
    return keeps_outgrowing(diagnosis, 0, 3) || keeps_outgrowing(diagnosis, 1.9, 4);
}

/* Whether more than a quarter of the sizes are far from the prediction or from the fit. */
static bool misses_many(const Diagnosis *diagnosis, bool blind) {
    size_t count = 0, missed = 0;
    for (size_t i = 0; i < diagnosis->count; i = diagnosis_next(diagnosis, i, FIT_MAX_POINTS)) {
        const Point *point = &diagnosis->points[i];
        if (point->stray)
            continue;
        double work = point_work(point, diagnosis->fit_work);
        double expected =
            blind ? point->predicted : fit_time(&diagnosis->fit, point->n, work).value;
        double allowed =
            fmax(FAULT_FACTOR, exp(2.5 * diagnosis->noise.deviation)) * (1 + point->rounded);
        count++;
        missed += !(point->measured < allowed * expected && expected < allowed * point->measured);
    }
    /* In a short series, a step near the end leaves too few sizes after it for a knee. */
    return missed > 2 && 4 * missed > count;
}

static size_t count_missed(const FitPoint *points, size_t count, const PowerLaw *law,
                           double noise) {
    double allowed = fmax(log(LEVEL), 2 * fmin(noise, 0.25));
    size_t missed = 0;
    for (const FitPoint *point = points; point < points + count; point++) {
        double seconds = law->fixed + law->seconds * pow(point->n / law->size, law->exponent.value);
        missed += fabs(log(point->seconds / seconds)) > allowed;
    }
    return missed;
}

typedef enum { LAW_NO, LAW_PERHAPS, LAW_YES } LawVerdict;

/* Time that lags the work may only be a device filling up, and an FFT's may follow its bytes. A
 * dense product's bytes are a power of n themselves, so there the law need not beat the fit. */
static bool lags_surely(const Diagnosis *diagnosis, double of_work, double excess, double lead) {
    const double far_behind = 1.0 / 16, dense = 1.9;
    if (diagnosis->power_law.exponent.high * LEAST_POWER > of_work)
        return false;
    return diagnosis->counted == WORK_BYTES ? excess <= far_behind && lead > CLEAR_MARGIN
                                            : excess <= 2 * far_behind && of_work > dense;
}

/* Weighs a power of n against the fit and its knees. What counts is the excess: how far the law
 * departs from the work over the sizes at which it shows. One cache can explain a small excess, so
 * there the law must beat every single knee; several can explain a low power over many decades. */
static LawVerdict weigh_power_law(Diagnosis *diagnosis, bool quick) {
    const double steep_power = 1.8, power_of_caches = 1.42, many_sizes = 300;
    const double small_excess = 2, large_excess = 16, vast_excess = 64, clear_lead = 0.4;
    FitPoint points[FIT_MAX_POINTS];
    PowerLaw *law = &diagnosis->power_law;
    size_t count = gather(diagnosis, diagnosis->counted, quick, points);
    if (count <= FIT_LEAST_POINTS || (diagnosis->fitted && diagnosis->fit.narrow) ||
        !fit_power_law(points, count, law))
        return LAW_NO;
    const FitPoint *last = &points[count - 1];
    double of_work = log(last->work / points->work) / log(last->n / points->n);
    double power = law->exponent.value / of_work;
    /* It shows from where it is a quarter of the fixed cost. */
    double from =
        fmax(points->n, law->size * pow(law->fixed / 4 / law->seconds, 1 / law->exponent.value));
    double excess = pow(last->n / from, law->exponent.value - of_work);
    double lead = diagnosis->fitted ? diagnosis->fit.score - law->score : INFINITY;
    bool vast = excess >= vast_excess;
    if (lead < -CLEAR_MARGIN / 2)
        return LAW_NO;
    /* A law that is not proven is still a rival, if it scores better than the fit. */
    LawVerdict unproven =
        diagnosis->fitted && lead > 0 && power >= LEAST_POWER && law->exponent.low > of_work
            ? LAW_PERHAPS
            : LAW_NO;
    if (count_missed(points, count, law, diagnosis->noise.deviation) * (vast ? 2 : 6) > count)
        return unproven;
    if (power < 1)
        return lags_surely(diagnosis, of_work, excess, lead) && last[-3].n >= from ? LAW_YES
                                                                                   : LAW_NO;
    if (power < LEAST_POWER || law->exponent.low <= of_work || excess < small_excess)
        return LAW_NO;
    /* A step leaves the last sizes in proportion to the work again, and a law does not. */
    double last_power = log(last->seconds / last[-1].seconds) / log(last->work / last[-1].work);
    bool steep =
        last_power > steep_power && excess >= large_excess && last[-1].seconds > 3 * law->fixed;
    int needed = steep                                                              ? 2
                 : vast || (2 * excess >= large_excess && last_power > LEAST_POWER) ? 3
                                                                                    : 4;
    if (last[1 - needed].n < from)
        return last[-1].n >= from && last_power > LEAST_POWER ? LAW_PERHAPS : unproven;
    if (!vast && last->n > many_sizes * from && power < power_of_caches && lead < CLEAR_MARGIN)
        return LAW_PERHAPS;
    return law->lead > (excess >= large_excess ? -clear_lead : clear_lead) ? LAW_YES
           : law->lead > -clear_lead                                       ? LAW_PERHAPS
                                                                           : unproven;
}

static bool follows_nothing(const Diagnosis *diagnosis) {
    /* A class leaves the rest of a short series too few sizes, which is no further fault. */
    if (!diagnosis->fitted && (diagnosis->blind || diagnosis->shape == SHAPE_CLASS))
        return false;
    return !diagnosis->fitted || misses_many(diagnosis, false) || outgrows(diagnosis);
}

/* The time of the first sizes, if it stays level while their work about doubles; otherwise 0.
 * This needs no fit, and holds where a fit is pulled about by what comes later. */
static double leading_floor(const Diagnosis *diagnosis, double least_growth) {
    enum { MOST = 64 };
    double seconds[MOST], growth = 1;
    size_t count = 0;
    const Point *first = NULL;
    for (size_t i = 0; i < diagnosis->count && count < MOST;
         i = diagnosis_next(diagnosis, i, MOST)) {
        const Point *point = &diagnosis->points[i];
        if (point->stray)
            continue;
        if (!first)
            first = point;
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

void trend_fit(Diagnosis *diagnosis, bool quick) {
    choose_fit(diagnosis, quick);
    bool as_predicted = diagnosis->blind && !misses_many(diagnosis, true);
    LawVerdict law = as_predicted ? LAW_NO : weigh_power_law(diagnosis, quick);
    diagnosis->law_is_rival = law == LAW_PERHAPS;
    diagnosis->follows_law = law == LAW_YES;
    if (law == LAW_YES && diagnosis->shape == SHAPE_USUAL)
        diagnosis->shape = SHAPE_POWER_LAW;
    if (law == LAW_YES || (!as_predicted && follows_nothing(diagnosis))) {
        diagnosis->fitted = false;
        diagnosis->outgrows = law == LAW_YES || outgrows(diagnosis);
        for (size_t i = 0; i < diagnosis->count; i++)
            diagnosis->points[i].flags |= FLAG_BIT(FLAG_NO_FIT);
    }
    const double doubling = 1.9;
    diagnosis->floor = find_floor(diagnosis, leading_floor(diagnosis, doubling));
    /* In heavy noise, a few sizes may be level by chance. */
    diagnosis->level_start =
        leading_floor(diagnosis, doubling * exp(4 * fmax(diagnosis->noise.deviation - 0.1, 0))) > 0;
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
    if ((is_arithmetic(point) && diagnosis->fit_work == diagnosis->counted) ||
        (experiment->counted &&
         point->bytes < SLOWEST_MEMORY * cost * point_work(point, diagnosis->fit_work)))
        return CAUSE_COMPUTE;
    /* A long FFT's knees are as likely to be further passes over memory. */
    double cached = diagnosis->counted == WORK_BYTES ? ANY_CACHE_BYTES : common_cache;
    /* A knee beyond any cache says nothing of where the data was before it. */
    size_t knees = fit->knee_count;
    while (knees > 0 && experiment->counted &&
           diagnosis_at(diagnosis, fit->knees[knees - 1].from).footprint > ANY_CACHE_BYTES)
        knees--;
    if (point->footprint > cached || cache_gain * cost >= fit->solution.terms[1 + knees])
        return CAUSE_MEMORY;
    return diagnosis->fit_work == WORK_FLOPS ? CAUSE_COMPUTE : CAUSE_CACHE;
}

Split trend_split(const Diagnosis *diagnosis, const Experiment *experiment, const Point *point) {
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
