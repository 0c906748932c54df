/* Which part of a run the user wants: --step, --steps and --gpu; and how its work is counted. */
#ifndef PERFMODEL_ANALYSIS_TRACE_CHOICE_H
#define PERFMODEL_ANALYSIS_TRACE_CHOICE_H

#include "analysis/trace/trace.h"

/* {0} is all of it, with the step left to be found. */
typedef struct {
    const char *mark; /* the name of the range that is a step; borrowed */
    double steps;     /* that the program does in all, or 0 */
    bool one_gpu;
    uint32_t gpu;
    CountSource count_by;
    bool count_asked; /* by --count, and not by default */
    bool patient;     /* counting may take long */
    bool count_only;  /* the run's times will not be used, so any launch may be counted */
} TraceChoice;

/* Whether a range of that name is to be given as an EVENT_MARK. */
bool choice_takes_mark(TraceChoice choice, const char *name);
/* Adds the name of another range to a short list, once and without any number after it. */
void choice_note_mark(Text *others, const char *name);
/* Fails if the trace lacks what was chosen. Bit i of `gpus` is set if device i had work, and
 * `other_marks` is that list. */
Status choice_check(TraceChoice choice, const Trace *trace, uint64_t gpus, const char *other_marks,
                    Error *error);

#endif
