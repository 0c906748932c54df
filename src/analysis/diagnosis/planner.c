#include "analysis/diagnosis/explanation.h"

#include "base/stats.h"

#include <math.h>

static const struct {
    SeriesShape shape;
    bool (*explain)(const Subseries *part, Explanation *explanation);
    void (*adopt)(const Explanation *explanation, Diagnosis *diagnosis);
    bool splits; /* it plans parts of the series, which are not split again */
} rows[] = {
    {SHAPE_USUAL, trend_of_likely_work, NULL, false},
    {SHAPE_USUAL, trend_of_other_work, NULL, false},
    {SHAPE_POWER_LAW, trend_of_power, NULL, false},
    {SHAPE_CLASS, class_explain, class_adopt, true},
    {SHAPE_DROP, paths_explain_drop, paths_adopt_drop, true},
    {SHAPE_SHELF, paths_explain_shelf, paths_adopt_shelf, true},
    {SHAPE_USUAL, paths_explain_step, NULL, true},
};

double planner_error(const Diagnosis *diagnosis, const Explanation *explanation, size_t index) {
    const Point *point = &diagnosis->points[index];
    if (class_holds(explanation->apart, point))
        return log(point->measured / class_suggested(diagnosis, explanation->apart.rank, index)) -
               explanation->contrast;
    bool later = explanation->turn > 0 && index >= explanation->turn;
    return log(point->measured /
               trend_time(later ? &explanation->later : &explanation->trend, point));
}

static void score(const Subseries *part, Explanation *explanation) {
    const Diagnosis *diagnosis = part->diagnosis;
    size_t stride = 1 + diagnosis->count / MOST_SCORED;
    Misfit misfit = misfit_start(diagnosis->count / stride);
    for (size_t i = part->first; i < part->end; i += stride) {
        const Point *point = &diagnosis->points[i];
        if (class_holds(part->apart, point) || point_has_cause(point))
            continue;
        /* Members differ in contrast, but a class keeps three deviations from none. */
        double spread = class_holds(explanation->apart, point) ? explanation->contrast / 3 : 0;
        misfit_add(&misfit, planner_error(diagnosis, explanation, i),
                   hypot(spread, point->rounded));
    }
    explanation->score = misfit_score(&misfit, explanation->terms, explanation->price);
}

Contest planner_explain(const Subseries *part) {
    bool whole = part->end - part->first == part->diagnosis->count && !part->apart.rank;
    Contest contest = {
        .best.score.nats = INFINITY, .rival.score.nats = INFINITY, .plain.score.nats = INFINITY};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Explanation next = {0};
        if ((rows[i].splits && !whole) || !rows[i].explain(part, &next))
            continue;
        /* Of two readings of one turn, the earlier row's is the more specific. */
        if (next.turn > 0 && next.turn == contest.best.turn)
            continue;
        next.shape = rows[i].shape;
        score(part, &next);
        if (next.shape == SHAPE_USUAL && next.turn == 0 &&
            next.score.nats < contest.plain.score.nats)
            contest.plain = next;
        if (next.score.nats < contest.best.score.nats) {
            if (next.shape != contest.best.shape)
                contest.rival = contest.best;
            contest.best = next;
        } else if (next.shape != contest.best.shape && next.score.nats < contest.rival.score.nats) {
            contest.rival = next;
        }
    }
    if (isinf(contest.best.score.nats))
        score(part, &contest.best);
    return contest;
}

void planner_adopt(const Contest *contest, Diagnosis *diagnosis) {
    const Explanation *best = &contest->best, *rival = &contest->rival;
    /* A law's price is for how often caches imitate one, which these sizes say nothing of. So it is
     * a rival if it is within a 90% likelihood interval without that. */
    double margin =
        rival->shape == SHAPE_POWER_LAW ? rival->price + STATS_Z90 * STATS_Z90 / 2 : SCORE_STRONG;
    bool close = rival->score.nats < best->score.nats + margin;
    diagnosis->shape = best->shape;
    diagnosis->rival = close ? rival->shape : best->shape;
    diagnosis->turn = best->turn;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].shape == best->shape && rows[i].adopt)
            rows[i].adopt(best, diagnosis);
    if (diagnosis_has_two_paths(diagnosis))
        return;
    const Trend *trend = best->shape == SHAPE_USUAL ? &contest->plain.trend : &best->trend;
    diagnosis->fitted = trend->kind == TREND_FIT;
    diagnosis->fit = trend->fit;
    diagnosis->fit_work = trend->work;
    diagnosis->follows_law = trend->kind == TREND_LAW;
    diagnosis->power_law = diagnosis->follows_law ? trend->law : rival->trend.law;
}
