/* What to try. Each gain starts from the measured time, and only the largest few are said. */
#include "explain/report/findings/stages.h"

#include "analysis/what_if.h"
#include "model/basis.h"
#include "model/fft_plan.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A change that leaves more of the time than this is not worth making. */
#define WORTHWHILE 0.95
#define PROBLEMS_PER_CALL 100
/* A long series is weighed against the host at MOST_SIZES sizes. */
enum { MOST_PIECES = 3, MOST_SIZES = 256 };

/* At the size n, the measured time would fall by the factor `gain`: NaN if that is not known. */
typedef struct {
    const char *id;
    double n, measured, gain;
    char text[512];
} AdvicePiece;

typedef struct {
    const Study *study;
    const Subject *subject;
    AdvicePiece pieces[MOST_PIECES + 1]; /* the largest gain first */
    size_t count;
} Adviser;

static PRINTF_LIKE(5, 6) void offer(Adviser *adviser, const char *id, const Point *point,
                                    double gain, const char *format, ...) {
    size_t place = adviser->count;
    for (; place > 0 && fmax(adviser->pieces[place - 1].gain, 1) < gain; place--)
        adviser->pieces[place] = adviser->pieces[place - 1];
    adviser->count += adviser->count < MOST_PIECES;
    adviser->pieces[place] = (AdvicePiece){id, point->n, point->measured, gain, ""};
    FORMAT_LINE(adviser->pieces[place].text, format);
}

static void offer_time(Adviser *adviser, const char *id, size_t index, double after,
                       const char *change) {
    const Diagnosis *diagnosis = &adviser->subject->diagnosis;
    const Point *point = &diagnosis->points[index];
    if (after > 0 && after <= WORTHWHILE * point->measured)
        offer(adviser, id, point, point->measured / after,
              "Try %s: at n = %s, %s would become about %s, %s faster%s.", change,
              say_size(point->n).text, say_seconds(point->measured).text, say_seconds(after).text,
              say_factor(point->measured / after).text,
              diagnosis->basis == BASIS_ESTIMATED ? " by an estimate" : "");
}

/* What a tuned implementation would take after a change; NaN if that cannot be predicted whole. */
static double tuned_seconds(const Subject *subject, size_t index, const char *changes) {
    Prediction before, prediction;
    return subject->diagnosis.blind && what_if_measured(&subject->experiment, index, "", &before) &&
                   what_if_measured(&subject->experiment, index, changes, &prediction) &&
                   !prediction_lead_is_unfair(&prediction, &before)
               ? prediction.seconds
               : NAN;
}

/* The code saves no more than a tuned one would, and does not end up faster than that one. */
static double own_seconds(const Subject *subject, size_t index, const char *changes) {
    const Point *point = &subject->diagnosis.points[index];
    double tuned = tuned_seconds(subject, index, changes);
    return !(tuned < point->predicted) ? NAN
                                       : fmax(tuned, point->measured - (point->predicted - tuned));
}

/* If another series of the same file has made the change, what it measured at n; otherwise NaN. */
static double measured_with(const Adviser *adviser, size_t index, const Model *model, bool queued) {
    const Subject *subject = adviser->subject;
    double n = subject->diagnosis.points[index].n;
    for (size_t i = 0; i < adviser->study->count && i < STUDY_MOST_COMPARED; i++) {
        const Subject *other = &adviser->study->subjects[i];
        const Diagnosis *diagnosis = &other->diagnosis;
        size_t place = diagnosis_find(diagnosis, n);
        Settings settings;
        Error ignored;
        if (other != subject && other->source == subject->source && other->experiment.counted &&
            strcmp(other->experiment.model->name, model->name) == 0 && place < diagnosis->count &&
            diagnosis->points[place].n == n &&
            experiment_settings(&other->experiment, place, &settings, &ignored) == STATUS_OK &&
            (!queued || (settings.wait_every != 1 &&
                         diagnosis->points[place].bytes == subject->diagnosis.points[index].bytes)))
            return diagnosis->points[place].measured;
    }
    return NAN;
}

/* The middle of the sizes that overhead or latency limits; `count` if there are none. */
static size_t typical_small_size(const Diagnosis *diagnosis) {
    size_t count = 0, index = 0;
    for (size_t i = 0; i < diagnosis->count; i++)
        count += diagnosis->points[i].limiter <= CAUSE_LATENCY && !diagnosis->points[i].stray;
    for (size_t seen = 0; index < diagnosis->count; index++)
        if (diagnosis->points[index].limiter <= CAUSE_LATENCY && !diagnosis->points[index].stray &&
            seen++ == count / 2)
            break;
    return index;
}

static void advise_waiting(Adviser *adviser, size_t index) {
    const Subject *subject = adviser->subject;
    double after = own_seconds(subject, index, "wait_every=100");
    if (!isnan(after))
        offer_time(adviser, "try-waiting-less", index,
                   fmax(after, measured_with(adviser, index, subject->experiment.model, true)),
                   "waiting once in 100 operations (wait_every=100)");
}

static void advise_graph(Adviser *adviser, size_t index) {
    const Subject *subject = adviser->subject;
    if (!subject->diagnosis.blind || !model_fits_a_graph(subject->experiment.model))
        return;
    offer_time(adviser, "try-graph", index, own_seconds(subject, index, "graph=1"),
               subject->experiment.machine->profile->figures[METRIC_LAUNCH_GRAPH].typical
                   ? "a CUDA graph (graph=1), at its typical cost, if the code uses CUDA"
                   : "replaying the launches as a CUDA graph (graph=1)");
}

/* Libraries batch transforms and plain dense operations. A solver, a stencil or unknown code seldom
 * has a hundred independent problems at hand. */
static bool can_batch(const Experiment *experiment) {
    const Model *model = experiment->model;
    return experiment->counted && model->traits.batchable;
}

static void advise_batch(Adviser *adviser, size_t index) {
    const Subject *subject = adviser->subject;
    const Diagnosis *diagnosis = &subject->diagnosis;
    const Point *point = &diagnosis->points[index],
                *last = &diagnosis->points[diagnosis->count - 1];
    double work = diagnosis_work(diagnosis, point), most = diagnosis_work(diagnosis, last) / work;
    double problems = diagnosis->blind ? PROBLEMS_PER_CALL
                                       : fmin(PROBLEMS_PER_CALL, number_round(floor(most), 1));
    double floor = fmin(diagnosis->floor > 0 ? diagnosis->floor : point->fixed, point->measured);
    if (!can_batch(&subject->experiment) || problems < 2 || (diagnosis->blind && point->least == 0))
        return;
    /* The table itself says what that much work takes in one call, as far as it reaches. */
    const Point *alike = point;
    while (alike < last && diagnosis_work(diagnosis, alike + 1) <= problems * work)
        alike++;
    double together = alike->measured;
    if (alike < last)
        together = diagnosis_between(diagnosis, alike,
                                     &(Point){.bytes = problems * work, .flops = problems * work},
                                     alike + 1);
    else
        together += fmax(alike->measured - floor, 0) * (problems / most - 1);
    double after =
        fmax(together / problems, fmax(point->measured - floor * (1 - 1 / problems), point->least));
    if (diagnosis->blind)
        after = fmax(after, fmax(tuned_seconds(subject, index, "batch=100x") / problems,
                                 point->predicted - point->fixed));
    char change[64];
    string_format(change, sizeof change, "a batch of %.0f independent problems in one call",
                  problems);
    offer_time(adviser, "try-batch", index, after, change);
}

/* Fusing replaces the code, so it ends at the tuned time: at the size where that gains the most. */
static void advise_fusing(Adviser *adviser, size_t small) {
    const Subject *subject = adviser->subject;
    const Diagnosis *diagnosis = &subject->diagnosis;
    const Model *model = subject->experiment.fused;
    size_t index = diagnosis->count - 1;
    Prediction fused;
    /* A floor well under the model's shows that the code has fewer launches already. */
    const double fewer = 1.5;
    if (!what_if_measured(&subject->experiment, index, "model=fused", &fused) ||
        (diagnosis->blind && diagnosis->floor > 0 &&
         diagnosis->points->fixed > fewer * diagnosis->floor))
        return;
    char change[2 * MODEL_LINE_SIZE];
    string_format(change, sizeof change,
                  "fusing the kernels, as the model %s does (launches %g to %g, waits %g to %g)",
                  model->name, diagnosis->launches, fused.launches, diagnosis->syncs, fused.syncs);
    double after = tuned_seconds(subject, index, "model=fused");
    bool bound = diagnosis->blind && fused.basis == BASIS_BOUND;
    if ((!diagnosis->blind || bound) && small <= index)
        offer(adviser, "try-fusing", &diagnosis->points[small], NAN,
              "Try %s, unless the code does already; %s predicts the gain.", change,
              bound ? "a probed profile" : "-d");
    if (isnan(after) || bound)
        return;
    double sooner = small < index ? tuned_seconds(subject, small, "model=fused") : NAN;
    if (diagnosis->points[small < index ? small : index].measured / sooner >
        diagnosis->points[index].measured / after) {
        index = small;
        after = sooner;
    }
    /* Code that is far behind the same kernels, tuned, has another fault than not being fused. */
    const double far_behind = 4;
    double calls = fmax(diagnosis->floor - diagnosis->points->fixed, 0);
    if (diagnosis->points[index].measured - calls < far_behind * diagnosis->points[index].predicted)
        offer_time(adviser, "try-fusing", index,
                   fmax(after, measured_with(adviser, index, model, false)), change);
}

/* A solver has its fused form, and a product or a transform is not for anyone to write. */
static void advise_own_kernel(Adviser *adviser, size_t index) {
    const Subject *subject = adviser->subject;
    const Model *model = subject->experiment.model;
    if (subject_calls_vendor(subject) && !subject->experiment.fused && !model->traits.fft &&
        steps_code(model_steps(model, true)) != CODE_MATRIX)
        offer_time(adviser, "try-own-kernel", index, own_seconds(subject, index, "library=none"),
                   "one kernel of your own in place of the library's (library=none)");
}

/* A jump has its own advice; this is for a length with nothing near it to stand out from. */
static void advise_padding(Adviser *adviser) {
    const Diagnosis *diagnosis = &adviser->subject->diagnosis;
    size_t index = diagnosis->count;
    while (index > 0 && !diagnosis->points[index - 1].awkward)
        index--;
    if (index-- == 0 || (diagnosis->flags & FLAG_BIT(FLAG_JUMP)))
        return;
    const Point *point = &diagnosis->points[index];
    double smooth = fft_smooth_length(point->n);
    /* A smooth length near by was timed, and this one does not stand out from it. */
    for (const Point *other = diagnosis->points; other < diagnosis->points + diagnosis->count;
         other++)
        if (!other->awkward && fabs(log(other->n / smooth)) < log(1.1))
            return;
    char size[WHAT_IF_SIZE], change[160];
    string_format(size, sizeof size, "n=%.0f", smooth);
    string_format(change, sizeof change,
                  "padding %.0f, which has the prime factor %.0f, to %.0f if the length is free",
                  point->n, fft_largest_factor(point->n), smooth);
    if (diagnosis->blind)
        offer_time(adviser, "try-padding", index, own_seconds(adviser->subject, index, size),
                   change);
    else
        offer(adviser, "try-padding", point, NAN, "Try %s; -d predicts the gain.", change);
}

static void advise_host(Adviser *adviser, Study *study) {
    const Diagnosis *diagnosis = &adviser->subject->diagnosis;
    const Point *won = NULL, *lost = NULL;
    Experiment on_host = adviser->subject->experiment;
    on_host.machine = study->host;
    double best = 1;
    bool bound = false;
    for (size_t i = 0; i < diagnosis->count && !lost;
         i = diagnosis_next(diagnosis, i, MOST_SIZES)) {
        const Point *point = &diagnosis->points[i];
        Prediction host;
        if (point->stray || !what_if_measured(&on_host, i, "", &host) || !(host.seconds > 0))
            continue;
        *(host.seconds <= WORTHWHILE * point->measured ? &won : &lost) = point;
        bound |= won == point && host.basis == BASIS_BOUND;
        best = fmax(best, point->measured / host.seconds);
    }
    const char *name = profile_name(study->host->profile);
    const char *reach = lost ? "up to" : "at every size to";
    if (bound)
        offer(adviser, "try-host", won, NAN,
              "Try staying on the host %s n = %s, and time it: the profile of %s gives only a "
              "bound, so whether it is faster is not known.",
              reach, say_size(won->n).text, name);
    else if (won)
        offer(adviser, "try-host", won, best,
              "Try staying on the host %s n = %s: a tuned one on %s would be up to %s faster.",
              reach, say_size(won->n).text, name, say_factor(best).text);
    else if (lost)
        finding_start(study, adviser->subject, FINDING_DETAIL, "host-no-faster",
                      "The host (%s{host}) would be no faster even at n = %g{n:size}.", name,
                      lost->n);
}

void findings_advice(Study *study, const Subject *subject) {
    const Diagnosis *diagnosis = &subject->diagnosis;
    /* Until such a fault is mended, the timings say nothing of what else would help. */
    if (diagnosis->shape != SHAPE_USUAL || diagnosis->points->measured < SHORTEST_CALL ||
        diagnosis->flags &
            (FLAG_BIT(FLAG_TOO_FAST) | FLAG_BIT(FLAG_FIXED_COST) | FLAG_BIT(FLAG_NO_FIT)))
        return;
    Adviser adviser = {.study = study, .subject = subject};
    size_t small = typical_small_size(diagnosis), last = diagnosis->count - 1;
    offer_time(&adviser, "try-keeping-data", last, own_seconds(subject, last, "transfers=0"),
               "keeping the data on the device");
    advise_fusing(&adviser, small);
    if (small <= last) {
        advise_waiting(&adviser, small);
        advise_graph(&adviser, small);
        advise_batch(&adviser, small);
    }
    advise_own_kernel(&adviser, last);
    advise_padding(&adviser);
    if (study->host && subject->experiment.counted)
        advise_host(&adviser, study);
    for (const AdvicePiece *piece = adviser.pieces; piece < adviser.pieces + adviser.count; piece++)
        finding_start(study, subject, FINDING_ADVICE, piece->id,
                      "%s%g{n:unsaid}%g{seconds:unsaid}%g{speedup:unsaid}", piece->text, piece->n,
                      piece->measured, piece->gain);
}
