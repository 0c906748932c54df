/* Whether what a kernel writes to an OpenCL driver's host memory is there after a wait. */
#include "probe/prober.h"

enum { VALUES = 64, TURNS = 8 };

/* Each turn writes another number, so a stale copy shows. */
static Status watch_writes(Prober *prober, bool *seen, Error *error) {
    Buffer near;
    Kernel fill;
    TRY(buffer_create_near(&prober->scope, VALUES * prober_program.real, &near, error));
    TRY(kernel_create(&prober->scope, &prober_program, "fill", BUFFERS(&near), &fill, error));
    *seen = true;
    for (int turn = 1; turn <= TURNS; turn++) {
        double sum = 0;
        TRY(kernel_fill(&fill, prober_program.real, 0, VALUES, (FillPattern){.base = turn}, error));
        TRY(buffer_sum(&near, prober_program.real, 0, VALUES, &sum, error));
        *seen &= sum == VALUES * turn;
    }
    return STATUS_OK;
}

Status probe_near_results(Prober *prober, Error *error) {
    Device *device = prober->device;
    if (!device->info.has_near_memory)
        return STATUS_OK;
    bool seen = false;
    device->has_near_results = true;
    Status status = watch_writes(prober, &seen, error);
    device->has_near_results = status == STATUS_OK && seen;
    return device->has_near_results
               ? header_set(&prober->profile->header, PROFILE_NEAR_RESULTS, "yes", error)
               : status;
}
