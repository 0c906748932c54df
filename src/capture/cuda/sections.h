/* The sections of a cubin, which is an ELF file. */
#ifndef PERFMODEL_CAPTURE_CUDA_SECTIONS_H
#define PERFMODEL_CAPTURE_CUDA_SECTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Its name and bytes lie in the image. */
typedef struct {
    const char *name; /* after the prefix */
    const char *bytes;
    size_t size;
    size_t next; /* the index at which the search goes on */
} CubinSection;

/* Moves a section, which starts as zeros, to the next whose name has this prefix. False after the
 * last, and for an image that is no cubin. A section that reaches beyond the image is left out. */
bool sections_next(const char *image, size_t size, const char *prefix, CubinSection *found);

#endif
