#include "probe/probe.h"

#include "base/text.h"
#include "io/document.h"
#include "probe/prober.h"

#include <stdlib.h>

/* In this order: each may use the figures of those before it. */
static const struct {
    const char *name;
    Status (*measure)(Prober *prober, Error *error);
} measurements[] = {
    {"read-back", probe_readback},    {"latency", probe_latency},
    {"bandwidth", probe_bandwidth},   {"parallelism", probe_parallelism},
    {"gather", probe_gather},         {"arithmetic", probe_compute},
    {"local memory", probe_exchange}, {"transfers", probe_transfers},
};

static Status describe(const Device *device, Profile *profile, Error *error) {
    const DeviceInfo *info = &device->info;
    TRY(header_set(&profile->header, "device", info->name, error));
    TRY(header_set(&profile->header, "type", device_type_names[info->type], error));
    TRY(header_set(&profile->header, "driver", info->driver, error));
    TRY(header_set(&profile->header, "source", "probe", error));
    profile_set(profile, METRIC_MEMORY, info->memory, 0, "as the device reports");
    profile_set(profile, METRIC_UNITS, (double)info->units, 0, "as the device reports");
    if (info->type != DEVICE_HOST) {
        profile_set(profile, METRIC_LOCAL_MEMORY, info->local_memory, 0,
                    device_is_processor(device) ? "as much as fits the first cache"
                                                : "as the device reports");
        profile_set(profile, METRIC_REGISTER_BOOST, info->register_boost, 0,
                    "a setting of the FFT's planner");
        profile_set(profile, METRIC_COALESCE, info->coalesce, 0, "a setting of the FFT's planner");
    }
    return document_stamp(&profile->header, error);
}

static Status name_noisy_figures(Profile *profile, Error *error) {
    static const Metric watched[] = {
        METRIC_BANDWIDTH, METRIC_BANDWIDTH_READ, METRIC_BANDWIDTH_WRITE, METRIC_BANDWIDTH_COPY,
        METRIC_FLOPS_F32, METRIC_FLOPS_F64,      METRIC_LAUNCH,          METRIC_LAUNCH_QUEUED,
        METRIC_READBACK,  METRIC_LATENCY};
    const double negligible = 5e-8; /* seconds: a function call, on the host */
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        if (prober_is_noisy(watched[i], profile->figures[watched[i]].spread) &&
            profile_value(profile, watched[i]) > negligible)
            text_printf(&names, "%s%s", names.length ? ", " : "", metric_info[watched[i]].name);
    Status status = text_status(&names, error);
    if (status == STATUS_OK && names.length > 0)
        status = header_set(&profile->header, "noisy", names.data, error);
    text_free(&names);
    return status;
}

static Status measure_all(Prober *prober, const char *task, Error *error) {
    const size_t count = COUNT_OF(measurements);
    TRY(probe_overheads_start(prober, error));
    for (size_t i = 0; i < count; i++) {
        device_progress(prober->device, task, (double)(i + 1) / (double)(count + 1));
        Error cause;
        Status status = measurements[i].measure(prober, &cause);
        scope_release(&prober->scope);
        if (status == STATUS_OK)
            status = probe_overheads_sample(prober, &cause);
        if (status == STATUS_OK)
            status = probe_gather_near_sample(prober, &cause);
        if (device_interrupted(prober->device))
            return FAIL(error, STATUS_FAILED, "interrupted");
        if (status == STATUS_OK)
            continue;
        error_prefix(&cause, "%s", measurements[i].name);
        TRY(header_add(&prober->profile->header, "failed", cause.message, error));
    }
    return name_noisy_figures(prober->profile, error);
}

static void record_shapes(const Device *device, Profile *profile) {
    profile_set(profile, METRIC_GROUP_SIZE, (double)device->stream.group_size, 0, "");
    profile_set(profile, METRIC_GROUPS, (double)device->stream.groups, 0, "");
    profile_set(profile, METRIC_REDUCE_GROUP_SIZE, (double)device->reduce.group_size, 0, "");
    profile_set(profile, METRIC_REDUCE_GROUPS, (double)device->reduce.groups, 0, "");
}

Status probe_device(Device *device, Profile *profile, Error *error) {
    Prober prober = {
        .device = device, .profile = profile, .lasting.device = device, .scope.device = device};
    char task[sizeof device->info.name + 16];
    string_format(task, sizeof task, "probing %s", device->info.name);
    TRY(describe(device, profile, error));
    device_progress(device, task, 0);
    Status status = measure_all(&prober, task, error);
    record_shapes(device, profile);
    scope_release(&prober.scope);
    scope_release(&prober.lasting);
    free(prober.overheads);
    device_progress(device, task, 1);
    return status;
}
