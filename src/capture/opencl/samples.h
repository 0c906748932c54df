/* Commands that go into a queue, and the device's times for some of them. */
#ifndef PERFMODEL_CAPTURE_OPENCL_SAMPLES_H
#define PERFMODEL_CAPTURE_OPENCL_SAMPLES_H

#include "capture/opencl/queues.h"

/* It must not be moved once it has begun. */
typedef struct {
    Call call;
    Queue *queue;
    RecordEvent told;
    SampleSlot *slot;       /* a kernel's */
    bool timed;             /* if set beforehand, it is timed whenever it can be */
    cl_event added, *event; /* for the real call: the program's event, or `added`, or NULL */
} Enqueue;

/* After call_enter. `told` is a launch or a transfer. */
void enqueue_begin(Enqueue *enqueue, cl_command_queue handle, cl_event *event, RecordEvent told);
/* Tells of the call and leaves it. `kernel` is NULL for a transfer. Returns the status. */
cl_int enqueue_end(Enqueue *enqueue, cl_int status, cl_kernel kernel);
/* Tells of the work that has finished, and never waits. `abandon` lets go of the rest. */
void samples_collect(Queue *queue, bool abandon);

#endif
