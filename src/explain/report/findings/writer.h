/* Adding sentences to a study, and the phrases that its findings share. */
#ifndef PERFMODEL_EXPLAIN_REPORT_FINDINGS_WRITER_H
#define PERFMODEL_EXPLAIN_REPORT_FINDINGS_WRITER_H

#include "explain/phrases.h"
#include "explain/report/study.h"

/* findings_add for a finding about a series, and findings_more. */
#define finding_start(study, subject, rank, ...)                                                   \
    (findings_add(&(study)->findings, rank, __VA_ARGS__), finding_about(study, subject))
#define finding_add(study, ...) findings_more(&(study)->findings, __VA_ARGS__)
#define finding_end_gist(study) findings_end_gist(&(study)->findings)
void finding_about(Study *study, const Subject *subject);

/* Adds "at n = 512", "at n = 512 and 4096", or "at 7 sizes from 512 to 65536", and the
 * figures sizes, from and to. */
void finding_add_sizes(Study *study, const Diagnosis *diagnosis, Flag flag);

/* The causes that a user's code may have do not apply to perfmodel's own runs. For those it ends
 * the gist, adds a sentence with the causes that do, and returns true. */
bool finding_add_own_causes(Study *study, const Subject *subject);
/* If the model is one iteration of a solver, adds that times which outgrow it may be of solves. */
void finding_add_growing_solve(Study *study, const Subject *subject);

/* Work per second: "3.07 TB/s", or "1.8 ns per element" if the series has no model. */
Label say_rate(const Subject *subject, Work work, double rate);
/* What its times are held against: "the fitted time", "what a tuned one would". */
const char *say_standard(const Subject *subject);
/* What the series' sizes count. */
const char *say_noun(const Subject *subject);

#endif
