#include "cli/trace_files.h"

#include "cli/console.h"
#include "explain/trace/summary.h"
#include "io/import/profiler/profiler.h"
#include "io/trace/trace_file.h"

bool trace_files_pair(const CommandArguments *arguments, TraceFiles *runs, size_t count) {
    bool paired = arguments->operand_count == 2 * count;
    size_t traces = 0, counters = 0;
    for (size_t i = 0; i < count; i++)
        runs[i] = (TraceFiles){0};
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        bool has_counters = paired && profiler_file_has_counters(path);
        if ((has_counters ? counters : traces) == count)
            return false;
        if (has_counters)
            runs[counters++].counters = path;
        else
            runs[traces++].trace = path;
    }
    return traces == count;
}

static Status join(TraceFiles files, const ProfiledLaunches *launches, Trace *trace, Error *error) {
    JoinOutcome outcome;
    Status status = trace_join_launches(trace, launches, &outcome, error);
    TRY(BLAME(status, error, "%s does not fit %s", files.counters, files.trace));
    if (!trace->has_profile)
        profiler_find_profile(trace, launches->items->device);
    if (outcome.longest)
        console_note("%s: %zu of %zu launches have no partner in the trace; the longest is %s",
                     files.counters, outcome.unmatched, launches->count,
                     summary_show_name(outcome.longest->name).text);
    return header_set(&trace->header, "uncounted",
                      trace_uncounted_share(trace) > 0
                          ? "Nsight Compute's file has no launch of their name, size and time"
                          : "",
                      error);
}

Status trace_files_read(TraceFiles files, TraceChoice choice, Trace *trace, Error *error) {
    TRY(trace_read(files.trace, choice, trace, error));
    if (!files.counters)
        return STATUS_OK;
    ProfiledLaunches launches = {0};
    Status status = profiler_launches_read(files.counters, &launches, error);
    if (status == STATUS_OK)
        status = join(files, &launches, trace, error);
    profiled_free(&launches);
    return status;
}

Status trace_files_read_loop(TraceFiles files, TraceChoice choice, Trace *trace, Error *error) {
    if (!profiler_file_has_counters(files.trace))
        return trace_files_read(files, choice, trace, error);
    TRY(profiler_launches_trace(files.trace, choice, trace, error));
    console_note("%s has only kernels, so host time and copies are left out", files.trace);
    return STATUS_OK;
}
