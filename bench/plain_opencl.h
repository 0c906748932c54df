/* The little that a stand-alone OpenCL program needs. It uses nothing of perfmodel's. */
#ifndef PERFMODEL_BENCH_PLAIN_OPENCL_H
#define PERFMODEL_BENCH_PLAIN_OPENCL_H

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(status) check_status((status), __FILE__, __LINE__)

static inline void check_status(cl_int status, const char *file, int line) {
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: OpenCL error %d\n", file, line, status);
    exit(EXIT_FAILURE);
}

/* The first GPU, else the first device. */
static inline cl_device_id first_device(void) {
    enum { MOST_PLATFORMS = 16 };
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (int type = 0; type < 2; type++)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            if (clGetDeviceIDs(platforms[i], types[type], 1, &device, NULL) == CL_SUCCESS)
                return device;
    fprintf(stderr, "no OpenCL device\n");
    exit(EXIT_FAILURE);
}

/* These end the program if they fail. */

static inline cl_context create_context(cl_device_id device) {
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    return context;
}

static inline cl_command_queue create_queue(cl_context context, cl_device_id device,
                                            cl_command_queue_properties properties) {
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, device, properties, &status);
    CHECK(status);
    return queue;
}

static inline cl_program build_program(cl_context context, const char *source) {
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

static inline cl_mem create_buffer(cl_context context, size_t bytes, void *contents) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0, bytes, contents, &status);
    CHECK(status);
    return buffer;
}

/* `buffer` becomes its first argument. */
static inline cl_kernel create_kernel(cl_program program, const char *name, cl_mem buffer) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    CHECK(status);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    return kernel;
}

static inline void launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event *event) {
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, event));
}

#endif
