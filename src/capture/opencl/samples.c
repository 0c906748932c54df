#include "capture/opencl/samples.h"

#include "capture/opencl/arguments.h"

/* One sample is taken for about this much device time, and at least one in so many launches. */
enum { NANOSECONDS_PER_SAMPLE = 500000, LONGEST_INTERVAL = 64, SLOTS = 4096, MOST_PROBES = 64 };

/* Kernels that find no room share a place. */
static SampleSlot *find_slot(const RecordEvent *launch) {
    static SampleSlot slots[SLOTS];
    const uint32_t facts[] = {launch->name, launch->gpu,
                              (uint32_t)__builtin_clzll(launch->items | 1)};
    uint64_t key = hash_add(0, facts, sizeof facts), probe = 0;
    while (probe < MOST_PROBES && !claim(&slots[(key + probe) % SLOTS].key, key))
        probe++;
    return &slots[(key + probe) % SLOTS];
}

/* Starts at every launch and thins out. The length is drawn at random, so that the samples do not
 * fall in step with a loop that gives one kernel different work in turn. */
static uint64_t next_interval(const SampleSlot *slot) {
    uint64_t launches = slot->launches, interval = 1 + launches / 8, samples = slot->samples;
    uint64_t by_time = 1 + NANOSECONDS_PER_SAMPLE / ((samples > 0 ? slot->time / samples : 0) + 1);
    if (interval > by_time)
        interval = by_time;
    if (interval > LONGEST_INTERVAL)
        interval = LONGEST_INTERVAL;
    return 1 + hash_add(0, &launches, sizeof launches) % (2 * interval - 1);
}

static bool has_room(const Queue *queue) {
    queues_lock();
    bool room = queue->sample_count < QUEUE_MAX_SAMPLES;
    queues_unlock();
    return room;
}

static bool is_due(const Enqueue *enqueue) {
    const SampleSlot *slot = enqueue->slot;
    bool wanted =
        slot ? slot->untimed + 1 >= slot->interval : enqueue->told.bytes > SMALL_TRANSFER_BYTES;
    if (!(wanted || enqueue->timed) || enqueue->call.nested || !enqueue->queue->profiled ||
        !record_is_shared())
        return false;
    /* For a program that never waits, or does so in ways that are not seen. */
    if (!has_room(enqueue->queue))
        samples_collect(enqueue->queue, false);
    return has_room(enqueue->queue);
}

void enqueue_begin(Enqueue *enqueue, cl_command_queue handle, cl_event *event, RecordEvent told) {
    enqueue->queue = queue_find(handle);
    enqueue->told = queue_event(enqueue->queue, told);
    enqueue->slot = told.kind == EVENT_LAUNCH ? find_slot(&enqueue->told) : NULL;
    enqueue->timed = is_due(enqueue);
    enqueue->event = !event && enqueue->timed ? &enqueue->added : event;
    if (enqueue->event)
        queue_pause_profiling(enqueue->queue, !enqueue->timed);
    call_start(&enqueue->call);
}

/* A sample stands for the launches since the one before: that number is its weight. */
static void add_sample(const Enqueue *enqueue, cl_kernel kernel) {
    Queue *queue = enqueue->queue;
    QueueSample sample = {*enqueue->event, enqueue->slot, enqueue->told};
    sample.work.kind = sample.slot ? EVENT_KERNEL : EVENT_COPY;
    sample.work.id = enqueue->call.id;
    sample.work.start = enqueue->call.started;
    sample.work.weight = 1;
    if (sample.slot) {
        sample.work.weight += (uint32_t)atomic_exchange(&sample.slot->untimed, 0);
        sample.work.bytes = arguments_bytes(kernel);
        sample.slot->interval = next_interval(sample.slot);
    }
    if (enqueue->event == &enqueue->added)
        census()->added_events++;
    else
        real()->clRetainEvent(sample.event);
    queues_lock();
    bool room = queue->sample_count < QUEUE_MAX_SAMPLES;
    if (room)
        *queue_sample(queue, queue->sample_count++) = sample;
    queues_unlock();
    if (!room)
        real()->clReleaseEvent(sample.event);
}

cl_int enqueue_end(Enqueue *enqueue, cl_int status, cl_kernel kernel) {
    Queue *queue = enqueue->queue;
    bool counted = call_stop(&enqueue->call, status == CL_SUCCESS);
    call_tell(&enqueue->call, counted ? enqueue->told : (RecordEvent){.kind = EVENT_CONTEXT});
    if (counted) {
        queue->last_event = enqueue->event ? *enqueue->event : NULL;
        if (enqueue->slot) {
            enqueue->slot->launches++;
            enqueue->slot->untimed += !enqueue->timed;
            census()->profiled_launches += queue->hidden && !queue->paused;
            if (queue->hidden && !queue->paused && enqueue->event &&
                enqueue->event != &enqueue->added)
                census()->profiled_events++;
        }
        if (enqueue->timed && enqueue->event)
            add_sample(enqueue, kernel);
        if (enqueue->told.blocking)
            samples_collect(queue, false);
    }
    call_leave(&enqueue->call);
    return status;
}

static bool read_time(cl_event event, cl_profiling_info which, cl_ulong *time) {
    return real()->clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* The device's clock is tied to the host's at the call. */
static void tell_work(const Queue *queue, const QueueSample *sample) {
    cl_ulong queued = 0, start = 0, end = 0;
    if (!read_time(sample->event, CL_PROFILING_COMMAND_START, &start) ||
        !read_time(sample->event, CL_PROFILING_COMMAND_END, &end) || start == 0 || end < start)
        return;
    bool crowded = queue->cores > 0 && census()->threads > queue->cores;
    if (sample->slot && !slot_add_sample(sample->slot, end - start, crowded))
        return;
    read_time(sample->event, CL_PROFILING_COMMAND_QUEUED, &queued);
    RecordEvent work = sample->work;
    work.start += queued > 0 && queued < start ? start - queued : 0;
    work.end = work.start + end - start;
    record_put(record(), work);
}

/* Returns whether the sample is done with. */
static bool settle(Queue *queue, const QueueSample *sample, bool abandon) {
    cl_int state = CL_INVALID_EVENT;
    real()->clGetEventInfo(sample->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                           NULL);
    if (state > CL_COMPLETE && !abandon)
        return false;
    if (state == CL_COMPLETE) {
        queue_pause_profiling(queue, false);
        tell_work(queue, sample);
    }
    real()->clReleaseEvent(sample->event);
    return true;
}

void samples_collect(Queue *queue, bool abandon) {
    queues_lock();
    if (!queue->collecting) {
        queue->collecting = true;
        for (bool settled = true; settled && queue->sample_count > 0;) {
            QueueSample sample = *queue_sample(queue, 0);
            queues_unlock();
            settled = settle(queue, &sample, abandon);
            queues_lock();
            queue->first_sample += settled;
            queue->sample_count -= settled;
        }
        queue->collecting = false;
    }
    queues_unlock();
}
