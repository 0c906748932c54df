/* Cutting a sparse matrix into tiles of equal work, for the balanced product of kernels/sparse.cl.
 */
#ifndef PERFMODEL_WORKLOAD_TILES_H
#define PERFMODEL_WORKLOAD_TILES_H

#include "sparse/matrix.h"

#include "kernels/tile_layout.h"

/* A tile's work is its entries, and `row_work` for each row. */
typedef struct {
    size_t most_work, most_rows, row_work;
} TileLimits;

typedef struct {
    uint32_t words[TILE_WORDS];
} Tile;

/* Cuts the rows from `first` up to `end`. Returns the number of tiles, and fills `tiles` unless it
 * is NULL. */
size_t tiles_cut(const Matrix *matrix, size_t first, size_t end, TileLimits limits, Tile *tiles);
/* The most work of a part over the mean, if each of so many parts has the same number of rows. */
double tiles_row_imbalance(const Matrix *matrix, size_t parts, size_t row_work);
/* Copies a tile's whole rows to `sorted`, which has room for them, so that rows of one length
 * follow each other and none moves far. Its starts stay those of the whole matrix, and `order` gets
 * each row's number. */
void tile_sort_rows(const Matrix *matrix, const Tile *tile, Matrix *sorted, uint32_t *order);

#endif
