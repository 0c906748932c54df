/* The one timing loop: batches on the host's clock, visited in interleaved rounds. */
#ifndef PERFMODEL_DEVICE_TIMING_H
#define PERFMODEL_DEVICE_TIMING_H

#include "base/stats.h"
#include "device/clock.h"
#include "device/device.h"

enum { TIMING_MAX_SAMPLES = 64 };

/* Does something `count` times, and says how long that took. */
typedef Status (*TrialBody)(void *context, size_t count, double *seconds, Error *error);

/* Set the first fields, and leave the rest zero. */
typedef struct {
    TrialBody body;
    void *context;
    size_t most;     /* the longest batch; 0 for no limit */
    size_t multiple; /* a batch is a multiple of this, if it is not 0 */
    size_t count;    /* the batch; 0 to have it chosen */
    bool brief;      /* it ends at three samples if they agree, and repeats few batches untimed */
    double samples[TIMING_MAX_SAMPLES]; /* seconds for one */
    size_t taken;
    double last, spent; /* seconds: of the latest batch, and of all */
} Trial;

typedef struct {
    size_t rounds;
    double batch_seconds;        /* that a batch should last */
    double trial_seconds;        /* a trial that has spent this much stops at three samples */
    const char *task;            /* if not NULL, progress is shown under this name */
    double shown_from, shown_to; /* the part of that task which these trials are */
    Status (*after_round)(void *context, Error *error); /* or NULL */
    void *context;
} Schedule;

/* Adds samples to each trial. Fails, with the samples so far kept, if the user interrupts. */
Status timing_run(const Device *device, Trial *trials, size_t count, Schedule schedule,
                  Error *error);
Summary trial_summary(const Trial *trial);

#endif
