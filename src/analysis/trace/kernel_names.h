/* Kernels' names as people want them, and the row of the trace that each stands for. */
#ifndef PERFMODEL_ANALYSIS_TRACE_KERNEL_NAMES_H
#define PERFMODEL_ANALYSIS_TRACE_KERNEL_NAMES_H

#include "analysis/trace/event.h"
#include "analysis/trace/trace.h"

/* Demangles a C++ name, and drops its result, parameters and namespaces. Of its template's
 * arguments it keeps the first few names that tell one use from another, as in
 * "vectorized_elementwise_kernel<CUDAFunctor_add>". Any other name is copied. */
void kernel_name_shorten(const char *name, char shortened[TRACE_NAME_SIZE]);

/* Whether it is one of NCCL's or RCCL's, whose time is spent on other devices' data. */
bool kernel_name_communicates(const char *name);

/* A cache, by a hash of the name as given and the device. Starts as {0}. */
typedef struct {
    struct {
        uint64_t key;
        size_t row;
    } places[4 * TRACE_MAX_KERNELS];
} KernelNames;

/* Finds the row of the event's shortened name on its device, or adds it. The last row that a trace
 * has room for takes all further kernels. */
Status kernel_names_find(KernelNames *names, const Event *event, Trace *trace, size_t *row,
                         Error *error);

#endif
