/* What the CUDA back end shares among its own files, and with libraries that launch for themselves.
 */
#ifndef PERFMODEL_DEVICE_CUDA_CUDA_H
#define PERFMODEL_DEVICE_CUDA_CUDA_H

#include "device/cuda/toolkit.h"
#include "device/program.h"

#include <cuda.h>

// clang-format off
#define CUDA_CALLS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString) X(cuDeviceGetCount) X(cuDeviceGet) \
    X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) \
    X(cuDevicePrimaryCtxRelease) X(cuCtxSetCurrent) X(cuStreamCreate) X(cuStreamDestroy) \
    X(cuStreamSynchronize) X(cuMemAlloc) X(cuMemFree) X(cuMemAllocHost) X(cuMemFreeHost) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuModuleLoadData) X(cuModuleUnload) \
    X(cuModuleGetFunction) X(cuFuncGetAttribute) X(cuLaunchKernel) X(cuStreamBeginCapture) \
    X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphDestroy) X(cuGraphExecDestroy) \
    X(cuGraphLaunch)
// clang-format on

typedef struct {
    CUDA_CALLS(LIBRARY_POINTER)
    int major, minor; /* the newest CUDA that it runs */
    int count;        /* of its cards */
    int capability;   /* of its newest card, or of the one that is open; 90 for 9.0 */
} CudaDriver;

/* Loads and starts the driver. `major` is set if there is one, even if that then fails. */
Status cuda_driver_load(CudaDriver *driver, Error *error);
/* STATUS_OK for CUDA_SUCCESS; otherwise fails with what was being done and the driver's reason. */
Status cuda_check(const CudaDriver *driver, CUresult code, const char *doing, Error *error);
/* 0 if the driver does not answer. */
int cuda_attribute(const CudaDriver *driver, CUdevice id, CUdevice_attribute attribute);
int cuda_capability(const CudaDriver *driver, CUdevice id);
/* The newest CUDA whose libraries run on the driver and on a card of its `capability`. */
int cuda_newest_release(const CudaDriver *driver);

/* A Device's `state`. Its context is the primary one, which NVIDIA's libraries use too, and is
 * current from opening on: a thread has one CUDA device open at a time. */
typedef struct {
    CudaDriver driver;
    CUdevice id;
    CUcontext context;
    CUstream stream;
    struct Nvrtc *compiler; /* NULL until the first build */
    ProgramCache cache;
} CudaState;

extern const Backend cuda_backend;

/* A buffer's address on the device. */
void *cuda_memory(const Buffer *buffer);

#endif
