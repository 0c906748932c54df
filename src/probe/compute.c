/* The arithmetic roofs of vector and of scalar code, in each precision. */
#include "probe/prober.h"

#include <math.h>

typedef struct {
    size_t real;
    const char *name;
    Metric vector, scalar; /* METRIC_COUNT if it is not kept */
    double exact_up_to;    /* where counting by ones stops */
} Arithmetic;

static const Arithmetic precisions[] = {
    {sizeof(float), "float", METRIC_FLOPS_F32, METRIC_SCALAR_F32, 0x1p24},
    {sizeof(double), "double", METRIC_FLOPS_F64, METRIC_SCALAR_F64, 0x1p53},
    {2, "half", METRIC_FLOPS_F16, METRIC_COUNT, 0x1p11},
};

/* As in kernels/peak.cl. */
enum { MOST_CHAINS = HOST_HAS_NEON ? 24 : 12 };
static const struct {
    const char *kernel;
    size_t chains[2]; /* on a GPU, on a processor */
    bool vectors;
} variants[] = {{"peak_scalar", {12, MOST_CHAINS}, false},
                {"peak_few", {2, 8}, true},
                {"peak_many", {4, MOST_CHAINS}, true}};

enum { VARIANT_COUNT = COUNT_OF(variants), STEPS_PER_ROUND = 64, MOST_ROUNDS = 65536 };

typedef struct {
    Prober *prober;
    const Arithmetic *precision;
    Buffer results;
    size_t items;
    /* Each variant, and then each again with half the work. */
    Timed timed[2 * VARIANT_COUNT];
    Trial trials[2 * VARIANT_COUNT];
} Peaks;

static size_t chains_of(const Peaks *peaks, size_t variant) {
    return variants[variant].chains[device_is_processor(peaks->prober->device)];
}

static size_t width_of(const Peaks *peaks, size_t variant) {
    size_t width = variants[variant].vectors
                       ? peaks->prober->device->info.vector_bytes / peaks->precision->real
                       : 1;
    return width < 16 ? width : 16;
}

/* Every chain of the last work-item must have counted every step. */
static Status check_chains(const Peaks *peaks, size_t variant, Error *error) {
    const Kernel *kernel = &peaks->timed[variant].kernel;
    size_t width = width_of(peaks, variant), item = peaks->items - 1;
    TRY(kernel_launch(kernel, error));
    for (size_t chain = 0; chain < chains_of(peaks, variant); chain++) {
        double values[16];
        TRY(buffer_read_reals(&peaks->results, peaks->precision->real,
                              (chain * peaks->items + item) * width, width, values, error));
        for (size_t lane = 0; lane < width; lane++) {
            size_t count = chain * width + lane + (kernel->shape.group_size - 1) % 2 +
                           kernel->arguments.n * STEPS_PER_ROUND;
            TRY(prober_check(kernel, values[lane],
                             fmin((double)count, peaks->precision->exact_up_to), 0, error));
        }
    }
    return STATUS_OK;
}

static Status prepare_variant(Peaks *peaks, const Program *program, size_t variant, Error *error) {
    const double kernel_seconds = device_is_processor(peaks->prober->device) ? 8e-3 : 3e-3;
    Timed *timed = &peaks->timed[variant];
    size_t size = peaks->prober->device->stream.group_size,
           most = device_turns(peaks->prober->device, MOST_ROUNDS);
    *timed = (Timed){.prober = peaks->prober};
    TRY(kernel_create(&peaks->prober->scope, program, variants[variant].kernel,
                      BUFFERS(&peaks->results), &timed->kernel, error));
    timed->kernel.shape = (Shape){peaks->items / size, size};
    timed->kernel.arguments =
        (KernelArguments){.n = 2, .stride = peaks->items, .extra = size, .alpha = 1, .beta = 1};
    Trial trial = timed_trial(timed);
    double seconds = 0;
    TRY(trial.body(timed, 1, &seconds, error));
    /* The faster of two, lest one hold-up pass for a long kernel. */
    for (seconds = 0; seconds < kernel_seconds && timed->kernel.arguments.n < most;) {
        double again = 0;
        timed->kernel.arguments.n *=
            seconds < kernel_seconds / 8 && timed->kernel.arguments.n < most / 4 ? 4 : 2;
        TRY(trial.body(timed, 1, &seconds, error));
        TRY(trial.body(timed, 1, &again, error));
        seconds = fmin(seconds, again);
    }
    peaks->timed[variant + VARIANT_COUNT] = *timed;
    peaks->timed[variant + VARIANT_COUNT].kernel.arguments.n /= 2;
    for (size_t i = variant; i < COUNT_OF(peaks->trials); i += VARIANT_COUNT) {
        peaks->trials[i] = timed_trial(&peaks->timed[i]);
        peaks->trials[i].count = 1;
        peaks->trials[i].last = INFINITY; /* no cache to warm */
    }
    return check_chains(peaks, variant, error);
}

/* Other work can only slow a chain of arithmetic, so the faster samples are the truer ones. The
 * kernels last milliseconds, so a floor of over a tenth of that was itself held up. */
static double fast_seconds(const Peaks *peaks, size_t index) {
    const double fast_share = 0.2, least_share = 0.9;
    Trial trial = peaks->trials[index];
    stats_sort(trial.samples, trial.taken);
    double seconds = fmax(stats_quantile(trial.samples, trial.taken, fast_share), 1e-12);
    return fmax(seconds - profile_value(peaks->prober->profile, METRIC_KERNEL_FLOOR),
                least_share * seconds);
}

static double rate_of(const Peaks *peaks, size_t trial) {
    size_t variant = trial % VARIANT_COUNT;
    double steps = (double)peaks->timed[trial].kernel.arguments.n * STEPS_PER_ROUND;
    return 2 * steps *
           (double)(peaks->items * chains_of(peaks, variant) * width_of(peaks, variant)) /
           fast_seconds(peaks, trial);
}

/* By how much twice the work fails to take twice the time. */
static double nonlinearity(const Peaks *peaks, size_t variant) {
    return fabs(rate_of(peaks, variant) / rate_of(peaks, variant + VARIANT_COUNT) - 1);
}

static Status record_variant(const Peaks *peaks, Metric metric, size_t variant, Error *error) {
    const double folded = 0.7;
    double spread = trial_summary(&peaks->trials[variant]).spread;
    bool steady = !prober_is_noisy(
        metric, spread + trial_summary(&peaks->trials[variant + VARIANT_COUNT]).spread);
    if (steady && nonlinearity(peaks, variant) > folded)
        return FAIL(error, STATUS_FAILED,
                    "twice the work of %s did not take twice the time, so it is not reported",
                    metric_info[metric].name);
    spread = fmax(spread, nonlinearity(peaks, variant));
    prober_record(peaks->prober, metric, rate_of(peaks, variant), spread, "%zu chains of %s%.0zu",
                  chains_of(peaks, variant), peaks->precision->name,
                  variants[variant].vectors ? width_of(peaks, variant) : 0);
    return STATUS_OK;
}

static Status measure_precision(Prober *prober, const Arithmetic *precision, Error *error) {
    const Device *device = prober->device;
    Program program = precision->real == prober_program.real ? prober_program : prober_wide_program;
    program.real = precision->real;
    Peaks peaks = {.prober = prober,
                   .precision = precision,
                   .items = device->reduce.groups * device->reduce.group_size};
    /* Finer shares keep every core busy to the end. */
    if (device->info.type == DEVICE_CPU)
        peaks.items *= 8;
    TRY(buffer_create(&prober->scope, peaks.items * MOST_CHAINS * device->info.vector_bytes,
                      &peaks.results, error));
    for (size_t variant = 0; variant < VARIANT_COUNT; variant++)
        TRY(prepare_variant(&peaks, &program, variant, error));
    Schedule schedule = {.rounds = device_is_processor(device) ? 7 : 5, .trial_seconds = 1};
    size_t best = 0;
    /* A busy or throttling device gets two more chances to settle. */
    for (int attempt = 0; attempt < 3; attempt++) {
        TRY(timing_run(device, peaks.trials, COUNT_OF(peaks.trials), schedule, error));
        for (size_t variant = 0; variant < VARIANT_COUNT; variant++)
            if (rate_of(&peaks, variant) > rate_of(&peaks, best))
                best = variant;
        if (!prober_is_noisy(precision->vector, fmax(trial_summary(&peaks.trials[best]).spread,
                                                     nonlinearity(&peaks, best))))
            break;
    }
    TRY(record_variant(&peaks, precision->vector, best, error));
    return precision->scalar == METRIC_COUNT ? STATUS_OK
                                             : record_variant(&peaks, precision->scalar, 0, error);
}

Status probe_compute(Prober *prober, Error *error) {
    const DeviceInfo *info = &prober->device->info;
    const bool offered[COUNT_OF(precisions)] = {true, info->has_f64, info->has_f16};
    Status status = STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        Error cause;
        /* NVIDIA's cards have half precision, though our kernels cannot be built in it there. */
        if (!offered[i] && precisions[i].vector == METRIC_FLOPS_F16 &&
            info->vendor == VENDOR_NVIDIA)
            continue;
        if (!offered[i])
            prober_unsupported(prober, precisions[i].vector);
        else if (measure_precision(prober, &precisions[i], &cause) != STATUS_OK &&
                 status == STATUS_OK)
            status = FAIL(error, STATUS_FAILED, "%s: %s", precisions[i].name, cause.message);
        scope_release(&prober->scope);
    }
    return status;
}
