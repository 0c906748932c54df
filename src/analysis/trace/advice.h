/* The costly patterns of a traced program. The fix for each is a change to a turn's tasks, and its
 * saving is what the schedule then gains, so that time hidden behind other work saves nothing. */
#ifndef PERFMODEL_ANALYSIS_TRACE_ADVICE_H
#define PERFMODEL_ANALYSIS_TRACE_ADVICE_H

#include "analysis/trace/schedule.h"

/* In the order in which several fixes are applied. */
typedef enum {
    ADVICE_KERNEL,
    ADVICE_BUFFER,
    ADVICE_BUILD,
    ADVICE_TINY,
    ADVICE_READBACK,
    ADVICE_WAIT,
    ADVICE_FUSE,
    ADVICE_PIN,
    ADVICE_ASYNC,
    ADVICE_OVERLAP,
    ADVICE_GRAPH,
    ADVICE_HOST, /* its saving is the most that any fix could give */
    ADVICE_COUNT
} AdviceKind;

/* Bit i for AdviceKind i. */
typedef unsigned AdviceSet;

typedef struct {
    const char *name, *title, *fix;
} AdviceInfo;

extern const AdviceInfo advice_info[ADVICE_COUNT];

typedef struct {
    AdviceKind kind;
    double count;
    double saving; /* over the run, if it alone is fixed */
} Advice;

typedef struct {
    Advice items[ADVICE_COUNT]; /* the largest saving first */
    size_t count;
    double combined_saving; /* if all are fixed, but for the host's own work */
} AdviceList;

/* `overlap` turns time added over threads into wall time, and no saving exceeds `seconds`. */
AdviceList advice_find(const Trace *trace, double overlap, double seconds);
/* Reads the patterns' names, graph=1, wait_every=0 and all, joined by commas. */
Status advice_parse(const char *changes, AdviceSet *fixes, Error *error);
/* A turn of the main loop with those fixed. NaN if it has none of them. */
double advice_price(const Trace *trace, AdviceSet fixes);

#endif
