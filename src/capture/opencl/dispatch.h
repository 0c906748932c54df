/* The way on to the real OpenCL.
 *
 * The library is both preloaded and named as an OpenCL layer. Preloading works with any loader,
 * but misses a program that opens the loader with dlopen; a layer sees that one, but needs a
 * recent loader. The same functions serve both: once a loader has taken the layer, they call what
 * lies below it, so that no call passes through them twice. */
#ifndef PERFMODEL_CAPTURE_OPENCL_DISPATCH_H
#define PERFMODEL_CAPTURE_OPENCL_DISPATCH_H

/* The traced program may use any version of the API. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

/* Only OpenCL's own names are exported. */
#pragma GCC visibility push(default)
#include <CL/cl_icd.h>

/* The layer interface, which headers before 2021 lack. */
cl_int clGetLayerInfo(cl_uint param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret);
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret);
#pragma GCC visibility pop

const cl_icd_dispatch *real(void);

#endif
