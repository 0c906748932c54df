/* Copies a launch's arguments, as they are when the launch would start. */
#ifndef PERFMODEL_CAPTURE_OPENCL_SNAPSHOT_H
#define PERFMODEL_CAPTURE_OPENCL_SNAPSHOT_H

#include "capture/opencl/dispatch.h"
#include "capture/replay/protocol.h"

/* An argument as the program has set it. */
typedef struct {
    size_t size;
    void *value; /* owned; NULL for local memory or a null buffer */
    bool is_set, is_svm;
} KernelArgument;

/* The parameters of clEnqueueNDRangeKernel. */
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *items, *group;
    cl_uint wait_count;
    const cl_event *waits;
} LaunchCall;

/* Both return why they failed, or NULL. */

/* Lays the launch out, with no copying. Buffers that overlap do so in the arena too. */
const char *snapshot_plan(const LaunchCall *call, const KernelArgument *arguments,
                          const KernelParameters *parameters, ReplayLaunch *launch);
/* Fills the replayer's arena. It waits for the work before the launch, but not for ever. */
const char *snapshot_take(const LaunchCall *call, const KernelArgument *arguments,
                          const KernelParameters *parameters, const ReplayLaunch *launch);

#endif
