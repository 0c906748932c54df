/* A cubin is an ELF file with a section of attributes for each kernel. `cuobjdump -elf` prints
 * them, under the names used here. */
#include "capture/cuda/cubin.h"

#include "capture/cuda/sections.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define SECTION_PREFIX ".nv.info."

enum { EIFMT_SVAL = 4, EIATTR_KPARAM_INFO = 0x17, EIATTR_KPARAM_INFO_V2 = 0x45 };
enum { MOST_PARAMETERS = 4096 };

typedef struct {
    uint8_t format, kind;
    uint16_t length; /* of what follows, in the format EIFMT_SVAL; otherwise the value itself */
} Attribute;

typedef struct {
    uint32_t index;
    uint16_t ordinal, offset;
    uint32_t size; /* in the top 14 bits, or in the low 16 of the second version */
} ParameterInfo;

typedef struct {
    const char *name;
    bool ambiguous;
    size_t count;
    uint16_t sizes[];
} KnownKernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kernels; /* a tree of KnownKernel */

static int by_name(const void *left, const void *right) {
    return strcmp(((const KnownKernel *)left)->name, ((const KnownKernel *)right)->name);
}

static void add_kernel(const char *name, const uint16_t *sizes, size_t count) {
    size_t bytes = count * sizeof *sizes, name_size = strlen(name) + 1;
    KnownKernel *kernel = malloc(sizeof *kernel + bytes + name_size);
    if (!kernel)
        return;
    *kernel = (KnownKernel){.name = (char *)kernel->sizes + bytes, .count = count};
    memcpy(kernel->sizes, sizes, bytes);
    memcpy((char *)kernel->sizes + bytes, name, name_size);
    pthread_mutex_lock(&lock);
    KnownKernel **known = tsearch(kernel, &kernels, by_name);
    if (known && ((*known)->count != count || memcmp((*known)->sizes, sizes, bytes) != 0))
        (*known)->ambiguous = true;
    if (!known || *known != kernel)
        free(kernel);
    pthread_mutex_unlock(&lock);
}

/* False if `length` bytes at `offset` are not all within `size`. */
static bool copy_part(void *target, size_t length, const char *bytes, size_t size, size_t offset) {
    if (offset > size || length > size - offset)
        return false;
    memcpy(target, bytes + offset, length);
    return true;
}

static void read_attributes(const char *name, const char *bytes, size_t size) {
    uint16_t sizes[MOST_PARAMETERS] = {0};
    size_t count = 0;
    Attribute attribute;
    ParameterInfo info;
    for (size_t at = 0; copy_part(&attribute, sizeof attribute, bytes, size, at);
         at += attribute.format == EIFMT_SVAL ? attribute.length : 0) {
        at += sizeof attribute;
        if (attribute.kind != EIATTR_KPARAM_INFO && attribute.kind != EIATTR_KPARAM_INFO_V2)
            continue;
        if (!copy_part(&info, sizeof info, bytes, size, at) || info.ordinal >= MOST_PARAMETERS)
            return;
        sizes[info.ordinal] =
            (uint16_t)(attribute.kind == EIATTR_KPARAM_INFO ? info.size >> 18 : info.size);
        count = info.ordinal < count ? count : info.ordinal + 1U;
    }
    add_kernel(name, sizes, count);
}

void cubin_add(const char *image, size_t size) {
    for (CubinSection section = {0}; sections_next(image, size, SECTION_PREFIX, &section);)
        read_attributes(section.name, section.bytes, section.size);
}

bool cubin_find(const char *name, Signature *signature) {
    pthread_mutex_lock(&lock);
    KnownKernel **known = tfind(&(KnownKernel){.name = name}, &kernels, by_name);
    bool found = known && !(*known)->ambiguous;
    if (found)
        *signature = (Signature){(*known)->sizes, (*known)->count};
    pthread_mutex_unlock(&lock);
    return found;
}
