#include "device/timing.h"

#include <math.h>
#include <string.h>

static size_t batch_of(const Trial *trial, double wanted) {
    size_t multiple = trial->multiple > 0 ? trial->multiple : 1;
    size_t count = (size_t)ceil(fmin(fmax(wanted, 1), 1e9) / (double)multiple) * multiple;
    return trial->most > 0 && count > trial->most ? trial->most : count;
}

static void keep_last(Trial *trial) {
    trial->spent += trial->last;
    trial->samples[trial->taken++] = trial->last / (double)trial->count;
}

/* Starts small, since a display's GPU is reset if it is kept busy for seconds. */
static Status choose_batch(Trial *trial, double batch_seconds, Error *error) {
    const double growth = 8;
    double seconds = 0;
    /* The first call may compile the kernel or touch new pages. */
    TRY(trial->body(trial->context, 1, &seconds, error));
    for (size_t count = 1;; count = trial->count) {
        TRY(trial->body(trial->context, count, &seconds, error));
        double wanted = seconds > 0 ? (double)count * batch_seconds / seconds : INFINITY;
        trial->count = batch_of(trial, fmin(wanted, growth * (double)count));
        trial->last = seconds;
        if (trial->brief && trial->count == count)
            keep_last(trial);
        if (wanted <= growth * (double)count || trial->count == count)
            return STATUS_OK;
    }
}

static bool samples_agree(const Trial *trial) {
    const double tolerance = 0.02;
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < trial->taken; i++) {
        least = fmin(least, trial->samples[i]);
        most = fmax(most, trial->samples[i]);
    }
    return most < (1 + tolerance) * least;
}

/* A caller that asks again gets its first rounds whatever the earlier samples were. */
static bool has_enough(const Trial *trial, Schedule schedule, size_t round) {
    const size_t fewest = 3;
    return trial->taken == TIMING_MAX_SAMPLES ||
           (trial->taken >= fewest && trial->spent > schedule.trial_seconds) ||
           (trial->brief && round >= fewest && samples_agree(trial));
}

/* The other trials have filled the caches since, and a cache takes several passes to settle. A
 * long batch would not notice. Where a GPU's batch is a few passes, each is far beyond its caches,
 * and one is enough to replace what they hold. */
static size_t warming_passes(const Trial *trial, Schedule schedule) {
    const double long_batches = 2;
    const size_t least_passes = 4;
    if (trial->last >= long_batches * schedule.batch_seconds)
        return 0;
    if (trial->brief && trial->count <= least_passes)
        return 1;
    return trial->count / 4 > least_passes ? trial->count / 4 : least_passes;
}

static Status take_sample(Trial *trial, Schedule schedule, Error *error) {
    size_t taken = trial->taken;
    if (trial->count == 0)
        TRY(choose_batch(trial, schedule.batch_seconds, error));
    if (trial->taken > taken)
        return STATUS_OK;
    double seconds = 0;
    size_t passes = warming_passes(trial, schedule);
    if (passes > 0)
        TRY(trial->body(trial->context, passes, &seconds, error));
    TRY(trial->body(trial->context, trial->count, &trial->last, error));
    keep_last(trial);
    return STATUS_OK;
}

Status timing_run(const Device *device, Trial *trials, size_t count, Schedule schedule,
                  Error *error) {
    for (size_t round = 0; round < schedule.rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            if (device_interrupted(device))
                return FAIL(error, STATUS_FAILED, "interrupted");
            if (!has_enough(&trials[i], schedule, round))
                TRY(take_sample(&trials[i], schedule, error));
            double done = (double)(round * count + i + 1) / (double)(schedule.rounds * count + 1);
            if (schedule.task)
                device_progress(device, schedule.task,
                                schedule.shown_from +
                                    done * (schedule.shown_to - schedule.shown_from));
        }
        if (schedule.after_round && count > 0)
            TRY(schedule.after_round(schedule.context, error));
    }
    return STATUS_OK;
}

Summary trial_summary(const Trial *trial) {
    double samples[TIMING_MAX_SAMPLES];
    memcpy(samples, trial->samples, sizeof samples);
    return stats_summarise(samples, trial->taken);
}
