#include "devices.h"

#include "model/fft_plan.h"

TEST(passes_follow_the_on_chip_memory) {
    /* The `passes` column of tests/fixtures/samples/h100/vkfft.csv. */
    const FftChip chip = {.element = 8, .local_memory = 49152, .register_boost = 4, .coalesce = 32};
    for (int power = 6; power <= 25; power++)
        ck_assert_double_eq(fft_passes(exp2(power), chip, false), power <= 14   ? 1
                                                                  : power <= 20 ? 2
                                                                                : 3);
    ck_assert_double_eq(fft_passes(1009, chip, false), 1);
    ck_assert_double_eq(fft_passes(10007, chip, false), 3);
    ck_assert_double_eq(fft_passes(1, chip, true), 0);
}

TEST(only_a_large_prime_factor_is_padded) {
    ck_assert_double_eq(fft_padded_length(13 * 11 * 7 * 1000), 13 * 11 * 7 * 1000);
    ck_assert_double_eq(fft_padded_length(17), 64);
    ck_assert_double_eq(fft_padded_length(1009), 2048);
    ck_assert_double_eq(fft_largest_factor(16070), 1607);
    ck_assert_double_eq(fft_largest_factor(16087), 16087);
    for (int length = 1, smooth = 1; length < 5000; length++) {
        while (smooth < length || fft_largest_factor(smooth) > 7)
            smooth++;
        ck_assert_double_eq(fft_smooth_length(length), smooth);
    }
}

#ifdef HAVE_VKFFT_H
static void transforms(Device *device) {
    static const struct {
        const char *settings;
        double n;
    } cases[] = {{"batch=3", 64},
                 {"precision=f64", 37},
                 {"dims=2 ny=6", 20},
                 {"dims=3 precision=f64 batch=2", 8},
                 {"", 131072}};
    static bool done;
    if (device->info.type == DEVICE_HOST || done)
        return;
    done = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Job job;
        ASSERT_OK(job_start(&job, device, "fft", cases[i].settings, cases[i].n, NULL));
        size_t before = device->launches;
        ASSERT_OK(workload_advance(&job.workload, 1, 1, &error));
        ck_assert_double_eq((double)(device->launches - before), job.counts.launches);
        ck_assert(job.workload.plan_seconds > 0);
        ASSERT_OK(workload_check(&job.workload, &error));
        job_end(&job);
    }
}

TEST(transforms_match_the_direct_dft_in_the_passes_counted) {
    for_each_device(transforms);
}
#endif
