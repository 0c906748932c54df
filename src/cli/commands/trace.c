#include "cli/command.h"
#include "cli/console.h"
#include "cli/counting.h"
#include "cli/outputs.h"
#include "cli/target.h"
#include "cli/tracing.h"
#include "explain/trace/summary.h"
#include "io/profile_find.h"
#include "io/trace/trace_file.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { KERNELS_SHOWN = 25 };

typedef struct {
    const CommandArguments *arguments;
    const char *output, *device;
    TraceChoice choice;
    bool json;
    Format summary_format;
} Request;

/* /dev/stdout may be a pipe or a terminal, which the trace can follow the program's output into. */
static Status check_output(const Request *request, Error *error) {
    if (!request->output || !output_is_standard(request->arguments))
        return output_check(request->arguments, OUTPUT_TRACE, error);
    if (strcmp(request->output, "-") != 0 && file_is_stream(request->output))
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "standard output belongs to the traced program; give -o a file");
}

/* A live device is left until the program has ended, so that the program has it to itself. */
static Status prepare(Request *request, Trace *trace, Error *error) {
    TRY(tracing_choice(request->arguments, &request->choice, error));
    TRY(tracing_check(error));
    TRY(check_output(request, error));
    Dev dev = dev_split(request->device ? request->device : "");
    if (file_exists(dev.base) || strpbrk(dev.base, "=/")) {
        TRY(target_stated_profile(request->device, &trace->profile, error));
        trace->has_profile = true;
    }
    return STATUS_OK;
}

static Status print_summary(const Request *request, const Trace *trace, Error *error) {
    Format format = request->summary_format;
    Analysis analysis = trace_analyse(trace);
    TraceSummary summary;
    const Results *first = summary_build(&summary, trace, &analysis, format, KERNELS_SHOWN);
    if (tracing_try_changes(request->arguments, trace, &analysis, &summary, error) != STATUS_OK)
        console_note("%s", error->message);
    if (format == FORMAT_TEXT)
        fputs("\n", stderr);
    else if (format == FORMAT_CSV && !trace_has_work(trace))
        console_note("nothing was captured; without --format csv, the summary says why");
    Screen screen = console_screen(stderr);
    Status status = results_write(first, format, &screen, error);
    summary_free(&summary);
    return status;
}

static Status save(const Request *request, const Trace *trace, Completeness completeness,
                   Error *error) {
    Text text = {0};
    trace_format(trace, request->json, &text);
    Status status = output_save(request->arguments, request->output, &text, completeness, error);
    text_free(&text);
    return status;
}

static Completeness completeness_of(const Ending *ending) {
    sigset_t stops = signals_ending();
    /* A program that handles such a signal exits with 128 and its number, as a shell reports it. */
    if (ending->exit_status > 128 && sigismember(&stops, ending->exit_status - 128) == 1)
        return RESULT_CUT_SHORT;
    return ending->exit_status == 0 ? RESULT_COMPLETE : RESULT_WITH_FAILURES;
}

static Status conclude(const Request *request, const Ending *ending, Trace *trace, Error *error) {
    const char *output = request->output;
    Status saved = STATUS_OK;
    /* A probe takes a while and may be interrupted, so what there is is saved first. A failure will
     * show again below. */
    if (output && !file_is_stream(output))
        save(request, trace, RESULT_CUT_SHORT, error);
    if (!trace->has_profile && trace_has_work(trace))
        tracing_find_profile(request->device, trace);
    tracing_price(trace, 1);
    if (output)
        saved = save(request, trace, completeness_of(ending), error);
    /* If standard error is closed there is nobody to tell, and the program's status stands. */
    Error ignored;
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    print_summary(request, trace, &ignored);
    if (output && saved == STATUS_OK) {
        const char *path = output_saved_as(request->arguments, output);
        console_note("saved %s; 'perfmodel report %s' draws it", path, path);
    }
    outputs_close(request->arguments->outputs);
    signal(SIGPIPE, before);
    return saved;
}

/* Ends as the program did, but leaves no core file to be mistaken for the program's. */
static void pass_on(const Ending *ending) {
    if (ending->signal) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(ending->signal, SIG_DFL);
        raise(ending->signal);
    }
    exit(ending->exit_status);
}

static Status run_trace(const CommandArguments *arguments, Error *error) {
    Request request = {.arguments = arguments,
                       .output = arguments_value(arguments, "output"),
                       .device = arguments_value(arguments, "device")};
    request.summary_format = request.output ? FORMAT_TEXT : arguments->format;
    request.json = arguments_value(arguments, "format")
                       ? arguments->format == FORMAT_JSON
                       : request.output && string_ends_with(request.output, ".json");
    Trace trace = {0};
    Ending ending = {0};
    Status status = prepare(&request, &trace, error);
    if (status == STATUS_OK)
        status = counting_trace((Child){.command = arguments->operands}, request.choice, false,
                                &trace, &ending, error);
    if (status == STATUS_OK)
        status = conclude(&request, &ending, &trace, error);
    trace_free(&trace);
    if (ending.exit_status == 0)
        return status;
    if (status != STATUS_OK)
        console_note("%s", error->message);
    pass_on(&ending);
    return status;
}

static const Option options[] = {
    {"output", 'o', "FILE", false, "save the trace for 'report': CSV, or JSON with --format json"},
    {"device", 'd', "DEV", false, "judge by this profile, not that of the device the program used"},
    OPTION_TRACE_COUNT,
    OPTIONS_TRACE_CHOICE,
    OPTION_TRACE_WHAT_IF,
    {0},
};

const Command command_trace = {
    .name = "trace",
    .operands = "-- COMMAND...",
    .summary = "Say where an unmodified OpenCL or CUDA program spends its time",
    .example = "perfmodel trace -- ./my_solver input.mtx\nperfmodel trace -o solver.csv -- "
               "./my_solver input.mtx",
    .options = options,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .wraps_command = true,
    .run = run_trace,
};
