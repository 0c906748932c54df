/* A checksum inside a file, as a comment in the file's own syntax. It shows that perfmodel wrote
 * the file and that nobody has changed it since, wherever it has been copied to. */
#ifndef PERFMODEL_BASE_SEAL_H
#define PERFMODEL_BASE_SEAL_H

#include "base/text.h"

/* How far the work in a file got; the seal records it. */
typedef enum { RESULT_CUT_SHORT, RESULT_WITH_FAILURES, RESULT_COMPLETE } Completeness;

typedef enum { SEAL_ABSENT, SEAL_BROKEN, SEAL_INTACT } SealState;

typedef struct {
    SealState state;
    Completeness completeness; /* if it is intact */
} Seal;

/* Fills the empty `sealed`. Knows PNG, PDF, SVG, HTML, JSON, a page's Markdown, and text whose
 * comments start with '#'. */
Status seal_add(const Text *contents, Completeness completeness, Text *sealed, Error *error);
/* Reads a regular file into the empty `contents`, less its seal if that is intact. They are the
 * caller's to free, and stay empty if the file cannot be read. */
Seal seal_read(const char *path, Text *contents);

#endif
