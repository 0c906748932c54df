#include "capture/rounds.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "cli/plot_option.h"
#include "cli/report_folder.h"
#include "cli/report_inputs.h"
#include "cli/runs_table.h"
#include "cli/target.h"
#include "cli/timings_input.h"
#include "io/document.h"
#include "model/counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WALL_TIME_CAVEAT "each time is the whole command's, so its start-up is in it"

enum { USUAL_ROUNDS = 5, MOST_ROUNDS = 10000, MOST_SIZES = 500 };

typedef struct {
    const CommandArguments *arguments;
    CommandArguments report; /* those that explain the runs file */
    char path[PATH_SIZE];
    Problem problem;
    Rounds rounds;
    size_t round_count, failures;
    Runs runs;
    Notes failed; /* the sizes that are left out */
} SweepJob;

static Status load_problem(const CommandArguments *arguments, Problem *problem, Error *error) {
    const char *model = arguments_value(arguments, "model"),
               *sizes = arguments_value(arguments, "sizes");
    if (!sizes)
        return FAIL(error, STATUS_BAD_INPUT, "sweep needs the sizes to run, as in -n 1k:1M");
    if (!child_takes_size(arguments->operands))
        return FAIL(error, STATUS_BAD_INPUT,
                    "the command has no {n}, so every size would do the same; put {n} where it "
                    "takes its size, or start it with env NAME={n}");
    if (model || problem_has_formulas(arguments) || arguments_value(arguments, "launches") ||
        arguments_value(arguments, "syncs"))
        TRY(problem_load(arguments, model, problem, error));
    else if (arguments_value(arguments, "set"))
        return FAIL(error, STATUS_BAD_INPUT, "--set needs a model; name one with -m");
    else
        TRY(sizes_parse(sizes, &problem->sizes, error));
    if (problem->sizes.count > MOST_SIZES)
        return FAIL(error, STATUS_BAD_INPUT, "a sweep has at most %d sizes", MOST_SIZES);
    Counts counts;
    for (size_t i = 0; problem->model && i < problem->sizes.count; i++)
        TRY(counts_evaluate(problem->model, &problem->settings, NULL, problem->sizes.values[i],
                            &counts, error));
    return STATUS_OK;
}

static Status plan_rounds(SweepJob *job, Error *error) {
    const char *count = arguments_value(job->arguments, "rounds"),
               *timeout = arguments_value(job->arguments, "timeout");
    Rounds *rounds = &job->rounds;
    double number = USUAL_ROUNDS;
    *rounds = (Rounds){.command = job->arguments->operands, .sizes = &job->problem.sizes};
    if (count && !(number_parse(count, &number) && number >= 1 && number <= MOST_ROUNDS &&
                   number == floor(number)))
        return FAIL(error, STATUS_BAD_INPUT, "--rounds is a whole number from 1 to %d, not '%.40s'",
                    MOST_ROUNDS, count);
    job->round_count = (size_t)number;
    if (timeout && (quantity_parse(timeout, UNIT_SECONDS, &rounds->timeout, error) != STATUS_OK ||
                    rounds->timeout <= 0))
        return FAIL(error, STATUS_BAD_INPUT, "--timeout is a time such as 30s or 2min, not '%.40s'",
                    timeout);
    TRY(timings_options(job->arguments, &rounds->reading, error));
    rounds->reading.model = job->problem.model;
    return rounds_start(rounds, error);
}

static bool writes_page(const SweepJob *job) {
    return job->arguments->format == FORMAT_TEXT && !file_is_stream(job->path);
}

/* `report` gets the options that say what was computed, and on what. */
static Status plan_report(SweepJob *job, Error *error) {
    static const char *const shared[] = {"model", "device", "plot",     "set",
                                         "bytes", "flops",  "launches", "syncs"};
    const CommandArguments *own = job->arguments;
    CommandArguments *report = &job->report;
    *report = (CommandArguments){.command = &command_report,
                                 .given = calloc(own->given_count, sizeof(GivenOption)),
                                 .operands = calloc(2, sizeof(char *)),
                                 .operand_count = 1,
                                 .outputs = own->outputs};
    if (!report->given || !report->operands)
        return FAIL_MEMORY(error);
    report->operands[0] = job->path;
    for (size_t i = 0; i < own->given_count; i++)
        for (size_t k = 0; k < COUNT_OF(shared); k++)
            if (strcmp(own->given[i].option->name, shared[k]) == 0)
                report->given[report->given_count++] = own->given[i];
    /* It takes the place of --sizes. */
    static const Option every_size = {.name = REPORT_EVERY_SIZE};
    if (sizes_are_listed(arguments_value(own, "sizes")))
        report->given[report->given_count++] = (GivenOption){&every_size, ""};
    return STATUS_OK;
}

static Status plan_outputs(SweepJob *job, Error *error) {
    const CommandArguments *arguments = job->arguments;
    const char *named = output_path(arguments);
    TRY(plan_report(job, error));
    string_copy(job->path, sizeof job->path, named ? named : "");
    if (arguments_value(arguments, "plot") && !writes_page(job))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--plot is part of the explanation, which needs --format text and a runs file");
    if (writes_page(job))
        TRY(report_folder_check(&job->report, error));
    TRY(plot_option_check(arguments, error));
    if (named)
        return output_check(arguments, OUTPUT_RUNS, error);
    TRY(folder_create(REPORT_FOLDER, error));
    TRY(output_claim_free(arguments, REPORT_FOLDER "/sweep", ".runs.csv", job->path, error));
    return output_check_unnamed(arguments, job->path, OUTPUT_RUNS, error);
}

static Status collect(SweepJob *job, Error *error) {
    const char *match = job->rounds.reading.match, *per = job->rounds.reading.per;
    Header *header = &job->runs.header;
    runs_free(&job->runs);
    if (arguments_value(job->arguments, "model"))
        TRY(runs_describe_model(&job->runs, job->problem.model, &job->problem.settings, error));
    TRY(header_set(header, RUNS_COMMAND, child_describe(job->arguments->operands).text, error));
    TRY(header_set(header, RUNS_TIMER, match ? match : RUNS_WALL_TIME, error));
    if (per)
        TRY(header_set(header, "per", per, error));
    TRY(document_stamp(header, error));
    return rounds_collect(&job->rounds, &job->runs, error);
}

static Status save_progress(SweepJob *job, Error *error) {
    TRY(collect(job, error));
    return file_is_stream(job->path)
               ? STATUS_OK
               : runs_save(job->arguments, job->path, &job->runs, RESULT_CUT_SHORT, error);
}

static Status run_round(SweepJob *job, size_t round, Error *error) {
    const Sizes *sizes = &job->problem.sizes;
    char task[96];
    string_format(task, sizeof task, "round %zu of %zu", round + 1, job->round_count);
    for (size_t i = 0; i < sizes->count && !interrupt_pending(); i++) {
        const Error *fault = &job->rounds.logs[i].fault;
        console_progress(task, (double)i / (double)sizes->count);
        if (*fault->message)
            continue;
        TRY(rounds_visit(&job->rounds, i, interrupt_pending, error));
        if (*fault->message) {
            job->failures++;
            notes_add(&job->failed, NULL, "left out n = %s: %s",
                      count_format(sizes->values[i]).text, fault->message);
        }
        /* Later rounds only add samples to sizes that are saved. */
        if (round == 0 && i + 1 < sizes->count)
            TRY(save_progress(job, error));
    }
    console_progress("", 1);
    return save_progress(job, error);
}

static void note_reading(SweepJob *job) {
    const TimedLines *timed = &job->rounds.timed;
    Notes notes = {.brief = job->failed.brief};
    /* The report tells of the failures and of the start-up itself. */
    bool reported = notes.brief && writes_page(job) && job->runs.count > 0 && !interrupt_pending();
    if (!reported)
        notes_flush(&job->failed);
    if (!notes.brief)
        notes_add_lines(&notes, NULL, &job->rounds.timings.remarks);
    notes_add_lines(&notes, NULL, &job->rounds.timings.notes);
    notes_flush(&notes);
    if (!job->rounds.reading.match && job->runs.count > 0 && !reported)
        console_note(WALL_TIME_CAVEAT "; --match takes the time from its output instead");
    if (timed->count == 0 || (job->rounds.reading.match && job->runs.count > 0))
        return;
    Error hint;
    error_format(&hint, "it prints '%s'", timed->first);
    log_explain_match(false, &hint);
    console_note("%s", hint.message);
}

static Status publish(SweepJob *job, Error *error) {
    const char *device = arguments_value(job->arguments, "device");
    TRY(runs_save(job->arguments, job->path, &job->runs,
                  output_completeness(job->failures > 0 ? STATUS_FAILED : STATUS_OK), error));
    job->report.operands[0] = (char *)output_saved_as(job->arguments, job->path);
    if (!file_is_stream(job->path))
        console_note("saved %s", job->report.operands[0]);
    if (output_is_standard(job->arguments))
        return STATUS_OK;
    if (writes_page(job) && !interrupt_pending())
        return command_report.run(&job->report, error);
    Findings findings = {0};
    bool whole = !job->rounds.reading.match;
    findings_add(&findings, FINDING_HEADLINE, whole ? "wall-times" : "printed-times",
                 "Times of %s{subject}%s.", child_describe(job->arguments->operands).text,
                 whole ? "; " WALL_TIME_CAVEAT : "");
    return runs_print_short(job->arguments, &job->problem, &job->runs, device ? device : "",
                            &findings, error);
}

static Status do_job(SweepJob *job, Error *error) {
    TRY(load_problem(job->arguments, &job->problem, error));
    TRY(plan_rounds(job, error));
    TRY(target_check(arguments_value(job->arguments, "device"), error));
    TRY(plan_outputs(job, error));
    size_t count = job->problem.sizes.count;
    interrupt_catch();
    for (size_t i = 0; i < job->round_count && job->failures < count && !interrupt_pending(); i++)
        TRY(run_round(job, i, error));
    interrupt_release();
    note_reading(job);
    if (job->runs.count > 0)
        TRY(publish(job, error));
    if (interrupt_pending())
        return FAIL(error, STATUS_FAILED, "interrupted");
    return job->failures == 0 ? STATUS_OK
                              : FAIL(error, STATUS_FAILED, "%zu of %zu sizes could not be timed",
                                     job->failures, count);
}

static Status run_sweep(const CommandArguments *arguments, Error *error) {
    SweepJob job = {.arguments = arguments, .failed.brief = console_is_short(arguments->format)};
    Status status = do_job(&job, error);
    runs_free(&job.runs);
    rounds_free(&job.rounds);
    problem_free(&job.problem);
    arguments_free(&job.report);
    return status;
}

static const Option options[] = {
    OPTION_SIZES,
    {"match", 0, "PATTERN", false, "where its output has the time, as in 'took {ms} ms'"},
    {"per", 0, "EXPR", false, "the operations that each time covers: a number or a field"},
    {"decimal", 0, "MARK", false, "point or comma, where 1,234 could be read in two ways"},
    {"rounds", 0, "COUNT", false, "how often each size is run (default 5)"},
    {"timeout", 0, "TIME", false, "give up a size when one run takes longer"},
    {"output", 'o', "RUNS", false, "save the timings here, not beside the page; - prints the file"},
    {"model", 'm', "MODEL", false, "what it computes: a model's name or file"},
    {"device", 'd', "DEV", false, "judge against this device; without it, the times are fitted"},
    {"plot", 0, "FILE", false, "also draw time against size: .svg, .png, .pdf, or - for here"},
    OPTION_SET,
    OPTIONS_FORMULAS,
    {0},
};

const Command command_sweep = {
    .name = "sweep",
    .operands = "-- COMMAND...",
    .summary = "Time your own command at each size {n}, and explain the times",
    .example = "perfmodel sweep -n 1k:10M -m axpy --match 'took {ms} ms' -- ./my_axpy {n}",
    .options = options,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .wraps_command = true,
    .run = run_sweep,
};
