/* Compiles the embedded kernels with NVRTC, which needs no driver. */
#ifndef PERFMODEL_DEVICE_CUDA_COMPILE_H
#define PERFMODEL_DEVICE_CUDA_COMPILE_H

#include "device/cuda/cuda.h"

#include <nvrtc.h>

// clang-format off
#define NVRTC_CALLS(X) \
    X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) \
    X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX) \
    X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) X(nvrtcGetErrorString)
// clang-format on

typedef struct Nvrtc {
    NVRTC_CALLS(LIBRARY_POINTER)
} Nvrtc;

/* The newest that compiles for the driver and for a card of its `capability`. */
Status cuda_compiler_load(const CudaDriver *driver, Nvrtc *nvrtc, Error *error);
/* `capability` is the one that NVRTC was loaded for. The image is machine code, or PTX for the
 * driver to finish if the device is newer than NVRTC. Free it whatever the status. */
Status cuda_compile(const Nvrtc *nvrtc, const Device *device, int capability, const char *files,
                    const char *options, Text *image, Error *error);

#endif
