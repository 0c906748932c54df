/* Reads the files given to `report`, finds each series its model and device, and diagnoses it. */
#ifndef PERFMODEL_CLI_REPORT_INPUTS_H
#define PERFMODEL_CLI_REPORT_INPUTS_H

#include "cli/command.h"
#include "explain/report/findings/findings.h"

/* What a study borrows: timings, models and profiles. */
typedef struct ReportInputs ReportInputs;

/* With `as_saved` the files are runs that were made just now, and no option applies to them a
 * second time. Whatever the status, free the study, which starts as {0}, and then *inputs. */
Status report_inputs_load(const CommandArguments *arguments, const char *const *paths, size_t count,
                          bool as_saved, ReportInputs **inputs, Study *study, Error *error);
void report_inputs_free(ReportInputs *all);

/* An option that only `sweep` gives to `report`: the short answer shows each size. */
#define REPORT_EVERY_SIZE "every-size"

#endif
