/* A call joined to its work: what the stages of builder.h pass on. */
#ifndef PERFMODEL_ANALYSIS_TRACE_COMMAND_H
#define PERFMODEL_ANALYSIS_TRACE_COMMAND_H

#include "analysis/trace/event.h"

#include <math.h>
#include <stddef.h>

#define NO_KERNEL SIZE_MAX

typedef struct {
    EventKind kind; /* one of the calls, or a mark */
    Direction direction;
    WatchLevel watch;
    bool blocking, pageable, partial;
    bool called;   /* false for work in a graph, or whose call was not seen; it has no host times */
    bool replayed; /* it is in a graph */
    bool names_queue; /* the call itself does, and not only its work */
    uint64_t process, thread, queue, identity;
    uint32_t gpu, group; /* the second is of launch_groups.h */
    size_t kernel;       /* among the trace's */
    double start, end;
    double work_start, work_end; /* NaN if the work was not timed */
    double recalled;             /* then the time that work like it took, or 0 */
    double weight;               /* as in an Event */
    double items, group_size, bytes;
} TraceCommand;

/* Of its work, and of the untimed work that it stands for. */
static inline double command_device_seconds(const TraceCommand *command) {
    return isnan(command->work_start)
               ? command->recalled
               : fmax(command->weight, 1) * (command->work_end - command->work_start);
}

/* A launch or transfer that brought no work: it was captured in a graph, or its record was lost. */
static inline bool command_is_empty(const TraceCommand *command) {
    return command->kind == EVENT_LAUNCH ? command->kernel == NO_KERNEL
                                         : command->kind == EVENT_TRANSFER && command->bytes == 0 &&
                                               isnan(command->work_start) && !command->blocking;
}

#endif
