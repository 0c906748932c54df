/* Builds a trace from a stream of events, in memory that does not grow with their number. Events
 * are put in the order of their ids, each call is joined to its work, and the commands that result
 * go to the totals (ledger.h) and to the search for the main loop (sequence.h). */
#ifndef PERFMODEL_ANALYSIS_TRACE_BUILDER_H
#define PERFMODEL_ANALYSIS_TRACE_BUILDER_H

#include "analysis/trace/choice.h"
#include "analysis/trace/event.h"

/* Events may come this far out of order. Work that is later still counts, but without its call. */
enum { BUILDER_WINDOW = 1 << 18 };

typedef struct Builder Builder;

/* It fills `trace`, which has no kernels yet and must outlive it. NULL if memory ran out. */
Builder *builder_create(Trace *trace, TraceChoice choice);
/* Fails if a figure is negative, above TRACE_MAX_VALUE or not a number, or an event ends before it
 * starts. */
Status builder_add(Builder *builder, const Event *event, Error *error);
/* Bit i is set if device i has had work, chosen or not. */
uint64_t builder_gpus_seen(const Builder *builder);
/* Completes the totals, the kernels, the loop and the header's `device`. Unless the source has set
 * it, the wall time is from the first event to the last. UNSEEN_CALLS and UNSEEN_SETUP are set if
 * no such event came. The source sets `runtime`, and the other Unseen, before this call. */
Status builder_finish(Builder *builder, Error *error);
void builder_free(Builder *builder);

#endif
