/* The roof of code that trades data through local memory between barriers, and one trade's delay.
 */
#include "probe/prober.h"

#include <math.h>

/* As in the kernel peak_exchange. More rounds would overflow a float. */
enum { GROUP_SIZE = 128, PAIRS = 8, FLOPS_PER_ROUND = 120, ROUNDS = 32 };

static Status check_energy(const Buffer *results, const Kernel *kernel, size_t real, Error *error) {
    size_t size = kernel->shape.group_size;
    double sum = 0, expected = 0;
    for (size_t item = 1; item <= size; item++)
        for (size_t pair = 1; pair <= PAIRS; pair++)
            expected += (double)(item * item + pair * pair);
    TRY(buffer_sum(results, real, (kernel->shape.groups - 1) * size, size, &sum, error));
    return prober_check(kernel, sum, ldexp(expected, 3 * ROUNDS - 48), 1e-3, error);
}

static Status measure_precision(Prober *prober, size_t real, Metric metric, Error *error) {
    const Device *device = prober->device;
    const size_t groups_per_unit = device_is_processor(device) ? 16 : 64;
    Program program = real == prober_program.real ? prober_program : prober_wide_program;
    Shape shape = {groups_per_unit * device->info.units, GROUP_SIZE};
    while (shape.group_size > device->info.most_group_size)
        shape.group_size /= 2;
    Buffer results;
    Timed timed[2] = {{.prober = prober}};
    TRY(buffer_create(&prober->scope, shape.groups * shape.group_size * real, &results, error));
    TRY(kernel_create(&prober->scope, &program, "peak_exchange", BUFFERS(&results),
                      &timed[0].kernel, error));
    timed[0].kernel.shape = shape;
    timed[0].kernel.arguments =
        (KernelArguments){.n = ROUNDS, .extra = shape.group_size, .alpha = 0.6, .beta = 0.8};
    timed[1] = timed[0];
    timed[1].kernel.shape.groups = 1;
    Trial trials[] = {timed_trial(&timed[0]), timed_trial(&timed[1])};
    TRY(prober_run(prober, trials, COUNT_OF(trials), 7, error));
    TRY(check_energy(&results, &timed[0].kernel, real, error));
    double flops = (double)(shape.groups * shape.group_size) * ROUNDS * FLOPS_PER_ROUND;
    prober_record(prober, metric, flops / prober_net_seconds(prober, &trials[0]),
                  trial_summary(&trials[0]).spread, "groups of %zu, 7.5 flops for each real traded",
                  shape.group_size);
    if (real == sizeof(float))
        prober_record(prober, METRIC_EXCHANGE, prober_net_seconds(prober, &trials[1]) / ROUNDS,
                      trial_summary(&trials[1]).spread, "one group of %zu", shape.group_size);
    return STATUS_OK;
}

Status probe_exchange(Prober *prober, Error *error) {
    if (prober->device->info.type == DEVICE_HOST)
        return STATUS_OK;
    TRY(measure_precision(prober, sizeof(float), METRIC_LOCAL_F32, error));
    return prober->device->info.has_f64
               ? measure_precision(prober, sizeof(double), METRIC_LOCAL_F64, error)
               : STATUS_OK;
}
