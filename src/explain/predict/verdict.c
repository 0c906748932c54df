#include "explain/predict/verdict.h"

#include "analysis/search/search.h"

_Static_assert((int)PLAN_MAX_CANDIDATES <= (int)STANDING_MAX_CANDIDATES, "a place for each");

void verdict_rank(Verdict *verdict) {
    const double least_to_state = 0.01, thousand = 1000, largest_lot = 1e12;
    const Plan *plan = verdict->plan;
    verdict->lot = 1;
    verdict->time = standing_find(plan->candidates, verdict->predictions, plan->count, GOAL_TIME);
    verdict->cost = standing_find(plan->candidates, verdict->predictions, plan->count, GOAL_COST);
    double cheapest = verdict->cost.scores[verdict->cost.order[0]].value;
    while (cheapest > 0 && cheapest * verdict->lot < least_to_state && verdict->lot < largest_lot)
        verdict->lot *= thousand;
}

Status verdict_reach(const Plan *plan, double n, Verdict *verdict, Error *error) {
    *verdict = (Verdict){.plan = plan, .n = n};
    for (size_t i = 0; i < plan->count; i++)
        TRY(candidate_predict(&plan->candidates[i], n, &verdict->predictions[i], error));
    verdict_rank(verdict);
    return STATUS_OK;
}

Status verdict_reach_largest(const Plan *plan, Verdict *verdict, Error *error) {
    size_t index = plan->sizes->count;
    do
        TRY(verdict_reach(plan, plan->sizes->values[--index], verdict, error));
    while (index > 0 && verdict->time.count == 0);
    return STATUS_OK;
}

Label verdict_lot(const Verdict *verdict) {
    Label label = {"a run"};
    if (verdict->lot > 1)
        string_format(label.text, sizeof label.text, "%s runs", count_format(verdict->lot).text);
    return label;
}

static const Standing *standing_of(const Verdict *verdict, Goal goal) {
    return goal == GOAL_COST ? &verdict->cost : &verdict->time;
}

static Label amount(const Verdict *verdict, Goal goal, double value) {
    return goal == GOAL_COST ? money_format(verdict->lot * value) : say_seconds(value);
}

static void add_score(const Verdict *verdict, Goal goal, size_t index, Text *text) {
    Score score = standing_of(verdict, goal)->scores[index];
    Basis basis = verdict->predictions[index].basis;
    text_printf(text, "%s%s", say_hedge(basis), amount(verdict, goal, score.value).text);
    if (basis != BASIS_BOUND)
        text_printf(text, " (90%%: %s to %s)", amount(verdict, goal, score.low).text,
                    amount(verdict, goal, score.high).text);
    if (goal == GOAL_COST)
        text_printf(text, " for %s", verdict_lot(verdict).text);
}

static void add_contenders(const Verdict *verdict, const Standing *standing, Text *text) {
    const size_t most_named = 4;
    size_t named = 0;
    for (size_t place = 0; place < standing->count && named < most_named; place++) {
        if (!standing->contends[standing->order[place]])
            continue;
        named++;
        text_printf(text, "%s%s",
                    named == 1                      ? ""
                    : named == standing->contenders ? " and "
                                                    : ", ",
                    verdict->plan->candidates[standing->order[place]].name);
    }
    if (named < standing->contenders)
        text_printf(text, " and %zu more", standing->contenders - named);
}

static void describe_open(const Verdict *verdict, Goal goal, Text *text) {
    const Standing *standing = standing_of(verdict, goal);
    const char *what = goal == GOAL_COST ? "cost" : "time";
    size_t best = standing->order[0];
    if (verdict->predictions[best].basis == BASIS_BOUND) {
        text_printf(text, "none can be ranked on %s, since the lowest, that of %s, is only a bound",
                    what, verdict->plan->candidates[best].name);
        return;
    }
    add_contenders(verdict, standing, text);
    text_printf(text, " are too close to call on %s, since ", what);
    if (standing->overlap)
        text_add(text, "their intervals overlap");
    else if (standing->cached)
        text_add(text, "not every profile describes its cache");
    else
        text_printf(text, "they are within %.0f%%", 100 * (SEARCH_TIE - 1));
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < verdict->plan->count; i++)
        if (standing->contends[i]) {
            low = fmin(low, standing->scores[i].low);
            high = fmax(high, standing->scores[i].high);
        }
    if (isfinite(high))
        text_printf(text, "; together they span %s to %s%s%s", amount(verdict, goal, low).text,
                    amount(verdict, goal, high).text, goal == GOAL_COST ? " for " : "",
                    goal == GOAL_COST ? verdict_lot(verdict).text : "");
}

void verdict_describe(const Verdict *verdict, Goal goal, Text *text) {
    const Standing *standing = standing_of(verdict, goal);
    size_t best = standing->order[0];
    bool some_unpriced = standing->count < verdict->time.count;
    if (standing->contenders > 1) {
        describe_open(verdict, goal, text);
    } else {
        text_printf(text, "%s ", verdict->plan->candidates[best].name);
        if (standing->count > 1)
            text_add(text, goal == GOAL_TIME ? "is fastest, at "
                           : some_unpriced   ? "is cheapest of those with a price, at "
                                             : "is cheapest, at ");
        else if (goal == GOAL_TIME)
            text_add(text,
                     verdict->plan->count > 1 ? "alone has the memory, and takes " : "takes ");
        else
            text_add(text, some_unpriced ? "alone has a price, and costs " : "costs ");
        add_score(verdict, goal, best, text);
    }
}

const char *verdict_cost_id(const Verdict *verdict) {
    const Standing *cost = &verdict->cost;
    if (cost->contenders <= 1)
        return cost->count > 1 ? "cheapest" : "cost";
    return verdict->predictions[cost->order[0]].basis == BASIS_BOUND ? "cost-unranked"
                                                                     : "cost-too-close";
}

void verdict_end_cost(const Verdict *verdict, Findings *findings) {
    size_t best = verdict->cost.order[0];
    Score score = verdict->cost.scores[best];
    verdict_describe(verdict, GOAL_COST, &findings->sentences);
    findings_more(findings, ".%s{subject:unsaid}%g{cost:unsaid}%g{low:unsaid}%g{high:unsaid}",
                  verdict->plan->candidates[best].name, score.value, score.low, score.high);
    findings_more(findings, "%g{lot:unsaid}%zu{contenders:unsaid}%d{overlap:unsaid}", verdict->lot,
                  verdict->cost.contenders, verdict->cost.overlap);
}

const char *verdict_winner(const Verdict *verdict, Goal goal) {
    const Standing *standing = standing_of(verdict, goal);
    size_t best = standing->order[0];
    return standing->count == 0                              ? "none fits"
           : standing->contenders == 1                       ? verdict->plan->candidates[best].name
           : verdict->predictions[best].basis == BASIS_BOUND ? "not known"
                                                             : "too close to call";
}

void verdict_recommend(const Verdict *verdict, Text *text) {
    const Standing *time = &verdict->time, *cost = &verdict->cost;
    bool fastest = time->contenders == 1, cheapest = cost->contenders == 1;
    if (fastest)
        text_printf(text, "choose %s for speed", verdict_winner(verdict, GOAL_TIME));
    else
        text_add(text, "none is surely the fastest");
    if (cost->count < 2)
        return;
    if (!cheapest)
        text_add(text, fastest ? "; none is surely the cheapest" : ", nor the cheapest");
    else if (!fastest)
        text_printf(text, "; choose %s for cost", verdict_winner(verdict, GOAL_COST));
    else if (time->order[0] == cost->order[0])
        text_add(text, ", and for cost too");
    else
        text_printf(text, ", or %s for cost", verdict_winner(verdict, GOAL_COST));
    if (cheapest && cost->count < time->count)
        text_add(text, ", among those with a price");
}

void verdict_add_score(Results *table, Score score, double times) {
    results_number(table, times * score.value);
    results_number(table, isinf(score.high) ? NAN : times * score.low);
    results_number(table, isinf(score.high) ? NAN : times * score.high);
}

static void add_cost_table(const Verdict *verdict, Answer *answer) {
    static const ResultColumn columns[] = {
        {NULL, "", SHOW_TEXT},      {NULL, "an hour", SHOW_MONEY},  {NULL, "runs", SHOW_COUNT},
        {NULL, "cost", SHOW_MONEY}, {NULL, "90% from", SHOW_MONEY}, {NULL, "to", SHOW_MONEY},
        {NULL, "basis", SHOW_TEXT}};
    Results *table = answer_add_table(answer, NULL, columns, COUNT_OF(columns));
    for (size_t place = 0; place < verdict->cost.count; place++) {
        size_t i = verdict->cost.order[place];
        results_text(table, verdict->plan->candidates[i].name);
        results_number(table, SECONDS_IN_HOUR * candidate_price(&verdict->plan->candidates[i]));
        results_number(table, verdict->lot);
        verdict_add_score(table, verdict->cost.scores[i], verdict->lot);
        results_text(table, basis_names[verdict->predictions[i].basis]);
    }
}

Status verdict_add_costs(const Plan *plan, Answer *answer, Error *error) {
    Verdict verdict;
    if (!answer->rows.priced)
        return STATUS_OK;
    TRY(verdict_reach_largest(plan, &verdict, error));
    if (verdict.cost.count == 0)
        return STATUS_OK;
    Findings *findings = &answer->rows.table.findings;
    findings_add(findings, FINDING_COMPARISON, verdict_cost_id(&verdict), "With %g{n:count} %s, ",
                 verdict.n, plan->candidates->scenario.model->noun);
    verdict_end_cost(&verdict, findings);
    if (verdict.cost.count > 1)
        add_cost_table(&verdict, answer);
    return STATUS_OK;
}
