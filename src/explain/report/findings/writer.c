#include "explain/report/findings/writer.h"

void finding_about(Study *study, const Subject *subject) {
    Findings *findings = &study->findings;
    findings_name(findings, "subject", subject->name);
    if (!findings->sentences.failed)
        findings->items[findings->count - 1].section = (size_t)(subject - study->subjects);
}

void finding_add_sizes(Study *study, const Diagnosis *diagnosis, Flag flag) {
    Flagged flagged = diagnosis_flagged(diagnosis, flag);
    Label first = say_size(diagnosis->points[flagged.first].n);
    Label last = say_size(diagnosis->points[flagged.last].n);
    finding_add(study, "%zu{sizes:unsaid}%g{from:unsaid}%g{to:unsaid}", flagged.count,
                diagnosis->points[flagged.first].n, diagnosis->points[flagged.last].n);
    if (flagged.count == 1)
        finding_add(study, "at n = %s", first.text);
    else if (flagged.count == 2)
        finding_add(study, "at n = %s and %s", first.text, last.text);
    else if (flagged.count == diagnosis->count)
        finding_add(study, "at every size");
    else
        finding_add(study, "at %s sizes from %s to %s", count_format((double)flagged.count).text,
                    first.text, last.text);
}

bool finding_add_own_causes(Study *study, const Subject *subject) {
    if (subject->own) {
        finding_end_gist(study);
        finding_add(study,
                    " These are perfmodel's own runs, so the calls and the counts are known. "
                    "Possible causes: the device was disturbed, or is not as its profile has it; "
                    "or it has a cost that the model lacks. To tell, probe and run again "
                    "on an idle machine.%s{cause:unsaid}",
                    "device");
    }
    return subject->own;
}

void finding_add_growing_solve(Study *study, const Subject *subject) {
    if (subject_may_be_solve(subject))
        finding_add(
            study,
            " If each time is a whole solve, give its iterations with --per.%s{cause:unsaid}",
            "growing-solve");
}

Label say_rate(const Subject *subject, Work work, double rate) {
    if (subject->experiment.counted || subject->in_bytes)
        return quantity_format(rate,
                               work == WORK_FLOPS ? UNIT_FLOPS_PER_SECOND : UNIT_BYTES_PER_SECOND);
    Label label;
    string_format(label.text, sizeof label.text, "%s per element", say_seconds(1 / rate).text);
    return label;
}

const char *say_standard(const Subject *subject) {
    if (subject->diagnosis.basis >= BASIS_ESTIMATED)
        return subject->diagnosis.basis == BASIS_BOUND ? "the least that the given figures allow"
                                                       : "the estimate for a tuned one";
    return !subject->diagnosis.blind   ? "the fitted time"
           : subject_is_rival(subject) ? "what a tuned one would"
                                       : "the predicted time";
}

const char *say_noun(const Subject *subject) {
    return subject->in_bytes ? "bytes" : subject->experiment.model->noun;
}
