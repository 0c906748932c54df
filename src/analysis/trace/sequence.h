/* Finds the main loop among a program's commands: the ranges that the program marks as its steps,
 * or else the loop that stretch.h chooses. Commands are searched a stretch at a time, and stretches
 * with the same loop are joined. */
#ifndef PERFMODEL_ANALYSIS_TRACE_SEQUENCE_H
#define PERFMODEL_ANALYSIS_TRACE_SEQUENCE_H

#include "analysis/trace/choice.h"
#include "analysis/trace/ledger.h"
#include "analysis/trace/stretch.h"

typedef struct {
    Loop loop;
    LoopKey key;
    double work; /* the seconds of its kernels */
} FoundLoop;

/* Starts as {0}, but for `choice`. */
typedef struct {
    TraceChoice choice;
    Noted commands[STRETCH_MOST];
    size_t count;
    uint32_t process, thread; /* those that are followed, where several are at work; else 0 */
    double lanes;
    double work;                 /* the seconds of all kernels that were searched */
    FoundLoop leader, runner_up; /* by work */
} Sequence;

Status sequence_add(Sequence *sequence, const TraceCommand *command, const Ledger *ledger,
                    const Trace *trace, Error *error);
/* Gives the trace its loop, if it has one, and the buffers that are created in it. */
Status sequence_finish(Sequence *sequence, const Ledger *ledger, Trace *trace, Error *error);
void sequence_free(Sequence *sequence);

#endif
