/* The rows of both of ILU's factors as one matrix, in the order in which a device solves them. */
#ifndef PERFMODEL_SPARSE_SWEEPS_H
#define PERFMODEL_SPARSE_SWEEPS_H

#include "sparse/ilu.h"

typedef enum {
    SWEEP_IN_ORDER, /* the matrix's own, down and then up */
    SWEEP_BY_LEVEL,
    SWEEP_BY_SLOT /* by level, and a column is the number here of the row that it needs */
} SweepOrder;

typedef struct {
    Matrix rows;      /* U's are divided by their pivots */
    double *pivots;   /* their inverses */
    uint32_t *places; /* each row's in the solution, and then the levels' starts */
    size_t levels;    /* 0 if the rows are in the matrix's own order */
} Sweeps;

/* Free them whatever the status. */
Status sweeps_create(const Ilu *ilu, SweepOrder order, Sweeps *sweeps, Error *error);
void sweeps_free(Sweeps *sweeps);

#endif
