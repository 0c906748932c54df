/* How an FFT of a given length is carried out: its padding, and its passes over memory. */
#ifndef PERFMODEL_MODEL_FFT_PLAN_H
#define PERFMODEL_MODEL_FFT_PLAN_H

#include "model/profile.h"

/* A larger prime factor has no butterfly, and needs Rader's method or Bluestein's. */
enum { FFT_LARGEST_RADIX = 13 };

/* Whose rule plans a transform: VkFFT 1.2's, or that of 1.3, which differs by vendor. cuFFT's
 * is not published, so where it is in doubt there is a likely plan and another, to which the
 * interval reaches. */
typedef enum {
    FFT_PLANNER_1_2,
    FFT_PLANNER_1_3,
    FFT_PLANNER_1_3_AMD,
    FFT_PLANNER_1_3_NVIDIA,
    FFT_PLANNER_CUFFT,
    FFT_PLANNER_CUFFT_OTHER
} FftPlanner;

/* cuFFT for the vendor's library or a profile of CUDA, and 1.2 for one that names no version. */
FftPlanner fft_planner(const Profile *profile, bool vendor_library);

typedef struct {
    double element;        /* bytes in one complex number */
    double local_memory;   /* bytes that a work-group shares; 0 if unknown, which means one pass */
    double register_boost; /* how many times that much a group can hold in its registers */
    double coalesce;       /* the fewest neighbouring bytes that memory serves at full speed */
    double group_size;     /* the most work-items in a group; 1 or less if that is no limit */
    FftPlanner planner;
} FftChip;

typedef struct {
    double length; /* really transformed */
    double passes; /* kernels, each reading and writing all the data */
    double flops;  /* of one transform */
    /* How many times each point is written to local memory and read back, in all the passes, with
     * other loads and stores at their cost in those. 0 where the flops say enough. */
    double trades;
    /* Of cuFFT alone: the passes that each do one prime's share of a length that is no power of
     * two; and the serial work of large butterflies, in exchanges through local memory. */
    double factor_passes, waits;
} FftAxis;

/* `strided` is for an axis whose elements are not neighbours in memory. */
FftAxis fft_plan_axis(double length, FftChip chip, bool strided);

double fft_largest_factor(double length);
/* Whether it has no prime factor above FFT_LARGEST_RADIX. */
bool fft_is_smooth(double length);
/* The least length from `length` up whose prime factors are all at most 7. */
double fft_smooth_length(double length);
/* The same, with at most so many distinct primes, from 1. */
double fft_smooth_length_of(double length, int most_primes);
/* An axis's length and passes under VkFFT 1.2, whatever the chip's planner. The length is `length`
 * itself, or Bluestein's, about twice as long or more. */
double fft_padded_length(double length);
double fft_passes(double length, FftChip chip, bool strided);

#endif
