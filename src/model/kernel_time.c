#include "model/kernel_time.h"

#include "model/call_time.h"
#include "model/compute_roof.h"

#include <math.h>

/* The widest load that one work-item makes. One that sums makes four. */
#define ITEM_BYTES 16.0
/* How far collisions in the banks of local memory vary from one length to the next. */
#define DOUBT_BANKS 0.2

typedef struct {
    double seconds, from_memory, doubt;
    double missed_bytes, bytes;
} Traffic;

/* The bytes that pass between two uses of an element of `array`. Of the kernels at either end,
 * on average half has run. A loop with several passes has its own steps between two uses; seen from
 * outside it, its `bytes` are new ones in each pass, and one that is seldom taken is not there. */
static double reuse_distance(const Model *model, const Counts *counts, size_t index,
                             ArraySet array) {
    const StepCounts *now = &counts->steps[index];
    ArraySet current = now->reads | now->writes, between = 0, previous = current;
    const StepLoop *loop = model->steps[index].loop;
    size_t first = 0, end = model->step_count;
    double unnamed = 0;
    if (loop && now->passes > 1) {
        first = loop->first;
        end = loop->end;
    }
    for (size_t at = index; now->clauses[CLAUSE_TIMES] <= 1;) {
        at = (at > first ? at : end) - 1;
        const StepCounts *step = &counts->steps[at];
        bool in_other_loop =
            model->loop_count > 0 && model->steps[at].loop && model->steps[at].loop != loop;
        if (in_other_loop && step->passes < 1)
            continue;
        previous = step->reads | step->writes;
        if (previous & array)
            break;
        between |= previous;
        if (in_other_loop && model->steps[at].kind == STEP_KERNEL)
            unnamed += step->passes * step->clauses[CLAUSE_TIMES] * step->clauses[CLAUSE_BYTES];
    }
    ArraySet whole = between | (previous & current);
    return counts_array_bytes(counts, whole) + fmin(unnamed, counts->footprint) +
           counts_array_bytes(counts, (previous | current) & ~whole) / 2;
}

/* A kernel that writes this share of its streamed bytes lies between two measured mixes. */
typedef struct {
    CurveKind below, above;
    double weight;
} Blend;

static Blend blend_for(double written) {
    if (written <= 1.0 / 3)
        return (Blend){CURVE_READ, CURVE_TRIAD, 3 * written};
    if (written <= 0.5)
        return (Blend){CURVE_TRIAD, CURVE_COPY, 6 * written - 2};
    return (Blend){CURVE_COPY, CURVE_WRITE, 2 * written - 1};
}

static double blended(const double *seconds, Blend blend) {
    return seconds[blend.below] + blend.weight * (seconds[blend.above] - seconds[blend.below]);
}

static void add_traffic(Traffic *traffic, const Machine *machine, double bytes,
                        const ByteCost *cost, Blend blend) {
    double seconds = bytes * blended(cost->seconds, blend);
    double from_memory = bytes * cost->missed * blended(machine->memory_seconds, blend);
    traffic->seconds += seconds;
    traffic->from_memory += cost->missed == 1 || from_memory > seconds ? seconds : from_memory;
    traffic->doubt += seconds * cost->doubt;
    traffic->missed_bytes += bytes * cost->missed;
    traffic->bytes += bytes;
}

/* Writing in place spares a processor the reading of lines that it will overwrite, so such arrays
 * are costed apart. A GPU's reads and writes overlap whichever arrays they are of, so the kernel
 * is also costed as one mix. It is never slower for writing in place, and the lesser counts. */
static Traffic kernel_traffic(const Model *model, const Counts *counts, size_t index,
                              const Machine *machine) {
    const StepCounts *step = &counts->steps[index];
    const Blend update = {CURVE_UPDATE, CURVE_UPDATE, 0}, usual = {CURVE_TRIAD, CURVE_TRIAD, 0};
    ArraySet in_place = step->reads & step->writes;
    double written = counts_array_bytes(counts, step->writes),
           rewritten = counts_array_bytes(counts, in_place);
    double streamed = counts_array_bytes(counts, step->reads ^ step->writes);
    Blend rest = blend_for(streamed > 0 ? (written - rewritten) / streamed : 0);
    Blend whole = blend_for(written > 0 ? written / (streamed + 2 * rewritten) : 0);
    Traffic apart = {0}, together = {0};
    bool both = in_place && streamed > 0;
    ByteCost cost = {.distance = -1};
    for (ArraySet left = step->reads | step->writes; left; left &= left - 1) {
        int at = __builtin_ctzll(left);
        bool twice = in_place & ARRAY_BIT(at);
        double distance = reuse_distance(model, counts, index, ARRAY_BIT(at)),
               bytes = counts->arrays[at] * (1 + twice);
        if (distance != cost.distance)
            cost = machine_byte_cost(machine, distance);
        add_traffic(&apart, machine, bytes, &cost, twice ? update : rest);
        if (both)
            add_traffic(&together, machine, bytes, &cost, whole);
    }
    Traffic traffic = both && together.seconds < apart.seconds ? together : apart;
    /* Bytes of no named array: their mix is not known, nor as a rule their reuse. */
    if (step->clauses[CLAUSE_BYTES] > 0) {
        cost = machine_byte_cost(
            machine, step->distance > 0 ? step->distance : fmax(counts->footprint, counts->bytes));
        add_traffic(&traffic, machine, step->clauses[CLAUSE_BYTES], &cost, usual);
    }
    if (step->clauses[CLAUSE_REDUCES] > 0) {
        double uneven = 1 + profile_value(machine->profile, METRIC_IMBALANCE);
        traffic.seconds *= uneven;
        traffic.from_memory *= uneven;
    }
    return traffic;
}

/* The arrays that the model names, or else the largest that the kernel reads but for its matrix. */
static double gathered_bytes(const Model *model, const Counts *counts, size_t index) {
    const StepCounts *step = &counts->steps[index];
    double bytes = counts_array_bytes(counts, model->steps[index].gathered);
    for (ArraySet left = step->reads & ~model->matrix; left && !model->steps[index].gathered;
         left &= left - 1)
        bytes = fmax(bytes, counts->arrays[__builtin_ctzll(left)]);
    return bytes > 0 ? bytes : fmax(counts->footprint, step->traffic);
}

/* Loads that land far apart each fetch a line of their own from the table. On a GPU, those that the
 * cache serves overlap the memory's traffic, but take turns in the cache with the streamed bytes,
 * which pass it once, or twice if they come from memory. */
static void add_scattered(Traffic *traffic, double table, const StepCounts *step,
                          const Machine *machine) {
    const Curve *curve = &machine->profile->curves[CURVE_GATHER];
    double loads = step->clauses[CLAUSE_SCATTERED];
    double gather = profile_value(machine->profile, METRIC_GATHER) / sizeof(float);
    if (gather == 0)
        return;
    double missed = machine_byte_cost(machine, table).missed, seconds = loads * missed / gather;
    if (curve->count > 0)
        seconds =
            loads / curve_at(curve, table).value * curve->points[curve->count - 1].value / gather;
    double rate = profile_value(machine->profile, METRIC_CACHE_BANDWIDTH), hidden = 0;
    if (!machine->processor && rate > 0)
        hidden = fmax(fmin(seconds * (1 - missed),
                           traffic->seconds - (traffic->bytes + traffic->missed_bytes) / rate),
                      0);
    traffic->seconds += seconds - hidden;
    traffic->from_memory += seconds * missed;
    traffic->doubt += seconds * machine_widen(machine, METRIC_BIT(METRIC_GATHER), 0.5);
}

/* What passes through the cache overlaps the traffic, and the longer hides the other. */
static void pace_traffic(Traffic *traffic, const StepCounts *step, const Machine *machine) {
    double speed = step->clauses[CLAUSE_SPEED], cached = step->clauses[CLAUSE_CACHED];
    traffic->seconds /= speed;
    traffic->from_memory /= speed;
    traffic->doubt /= speed;
    if (cached == 0)
        return;
    double rate = fmax(profile_value(machine->profile, METRIC_CACHE_BANDWIDTH),
                       profile_value(machine->profile, METRIC_BANDWIDTH));
    if (rate > 0 && cached / rate > traffic->seconds) {
        traffic->seconds = cached / rate;
        traffic->doubt = traffic->seconds * machine_doubt(machine, METRIC_CACHE_BANDWIDTH);
    }
}

static double seconds_at(const Profile *profile, Metric rate, double amount) {
    return profile->figures[rate].known ? amount / profile_value(profile, rate) : 0;
}

/* Unless the model says, a kernel is launched in the shape that won the probe. */
static double group_count(const Counts *counts, const StepCounts *step, const Profile *profile) {
    if (step->clauses[CLAUSE_GROUPS] > 0)
        return ceil(step->clauses[CLAUSE_GROUPS]);
    bool reduces = step->clauses[CLAUSE_REDUCES] > 0;
    double size = profile_value(profile, reduces ? METRIC_REDUCE_GROUP_SIZE : METRIC_GROUP_SIZE);
    double most = profile_value(profile, reduces ? METRIC_REDUCE_GROUPS : METRIC_GROUPS);
    double items = step->clauses[CLAUSE_ITEMS];
    if (size == 0)
        return 0;
    if (items == 0) {
        int arrays = __builtin_popcountll(step->reads | step->writes);
        items = (arrays > 0 ? counts_array_bytes(counts, step->reads | step->writes) / arrays
                            : step->traffic) /
                (ITEM_BYTES * (reduces ? 4 : 1));
        if (items == 0)
            items = counts->variables[VARIABLE_N];
    }
    /* A last group that is partly empty takes no work off the full ones, so it counts in part. */
    double groups = fmax(items / size, 1);
    return most > 0 && groups > most ? most : groups;
}

/* Loads, barriers and sums that must follow one another, however wide the device is. */
static double chain_seconds(const StepCounts *step, const Machine *machine, double missed) {
    const Profile *profile = machine->profile;
    /* A core fetches ahead, and its barriers are the ends of loops. */
    if (machine->processor)
        return step->clauses[CLAUSE_REDUCES] * profile_value(profile, METRIC_REDUCTION);
    double load = profile_value(profile, METRIC_CACHE_LATENCY);
    if (!profile->figures[METRIC_CACHE_LATENCY].known)
        missed = 1;
    load += missed * (profile_value(profile, METRIC_LATENCY) - load);
    return step->clauses[CLAUSE_DEPTH] * load +
           step->clauses[CLAUSE_REDUCES] * profile_value(profile, METRIC_REDUCTION) +
           step->clauses[CLAUSE_EXCHANGES] * profile_value(profile, METRIC_EXCHANGE);
}

/* Traffic and arithmetic overlap, and the longer hides the other. Between barriers a group does
 * one at a time, so they overlap only as far as `others`, from 0 to 1, share its unit: two
 * customers of two queues take a + b^2 / (a + b), where a is the longer service. */
static double overlapped(double traffic, double compute, bool phased, double others) {
    double longer = fmax(traffic, compute), shorter = fmin(traffic, compute);
    if (!phased || shorter == 0)
        return longer;
    return longer + shorter * (1 - others * longer / (longer + shorter));
}

Split kernel_time(const Model *model, const Counts *counts, size_t index, const Machine *machine,
                  MetricSet *used) {
    const Profile *profile = machine->profile;
    const StepCounts *step = &counts->steps[index];
    CodeClass code = model->steps[index].code;
    Precision precision =
        model->steps[index].states_precision ? model->steps[index].precision : counts->precision;
    Metric roof = compute_roof(profile, code, precision);
    Figure share = {.value = 1};
    /* A power limit holds a real product well under the peak of a loop of bare multiplications.
     * A call that was probed has that in its own efficiency. */
    bool probed = model->steps[index].is_call && call_costs(profile, ROUTINE_GEMM, PRECISION_F32);
    if (code == CODE_MATRIX && roof == METRIC_FLOPS_F32 && !probed &&
        profile->figures[METRIC_GEMM_F32].known) {
        roof = METRIC_GEMM_F32;
        share = compute_product_share(profile, precision);
    }
    double flops = fmax(step->clauses[CLAUSE_FLOPS], step->clauses[CLAUSE_BUSY]);
    if (step->traffic > 0 || step->clauses[CLAUSE_CACHED] > 0)
        *used |= METRIC_BIT(METRIC_BANDWIDTH) | METRIC_BIT(METRIC_CACHE_SIZE) |
                 METRIC_BIT(METRIC_CACHE_BANDWIDTH);
    if (flops > 0)
        *used |= METRIC_BIT(roof);
    if (step->clauses[CLAUSE_DEPTH] > 0)
        *used |= METRIC_BIT(METRIC_LATENCY);
    if (step->clauses[CLAUSE_SCATTERED] > 0)
        *used |= METRIC_BIT(METRIC_GATHER);

    Traffic traffic = kernel_traffic(model, counts, index, machine);
    if (step->clauses[CLAUSE_SCATTERED] > 0)
        add_scattered(&traffic, gathered_bytes(model, counts, index), step, machine);
    pace_traffic(&traffic, step, machine);
    double compute = seconds_at(profile, roof, flops) / share.value;
    double indexing = seconds_at(profile, METRIC_GATHER_NEAR, step->clauses[CLAUSE_GATHERS]);
    if (indexing > compute) {
        compute = indexing;
        roof = METRIC_GATHER_NEAR;
    }
    double groups = group_count(counts, step, profile),
           units = profile_value(profile, METRIC_UNITS);
    double starting = ceil(groups) * profile_value(profile, METRIC_GROUP);

    Split time = {0};
    /* A processor's core runs one group at a time. */
    double others =
        units > 0 && !machine->processor ? fmin(fmax(groups / units - 1, 0), 1) : units == 0;
    bool phased = code == CODE_LOCAL || (step->clauses[CLAUSE_REDUCES] > 0 && !machine->processor);
    double busy = overlapped(traffic.seconds, compute, phased, others);
    double moving = traffic.seconds >= compute ? traffic.seconds : busy - compute;
    time.seconds[CAUSE_COMPUTE] = busy - moving;
    time.seconds[CAUSE_MEMORY] = moving > 0 ? moving * (traffic.from_memory / traffic.seconds) : 0;
    time.seconds[CAUSE_CACHE] = moving - time.seconds[CAUSE_MEMORY];
    time.doubt =
        (traffic.seconds >= compute ? traffic.doubt : compute * machine_doubt(machine, roof)) +
        fmin(traffic.seconds, compute) / 4;
    if (code == CODE_LOCAL && flops > step->clauses[CLAUSE_FLOPS])
        time.doubt += DOUBT_BANKS * time.seconds[CAUSE_COMPUTE];

    /* Too few groups leave units idle, and those at work can go no faster than alone. */
    double narrow = busy;
    if (groups > 0 && groups < units)
        narrow =
            overlapped(fmax(traffic.seconds,
                            seconds_at(profile, METRIC_UNIT_BANDWIDTH, traffic.bytes) / groups),
                       compute * units / groups, phased, 0);
    double latency =
        narrow - busy +
        chain_seconds(step, machine, traffic.bytes > 0 ? traffic.missed_bytes / traffic.bytes : 0);
    time.seconds[CAUSE_LATENCY] = latency;
    time.doubt += latency / 2 + time.seconds[CAUSE_COMPUTE] * share.spread;
    double waking = fmin(groups, units) * machine->unit_start;
    time.doubt += waking * profile->figures[METRIC_UNIT_START].spread;
    time.seconds[CAUSE_OVERHEAD] = machine->floor + waking + fmax(starting - busy - latency, 0);
    return time;
}
