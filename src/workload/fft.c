/* fft. Steps go forward and back in turn, which cost the same and keep the values in range. */
#include "device/timing.h"
#include "workload/fft_library.h"

#include <complex.h>
#include <math.h>

typedef struct {
    Buffer data;
    const FftLibrary *library;
    void *plan;
    double scale; /* of the data after a reset */
} FftState;

static const FillPattern pattern = {1, -0.5, 1};

const FftLibrary *fft_library(const DeviceInfo *device) {
    const FftLibrary *on_opencl = NULL, *on_cuda = NULL;
#ifdef HAVE_VKFFT_H
    on_opencl = &fft_vkfft;
#endif
#ifdef HAVE_CUDA
    on_cuda = &fft_cufft;
#endif
    return device->is_cuda ? on_cuda : on_opencl;
}

static size_t points_of(const Task *task) {
    return task->n * task->ny * task->nz;
}

static Status refill(Workload *workload, double scale, Error *error) {
    const Task *task = &workload->task;
    return kernel_fill(&workload->refill, task->real, 0, 2 * points_of(task) * task->batch,
                       (FillPattern){pattern.seed, scale * pattern.base, scale * pattern.range},
                       error);
}

static Status reset(Workload *workload, Error *error) {
    return refill(workload, ((const FftState *)workload->state)->scale, error);
}

/* A kernel to scale the inverse would add a pass to the time. So the data starts small, and is
 * filled again before it overflows. */
static void allow_for_growth(Workload *workload) {
    double exponent = workload->task.real == sizeof(float) ? 90 : 960;
    ((FftState *)workload->state)->scale = exp2(-exponent);
    workload->span = 2 * (size_t)(2 * exponent / log2((double)points_of(&workload->task)));
}

static Status prepare(Workload *workload, Error *error) {
    FftState *state = workload->state;
    const Task *task = &workload->task;
    size_t reals = 2 * points_of(task) * task->batch;
    if (task->n < 2)
        return FAIL(error, STATUS_BAD_INPUT, "an FFT of length 1 does nothing; start from 2");
    TRY(workload_input(workload, reals, pattern, &state->data, error));
    TRY(device_wait(workload->device, error));
    workload->output = workload->inputs[0];
    workload->span = 4096;
    state->library = fft_library(&workload->device->info);
    state->scale = 1;
    if (!state->library->normalises)
        allow_for_growth(workload);
    /* Some drivers finish compiling at the first launch, so that is a part of planning. */
    double start = clock_now();
    TRY(state->library->plan(task, &state->data, &state->plan, error));
    TRY(state->library->launch(state->plan, false, error));
    TRY(state->library->launch(state->plan, true, error));
    TRY(device_wait(workload->device, error));
    workload->plan_seconds = clock_now() - start;
    return STATUS_OK;
}

static Status step(Workload *workload, Error *error) {
    const FftState *state = workload->state;
    return state->library->launch(state->plan, workload->steps % 2 == 1, error);
}

static double complex turn(size_t frequency, size_t place, size_t length) {
    /* Below 2^64, since no device holds a transform of 2^32 points. */
    return cexp(-2 * M_PI * I * (double)((uint64_t)frequency * place % length) / (double)length);
}

/* One output of one transform, straight from the definition. */
static double complex direct_dft(const Task *task, size_t transform, size_t bin) {
    enum { RUN = 256 };
    size_t n = task->n, runs = (n + RUN - 1) / RUN, lines = task->ny * task->nz;
    size_t bin_x = bin % n, bin_y = bin / n % task->ny, bin_z = bin / n / task->ny;
    double complex rotation = turn(bin_x, 1, n);
    double real = 0, imaginary = 0;
#pragma omp parallel for reduction(+ : real, imaginary) if (n * lines > 100000)
    for (size_t run = 0; run < lines * runs; run++) {
        size_t line = run / runs, x = run % runs * RUN,
               at = 2 * ((transform * lines + line) * n + x);
        double complex factor = turn(bin_x, x, n) * turn(bin_y, line % task->ny, task->ny) *
                                turn(bin_z, line / task->ny, task->nz),
                       sum = 0;
        for (size_t i = 0; i < RUN; i++, at += 2) {
            if (x + i == n)
                break;
            sum += factor * (pattern_at(pattern, task->real, at) +
                             I * pattern_at(pattern, task->real, at + 1));
            factor *= rotation;
        }
        real += creal(sum);
        imaginary += cimag(sum);
    }
    return real + I * imaginary;
}

static Status check_bins(const Workload *workload, double tolerance, Error *error) {
    const Task *task = &workload->task;
    size_t points = points_of(task), bins = points > 100000 ? 4 : 32;
    for (size_t i = 0; i < bins; i++) {
        size_t bin = i == 0 ? 0 : i == 1 ? points - 1 : (size_t)(random_hash(i) % points);
        size_t transform = i % 2 == 0 ? 0 : task->batch - 1, index = transform * points + bin;
        double actual[2], allowed = tolerance * sqrt((double)points);
        double complex expected = direct_dft(task, transform, bin);
        TRY(buffer_read_reals(&((const FftState *)workload->state)->data, task->real, 2 * index, 2,
                              actual, error));
        TRY(expect_number(actual[0], creal(expected), allowed, index, error));
        TRY(expect_number(actual[1], cimag(expected), allowed, index, error));
    }
    return STATUS_OK;
}

static double round_trip_at(const void *context, size_t index) {
    const Workload *workload = context;
    bool normalises = ((const FftState *)workload->state)->library->normalises;
    return pattern_at(pattern, workload->task.real, index) *
           (normalises ? 1 : (double)points_of(&workload->task));
}

static Status check(Workload *workload, Error *error) {
    const Task *task = &workload->task;
    /* A GPU's fast sine is good to about six figures. A wrong transform is off by the whole value.
     */
    double tolerance = task->real == sizeof(float) ? 1e-3 : 1e-9;
    TRY(refill(workload, 1, error));
    workload->steps = 0;
    TRY(workload_advance(workload, 1, 1, error));
    TRY(check_bins(workload, tolerance, error));
    TRY(workload_advance(workload, 1, 1, error));
    return expect_values(&((const FftState *)workload->state)->data, task->real,
                         2 * points_of(task) * task->batch, round_trip_at, workload, tolerance,
                         error);
}

static void release(Workload *workload) {
    const FftState *state = workload->state;
    if (state->plan)
        state->library->free(state->plan);
}

const WorkloadType workload_fft = {.name = "fft",
                                   .state_size = sizeof(FftState),
                                   .off_host = true,
                                   .prepare = prepare,
                                   .step = step,
                                   .check = check,
                                   .reset = reset,
                                   .release = release};
