/* What would help? */
#include "explain/predict/chart.h"

#include "model/basis.h"

#include <math.h>
#include <string.h>

/* A smaller change of a time is within the wiggles of a measured curve. */
#define NOTICEABLE 0.02

typedef struct {
    const Candidate *candidate;
    Prediction prediction;
    double speedup;
    bool unranked; /* it or the baseline is a bound, so that they cannot be compared */
    char name[WHAT_IF_SIZE];
} Outcome;

/* One size. The baseline is first. */
typedef struct {
    Outcome outcomes[1 + PLAN_MAX_VARIANTS];
    size_t count;
} Outcomes;

static void judge(const Outcome *before, const Variant *variant, Outcome *after) {
    const Prediction *old = &before->prediction, *changed = &after->prediction;
    after->speedup = variant_speedup(variant, changed, before->candidate, old);
    after->unranked = old->fits && changed->fits && isnan(after->speedup);
}

static Status try_variants(const Candidate *baseline, const Variant *variants, size_t count,
                           double n, Outcomes *tried, Error *error) {
    Outcome *before = tried->outcomes;
    *before = (Outcome){.candidate = baseline, .name = "baseline"};
    TRY(candidate_predict(baseline, n, &before->prediction, error));
    before->speedup = before->prediction.fits ? 1 : NAN;
    tried->count = 1 + count;
    for (size_t i = 0; i < count; i++) {
        const Variant *variant = &variants[i];
        Outcome *after = &tried->outcomes[1 + i];
        after->candidate = &variant->candidate;
        Status status = variant_predict(variant, n, &after->prediction, error);
        if (status != STATUS_OK) {
            error_prefix(error, "with %s", variant->name);
            return status;
        }
        judge(before, variant, after);
        if (variant->fastest_length && !strchr(variant->name, ','))
            string_format(after->name, sizeof after->name, "n=%.0f", after->prediction.n);
        else
            string_copy(after->name, sizeof after->name, variant->name);
    }
    return STATUS_OK;
}

/* If the baseline does not fit, a change that makes it fit is the best there can be. */
static double gain(const Outcome *outcome) {
    if (outcome->unranked)
        return -1;
    return isnan(outcome->speedup) ? (outcome->prediction.fits ? INFINITY : 0) : outcome->speedup;
}

static void rank(Outcomes *tried) {
    for (size_t i = 2; i < tried->count; i++) {
        Outcome moved = tried->outcomes[i];
        size_t place = i;
        for (; place > 1 && gain(&tried->outcomes[place - 1]) < gain(&moved); place--)
            tried->outcomes[place] = tried->outcomes[place - 1];
        tried->outcomes[place] = moved;
    }
}

static bool any_job(const Outcomes *tried) {
    for (size_t i = 0; i < tried->count; i++)
        if (candidate_is_job(tried->outcomes[i].candidate))
            return true;
    return false;
}

static void say_best(const Candidate *baseline, const Outcomes *ranked, Results *table) {
    const Outcome *before = ranked->outcomes, *best = before + 1;
    const Model *model = baseline->scenario.model;
    bool job = candidate_is_job(baseline) || candidate_is_job(best->candidate);
    Label from = say_hedged(job ? before->prediction.total_seconds : before->prediction.seconds,
                            before->prediction.basis);
    Label to = say_hedged(job ? best->prediction.total_seconds : best->prediction.seconds,
                          best->prediction.basis);
    const char *known =
        before->prediction.basis == BASIS_BOUND ? " in the costs that are known" : "";
    char subject[512];
    string_format(subject, sizeof subject, "%s with %s %s on %s", model->name,
                  count_format(before->prediction.n).text, model->noun, baseline->device);
    if (!before->prediction.fits && best->prediction.fits)
        findings_add(&table->findings, FINDING_HEADLINE, "change-fits",
                     "%s does not fit, but would with %s{change}, and take %s.", subject,
                     best->name, to.text);
    else if (!best->prediction.fits)
        findings_add(&table->findings, FINDING_HEADLINE, "no-change-fits",
                     "%s does not fit after %s.", subject,
                     ranked->count > 2 ? "any of these changes" : best->name);
    else if (best->unranked && before->prediction.basis == BASIS_BOUND && ranked->count > 2)
        findings_add(&table->findings, FINDING_HEADLINE, "best-change-unknown",
                     "What helps %s most is not known: it takes %s, and the profile lacks a cost "
                     "that may be most of its time.",
                     subject, from.text);
    else if (best->unranked)
        findings_add(&table->findings, FINDING_HEADLINE, "change-unranked",
                     "With %s{change}, %s takes %s; without, %s. A bound lacks a cost, so the two "
                     "cannot be compared.",
                     best->name, subject, to.text, from.text);
    else if (best->speedup > 1 + NOTICEABLE)
        findings_add(&table->findings, FINDING_HEADLINE, "change-helps",
                     "%s{change} %s %s %.2f{speedup} times as fast%s: %s, down from %s.",
                     best->name, ranked->count > 2 ? "helps most, and makes" : "makes", subject,
                     best->speedup, known, to.text, from.text);
    else if (ranked->count == 2 && best->speedup < 1 - NOTICEABLE)
        findings_add(&table->findings, FINDING_HEADLINE, "change-hurts",
                     "%s{change} makes %s take %.2f{slowdown} times as long%s: %s, up from %s.",
                     best->name, subject, 1 / best->speedup, known, to.text, from.text);
    else
        findings_add(&table->findings, FINDING_HEADLINE, "no-change-helps",
                     "%s %s %s%s: it takes %s, limited by %s{limiter}%s.",
                     ranked->count == 2 ? best->name
                     : ranked->outcomes[ranked->count - 1].unranked
                         ? "No change that can be predicted"
                         : "None of these changes",
                     ranked->count > 2 ? "helps" : "does not help", subject, known, from.text,
                     cause_names[before->prediction.limiter], plan_of_known(&before->prediction));
    plan_keep_time(&table->findings, &best->prediction, job);
    findings_more(&table->findings, "%s{subject:unsaid}%g{n:unsaid}%g{baseline_seconds:unsaid}",
                  baseline->device, before->prediction.n,
                  job ? before->prediction.total_seconds : before->prediction.seconds);
}

/* A change that does nothing at this size may do something at another, or be misunderstood. */
static void say_elsewhere(const Candidate *baseline, const Variant *variant, const Outcome *here,
                          Results *table) {
    const Profile *profile = baseline->scenario.machine->profile;
    if (profile_value(&variant->profile, METRIC_UNITS) != profile_value(profile, METRIC_UNITS))
        findings_add(
            &table->findings, FINDING_DETAIL, "units-only-spread",
            "units only spreads the work: for a larger chip, change bandwidth and the flops too.");
    if (!(fabs(here->speedup - 1) <= NOTICEABLE))
        return;
    double best = 1 + NOTICEABLE, at = 0;
    for (int power = 0; power <= ilogb(SIZES_MAX_VALUE); power++) {
        Outcomes tried;
        Error ignored;
        if (try_variants(baseline, variant, 1, exp2(power), &tried, &ignored) == STATUS_OK &&
            tried.outcomes[1].speedup > best) {
            best = tried.outcomes[1].speedup;
            at = exp2(power);
        }
    }
    if (at > 0)
        findings_add(
            &table->findings, FINDING_DETAIL, "helps-elsewhere",
            "Among powers of two it helps most at n = %g{n:count}: %.2f{speedup} times as fast.",
            at, best);
    else
        findings_add(&table->findings, FINDING_DETAIL, "helps-nowhere",
                     "Nor is it faster at any power of two that fits.");
}

/* For people: a line for each change at one size. */
static void add_list(const Outcomes *tried, Answer *answer) {
    bool job = any_job(tried);
    Basis basis = tried->outcomes->prediction.basis;
    const ResultColumn columns[] = {
        {NULL, "what if", SHOW_TEXT},
        {NULL,
         basis >= BASIS_ESTIMATED ? say_basis(basis, false)
         : job                    ? "whole job"
                                  : "time",
         SHOW_SECONDS},
        {NULL, "speed-up", SHOW_FACTOR},
        {NULL,
         prediction_lacks_much(&tried->outcomes->prediction) ? PREDICTION_KNOWN_LIMITER : "limiter",
         SHOW_TEXT}};
    Results *table = answer_add_table(answer, NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < tried->count; i++) {
        const Outcome *outcome = &tried->outcomes[i];
        const Prediction *prediction = &outcome->prediction;
        const Split *split = job ? &prediction->total_split : &prediction->split;
        bool lacks_more = prediction->basis == BASIS_BOUND && basis != BASIS_BOUND;
        results_text(table, outcome->name);
        results_number(table, prediction->fits ? split_total(split) : NAN);
        results_number(table, outcome->speedup);
        results_text(table, !prediction->fits ? "does not fit"
                            : lacks_more      ? "a missing figure"
                                              : cause_names[prediction->limiter]);
        if (answer->chart && prediction->fits)
            plan_chart_bar(outcome->name, split, prediction->basis, answer->chart);
    }
}

/* For people: a line for each size, with each change's speed-up. */
static Results *add_grid(const Variant *variants, size_t count, Answer *answer) {
    ResultColumn columns[2 + PLAN_MAX_VARIANTS] = {{NULL, "n", SHOW_COUNT},
                                                   {NULL, "baseline", SHOW_SECONDS}};
    for (size_t i = 0; i < count; i++)
        columns[2 + i] = (ResultColumn){NULL, variants[i].name, SHOW_FACTOR};
    return answer_add_table(answer, NULL, columns, 2 + count);
}

static void add_grid_row(Results *grid, const Outcomes *tried) {
    const Outcome *before = tried->outcomes;
    results_number(grid, before->prediction.n);
    if (before->prediction.fits)
        results_number(grid, candidate_seconds(before->candidate, &before->prediction));
    else
        results_text(grid, "does not fit");
    for (size_t i = 1; i < tried->count; i++)
        results_number(grid, tried->outcomes[i].speedup);
}

static void draw_curves(const Plan *plan, const Variant *variants, size_t count, bool job,
                        Chart *chart) {
    Candidate drawn[1 + PLAN_MAX_VARIANTS] = {*plan->candidates};
    Plan all = *plan;
    all.candidates = drawn;
    drawn->name = "baseline";
    /* Another size is another place on the same curve. */
    for (size_t i = 0; i < count; i++)
        if (variants[i].size_factor == 1 && !variants[i].fastest_length)
            drawn[all.count++] = variants[i].candidate;
    plan_chart_curves(&all, 0, job, chart);
}

Status plan_what_if(const Plan *plan, const Variant *variants, size_t count, bool ranked,
                    Answer *answer, Error *error) {
    static const ResultColumn extra[] = {{"what_if", NULL, SHOW_TEXT},
                                         {"speedup", NULL, SHOW_FACTOR}};
    Results *table = &answer->rows.table;
    prediction_rows_init(&answer->rows, plan->candidates, 1, extra, COUNT_OF(extra));
    table->shown = false;
    Results *grid = plan->sizes->count > 1 ? add_grid(variants, count, answer) : NULL;
    Outcomes tried = {0};
    for (size_t size = 0; size < plan->sizes->count; size++) {
        TRY(try_variants(plan->candidates, variants, count, plan->sizes->values[size], &tried,
                         error));
        if (grid)
            add_grid_row(grid, &tried);
        if (ranked)
            rank(&tried);
        for (size_t i = 0; i < tried.count; i++) {
            const Outcome *outcome = &tried.outcomes[i];
            prediction_rows_add(&answer->rows, outcome->candidate, &outcome->prediction);
            results_text(table, outcome->name);
            results_number(table, outcome->speedup);
            prediction_rows_end(&answer->rows, &outcome->prediction);
        }
    }
    if (!grid)
        add_list(&tried, answer);
    if (answer->chart && grid)
        draw_curves(plan, variants, count, any_job(&tried), answer->chart);
    else if (answer->chart)
        plan_chart_subtitle(plan, answer->chart);
    rank(&tried);
    say_best(plan->candidates, &tried, table);
    for (size_t i = 0; i < count; i++)
        answer->converge_apart |=
            candidates_converge_apart(plan->candidates, &variants[i].candidate);
    if (count == 1)
        say_elsewhere(plan->candidates, variants, &tried.outcomes[1], table);
    return STATUS_OK;
}
