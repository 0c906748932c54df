/* What the back ends that compile kernels at run time have in common. */
#ifndef PERFMODEL_DEVICE_PROGRAM_H
#define PERFMODEL_DEVICE_PROGRAM_H

#include "base/text.h"
#include "device/device.h"

/* Appends files of kernels/, named as in a Program. */
Status program_source(const char *files, Text *source, Error *error);
/* Fails with the first error in a compiler's log, which it cuts into lines. */
Status program_refuse(const Device *device, const char *files, char *log, Error *error);

/* Sets *built to the back end's own kind of program. `options` are separated by spaces. */
typedef Status (*ProgramBuilder)(Device *device, const char *files, const char *options,
                                 void **built, Error *error);

typedef struct {
    char key[384]; /* its files and options */
    void *built;
} BuiltProgram;

/* Starts as {0}. Its owner releases each program, and frees the array. */
typedef struct {
    BuiltProgram *programs;
    size_t count, capacity;
} ProgramCache;

/* Builds a program only the first time that it is wanted with the device's present shapes.
 * OpenMP's threads may build different programs at once. */
Status program_find(ProgramCache *cache, Device *device, const Program *program,
                    ProgramBuilder build, void **built, Error *error);

/* KernelArguments, as a kernel takes them below double precision. */
typedef struct {
    uint64_t n, stride, entries, extra;
    float alpha, beta;
} NarrowArguments;

NarrowArguments program_narrow_arguments(const KernelArguments *wide);

#endif
