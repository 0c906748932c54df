/* Chooses a CUPTI. One that is newer than the driver refuses to start, a new one lacks old cards,
 * and one that is older than the program's runtime misses its newer calls. */
#include "capture/cuda/injected.h"

#include "base/file.h"
#include "capture/cuda/cards.h"
#include "device/cuda/toolkit.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* A library that the program has loaded. */
typedef struct {
    const char *prefix; /* of its file's name, up to the release */
    char file[PATH_SIZE];
    int major; /* 0 if there is none */
} Loaded;

static int match_loaded(struct dl_phdr_info *object, size_t size, void *context) {
    Loaded *loaded = context;
    const char *slash = strrchr(object->dlpi_name, '/');
    (void)size;
    if (!slash || !string_starts_with(slash + 1, loaded->prefix))
        return 0;
    int major = (int)strtol(slash + 1 + strlen(loaded->prefix), NULL, 10);
    if (major >= CUDA_OLDEST_MAJOR && major > loaded->major) {
        loaded->major = major;
        string_copy(loaded->file, sizeof loaded->file, object->dlpi_name);
    }
    return 0;
}

static Loaded find_loaded(const char *prefix) {
    Loaded loaded = {.prefix = prefix};
    dl_iterate_phdr(match_loaded, &loaded);
    return loaded;
}

static Status refuse(CUptiResult result, Error *error) {
    const char *reason = "an unknown error";
    cupti.cuptiGetResultString(result, &reason);
    return FAIL(error, STATUS_FAILED, "CUPTI refused with %s%s", reason,
                result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                    ? "; is another profiler attached?"
                    : "");
}

/* Where another profiler is attached, another release would do no better. */
static Status subscribe(const ToolkitSearch *search, Error *error) {
    CUptiResult result = *(CUptiResult *)search->context = calls_start();
    return result == CUPTI_ERROR_NOT_INITIALIZED || result == CUPTI_ERROR_INVALID_DEVICE
               ? refuse(result, error)
               : STATUS_OK;
}

static Status load(CUptiResult *subscribed, Error *error) {
    static const char *const names[] = {CUPTI_CALLS(LIBRARY_NAME) NULL};
    /* A process can use only one CUPTI. */
    Loaded own = find_loaded("libcupti.so.");
    if (own.major > 0) {
        TRY(library_load_apart(own.file, names, &cupti, error));
        *subscribed = calls_start();
        return STATUS_OK;
    }
    int newest = driver_version() / 1000;
    if (newest < CUDA_OLDEST_MAJOR)
        return FAIL(error, STATUS_NO_DEVICE, "NVIDIA's driver is older than CUDA %d",
                    CUDA_OLDEST_MAJOR);
    ToolkitSearch search = {.library = TOOLKIT_CUPTI,
                            .newest = newest,
                            .names = names,
                            .table = &cupti,
                            .vet = subscribe,
                            .context = subscribed};
    /* The runtime's own release comes first, since the program may yet load that CUPTI itself. */
    Loaded runtime = find_loaded("libcudart.so.");
    int lowest = 0, highest = 0;
    if (runtime.major > 0 && runtime.major <= newest) {
        search.beside = runtime.file;
        search.newest = search.oldest = runtime.major;
    } else if (newest > CUDA_OLDEST_MAJOR && cards_capabilities(&lowest, &highest)) {
        search.newest = toolkit_newest_release(newest, lowest);
        newest = toolkit_newest_release(newest, highest);
    }
    Status status = toolkit_load(&search, error);
    search.oldest = search.newest + 1;
    search.newest = newest;
    return status == STATUS_OK ? status : toolkit_load(&search, &(Error){0});
}

Status cupti_attach(Error *error) {
    CUptiResult result = CUPTI_SUCCESS;
    TRY(load(&result, error));
    Dl_info library;
    if (dladdr((void *)cupti.cuptiSubscribe, &library))
        shared->cupti = record_share(shared, library.dli_fname);
    if (result == CUPTI_SUCCESS)
        result = activity_start();
    return result == CUPTI_SUCCESS ? STATUS_OK : refuse(result, error);
}
