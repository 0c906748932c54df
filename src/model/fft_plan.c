#include "model/fft_plan.h"

#include "base/sizes.h"
#include "model/cufft_plan.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool is_length(double length) {
    return length >= 1 && length <= 4 * SIZES_MAX_VALUE;
}

/* Divides out the prime factors up to `limit`, and reports the largest one found. */
static uint64_t strip_factors(uint64_t rest, uint64_t limit, uint64_t *largest) {
    *largest = 1;
    for (uint64_t factor = 2; factor <= limit && factor * factor <= rest;
         factor += factor > 2 ? 2 : 1)
        for (; rest % factor == 0; rest /= factor)
            *largest = factor;
    return rest;
}

double fft_largest_factor(double length) {
    if (!is_length(length))
        return NAN;
    uint64_t largest = 1, rest = strip_factors((uint64_t)length, UINT32_MAX, &largest);
    return (double)(rest > largest ? rest : largest);
}

bool fft_is_smooth(double length) {
    uint64_t largest = 1;
    return !is_length(length) ||
           strip_factors((uint64_t)length, FFT_LARGEST_RADIX, &largest) <= FFT_LARGEST_RADIX;
}

static double power_of_two_from(double value) {
    int exponent = 0;
    return frexp(value, &exponent) == 0.5 ? value : ldexp(1, exponent);
}

double fft_smooth_length_of(double length, int most_primes) {
    if (!is_length(length))
        return NAN;
    uint64_t wanted = (uint64_t)ceil(length), best = (uint64_t)power_of_two_from(length);
    for (uint64_t sevens = 1; sevens < best; sevens *= 7)
        for (uint64_t fives = sevens; fives < best; fives *= 5)
            for (uint64_t odd = fives, doublings = 0; odd < best; odd *= 3) {
                while (doublings > 0 && odd << (doublings - 1) >= wanted)
                    doublings--;
                while (odd << doublings < wanted)
                    doublings++;
                int primes = (sevens > 1) + (fives > sevens) + (odd > fives) + (doublings > 0);
                if (odd << doublings < best && primes <= most_primes)
                    best = odd << doublings;
            }
    return (double)best;
}

double fft_smooth_length(double length) {
    return fft_smooth_length_of(length, 4);
}

double fft_padded_length(double length) {
    if (!is_length(length))
        return NAN;
    if (fft_is_smooth(length))
        return length;
    /* VkFFT's planner prefers a power of two when the transform is short or the waste small. */
    double least = 2 * length - 1, power = power_of_two_from(least);
    return length < 128 || least >= 0.75 * power ? power : fft_smooth_length(least);
}

static double passes_when_padded(double length, double padded, FftChip chip, bool strided) {
    if (!is_length(length))
        return NAN;
    if (length < 2)
        return strided ? 0 : 1;
    if (!(chip.local_memory > 0))
        return 1;
    bool bluestein = padded != length, power_of_two = power_of_two_from(padded) == padded;
    double memory = power_of_two ? power_of_two_from(chip.local_memory + 1) / 2 : chip.local_memory;
    double in_a_row = floor(memory / chip.element);
    /* A strided pass must hold enough neighbouring transforms to read memory efficiently. */
    double in_a_column = fmax(2, floor(memory / fmax(chip.coalesce, chip.element)));
    double boost = power_of_two && !bluestein ? fmax(chip.register_boost, 1) : 1;
    if (padded <= (strided ? in_a_column : in_a_row) * boost)
        return 1;
    if (!bluestein)
        return fmax(2, ceil(log2(padded) / log2(in_a_column) - 1e-9));
    /* Forward and back, with the innermost passes and the product between them in one kernel. */
    double first = strided ? in_a_column : fmax(in_a_row, 1);
    return 2 * (1 + ceil(log2(padded / first) / log2(in_a_column) - 1e-9)) - 1;
}

double fft_passes(double length, FftChip chip, bool strided) {
    return passes_when_padded(length, fft_padded_length(length), chip, strided);
}

/* A power of two takes cuFFT the fewest passes that fit. Here the boost is shared memory, which
 * serves every kind of pass. In a large batch, one kernel may hold a row of twice that room. */
static double cufft_power_passes(double length, FftChip chip, bool strided) {
    chip.local_memory *= fmax(chip.register_boost, 1);
    chip.register_boost = chip.planner == FFT_PLANNER_CUFFT_OTHER && !strided ? 2 : 1;
    return passes_when_padded(length, length, chip, strided);
}

FftPlanner fft_planner(const Profile *profile, bool vendor_library) {
    const char *vendor = header_get(&profile->header, "vendor");
    bool may_be_nvidia =
        *vendor ? strcmp(vendor, vendor_names[VENDOR_NVIDIA]) == 0 : !profile_is_processor(profile);
    if ((vendor_library && may_be_nvidia) ||
        strcmp(header_get(&profile->header, "runtime"), PROFILE_CUDA) == 0)
        return FFT_PLANNER_CUFFT;
    char *rest = NULL;
    long major = strtol(header_get(&profile->header, "vkfft"), &rest, 10);
    long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    if (major < 1 || (major == 1 && minor < 3))
        return FFT_PLANNER_1_2;
    return strcmp(vendor, vendor_names[VENDOR_NVIDIA]) == 0 ? FFT_PLANNER_1_3_NVIDIA
           : strcmp(vendor, vendor_names[VENDOR_AMD]) == 0  ? FFT_PLANNER_1_3_AMD
                                                            : FFT_PLANNER_1_3;
}

/* From here on is the rule of VkFFT 1.3, with the settings that it takes on OpenCL. */

/* The longest transform that a pass holds in local memory: alone, or with enough neighbours to read
 * strided memory efficiently. */
typedef struct {
    double row, column;
} ChipRoom;

static ChipRoom room_of(double length, FftChip chip, double reserved_points) {
    const double nvidia_keeps = 16, most_bytes = 167936;
    double memory = fmin(
        chip.local_memory - (chip.planner == FFT_PLANNER_1_3_NVIDIA) * nvidia_keeps, most_bytes);
    if (power_of_two_from(length) == length)
        memory = power_of_two_from(memory + 1) / 2;
    memory -= reserved_points * chip.element;
    return (ChipRoom){fmax(2, floor(memory / chip.element)),
                      fmax(2, floor(memory / fmax(chip.coalesce, chip.element)))};
}

/* Whether the length is a product of so many passes: the last of at most `last` points, and the
 * others of at most `most`. */
static bool splits(uint64_t length, int passes, double most, double last) {
    if ((double)length <= last || passes == 1)
        return (double)length <= last;
    uint64_t least = (uint64_t)fmax(2, (double)length / (last * pow(most, passes - 2)));
    for (uint64_t part = (uint64_t)most; part >= least; part--)
        if (length % part == 0 && splits(length / part, passes - 1, most, last))
            return true;
    return false;
}

enum { MOST_PASSES = 3 };

/* More than MOST_PASSES if VkFFT cannot plan it. */
static int passes_of(double length, FftChip chip, ChipRoom room, bool strided, bool bluestein,
                     int least) {
    double always_three = chip.planner == FFT_PLANNER_1_3_NVIDIA ? 4194305
                          : chip.element > 8                     ? 262144
                                                                 : 524288;
    double boost =
        power_of_two_from(length) == length && !bluestein ? fmax(chip.register_boost, 1) : 1;
    double alone = strided ? room.column : room.row;
    if (length <= alone * boost && least == 1)
        return 1;
    int passes = length >= always_three ? MOST_PASSES : 2;
    while (passes <= MOST_PASSES &&
           !splits((uint64_t)length, passes, room.column, bluestein ? alone : room.column))
        passes++;
    return passes;
}

/* Rader's method makes a prime factor p a convolution of length p - 1. That is two more transforms
 * if p - 1 is smooth, and otherwise, for a small p on some GPUs, a direct product. False if a
 * factor suits neither way. */
static bool plan_rader(FftChip chip, bool strided, FftAxis *axis) {
    const double largest_prime = 16384, busiest_group = 512, largest_direct = 89;
    double length = axis->length, group = chip.group_size > 1 ? chip.group_size : INFINITY;
    double direct_below =
        chip.planner == FFT_PLANNER_1_3
            ? 0
            : fmin(largest_direct, 2 * floor(group * chip.element / chip.coalesce) - 1);
    double least_prime = chip.planner != FFT_PLANNER_1_3_AMD ? 17 : chip.element > 8 ? 29 : 17;
    ChipRoom room = room_of(length, chip, 0);
    double direct = 1;
    int least_passes = 1;
    uint64_t rest = (uint64_t)length;
    for (uint64_t factor = 2; rest > 1; factor += factor > 2 ? 2 : 1) {
        double prime = (double)factor;
        if (factor > FFT_LARGEST_RADIX &&
            prime >= fmin(!strided && length <= room.row ? room.row : room.column, largest_prime))
            return false;
        for (; rest % factor == 0; rest /= factor) {
            if (factor <= FFT_LARGEST_RADIX)
                continue;
            if (prime >= least_prime && fft_is_smooth(prime - 1)) {
                axis->flops += 5 * length * log2(prime);
                if (length / prime > fmin(busiest_group, group))
                    least_passes = 2;
            } else if (prime < direct_below) {
                axis->flops += length * (2 * prime - 5 * log2(prime));
                direct = prime;
                room = room_of(length, chip, direct - 1);
            } else {
                return false;
            }
        }
    }
    axis->passes = passes_of(length, chip, room, strided, false, least_passes);
    return axis->passes <= MOST_PASSES || fft_is_smooth(length);
}

static double bluestein_length(double length, FftChip chip, bool strided) {
    /* The lengths that VkFFT 1.3.4 lists as fast: [on NVIDIA][in double precision]. */
    static const uint16_t fast[2][2][54] = {
        {{36,   42,   64,   81,   88,   125,  150,  162,  175,  256,  512,  625,  768,  1024, 1296,
          2048, 2187, 2304, 2500, 2592, 3072, 3125, 3136, 4096, 4375, 4608, 5184, 6561, 8192},
         {36,   40,   56,   64,   70,   78,   81,   90,   125,  150,  175,  189,  198,  243,
          256,  270,  512,  625,  640,  702,  750,  756,  768,  875,  1024, 1296, 1300, 1323,
          1344, 1512, 1792, 2016, 2048, 2187, 3136, 3159, 3430, 3584, 4096, 4224, 4375, 4480,
          4704, 4928, 4992, 5005, 5103, 5376, 5632, 5824, 6048, 6144, 6875, 8192}},
        {{36,   40,   48,   64,   70,   80,   96,   104,  112,  120,  128,  144,  150,  160,  256,
          384,  512,  567,  625,  768,  832,  1024, 1152, 1200, 1296, 1536, 2048, 2187, 2304, 2500,
          2592, 2816, 3072, 4096, 4368, 4563, 4576, 4608, 5184, 5625, 5632, 6000, 6144, 6561, 8192},
         {36,   40,   48,   64,   70,   80,   90,   96,   104,  128,  144,  160,
          256,  288,  512,  625,  750,  756,  768,  1024, 1056, 1200, 1225, 1250,
          1296, 1331, 1440, 1456, 1560, 2048, 2187, 2304, 2688, 2730, 2925, 3000,
          4096, 4368, 4608, 4900, 5184, 5625, 5760, 6000, 6048, 6144, 6561, 8192}}};
    const uint16_t *listed = fast[chip.planner == FFT_PLANNER_1_3_NVIDIA][chip.element > 8];
    double least = 2 * length - 1;
    for (size_t i = 0; i < COUNT_OF(fast[0][0]); i++)
        if (listed[i] >= least)
            return listed[i];
    /* A power of two wastes at most a quarter, and is not worth leaving the chip for. */
    ChipRoom room = room_of(length, chip, 0);
    double fits = strided ? room.column : room.row, smooth = fft_smooth_length(least),
           power = power_of_two_from(least);
    return smooth >= 0.75 * power && (power <= fits || least > fits) ? power : smooth;
}

/* Counted from the addresses in VkFFT 1.2.26's kernels, for 32 banks and lines of 128 bytes. A pass
 * trades once a stage, and its loads and stores cost one more. In a split transform, rows of uneven
 * length straddle lines and collide in the banks when they are transposed, which adds two; if it is
 * also Bluestein's, its tables and the work-items that idle add two more. */
static double vkfft_trades(double length, FftAxis axis) {
    const double stage_bits = 3;
    bool bluestein = axis.length != length;
    double parts = bluestein ? (axis.passes + 1) / 2 : axis.passes;
    double each = ceil(log2(axis.length) / stage_bits / parts - 1e-9) + 1;
    if (parts > 1 && power_of_two_from(axis.length) != axis.length)
        each += bluestein ? 4 : 2;
    return (1 + bluestein) * parts * each;
}

FftAxis fft_plan_axis(double length, FftChip chip, bool strided) {
    FftAxis axis = {.length = length, .flops = 5 * length * log2(length)};
    bool cufft = chip.planner == FFT_PLANNER_CUFFT || chip.planner == FFT_PLANNER_CUFFT_OTHER;
    if (cufft && is_length(length)) {
        if (length < 3 || power_of_two_from(length) == length)
            axis.passes = cufft_power_passes(length, chip, strided);
        else
            axis = cufft_plan_axis(length, chip, strided);
        axis.flops = 5 * length * log2(length);
    } else if (chip.planner == FFT_PLANNER_1_2 || !is_length(length) || length < 2 ||
               !(chip.local_memory > 0)) {
        axis.length = fft_padded_length(length);
        axis.passes = fft_passes(length, chip, strided);
    } else if (!plan_rader(chip, strided, &axis)) {
        axis.length = bluestein_length(length, chip, strided);
        int passes = passes_of(axis.length, chip, room_of(axis.length, chip, 0), strided, true, 1);
        axis.passes = 2 * fmin(passes, MOST_PASSES) - 1;
    }
    if (axis.length != length)
        axis.flops = 2 * 5 * axis.length * log2(axis.length);
    if (!cufft && is_length(length) && power_of_two_from(length) != length)
        axis.trades = vkfft_trades(length, axis);
    return axis;
}
