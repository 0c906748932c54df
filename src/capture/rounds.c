/* The lines that match are kept as one log, which is then read like any other. */
#include "capture/rounds.h"

#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "perfmodel-sweep-size"

Status rounds_start(Rounds *rounds, Error *error) {
    const char *match = rounds->reading.match ? rounds->reading.match : "{s}";
    TRY(pattern_parse(match, &rounds->pattern, error));
    rounds->has_headings = !pattern_has(&rounds->pattern, PIECE_SIZE);
    string_format(rounds->match, sizeof rounds->match, "%s%s",
                  rounds->has_headings ? HEADING " {n}\n" : "", match);
    rounds->logs = calloc(rounds->sizes->count, sizeof *rounds->logs);
    return rounds->logs ? STATUS_OK : FAIL_MEMORY(error);
}

static Status read_log(const Rounds *rounds, const Text *log, Timings *timings, Error *error) {
    TimingsOptions reading = rounds->reading;
    reading.match = rounds->match;
    TRY(text_status(log, error));
    return timings_parse("its output", text_string(log), &reading, timings, error);
}

static void add_output_end(const Text *output, Error *fault) {
    enum { SHOWN = 300 };
    size_t length = output->length > SHOWN ? SHOWN : output->length;
    char end[SHOWN + 1], *cursor = end;
    string_copy(end, sizeof end, text_string(output) + output->length - length);
    const char *lead = output->length > SHOWN ? "; its output ends: ..." : "; its output ends: ";
    for (char *line; (line = string_next_line(&cursor));)
        if (*(line = string_trim(line))) {
            error_append(fault, "%s%s", lead, line);
            lead = " | ";
        }
}

/* Adds what one run says to `lines`, or fails with why it says nothing. */
static Status take_times(Rounds *rounds, double n, const Ending *ending, const Text *output,
                         Text *lines, Error *error) {
    if (ending->timed_out || ending->exit_status != 0)
        return FAIL(error, STATUS_FAILED, "%s", child_describe_ending(ending).text);
    if (rounds->has_headings)
        text_printf(lines, HEADING " %.0f\n", n);
    bool matched =
        rounds->reading.match && pattern_filter(&rounds->pattern, text_string(output), lines) > 0;
    if (!matched && rounds->timed.count == 0)
        rounds->timed = log_find_timed_lines(text_string(output));
    if (!rounds->reading.match)
        text_printf(lines, "%.9f\n", ending->seconds);
    else if (!matched)
        return FAIL(error, STATUS_FAILED, "no line matches");
    Timings timings = {0};
    Status status = read_log(rounds, lines, &timings, error);
    timings_free(&timings);
    return status;
}

Status rounds_visit(Rounds *rounds, size_t index, bool (*interrupted)(void), Error *error) {
    double n = rounds->sizes->values[index];
    SizeLog *log = &rounds->logs[index];
    Text output = {0}, lines = {0};
    Ending ending = {0};
    char **command = child_at_size(rounds->command, n);
    Child child = {.command = command, .output = &output, .timeout = rounds->timeout};
    sigset_t mask = signals_hold();
    Status status = !command        ? FAIL_MEMORY(error)
                    : interrupted() ? STATUS_OK
                                    : child_run(&child, &mask, &ending, error);
    signals_release(&mask);
    /* Where each size has a program of its own, the others may well exist. */
    if (status != STATUS_OK && ending.exit_status != 0 && strcmp(*command, *rounds->command) != 0) {
        log->fault = *error;
        status = STATUS_OK;
    } else if (status == STATUS_OK && !interrupted()) {
        if (take_times(rounds, n, &ending, &output, &lines, &log->fault) == STATUS_OK) {
            log->fault = (Error){0};
            text_add(&log->lines, text_string(&lines));
            status = text_status(&log->lines, error);
        } else {
            add_output_end(&output, &log->fault);
        }
    }
    text_free(&output);
    text_free(&lines);
    free(command);
    return status;
}

static Status add_run(const Series *series, size_t index, bool named, Runs *runs, Error *error) {
    const SeriesStore *store = series->store;
    SeriesPoint point = series_point(series, index);
    Timing timing;
    TRY(series_reduce(&point, &timing, error));
    size_t count = point.sample_count - timing.warm_ups;
    double *kept = malloc(count * sizeof *kept);
    if (!kept)
        return FAIL_MEMORY(error);
    memcpy(kept, point.samples + timing.warm_ups, count * sizeof *kept);
    Summary summary = stats_summarise(kept, count);
    free(kept);
    /* One sample says nothing of the spread. */
    return runs_add(runs,
                    (Run){.n = point.n,
                          .seconds = timing.seconds,
                          .low = count > 1 ? summary.low : NAN,
                          .high = count > 1 ? summary.high : NAN,
                          .samples = (double)count,
                          .total_seconds = NAN,
                          .plan_seconds = NAN,
                          .series = named ? series->name : NULL,
                          .parameters = store->values +
                                        store->points[series->first + index].row * store->stride},
                    error);
}

Status rounds_collect(Rounds *rounds, Runs *runs, Error *error) {
    Timings *timings = &rounds->timings;
    Text log = {0};
    Status status = STATUS_OK;
    timings_free(timings);
    for (size_t i = 0; status == STATUS_OK && i < rounds->sizes->count; i++)
        if (*rounds->logs[i].fault.message)
            status = runs_add_failure(runs, rounds->sizes->values[i], rounds->logs[i].fault.message,
                                      error);
        else if (rounds->logs[i].lines.length > 0)
            text_add(&log, rounds->logs[i].lines.data);
    if (status == STATUS_OK && (log.length > 0 || log.failed))
        status = read_log(rounds, &log, timings, error);
    text_free(&log);
    TRY(status);
    for (const Series *series = timings->series; series < timings->series + timings->series_count;
         series++) {
        runs->parameter_names = series->store->parameters;
        runs->parameter_count = series->store->parameter_count;
        for (size_t i = 0; i < series->count; i++)
            TRY(add_run(series, i, timings->series_count > 1, runs, error));
    }
    return STATUS_OK;
}

void rounds_free(Rounds *rounds) {
    for (size_t i = 0; rounds->logs && i < rounds->sizes->count; i++)
        text_free(&rounds->logs[i].lines);
    free(rounds->logs);
    timings_free(&rounds->timings);
}
