/* A preload that shows every OpenCL device as a small GPU, described by the environment:
 *   DEVICE_WG    the device's largest work-group
 *   KERNEL_WG    that of the kernels whose name holds KERNEL_NAME, which is enforced
 *   STATED_WG    what kernels state as their limit instead
 *   LOCAL        bytes of local memory
 *   NO_FP64      no double precision
 *   CPU          call it a processor
 *   VENDOR       the vendor's PCI number
 *   NAME, BOARD  the device's name, and AMD's name for the product
 *   NEAR         offer cl_nv_create_buffer; if "stale", its mapping never shows a kernel's writes
 *   BROKEN       kernels whose name holds this are skipped, without an error */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { AMD_BOARD_NAME = 0x4038, MEMORY = 64 << 20 };

static size_t setting(const char *name, size_t otherwise) {
    const char *value = getenv(name);
    return value ? strtoul(value, NULL, 0) : otherwise;
}

static bool is_named(cl_kernel kernel, const char *part) {
    char name[256] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strstr(name, part);
}

static size_t kernel_limit(cl_kernel kernel) {
    const char *only = getenv("KERNEL_NAME");
    size_t device = setting("DEVICE_WG", 1024);
    return only && !is_named(kernel, only) ? device : setting("KERNEL_WG", device);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const char *board = getenv("BOARD"), *name = getenv("NAME");
    if (param_name == AMD_BOARD_NAME && board && param_value) {
        snprintf(param_value, param_value_size, "%s", board);
        return CL_SUCCESS;
    }
    cl_int code = NEXT(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                        param_value_size_ret);
    if (code != CL_SUCCESS || !param_value)
        return code;
    if (param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = getenv("CPU") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (param_name == CL_DEVICE_VENDOR_ID)
        *(cl_uint *)param_value = (cl_uint)setting("VENDOR", 0);
    if (param_name == CL_DEVICE_MAX_COMPUTE_UNITS)
        *(cl_uint *)param_value = 2;
    if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)param_value = setting("DEVICE_WG", 1024);
    if (param_name == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)param_value = setting("LOCAL", 65536);
    if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)param_value = MEMORY;
    if (param_name == CL_DEVICE_NAME)
        snprintf(param_value, param_value_size, "%s", name ? name : "fake");
    if (param_name == CL_DEVICE_EXTENSIONS && getenv("NO_FP64"))
        *(char *)param_value = '\0';
    if (param_name == CL_DEVICE_EXTENSIONS && getenv("NEAR"))
        snprintf(param_value, param_value_size, "cl_nv_create_buffer");
    return code;
}

static cl_mem near_buffer;

static cl_mem create_near(cl_context context, cl_mem_flags flags, cl_bitfield location, size_t size,
                          void *host, cl_int *code) {
    flags |= location == 1 ? CL_MEM_ALLOC_HOST_PTR : 0;
    return near_buffer = clCreateBuffer(context, flags, size, host, code);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return strcmp(func_name, "clCreateBufferNV") == 0
               ? (void *)create_near
               : NEXT(clGetExtensionFunctionAddressForPlatform)(platform, func_name);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
    static char unwritten[4096];
    const char *near = getenv("NEAR");
    bool stale = near && strcmp(near, "stale") == 0 && buffer == near_buffer;
    near_buffer = NULL;
    return stale ? unwritten
                 : NEXT(clEnqueueMapBuffer)(command_queue, buffer, blocking_map, map_flags, offset,
                                            size, num_events_in_wait_list, event_wait_list, event,
                                            errcode_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    cl_int code = NEXT(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size,
                                                 param_value, param_value_size_ret);
    if (code == CL_SUCCESS && param_value && param_name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)param_value = setting("STATED_WG", kernel_limit(kernel));
    return code;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    const char *broken = getenv("BROKEN");
    size_t items = 1;
    for (cl_uint i = 0; local_work_size && i < work_dim; i++)
        items *= local_work_size[i];
    if (items > kernel_limit(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (broken && is_named(kernel, broken))
        return CL_SUCCESS;
    return NEXT(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}
