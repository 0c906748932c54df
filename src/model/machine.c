#include "model/machine.h"

#include <math.h>
#include <string.h>

/* Allowances in the interval; they never move the prediction itself. A probed figure was measured
 * with another kernel at another moment. A quoted one comes with no spread at all. */
#define DOUBT_PROBED 0.04
#define DOUBT_LAUNCH 0.10
/* A processor's cores, caches and memory serve other work too, more in one minute than the next. */
#define DOUBT_SHARED 0.25
/* A hypervisor may put two cores under one cache for minutes, and then far apart. Starting and
 * joining their threads changes severalfold, and a probe sees only one placing. Over many cores
 * that averages out. */
#define DOUBT_PLACING 2.0
#define DOUBT_QUOTED 0.20
/* A cache keeps more or less of the same bytes when they are laid out differently. */
#define DOUBT_DISTANCE 1.2

static const Metric mix_metrics[MIX_COUNT] = {METRIC_BANDWIDTH_READ, METRIC_BANDWIDTH_WRITE,
                                              METRIC_BANDWIDTH_COPY, METRIC_BANDWIDTH,
                                              METRIC_BANDWIDTH_UPDATE};

static double inverse(double rate) {
    return rate > 0 ? 1 / rate : 0;
}

static double probed_doubt(const Machine *machine) {
    return machine->processor ? DOUBT_SHARED : DOUBT_PROBED;
}

double machine_doubt(const Machine *machine, Metric metric) {
    double spread = machine->profile->figures[metric].spread;
    /* The few devices behind a narrow range are no promise about one more. */
    if (machine->profile->figures[metric].typical)
        return fmax(probed_doubt(machine) + spread, DOUBT_QUOTED);
    if (spread == 0 && machine->profile->curves[CURVE_TRIAD].count == 0)
        return DOUBT_QUOTED;
    return probed_doubt(machine) + spread;
}

double machine_widen(const Machine *machine, MetricSet metrics, double doubt) {
    for (; metrics; metrics &= metrics - 1)
        if (machine->profile->figures[metric_set_first(metrics)].typical)
            doubt = fmax(doubt, machine_doubt(machine, metric_set_first(metrics)));
    return doubt;
}

static void prepare_overheads(Machine *machine) {
    const Profile *profile = machine->profile;
    double launch = profile_value(profile, METRIC_LAUNCH);
    machine->floor = profile_value(profile, METRIC_KERNEL_FLOOR);
    machine->unit_start = profile_value(profile, METRIC_UNIT_START);
    /* Native code runs as it is called: there is no queue, and the floor is the whole cost. */
    machine->submit = machine->native ? 0 : profile_value(profile, METRIC_LAUNCH_QUEUED);
    if (profile->figures[METRIC_SUBMIT].known)
        machine->submit = fmin(machine->submit, profile_value(profile, METRIC_SUBMIT));
    double before = machine->submit + machine->floor;
    machine->wait = fmax(launch - before, 0);
    machine->read_after = profile->figures[METRIC_LAUNCH_READBACK].known
                              ? fmax(profile_value(profile, METRIC_LAUNCH_READBACK) - before, 0)
                              : fmax(machine->wait, profile_value(profile, METRIC_READBACK));
    machine->graph_floor = profile_value(profile, METRIC_LAUNCH_GRAPH);
    double replay =
        profile->figures[METRIC_REPLAY].known ? profile_value(profile, METRIC_REPLAY) : launch;
    machine->graph_start = fmax(replay - machine->graph_floor - machine->wait, 0);
    machine->overhead_doubt = DOUBT_LAUNCH;
    for (Metric metric = METRIC_LAUNCH; metric <= METRIC_LAUNCH_QUEUED; metric++)
        if (!profile->figures[metric].typical)
            machine->overhead_doubt = fmax(machine->overhead_doubt, machine_doubt(machine, metric));
    if (strcmp(header_get(&profile->header, PROFILE_VIRTUAL_CORES), "yes") == 0)
        machine->overhead_doubt +=
            DOUBT_PLACING / sqrt(fmax(profile_value(profile, METRIC_UNITS) - 1, 1));
}

/* Where the cache's size is a range, the step may lie that much to either side. */
static void blur_step(Machine *machine, double width) {
    double size = machine->costs[0].distance;
    const double distances[] = {size / width, size, 2 * size, 2 * size * width};
    ByteCost costs[COUNT_OF(distances)];
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        costs[i] = machine_byte_cost(machine, distances[i]);
        double here = costs[i].seconds[CURVE_TRIAD];
        double most = machine_byte_cost(machine, distances[i] * width).seconds[CURVE_TRIAD];
        double least = machine_byte_cost(machine, distances[i] / width).seconds[CURVE_TRIAD];
        costs[i].doubt = hypot(costs[i].doubt, fmax(most / here, here / least) - 1);
    }
    memcpy(machine->costs, costs, sizeof costs);
    machine->cost_count = COUNT_OF(costs);
}

/* With no curve, a byte comes from cache up to cache_size and from memory soon after. */
static void prepare_step(Machine *machine) {
    const Profile *profile = machine->profile;
    double size = profile_value(profile, METRIC_CACHE_SIZE);
    double cached = inverse(profile_value(profile, METRIC_CACHE_BANDWIDTH));
    if (size > 0 && cached > 0) {
        ByteCost *cost = &machine->costs[machine->cost_count++];
        *cost =
            (ByteCost){.distance = size, .doubt = machine_doubt(machine, METRIC_CACHE_BANDWIDTH)};
        for (size_t mix = 0; mix < MIX_COUNT; mix++)
            cost->seconds[mix] = machine->memory_seconds[mix] > 0
                                     ? fmin(cached, machine->memory_seconds[mix])
                                     : cached;
    }
    ByteCost *cost = &machine->costs[machine->cost_count++];
    *cost = (ByteCost){
        .distance = 2 * size, .missed = 1, .doubt = machine_doubt(machine, METRIC_BANDWIDTH)};
    memcpy(cost->seconds, machine->memory_seconds, sizeof cost->seconds);
    const Figure *edge = &profile->figures[METRIC_CACHE_SIZE];
    if (machine->cost_count > 1 && edge->typical && cost->seconds[CURVE_TRIAD] > 0)
        blur_step(machine, 1 + edge->spread);
}

static double ratio_or_one(double top, double bottom) {
    return top > 0 && bottom > 0 ? top / bottom : 1;
}

/* The curves give the shape and the named figures the scale, so that an edited or imagined
 * bandwidth, cache_size or cache_bandwidth takes effect. */
static void prepare_curves(Machine *machine) {
    const Profile *profile = machine->profile;
    Curve curves[MIX_COUNT];
    double memory_scale[MIX_COUNT];
    for (size_t mix = 0; mix < MIX_COUNT; mix++) {
        const Curve *curve = &profile->curves[profile->curves[mix].count > 0 ? mix : CURVE_TRIAD];
        curve_smooth(curve, machine->processor, &curves[mix]);
        memory_scale[mix] =
            ratio_or_one(curve->points[curve->count - 1].value * machine->memory_seconds[mix], 1);
    }
    const Curve *triad = &curves[CURVE_TRIAD], *levels = &profile->curves[CURVE_LEVELS];
    CurvePoint memory = triad->points[triad->count - 1];
    CurvePoint cache = levels->count > 0 ? levels->points[levels->count - 1] : (CurvePoint){0};
    double stretch = ratio_or_one(profile_value(profile, METRIC_CACHE_SIZE), cache.at);
    double cache_scale = ratio_or_one(cache.value, profile_value(profile, METRIC_CACHE_BANDWIDTH));
    double missed = 0;
    for (size_t i = 0; i < triad->count; i++) {
        CurvePoint point = triad->points[i];
        if (cache.value <= memory.value)
            missed = 1;
        else if (point.at > cache.at)
            missed = fmin(fmax(missed, (1 / point.value - 1 / cache.value) /
                                           (1 / memory.value - 1 / cache.value)),
                          1);
        ByteCost *cost = &machine->costs[machine->cost_count++];
        *cost = (ByteCost){.distance = point.at * stretch, .missed = missed};
        double spread = 0;
        for (size_t mix = 0; mix < MIX_COUNT; mix++) {
            const Curve *curve = &curves[mix];
            CurvePoint here = curve_at(curve, point.at);
            double far = curve->points[curve->count - 1].value, seconds = 1 / here.value;
            double from_memory = missed == 1 ? seconds : fmin(seconds, missed / far);
            cost->seconds[mix] =
                from_memory * memory_scale[mix] + (seconds - from_memory) * cache_scale;
            spread += here.spread / MIX_COUNT;
        }
        double slope = curve_at(triad, point.at / DOUBT_DISTANCE).value /
                       curve_at(triad, point.at * DOUBT_DISTANCE).value;
        cost->doubt = probed_doubt(machine) + hypot(spread, log(slope) / 2);
    }
}

void machine_prepare(Machine *machine, const Profile *profile) {
    machine->profile = profile;
    machine->processor = profile_is_processor(profile);
    machine->native = strcmp(header_get(&profile->header, "type"), "host") == 0;
    machine->cost_count = 0;
    machine->message_seconds = NULL;
    prepare_overheads(machine);
    for (size_t mix = 0; mix < MIX_COUNT; mix++) {
        Metric metric =
            profile->figures[mix_metrics[mix]].known ? mix_metrics[mix] : METRIC_BANDWIDTH;
        machine->memory_seconds[mix] = inverse(profile_value(profile, metric));
    }
    /* The curves cannot be stretched to no cache, nor to one where they show none. */
    bool no_levels = profile->curves[CURVE_LEVELS].count == 0;
    bool imagined = profile->figures[METRIC_CACHE_SIZE].known &&
                    (profile_value(profile, METRIC_CACHE_SIZE) == 0) != no_levels;
    if (profile->curves[CURVE_TRIAD].count > 0 && !imagined)
        prepare_curves(machine);
    else
        prepare_step(machine);
}

Machine machine_without_cache(const Machine *machine) {
    Machine cacheless = *machine;
    cacheless.costs[0] = machine->costs[machine->cost_count - 1];
    cacheless.cost_count = 1;
    return cacheless;
}

bool machine_reads(Metric metric) {
    return metric != METRIC_FILL_ITEMS && metric != METRIC_CLOCK && metric != METRIC_POWER &&
           metric != METRIC_MATRIX_F8 && metric != METRIC_MATRIX_I8;
}

ByteCost machine_byte_cost(const Machine *machine, double distance) {
    const ByteCost *low = machine->costs, *high = low + machine->cost_count - 1;
    if (distance <= low->distance || distance >= high->distance) {
        ByteCost level = distance <= low->distance ? *low : *high;
        level.distance = distance;
        return level;
    }
    while (high - low > 1) {
        const ByteCost *middle = low + (high - low) / 2;
        if (middle->distance <= distance)
            low = middle;
        else
            high = middle;
    }
    /* Linear in 1 / distance: the total time is then linear in the size between the points. */
    double share =
        (distance - low->distance) * high->distance / ((high->distance - low->distance) * distance);
    ByteCost cost = {.distance = distance,
                     .missed = low->missed + share * (high->missed - low->missed),
                     .doubt = low->doubt + share * (high->doubt - low->doubt)};
    for (size_t mix = 0; mix < MIX_COUNT; mix++)
        cost.seconds[mix] = low->seconds[mix] + share * (high->seconds[mix] - low->seconds[mix]);
    return cost;
}

double machine_transfer_seconds(const Machine *machine, bool upload, double bytes) {
    const Profile *profile = machine->profile;
    const Curve *curve = &profile->curves[upload ? CURVE_UPLOAD : CURVE_DOWNLOAD];
    double latency =
        profile_value(profile, upload ? METRIC_UPLOAD_LATENCY : METRIC_DOWNLOAD_LATENCY);
    double rate = profile_value(profile, upload ? METRIC_UPLOAD : METRIC_DOWNLOAD);
    if (curve->count > 0 && bytes > 0)
        rate = curve_at(curve, bytes).value *
               ratio_or_one(rate, curve->points[curve->count - 1].value);
    return latency + bytes * inverse(rate);
}
