/* Which of several series is fastest. Only those of one job are ranked against each other. */
#include "explain/report/findings/stages.h"

#include "analysis/search/search.h"
#include "explain/profile_table.h"

#include <math.h>
#include <string.h>

/* The two fastest series of a job at one size. */
typedef struct {
    double n;
    size_t count; /* of those that were timed there */
    const Subject *first, *second;
    double first_seconds, second_seconds;
} TopTwo;

static double end_size(const Subject *subject, bool largest) {
    return subject->diagnosis.points[largest ? subject->diagnosis.count - 1 : 0].n;
}

/* Two series of one model may still differ in their work, as with another batch. */
static bool is_same_work(const Subject *a, const Subject *b) {
    double from = fmax(end_size(a, false), end_size(b, false)),
           to = fmin(end_size(a, true), end_size(b, true));
    if (!subject_same_model(a, b) || !a->experiment.counted || from > to)
        return subject_same_job(a, b);
    const double ends[] = {from, to};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        double of_a = diagnosis_at(&a->diagnosis, ends[i]).flops,
               of_b = diagnosis_at(&b->diagnosis, ends[i]).flops;
        if (fmax(of_a, of_b) > LEVEL * fmin(of_a, of_b))
            return false;
    }
    return true;
}

/* Times that cannot be true win nothing. */
static bool competes(const Subject *subject, size_t job, double n) {
    return subject->place.job == job && !(subject->diagnosis.flags & FLAG_BIT(FLAG_TOO_FAST)) &&
           n >= end_size(subject, false) && n <= end_size(subject, true);
}

static const Point *point_from(const Subject *subject, double n) {
    return &subject->diagnosis.points[diagnosis_find(&subject->diagnosis, n)];
}

static Point point_at(const Subject *subject, double n) {
    const Point *above = point_from(subject, n);
    Point point = above->n == n ? *above : diagnosis_at(&subject->diagnosis, n);
    point.predicted = above->n == n ? above->predicted : NAN;
    point.limiter = above->limiter;
    return point;
}

/* Of the series' largest sizes, or smallest, the outermost of those that most of them reach. */
static double shared_size(const Study *study, size_t job, bool largest) {
    double best = NAN;
    size_t most = 0;
    for (size_t i = job; i < study->count; i++) {
        double n = end_size(&study->subjects[i], largest);
        size_t count = 0;
        for (size_t k = job; k < study->count && study->subjects[i].place.job == job; k++)
            count += competes(&study->subjects[k], job, n);
        if (count > most || (count > 0 && count == most && (n > best) == largest)) {
            most = count;
            best = n;
        }
    }
    return best;
}

static TopTwo top_two(const Study *study, size_t job, bool largest) {
    TopTwo top = {shared_size(study, job, largest), 0, NULL, NULL, INFINITY, INFINITY};
    for (const Subject *subject = &study->subjects[job]; subject < study->subjects + study->count;
         subject++) {
        if (!competes(subject, job, top.n))
            continue;
        double seconds = point_at(subject, top.n).measured;
        top.count++;
        if (seconds < top.first_seconds)
            top = (TopTwo){top.n, top.count, subject, top.first, seconds, top.first_seconds};
        else if (seconds < top.second_seconds)
            top = (TopTwo){top.n, top.count, top.first, subject, top.first_seconds, seconds};
    }
    return top;
}

static void place_job(Study *study, size_t job, const TopTwo *top) {
    for (Subject *subject = &study->subjects[job]; subject < study->subjects + study->count;
         subject++) {
        if (subject->place.job != job)
            continue;
        bool ranked = top->second && competes(subject, job, top->n);
        subject->place.at = point_at(subject, ranked ? top->n : end_size(subject, true));
        subject->place.between = point_from(subject, subject->place.at.n)->n != subject->place.at.n;
        subject->place.factor = ranked ? subject->place.at.measured / top->first_seconds : NAN;
    }
}

static double lead_of(const TopTwo *top) {
    return top->second_seconds / top->first_seconds;
}

/* How far a time may be off by its repeats' spread and its rounding, as a factor. */
static double uncertainty(const Subject *subject, double n) {
    return 1 + point_from(subject, n)->spread + point_from(subject, n)->rounded;
}

static void add_top_two(Study *study, const TopTwo *top) {
    double lead = lead_of(top);
    bool overlap = lead <= uncertainty(top->first, top->n) * uncertainty(top->second, top->n);
    bool close = overlap || lead < SEARCH_TIE;
    bool between =
        point_from(top->first, top->n)->n != top->n || point_from(top->second, top->n)->n != top->n;
    finding_add(study, "n = %g{n:about}, %s{faster} is %s%g{factor:unsaid}%d{overlap:unsaid}",
                top->n, top->first->name, close || between ? "likely " : "", lead, overlap);
    if (top->count > 2)
        finding_add(study, "the fastest of %zu{series}, ", top->count);
    finding_add(study, "%s faster than %s{slower}%s%s.", say_lead(lead).text, top->second->name,
                between ? " (interpolated)" : "",
                overlap ? ", but their intervals overlap"
                : close ? ": about a tie"
                        : "");
}

static void say_small_sizes(Study *study, const TopTwo *large) {
    TopTwo small = top_two(study, large->first->place.job, false);
    if (!small.second || small.n >= large->n || lead_of(&small) < SEARCH_TIE ||
        (small.first == large->first && lead_of(large) >= SEARCH_TIE))
        return;
    /* After a tie this is the news, so it joins the first sentence. */
    bool tie = lead_of(large) < SEARCH_TIE && small.first == large->first;
    if (tie)
        finding_add(study, " At n = %s it leads by %s.", say_about(small.n).text,
                    say_lead(lead_of(&small)).text);
    finding_start(study, small.first, FINDING_COMPARISON, "fastest-when-small", "At ");
    if (tie)
        findings_drop_gist(&study->findings);
    add_top_two(study, &small);
    if (small.first == large->first || end_size(small.first, true) < end_size(large->first, false))
        return;
    Pairing pair = study_pair(study, (size_t)(small.first - study->subjects),
                              (size_t)(large->first - study->subjects));
    if (pair.changes > 0 && &study->subjects[pair.faster] == large->first)
        finding_add(study, " It loses the lead by about %g{crossover:about}.",
                    round(number_round(pair.at.value, 2)));
}

/* A job with a model goes first, since series with none may not time the same thing. */
static bool matters_more(const TopTwo *a, const TopTwo *b) {
    if (a->first->experiment.counted != b->first->experiment.counted)
        return a->first->experiment.counted;
    return a->count != b->count ? a->count > b->count : lead_of(a) > lead_of(b);
}

/* By name, since each runs file follows the device's drift with figures of its own. */
static bool is_own_run_beside(const Subject *subject, const Subject *first) {
    return subject->own && subject_profile(subject) &&
           strcmp(profile_name(subject_profile(subject)), profile_name(subject_profile(first))) ==
               0 &&
           strcmp(header_get(subject->origin, "host"), header_get(first->origin, "host")) == 0;
}

static void say_unranked(Study *study, size_t jobs) {
    bool probed_here = true;
    for (const Subject *subject = study->subjects; subject < study->subjects + study->count;
         subject++)
        probed_here = probed_here && is_own_run_beside(subject, study->subjects);
    if (probed_here)
        profile_say(&study->findings, FINDING_COMPARISON, subject_profile(study->subjects));
    else
        finding_start(study, study->subjects, FINDING_COMPARISON, "not-ranked",
                      "The %zu{series} series %s, so they are not ranked.", study->count,
                      jobs == study->count ? "do different work"
                                           : "share no size with times that can be true");
}

void findings_ranking(Study *study) {
    TopTwo best = {0};
    size_t jobs = 0;
    for (size_t i = 0; i < study->count; i++) {
        size_t job = 0;
        while (job < i && !is_same_work(&study->subjects[job], &study->subjects[i]))
            job++;
        study->subjects[i].place.job = job == i ? i : study->subjects[job].place.job;
    }
    for (size_t job = 0; job < study->count; job++) {
        if (study->subjects[job].place.job != job)
            continue;
        TopTwo top = top_two(study, job, true);
        place_job(study, job, &top);
        jobs++;
        if (top.second && (!best.second || matters_more(&top, &best)))
            best = top;
    }
    if (!best.second) {
        if (study->count > 1)
            say_unranked(study, jobs);
        return;
    }
    study->leading_job = best.first->place.job;
    finding_start(study, best.first, FINDING_COMPARISON, "fastest", "At ");
    add_top_two(study, &best);
    findings_figure(&study->findings, "jobs", (double)jobs);
    study->job_count = jobs;
    say_small_sizes(study, &best);
}
