/* The libraries that counting by code needs, and the record that it writes to. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_LIBRARY_H
#define PERFMODEL_CAPTURE_SANITIZER_LIBRARY_H

#include "capture/sanitizer/api.h"
#include "capture/writer.h"
#include "device/library.h"

typedef struct {
    SANITIZER_CALLS(LIBRARY_POINTER)
} Sanitizer;

typedef struct {
    int capability, units;
    size_t bytes;
    uint32_t name; /* its place in the record */
    uint16_t gpu;  /* its number there */
} CountedCard;

extern Sanitizer sanitizer;
extern Record *shared;

/* Fills the tables, and subscribes with no callback enabled. */
Status sanitizer_attach(SanitizerCallback callback, void **subscriber, Error *error);
/* Fails with what was being done and the Sanitizer's reason, unless the result is 0. */
Status sanitizer_check(int result, const char *doing, Error *error);
/* That of the thread's context. False if there is none. */
bool sanitizer_find_card(CountedCard *card);
/* Fills in a stream's handle. False if work that is given to it will not run, as in a capture. */
bool sanitizer_find_stream(SanitizerStream *on);
/* Fills in the module of a launch's function, which the driver may load for that; and its name, if
 * the driver tells. */
void sanitizer_find_module(SanitizerLaunch *launch);
/* In bytes; 0 after the last, and with a driver from before CUDA 12.4. */
size_t sanitizer_parameter_size(CUfunction kernel, size_t index);
/* Compiles kernels/patches.cuh for a card, and loads it in a context. */
Status sanitizer_add_patches(CUcontext context, int capability, Error *error);

#endif
