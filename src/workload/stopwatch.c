#include "workload/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As many steps as may be queued at once: a bounded time, a bounded number, and whole blocks. */
static size_t stretch_for(const Stopwatch *stopwatch, size_t left) {
    const double most_seconds = 0.25, most_steps = 20000;
    double bound =
        stopwatch->step_seconds > 0 ? fmin(most_seconds / stopwatch->step_seconds, most_steps) : 1;
    size_t steps = (size_t)fmax(bound, 1), block = stopwatch->wait_every;
    if (steps > stopwatch->workload.span)
        steps = stopwatch->workload.span;
    if (block > 0 && steps > block)
        steps -= steps % block;
    return steps < left ? steps : left;
}

/* Starting again is not timed. Steps that ran past a solver's convergence are not counted, nor are
 * those for which a graph was recorded. */
static Status time_steps(void *context, size_t count, double *seconds, Error *error) {
    Stopwatch *stopwatch = context;
    Workload *workload = &stopwatch->workload;
    *seconds = 0;
    if (stopwatch->running)
        *stopwatch->running = (double)workload->size;
    while (count > 0) {
        size_t stretch = stretch_for(stopwatch, count);
        if (workload->progress != PROGRESS_GOING || workload->steps + stretch > workload->span)
            TRY(workload_reset(workload, error));
        size_t recorded = workload->replay_count;
        /* A team starts together, and takes as long as its slowest rank. */
        team_sum(workload->task.team, 0);
        double start = clock_now();
        TRY(workload_advance(workload, stretch, stopwatch->wait_every, error));
        double elapsed = team_most(workload->task.team, clock_now() - start);
        if (workload->progress == PROGRESS_BROKE_DOWN && workload->steps == 1)
            return FAIL(error, STATUS_FAILED,
                        "%s breaks down in its first iteration on %s: it is singular, or not of "
                        "the kind that the method needs",
                        workload->type->name,
                        workload->task.matrix ? workload->task.matrix->name : "this matrix");
        if (workload->progress != PROGRESS_GOING && workload->steps > 1) {
            workload->span = workload->steps * 3 / 4;
            continue;
        }
        if (workload->replay_count > recorded)
            continue;
        stopwatch->step_seconds = elapsed / (double)stretch;
        *seconds += elapsed;
        count -= stretch;
        if (count > 0 && device_interrupted(workload->device))
            return FAIL(error, STATUS_FAILED, "interrupted");
    }
    return STATUS_OK;
}

/* The host's copy is first fetched from the device, so that uploading it changes nothing. */
static Status time_transfers(Stopwatch *stopwatch, bool upload, double *seconds, Error *error) {
    const Workload *workload = &stopwatch->workload;
    size_t bytes = workload->output.bytes,
           count = upload ? workload->input_count : workload->output.bytes > 0;
    for (size_t i = 0; i < workload->input_count; i++)
        if (workload->inputs[i].bytes > bytes)
            bytes = workload->inputs[i].bytes;
    if (!stopwatch->staging) {
        if (!(stopwatch->staging = malloc(bytes + 1)))
            return FAIL_MEMORY(error);
        memset(stopwatch->staging, 1, bytes);
    }
    for (size_t i = 0; i < count; i++) {
        const Region *region = upload ? &workload->inputs[i] : &workload->output;
        double start = clock_now();
        TRY(buffer_read(&region->buffer, region->offset, region->bytes, stopwatch->staging, error));
        if (upload) {
            start = clock_now();
            TRY(buffer_write(&region->buffer, region->offset, region->bytes, stopwatch->staging,
                             error));
        }
        *seconds += clock_now() - start;
    }
    return STATUS_OK;
}

static Status time_jobs(void *context, size_t count, double *seconds, Error *error) {
    Stopwatch *stopwatch = context;
    *seconds = 0;
    for (size_t job = 0; job < count; job++) {
        double steps = 0;
        if (stopwatch->transfers)
            TRY(time_transfers(stopwatch, true, seconds, error));
        TRY(time_steps(stopwatch, stopwatch->repeat, &steps, error));
        *seconds += steps;
        if (stopwatch->transfers)
            TRY(time_transfers(stopwatch, false, seconds, error));
    }
    return STATUS_OK;
}

size_t stopwatch_trials(Stopwatch *stopwatch, const Settings *settings,
                        Trial trials[STOPWATCH_TRIALS]) {
    /* Past this a block is so long that its one wait no longer shows. */
    const size_t longest_block = 1000;
    stopwatch->wait_every = (size_t)settings->wait_every;
    stopwatch->repeat = (size_t)settings->repeat;
    /* Native code works on the host's own arrays. */
    stopwatch->transfers =
        settings->transfers && stopwatch->workload.device->info.type != DEVICE_HOST;
    trials[0] =
        (Trial){.body = time_steps,
                .context = stopwatch,
                .multiple = stopwatch->wait_every <= longest_block ? stopwatch->wait_every : 0};
    trials[1] = (Trial){.body = time_jobs, .context = stopwatch};
    size_t cycle = stopwatch->workload.cycle;
    if (cycle > 0) {
        trials[0].multiple = cycle;
        trials[1].multiple = 1;
        while (trials[1].multiple * (stopwatch->repeat % cycle) % cycle != 0)
            trials[1].multiple++;
    }
    return stopwatch->repeat == 1 && stopwatch->wait_every == 1 && !stopwatch->transfers ? 1 : 2;
}

Run stopwatch_run(const Stopwatch *stopwatch, const Trial *trials, size_t count) {
    Summary steady = trial_summary(&trials[0]);
    return (Run){.n = (double)stopwatch->workload.size,
                 .seconds = steady.median,
                 .low = steady.low,
                 .high = steady.high,
                 .samples = (double)trials[0].taken,
                 .total_seconds = trial_summary(&trials[count - 1]).median,
                 .plan_seconds = stopwatch->workload.plan_seconds};
}

void stopwatch_destroy(Stopwatch *stopwatch) {
    workload_destroy(&stopwatch->workload);
    free(stopwatch->staging);
    stopwatch->staging = NULL;
}
