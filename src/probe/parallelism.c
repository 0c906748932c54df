/* What too little parallel work costs: bandwidth against the number of work-items. */
#include "probe/prober.h"

#include <math.h>

enum { MOST_POINTS = 24 };

static double rate_of(const Prober *prober, const Timed *timed, const Trial *trial, double passes) {
    double bytes = passes * (double)(timed->kernel.arguments.n * prober->device->info.vector_bytes);
    return number_round(bytes / prober_net_seconds(prober, trial), 5);
}

/* Each launch moves on through the slab, so that even a few work-items meet memory, not cache. */
static Timed timed_groups(Prober *prober, Kernel kernel, size_t groups) {
    const Device *device = prober->device;
    bool processor = device_is_processor(device);
    size_t per_item = processor ? device_vectors(device, (size_t)1 << 20) : 128;
    size_t slab = device_vectors(device, prober->slab.bytes), parts = processor ? groups : 1;
    size_t length = per_item * device->stream.group_size * groups / parts;
    if (length > slab / parts / 2)
        length = slab / parts / 2;
    kernel.shape = (Shape){groups, device->stream.group_size};
    kernel.arguments = (KernelArguments){.n = length * parts, .stride = slab};
    return (Timed){
        .prober = prober, .kernel = kernel, .advance = length, .wrap = slab / parts - length + 1};
}

static Status measure_items(Prober *prober, Error *error) {
    const double nearly_all = 0.9;
    const Device *device = prober->device;
    Kernel kernel;
    Timed timed[MOST_POINTS];
    Trial trials[MOST_POINTS];
    TRY(kernel_create(&prober->scope, &prober_program, "stream_update", BUFFERS(&prober->slab),
                      &kernel, error));
    size_t most = device->reduce.groups * device->reduce.group_size / device->stream.group_size,
           count = 0;
    for (size_t groups = most; groups > 0 && count < MOST_POINTS; groups /= 2, count++) {
        timed[count] = timed_groups(prober, kernel, groups);
        trials[count] = timed_trial(&timed[count]);
    }
    TRY(prober_run(prober, trials, count, 3, error));
    double best = 0, filling = 0;
    for (size_t i = 0; i < count; i++) {
        CurvePoint point = {(double)(timed[i].kernel.shape.groups * device->stream.group_size),
                            rate_of(prober, &timed[i], &trials[i], 2),
                            trial_summary(&trials[i]).spread};
        curve_add(&prober->profile->curves[CURVE_ITEMS], point);
        best = fmax(best, point.value);
        if (point.value >= nearly_all * best)
            filling = point.at;
    }
    profile_set(prober->profile, METRIC_FILL_ITEMS, filling, 0, "for 90% of the bandwidth");
    return STATUS_OK;
}

static Status measure_one_unit(Prober *prober, Error *error) {
    const double most_bytes = 0x1p21;
    double cache = profile_value(prober->profile, METRIC_CACHE_SIZE),
           bytes = cache > 0 ? fmin(cache / 2, most_bytes) : most_bytes;
    Timed timed = {.prober = prober};
    TRY(prober_fill_slab(prober, error));
    TRY(kernel_create(&prober->scope, &prober_program, "stream_sum",
                      BUFFERS(&prober->slab, &prober->sums), &timed.kernel, error));
    timed.kernel.shape = (Shape){1, prober->device->reduce.group_size};
    timed.kernel.arguments.n = device_vectors(prober->device, (size_t)bytes);
    Trial trial = timed_trial(&timed);
    TRY(prober_run(prober, &trial, 1, 5, error));
    TRY(prober_check_sum(prober, &timed.kernel, bytes / sizeof(float), 0.05, error));
    prober_record(prober, METRIC_UNIT_BANDWIDTH, rate_of(prober, &timed, &trial, 1),
                  trial_summary(&trial).spread, "one group reading %s",
                  quantity_format(bytes, UNIT_BYTES).text);
    return STATUS_OK;
}

Status probe_parallelism(Prober *prober, Error *error) {
    TRY(measure_one_unit(prober, error));
    return measure_items(prober, error);
}
