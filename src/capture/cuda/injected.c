#include "capture/cuda/injected.h"

#include "capture/cuda/watch.h"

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

int driver_version(void) {
    __typeof__(cuDriverGetVersion) *get_version = NULL;
    int version = 0;
    driver_function("cuDriverGetVersion", (void *)&get_version);
    return get_version && get_version(&version) == CUDA_SUCCESS ? version : 0;
}

void tell_missed(const char *what, const char *cause) {
    snprintf(shared->cuda_fault, sizeof shared->cuda_fault, "%s: %.900s", what, cause);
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
    RecordCensus *census = &shared->census[RUNTIME_CUDA];
    census->loads++;
    census->processes++;
    start();
    census->start_time += record_clock() - began;
    return 1;
}

int tracer_start(WatchLevel watch) {
    static Record unread;
    if (!shared) {
        shared = &unread;
        start();
    }
    if (!*unread.cuda_fault)
        watch_fix(watch);
    return !*unread.cuda_fault;
}
