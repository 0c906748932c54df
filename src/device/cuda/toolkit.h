/* Finds a library of the CUDA toolkit, of a release that suits, wherever it was installed. */
#ifndef PERFMODEL_DEVICE_CUDA_TOOLKIT_H
#define PERFMODEL_DEVICE_CUDA_TOOLKIT_H

#include "device/library.h"

enum { CUDA_OLDEST_MAJOR = 12 };

typedef enum {
    TOOLKIT_NVRTC,
    TOOLKIT_CUBLAS,
    TOOLKIT_CUSPARSE,
    TOOLKIT_CUFFT,
    TOOLKIT_CUPTI,
    TOOLKIT_SANITIZER
} ToolkitLibrary;

typedef struct ToolkitSearch {
    ToolkitLibrary library;
    int newest, oldest;       /* the releases of CUDA that will do; 0 for CUDA_OLDEST_MAJOR */
    const char *beside;       /* a file whose installation is searched first, or NULL */
    const char *const *names; /* with `table`, as for library_load */
    void *table;
    /* If not NULL, it may refuse the library that is now in the table, and the search goes on. */
    Status (*vet)(const struct ToolkitSearch *search, Error *error);
    void *context;
} ToolkitSearch;

/* Loads the newest release that there is. Fails with STATUS_NO_DEVICE, with why the first one found
 * would not do, and with the packages that would. */
Status toolkit_load(const ToolkitSearch *search, Error *error);

/* The newest release, up to `major`, that runs on a card of this capability (90 for 9.0). */
int toolkit_newest_release(int major, int capability);

#endif
