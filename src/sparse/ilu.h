/* ILU(0): the incomplete factors L U that keep the matrix's own pattern, in its own order. */
#ifndef PERFMODEL_SPARSE_ILU_H
#define PERFMODEL_SPARSE_ILU_H

#include "sparse/matrix.h"

/* A triangular solve's rows by level. A row needs only rows of earlier levels. */
typedef struct {
    size_t count;
    uint32_t *starts; /* count + 1 places in `rows` */
    uint32_t *rows;   /* ascending within a level */
} LevelSchedule;

/* Starts as {0}. L has ones on its diagonal. To solve L U z = r:
 *     y[i] = r[i] - (lower y)[i], by lower_levels; then
 *     z[i] = inverse_pivot[i] * (y[i] - (upper z)[i]), by upper_levels. */
typedef struct {
    Matrix lower, upper; /* without their diagonals */
    double *inverse_pivot;
    LevelSchedule lower_levels, upper_levels;
    size_t zero_pivot; /* the first row, from 1, that has one; if not 0, nothing else is of use */
} Ilu;

/* Of a square matrix. With `blocks` above 1 it is block Jacobi: entries that join the runs of rows
 * of model/partition.h are left out. Free it whatever the status. */
Status ilu_factor(const Matrix *matrix, size_t blocks, Ilu *ilu, Error *error);
/* Only the factors' pattern and levels, which need no arithmetic. Free it whatever the status. */
Status ilu_schedule(const Matrix *matrix, Ilu *ilu, Error *error);
/* Solves L U z = r. */
void ilu_solve(const Ilu *ilu, const double *r, double *z);
void ilu_free(Ilu *ilu);

#endif
