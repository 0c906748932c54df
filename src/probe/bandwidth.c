/* Bandwidth against working set for each mix of reads and writes, and the caches that it shows.
 * Bytes are those that the kernel names: a line that a processor reads in order to write it is
 * not counted. */
#include "probe/prober.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *kernel;
    Metric metric;
    size_t arrays, passes; /* in the working set, and over memory */
    double mean_written;   /* when the slab's mean is 1 */
} mixes[MIX_COUNT] = {
    [CURVE_READ] = {"stream_read", METRIC_BANDWIDTH_READ, 1, 1, 1},
    [CURVE_WRITE] = {"stream_write", METRIC_BANDWIDTH_WRITE, 1, 1, 1.5},
    [CURVE_COPY] = {"stream_copy", METRIC_BANDWIDTH_COPY, 2, 2, -1},
    [CURVE_TRIAD] = {"stream_triad", METRIC_BANDWIDTH, 3, 3, 1.5},
    [CURVE_UPDATE] = {"stream_update", METRIC_BANDWIDTH_UPDATE, 1, 2, -1},
};

#define OUT_OF_RANGE 1e30

enum { MOST_SIZES = 64, MOST_SHAPES = 6, ROUNDS = 5 };

struct Streams {
    Prober *prober;
    Kernel kernels[MIX_COUNT], sum;
    Timed timed[MOST_SIZES * MIX_COUNT];
    Trial trials[MOST_SIZES * MIX_COUNT];
    Curve curves[MIX_COUNT];
    double too_small[MIX_COUNT]; /* the largest working set lost in the kernel's floor */
};

static Timed timed_mix(const Streams *streams, CurveKind mix, double bytes, Shape limit) {
    const Device *device = streams->prober->device;
    Timed timed = {.prober = streams->prober, .kernel = streams->kernels[mix]};
    size_t vectors = (size_t)bytes / device->info.vector_bytes / mixes[mix].arrays;
    /* Whole lines, and on a processor the same number for each group. */
    size_t grain = device_vectors(device, BUFFER_PADDING);
    if (device_is_processor(device) && limit.groups > 1)
        grain *= limit.groups;
    vectors = vectors > grain ? vectors / grain * grain : grain;
    timed.kernel.arguments =
        (KernelArguments){.n = vectors,
                          .stride = device_vectors(device, streams->prober->slab.bytes),
                          .alpha = 0.5,
                          .beta = OUT_OF_RANGE};
    timed.kernel.shape = device_shape(device, limit, vectors);
    return timed;
}

static double array_bytes(const Timed *timed) {
    return (double)(timed->kernel.arguments.n * timed->prober->device->info.vector_bytes);
}

static size_t list_shapes(const Device *device, Shape shapes[MOST_SHAPES]) {
    size_t count = 0;
    if (device_is_processor(device)) {
        /* The host shares groups out evenly in advance, so more of them change nothing. */
        size_t most = device->info.type == DEVICE_HOST ? 1 : 4;
        for (size_t waves = 1; waves <= most; waves *= 2)
            shapes[count++] = (Shape){waves * device->reduce.groups, device->reduce.group_size};
        return count;
    }
    shapes[count++] = device->stream;
    for (size_t size = 128; size <= device->reduce.group_size; size *= 2)
        if (size != device->stream.group_size)
            shapes[count++] = (Shape){0, size};
    shapes[count++] = device->reduce;
    return count;
}

/* The usual shape comes first. It yields only to one that is clearly better, since kernels with
 * more to do than the triad get the same shape. */
static Status choose_shape(Streams *streams, Error *error) {
    const double least_gain = 0.01;
    Device *device = streams->prober->device;
    Shape shapes[MOST_SHAPES];
    size_t count = list_shapes(device, shapes), best = 0;
    if (count == 1)
        return STATUS_OK;
    for (size_t i = 0; i < count; i++) {
        streams->timed[i] =
            timed_mix(streams, CURVE_TRIAD, (double)streams->prober->slab.bytes, shapes[i]);
        streams->trials[i] = timed_trial(&streams->timed[i]);
    }
    TRY(prober_run(streams->prober, streams->trials, count, ROUNDS, error));
    for (size_t i = 1; i < count; i++) {
        Summary rival = trial_summary(&streams->trials[i]),
                holder = trial_summary(&streams->trials[best]);
        if (rival.median * (1 + least_gain + rival.spread + holder.spread) < holder.median)
            best = i;
    }
    device->stream = shapes[best];
    return STATUS_OK;
}

/* The model adds a kernel's floor and its first load for itself, so they come off here. */
static void add_point(Streams *streams, CurveKind mix, const Timed *timed, const Trial *trial) {
    const double least_share = 0.2;
    const Profile *profile = streams->prober->profile;
    double fixed = profile_value(profile, METRIC_KERNEL_FLOOR);

    if (mix != CURVE_WRITE && !device_is_processor(streams->prober->device))
        fixed += profile_value(profile, METRIC_CACHE_LATENCY);
    Summary summary = trial_summary(trial);
    double seconds = summary.median - fixed,
           working_set = array_bytes(timed) * (double)mixes[mix].arrays;
    double doubt = fixed * profile->figures[METRIC_KERNEL_FLOOR].spread;
    if (seconds <= fmax(least_share * summary.median, doubt)) {
        streams->too_small[mix] = fmax(streams->too_small[mix], working_set);
        return;
    }
    double rate = array_bytes(timed) * (double)mixes[mix].passes / seconds;
    curve_add(&streams->curves[mix],
              (CurvePoint){working_set, number_round(rate, 5),
                           number_round(summary.spread * summary.median / seconds, 2)});
}

static Status measure_sizes(Streams *streams, const double *sizes, size_t count, Error *error) {
    for (size_t i = 0; i < count * MIX_COUNT; i++) {
        CurveKind mix = (CurveKind)(i % MIX_COUNT);
        streams->timed[i] =
            timed_mix(streams, mix, sizes[i / MIX_COUNT], streams->prober->device->stream);
        streams->trials[i] = timed_trial(&streams->timed[i]);
    }
    TRY(prober_run(streams->prober, streams->trials, count * MIX_COUNT, ROUNDS, error));
    for (size_t i = 0; i < count * MIX_COUNT; i++)
        add_point(streams, (CurveKind)(i % MIX_COUNT), &streams->timed[i], &streams->trials[i]);
    return STATUS_OK;
}

/* Adds a size midway wherever a curve falls steeply, so that its knees are placed well. */
static Status refine(Streams *streams, Error *error) {
    const double steep = 1.12;
    const size_t most_at_once = 8;
    const Curve *triad = &streams->curves[CURVE_TRIAD];
    double sizes[MOST_SIZES];
    size_t count = 0;
    for (size_t i = triad->count; i-- > 1 && count < most_at_once;) {
        double small = triad->points[i - 1].at, large = triad->points[i].at;
        bool falls = false;
        for (size_t mix = 0; mix < MIX_COUNT; mix++) {
            const Curve *curve = &streams->curves[mix];
            if (curve->count == 0 || small <= streams->too_small[mix])
                continue;
            CurvePoint before = curve_at(curve, small), after = curve_at(curve, large);
            falls |= before.value > after.value * (steep + fmin(before.spread, after.spread));
        }
        if (falls)
            sizes[count++] = sqrt(small * large);
    }
    return measure_sizes(streams, sizes, count, error);
}

/* The slab's sum shows whether a kernel wrote all that it should, and the right values. */
static Status check_written(Streams *streams, const Timed *timed, CurveKind mix, Error *error) {
    const double tolerance = 2e-3;
    Prober *prober = streams->prober;
    double total = 0, bytes = (double)prober->slab.bytes;
    TRY(prober_fill_slab(prober, error));
    TRY(kernel_launch(&timed->kernel, error));
    TRY(kernel_launch(&streams->sum, error));
    TRY(buffer_sum(&prober->sums, sizeof(float), 0, streams->sum.shape.groups, &total, error));
    double mean = 1 + array_bytes(timed) / bytes * (mixes[mix].mean_written - 1);
    /* Measured from 2, so that the tolerance holds for a mean of 0. */
    return prober_check(&timed->kernel, 2 + total * sizeof(float) / bytes, 2 + mean, tolerance,
                        error);
}

/* The reading kernel must find a value planted near the end of the slab. */
static Status check_read(Prober *prober, const Timed *timed, Error *error) {
    const double planted = 2 * OUT_OF_RANGE;
    const Kernel *kernel = &timed->kernel;
    size_t parts = device_is_processor(prober->device) ? kernel->shape.groups : 1;
    size_t last = kernel->arguments.stride / parts * (parts - 1) + kernel->arguments.n / parts - 1;
    double found = 0;
    TRY(buffer_write_reals(&prober->slab, sizeof(float),
                           last * prober->device->info.vector_bytes / sizeof(float), 1, &planted,
                           error));
    TRY(kernel_launch(kernel, error));
    TRY(buffer_sum(&prober->sums, sizeof(float), 0, 1, &found, error));
    return prober_check(kernel, found, planted, 1e-6, error);
}

static Status check_mixes(Streams *streams, Error *error) {
    Prober *prober = streams->prober;
    for (CurveKind mix = 0; mix < (CurveKind)MIX_COUNT; mix++) {
        Timed timed = timed_mix(streams, mix, (double)prober->slab.bytes, prober->device->stream);
        TRY(mix == CURVE_READ ? check_read(prober, &timed, error)
                              : check_written(streams, &timed, mix, error));
    }
    return STATUS_OK;
}

/* Groups that each take a fixed share end with the slowest unit; free ones even that out. */
static Status measure_imbalance(Streams *streams, Error *error) {
    Prober *prober = streams->prober;
    if (device_is_processor(prober->device))
        return STATUS_OK;
    Timed timed[] = {
        {.prober = prober, .kernel = streams->sum},
        timed_mix(streams, CURVE_READ, (double)prober->slab.bytes, prober->device->stream)};
    Trial trials[] = {timed_trial(&timed[0]), timed_trial(&timed[1])};
    TRY(prober_run(prober, trials, COUNT_OF(trials), ROUNDS, error));
    double excess = trial_summary(&trials[0]).median / trial_summary(&trials[1]).median - 1;
    prober_record(prober, METRIC_IMBALANCE, fmax(excess, 0), 0, "%zu groups of %zu",
                  streams->sum.shape.groups, streams->sum.shape.group_size);
    return STATUS_OK;
}

static void record_mix(Streams *streams, CurveKind mix) {
    Prober *prober = streams->prober;
    Curve *curve = &prober->profile->curves[mix];
    for (size_t i = 0; i < streams->curves[mix].count; i++)
        if (streams->curves[mix].points[i].at > streams->too_small[mix])
            curve_add(curve, streams->curves[mix].points[i]);
    if (curve->count == 0)
        return;
    CurvePoint last = curve->points[curve->count - 1], half = curve_at(curve, last.at / 2);
    Shape shape = prober->device->stream;
    Label groups = {"groups"};
    if (shape.groups > 0)
        string_format(groups.text, sizeof groups.text, "%zu group%s", shape.groups,
                      shape.groups == 1 ? "" : "s");
    /* Twice the bytes must take twice the time; by as much as they do not, the figure is in doubt.
     */
    double spread = fmax(last.spread, fabs(half.value / last.value - 1));
    prober_record(prober, mixes[mix].metric, last.value, spread,
                  "%zu-byte vectors, %s of %zu, over %s", prober->device->info.vector_bytes,
                  groups.text, shape.group_size, quantity_format(last.at, UNIT_BYTES).text);
}

static void record_caches(Prober *prober) {
    Curve *levels = &prober->profile->curves[CURVE_LEVELS];
    curve_find_levels(&prober->profile->curves[CURVE_TRIAD], levels);
    if (levels->count == 0)
        return;
    CurvePoint last = levels->points[levels->count - 1];
    profile_set(prober->profile, METRIC_CACHE_SIZE, last.at, 0, "the triad's last knee");
    profile_set(prober->profile, METRIC_CACHE_BANDWIDTH, last.value, last.spread, "");
}

static Status create_streams(Prober *prober, Error *error) {
    TRY(prober_fill_slab(prober, error));
    Streams *streams = prober->streams = calloc(1, sizeof *streams);
    if (!streams)
        return FAIL_MEMORY(error);
    streams->prober = prober;
    for (size_t mix = 0; mix < MIX_COUNT; mix++)
        TRY(kernel_create(&prober->scope, &prober_program, mixes[mix].kernel,
                          BUFFERS(&prober->slab, mix == CURVE_READ ? &prober->sums : NULL),
                          &streams->kernels[mix], error));
    TRY(kernel_create(&prober->scope, &prober_program, "stream_sum",
                      BUFFERS(&prober->slab, &prober->sums), &streams->sum, error));
    streams->sum.shape = prober->device->reduce;
    streams->sum.arguments.n = device_vectors(prober->device, prober->slab.bytes);
    return STATUS_OK;
}

Status probe_bandwidth(Prober *prober, Error *error) {
    const double least_per_unit = 4096, reach_below = 0x1p18, cache_multiple = 3, any_cache = 128e6;
    const int refinements = 3;
    TRY(create_streams(prober, error));
    Streams *streams = prober->streams;
    TRY(choose_shape(streams, error));
    double sizes[MOST_SIZES], largest = (double)prober->slab.bytes;
    double smallest =
        fmax(least_per_unit * (double)prober->device->info.units, largest / reach_below);
    size_t count = (size_t)log2(fmax(largest / smallest, 1)) + 1;
    for (size_t i = 0; i < count; i++)
        sizes[i] = ldexp(largest, (int)i + 1 - (int)count);
    TRY(measure_sizes(streams, sizes, count, error));
    for (int pass = 0; pass < refinements; pass++)
        TRY(refine(streams, error));
    TRY(check_mixes(streams, error));
    for (CurveKind mix = 0; mix < (CurveKind)MIX_COUNT; mix++)
        record_mix(streams, mix);
    record_caches(prober);
    if (largest < fmax(cache_multiple * prober->device->info.reported_cache, any_cache))
        TRY(header_set(&prober->profile->header, "note",
                       "memory was so scarce that the bandwidths may be those of a cache", error));
    return measure_imbalance(streams, error);
}

Status probe_stream_start(Prober *prober, Error *error) {
    TRY(create_streams(prober, error));
    Streams *streams = prober->streams;
    *streams->timed =
        timed_mix(streams, CURVE_TRIAD, (double)prober->slab.bytes, prober->device->stream);
    *streams->trials = timed_trial(streams->timed);
    return check_written(streams, streams->timed, CURVE_TRIAD, error);
}

Status probe_stream_sample(Prober *prober, Error *error) {
    /* As long as a pass over the probe's own slab, so that waking the threads weighs no more. */
    const Schedule schedule = {.rounds = 1, .batch_seconds = 20e-3, .trial_seconds = INFINITY};
    Streams *streams = prober->streams;
    TRY(timing_run(prober->device, streams->trials, 1, schedule, error));
    add_point(streams, CURVE_TRIAD, streams->timed, streams->trials);
    prober->profile->curves[CURVE_TRIAD] = streams->curves[CURVE_TRIAD];
    return STATUS_OK;
}
