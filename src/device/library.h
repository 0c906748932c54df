/* Libraries that are loaded at run time, so that the program starts without them. */
#ifndef PERFMODEL_DEVICE_LIBRARY_H
#define PERFMODEL_DEVICE_LIBRARY_H

#include "base/error.h"

#include <stddef.h>

/* List a library's functions once, as `#define CALLS(X) X(first) X(second)`. Its table is then
 * `struct { CALLS(LIBRARY_POINTER) }`, typed by its own header, and its names are
 * `{CALLS(LIBRARY_NAME) NULL}`. A name that the header maps to a versioned one follows it. */
#define LIBRARY_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define LIBRARY_QUOTE(name) #name
#define LIBRARY_NAME(name) LIBRARY_QUOTE(name),

/* Both fill a table with a pointer for each of the names, or fail with the file or function that is
 * missing. Nothing is unloaded: drivers leave threads. */

/* For a library of which the system has one. A preload goes first, as for a linked library. */
Status library_load(const char *file, const char *const *names, void *table, Error *error);
/* For one whose releases may be open side by side: the functions are this file's own. */
Status library_load_apart(const char *file, const char *const *names, void *table, Error *error);

#endif
