#include "device/library.h"

#include <dlfcn.h>
#include <string.h>

static Status load(const char *file, int scope, const char *const *names, char *table,
                   Error *error) {
    void *library = dlopen(file, RTLD_LAZY | scope);
    if (!library)
        return FAIL(error, STATUS_NO_DEVICE, "%.300s", dlerror());
    for (void *address; *names; names++, table += sizeof address) {
        if (!(address = dlsym(scope == RTLD_GLOBAL ? RTLD_DEFAULT : library, *names)))
            return FAIL(error, STATUS_NO_DEVICE, "%.300s lacks %s", file, *names);
        memcpy(table, &address, sizeof address);
    }
    return STATUS_OK;
}

Status library_load(const char *file, const char *const *names, void *table, Error *error) {
    return load(file, RTLD_GLOBAL, names, table, error);
}

Status library_load_apart(const char *file, const char *const *names, void *table, Error *error) {
    return load(file, RTLD_LOCAL, names, table, error);
}
