#include "model/fft_plan.h"

#include "base/sizes.h"

#include <math.h>
#include <stdint.h>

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

double fft_smooth_length(double length) {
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
                if (odd << doublings < best)
                    best = odd << doublings;
            }
    return (double)best;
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

double fft_passes(double length, FftChip chip, bool strided) {
    if (!is_length(length))
        return NAN;
    if (length < 2)
        return strided ? 0 : 1;
    if (!(chip.local_memory > 0))
        return 1;
    double padded = fft_padded_length(length);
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
