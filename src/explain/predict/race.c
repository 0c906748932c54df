/* Which is faster, and from what size? */
#include "analysis/search/race.h"
#include "analysis/search/lead.h"
#include "explain/predict/chart.h"
#include "explain/predict/stages.h"
#include "explain/predict/verdict.h"
#include "model/basis.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Candidate *fastest, *second;
    double seconds, second_seconds;
    Basis basis, second_basis;
    const Candidate *unranked; /* whose costs the fastest lacks, or NULL */
    bool by_cache;             /* or whose unknown cache could undo the lead */
    bool unsure;               /* the lead is within an estimate's doubt */
} Podium;

static void podium_offer(Podium *podium, const Candidate *candidate, double seconds, Basis basis) {
    if (seconds < podium->seconds) {
        *podium = (Podium){.fastest = candidate,
                           .second = podium->fastest,
                           .seconds = seconds,
                           .second_seconds = podium->seconds,
                           .basis = basis,
                           .second_basis = podium->basis};
    } else if (seconds < podium->second_seconds) {
        podium->second = candidate;
        podium->second_seconds = seconds;
        podium->second_basis = basis;
    }
}

static bool is_tie(const Podium *podium) {
    return podium->second_seconds <= SEARCH_TIE * podium->seconds;
}

static Label cell_of(double seconds, Basis basis) {
    Label label;
    string_format(label.text, sizeof label.text, "%s %s",
                  basis == BASIS_BOUND ? "at least" : "about", say_seconds(seconds).text);
    return label;
}

/* The side-by-side table is for people; the rows hold the same for programs. */
static Status add_size(const Plan *plan, double n, const Prediction *predictions, Answer *answer,
                       Results *side, Podium *podium, Error *error) {
    *podium = (Podium){.seconds = INFINITY, .second_seconds = INFINITY};
    results_number(side, n);
    for (size_t i = 0; i < plan->count; i++) {
        const Candidate *candidate = &plan->candidates[i];
        Prediction prediction = predictions[i];
        /* One that failed is made again, for its message. */
        if (prediction.n == 0)
            TRY(candidate_predict(candidate, n, &prediction, error));
        prediction_rows_add(&answer->rows, candidate, &prediction);
        double seconds = candidate_seconds(candidate, &prediction);
        prediction_rows_end(&answer->rows, &prediction);
        podium_offer(podium, candidate, seconds, prediction.basis);
        if (prediction.fits && prediction.basis >= BASIS_ESTIMATED)
            results_text(side, cell_of(seconds, prediction.basis).text);
        else if (prediction.fits)
            results_number(side, seconds);
        else
            results_text(side, "does not fit");
        if (answer->chart && plan->sizes->count == 1 && prediction.fits)
            plan_chart_bar(candidate->name,
                           candidate_is_job(candidate) ? &prediction.total_split
                                                       : &prediction.split,
                           prediction.basis, answer->chart);
    }
    for (size_t i = 0; i < plan->count && podium->fastest; i++) {
        const Lead lead = {podium->fastest, &plan->candidates[i],
                           &predictions[podium->fastest - plan->candidates], &predictions[i]};
        if (!predictions[i].fits || lead.slower == lead.faster)
            continue;
        bool unfair = prediction_lead_is_unfair(lead.ahead, lead.behind);
        if (unfair || lead_is_owed_to_cache(&lead)) {
            podium->unranked = lead.slower;
            podium->by_cache = !unfair;
        }
        podium->unsure |= lead.slower == podium->second && lead_is_unsure(&lead);
    }
    results_text(side, !podium->fastest   ? ""
                       : podium->unranked ? "not known"
                       : is_tie(podium)   ? "a tie"
                       : podium->unsure   ? "too close to call"
                                          : podium->fastest->name);
    results_number(side, podium->unranked ? NAN : podium->second_seconds / podium->seconds);
    return STATUS_OK;
}

/* A long sweep is predicted on all threads, a block of sizes at a time. */
static Status add_sizes(const Plan *plan, Answer *answer, Results *side, Podium *podium,
                        bool *any_winner, Error *error) {
    enum { BLOCK = 1024 };
    const Sizes *sizes = plan->sizes;
    Prediction *predictions = calloc(BLOCK * plan->count, sizeof *predictions);
    Status status = predictions ? STATUS_OK : FAIL_MEMORY(error);
    for (size_t first = 0; first < sizes->count && status == STATUS_OK; first += BLOCK) {
        size_t count = sizes->count - first < BLOCK ? sizes->count - first : BLOCK;
#pragma omp parallel for if (count == BLOCK)
        for (size_t i = 0; i < count * plan->count; i++) {
            Error ignored;
            if (candidate_predict(&plan->candidates[i % plan->count],
                                  sizes->values[first + i / plan->count], &predictions[i],
                                  &ignored) != STATUS_OK)
                predictions[i].n = 0;
        }
        for (size_t i = 0; i < count && status == STATUS_OK; i++) {
            status = add_size(plan, sizes->values[first + i], predictions + i * plan->count, answer,
                              side, podium, error);
            *any_winner |=
                podium->second && !podium->unranked && !podium->unsure && !is_tie(podium);
        }
    }
    free(predictions);
    return status;
}

static void say_podium(const Plan *plan, double n, const Podium *podium, Results *table) {
    const char *noun = plan->candidates->scenario.model->noun;
    Label time = say_hedged(podium->seconds, podium->basis);
    Basis weaker = podium->basis > podium->second_basis ? podium->basis : podium->second_basis;
    if (!podium->fastest)
        findings_add(&table->findings, FINDING_HEADLINE, "none-fits",
                     "With %g{n:count} %s, none fits in memory.", n, noun);
    else if (!podium->second)
        findings_add(&table->findings, FINDING_HEADLINE, "one-fits",
                     "With %g{n:count} %s, only %s{subject} fits in memory, and takes %s.", n, noun,
                     podium->fastest->name, time.text);
    else if (podium->by_cache)
        findings_add(&table->findings, FINDING_HEADLINE, "unranked-by-cache",
                     "With %g{n:count} %s, %s{subject} takes %s, and cannot be ranked: it leads "
                     "only by its cache, and the profile of %s{other} describes none.",
                     n, noun, podium->fastest->name, time.text, podium->unranked->name);
    else if (podium->unranked)
        findings_add(&table->findings, FINDING_HEADLINE, "unranked-by-bound",
                     "With %g{n:count} %s, %s{subject} takes %s, and cannot be ranked against "
                     "%s{other}, since a bound lacks a cost.",
                     n, noun, podium->fastest->name, time.text, podium->unranked->name);
    else if (is_tie(podium) && weaker == BASIS_BOUND)
        findings_add(&table->findings, FINDING_HEADLINE, "tie",
                     "With %g{n:count} %s, %s{subject} and %s{other} each take %s; the costs that "
                     "are known do not tell them apart.",
                     n, noun, podium->fastest->name, podium->second->name,
                     say_hedged(podium->seconds, weaker).text);
    else if (is_tie(podium))
        findings_add(&table->findings, FINDING_HEADLINE, "tie",
                     "With %g{n:count} %s, %s{subject} and %s{other} tie at %s.", n, noun,
                     podium->fastest->name, podium->second->name,
                     say_hedged(podium->seconds, weaker).text);
    else if (podium->unsure)
        findings_add(
            &table->findings, FINDING_HEADLINE, "too-close",
            "With %g{n:count} %s, %s{subject} takes %s and %s{other} %s%g{other_seconds:time}: too "
            "close to call, since an estimate's interval overlaps the other's.",
            n, noun, podium->fastest->name, time.text, podium->second->name,
            say_hedge(podium->second_basis), podium->second_seconds);
    else
        findings_add(&table->findings, FINDING_HEADLINE, "fastest",
                     "With %g{n:count} %s, %s{subject} takes %s, and is %s%.2f{speedup} times as "
                     "fast as %s{other}%s.",
                     n, noun, podium->fastest->name, time.text,
                     weaker == BASIS_BOUND && podium->basis != BASIS_BOUND ? "at least " : "",
                     podium->second_seconds / podium->seconds, podium->second->name,
                     podium->basis == BASIS_BOUND ? " by the costs that are known"
                     : weaker > podium->basis && weaker == BASIS_ESTIMATED ? " is estimated to be"
                                                                           : "");
    if (podium->fastest)
        findings_more(&table->findings, "%g{seconds:unsaid}%s{basis:unsaid}", podium->seconds,
                      basis_names[podium->basis]);
}

/* What a race between two candidates rests on. */
typedef struct {
    Basis basis;
    const Candidate *favoured; /* that leads at some size, but only as a bound; or NULL */
    const Runner *cached;      /* that leads at some size only by a cache; or NULL */
    bool sure, unsure; /* the lead is beyond an estimate's doubt at some size; or within it */
} Footing;

static Footing footing_of(const Course *course, const Runner *a, const Runner *b) {
    enum { STRIDE = 16 };
    Footing footing = {0};
    for (size_t i = 0; i < course->count; i += STRIDE) {
        Prediction times[2];
        Error ignored;
        if (isinf(a->seconds[i] + b->seconds[i]))
            continue;
        bool a_leads = a->seconds[i] < b->seconds[i];
        for (int side = 0; side < 2; side++) {
            candidate_predict((side == a_leads ? b : a)->candidate, course->sizes[i], &times[side],
                              &ignored);
            footing.basis = times[side].basis > footing.basis ? times[side].basis : footing.basis;
        }
        const Lead lead = {(a_leads ? a : b)->candidate, (a_leads ? b : a)->candidate, &times[0],
                           &times[1]};
        *(lead_is_unsure(&lead) ? &footing.unsure : &footing.sure) = true;
        if (lead_is_owed_to_cache(&lead))
            footing.cached = a_leads ? a : b;
        if (prediction_lead_is_unfair(&times[0], &times[1]))
            footing.favoured = (a_leads ? a : b)->candidate;
    }
    return footing;
}

static void say_race(const Race *race, Footing footing, const Candidate *a, const Candidate *b,
                     Results *table) {
    static const char *const hedges[BASIS_COUNT] = {"", "", ", by an estimate",
                                                    ", by the costs that are known"};
    const char *noun = a->scenario.model->noun,
               *hedge = footing.cached ? ", leaving out the cache that only one profile describes"
                                       : hedges[footing.basis];
    bool fft = a->scenario.model->pads || b->scenario.model->pads;
    if (!race->met)
        findings_add(&table->findings, FINDING_COMPARISON, "no-common-size",
                     "No size fits both %s{subject} and %s{other}.", a->name, b->name);
    else if (footing.favoured && race->count == 0)
        findings_add(
            &table->findings, FINDING_COMPARISON, "crossover-unknown",
            "No crossover with %s{other} can be found: the time of %s{subject} is only a bound.",
            (footing.favoured == a ? b : a)->name, footing.favoured->name);
    else if (!race->leader)
        findings_add(&table->findings, FINDING_COMPARISON, "level",
                     "%s{subject} and %s{other} never differ by more than %.0f%%%s.", a->name,
                     b->name, 100 * (SEARCH_TIE - 1), hedge);
    else if (race->count == 0 && footing.basis == BASIS_ESTIMATED && footing.unsure)
        findings_add(&table->findings, FINDING_COMPARISON, "lead-uncertain",
                     "%s{faster} leads %s{slower} by an estimate, but %s.",
                     race->leader->candidate->name, (race->leader->candidate == a ? b : a)->name,
                     footing.sure ? "at some sizes it is too close to call"
                                  : "at no size by more than their intervals");
    else if (race->count == 0)
        findings_add(&table->findings, FINDING_COMPARISON, "never-overtakes",
                     "%s{slower} never overtakes %s{faster}%s%s.",
                     (race->leader->candidate == a ? b : a)->name, race->leader->candidate->name,
                     fft ? " at a power of two" : "", hedge);
    for (size_t i = 0; i < race->count; i++) {
        const Crossover *crossover = &race->crossovers[i];
        findings_add(&table->findings, FINDING_COMPARISON, "overtakes",
                     "%s{faster} overtakes %s{slower} %s%s %s %s%s%s.%g{n:unsaid}",
                     crossover->faster->candidate->name, crossover->slower->candidate->name,
                     i > 0 ? "again " : "", fft ? "at" : "at about",
                     (fft ? count_format(crossover->n) : plan_about(crossover->n)).text, noun,
                     fft ? ", among powers of two" : "", footing.favoured ? ", or sooner" : hedge,
                     crossover->n);
    }
}

static void add_crossovers(const Race *race, Basis basis, Results *crossovers, Chart *chart) {
    for (size_t i = 0; i < race->count; i++) {
        const Crossover *crossover = &race->crossovers[i];
        results_number(crossovers, crossover->n);
        results_text(crossovers, crossover->faster->candidate->key);
        results_text(crossovers, crossover->slower->candidate->key);
        results_text(crossovers, basis_names[basis]);
        if (chart)
            chart_rule(chart, crossover->n, "%s from %s", crossover->faster->candidate->name,
                       plan_about(crossover->n).text);
    }
}

/* A bound can be overtaken, but cannot overtake. */
static void keep_fair_crossovers(Race *race) {
    size_t kept = 0;
    for (size_t i = 0; i < race->count; i++) {
        const Crossover *crossover = &race->crossovers[i];
        Prediction ahead, behind;
        Error ignored;
        if (candidate_predict(crossover->faster->candidate, crossover->to, &ahead, &ignored) ==
                STATUS_OK &&
            candidate_predict(crossover->slower->candidate, crossover->to, &behind, &ignored) ==
                STATUS_OK &&
            !prediction_lead_is_unfair(&ahead, &behind))
            race->crossovers[kept++] = *crossover;
    }
    race->count = kept;
}

/* Where a cache that only one side knows decides, they race without it. */
static void race_pair(const Course *course, const Runner *a, const Runner *b, Answer *answer,
                      Results *crossovers, Results *unranked, bool said, Chart *curves) {
    Footing footing = footing_of(course, a, b);
    Candidate pair[] = {*a->candidate, *b->candidate};
    Runner runners[] = {*a, *b};
    Machine cacheless;
    for (size_t side = 0; side < 2; side++) {
        runners[side].candidate = &pair[side];
        if (footing.cached != (side == 0 ? a : b))
            continue;
        cacheless = machine_without_cache(pair[side].scenario.machine);
        pair[side].scenario.machine = &cacheless;
        runner_time(&runners[side], course);
    }
    Race race;
    race_run(course, &runners[0], &runners[1], &race);
    keep_fair_crossovers(&race);
    if (footing.favoured) {
        size_t side = footing.favoured == b->candidate;
        footing.favoured = &pair[side];
        results_text(unranked, pair[side].key);
        results_text(unranked, pair[1 - side].key);
    }
    /* The chart's curves have the cache, and cross elsewhere. */
    add_crossovers(&race, footing.basis, crossovers, said && !footing.cached ? curves : NULL);
    if (said)
        say_race(&race, footing, &pair[0], &pair[1], &answer->rows.table);
}

/* Every pair is in the list. With many candidates, only the first one's pairs get a sentence. */
static Status run_races(const Plan *plan, Answer *answer, Results *crossovers, Error *error) {
    const size_t few = 3;
    Runner *runners = calloc(plan->count, sizeof *runners);
    if (!runners)
        return FAIL_MEMORY(error);
    static const ResultColumn pair[] = {{"lacking", NULL, SHOW_TEXT}, {"against", NULL, SHOW_TEXT}};
    Results *unranked = answer_add_table(answer, "unranked", pair, COUNT_OF(pair));
    unranked->shown = false;
    Course course;
    course_of_all_sizes(&course);
    for (size_t i = 0; i < plan->count; i++) {
        runners[i].candidate = &plan->candidates[i];
        runner_time(&runners[i], &course);
    }
    Chart *curves = plan->sizes->count > 1 ? answer->chart : NULL;
    for (size_t a = 0; a < plan->count; a++)
        for (size_t b = a + 1; b < plan->count; b++)
            race_pair(&course, &runners[a], &runners[b], answer, crossovers, unranked,
                      a == 0 || plan->count <= few, curves);
    crossovers->shown = plan->count > few;
    free(runners);
    return STATUS_OK;
}

static Results *add_side_by_side(const Plan *plan, Answer *answer) {
    ResultColumn columns[PLAN_MAX_CANDIDATES + 3] = {{NULL, "n", SHOW_COUNT}};
    size_t count = 1;
    for (size_t i = 0; i < plan->count; i++)
        columns[count++] = (ResultColumn){NULL, plan->candidates[i].name, SHOW_SECONDS};
    columns[count++] = (ResultColumn){NULL, "fastest", SHOW_TEXT};
    columns[count++] = (ResultColumn){NULL, "by", SHOW_FACTOR};
    return answer_add_table(answer, NULL, columns, count);
}

Status plan_race(const Plan *plan, Answer *answer, Error *error) {
    static const ResultColumn crossover_columns[] = {{"n", "from n", SHOW_COUNT},
                                                     {"faster", "faster", SHOW_TEXT},
                                                     {"slower", "than", SHOW_TEXT},
                                                     {"basis", "basis", SHOW_TEXT}};
    Results *table = &answer->rows.table;
    const Sizes *sizes = plan->sizes;
    const Settings *settings = plan->candidates->scenario.settings;
    bool job = candidate_is_job(plan->candidates);
    prediction_rows_init(&answer->rows, plan->candidates, plan->count, NULL, 0);
    table->shown = false;
    Results *side = add_side_by_side(plan, answer);
    Results *crossovers =
        answer_add_table(answer, "crossovers", crossover_columns, COUNT_OF(crossover_columns));
    Podium podium = {0};
    bool any_winner = false;
    TRY(add_sizes(plan, answer, side, &podium, &any_winner, error));
    if (answer->chart && sizes->count > 1)
        plan_chart_curves(plan, 0, job, answer->chart);
    else if (answer->chart)
        plan_chart_subtitle(plan, answer->chart);
    if (sizes->count == 1 || plan->count > 2 || plan->size_fixed ||
        (!any_winner && (podium.unsure || podium.unranked)))
        say_podium(plan, sizes->values[sizes->count - 1], &podium, table);
    if (!plan->size_fixed)
        TRY(run_races(plan, answer, crossovers, error));
    if (sizes->count == 1)
        TRY(stages_add(plan, sizes->values[0], answer, NULL, error));
    if (settings->repeat > 1 || settings->transfers)
        findings_add(&table->findings, FINDING_DETAIL, "whole-job",
                     "Times are for the whole job: repeat=%.0f{repeat}, transfers=%d{transfers}.",
                     settings->repeat, settings->transfers);
    return verdict_add_costs(plan, answer, error);
}
