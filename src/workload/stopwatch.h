/* Times one workload under the common settings: wait_every, repeat and transfers. */
#ifndef PERFMODEL_WORKLOAD_STOPWATCH_H
#define PERFMODEL_WORKLOAD_STOPWATCH_H

#include "device/timing.h"
#include "io/runs_file.h"
#include "workload/workload.h"

/* Starts as {0}, and must not move once its workload is created. */
typedef struct {
    Workload workload;
    size_t wait_every, repeat;
    bool transfers;
    double step_seconds;     /* as last seen */
    _Atomic double *running; /* if not NULL, gets the size whenever its steps start */
    void *staging;           /* the host's side of the transfers */
} Stopwatch;

/* The first trial is of the steady state, and the second of the whole job. */
enum { STOPWATCH_TRIALS = 2 };

/* Call it once the workload is created. Returns how many trials it filled. */
size_t stopwatch_trials(Stopwatch *stopwatch, const Settings *settings,
                        Trial trials[STOPWATCH_TRIALS]);
Run stopwatch_run(const Stopwatch *stopwatch, const Trial *trials, size_t count);
void stopwatch_destroy(Stopwatch *stopwatch);

#endif
