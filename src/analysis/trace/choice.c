#include "analysis/trace/choice.h"

#include "analysis/trace/event.h"

enum { LONGEST_LIST = 300 };

bool choice_takes_mark(TraceChoice choice, const char *name) {
    return mark_is_named(name, choice.mark ? choice.mark : PROFILER_STEP_MARK);
}

void choice_note_mark(Text *others, const char *name) {
    char quoted[64];
    size_t length = strlen(name), stem = length;
    while (stem > 0 && strchr("0123456789", name[stem - 1]))
        stem--;
    size_t digits = stem;
    while (stem > 0 && digits < length && strchr(MARK_JOINTS, name[stem - 1]))
        stem--;
    length = stem > 0 && stem < digits ? stem : length;
    string_format(quoted, sizeof quoted, "'%.*s'", length < 60 ? (int)length : 60, name);
    if (others->length < LONGEST_LIST && !strstr(text_string(others), quoted))
        text_printf(others, "%s%s", others->length > 0 ? ", " : "", quoted);
}

Status choice_check(TraceChoice choice, const Trace *trace, uint64_t gpus, const char *other_marks,
                    Error *error) {
    if (choice.one_gpu && trace->use_count == 0) {
        error_format(error, "--gpu: GPU %u had no work%s", choice.gpu,
                     gpus ? "; those that had are" : "");
        for (uint64_t rest = gpus; rest; rest &= rest - 1)
            error_append(error, "%s %d", rest == gpus ? "" : ",", __builtin_ctzll(rest));
        return STATUS_BAD_INPUT;
    }
    if (trace->loop.turns > 0 && NESTED * trace->loop.turns <= choice.steps)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--steps: no loop has %.0f steps; the innermost that holds the work has %.0f",
                    choice.steps, trace->loop.turns);
    if (!choice.mark || *trace->loop.mark)
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "--step: no range named '%.60s' holds a launch or a transfer; %s%s", choice.mark,
                *other_marks ? "the other ranges are " : "no other range was seen", other_marks);
}
