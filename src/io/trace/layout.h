/* What the CSV and JSON layouts of a trace have in common. */
#ifndef PERFMODEL_IO_TRACE_LAYOUT_H
#define PERFMODEL_IO_TRACE_LAYOUT_H

#include "analysis/trace/analysis.h"

#define TRACE_FORMAT "perfmodel-trace"
enum { TRACE_VERSION = 1 };

/* The analysis's single figures, among the totals. */
enum { DERIVED_COUNT = PART_COUNT + 2 };

typedef struct {
    char name[32];
    double seconds;
} Derived;

void layout_derive(const Analysis *analysis, Derived derived[DERIVED_COUNT]);
/* Refuses a figure that no trace can hold, such as NaN. */
Status layout_check(const char *name, double value, Error *error);
Status layout_add_kernel(Trace *trace, const TraceKernel *kernel, Error *error);
/* Sets the facts that `names` lists, with spaces between. */
Status layout_read_unseen(const char *names, Trace *trace, Error *error);
Label layout_name_unseen(const Trace *trace);
/* Adds a step to the loop, with the action of that name. */
Status layout_add_inner(Trace *trace, const InnerLoop *inner, Error *error);
Status layout_add_step(Trace *trace, const char *action, LoopStep step, Error *error);
/* Takes the length of the loop's turn, once its steps are read. */
Status layout_end_loop(Trace *trace, double length, Error *error);

/* Counts that are all unknown, of the source with that name; "" is uncounted work. */
Status layout_start_counted(const char *source, CountedWork *work, Error *error);

/* The readers leave the profile's lines in the trace's header. */
bool trace_csv_is(const char *text);
Status trace_csv_parse(const char *source, const char *text, Trace *trace, Error *error);
void trace_csv_format(const Trace *trace, const Analysis *analysis, Text *text);
Status trace_json_parse(const char *source, const char *text, Trace *trace, Error *error);
void trace_json_format(const Trace *trace, const Analysis *analysis, Text *text);

/* The figures of a step, an inner loop or a use of a device. `name` is NULL if it has none. */
typedef struct {
    const char *const *keys;
    const double *values;
    size_t count;
    const char *name;
} NamedValues;

#endif
