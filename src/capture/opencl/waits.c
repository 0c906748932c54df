/* What the host was waiting for when it blocked. */
#include "capture/opencl/samples.h"

cl_int clFinish(cl_command_queue command_queue) {
    Call call = call_enter();
    cl_int status = real()->clFinish(command_queue);
    if (call_stop(&call, status == CL_SUCCESS)) {
        Queue *queue = queue_find(command_queue);
        call_tell(&call, queue_event(queue, (RecordEvent){.kind = EVENT_WAIT}));
        samples_collect(queue, false);
    }
    call_leave(&call);
    return status;
}

/* A wait for an earlier command leaves the device with work to do. */
static bool is_last(const Queue *queue, cl_event event) {
    cl_command_type type = 0;
    if (queue->last_event == event)
        return true;
    real()->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    Call call = call_enter();
    cl_int status = real()->clWaitForEvents(num_events, event_list);
    bool counted = call_stop(&call, status == CL_SUCCESS);
    RecordEvent wait = {.kind = EVENT_WAIT, .partial = true};
    for (cl_uint i = 0; counted && i < num_events; i++) {
        cl_command_queue handle = NULL;
        real()->clGetEventInfo(event_list[i], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                               &handle, NULL);
        Queue *queue = queue_find(handle);
        if (i == 0 && handle)
            wait = queue_event(queue, wait);
        wait.queue = queue_event(queue, wait).queue == wait.queue ? wait.queue : 0;
        wait.partial &= !is_last(queue, event_list[i]);
        samples_collect(queue, false);
    }
    if (counted)
        call_tell(&call, wait);
    call_leave(&call);
    return status;
}
