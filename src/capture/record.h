/* The file of fixed size that every traced process maps and adds to. It needs no lock and no
 * flush, so a process may die at any point. It starts as zeros; times are in nanoseconds. */
#ifndef PERFMODEL_CAPTURE_RECORD_H
#define PERFMODEL_CAPTURE_RECORD_H

#include "analysis/trace/event.h"

#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

/* The environment variable that holds the file's path. */
#define RECORD_VARIABLE "PERFMODEL_TRACE_RECORD"

enum { RECORD_NAME_SIZE = 256, RECORD_FAULT_SIZE = 1024, RECORD_DEVICES = 32, RECORD_SLOTS = 4096 };
enum { RECORD_EVENTS = 1 << 15, RECORD_STRINGS = 1 << 21 };

typedef _Atomic uint64_t Counter;

typedef struct {
    Counter key; /* 0 while free; whoever sets it fills in the names */
    char name[RECORD_NAME_SIZE], driver[RECORD_NAME_SIZE];
} RecordDevice;

/* One kernel on one device, at work sizes within a factor of two of each other. Sampling each
 * range apart keeps a rare large launch from hiding among many small ones. */
typedef struct {
    Counter key;     /* as for a device */
    uint64_t kernel; /* a hash of the whole name and the device */
    uint64_t device; /* RECORD_DEVICES if unknown */
    char name[RECORD_NAME_SIZE];
    Counter launches, items, group_size;
    Counter untimed, interval; /* launches since the last sample, and between samples */
    /* A sample stands for the launches since the one before: that number is its weight. */
    Counter samples, weight, weighted_time, weighted_bytes, shortest;
    Counter waited;  /* launches that were waited for singly */
    Counter chained; /* those after which the next command was again a launch */
    /* Of the chained: time in the launch and its wait, the rest of the time to the next launch,
     * and the part of that rest which went on creating and releasing objects. */
    Counter chained_time, gap_time, gap_setup_time;
    Counter fusable; /* launches queued straight after another of the same work size */
} RecordSlot;

typedef enum { RUNTIME_OPENCL, RUNTIME_CUDA, RUNTIME_COUNT } Runtime;

/* An Event, in which any bits are some value. Its strings are places in the record, or 0. */
typedef struct {
    uint32_t runtime, kind, direction, blocking;
    uint64_t id, thread, address, start, end, items, group_size, bytes, name, device;
} RecordEvent;

typedef struct {
    Counter processes, start_time, failed_calls;
    char driver[RECORD_NAME_SIZE];
    char fault[RECORD_FAULT_SIZE]; /* what was missed, and why */
    uint64_t cupti;                /* the place of its file's path */
    Counter strings_used;
    char strings[RECORD_STRINGS];
} RecordCuda;

typedef struct {
    uint64_t size; /* of this type, so that an interposer of another release keeps out */
    Counter totals[TOTAL_COUNT];
    Counter first_launch, last_join; /* on record_clock */
    RecordDevice devices[RECORD_DEVICES];
    RecordSlot slots[RECORD_SLOTS + 1]; /* the last takes the kernels that find no room */
    RecordCuda cuda;
    /* Events pass through a ring, which perfmodel empties. A writer draws a ticket, waits until
     * that place has been taken, and marks it filled with one more than the ticket. */
    Counter last_id, tickets;
    struct {
        Counter filled;
        RecordEvent event;
    } ring[RECORD_EVENTS];
    Counter taken;
    atomic_uint reading;
} Record;

/* Where threads outnumber a processor's cores, the system may pause a kernel for a time slice. That
 * is no work, and its weight would multiply it, so there a sample far above the shortest is
 * dropped.
 */
static inline void slot_add_sample(RecordSlot *slot, uint64_t weight, uint64_t time, uint64_t bytes,
                                   bool crowded) {
    enum { PAUSED_FACTOR = 16 };
    uint64_t shortest = slot->shortest;
    if (shortest == 0 || time < shortest)
        slot->shortest = time + 1;
    else if (crowded && time > PAUSED_FACTOR * shortest)
        return;
    slot->weighted_time += weight * time;
    slot->weighted_bytes += weight * bytes;
    slot->weight += weight;
    slot->samples++;
}

static inline uint64_t record_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
