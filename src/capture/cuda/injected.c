#include "capture/cuda/injected.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

Cupti cupti;
Record *shared;

void driver_function(const char *name, void *function) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *address = driver ? dlsym(driver, name) : NULL;
    memcpy(function, &address, sizeof address);
}

uint64_t string_share(const char *string, const char *suffix) {
    size_t size = strlen(string) + strlen(suffix) + 1;
    uint64_t at = atomic_fetch_add(&shared->cuda.strings_used, size);
    if (at > RECORD_STRINGS || size > RECORD_STRINGS - at)
        return 0;
    snprintf(shared->cuda.strings + at, size, "%s%s", string, suffix);
    return record_place(shared, shared->cuda.strings + at);
}

int driver_version(void) {
    __typeof__(cuDriverGetVersion) *get_version = NULL;
    int version = 0;
    driver_function("cuDriverGetVersion", (void *)&get_version);
    return get_version && get_version(&version) == CUDA_SUCCESS ? version : 0;
}

void tell_missed(const char *what, const char *cause) {
    snprintf(shared->cuda.fault, sizeof shared->cuda.fault, "%s: %.900s", what, cause);
}

static void start(void) {
    Error cause;
    if (cupti_attach(&cause) != STATUS_OK)
        tell_missed("its use of CUDA", cause.message);
}

int InitializeInjection(void) {
    uint64_t began = record_clock();
    if (shared || !(shared = record_map()))
        return 1;
    shared->cuda.processes++;
    start();
    shared->cuda.start_time += record_clock() - began;
    return 1;
}

int tracer_start(void) {
    static Record unread;
    shared = &unread;
    start();
    return !*unread.cuda.fault;
}
