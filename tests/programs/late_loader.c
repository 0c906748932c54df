/* A program that is not linked with OpenCL.
 *   late_loader PLUGIN ARGUMENT...  runs the main function of a plug-in that is
 *   late_loader                     opens the loader itself, and writes to a buffer */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stddef.h>

#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))

static int write_once(void *library) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    int value = 1;
    CALL(clGetPlatformIDs)(1, &platform, NULL);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_mem buffer = CALL(clCreateBuffer)(context, 0, sizeof value, NULL, NULL);
    cl_int status =
        CALL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    return status != CL_SUCCESS;
}

int main(int argc, char **argv) {
    void *library = dlopen(argc > 1 ? argv[1] : "libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return 1;
    return argc > 1 ? CALL(main)(argc - 1, argv + 1) : write_once(library);
}
