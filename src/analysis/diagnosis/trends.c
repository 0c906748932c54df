/* Explanations by one curve: a fixed cost and throughputs with knees, or a power of n. */
#include "analysis/diagnosis/explanation.h"

#include "analysis/fit/curve.h"

#include <math.h>

/* Over the log of a power's ratio to the work's: twice the work's needs nearly strong evidence. */
#define LAW_PRICE 1.75

double trend_time(const Trend *trend, const Point *point) {
    if (trend->kind == TREND_LAW)
        return power_law_time(&trend->law, point->n);
    if (trend->kind == TREND_NONE)
        return NAN;
    double work = point_work(point, trend->work);
    return fit_combine(&trend->fit, work * fit_cost(&trend->fit, point->n));
}

static size_t next_index(const Subseries *part, size_t index) {
    return diagnosis_next(part->diagnosis, index,
                          part->quick ? FIT_MAX_POINTS / 8 : FIT_MAX_POINTS - 2);
}

static bool is_regular(const Subseries *part, const Point *point) {
    /* The end of a path may look like a spike. */
    bool path = part->end - part->first < part->diagnosis->count;
    return (!point->stray || (path && !point_has_cause(point))) && !class_holds(part->apart, point);
}

static size_t gather(const Subseries *part, Work work, FitPoint *points) {
    size_t count = 0;
    for (size_t i = part->first; i < part->end && count < FIT_MAX_POINTS; i = next_index(part, i)) {
        const Point *point = &part->diagnosis->points[i];
        if (is_regular(part, point) && point->n > 0 && point_work(point, work) > 0)
            points[count++] = (FitPoint){point->n, point_work(point, work), point->measured};
    }
    return count;
}

/* Whether three sizes in four are no fault against a trend, or with none against the prediction.
 * Two may always miss: a step near the end leaves too few sizes after it for a knee. */
static bool describes(const Subseries *part, const Trend *trend) {
    double allowed = fmax(FAULT_FACTOR, exp(2.5 * part->diagnosis->noise));
    size_t count = 0, missed = 0;
    for (size_t i = part->first; i < part->end; i = next_index(part, i)) {
        const Point *point = &part->diagnosis->points[i];
        if (!is_regular(part, point))
            continue;
        double ratio = point->measured / (trend ? trend_time(trend, point) : point->predicted);
        count++;
        missed += !(fmax(ratio, 1 / ratio) < allowed * (1 + point->rounded));
    }
    return missed <= 2 || 4 * missed <= count;
}

bool trend_is_predicted(const Diagnosis *diagnosis) {
    return diagnosis->blind &&
           describes(&(Subseries){diagnosis, 0, diagnosis->count, {0}, false}, NULL);
}

static Work likely_work(const Diagnosis *diagnosis) {
    return point_is_dense(&diagnosis->points[diagnosis->count - 1]) ? WORK_FLOPS : WORK_BYTES;
}

/* A cache is left once. Time that outgrows the work at three sizes running has no throughput. */
static bool keeps_outgrowing(const FitPoint *points, size_t count) {
    size_t running = 0;
    for (size_t i = 1; i < count && running < 3; i++) {
        double growth = points[i].work / points[i - 1].work;
        running =
            points[i].seconds > FAULT_FACTOR * growth * points[i - 1].seconds ? running + 1 : 0;
    }
    return running == 3;
}

static double overlap_price(Overlap overlap) {
    return overlap == OVERLAP_NONE ? 0 : log(OVERLAP_COUNT);
}

/* A knee is a choice of place and of width. One across which the time falls as the work grows is
 * no change of throughput that a device makes, so it must lose clearly to a second path. */
static double knee_price(const Diagnosis *diagnosis, const Trend *trend, Knee knee, size_t count) {
    Point from = diagnosis_at(diagnosis, knee.from), to = diagnosis_at(diagnosis, knee.to);
    bool falls = !trend->fit.narrow && trend_time(trend, &to) < trend_time(trend, &from);
    return log(fmin((double)count, FIT_MAX_SAMPLE)) + log(knee.to / knee.from) +
           (falls ? 3 * SCORE_STRONG : 0);
}

static bool explain_by_work(const Subseries *part, Work work, Explanation *explanation) {
    Trend *trend = &explanation->trend;
    *trend = (Trend){.kind = TREND_FIT, .work = work};
    FitPoint points[FIT_MAX_POINTS];
    size_t count = gather(part, work, points);
    if (!fit_points(points, count, part->quick, &trend->fit))
        return false;
    explanation->terms = (double)(trend->fit.knee_count + (trend->fit.narrow ? 1 : 2));
    explanation->price += overlap_price(trend->fit.overlap);
    for (size_t i = 0; i < trend->fit.knee_count; i++)
        explanation->price += knee_price(part->diagnosis, trend, trend->fit.knees[i], count);
    return (describes(part, trend) && !keeps_outgrowing(points, count)) ||
           trend_is_predicted(part->diagnosis);
}

bool trend_of_likely_work(const Subseries *part, Explanation *explanation) {
    return explain_by_work(part, likely_work(part->diagnosis), explanation);
}

/* Where flops outgrow bytes, the time may follow either. */
bool trend_of_other_work(const Subseries *part, Explanation *explanation) {
    Work other = likely_work(part->diagnosis) == WORK_FLOPS ? WORK_BYTES : WORK_FLOPS;
    explanation->price = SCORE_STRONG;
    return part->diagnosis->counted == WORK_FLOPS && explain_by_work(part, other, explanation);
}

bool trend_of_power(const Subseries *part, Explanation *explanation) {
    /* Time that lags the work by less over all the sizes may be a device filling up. */
    const Diagnosis *diagnosis = part->diagnosis;
    double far_behind = diagnosis->counted == WORK_BYTES ? 16 : 8;
    const Point *smallest = diagnosis->points, *largest = smallest + diagnosis->count - 1;
    Work likely = likely_work(diagnosis);
    PowerLaw *law = &explanation->trend.law;
    FitPoint points[FIT_MAX_POINTS];
    size_t count = gather(part, diagnosis->counted, points);
    if (count <= FIT_LEAST_POINTS ||
        point_work(largest, likely) < LEVEL * point_work(smallest, likely) ||
        trend_is_predicted(diagnosis) || !fit_power_law(points, count, law))
        return false;
    const FitPoint *last = &points[count - 1];
    double power = law->exponent.value;
    double of_work = log(last->work / points->work) / log(last->n / points->n);
    /* It shows from where it lifts the time off the level of its fixed cost. */
    double from =
        fmax(points->n, law->size * pow((LEVEL - 1) * law->fixed / law->seconds, 1 / power));
    bool leads = power >= LEVEL * of_work && law->exponent.low > of_work;
    /* An FFT's time may follow its bytes. */
    bool lags = law->exponent.high * LEVEL <= of_work && !diagnosis->has_passes &&
                pow(last->n / from, of_work - power) >= far_behind;
    /* Two sizes show a law, but before a turn they may be a rise and a spike. */
    ptrdiff_t needed = lags ? 4 : part->end < diagnosis->count ? 3 : 2;
    explanation->trend.kind = TREND_LAW;
    explanation->terms = 3;
    /* The closer a power is to the work's, the more often caches make one. */
    explanation->price = overlap_price(law->overlap) + LAW_PRICE / fabs(log(power / of_work));
    return (leads || lags) && last[1 - needed].n >= from && describes(part, &explanation->trend);
}
