/* Indexed loads: scattered over tables of growing size, and near one another in the first cache. */
#include "probe/prober.h"

enum { MOST_TABLES = 16, LOADS_PER_STEP = 4 };

Status probe_gather(Prober *prober, Error *error) {
    const Device *device = prober->device;
    const size_t least_entries = 4096, most_entries = (size_t)1 << 28;
    Kernel kernel;
    Timed timed[MOST_TABLES];
    Trial trials[MOST_TABLES];
    TRY(prober_fill_slab(prober, error));
    TRY(kernel_create(&prober->scope, &prober_program, "gather_far",
                      BUFFERS(&prober->slab, &prober->sums), &kernel, error));
    kernel.shape = device->reduce;
    kernel.arguments.n = device->reduce.groups * 8 * device->reduce.group_size;
    if (device_is_processor(device))
        kernel.arguments.n = 65536 * device->info.units;
    size_t count = 0, entries = most_entries;
    while (entries * sizeof(float) > prober->slab.bytes)
        entries /= 2;
    for (; entries >= least_entries && count < MOST_TABLES; entries /= 4, count++) {
        kernel.arguments.entries = entries;
        timed[count] = (Timed){.prober = prober,
                               .kernel = kernel,
                               .advance = kernel.arguments.n,
                               .wrap = UINT64_MAX / 2};
        trials[count] = timed_trial(&timed[count]);
    }
    TRY(prober_run(prober, trials, count, 3, error));
    double loads = LOADS_PER_STEP * (double)kernel.arguments.n;
    for (size_t i = 0; i < count; i++)
        TRY(prober_check_sum(prober, &timed[i].kernel, loads, 0.03, error));
    for (size_t i = count; i-- > 0;) {
        CurvePoint point = {(double)(timed[i].kernel.arguments.entries * sizeof(float)),
                            number_round(loads / prober_net_seconds(prober, &trials[i]), 5),
                            trial_summary(&trials[i]).spread};
        curve_add(&prober->profile->curves[CURVE_GATHER], point);
        prober_record(prober, METRIC_GATHER, point.value * sizeof(float), point.spread, "over %s",
                      quantity_format(point.at, UNIT_BYTES).text);
    }
    return STATUS_OK;
}

static Status prepare_near(Prober *prober, Error *error) {
    enum { ENTRIES = 4096, PROCESSOR_ENTRIES = 1024, PASSES = 256 };
    const Device *device = prober->device;
    size_t entries = device_is_processor(device) ? PROCESSOR_ENTRIES : ENTRIES;
    union {
        float real;
        uint32_t index;
    } data[3 * ENTRIES];
    double expected = 0;
    for (size_t i = 0; i < 2 * entries; i++)
        data[i].real = (float)(0.5 + device_random(sizeof(float), 2, i));
    for (size_t i = 0; i < entries; i++) {
        data[2 * entries + i].index = (uint32_t)(i ^ (random_hash(i + 1) & 7));
        expected += (double)data[entries + i].real * data[data[2 * entries + i].index].real;
    }
    Buffer table;
    Timed timed = {.prober = prober};
    TRY(buffer_create(&prober->lasting, sizeof data, &table, error));
    TRY(buffer_write(&table, 0, 3 * entries * sizeof data[0], data, error));
    TRY(kernel_create(&prober->lasting, &prober_program, "gather_near",
                      BUFFERS(&table, &prober->sums), &timed.kernel, error));
    timed.kernel.shape = device->reduce;
    timed.kernel.arguments = (KernelArguments){.n = PASSES, .entries = entries};
    TRY(prober_check_sum(prober, &timed.kernel, PASSES * (double)device->reduce.groups * expected,
                         1e-4, error));
    prober->near = timed;
    prober->near_trial = timed_trial(&prober->near);
    return STATUS_OK;
}

Status probe_gather_near_sample(Prober *prober, Error *error) {
    if (!prober->near_trial.body)
        TRY(prepare_near(prober, error));
    TRY(prober_run(prober, &prober->near_trial, 1, 2, error));
    const Kernel *kernel = &prober->near.kernel;
    double loads = (double)(kernel->arguments.n * kernel->arguments.entries * kernel->shape.groups);
    prober_record(prober, METRIC_GATHER_NEAR,
                  loads / prober_net_seconds(prober, &prober->near_trial),
                  trial_summary(&prober->near_trial).spread, "a weight, an index and a value each");
    return STATUS_OK;
}
