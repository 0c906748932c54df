/* Queues get profiling switched on, which the program is not to see. */
#include "capture/opencl/queues.h"

#include "capture/opencl/samples.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1021, KEPT_QUEUES = 256 };
/* Of cl_khr_device_uuid, which older headers lack. */
enum { DEVICE_UUID = 0x106A, UUID_BYTES = 16 };
enum { NVIDIA_VENDOR_ID = 0x10DE };

_Thread_local uint16_t thread_gpu;

/* A hash table with chaining, which is read without the lock since no entry is ever freed. A
 * released queue's events may outlive it, so its entry is reused only once there are many. */
typedef struct QueueEntry {
    Queue queue;
    QueueSample samples[QUEUE_MAX_SAMPLES];
    struct QueueEntry *next;
} QueueEntry;

static QueueEntry *_Atomic buckets[BUCKETS];
static QueueEntry unknown;
static size_t entry_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void queues_lock(void) {
    pthread_mutex_lock(&lock);
}

void queues_unlock(void) {
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void keep_lock_across_fork(void) {
    pthread_atfork(queues_lock, queues_unlock, queues_unlock);
}

QueueSample *queue_sample(Queue *queue, size_t index) {
    return &((QueueEntry *)queue)->samples[(queue->first_sample + index) % QUEUE_MAX_SAMPLES];
}

static Queue *look_up(cl_command_queue handle) {
    for (QueueEntry *entry = buckets[(uintptr_t)handle % BUCKETS]; entry && handle;
         entry = entry->next)
        if (entry->queue.handle == handle)
            return &entry->queue;
    return NULL;
}

static Queue *free_entry(cl_command_queue handle) {
    QueueEntry *_Atomic *bucket = &buckets[(uintptr_t)handle % BUCKETS];
    for (QueueEntry *entry = *bucket; entry && entry_count >= KEPT_QUEUES; entry = entry->next)
        if (entry->queue.references == 0)
            return &entry->queue;
    QueueEntry *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->next = *bucket;
    *bucket = added;
    entry_count++;
    return &added->queue;
}

static bool may_add_profiling(cl_command_queue_properties flags) {
    return record_is_shared() && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static uint64_t count_cores(cl_device_id device) {
    cl_device_type type = 0;
    cpu_set_t cores;
    real()->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    bool known = type & CL_DEVICE_TYPE_CPU && sched_getaffinity(0, sizeof cores, &cores) == 0;
    return known ? (uint64_t)CPU_COUNT(&cores) : 0;
}

/* Cards of one model differ in their UUIDs, where the driver gives those, or in their order. */
static void meet_device(cl_device_id device, Queue *queue) {
    __typeof__(clGetDeviceInfo) *query = real()->clGetDeviceInfo;
    struct {
        char name[RECORD_NAME_SIZE], driver[RECORD_NAME_SIZE], uuid[UUID_BYTES];
        uint32_t position;
    } facts = {0};
    cl_platform_id platform = NULL;
    cl_device_id all[RECORD_DEVICES] = {NULL}, parent = device;
    while (parent) {
        device = parent;
        parent = NULL;
        query(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), (void *)&parent, NULL);
    }
    query(device, CL_DEVICE_NAME, sizeof facts.name - 1, facts.name, NULL);
    query(device, CL_DRIVER_VERSION, sizeof facts.driver - 1, facts.driver, NULL);
    query(device, DEVICE_UUID, sizeof facts.uuid, facts.uuid, NULL);
    query(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    real()->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, RECORD_DEVICES, all, NULL);
    while (facts.position < RECORD_DEVICES && all[facts.position] != device)
        facts.position++;
    queue->gpu =
        record_device(record(), RUNTIME_OPENCL, hash_add(0, &facts, sizeof facts), facts.driver);
    queue->device = record_share(record(), facts.name);
}

/* The call is from OpenCL 1.0, and other drivers may have nothing behind it. */
static bool can_pause_profiling(cl_device_id device) {
    cl_uint vendor = 0;
    char version[RECORD_NAME_SIZE] = "";
    real()->clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    real()->clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    return real()->clSetCommandQueueProperty && vendor == NVIDIA_VENDOR_ID &&
           strstr(version, " CUDA");
}

void queue_pause_profiling(Queue *queue, bool paused) {
    if (queue->can_pause && queue->paused != paused &&
        real()->clSetCommandQueueProperty(queue->handle, CL_QUEUE_PROFILING_ENABLE, !paused,
                                          NULL) == CL_SUCCESS)
        queue->paused = paused;
}

RecordEvent queue_event(const Queue *queue, RecordEvent event) {
    event.queue = (uintptr_t)queue;
    event.gpu = thread_gpu = queue->gpu;
    event.device = queue->device;
    return event;
}

/* `entry` says what the program asked for; the rest comes from the driver. */
static Queue *remember(cl_command_queue handle, Queue entry) {
    cl_device_id device = NULL;
    cl_command_queue_properties flags = 0;
    __typeof__(clGetCommandQueueInfo) *query = real()->clGetCommandQueueInfo;
    if (!handle ||
        query(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL) != CL_SUCCESS)
        return &unknown.queue;
    query(handle, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    meet_device(device, &entry);
    entry.cores = count_cores(device);
    entry.profiled = flags & CL_QUEUE_PROFILING_ENABLE;
    entry.can_pause = entry.hidden && can_pause_profiling(device);
    entry.references = 1;
    entry.handle = handle;
    queues_lock();
    Queue *queue = look_up(handle);
    if (!queue)
        queue = free_entry(handle);
    if (queue)
        *queue = entry;
    queues_unlock();
    return queue ? queue : &unknown.queue;
}

Queue *queue_find(cl_command_queue handle) {
    Queue *queue = look_up(handle);
    return queue ? queue : remember(handle, (Queue){0});
}

static cl_command_queue end_creation(Call *call, cl_command_queue handle, Queue entry) {
    call_stop(call, handle != NULL);
    call_tell(call, (RecordEvent){.kind = handle ? EVENT_MAKE_QUEUE : EVENT_CONTEXT});
    thread_gpu = remember(handle, entry)->gpu;
    call_leave(call);
    return handle;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_command_queue handle = NULL;
    if (may_add_profiling(properties))
        handle = real()->clCreateCommandQueue(context, device,
                                              properties | CL_QUEUE_PROFILING_ENABLE, errcode_ret);
    Queue entry = {.hidden = handle != NULL};
    if (!handle)
        handle = real()->clCreateCommandQueue(context, device, properties, errcode_ret);
    return end_creation(&call, handle, entry);
}

/* Keeps the program's list in `entry`, and fills `changed` with one that has profiling. */
static bool add_profiling(const cl_queue_properties *given, Queue *entry,
                          cl_queue_properties changed[QUEUE_MAX_PROPERTIES + 2]) {
    size_t length = 0;
    while (given && given[length])
        length += 2;
    if (length >= QUEUE_MAX_PROPERTIES)
        return false;
    for (size_t i = 0; i < length; i++)
        entry->properties[i] = changed[i] = given[i];
    entry->property_count = given ? length + 1 : 0;
    entry->has_properties = true;
    size_t at = 0;
    while (at < length && changed[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    cl_command_queue_properties flags = changed[at + 1];
    changed[at] = CL_QUEUE_PROPERTIES;
    changed[at + 1] = flags | CL_QUEUE_PROFILING_ENABLE;
    return may_add_profiling(flags);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    Call call = call_enter();
    Queue entry = {0};
    cl_queue_properties changed[QUEUE_MAX_PROPERTIES + 2] = {0};
    cl_command_queue handle = NULL;
    if (add_profiling(properties, &entry, changed))
        handle = real()->clCreateCommandQueueWithProperties(context, device, changed, errcode_ret);
    entry.hidden = handle != NULL;
    if (!handle)
        handle =
            real()->clCreateCommandQueueWithProperties(context, device, properties, errcode_ret);
    return end_creation(&call, handle, entry);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
    queues_lock();
    Queue *queue = look_up(command_queue);
    if (queue)
        queue->references++;
    queues_unlock();
    return real()->clRetainCommandQueue(command_queue);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
    Call call = call_enter();
    Queue *queue = look_up(command_queue);
    if (queue) {
        queues_lock();
        bool last = queue->references == 1;
        queues_unlock();
        samples_collect(queue, last);
        queues_lock();
        queue->references -= queue->references > 0;
        queues_unlock();
    }
    call_start(&call);
    cl_int status = real()->clReleaseCommandQueue(command_queue);
    call_end(&call, status == CL_SUCCESS, EVENT_CONTEXT);
    return status;
}

static cl_int give_properties(const Queue *queue, size_t room, void *value, size_t *size_wanted) {
    size_t size = queue->property_count * sizeof(cl_queue_properties);
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, queue->properties, size);
    if (size_wanted)
        *size_wanted = size;
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    __typeof__(clGetCommandQueueInfo) *query = real()->clGetCommandQueueInfo;
    const Queue *queue = look_up(command_queue);
    bool hidden = queue && queue->hidden;
    size_t size = 0;
    if (hidden && queue->has_properties && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
        query(command_queue, param_name, 0, NULL, &size) == CL_SUCCESS)
        return give_properties(queue, param_value_size, param_value, param_value_size_ret);
    cl_int status =
        query(command_queue, param_name, param_value_size, param_value, param_value_size_ret);
    if (hidden && status == CL_SUCCESS && param_name == CL_QUEUE_PROPERTIES && param_value)
        *(cl_command_queue_properties *)param_value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    cl_command_queue handle = NULL;
    real()->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL);
    const Queue *queue = look_up(handle);
    if (queue && queue->hidden)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return real()->clGetEventProfilingInfo(event, param_name, param_value_size, param_value,
                                           param_value_size_ret);
}
