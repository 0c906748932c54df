/* Launches of kernels. */
#include "capture/opencl/counter.h"
#include "capture/opencl/samples.h"

#include <stdlib.h>

static uint64_t product(const size_t *sizes, cl_uint dimensions) {
    uint64_t result = sizes && dimensions <= 3;
    for (cl_uint i = 0; result > 0 && i < dimensions; i++)
        result *= sizes[i];
    return result;
}

static uint32_t share_name(cl_kernel kernel) {
    __typeof__(clGetKernelInfo) *query = real()->clGetKernelInfo;
    char name[RECORD_NAME_SIZE];
    size_t size = 0;
    if (query(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) == CL_SUCCESS)
        return record_share(record(), name);
    query(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *whole = calloc(size + 1, 1);
    if (whole)
        query(kernel, CL_KERNEL_FUNCTION_NAME, size, whole, NULL);
    uint32_t place = record_share(record(), whole && *whole ? whole : "(unnamed)");
    free(whole);
    return place;
}

static void begin_launch(Enqueue *launch, const LaunchCall *call, cl_event *event) {
    CountedWork work = {0};
    launch->call = call_enter();
    uint64_t signature = launch->call.nested ? 0 : counter_count(call, &work);
    launch->timed = work.source != COUNTED_BY_NONE;
    if (launch->timed)
        record_put_counts(record(), RUNTIME_OPENCL, launch->call.id, &work);
    enqueue_begin(launch, call->queue, event,
                  (RecordEvent){.kind = EVENT_LAUNCH,
                                .name = share_name(call->kernel),
                                .address = signature,
                                .items = product(call->items, call->dimensions),
                                .group_size = (uint32_t)product(call->group, call->dimensions)});
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    Enqueue launch = {0};
    begin_launch(&launch,
                 &(LaunchCall){command_queue, kernel, work_dim, global_work_offset,
                               global_work_size, local_work_size, num_events_in_wait_list,
                               event_wait_list},
                 event);
    cl_int status = real()->clEnqueueNDRangeKernel(
        command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
        num_events_in_wait_list, event_wait_list, launch.event);
    return enqueue_end(&launch, status, kernel);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event) {
    const size_t one = 1;
    Enqueue launch = {0};
    begin_launch(&launch,
                 &(LaunchCall){command_queue, kernel, 1, NULL, &one, &one, num_events_in_wait_list,
                               event_wait_list},
                 event);
    cl_int status = real()->clEnqueueTask(command_queue, kernel, num_events_in_wait_list,
                                          event_wait_list, launch.event);
    return enqueue_end(&launch, status, kernel);
}

cl_int clFlush(cl_command_queue command_queue) {
    Call call = call_enter();
    cl_int status = real()->clFlush(command_queue);
    call_end(&call, status == CL_SUCCESS, EVENT_FLUSH);
    return status;
}
