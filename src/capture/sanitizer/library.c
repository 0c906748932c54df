#include "capture/sanitizer/library.h"

#include "device/cuda/compile.h"

Sanitizer sanitizer;
Record *shared;

/* The driver is only asked about its cards, which is safe in a callback. */
static CudaDriver driver;
static struct {
    CUresult (*current_device)(CUdevice *device);
    CUresult (*uuid)(CUuuid *uuid, CUdevice device);
} identify;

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
    int version = 0;
    TRY(library_load_apart("libcuda.so.1", questions, &driver, error));
    TRY(library_load_apart("libcuda.so.1",
                           (const char *[]){"cuCtxGetDevice", "cuDeviceGetUuid_v2", NULL},
                           &identify, error));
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
    if (identify.current_device(&device) != CUDA_SUCCESS)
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

Status sanitizer_add_patches(CUcontext context, int capability, Error *error) {
    static const Device builder = {.info.name = "NVRTC"};
    Nvrtc nvrtc;
    Text image = {0};
    driver.capability = capability;
    TRY(cuda_compiler_load(&driver, &nvrtc, error));
    Status status =
        cuda_compile(&nvrtc, &builder, capability, "tally patches",
                     "-w -DWIDTH=1 -DWORDS=1 -Xptxas=--compile-as-tools-patch", &image, error);
    if (status == STATUS_OK)
        status = sanitizer_check(sanitizer.sanitizerAddPatches(image.data, context),
                                 "load its patches", error);
    text_free(&image);
    return status;
}
