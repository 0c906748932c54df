/* The explanation by a class of sizes that is slower, or faster, than the sizes near it. */
#include "analysis/diagnosis/explanation.h"

#include "model/fft_plan.h"

#include <math.h>

/* A size this close can be compared with a point directly. */
#define NEARBY 1.5

/* The classes, likeliest first: powers of two, the multiples of 1024 down to those of 2, and sizes
 * with a prime factor too large for an FFT's butterflies. */
enum { POWERS_OF_TWO = 1, ROUGH = 12 };

static double multiple_of(int rank) {
    return 1 << (ROUGH - rank);
}

static bool is_member(int rank, const Point *point) {
    return rank == POWERS_OF_TWO ? point->n == exp2(logb(point->n))
           : rank == ROUGH       ? !fft_is_smooth(point->n)
                                 : fmod(point->n, multiple_of(rank)) == 0;
}

bool class_holds(ClassSide side, const Point *point) {
    return side.rank && is_member(side.rank, point) == side.member;
}

static bool is_comparable(const Point *point) {
    return !point->awkward && !point_has_cause(point);
}

static const Point *other_side(const Diagnosis *diagnosis, int rank, size_t index, int side) {
    const Point *point = &diagnosis->points[index];
    size_t room = side < 0 ? index : diagnosis->count - 1 - index;
    for (size_t away = 1; away <= room && away <= MOST_SKIPPED; away++) {
        const Point *other = point + side * (ptrdiff_t)away;
        if (is_comparable(other) && is_member(rank, other) != is_member(rank, point))
            return other;
    }
    return NULL;
}

/* The curve may bend between two sizes, and may or may not follow the work from one. Of all those
 * times the point has the one nearest its own. */
double class_suggested(const Diagnosis *diagnosis, int rank, size_t index) {
    const Point *point = &diagnosis->points[index];
    const Point *left = other_side(diagnosis, rank, index, -1),
                *right = other_side(diagnosis, rank, index, 1);
    const Point *near = left ? left : right;
    if (!is_comparable(point) || !near)
        return NAN;
    double a = near->measured,
           b = a * diagnosis_work(diagnosis, point) / diagnosis_work(diagnosis, near);
    if (left && right && fmin(point->n / left->n, right->n / point->n) <= NEARBY * NEARBY) {
        a = diagnosis_between(diagnosis, left, point, right);
        b = point_between(left, right, log(point->n / left->n) / log(right->n / left->n)).measured;
    } else if (fmax(near->n / point->n, point->n / near->n) > NEARBY) {
        return NAN;
    }
    return fmin(fmax(point->measured, fmin(a, b)), fmax(a, b));
}

/* Holds the smaller side of a class against its neighbours. Returns how well that shows a contrast,
 * which is the mean times the root of the pairs; 0 if it is no fault. */
static double contrast_of(const Diagnosis *diagnosis, int rank, Explanation *explanation) {
    size_t members = 0;
    for (size_t i = 0; i < diagnosis->count; i++)
        members += is_member(rank, &diagnosis->points[i]);
    explanation->apart = (ClassSide){rank, 2 * members <= diagnosis->count};
    double sum = 0, pairs = 0, slower = 0, faster = 0;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Point *point = &diagnosis->points[i];
        double ratio = class_holds(explanation->apart, point)
                           ? point->measured / class_suggested(diagnosis, rank, i)
                           : NAN;
        if (isnan(ratio))
            continue;
        sum += log(ratio);
        pairs++;
        slower += ratio * (1 - point->rounded) >= FAULT_FACTOR;
        faster += ratio * (1 + point->rounded) * FAULT_FACTOR <= 1;
    }
    explanation->contrast = sum / pairs;
    /* One size that stands out is an accident, unless it is a fast power of two among very few. */
    double least =
        faster > 0 && rank == POWERS_OF_TWO && diagnosis->count <= 2 * FIT_LEAST_POINTS ? 1 : 2;
    double shown = sum > 0 ? slower : faster;
    return shown >= least && 3 * shown >= 2 * pairs ? fabs(sum) / sqrt(pairs) : 0;
}

/* Whether its members are just the sizes with small factors only. */
static bool is_by_factors(const Diagnosis *diagnosis, int rank) {
    for (size_t i = 0; i < diagnosis->count; i++)
        if (is_member(rank, &diagnosis->points[i]) == is_member(ROUGH, &diagnosis->points[i]))
            return false;
    return true;
}

bool class_explain(const Subseries *part, Explanation *explanation) {
    double strongest = 0;
    for (int rank = POWERS_OF_TWO; rank <= ROUGH && part->diagnosis->count < MOST_SCORED; rank++) {
        Explanation next = {0};
        double strength = contrast_of(part->diagnosis, rank, &next);
        /* Where the sizes cannot tell the two apart, alignment is the simpler account. */
        if (strength > strongest &&
            !(strongest > 0 && is_by_factors(part->diagnosis, explanation->apart.rank))) {
            strongest = strength;
            *explanation = next;
        }
    }
    if (strongest == 0)
        return false;
    Subseries rest = *part;
    rest.apart = explanation->apart;
    Explanation others = planner_explain(&rest).best;
    explanation->trend = others.trend;
    explanation->terms = others.terms;
    /* A nat for the contrast, whose spread is wide, and Zipf's prior on the choice of class. */
    explanation->price = others.price + 1 + log(explanation->apart.rank);
    return true;
}

/* Multiples that are all powers of two show nothing of other multiples. */
static void name_class(const Diagnosis *diagnosis, int rank, char *name, size_t size) {
    double least = INFINITY;
    bool powers = true;
    for (const Point *point = diagnosis->points; point < diagnosis->points + diagnosis->count;
         point++)
        if (is_member(rank, point)) {
            powers &= is_member(POWERS_OF_TWO, point);
            least = fmin(least, point->n);
        }
    if (rank == POWERS_OF_TWO || rank == ROUGH)
        string_copy(name, size,
                    rank == ROUGH ? "sizes with a prime factor above 13" : "powers of two");
    else
        string_format(name, size, powers ? "powers of two from %.0f" : "multiples of %.0f",
                      powers ? least : multiple_of(rank));
}

void class_adopt(const Explanation *explanation, Diagnosis *diagnosis) {
    int rank = explanation->apart.rank;
    ClassSide slow = {rank, explanation->apart.member == (explanation->contrast > 0)};
    SizeClass *found = &diagnosis->size_class;
    *found = (SizeClass){.aligned = rank != ROUGH,
                         .slow = slow.member,
                         .also_by_factors = !slow.member && is_by_factors(diagnosis, rank),
                         .least = INFINITY};
    name_class(diagnosis, rank, found->name, sizeof found->name);
    for (size_t i = 0; i < diagnosis->count; i++) {
        Point *point = &diagnosis->points[i];
        double trend = class_holds(slow, point) ? class_suggested(diagnosis, rank, i) : NAN;
        if (!(point->measured >= FAULT_FACTOR * trend))
            continue;
        point_flag_jump(point, trend);
        found->least = fmin(found->least, point->measured / trend);
        found->most = fmax(found->most, point->measured / trend);
    }
    for (size_t i = 0; i < diagnosis->count; i++)
        diagnosis->points[i].stray |= class_holds(explanation->apart, &diagnosis->points[i]);
}
