/* A matrix whose rows are shared out among ranks, as model/partition.h says. */
#ifndef PERFMODEL_SPARSE_SPLIT_H
#define PERFMODEL_SPARSE_SPLIT_H

#include "model/partition.h"
#include "sparse/matrix.h"

/* In one pass over a square matrix, which has at least a row for each rank. */
Status matrix_part(const Matrix *matrix, size_t ranks, RankPart *part, Error *error);

/* Copies the rows from `first` up to `end` to an empty matrix; free it whatever the status. */
Status matrix_slice(const Matrix *matrix, size_t first, size_t end, Matrix *slice, Error *error);
/* Renumbers the columns of rows that start at `first`: their own from 0, and the others from
 * `ghosts_at`. A row's columns then no longer ascend. *ghosts, which is the caller's to free, gets
 * the others' former numbers, ascending. */
Status matrix_localise(Matrix *slice, size_t first, size_t ghosts_at, uint32_t **ghosts,
                       size_t *count, Error *error);

#endif
