/* Tandem repeats: a pattern of symbols that follows itself at once. */
#ifndef PERFMODEL_ANALYSIS_TRACE_REPEATS_H
#define PERFMODEL_ANALYSIS_TRACE_REPEATS_H

#include <stddef.h>
#include <stdint.h>

/* A pattern is a repeat from this many in a row. */
enum { REPEATS_LEAST = 3 };

/* Item i of `hashes` and `weights` is the sum over the first i symbols. */
typedef struct {
    const uint32_t *symbols;
    const uint64_t *hashes;
    const double *weights;
} Symbols;

typedef struct {
    size_t period;      /* 0 if nothing repeats */
    size_t first, end;  /* from the start of its first run to the end of its last */
    uint64_t signature; /* the sum of its symbols' hashes, which no rotation changes */
    double weight;      /* of all its runs */
    size_t passes;      /* likewise */
} Repeat;

/* The shortest pattern, of at most `longest`, whose runs between `first` and `end` weigh nearly as
 * much as those of any. So of nested loops it is the inner, unless that leaves much out. */
Repeat repeats_find(const Symbols *symbols, size_t first, size_t end, size_t longest);

#endif
