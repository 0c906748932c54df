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

TEST(trades_are_near_those_counted_in_vkffts_kernels) {
    /* Accesses to banks and lines for each point, over those of one trade, in 1.2.26 and f32. */
    static const double counted[][2] = {{3000, 5.5},   {1009, 10.2},  {15625, 12.9},
                                        {59049, 14.0}, {10007, 33.3}, {30011, 14.1}};
    FftChip chip = {.element = 8, .local_memory = 49152, .register_boost = 4, .coalesce = 32};
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        ASSERT_NEAR(fft_plan_axis(counted[i][0], chip, false).trades, counted[i][1], 0.15);
    ck_assert_double_eq(fft_plan_axis(4096, chip, false).trades, 0);
    chip.planner = FFT_PLANNER_CUFFT;
    ck_assert_double_eq(fft_plan_axis(3000, chip, false).trades, 0);
}

static const FftChip cufft_chip = {.element = 8,
                                   .local_memory = 49152,
                                   .register_boost = 4,
                                   .coalesce = 32,
                                   .planner = FFT_PLANNER_CUFFT};

TEST(cufft_takes_one_kernel_or_one_for_each_prime) {
    /* The length, its likely passes, and those of the other plan. */
    static const double plans[][3] = {
        {127, 1, 1},   {82, 2, 2},    {1369, 2, 2},  {713, 1, 1},   {2666, 3, 1},  {4394, 1, 3},
        {5148, 4, 1},  {11760, 1, 1}, {18000, 1, 3}, {17640, 4, 1}, {32000, 2, 1}, {32768, 2, 1},
        {46656, 2, 2}, {50000, 3, 3}, {50400, 4, 4}, {65536, 2, 2}, {1e6, 3, 3}};
    FftChip other = cufft_chip, doubles = cufft_chip;
    other.planner = FFT_PLANNER_CUFFT_OTHER;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        FftAxis axis = fft_plan_axis(plans[i][0], cufft_chip, false);
        ck_assert_double_eq(axis.length, plans[i][0]);
        ck_assert_double_eq(axis.passes, plans[i][1]);
        ck_assert_double_eq(fft_plan_axis(plans[i][0], other, false).passes, plans[i][2]);
    }
    doubles.element = 16;
    ck_assert_double_eq(fft_plan_axis(14000, doubles, false).passes, 3);
    ck_assert_double_eq(fft_plan_axis(14000, cufft_chip, true).passes, 3);
    ck_assert_double_eq(fft_plan_axis(50400, cufft_chip, false).factor_passes, 4);
    ck_assert_double_eq(fft_plan_axis(65536, cufft_chip, false).factor_passes, 0);
}

TEST(cufft_pays_for_large_primes) {
    ck_assert_double_eq(fft_plan_axis(23 * 31, cufft_chip, false).waits, 23 + 31);
    ck_assert_double_eq(fft_plan_axis(840, cufft_chip, false).waits, 0);
    ASSERT_NEAR(fft_plan_axis(61 * 101, cufft_chip, false).trades, 0.45 * (61 + 101), 1e-9);
    ASSERT_NEAR(fft_plan_axis(4093, cufft_chip, false).trades, 4.0 * 13 / 3, 1e-9);
}

TEST(cufft_pads_to_a_length_of_few_primes) {
    /* The length, the padded one, and the passes. */
    static const double plans[][3] = {{1009, 2048, 1},   {2495, 5832, 1},   {4093, 8192, 1},
                                      {8191, 16384, 4},  {10007, 20250, 6}, {10442, 21168, 6},
                                      {10882, 21870, 8}, {97781, 196000, 6}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        FftAxis axis = fft_plan_axis(plans[i][0], cufft_chip, false);
        ck_assert_double_eq(axis.length, plans[i][1]);
        ck_assert_double_eq(axis.passes, plans[i][2]);
    }
}

TEST(the_planner_is_the_one_that_the_profile_names) {
    Profile profile = {0};
    ck_assert_int_eq(fft_planner(&profile, false), FFT_PLANNER_1_2);
    ck_assert_int_eq(fft_planner(&profile, true), FFT_PLANNER_CUFFT);
    Profile other = {0};
    ASSERT_OK(header_set(&other.header, "vendor", "amd", &error));
    ck_assert_int_eq(fft_planner(&other, true), FFT_PLANNER_1_2);
    profile_free(&other);
    ASSERT_OK(header_set(&profile.header, "vkfft", "1.2.26", &error));
    ASSERT_OK(header_set(&profile.header, "vendor", "amd", &error));
    ck_assert_int_eq(fft_planner(&profile, false), FFT_PLANNER_1_2);
    ASSERT_OK(header_set(&profile.header, "vkfft", "1.3.4", &error));
    ck_assert_int_eq(fft_planner(&profile, false), FFT_PLANNER_1_3_AMD);
    profile_free(&profile);
}

#ifdef HAVE_VKFFT_H
/* A GPU for VkFFT's planner to plan for. */
typedef struct {
    unsigned vendor;
    FftChip chip;
} Card;

#include <CL/cl.h>

static inline int describe_card(const Card *card, unsigned property, void *value) {
    if (property == CL_DEVICE_VENDOR_ID)
        *(cl_uint *)value = card->vendor;
    else if (property == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)
        *(cl_uint *)value = 3;
    else if (property == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = (cl_ulong)card->chip.local_memory;
    else
        for (int i = 0; i < (property == CL_DEVICE_MAX_WORK_ITEM_SIZES ? 3 : 1); i++)
            ((size_t *)value)[i] = (size_t)card->chip.group_size;
    return CL_SUCCESS;
}

#define VKFFT_BACKEND 3
#define clGetDeviceInfo(id, property, size, value, written)                                        \
    describe_card((const Card *)(id), property, value)
#include <vkFFT.h>

#ifdef VKFFT_MAX_FFT_DIMENSIONS /* from 1.3 on */
/* No passes if VkFFT cannot plan it. As VkFFT does, it tries again without Rader's method. */
static FftAxis real_plan(const Card *card, uint64_t length, int axis, bool rader) {
    static VkFFTPlan plan;
    static VkFFTApplication app;
    cl_device_id id = (cl_device_id)card;
    cl_context context = NULL;
    VkFFTConfiguration wanted = {.FFTdim = 1 + axis,
                                 .size = {axis ? 64 : length, axis ? length : 1},
                                 .doublePrecision = card->chip.element > 8,
                                 .device = &id,
                                 .context = &context,
                                 .registerBoost = (uint64_t)card->chip.register_boost,
                                 .coalescedMemory = (uint64_t)card->chip.coalesce,
                                 .fixMaxRaderPrimeFFT = rader ? 0 : 17,
                                 .fixMaxRaderPrimeMult = rader ? 0 : 17};
    memset(&app, 0, sizeof app);
    memset(&plan, 0, sizeof plan);
    if (setConfigurationVkFFT(&app, wanted) != VKFFT_SUCCESS)
        ck_abort_msg("VkFFT refuses its settings");
    VkFFTResult result = VkFFTScheduler(&app, &plan, axis);
    double passes = (double)plan.numAxisUploads[axis];
    FftAxis real = {(double)plan.actualFFTSizePerAxis[axis][axis],
                    app.useBluesteinFFT[axis] ? 2 * passes - 1 : passes, 0, 0};
    deleteVkFFT(&app);
    return result == VKFFT_SUCCESS ? real
           : rader                 ? real_plan(card, length, axis, false)
                                   : (FftAxis){0};
}

TEST(lengths_and_passes_are_those_of_vkfft_1_3) {
    static const Card cards[] = {{0x10de, {0, 49152, 4, 32, 1024, FFT_PLANNER_1_3_NVIDIA}},
                                 {0x1002, {0, 65536, 2, 32, 256, FFT_PLANNER_1_3_AMD}},
                                 {0x8086, {0, 65536, 1, 64, 512, FFT_PLANNER_1_3}},
                                 {0, {0, 32768, 1, 64, 4096, FFT_PLANNER_1_3}}};
    int planned = 0;
    for (size_t i = 0; i < 4 * COUNT_OF(cards); i++) {
        Card card = cards[i / 4];
        int axis = (int)(i % 2);
        card.chip.element = i % 4 < 2 ? 8 : 16;
        for (uint64_t step = 2; step < 1 << 22; step += 1 + step / 100) {
            const double lengths[] = {(double)step, fft_smooth_length((double)step),
                                      17 * fft_smooth_length((double)step)};
            for (size_t k = 0; k < COUNT_OF(lengths); k++) {
                FftAxis real = real_plan(&card, (uint64_t)lengths[k], axis, true);
                FftAxis ours = fft_plan_axis(lengths[k], card.chip, axis);
                planned += real.passes > 0;
                if (real.passes > 0 && (ours.length != real.length || ours.passes != real.passes))
                    ck_abort_msg("case %zu, length %.0f: %.0f in %.0f passes, not %.0f in %.0f", i,
                                 lengths[k], ours.length, ours.passes, real.length, real.passes);
            }
        }
    }
    ck_assert_int_gt(planned, 10000);
}
#endif

static void transforms(Device *device) {
    static const struct {
        const char *settings;
        double n;
    } cases[] = {{"batch=3", 64},
                 {"precision=f64", 37},
                 {"", 47},
                 {"dims=2 ny=6", 20},
                 {"dims=3 precision=f64 batch=2", 8},
                 {"", 131072}};
    static bool done;
    if (done)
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
    for_opencl_device(transforms);
}
#endif
