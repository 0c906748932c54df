/* Reading whole files, and writing them so that a fault never leaves half of one. */
#ifndef PERFMODEL_BASE_FILE_H
#define PERFMODEL_BASE_FILE_H

#include "base/text.h"

enum { PATH_SIZE = 4096 };

/* Reads a file, or standard input for "-", into `contents`, which starts as {0} and is the
 * caller's to free whatever the status. More than `limit` bytes is refused. */
Status file_read(const char *path, size_t limit, Text *contents, Error *error);
/* The same, then decoded to UTF-8 by file_decode. */
Status file_read_text(const char *path, size_t limit, Text *contents, Error *error);
/* Drops a byte-order mark, converts UTF-16, and refuses what still holds a NUL byte. */
Status file_decode(const char *name, Text *contents, Error *error);

/* Writes under a temporary name, syncs and renames. A device or a pipe is written directly. */
Status file_write(const char *path, const Text *contents, Error *error);
/* Fails now if file_write could not create `path`, so that long work is not done in vain. */
Status file_check_writable(const char *path, Error *error);
/* Creates a folder and its parents. */
Status folder_create(const char *path, Error *error);

bool file_exists(const char *path); /* anything but a folder */
bool folder_exists(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);

#endif
