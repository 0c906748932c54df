#include "model/step_time.h"

#include "model/call_time.h"
#include "model/kernel_time.h"
#include "model/queues.h"
#include "model/timeline.h"

#include <math.h>

/* One pass through a model's steps. */
typedef struct {
    const Scenario *scenario;
    const Counts *counts;
    QueueClocks clocks;
    Split *steps;   /* each one's own time in an operation */
    MetricSet used; /* the figures called for so far */
} StepWalk;

static Split overhead_of(double seconds) {
    return (Split){.seconds[CAUSE_OVERHEAD] = seconds};
}

static double transfer_doubt(const Machine *machine, Metric rate) {
    return fmax(machine_doubt(machine, rate), machine->overhead_doubt);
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
    time.doubt = time.seconds[CAUSE_TRANSFER] * transfer_doubt(machine, rate);
    return time;
}

static Metric pinned_rate(const Step *step) {
    return step->kind == STEP_UPLOAD ? METRIC_UPLOAD_PINNED : METRIC_DOWNLOAD_PINNED;
}

bool step_has_pinned_rate(const Profile *profile, const Step *step) {
    return step->pinned && profile->figures[pinned_rate(step)].known;
}

Split step_copy_time(const Machine *machine, const Step *step, double bytes, MetricSet *used) {
    const Profile *profile = machine->profile;
    bool upload = step->kind == STEP_UPLOAD;
    Metric rate = pinned_rate(step),
           latency = upload ? METRIC_UPLOAD_PINNED_LATENCY : METRIC_DOWNLOAD_PINNED_LATENCY;
    if (!step->pinned)
        return transfer_time(machine, upload, bytes, used);
    *used |= METRIC_BIT(rate);
    Split time = overhead_of(machine_transfer_seconds(machine, upload, 0));
    if (step_has_pinned_rate(profile, step)) {
        time.seconds[CAUSE_TRANSFER] = bytes / profile_value(profile, rate);
        time.doubt = time.seconds[CAUSE_TRANSFER] * transfer_doubt(machine, rate);
    } else {
        time = transfer_time(machine, upload, bytes, used);
    }
    if (profile->figures[latency].known)
        time.seconds[CAUSE_OVERHEAD] = profile_value(profile, latency);
    return time;
}

static Split copy_time(StepWalk *walk, const Step *step, const StepCounts *counts) {
    Split time = step_copy_time(walk->scenario->machine, step, counts->traffic, &walk->used);
    time.seconds[CAUSE_TRANSFER] /= counts->clauses[CLAUSE_SPEED];
    time.doubt /= counts->clauses[CLAUSE_SPEED];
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
static Split add_call(CallTime call, ClockSet occupied, double times, Timeline *timeline) {
    const Split nothing = {0};
    timeline_launch(timeline, occupied, call.before, &call.device, fmin(times, 1));
    if (times > 1)
        timeline_launch(timeline, occupied, call.before + call.after, &call.device, times - 1);
    timeline_launch(timeline, occupied, call.after, &nothing, fmin(times, 1));
    return call.device;
}

const RoutineCost *step_call_costs(const Scenario *scenario, const Step *step) {
    return step->is_call ? call_costs(scenario->machine->profile, step->routine,
                                      scenario->settings->precision)
                         : NULL;
}

static void enter_graph(StepWalk *walk, Timeline *timeline) {
    const Machine *machine = walk->scenario->machine;
    walk->used |= METRIC_BIT(METRIC_LAUNCH_GRAPH);
    if (machine->profile->figures[METRIC_REPLAY].known)
        walk->used |= METRIC_BIT(METRIC_REPLAY);
    timeline_start_graph(timeline, machine->graph_start);
}

/* A routine's efficiency was probed on a stream. Scattered loads hold it up no longer than they do
 * a `tuned` kernel, and meanwhile hide what it loses elsewhere. */
static CallTime price_call(StepWalk *walk, size_t index, const RoutineCost *costs,
                           const Split *tuned) {
    const Machine *machine = walk->scenario->machine;
    if (walk->counts->steps[index].clauses[CLAUSE_SCATTERED] == 0)
        return call_time(machine, costs, tuned);
    Counts streamed = *walk->counts;
    streamed.steps[index].clauses[CLAUSE_SCATTERED] = 0;
    Split held = *tuned,
          stream = kernel_time(walk->scenario->model, &streamed, index, machine, &walk->used);
    CallTime time = call_time(machine, costs, &stream);
    held.seconds[CAUSE_OVERHEAD] = time.device.seconds[CAUSE_OVERHEAD];
    held.doubt = fmax(held.doubt, time.device.doubt);
    if (split_total(&held) > split_total(&time.device))
        time.device = held;
    return time;
}

static Split add_kernel(StepWalk *walk, size_t index, Timeline *timeline) {
    const Scenario *scenario = walk->scenario;
    const Counts *counts = walk->counts;
    const Machine *machine = scenario->machine;
    MetricSet *used = &walk->used;
    ClockSet occupied = queues_occupied(&walk->clocks, &scenario->model->steps[index]);
    const double *clauses = counts->steps[index].clauses;
    const Figure *lone = &machine->profile->figures[METRIC_LAUNCH_LONE];
    Split once = kernel_time(scenario->model, counts, index, machine, used);
    double submit = machine->submit, times = clauses[CLAUSE_TIMES];
    const RoutineCost *costs = step_call_costs(scenario, &scenario->model->steps[index]);
    if (costs && !scenario->settings->graph)
        return add_call(price_call(walk, index, costs, &once), occupied, times, timeline);
    if (costs) {
        /* A graph holds the call's kernels, and none of its work on the host. */
        once = price_call(walk, index, costs, &once).device;
        once.seconds[CAUSE_OVERHEAD] = fmax(once.seconds[CAUSE_OVERHEAD], machine->floor);
    }
    if (!costs && clauses[CLAUSE_CONTINUES] > 0) {
        *used |= METRIC_BIT(METRIC_GRID_BARRIER);
        once.seconds[CAUSE_OVERHEAD] +=
            profile_value(machine->profile, METRIC_GRID_BARRIER) - machine->floor;
        timeline_continue(timeline, occupied, &once, times);
    } else if (scenario->settings->graph) {
        once.seconds[CAUSE_OVERHEAD] += machine->graph_floor - machine->floor;
        enter_graph(walk, timeline);
        timeline_launch(timeline, occupied, 0, &once, times);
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
        timeline_launch(timeline, occupied, submit, &once, times);
    }
    return once;
}

/* It is submitted as a kernel is, and has a kernel's floor in place of a blocking call's latency.
 */
static Split add_queued_copy(StepWalk *walk, size_t index, Timeline *timeline) {
    const Machine *machine = walk->scenario->machine;
    const Step *step = &walk->scenario->model->steps[index];
    const StepCounts *counts = &walk->counts->steps[index];
    bool graph = walk->scenario->settings->graph;
    Split once = copy_time(walk, step, counts);
    once.seconds[CAUSE_OVERHEAD] = graph ? machine->graph_floor : machine->floor;
    walk->used |= METRIC_BIT(METRIC_LAUNCH);
    if (graph)
        enter_graph(walk, timeline);
    else
        walk->used |= METRIC_BIT(METRIC_LAUNCH_QUEUED);
    timeline_launch(timeline, queues_occupied(&walk->clocks, step), graph ? 0 : machine->submit,
                    &once, counts->clauses[CLAUSE_TIMES]);
    timeline->last_kernel = 0;
    return once;
}

static Split add_blocking(StepWalk *walk, size_t index, Timeline *timeline) {
    const Machine *machine = walk->scenario->machine;
    const Step *step = &walk->scenario->model->steps[index];
    const StepCounts *counts = &walk->counts->steps[index];
    Split all = {0};
    Split once = step->kind == STEP_WAIT ? overhead_of(machine->wait)
                 : step->kind == STEP_READBACK
                     ? readback_time(machine, counts->traffic, timeline->last_kernel, &walk->used)
                     : copy_time(walk, step, counts);
    split_add(&all, &once, counts->clauses[CLAUSE_TIMES]);
    timeline_join(timeline,
                  (step->kind == STEP_WAIT ? queues_awaited : queues_occupied)(&walk->clocks, step),
                  &all);
    return once;
}

static void add_message(const StepWalk *walk, const Step *step, double times, Timeline *timeline) {
    const double *seconds = walk->scenario->machine->message_seconds;
    double last_kernel = timeline->last_kernel;
    if (seconds)
        timeline_launch(timeline, queues_occupied(&walk->clocks, step), 0,
                        &(Split){.seconds[CAUSE_TRANSFER] = seconds[step->message]}, times);
    timeline->last_kernel = last_kernel;
}

/* Gives the device's time for one of its `times`. */
static Split add_step(StepWalk *walk, size_t index, Timeline *timeline) {
    const Step *step = &walk->scenario->model->steps[index];
    const StepCounts *counts = &walk->counts->steps[index];
    double times = counts->clauses[CLAUSE_TIMES];
    /* A graph replays its steps without the host's dispatch between them. */
    if (step->kind == STEP_COMPUTE)
        timeline_compute(timeline, counts->host);
    else if (!walk->scenario->settings->graph || step_blocks(step))
        timeline_host(timeline, counts->host);
    if (times == 0)
        return (Split){0};
    if (step->kind == STEP_KERNEL)
        return add_kernel(walk, index, timeline);
    if (step_blocks(step))
        return add_blocking(walk, index, timeline);
    if (step_copies(step))
        return add_queued_copy(walk, index, timeline);
    if (step->kind == STEP_QUEUE_WAIT)
        timeline_order(timeline, queues_awaited(&walk->clocks, step),
                       queues_occupied(&walk->clocks, step));
    else if (step->kind == STEP_MESSAGE)
        add_message(walk, step, times, timeline);
    return (Split){0};
}

static void add_steps(StepWalk *walk, size_t first, size_t end, Timeline *timeline) {
    for (size_t i = first; i < end; i++) {
        const StepCounts *counts = &walk->counts->steps[i];
        Split once = add_step(walk, i, timeline);
        walk->steps[i] = (Split){0};
        split_add(&walk->steps[i], &once,
                  counts->clauses[CLAUSE_TIMES] * counts->passes * walk->counts->turns);
    }
}

/* The first pass follows the step before the loop, and each later one the loop's own last step. */
static void add_loop(StepWalk *walk, const StepLoop *loop, Timeline *timeline) {
    double passes = walk->counts->steps[loop->first].passes;
    const double parts[] = {fmin(passes, 1), passes - 1};
    for (size_t i = 0; i < (passes > 1 ? 2 : 1); i++) {
        Timeline body;
        timeline_settle(timeline);
        timeline_start(&body, timeline->count);
        body.last_kernel = timeline->last_kernel;
        body.in_graph = timeline->in_graph;
        add_steps(walk, loop->first, loop->end, &body);
        timeline_settle(&body);
        timeline_repeat(timeline, &body, parts[i]);
    }
}

/* So many operations, each of `turns` turns of the timeline, and then `wait`. */
static Split block_time(const Timeline *timeline, double turns, double operations, Split wait) {
    Split run = timeline_run(timeline, operations * fmax(turns, 1));
    split_add(&wait, &run, fmin(turns, 1));
    return wait;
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

static void time_job(StepWalk *walk, const Timeline *timeline, Prediction *prediction) {
    const Settings *settings = walk->scenario->settings;
    const Machine *machine = walk->scenario->machine;
    const Counts *counts = walk->counts;
    Split wait = {0};
    if (!counts->ends_waiting)
        wait = counts->result_bytes > 0 ? readback_time(machine, counts->result_bytes,
                                                        timeline->last_kernel, &walk->used)
                                        : overhead_of(machine->wait);
    double size = settings->wait_every > 0 ? settings->wait_every : settings->repeat;
    double blocks = floor(settings->repeat / size), rest = settings->repeat - blocks * size;
    Split block = block_time(timeline, counts->turns, size, wait);
    split_add(&prediction->total_split, &block, blocks);
    if (rest > 0) {
        Split last = block_time(timeline, counts->turns, rest, wait);
        split_add(&prediction->total_split, &last, 1);
    }
    if (settings->wait_every > 0) {
        split_add(&prediction->split, &block, 1 / size);
    } else {
        Split turn = timeline_cycle(timeline);
        split_add(&prediction->split, &turn, counts->turns);
    }
    if (settings->transfers)
        add_job_transfers(walk->scenario, counts, &prediction->total_split, &walk->used);
}

MetricSet steps_time(const Scenario *scenario, const Counts *counts, Prediction *prediction,
                     Split steps[MODEL_MAX_STEPS]) {
    const Model *model = scenario->model;
    StepWalk walk = {.scenario = scenario, .counts = counts, .steps = steps};
    Timeline timeline;
    Steps taken = model_steps(model, scenario->settings->vendor);
    queues_assign(taken, &walk.clocks);
    timeline_start(&timeline, walk.clocks.count);
    for (size_t i = 0; i < model->step_count;) {
        const Step *step = &model->steps[i];
        if (step < taken.first || step >= taken.end) {
            steps[i++] = (Split){0};
            continue;
        }
        const StepLoop *loop = step->loop;
        if (loop)
            add_loop(&walk, loop, &timeline);
        else
            add_steps(&walk, i, i + 1, &timeline);
        i = loop ? loop->end : i + 1;
    }
    timeline_host(&timeline, counts->host);
    timeline_settle(&timeline);
    time_job(&walk, &timeline, prediction);
    return walk.used;
}
