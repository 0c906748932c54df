#include "analysis/trace/recall.h"

#include <search.h>
#include <stdlib.h>

typedef struct {
    uint64_t key[3];
    TraceCommand work;
} Recalled;

static int by_key(const void *left, const void *right) {
    return memcmp(left, right, sizeof((Recalled){0}).key);
}

static TraceCommand *find(const Recall *recall, const TraceCommand *call, size_t place) {
    const uint64_t key[] = {call->identity, call->process, place};
    Recalled *const *found = tfind(key, &recall->tree, by_key);
    return found ? &(*found)->work : NULL;
}

const TraceCommand *recall_find(const Recall *recall, const TraceCommand *call, size_t place) {
    return find(recall, call, place);
}

Status recall_keep(Recall *recall, const TraceCommand *call, size_t place, const TraceCommand *work,
                   Error *error) {
    TraceCommand *earlier = find(recall, call, place);
    if (earlier)
        *earlier = *work;
    if (earlier || call->identity == 0)
        return STATUS_OK;
    Recalled *kept = malloc(sizeof *kept);
    if (kept)
        *kept = (Recalled){{call->identity, call->process, place}, *work};
    if (kept && tsearch(kept, &recall->tree, by_key))
        return STATUS_OK; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
    free(kept);
    return FAIL_MEMORY(error);
}

void recall_free(Recall *recall) {
    tdestroy(recall->tree, free);
    recall->tree = NULL;
}
