/* Loads the driver. */
#include "device/cuda/cuda.h"

Status cuda_check(const CudaDriver *driver, CUresult code, const char *doing, Error *error) {
    if (code == CUDA_SUCCESS)
        return STATUS_OK;
    const char *meaning = NULL;
    driver->cuGetErrorString(code, &meaning);
    return FAIL(error, STATUS_FAILED, "cannot %s: %s (CUDA error %d)", doing,
                meaning ? meaning : "the driver refused", (int)code);
}

Status cuda_driver_load(CudaDriver *driver, Error *error) {
    static const char *const names[] = {CUDA_CALLS(LIBRARY_NAME) NULL};
    int version = 0;
    *driver = (CudaDriver){0};
    Status status = library_load("libcuda.so.1", names, driver, error);
    TRY(BLAME(status, error, "CUDA needs NVIDIA's driver"));
    TRY(cuda_check(driver, driver->cuDriverGetVersion(&version), "start CUDA", error));
    driver->major = version / 1000;
    driver->minor = version % 1000 / 10;
    if (driver->major < CUDA_OLDEST_MAJOR)
        return FAIL(error, STATUS_NO_DEVICE,
                    "NVIDIA's driver runs CUDA %d.%d, and %d or later is needed", driver->major,
                    driver->minor, CUDA_OLDEST_MAJOR);
    TRY(cuda_check(driver, driver->cuInit(0), "start CUDA", error));
    TRY(cuda_check(driver, driver->cuDeviceGetCount(&driver->count), "count the CUDA devices",
                   error));
    for (int ordinal = 0; ordinal < driver->count; ordinal++) {
        CUdevice id = 0;
        if (driver->cuDeviceGet(&id, ordinal) == CUDA_SUCCESS &&
            cuda_capability(driver, id) > driver->capability)
            driver->capability = cuda_capability(driver, id);
    }
    return STATUS_OK;
}

int cuda_attribute(const CudaDriver *driver, CUdevice id, CUdevice_attribute attribute) {
    int value = 0;
    return driver->cuDeviceGetAttribute(&value, attribute, id) == CUDA_SUCCESS ? value : 0;
}

int cuda_capability(const CudaDriver *driver, CUdevice id) {
    return 10 * cuda_attribute(driver, id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           cuda_attribute(driver, id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

int cuda_newest_release(const CudaDriver *driver) {
    return toolkit_newest_release(driver->major, driver->capability);
}
