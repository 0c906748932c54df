/* The sizes of kernels' parameters, from their machine code. Drivers before CUDA 12.4 have no call
 * that gives them. All of this is safe in any thread. */
#ifndef PERFMODEL_CAPTURE_CUDA_CUBIN_H
#define PERFMODEL_CAPTURE_CUDA_CUBIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint16_t *sizes; /* in bytes; never freed */
    size_t count;
} Signature;

/* Notes the kernels of a module's image. What is not a cubin is ignored. */
void cubin_add(const char *image, size_t size);
/* False if no module has a kernel of this mangled name, or two give it different parameters. */
bool cubin_find(const char *name, Signature *signature);

#endif
