/* What would help? */
#include "explain/predict/changes.h"

#include "explain/predict/brief.h"
#include "explain/predict/chart.h"
#include "model/basis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller change of a time is within the wiggles of a measured curve. */
#define NOTICEABLE 0.02

typedef struct {
    const Candidate *candidate;
    Prediction prediction;
    const char *limiter, *told; /* for programs, and for people */
    double network, efficiency; /* on several ranks */
    double speedup;
    bool unranked; /* it or the baseline is a bound, so that they cannot be compared */
    char name[WHAT_IF_SIZE];
} Outcome;

/* One size, on so many ranks if there is a question of them. The baseline is first. */
typedef struct {
    const RanksQuestion *question;
    double ranks;
    Outcome outcomes[1 + PLAN_MAX_VARIANTS];
    size_t count;
} Outcomes;

static Status add_outcome(Outcomes *tried, const Candidate *candidate, const char *name, double n,
                          Error *error) {
    Outcome *outcome = &tried->outcomes[tried->count++];
    RanksOutcome spread = {0};
    *outcome = (Outcome){.candidate = candidate};
    TRY(tried->question ? ranks_predict(tried->question, candidate, n, tried->ranks, &spread,
                                        &outcome->efficiency, error)
                        : candidate_predict(candidate, n, &spread.result.prediction, error));
    outcome->prediction = spread.result.prediction;
    outcome->limiter = tried->question ? spread.limiter : cause_names[outcome->prediction.limiter];
    outcome->told = limiter_told_as(&candidate->scenario, &outcome->prediction, outcome->limiter);
    outcome->network = outcome->prediction.fits ? spread.result.network.seconds : NAN;
    if (strcmp(name, WHAT_IF_PADDING) == 0)
        string_format(outcome->name, sizeof outcome->name, "n=%.0f", n);
    else
        string_copy(outcome->name, sizeof outcome->name, name);
    return STATUS_OK;
}

static Status try_variants(const Candidate *baseline, const Changes *changes, double n,
                           Outcomes *tried, Error *error) {
    const Prediction *before = &tried->outcomes->prediction;
    tried->count = 0;
    TRY(add_outcome(tried, baseline, "baseline", n, error));
    tried->outcomes->speedup = before->fits ? 1 : NAN;
    for (size_t i = 0; i < changes->count; i++) {
        const Variant *variant = &changes->variants[i];
        Outcome *after = &tried->outcomes[1 + i];
        Status status =
            add_outcome(tried, &variant->candidate, variant->name, variant_size(variant, n), error);
        TRY(BLAME(status, error, "with %s", variant->name));
        after->speedup = variant_speedup(variant, &after->prediction, baseline, before);
        after->unranked = before->fits && after->prediction.fits && isnan(after->speedup);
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
    string_format(subject, sizeof subject, "%s with %s %s on %s%s%s", model->name,
                  count_format(before->prediction.n).text, model->noun,
                  ranked->question ? say_ranks(ranked->ranks).text : "",
                  ranked->question ? " of " : "", baseline->device);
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
                     before->told, plan_of_known(&before->prediction));
    plan_keep_time(&table->findings, &best->prediction, job);
    findings_more(&table->findings, "%s{subject:unsaid}%g{n:unsaid}%g{baseline_seconds:unsaid}",
                  baseline->device, before->prediction.n,
                  job ? before->prediction.total_seconds : before->prediction.seconds);
    if (ranked->question)
        findings_figure(&table->findings, "ranks", ranked->ranks);
    findings_move(&table->findings, 0);
}

/* A change that does nothing at this size may do something at another, or be misunderstood. */
static void say_elsewhere(const Candidate *baseline, const Changes *one, const Outcomes *here,
                          Results *table) {
    const Profile *profile = baseline->scenario.machine->profile;
    if (profile_value(&one->variants->profile, METRIC_UNITS) !=
        profile_value(profile, METRIC_UNITS))
        findings_add(
            &table->findings, FINDING_COMPARISON, "units-only-spread",
            "units only spreads the work: for a larger chip, change bandwidth and the flops too.");
    if (here->question || !(fabs(here->outcomes[1].speedup - 1) <= NOTICEABLE))
        return;
    double best = 1 + NOTICEABLE, at = 0;
    for (int power = 0; power <= ilogb(SIZES_MAX_VALUE); power++) {
        Outcomes tried = {0};
        if (try_variants(baseline, one, exp2(power), &tried, &(Error){0}) == STATUS_OK &&
            tried.outcomes[1].speedup > best) {
            best = tried.outcomes[1].speedup;
            at = exp2(power);
        }
    }
    if (at > 0)
        findings_add(
            &table->findings, FINDING_COMPARISON, "helps-elsewhere",
            "Among powers of two it helps most at n = %g{n:count}: %.2f{speedup} times as fast.",
            at, best);
    else
        findings_add(&table->findings, FINDING_COMPARISON, "helps-nowhere",
                     "Nor is it faster at any power of two that fits.");
}

/* For people: a line for each change at one size. */
static void add_list(const Outcomes *tried, bool ranked, Answer *answer) {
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
        bool lacks_more =
            prediction->basis == BASIS_BOUND && basis != BASIS_BOUND && !outcome->candidate->bound;
        results_text(table, outcome->name);
        if (prediction->fits)
            brief_time(table, job ? prediction->total_seconds : prediction->seconds,
                       prediction->basis == basis ? BASIS_PROBED : prediction->basis);
        else
            results_number(table, NAN);
        results_number(table, outcome->speedup);
        results_text(table, !prediction->fits ? "does not fit"
                            : lacks_more      ? "a missing figure"
                                              : outcome->told);
    }
    size_t rows = results_row_count(table);
    brief_copy(answer, table,
               &(RowChoice){.count = ranked && rows > 1 + BRIEF_ROWS ? 1 + BRIEF_ROWS : rows,
                            .all = true});
}

static void draw_bars(const Plan *plan, const Outcomes *tried, Chart *chart) {
    for (const Outcome *each = tried->outcomes; each < tried->outcomes + tried->count; each++) {
        const Duration *time =
            any_job(tried) ? &each->prediction.total : &each->prediction.operation;
        if (each->prediction.fits)
            plan_chart_bar(each->name, each->candidate->scenario.model, &time->split,
                           each->prediction.basis, chart);
        if (each->network > 0)
            chart_bar_part(chart, time->seconds - split_total(&time->split), INK_MUTED, "network");
    }
    plan_chart_subtitle(plan, chart);
}

/* For people: a line for each size and number of ranks, with each change's speed-up. */
static Results *add_grid(const Changes *changes, bool ranks, Answer *answer) {
    ResultColumn columns[5 + PLAN_MAX_VARIANTS] = {{NULL, ranks ? "ranks" : NULL, SHOW_COUNT},
                                                   {NULL, "n", SHOW_COUNT},
                                                   {NULL, "baseline", SHOW_SECONDS}};
    for (size_t i = 0; i < changes->count; i++)
        columns[3 + i] = (ResultColumn){NULL, changes->variants[i].name, SHOW_FACTOR};
    columns[3 + changes->count] = (ResultColumn){NULL, NULL, SHOW_TEXT};
    columns[4 + changes->count] = (ResultColumn){NULL, NULL, SHOW_FACTOR};
    return answer_add_table(answer, NULL, columns, 5 + changes->count);
}

/* Of many changes, it shows each row's best, which the grid's last two columns hold. */
static void brief_grid(const Plan *plan, const Changes *changes, const RanksQuestion *ranks,
                       const Results *grid, Answer *answer) {
    size_t best = 3 + changes->count, few = ranks ? 2 : 3;
    bool named = plan->sizes_named && (!ranks || ranks->named);
    RowChoice picked = brief_pick(grid, best, named, BRIEF_ROWS);
    Results *brief = brief_copy(answer, grid, &picked);
    brief->whole = named;
    if (ranks && !ranks->weak && plan->sizes->count == 1)
        brief->columns[1].heading = NULL;
    if (changes->count <= few)
        return;
    for (size_t i = 3; i < best; i++)
        brief->columns[i].heading = NULL;
    brief->columns[best].heading = "best change";
    brief->columns[best + 1].heading = "speed-up";
}

static void add_grid_row(Results *grid, const Outcomes *tried) {
    const Outcome *before = tried->outcomes;
    results_number(grid, tried->ranks);
    results_number(grid, before->prediction.n);
    brief_time(grid, candidate_seconds(before->candidate, &before->prediction),
               before->prediction.basis);
    const Outcome *best = before + 1;
    for (const Outcome *each = best; each < before + tried->count; each++) {
        results_number(grid, each->speedup);
        best = gain(each) > gain(best) ? each : best;
    }
    bool helps = gain(best) > 1 + NOTICEABLE;
    results_text(grid, helps ? best->name : best->unranked ? "not known" : "none");
    results_number(grid, helps ? best->speedup : NAN);
}

static void add_rows(const Outcomes *tried, PredictionRows *rows) {
    for (const Outcome *each = tried->outcomes; each < tried->outcomes + tried->count; each++) {
        const double of_ranks[] = {tried->ranks, each->network, each->efficiency};
        prediction_rows_add_as(rows, each->candidate, &each->prediction, each->limiter);
        results_text(&rows->table, each->name);
        results_number(&rows->table, each->speedup);
        for (size_t i = 0; i < COUNT_OF(of_ranks) && tried->question; i++)
            results_number(&rows->table, of_ranks[i]);
        rows->price *= tried->ranks;
        prediction_rows_end(rows, &each->prediction);
    }
}

static void draw_curves(const Plan *plan, const Changes *changes, bool job, Chart *chart) {
    Candidate drawn[1 + PLAN_MAX_VARIANTS] = {*plan->candidates};
    Plan all = *plan;
    all.candidates = drawn;
    drawn->name = "baseline";
    /* Another size is another place on the same curve. */
    for (size_t i = 0; i < changes->count; i++)
        if (changes->variants[i].size_factor == 1 && !changes->variants[i].fastest_length)
            drawn[all.count++] = changes->variants[i].candidate;
    plan_chart_curves(&all, 0, job, chart);
}

/* What --ranks alone says of the baseline still holds. */
static Status say_scaling(const Plan *plan, const RanksQuestion *ranks, Results *table,
                          Error *error) {
    Answer alone = {0};
    Status status = plan_ranks(plan, ranks, &alone, error);
    table->findings = alone.rows.table.findings;
    alone.rows.table.findings = (Findings){0};
    plan_rerank(&table->findings, 0, FINDING_COMPARISON, FINDING_DETAIL);
    plan_rerank(&table->findings, 0, FINDING_HEADLINE, FINDING_COMPARISON);
    answer_free(&alone);
    return status;
}

Status plan_what_if(const Plan *plan, const Changes *changes, const RanksQuestion *ranks,
                    Answer *answer, Error *error) {
    static const ResultColumn extra[] = {{"what_if", NULL, SHOW_TEXT},
                                         {"speedup", NULL, SHOW_FACTOR},
                                         {"ranks", NULL, SHOW_COUNT},
                                         {"network_seconds", NULL, SHOW_SECONDS},
                                         {"efficiency", NULL, SHOW_PERCENT}};
    const Candidate *baseline = plan->candidates;
    Results *table = &answer->rows.table;
    prediction_rows_init(&answer->rows, baseline, 1, extra, ranks ? COUNT_OF(extra) : 2);
    table->shown = false;
    if (ranks)
        TRY(say_scaling(plan, ranks, table, error));
    answer->rows.intervals[INTERVAL_RANKS] = ranks != NULL;
    size_t counts = ranks ? ranks->ranks->count : 1;
    Results *grid = plan->sizes->count * counts > 1 ? add_grid(changes, ranks, answer) : NULL;
    Outcomes tried = {.question = ranks, .ranks = 1};
    for (size_t i = 0; i < plan->sizes->count * counts; i++) {
        double n = plan->sizes->values[i / counts], most = INFINITY;
        if (ranks && !ranks->weak)
            TRY(spread_most_ranks(&baseline->scenario, n, &most, error));
        if (ranks && ranks->ranks->values[i % counts] > most)
            continue;
        tried.ranks = ranks ? ranks->ranks->values[i % counts] : 1;
        TRY(try_variants(baseline, changes, n, &tried, error));
        if (grid)
            add_grid_row(grid, &tried);
        if (changes->ranked)
            rank(&tried);
        add_rows(&tried, &answer->rows);
    }
    if (!grid)
        add_list(&tried, changes->ranked, answer);
    else
        brief_grid(plan, changes, ranks, grid, answer);
    if (answer->chart && grid && !ranks)
        draw_curves(plan, changes, any_job(&tried), answer->chart);
    else if (answer->chart)
        draw_bars(plan, &tried, answer->chart);
    rank(&tried);
    say_best(baseline, &tried, table);
    for (size_t i = 0; i < changes->count; i++)
        answer->converge_apart |=
            candidates_converge_apart(baseline, &changes->variants[i].candidate);
    if (changes->count == 1)
        say_elsewhere(baseline, changes, &tried, table);
    return STATUS_OK;
}

/* A change of a device's figure asks for other hardware. */
static bool changes_hardware(const char *change) {
    char name[WHAT_IF_SIZE];
    Metric metric = 0;
    string_format(name, sizeof name, "%.*s", (int)strcspn(change, "="), change);
    return metric_find(name, &metric, &(Error){0}) == STATUS_OK;
}

static void say_gains(const Outcomes *ranked, Findings *findings) {
    const double worth_saying = 1.1;
    const size_t most = 2;
    const Outcome *before = ranked->outcomes;
    for (size_t i = 1, said = 0; i < ranked->count && said < most; i++) {
        const Outcome *after = &ranked->outcomes[i];
        if (gain(after) < worth_saying || after->prediction.basis == BASIS_BOUND ||
            after->prediction.n != before->prediction.n || changes_hardware(after->name))
            continue;
        findings_add(findings, FINDING_ADVICE, "try-change",
                     "%s %s{change} would %stake %s%g{seconds:time}",
                     said++ == 0 ? "Best gain:" : "Next:", after->name,
                     before->prediction.fits ? "" : "fit, and ", say_hedge(after->prediction.basis),
                     candidate_seconds(after->candidate, &after->prediction));
        if (before->prediction.fits)
            findings_more(findings, " (%g{speedup:factor} as fast)", after->speedup);
        findings_more(findings, "%s.",
                      candidates_converge_apart(before->candidate, after->candidate)
                          ? ", if it converges alike"
                          : "");
    }
}

Status plan_advise(const Candidate *candidate, double n, Findings *findings, Error *error) {
    const Plan one = {.candidates = candidate,
                      .count = 1,
                      .sizes = &(Sizes){.values = &n, .count = 1},
                      .size_fixed = true};
    Changes *changes = calloc(1, sizeof *changes);
    Outcomes tried = {.ranks = 1};
    Status status = changes ? changes_add(changes, &one, "all", error) : FAIL_MEMORY(error);
    /* A change that cannot be predicted must not cost the answer that was asked for. */
    if (status == STATUS_OK &&
        try_variants(candidate, changes, n, &tried, &(Error){0}) == STATUS_OK) {
        rank(&tried);
        say_gains(&tried, findings);
    }
    changes_free(changes);
    return status;
}
