/* What is known of each command queue of this process. */
#ifndef PERFMODEL_CAPTURE_OPENCL_QUEUES_H
#define PERFMODEL_CAPTURE_OPENCL_QUEUES_H

#include "capture/opencl/recorder.h"
#include "capture/opencl/slot.h"

enum { QUEUE_MAX_SAMPLES = 256, QUEUE_MAX_PROPERTIES = 16 };

/* A command whose event is held until its times can be read. */
typedef struct {
    cl_event event;
    SampleSlot *slot; /* NULL for a transfer */
    RecordEvent work; /* with the times of its call */
} QueueSample;

typedef struct {
    cl_command_queue _Atomic handle;
    uint16_t gpu;
    uint32_t device; /* the place of its name */
    uint64_t cores;  /* that this process may use, if the device is the processor; else 0 */
    cl_queue_properties properties[QUEUE_MAX_PROPERTIES]; /* as the program gave them */
    size_t property_count;
    bool has_properties;
    cl_event _Atomic last_event; /* as given to the program, to compare with; it may be gone */
    bool profiled, hidden;       /* hidden: profiled, though the program did not ask */
    bool can_pause;
    atomic_bool paused;

    /* The rest is guarded by queues_lock. */
    bool collecting;
    uint64_t references;
    size_t first_sample, sample_count;
} Queue;

/* Never NULL: what is no queue, or finds no memory, shares one entry, which takes no samples. */
Queue *queue_find(cl_command_queue handle);
QueueSample *queue_sample(Queue *queue, size_t index);
/* NVIDIA's driver takes as long again over a launch if its event is profiled. So a hidden queue's
 * profiling is switched off for the events that are no samples. This does nothing elsewhere. */
void queue_pause_profiling(Queue *queue, bool paused);
/* The event, with the queue and its device filled in. */
RecordEvent queue_event(const Queue *queue, RecordEvent event);
/* The device of the queue that this thread used last. */
extern _Thread_local uint16_t thread_gpu;

/* No OpenCL call is made under this lock, since a driver's callback may be waiting for it. */
void queues_lock(void);
void queues_unlock(void);

#endif
