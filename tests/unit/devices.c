#include "devices.h"

#include "io/import/matrix_market.h"
#include "io/model_reader.h"
#include "io/solve_models.h"

#include <stdlib.h>

static void run_on(DeviceInfo info, void (*test)(Device *device)) {
    Device device;
    ASSERT_OK(device_open(&info, &device, &error));
    test(&device);
    device_close(&device);
}

static bool has_opencl(void) {
#ifdef HAVE_OPENCL
    return !getenv("PERFMODEL_TEST_NO_DEVICE");
#else
    return false;
#endif
}

void for_each_device(void (*test)(Device *device)) {
    bool on_host = !getenv("PERFMODEL_TEST_SIMULATOR");
    if (on_host) {
        run_on(device_host(false), test);
        run_on(device_host(true), test);
    }
    if (has_opencl() || !on_host)
        for_opencl_device(test);
}

void for_opencl_device(void (*test)(Device *device)) {
    if (!has_opencl())
        SKIP("OpenCL is left out of this build or run");
    DeviceList list;
    device_list(&list);
    DeviceInfo info = list.devices[0];
    ck_assert_msg(info.type != DEVICE_HOST, "%s", list.advice);
    run_on(info, test);
    if (info.type != DEVICE_CPU)
        return;
    info.type = DEVICE_GPU;
    info.vector_bytes = 16;
    info.most_group_size = 128;
    run_on(info, test);
}

Status job_start(Job *job, Device *device, const char *model, const char *settings, double n,
                 const Matrix *matrix) {
    return job_start_with(job, device, model, settings, n, matrix, NULL);
}

Status job_start_with(Job *job, Device *device, const char *model, const char *settings, double n,
                      const Matrix *matrix, const Preconditioner *preconditioner) {
    *job = (Job){0};
    ASSERT_OK(model_load(model, &job->model, &error));
    job->settings = settings_default(job->model);
    char copy[256], *rest = NULL;
    string_copy(copy, sizeof copy, settings);
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        ASSERT_OK(settings_parse(&job->settings, job->model, word, &error));
    static Profile facts;
    profile_set(&facts, METRIC_LOCAL_MEMORY, device->info.local_memory, 0, "");
    profile_set(&facts, METRIC_REGISTER_BOOST, device->info.register_boost, 0, "");
    profile_set(&facts, METRIC_COALESCE, device->info.coalesce, 0, "");
    device_record_shapes(device, &facts);
    profile_set(&facts, METRIC_UNITS, (double)device->info.units, 0, "");
    facts.figures[METRIC_GRID_BARRIER].known = device->has_grid_barrier;
    ASSERT_OK(workload_describe(&device->info, &facts, &error));
    ASSERT_OK(counts_evaluate(job->model, &job->settings, &facts, n, &job->counts, &error));
    const WorkloadType *type = NULL;
    Task task;
    TRY(workload_find(job->model, &job->settings, &device->info, &type, &error));
    TRY(workload_task(job->model, &job->settings, &job->counts, matrix, &task, &error));
    task.preconditioner = preconditioner;
    return workload_create(type, device, task, &job->workload, &error);
}

void job_end(Job *job) {
    workload_destroy(&job->workload);
    model_free(job->model);
}

Status matrix_from_text(const char *text, Matrix *matrix) {
    FILE *stream = fmemopen((void *)text, strlen(text), "r");
    *matrix = (Matrix){0};
    Status status = matrix_market_parse("a.mtx", stream, matrix, &error);
    fclose(stream);
    if (status != STATUS_OK)
        matrix_free(matrix);
    return status;
}

static Prediction priced(const Device *device, const Job *job, const SolveWork *work) {
    Profile profile = {0};
    Machine machine;
    SolveModels models = {0};
    SolveCost cost;
    ASSERT_OK(header_set(&profile.header, "type", device_type_names[device->info.type], &error));
    profile_set(&profile, METRIC_UNITS, (double)device->info.units, 0, "");
    device_record_shapes(device, &profile);
    profile.figures[METRIC_GRID_BARRIER].known = device->has_grid_barrier;
    machine_prepare(&machine, &profile);
    ASSERT_OK(solve_models_load(&models, &error));
    Candidate candidate = {.scenario = {job->model, &job->settings, &machine}};
    ASSERT_OK(solve_cost(&models, &(Spread){&candidate, .ranks = 1}, work, &cost, &error));
    solve_models_free(&models);
    profile_free(&profile);
    return cost.iteration.prediction;
}

double precondition_and_count(Device *device, const char *model, const char *settings,
                              const Matrix *matrix, Precond kind) {
    enum { STEPS = 2 };
    Preconditioner preconditioner;
    Job job;
    ASSERT_OK(preconditioner_build(matrix, kind, 1, (StopCheck){0}, &preconditioner, &error));
    ck_assert_msg(preconditioner.outcome == SOLVE_CONVERGED, "%s", preconditioner.why);
    SolveWork work = {.solved = true,
                      .n = (double)matrix->rows,
                      .nnz = (double)matrix->entries,
                      .shape = preconditioner_shape(&preconditioner)};
    ASSERT_OK(job_start_with(&job, device, model, settings, work.n, matrix, &preconditioner));
    size_t launches = device->launches, syncs = device->syncs;
    ASSERT_OK(workload_advance(&job.workload, STEPS, 1, &error));
    Prediction counted = priced(device, &job, &work);
    ASSERT_NEAR((double)(device->launches - launches), STEPS * counted.launches, 1e-9);
    ASSERT_NEAR((double)(device->syncs - syncs), STEPS * counted.syncs, 1e-9);
    ASSERT_OK(workload_check(&job.workload, &error));
    job_end(&job);
    preconditioner_free(&preconditioner);
    return counted.launches;
}

double precondition_generated(Device *device, const char *model, const char *settings, size_t n,
                              size_t per_row, Precond kind) {
    Matrix matrix = {0};
    ASSERT_OK(matrix_generate(&matrix, n, per_row, &error));
    double launches = precondition_and_count(device, model, settings, &matrix, kind);
    matrix_free(&matrix);
    return launches;
}

void arrow_matrix(Matrix *matrix) {
    enum { N = 1300 };
    Text text = {0};
    text_printf(&text, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n", N, N,
                3 * N);
    for (int row = 1; row <= N; row++)
        text_printf(&text, "%d %d\n%d 1\n%d %d\n", row, row, row, N, row);
    ASSERT_OK(matrix_from_text(text.data, matrix));
    text_free(&text);
}
