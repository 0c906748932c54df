/* Counting by code: chooses the launches to replay with counting, and keeps what that needs. All of
 * it does nothing unless the record asks for such counts, and is safe in any thread. */
#ifndef PERFMODEL_CAPTURE_OPENCL_COUNTER_H
#define PERFMODEL_CAPTURE_OPENCL_COUNTER_H

#include "capture/opencl/snapshot.h"

/* The handle is new, and starts with the arguments of `original` if that is not NULL. */
void counter_note_kernel(cl_kernel kernel, cl_kernel original);
void counter_note_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value,
                           bool is_svm);
/* With no inputs, the program is no longer one that was linked. */
void counter_note_link(cl_program linked, cl_uint count, const cl_program *inputs);
/* Call it before the launch. Returns the launch's signature, and its work unless an earlier launch
 * of that signature stands for it or it is not known. */
uint64_t counter_count(const LaunchCall *call, CountedWork *work);

#endif
