#include "analysis/diagnosis/stages.h"

#include <math.h>

/* Of the nearest size on one side and others level with it in n, the one whose work is cheapest:
 * several slow sizes in a row must not hide each other. NULL if there is none. */
static const Point *neighbour(const Diagnosis *diagnosis, size_t index, int side) {
    enum { MOST_NEIGHBOURS = 6 };
    const Point *point = &diagnosis->points[index], *best = NULL;
    size_t room = side < 0 ? index : diagnosis->count - 1 - index;
    for (size_t away = 1, seen = 0; away <= room && away <= MOST_SKIPPED && seen < MOST_NEIGHBOURS;
         away++) {
        const Point *other = point + side * (ptrdiff_t)away;
        if (other->stray)
            continue;
        if (best && (other->n > LEVEL * point->n || point->n > LEVEL * other->n))
            break;
        if (!best || other->measured * diagnosis_work(diagnosis, best) <
                         best->measured * diagnosis_work(diagnosis, other))
            best = other;
        seen++;
    }
    return best;
}

static double over_prediction(const Point *point) {
    return point->measured / point->predicted;
}

/* Whether a point is above the line between its neighbours, but on that of logarithmic axes. */
static bool arches(const Diagnosis *diagnosis, const Point *point) {
    const Point *left = point - 1, *right = point + 1;
    double share = log(point->n / left->n) / log(right->n / left->n);
    return point->measured > LEVEL * diagnosis_between(diagnosis, left, point, right) &&
           point->measured < LEVEL * point_between(left, right, share).measured;
}

/* The trend, if the point is a spike above it; otherwise 0. */
static double spike_trend(const Diagnosis *diagnosis, size_t index) {
    const Point *point = &diagnosis->points[index], *left = neighbour(diagnosis, index, -1);
    if (!point->awkward && (!left || point->measured < FAULT_FACTOR * left->measured))
        return 0;
    const Point *right = neighbour(diagnosis, index, 1);
    if (!right)
        return 0;
    double surely = point->measured * (1 - point->rounded) / (1 + right->rounded);
    double growth = diagnosis_work(diagnosis, right) / diagnosis_work(diagnosis, point);
    double trend = right->measured / fmin(growth, 1);
    /* An awkward length needs none before it: it should take no longer than a later one. Awkward
     * lengths differ among themselves, each by as much as a step. */
    if (point->awkward && (!left || left->awkward) &&
        surely >= trend * (right->awkward ? STEEP_STEP * STEEP_STEP : FAULT_FACTOR))
        return left ? fmin(trend, diagnosis_between(diagnosis, left, point, right)) : trend;
    /* If the next size's work costs as much, this is the top of a step. */
    if (!left || surely < left->measured || surely * growth < LEVEL * right->measured)
        return 0;
    /* Time that lags the work arches over every line, and not just at this size. */
    const Point *beside = right + 1 < diagnosis->points + diagnosis->count ? right : left;
    if (beside > diagnosis->points && arches(diagnosis, beside) && arches(diagnosis, point))
        return 0;
    trend = diagnosis_between(diagnosis, left, point, right);
    /* A bump that the prediction has too is no fault, unless another length would avoid it. */
    bool foreseen =
        diagnosis->blind && !point->awkward &&
        over_prediction(point) < LEVEL * sqrt(over_prediction(left) * over_prediction(right));
    return surely >= FAULT_FACTOR * trend && !foreseen ? trend : 0;
}

void jumps_propose_spikes(Diagnosis *diagnosis) {
    /* A tall spike hides a lower one beside it until it has been set aside. */
    enum { MOST_PASSES = 4 };
    for (int pass = 0, found = 1; pass < MOST_PASSES && found; pass++) {
        found = 0;
        for (size_t i = diagnosis->count; i-- > 0;) {
            Point *point = &diagnosis->points[i];
            double trend = point->stray ? 0 : spike_trend(diagnosis, i);
            if (trend > 0)
                point_flag_jump(point, trend);
            point->stray |= trend > 0;
            found |= trend > 0;
        }
    }
}

/* A fit to few sizes understates the noise, and a trend that misses some bends overstates it. */
static double noise_of(const Diagnosis *diagnosis, const Explanation *explanation) {
    double margin = 1 + 1 / sqrt((double)diagnosis->count);
    return fmin(diagnosis->noise, margin * explanation->score.deviation);
}

bool jumps_pardon_spikes(Diagnosis *diagnosis, const Explanation *explanation) {
    double noise = noise_of(diagnosis, explanation);
    bool pardoned = false;
    for (size_t i = 0; i < diagnosis->count; i++) {
        Point *point = &diagnosis->points[i];
        if (!point_has(point, FLAG_JUMP) || point->awkward)
            continue;
        double error =
            fmin(planner_error(diagnosis, explanation, i), log(point->measured / point->trend));
        if (error >= log(LEVEL) && score_is_outlier(error, noise, diagnosis->count))
            continue;
        point->flags &= (FlagSet)~FLAG_BIT(FLAG_JUMP);
        point->stray = false;
        pardoned = true;
    }
    return pardoned;
}

/* How the time would grow if the throughput held. On a floor that is less than the work does. */
static double steady_growth(const Diagnosis *diagnosis, const Point *before, const Point *point) {
    double counted = fmax(diagnosis_work(diagnosis, point) / diagnosis_work(diagnosis, before), 1);
    /* Even if a queue hid the floor, taking it off costs less than the steepest knee. */
    if (diagnosis->level_start && before->measured >= 2 * diagnosis->floor)
        return 1 + (counted - 1) * (1 - diagnosis->floor / before->measured);
    if (!diagnosis->fitted)
        return counted;
    const Fit *fit = &diagnosis->fit;
    double cost = fit_cost(fit, before->n);
    double growth = fit_combine(fit, cost * point_work(point, diagnosis->fit_work)) /
                    fit_combine(fit, cost * point_work(before, diagnosis->fit_work));
    return fmin(fmax(growth, 1), counted);
}

static bool is_step(const Diagnosis *diagnosis, const Explanation *explanation, const Point *before,
                    const Point *point) {
    double actual =
        point->measured * (1 - point->rounded) / (before->measured * (1 + before->rounded));
    if (actual < FAULT_FACTOR ||
        actual <= diagnosis_work(diagnosis, point) / diagnosis_work(diagnosis, before))
        return false;
    double excess = actual / steady_growth(diagnosis, before, point);
    if (point->awkward && !before->awkward)
        return excess >= FAULT_FACTOR;
    double noise = noise_of(diagnosis, explanation);
    /* A recovery from a dip is no step. On the floor, that is a surer standard than a trend. */
    double dip = diagnosis->level_start && before->measured < 2 * diagnosis->floor
                     ? log(before->measured / diagnosis->floor)
                     : planner_error(diagnosis, explanation, (size_t)(before - diagnosis->points));
    dip = fmin(dip, 0);
    if (!score_is_outlier(log(excess) + dip, M_SQRT2 * noise, diagnosis->count) ||
        excess * exp(dip) < FAULT_FACTOR)
        return false;
    /* Noise counts in its favour, or a knee just under the limit would often pass it. */
    excess /= exp(noise / 2);
    if (!diagnosis->blind)
        return excess >= STEEP_STEP;
    /* A step that only reaches the prediction is the end of an advantage that it did not know, and
     * one where it has the data leave the cache is due, though its height may differ. */
    bool due = point->measured <= point->high ||
               (before->worker == CAUSE_CACHE && point->worker == CAUSE_MEMORY);
    return over_prediction(point) >= FAULT_FACTOR * over_prediction(before) &&
           excess >= (due ? STEEP_STEP : FAULT_FACTOR);
}

void jumps_flag_steps(Diagnosis *diagnosis, const Explanation *explanation) {
    const Point *before = NULL;
    for (Point *point = diagnosis->points; point < diagnosis->points + diagnosis->count; point++) {
        if (point->stray)
            continue;
        if (before && is_step(diagnosis, explanation, before, point))
            point_flag_jump(point, before->measured * steady_growth(diagnosis, before, point));
        before = point;
    }
}
