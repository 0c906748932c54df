#include "capture/opencl/arguments.h"

#include "capture/opencl/counter.h"

#include <string.h>

enum { TABLE_BITS = 14, MOST_ARGUMENTS = 64 };

/* Two threads may tear a pair; that spoils one estimate and nothing else. */
typedef struct {
    Counter key, value;
} SizeEntry;

static SizeEntry buffer_sizes[1 << TABLE_BITS], argument_values[1 << TABLE_BITS];

static SizeEntry *place(SizeEntry *table, uint64_t key) {
    return &table[key * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS)];
}

static void put(SizeEntry *table, uint64_t key, uint64_t value) {
    atomic_store_explicit(&place(table, key)->key, key, memory_order_relaxed);
    atomic_store_explicit(&place(table, key)->value, value, memory_order_relaxed);
}

static uint64_t get(SizeEntry *table, uint64_t key) {
    return place(table, key)->key == key ? place(table, key)->value : 0;
}

static uint64_t argument_key(cl_kernel kernel, cl_uint index) {
    return (uint64_t)(uintptr_t)kernel * MOST_ARGUMENTS + index;
}

uint64_t arguments_buffer_size(const void *buffer) {
    return get(buffer_sizes, (uintptr_t)buffer);
}

void arguments_note_buffer(const void *buffer, size_t size) {
    put(buffer_sizes, (uintptr_t)buffer, size);
}

uint64_t arguments_bytes(cl_kernel kernel) {
    cl_uint number = 0;
    uint64_t values[MOST_ARGUMENTS], bytes = 0;
    real()->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof number, &number, NULL);
    for (cl_uint i = 0; i < number && i < MOST_ARGUMENTS; i++) {
        values[i] = get(argument_values, argument_key(kernel, i));
        cl_uint first = 0;
        while (values[first] != values[i])
            first++;
        if (first == i)
            bytes += get(buffer_sizes, values[i]);
    }
    return bytes;
}

/* Not timed: reading the clock would cost more than the call. */
cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    cl_int status = real()->clSetKernelArg(kernel, arg_index, arg_size, arg_value);
    uintptr_t value = 0;
    if (status == CL_SUCCESS)
        counter_note_argument(kernel, arg_index, arg_size, arg_value, false);
    if (status != CL_SUCCESS || arg_index >= MOST_ARGUMENTS)
        return status;
    if (arg_value && arg_size == sizeof value)
        memcpy(&value, arg_value, sizeof value);
    put(argument_values, argument_key(kernel, arg_index), value);
    return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
    cl_int status = real()->clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS)
        counter_note_argument(kernel, arg_index, sizeof arg_value, (const void *)&arg_value, true);
    if (status == CL_SUCCESS && arg_index < MOST_ARGUMENTS)
        put(argument_values, argument_key(kernel, arg_index), (uintptr_t)arg_value);
    return status;
}
