#include "model/predict.h"

#include "model/call_time.h"
#include "model/compute_roof.h"
#include "model/fft_plan.h"
#include "model/job.h"
#include "model/kernel_time.h"
#include "model/stencil.h"
#include "model/timeline.h"

#include <math.h>
#include <string.h>

const char *const basis_names[BASIS_COUNT] = {"probed", "calibrated", "estimated", "bound"};

static Split overhead_of(double seconds) {
    return (Split){.seconds[CAUSE_OVERHEAD] = seconds};
}

/* A transfer's fixed part is overhead, and the rest is transfer. */
static Split transfer_time(const Machine *machine, bool upload, double bytes, MetricSet *used) {
    Metric rate = upload ? METRIC_UPLOAD : METRIC_DOWNLOAD;
    Metric latency = upload ? METRIC_UPLOAD_LATENCY : METRIC_DOWNLOAD_LATENCY;
    *used |= METRIC_BIT(rate);
    if (machine->profile->figures[latency].typical)
        *used |= METRIC_BIT(latency);
    Split time = overhead_of(machine_transfer_seconds(machine, upload, 0));
    time.seconds[CAUSE_TRANSFER] =
        machine_transfer_seconds(machine, upload, bytes) - time.seconds[CAUSE_OVERHEAD];
    time.doubt =
        time.seconds[CAUSE_TRANSFER] * fmax(machine_doubt(machine, rate), machine->overhead_doubt);
    return time;
}

/* From the end of a kernel of that length to the read-back's next look. After a few looks their
 * phase is anyone's guess, and the wait is half a period. */
static double polling_seconds(const Profile *profile, double kernel) {
    const double known_looks = 3.5, edge_width = 0.1;
    double period = profile_value(profile, METRIC_READBACK_PERIOD);
    double late = kernel - profile_value(profile, METRIC_READBACK_EDGE);
    if (period == 0)
        return 0;
    if (late > known_looks * period)
        return period / 2;
    /* Kernels vary a little in length, which rounds each stair off. */
    double looks = late / period + edge_width / 2;
    if (looks <= 0)
        return 0;
    double rise = period * (floor(looks) + fmin((looks - floor(looks)) / edge_width, 1));
    return fmax(rise - fmax(late, 0), 0);
}

/* `kernel` is the device's time for the kernel just before. */
static Split readback_time(const Machine *machine, double bytes, double kernel, MetricSet *used) {
    MetricSet negligible = 0;
    Split time = transfer_time(machine, false, bytes, &negligible);
    time.seconds[CAUSE_OVERHEAD] = machine->read_after + polling_seconds(machine->profile, kernel) +
                                   time.seconds[CAUSE_TRANSFER];
    time.seconds[CAUSE_TRANSFER] = 0;
    time.doubt = profile_value(machine->profile, METRIC_READBACK_PERIOD) / 4;
    *used |= METRIC_BIT(METRIC_READBACK);
    return time;
}

/* The host's work may go on after the device has started, as in a call of several kernels. */
static Split add_call(CallTime call, double times, Timeline *timeline) {
    const Split nothing = {0};
    timeline_launch(timeline, call.before, &call.device, fmin(times, 1));
    if (times > 1)
        timeline_launch(timeline, call.before + call.after, &call.device, times - 1);
    timeline_launch(timeline, call.after, &nothing, fmin(times, 1));
    return call.device;
}

static const RoutineCost *costs_of(const Scenario *scenario, const Step *step) {
    return step->is_call ? call_costs(scenario->machine->profile, step->routine,
                                      scenario->settings->precision)
                         : NULL;
}

static Split add_kernel(const Scenario *scenario, const Counts *counts, size_t index,
                        Timeline *timeline, MetricSet *used) {
    const Machine *machine = scenario->machine;
    const double *clauses = counts->steps[index].clauses;
    const Figure *lone = &machine->profile->figures[METRIC_LAUNCH_LONE];
    Split once = kernel_time(scenario->model, counts, index, machine, used);
    double submit = machine->submit, times = clauses[CLAUSE_TIMES];
    const RoutineCost *costs = costs_of(scenario, &scenario->model->steps[index]);
    if (costs)
        return add_call(call_time(machine, costs, &once), times, timeline);
    if (clauses[CLAUSE_CONTINUES] > 0) {
        *used |= METRIC_BIT(METRIC_GRID_BARRIER);
        once.seconds[CAUSE_OVERHEAD] +=
            profile_value(machine->profile, METRIC_GRID_BARRIER) - machine->floor;
        timeline_continue(timeline, &once, times);
    } else if (scenario->settings->graph) {
        *used |= METRIC_BIT(METRIC_LAUNCH_GRAPH);
        if (machine->profile->figures[METRIC_REPLAY].known)
            *used |= METRIC_BIT(METRIC_REPLAY);
        once.seconds[CAUSE_OVERHEAD] += machine->graph_floor - machine->floor;
        timeline_start_graph(timeline, machine->graph_start);
        timeline_launch(timeline, 0, &once, times);
        /* A read-back's first look was probed after kernels with the whole floor. */
        timeline->last_kernel += machine->floor - machine->graph_floor;
    } else {
        if (lone->known && clauses[CLAUSE_GROUPS] > 0 && clauses[CLAUSE_GROUPS] <= 1) {
            /* On a processor, a single group is not handed round the driver's threads. */
            submit = fmin(submit, lone->value);
            once.seconds[CAUSE_OVERHEAD] -= fmax(machine->floor - lone->value, 0);
        }
        submit +=
            fmax(clauses[CLAUSE_BUFFERS] - 1, 0) * profile_value(machine->profile, METRIC_ARGUMENT);
        timeline_launch(timeline, submit, &once, times);
    }
    return once;
}

static Split add_step(const Scenario *scenario, const Counts *counts, size_t index,
                      Timeline *timeline, MetricSet *used) {
    const Machine *machine = scenario->machine;
    const StepCounts *step = &counts->steps[index];
    StepKind kind = scenario->model->steps[index].kind;
    double times = step->clauses[CLAUSE_TIMES];
    Split once = {0}, all = {0};
    if (times == 0)
        return all;
    if (kind == STEP_KERNEL)
        once = add_kernel(scenario, counts, index, timeline, used);
    else if (kind == STEP_READBACK)
        once = readback_time(machine, step->traffic, timeline->last_kernel, used);
    else if (kind == STEP_WAIT)
        once = overhead_of(machine->wait);
    else
        once = transfer_time(machine, kind == STEP_UPLOAD, step->traffic, used);
    split_add(&all, &once, times);
    if (kind != STEP_KERNEL)
        timeline_join(timeline, &all);
    return all;
}

static void add_steps(const Scenario *scenario, const Counts *counts, size_t first, size_t end,
                      Timeline *timeline, Split *steps, MetricSet *used) {
    for (size_t i = first; i < end; i++) {
        /* A graph replays its kernels without the host's work between them. */
        if (!scenario->settings->graph || scenario->model->steps[i].kind != STEP_KERNEL)
            timeline_host(timeline, counts->steps[i].host);
        Split pass = add_step(scenario, counts, i, timeline, used);
        steps[i] = (Split){0};
        split_add(&steps[i], &pass, counts->turns * counts->steps[i].passes);
    }
}

/* The first pass follows the step before the loop, and each later one the loop's own last step. */
static void add_loop(const Scenario *scenario, const Counts *counts, const StepLoop *loop,
                     Timeline *timeline, Split *steps, MetricSet *used) {
    double passes = counts->steps[loop->first].passes;
    const double parts[] = {fmin(passes, 1), passes - 1};
    for (size_t i = 0; i < (passes > 1 ? 2 : 1); i++) {
        timeline_settle(timeline);
        Timeline body = {.last_kernel = timeline->last_kernel, .in_graph = timeline->in_graph};
        add_steps(scenario, counts, loop->first, loop->end, &body, steps, used);
        timeline_settle(&body);
        timeline_repeat(timeline, &body, parts[i]);
    }
}

/* Adds `blocks` blocks, each of `operations` operations and a wait. */
static void add_blocks(Split *sum, double blocks, double operations, const Split *first,
                       const Split *cycle) {
    split_add(sum, first, blocks);
    split_add(sum, cycle, blocks * (operations - 1));
}

static void add_job_transfers(const Scenario *scenario, const Counts *counts, Split *job,
                              MetricSet *used) {
    /* Native code works on the host's own arrays. */
    if (scenario->machine->native)
        return;
    for (size_t i = 0; i < scenario->model->array_count; i++)
        for (int upload = 0; upload < 2; upload++) {
            ArraySet moved = upload ? scenario->model->inputs : scenario->model->outputs;
            if (!(moved & ARRAY_BIT(i)) || counts->arrays[i] == 0)
                continue;
            Split time = transfer_time(scenario->machine, upload, counts->arrays[i], used);
            split_add(job, &time, 1);
        }
}

/* Typical launches and typical waits have ranges of their own, which count by their shares. */
static double overhead_doubt(const Scenario *scenario, const Counts *counts, MetricSet typical) {
    const MetricSet joins = METRIC_BIT(METRIC_LAUNCH) | METRIC_BIT(METRIC_LAUNCH_GRAPH) |
                            METRIC_BIT(METRIC_READBACK) | METRIC_BIT(METRIC_UPLOAD_LATENCY) |
                            METRIC_BIT(METRIC_DOWNLOAD_LATENCY);
    const Machine *machine = scenario->machine;
    double of_waits = machine_widen(machine, typical & joins, machine->overhead_doubt);
    if (!(typical & METRIC_BIT(METRIC_LAUNCH_QUEUED)) || machine->submit == 0)
        return of_waits;
    double every = scenario->settings->wait_every, queuing = counts->launches * machine->submit;
    double waiting = (counts->syncs + (every > 0 ? 1 / every : 0)) *
                     (machine->submit + machine->floor + machine->wait);
    double of_queue = machine_doubt(machine, METRIC_LAUNCH_QUEUED);
    return (queuing * of_queue + waiting * of_waits) / (queuing + waiting);
}

/* The interval is even on a log scale, so its lower end stays above zero. */
static void bound(const Split *split, double overhead_doubt, double *seconds, double *low,
                  double *high) {
    *seconds = split_total(split);
    double doubt = split->doubt + split->seconds[CAUSE_OVERHEAD] * overhead_doubt;
    double factor = *seconds > 0 ? 1 + doubt / *seconds : 1;
    *low = *seconds / factor;
    *high = *seconds * factor;
}

/* It is the model's own figure, so no doubt about the device applies to it. */
void prediction_add_setup(Prediction *prediction, double seconds) {
    prediction->total_split.seconds[CAUSE_OVERHEAD] += seconds;
    prediction->total_seconds += seconds;
    prediction->total_low += seconds;
    prediction->total_high += seconds;
}

static void time_job(const Scenario *scenario, const Counts *counts, const Timeline *timeline,
                     Prediction *prediction, MetricSet *used) {
    const Settings *settings = scenario->settings;
    Split first_turn = timeline_first(timeline), turn = timeline_cycle(timeline);
    Split first = {0}, cycle = {0};
    add_blocks(&first, fmin(counts->turns, 1), fmax(counts->turns, 1), &first_turn, &turn);
    split_add(&cycle, &turn, counts->turns);
    if (!counts->ends_waiting) {
        Split wait = counts->result_bytes > 0
                         ? readback_time(scenario->machine, counts->result_bytes,
                                         timeline->last_kernel, used)
                         : overhead_of(scenario->machine->wait);
        split_add(&first, &wait, 1);
    }
    double block = settings->wait_every > 0 ? settings->wait_every : settings->repeat;
    double blocks = floor(settings->repeat / block), rest = settings->repeat - blocks * block;
    add_blocks(&prediction->total_split, blocks, block, &first, &cycle);
    if (rest > 0)
        add_blocks(&prediction->total_split, 1, rest, &first, &cycle);
    if (settings->wait_every > 0)
        add_blocks(&prediction->split, 1 / block, block, &first, &cycle);
    else
        prediction->split = cycle;
    if (settings->transfers)
        add_job_transfers(scenario, counts, &prediction->total_split, used);
}

Assumption predict_assumption(const Scenario *scenario) {
    const Profile *profile = scenario->machine->profile;
    Steps steps = model_steps(scenario->model, scenario->settings->vendor);
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->is_call && !costs_of(scenario, step))
            return ASSUMES_TUNED_CALLS;
    if (scenario->model->is_fft && fft_planner(profile) == FFT_PLANNER_CUFFT)
        return ASSUMES_PLAN;
    return compute_roof_stands_in(profile, steps_code(steps), scenario->settings->precision)
               ? ASSUMES_VECTOR_ROOF
               : ASSUMES_NOTHING;
}

bool predict_assumes(const Scenario *scenario, Assumption assumption) {
    const Model *model = scenario->model;
    for (size_t i = 0; i < model->stage_count; i++) {
        Settings settings = stage_inherit(&model->stages[i], scenario->settings);
        if (predict_assumes(&(Scenario){model->stages[i].model, &settings, scenario->machine},
                            assumption))
            return true;
    }
    return model->stage_count == 0 && predict_assumption(scenario) == assumption;
}

static void find_basis(const Scenario *scenario, const Counts *counts, MetricSet used,
                       Prediction *prediction) {
    const Profile *profile = scenario->machine->profile;
    if (counts->launches > 0)
        used |= METRIC_BIT(METRIC_LAUNCH);
    /* What launches for nothing is the host itself: it has no queue, and holds the data. */
    bool is_host =
        profile->figures[METRIC_LAUNCH].known && profile_value(profile, METRIC_LAUNCH) == 0;
    if (is_host && !profile->figures[METRIC_UPLOAD].known &&
        !profile->figures[METRIC_DOWNLOAD].known)
        used &= ~(METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD));
    if (!is_host && !scenario->settings->graph &&
        (counts->launches > 1 || (counts->launches > 0 && scenario->settings->wait_every != 1)))
        used |= METRIC_BIT(METRIC_LAUNCH_QUEUED);
    if (!profile->figures[METRIC_LOCAL_MEMORY].known)
        for (size_t i = 0; i < scenario->model->variable_count; i++)
            if (expr_uses(&scenario->model->variables[i].value, VARIABLE_LOCAL_MEMORY))
                used |= METRIC_BIT(METRIC_LOCAL_MEMORY);
    prediction->needed = used;
    for (; used; used &= used - 1) {
        const Figure *figure = &profile->figures[__builtin_ctzll(used)];
        if (!figure->known && strcmp(figure->note, FIGURE_UNSUPPORTED) != 0)
            prediction->missing |= METRIC_BIT(__builtin_ctzll(used));
        if (figure->typical)
            prediction->typical |= METRIC_BIT(__builtin_ctzll(used));
    }
    const Figure *cache = &profile->figures[METRIC_CACHE_SIZE];
    prediction->may_cache = prediction->missing != predict_lacking(prediction->missing) &&
                            profile->figures[METRIC_BANDWIDTH].known &&
                            (counts->footprint > 0 ? counts->footprint : counts->bytes) <
                                (cache->known ? cache->value : LARGEST_CACHE_BYTES);
    Assumption assumption = predict_assumption(scenario);
    if (assumption == ASSUMES_TUNED_CALLS)
        prediction->missing |= METRIC_BIT(METRIC_LIBRARY_LAUNCH);
    prediction->basis = predict_lacking(prediction->missing)                   ? BASIS_BOUND
                        : prediction->typical || assumption != ASSUMES_NOTHING ? BASIS_ESTIMATED
                                                                               : BASIS_PROBED;
}

static double roofline_seconds(const Counts *counts, const Profile *profile, CodeClass code) {
    double bandwidth = profile_stated(profile, METRIC_BANDWIDTH),
           rate = compute_limit(profile, code, counts->precision);
    return fmax(bandwidth > 0 ? counts->bytes / bandwidth : 0, rate > 0 ? counts->flops / rate : 0);
}

/* Where a card has matrix units for f64, they are up to twice as fast as its vector ones. */
static void allow_for_matrix_units(const Split *split, double *low) {
    if (split->seconds[CAUSE_COMPUTE] > 0)
        *low *= 1 - split->seconds[CAUSE_COMPUTE] / split_total(split) / 2;
}

/* Whether the matrix is known by a count of entries alone, which is that of no grid or band. */
static bool is_structure_unknown(const Scenario *scenario, double n) {
    const double alike = 1e-3;
    double entries =
        scenario->model->matrix ? settings_given(scenario->settings, scenario->model, "nnz") : NAN;
    return entries > 0 && isnan(settings_given(scenario->settings, scenario->model, "scatter")) &&
           !(fabs(stencil_entries(n, ceil(entries / n)) / entries - 1) < alike);
}

static Status predict_as_set(const Scenario *scenario, double n, Prediction *prediction,
                             Counts *counts, Split steps[MODEL_MAX_STEPS], Error *error) {
    const Model *model = scenario->model;
    const Profile *profile = scenario->machine->profile;
    CodeClass code = steps_code(model_steps(model, scenario->settings->vendor));
    TRY(counts_evaluate(model, scenario->settings, profile, n, counts, error));
    if (model->stage_count > 0) {
        TRY(job_predict(scenario, counts, prediction, error));
        prediction_add_setup(prediction, counts->setup);
        return STATUS_OK;
    }
    if (counts->precision == PRECISION_F64 && counts->flops > 0 &&
        strcmp(profile->figures[METRIC_FLOPS_F64].note, FIGURE_UNSUPPORTED) == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s has no double precision; add --set precision=f32",
                    profile_name(profile));
    if (counts->launches == 0 && counts->bytes > 0 &&
        strcmp(profile->figures[METRIC_UPLOAD].note, FIGURE_UNSUPPORTED) == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s works on the host's own memory, so it has no transfers to predict",
                    profile_name(profile));
    if (scenario->settings->graph && scenario->machine->processor)
        return FAIL(error, STATUS_BAD_INPUT,
                    "graph=1 replays a GPU's launches, and %s is a processor",
                    profile_name(profile));
    if (scenario->settings->graph && settings_call_vendor(scenario->settings, model))
        return FAIL(error, STATUS_BAD_INPUT, SETTINGS_NO_VENDOR_GRAPH);
    *prediction = (Prediction){.n = n,
                               .bytes = counts->bytes,
                               .flops = counts->flops,
                               .launches = counts->launches,
                               .syncs = counts->syncs,
                               .footprint = counts->footprint,
                               .nnz = counts_parameter(counts, model, "nnz", NAN),
                               .roofline_seconds = roofline_seconds(counts, profile, code),
                               .fits = machine_holds(scenario->machine, counts->footprint)};
    Timeline timeline = {0};
    MetricSet used = 0;
    for (size_t i = 0; i < model->step_count;) {
        const StepLoop *loop = model->steps[i].loop;
        if (loop)
            add_loop(scenario, counts, loop, &timeline, steps, &used);
        else
            add_steps(scenario, counts, i, i + 1, &timeline, steps, &used);
        i = loop ? loop->end : i + 1;
    }
    timeline_host(&timeline, counts->host);
    timeline_settle(&timeline);
    time_job(scenario, counts, &timeline, prediction, &used);
    find_basis(scenario, counts, used, prediction);
    double doubt = overhead_doubt(scenario, counts, prediction->typical);
    bound(&prediction->split, doubt, &prediction->seconds, &prediction->low, &prediction->high);
    bound(&prediction->total_split, doubt, &prediction->total_seconds, &prediction->total_low,
          &prediction->total_high);
    if (compute_roof_stands_in(profile, code, counts->precision)) {
        allow_for_matrix_units(&prediction->split, &prediction->low);
        allow_for_matrix_units(&prediction->total_split, &prediction->total_low);
    }
    prediction_add_setup(prediction, counts->setup);
    prediction->limiter = split_limiter(scenario->settings->transfers ? &prediction->total_split
                                                                      : &prediction->split);
    return STATUS_OK;
}

static Status predict_any_structure(const Scenario *scenario, double n, Prediction *prediction,
                                    Counts *counts, Split steps[MODEL_MAX_STEPS], Error *error) {
    if (!is_structure_unknown(scenario, n))
        return predict_as_set(scenario, n, prediction, counts, steps, error);
    Settings settings = *scenario->settings;
    Prediction worst;
    TRY(settings_set(&settings, scenario->model, "scatter", 1, error));
    TRY(predict_as_set(&(Scenario){scenario->model, &settings, scenario->machine}, n, &worst,
                       counts, steps, error));
    TRY(predict_as_set(scenario, n, prediction, counts, steps, error));
    /* The scattered time is a cost that may or may not be there, and the doubt adds to it. */
    prediction->high += fmax(worst.seconds - prediction->seconds, 0);
    prediction->total_high += fmax(worst.total_seconds - prediction->total_seconds, 0);
    prediction->may_scatter = worst.seconds > prediction->seconds;
    return STATUS_OK;
}

/* Widens the interval to that of other settings, unless the device cannot run those. */
static void span_settings(const Scenario *scenario, const Settings *settings,
                          Prediction *prediction) {
    Prediction other;
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    if (predict_any_structure(&(Scenario){scenario->model, settings, scenario->machine},
                              prediction->n, &other, &counts, steps, &(Error){0}) != STATUS_OK)
        return;
    prediction->low = fmin(prediction->low, other.low);
    prediction->high = fmax(prediction->high, other.high);
    prediction->total_low = fmin(prediction->total_low, other.total_low);
    prediction->total_high = fmax(prediction->total_high, other.total_high);
}

/* An alternative is no doubt once the user has set its parameter. */
static void span_alternative(const Scenario *scenario, const char *assignment,
                             Prediction *prediction) {
    char name[NAME_SIZE];
    const char *cursor = assignment;
    string_next_item(&cursor, "=", name, sizeof name);
    Settings settings = *scenario->settings;
    if (isnan(settings_given(&settings, scenario->model, name)) &&
        settings_parse(&settings, scenario->model, assignment, &(Error){0}) == STATUS_OK)
        span_settings(scenario, &settings, prediction);
}

Status predict_steps(const Scenario *scenario, double n, Prediction *prediction, Counts *counts,
                     Split steps[MODEL_MAX_STEPS], Error *error) {
    TRY(predict_any_structure(scenario, n, prediction, counts, steps, error));
    for (size_t i = 0; i < scenario->model->alternatives.count; i++)
        span_alternative(scenario, scenario->model->alternatives.items[i], prediction);
    if (scenario->model->pads && scenario->model->stage_count == 0 &&
        fft_planner(scenario->machine->profile) == FFT_PLANNER_CUFFT) {
        Settings plain = *scenario->settings;
        plain.plain_plan = true;
        span_settings(scenario, &plain, prediction);
    }
    return STATUS_OK;
}

Status predict(const Scenario *scenario, double n, Prediction *prediction, Error *error) {
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    return predict_steps(scenario, n, prediction, &counts, steps, error);
}

MetricSet predict_lacking(MetricSet missing) {
    return missing & ~(METRIC_BIT(METRIC_CACHE_SIZE) | METRIC_BIT(METRIC_CACHE_BANDWIDTH));
}

/* The figures without which a cause has no cost, or too little. */
static const MetricSet cause_figures[CAUSE_COUNT] = {
    [CAUSE_OVERHEAD] = METRIC_BIT(METRIC_LAUNCH) | METRIC_BIT(METRIC_LAUNCH_QUEUED) |
                       METRIC_BIT(METRIC_LAUNCH_GRAPH) | METRIC_BIT(METRIC_GRID_BARRIER) |
                       METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_LATENCY] = METRIC_BIT(METRIC_LATENCY),
    [CAUSE_CACHE] = METRIC_BIT(METRIC_BANDWIDTH),
    [CAUSE_MEMORY] = METRIC_BIT(METRIC_BANDWIDTH) | METRIC_BIT(METRIC_GATHER) |
                     METRIC_BIT(METRIC_LOCAL_MEMORY) | METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_COMPUTE] = METRIC_BIT(METRIC_FLOPS_F32) | METRIC_BIT(METRIC_FLOPS_F64) |
                      METRIC_BIT(METRIC_MATRIX_TF32) | METRIC_BIT(METRIC_MATRIX_F16) |
                      METRIC_BIT(METRIC_MATRIX_BF16) | METRIC_BIT(METRIC_LIBRARY_LAUNCH),
    [CAUSE_TRANSFER] = METRIC_BIT(METRIC_UPLOAD) | METRIC_BIT(METRIC_DOWNLOAD)};

bool prediction_lacks_much(const Prediction *prediction) {
    MetricSet major =
        cause_figures[CAUSE_OVERHEAD] | cause_figures[CAUSE_CACHE] | cause_figures[CAUSE_TRANSFER];
    if (prediction->flops > prediction->bytes)
        major |= cause_figures[CAUSE_COMPUTE];
    return prediction->basis == BASIS_BOUND && (prediction->missing & major);
}

bool prediction_lacks_roof(const Prediction *prediction) {
    return prediction->missing & cause_figures[CAUSE_COMPUTE] & ~METRIC_BIT(METRIC_LIBRARY_LAUNCH);
}

bool prediction_lead_is_unfair(const Prediction *faster, const Prediction *slower, bool job) {
    const double negligible = 0.1;
    const Split *own = job ? &faster->total_split : &faster->split,
                *other = job ? &slower->total_split : &slower->split;
    double one_sided = 0;
    for (Cause cause = 0; cause < CAUSE_COUNT && faster->basis == BASIS_BOUND; cause++)
        if (cause_figures[cause] & faster->missing & ~slower->missing)
            one_sided += fmax(other->seconds[cause] - own->seconds[cause], 0);
    double lead = split_total(other) - split_total(own);
    return one_sided > negligible * split_total(other) && one_sided > (1 - negligible) * lead;
}

void predict_name_missing(MetricSet missing, const char *separator, Text *text) {
    for (; missing; missing &= missing - 1)
        text_printf(text, "%s%s", metric_info[__builtin_ctzll(missing)].name,
                    missing & (missing - 1) ? separator : "");
}
