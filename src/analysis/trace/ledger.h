/* The one account of a run: adds commands to a trace's totals, kernels and uses of devices. */
#ifndef PERFMODEL_ANALYSIS_TRACE_LEDGER_H
#define PERFMODEL_ANALYSIS_TRACE_LEDGER_H

#include "analysis/trace/command.h"
#include "analysis/trace/trace.h"

enum { LEDGER_BACKLOGS = 4096, LEDGER_MADE = 4096, LEDGER_RANGES = 64 };

/* What a wait is for: one queue's work if the calls name their queue, and otherwise a thread's. */
typedef struct {
    uint64_t key;
    /* Since its last wait: */
    double launches, transfers, tiny_transfers, bytes[DIRECTION_COUNT];
    bool ends_in_readback, ends_untimed;
    bool unread; /* a kernel has been launched since the last read */
    /* Its last command, if that was a launch; the time in that call and in a wait for it; and the
     * thread's time in set-up until then. */
    TraceCommand launch;
    double launch_time, setup_before;
    enum { LAST_OTHER, LAST_QUEUED, LAST_WAITED_SINGLY } last;
    bool is_thread;
    double setup; /* a thread's, so far */
} Backlog;

/* A kernel's launches at work sizes within a factor of two. Where only some are timed, this keeps a
 * rare large launch from standing for many small ones. */
typedef struct {
    double launches, weight, weighted_time;
} SizeRangeSum;

/* Starts as {0}. When a table is full, further keys share its places. */
typedef struct {
    Backlog backlogs[LEDGER_BACKLOGS];
    struct {
        uint64_t key;
        double launches_before;
    } made[LEDGER_MADE]; /* builds and kernels, by their identities and threads */
    SizeRangeSum ranges[TRACE_MAX_KERNELS][LEDGER_RANGES];
    double sized_weights[TRACE_MAX_KERNELS]; /* of the launches whose buffers are known */
    double covered_until, setup_until, worked_until, first_launch, spare_buffers;
    double late_buffers; /* made since the first launch */
    bool saw_setup;
} Ledger;

Status ledger_add(Ledger *ledger, const TraceCommand *command, Trace *trace, Error *error);
/* A kernel's mean time so far at about that work size, or else at any; 0 if none was timed. */
double ledger_mean_time(const Ledger *ledger, size_t kernel, double items);
/* Turns the kernels' sums into means, and says what was never seen. */
void ledger_finish(const Ledger *ledger, Trace *trace);

#endif
