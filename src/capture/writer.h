/* The traced program's end of the shared record. Everything here is safe in any thread. */
#ifndef PERFMODEL_CAPTURE_WRITER_H
#define PERFMODEL_CAPTURE_WRITER_H

#include "capture/record.h"

#include <stddef.h>

/* Maps the record that the environment names. NULL if there is none of this release's layout. */
Record *record_map(void);
/* Whether the place holds the key, which it is given if it was free. */
static inline bool claim(Counter *place, uint64_t key) {
    uint64_t present = *place;
    return (present == 0 && atomic_compare_exchange_strong(place, &present, key)) || present == key;
}
/* A new id for a call. */
static inline uint64_t record_next_id(Record *record) {
    return atomic_fetch_add_explicit(&record->last_id, 1, memory_order_relaxed) + 1;
}
/* Adds an event to the ring, and waits for room if it must. If perfmodel has stopped reading, the
 * event is dropped. */
void record_put(Record *record, RecordEvent event);
/* Tells of each known count of the launch with that id. */
void record_put_counts(Record *record, Runtime runtime, uint64_t id, const CountedWork *work);
/* Says why work is not counted, in a phrase that includes the fix. The first cause stays. */
void record_uncounted(Record *record, const char *cause);
/* Copies a string to the record unless it is there, and returns its place; 0 if there is no room.
 */
uint32_t record_share(Record *record, const char *string);
/* The number of the device that has this key in every process. */
uint16_t record_device(Record *record, Runtime runtime, uint64_t key, const char *driver);
/* Adds bytes to a hash, which is never 0. */
uint64_t hash_add(uint64_t hash, const void *bytes, size_t size);
/* The same for whole words, and faster. */
static inline uint64_t hash_words(uint64_t hash, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash + words[i] + 1) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash ? hash : 1;
}

#endif
