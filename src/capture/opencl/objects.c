/* Set-up: platforms, contexts, programs, kernels and buffers. */
#include "capture/opencl/arguments.h"
#include "capture/opencl/counter.h"
#include "capture/opencl/queues.h"

#include <stdlib.h>
#include <string.h>

enum { IDENTITIES = 4096, CREATION_QUEUE = 1 };

static Counter identities[IDENTITIES]; /* of programs, by their handles */
static _Atomic int64_t retained;       /* references to buffers that the program has added */

static void end_with(const Call *call, RecordEvent event) {
    call_tell(call, event);
    call_leave(call);
}

static cl_int end_release(Call *call, cl_int status, EventKind kind) {
    call_end(call, status == CL_SUCCESS, kind);
    return status;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    Call call = call_enter();
    cl_int status = real()->clGetPlatformIDs(num_entries, platforms, num_platforms);
    call_end(&call, status == CL_SUCCESS, EVENT_CONTEXT);
    return status;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    Call call = call_enter();
    cl_int status =
        real()->clGetDeviceIDs(platform, device_type, num_entries, devices, num_devices);
    call_end(&call, status == CL_SUCCESS || status == CL_DEVICE_NOT_FOUND, EVENT_CONTEXT);
    return status;
}

typedef void(CL_CALLBACK *ContextNotify)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *ProgramNotify)(cl_program, void *);

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, ContextNotify pfn_notify, void *user_data,
                           cl_int *errcode_ret) {
    Call call = call_enter();
    cl_context context = real()->clCreateContext(properties, num_devices, devices, pfn_notify,
                                                 user_data, errcode_ret);
    call_end(&call, context != NULL, EVENT_CONTEXT);
    return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, ContextNotify pfn_notify,
                                   void *user_data, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_context context = real()->clCreateContextFromType(properties, device_type, pfn_notify,
                                                         user_data, errcode_ret);
    call_end(&call, context != NULL, EVENT_CONTEXT);
    return context;
}

cl_int clReleaseContext(cl_context context) {
    Call call = call_enter();
    return end_release(&call, real()->clReleaseContext(context), EVENT_CONTEXT);
}

/* Adds one of the program's properties to a hash. Returns its size. */
static size_t hash_property(cl_program program, cl_program_info which, uint64_t *hash) {
    size_t size = 0;
    real()->clGetProgramInfo(program, which, 0, NULL, &size);
    char *value = calloc(size + 1, 1);
    if (value && real()->clGetProgramInfo(program, which, size, value, NULL) == CL_SUCCESS)
        *hash = hash_add(*hash, value, size);
    free(value);
    return size;
}

static Counter *identity_of(cl_program program) {
    return &identities[hash_add(0, (const void *)&program, sizeof(cl_program)) % IDENTITIES];
}

/* A program is known by its options and by its source, or by its kernels if it has none. `hash` is
 * of what it was linked from. */
static void end_build(Call *call, bool succeeded, cl_program program, const cl_device_id *devices,
                      const char *options, uint64_t hash) {
    if (call_stop(call, succeeded)) {
        hash = hash_add(hash, options, options ? strlen(options) : 0);
        hash = hash_add(hash, (const void *)devices, devices ? sizeof(cl_device_id) : 0);
        hash_property(program, CL_PROGRAM_DEVICES, &hash);
        if (hash_property(program, CL_PROGRAM_SOURCE, &hash) <= 1)
            hash_property(program, CL_PROGRAM_KERNEL_NAMES, &hash);
        *identity_of(program) = hash;
    }
    end_with(call, (RecordEvent){.kind = succeeded ? EVENT_BUILD : EVENT_PROGRAM, .address = hash});
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, ProgramNotify pfn_notify, void *user_data) {
    Call call = call_enter();
    cl_int status =
        real()->clBuildProgram(program, num_devices, device_list, options, pfn_notify, user_data);
    end_build(&call, status == CL_SUCCESS, program, device_list, options, 0);
    counter_note_link(program, 0, NULL);
    return status;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        ProgramNotify pfn_notify, void *user_data) {
    Call call = call_enter();
    cl_int status =
        real()->clCompileProgram(program, num_devices, device_list, options, num_input_headers,
                                 input_headers, header_include_names, pfn_notify, user_data);
    end_build(&call, status == CL_SUCCESS, program, device_list, options, 0);
    return status;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, ProgramNotify pfn_notify,
                         void *user_data, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_program program =
        real()->clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                              input_programs, pfn_notify, user_data, errcode_ret);
    uint64_t inputs = 0;
    for (cl_uint i = 0; program && i < num_input_programs; i++)
        inputs += *identity_of(input_programs[i]);
    end_build(&call, program != NULL, program, device_list, options, inputs);
    counter_note_link(program, num_input_programs, input_programs);
    return program;
}

cl_int clReleaseProgram(cl_program program) {
    Call call = call_enter();
    return end_release(&call, real()->clReleaseProgram(program), EVENT_PROGRAM);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_kernel kernel = real()->clCreateKernel(program, kernel_name, errcode_ret);
    RecordEvent event = {.kind = EVENT_CONTEXT};
    if (call_stop(&call, kernel != NULL))
        event = (RecordEvent){
            .kind = EVENT_MAKE_KERNEL,
            .address = hash_add(*identity_of(program), kernel_name, strlen(kernel_name))};
    end_with(&call, event);
    counter_note_kernel(kernel, NULL);
    return kernel;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
    cl_kernel kernel = real()->clCloneKernel(source_kernel, errcode_ret);
    counter_note_kernel(kernel, source_kernel);
    return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    Call call = call_enter();
    cl_int status =
        real()->clCreateKernelsInProgram(program, num_kernels, kernels, num_kernels_ret);
    RecordEvent event = {.kind = EVENT_CONTEXT};
    if (call_stop(&call, status == CL_SUCCESS) && kernels) {
        size_t number = 0;
        real()->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof number, &number, NULL);
        event = (RecordEvent){
            .kind = EVENT_MAKE_KERNEL, .address = *identity_of(program), .items = number};
        hash_property(program, CL_PROGRAM_KERNEL_NAMES, &event.address);
        for (size_t i = 0; i < number && i < num_kernels; i++)
            counter_note_kernel(kernels[i], NULL);
    }
    end_with(&call, event);
    return status;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    Call call = call_enter();
    return end_release(&call, real()->clReleaseKernel(kernel), EVENT_DROP_KERNEL);
}

/* A sub-buffer, or an image of a buffer, has no memory of its own. */
static bool is_view(cl_mem buffer) {
    cl_mem whole = NULL;
    real()->clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&whole,
                               NULL);
    return whole != NULL;
}

/* Memory whose creation was counted; another's release leaves nothing to replace. */
static bool is_counted(cl_mem buffer) {
    return arguments_buffer_size(buffer) > 0 && !is_view(buffer);
}

/* Memory that is made from the host's data is an allocation and a blocking write, in a queue of its
 * own. The call's time goes to the write if that is large. */
static void tell_first_write(Call *call, RecordEvent allocation) {
    RecordEvent write = {.kind = EVENT_TRANSFER,
                         .direction = DIRECTION_WRITE,
                         .blocking = true,
                         .queue = CREATION_QUEUE,
                         .gpu = thread_gpu,
                         .bytes = allocation.bytes};
    Call before = *call, after = *call;
    before.stopped = after.started =
        write.bytes > SMALL_TRANSFER_BYTES ? call->started : call->stopped;
    after.id = record_next_id(record());
    call_tell(&before, allocation);
    call_tell(&after, write);
    write.kind = EVENT_COPY;
    call_tell(&after, write);
}

static void end_allocation(Call *call, const void *memory, bool own, cl_mem_flags flags,
                           size_t size) {
    RecordEvent event = {.kind = memory && own ? EVENT_ALLOCATE : EVENT_CONTEXT,
                         .address = (uintptr_t)memory,
                         .bytes = size};
    if (call_stop(call, memory != NULL))
        arguments_note_buffer(memory, size);
    if (event.kind == EVENT_ALLOCATE && flags & CL_MEM_COPY_HOST_PTR)
        tell_first_write(call, event);
    else
        call_tell(call, event);
    call_leave(call);
}

static cl_mem end_buffer(Call *call, cl_mem buffer, cl_mem_flags flags) {
    size_t size = 0;
    if (buffer)
        real()->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    end_allocation(call, buffer, buffer && !is_view(buffer), flags, size);
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    Call call = call_enter();
    cl_mem buffer = real()->clCreateBuffer(context, flags, size, host_ptr, errcode_ret);
    return end_buffer(&call, buffer, flags);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret) {
    Call call = call_enter();
    cl_mem buffer = real()->clCreateBufferWithProperties(context, properties, flags, size, host_ptr,
                                                         errcode_ret);
    return end_buffer(&call, buffer, flags);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_mem image =
        real()->clCreateImage(context, flags, image_format, image_desc, host_ptr, errcode_ret);
    return end_buffer(&call, image, flags);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret) {
    Call call = call_enter();
    cl_mem image = real()->clCreateImage2D(context, flags, image_format, image_width, image_height,
                                           image_row_pitch, host_ptr, errcode_ret);
    return end_buffer(&call, image, flags);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret) {
    Call call = call_enter();
    cl_mem part = real()->clCreateSubBuffer(buffer, flags, buffer_create_type, buffer_create_info,
                                            errcode_ret);
    return end_buffer(&call, part, flags);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    Call call = call_enter();
    void *memory = real()->clSVMAlloc(context, flags, size, alignment);
    end_allocation(&call, memory, true, 0, size);
    return memory;
}

void clSVMFree(cl_context context, void *svm_pointer) {
    Call call = call_enter();
    real()->clSVMFree(context, svm_pointer);
    call_stop(&call, true);
    end_with(&call, (RecordEvent){.kind = svm_pointer ? EVENT_RELEASE : EVENT_CONTEXT,
                                  .address = (uintptr_t)svm_pointer});
}

cl_int clRetainMemObject(cl_mem memobj) {
    retained += is_counted(memobj);
    return real()->clRetainMemObject(memobj);
}

/* A driver's count of references may include its own, so the program's are counted here too. */
cl_int clReleaseMemObject(cl_mem memobj) {
    Call call = call_enter();
    cl_uint references = 0;
    real()->clGetMemObjectInfo(memobj, CL_MEM_REFERENCE_COUNT, sizeof references, &references,
                               NULL);
    bool counted = is_counted(memobj), kept = counted && references > 1 && retained > 0;
    retained -= kept;
    call_start(&call);
    cl_int status = real()->clReleaseMemObject(memobj);
    bool freed = call_stop(&call, status == CL_SUCCESS) && counted && !kept;
    end_with(&call, (RecordEvent){.kind = freed ? EVENT_RELEASE : EVENT_CONTEXT,
                                  .address = (uintptr_t)memobj});
    return status;
}
