/* How a sparse problem is shared out among ranks. */
#ifndef PERFMODEL_MODEL_PARTITION_H
#define PERFMODEL_MODEL_PARTITION_H

#include "model/stencil.h"

#include <stddef.h>

/* The most that any rank has of each. */
typedef struct {
    double entries;    /* of a matrix that was read; otherwise 0 */
    double ghosts;     /* elements of x that it needs from others */
    double neighbours; /* ranks that hold them */
} RankPart;

/* Ranks take runs of rows in order, which differ in length by one at most. `rank` may be `ranks`,
 * for the end of the last. */
size_t partition_first_row(size_t rows, size_t ranks, size_t rank);
size_t partition_owner(size_t rows, size_t ranks, size_t row);

/* For such runs of a generated matrix, which on a grid are slabs. */
RankPart partition_rows(const Stencil *stencil, double ranks);

typedef struct {
    double points, side;
    int dimensions;
    bool corners; /* a point needs its diagonal neighbours too */
} Grid;

/* For a grid that is cut along each axis, into blocks as near cubes as the ranks' factors allow. */
RankPart partition_blocks(Grid grid, double ranks);

#endif
