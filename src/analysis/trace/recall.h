/* The work that each kind of call has brought, to stand in for that of the quiet calls like it. */
#ifndef PERFMODEL_ANALYSIS_TRACE_RECALL_H
#define PERFMODEL_ANALYSIS_TRACE_RECALL_H

#include "analysis/trace/command.h"
#include "base/error.h"

/* Starts as {0}. */
typedef struct {
    void *tree; /* of search.h */
} Recall;

/* Keeps piece number `place` of the work of a call with a signature, in place of any earlier one.
 * A graph has several, and so has a copy that the driver makes through the host. */
Status recall_keep(Recall *recall, const TraceCommand *call, size_t place, const TraceCommand *work,
                   Error *error);
/* NULL past the last piece. */
const TraceCommand *recall_find(const Recall *recall, const TraceCommand *call, size_t place);
void recall_free(Recall *recall);

#endif
