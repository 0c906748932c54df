/* NVIDIA's libraries: each routine at three sizes or more, as the shipped model that is that one
 * call. The matrix roofs come from large products. */
#include "io/model_reader.h"
#include "model/compute_roof.h"
#include "model/predict.h"
#include "probe/prober.h"
#include "workload/routines.h"
#include "workload/stopwatch.h"

#include <math.h>

typedef enum { SIZE_LEAST, SIZE_CACHED, SIZE_LARGE, SIZE_COUNT } Size;

/* Sizes are `least` times a power of two, and so none that people usually time. Below `least`, a
 * library often has a kernel of its own. */
static const struct {
    const char *model;
    double least;
} subjects[ROUTINE_COUNT] = {[ROUTINE_COPY] = {"copy", 24576}, [ROUTINE_SCAL] = {"scale", 24576},
                             [ROUTINE_AXPY] = {"axpy", 24576}, [ROUTINE_DOT] = {"dot", 24576},
                             [ROUTINE_NRM2] = {"nrm2", 24576}, [ROUTINE_GEMV] = {"gemv", 96},
                             [ROUTINE_GEMM] = {"gemm", 96},    [ROUTINE_SPMV] = {"spmv", 6144},
                             [ROUTINE_FFT] = {"fft", 3}};

/* Routines whose efficiency changes too much with the size are also timed at `first`, and at each
 * multiple of the size before by `step`. cuBLAS has several kernels for gemv, of which multiples of
 * a large power of two get the best, so these sizes are not such. */
static const struct {
    double first, step;
} ladders[ROUTINE_COUNT] = {[ROUTINE_GEMV] = {228, M_SQRT2}, [ROUTINE_SPMV] = {30000, 3}};

/* An FFT's size is its batch. The last length takes two passes. */
static const double fft_lengths[SIZE_COUNT] = {32, 512, 131072};

/* One routine, in one precision, at one size. */
typedef struct {
    Prober *prober;
    const Model *model;
    Settings settings;
    Counts counts;
    Stopwatch stopwatch;
} Case;

/* Doubles the size until a launch moves at least `bytes`. */
static Status grow(Case *test, Routine routine, Size size, double bytes, Error *error) {
    const Model *model = test->model;
    for (int doublings = 0;; doublings++) {
        double n = ldexp(subjects[routine].least, doublings);
        if (model->traits.fft)
            TRY(settings_set(&test->settings, model, "batch", n, error));
        TRY(counts_evaluate(model, &test->settings, test->prober->profile,
                            model->traits.fft ? fft_lengths[size] : n, &test->counts, error));
        if (test->counts.bytes >= bytes * test->counts.launches)
            return STATUS_OK;
    }
}

static Status time_with_spin(Case *test, size_t count, double *seconds, Error *error) {
    double start = clock_now();
    TRY(kernel_launch(&test->prober->spin, error));
    TRY(count > 0 ? workload_advance(&test->stopwatch.workload, count, 0, error)
                  : device_wait(test->prober->device, error));
    *seconds = clock_now() - start;
    return STATUS_OK;
}

/* As timed_trial does: the calls queue up behind a spin, whose own time is then taken off. */
static Status time_on_device(void *context, size_t count, double *seconds, Error *error) {
    const double launches_a_call = 3;
    Case *test = context;
    Workload *workload = &test->stopwatch.workload;
    double alone = 0, launch = profile_value(test->prober->profile, METRIC_LAUNCH);
    if (workload->steps + count > workload->span)
        TRY(workload_reset(workload, error));
    test->prober->spin = prober_spin(test->prober, launches_a_call * (double)(count + 1) * launch);
    TRY(time_with_spin(test, 0, &alone, error));
    TRY(time_with_spin(test, count, seconds, error));
    *seconds -= alone;
    return STATUS_OK;
}

static Status time_on_host(Case *test, double wait_every, size_t count, double *seconds,
                           Error *error) {
    Trial trials[STOPWATCH_TRIALS];
    test->settings.wait_every = wait_every;
    stopwatch_trials(&test->stopwatch, &test->settings, trials);
    return trials->body(trials->context, count, seconds, error);
}

static Status time_queued(void *context, size_t count, double *seconds, Error *error) {
    return time_on_host(context, 0, count, seconds, error);
}

static Status time_waited(void *context, size_t count, double *seconds, Error *error) {
    return time_on_host(context, 1, count, seconds, error);
}

/* The time that shows the work best: calls that wait for their results cannot be queued. */
static CostKind clock_of(const Case *test) {
    return test->counts.ends_waiting ? COST_WAITED : COST_FLOOR;
}

static Status start_case(Case *test, Error *error) {
    const WorkloadType *type = NULL;
    Device *device = test->prober->device;
    Task task;
    TRY(workload_find(test->model, &test->settings, &device->info, &type, error));
    TRY(workload_task(test->model, &test->settings, &test->counts, NULL, &task, error));
    return workload_create(type, device, task, &test->stopwatch.workload, error);
}

/* Gives the three times of a CostKind, or past the least size only that one. */
static Status time_case(Case *test, Size size, Summary times[COST_CACHED], Error *error) {
    const size_t rounds = 15, most_queued = 12;
    TRY(start_case(test, error));
    Trial trials[] = {[COST_WAITED] = {.body = time_waited, .context = test},
                      [COST_QUEUED] = {.body = time_queued, .context = test},
                      [COST_FLOOR] = {.body = time_on_device,
                                      .context = test,
                                      .most = test->counts.ends_waiting ? 1 : most_queued}};
    size_t first = size == SIZE_LEAST ? 0 : clock_of(test),
           count = size == SIZE_LEAST ? COUNT_OF(trials) : 1;
    TRY(prober_run(test->prober, trials + first, count, rounds, error));
    for (size_t i = first; i < first + count; i++)
        times[i] = trial_summary(&trials[i]);
    return workload_check(&test->stopwatch.workload, error);
}

/* What a tuned kernel would take for a launch of the case, without its fixed costs. */
static Status tuned_work(const Case *test, double *seconds, Error *error) {
    Machine machine;
    Prediction prediction;
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    /* A probed call's efficiency is a share of the vector roof, not of its own rate. */
    Profile bare = *test->prober->profile;
    bare.figures[METRIC_GEMM_F32] = (Figure){0};
    machine_prepare(&machine, &bare);
    TRY(predict_steps(&(Scenario){test->model, &test->settings, &machine},
                      test->counts.variables[VARIABLE_N], &prediction, &counts, steps, error));
    *seconds = 0;
    for (size_t i = 0; i < test->model->step_count; i++)
        *seconds += (split_total(&steps[i]) - steps[i].seconds[CAUSE_OVERHEAD]) / counts.launches;
    return STATUS_OK;
}

/* The roof is the best rate, since a card at its power limit soon slows down. A product that is no
 * faster than the vector roof shows no matrix units. */
static void record_roof(const Case *test, Summary time) {
    Precision precision = test->settings.precision;
    const Profile *profile = test->prober->profile;
    double rate = test->counts.flops / time.low;
    if (rate > profile_value(profile, compute_roof(profile, CODE_VECTOR, precision)))
        prober_record(test->prober, matrix_roof(precision), rate, time.spread,
                      "cuBLAS, n = %.0f, random data", test->counts.variables[VARIABLE_N]);
    else if (precision != PRECISION_F32)
        prober_unsupported(test->prober, matrix_roof(precision));
    else
        prober_record(test->prober, METRIC_GEMM_F32, test->counts.flops / time.median, time.spread,
                      "cuBLAS, n = %.0f, random data", test->counts.variables[VARIABLE_N]);
}

static RoutineCost cost_of(double value, double spread, double work) {
    return (RoutineCost){number_round(value, 4), number_round(spread, 2), number_round(work, 4)};
}

/* `beyond` is the routine's time less that at the least size, where it has `least_work`. */
static RoutineCost efficiency_of(double work, double beyond, double least_work, double spread) {
    const double most = 10;
    return cost_of(work / fmax(beyond + least_work, work / most), spread, work);
}

/* The large size goes first, since its roof is needed for the others' work. */
static Status measure_routine(Case *test, Routine routine, RoutineCost *costs, Error *error) {
    const double least_share = 0.1, beyond_cache = 12;
    double cache = profile_value(test->prober->profile, METRIC_CACHE_SIZE),
           most = device_budget(&test->prober->device->info) / 8;
    const double bytes[SIZE_COUNT] = {0, fmin(cache / 4, most), fmin(beyond_cache * cache, most)};
    Summary times[COST_CACHED] = {0}, clocked[SIZE_COUNT];
    double works[SIZE_COUNT];
    for (int size = SIZE_LARGE; size >= SIZE_LEAST; size--) {
        test->stopwatch = (Stopwatch){0};
        TRY(grow(test, routine, (Size)size, bytes[size], error));
        Status status = time_case(test, (Size)size, times, error);
        stopwatch_destroy(&test->stopwatch);
        TRY(status);
        clocked[size] = times[clock_of(test)];
        clocked[size].median /= test->counts.launches;
        if (routine == ROUTINE_GEMM && size == SIZE_LARGE)
            record_roof(test, clocked[size]);
        TRY(tuned_work(test, &works[size], error));
    }
    /* The least size has a little work too. */
    for (CostKind kind = COST_WAITED; kind <= COST_FLOOR; kind++) {
        double work = kind == COST_QUEUED ? 0 : works[SIZE_LEAST];
        costs[kind] = cost_of(fmax(times[kind].median - work, least_share * times[kind].median),
                              times[kind].spread, 0);
    }
    for (Size size = SIZE_CACHED; size <= SIZE_LARGE; size++)
        costs[COST_FLOOR + size] =
            efficiency_of(works[size], clocked[size].median - clocked[SIZE_LEAST].median,
                          works[SIZE_LEAST], clocked[size].spread);
    return STATUS_OK;
}

/* It takes turns with the least size, so that a drift in the host's speed cancels. First other data
 * fill the cache, as in a real program: these routines' loads do not displace what is there, so a
 * matrix that has just been written would be found in it, and no other. */
static Status measure_between(Case *test, Case *least, RoutineCost *cost, Error *error) {
    const size_t rounds = 7;
    double work = 0, least_work = 0;
    TRY(tuned_work(test, &work, error));
    TRY(tuned_work(least, &least_work, error));
    TRY(start_case(test, error));
    Workload *workload = &test->stopwatch.workload;
    Buffer other;
    double bytes = 2 * profile_value(test->prober->profile, METRIC_CACHE_SIZE);
    TRY(workload_vector(workload, (size_t)bytes / workload->task.real + 1, (FillPattern){0}, &other,
                        error));
    Trial trials[] = {{.body = time_waited, .context = test},
                      {.body = time_waited, .context = least}};
    TRY(prober_run(test->prober, trials, COUNT_OF(trials), rounds, error));
    Summary time = trial_summary(&trials[0]);
    *cost = efficiency_of(work, time.median - trial_summary(&trials[1]).median, least_work,
                          time.spread);
    return workload_check(&test->stopwatch.workload, error);
}

static Status measure_ladder(Case *least, Routine routine, RoutineCost *costs, Error *error) {
    const double round_to = 10;
    const Profile *profile = least->prober->profile;
    TRY(start_case(least, error));
    for (int i = 0; i < COST_MOST_BETWEEN; i++) {
        Case test = {.prober = least->prober, .model = least->model, .settings = least->settings};
        double n = round_to *
                   round(ladders[routine].first * pow(ladders[routine].step, i) / round_to),
               work = 0;
        TRY(counts_evaluate(test.model, &test.settings, profile, n, &test.counts, error));
        TRY(tuned_work(&test, &work, error));
        if (work >= costs[COST_LARGE].work)
            break;
        Status status = measure_between(&test, least, &costs[COST_BETWEEN + i], error);
        stopwatch_destroy(&test.stopwatch);
        TRY(status);
    }
    return STATUS_OK;
}

static Status measure_costs(Case *test, Routine routine, Error *error) {
    RoutineCost costs[COST_COUNT] = {0};
    TRY(measure_routine(test, routine, costs, error));
    if (ladders[routine].first > 0) {
        /* The case is left at its least size. */
        test->stopwatch = (Stopwatch){0};
        Status status = measure_ladder(test, routine, costs, error);
        stopwatch_destroy(&test->stopwatch);
        TRY(status);
    }
    for (CostKind kind = 0; kind < COST_COUNT; kind++)
        test->prober->profile->routines[routine][test->settings.precision][kind] = costs[kind];
    return STATUS_OK;
}

/* Few rounds, since the best rate comes before the card reaches its power limit. */
static Status time_roof(Case *test, Error *error) {
    const size_t rounds = 5, most_queued = 12;
    TRY(start_case(test, error));
    Trial trial = {.body = time_on_device, .context = test, .most = most_queued, .brief = true};
    TRY(prober_run(test->prober, &trial, 1, rounds, error));
    TRY(workload_check(&test->stopwatch.workload, error));
    record_roof(test, trial_summary(&trial));
    return STATUS_OK;
}

/* One product, the largest that the vector units would finish in a short while. */
static Status measure_roof(Case *test, Routine routine, Error *error) {
    const double longest = 0.02, doubled = 8;
    const Profile *profile = test->prober->profile;
    Metric vector = test->settings.precision == PRECISION_F64 ? METRIC_FLOPS_F64 : METRIC_FLOPS_F32;
    double most_flops = longest * profile_value(profile, vector),
           most_bytes = device_budget(&test->prober->device->info);
    if (most_flops == 0)
        return STATUS_OK;
    double n = subjects[routine].least;
    do {
        TRY(counts_evaluate(test->model, &test->settings, profile, n, &test->counts, error));
        n *= 2;
    } while (doubled * test->counts.flops <= most_flops &&
             doubled * test->counts.bytes <= most_bytes);
    Status status = time_roof(test, error);
    stopwatch_destroy(&test->stopwatch);
    return status;
}

/* A small type that cuBLAS refuses is one that the card lacks. */
static Status each_precision(Prober *prober, Routine routine,
                             Status (*measure)(Case *test, Routine routine, Error *error),
                             Error *error) {
    Model *model = NULL;
    Status status = model_load(subjects[routine].model, &model, error);
    Precision last = routine == ROUTINE_GEMM ? PRECISION_BF16 : PRECISION_F32;
    for (Precision precision = 0; precision <= last && status == STATUS_OK; precision++) {
        Case test = {.prober = prober, .model = model, .settings = settings_default(model)};
        test.settings.vendor = true;
        test.settings.precision = precision;
        status = measure(&test, routine, error);
        if (status == STATUS_BAD_INPUT && precision > PRECISION_F32) {
            prober_unsupported(prober, matrix_roof(precision));
            status = STATUS_OK;
        }
    }
    model_free(model);
    return status;
}

Status probe_routine(Prober *prober, Routine routine, Error *error) {
    return each_precision(prober, routine, measure_costs, error);
}

Status probe_matrix_roofs(Prober *prober, Error *error) {
    Error absent;
    if (!prober->device->info.is_cuda || routines_check_dense(&absent) != STATUS_OK)
        return STATUS_OK;
    return each_precision(prober, ROUTINE_GEMM, measure_roof, error);
}
