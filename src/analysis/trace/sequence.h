/* Finds the main loop among a program's commands: the repeating sequence that takes the most time.
 * Commands are searched a stretch at a time, and stretches with the same loop are joined. */
#ifndef PERFMODEL_ANALYSIS_TRACE_SEQUENCE_H
#define PERFMODEL_ANALYSIS_TRACE_SEQUENCE_H

#include "analysis/trace/command.h"
#include "analysis/trace/trace.h"

enum { SEQUENCE_STRETCH = 1 << 16 };

typedef struct {
    double count, seconds;
} AllocationCost;

typedef struct {
    Loop loop;
    uint64_t signature;
    AllocationCost allocations; /* that recur in it */
} FoundLoop;

/* Starts as {0}. */
typedef struct {
    uint32_t symbols[SEQUENCE_STRETCH];           /* an Action, and above it a kernel's row */
    float figures[SEQUENCE_STRETCH][MEAN_COUNT];  /* NaN if not known */
    AllocationCost allocations[SEQUENCE_STRETCH]; /* before each command */
    size_t count;
    size_t overlaps;             /* calls that began before the last had ended */
    uint64_t thread;             /* of the last */
    double call_end, work_end;   /* of the last */
    double setup;                /* since the last */
    bool called, worked;         /* whether there was a last */
    FoundLoop leader, runner_up; /* by time */
} Sequence;

Status sequence_add(Sequence *sequence, const TraceCommand *command, const Trace *trace,
                    Error *error);
/* Gives the trace its loop, if it has one, and the buffers that are created in it. */
Status sequence_finish(Sequence *sequence, Trace *trace, Error *error);
void sequence_free(Sequence *sequence);

#endif
