/* Runs a model's workload over a list of sizes. */
#ifndef PERFMODEL_WORKLOAD_SWEEP_H
#define PERFMODEL_WORKLOAD_SWEEP_H

#include "base/sizes.h"
#include "io/runs_file.h"
#include "workload/workload.h"

/* A file's header has room for only so many lines. */
enum { SWEEP_MOST_FAILURES = 100 };

typedef struct {
    const Model *model;
    const Settings *settings;
    const Matrix *matrix;   /* or NULL */
    const Profile *profile; /* for the counts that depend on the device */
    const Sizes *sizes;
    const Team *team;     /* or NULL */
    double setup_seconds; /* if not 0, no further size is started once set-up has taken this long */
    _Atomic double *running; /* if not NULL, gets the size whose kernels are about to run */
    void *context;           /* for these three, which may be NULL */
    void (*skipped)(void *context, double n, const char *cause);
    Status (*after_round)(void *context, Error *error); /* each size has one more sample */
    Status (*advanced)(void *context, Error *error);    /* `runs` has more rows */
} Sweep;

/* Adds a row to `runs` for each size whose result is right. As many sizes as memory allows are
 * held together and timed in turns, so that a passing disturbance does not fall on one alone.
 * A size that does not fit or fails is skipped, and the sweep then fails after the rest. The rows
 * that were finished are kept whatever the status, also when the user interrupts.
 * A user's kernel may take the process or the device with it, so each of its sizes gets a
 * provisional row before the next is set up.
 * In a team, only a size that does not fit is skipped, and a rank that fails returns at once. */
Status sweep_run(Device *device, const Sweep *sweep, Runs *runs, Error *error);

#endif
