/* How an FFT of a given length is carried out: its padding, and its passes over memory. */
#ifndef PERFMODEL_MODEL_FFT_PLAN_H
#define PERFMODEL_MODEL_FFT_PLAN_H

#include <stdbool.h>

/* A length with a larger prime factor has no butterfly, and goes through Bluestein's method. */
enum { FFT_LARGEST_RADIX = 13 };

typedef struct {
    double element;        /* bytes in one complex number */
    double local_memory;   /* bytes that a work-group shares; 0 if unknown, which means one pass */
    double register_boost; /* how many times that much a group can hold in its registers */
    double coalesce;       /* the fewest neighbouring bytes that memory serves at full speed */
} FftChip;

double fft_largest_factor(double length);
/* Whether it has no prime factor above FFT_LARGEST_RADIX. */
bool fft_is_smooth(double length);
/* The least length from `length` up whose prime factors are all at most 7. */
double fft_smooth_length(double length);
/* The length really transformed: `length` itself, or Bluestein's, about twice as long or more. */
double fft_padded_length(double length);
/* Kernels that one transform takes, each reading and writing all the data. `strided` is for an
 * axis whose elements are not neighbours in memory. */
double fft_passes(double length, FftChip chip, bool strided);

#endif
