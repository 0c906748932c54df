/* Lists of problem sizes: "100k", "1k,2^20", "1k:10M", "64:8192:x2", "100:500:100". */
#ifndef PERFMODEL_BASE_SIZES_H
#define PERFMODEL_BASE_SIZES_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

enum { SIZES_MAX_COUNT = 1000000 };
/* The largest size: every whole number up to it is a double. */
#define SIZES_MAX_VALUE 0x1p53

/* Whole numbers, ascending, each once. Starts as {0}. */
typedef struct {
    double *values;
    size_t count, capacity;
} Sizes;

/* Adds the sizes that `text` names. Free the list whatever the status. */
Status sizes_parse(const char *text, Sizes *sizes, Error *error);
/* Whether `text`, which may be NULL, names sizes one by one, with no range. */
bool sizes_are_listed(const char *text);
/* Adds first, first * factor, ... up to last, each rounded. */
Status sizes_geometric(double first, double last, double factor, Sizes *sizes, Error *error);
void sizes_free(Sizes *sizes);

#endif
