/* NVIDIA does not publish the planner. Its manual gives the radices, and says that fewer distinct
 * primes are faster. The rest follows the names of cuFFT 12's kernels, which carry their lengths:
 * vector_fft and regular_fft do a whole axis, regular_fft_factor a power of one prime,
 * prime_fft_factor one prime, and regular_bluestein_fft and multi_bluestein_fft a convolution. */
#include "model/cufft_plan.h"

#include <math.h>
#include <stdint.h>

enum {
    LARGEST_FAST_RADIX = 7,
    LARGEST_UNROLLED = 31, /* a thread does the whole butterfly, in its registers */
    LARGEST_PRIME = 127,   /* beyond it is Bluestein's method */
    MOST_PRIMES = 16       /* the product of so many is above 2^64 */
};

typedef struct {
    struct {
        double prime, exponent;
    } of[MOST_PRIMES]; /* rising */
    int count;
    bool whole; /* no prime above LARGEST_PRIME is left over */
} PrimeFactors;

static PrimeFactors factors_of(double length) {
    PrimeFactors factors = {0};
    uint64_t rest = (uint64_t)length;
    for (uint64_t prime = 2; prime <= LARGEST_PRIME && rest > 1; prime += prime > 2 ? 2 : 1) {
        if (rest % prime != 0)
            continue;
        factors.of[factors.count].prime = (double)prime;
        for (; rest % prime == 0; rest /= prime)
            factors.of[factors.count].exponent++;
        factors.count++;
    }
    factors.whole = rest == 1;
    return factors;
}

/* The points in the largest power of two of shared memory that a kernel may ask for. */
static double room_in_points(FftChip chip) {
    return chip.local_memory > 0
               ? exp2(logb(chip.local_memory)) * fmax(chip.register_boost, 1) / chip.element
               : INFINITY;
}

typedef enum { ODDS_NO, ODDS_UNLIKELY, ODDS_LIKELY, ODDS_YES } Odds;

/* Whether there is a kernel for the whole length. There is one for nearly every short length of
 * small primes, and they thin out as the length, its primes and the number of them grow. */
static Odds odds_of_one_kernel(double length, const PrimeFactors *factors, FftChip chip,
                               bool strided) {
    const double largest_common = 13, largest_rare = 61;
    double largest = factors->of[factors->count - 1].prime, room = room_in_points(chip),
           second = factors->count > 1 ? factors->of[factors->count - 2].prime : 1;
    if (largest == length)
        return ODDS_YES;
    if (largest > LARGEST_UNROLLED)
        return largest <= largest_rare && factors->count > 2 && length > room / 32 &&
                       length <= room / 4
                   ? ODDS_UNLIKELY
                   : ODDS_NO;
    if (length <= room / 4)
        return largest > LARGEST_FAST_RADIX && (strided || chip.element > 8) ? ODDS_LIKELY
                                                                             : ODDS_YES;
    if (strided)
        return length > room / 2               ? ODDS_NO
               : largest <= LARGEST_FAST_RADIX ? ODDS_LIKELY
                                               : ODDS_UNLIKELY;
    if (length <= room && largest <= LARGEST_FAST_RADIX)
        return ODDS_YES;
    if (length <= room)
        return factors->count <= 2 || (largest <= largest_common && second <= LARGEST_FAST_RADIX)
                   ? ODDS_LIKELY
                   : ODDS_UNLIKELY;
    if (largest < LARGEST_FAST_RADIX)
        return length <= 1.5 * room ? ODDS_LIKELY : length <= 2 * room ? ODDS_UNLIKELY : ODDS_NO;
    return largest == LARGEST_FAST_RADIX && length <= 1.5 * room ? ODDS_UNLIKELY : ODDS_NO;
}

/* A prime's kernel is a direct product: each point is a sum of `prime` terms from shared memory.
 * A term is 8 flops at most, or a little under half a trade. */
static double direct_trades(double prime) {
    const double trades_a_term = 0.45;
    return prime * trades_a_term;
}

static FftAxis plan_one_kernel(double length, const PrimeFactors *factors) {
    FftAxis axis = {.length = length, .passes = 1};
    for (int i = 0; i < factors->count; i++) {
        double prime = factors->of[i].prime;
        if (prime == length && prime > LARGEST_UNROLLED)
            axis.trades = direct_trades(prime);
        else if (prime > LARGEST_FAST_RADIX)
            axis.waits += fmin(prime, LARGEST_UNROLLED); /* a thread's points, one after another */
    }
    return axis;
}

/* No kernel mixes primes, so each prime's power has one, or several if it does not fit the shared
 * memory with enough neighbours to read strided memory efficiently. */
static FftAxis plan_by_factors(double length, FftChip chip) {
    const double least_direct = 13;
    PrimeFactors factors = factors_of(length);
    double column = chip.local_memory / fmax(chip.coalesce, chip.element);
    FftAxis axis = {.length = length};
    for (int i = 0; i < factors.count; i++) {
        double prime = factors.of[i].prime, exponent = factors.of[i].exponent;
        double at_once = prime > LARGEST_UNROLLED
                             ? 1
                             : fmax(floor(log2(fmax(column, 1)) / log2(prime) + 1e-9), 1);
        axis.passes += ceil(exponent / at_once);
        if (prime > LARGEST_UNROLLED || (prime >= least_direct && exponent == 1))
            axis.trades += exponent * direct_trades(prime);
    }
    axis.factor_passes = axis.passes;
    return axis;
}

/* The kernels that do a whole convolution have one radix, and at least three stages of it. */
static double least_power_of_a_radix(double least) {
    const int largest_radix = 19;
    double best = INFINITY;
    for (int radix = 2; radix <= largest_radix; radix++) {
        double power = radix * radix * radix;
        while (power < least)
            power *= radix;
        best = fmin(best, power);
    }
    return best;
}

static FftAxis plan_bluestein(double length, FftChip chip) {
    double least = 2 * length - 1, padded = least_power_of_a_radix(least);
    if (padded <= room_in_points(chip) / 2) {
        /* Forward and back, and the loads of the chirps and the twiddles cost as much again. */
        const double stage_bits = 3;
        return (FftAxis){.length = padded, .passes = 1, .trades = 4 * log2(padded) / stage_bits};
    }
    /* The times fit a padding that spares itself the passes of a fourth prime. */
    padded = fft_smooth_length_of(least, chip.planner == FFT_PLANNER_CUFFT_OTHER ? 4 : 3);
    if (isnan(padded))
        return (FftAxis){.length = NAN, .passes = NAN};
    /* Forward and back. The products with the chirps are part of those kernels. */
    FftAxis axis = plan_by_factors(padded, chip);
    axis.passes = axis.factor_passes = 2 * axis.passes;
    return axis;
}

FftAxis cufft_plan_axis(double length, FftChip chip, bool strided) {
    PrimeFactors factors = factors_of(length);
    if (!factors.whole)
        return plan_bluestein(length, chip);
    Odds odds = odds_of_one_kernel(length, &factors, chip, strided);
    bool other = chip.planner == FFT_PLANNER_CUFFT_OTHER;
    return odds == ODDS_YES || odds == (other ? ODDS_UNLIKELY : ODDS_LIKELY) ||
                   !(chip.local_memory > 0)
               ? plan_one_kernel(length, &factors)
               : plan_by_factors(length, chip);
}
