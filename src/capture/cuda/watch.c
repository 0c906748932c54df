#include "capture/cuda/watch.h"

#include "capture/cuda/injected.h"

#include <pthread.h>

/* The analysis keeps the work of each signature, and a graph's may be large. */
enum { SIGNATURES = 1 << 15, MOST_PROBES = 16, MOST_GRAPHS = 256, SPOILED = 1 << 14 };
/* A quiet stretch is as long as a part of all calls so far, and so comes to hold several steps of
 * any length. The recorded stretch before it is longer. */
enum { PART_OF_ALL = 5, LEAST_QUIET = 48, MOST_QUIET = 1 << 14, RECORDED_PER_QUIET = 2 };
/* The first of these calls has no signature, and the last may be spoiled. */
enum { KNOWN_AFTER = 3 };
/* Calls that are further apart than this lose next to nothing to their records. */
enum { SLOW_CALL_NANOSECONDS = 500000 };

typedef struct {
    uint64_t key;
    uint64_t recorded, last_id; /* such calls, and the latest */
} SeenCall;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    SeenCall seen[SIGNATURES];
    _Atomic WatchLevel present;
    bool fixed;
    int captures, open_calls;
    SeenCall *graphs[MOST_GRAPHS];
    size_t graph_count;
    Counter spoiled[SPOILED]; /* ids, each in the place of its hash */
    uint64_t calls, stretch_calls, stretch_start;
} state;

static SeenCall *find_seen(uint64_t key) {
    for (uint64_t probe = 0; key != 0 && probe < MOST_PROBES; probe++) {
        SeenCall *seen = &state.seen[(key + probe) % SIGNATURES];
        if (seen->key == 0)
            seen->key = key;
        if (seen->key == key)
            return seen;
    }
    return NULL;
}

static Counter *spoiled_place(uint64_t id) {
    return &state.spoiled[hash_words(0, &id, 1) % SPOILED];
}

bool watch_spoiled(uint64_t id) {
    return *spoiled_place(id) == id;
}

static void switch_to(WatchLevel watch) {
    for (size_t i = 0; i < state.graph_count && watch == WATCH_QUIET; i++)
        *spoiled_place(state.graphs[i]->last_id) = state.graphs[i]->last_id;
    if (watch != state.present)
        activity_switch(watch != WATCH_QUIET);
    state.present = watch;
    state.stretch_calls = 0;
    state.stretch_start = record_clock();
}

/* A call in another thread must not lose its record, so none may be open. */
static void take_turns(bool known) {
    uint64_t length = state.calls / PART_OF_ALL;
    length = length < LEAST_QUIET ? LEAST_QUIET : length > MOST_QUIET ? MOST_QUIET : length;
    if (state.present == WATCH_QUIET && (!known || state.stretch_calls >= length)) {
        switch_to(WATCH_RECORDED);
    } else if (state.present == WATCH_RECORDED && known && state.open_calls == 0 &&
               state.stretch_calls >= RECORDED_PER_QUIET * length) {
        uint64_t interval = (record_clock() - state.stretch_start) / state.stretch_calls;
        switch_to(interval < SLOW_CALL_NANOSECONDS ? WATCH_QUIET : WATCH_RECORDED);
    }
}

/* One kernel and grid may do different work at two places in a step, which the call before tells
 * apart. A signature is passed on from its second call, since most that come once never return. */
void watch_enter(RecordEvent *event) {
    static _Thread_local uint64_t before;
    uint64_t key = event->address ? hash_words(before, &event->address, 1) : 0;
    before = event->address;
    pthread_mutex_lock(&lock);
    SeenCall *seen = state.captures == 0 ? find_seen(key) : NULL;
    if (seen && seen->recorded == 1 && event->kind == EVENT_GRAPH) {
        if (state.graph_count < MOST_GRAPHS)
            state.graphs[state.graph_count++] = seen;
        else
            seen = NULL;
    }
    if (!state.fixed)
        take_turns(seen && seen->recorded >= KNOWN_AFTER);
    event->address = seen && seen->recorded >= 1 ? key : 0;
    event->watch = (uint8_t)state.present;
    if (seen && state.present == WATCH_RECORDED) {
        seen->recorded++;
        seen->last_id = event->id;
    }
    state.calls++;
    state.stretch_calls++;
    state.open_calls++;
    pthread_mutex_unlock(&lock);
}

void watch_leave(void) {
    pthread_mutex_lock(&lock);
    state.open_calls--;
    pthread_mutex_unlock(&lock);
}

WatchLevel watch_present(void) {
    return state.present;
}

void watch_capture(int change) {
    pthread_mutex_lock(&lock);
    state.captures += state.captures + change >= 0 ? change : 0;
    pthread_mutex_unlock(&lock);
}

void watch_fix(WatchLevel watch) {
    state.fixed = true;
    switch_to(watch);
}
