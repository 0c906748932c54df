#include "explain/predict/page.h"

#include "analysis/search/best_size.h"
#include "analysis/search/limits.h"
#include "explain/predict/changes.h"
#include "explain/predict/chart.h"
#include "explain/predict/stages.h"
#include "explain/predict/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WITH_WHAT_IFS = 4, BEST_WHAT_IFS = 3 };

/* These two free what they add. */
static void add_table(Page *page, Results *table) {
    page_table(page, table);
    results_free(table);
}

static void add_chart(Page *page, const Plan *plan, const char *name, Chart *chart) {
    plan_chart_subtitle(plan, chart);
    page_chart(page, name, chart);
    chart_free(chart);
}

static bool is_one_model(const Plan *plan) {
    return plan->candidates->scenario.model == plan->candidates[plan->count - 1].scenario.model;
}

static const char *noun_of(const Plan *plan) {
    return plan->candidates->scenario.model->noun;
}

static Status start(const Plan *plan, const char *folder, Page *page, Error *error) {
    Text title = {0};
    for (size_t i = 0; i < plan->count; i++) {
        const Model *model = plan->candidates[i].scenario.model;
        if (i == 0 || model != plan->candidates[i - 1].scenario.model)
            text_printf(&title, "%s%s", i == 0 ? "A plan for " : " or ", model->name);
    }
    Status status =
        page_start(page, folder, text_string(&title),
                   is_one_model(plan) ? plan->candidates->scenario.model->summary : NULL, error);
    page->html.failed |= title.failed;
    text_free(&title);
    return status;
}

static void add_clause(Page *page, Tone tone, const char *subject, Text *clause) {
    page_finding(page, tone, subject, "%s.", text_string(clause));
    page->html.failed |= clause->failed;
    text_free(clause);
}

static void add_recommendation(const Verdict *verdict, Page *page) {
    const Plan *plan = verdict->plan;
    Text clause = {0};
    text_printf(&clause, "With %s %s, ", count_format(verdict->n).text, noun_of(plan));
    if (verdict->time.count == 0)
        text_add(&clause, plan->count > 1 ? "none has the memory" : "it does not fit in memory");
    else if (verdict->time.count == 1)
        verdict_describe(verdict, GOAL_TIME, &clause);
    else
        verdict_recommend(verdict, &clause);
    add_clause(page, verdict->time.count > 0 ? TONE_ADVICE : TONE_FAULT, NULL, &clause);
    if (verdict->time.count > 1) {
        verdict_describe(verdict, GOAL_TIME, &clause);
        add_clause(page, TONE_PLAIN, "Time", &clause);
    }
    if (verdict->cost.count > 0) {
        verdict_describe(verdict, GOAL_COST, &clause);
        add_clause(page, TONE_PLAIN, "Cost", &clause);
    }
    for (size_t i = 0; i < plan->count && verdict->time.count > 0; i++)
        if (!verdict->predictions[i].fits)
            page_finding(page, TONE_FAULT, "Memory", "%s is left out, since the job does not fit.",
                         plan->candidates[i].name);
    if (!plan->sizes_given)
        page_finding(page, TONE_PLAIN, "Size",
                     "None was given, so this is the largest of a default range.");
}

static void add_scores(const Verdict *verdict, Page *page) {
    bool priced = verdict->cost.count > 0;
    char cost[64];
    string_format(cost, sizeof cost, "cost of %s", verdict_lot(verdict).text);
    const ResultColumn columns[] = {{NULL, "", SHOW_TEXT},
                                    {NULL, "time", SHOW_SECONDS},
                                    {NULL, "90% from", SHOW_SECONDS},
                                    {NULL, "to", SHOW_SECONDS},
                                    {NULL, priced ? "an hour" : NULL, SHOW_MONEY},
                                    {NULL, priced ? cost : NULL, SHOW_MONEY},
                                    {NULL, priced ? "90% from" : NULL, SHOW_MONEY},
                                    {NULL, priced ? "to" : NULL, SHOW_MONEY},
                                    {NULL, "basis", SHOW_TEXT}};
    Results table;
    results_init(&table, columns, COUNT_OF(columns));
    for (size_t place = 0; place < verdict->time.count; place++) {
        size_t i = verdict->time.order[place];
        double price = candidate_price(&verdict->plan->candidates[i]);
        results_text(&table, verdict->plan->candidates[i].name);
        verdict_add_score(&table, verdict->time.scores[i], 1);
        results_number(&table, price > 0 ? SECONDS_IN_HOUR * price : NAN);
        verdict_add_score(&table, verdict->cost.scores[i], verdict->lot);
        results_text(&table, basis_names[verdict->predictions[i].basis]);
    }
    page_heading(page, 1, priced ? "Time and cost" : "Time");
    add_table(page, &table);
}

static Status add_room(const Verdict *verdict, Page *page, Error *error) {
    const Plan *plan = verdict->plan;
    const ResultColumn columns[] = {
        {NULL, "", SHOW_TEXT},
        {NULL, "needs", SHOW_BYTES},
        {NULL, "has", SHOW_BYTES},
        {NULL, "fits", SHOW_TEXT},
        {NULL, plan->size_fixed ? NULL : "largest n that fits", SHOW_COUNT}};
    Results table;
    results_init(&table, columns, COUNT_OF(columns));
    Status status = STATUS_OK;
    for (size_t i = 0; i < plan->count && status == STATUS_OK; i++) {
        const Candidate *candidate = &plan->candidates[i];
        double memory = profile_value(candidate->scenario.machine->profile, METRIC_MEMORY);
        Largest largest = {0};
        if (memory > 0 && !plan->size_fixed)
            status = best_size_within(candidate, INFINITY, &(Sizes){0}, &largest, error);
        results_text(&table, candidate->name);
        results_number(&table, prediction_footprint(&verdict->predictions[i]));
        results_number(&table, memory > 0 ? memory : NAN);
        results_text(&table, memory == 0 || isnan(prediction_fits(&verdict->predictions[i]))
                                 ? "not known"
                             : verdict->predictions[i].fits ? "yes"
                                                            : "no");
        results_number(&table, largest.bound == BOUND_MEMORY ? largest.n : NAN);
    }
    page_heading(page, 1, "What fits");
    add_table(page, &table);
    return status;
}

static Status add_stages(const Verdict *verdict, Page *page, Error *error) {
    Results table, said = {0};
    Chart chart = {0};
    Status status = stages_tabulate(verdict->plan, verdict->n, &table, &said, &chart, error);
    if (results_row_count(&table) > 0)
        page_heading(page, 1, "By stage");
    page_findings(page, &said.findings, true);
    chart_title(&chart, "Each stage's time with %s %s", count_format(verdict->n).text,
                noun_of(verdict->plan));
    add_chart(page, verdict->plan, "stages", &chart);
    add_table(page, &table);
    results_free(&said);
    return status;
}

static void add_causes(const Verdict *verdict, Page *page) {
    static const char *const meanings[CAUSE_COUNT] = {"launching kernels and waiting for them",
                                                      "too little parallel work to hide each load",
                                                      "moving data through the cache",
                                                      "moving data to and from the device's memory",
                                                      "arithmetic",
                                                      "copies between the host and the device",
                                                      "the host's own computation"};
    const Plan *plan = verdict->plan;
    Chart chart = {0};
    Split all = {0};
    for (size_t i = 0; i < plan->count; i++) {
        const Prediction *prediction = &verdict->predictions[i];
        if (!prediction->fits)
            continue;
        const Split *split =
            candidate_is_job(&plan->candidates[i]) ? &prediction->total_split : &prediction->split;
        plan_chart_bar(plan->candidates[i].name, split, prediction->basis, &chart);
        split_add(&all, split, 1);
    }
    page_heading(page, 1, "By cause");
    chart_title(&chart, "What the time is spent on with %s %s", count_format(verdict->n).text,
                noun_of(plan));
    add_chart(page, plan, "causes", &chart);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (all.seconds[cause] > 0)
            page_fact(page, cause_names[cause], "%s", meanings[cause]);
}

/* Neighbouring sizes with the same outcome share a row. */
static void add_leaders(const Plan *plan, bool priced, Page *page) {
    const ResultColumn columns[] = {{NULL, "from n", SHOW_COUNT},
                                    {NULL, "to", SHOW_COUNT},
                                    {NULL, "fastest", SHOW_TEXT},
                                    {NULL, priced ? "cheapest with a price" : NULL, SHOW_TEXT}};
    Results table;
    results_init(&table, columns, COUNT_OF(columns));
    const char *fastest = "", *cheapest = "";
    size_t stride = 1 + plan->sizes->count / PAGE_MAX_ROWS, end_cell = 0;
    for (size_t i = 0; i < plan->sizes->count; i += stride) {
        Verdict here;
        Error ignored;
        if (verdict_reach(plan, plan->sizes->values[i], &here, &ignored) != STATUS_OK)
            continue;
        const char *by_time = verdict_winner(&here, GOAL_TIME),
                   *by_cost = priced ? verdict_winner(&here, GOAL_COST) : "";
        if (strcmp(by_time, fastest) == 0 && strcmp(by_cost, cheapest) == 0 &&
            !table.strings.failed) {
            table.cells[end_cell].number = here.n;
            continue;
        }
        results_number(&table, here.n);
        end_cell = table.cell_count;
        results_number(&table, here.n);
        results_text(&table, fastest = by_time);
        results_text(&table, cheapest = by_cost);
    }
    add_table(page, &table);
}

static void add_crossovers(const Plan *plan, const Answer *race, Page *page) {
    for (const Results *table = &race->rows.table; table; table = table->next) {
        if (!table->name || strcmp(table->name, "crossovers") != 0 || results_row_count(table) == 0)
            continue;
        Results renamed = *table;
        bool pads = plan->candidates->scenario.model->pads;
        renamed.columns[0].heading = pads ? "crossed by n" : "cross at n";
        renamed.columns[1].heading = "lower above it";
        renamed.columns[2].heading = "lower below it";
        page_paragraph(page, "The curves of time cross %s. Near a crossing, either may be faster.",
                       pads ? "between these powers of two and the ones before" : "at these sizes");
        page_table(page, &renamed);
    }
}

/* With one size given, the others are powers of two: the default range, and as far as that one. */
static Status add_sizes(const Verdict *verdict, const Answer *answer, Page *page, Error *error) {
    Plan wide = *verdict->plan;
    Sizes around = {0};
    if (wide.sizes->count == 1) {
        Error ignored;
        double first = exp2(floor(log2(verdict->n))), last = fmin(2 * first, SIZES_MAX_VALUE);
        if (predict_default_sizes(&wide.candidates->scenario, 0, 1, &around, &ignored) ==
            STATUS_OK) {
            first = fmin(first, around.values[0]);
            last = fmax(last, around.values[around.count - 1]);
        }
        sizes_free(&around);
        TRY(sizes_geometric(first, last, 2, &around, error));
        wide.sizes = &around;
    }
    Chart chart = {0};
    page_heading(page, 1, "At other sizes");
    plan_chart_curves(&wide, 0, candidate_is_job(wide.candidates), &chart);
    chart_rule(&chart, verdict->n, "n = %s", count_format(verdict->n).text);
    chart_title(&chart, "How the time grows with n");
    add_chart(page, &wide, "sizes", &chart);
    if (wide.count > 1) {
        add_leaders(&wide, verdict->cost.count > 1, page);
        add_crossovers(&wide, answer, page);
    }
    sizes_free(&around);
    return STATUS_OK;
}

static Status add_what_if(const Plan *one, Changes *changes, bool *converge_apart, Page *page,
                          Error *error) {
    TRY(changes_add(changes, one, "all", error));
    if (changes->count == 0)
        return STATUS_OK;
    Answer answer = {0};
    Status status = plan_what_if(one, changes, NULL, &answer, error);
    if (status == STATUS_OK) {
        /* Its list has the baseline, and then the changes from the best down. */
        Results best = answer.tables[0];
        if (results_row_count(&best) > 1 + BEST_WHAT_IFS)
            best.cell_count = (1 + BEST_WHAT_IFS) * best.column_count;
        page_findings(page, &answer.rows.table.findings, true);
        page_table(page, &best);
        *converge_apart |= answer.converge_apart;
    }
    answer_free(&answer);
    return status;
}

/* For the quickest few; or if none fits, for the first few, since a change may make room. */
static Status add_what_ifs(const Verdict *verdict, Page *page, Error *error) {
    double n = verdict->n;
    const Sizes size = {.values = &n, .count = 1};
    size_t count = verdict->time.count > 0 ? verdict->time.count : verdict->plan->count;
    Status status = STATUS_OK;
    bool converge_apart = false;
    page_heading(page, 1, "What would help");
    for (size_t place = 0; place < count && place < MOST_WITH_WHAT_IFS && status == STATUS_OK;
         place++) {
        Plan one = *verdict->plan;
        one.candidates += verdict->time.count > 0 ? verdict->time.order[place] : place;
        one.count = 1;
        one.sizes = &size;
        Changes *changes = calloc(1, sizeof *changes);
        status =
            changes ? add_what_if(&one, changes, &converge_apart, page, error) : FAIL_MEMORY(error);
        changes_free(changes);
    }
    if (converge_apart)
        page_paragraph(page, PLAN_CONVERGENCE_UNKNOWN);
    return status;
}

static void add_grounds(const Verdict *verdict, Page *page) {
    static const char *const meanings[BASIS_COUNT] = {
        "Every cost that it needs was measured on such a device, or given.",
        "It is fitted to runs of the real code.",
        "Some figures are typical of such a device, and were not measured on it.",
        "Some costs are not known, so the true time is no shorter."};
    const Plan *plan = verdict->plan;
    Answer notes = {0};
    bool occurs[BASIS_COUNT] = {false};
    prediction_rows_init(&notes.rows, plan->candidates, plan->count, NULL, 0);
    for (size_t i = 0; i < plan->count; i++) {
        prediction_rows_add(&notes.rows, &plan->candidates[i], &verdict->predictions[i]);
        prediction_rows_end(&notes.rows, &verdict->predictions[i]);
        occurs[verdict->predictions[i].basis] = true;
    }
    answer_finish(&notes, plan);
    page_heading(page, 1, "What the figures rest on");
    page_paragraph(
        page,
        "%s Each interval is meant to hold the true time nine times in ten, and a "
        "winner is named only where its interval is clear of the others'.",
        occurs[BASIS_CALIBRATED]
            ? "The times are worked out from counts, devices' figures and the runs given."
            : "The job was not run: its times are worked out from its counts and each "
              "device's figures. A shipped model stands for tuned code.");
    for (Basis basis = 0; basis < BASIS_COUNT; basis++)
        if (occurs[basis])
            page_fact(page, basis_names[basis], "%s", meanings[basis]);
    page_findings(page, &notes.rows.table.findings, true);
    answer_free(&notes);
}

static void add_inputs(const Plan *plan, Page *page) {
    page_heading(page, 1, "What was asked");
    for (size_t i = 0; i < plan->count; i++) {
        const Scenario *scenario = &plan->candidates[i].scenario;
        const Header *header = &scenario->machine->profile->header;
        const char *source = header_get(header, "source"), *date = header_get(header, "date");
        Text text = {0};
        text_printf(&text, "%s with ", path_name(scenario->model->source));
        settings_describe(scenario->settings, scenario->model, &text);
        if (candidate_price(&plan->candidates[i]) > 0)
            text_printf(&text, "; %s an hour for each device",
                        money_format(SECONDS_IN_HOUR * candidate_price(&plan->candidates[i])).text);
        if (*source)
            text_printf(&text, "; figures: %s%s%.10s", source, *date ? ", " : "", date);
        page_fact(page, plan->candidates[i].name, "%s", text_string(&text));
        page->html.failed |= text.failed;
        text_free(&text);
    }
}

Status plan_page(const Plan *plan, const Answer *answer, const char *folder, Page *page,
                 Error *error) {
    Verdict verdict;
    TRY(verdict_reach_largest(plan, &verdict, error));
    TRY(start(plan, folder, page, error));
    add_recommendation(&verdict, page);
    if (verdict.time.count > 0)
        add_scores(&verdict, page);
    TRY(add_room(&verdict, page, error));
    TRY(add_stages(&verdict, page, error));
    if (verdict.time.count > 0)
        add_causes(&verdict, page);
    if (!plan->size_fixed)
        TRY(add_sizes(&verdict, answer, page, error));
    if (plan->sizes->count > 1) {
        page_details_begin(page, "Every prediction");
        page_table(page, &answer->rows.table);
        page_details_end(page);
    }
    TRY(add_what_ifs(&verdict, page, error));
    add_grounds(&verdict, page);
    add_inputs(plan, page);
    return page_finish(page, error);
}

Status plan_page_of_answer(const Plan *plan, const Answer *answer, const char *folder, Page *page,
                           Error *error) {
    TRY(start(plan, folder, page, error));
    page_findings(page, &answer->rows.table.findings, true);
    chart_title_from(answer->chart, findings_sentence(&answer->rows.table.findings, 0));
    page_chart(page, "answer", answer->chart);
    for (const Results *table = &answer->rows.table; table; table = table->next)
        if (table->shown)
            page_table(page, table);
    add_inputs(plan, page);
    return page_finish(page, error);
}
