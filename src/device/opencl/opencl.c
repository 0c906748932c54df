/* The OpenCL back end: one context and one in-order queue. */
#include "device/opencl/opencl.h"

#include "device/backend.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_mem memory;
    void *mapped;
} OpenclBuffer;

typedef struct {
    cl_kernel kernel;
    cl_uint buffer_count;
    bool wide_scalars, sent_any;
    KernelArguments sent;
} OpenclKernel;

Status opencl_check(cl_int code, const char *doing, Error *error) {
    static const struct {
        cl_int code;
        const char *meaning;
    } meanings[] = {
        {CL_DEVICE_NOT_AVAILABLE, "the device is not available"},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"},
        {CL_OUT_OF_RESOURCES, "the device is out of resources, or was reset"},
        {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"},
        {CL_INVALID_BUFFER_SIZE, "the buffer is too large"},
        {CL_INVALID_WORK_GROUP_SIZE, "the work-group is too large for this kernel"},
        {CL_INVALID_COMMAND_QUEUE, "an earlier kernel failed"},
    };
    if (code == CL_SUCCESS)
        return STATUS_OK;
    const char *meaning = "the driver refused";
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].code == code)
            meaning = meanings[i].meaning;
    return FAIL(error, STATUS_FAILED, "cannot %s: %s (OpenCL error %d)", doing, meaning, code);
}

static cl_command_queue queue_of(const Device *device) {
    return ((const OpenclState *)device->state)->queue;
}

cl_mem opencl_memory(const Buffer *buffer) {
    return ((const OpenclBuffer *)buffer->handle)->memory;
}

static Status opencl_open(Device *device, Error *error) {
    OpenclState *state = device->state = calloc(1, sizeof *state);
    if (!state)
        return FAIL_MEMORY(error);
    cl_int code = CL_SUCCESS;
    state->id = device->info.handle;
    state->device = device;
    state->context = clCreateContext(NULL, 1, &state->id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        state->queue = clCreateCommandQueue(state->context, state->id, 0, &code);
    return opencl_check(code, "open the device", error);
}

static void opencl_close(Device *device) {
    OpenclState *state = device->state;
    for (size_t i = 0; i < state->cache.count; i++)
        clReleaseProgram(state->cache.programs[i].built);
    free(state->cache.programs);
    if (state->queue)
        clReleaseCommandQueue(state->queue);
    if (state->context)
        clReleaseContext(state->context);
    free(state);
}

static void opencl_release(Device *device, void *handle) {
    OpenclBuffer *buffer = handle;
    if (buffer->mapped) {
        clEnqueueUnmapMemObject(queue_of(device), buffer->memory, buffer->mapped, 0, NULL, NULL);
        clFinish(queue_of(device));
    }
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    free(buffer);
}

/* Takes over `memory`, which was made with the result `code`. Maps it if `mapped` is not NULL. */
static Status adopt_memory(Device *device, cl_mem memory, cl_int code, size_t bytes, void **handle,
                           void **mapped, Error *error) {
    TRY(opencl_check(code, "allocate a buffer", error));
    OpenclBuffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        clReleaseMemObject(memory);
        return FAIL_MEMORY(error);
    }
    buffer->memory = memory;
    if (mapped)
        *mapped = buffer->mapped =
            clEnqueueMapBuffer(queue_of(device), memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               bytes, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        *handle = buffer;
    else
        opencl_release(device, buffer);
    return opencl_check(code, "allocate a buffer", error);
}

static Status opencl_allocate(Device *device, size_t bytes, void **handle, void **pinned,
                              Error *error) {
    const OpenclState *state = device->state;
    cl_int code = CL_SUCCESS;
    /* Asked for as host memory, a processor's buffer is allocated now, where failure is reported.
     */
    bool in_host = pinned || device_is_processor(device);
    cl_mem memory =
        clCreateBuffer(state->context, CL_MEM_READ_WRITE | (in_host ? CL_MEM_ALLOC_HOST_PTR : 0),
                       bytes, NULL, &code);
    return adopt_memory(device, memory, code, bytes, handle, pinned, error);
}

/* By cl_nv_create_buffer, which Khronos's headers lack. The buffer stays mapped while kernels write
 * it. OpenCL leaves that undefined, so it is used only where the probe saw it work. */
static Status opencl_allocate_near(Device *device, size_t bytes, void **handle, Error *error) {
    typedef cl_mem (*Create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    const cl_bitfield located_in_host = 1;
    const OpenclState *state = device->state;
    cl_platform_id platform = NULL;
    clGetDeviceInfo(state->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    Create create = (Create)clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
    cl_int code = CL_INVALID_OPERATION;
    cl_mem memory =
        create ? create(state->context, CL_MEM_READ_WRITE, located_in_host, bytes, NULL, &code)
               : NULL;
    void *mapped = NULL;
    return adopt_memory(device, memory, code, bytes, handle, &mapped, error);
}

static Status opencl_wait(Device *device, Error *error) {
    return opencl_check(clFinish(queue_of(device)), "wait for the device", error);
}

static Status opencl_write(const Buffer *buffer, size_t offset, size_t bytes, const void *source,
                           Error *error) {
    cl_int code = clEnqueueWriteBuffer(queue_of(buffer->device), opencl_memory(buffer), CL_FALSE,
                                       offset, bytes, source, 0, NULL, NULL);
    /* A blocking write would only promise that `source` may be reused. */
    TRY(opencl_check(code, "upload", error));
    return opencl_wait(buffer->device, error);
}

static Status opencl_read(const Buffer *buffer, size_t offset, size_t bytes, void *target,
                          Error *error) {
    const char *mapped = ((const OpenclBuffer *)buffer->handle)->mapped;
    if (mapped) {
        TRY(opencl_wait(buffer->device, error));
        memcpy(target, mapped + offset, bytes);
        return STATUS_OK;
    }
    cl_int code = clEnqueueReadBuffer(queue_of(buffer->device), opencl_memory(buffer), CL_TRUE,
                                      offset, bytes, target, 0, NULL, NULL);
    return opencl_check(code, "download", error);
}

static void opencl_release_kernel(void *handle) {
    OpenclKernel *kernel = handle;
    if (kernel->kernel)
        clReleaseKernel(kernel->kernel);
    free(kernel);
}

static Status opencl_create_kernel(Device *device, const Program *program, const char *name,
                                   const Buffer *const *buffers, void **handle, Error *error) {
    cl_program built = NULL;
    TRY(opencl_program(device, program, &built, error));
    OpenclKernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return FAIL_MEMORY(error);
    cl_int code = CL_SUCCESS;
    kernel->wide_scalars = program->real == sizeof(double);
    kernel->kernel = clCreateKernel(built, name, &code);
    for (; code == CL_SUCCESS && buffers[kernel->buffer_count]; kernel->buffer_count++) {
        cl_mem memory = opencl_memory(buffers[kernel->buffer_count]);
        code = clSetKernelArg(kernel->kernel, kernel->buffer_count, sizeof(cl_mem), &memory);
    }
    if (code == CL_SUCCESS)
        *handle = kernel;
    else
        opencl_release_kernel(kernel);
    return opencl_check(code, "create a kernel", error);
}

static cl_int send_arguments(OpenclKernel *kernel, const KernelArguments *wide) {
    const KernelArguments *sent = &kernel->sent;
    if (kernel->sent_any && sent->n == wide->n && sent->stride == wide->stride &&
        sent->entries == wide->entries && sent->extra == wide->extra &&
        sent->alpha == wide->alpha && sent->beta == wide->beta)
        return CL_SUCCESS;
    kernel->sent = *wide;
    kernel->sent_any = true;
    if (kernel->wide_scalars)
        return clSetKernelArg(kernel->kernel, kernel->buffer_count, sizeof *wide, wide);
    NarrowArguments narrow = program_narrow_arguments(wide);
    return clSetKernelArg(kernel->kernel, kernel->buffer_count, sizeof narrow, &narrow);
}

/* A kernel's stated limit counts only after a refusal: drivers may run larger groups than they
 * state, and large groups sum faster. */
cl_int opencl_enqueue(const OpenclState *state, cl_command_queue queue, cl_kernel kernel,
                      cl_uint dimensions, const size_t *global, const size_t *local) {
    cl_int code =
        clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL);
    if (code != CL_INVALID_WORK_GROUP_SIZE)
        return code;
    size_t refused = 1, stated = SIZE_MAX;
    for (cl_uint i = 0; i < dimensions; i++)
        refused *= local[i];
    clGetKernelWorkGroupInfo(kernel, state->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof stated, &stated,
                             NULL);
    device_narrow(state->device, stated < refused ? stated : refused - 1);
    return code;
}

static Status opencl_launch(const Kernel *launch, Error *error) {
    OpenclKernel *kernel = launch->handle;
    size_t local = launch->shape.group_size, global = launch->shape.groups * local;
    cl_int code = send_arguments(kernel, &launch->arguments);
    if (code == CL_SUCCESS)
        code = opencl_enqueue(launch->device->state, queue_of(launch->device), kernel->kernel, 1,
                              &global, &local);
    return opencl_check(code, "launch a kernel", error);
}

const Backend opencl_backend = {
    .open = opencl_open,
    .close = opencl_close,
    .allocate = opencl_allocate,
    .allocate_near = opencl_allocate_near,
    .release = opencl_release,
    .write = opencl_write,
    .read = opencl_read,
    .create_kernel = opencl_create_kernel,
    .release_kernel = opencl_release_kernel,
    .launch = opencl_launch,
    .wait = opencl_wait,
};
