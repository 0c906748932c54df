/* Chooses a fit's overlap and knees: each must pay for itself in a lower misfit. */
#include "analysis/fit/fit.h"

#include "analysis/fit/curve.h"
#include "analysis/fit/noise.h"
#include "base/error.h"
#include "base/stats.h"

#include <math.h>

/* In units of misfit, of which a point one deviation off costs about a sixth. */
#define KNEE_PRICE 3.5
#define OVERLAP_PRICE 1.0
#define WIDTH_PRICE 0.3 /* for each doubling of the size that a knee spans */
/* A smaller change of throughput is drift. A fall by more than the largest is not between two
 * levels of a memory: the work is miscounted. */
#define LEAST_KNEE 1.2
#define LARGEST_FALL 40.0
/* The work must vary by this factor before a fixed cost can be told from it. */
#define LEAST_WORK_RANGE 1.3

static FitPoint median_point(const FitPoint *points, size_t count) {
    enum { MOST = 63 };
    double works[MOST], seconds[MOST];
    size_t taken = count < MOST ? count : MOST;
    for (size_t i = 0; i < taken; i++) {
        const FitPoint *point = &points[(2 * i + 1) * count / (2 * taken)];
        works[i] = point->work;
        seconds[i] = point->seconds;
    }
    return (FitPoint){(points[(count - 1) / 2].n + points[count / 2].n) / 2,
                      stats_median(works, taken), stats_median(seconds, taken)};
}

/* Keeps a short series whole, and takes medians of a long one over equal ratios of size. */
static void gather(const FitPoint *points, size_t count, FitSample *sample) {
    double ratio = pow(points[count - 1].n / points[0].n, 1.0 / (FIT_MAX_SAMPLE - 1));
    sample->count = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (count > FIT_MAX_SAMPLE && end < count &&
               (points[end].n < ratio * points[first].n || sample->count + 1 == FIT_MAX_SAMPLE))
            end++;
        sample->points[sample->count++] = median_point(points + first, end - first);
    }
    const size_t enough_for_median = 12;
    Noise noise = noise_estimate(sample->points, sample->count);
    sample->noise = sample->count < enough_for_median ? noise.deviation : noise.typical;
    sample->noise = fmin(fmax(sample->noise, NOISE_LEAST), NOISE_MOST);
}

/* A throughput that the fixed cost hides cannot be seen to change. */
static bool shows_first_stretch(const FitSample *sample, const Fit *fit) {
    const double visible = fit->overlap == OVERLAP_NONE ? 1.2 : 1.1;
    const FitPoint *point = sample->points;
    while (point->n < fit->knees[0].from)
        point++;
    return fit_combine(fit, point->work * fit->solution.terms[1]) >=
           visible * fit->solution.terms[0];
}

static bool has_real_knees(const FitSample *sample, const Fit *fit) {
    double cheapest = fit->solution.terms[1];
    for (size_t i = 0; i < fit->knee_count; i++) {
        double before = fit->solution.terms[1 + i], after = fit->solution.terms[2 + i];
        if (fmax(before, after) < LEAST_KNEE * fmin(before, after) ||
            after > LARGEST_FALL * cheapest)
            return false;
        cheapest = fmin(cheapest, after);
    }
    return fit->knee_count == 0 || shows_first_stretch(sample, fit);
}

static void score(const FitSample *sample, bool thorough, Fit *fit) {
    fit->score = fit_solve(sample, thorough, fit) + KNEE_PRICE * (double)fit->knee_count +
                 (fit->overlap != OVERLAP_NONE ? OVERLAP_PRICE : 0);
    for (size_t i = 0; i < fit->knee_count; i++)
        fit->score += WIDTH_PRICE * log2(fit->knees[i].to / fit->knees[i].from);
}

static void offer(const FitSample *sample, Fit *candidate, Fit *best) {
    score(sample, false, candidate);
    if (candidate->score < best->score && has_real_knees(sample, candidate))
        *best = *candidate;
}

/* Puts a knee in its place among the others; false if it would touch one. */
static bool insert_knee(Fit *fit, Knee knee) {
    size_t place = fit->knee_count++;
    for (; place > 0 && fit->knees[place - 1].from > knee.to; place--)
        fit->knees[place] = fit->knees[place - 1];
    fit->knees[place] = knee;
    return place == 0 || fit->knees[place - 1].to < knee.from;
}

static Fit without_knee(const Fit *fit, size_t index) {
    Fit rest = *fit;
    for (rest.knee_count--; index < rest.knee_count; index++)
        rest.knees[index] = rest.knees[index + 1];
    return rest;
}

/* Tries `base` with one more knee in each place that leaves two points at either end. */
static void offer_knees(const FitSample *sample, const Fit *base, bool quick, Fit *best) {
    static const size_t widths[] = {1, 2, 3, 4, 6, 8, 12, 16};
    size_t stride = quick ? 1 + sample->count / 8 : 1;
    for (size_t from = 1; from < sample->count; from += stride)
        for (size_t i = 0; i < (quick ? 1 : COUNT_OF(widths)); i++) {
            size_t to = from + stride * widths[i];
            Fit candidate = *base;
            if (to + 1 < sample->count &&
                insert_knee(&candidate, (Knee){sample->points[from].n, sample->points[to].n}))
                offer(sample, &candidate, best);
        }
}

/* One wide knee may stand for two steps, and leave no room for the second. */
static void offer_splits(const FitSample *sample, const Fit *base, Fit *best) {
    for (size_t i = 0; i < base->knee_count; i++)
        for (size_t at = 0; at + 1 < sample->count; at++) {
            Knee wide = base->knees[i], first = {wide.from, sample->points[at].n};
            Knee second = {sample->points[at + 1].n, wide.to};
            Fit candidate = without_knee(base, i);
            if (first.from < first.to && second.from < second.to &&
                insert_knee(&candidate, first) && insert_knee(&candidate, second))
                offer(sample, &candidate, best);
        }
}

static Fit with_further_knee(const FitSample *sample, const Fit *base, bool quick) {
    Fit best = {.score = INFINITY};
    offer_knees(sample, base, quick, &best);
    if (quick)
        return best;
    offer_splits(sample, base, &best);
    for (size_t i = 0; best.knee_count > 1 && i < best.knee_count; i++) {
        Fit rest = without_knee(&best, i);
        offer_knees(sample, &rest, quick, &best);
    }
    return best;
}

/* What pure noise leaves, with a margin: a fit this close has nothing more to find. */
static double misfit_of_noise(const FitSample *sample) {
    return 0.1 * (double)sample->count;
}

static void search_knees(const FitSample *sample, Fit fit, bool quick, Fit *best) {
    const size_t points_per_knee = 3;
    while (fit.knee_count < FIT_MAX_KNEES &&
           sample->count >= 2 + points_per_knee * (fit.knee_count + 1) &&
           best->score > KNEE_PRICE * (double)(fit.knee_count + 1) + misfit_of_noise(sample)) {
        Fit next = with_further_knee(sample, &fit, quick);
        if (!(next.score < fit.score))
            return;
        fit = next;
        if (fit.score < best->score)
            *best = fit;
    }
}

static bool is_narrow(const FitSample *sample) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        least = fmin(least, sample->points[i].work);
        most = fmax(most, sample->points[i].work);
    }
    return most < LEAST_WORK_RANGE * least;
}

/* Medians scatter less than the points that they stand for. */
static void widen_scatter(const FitPoint *points, size_t count, Fit *fit) {
    double errors[FIT_MAX_POINTS];
    for (size_t i = 0; i < count; i++)
        errors[i] = fabs(log(points[i].seconds / fit_time(fit, points[i].n, points[i].work).value));
    fit->scatter = fmax(fit->scatter, stats_median(errors, count) / STATS_MAD);
}

bool fit_points(const FitPoint *points, size_t count, bool quick, Fit *fit) {
    if (count < FIT_LEAST_POINTS || count > FIT_MAX_POINTS)
        return false;
    FitSample sample;
    gather(points, count, &sample);
    bool narrow = is_narrow(&sample);
    Overlap overlap_count = narrow ? OVERLAP_NONE + 1 : OVERLAP_COUNT;
    Fit plain[OVERLAP_COUNT];
    *fit = (Fit){.score = INFINITY};
    for (Overlap overlap = 0; overlap < overlap_count; overlap++) {
        plain[overlap] = (Fit){.overlap = overlap, .narrow = narrow};
        offer(&sample, &plain[overlap], fit);
    }
    for (Overlap overlap = 0; overlap < overlap_count; overlap++)
        search_knees(&sample, plain[overlap], quick, fit);
    if (!isfinite(fit->score))
        return false;
    score(&sample, true, fit);
    if (count > sample.count)
        widen_scatter(points, count, fit);
    return true;
}

/* The exponent enters through the work, so each one on a grid is an ordinary fit with no knee. */
bool fit_power_law(const FitPoint *points, size_t count, PowerLaw *law) {
    enum { STEPS = 120 };
    /* The misfit that bounds a 90% profile-likelihood interval. */
    const double step = 0.05, within = 0.45;
    if (count < FIT_LEAST_POINTS || count > FIT_MAX_POINTS)
        return false;
    FitSample sample;
    gather(points, count, &sample);
    double scores[STEPS + 1], largest = sample.points[sample.count - 1].n;
    double least = INFINITY;
    for (int i = 1; i <= STEPS; i++) {
        for (size_t k = 0; k < sample.count; k++)
            sample.points[k].work = pow(sample.points[k].n / largest, step * i);
        Fit best = {.score = INFINITY};
        offer(&sample, &(Fit){.overlap = OVERLAP_NONE}, &best);
        offer(&sample, &(Fit){.overlap = OVERLAP_FULL}, &best);
        scores[i] = best.score;
        if (scores[i] < least)
            *law = (PowerLaw){{step * i, INFINITY, 0},
                              best.solution.terms[0],
                              best.solution.terms[1],
                              largest,
                              best.overlap};
        least = fmin(least, scores[i]);
    }
    for (int i = 1; i <= STEPS; i++)
        if (scores[i] <= least + within) {
            law->exponent.low = fmin(law->exponent.low, step * i);
            law->exponent.high = step * i;
        }
    return isfinite(least) && law->seconds > 0;
}

double power_law_time(const PowerLaw *law, double n) {
    Fit fit = {.overlap = law->overlap, .solution.terms = {law->fixed}};
    return fit_combine(&fit, law->seconds * pow(n / law->size, law->exponent.value));
}
