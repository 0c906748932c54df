/* cuFFT's plan for a length that is not a power of two. */
#ifndef PERFMODEL_MODEL_CUFFT_PLAN_H
#define PERFMODEL_MODEL_CUFFT_PLAN_H

#include "model/fft_plan.h"

/* `length` is 3 or more. The flops are left at 0, for fft_plan_axis to count. */
FftAxis cufft_plan_axis(double length, FftChip chip, bool strided);

#endif
