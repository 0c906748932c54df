/* cuBLAS and cuSPARSE, behind the one call that the workloads need. Only CUDA builds have them. */
#ifndef PERFMODEL_WORKLOAD_ROUTINES_H
#define PERFMODEL_WORKLOAD_ROUTINES_H

#include "device/device.h"
#include "sparse/matrix.h"

/* copy: y = x. scal: y = alpha y. axpy: y += alpha x. dot and nrm2: *result = x.y or |x|, waited
 * for. gemv: y = a x, with rows k apart. gemm: y = a x, m by k times k by n, all by rows.
 * spmv: y = A x, with the matrix that was loaded. */
typedef struct {
    Routine routine;
    size_t n, m, k;
    double alpha;
    const Buffer *a, *x, *y;
    double *result;
} RoutineCall;

/* A matrix that is uploaded: its values start the buffer, and the others are so many bytes in. */
typedef struct {
    const Matrix *matrix;
    const Buffer *buffer;
    size_t columns_at, starts_at;
} RoutineMatrix;

/* The libraries' handles, on one device in one precision. */
typedef struct Routines Routines;

/* Fails, saying what is missing, unless both libraries can be loaded. */
Status routines_check(Error *error);
/* The same for cuBLAS alone. */
Status routines_check_dense(Error *error);
/* Close *routines whatever the status. */
Status routines_open(Device *device, Precision precision, Routines **routines, Error *error);
void routines_close(Routines *routines);
/* Their workspaces go to the scope. The second takes ILU's two factors as one matrix, with U's
 * diagonal, and analyses both. */
Status routines_load_matrix(Routines *routines, Scope *scope, RoutineMatrix matrix, Error *error);
Status routines_load_factors(Routines *routines, Scope *scope, RoutineMatrix factors, Error *error);
/* z = U^-1 L^-1 r, after both of those. */
Status routines_solve_factors(Routines *routines, const Buffer *r, const Buffer *z, Error *error);
/* Fails with STATUS_BAD_INPUT if the device lacks the precision. */
Status routines_call(Routines *routines, const RoutineCall *call, Error *error);

#endif
