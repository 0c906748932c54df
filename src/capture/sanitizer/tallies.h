/* A context's memory for counting, and the launches that are adding to it. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_TALLIES_H
#define PERFMODEL_CAPTURE_SANITIZER_TALLIES_H

#include "base/error.h"
#include "capture/sanitizer/sass.h"
#include "capture/sanitizer/variants.h"

typedef struct {
    uint64_t id; /* of its event */
    LaunchVariant *variant;
    SassCode code;
    double threads;
    size_t offset; /* of its stripes */
} TalliedLaunch;

/* Starts as {0}. */
typedef struct {
    char *memory; /* the chunks' keys, the chunks, and then the launches' tallies */
    size_t chunk_count, used;
    TalliedLaunch *launches;
    size_t count, capacity;
} TallyStore;

/* `stream` is idle, here and in tallies_collect. */
Status tallies_start(TallyStore *store, CUcontext context, size_t card_bytes, void *stream,
                     Error *error);
/* Adds a tally if there is room. Returns what the launch's patches are to be given, or NULL. */
void *tallies_add(TallyStore *store, const SanitizerLaunch *launch, TalliedLaunch tallied,
                  bool in_graph);
/* Tells of the counts of all the launches, which have ended and took `seconds`, and forgets them.
 */
Status tallies_collect(TallyStore *store, void *stream, int units, double seconds, Error *error);

#endif
