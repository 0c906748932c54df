/* Every workload gives the right result, and enqueues what its model counts. */
#include "devices.h"

static void run_and_count(Device *device, const char *model, const char *settings, double n) {
    enum { STEPS = 6 };
    Job job;
    ASSERT_OK(job_start(&job, device, model, settings, n, NULL));
    size_t launches = device->launches, syncs = device->syncs;
    ASSERT_OK(workload_advance(&job.workload, STEPS, (size_t)job.settings.wait_every, &error));
    ck_assert_msg((double)(device->launches - launches) == STEPS * job.counts.launches,
                  "%s %s at %g launched %zu times", model, settings, n,
                  device->launches - launches);
    ASSERT_NEAR((double)(device->syncs - syncs), STEPS * job.counts.syncs, 1e-9);
    ASSERT_OK(workload_check(&job.workload, &error));
    job_end(&job);
}

static void run_in_both_precisions(Device *device, const char *model, const char *settings,
                                   double n) {
    char all[128];
    string_format(all, sizeof all, "precision=f32 wait_every=3 %s", settings);
    run_and_count(device, model, all, n);
    run_and_count(device, model, settings, n);
}

static void dense(Device *device) {
    const char *const models[] = {"copy",  "scale", "add",  "axpy",
                                  "triad", "dot",   "nrm2", "increment"};
    const double sizes[] = {1, 7, 1025, 20011};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        for (size_t i = 0; i < COUNT_OF(models); i++)
            run_in_both_precisions(device, models[i], "", sizes[size]);
        if (device->info.type != DEVICE_HOST)
            run_in_both_precisions(device, "transfer", "", sizes[size]);
    }
    run_in_both_precisions(device, "gemv", "", 1);
    run_in_both_precisions(device, "gemv", "", 77);
}

TEST(dense_workloads_at_awkward_sizes) {
    for_each_device(dense);
}

static void sparse(Device *device) {
    const char *const solvers[] = {"cg", "cg-fused", "bicgstab", "bicgstab-fused"};
    run_in_both_precisions(device, "spmv", "", 1203);
    run_and_count(device, "spmv", "nnz_per_row=27", 301);
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        run_in_both_precisions(device, solvers[i], "", 1203);
        run_in_both_precisions(device, solvers[i], "jacobi=1", 333);
        run_and_count(device, solvers[i], "nnz_per_row=27", 301);
    }
}

TEST(sparse_workloads) {
    for_each_device(sparse);
}

/* An arrow: its first and last rows and columns are full, so they go to whole groups. */
static void long_rows(Device *device) {
    enum { N = 700 };
    Text text = {0};
    text_printf(&text, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n", N, N,
                3 * N);
    for (int row = 1; row <= N; row++)
        text_printf(&text, "%d %d\n%d 1\n%d %d\n", row, row, row, N, row);
    Matrix matrix;
    ASSERT_OK(matrix_from_text(text.data, &matrix));
    const char *const models[] = {"spmv", "bicgstab-fused", "cg-fused"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, models[i], "", N, &matrix));
        ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
        ASSERT_OK(workload_check(&job.workload, &error));
        job_end(&job);
    }
    matrix_free(&matrix);
    text_free(&text);
}

TEST(rows_of_very_different_lengths) {
    for_each_device(long_rows);
}

static void spoiled(Device *device) {
    const double wrong = 17;
    Job job;
    ASSERT_OK(job_start(&job, device, "add", "", 50000, NULL));
    ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
    ASSERT_OK(
        buffer_write_reals(&job.workload.output.buffer, sizeof wrong, 49999, 1, &wrong, &error));
    ck_assert_int_eq(workload_check(&job.workload, &error), STATUS_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "element 49999 is 17"));
    job_end(&job);
}

TEST(a_wrong_result_is_caught) {
    for_each_device(spoiled);
}
