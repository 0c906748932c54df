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

/* The libraries' handles, on one device in one precision. */
typedef struct Routines Routines;

/* Fails, saying what is missing, unless both libraries can be loaded. */
Status routines_check(Error *error);
/* Close *routines whatever the status. */
Status routines_open(Device *device, Precision precision, Routines **routines, Error *error);
void routines_close(Routines *routines);
/* Uploads a matrix into one buffer of the scope. */
Status routines_load_matrix(Routines *routines, Scope *scope, const Matrix *matrix, Buffer *buffer,
                            Error *error);
/* Fails with STATUS_BAD_INPUT if the device lacks the precision. */
Status routines_call(Routines *routines, const RoutineCall *call, Error *error);

#endif
