#include "cli/fail_on.h"

#include <string.h>

/* What a trace can show: its costly patterns, and then the flags of its kernels. */
enum { TRACE_SHORT = ADVICE_COUNT, TRACE_SMALL, TRACE_SIGN_COUNT };

static const char *sign_name(bool trace, unsigned sign) {
    if (!trace)
        return flag_names[sign];
    return sign < ADVICE_COUNT ? advice_info[sign].name : sign == TRACE_SHORT ? "short" : "small";
}

static Status read_name(const char *name, bool trace, unsigned *wanted, Error *error) {
    /* Nearly every sweep starts on a floor and every program has a short kernel: no faults. */
    if (strcmp(name, "any") == 0) {
        *wanted |= trace ? (1U << ADVICE_COUNT) - 1 : FLAGS_FAULT;
        return STATUS_OK;
    }
    Nearest nearest = {.wanted = name};
    Text known = {0};
    unsigned count = trace ? (unsigned)TRACE_SIGN_COUNT : (unsigned)FLAG_COUNT;
    for (unsigned sign = 0; sign < count; sign++)
        if (strcmp(name, sign_name(trace, sign)) == 0) {
            *wanted |= 1U << sign;
            return STATUS_OK;
        }
    for (unsigned sign = 0; sign < count; sign++) {
        nearest_offer(&nearest, sign_name(trace, sign));
        text_printf(&known, "%s, ", sign_name(trace, sign));
    }
    nearest_offer(&nearest, "any");
    error_format(error, "--fail-on: '%.40s' is no flag of %s (%sany)", name,
                 trace ? "a trace" : "timings", text_string(&known));
    nearest_hint(&nearest, error);
    text_free(&known);
    return STATUS_BAD_INPUT;
}

/* Sets a bit of *wanted for each flag or sign that the option names. */
static Status read_option(const CommandArguments *arguments, bool trace, unsigned *wanted,
                          Error *error) {
    const char *list = arguments_value(arguments, "fail-on");
    char name[NAME_SIZE];
    *wanted = 0;
    for (const char *at = list; at && string_next_item(&at, ", ", name, sizeof name);)
        if (*name)
            TRY(read_name(name, trace, wanted, error));
    return list && *wanted == 0
               ? FAIL(error, STATUS_BAD_INPUT, "--fail-on takes flags, such as jump,slow, or any")
               : STATUS_OK;
}

Status fail_on_check(const CommandArguments *arguments, bool trace, Error *error) {
    unsigned wanted = 0;
    return read_option(arguments, trace, &wanted, error);
}

/* Frees the list. */
static Status trip(Text *found, Error *error) {
    Status status = found->length == 0
                        ? text_status(found, error)
                        : FAIL(error, STATUS_THRESHOLD, "--fail-on: %s", text_string(found));
    text_free(found);
    return status;
}

Status fail_on_study(const CommandArguments *arguments, const Study *study, Error *error) {
    unsigned wanted = 0;
    TRY(read_option(arguments, false, &wanted, error));
    Text found = {0};
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        size_t count = 0;
        for (size_t i = 0; i < study->count && (wanted & FLAG_BIT(flag)); i++) {
            const Subject *subject = &study->subjects[i];
            Flagged flagged = diagnosis_flagged(&subject->diagnosis, flag);
            if (flagged.count > 0 && count == 0)
                text_printf(&found, "%s%s in %.60s at n = %s", found.length > 0 ? "; " : "",
                            flag_names[flag], subject->name,
                            count_format(subject->diagnosis.points[flagged.first].n).text);
            count += flagged.count;
        }
        if (count > 1)
            text_printf(&found, " and %zu more", count - 1);
    }
    return trip(&found, error);
}

Status fail_on_trace(const CommandArguments *arguments, const Trace *trace, Error *error) {
    unsigned wanted = 0;
    TRY(read_option(arguments, true, &wanted, error));
    Analysis analysis = trace_analyse(trace);
    Text found = {0};
    for (const Advice *advice = analysis.advice.items;
         advice < analysis.advice.items + analysis.advice.count; advice++)
        if (wanted & 1U << advice->kind)
            text_printf(&found, "%s%s, %s times", found.length > 0 ? "; " : "",
                        advice_info[advice->kind].name, count_format(advice->count).text);
    for (unsigned sign = TRACE_SHORT; sign < TRACE_SIGN_COUNT; sign++)
        for (size_t i = 0; i < trace->kernel_count && (wanted & 1U << sign); i++) {
            KernelVerdict verdict = kernel_verdict(trace, &trace->kernels[i]);
            if (sign == TRACE_SHORT ? verdict.shorter_than_launch : verdict.too_small) {
                text_printf(&found, "%sthe kernel %.60s is %s", found.length > 0 ? "; " : "",
                            trace->kernels[i].name, sign_name(true, sign));
                break;
            }
        }
    return trip(&found, error);
}
