/* Gives the work of each of PyTorch's operators to the kernel that does it. Operators and kernels
 * may come in any order: they are sorted on disk. */
#ifndef PERFMODEL_IO_IMPORT_PROFILER_TORCH_KERNELS_H
#define PERFMODEL_IO_IMPORT_PROFILER_TORCH_KERNELS_H

#include "io/import/profiler/spool.h"
#include "io/import/profiler/torch_operators.h"

/* Starts as {0}, but for `spool`. */
typedef struct {
    Spool *spool;
    sqlite3_stmt *insert;
    bool has_operators;
} TorchKernels;

/* `owner` is the "External id": an operator's own, and of a kernel that of the innermost operator
 * that launched it. `range` has the operator's times. */
Status torch_kernels_add_operator(TorchKernels *kernels, uint64_t owner, const Event *range,
                                  const OperatorWork *work, Error *error);
Status torch_kernels_add(TorchKernels *kernels, uint64_t owner, const Event *kernel, Error *error);
/* After the last of them, gives the spool their counts. */
Status torch_kernels_count(TorchKernels *kernels, Error *error);
void torch_kernels_free(TorchKernels *kernels);

#endif
