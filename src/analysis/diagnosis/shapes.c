#include "analysis/diagnosis/shapes.h"

#include "analysis/diagnosis/scatter.h"
#include "model/fft_plan.h"

#include <math.h>

/* A size this close can be compared with a point directly. */
#define NEARBY 1.5
enum { MOST_SKIPPED = 64, MOST_SIZES = 20000 };

typedef struct {
    const char *name;
    double multiple;
    bool (*test)(double n);
} Class;

static bool is_power_of_two(double n) {
    return n == exp2(logb(n));
}

static bool has_large_factor(double n) {
    return !fft_is_smooth(n);
}

/* Of two that fit as well, the first is said. */
static const Class classes[] = {{"powers of two", 0, is_power_of_two},
                                {"multiples of 1024", 1024, NULL},
                                {"multiples of 512", 512, NULL},
                                {"multiples of 256", 256, NULL},
                                {"multiples of 128", 128, NULL},
                                {"multiples of 64", 64, NULL},
                                {"multiples of 32", 32, NULL},
                                {"multiples of 16", 16, NULL},
                                {"multiples of 8", 8, NULL},
                                {"multiples of 4", 4, NULL},
                                {"multiples of 2", 2, NULL},
                                {"sizes with a prime factor above 13", 0, has_large_factor}};

static bool is_member(const void *context, const Point *point) {
    const Class *class = context;
    return class->test ? class->test(point->n) : fmod(point->n, class->multiple) == 0;
}

static bool is_outsider(const void *class, const Point *point) {
    return !is_member(class, point) && !point->awkward;
}

/* An FFT's awkward lengths have an explanation of their own. */
static const Point *other_side(const Diagnosis *diagnosis, const Class *class, size_t index,
                               int side) {
    const Point *point = &diagnosis->points[index];
    size_t room = side < 0 ? index : diagnosis->count - 1 - index;
    for (size_t away = 1; away <= room && away <= MOST_SKIPPED; away++) {
        const Point *other = point + side * (ptrdiff_t)away;
        if (!other->stray && !other->awkward && is_member(class, other) != is_member(class, point))
            return other;
    }
    return NULL;
}

static double nearest_within(double value, double a, double b) {
    return fmin(fmax(value, fmin(a, b)), fmax(a, b));
}

/* What the sizes on the other side of the class suggest for a point; NaN if none is near. The curve
 * may bend between two, and may or may not follow the work from one: the point has the benefit. */
static double suggested(const Diagnosis *diagnosis, const Class *class, size_t index) {
    const Point *point = &diagnosis->points[index];
    const Point *left = other_side(diagnosis, class, index, -1),
                *right = other_side(diagnosis, class, index, 1);
    const Point *near = left ? left : right;
    if (point->stray || point->awkward || !near)
        return NAN;
    if (left && right && fmin(point->n / left->n, right->n / point->n) <= NEARBY * NEARBY) {
        Point bent = point_between(left, right, log(point->n / left->n) / log(right->n / left->n));
        return nearest_within(point->measured, diagnosis_between(diagnosis, left, point, right),
                              bent.measured);
    }
    if (fmax(near->n / point->n, point->n / near->n) > NEARBY)
        return NAN;
    double scaled =
        near->measured * diagnosis_work(diagnosis, point) / diagnosis_work(diagnosis, near);
    return nearest_within(point->measured, near->measured, scaled);
}

/* The log of how much slower the class is, times the root of the pairs that show it, over what
 * noise could do: above 1 in size, it stands apart. */
static double weigh_class(const Diagnosis *diagnosis, const Class *class, bool *minority) {
    const double most_agree = 0.7, against_line = 1.25;
    size_t members = 0;
    for (size_t i = 0; i < diagnosis->count; i++)
        members += is_member(class, &diagnosis->points[i]);
    *minority = 2 * members <= diagnosis->count;
    double sum = 0, pairs = 0, slower = 0, faster = 0;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Point *point = &diagnosis->points[i];
        double ratio = is_member(class, point) == *minority
                           ? point->measured / suggested(diagnosis, class, i)
                           : NAN;
        if (isnan(ratio))
            continue;
        sum += log(ratio);
        pairs++;
        slower += ratio * (1 - point->rounded) >= FAULT_FACTOR;
        faster += ratio * (1 + point->rounded) * FAULT_FACTOR <= 1;
    }
    /* One size that stands out is an accident, unless it is a power of two among very few. */
    bool lone = (pairs == 1 || (pairs == 2 && faster > 0)) &&
                (faster == 0 || class != classes || diagnosis->count > 6);
    if (pairs == 0 || lone || fmax(slower, faster) < most_agree * pairs)
        return 0;
    Noise noise = scatter_among(diagnosis, *minority ? is_outsider : is_member, class, NULL);
    double limit = log(noise_factor(noise, against_line, FALSE_ALARMS / (pairs > 1 ? 4 : 0.5)));
    return (*minority ? sum : -sum) / sqrt(pairs) / limit;
}

/* Multiples that are all powers of two show nothing of other multiples. */
static void name_class(const Diagnosis *diagnosis, const Class *class, SizeClass *found) {
    bool powers = class->multiple > 0;
    double least = INFINITY;
    for (const Point *point = diagnosis->points; point < diagnosis->points + diagnosis->count;
         point++)
        if (is_member(class, point)) {
            powers &= is_power_of_two(point->n);
            least = fmin(least, point->n);
        }
    if (powers)
        string_format(found->name, sizeof found->name, "%s from %.0f", classes->name, least);
    else
        string_copy(found->name, sizeof found->name, class->name);
}

/* Whether its members are just the sizes with small factors only. */
static bool is_by_factors(const Diagnosis *diagnosis, const Class *class) {
    for (size_t i = 0; i < diagnosis->count; i++)
        if (is_member(class, &diagnosis->points[i]) == has_large_factor(diagnosis->points[i].n))
            return false;
    return true;
}

static void flag_class(Diagnosis *diagnosis, const Class *class, bool slow, bool minority) {
    SizeClass *found = &diagnosis->size_class;
    *found = (SizeClass){"",       class->test != has_large_factor,
                         slow,     !slow && is_by_factors(diagnosis, class),
                         INFINITY, 0};
    name_class(diagnosis, class, found);
    diagnosis->shape = SHAPE_CLASS;
    for (size_t i = 0; i < diagnosis->count; i++) {
        Point *point = &diagnosis->points[i];
        double trend = is_member(class, point) == slow ? suggested(diagnosis, class, i) : NAN;
        if (!(point->measured >= FAULT_FACTOR * trend))
            continue;
        point->flags |= FLAG_BIT(FLAG_JUMP);
        point->trend = (float)trend;
        found->least = fmin(found->least, point->measured / trend);
        found->most = fmax(found->most, point->measured / trend);
    }
    if (found->most == 0)
        diagnosis->shape = SHAPE_USUAL;
    for (size_t i = 0; i < diagnosis->count && found->most > 0; i++)
        diagnosis->points[i].stray |= is_member(class, &diagnosis->points[i]) == minority;
}

void shapes_find_class(Diagnosis *diagnosis) {
    const Class *best = NULL;
    double strongest = 0;
    bool minority = false;
    for (size_t i = 0; i < COUNT_OF(classes) && diagnosis->count <= MOST_SIZES; i++) {
        bool few = false;
        double weight = weigh_class(diagnosis, &classes[i], &few);
        if (fabs(weight) > fmax(fabs(strongest), 1)) {
            best = &classes[i];
            strongest = weight;
            minority = few;
        }
    }
    /* Where the sizes cannot tell the two apart, alignment is the simpler account. */
    for (size_t i = 0; best && best->test == has_large_factor && i < COUNT_OF(classes); i++)
        if (is_by_factors(diagnosis, &classes[i])) {
            best = &classes[i];
            strongest = -strongest;
            minority = !minority;
        }
    if (best)
        flag_class(diagnosis, best, strongest > 0, minority);
}

/* The size before must be the top of a rise and not a spike, and this one not a lone dip. */
static bool is_drop(const Diagnosis *diagnosis, size_t index) {
    const double on_line = 1.3, long_rise = 8, far_under = 1.8;
    const Point *point = &diagnosis->points[index], *top = point - 1;
    const Point *first = diagnosis_first_regular(diagnosis);
    const Point *next = index + 1 < diagnosis->count ? point + 1 : point;
    double fall = top->measured * (1 - top->rounded) / (point->measured * (1 + point->rounded));
    if (fall <= 1 || top - first < 2 || top->stray || top->awkward || top[-1].awkward ||
        diagnosis_work(diagnosis, point) <= diagnosis_work(diagnosis, top) ||
        top->measured < 2 * first->measured)
        return false;
    double line = diagnosis_extended(diagnosis, first, top - 1, top);
    double gain = diagnosis_extended(diagnosis, first, top, next) / next->measured;
    if (gain <= FAULT_FACTOR)
        return false;
    Point rising =
        point_between(top - 2, top - 1, log(top->n / top[-2].n) / log(top[-1].n / top[-2].n));
    if (top->measured > on_line * fmax(line, rising.measured))
        return false;
    double limit = fmax(scatter_limit(diagnosis, point, true), FAULT_FACTOR);
    if (fall >= limit)
        return top[-1].measured * on_line > point->measured && gain > limit;
    /* A faster path with a cost of its own to start may hardly fall, and yet leave the line. */
    return next != point && top->measured >= long_rise * first->measured &&
           fabs(log(top->measured / line)) <= log(on_line) &&
           gain > on_line * fmax(limit, far_under) &&
           diagnosis_extended(diagnosis, first, top, point) >
               fmax(limit, far_under) * point->measured;
}

void shapes_find_drop(Diagnosis *diagnosis) {
    size_t index = 1;
    while (index < diagnosis->count && !is_drop(diagnosis, index))
        index++;
    if (index == diagnosis->count)
        return;
    diagnosis->shape = SHAPE_DROP;
    diagnosis->turn = index;
    for (Point *point = diagnosis->points, *after = point + index; point < after; point++)
        if (point + 1 == after ||
            (point->measured >= FAULT_FACTOR * after->measured && !point->stray))
            point->flags |= FLAG_BIT(FLAG_SLOW);
}

/* The time leaps, stays up, and then grows far more slowly than the work. */
static bool is_shelf(const Diagnosis *diagnosis, const Point *point) {
    const double leap = 4, level = 1.3;
    const Point *first = diagnosis_first_regular(diagnosis), *later = point + 2;
    double work = diagnosis_work(diagnosis, point);
    return point - first >= 2 &&
           point->measured * (1 - point->rounded) >=
               leap * point[-1].measured * work / diagnosis_work(diagnosis, point - 1) &&
           level * fmin(point[1].measured, later->measured) > point->measured &&
           diagnosis_work(diagnosis, later) / work >
               level * level * later->measured / point->measured &&
           point[-1].measured * level > point[-2].measured;
}

void shapes_find_shelf(Diagnosis *diagnosis) {
    for (size_t i = 1; i + 2 < diagnosis->count && diagnosis->shape == SHAPE_USUAL; i++) {
        Point *point = &diagnosis->points[i];
        if (!is_shelf(diagnosis, point))
            continue;
        diagnosis->shape = SHAPE_SHELF;
        diagnosis->turn = i;
        point->flags |= FLAG_BIT(FLAG_JUMP);
        point->trend = (float)diagnosis_extended(diagnosis, point - 2, point - 1, point);
    }
}
