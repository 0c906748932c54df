/* When to time a kernel. An event can cost as much as a launch, so a short kernel gets one only now
 * and then. */
#ifndef PERFMODEL_CAPTURE_OPENCL_SLOT_H
#define PERFMODEL_CAPTURE_OPENCL_SLOT_H

#include "capture/record.h"

/* One kernel on one device, at work sizes within a factor of two of each other. Sampling each
 * range apart keeps a rare large launch from hiding among many small ones. */
typedef struct {
    Counter key, launches;
    Counter untimed, interval; /* launches since the last sample, and between samples */
    Counter samples, time, shortest;
} SampleSlot;

/* Returns whether the sample counts. Where threads outnumber a processor's cores, the system may
 * pause a kernel for a time slice. That is no work, and the sample's weight would multiply it, so
 * there one far above the shortest is dropped. */
static inline bool slot_add_sample(SampleSlot *slot, uint64_t time, bool crowded) {
    enum { PAUSED_FACTOR = 16 };
    uint64_t shortest = slot->shortest;
    if (shortest == 0 || time < shortest)
        slot->shortest = time + 1;
    else if (crowded && time > PAUSED_FACTOR * shortest)
        return false;
    slot->time += time;
    slot->samples++;
    return true;
}

#endif
