#include "capture/sanitizer/library.h"

#include "device/cuda/compile.h"

Sanitizer sanitizer;
Record *shared;

/* The driver is only asked questions, which is safe in a callback. */
static CudaDriver driver;
// clang-format off
#define IDENTIFY_CALLS(X) \
    X(cuCtxGetDevice) X(cuFuncGetModule) X(cuKernelGetFunction) \
    X(cuStreamIsCapturing)
// clang-format on
static struct {
    IDENTIFY_CALLS(LIBRARY_POINTER)
    CUresult (*uuid)(CUuuid *uuid, CUdevice device);
} identify;
/* These two are NULL before CUDA 12.3 and 12.4. */
static CUresult (*function_name)(const char **name, CUfunction kernel);
static CUresult (*parameter_info)(CUfunction kernel, size_t index, size_t *offset, size_t *size);

Status sanitizer_check(int result, const char *doing, Error *error) {
    const char *reason = "an unknown error";
    if (result == 0)
        return STATUS_OK;
    sanitizer.sanitizerGetResultString(result, &reason);
    return FAIL(error, STATUS_FAILED, "Compute Sanitizer cannot %s (%s)", doing, reason);
}

typedef struct {
    SanitizerCallback callback;
    void **subscriber;
} Subscription;

/* A release that does not suit the driver refuses here. */
static Status subscribe(const ToolkitSearch *search, Error *error) {
    const Subscription *wanted = search->context;
    return sanitizer_check(sanitizer.sanitizerSubscribe(wanted->subscriber, wanted->callback, NULL),
                           "start", error);
}

Status sanitizer_attach(SanitizerCallback callback, void **subscriber, Error *error) {
    static const char *const questions[] = {CUDA_CALLS(LIBRARY_NAME) NULL};
    static const char *const names[] = {SANITIZER_CALLS(LIBRARY_NAME) NULL};
    static const char *const further[] = {IDENTIFY_CALLS(LIBRARY_NAME) "cuDeviceGetUuid_v2", NULL};
    int version = 0;
    TRY(library_load_apart("libcuda.so.1", questions, &driver, error));
    TRY(library_load_apart("libcuda.so.1", further, &identify, error));
    library_load_apart("libcuda.so.1", (const char *[]){"cuFuncGetParamInfo", NULL},
                       (void *)&parameter_info, &(Error){0});
    library_load_apart("libcuda.so.1", (const char *[]){"cuFuncGetName", NULL},
                       (void *)&function_name, &(Error){0});
    driver.cuDriverGetVersion(&version);
    driver.major = version / 1000;
    return toolkit_load(&(ToolkitSearch){.library = TOOLKIT_SANITIZER,
                                         .newest = driver.major,
                                         .names = names,
                                         .table = &sanitizer,
                                         .vet = subscribe,
                                         .context = &(Subscription){callback, subscriber}},
                        error);
}

/* All the process's cards are numbered, in the order in which the tracer numbers them. */
bool sanitizer_find_card(CountedCard *card) {
    CUdevice device = 0;
    char name[RECORD_NAME_SIZE] = "", whole[RECORD_NAME_SIZE];
    if (identify.cuCtxGetDevice(&device) != CUDA_SUCCESS)
        return false;
    driver.cuDeviceGetCount(&driver.count);
    for (int i = 0; i < driver.count; i++) {
        CUuuid uuid = {{(char)i}};
        identify.uuid(&uuid, i);
        uint16_t gpu = record_device(shared, RUNTIME_CUDA, hash_add(0, &uuid, sizeof uuid), "");
        card->gpu = i == device ? gpu : card->gpu;
    }
    card->capability = cuda_capability(&driver, device);
    card->units = cuda_attribute(&driver, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    driver.cuDeviceTotalMem(&card->bytes, device);
    driver.cuDeviceGetName(name, sizeof name - 1, device);
    string_format(whole, sizeof whole, "%.200s (CUDA)", name);
    card->name = record_share(shared, whole);
    return true;
}

bool sanitizer_find_stream(SanitizerStream *on) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return on->context && identify.cuStreamIsCapturing(on->stream, &status) == CUDA_SUCCESS &&
           status == CU_STREAM_CAPTURE_STATUS_NONE &&
           sanitizer.sanitizerGetStreamHandle(on->context, on->stream, &on->handle) == 0;
}

/* The runtime launches a CUkernel, which is a function in no context yet. */
void sanitizer_find_module(SanitizerLaunch *launch) {
    CUfunction function = NULL;
    if (identify.cuFuncGetModule(&launch->module, launch->function) != CUDA_SUCCESS &&
        identify.cuKernelGetFunction(&function, (CUkernel)launch->function) == CUDA_SUCCESS) {
        launch->function = function;
        identify.cuFuncGetModule(&launch->module, function);
    }
    if (!function_name || function_name(&launch->name, launch->function) != CUDA_SUCCESS)
        launch->name = NULL;
}

size_t sanitizer_parameter_size(CUfunction kernel, size_t index) {
    size_t offset = 0, size = 0;
    return parameter_info && parameter_info(kernel, index, &offset, &size) == CUDA_SUCCESS ? size
                                                                                           : 0;
}

Status sanitizer_add_patches(CUcontext context, int capability, Error *error) {
    static const Device builder = {.info.name = "NVRTC"};
    Nvrtc nvrtc;
    Text image = {0};
    driver.capability = capability;
    TRY(cuda_compiler_load(&driver, &nvrtc, error));
    Status status =
        cuda_compile(&nvrtc, &builder, capability, "patches_layout patches",
                     "-w -DWIDTH=1 -DWORDS=1 -Xptxas=--compile-as-tools-patch", &image, error);
    if (status == STATUS_OK)
        status = sanitizer_check(sanitizer.sanitizerAddPatches(image.data, context),
                                 "load its patches", error);
    text_free(&image);
    return status;
}
