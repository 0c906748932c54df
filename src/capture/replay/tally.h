/* Runs an instrumented kernel, and works out its counts from what it leaves. */
#ifndef PERFMODEL_CAPTURE_REPLAY_TALLY_H
#define PERFMODEL_CAPTURE_REPLAY_TALLY_H

#include "base/error.h"
#include "capture/replay/protocol.h"

#include <CL/cl.h>

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* with profiling */
    bool is_processor;
} ReplayDevice;

/* The reply has the kernel's parameters, and gets its work and its time. Without an arena, the
 * buffers hold anything. */
Status tally_launch(const ReplayDevice *device, cl_kernel kernel, const ReplayLaunch *launch,
                    void *arena, ReplayReply *reply, Error *error);

#endif
