#include "cli/tracing.h"

#include "capture/cupti_probe.h"
#include "capture/event_probe.h"
#include "cli/console.h"
#include "cli/target.h"

#include <math.h>
#include <string.h>

static Status read_count(const char *how, TraceChoice *choice, Error *error) {
    choice->count_asked = how != NULL;
    choice->count_by = how ? COUNTED_BY_NONE : COUNTED_BY_COUNTERS;
    for (CountSource source = COUNTED_BY_COUNTERS; how && source <= COUNTED_BY_CODE; source++)
        if (strcmp(how, count_source_names[source]) == 0)
            choice->count_by = source;
    if (choice->count_by == COUNTED_BY_NONE && strcmp(how, "none") != 0)
        return FAIL(error, STATUS_BAD_INPUT, "--count is counters, code or none, not '%.40s'", how);
    return STATUS_OK;
}

Status tracing_choice(const CommandArguments *arguments, TraceChoice *choice, Error *error) {
    const char *gpu = arguments_value(arguments, "gpu"),
               *steps = arguments_value(arguments, "steps"), *change = NULL;
    double number = 0;
    *choice = (TraceChoice){.mark = arguments_value(arguments, "step"), .one_gpu = gpu != NULL};
    if (choice->mark && (!*choice->mark || strlen(choice->mark) >= TRACE_NAME_SIZE))
        return FAIL(error, STATUS_BAD_INPUT, "--step is a range's name, of 1 to %d bytes",
                    TRACE_NAME_SIZE - 1);
    if (choice->mark && steps)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--step and --steps both say what a step is; give one");
    if (steps && (quantity_parse(steps, UNIT_COUNT, &choice->steps, error) != STATUS_OK ||
                  choice->steps < 1))
        return FAIL(error, STATUS_BAD_INPUT, "--steps is a count of at least 1, not '%.40s'",
                    steps);
    if (gpu && (quantity_parse(gpu, UNIT_COUNT, &number, error) != STATUS_OK || number < 0 ||
                number > UINT16_MAX || number != floor(number)))
        return FAIL(error, STATUS_BAD_INPUT, "--gpu is a GPU's number, from 0, not '%.40s'", gpu);
    choice->gpu = (uint32_t)number;
    TRY(read_count(arguments_value(arguments, "count"), choice, error));
    for (size_t i = 0; (change = arguments_nth(arguments, "what-if", i)); i++)
        TRY(advice_parse(change, &(AdviceSet){0}, error));
    return STATUS_OK;
}

Status tracing_try_changes(const CommandArguments *arguments, const Trace *trace,
                           const Analysis *analysis, TraceSummary *summary, Error *error) {
    const char *change = NULL;
    for (size_t i = 0; (change = arguments_nth(arguments, "what-if", i)); i++)
        TRY(summary_try_change(summary, trace, analysis, change, error));
    return STATUS_OK;
}

Status tracing_check(Error *error) {
#if defined(HAVE_INTERPOSER) || defined(HAVE_CUPTI)
    (void)error;
    return STATUS_OK;
#else
    return FAIL(error, STATUS_FAILED,
                "this perfmodel cannot trace: it was built without OpenCL's header CL/cl_icd.h, "
                "and without CUDA's cupti.h; it still reads saved traces");
#endif
}

void tracing_find_profile(const char *device, Trace *trace) {
    const char *ran_on = header_get(&trace->header, "device");
    Error error;
    Status status = device || trace_is_cuda(trace)
                        ? target_stated_profile(device ? device : ran_on, &trace->profile, &error)
                        : target_profile_of(ran_on, header_get(&trace->header, "driver"),
                                            &trace->profile, &error);
    trace->has_profile = status == STATUS_OK;
    if (trace->has_profile)
        return;
    profile_free(&trace->profile);
    console_note("no profile: %s", error.message);
}

static Status price(Trace *traces, size_t count, Error *error) {
    const char *device = header_get(&traces->header, "device");
    if (trace_is_cuda(traces)) {
        CuptiCosts costs;
        TRY(cupti_costs_measure(device, &costs, error));
        for (size_t i = 0; i < count; i++)
            cupti_costs_apply(&costs, &traces[i]);
        return STATUS_OK;
    }
#ifdef HAVE_INTERPOSER
    EventCosts costs;
    TRY(event_costs_measure(device, header_get(&traces->header, "driver"), &costs, error));
    for (size_t i = 0; i < count; i++)
        event_costs_apply(&costs, &traces[i]);
#endif
    return STATUS_OK;
}

void tracing_price(Trace *traces, size_t count) {
    Error error;
    if (traces->totals[TOTAL_LAUNCHES] > 0 && price(traces, count, &error) != STATUS_OK)
        console_note("cannot measure what events cost: %s", error.message);
}
