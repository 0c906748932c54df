/* Explanations by two paths through the code, each with a trend of its own. */
#include "analysis/diagnosis/explanation.h"

#include <math.h>

/* The factor that speaks for a turn at a point. `first` is the first regular one. */
typedef double (*TurnEvidence)(const Diagnosis *diagnosis, const Point *first, const Point *point);

/* Plans both sides of the point that `evidence` speaks for most, if that is a fault's worth. */
static bool split(const Subseries *part, TurnEvidence evidence, Explanation *explanation) {
    const Diagnosis *diagnosis = part->diagnosis;
    const Point *first = diagnosis_first_regular(diagnosis);
    double most = FAULT_FACTOR;
    for (size_t i = (size_t)(first - diagnosis->points) + 2; i < diagnosis->count; i++) {
        double factor = evidence(diagnosis, first, &diagnosis->points[i]);
        if (factor > most) {
            most = factor;
            explanation->turn = i;
        }
    }
    if (explanation->turn == 0)
        return false;
    Subseries before = *part, after = *part;
    before.end = after.first = explanation->turn;
    Explanation early = planner_explain(&before).best, late = planner_explain(&after).best;
    explanation->trend = early.trend;
    explanation->later = late.trend;
    explanation->terms = early.terms + late.terms;
    explanation->price = early.price + late.price + log((double)diagnosis->count);
    return true;
}

/* Where the time falls after a rise: how far it and the next stay below the line that it was on. */
static double drop_at(const Diagnosis *diagnosis, const Point *first, const Point *point) {
    const Point *top = point - 1;
    if (top->measured * (1 - top->rounded) <= point->measured * (1 + point->rounded))
        return 0;
    const Point *next = point + (point + 1 < diagnosis->points + diagnosis->count);
    if (top - first < 2 || top->awkward || top[-1].awkward || top->measured < 2 * first->measured ||
        diagnosis_work(diagnosis, point) <= diagnosis_work(diagnosis, top))
        return 0;
    /* Close to the floor, a small fall is a device filling up, and one slow size is a spike. */
    if (top->measured < STEEP_STEP * STEEP_STEP * first->measured &&
        (top->measured < FAULT_FACTOR * point->measured || top[-1].measured < point->measured))
        return 0;
    double least = INFINITY;
    for (const Point *from = top - 1; from <= top; from++)
        for (const Point *to = point; to <= next; to++)
            least = fmin(least, diagnosis_extended(diagnosis, first, from, to) / to->measured);
    return least;
}

bool paths_explain_drop(const Subseries *part, Explanation *explanation) {
    return split(part, drop_at, explanation);
}

void paths_adopt_drop(const Explanation *explanation, Diagnosis *diagnosis) {
    for (Point *point = diagnosis->points, *after = point + explanation->turn; point < after;
         point++)
        if (point + 1 == after ||
            (point->measured >= FAULT_FACTOR * after->measured && !point->stray))
            point->flags |= FLAG_BIT(FLAG_SLOW);
}

/* How far a size and the next stand above the line that the time was on. */
static double step_at(const Diagnosis *diagnosis, const Point *first, const Point *point) {
    const Point *before = point - 1;
    if (point->measured < FAULT_FACTOR * before->measured || before->stray)
        return 0;
    const Point *next = point + (point + 1 < diagnosis->points + diagnosis->count);
    double line = diagnosis_extended(diagnosis, first, before, point);
    return fmin(point->measured, next->measured) * (1 - point->rounded) / line;
}

/* The same, by which it passes the steepest knee. */
static double leap_at(const Diagnosis *diagnosis, const Point *first, const Point *point) {
    return step_at(diagnosis, first, point) / STEEP_STEP;
}

/* The time after the leap is mostly a fixed cost. An FFT that takes another pass looks the same
 * until the device is full. */
bool paths_explain_shelf(const Subseries *part, Explanation *explanation) {
    return !part->diagnosis->has_passes && split(part, leap_at, explanation) &&
           explanation->later.kind == TREND_FIT &&
           2 * fit_fixed(&explanation->later.fit).low >
               part->diagnosis->points[explanation->turn].measured;
}

void paths_adopt_shelf(const Explanation *explanation, Diagnosis *diagnosis) {
    Point *point = &diagnosis->points[explanation->turn];
    point_flag_jump(point, diagnosis_extended(diagnosis, point - 2, point - 1, point));
}

/* The usual shape with one step, which a knee cannot follow if it is near the end or lifts the
 * fixed cost too. Sizes after it that are too few for a fit go on as before, but higher. */
bool paths_explain_step(const Subseries *part, Explanation *explanation) {
    if (!split(part, step_at, explanation) || explanation->trend.kind != TREND_FIT ||
        explanation->later.kind == TREND_LAW)
        return false;
    const Point *point = &part->diagnosis->points[explanation->turn];
    double height = point->measured / trend_time(&explanation->trend, point);
    if (explanation->later.kind == TREND_NONE && part->end - explanation->turn < FIT_LEAST_POINTS) {
        explanation->later = explanation->trend;
        for (size_t i = 0; i < REGRESSION_MAX_TERMS; i++)
            explanation->later.fit.solution.terms[i] *= height;
        explanation->terms++;
    }
    return explanation->later.kind == TREND_FIT;
}
