#include "model/profile.h"

#include "base/stats.h"

#include <math.h>
#include <string.h>

bool curve_add(Curve *curve, CurvePoint point) {
    size_t place = 0;
    while (place < curve->count && curve->points[place].at < point.at)
        place++;
    if (place == curve->count || curve->points[place].at != point.at) {
        if (curve->count == CURVE_MAX_POINTS)
            return false;
        memmove(&curve->points[place + 1], &curve->points[place],
                (curve->count++ - place) * sizeof point);
    }
    curve->points[place] = point;
    return true;
}

CurvePoint curve_at(const Curve *curve, double at) {
    size_t above = 0;
    while (above < curve->count && curve->points[above].at < at)
        above++;
    const CurvePoint *low = &curve->points[above - (above > 0)];
    const CurvePoint *high = &curve->points[above - (above == curve->count)];
    double share = low == high ? 0 : log(at / low->at) / log(high->at / low->at);
    return (CurvePoint){at, 1 / ((1 - share) / low->value + share / high->value),
                        (1 - share) * low->spread + share * high->spread};
}

/* A level is a shelf: it stands LEVEL_STEP above the next one out, and holds to within
 * SHELF_SLOPE while the working set doubles. Points on the slope between shelves do neither. */
#define LEVEL_STEP 1.3
#define SHELF_SLOPE 1.2
/* The tail of a smaller level can look like one. A true shelf is level for another doubling, or
 * falls by this much from half its size to twice. */
#define SHELF_DROP 1.4

void curve_find_levels(const Curve *curve, Curve *levels) {
    levels->count = 0;
    if (curve->count < 3)
        return;
    const CurvePoint *points = curve->points;
    double outer = points[curve->count - 1].value;
    for (size_t edge = curve->count - 1; edge-- > 0;) {
        double at_half = curve_at(curve, points[edge].at / 2).value;
        if (points[edge].value < LEVEL_STEP * outer || at_half > SHELF_SLOPE * points[edge].value)
            continue;
        bool drops = curve_at(curve, 2 * points[edge].at).value * SHELF_DROP <= at_half;
        if (!drops && curve_at(curve, points[edge].at / 4).value > SHELF_SLOPE * at_half)
            continue;
        double shelf[CURVE_MAX_POINTS];
        size_t count = 0;
        for (size_t i = 0; i <= edge; i++)
            if (points[i].at >= points[edge].at / 2)
                shelf[count++] = points[i].value;
        double level = stats_median(shelf, count);
        if (level < LEVEL_STEP * outer || level > SHELF_SLOPE * points[edge].value)
            continue;
        curve_add(levels, (CurvePoint){points[edge].at, level, points[edge].spread});
        outer = fmax(level, at_half);
    }
}
