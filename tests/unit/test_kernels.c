/* Every workload gives the right result, and enqueues what its model counts. */
#include "devices.h"

#include "base/stats.h"
#include "workload/tiles.h"

#include <math.h>
#include <stdlib.h>

static void run_and_count(Device *device, const char *model, const char *settings, double n) {
    enum { STEPS = 6 };
    Job job;
    ASSERT_OK(job_start(&job, device, model, settings, n, NULL));
    size_t launches = device->launches, syncs = device->syncs;
    ASSERT_OK(workload_advance(&job.workload, STEPS, (size_t)job.settings.wait_every, &error));
    ck_assert_msg(fabs((double)(device->launches - launches) - STEPS * job.counts.launches) < 1e-9,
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
    run_in_both_precisions(device, "stencil", "", 1);
    run_in_both_precisions(device, "stencil", "", 13);
    run_in_both_precisions(device, "gemm", "", 1);
    run_in_both_precisions(device, "gemm", "m=67 k=11", 69);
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

/* Each restart divides the six steps that are counted. The smallest converge within a cycle. */
static void restarted(Device *device) {
    run_in_both_precisions(device, "gmres", "restart=6", 333);
    run_in_both_precisions(device, "gmres", "restart=3 jacobi=1", 101);
    run_and_count(device, "gmres", "restart=1 nnz_per_row=27", 101);
    run_in_both_precisions(device, "gmres", "restart=6", 1);
    run_in_both_precisions(device, "gmres", "restart=6", 3);
}

TEST(gmres_over_whole_cycles) {
    for_each_device(restarted);
}

/* In the last, half the rows need only the other half, so that all four levels are wide. */
static void factored(Device *device) {
    precondition_generated(device, "cg", "", 1, 5, PRECOND_ILU0);
    precondition_generated(device, "cg", "precision=f32", 333, 5, PRECOND_ILU0);
    precondition_generated(device, "bicgstab", "", 301, 27, PRECOND_ILU0);
    precondition_generated(device, "gmres", "restart=2", 333, 5, PRECOND_ILU0);
    ck_assert_double_eq(precondition_generated(device, "cg", "", 2203, 2, PRECOND_ILU0),
                        device_is_processor(device) ? 8 : 11);
}

TEST(ilu_on_every_device) {
    for_each_device(factored);
}

/* A chain of rows hangs from the last of a wide level, and many rows from the chain's end. */
static void mixed_levels(Device *device) {
    enum { WIDE = 1100, CHAIN = 5, N = 2 * WIDE + CHAIN };
    Text text = {0};
    text_printf(&text, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n", N, N,
                2 * N - WIDE);
    for (int row = 1; row <= N; row++) {
        text_printf(&text, "%d %d\n", row, row);
        if (row > WIDE)
            text_printf(&text, "%d %d\n", row, row > WIDE + CHAIN ? WIDE + CHAIN : row - 1);
    }
    Matrix matrix;
    ASSERT_OK(matrix_from_text(text.data, &matrix));
    ck_assert_double_eq(precondition_and_count(device, "cg", "", &matrix, PRECOND_ILU0),
                        device_is_processor(device) ? 8 : 12);
    matrix_free(&matrix);
    text_free(&text);
}

TEST(ilu_with_wide_and_narrow_levels) {
    for_each_device(mixed_levels);
}

TEST(a_processor_of_many_cores_goes_by_levels_that_are_wide) {
    DeviceInfo info = device_host(false);
    Device device;
    info.units = 4;
    ASSERT_OK(device_open(&info, &device, &error));
    ck_assert_double_eq(precondition_generated(&device, "cg", "", 9001, 2, PRECOND_ILU0), 11);
    device_close(&device);
}

/* The first has one level, and the last a coarse one with launches of its own. */
static void cycled(Device *device) {
    ck_assert_double_eq(precondition_generated(device, "cg", "", 1, 5, PRECOND_AMG), 9);
    precondition_generated(device, "gmres", "restart=2 precision=f32", 333, 5, PRECOND_AMG);
    ck_assert_double_eq(precondition_generated(device, "bicgstab", "", 333, 5, PRECOND_AMG), 23);
    ck_assert_double_eq(precondition_generated(device, "cg", "", 2503, 5, PRECOND_AMG), 17);
}

TEST(multigrid_on_every_device) {
    if (multigrid_check_available(&error) != STATUS_OK)
        SKIP("hypre is not installed");
    for_each_device(cycled);
}

static void looped(Device *device) {
    run_and_count(device, source_path("tests/fixtures/looped.model"), "", 16);
}

TEST(a_users_kernels_go_round_their_loop) {
    for_opencl_device(looped);
}

/* With one unit there is one group, whose own barrier serves as the grid's. */
static void whole_iterations(Device *device) {
    if (device_is_processor(device))
        return;
    device->has_grid_barrier = true;
    device->info.units = 1;
    const char *const solvers[] = {"cg-fused", "bicgstab-fused"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, solvers[i], "", 333, NULL));
        ck_assert_double_eq(job.counts.launches, 1);
        job_end(&job);
        run_in_both_precisions(device, solvers[i], "jacobi=1", 333);
        run_and_count(device, solvers[i], "", 333);
        run_and_count(device, solvers[i], "nnz_per_row=27", 101);
    }
}

TEST(a_small_solver_does_an_iteration_in_one_kernel) {
    /* PoCL 6 compiles the kernel's barriers into code that crashes, unless it uses this method. */
    ck_assert_int_eq(setenv("POCL_WORK_GROUP_METHOD", "cbs", 1), 0);
    for_opencl_device(whole_iterations);
}

static void long_rows(Device *device) {
    Matrix matrix;
    arrow_matrix(&matrix);
    const char *const models[] = {"spmv", "bicgstab-fused", "cg-fused"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, models[i], "", (double)matrix.rows, &matrix));
        ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
        ASSERT_OK(workload_check(&job.workload, &error));
        job_end(&job);
    }
    if (multigrid_check_available(&error) == STATUS_OK)
        precondition_and_count(device, "cg", "", &matrix, PRECOND_AMG);
    matrix_free(&matrix);
}

TEST(rows_of_very_different_lengths) {
    for_each_device(long_rows);
}

static void matrix_with_lengths(const size_t *lengths, size_t rows, size_t columns,
                                Matrix *matrix) {
    size_t entries = 0;
    for (size_t row = 0; row < rows; row++)
        entries += lengths[row];
    ASSERT_OK(matrix_allocate(matrix, rows, columns, entries, &error));
    for (size_t row = 0, at = 0; row < rows; matrix->starts[++row] = (uint32_t)at)
        for (size_t k = 0; k < lengths[row]; k++, at++) {
            matrix->column[at] = (uint32_t)(k * columns / lengths[row]);
            matrix->value[at] = 0.5 + (double)(random_hash(at) % 64) / 64;
        }
}

/* Whole tiles of empty rows, rows at the edge of each level of partial sums, and rows in 2, 9 and
 * 65 pieces of 1024, whose trees end in a lone piece. The second product needs the first to have
 * left the tiles' counters as it found them. */
static void tiled_rows(Device *device) {
    size_t lengths[700] = {[300] = 1, 32, 33, 3, 263, 264, 0, 7, 1024, 1025, 2, 8200};
    lengths[320] = getenv("PERFMODEL_TEST_SIMULATOR") ? 0 : 65600;
    for (size_t row = 330; row < 420; row++)
        lengths[row] = random_hash(row) % 90;
    Matrix matrix = {0};
    matrix_with_lengths(lengths, COUNT_OF(lengths), lengths[320] + 8200, &matrix);
    const char *const precisions[] = {"precision=f64", "precision=f32"};
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, "spmv", precisions[i], (double)matrix.rows, &matrix));
        bool shares_work = !device_is_processor(device) || device->info.units > 1;
        ck_assert_int_eq(job.workload.kernel.arguments.extra > 0, shares_work);
        const Region *x = &job.workload.inputs[1];
        char *saved = malloc(x->bytes), *zeros = calloc(1, x->bytes);
        ASSERT_OK(buffer_read(&x->buffer, 0, x->bytes, saved, &error));
        for (int product = 0; product < 2; product++) {
            ASSERT_OK(buffer_write(&x->buffer, 0, x->bytes, product ? saved : zeros, &error));
            ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
            ck_assert_int_eq(workload_check(&job.workload, &error),
                             product ? STATUS_OK : STATUS_FAILED);
        }
        free(saved);
        free(zeros);
        job_end(&job);
    }
    matrix_free(&matrix);
}

TEST(tiles_give_every_row_its_product) {
    for_each_device(tiled_rows);
}

/* Each row is joined to up to three of those just before it, so its length is seldom its
 * neighbour's. */
static void uneven_rows(Device *device) {
    enum { N = 2500 };
    static Triplet triplets[4 * N];
    size_t count = 0;
    if (!device_is_processor(device))
        return;
    for (uint32_t row = 0; row < N; row++)
        for (uint32_t back = 0; back <= random_hash(row) % 4 && back <= row; back++)
            triplets[count++] = (Triplet){row, row - back, 1};
    Matrix matrix = {0};
    ASSERT_OK(matrix_from_triplets(&matrix, N, N, triplets, count, 1, &error));
    matrix_weigh_pattern(&matrix);
    const char *const models[] = {"spmv", "bicgstab-fused", "cg-fused"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, models[i], "", N, &matrix));
        ck_assert(i > 0 || job.workload.kernel.arguments.extra > 0);
        ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
        ASSERT_OK(workload_check(&job.workload, &error));
        job_end(&job);
    }
    precondition_and_count(device, "cg", "", &matrix, PRECOND_ILU0);
    if (multigrid_check_available(&error) == STATUS_OK)
        precondition_and_count(device, "cg", "", &matrix, PRECOND_AMG);
    matrix_free(&matrix);
}

TEST(a_processor_takes_uneven_rows_in_order_of_length) {
    for_each_device(uneven_rows);
}

TEST(tiles_hold_equal_work) {
    const size_t lengths[] = {4, 4, 0, 0, 0, 0, 25, 9, 2};
    static const uint32_t wanted[7][TILE_LEVELS] = {{0, 4, 0, 8},  {4, 2, 8, 0},  {6, 1, 8, 8},
                                                    {6, 1, 16, 8}, {6, 1, 24, 9}, {7, 1, 33, 9},
                                                    {8, 1, 42, 2}};
    Tile tiles[COUNT_OF(wanted)] = {0};
    Matrix matrix = {0};
    matrix_with_lengths(lengths, COUNT_OF(lengths), 25, &matrix);
    const TileLimits limits = {.most_work = 10, .most_rows = 4};
    ck_assert_uint_eq(tiles_cut(&matrix, 0, matrix.rows, limits, NULL), COUNT_OF(wanted));
    tiles_cut(&matrix, 0, matrix.rows, limits, tiles);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_mem_eq(tiles[i].words, wanted[i], sizeof wanted[i]);
    Matrix sorted = {0};
    uint32_t order[4] = {0};
    ASSERT_OK(matrix_allocate(&sorted, 4, 25, 8, &error));
    tile_sort_rows(&matrix, tiles, &sorted, order);
    ck_assert_mem_eq(order, ((uint32_t[]){2, 3, 0, 1}), sizeof order);
    ck_assert_mem_eq(sorted.starts, ((uint32_t[]){0, 0, 0, 4, 8}), 5 * sizeof *order);
    matrix_free(&sorted);
    ck_assert_uint_eq(matrix_length_changes(&matrix), 4);
    ASSERT_NEAR(tiles_row_imbalance(&matrix, 3, 0), 36 / (44 / 3.0), 1e-12);
    matrix_free(&matrix);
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

/* The probe is too long for a simulator, so its kernels are also run here, once and small. */
static void probe_kernels(Device *device) {
    enum { REALS = 3 * 4096, VECTOR_COUNT = 64 };
    static const struct {
        const char *name;
        bool sums;
        KernelArguments arguments;
    } kernels[] = {
        {"stream_write", false, {.n = VECTOR_COUNT, .stride = 3 * VECTOR_COUNT}},
        {"stream_copy", false, {.n = VECTOR_COUNT, .stride = 3 * VECTOR_COUNT}},
        {"stream_triad", false, {.n = VECTOR_COUNT, .stride = 3 * VECTOR_COUNT, .alpha = 0.5}},
        {"stream_update", false, {.n = VECTOR_COUNT, .stride = 3 * VECTOR_COUNT}},
        {"stream_read", true, {.n = VECTOR_COUNT, .stride = 3 * VECTOR_COUNT, .beta = 1e30}},
        {"stream_sum", true, {.n = VECTOR_COUNT}},
        {"gather_far", true, {.n = 100, .entries = 4096}},
        {"gather_near", true, {.n = 1, .entries = 4096}},
        {"chase_link", false, {.entries = 64, .stride = 32}},
        {"touch", false, {.alpha = 1}},
    };
    const Program program = {.files = "stream delay peak", .real = sizeof(float)};
    Scope scope = {.device = device};
    Buffer slab, sums;
    Kernel kernel;
    ASSERT_OK(buffer_create(&scope, REALS * sizeof(float), &slab, &error));
    ASSERT_OK(buffer_create(&scope, sizeof(float), &sums, &error));
    ASSERT_OK(kernel_create(&scope, &program, "fill", BUFFERS(&slab), &kernel, &error));
    ASSERT_OK(kernel_fill(&kernel, sizeof(float), 0, REALS, (FillPattern){0}, &error));
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        ASSERT_OK(kernel_create(&scope, &program, kernels[i].name,
                                BUFFERS(&slab, kernels[i].sums ? &sums : NULL), &kernel, &error));
        kernel.arguments = kernels[i].arguments;
        kernel.shape = (Shape){1, device->reduce.group_size};
        ASSERT_OK(kernel_launch(&kernel, &error));
    }
    double first = 0;
    ASSERT_OK(buffer_sum(&slab, sizeof(float), 0, 1, &first, &error));
    ck_assert_double_eq(first, 1);
    /* 64 steps of +1 from a start of 0; and one round multiplies the sum of squares by 8. */
    const char *const chains[] = {"peak_scalar", "peak_few", "peak_many", "peak_exchange"};
    for (size_t i = 0; i < COUNT_OF(chains) - (device->info.type == DEVICE_HOST); i++) {
        size_t size = i == 3 ? 32 : 1;
        ASSERT_OK(kernel_create(&scope, &program, chains[i], BUFFERS(&slab), &kernel, &error));
        kernel.arguments =
            (KernelArguments){.n = 1, .stride = size, .extra = size, .alpha = 1, .beta = i < 3};
        kernel.shape = (Shape){1, size};
        ASSERT_OK(kernel_launch(&kernel, &error));
        ASSERT_OK(buffer_sum(&slab, sizeof(float), 0, size, &first, &error));
        ASSERT_NEAR(first, i < 3 ? 64 : 8 * 0x1p-48 * (8 * 11440 + 32 * 204), 1e-5);
    }
    scope_release(&scope);
}

TEST(the_probes_kernels) {
    for_each_device(probe_kernels);
}

static void random_shorts(Device *device) {
    uint16_t values[301];
    Scope scope = {.device = device};
    Buffer buffer;
    Kernel fill;
    ASSERT_OK(buffer_create(&scope, sizeof values, &buffer, &error));
    ASSERT_OK(kernel_create(&scope, &(Program){.files = "", .real = sizeof(float)}, "fill_shorts",
                            BUFFERS(&buffer), &fill, &error));
    fill.arguments =
        (KernelArguments){.n = COUNT_OF(values), .stride = 0x83ff, .entries = 0x3800, .extra = 1};
    fill.shape = device_shape(device, device->stream, COUNT_OF(values) / 8);
    ASSERT_OK(kernel_launch(&fill, &error));
    ASSERT_OK(buffer_read(&buffer, 0, sizeof values, values, &error));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        ck_assert_uint_eq(values[i], (random_hash(2 * i + 1) & 0x83ff) | 0x3800);
    scope_release(&scope);
}

TEST(the_device_draws_the_same_16_bit_values_as_the_host) {
    for_opencl_device(random_shorts);
}

TEST(a_device_without_double_precision_says_so) {
    DeviceInfo info = device_host(false);
    Device device;
    Job job;
    info.has_f64 = false;
    ASSERT_OK(device_open(&info, &device, &error));
    ASSERT_REFUSED(job_start(&job, &device, "axpy", "", 10, NULL), "add --set precision=f32");
    job_end(&job);
    run_and_count(&device, "axpy", "precision=f32", 10);
    device_close(&device);
}
