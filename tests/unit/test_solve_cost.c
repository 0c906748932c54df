/* The price of a preconditioned iteration. */
#include "rig.h"
#include "unit.h"

#include "io/solve_models.h"
#include "model/stencil.h"

static SolveWork grid_work(double side, Precond kind) {
    double n = side * side, nnz = stencil_entries(n, 5);
    SolveWork work = {.n = n, .nnz = nnz, .longest_row = 5};
    work.shape =
        (PrecondShape){.kind = kind, .lower_levels = 2 * side - 1, .upper_levels = 2 * side - 1};
    while (n > 4) {
        work.shape.levels[work.shape.level_count++] =
            (MultigridCounts){n, n == work.n ? nnz : 9 * n, n > 16 ? 2 * n : 0};
        n /= 4;
    }
    return work;
}

static SolveCost price_on(const char *model, const char *device, const char *settings,
                          SolveWork work, Spread spread) {
    Rig rig;
    SolveModels models = {0};
    SolveCost cost;
    rig_open(&rig, model, device, settings);
    ASSERT_OK(solve_models_load(&models, &error));
    spread.candidate = &rig.candidate;
    ASSERT_OK(solve_cost(&models, &spread, &work, &cost, &error));
    solve_models_free(&models);
    rig_close(&rig);
    return cost;
}

static SolveCost price(const char *model, const char *device, const char *settings,
                       SolveWork work) {
    return price_on(model, device, settings, work, (Spread){.ranks = 1});
}

static Prediction iteration(const char *model, const char *device, double side, Precond kind) {
    return price(model, device, "", grid_work(side, kind)).iteration.prediction;
}

TEST(none_and_jacobi_are_the_solvers_own_iterations) {
    for (Precond kind = PRECOND_NONE; kind <= PRECOND_JACOBI; kind++) {
        Rig rig;
        rig_open(&rig, "cg-fused", NULL, kind == PRECOND_JACOBI ? "jacobi=1" : "");
        SolveCost cost = price("cg-fused", NULL, "repeat=9 transfers=1", grid_work(1024, kind));
        ASSERT_NEAR(cost.iteration.prediction.total_seconds, rig_predict(&rig, 0x1p20).seconds,
                    1e-12);
        ck_assert_int_eq(cost.precond_seconds > 0, kind == PRECOND_JACOBI);
        ck_assert_int_eq(cost.basis, BASIS_PROBED);
        ck_assert(!cost.plain);
        rig_close(&rig);
    }
}

static double uneven_sweeps(const char *type, double uneven) {
    Rig rig;
    rig_open(&rig, "ilu0", "units=1,bandwidth=1000TB/s,gather_near=1e9/s", "");
    ASSERT_OK(header_set(&rig.profile.header, "type", type, &error));
    machine_prepare(&rig.machine, &rig.profile);
    ASSERT_OK(settings_set(&rig.settings, rig.model, "uneven", uneven, &error));
    double seconds = rig_predict(&rig, 0x1p20).seconds;
    rig_close(&rig);
    return seconds;
}

TEST(uneven_factors_cost_a_processor_for_each_change_that_it_cannot_learn) {
    ASSERT_NEAR(uneven_sweeps("host", 0.5) - uneven_sweeps("host", 0), 32e-9 * (0x1p20 - 8192),
                1e-3);
    ASSERT_NEAR(uneven_sweeps("gpu", 0.5), uneven_sweeps("gpu", 0), 0);
}

/* The levels of 1024 to 32 a side have four launches each; one starts, and one does the rest. */
TEST(a_preconditioner_takes_the_place_of_each_scaling) {
    const double cycle = 6 * 4 + 2, n = 0x1p20, entries = stencil_entries(n, 5) - n;
    ck_assert_double_eq(iteration("cg", NULL, 1024, PRECOND_AMG).launches, 7 + cycle);
    ck_assert_double_eq(iteration("bicgstab", NULL, 1024, PRECOND_AMG).launches, 11 + 2 * cycle);
    Prediction plain = iteration("gmres", NULL, 1024, PRECOND_NONE),
               ilu = iteration("gmres", NULL, 1024, PRECOND_ILU0);
    ASSERT_NEAR(ilu.flops - plain.flops, 31.0 / 30 * (2 * entries + n), 1e-9);
    ASSERT_NEAR(ilu.bytes - plain.bytes, 31.0 / 30 * (12 * entries + 56 * n), 1e-9);
    ASSERT_NEAR(ilu.footprint - plain.footprint, 12 * entries + 24 * n + 8 * 2047, 1e-9);
    ck_assert_double_eq(ilu.syncs, plain.syncs);
}

TEST(cusparses_analysis_takes_a_launch_for_each_level) {
    const char *device = "bandwidth=1TB/s,upload=10GB/s,launch=10us,launch_queued=4us";
    SolveWork work = grid_work(128, PRECOND_ILU0);
    ASSERT_NEAR(price("cg", device, "library=vendor", work).upload.seconds -
                    price("cg", device, "", work).upload.seconds,
                2 * 255 * 4e-6, 1e-6);
}

TEST(on_a_gpu_triangular_solves_cost_their_levels) {
    SolveCost small = price("cg", NULL, "", grid_work(128, PRECOND_ILU0)),
              large = price("cg", NULL, "", grid_work(256, PRECOND_ILU0));
    const Prediction *whole = &large.iteration.prediction;
    ck_assert_int_eq(whole->limiter, CAUSE_LATENCY);
    ASSERT_NEAR(large.precond_seconds / small.precond_seconds, 2, 0.25);
    ck_assert_int_eq(large.basis, BASIS_PROBED);
    ck_assert_double_gt(whole->high / whole->low, 1.5);
    ck_assert_int_eq(iteration("cg", NULL, 128, PRECOND_AMG).limiter, CAUSE_OVERHEAD);
    ck_assert_ptr_nonnull(price("cg-fused", NULL, "", grid_work(256, PRECOND_ILU0)).plain);
    ck_assert_double_eq(iteration("cg-fused", NULL, 256, PRECOND_ILU0).seconds, whole->seconds);
}

/* The solver's 7 MB fit the cache, and so would the factors' 6; together they do not. */
TEST(the_cache_must_hold_both_the_solver_and_the_preconditioner) {
    const char *device = "bandwidth=100GB/s,cache_size=8MB,cache_bandwidth=1TB/s,launch=1us";
    ck_assert_double_eq(iteration("cg", device, 256, PRECOND_JACOBI).split.seconds[CAUSE_MEMORY],
                        0);
    SolveCost cost = price("cg", device, "", grid_work(256, PRECOND_ILU0));
    ck_assert_double_gt(cost.iteration.prediction.seconds - cost.precond_seconds,
                        1.5 * iteration("cg", device, 256, PRECOND_JACOBI).seconds);
    ck_assert_int_eq(cost.basis, BASIS_BOUND);
    ck_assert(cost.missing & METRIC_BIT(METRIC_UPLOAD));
}

TEST(the_upload_is_the_matrix_the_right_hand_side_and_the_factors) {
    const char *device = "bandwidth=100GB/s,launch=1us,upload=10GB/s";
    const double n = 0x1p20, nnz = stencil_entries(n, 5), system = 12 * nnz + 12 * n;
    ASSERT_NEAR(price("cg", device, "", grid_work(1024, PRECOND_NONE)).upload.seconds,
                system / 1e10, 0.01);
    ASSERT_NEAR(price("cg", device, "", grid_work(1024, PRECOND_ILU0)).upload.seconds,
                (system + 12 * (nnz - n) + 24 * n) / 1e10, 0.01);
}

TEST(on_ranks_only_multigrid_adds_messages) {
    Network network = {0};
    ASSERT_OK(network_add_link(&network, (Placement){OPERATION_MESSAGE, 2, 2}, 1e-5, 1e13, &error));
    const Spread spread = {.network = &network, .ranks = 4};
    SolveCost costs[PRECOND_COUNT];
    for (Precond kind = PRECOND_JACOBI; kind < PRECOND_COUNT; kind++)
        costs[kind] = price_on("cg", NULL, "", grid_work(1024, kind), spread);
    double alone = costs[PRECOND_JACOBI].iteration.network.seconds;
    ck_assert_double_eq(costs[PRECOND_ILU0].iteration.network.seconds, alone);
    /* Eight levels lie above the coarsest. */
    ASSERT_NEAR(costs[PRECOND_AMG].iteration.network.seconds - alone,
                8 * 4 * network_halo(&network, 4, 2, 8).seconds +
                    network_allreduce(&network, 4, 8).seconds,
                0.01);
    ASSERT_NEAR(costs[PRECOND_AMG].iteration.prediction.footprint,
                iteration("cg", NULL, 1024, PRECOND_AMG).footprint / 4, 0.01);
    network_free(&network);
}
