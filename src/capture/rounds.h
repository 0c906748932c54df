/* Times a user's command at each of a list of sizes, in interleaved rounds. */
#ifndef PERFMODEL_CAPTURE_ROUNDS_H
#define PERFMODEL_CAPTURE_ROUNDS_H

#include "base/sizes.h"
#include "capture/child.h"
#include "io/table/log_lines.h"
#include "io/table/pattern.h"
#include "io/timings/timings.h"

typedef struct {
    Text lines;  /* those of its runs' output that matched */
    Error fault; /* why it failed; empty if it has not */
} SizeLog;

/* The caller fills the first part and zeroes the rest. */
typedef struct {
    char *const *command;
    const Sizes *sizes;
    double timeout;         /* of one run; 0 for none */
    TimingsOptions reading; /* with no `match`, the time is the wall time */

    SizeLog *logs;
    Pattern pattern;
    char match[2 *
               PATTERN_MAX_LENGTH]; /* its text; a heading gives the size if the user's does not */
    bool has_headings;
    TimedLines timed; /* of the first output with a time in it, if that was not read */
    Timings timings;  /* that the latest runs borrow their names from */
} Rounds;

/* Free the rounds whatever the status. */
Status rounds_start(Rounds *rounds, Error *error);
/* Runs size number `index` once, as child_run does a program apart. If that gives no time, the size
 * gets a fault and loses its earlier times. A run that `interrupted` shows to have been cut short
 * is forgotten. Fails only if the command cannot be started, or memory runs out. */
Status rounds_visit(Rounds *rounds, size_t index, bool (*interrupted)(void), Error *error);
/* Adds a row for each series and size so far, and the failures, to runs that have neither. They
 * borrow from the rounds until this is next called. */
Status rounds_collect(Rounds *rounds, Runs *runs, Error *error);
void rounds_free(Rounds *rounds);

#endif
