#include "model/step_time.h"

#include "model/call_time.h"
#include "model/kernel_time.h"
#include "model/timeline.h"

#include <math.h>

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

const RoutineCost *step_call_costs(const Scenario *scenario, const Step *step) {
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
    const RoutineCost *costs = step_call_costs(scenario, &scenario->model->steps[index]);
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

MetricSet steps_time(const Scenario *scenario, const Counts *counts, Prediction *prediction,
                     Split steps[MODEL_MAX_STEPS]) {
    const Model *model = scenario->model;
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
    return used;
}
