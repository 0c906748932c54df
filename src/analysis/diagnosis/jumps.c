#include "analysis/diagnosis/jumps.h"

#include "analysis/diagnosis/scatter.h"

#include <math.h>

/* Leaving a cache, or an FFT's second pass, can double the cost of the work. With no device to say
 * where they are due, only a steeper step than that is a fault. */
#define STEEP_STEP 2.25
/* A spike's work must cost this much more than the next size's, or it is the top of a step. */
#define FALL_AFTER_SPIKE 1.3
/* Sizes within this ratio are neighbours, up to a number on each side. */
#define NEARBY 1.3
enum { MOST_NEIGHBOURS = 6, MOST_SKIPPED = 64, MOST_PASSES = 4 };

/* A lone size that is quicker than those around it must not make them look slow. */
static bool is_dip(const Diagnosis *diagnosis, size_t index) {
    if (index < 2 || index + 1 == diagnosis->count)
        return false;
    const Point *point = &diagnosis->points[index];
    double raised = FALL_AFTER_SPIKE * point->measured;
    return raised < point[-1].measured && raised < point[-2].measured &&
           raised < point[1].measured && !point[-1].awkward && !point[1].awkward;
}

/* Of the nearest size on one side and others close by, the one whose work is cheapest: several
 * slow sizes in a row must not hide each other. NULL if there is none. */
static const Point *neighbour(const Diagnosis *diagnosis, size_t index, int side) {
    const Point *point = &diagnosis->points[index], *best = NULL;
    size_t room = side < 0 ? index : diagnosis->count - 1 - index;
    for (size_t away = 1, seen = 0; away <= room && away <= MOST_SKIPPED && seen < MOST_NEIGHBOURS;
         away++) {
        const Point *other = point + side * (ptrdiff_t)away;
        if (other->stray || is_dip(diagnosis, (size_t)(other - diagnosis->points)))
            continue;
        if (best && (other->n > NEARBY * point->n || point->n > NEARBY * other->n))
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

/* Where a fixed cost sets in, the later sizes do their work for less, and yet lie on one line. */
static bool starts_shelf(const Diagnosis *diagnosis, const Point *point) {
    if (point + 3 >= diagnosis->points + diagnosis->count)
        return false;
    double line = diagnosis_extended(diagnosis, point + 1, point + 3, point);
    return point->measured < FALL_AFTER_SPIKE * line && point[3].n > NEARBY * point->n &&
           point[1].measured < FAULT_FACTOR * point->measured &&
           point[2].measured * FALL_AFTER_SPIKE > point->measured;
}

/* The trend, if the point is a spike above it; otherwise 0. */
static double spike_trend(const Diagnosis *diagnosis, size_t index) {
    const Point *point = &diagnosis->points[index];
    const Point *left = neighbour(diagnosis, index, -1);
    if (!left || point->measured <= left->measured)
        return 0;
    const Point *right = neighbour(diagnosis, index, 1);
    if (!right)
        return 0;
    double trend = diagnosis_between(diagnosis, left, point, right);
    double surely = point->measured * (1 - point->rounded) / (1 + left->rounded);
    if (surely < FAULT_FACTOR * trend ||
        surely / diagnosis_work(diagnosis, point) <
            FALL_AFTER_SPIKE * right->measured / diagnosis_work(diagnosis, right))
        return 0;
    if (!point->awkward && starts_shelf(diagnosis, point))
        return 0;
    /* The quickest of several neighbours may be quick by chance, so the nearest must agree. */
    const Point *before = point[-1].stray ? left : point - 1,
                *after = point[1].stray ? right : point + 1;
    double cautious =
        sqrt(trend * fmax(trend, fmax(diagnosis_between(diagnosis, before, point, after),
                                      before->measured)));
    if (!point->awkward && surely < scatter_limit(diagnosis, point, false) * cautious)
        return 0;
    /* A bump that the prediction has too is no fault, unless another length would avoid it. */
    bool foreseen = diagnosis->blind && !point->awkward &&
                    over_prediction(point) <
                        FALL_AFTER_SPIKE * sqrt(over_prediction(left) * over_prediction(right));
    return foreseen ? 0 : trend;
}

static void flag_spike(Point *point, double trend) {
    point->flags |= FLAG_BIT(FLAG_JUMP);
    point->trend = (float)trend;
    point->stray = true;
}

/* Awkward lengths at the start have nothing before them, but should take no longer than a later
 * length. They end where the time falls furthest. Awkward lengths differ among themselves, so a
 * fall to one of those must be steeper. */
static bool flag_leading_spikes(Diagnosis *diagnosis) {
    const Point *end = diagnosis->points + diagnosis->count, *level = NULL;
    double quickest = INFINITY, furthest = 0, most_work = 0;
    for (const Point *point = diagnosis->points; point < end; point++) {
        if (point->stray)
            continue;
        double fall = quickest / (point->measured * (1 + point->rounded)) /
                      fmax(most_work / diagnosis_work(diagnosis, point), 1);
        if (isfinite(fall) && fall > furthest &&
            fall >= (point->awkward ? STEEP_STEP * STEEP_STEP : FAULT_FACTOR)) {
            furthest = fall;
            level = point;
        }
        if (!point->awkward)
            break;
        quickest = fmin(quickest, point->measured * (1 - point->rounded));
        most_work = fmax(most_work, diagnosis_work(diagnosis, point));
    }
    for (Point *point = diagnosis->points; level && point < level; point++)
        if (!point->stray)
            flag_spike(point, level->measured);
    return level != NULL;
}

void jumps_flag_spikes(Diagnosis *diagnosis) {
    /* A tall spike hides a lower one beside it until it has been set aside. */
    for (int pass = 0, found = 1; pass < MOST_PASSES && found; pass++) {
        found = 0;
        for (size_t i = 1; i + 1 < diagnosis->count; i++) {
            Point *point = &diagnosis->points[i];
            double trend = point->stray ? 0 : spike_trend(diagnosis, i);
            if (trend > 0)
                flag_spike(point, trend);
            found |= trend > 0;
        }
        found |= flag_leading_spikes(diagnosis);
    }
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

static bool is_step(const Diagnosis *diagnosis, const Point *before, const Point *point) {
    double actual =
        point->measured * (1 - point->rounded) / (before->measured * (1 + before->rounded));
    if (actual < FAULT_FACTOR ||
        actual <= diagnosis_work(diagnosis, point) / diagnosis_work(diagnosis, before))
        return false;
    double excess = actual / steady_growth(diagnosis, before, point);
    if (point->awkward && !before->awkward)
        return excess >= FAULT_FACTOR;
    double threshold = fmax(FAULT_FACTOR, scatter_limit(diagnosis, point, true));
    if (!diagnosis->blind)
        return excess >= fmax(threshold, STEEP_STEP);
    if (over_prediction(point) < threshold * over_prediction(before))
        return false;
    /* A step that only reaches the prediction is the end of an advantage that it did not know, and
     * one where it has the data leave the cache is due, though its height may differ. */
    bool due = point->measured <= point->high ||
               (before->worker == CAUSE_CACHE && point->worker == CAUSE_MEMORY);
    return excess >= (due ? fmax(threshold, STEEP_STEP) : threshold);
}

/* Against the size before that one, a recovery from a dip is no step. */
static bool is_recovery(const Diagnosis *diagnosis, const Point *earlier, const Point *before,
                        const Point *point) {
    const double of_limit = 0.7;
    /* A fit bent by the step may expect more of a size just off the floor than the floor does. */
    double counted = diagnosis_work(diagnosis, before) / diagnosis_work(diagnosis, earlier);
    if (diagnosis->level_start && earlier->measured < 2 * diagnosis->floor &&
        FALL_AFTER_SPIKE * before->measured >
            earlier->measured + (counted - 1) * fmax(earlier->measured - diagnosis->floor, 0))
        return false;
    double steady = earlier->measured * steady_growth(diagnosis, earlier, before) *
                    steady_growth(diagnosis, before, point);
    return point->measured <=
           steady * fmax(FALL_AFTER_SPIKE, pow(scatter_limit(diagnosis, point, true), of_limit));
}

void jumps_flag_steps(Diagnosis *diagnosis) {
    const Point *before = NULL, *earlier = NULL;
    for (size_t i = 0; i < diagnosis->count; i++) {
        Point *point = &diagnosis->points[i];
        if (point->stray)
            continue;
        if (before && is_step(diagnosis, before, point) &&
            !(earlier && is_recovery(diagnosis, earlier, before, point))) {
            point->flags |= FLAG_BIT(FLAG_JUMP);
            point->trend = (float)(before->measured * steady_growth(diagnosis, before, point));
        }
        earlier = before;
        before = point;
    }
}
