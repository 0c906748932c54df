#include "capture/opencl/samples.h"

/* One sample is taken for about this much device time, and at least one in so many launches. */
enum { NANOSECONDS_PER_SAMPLE = 500000, LONGEST_INTERVAL = 64 };

uint64_t slot_mean_time(const RecordSlot *slot) {
    uint64_t weight = slot->weight;
    return weight > 0 ? slot->weighted_time / weight : 0;
}

/* Starts at every launch and thins out. The length is drawn at random, so that the samples do not
 * fall in step with a loop that gives one kernel different work in turn. */
static uint64_t next_interval(const RecordSlot *slot) {
    uint64_t launches = slot->launches, interval = 1 + launches / 8;
    uint64_t by_time = 1 + NANOSECONDS_PER_SAMPLE / (slot_mean_time(slot) + 1);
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

bool sample_is_due(Queue *queue, const RecordSlot *slot) {
    if (!queue->profiled || slot->untimed + 1 < slot->interval || !record_is_shared())
        return false;
    /* For a program that never waits, or does so in ways that are not seen. */
    if (!has_room(queue))
        samples_collect(queue, false);
    return has_room(queue);
}

void sample_add(Queue *queue, KernelSample sample) {
    sample.weight = atomic_exchange(&sample.slot->untimed, 0) + 1;
    sample.slot->interval = next_interval(sample.slot);
    queues_lock();
    bool room = queue->sample_count < QUEUE_MAX_SAMPLES;
    if (room)
        *queue_sample(queue, queue->sample_count++) = sample;
    queues_unlock();
    if (!room)
        real()->clReleaseEvent(sample.event);
}

static bool read_time(cl_event event, cl_profiling_info which, cl_ulong *time) {
    return real()->clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* A driver may compile a kernel between its first launch and its start. Time in the launch call
 * itself has been counted already. */
static void record_loading(const Queue *queue, const KernelSample *sample, cl_ulong start) {
    cl_ulong ready = 0;
    if (!read_time(sample->event, CL_PROFILING_COMMAND_QUEUED, &ready) || ready == 0)
        return;
    ready += sample->call_time;
    if (ready < queue->last_end)
        ready = queue->last_end;
    if (start > ready)
        total_add(TOTAL_FIRST_LAUNCH_TIME, start - ready);
}

static void record_sample(Queue *queue, const KernelSample *sample) {
    cl_ulong start = 0, end = 0;
    if (!read_time(sample->event, CL_PROFILING_COMMAND_START, &start) ||
        !read_time(sample->event, CL_PROFILING_COMMAND_END, &end) || start == 0 || end < start)
        return;
    slot_add_sample(sample->slot, sample->weight, end - start, sample->bytes,
                    queue->cores > 0 && record()->totals[TOTAL_THREADS] > queue->cores);
    if (sample->shows_loading)
        record_loading(queue, sample, start);
    queue->last_end = end;
}

/* Returns whether the sample is done with. */
static bool settle(Queue *queue, const KernelSample *sample, bool abandon) {
    cl_int state = CL_INVALID_EVENT;
    real()->clGetEventInfo(sample->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                           NULL);
    if (state > CL_COMPLETE && !abandon)
        return false;
    if (state == CL_COMPLETE)
        record_sample(queue, sample);
    real()->clReleaseEvent(sample->event);
    return true;
}

void samples_collect(Queue *queue, bool abandon) {
    queues_lock();
    if (!queue->collecting) {
        queue->collecting = true;
        for (bool settled = true; settled && queue->sample_count > 0;) {
            KernelSample sample = *queue_sample(queue, 0);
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
