/* What a barrier for all the groups of a kernel costs, where kernels/grid.cl has one. */
#include "probe/prober.h"

enum { BARRIERS = 32 };

Status probe_grid(Prober *prober, Error *error) {
    const Device *device = prober->device;
    if (device->info.vendor != VENDOR_NVIDIA)
        return STATUS_OK;
    const Program program = prober_grid_program;
    const uint32_t none = 0;
    size_t groups = device->info.units;
    Buffer arrivals, marks, seen;
    Timed timed = {.prober = prober};
    TRY(buffer_create(&prober->scope, sizeof none, &arrivals, error));
    TRY(buffer_create(&prober->scope, groups * program.real, &marks, error));
    TRY(buffer_create(&prober->scope, groups * program.real, &seen, error));
    TRY(buffer_write(&arrivals, 0, sizeof none, &none, error));
    /* Cards before Volta have no such memory orders, and their compiler refuses the kernel. */
    if (kernel_create(&prober->scope, &program, "grid_meet", BUFFERS(&arrivals, &marks, &seen),
                      &timed.kernel, error) != STATUS_OK) {
        prober_unsupported(prober, METRIC_GRID_BARRIER);
        return STATUS_OK;
    }
    timed.kernel.shape = (Shape){groups, device->reduce.group_size};
    timed.kernel.arguments.n = BARRIERS;
    Trial trial = timed_trial(&timed);
    double sum = 0;
    TRY(prober_run(prober, &trial, 1, 7, error));
    TRY(buffer_sum(&seen, program.real, 0, groups, &sum, error));
    TRY(prober_check(&timed.kernel, sum, (double)(groups * BARRIERS), 0, error));
    prober_record(prober, METRIC_GRID_BARRIER, prober_net_seconds(prober, &trial) / BARRIERS,
                  trial_summary(&trial).spread, "%zu groups, each after a store", groups);
    return STATUS_OK;
}
