/* A sparse matrix in a device's memory, and the kernels that suit its rows. */
#ifndef PERFMODEL_WORKLOAD_DEVICE_MATRIX_H
#define PERFMODEL_WORKLOAD_DEVICE_MATRIX_H

#include "workload/tiles.h"
#include "workload/workload.h"

/* The kernel files of the product, which others build on. */
#define SPARSE_FILES "cycle_layout tile_layout sparse"

typedef struct {
    Buffer buffer; /* laid out as kernels/sparse.cl describes */
    size_t rows, entries;
    size_t tiles; /* 0 if the work is shared out by rows */
    TileLimits limits;
    bool sorted;    /* the tiles' rows are stored by length */
    size_t lanes;   /* work-items that share a row */
    Shape shape;    /* of the product alone */
    Shape resident; /* of a fused solver's kernels */
    bool whole;     /* a fused solver does an iteration in one kernel */
    Program program;
} DeviceMatrix;

/* What its program holds: the plain product, the fused solvers' kernels, or one of the few forms of
 * the product that a hierarchy's many matrices share. */
typedef enum { MATRIX_FOR_PRODUCT, MATRIX_FOR_FUSED, MATRIX_FOR_CYCLE } MatrixUse;

/* With library=vendor, the one for the product is also handed to cuSPARSE. */
Status device_matrix_upload(Workload *workload, const Matrix *matrix, MatrixUse use,
                            DeviceMatrix *uploaded, Error *error);
/* The two halves of that, for matrices that share a buffer. */
Status device_matrix_plan(const Workload *workload, const Matrix *matrix, MatrixUse use,
                          DeviceMatrix *planned, Error *error);
size_t device_matrix_bytes(const DeviceMatrix *planned);
Status device_matrix_write(const DeviceMatrix *planned, const Matrix *matrix, size_t offset,
                           Error *error);
RoutineMatrix device_matrix_for_routines(const DeviceMatrix *uploaded, const Matrix *matrix);
/* These set what kernels/sparse.cl asks of its build, for each way in which a GPU shares out the
 * work. The second gives the limits of a tile for groups of that size. */
void device_matrix_by_rows(Program *program, size_t lanes, size_t longest_row);
TileLimits device_matrix_by_tiles(Program *program, size_t group, bool streamed);
/* For a kernel with so many work-items on rows. */
Shape device_matrix_shape(const Device *device, size_t items);
KernelArguments device_matrix_arguments(const DeviceMatrix *matrix);
/* The kernel for y = A x. */
Status device_matrix_product(Workload *workload, const DeviceMatrix *matrix, const Buffer *x,
                             const Buffer *y, Kernel *kernel, Error *error);

#endif
