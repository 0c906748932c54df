#include "explain/predict/plan.h"

#include "model/basis.h"

#include <math.h>
#include <string.h>

Label plan_about(double n) {
    return count_format(number_round(n, 3));
}

Label plan_interval(const Prediction *prediction, bool job) {
    Label label = {""};
    if (prediction->basis != BASIS_BOUND)
        string_format(label.text, sizeof label.text, " (90%%: %s to %s)",
                      say_seconds(job ? prediction->total_low : prediction->low).text,
                      say_seconds(job ? prediction->total_high : prediction->high).text);
    return label;
}

void plan_keep_time(Findings *findings, const Prediction *prediction, bool job) {
    bool bound = prediction->basis == BASIS_BOUND;
    findings_figure(findings, "seconds", job ? prediction->total_seconds : prediction->seconds);
    findings_figure(findings, "low", bound ? NAN : job ? prediction->total_low : prediction->low);
    findings_figure(findings, "high",
                    bound ? NAN
                    : job ? prediction->total_high
                          : prediction->high);
    findings_name(findings, "basis", basis_names[prediction->basis]);
}

const char *plan_of_known(const Prediction *prediction) {
    return prediction_lacks_much(prediction) ? " (of the costs that are known)" : "";
}

Results *answer_add_table(Answer *answer, const char *name, const ResultColumn *columns,
                          size_t count) {
    Results *table = &answer->tables[answer->table_count];
    results_init(table, columns, count);
    table->name = name;
    (answer->table_count++ > 0 ? table - 1 : &answer->rows.table)->next = table;
    return table;
}

/* What casts doubt on the headline goes straight after that, and a doubt of the device before. */
static void say_doubt(Results *table, const Candidate *candidate) {
    const Calibration *fit = candidate->calibration;
    size_t place = 1;
    if (calibration_doubts_device(fit)) {
        findings_add(&table->findings, FINDING_WARNING, "other-device",
                     "These runs may not be from %s{subject}: they reach %.2g%% of its speed. If "
                     "they are not, give the device that ran as the first -d.%g{efficiency:unsaid}",
                     fit->device, 100 * fit->efficiency, fit->efficiency);
        findings_move(&table->findings, 0);
        place++;
    }
    if (fit->shape != SHAPE_USUAL) {
        static const char *const shapes[] = {[SHAPE_POWER_LAW] = "power-law",
                                             [SHAPE_CLASS] = "size-class",
                                             [SHAPE_DROP] = "drop",
                                             [SHAPE_SHELF] = "step"};
        findings_add(&table->findings, FINDING_WARNING, "irregular-runs",
                     "But one curve does not describe these runs: %s. 'perfmodel report' on "
                     "them says more.%s{shape:unsaid}",
                     shape_descriptions[fit->shape], shapes[fit->shape]);
        findings_move(&table->findings, place++);
    }
    if (fit->beats_roof) {
        findings_add(
            &table->findings, FINDING_WARNING, "runs-beat-roof",
            "But the runs are faster than the roof of %s{subject} allows, so the code does less "
            "than %s counts; say what it does with --set, or --bytes and --flops.",
            fit->device, candidate->scenario.model->name);
        findings_move(&table->findings, place);
    }
}

static void say_fit(Results *table, const Candidate *candidate) {
    const Calibration *fit = candidate->calibration;
    char extra[96] = "", efficiency[96] = "";
    if (fit->observed.launch_known)
        string_format(extra, sizeof extra, " (%s %s than the profile's)",
                      say_seconds(fabs(fit->extra_seconds)).text,
                      fit->extra_seconds < 0 ? "less" : "more");
    if (fit->work_share >= CALIBRATION_VISIBLE_SHARE && isfinite(fit->efficiency))
        string_format(efficiency, sizeof efficiency,
                      ", and %g%% of the profile's speed at the largest",
                      number_round(100 * fit->efficiency, fit->efficiency < 1 ? 2 : 3));
    findings_add(&table->findings, FINDING_DETAIL, "calibration",
                 "This is a fit to %zu{sizes} sizes from %g{from:count} to %g{to:count} on "
                 "%s{subject}: a fixed cost of %g{fixed:time}%s%s.%g{efficiency:unsaid}",
                 fit->observed.count, fit->smallest_n, fit->largest_n, fit->device,
                 fit->fixed_seconds, extra, efficiency, *efficiency ? fit->efficiency : NAN);
    findings_figure(&table->findings, "extra_fixed", *extra ? fit->extra_seconds : NAN);
    say_doubt(table, candidate);
    if (fit->observed.rated && fit->least_slowdown > CALIBRATION_MANY_TIMES)
        findings_add(
            &table->findings, FINDING_WARNING, "runs-far-slower",
            "Every run takes over %g{factor:factor} as long as a tuned %s. Either the code is that "
            "slow, or each time covers many operations: then say how many with --per.",
            floor(fit->least_slowdown), candidate->scenario.model->name);
    if (fit->work_share < CALIBRATION_VISIBLE_SHARE)
        findings_add(&table->findings, FINDING_WARNING, "efficiency-uncertain",
                     "Every run is nearly all fixed cost, so the efficiency is a guess: time a "
                     "larger size.");
    else if (fit->above_roof > 0)
        findings_add(&table->findings, FINDING_WARNING, "runs-cached",
                     "The runs beat the profile's roof, so they were probably served by a cache; "
                     "larger sizes are slowed to the roof.");
    else if (fit->cached > 0)
        findings_add(&table->findings, FINDING_WARNING, "largest-run-cached",
                     "The largest run may still have gained from a cache, so the interval beyond "
                     "it is wider.");
    if (fit->fixed_seconds < CALIBRATION_VISIBLE_SHARE * fit->observed.runs->seconds)
        findings_add(&table->findings, FINDING_WARNING, "fixed-cost-uncertain",
                     "No run is small enough to show the fixed cost well.");
    const double poor_fit = 0.15;
    if (fit->noise > poor_fit)
        findings_add(&table->findings, FINDING_WARNING, "runs-off-curve",
                     "The runs lie about %g{error:share} off the fitted curve: check that %s is "
                     "their model.",
                     expm1(fit->noise), candidate->scenario.model->name);
}

static void add_fits(Answer *answer, const Plan *plan) {
    static const ResultColumn columns[] = {{"model", NULL, SHOW_TEXT},
                                           {"device", NULL, SHOW_TEXT},
                                           {"fixed_seconds", NULL, SHOW_SECONDS},
                                           {"extra_seconds", NULL, SHOW_SECONDS},
                                           {"efficiency", NULL, SHOW_PERCENT},
                                           {"sizes", NULL, SHOW_COUNT},
                                           {"smallest_n", NULL, SHOW_COUNT},
                                           {"largest_n", NULL, SHOW_COUNT},
                                           {"beats_roof", NULL, SHOW_COUNT}};
    Results *fits = NULL;
    for (size_t i = 0; i < plan->count; i++) {
        const Candidate *candidate = &plan->candidates[i];
        const Calibration *fit = candidate->calibration;
        if (!fit && plan->candidates->calibration)
            findings_add(&answer->rows.table.findings, FINDING_WARNING, "not-calibrated",
                         "%s{subject} has no runs of its own, so its times are those of a tuned "
                         "implementation.",
                         candidate->key);
        if (!fit)
            continue;
        if (!fits)
            fits = answer_add_table(answer, "calibration", columns, COUNT_OF(columns));
        fits->shown = false;
        results_text(fits, candidate->scenario.model->name);
        results_text(fits, candidate->device);
        const double numbers[] = {
            fit->fixed_seconds, fit->extra_seconds, fit->efficiency, (double)fit->observed.count,
            fit->smallest_n,    fit->largest_n,     fit->beats_roof};
        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            results_number(fits, numbers[j]);
        size_t first = 0;
        while (plan->candidates[first].calibration != fit)
            first++;
        if (first == i)
            say_fit(&answer->rows.table, candidate);
        if (calibration_is_carried(fit, candidate->scenario.machine))
            findings_add(
                &answer->rows.table.findings, FINDING_WARNING, "calibration-carried",
                "It is carried to %s{subject} as if the code kept its share of the device's speed "
                "and its own fixed cost there; the interval is wider for that.",
                candidate->device);
    }
}

static void say_figures(Results *table, const char *id, const Candidate *candidate,
                        MetricSet figures, const char *before, const char *device,
                        const char *after, const char *caveat) {
    Text names = {0};
    predict_name_missing(figures, ", ", &names);
    if (figures)
        findings_add(&table->findings, FINDING_WARNING, id,
                     "%s%s%s: %s{metrics}.%s%s{subject:unsaid}", before, device, after,
                     text_string(&names), caveat, candidate->device);
    if (figures && *caveat)
        findings_name(&table->findings, "cause", "cache");
    table->findings.sentences.failed |= names.failed;
    text_free(&names);
}

/* Each device's lines name only what its own profile lacks. */
static void say_missing(Answer *answer, const Plan *plan, const Candidate *candidate) {
    const Machine *machine = candidate->scenario.machine;
    const Figure *figures = machine->profile->figures;
    bool fitted =
        candidate->calibration && !calibration_is_carried(candidate->calibration, machine);
    MetricSet missing = 0, typical = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!figures[metric].known && strcmp(figures[metric].note, FIGURE_UNSUPPORTED) != 0)
            missing |= answer->rows.missing & METRIC_BIT(metric);
        if (figures[metric].typical && !fitted)
            typical |= answer->rows.typical & METRIC_BIT(metric);
    }
    say_figures(
        &answer->rows.table, "missing-figures", candidate,
        missing & ~METRIC_BIT(METRIC_LIBRARY_LAUNCH),
        plan->count > 1 ? "Missing from the profile of " : "Missing from the profile",
        plan->count > 1 ? candidate->device : "",
        fitted ? ", and left to the fit" : ", and counted as no cost",
        answer->rows.may_cache && !fitted && missing != predict_lacking(missing)
            ? " Data that fits in a cache may take less time than is given, even as \"at least\"."
            : "");
    say_figures(&answer->rows.table, "typical-figures", candidate, typical,
                "Typical of its kind, and not measured on ", candidate->device, "", "");
    for (Assumption each = ASSUMES_NOTHING + 1; each < ASSUMPTION_COUNT && !fitted; each++)
        if (predict_assumes(&candidate->scenario, each))
            findings_add(&answer->rows.table.findings, FINDING_WARNING, assumption_id(each), "%s",
                         say_assumption(each));
}

void answer_finish(Answer *answer, const Plan *plan) {
    Results *table = &answer->rows.table;
    prediction_rows_finish(&answer->rows);
    add_fits(answer, plan);
    for (size_t i = 1; i < plan->count; i++)
        answer->converge_apart |= candidates_converge_apart(plan->candidates, &plan->candidates[i]);
    if (answer->converge_apart)
        findings_add(&table->findings, FINDING_WARNING, "convergence-unknown",
                     PLAN_CONVERGENCE_UNKNOWN);
    if (answer->rows.may_scatter)
        findings_add(&table->findings, FINDING_WARNING, "scatter-unknown",
                     "The matrix is known by its counts alone, so the time is for columns near "
                     "each other, and the interval reaches to wholly scattered ones; --matrix or "
                     "--set scatter settles it.");
    for (size_t i = 0; i < plan->count; i++) {
        size_t first = 0;
        while (plan->candidates[first].scenario.machine != plan->candidates[i].scenario.machine)
            first++;
        if (first == i)
            say_missing(answer, plan, &plan->candidates[i]);
    }
}

void answer_free(Answer *answer) {
    prediction_rows_free(&answer->rows);
    for (size_t i = 0; i < answer->table_count; i++)
        results_free(&answer->tables[i]);
}
