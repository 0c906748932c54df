/* Runs a program with the OpenCL interposer and the CUDA tracer in it. */
#ifndef PERFMODEL_CAPTURE_SESSION_H
#define PERFMODEL_CAPTURE_SESSION_H

#include "analysis/trace/choice.h"
#include "capture/child.h"

/* Runs the child's command, and fills a trace that has at most a profile, and is the caller's to
 * free whatever the status. Signals that ask this process to stop are passed on to the program, so
 * call it before any thread exists. A program that fails is no failure here. */
Status session_run(Child child, TraceChoice choice, Trace *trace, Ending *ending, Error *error);

#endif
