#include "capture/replay/tally.h"

#include "kernels/tally_layout.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { ARENA, SUMS, MAP, LOG, OWN_BUFFERS };
enum { RUN_ENTRIES = TALLY_NEIGHBOURS * TALLY_DEPTH };

typedef struct {
    size_t sizes[OWN_BUFFERS];
    void *contents[OWN_BUFFERS];
    cl_mem buffers[OWN_BUFFERS + REPLAY_ARGUMENTS];
} TallyBuffers;

/* Sectors that a work-item asks for. Its neighbours' are in the same request if they come from the
 * same place in the source, for the same time. */
typedef struct {
    uint64_t request, first, end;
} SectorSpan;

static int by_request(const void *left, const void *right) {
    const SectorSpan *a = left, *b = right;
    return a->request != b->request ? (a->request > b->request) - (a->request < b->request)
                                    : (a->first > b->first) - (a->first < b->first);
}

/* A processor runs neighbours one after another through its cache, so there all that they ask for
 * is one request. */
static double run_sectors(const cl_ulong (*log)[2], bool is_processor, double *used) {
    SectorSpan spans[RUN_ENTRIES];
    size_t count = 0;
    for (size_t i = 0; i < RUN_ENTRIES; i++) {
        uint64_t site = log[i][1] >> 32, size = log[i][1] & UINT32_MAX, earlier = 0;
        if (size == 0)
            continue;
        for (size_t j = i - i % TALLY_DEPTH; j < i && !is_processor; j++)
            earlier += log[j][1] == log[i][1];
        spans[count++] =
            (SectorSpan){is_processor ? 0 : site << 32 | earlier, log[i][0] / TALLY_SECTOR,
                         (log[i][0] + size - 1) / TALLY_SECTOR + 1};
        *used += (double)size;
    }
    qsort(spans, count, sizeof *spans, by_request);
    uint64_t sectors = 0, reached = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || spans[i].request != spans[i - 1].request || reached < spans[i].first)
            reached = spans[i].first;
        for (; reached < spans[i].end; reached++)
            sectors++;
    }
    return (double)sectors;
}

static Status add_up(const TallyBuffers *tally, bool is_processor, CountedWork *work,
                     Error *error) {
    double sums[TALLY_SUMS] = {0}, logged = 0, sectors = 0;
    const cl_uint(*words)[2] = tally->contents[SUMS];
    for (size_t i = 0; i < (size_t)TALLY_ROWS * TALLY_SUMS; i++)
        sums[i % TALLY_SUMS] += words[i][0] + 0x1p32 * words[i][1];
    if (sums[TALLY_OUTSIDE] > 0)
        return FAIL(error, STATUS_FAILED, "it reaches memory outside its arguments");
    if (sums[TALLY_UNKNOWN] > 0)
        return FAIL(error, STATUS_FAILED,
                    "it calls a kernel, or a built-in function whose accesses are not known");
    size_t touched = 0;
    for (size_t i = 0; i < tally->sizes[MAP]; i++)
        touched += ((const cl_uchar *)tally->contents[MAP])[i];
    const cl_ulong(*log)[2] = tally->contents[LOG];
    for (size_t run = 0; run < TALLY_RUNS; run++)
        sectors += run_sectors(log + run * RUN_ENTRIES, is_processor, &logged);
    double used = sums[TALLY_LOADED] + sums[TALLY_STORED];
    *work = counted_start(COUNTED_BY_CODE);
    work->values[COUNTED_BYTES] = (double)touched * TALLY_SECTOR;
    work->values[COUNTED_USED_BYTES] = used;
    work->values[COUNTED_STORED_BYTES] = sums[TALLY_STORED];
    work->values[COUNTED_SECTOR_BYTES] = logged > 0 ? used * sectors * TALLY_SECTOR / logged : NAN;
    work->values[COUNTED_F16] = sums[TALLY_F16];
    work->values[COUNTED_F32] = sums[TALLY_F32];
    work->values[COUNTED_F64] = sums[TALLY_F64];
    return STATUS_OK;
}

static cl_int set_arguments(const ReplayDevice *device, cl_kernel kernel,
                            const ReplayLaunch *launch, const KernelParameters *parameters,
                            TallyBuffers *tally) {
    cl_mem_flags flags = !tally->contents[ARENA] ? CL_MEM_READ_WRITE
                         : device->is_processor  ? CL_MEM_USE_HOST_PTR
                                                 : CL_MEM_COPY_HOST_PTR;
    cl_ulong size = launch->arena_bytes;
    cl_int status = clSetKernelArg(kernel, OWN_BUFFERS, sizeof size, &size);
    for (cl_uint i = 0; i < OWN_BUFFERS && status == CL_SUCCESS; i++) {
        tally->buffers[i] =
            clCreateBuffer(device->context, i == ARENA ? flags : CL_MEM_COPY_HOST_PTR,
                           tally->sizes[i], tally->contents[i], &status);
        if (status == CL_SUCCESS)
            status = clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&tally->buffers[i]);
    }
    for (cl_uint i = 0; i < parameters->count && status == CL_SUCCESS; i++) {
        cl_buffer_region part = {launch->arguments[i].place, launch->arguments[i].size};
        cl_mem *buffer = &tally->buffers[OWN_BUFFERS + i];
        bool is_buffer = parameters->kinds[i] == PARAMETER_BUFFER;
        if (is_buffer && part.size > 0)
            *buffer = clCreateSubBuffer(tally->buffers[ARENA], 0, CL_BUFFER_CREATE_TYPE_REGION,
                                        &part, &status);
        const void *value = is_buffer ? (void *)buffer
                            : parameters->kinds[i] == PARAMETER_LOCAL
                                ? NULL
                                : launch->values + part.origin;
        if (status == CL_SUCCESS)
            status = clSetKernelArg(kernel, TALLY_PARAMETERS + i,
                                    is_buffer ? sizeof(cl_mem) : part.size, value);
    }
    return status;
}

static cl_int run(const ReplayDevice *device, cl_kernel kernel, const ReplayLaunch *launch,
                  const TallyBuffers *tally, double *seconds) {
    cl_event event = NULL;
    cl_ulong start = 0, end = 0;
    alarm(REPLAY_LAUNCH_SECONDS);
    cl_int status = clEnqueueNDRangeKernel(device->queue, kernel, launch->dimensions,
                                           launch->offset, launch->items,
                                           *launch->group ? launch->group : NULL, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    status = clWaitForEvents(1, &event);
    for (size_t i = SUMS; i < OWN_BUFFERS && status == CL_SUCCESS; i++)
        status = clEnqueueReadBuffer(device->queue, tally->buffers[i], CL_TRUE, 0, tally->sizes[i],
                                     tally->contents[i], 0, NULL, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *seconds = (double)(end - start) * 1e-9;
    clReleaseEvent(event);
    return status;
}

Status tally_launch(const ReplayDevice *device, cl_kernel kernel, const ReplayLaunch *launch,
                    void *arena, ReplayReply *reply, Error *error) {
    TallyBuffers tally = {.sizes = {launch->arena_bytes, sizeof(cl_uint[TALLY_ROWS][TALLY_SUMS][2]),
                                    launch->arena_bytes / TALLY_SECTOR * 2,
                                    sizeof(cl_ulong[TALLY_RUNS][RUN_ENTRIES][2])},
                          .contents = {arena}};
    cl_int fault = CL_SUCCESS;
    for (size_t i = SUMS; i < OWN_BUFFERS; i++)
        if (!(tally.contents[i] = calloc(tally.sizes[i], 1)))
            fault = CL_OUT_OF_HOST_MEMORY;
    if (fault == CL_SUCCESS)
        fault = set_arguments(device, kernel, launch, &reply->parameters, &tally);
    if (fault == CL_SUCCESS)
        fault = run(device, kernel, launch, &tally, &reply->seconds);
    Status status =
        fault == CL_SUCCESS ? add_up(&tally, device->is_processor, &reply->work, error)
        : fault == CL_INVALID_BUFFER_SIZE || fault == CL_MEM_OBJECT_ALLOCATION_FAILURE
            ? FAIL(error, STATUS_FAILED,
                   "the device has no room for a copy of its buffers; try a smaller size")
            : FAIL(error, STATUS_FAILED, "its copy failed with OpenCL error %d", fault);
    for (size_t i = COUNT_OF(tally.buffers); i-- > 0;)
        if (tally.buffers[i])
            clReleaseMemObject(tally.buffers[i]);
    for (size_t i = SUMS; i < OWN_BUFFERS; i++)
        free(tally.contents[i]);
    return status;
}
