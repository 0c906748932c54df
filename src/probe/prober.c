#include "probe/prober.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const Program prober_program = {.files = "stream delay peak", .real = sizeof(float)},
              prober_wide_program = {.files = "peak", .real = sizeof(double)},
              prober_grid_program = {.files = "grid", .real = sizeof(float)};

/* Launches behind one spin: few enough for any driver to queue without blocking. */
enum { MOST_BEHIND_SPIN = 48 };

void prober_free(Prober *prober) {
    scope_release(&prober->scope);
    scope_release(&prober->lasting);
    free(prober->overheads);
    free(prober->streams);
}

Kernel prober_spin(const Prober *prober, double seconds) {
    Kernel spin = prober->spin;
    spin.arguments.n = device_turns(prober->device, (size_t)(seconds / prober->spin_step));
    return spin;
}

static Status time_batch(Timed *timed, bool behind_spin, size_t count, double *seconds,
                         Error *error) {
    double start = clock_now();
    if (behind_spin)
        TRY(kernel_launch(&timed->prober->spin, error));
    for (size_t i = 0; i < count; i++) {
        uint64_t *offset = &timed->kernel.arguments.extra;
        if (timed->advance > 0)
            *offset = *offset + timed->advance < timed->wrap ? *offset + timed->advance : 0;
        TRY(kernel_launch(&timed->kernel, error));
    }
    TRY(device_wait(timed->prober->device, error));
    *seconds = clock_now() - start;
    return STATUS_OK;
}

/* A kernel shorter than its launch would only time the host. So the device is first given a spin
 * that outlasts the launching, and the time of the spin alone is taken off. */
static Status time_on_device(void *context, size_t count, double *seconds, Error *error) {
    const double margin = 1.5, long_launches = 4;
    Timed *timed = context;
    Prober *prober = timed->prober;
    double submit = profile_value(prober->profile, METRIC_LAUNCH_QUEUED);
    double before = profile_value(prober->profile, METRIC_LAUNCH) -
                    profile_value(prober->profile, METRIC_KERNEL_FLOOR);
    bool behind_spin =
        prober->device->info.type != DEVICE_HOST && timed->estimate < long_launches * submit;
    if (prober->device->info.type == DEVICE_HOST)
        before = 0;
    if (behind_spin) {
        prober->spin = prober_spin(prober, margin * (double)(count + 2) * submit);
        TRY(time_batch(timed, true, 0, &before, error));
    }
    TRY(time_batch(timed, behind_spin, count, seconds, error));
    *seconds = fmax(*seconds - before, 0);
    timed->estimate = *seconds / (double)count;
    return STATUS_OK;
}

bool prober_is_brief(const Prober *prober) {
    return prober->device->info.type == DEVICE_GPU;
}

Trial timed_trial(Timed *timed) {
    return (Trial){.body = time_on_device,
                   .context = timed,
                   .brief = prober_is_brief(timed->prober),
                   .most = timed->prober->device->info.type == DEVICE_HOST ? 0 : MOST_BEHIND_SPIN};
}

double prober_net_seconds(const Prober *prober, const Trial *trial) {
    const double least_share = 0.01;
    double seconds = fmax(trial_summary(trial).median, 1e-12);
    return fmax(seconds - profile_value(prober->profile, METRIC_KERNEL_FLOOR),
                least_share * seconds);
}

bool prober_is_noisy(Metric metric, double spread) {
    return spread > (metric_info[metric].unit == UNIT_SECONDS ? NOISY_COST_SPREAD : 0.15);
}

Status prober_run(Prober *prober, Trial *trials, size_t count, size_t rounds, Error *error) {
    /* A processor shares its time with the system in slices that a batch should outlast. */
    const double least = device_is_processor(prober->device) ? 2e-3 : 1e-3, least_launches = 10;
    Schedule schedule = {.rounds = rounds,
                         .batch_seconds = fmax(
                             least, least_launches * profile_value(prober->profile, METRIC_LAUNCH)),
                         .trial_seconds = 0.1};
    TRY(timing_run(prober->device, trials, count, schedule, error));
    for (size_t i = 0; i < count; i++)
        if (prober_is_noisy(METRIC_BANDWIDTH, trial_summary(&trials[i]).spread))
            TRY(timing_run(prober->device, &trials[i], 1, schedule, error));
    return STATUS_OK;
}

void prober_record(Prober *prober, Metric metric, double value, double spread, const char *format,
                   ...) {
    char note[FIGURE_NOTE_SIZE];
    FORMAT_LINE(note, format);
    profile_set(prober->profile, metric, number_round(value, 5), number_round(spread, 2), note);
}

void prober_unsupported(Prober *prober, Metric metric) {
    prober->profile->figures[metric] = (Figure){.note = FIGURE_UNSUPPORTED};
}

static double slab_bytes(const DeviceInfo *info) {
    /* A GPU understates its cache, which is far below a twentieth of its memory. */
    const double cache_multiple = 8, least = 512e6, memory_share = 0.05;
    double bytes = fmax(cache_multiple * info->reported_cache, least);
    if (!info->shares_host_memory)
        bytes = fmax(bytes, memory_share * info->memory);
    /* The rest of the budget is for the other measurements' buffers. */
    return fmin(bytes, fmin(device_budget(info) / 2, info->largest_buffer));
}

static Status fill_slab(Prober *prober, Error *error) {
    TRY(kernel_fill(&prober->fill_slab, sizeof(float), 0, prober->slab.bytes / sizeof(float),
                    (FillPattern){1, 0.5, 1}, error));
    return device_wait(prober->device, error);
}

static Status create_slab(Prober *prober, size_t bytes, Error *error) {
    TRY(buffer_create(&prober->lasting, bytes, &prober->slab, error));
    TRY(kernel_create(&prober->lasting, &prober_program, "fill", BUFFERS(&prober->slab),
                      &prober->fill_slab, error));
    return fill_slab(prober, error);
}

Status prober_fill_slab(Prober *prober, Error *error) {
    const size_t least = (size_t)1 << 22;
    if (prober->slab.bytes > 0)
        return fill_slab(prober, error);
    Status status = FAIL(error, STATUS_FAILED, "too little memory is free");
    const DeviceInfo *info = &prober->device->info;
    /* Other programs may hold most of a GPU's memory, and only trying tells. */
    for (size_t bytes = (size_t)fmin(slab_bytes(info), prober->most_slab) / least * least,
                most = info->most_group_size;
         bytes >= least && status != STATUS_OK && info->most_group_size == most;
         bytes = bytes / 4 / least * least)
        status = create_slab(prober, bytes, error);
    if (status != STATUS_OK)
        prober->slab.bytes = 0;
    return status;
}

Status prober_check(const Kernel *kernel, double actual, double expected, double tolerance,
                    Error *error) {
    if (fabs(actual - expected) <= tolerance * fabs(expected))
        return STATUS_OK;
    return FAIL(error, STATUS_FAILED, "the kernel %s gave %.9g where %.9g is right", kernel->name,
                actual, expected);
}

Status prober_check_sum(Prober *prober, const Kernel *kernel, double expected, double tolerance,
                        Error *error) {
    double sum = 0;
    TRY(kernel_launch(kernel, error));
    TRY(buffer_sum(&prober->sums, sizeof(float), 0, kernel->shape.groups, &sum, error));
    return prober_check(kernel, sum, expected, tolerance, error);
}
