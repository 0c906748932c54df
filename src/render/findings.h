/* Findings: what a command has to say, as values. Text, the page and JSON all render these.
 *
 * A sentence is written with printf's %s, %d, %zu, %f and %g, with no * in them. A conversion
 * followed by {name} is also kept under that name, so that words and figures cannot disagree:
 *
 *     findings_add(findings, FINDING_HEADLINE, "busy", "%s{subject} is busy for %g{seconds:time}.",
 *                  device, seconds);
 *
 * A figure is a number in base units, with a share as a fraction. %g{name:style} shows it as the
 * say_ function below does (time, size, about, factor, percent, ranks), as a count, as bytes, or as
 * a share in whole percent. A string is kept as a name; "subject" is the series, device or kernel
 * that the finding is about. The style "unsaid" keeps either without showing it.
 *
 * Scripts rely on ids and on these names: they stay when the words change. */
#ifndef PERFMODEL_RENDER_FINDINGS_H
#define PERFMODEL_RENDER_FINDINGS_H

#include "base/text.h"
#include "base/units.h"

/* What matters most comes first. A short answer may leave out only those after FINDING_FAULT. */
typedef enum {
    FINDING_HEADLINE, /* the answer */
    FINDING_WARNING,  /* it makes the answer doubtful */
    FINDING_FAULT,    /* of the user's code or timings */
    FINDING_COMPARISON,
    FINDING_ADVICE,
    FINDING_DETAIL
} FindingRank;

typedef struct {
    char name[24];
    double number;
    size_t string; /* 1 + its place in `strings`, or 0 for a number */
} FindingValue;

typedef struct {
    const char *id; /* kebab-case; borrowed */
    FindingRank rank;
    size_t section;                  /* in an outline, the number of its series */
    size_t sentence;                 /* its place in `sentences` */
    size_t first_value, value_count; /* in `values` */
    size_t gist;                     /* the most bytes of it that a short answer tells */
} Finding;

/* In the order in which they are told. Starts as {0}. A failed allocation is remembered in
 * `sentences`, whose end is the latest finding's, and may be added to. */
typedef struct {
    Finding *items;
    size_t count, capacity;
    FindingValue *values;
    size_t value_count, value_capacity;
    Text sentences, strings;
    /* Unless 0, text is an outline of so many sections: each a subject's headline, with its other
     * findings indented below. Comparisons follow them. */
    size_t outline;
} Findings;

void findings_add(Findings *findings, FindingRank rank, const char *id, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* These add to the latest finding: words, or a value that its words do not hold as it is. A name
 * that is given again gets the new value. */
void findings_more(Findings *findings, const char *format, ...) PRINTF_LIKE(2, 3);
void findings_figure(Findings *findings, const char *name, double number);
void findings_name(Findings *findings, const char *name, const char *string);
/* A short answer tells the latest finding only as far as it now goes. The first call counts. */
void findings_end_gist(Findings *findings);
/* A short answer leaves the latest finding out, since its table or another finding stands for it.
 */
void findings_drop_gist(Findings *findings);
/* Moves the latest finding, which must be complete, to an earlier place. */
void findings_move(Findings *findings, size_t place);
void findings_free(Findings *findings);

/* It may hold a stranger's control characters. "" past the last finding. */
const char *findings_sentence(const Findings *findings, size_t index);
/* NULL if it has none. */
const char *findings_subject(const Findings *findings, size_t index);

/* A measured size in full: "16070", "1,048,576". */
Label say_size(double n);
/* A size that is about right: "4096", "1.48 M". */
Label say_about(double n);
Label say_seconds(double seconds);
/* "2.3×", "15×" */
Label say_factor(double factor);
/* 0.4 is "40%" */
Label say_percent(double fraction);
/* "1 rank", "4,096 ranks" */
Label say_ranks(double ranks);

#endif
