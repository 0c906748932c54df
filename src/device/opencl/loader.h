/* OpenCL's calls, through a loader that is opened at run time. Include this for <CL/cl.h>. */
#ifndef PERFMODEL_DEVICE_OPENCL_LOADER_H
#define PERFMODEL_DEVICE_OPENCL_LOADER_H

#include "device/library.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

// clang-format off
#define OPENCL_CALLS(X) \
    X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) \
    X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithSource) \
    X(clEnqueueMapBuffer) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) \
    X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clFinish) X(clGetDeviceIDs) \
    X(clGetDeviceInfo) X(clGetEventProfilingInfo) X(clGetKernelWorkGroupInfo) X(clGetPlatformIDs) \
    X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clReleaseCommandQueue) X(clReleaseContext) \
    X(clReleaseEvent) X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) \
    X(clSetKernelArg) X(clGetKernelArgInfo) X(clGetKernelInfo) \
    X(clGetExtensionFunctionAddressForPlatform)
// clang-format on

typedef struct {
    OPENCL_CALLS(LIBRARY_POINTER)
} OpenclCalls;

/* It is global because VkFFT's calls take no table. Listing the devices fills it. */
extern OpenclCalls opencl_calls;

#define clBuildProgram(...) (opencl_calls.clBuildProgram)(__VA_ARGS__)
#define clCreateBuffer(...) (opencl_calls.clCreateBuffer)(__VA_ARGS__)
#define clCreateCommandQueue(...) (opencl_calls.clCreateCommandQueue)(__VA_ARGS__)
#define clCreateContext(...) (opencl_calls.clCreateContext)(__VA_ARGS__)
#define clCreateKernel(...) (opencl_calls.clCreateKernel)(__VA_ARGS__)
#define clCreateProgramWithBinary(...) (opencl_calls.clCreateProgramWithBinary)(__VA_ARGS__)
#define clCreateProgramWithSource(...) (opencl_calls.clCreateProgramWithSource)(__VA_ARGS__)
#define clEnqueueMapBuffer(...) (opencl_calls.clEnqueueMapBuffer)(__VA_ARGS__)
#define clEnqueueNDRangeKernel(...) (opencl_calls.clEnqueueNDRangeKernel)(__VA_ARGS__)
#define clEnqueueReadBuffer(...) (opencl_calls.clEnqueueReadBuffer)(__VA_ARGS__)
#define clEnqueueUnmapMemObject(...) (opencl_calls.clEnqueueUnmapMemObject)(__VA_ARGS__)
#define clEnqueueWriteBuffer(...) (opencl_calls.clEnqueueWriteBuffer)(__VA_ARGS__)
#define clFinish(...) (opencl_calls.clFinish)(__VA_ARGS__)
#define clGetDeviceIDs(...) (opencl_calls.clGetDeviceIDs)(__VA_ARGS__)
#define clGetDeviceInfo(...) (opencl_calls.clGetDeviceInfo)(__VA_ARGS__)
#define clGetEventProfilingInfo(...) (opencl_calls.clGetEventProfilingInfo)(__VA_ARGS__)
#define clGetExtensionFunctionAddressForPlatform(...)                                              \
    (opencl_calls.clGetExtensionFunctionAddressForPlatform)(__VA_ARGS__)
#define clGetKernelArgInfo(...) (opencl_calls.clGetKernelArgInfo)(__VA_ARGS__)
#define clGetKernelInfo(...) (opencl_calls.clGetKernelInfo)(__VA_ARGS__)
#define clGetKernelWorkGroupInfo(...) (opencl_calls.clGetKernelWorkGroupInfo)(__VA_ARGS__)
#define clGetPlatformIDs(...) (opencl_calls.clGetPlatformIDs)(__VA_ARGS__)
#define clGetProgramBuildInfo(...) (opencl_calls.clGetProgramBuildInfo)(__VA_ARGS__)
#define clGetProgramInfo(...) (opencl_calls.clGetProgramInfo)(__VA_ARGS__)
#define clReleaseCommandQueue(...) (opencl_calls.clReleaseCommandQueue)(__VA_ARGS__)
#define clReleaseContext(...) (opencl_calls.clReleaseContext)(__VA_ARGS__)
#define clReleaseEvent(...) (opencl_calls.clReleaseEvent)(__VA_ARGS__)
#define clReleaseKernel(...) (opencl_calls.clReleaseKernel)(__VA_ARGS__)
#define clReleaseMemObject(...) (opencl_calls.clReleaseMemObject)(__VA_ARGS__)
#define clReleaseProgram(...) (opencl_calls.clReleaseProgram)(__VA_ARGS__)
#define clSetKernelArg(...) (opencl_calls.clSetKernelArg)(__VA_ARGS__)

#endif
