#include "rig.h"
#include "unit.h"

#include "analysis/compare/judge.h"
#include "analysis/search/best_size.h"
#include "analysis/search/race.h"
#include "analysis/what_if.h"
#include "base/stats.h"

static Rig rig, rival;

static Largest within(double seconds) {
    Largest largest;
    ASSERT_OK(best_size_within(&rig.candidate, seconds, &(Sizes){0}, &largest, &error));
    return largest;
}

TEST(a_deadline_is_met_to_the_element_and_names_its_limit) {
    rig_open(&rig, "add", "bandwidth=100GB/s,launch=100us,memory=1GB", "");
    ck_assert_double_eq(within(5e-3).n, floor(4.9e-3 * 100e9 / 24));
    ck_assert_int_eq(within(5e-3).bound, BOUND_TIME);
    ck_assert_double_eq(within(1).n, floor(1e9 / 24));
    ck_assert_int_eq(within(1).bound, BOUND_MEMORY);
    ck_assert_double_eq(within(99e-6).n, 0);
    rig.settings.repeat = 10;
    ck_assert_double_eq(within(5e-3).n, floor(0.4e-3 * 100e9 / 24));
    rig_close(&rig);
}

enum { BRUTE_SIZES = 150000 };

/* Each deadline is some size's own time, so that many land on steps and in dips. */
static void check_against_brute_force(const char *model, const char *settings, double memory) {
    static double seconds[BRUTE_SIZES + 1];
    rig_open(&rig, model, NULL, settings);
    profile_change(&rig.profile, METRIC_MEMORY, memory);
    for (int n = 1; n <= BRUTE_SIZES; n++) {
        Prediction prediction = rig_predict(&rig, n);
        seconds[n] = prediction.fits ? prediction.total_seconds : INFINITY;
    }
    uint64_t seed = 1;
    int checked = 0;
    for (int trial = 0; trial < 30; trial++) {
        double deadline = seconds[(int)pow(BRUTE_SIZES / 3.0, 0.3 + 0.7 * random_uniform(&seed))];
        deadline = isinf(deadline) ? 1e3 : deadline * (1 + 1e-9);
        int expected = BRUTE_SIZES;
        while (seconds[expected] > deadline)
            expected--;
        /* Near the end of the table, the true answer may lie beyond it. */
        if (expected > BRUTE_SIZES / 2)
            continue;
        ck_assert_double_eq(within(deadline).n, expected);
        checked++;
    }
    ck_assert_int_ge(checked, 10);
    rig_close(&rig);
}

TEST(a_deadline_on_the_staircase_of_a_batched_fft_matches_brute_force) {
    check_against_brute_force("fft", "batch=1000", 85e9);
}

TEST(a_deadline_on_a_single_fft_matches_brute_force) {
    check_against_brute_force("fft", "precision=f64", 2e6);
}

TEST(a_deadline_on_an_fft_short_of_memory_matches_brute_force) {
    check_against_brute_force("fft", "batch=1000", 200e6);
}

TEST(a_deadline_on_a_sparse_product_matches_brute_force) {
    check_against_brute_force("spmv", "nnz_per_row=27 transfers=1", 85e9);
}

TEST(the_fastest_length_matches_brute_force) {
    static const int lengths[] = {1, 97, 1009, 4096, 16087};
    rig_open(&rig, "fft", NULL, "batch=512");
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        double best = INFINITY;
        for (int n = lengths[i]; n <= 2 * lengths[i]; n++)
            best = fmin(best, rig_predict(&rig, n).seconds);
        double found = best_size_padded(&rig.candidate, lengths[i]);
        ck_assert_double_ge(found, lengths[i]);
        ASSERT_NEAR(rig_predict(&rig, found).seconds, best, 1e-12);
    }
    rig_close(&rig);
}

static Race race;

static void race_between(const char *first, const char *second) {
    static Runner a = {&rig.candidate}, b = {&rival.candidate};
    static Course course;
    rig_open(&rig, "add", first, "");
    rig_open(&rival, "add", second, "");
    course_of_all_sizes(&course);
    runner_time(&a, &course);
    runner_time(&b, &course);
    race_run(&course, &a, &b, &race);
    rig_close(&rig);
    rig_close(&rival);
}

TEST(a_crossover_is_found_to_the_element) {
    race_between("bandwidth=10GB/s,launch=0", "bandwidth=100GB/s,launch=100us");
    ck_assert_uint_eq(race.count, 1);
    ck_assert_ptr_eq(race.crossovers->slower->candidate, &rig.candidate);
    ck_assert_ptr_eq(race.crossovers->faster->candidate, &rival.candidate);
    ck_assert_double_eq(race.crossovers->n, ceil(100e-6 / (24 / 10e9 - 24 / 100e9)));
}

TEST(a_cache_wins_the_lead_and_loses_it_again) {
    race_between("bandwidth=100GB/s,launch=1us",
                 "bandwidth=50GB/s,launch=10us,cache_size=24MB,cache_bandwidth=1TB/s");
    ck_assert_uint_eq(race.count, 2);
    ck_assert_ptr_eq(race.crossovers[0].faster->candidate, &rival.candidate);
    ck_assert_ptr_eq(race.crossovers[1].faster->candidate, &rig.candidate);
}

TEST(ties_and_sizes_that_do_not_fit_are_not_crossovers) {
    race_between("bandwidth=100GB/s,launch=10us", "bandwidth=100.1GB/s,launch=10.01us");
    ck_assert(race.met && !race.leader && race.count == 0);
    race_between("bandwidth=100GB/s,launch=1us,memory=1GB", "bandwidth=10GB/s,launch=2us");
    ck_assert(race.leader->candidate == &rig.candidate && race.count == 0);
}

static double seconds_with(const char *changes) {
    static Variant variant;
    Prediction prediction;
    ASSERT_OK(variant_make(&rig.candidate, changes, &variant, &error));
    ASSERT_OK(
        candidate_predict(&variant.candidate, variant_size(&variant, 1e5), &prediction, &error));
    return prediction.seconds;
}

TEST(changes_are_values_or_factors_and_leave_the_baseline_alone) {
    static Variant variant;
    rig_open(&rig, "add", "bandwidth=100GB/s,launch=100us", "");
    ASSERT_NEAR(seconds_with("bandwidth=2x"), 112e-6, 1e-12);
    ASSERT_NEAR(seconds_with("launch=2us"), 26e-6, 1e-12);
    ASSERT_NEAR(seconds_with("launch=0.5x,precision=f32"), 62e-6, 1e-12);
    ASSERT_NEAR(seconds_with("n=2x"), 148e-6, 1e-12);
    ASSERT_NEAR(rig_predict(&rig, 1e5).seconds, 124e-6, 1e-12);
    ASSERT_REFUSED(variant_make(&rig.candidate, "latency=2x", &variant, &error), "no latency");
    ASSERT_REFUSED(variant_make(&rig.candidate, "bandwidth=0x", &variant, &error), "above zero");
    ASSERT_REFUSED(variant_make(&rig.candidate, "precison=f32", &variant, &error), "'precision'");
    ASSERT_REFUSED(variant_make(&rig.candidate, "precision=2x", &variant, &error), "not a factor");
    ASSERT_REFUSED(variant_make(&rig.candidate, "launch=1us,", &variant, &error), "NAME=VALUE");
    rig_close(&rig);
}

TEST(a_change_counts_only_beyond_both_spreads) {
    Baseline baseline = {{100, 0.05}, 0};
    ck_assert_int_eq(compare_judge(baseline, (Reading){109, 0.05}, BETTER_LOWER).verdict,
                     VERDICT_SAME);
    ck_assert_int_eq(compare_judge(baseline, (Reading){109, 0}, BETTER_LOWER).verdict,
                     VERDICT_WORSE);
    ck_assert_int_eq(compare_judge(baseline, (Reading){109, 0}, BETTER_HIGHER).verdict,
                     VERDICT_BETTER);
    ck_assert_int_eq(compare_judge(baseline, (Reading){NAN, 0}, BETTER_HIGHER).verdict,
                     VERDICT_MISSING);
}

TEST(a_crowd_names_its_outliers_even_if_a_fifth_are_and_no_others) {
    enum { NODES = 500 };
    Reading readings[NODES];
    double scratch[NODES];
    uint64_t seed = 7;
    for (int i = 0; i < NODES; i++)
        readings[i] = (Reading){(i % 5 == 0 ? 70 : 100) * exp(0.02 * random_normal(&seed)), 0.01};
    Baseline baseline = compare_crowd(readings, NODES, 30 * (size_t)NODES, scratch);
    for (int i = 0; i < NODES; i++)
        ck_assert_int_eq(compare_judge(baseline, readings[i], BETTER_HIGHER).verdict,
                         i % 5 == 0 ? VERDICT_WORSE : VERDICT_SAME);
}
