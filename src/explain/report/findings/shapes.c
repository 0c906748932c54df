/* The sentences for a series whose shape is not a fixed cost and throughputs. */
#include "explain/report/findings/stages.h"

#include "analysis/search/search.h"

#include <math.h>

static void add_factors(Study *study, double least, double most) {
    Label low = say_factor(least), high = say_factor(most);
    if (most > SEARCH_TIE * least)
        finding_add(study, "%s to ", low.text);
    finding_add(study, "%s", high.text);
}

static void explain_power_law(Study *study, const Subject *subject) {
    const Diagnosis *diagnosis = &subject->diagnosis;
    const Point *first = diagnosis->points, *last = first + diagnosis->count - 1;
    finding_start(study, subject, FINDING_HEADLINE, "power-law",
                  "the time grows like n^%.1f{exponent}, from %g{first_seconds:time} at n = "
                  "%g{first_n:size} to %g{seconds:time} at %g{n:size}.",
                  diagnosis->power_law.exponent.value, first->measured, first->n, last->measured,
                  last->n);
}

static void add_miscount(Study *study, const Subject *subject, bool outgrows) {
    if (outgrows && subject->experiment.model->traits.fft)
        finding_add(
            study,
            " If n is the side of a square or a cube, say so with --set dims.%s{hint:unsaid}",
            "dims");
    else if (outgrows && subject_may_be_solve(subject))
        finding_add_growing_solve(study, subject);
    else
        finding_add(study, " Check the model and the size column.");
    finding_end_gist(study);
    finding_add(study, " Either the code does other work than the model counts, or the size column "
                       "is not the model's n: --size takes an expression.");
}

static void explain_law_fault(Study *study, const Subject *subject) {
    const Diagnosis *diagnosis = &subject->diagnosis;
    const Point *first = diagnosis->points, *last = first + diagnosis->count - 1;
    Estimate exponent = diagnosis->power_law.exponent;
    double of_work = log(diagnosis_work(diagnosis, last) / diagnosis_work(diagnosis, first)) /
                     log(last->n / first->n);
    finding_start(study, subject, FINDING_FAULT, "no-fit",
                  "no-fit: %sn^%.1f{exponent} fits these times",
                  diagnosis->shape == SHAPE_CLASS ? "apart from that, " : "", exponent.value);
    if (exponent.high - exponent.low > 0.1)
        finding_add(study, " (90%%: n^%.1f{exponent_low} to n^%.1f{exponent_high})", exponent.low,
                    exponent.high);
    if (subject->experiment.counted && isfinite(of_work)) {
        finding_add(study, ", but the work of %s grows like n^%.1f{work_exponent}.",
                    subject->experiment.model->name, of_work);
        if (!finding_add_own_causes(study, subject))
            add_miscount(study, subject, exponent.value > of_work);
    } else {
        finding_add(study,
                    ", and work in proportion to n does not. If that growth is expected, state it: "
                    "--flops 'n^%g{flops_exponent}'.",
                    number_round(exponent.value, 2));
    }
}

static void explain_class(Study *study, const Subject *subject) {
    const SizeClass *found = &subject->diagnosis.size_class;
    finding_start(study, subject, FINDING_HEADLINE, "size-class",
                  "%s%s{class} take %g{slow:unsaid}%g{least_factor:unsaid}%g{most_factor:unsaid}",
                  found->slow ? "" : "sizes that are not ", found->name, (double)found->slow,
                  found->least, found->most);
    add_factors(study, found->least, found->most);
    finding_add(study, " as long as %s near them.", found->slow ? "the other sizes" : found->name);
    finding_start(study, subject, FINDING_FAULT, "class-jump", "jump ");
    finding_add_sizes(study, &subject->diagnosis, FLAG_JUMP);
    if (!found->slow)
        finding_add(
            study,
            ". The code may have a faster kernel for %s: use or pad to those.%s{cause:unsaid}",
            found->name, "faster-kernel");
    else if (found->aligned)
        finding_add(study,
                    ". With such a stride, rows may collide in a cache or in memory's banks: pad "
                    "them by a few elements.%s{cause:unsaid}",
                    "stride");
    else
        finding_add(study,
                    ". The code may factor the size, as an FFT does: pad to one with small factors "
                    "only.%s{cause:unsaid}",
                    "factors");
    finding_end_gist(study);
    if (found->also_by_factors)
        finding_add(study,
                    " The slow sizes are also those with a prime factor above 13, which matters to "
                    "code that factors the size. To tell, time a power of 3.%s{other_cause:unsaid}",
                    "factors");
}

static void explain_drop(Study *study, const Subject *subject) {
    const Diagnosis *diagnosis = &subject->diagnosis;
    const Point *after = &diagnosis->points[diagnosis->turn], *top = after - 1;
    finding_start(study, subject, FINDING_HEADLINE, "drop",
                  "the time rises with n to %g{seconds:time} at n = %g{n:size}, and then falls "
                  "%g{factor:factor}, to %g{next_seconds:time} at %g{next_n:size}.",
                  top->measured, top->n, top->measured / after->measured, after->measured,
                  after->n);
    finding_start(study, subject, FINDING_FAULT, "slow", "slow ");
    finding_add_sizes(study, diagnosis, FLAG_SLOW);
    finding_add(study, ", since a larger size is quicker.");
    if (!finding_add_own_causes(study, subject))
        finding_add(study,
                    " A faster path may start too late: lower the size at which the code "
                    "switches.%s{cause:unsaid}",
                    "late-switch");
}

static void explain_shelf(Study *study, const Subject *subject) {
    const Point *point = &subject->diagnosis.points[subject->diagnosis.turn];
    finding_start(study, subject, FINDING_HEADLINE, "step",
                  "the time steps from %g{previous_seconds:time} at n = %g{previous_n:size} to "
                  "%g{seconds:time} at %g{n:size}, and stays up.",
                  point[-1].measured, point[-1].n, point->measured, point->n);
    finding_start(study, subject, FINDING_FAULT, "added-cost",
                  "jump at n = %g{n:size}: about %g{seconds:time} is added from there on.",
                  point->n, point->measured - point->trend);
    if (!finding_add_own_causes(study, subject))
        finding_add(study, " The code may start threads, a device or an allocation: switch later, "
                           "or keep what it sets up.");
}

bool findings_shape(Study *study, const Subject *subject) {
    static void (*const explain[])(Study *,
                                   const Subject *) = {[SHAPE_POWER_LAW] = explain_power_law,
                                                       [SHAPE_CLASS] = explain_class,
                                                       [SHAPE_DROP] = explain_drop,
                                                       [SHAPE_SHELF] = explain_shelf};
    const Diagnosis *diagnosis = &subject->diagnosis;
    if (diagnosis->shape == SHAPE_USUAL ||
        point_has(&diagnosis->points[diagnosis->count - 1], FLAG_TOO_FAST))
        return false;
    explain[diagnosis->shape](study, subject);
    if (diagnosis->follows_law)
        explain_law_fault(study, subject);
    return true;
}
