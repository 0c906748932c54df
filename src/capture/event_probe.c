/* It needs queues and events of several kinds, which the device layer does not offer. */
#include "capture/event_probe.h"

#include "capture/record.h"
#include "device/opencl/loader.h"
#include "device/timing.h"

#include <string.h>

enum { BATCH = 32 };

typedef struct {
    cl_context context;
    cl_command_queue queues[2]; /* plain and profiled */
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
} EventBench;

static bool says(cl_device_id device, cl_device_info what, const char *wanted) {
    char value[RECORD_NAME_SIZE] = "";
    clGetDeviceInfo(device, what, sizeof value - 1, value, NULL);
    return strcmp(value, wanted) == 0;
}

static cl_device_id find_device(const char *name, const char *driver) {
    DeviceList list;
    device_list(&list);
    for (const DeviceInfo *info = list.devices; info->type != DEVICE_HOST; info++)
        if (says(info->handle, CL_DEVICE_NAME, name) &&
            says(info->handle, CL_DRIVER_VERSION, driver))
            return info->handle;
    return NULL;
}

static cl_int bench_open(EventBench *bench, cl_device_id device) {
    const char *source = "kernel void nothing(global int *unused) {}";
    cl_int status = CL_SUCCESS;
    bench->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    for (int i = 0; i < 2 && status == CL_SUCCESS; i++)
        bench->queues[i] = clCreateCommandQueue(bench->context, device,
                                                i ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    if (status == CL_SUCCESS)
        bench->program = clCreateProgramWithSource(bench->context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS)
        status = clBuildProgram(bench->program, 1, &device, "", NULL, NULL);
    if (status == CL_SUCCESS)
        bench->kernel = clCreateKernel(bench->program, "nothing", &status);
    if (status == CL_SUCCESS)
        bench->buffer =
            clCreateBuffer(bench->context, CL_MEM_READ_WRITE, sizeof(cl_int), NULL, &status);
    if (status == CL_SUCCESS)
        status = clSetKernelArg(bench->kernel, 0, sizeof(cl_mem), &bench->buffer);
    return status;
}

static void bench_close(const EventBench *bench) {
    if (bench->buffer)
        clReleaseMemObject(bench->buffer);
    if (bench->kernel)
        clReleaseKernel(bench->kernel);
    if (bench->program)
        clReleaseProgram(bench->program);
    for (int i = 0; i < 2; i++)
        if (bench->queues[i])
            clReleaseCommandQueue(bench->queues[i]);
    if (bench->context)
        clReleaseContext(bench->context);
}

static double event_seconds(cl_event event) {
    cl_ulong start = 0, end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return start > 0 && end > start ? (double)(end - start) * 1e-9 : 0;
}

typedef struct {
    const EventBench *bench;
    int way;
    double readings[TIMING_MAX_SAMPLES]; /* what the events of each whole batch said, on average */
    size_t reading_count;
} Way;

static Status check(cl_int status, Error *error) {
    return status == CL_SUCCESS
               ? STATUS_OK
               : FAIL(error, STATUS_FAILED, "an empty kernel failed with OpenCL error %d", status);
}

/* Events are read and released off the clock, because the interposer times that part itself. */
static Status time_batch(void *context, size_t count, double *seconds, Error *error) {
    Way *way = context;
    cl_command_queue queue = way->bench->queues[way->way & WAY_PROFILED];
    cl_event events[BATCH] = {NULL};
    const size_t one = 1;
    cl_int status = CL_SUCCESS;
    double start = clock_now(), reading = 0;
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++) {
        status = clEnqueueNDRangeKernel(queue, way->bench->kernel, 1, NULL, &one, &one, 0, NULL,
                                        way->way & WAY_EVENT ? &events[i] : NULL);
        if (status == CL_SUCCESS && (way->way & WAY_WAITED || i == count - 1))
            status = clFinish(queue);
    }
    *seconds = clock_now() - start;
    for (size_t i = 0; i < count && events[i]; i++) {
        reading += event_seconds(events[i]) / BATCH;
        clReleaseEvent(events[i]);
    }
    if (count == BATCH && way->reading_count < TIMING_MAX_SAMPLES)
        way->readings[way->reading_count++] = reading;
    return check(status, error);
}

static Status time_ways(const EventBench *bench, EventCosts *costs, Error *error) {
    /* So short a batch is warmed up only the first time, which compiles the kernel. */
    const Schedule schedule = {.rounds = 61, .batch_seconds = 1e-9, .trial_seconds = 0.02};
    Way ways[WAY_COUNT];
    Trial trials[WAY_COUNT];
    for (int way = 0; way < WAY_COUNT; way++) {
        ways[way] = (Way){.bench = bench, .way = way};
        trials[way] = (Trial){.body = time_batch, .context = &ways[way], .count = BATCH};
    }
    TRY(timing_run(&(Device){0}, trials, WAY_COUNT, schedule, error));
    for (int way = 0; way < WAY_COUNT; way++)
        costs->seconds[way] = trial_summary(&trials[way]).median;
    Way *timed = &ways[WAY_PROFILED | WAY_EVENT | WAY_WAITED];
    costs->timer_reading = stats_median(timed->readings, timed->reading_count);
    return STATUS_OK;
}

Status event_costs_measure(const char *device, const char *driver, EventCosts *costs,
                           Error *error) {
    cl_device_id found = find_device(device, driver);
    if (!found)
        return FAIL(error, STATUS_NO_DEVICE, "perfmodel itself cannot see '%s'", device);
    EventBench bench = {0};
    Status status = check(bench_open(&bench, found), error);
    if (status == STATUS_OK)
        status = time_ways(&bench, costs, error);
    bench_close(&bench);
    return status;
}
