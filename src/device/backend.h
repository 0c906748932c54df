/* What a kind of device must provide. Only src/device/ includes this. */
#ifndef PERFMODEL_DEVICE_BACKEND_H
#define PERFMODEL_DEVICE_BACKEND_H

#include "device/device.h"

struct Backend {
    Status (*open)(Device *device, Error *error);
    void (*close)(Device *device);
    /* Gives pinned host memory too, if `pinned` is not NULL. */
    Status (*allocate)(Device *device, size_t bytes, void **buffer, void **pinned, Error *error);
    /* In the host's memory, where kernels write it directly. NULL on the host. */
    Status (*allocate_near)(Device *device, size_t bytes, void **buffer, Error *error);
    void (*release)(Device *device, void *buffer);
    Status (*write)(const Buffer *buffer, size_t offset, size_t bytes, const void *source,
                    Error *error);
    Status (*read)(const Buffer *buffer, size_t offset, size_t bytes, void *target, Error *error);
    Status (*create_kernel)(Device *device, const Program *program, const char *name,
                            const Buffer *const *buffers, void **kernel, Error *error);
    void (*release_kernel)(void *kernel);
    Status (*launch)(const Kernel *kernel, Error *error);
    Status (*wait)(Device *device, Error *error);
    /* NULL where there are no graphs. */
    Status (*create_graph)(Device *device, GraphBody body, void *context, void **graph,
                           Error *error);
    void (*release_graph)(Device *device, void *graph);
    Status (*launch_graph)(const Graph *graph, Error *error);
};

/* Adds the OpenCL devices, leaving room for the two host ones, and sets the list's advice. */
void opencl_list(DeviceList *list);
/* Adds the CUDA devices, or fails with what is missing. */
Status cuda_list(DeviceList *list, Error *error);

/* What follows `key` in the first line of a system's file that starts so, trimmed; otherwise "". */
enum { HOST_LINE_SIZE = 1024 };
const char *host_setting(const char *path, const char *key, char line[HOST_LINE_SIZE]);
/* The host's memory in bytes, and how much of it this process could take now. */
double host_memory(void);
double host_free_memory(void);
/* The bytes in all of its last-level caches, as far as the system says; otherwise 0. */
double host_cache(void);

#endif
