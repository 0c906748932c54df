/* Competing explanations of a series. Each is a function and a row in planner.c: it says whether it
 * applies and fits itself, and the planner scores them all. One may plan parts of the series. */
#ifndef PERFMODEL_ANALYSIS_DIAGNOSIS_EXPLANATION_H
#define PERFMODEL_ANALYSIS_DIAGNOSIS_EXPLANATION_H

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/score.h"

/* The sizes whose membership of a class is `member`. */
typedef struct {
    int rank; /* of the class in classes.c, from 1; 0 for no sizes */
    bool member;
} ClassSide;

/* The points to explain: from `first` to before `end`, but for those `apart`. */
typedef struct {
    const Diagnosis *diagnosis;
    size_t first, end;
    ClassSide apart;
    bool quick;
} Subseries;

typedef struct {
    enum { TREND_NONE, TREND_FIT, TREND_LAW } kind;
    Work work; /* of the fit */
    Fit fit;
    PowerLaw law;
} Trend;

typedef struct {
    SeriesShape shape;
    Trend trend, later; /* `later` holds from `turn` on, if that is not 0 */
    size_t turn;
    ClassSide apart;
    double contrast;     /* the log of the times of those apart over their neighbours' */
    double terms, price; /* as misfit_score takes them */
    Posterior score;
} Explanation;

typedef struct {
    Explanation best, rival; /* the rival is the best of another shape; its score may be INFINITY */
    Explanation plain;       /* the best by one fit, which has no trend if none applies */
} Contest;

/* Scores every explanation that applies. With none, the best has no trend. */
Contest planner_explain(const Subseries *part);
/* Gives the diagnosis the best one's shape, trend and flags, and names a rival that is close. */
void planner_adopt(const Contest *contest, Diagnosis *diagnosis);
/* The log of a point's time over what an explanation expects; NaN if it expects nothing. */
double planner_error(const Diagnosis *diagnosis, const Explanation *explanation, size_t index);

/* The explanations. Each gets one that is zeroed, and returns false if it does not apply. */
bool trend_of_likely_work(const Subseries *part, Explanation *explanation);
bool trend_of_other_work(const Subseries *part, Explanation *explanation);
bool trend_of_power(const Subseries *part, Explanation *explanation);
bool class_explain(const Subseries *part, Explanation *explanation);
bool paths_explain_drop(const Subseries *part, Explanation *explanation);
bool paths_explain_shelf(const Subseries *part, Explanation *explanation);
bool paths_explain_step(const Subseries *part, Explanation *explanation);

/* What a winner writes into the diagnosis. */
void class_adopt(const Explanation *explanation, Diagnosis *diagnosis);
void paths_adopt_drop(const Explanation *explanation, Diagnosis *diagnosis);
void paths_adopt_shelf(const Explanation *explanation, Diagnosis *diagnosis);

/* NaN if there is no trend. */
double trend_time(const Trend *trend, const Point *point);
/* Whether the series has a prediction, and keeps to it. */
bool trend_is_predicted(const Diagnosis *diagnosis);
bool class_holds(ClassSide side, const Point *point);
/* What the sizes across the class's edge suggest for a point; NaN if none is near. */
double class_suggested(const Diagnosis *diagnosis, int rank, size_t index);

#endif
