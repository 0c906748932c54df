/* Recognises a series in another file, where fewer or more columns may tell the series apart. */
#ifndef PERFMODEL_ANALYSIS_COMPARE_IDENTITY_H
#define PERFMODEL_ANALYSIS_COMPARE_IDENTITY_H

#include "base/text.h"

/* Starts as {0}. Both are lists of labels: what tells the series from the others of its file, and
 * all that the file says of it. */
typedef struct {
    Text telling, all;
} Identity;

void identity_add(Identity *identity, const char *column, const char *value, bool telling);
/* Whether `other` has each label that tells `identity` apart. */
bool identity_fits(const Identity *identity, const Identity *other);
/* Adds "column!=value", which leaves out this series alone. False unless one column tells it apart.
 */
bool identity_add_exclusion(const Identity *identity, Text *test);
/* Adds the labels of `from`. */
void identity_copy(Identity *to, const Identity *from);
Status identity_status(const Identity *identity, Error *error);
void identity_free(Identity *identity);

#endif
