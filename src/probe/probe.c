#include "probe/probe.h"

#include "base/text.h"
#include "io/document.h"
#include "probe/prober.h"

#include <math.h>
#include <string.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

/* In this order: each may use the figures of those before it. */
static const struct {
    const char *name;
    Status (*measure)(Prober *prober, Error *error);
    bool drifts; /* so it is sampled after each of the others */
} measurements[] = {
    {"read-back", probe_readback, false},
    {"graphs", probe_graph, false},
    {"grid barrier", probe_grid, false},
    {"results in the host", probe_near_results, false},
    {"latency", probe_latency, false},
    {"bandwidth", probe_bandwidth, false},
    {"parallelism", probe_parallelism, false},
    {"gather", probe_gather, false},
    {"arithmetic", probe_compute, false},
    {"local memory", probe_exchange, false},
    {"transfers", probe_transfers, false},
    {"matrix roofs", probe_matrix_roofs, false},
    {"launch costs", probe_overheads_revisit, true},
    {"near gather", probe_gather_near_sample, true},
};

enum { MEASUREMENT_COUNT = COUNT_OF(measurements) };

/* Only x86 has one way to ask. */
static bool is_virtual_machine(void) {
#if defined(__x86_64__) || defined(__i386__)
    const unsigned hypervisor = 1U << 31;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & hypervisor);
#else
    return false;
#endif
}

static Status describe(const Device *device, Profile *profile, Error *error) {
    const DeviceInfo *info = &device->info;
    TRY(header_set(&profile->header, "device", info->name, error));
    TRY(header_set(&profile->header, "type", device_type_names[info->type], error));
    TRY(header_set(&profile->header, "driver", info->driver, error));
    if (info->is_cuda)
        TRY(header_set(&profile->header, "runtime", PROFILE_CUDA, error));
    TRY(header_set(&profile->header, "source", "probe", error));
    if (info->type == DEVICE_HOST && info->units > 1 && is_virtual_machine())
        TRY(header_set(&profile->header, PROFILE_VIRTUAL_CORES, "yes", error));
    profile_set(profile, METRIC_MEMORY, info->memory, 0, "as the device reports");
    profile_set(profile, METRIC_UNITS, (double)info->units, 0, "as the device reports");
    if (info->clock > 0)
        profile_set(profile, METRIC_CLOCK, info->clock, 0, "as the device reports");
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

/* A failure is noted and the probe goes on, unless it has to stop or to start again. */
static Status take(Prober *prober, size_t index, bool failed[MEASUREMENT_COUNT], Error *error) {
    size_t most_group_size = prober->device->info.most_group_size;
    if (failed[index])
        return STATUS_OK;
    failed[index] = measurements[index].measure(prober, error) != STATUS_OK;
    scope_release(&prober->scope);
    if (device_interrupted(prober->device))
        return FAIL(error, STATUS_FAILED, "interrupted");
    if (!failed[index])
        return STATUS_OK;
    error_prefix(error, "%s", measurements[index].name);
    if (prober->device->info.most_group_size < most_group_size)
        return STATUS_FAILED;
    return header_add(&prober->profile->header, "failed", error->message, error);
}

static Status measure_all(Prober *prober, const char *task, Error *error) {
    bool failed[MEASUREMENT_COUNT] = {0};
    TRY(describe(prober->device, prober->profile, error));
    prober_prepare(prober);
    TRY(probe_overheads_start(prober, error));
    for (size_t i = 0; !measurements[i].drifts; i++) {
        device_progress(prober->device, task, (double)(i + 1) / (MEASUREMENT_COUNT - 1));
        for (size_t next = i; next < MEASUREMENT_COUNT; next++)
            if (next == i || measurements[next].drifts)
                TRY(take(prober, next, failed, error));
    }
    device_record_shapes(prober->device, prober->profile);
    TRY(name_noisy_figures(prober->profile, error));
    return profile_check_usable(prober->profile, error);
}

Status probe_device(Device *device, Profile *profile, Error *error) {
    char task[sizeof device->info.name + 16];
    string_format(task, sizeof task, "probing %s", device->info.name);
    device_progress(device, task, 0);
    Status status = STATUS_FAILED;
    /* Every figure belongs to the shapes that the profile records. */
    for (size_t most = SIZE_MAX; status != STATUS_OK && device->info.most_group_size < most;) {
        Prober prober = {.device = device,
                         .profile = profile,
                         .lasting.device = device,
                         .scope.device = device,
                         .most_slab = INFINITY};
        most = device->info.most_group_size;
        profile_free(profile);
        status = measure_all(&prober, task, error);
        prober_free(&prober);
    }
    device_progress(device, task, 1);
    return status;
}

static bool was_disturbed(const Profile *profile, Routine routine) {
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (profile->routines[routine][precision][COST_WAITED].spread > NOISY_COST_SPREAD)
            return true;
    return false;
}

/* The launch is timed between the routines, since their fixed costs are kept in step with it. A
 * routine that a burst of other work disturbed has a second turn. */
static Status measure_routines(Prober *prober, Profile *profile, Error *error) {
    const char *task = "probing NVIDIA's libraries";
    Profile *now = prober->profile;
    TRY(probe_overheads_start(prober, error));
    for (int turn = 0; turn < 2 * ROUTINE_COUNT; turn++) {
        Routine routine = (Routine)(turn % ROUTINE_COUNT);
        if (turn < ROUTINE_COUNT)
            device_progress(prober->device, task, (double)turn / ROUTINE_COUNT);
        else if (!was_disturbed(now, routine))
            continue;
        Status status = probe_routine(prober, routine, error);
        if (device_interrupted(prober->device))
            return FAIL(error, STATUS_FAILED, "interrupted");
        if (status != STATUS_OK) {
            error_prefix(error, "the library's %s", routine_names[routine]);
            TRY(header_add(&profile->header, "failed", error->message, error));
        }
        TRY(probe_overheads_sample(prober, error));
    }
    device_progress(prober->device, task, 1);
    memcpy(profile->routines, now->routines, sizeof now->routines);
    for (Metric roof = METRIC_MATRIX_F64; roof <= METRIC_GEMM_F32; roof++)
        profile->figures[roof] = now->figures[roof];
    profile->figures[METRIC_LIBRARY_LAUNCH] = now->figures[METRIC_LAUNCH];
    return STATUS_OK;
}

Status probe_libraries(Device *device, Profile *profile, Error *error) {
    Profile now = *profile;
    Prober prober = {
        .device = device, .profile = &now, .lasting.device = device, .scope.device = device};
    device_adopt(device, profile);
    Status status = measure_routines(&prober, profile, error);
    prober_free(&prober);
    return status;
}
