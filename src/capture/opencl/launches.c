#include "capture/opencl/arguments.h"
#include "capture/opencl/samples.h"

typedef struct {
    Call call;
    Queue *queue;
    RecordSlot *slot;
    cl_kernel kernel;
    uint64_t items, group_size;
    bool timed;
    cl_event added, *event; /* the program's event, or `added`, or NULL */
} Launch;

static uint64_t product(const size_t *sizes, cl_uint dimensions) {
    uint64_t result = sizes && dimensions <= 3;
    for (cl_uint i = 0; result > 0 && i < dimensions; i++)
        result *= sizes[i];
    return result;
}

static void launch_begin(Launch *launch, cl_command_queue handle, cl_event *event) {
    launch->call = call_enter();
    launch->queue = queue_find(handle);
    launch->slot = record_slot(launch->kernel, launch->queue->device, launch->items);
    launch->timed = !launch->call.nested && sample_is_due(launch->queue, launch->slot);
    launch->event = !event && launch->timed ? &launch->added : event;
    call_start(&launch->call);
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

/* The last launch was waited for, and nothing came of the wait but another launch. */
static void record_chain(const LastLaunch *last, const Call *next) {
    uint64_t period = next->entered > last->entered ? next->entered - last->entered : 0;
    uint64_t known = last->time + thread_bookkeeping_time - last->bookkeeping_mark;
    uint64_t gap = period - at_most(known, period);
    uint64_t setup = at_most(thread_setup_time - last->setup_mark, gap);
    /* One long pause must not pass for work that could overlap with every launch. */
    uint64_t useful = last->time + slot_mean_time(last->slot);
    count(&last->slot->chained, 1);
    count(&last->slot->chained_time, last->time);
    count(&last->slot->gap_time, at_most(gap, useful));
    count(&last->slot->gap_setup_time, at_most(gap, useful) - at_most(gap - setup, useful));
}

/* Returns whether all that is in front of this launch has a known end. */
static bool join_backlog(const Launch *launch, bool first) {
    Queue *queue = launch->queue;
    const LastLaunch *last = &queue->last;
    queues_lock();
    if (last->slot && last->state == LAUNCH_WAITED_SINGLY && !last->atypical)
        record_chain(last, &launch->call);
    if (last->slot && last->state == LAUNCH_QUEUED && last->items == launch->items)
        count(&launch->slot->fusable, 1);
    queue->last = (LastLaunch){.slot = launch->slot,
                               .items = launch->items,
                               .entered = launch->call.entered,
                               .time = launch->call.time,
                               .setup_mark = thread_setup_time,
                               .bookkeeping_mark = thread_bookkeeping_time,
                               .atypical = first};
    bool clear = !queue->backlog.ends_untimed;
    queue->backlog.launches++;
    queue->backlog.ends_untimed = !launch->timed;
    queue->backlog.ends_in_readback = false;
    queue->backlog.last_event = launch->event ? *launch->event : NULL;
    queue->unread = true;
    queues_unlock();
    return clear;
}

static void record_launch(const Launch *launch) {
    RecordSlot *slot = launch->slot;
    bool first = atomic_fetch_add(&slot->launches, 1) == 0;
    bool own_event = launch->event && launch->event != &launch->added;
    count(&slot->items, launch->items);
    atomic_store_explicit(&slot->group_size, launch->group_size, memory_order_relaxed);
    count(&process_launches, 1);
    total_add(TOTAL_LAUNCHES, 1);
    total_add(TOTAL_PROFILED_LAUNCHES, launch->queue->hidden);
    total_add(TOTAL_PROFILED_EVENTS, launch->queue->hidden && own_event);
    if (first) {
        uint64_t never = 0;
        atomic_compare_exchange_strong(&record()->first_launch, &never, launch->call.entered);
        total_add(TOTAL_FIRST_LAUNCH_TIME, launch->call.time);
    }
    call_tell(&launch->call, (RecordEvent){.kind = EVENT_LAUNCH,
                                           .items = launch->items,
                                           .group_size = launch->group_size,
                                           .name = record_place(record(), slot->name)});
    bool clear = join_backlog(launch, first);
    if (!launch->timed || !launch->event) {
        count(&slot->untimed, 1);
        return;
    }
    if (own_event)
        real()->clRetainEvent(*launch->event);
    total_add(TOTAL_ADDED_EVENTS, !own_event);
    sample_add(launch->queue, (KernelSample){.event = *launch->event,
                                             .slot = slot,
                                             .bytes = arguments_bytes(launch->kernel),
                                             .shows_loading = first && clear,
                                             .call_time = launch->call.time});
}

static cl_int launch_end(Launch *launch, cl_int status) {
    if (call_stop(&launch->call, status == CL_SUCCESS))
        record_launch(launch);
    total_add(TOTAL_LAUNCH_TIME, launch->call.time);
    call_leave(&launch->call);
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    Launch launch = {.kernel = kernel,
                     .items = product(global_work_size, work_dim),
                     .group_size = product(local_work_size, work_dim)};
    launch_begin(&launch, command_queue, event);
    return launch_end(&launch,
                      real()->clEnqueueNDRangeKernel(
                          command_queue, kernel, work_dim, global_work_offset, global_work_size,
                          local_work_size, num_events_in_wait_list, event_wait_list, launch.event));
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event) {
    Launch launch = {.kernel = kernel, .items = 1, .group_size = 1};
    launch_begin(&launch, command_queue, event);
    return launch_end(&launch, real()->clEnqueueTask(command_queue, kernel, num_events_in_wait_list,
                                                     event_wait_list, launch.event));
}

cl_int clFlush(cl_command_queue command_queue) {
    Call call = call_enter();
    cl_int status = real()->clFlush(command_queue);
    call_stop(&call, status == CL_SUCCESS);
    total_add(TOTAL_LAUNCH_TIME, call.time);
    call_leave(&call);
    return status;
}
