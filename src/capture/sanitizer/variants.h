/* Which launches to count. Those of one kernel and grid may do other work if their arguments
 * differ, so each set of arguments, without its addresses, is a variant that is counted apart. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_VARIANTS_H
#define PERFMODEL_CAPTURE_SANITIZER_VARIANTS_H

#include "analysis/trace/counted.h"
#include "capture/sanitizer/api.h"

typedef struct {
    uint64_t key;
    uint32_t name; /* its place in the record */
    uint64_t launches, counted;
    uint64_t due;   /* the launch at which it is next counted */
    bool varies;    /* its counted launches have done different work */
    double work;    /* of the last of them, in any unit */
    double seconds; /* that it took to count that one */
} LaunchVariant;

/* A hash of the arguments of the driver's call that launches a kernel; 0 if they are not known. */
uint64_t variant_hash_arguments(const char *kernel, void **arguments, void **extra);
/* Adds a launch to its variant, which is never freed. NULL if memory ran out. `module` is a number
 * that no other module has had. */
LaunchVariant *variant_add_launch(const SanitizerLaunch *launch, uint64_t module,
                                  uint64_t arguments);
/* Whether its latest launch is worth patching a module for. */
bool variant_is_due(const LaunchVariant *variant);
void variant_note_count(LaunchVariant *variant, const CountedWork *work, double seconds);
/* Takes time out of what counting may cost. */
void variant_spend(bool repeated, double seconds);

#endif
