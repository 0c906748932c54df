/* What the commands that make and read traces share. */
#ifndef PERFMODEL_CLI_TRACING_H
#define PERFMODEL_CLI_TRACING_H

#include "analysis/trace/choice.h"
#include "cli/command.h"
#include "explain/trace/summary.h"

#define OPTIONS_TRACE_CHOICE                                                                       \
    {"step", 0, "MARK", false, "a step is the NVTX range or profiler's annotation of this name"},  \
        {"steps", 0, "K", false, "the steps that the program does in all"}, {                      \
        "gpu", 0, "K", false, "take only this GPU's work; they are numbered from 0"                \
    }
#define OPTION_TRACE_COUNT                                                                         \
    {                                                                                              \
        "count", 0, "HOW", false,                                                                  \
            "count bytes and flops by counters (the default where allowed), code, or none"         \
    }
#define OPTION_TRACE_WHAT_IF                                                                       \
    {                                                                                              \
        "what-if", 0, "CHANGE", true,                                                              \
            "price a traced step with graph=1, a costly pattern fixed, or all"                     \
    }

/* Reads the first two of those options, and checks the third. */
Status tracing_choice(const CommandArguments *arguments, TraceChoice *choice, Error *error);
/* Adds each --what-if to a built summary. */
Status tracing_try_changes(const CommandArguments *arguments, const Trace *trace,
                           const Analysis *analysis, TraceSummary *summary, Error *error);
/* Fails if this perfmodel was built with no way to trace. */
Status tracing_check(Error *error);
/* Gives the trace the profile of `device`, a DEV, or if that is NULL of the device that it ran on,
 * which is probed if it has none. A failure here and below is a note, not an error. */
void tracing_find_profile(const char *device, Trace *trace);
/* Measures what tracing costs in the driver, once for all these traces of one device. */
void tracing_price(Trace *traces, size_t count);

#endif
