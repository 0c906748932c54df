/* What a first probe of a GPU would spend longest waiting for: its compiler, and large libraries
 * on a cold disk. */
#include "probe/prober.h"
#include "workload/routines.h"
#include "workload/workload.h"

/* Every program has the kernel `fill`. The device keeps the program when the kernel is released. */
static void build(Scope *scope, const Program *program) {
    Kernel kernel;
    Error ignored;
    kernel_create(scope, program, "fill", BUFFERS(NULL), &kernel, &ignored);
}

/* cuBLAS is for the matrix roofs, and the profile records the version of cuFFT. */
static void load_libraries(const DeviceInfo *info) {
    Label version;
    Error ignored;
    routines_check_dense(&ignored);
    workload_fft_version(info, &version, &ignored);
}

void prober_prepare(Prober *prober) {
    Device *device = prober->device;
    if (device->info.type != DEVICE_GPU)
        return;
    const Program *const programs[] = {&prober_program, &prober_wide_program};
    enum { BUILDS = COUNT_OF(programs) };
    Scope scopes[BUILDS] = {{.device = device}, {.device = device}};
    /* The smallest goes first and loads the compiler, since only one library loads at a time. */
    if (device->info.vendor == VENDOR_NVIDIA)
        build(scopes, &prober_grid_program);
#pragma omp parallel for num_threads(BUILDS + 1) schedule(static, 1)
    for (size_t i = 0; i < BUILDS + 1; i++) {
        if (i < BUILDS)
            build(&scopes[i], programs[i]);
        else if (device->info.is_cuda)
            load_libraries(&device->info);
    }
    for (size_t i = 0; i < BUILDS; i++)
        scope_release(&scopes[i]);
}
