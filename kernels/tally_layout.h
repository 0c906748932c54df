/* What an instrumented kernel leaves in its buffers, for tally.cl and for the host. */
#ifndef PERFMODEL_KERNELS_TALLY_LAYOUT_H
#define PERFMODEL_KERNELS_TALLY_LAYOUT_H

/* The sums. Each is a low and a high word, in each of TALLY_ROWS rows that the groups share out. */
enum { TALLY_F16, TALLY_F32, TALLY_F64, TALLY_LOADED, TALLY_STORED, TALLY_OUTSIDE, TALLY_UNKNOWN };
enum { TALLY_SUMS = 8, TALLY_ROWS = 1024 };
/* The kinds of an access. */
enum { TALLY_READS = 1, TALLY_WRITES = 2, TALLY_GLOBAL = 4 };
/* The map has two bytes for each sector of the arena: whether it was read, and whether written. */
enum { TALLY_SECTOR = 32 };
/* The log has the first accesses of some runs of neighbouring work-items. An entry is two long
 * words: the offset in the arena, and the access's place in the source above its size. */
enum { TALLY_RUNS = 64, TALLY_NEIGHBOURS = 32, TALLY_DEPTH = 128 };
/* A kernel's first arguments: the arena, the sums, the map, the log, and the arena's size. */
enum { TALLY_PARAMETERS = 5 };

#endif
