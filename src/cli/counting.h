/* Tracing a program, with a further run where counting its work needs one. */
#ifndef PERFMODEL_CLI_COUNTING_H
#define PERFMODEL_CLI_COUNTING_H

#include "capture/session.h"

/* As session_run. Instrumented code is counted in a run of its own, which comes first, so that what
 * the program leaves is that of the timed run. Where the counters miss much, a second run follows
 * if the user asked for them, and one with instrumented code if `falls_back`. Each is announced. */
Status counting_trace(Child child, TraceChoice choice, bool falls_back, Trace *trace,
                      Ending *ending, Error *error);

#endif
