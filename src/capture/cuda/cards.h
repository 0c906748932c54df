/* The machine's cards, from NVML, since the driver does not answer while it loads the tracer. */
#ifndef PERFMODEL_CAPTURE_CUDA_CARDS_H
#define PERFMODEL_CAPTURE_CUDA_CARDS_H

#include <stdbool.h>

/* Their lowest and highest compute capability, as 90 for 9.0. False if they are not known. */
bool cards_capabilities(int *lowest, int *highest);

#endif
