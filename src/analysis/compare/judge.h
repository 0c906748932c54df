/* Whether a figure differs beyond its noise, from a baseline or from a crowd, and whether the noise
 * could hide a change that matters. */
#ifndef PERFMODEL_ANALYSIS_COMPARE_JUDGE_H
#define PERFMODEL_ANALYSIS_COMPARE_JUDGE_H

#include "analysis/compare/shift.h"
#include "model/profile.h"

typedef struct {
    double value;  /* NaN if it is absent */
    double spread; /* half the width of a 90% interval, as a fraction; 0 if it is not known */
} Reading;

typedef enum {
    VERDICT_SAME,
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_CHANGED, /* a figure for which neither way is better */
    VERDICT_UNCLEAR, /* it may or may not be worse by the threshold */
    VERDICT_FAILED,  /* its file says that it could not be timed; or a gate finds it missing */
    VERDICT_MISSING, /* only the baseline has it */
    VERDICT_NEW,     /* the baseline lacks it */
    VERDICT_COUNT
} ChangeVerdict;

/* Why a verdict is unclear; or that it is better or worse only as part of its series; or that
 * it has failed by being missing. */
typedef enum {
    REASON_NONE,
    REASON_SERIES,
    REASON_NOISE, /* the first of the doubts */
    REASON_ROUNDING,
    REASON_NO_REPEATS,
    REASON_MISSING,
    REASON_COUNT
} Reason;

extern const char *const verdict_names[VERDICT_COUNT], *const reason_names[REASON_COUNT];

typedef struct {
    Reading reading;
    double scatter; /* how far, as a log ratio, a sound member of a crowd may stray; else 0 */
} Baseline;

typedef struct {
    ChangeVerdict verdict;
    Reason reason;    /* until judgement_doubt has run: what would be to blame */
    double change;    /* value / baseline - 1 */
    double noise;     /* the least change in that direction that counts */
    double low, high; /* the changes that cannot be ruled out */
} Judgement;

/* The size of change that `same` rules out for times, unless the user names another. */
#define USUAL_THRESHOLD 0.1

/* The median of a crowd and its scatter, which outliers do not move while they are a minority.
 * The scatter grows with `tests`, the number of readings judged in all, so that chance alone
 * seldom names an outlier. `scratch` has room for `count`. */
Baseline compare_crowd(const Reading *readings, size_t count, size_t tests, double *scratch);
/* By the two spreads. */
Judgement compare_judge(Baseline baseline, Reading reading, Better better);
/* Two times, by the test of their samples. */
Judgement compare_times(double before, double after, const Shift *shift);
/* A series has changed as a whole if its sizes together are beyond chance, and most are beyond the
 * threshold. Those then take its verdict, if they had none alone. `tests` counts the series. */
void compare_series(const TimePair *pairs, Judgement *judgements, size_t count, size_t tests,
                    double threshold);
/* Two exact counts. */
Judgement compare_counts(double before, double after, Better better);

/* Whether it is worse by more than the threshold, a fraction, or has failed. */
bool judgement_exceeds(const Judgement *judgement, double threshold);
/* Makes it unclear, if it neither exceeds the threshold nor rules that out. Unless the threshold is
 * a gate's, this replaces only `same`. */
void judgement_doubt(Judgement *judgement, Better better, double threshold, bool gate);

#endif
