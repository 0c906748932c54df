#include "capture/cuda/cards.h"

#include "device/library.h"

/* NVML comes with the driver, but its header with few installations. 0 is success. */
typedef struct {
    int (*start)(void), (*stop)(void);
    int (*card)(unsigned index, void **card);
    int (*capability)(void *card, int *major, int *minor);
} Nvml;

bool cards_capabilities(int *lowest, int *highest) {
    static const char *const names[] = {"nvmlInit_v2", "nvmlShutdown",
                                        "nvmlDeviceGetHandleByIndex_v2",
                                        "nvmlDeviceGetCudaComputeCapability", NULL};
    Nvml nvml;
    if (library_load_apart("libnvidia-ml.so.1", names, &nvml, &(Error){0}) != STATUS_OK ||
        nvml.start() != 0)
        return false;
    void *card = NULL;
    unsigned count = 0;
    for (int major = 0, minor = 0;
         nvml.card(count, &card) == 0 && nvml.capability(card, &major, &minor) == 0; count++) {
        int capability = 10 * major + minor;
        *lowest = count > 0 && *lowest < capability ? *lowest : capability;
        *highest = count > 0 && *highest > capability ? *highest : capability;
    }
    nvml.stop();
    return count > 0;
}
