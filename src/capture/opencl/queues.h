/* What is known of each command queue of this process. */
#ifndef PERFMODEL_CAPTURE_OPENCL_QUEUES_H
#define PERFMODEL_CAPTURE_OPENCL_QUEUES_H

#include "capture/opencl/recorder.h"

enum { QUEUE_MAX_SAMPLES = 256, QUEUE_MAX_PROPERTIES = 16 };

/* A launch whose event is held until its times can be read. */
typedef struct {
    cl_event event;
    RecordSlot *slot;
    uint64_t weight, bytes;
    /* Whether it is its slot's first launch, with nothing unmeasured in front of it. */
    bool shows_loading;
    uint64_t call_time;
} KernelSample;

/* The commands since the host last waited for the whole queue. */
typedef struct {
    uint64_t launches, transfers, tiny_transfers, bytes[DIRECTION_COUNT];
    bool ends_in_readback, ends_untimed;
    cl_event last_event; /* as given to the program, to compare with; it may be gone */
} Backlog;

/* The last command, if it was a launch. */
typedef struct {
    RecordSlot *slot;
    uint64_t items, entered, time;
    uint64_t setup_mark, bookkeeping_mark; /* the thread's sums as it entered */
    bool atypical;                         /* its time holds more than a launch and a wait */
    enum { LAUNCH_QUEUED, LAUNCH_WAITED_SINGLY, LAUNCH_WAITED_IN_BATCH } state;
} LastLaunch;

typedef struct {
    cl_command_queue _Atomic handle;
    uint64_t device;
    uint64_t cores; /* that this process may use, if the device is the processor; else 0 */
    cl_queue_properties properties[QUEUE_MAX_PROPERTIES]; /* as the program gave them */
    size_t property_count;
    bool has_properties;
    bool profiled, hidden; /* hidden: profiled, though the program did not ask */

    /* The rest is guarded by queues_lock. */
    bool unread; /* a kernel has been launched since the last read */
    bool collecting;
    uint64_t references;
    Backlog backlog;
    LastLaunch last;
    uint64_t last_end; /* of the last sample, on the device's clock; the collector's alone */
    size_t first_sample, sample_count;
} Queue;

/* Never NULL: what is no queue, or finds no memory, shares one entry, which takes no samples. */
Queue *queue_find(cl_command_queue handle);
KernelSample *queue_sample(Queue *queue, size_t index);
/* The stopped call has emptied the queue, and `time` of it is charged to what was there. */
void queue_drained(Queue *queue, const Call *call, uint64_t time);

/* No OpenCL call is made under this lock, since a driver's callback may be waiting for it. */
void queues_lock(void);
void queues_unlock(void);

#endif
