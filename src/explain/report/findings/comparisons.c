/* Where one measured series overtakes another. */
#include "explain/report/findings/stages.h"

#include "analysis/search/race.h"

#include <math.h>
#include <string.h>

static bool is_comparable(const Subject *a, const Subject *b) {
    Course course;
    if (a == b || !subject_same_job(a, b))
        return false;
    course_of_series(&course, &a->diagnosis, &b->diagnosis);
    return course.count > 0;
}

static bool is_host(const Subject *subject) {
    const Profile *profile = subject_profile(subject);
    return subject->origin && profile && strcmp(header_get(&profile->header, "type"), "host") == 0;
}

static void add_standing(Study *study, double ratio, double n) {
    if (ratio < SEARCH_TIE)
        finding_add(study, "is level at n = %s", say_size(n).text);
    else
        finding_add(study, "takes %s as long at n = %s", say_factor(ratio).text, say_size(n).text);
}

static void add_never(Study *study, const Subject *winner, const Subject *loser,
                      const Pairing *found) {
    finding_start(study, winner, FINDING_COMPARISON, "never-overtakes",
                  "%s{slower} never overtakes %s{faster} in this range: it ", loser->name,
                  winner->name);
    add_standing(study, found->first_ratio, found->first_n);
    finding_add(study,
                found->first_n < found->last_n ? ", and " : ", the one size that they share");
    if (found->first_n < found->last_n)
        add_standing(study, found->last_ratio, found->last_n);
    finding_add(study, ".");
}

static void add_change(Study *study, const Subject *winner, const Subject *loser,
                       const Pairing *found) {
    finding_start(study, winner, FINDING_COMPARISON, "overtakes",
                  "%s{faster} overtakes %s{slower} between n = %g{low:size} and %g{high:size}, at "
                  "about %g{n:about}",
                  winner->name, loser->name, found->at.low, found->at.high,
                  round(number_round(found->at.value, 2)));
    if (found->last_ratio > SEARCH_TIE)
        finding_add(study, ", and is %s faster at %s", say_factor(found->last_ratio).text,
                    say_size(found->last_n).text);
    if (found->changes > 1)
        finding_add(study, ". That is the last of %zu{changes} changes of the lead",
                    found->changes);
    else if (found->first_ratio * SEARCH_TIE < 1)
        finding_add(study, ". Below that, stay %s %s: it is %s faster at %s",
                    is_host(loser) ? "on the host, with" : "with", loser->name,
                    say_factor(1 / found->first_ratio).text, say_size(found->first_n).text);
    finding_add(study, ".");
}

Pairing study_pair(const Study *study, size_t a, size_t b) {
    Course course;
    Race race;
    Runner runners[] = {{.measured = &study->subjects[a].diagnosis},
                        {.measured = &study->subjects[b].diagnosis}};
    course_of_series(&course, runners[0].measured, runners[1].measured);
    runner_time(&runners[0], &course);
    runner_time(&runners[1], &course);
    race_run(&course, &runners[0], &runners[1], &race);
    bool swap = race.leader == &runners[0];
    const double *slower = runners[swap].seconds, *faster = runners[!swap].seconds;
    size_t last = course.count - 1;
    Crossover change = race.count > 0 ? race.crossovers[race.count - 1] : (Crossover){0};
    return (Pairing){swap ? b : a,
                     swap ? a : b,
                     !race.leader,
                     race.count,
                     {change.n, change.from, change.to},
                     course.sizes[0],
                     course.sizes[last],
                     slower[0] / faster[0],
                     slower[last] / faster[last]};
}

static void compare(Study *study, size_t a, size_t b) {
    Pairing *found = study->comparisons;
    for (; found < study->comparisons + study->comparison_count; found++)
        if (found->slower + found->faster == a + b && (found->slower == a || found->slower == b))
            return;
    *found = study_pair(study, a, b);
    study->comparison_count++;
    const Subject *loser = &study->subjects[found->slower],
                  *winner = &study->subjects[found->faster];
    if (found->level && found->first_n == found->last_n)
        finding_start(
            study, winner, FINDING_COMPARISON, "level",
            "%s{slower} and %s{faster} are level at n = %s, the one size that they share.",
            loser->name, winner->name, say_size(found->last_n).text);
    else if (found->level)
        finding_start(study, winner, FINDING_COMPARISON, "level",
                      "%s{slower} and %s{faster} are level, to within %.0f%%, from n = %s to %s.",
                      loser->name, winner->name, 100 * (SEARCH_TIE - 1),
                      say_size(found->first_n).text, say_size(found->last_n).text);
    else if (found->changes == 0)
        add_never(study, winner, loser, found);
    else
        add_change(study, winner, loser, found);
    finding_add(study,
                "%g{first_n:unsaid}%g{first_factor:unsaid}%g{last_n:unsaid}%g{last_factor:unsaid}",
                found->first_n, found->first_ratio, found->last_n, found->last_ratio);
    findings_drop_gist(&study->findings);
}

static double last_ratio(const Subject *a, const Subject *b) {
    const Diagnosis *of_a = &a->diagnosis, *of_b = &b->diagnosis;
    double n = fmin(of_a->points[of_a->count - 1].n, of_b->points[of_b->count - 1].n);
    return diagnosis_at(of_a, n).measured / diagnosis_at(of_b, n).measured;
}

/* With one or two rivals a series meets each, and with more only the fastest. */
static void compare_with_rivals(Study *study, size_t index, size_t count) {
    const Subject *subject = &study->subjects[index];
    size_t rivals[STUDY_MOST_COMPARED], rival_count = 0, fastest = 0;
    double largest = 0;
    for (size_t other = 0; other < count; other++) {
        if (!is_comparable(subject, &study->subjects[other]))
            continue;
        rivals[rival_count++] = other;
        double ratio = last_ratio(subject, &study->subjects[other]);
        if (ratio > largest) {
            largest = ratio;
            fastest = other;
        }
    }
    if (rival_count > 2 && largest > 0)
        compare(study, index, fastest);
    for (size_t i = 0; rival_count <= 2 && i < rival_count; i++)
        compare(study, index, rivals[i]);
}

void findings_comparisons(Study *study) {
    size_t count = study->count < STUDY_MOST_COMPARED ? study->count : STUDY_MOST_COMPARED;
    for (size_t i = 0; i < count; i++)
        compare_with_rivals(study, i, count);
    if (count == study->count)
        return;
    finding_start(
        study, study->subjects, FINDING_COMPARISON, "not-all-compared",
        "Only the first %zu{compared} series were compared in pairs; --where chooses others.",
        count);
    findings_drop_gist(&study->findings);
}
