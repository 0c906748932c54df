#include "capture/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reader that takes nothing for ten seconds is gone. */
enum { NAP_NANOSECONDS = 200000, MOST_NAPS = 50000, MOST_PROBES = 64 };

static _Thread_local uint32_t process, thread;

static void become_child(void) {
    thread = 0;
}

Record *record_map(void) {
    const char *path = getenv(RECORD_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    struct stat status;
    Record *shared = MAP_FAILED;
    if (fstat(file, &status) == 0 && status.st_size == sizeof *shared)
        shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return shared != MAP_FAILED && shared->size == sizeof *shared ? shared : NULL;
}

static bool await_room(Record *record, uint64_t ticket) {
    int saved = errno;
    for (int naps = 0; record->reading && ticket - record->taken >= RECORD_EVENTS; naps++) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        if (naps == MOST_NAPS)
            record->reading = false;
    }
    errno = saved;
    return record->reading;
}

void record_put(Record *record, RecordEvent event) {
    static atomic_flag touched = ATOMIC_FLAG_INIT;
    if (thread == 0) {
        thread = (uint32_t)gettid();
        process = (uint32_t)getpid();
        if (!atomic_flag_test_and_set(&touched)) {
            pthread_atfork(NULL, NULL, become_child);
            /* The ring's page faults are not to fall in the program's loop. */
            for (size_t i = 0; i < RECORD_EVENTS; i += 16)
                atomic_fetch_or(&record->ring[i].filled, 0);
        }
    }
    uint64_t ticket = atomic_fetch_add_explicit(&record->tickets, 1, memory_order_relaxed);
    if (!await_room(record, ticket))
        return;
    event.process = process;
    event.thread = thread;
    record->ring[ticket % RECORD_EVENTS].event = event;
    atomic_store_explicit(&record->ring[ticket % RECORD_EVENTS].filled, ticket + 1,
                          memory_order_release);
}

void record_put_counts(Record *record, Runtime runtime, uint64_t id, const CountedWork *work) {
    for (Counted counted = 0; counted < COUNTED_COUNT; counted++) {
        double value = work->values[counted] * (counted_is_time(counted) ? 1e9 : 1) + 0.5;
        if (value >= 0 && value < 0x1p63)
            record_put(record,
                       (RecordEvent){(uint8_t)runtime, EVENT_COUNTED, .id = id, .address = counted,
                                     .items = work->source, .bytes = (uint64_t)value});
    }
}

void record_uncounted(Record *record, const char *cause) {
    if (!*record->uncounted)
        snprintf(record->uncounted, sizeof record->uncounted, "%s", cause);
}

uint64_t hash_add(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = hash_words(hash, &(uint64_t){((const unsigned char *)bytes)[i]}, 1);
    return hash ? hash : 1;
}

uint32_t record_share(Record *record, const char *string) {
    size_t size = strlen(string) + 1;
    uint64_t key = hash_add(0, string, size), at = key % RECORD_NAMES;
    for (int probe = 1; probe < MOST_PROBES && !claim(&record->names[at].key, key); probe++)
        at = (at + 1) % RECORD_NAMES;
    bool listed = record->names[at].key == key;
    if (listed && record->names[at].place != 0)
        return (uint32_t)record->names[at].place;
    uint64_t used = atomic_fetch_add(&record->strings_used, size);
    if (used > RECORD_STRINGS || size > RECORD_STRINGS - used)
        return 0;
    memcpy(record->strings + used, string, size);
    uint64_t place = offsetof(Record, strings) + used;
    if (listed)
        record->names[at].place = place;
    return (uint32_t)place;
}

uint16_t record_device(Record *record, Runtime runtime, uint64_t key, const char *driver) {
    RecordCensus *census = &record->census[runtime];
    uint16_t at = 0;
    while (at + 1 < RECORD_DEVICES && !claim(&census->devices[at], key))
        at++;
    census->drivers[at] = record_share(record, driver);
    return at;
}
