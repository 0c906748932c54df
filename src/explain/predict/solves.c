#include "explain/predict/solves.h"

#include "analysis/search/search.h"
#include "analysis/solve/payoff.h"
#include "analysis/solve/whole.h"
#include "explain/predict/brief.h"
#include "explain/predict/chart.h"
#include "explain/predict/verdict.h"

#include <stdlib.h>
#include <string.h>

/* Changes of the winner are looked for up to this many times the largest size asked about. */
#define LOOK_AHEAD 16

/* The options at one size. Those that converge make a plan of their own, which is what is ranked.
 */
typedef struct {
    const Plan *all;
    double n;
    SolvePrediction options[PLAN_MAX_CANDIDATES];
    const SolvePrediction *timed[PLAN_MAX_CANDIDATES]; /* by the ranked plan's candidate */
    Candidate candidates[PLAN_MAX_CANDIDATES];
    Plan ranked;
    Verdict verdict;
} Choice;

static Status choose_at(const Plan *plan, double n, Choice *choice, Error *error) {
    choice->all = plan;
    choice->n = n;
    choice->ranked = *plan;
    choice->ranked.candidates = choice->candidates;
    choice->ranked.count = 0;
    choice->verdict = (Verdict){.plan = &choice->ranked, .n = n};
    for (size_t i = 0; i < plan->count; i++) {
        SolvePrediction *option = &choice->options[i];
        TRY(solve_predict(&plan->candidates[i], n, option, error));
        if (option->work.outcome != SOLVE_CONVERGED)
            continue;
        size_t place = choice->ranked.count++;
        choice->timed[place] = option;
        choice->candidates[place] = plan->candidates[i];
        choice->verdict.predictions[place] = option->prediction;
    }
    verdict_rank(&choice->verdict);
    return STATUS_OK;
}

/* Leaves the choice at the largest size at which some option has a time, or else the smallest. */
static Status add_rows(const Plan *plan, Choice *choice, PredictionRows *rows, Error *error) {
    double shown = plan->sizes->values[0];
    for (size_t size = 0; size < plan->sizes->count; size++) {
        TRY(choose_at(plan, plan->sizes->values[size], choice, error));
        if (choice->verdict.time.count > 0)
            shown = choice->n;
        for (size_t i = 0; i < plan->count; i++) {
            const SolvePrediction *option = &choice->options[i];
            if (option->work.outcome != SOLVE_CONVERGED) {
                prediction_rows_add_unsolved(rows, &plan->candidates[i], choice->n);
                continue;
            }
            prediction_rows_add_as(rows, &plan->candidates[i], &option->prediction,
                                   option->limiter);
            prediction_rows_end(rows, &option->prediction);
        }
    }
    return choose_at(plan, shown, choice, error);
}

static const char *precond_of(const Candidate *candidate) {
    return precond_names[candidate->solve->growth->kind];
}

static bool differ(const Plan *plan, bool in_model) {
    for (const Candidate *each = plan->candidates; each < plan->candidates + plan->count; each++)
        if (in_model ? each->scenario.model != plan->candidates->scenario.model
                     : strcmp(each->device, plan->candidates->device) != 0)
            return true;
    return false;
}

static void say_headline(const Choice *choice, Findings *findings) {
    const Verdict *verdict = &choice->verdict;
    const Candidate *first = choice->all->candidates;
    size_t best = verdict->time.order[0];
    const char *id = choice->ranked.count == 0      ? "no-solve"
                     : verdict->time.count == 0     ? "none-fits"
                     : choice->ranked.count == 1    ? "prediction"
                     : verdict->time.contenders > 1 ? "too-close"
                                                    : "fastest";
    findings_add(findings, FINDING_HEADLINE, id, "For ");
    if (first->solve->solves > 1)
        findings_more(findings, "%g{solves:count} solves", first->solve->solves);
    else
        findings_more(findings, "a solve");
    findings_more(findings, " of %g{n:count} unknowns to %g{tolerance}", choice->n,
                  first->solve->growth->tolerance);
    bool devices = differ(choice->all, false);
    findings_more(findings, "%s%s, ", devices || choice->ranked.count == 0 ? "" : " on ",
                  devices || choice->ranked.count == 0 ? "" : first->device);
    if (verdict->time.count == 0) {
        findings_more(findings, choice->ranked.count == 0 ? "no time can be given."
                                                          : "the memory is too small.");
        return;
    }
    const Candidate *winner = &choice->candidates[best];
    const Prediction *prediction = &verdict->predictions[best];
    if (choice->ranked.count == 1)
        findings_more(findings, "%s with %s takes %s%s", winner->scenario.model->name,
                      winner->solve->growth->kind == PRECOND_NONE ? "no preconditioner"
                                                                  : precond_of(winner),
                      say_hedged(prediction->total_seconds, prediction->basis).text,
                      plan_interval(INTERVAL_SOLVE, prediction, true).text);
    else
        verdict_describe(verdict, GOAL_TIME, &findings->sentences);
    findings_more(findings, ".%s{subject:unsaid}%s{precond:unsaid}%s{device:unsaid}", winner->name,
                  precond_of(winner), winner->device);
    plan_keep_time(findings, prediction, true);
    if (verdict->cost.count > 0) {
        findings_add(findings, FINDING_HEADLINE, verdict_cost_id(verdict), "%s",
                     choice->ranked.count == 1 ? "At that price, " : "");
        verdict_end_cost(verdict, findings);
    }
}

/* Whether no earlier option has the same trial solves. */
static bool is_first_of_growth(const Plan *plan, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (plan->candidates[i].solve->growth == plan->candidates[index].solve->growth)
            return false;
    return true;
}

/* A cause that stops every preconditioner of a solver, as the wrong kind of matrix does. */
static bool stops_all(const Choice *choice, size_t index) {
    const Plan *plan = choice->all;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->candidates[i].scenario.model == plan->candidates[index].scenario.model &&
            (choice->options[i].work.outcome != choice->options[index].work.outcome ||
             strcmp(choice->options[i].work.why, choice->options[index].work.why) != 0))
            return false;
    return true;
}

static void say_failures(const Choice *choice, Findings *findings) {
    static const char *const ids[SOLVE_OUTCOME_COUNT] = {
        [SOLVE_BREAKDOWN] = "breakdown",         [SOLVE_ZERO_PIVOT] = "zero-pivot",
        [SOLVE_STAGNATION] = "stagnation",       [SOLVE_UNSUITED] = "unsuited-matrix",
        [SOLVE_UNFINISHED] = "solve-unfinished", [SOLVE_UNAVAILABLE] = "precond-unavailable"};
    const Plan *plan = choice->all;
    for (size_t i = 0; i < plan->count; i++) {
        const Candidate *candidate = &plan->candidates[i];
        const SolveWork *work = &choice->options[i].work;
        bool all = stops_all(choice, i);
        if (work->outcome == SOLVE_CONVERGED || !is_first_of_growth(plan, i) ||
            (all && i > 0 && candidate[-1].scenario.model == candidate->scenario.model))
            continue;
        /* As headlines, since a warning that comes twice is told once. */
        findings_add(findings, FINDING_HEADLINE, ids[work->outcome], "%s{model}",
                     candidate->scenario.model->name);
        if (!all)
            findings_more(findings, " with %s%s{precond:unsaid}",
                          work->shape.kind == PRECOND_NONE ? "no preconditioner"
                                                           : precond_of(candidate),
                          precond_of(candidate));
        findings_more(findings, " %s: %s.",
                      work->outcome == SOLVE_UNFINISHED    ? "cannot be judged"
                      : work->outcome == SOLVE_UNAVAILABLE ? "was not tried"
                                                           : "fails",
                      work->why);
    }
}

static SolveTimes times_of(const SolvePrediction *option) {
    return (SolveTimes){option->setup.seconds, option->solve.seconds};
}

/* Who wins next as the solves grow in number; or else from how many the winner's set-up paid. */
static void say_payoff(const Choice *choice, Findings *findings) {
    const Standing *time = &choice->verdict.time;
    if (!verdict_is_ranked(&choice->verdict, GOAL_TIME))
        return;
    size_t winner = time->order[0], next = winner, former = winner;
    SolveTimes best = times_of(choice->timed[winner]);
    double soonest = INFINITY, latest = 0;
    for (size_t place = 1; place < time->count; place++) {
        size_t i = time->order[place];
        SolveTimes other = times_of(choice->timed[i]);
        if (choice->timed[i]->prediction.basis == BASIS_BOUND)
            continue;
        if (SEARCH_TIE * other.solve < best.solve && solves_to_pay(other, best) < soonest) {
            soonest = solves_to_pay(other, best);
            next = i;
        }
        if (other.setup < best.setup && solves_to_pay(best, other) > fmax(latest, 1) &&
            isfinite(solves_to_pay(best, other))) {
            latest = solves_to_pay(best, other);
            former = i;
        }
    }
    size_t pays = next != winner ? next : winner, against = next != winner ? winner : former;
    if (pays != against)
        findings_add(findings, FINDING_HEADLINE, "setup-pays",
                     "From about %g{solves:count} solves, %s{subject} repays its set-up and beats "
                     "%s{other}.",
                     number_round(next != winner ? soonest : latest, 2),
                     choice->candidates[pays].name, choice->candidates[against].name);
}

static Label say_change(const LeadChange *change) {
    return say_about(number_round(change->n, 2));
}

/* The short answer tells the nearest change on each side of its size. */
static void say_changes(const Choice *choice, const LeadChange *changes, size_t count,
                        Answer *answer) {
    static const ResultColumn columns[] = {{"n", "from n", SHOW_COUNT},
                                           {"faster", "faster", SHOW_TEXT},
                                           {"slower", "than", SHOW_TEXT},
                                           {"basis", NULL, SHOW_TEXT}};
    const Candidate *candidates = choice->all->candidates;
    Findings *findings = &answer->rows.table.findings;
    Results *table = answer_add_table(answer, "crossovers", columns, COUNT_OF(columns));
    table->shown = count > 0;
    /* With costs to tell as well, the table needs the room. */
    FindingRank rank = answer->rows.priced ? FINDING_COMPARISON : FINDING_HEADLINE;
    size_t above = 0;
    for (size_t i = 0; i < count; i++) {
        above += changes[i].n <= choice->n;
        results_number(table, changes[i].n);
        results_text(table, candidates[changes[i].faster].key);
        results_text(table, candidates[changes[i].slower].key);
        results_text(table, basis_names[changes[i].basis]);
    }
    if (above > 0) {
        const LeadChange *change = &changes[above - 1];
        findings_add(findings, rank, "wins-below", "%g{n:unsaid}", change->n);
        if (above > 1)
            findings_more(findings, "From about %s to ", say_change(change - 1).text);
        else
            findings_more(findings, "Below about ");
        findings_more(findings, "%s unknowns, %s{subject} is fastest.", say_change(change).text,
                      candidates[change->slower].name);
    }
    if (above < count) {
        const LeadChange *change = &changes[above];
        findings_add(findings, rank, "wins-above", "From about %s unknowns, %g{n:unsaid}",
                     say_change(change).text, change->n);
        if (change->drops_out)
            findings_more(findings, "%s{other} %s, and ", candidates[change->slower].name,
                          growth_at(candidates[change->slower].solve->growth, change->n).outcome ==
                                  SOLVE_CONVERGED
                              ? "does not fit"
                              : "has no time");
        findings_more(findings, "%s{subject} is fastest.", candidates[change->faster].name);
    }
}

/* Where the iterations and the set-up come from, and what was priced in place of what was asked. */
static void say_sources(const Choice *choice, bool searched, Findings *findings) {
    const SolveGrowth *first = choice->all->candidates->solve->growth;
    const Model *plain = NULL;
    double largest_tried = INFINITY;
    bool builds = false, shared = false;
    for (size_t i = 0; i < choice->ranked.count; i++) {
        const Solve *solve = choice->candidates[i].solve;
        if (searched || !choice->timed[i]->work.solved)
            largest_tried =
                fmin(largest_tried, solve->growth->trials[solve->growth->trial_count - 1].n);
        builds |= solve->growth->kind == PRECOND_AMG;
        shared |= solve->spread.ranks > 1;
        plain = plain ? plain : choice->timed[i]->cost.plain;
    }
    if (choice->ranked.count == 0)
        return;
    if (first->source == TRIALS_GENERATED)
        findings_add(findings, FINDING_WARNING, "generated-matrix",
                     "Iterations are for a generated diffusion problem; --matrix takes yours.");
    if (isfinite(largest_tried))
        findings_add(findings, first->source == TRIALS_PIECES ? FINDING_WARNING : FINDING_DETAIL,
                     "iterations-extended",
                     "Iterations are extended from %s of up to %g{largest:count} unknowns.",
                     first->source == TRIALS_PIECES ? "the matrix's pieces" : "solves",
                     largest_tried);
    if (builds)
        findings_add(findings, FINDING_WARNING, "setup-on-host",
                     "Multigrid's set-up is timed on one core of this machine%s.",
                     shared ? ", and divided by the ranks" : "");
    if (plain)
        findings_add(findings, FINDING_WARNING, "not-fused",
                     "Only Jacobi is fused; ILU and multigrid are priced with %s{model}.",
                     plain->name);
}

/* Only ILU's model has a version for a vendor's library. */
static void say_vendor(const Choice *choice, Findings *findings) {
    bool cycle = false;
    for (size_t i = 0; i < choice->ranked.count; i++) {
        const Candidate *candidate = &choice->candidates[i];
        cycle |=
            candidate->scenario.settings->vendor && candidate->solve->growth->kind == PRECOND_AMG;
    }
    if (cycle)
        findings_add(findings, FINDING_WARNING, "cycle-not-vendor",
                     "Multigrid is priced with perfmodel's kernels, not with a vendor's library.");
}

/* The fastest come first. Those without a time are in the sentences. */
static void add_brief(const Choice *choice, Answer *answer) {
    const Verdict *verdict = &choice->verdict;
    bool priced = answer->rows.priced, devices = differ(choice->all, false),
         models = differ(choice->all, true), ranks = answer->rows.ranked;
    answer->cost_heading = verdict->lot > 1 ? verdict_lot(verdict) : (Label){"cost"};
    const ResultColumn columns[] = {
        {NULL, devices ? "device" : NULL, SHOW_TEXT},
        {NULL, ranks ? "ranks" : NULL, SHOW_COUNT},
        {NULL, models ? "solver" : NULL, SHOW_TEXT},
        {NULL, "precond", SHOW_TEXT},
        {NULL, "set-up", SHOW_SECONDS},
        {NULL, "iterations", SHOW_COUNT},
        {NULL, "each", SHOW_SECONDS},
        {NULL, "total", SHOW_SECONDS},
        {NULL, priced ? answer->cost_heading.text : NULL, SHOW_MONEY},
        {NULL, priced || devices || models ? NULL : "range", SHOW_SECONDS},
        {NULL, priced || ranks ? NULL : "limiter", SHOW_TEXT}};
    Results *brief = &answer->brief;
    results_init_brief(brief, columns, COUNT_OF(columns));
    for (size_t place = 0; place < choice->ranked.count; place++) {
        size_t i = verdict_placed(verdict, place);
        const Candidate *candidate = &choice->candidates[i];
        const SolvePrediction *option = choice->timed[i];
        const Prediction *prediction = &option->prediction;
        Score time = verdict->time.scores[i];
        results_text(brief, candidate->solve->device);
        results_number(brief, candidate->solve->spread.ranks);
        results_text(brief, candidate->scenario.model->name);
        results_text(brief, precond_of(candidate));
        results_number(brief, prediction->fits ? option->setup.seconds : NAN);
        Label iterations;
        string_format(
            iterations.text, sizeof iterations.text, "%s%s", option->work.solved ? "" : "~",
            (option->work.solved ? count_format : plan_about)(option->work.iterations.value).text);
        results_text(brief, iterations.text);
        results_number(brief, prediction->fits ? prediction->seconds : NAN);
        brief_time(brief, prediction->fits ? time.value : INFINITY, prediction->basis);
        brief_cost(brief, candidate_price(candidate), verdict->lot * verdict->cost.scores[i].value,
                   prediction->basis);
        brief_interval(brief, NULL, time.low, time.high);
        results_text(brief, prediction->fits && !prediction_lacks_much(prediction) ? option->limiter
                                                                                   : "-");
    }
}

static void draw_bars(const Choice *choice, Chart *chart) {
    const Standing *time = &choice->verdict.time;
    for (size_t place = 0; place < time->count; place++) {
        size_t i = time->order[place];
        const SolvePrediction *option = choice->timed[i];
        plan_chart_start_bar(choice->candidates[i].name, option->prediction.basis,
                             option->setup.seconds, INK_ORANGE, "set-up", chart);
        chart_bar_part(chart, option->prediction.total_seconds - option->setup.seconds, INK_BLUE,
                       "iterations");
        chart_bar_interval(chart, time->scores[i].low, time->scores[i].high);
    }
}

static void draw_curves(const Plan *plan, double ends[2], const LeadChange *changes, size_t count,
                        Chart *chart) {
    Plan wide = *plan;
    wide.sizes = &(Sizes){.values = ends, .count = 2};
    plan_chart_curves(&wide, 0, true, chart);
    for (size_t i = 0; i < count; i++)
        chart_rule(chart, changes[i].n, "%s from %s", plan->candidates[changes[i].faster].name,
                   say_change(&changes[i]).text);
}

static Status answer_sizes(const Plan *plan, Choice *choice, Answer *answer, Error *error) {
    Findings *findings = &answer->rows.table.findings;
    prediction_rows_init(&answer->rows, plan->candidates, plan->count, NULL, 0);
    TRY(add_rows(plan, choice, &answer->rows, error));
    say_headline(choice, findings);
    say_failures(choice, findings);
    const SolveGrowth *growth = plan->candidates->solve->growth;
    double ends[] = {
        plan->sizes->values[0],
        fmin(LOOK_AHEAD * plan->sizes->values[plan->sizes->count - 1], SIZES_MAX_VALUE)};
    if (growth->trial_count > 0)
        ends[0] = fmin(ends[0], growth->trials->n);
    LeadChange changes[LEAD_MAX_CHANGES];
    size_t count = plan->size_fixed ? 0
                                    : solve_lead_changes(plan->candidates, plan->count, ends[0],
                                                         ends[1], changes);
    say_changes(choice, changes, count, answer);
    say_payoff(choice, findings);
    add_brief(choice, answer);
    if (answer->chart && plan->size_fixed)
        draw_bars(choice, answer->chart);
    else if (answer->chart)
        draw_curves(plan, ends, changes, count, answer->chart);
    return STATUS_OK;
}

/* Only those that converge at the plan's largest size take part. */
static Status answer_deadline(const Plan *plan, double deadline, Choice *choice, Answer *answer,
                              Error *error) {
    TRY(choose_at(plan, plan->sizes->values[plan->sizes->count - 1], choice, error));
    if (choice->ranked.count == 0)
        return answer_sizes(plan, choice, answer, error);
    TRY(plan_deadline(&choice->ranked, deadline, answer, error));
    say_failures(choice, &answer->rows.table.findings);
    return STATUS_OK;
}

Status plan_solves(const Plan *plan, double deadline, Answer *answer, Error *error) {
    Choice *choice = calloc(1, sizeof *choice);
    if (!choice)
        return FAIL_MEMORY(error);
    Status status = deadline > 0 ? answer_deadline(plan, deadline, choice, answer, error)
                                 : answer_sizes(plan, choice, answer, error);
    if (status == STATUS_OK) {
        say_vendor(choice, &answer->rows.table.findings);
        say_sources(choice, deadline > 0 && !plan->sizes_given, &answer->rows.table.findings);
    }
    const Solve *solve = plan->candidates->solve;
    if (answer->chart)
        chart_subtitle(answer->chart, "set-up and %s solve%s to a relative residual of %g",
                       count_format(solve->solves).text, solve->solves > 1 ? "s" : "",
                       solve->growth->tolerance);
    answer->of_solves = true;
    free(choice);
    return status;
}
