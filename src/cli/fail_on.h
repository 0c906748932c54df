/* report --fail-on: turns findings into an exit status. */
#ifndef PERFMODEL_CLI_FAIL_ON_H
#define PERFMODEL_CLI_FAIL_ON_H

#include "analysis/trace/analysis.h"
#include "cli/command.h"
#include "explain/report/study.h"

#define OPTION_FAIL_ON                                                                             \
    { "fail-on", 0, "FLAGS", false, "exit with 4 on these flags or habits: jump,slow; or any" }

/* Refuses a name that the report on timings, or on a trace, never gives. */
Status fail_on_check(const CommandArguments *arguments, bool trace, Error *error);
/* STATUS_THRESHOLD, with what was found, if the option names any of it. */
Status fail_on_study(const CommandArguments *arguments, const Study *study, Error *error);
Status fail_on_trace(const CommandArguments *arguments, const Trace *trace, Error *error);

#endif
