/* The fixed costs: launching, waiting, reading back, and the shortest kernels. */
#include "probe/prober.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    WAITED,
    QUEUED,
    READBACK,
    LAUNCH_READBACK,
    MANY_BUFFERS,
    ONE_GROUP,
    HOST_SIDE_COUNT,
    FLOOR = HOST_SIDE_COUNT,
    SUM,
    MANY_GROUPS,
    TRIAL_COUNT
} Kind;

typedef struct {
    Prober *prober;
    Kind kind;
    Kernel kernel;
} OverheadLoop;

struct Overheads {
    OverheadLoop loops[HOST_SIDE_COUNT];
    Timed timed[TRIAL_COUNT];
    Trial trials[TRIAL_COUNT];
};

#define MARK 0.75

enum { ROUNDS = 4 };

static Status time_loop(void *context, size_t count, double *seconds, Error *error) {
    const OverheadLoop *loop = context;
    Prober *prober = loop->prober;
    float value = MARK;
    double start = clock_now();
    for (size_t i = 0; i < count; i++) {
        if (loop->kind != READBACK)
            TRY(kernel_launch(&loop->kernel, error));
        if (loop->kind == WAITED)
            TRY(device_wait(prober->device, error));
        if (loop->kind == READBACK || loop->kind == LAUNCH_READBACK)
            TRY(buffer_read(&prober->sums, 0, sizeof value, &value, error));
    }
    TRY(device_wait(prober->device, error));
    *seconds = clock_now() - start;
    return loop->kind == LAUNCH_READBACK ? prober_check(&loop->kernel, value, MARK, 0, error)
                                         : STATUS_OK;
}

static Status time_spin(Prober *prober, double *seconds, Error *error) {
    double start = clock_now();
    TRY(kernel_launch(&prober->spin, error));
    TRY(device_wait(prober->device, error));
    *seconds = clock_now() - start;
    return STATUS_OK;
}

/* Also wakes the device: an idle one takes a while to raise its clock. */
static Status calibrate_spin(Prober *prober, Error *error) {
    const double waking_seconds = 0.1, spin_seconds = 2e-3;
    TRY(kernel_create(&prober->lasting, &prober_program, "spin", BUFFERS(&prober->sums),
                      &prober->spin, error));
    prober->spin.arguments = (KernelArguments){.n = 1000, .alpha = 0.5, .beta = 1};
    double seconds = 0;
    TRY(time_spin(prober, &seconds, error));
    prober->spin_step = INFINITY;
    for (double start = clock_now(); clock_now() - start < waking_seconds;) {
        TRY(time_spin(prober, &seconds, error));
        prober->spin_step = fmin(prober->spin_step, seconds / (double)prober->spin.arguments.n);
        if (seconds < spin_seconds)
            prober->spin.arguments.n = device_turns(prober->device, 2 * prober->spin.arguments.n);
    }
    return STATUS_OK;
}

static Status create_many_buffers(Prober *prober, Kernel *kernel, Error *error) {
    Buffer others[KERNEL_MAX_BUFFERS];
    const Buffer *buffers[KERNEL_MAX_BUFFERS + 1] = {&prober->sums};
    for (size_t i = 1; i < KERNEL_MAX_BUFFERS; i++) {
        TRY(buffer_create(&prober->lasting, sizeof(float), &others[i], error));
        buffers[i] = &others[i];
    }
    return kernel_create(&prober->lasting, &prober_program, "touch_many", buffers, kernel, error);
}

static Status prepare_trial(Prober *prober, Kind kind, Error *error) {
    const size_t groups_per_unit = 1024;
    Overheads *overheads = prober->overheads;
    Device *device = prober->device;
    Kernel kernel;
    if (kind == MANY_BUFFERS && device->info.type != DEVICE_HOST)
        TRY(create_many_buffers(prober, &kernel, error));
    else
        TRY(kernel_create(&prober->lasting, &prober_program, kind == SUM ? "touch_sum" : "touch",
                          BUFFERS(&prober->sums), &kernel, error));
    kernel.arguments.alpha = MARK;
    kernel.shape = device_shape(device, kind == SUM ? device->reduce : device->stream, 1);
    if (kind == ONE_GROUP)
        kernel.shape.groups = 1;
    if (kind == MANY_GROUPS)
        kernel.shape.groups = groups_per_unit * device->info.units;
    if (kind < HOST_SIDE_COUNT) {
        overheads->loops[kind] = (OverheadLoop){prober, kind, kernel};
        overheads->trials[kind] = (Trial){.body = time_loop, .context = &overheads->loops[kind]};
    } else {
        overheads->timed[kind] = (Timed){.prober = prober, .kernel = kernel};
        overheads->trials[kind] = timed_trial(&overheads->timed[kind]);
        overheads->trials[kind].brief = false; /* their samples are compared round by round */
    }
    return STATUS_OK;
}

static void record_median(Prober *prober, Metric metric, Kind kind, const char *note) {
    Summary summary = trial_summary(&prober->overheads->trials[kind]);
    prober_record(prober, metric, summary.median, summary.spread, "%s", note);
}

/* Samples of one round are taken together, so their differences are free of drift. */
static void record_difference(Prober *prober, Metric metric, Kind more, Kind less, double parts) {
    const Trial *a = &prober->overheads->trials[more], *b = &prober->overheads->trials[less];
    double differences[TIMING_MAX_SAMPLES];
    size_t count = a->taken < b->taken ? a->taken : b->taken;
    for (size_t i = 0; i < count; i++)
        differences[i] = (a->samples[i] - b->samples[i]) / parts;
    Summary summary = stats_summarise(differences, count);
    prober_record(prober, metric, fmax(summary.median, 0), summary.median > 0 ? summary.spread : 0,
                  "%s", "");
}

/* If a queued launch and the floor come to more than a whole launch, it was the device that held
 * the queue back, and the host's part is at most what the floor leaves. */
static void record_submit(Prober *prober) {
    Profile *profile = prober->profile;
    double left =
        profile_value(profile, METRIC_LAUNCH) - profile_value(profile, METRIC_KERNEL_FLOOR);
    profile->figures[METRIC_SUBMIT] = (Figure){0};
    if (prober->device->info.type != DEVICE_HOST &&
        left < profile_value(profile, METRIC_LAUNCH_QUEUED))
        prober_record(prober, METRIC_SUBMIT, fmax(left, 0), 0, "launch less kernel_floor");
}

static Status sample(Prober *prober, size_t rounds, Error *error) {
    /* A driver's threads take a while to settle into a rhythm of sleeping and waking. */
    bool threads = prober->device->info.type == DEVICE_CPU;
    const Schedule schedule = {
        .rounds = rounds, .batch_seconds = threads ? 4e-3 : 1e-3, .trial_seconds = INFINITY};
    Overheads *overheads = prober->overheads;
    TRY(timing_run(prober->device, overheads->trials, threads ? HOST_SIDE_COUNT : ONE_GROUP,
                   schedule, error));
    record_median(prober, METRIC_LAUNCH, WAITED, "one buffer");
    record_median(prober, METRIC_LAUNCH_QUEUED, QUEUED, "one buffer");
    if (prober->device->info.type == DEVICE_CPU)
        record_median(prober, METRIC_LAUNCH_LONE, ONE_GROUP, "one buffer");
    record_median(prober, METRIC_READBACK, READBACK, "4 bytes");
    record_median(prober, METRIC_LAUNCH_READBACK, LAUNCH_READBACK, "4 bytes");
    record_difference(prober, METRIC_ARGUMENT, MANY_BUFFERS, QUEUED, KERNEL_MAX_BUFFERS - 1);
    if (prober->device->info.type == DEVICE_HOST)
        prober_record(prober, METRIC_ARGUMENT, 0, 0, "native code");

    TRY(timing_run(prober->device, overheads->trials + HOST_SIDE_COUNT,
                   TRIAL_COUNT - HOST_SIDE_COUNT, schedule, error));
    record_median(prober, METRIC_KERNEL_FLOOR, FLOOR, "");
    record_submit(prober);
    record_difference(prober, METRIC_REDUCTION, SUM, FLOOR, 1);
    record_difference(prober, METRIC_GROUP, MANY_GROUPS, FLOOR,
                      (double)overheads->timed[MANY_GROUPS].kernel.shape.groups);
    return STATUS_OK;
}

Status probe_overheads_sample(Prober *prober, Error *error) {
    return sample(prober, ROUNDS, error);
}

Status probe_overheads_revisit(Prober *prober, Error *error) {
    bool quiet = prober_is_brief(prober);
    for (Kind kind = 0; kind < TRIAL_COUNT; kind++)
        quiet &=
            !prober_is_noisy(METRIC_LAUNCH, trial_summary(&prober->overheads->trials[kind]).spread);
    return sample(prober, quiet ? ROUNDS / 2 : ROUNDS, error);
}

Status probe_overheads_start(Prober *prober, Error *error) {
    Device *device = prober->device;
    prober->overheads = calloc(1, sizeof *prober->overheads);
    if (!prober->overheads)
        return FAIL_MEMORY(error);
    TRY(buffer_create(&prober->lasting, device->reduce.groups * sizeof(float), &prober->sums,
                      error));
    TRY(calibrate_spin(prober, error));
    for (Kind kind = 0; kind < TRIAL_COUNT; kind++)
        TRY(prepare_trial(prober, kind, error));
    const Kernel *sum = &prober->overheads->timed[SUM].kernel;
    TRY(prober_check_sum(prober, sum, MARK * (double)(sum->shape.groups * sum->shape.group_size), 0,
                         error));
    return probe_overheads_sample(prober, error);
}
