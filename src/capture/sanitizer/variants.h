/* Which launches to count. Those of one kernel and grid may do other work if their arguments
 * differ, so each set of arguments, without its addresses, is a variant that is counted apart. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_VARIANTS_H
#define PERFMODEL_CAPTURE_SANITIZER_VARIANTS_H

#include "analysis/trace/counted.h"
#include "capture/sanitizer/api.h"

typedef struct {
    uint64_t key;
    uint32_t name; /* its place in the record, from its first launch on */
    uint64_t launches, counted;
    uint64_t due;   /* the launch at which it is next counted */
    bool waits;     /* for other threads, so that it must not be patched */
    bool varies;    /* its counted launches have done different work */
    double work;    /* of the last of them, in any unit */
    double seconds; /* that it took to count that one */
} LaunchVariant;

/* A hash of the arguments of the driver's call that launches a kernel; 0 if they are not known. */
uint64_t variant_hash_arguments(CUfunction kernel, void **arguments, void **extra);
/* It is never freed. NULL if memory ran out. `module` is a number that no other module has had. */
LaunchVariant *variant_find(const SanitizerLaunch *launch, uint64_t module, uint64_t arguments);
/* Whether its next launch is worth patching a module for. */
bool variant_is_due(const LaunchVariant *variant);
/* Whether so much is left of the time for counting launches again. */
bool variant_may_repeat(double seconds);
void variant_note_count(LaunchVariant *variant, const CountedWork *work, double seconds);
/* Takes time out of what counting may cost. */
void variant_spend(bool repeated, double seconds);

#endif
