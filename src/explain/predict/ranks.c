#include "explain/predict/ranks.h"

#include "explain/predict/brief.h"
#include "explain/predict/chart.h"
#include "explain/predict/verdict.h"
#include "explain/scaling_chart.h"
#include "model/basis.h"
#include "sparse/split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One candidate at one size, over the ranks that it can be divided among. */
typedef struct {
    const RanksQuestion *question;
    const Candidate *candidate;
    double n;
    char name[CHART_NAME_SIZE];
    RanksOutcome *outcomes;
    ScalingPoint *points; /* the times to go by: those of the whole job if it has several parts */
    size_t count;
    size_t fitting; /* the first that fits, or `count`; likewise */
    size_t timely;  /* the first that meets the deadline */
    size_t fastest, paying;
    double base_ranks; /* that has an efficiency of 1 */
    size_t unranked;   /* the first that fits and is a bound with no efficiency, or `count` */
    bool alone;        /* there is no other job */
    bool estimated, bound, uncrowded; /* in any job so far */
} Job;

static const char *why_no_more(const Model *model) {
    return model->traits.fft ? ", since each line of a transform is kept whole on one" : "";
}

/* An FFT's time goes by the factors of n, so a size that was rounded would say nothing of scaling.
 */
static Status check_grown(const Job *job, const Spread *spread, double dimensions, Error *error) {
    const Model *model = job->candidate->scenario.model;
    double most = 0;
    TRY(spread_most_ranks(&job->candidate->scenario, spread->n, &most, error));
    if (spread->ranks > most)
        return FAIL(error, STATUS_BAD_INPUT, "--weak: at n = %s, %s has work for at most %s%s",
                    count_format(spread->n).text, model->name, say_ranks(most).text,
                    why_no_more(model));
    if (model->pads && pow(round(spread->n / job->n), dimensions) != spread->ranks)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--weak: the FFT's length must grow by whole factors, so give --ranks "
                    "1:4096:x%.0f or the like",
                    exp2(dimensions));
    return STATUS_OK;
}

static Status predict_on(const Job *job, double ranks, RanksOutcome *outcome, Error *error) {
    const RanksQuestion *question = job->question;
    Spread spread = {job->candidate, question->network, job->n, ranks, NULL, question->blocks};
    RankPart part;
    double dimensions = 1;
    TRY(spread_dimensions(&job->candidate->scenario, job->n, &dimensions, error));
    if (question->weak)
        spread.n = floor(job->n * pow(ranks, 1 / dimensions) * (1 + 1e-15));
    if (spread.n > SIZES_MAX_VALUE)
        return FAIL(error, STATUS_BAD_INPUT, "on %s, n would pass 2^53", say_ranks(ranks).text);
    if (question->weak && ranks > 1)
        TRY(check_grown(job, &spread, dimensions, error));
    if (question->matrix && question->matrix->rows == question->matrix->columns &&
        ranks <= (double)question->matrix->rows) {
        TRY(matrix_part(question->matrix, (size_t)ranks, &part, error));
        spread.part = &part;
    }
    TRY(spread_predict(&spread, &outcome->result, error));
    outcome->limiter = spread_limiter(&spread, &outcome->result);
    return STATUS_OK;
}

static ScalingPoint point_of(const Job *job, double ranks, const SpreadPrediction *result) {
    const Prediction *whole = &result->prediction;
    ScalingPoint point = {ranks, NAN, NAN, NAN, NAN, NAN, NAN};
    bool is_job = candidate_is_job(job->candidate);
    if (!whole->fits)
        return point;
    point.predicted = candidate_seconds(job->candidate, whole);
    point.network = result->network.seconds * job->candidate->scenario.settings->repeat;
    if (whole->basis != BASIS_BOUND) {
        point.low = is_job ? whole->total_low : whole->low;
        point.high = is_job ? whole->total_high : whole->high;
    }
    return point;
}

/* Efficiency is against one rank, or the first power of two that fits, whichever counts were given.
 * If a given count fits sooner, the result is that one's. */
static Status find_base(const Job *job, size_t fitting, ScalingPoint *base, Prediction *whole,
                        Error *error) {
    *base = job->points[fitting];
    *whole = job->outcomes[fitting].result.prediction;
    for (int power = 0; exp2(power) < base->ranks; power++) {
        RanksOutcome outcome;
        TRY(predict_on(job, exp2(power), &outcome, error));
        if (outcome.result.prediction.fits) {
            *base = point_of(job, exp2(power), &outcome.result);
            *whole = outcome.result.prediction;
        }
        /* A weak job's share is the same on any count. */
        if (job->question->weak)
            break;
    }
    return STATUS_OK;
}

static Status work_out(Job *job, Error *error) {
    const RanksQuestion *question = job->question;
    double most = INFINITY;
    if (!question->weak)
        TRY(spread_most_ranks(&job->candidate->scenario, job->n, &most, error));
    for (job->count = 0;
         job->count < question->ranks->count && question->ranks->values[job->count] <= most;)
        job->count++;
    if (job->count == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s has work for at most %s%s", job->name,
                    say_ranks(most).text, why_no_more(job->candidate->scenario.model));
    ScalingPoint base = {0};
    Prediction of_base = {0};
    job->fitting = job->timely = job->fastest = job->unranked = job->count;
    for (size_t i = 0; i < job->count; i++) {
        double ranks = question->ranks->values[i];
        const SpreadPrediction *result = &job->outcomes[i].result;
        TRY(predict_on(job, ranks, &job->outcomes[i], error));
        ScalingPoint *point = &job->points[i];
        *point = point_of(job, ranks, result);
        if (!result->prediction.fits)
            continue;
        if (job->fitting == job->count)
            TRY(find_base(job, i, &base, &of_base, error));
        if (ranks == base.ranks || predictions_compare(&of_base, &result->prediction))
            point->efficiency =
                base.predicted / point->predicted * (question->weak ? 1 : base.ranks / ranks);
        else if (job->unranked == job->count)
            job->unranked = i;
        if (job->fitting == job->count)
            job->fitting = job->fastest = i;
        if (point->predicted < job->points[job->fastest].predicted)
            job->fastest = i;
        if (job->timely == job->count && result->prediction.total_seconds <= question->deadline)
            job->timely = i;
        job->estimated |= result->network.estimated;
        job->bound |= result->network.bound;
        job->uncrowded |= result->uncrowded;
    }
    job->base_ranks = base.ranks;
    job->paying = scaling_last_paying(job->points, job->count);
    return STATUS_OK;
}

Status ranks_predict(const RanksQuestion *question, const Candidate *candidate, double n,
                     double ranks, RanksOutcome *outcome, double *efficiency, Error *error) {
    RanksQuestion one = *question;
    ScalingPoint point = {0};
    one.ranks = &(Sizes){.values = &ranks, .count = 1};
    Job job = {.question = &one,
               .candidate = candidate,
               .n = n,
               .name = "the job",
               .outcomes = outcome,
               .points = &point};
    TRY(work_out(&job, error));
    *efficiency = point.efficiency;
    return STATUS_OK;
}

static Label say_time(const Job *job, size_t index) {
    return say_hedged(job->points[index].predicted, job->outcomes[index].result.prediction.basis);
}

static void say_deadline(const Job *job, Results *table) {
    if (job->timely == job->count) {
        findings_add(&table->findings, FINDING_HEADLINE, "deadline-missed",
                     "No number of ranks given lets %s{subject} meet %g{deadline:time}; the "
                     "quickest is %g{ranks:ranks}, with %s.%g{seconds:unsaid}",
                     job->name, job->question->deadline, job->points[job->fastest].ranks,
                     say_time(job, job->fastest).text, job->points[job->fastest].predicted);
        return;
    }
    const Prediction *whole = &job->outcomes[job->timely].result.prediction;
    findings_add(&table->findings, FINDING_HEADLINE, "ranks-needed",
                 "To meet %g{deadline:time}, %s{subject} needs %s%g{ranks:ranks} of those given; "
                 "it then takes %s%s.",
                 job->question->deadline, job->name, whole->basis == BASIS_BOUND ? "at least " : "",
                 job->points[job->timely].ranks, say_time(job, job->timely).text,
                 plan_interval(INTERVAL_RANKS, whole, true).text);
    plan_keep_time(&table->findings, whole, true);
}

static void say_scaling(const Job *job, Results *table) {
    const ScalingPoint *paying = &job->points[job->paying], *last = &job->points[job->count - 1];
    bool pays = paying->efficiency >= SCALING_PAYS;
    size_t shown = pays ? job->paying : job->fitting;
    const ScalingPoint *point = &job->points[shown];
    const Prediction *whole = &job->outcomes[shown].result.prediction;
    findings_add(&table->findings, job->question->deadline > 0 ? FINDING_DETAIL : FINDING_HEADLINE,
                 "scaling",
                 "%s{subject} %s %g{ranks:ranks}; there it takes %s%s, at %g{efficiency:percent} "
                 "efficiency.%g{network_share:unsaid}%g{seconds:unsaid}%g{paying_ranks:unsaid}",
                 job->name,
                 !pays                                         ? "does not pay on"
                 : point == last || isnan(point[1].efficiency) ? "still pays on"
                 : point->ranks == 1                           ? "pays on no more than"
                                                               : "pays up to",
                 point->ranks, say_time(job, shown).text,
                 plan_interval(INTERVAL_RANKS, whole, candidate_is_job(job->candidate)).text,
                 point->efficiency, point->network / point->predicted, point->predicted,
                 pays ? point->ranks : NAN);
    if (point < last && !isnan(point[1].efficiency))
        findings_add(&table->findings, FINDING_DETAIL, "efficiency-falls",
                     "On %g{ranks:ranks} the efficiency falls below half, to "
                     "%g{efficiency:percent}, and the limiter is %s{limiter}%s.",
                     point[1].ranks, point[1].efficiency, job->outcomes[shown + 1].limiter,
                     plan_of_known(whole));
    if (job->fastest != shown && job->unranked == job->count && !job->question->weak)
        findings_add(&table->findings, FINDING_DETAIL, "quickest-ranks",
                     "It is quickest on %g{ranks:ranks}%s, with %s.%g{seconds:unsaid}",
                     job->points[job->fastest].ranks,
                     job->fastest + 1 == job->count ? ", the most given" : "",
                     say_time(job, job->fastest).text, job->points[job->fastest].predicted);
}

static void say(const Job *job, Results *table) {
    const Profile *profile = job->candidate->scenario.machine->profile;
    size_t index = job->fitting < job->count ? job->fitting : job->count - 1;
    double held = job->outcomes[index].result.prediction.footprint,
           memory = profile_value(profile, METRIC_MEMORY), ranks = job->points[index].ranks;
    if (job->fitting == job->count) {
        findings_add(&table->findings, FINDING_HEADLINE, "does-not-fit",
                     "%s{subject} does not fit in memory; on %g{ranks:ranks}, each would hold "
                     "%g{footprint:bytes} of %g{memory:bytes}.",
                     job->name, ranks, held, memory);
        return;
    }
    if (job->question->deadline > 0)
        say_deadline(job, table);
    if (job->unranked < job->count)
        findings_add(
            &table->findings,
            job->unranked > job->fitting + 1 || job->question->deadline > 0 ? FINDING_WARNING
                                                                            : FINDING_HEADLINE,
            "scaling-unknown",
            "How %s{subject} scales to %g{ranks:ranks} is not known: there it takes %s.", job->name,
            job->points[job->unranked].ranks, say_time(job, job->unranked).text);
    if (job->unranked == job->count || job->unranked > job->fitting + 1)
        say_scaling(job, table);
    if (job->base_ranks > 1)
        findings_add(&table->findings, FINDING_COMPARISON, "fewest-ranks",
                     "The fewest given that fit in memory are %g{ranks:ranks}, each with "
                     "%g{footprint:bytes} of %g{memory:bytes}; efficiency is measured against "
                     "%g{base_ranks:ranks}.",
                     ranks, held, memory, job->base_ranks);
    if (job->count < job->question->ranks->count)
        findings_add(&table->findings, FINDING_DETAIL, "idle-ranks",
                     "From %g{ranks:ranks} on, some would have no work%s; those are left out.",
                     job->question->ranks->values[job->count],
                     why_no_more(job->candidate->scenario.model));
}

static void add_rows(const Job *job, Answer *answer, Results *limits) {
    Results *table = &answer->rows.table;
    for (size_t i = 0; i < job->count; i++) {
        const SpreadPrediction *result = &job->outcomes[i].result;
        const ScalingPoint *point = &job->points[i];
        if (job->question->deadline > 0 && i != job->timely)
            continue;
        results_number(table, point->ranks);
        prediction_rows_add_as(&answer->rows, job->candidate, &result->prediction,
                               job->outcomes[i].limiter);
        results_number(table, point->ranks);
        results_number(table, result->prediction.fits ? result->network.seconds : NAN);
        results_number(table, point->network / point->predicted);
        results_number(table, point->efficiency);
        answer->rows.price *= point->ranks;
        prediction_rows_end(&answer->rows, &result->prediction);
    }
    bool pays = job->points[job->paying].efficiency >= SCALING_PAYS;
    const size_t picks[] = {job->fitting, job->timely, pays ? job->paying : job->count,
                            job->unranked < job->count ? job->count : job->fastest};
    results_text(limits, job->candidate->scenario.model->name);
    results_text(limits, job->candidate->device);
    results_number(limits, job->n);
    for (size_t i = 0; i < COUNT_OF(picks); i++)
        results_number(limits, picks[i] < job->count ? job->points[picks[i]].ranks : NAN);
}

static void draw(const Plan *plan, const Job *job, size_t index, Chart *chart) {
    char name[CHART_NAME_SIZE];
    Basis basis = job->outcomes[job->count - 1].result.prediction.basis;
    const char *hedge = say_basis(basis, job->candidate->calibration != NULL);
    bool alone = plan->count * plan->sizes->count == 1;
    string_format(name, sizeof name, "%s%sn = %s (%s)", plan->count > 1 ? job->candidate->name : "",
                  plan->count > 1 ? ", " : "", say_about(job->n).text, hedge);
    scaling_chart_add(chart, &(ScalingCurve){alone ? NULL : name, hedge, job->points, job->count},
                      index);
    plan_chart_subtitle(plan, chart);
    if (job->question->deadline > 0 && index == 0) {
        chart_layer(chart, LAYER_GUIDE, INK_FAULT, "deadline");
        chart_point(chart, job->points->ranks, job->question->deadline);
        chart_point(chart, job->points[job->count - 1].ranks, job->question->deadline);
    }
}

/* Each candidate on the fewest ranks that will do, as if those were one device. */
typedef struct {
    Verdict verdict;
    Plan plan;
    Candidate candidates[PLAN_MAX_CANDIDATES];
    char names[PLAN_MAX_CANDIDATES][CHART_NAME_SIZE];
} Tender;

static void add_offer(const Job *job, Tender *tender) {
    size_t index = job->question->deadline > 0 ? job->timely : job->fitting;
    if (index == job->count)
        return;
    size_t place = tender->plan.count++;
    double ranks = job->points[index].ranks;
    Prediction *all = &tender->verdict.predictions[place];
    *all = job->outcomes[index].result.prediction;
    all->total_seconds *= ranks;
    all->total_low *= ranks;
    all->total_high *= ranks;
    string_format(tender->names[place], CHART_NAME_SIZE, "%s on %s", job->candidate->name,
                  say_ranks(ranks).text);
    tender->candidates[place] = *job->candidate;
    tender->candidates[place].name = tender->names[place];
}

/* Among several, the cost is the headline. */
static void say_cost(Tender *tender, double deadline, Results *table) {
    tender->plan.candidates = tender->candidates;
    tender->verdict.plan = &tender->plan;
    tender->verdict.spread = true;
    verdict_rank(&tender->verdict);
    if (tender->verdict.cost.count == 0)
        return;
    if (deadline > 0)
        findings_add(&table->findings, FINDING_HEADLINE, verdict_cost_id(&tender->verdict),
                     "Within %g{deadline:time}, ", deadline);
    else
        findings_add(&table->findings, FINDING_HEADLINE, verdict_cost_id(&tender->verdict),
                     "With the fewest that fit, ");
    verdict_end_cost(&tender->verdict, &table->findings);
    if (tender->plan.count > 1)
        findings_move(&table->findings, 0);
}

static void say_caveats(const Plan *plan, const Job *job, Results *table) {
    for (size_t i = 0; i < plan->count; i++) {
        const Model *model = plan->candidates[i].scenario.model;
        if (i > 0 && model == plan->candidates[i - 1].scenario.model)
            continue;
        if (model->stage_count > 0)
            findings_add(&table->findings, FINDING_WARNING, "stage-messages-only",
                         "Messages between the stages of %s are not counted.", model->name);
        else if (model->message_count == 0 && !model->traits.fft)
            findings_add(&table->findings, FINDING_DETAIL, "no-messages",
                         "%s has no halo or allreduce, so its ranks send nothing.", model->name);
    }
    bool on_gpus = !plan->candidates->scenario.machine->processor;
    /* On GPUs, the warning that all messages are modelled covers it. */
    if (job->estimated)
        findings_add(&table->findings, on_gpus ? FINDING_DETAIL : FINDING_WARNING,
                     "network-estimated",
                     "Some network times are estimated from other ranks, sizes or operations.");
    const Sizes *ranks = job->question->ranks;
    double reach = network_reach(job->question->network);
    if (job->bound && ranks->values[ranks->count - 1] > reach)
        findings_add(&table->findings, FINDING_WARNING, "untimed-between-nodes",
                     "Nothing was timed between nodes, so past %g{ranks:ranks} the times are only "
                     "bounds; add a --network for the link.",
                     reach);
    else if (job->bound)
        findings_add(&table->findings, FINDING_WARNING, "untimed-message-sizes",
                     "The network was not timed at these messages' sizes, so times are bounds; add "
                     "its figures, as in --network latency=2us,bandwidth=25GB/s.");
    if (on_gpus)
        findings_add(&table->findings, FINDING_WARNING, "network-modelled",
                     "Messages are modelled: perfmodel has not been checked on several GPUs.");
    if (job->uncrowded)
        findings_add(&table->findings, FINDING_WARNING, "shared-memory-uncounted",
                     "Cores of one node share its memory bandwidth, which is counted as no cost; a "
                     "file from 'perfmodel-mpi probe' has it.");
}

static const char *decomposition(const Model *model, const RanksQuestion *question) {
    if (model->traits.sparse)
        return question->blocks ? "blocks of the grid" : "runs of rows";
    if (model->stage_count > 0)
        return question->blocks ? "each stage's own, with grids in blocks"
                                : "each stage's own, with matrices by rows";
    return model->traits.fft          ? "whole lines of the transform"
           : model->message_count > 0 ? "equal blocks"
                                      : "equal shares";
}

static void say_setting(const Plan *plan, const RanksQuestion *question, Findings *findings) {
    const char *first = decomposition(plan->candidates->scenario.model, question);
    bool differ = false;
    for (size_t i = 1; i < plan->count; i++)
        differ |= decomposition(plan->candidates[i].scenario.model, question) != first;
    findings_add(findings, FINDING_HEADLINE, "network-and-decomposition",
                 "Network: %s{network}. Decomposition: %s{decomposition}.", question->network_name,
                 differ ? "each model's own" : first);
}

static bool suggest_blocks(const Job *job, size_t index, bool named, Findings *findings) {
    const double worth_saying = 1.05;
    RanksQuestion question = *job->question;
    if (question.blocks || question.matrix || job->fitting == job->count)
        return false;
    const ScalingPoint *point = &job->points[index];
    Job cut = *job;
    RanksOutcome outcome;
    const Prediction *blocks = &outcome.result.prediction;
    question.blocks = true;
    cut.question = &question;
    if (predict_on(&cut, point->ranks, &outcome, &(Error){0}) != STATUS_OK ||
        blocks->basis == BASIS_BOUND ||
        !predictions_compare(blocks, &job->outcomes[index].result.prediction))
        return false;
    double seconds = candidate_seconds(job->candidate, blocks);
    if (!(point->predicted >= worth_saying * seconds))
        return false;
    findings_add(findings, FINDING_ADVICE, "try-blocks",
                 "With --blocks it would take %s%g{seconds:time} on %g{ranks:ranks} "
                 "(%g{speedup:factor} as fast)%s%s.%s{subject:unsaid}",
                 say_hedge(blocks->basis), seconds, point->ranks, point->predicted / seconds,
                 named ? ", for " : "", named ? job->candidate->name : "", job->name);
    return true;
}

enum { COLUMN_INTERVAL = 4 };

/* The last column marks the rows to keep of a long range. */
static void start_brief(const Plan *plan, const Job *job, bool priced, Results *table) {
    bool timed = job->question->deadline > 0;
    const ResultColumn columns[] = {{NULL, plan->count > 1 ? "" : NULL, SHOW_TEXT},
                                    {NULL, plan->sizes->count > 1 ? "n" : NULL, SHOW_COUNT},
                                    {NULL,
                                     job->alone ? "ranks"
                                     : timed    ? "ranks needed"
                                                : "pays up to",
                                     SHOW_COUNT},
                                    {NULL, "time", SHOW_SECONDS},
                                    {NULL, job->alone && !priced ? "interval" : NULL, SHOW_SECONDS},
                                    {NULL, "efficiency", SHOW_PERCENT},
                                    {NULL, plan->count == 1 ? "network" : NULL, SHOW_PERCENT},
                                    {NULL,
                                     !priced           ? NULL
                                     : plan->count > 1 ? "a run"
                                                       : "cost of a run",
                                     SHOW_MONEY},
                                    {NULL, job->alone ? "limiter" : NULL, SHOW_TEXT},
                                    {NULL, NULL, SHOW_TEXT}};
    results_init(table, columns, COUNT_OF(columns));
}

/* The count of ranks that the job's headline is about. */
static size_t chosen_of(const Job *job) {
    if (job->fitting == job->count)
        return job->count - 1;
    if (job->question->deadline > 0)
        return job->timely < job->count ? job->timely : job->fastest;
    return job->points[job->paying].efficiency >= SCALING_PAYS ? job->paying : job->fitting;
}

/* A lone job has a row for each count of ranks, and one of several has only the chosen one. */
static void add_brief_rows(const Job *job, Results *table) {
    bool timed = job->question->deadline > 0, missed = timed && job->timely == job->count;
    size_t chosen = chosen_of(job);
    for (size_t i = job->alone ? 0 : chosen; i < (job->alone ? job->count : chosen + 1); i++) {
        const ScalingPoint *point = &job->points[i];
        const Prediction *whole = &job->outcomes[i].result.prediction;
        const Price *price = candidate_price(job->candidate);
        results_text(table, job->candidate->name);
        results_number(table, job->n);
        if (job->alone || (timed ? !missed
                                 : point->efficiency >= SCALING_PAYS &&
                                       (job->unranked == job->count || job->unranked > i + 1)))
            results_number(table, point->ranks);
        else
            results_text(table, !timed && job->unranked < job->count ? "not known" : "none");
        brief_prediction(table, job->candidate, whole);
        results_number(table, point->efficiency);
        results_number(table, point->network / point->predicted);
        brief_cost(table, price,
                   whole->fits ? price->per_second * point->ranks * whole->total_seconds : NAN,
                   whole->basis);
        results_text(table,
                     whole->fits && !prediction_lacks_much(whole) ? job->outcomes[i].limiter : "-");
        results_text(table, !whole->fits  ? "too large"
                            : i < chosen  ? "before"
                            : i == chosen ? "chosen"
                                          : "after");
    }
}

/* From the fastest, with its time in place of the last column. Of a range, the largest size. */
static void brief_compared(const Verdict *verdict, double ranks, const Results *rows,
                           Answer *answer) {
    const Plan *plan = verdict->plan;
    size_t sizes = plan->sizes->count, last = rows->column_count - 1;
    Results *brief = &answer->brief;
    results_init_brief(brief, rows->columns, rows->column_count);
    string_format(answer->headings->text, sizeof answer->headings->text, "on %s",
                  say_ranks(ranks).text);
    brief->whole = plan->sizes_named && sizes > 1;
    brief->columns[last] =
        (ResultColumn){NULL, brief->whole ? NULL : answer->headings->text, SHOW_SECONDS};
    for (size_t place = 0; place < plan->count; place++) {
        size_t i = verdict_placed(verdict, place);
        for (size_t size = brief->whole ? 0 : sizes - 1; size < sizes; size++) {
            brief_copy_cells(brief, rows, i * sizes + size, last);
            brief_time(brief, verdict->time.scores[i].value, verdict->predictions[i].basis);
        }
    }
}

/* Several jobs are compared at the largest size, on one number of ranks. */
static Status compare_jobs(const Plan *plan, Job *job, double ranks, bool any_timely,
                           const Results *rows, Answer *answer, Error *error) {
    Findings *findings = &answer->rows.table.findings;
    Verdict verdict = {.plan = plan, .n = job->n, .spread = true};
    for (size_t i = 0; i < plan->count; i++) {
        RanksOutcome outcome;
        job->candidate = &plan->candidates[i];
        TRY(predict_on(job, ranks, &outcome, error));
        verdict.predictions[i] = outcome.result.prediction;
    }
    verdict_rank(&verdict);
    if (plan->count > 1)
        brief_compared(&verdict, ranks, rows, answer);
    /* With a deadline to meet, the cheapest matters more than the fastest. */
    bool second = job->question->deadline > 0 && verdict.cost.count > 1 &&
                  plan->sizes->count == 1 && any_timely && !job->question->weak;
    findings_add(findings, second ? FINDING_COMPARISON : FINDING_HEADLINE, "on-equal-ranks",
                 "At n = %g{n:count}%s on %g{ranks:ranks}, ", job->n,
                 job->question->weak ? " a rank" : "", ranks);
    if (verdict.time.count == 0) {
        findings_more(findings, "the job does not fit in memory.");
    } else {
        size_t best = verdict.time.order[0];
        verdict_describe(&verdict, GOAL_TIME, &findings->sentences);
        findings_more(findings, ".%s{subject:unsaid}", plan->candidates[best].name);
        plan_keep_time(findings, &verdict.predictions[best], candidate_is_job(job->candidate));
    }
    findings_move(findings, 0);
    if (job->question->deadline > 0 && !any_timely) {
        findings_add(findings, FINDING_HEADLINE, "deadline-missed-by-all",
                     "None meets %g{deadline:time} on any number of ranks given.",
                     job->question->deadline);
        findings_move(findings, 0);
    }
    return STATUS_OK;
}

/* The table stands for what was said of the jobs so far. Among several devices it shows their
 * bounds too, and the warnings that follow give the cause. */
static void demote_jobs(Findings *findings, bool warnings) {
    plan_rerank(findings, 0, FINDING_HEADLINE, FINDING_DETAIL);
    plan_rerank(findings, 0, FINDING_COMPARISON, FINDING_DETAIL);
    if (warnings)
        plan_rerank(findings, 0, FINDING_WARNING, FINDING_DETAIL);
}

static Status answer_jobs(const Plan *plan, Job *job, Answer *answer, Error *error) {
    static const ResultColumn extra[] = {{"ranks", NULL, SHOW_COUNT},
                                         {"network_seconds", NULL, SHOW_SECONDS},
                                         {NULL, "network", SHOW_PERCENT},
                                         {"efficiency", "efficiency", SHOW_PERCENT}};
    static const ResultColumn columns[] = {{"model", NULL, SHOW_TEXT},
                                           {"device", NULL, SHOW_TEXT},
                                           {"n", NULL, SHOW_COUNT},
                                           {"fewest_that_fit", NULL, SHOW_COUNT},
                                           {"fewest_in_time", NULL, SHOW_COUNT},
                                           {"most_that_pay", NULL, SHOW_COUNT},
                                           {"quickest", NULL, SHOW_COUNT}};
    prediction_rows_init(&answer->rows, plan->candidates, plan->count, extra, COUNT_OF(extra));
    /* People read the ranks first; programs find the released fields where they were. */
    Results *table = &answer->rows.table;
    memmove(table->columns + 1, table->columns, table->column_count++ * sizeof(ResultColumn));
    table->columns[0] = (ResultColumn){NULL, "ranks", SHOW_COUNT};
    Results *limits = answer_add_table(answer, "scaling", columns, COUNT_OF(columns));
    limits->shown = false;
    Tender tender = {0};
    Results *rows = answer_add_table(answer, NULL, NULL, 0);
    job->alone = plan->count * plan->sizes->count == 1;
    start_brief(plan, job, answer->rows.priced, rows);
    rows->name = NULL;
    rows->shown = false;
    answer->rows.intervals[INTERVAL_RANKS] = true;
    bool suggested = false;
    /* The fewest ranks that any job's headline has, if all fit there and have work. */
    double chosen = INFINITY, to_fit = 0, with_work = INFINITY;
    bool any_timely = false;
    for (size_t i = 0; i < plan->count * plan->sizes->count; i++) {
        job->candidate = &plan->candidates[i / plan->sizes->count];
        job->n = plan->sizes->values[i % plan->sizes->count];
        const Model *model = job->candidate->scenario.model;
        string_format(job->name, sizeof job->name, "%s at n = %s%s on %s", model->name,
                      count_format(job->n).text, job->question->weak ? " a rank" : "",
                      job->candidate->device);
        TRY(work_out(job, error));
        demote_jobs(&table->findings, plan->count > 1);
        say(job, table);
        add_rows(job, answer, limits);
        add_brief_rows(job, rows);
        add_offer(job, &tender);
        bool largest = (i + 1) % plan->sizes->count == 0;
        if (largest && !suggested)
            suggested = suggest_blocks(job, chosen_of(job), plan->count > 1, &table->findings) ||
                        (plan->count == 1 && job->timely == job->count &&
                         suggest_blocks(job, job->count - 1, false, &table->findings));
        any_timely |= job->timely < job->count;
        if (largest) {
            chosen = fmin(chosen, job->points[chosen_of(job)].ranks);
            to_fit = fmax(to_fit, job->fitting < job->count ? job->points[job->fitting].ranks : 0);
            with_work = fmin(with_work, job->points[job->count - 1].ranks);
        }
        if (answer->chart)
            draw(plan, job, i, answer->chart);
    }
    if (plan->count == 1) {
        bool named = job->alone ? job->question->named : plan->sizes_named;
        if (!answer->rows.has_interval)
            rows->columns[COLUMN_INTERVAL].heading = NULL;
        BriefRows picked = brief_pick(rows, rows->column_count - 1, named, BRIEF_ROWS);
        brief_copy(answer, rows, &picked)->whole = named;
    }
    if (plan->count > 1) {
        demote_jobs(&table->findings, true);
        TRY(compare_jobs(plan, job, fmin(fmax(chosen, to_fit), with_work), any_timely, rows, answer,
                         error));
    }
    if (plan->sizes->count == 1 && !job->question->weak)
        say_cost(&tender, job->question->deadline, table);
    say_setting(plan, job->question, &table->findings);
    say_caveats(plan, job, table);
    return STATUS_OK;
}

Status plan_ranks(const Plan *plan, const RanksQuestion *question, Answer *answer, Error *error) {
    if (question->weak && plan->size_fixed)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--weak grows n with the ranks, and one matrix has one size");
    Job job = {.question = question,
               .outcomes = calloc(question->ranks->count, sizeof *job.outcomes),
               .points = calloc(question->ranks->count, sizeof *job.points)};
    Status status =
        job.outcomes && job.points ? answer_jobs(plan, &job, answer, error) : FAIL_MEMORY(error);
    free(job.outcomes);
    free(job.points);
    return status;
}
