/* Reads, writes and maps, and copies and fills within the device. */
#include "capture/opencl/samples.h"

static void begin(Enqueue *transfer, cl_command_queue handle, cl_event *event, Direction direction,
                  uint64_t bytes, cl_bool blocking) {
    enqueue_begin(transfer, handle, event,
                  (RecordEvent){.kind = EVENT_TRANSFER,
                                .direction = (uint8_t)direction,
                                .blocking = blocking != 0,
                                .bytes = bytes});
}

/* The body of a hook. The arguments that every such call has, the queue before the others and the
 * events after them, are taken from the hook's parameters by name. */
#define FORWARD(direction, bytes, blocking, function, ...)                                         \
    Enqueue transfer = {.call = call_enter()};                                                     \
    begin(&transfer, command_queue, event, direction, bytes, blocking);                            \
    cl_int status = real()->function(command_queue, __VA_ARGS__, num_events_in_wait_list,          \
                                     event_wait_list, transfer.event);                             \
    return enqueue_end(&transfer, status, NULL)

static uint64_t volume(const size_t *region) {
    return region ? (uint64_t)region[0] * region[1] * region[2] : 0;
}

static uint64_t image_bytes(cl_mem image, const size_t *region) {
    size_t element = 0;
    real()->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof element, &element, NULL);
    return element * volume(region);
}

static Direction map_direction(cl_map_flags flags) {
    return flags & CL_MAP_READ ? DIRECTION_READ : DIRECTION_WRITE;
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_READ, size, blocking_read, clEnqueueReadBuffer, buffer, blocking_read, offset,
            size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event) {
    FORWARD(DIRECTION_WRITE, size, blocking_write, clEnqueueWriteBuffer, buffer, blocking_write,
            offset, size, ptr);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    FORWARD(DIRECTION_COPY, size, false, clEnqueueCopyBuffer, src_buffer, dst_buffer, src_offset,
            dst_offset, size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_READ, volume(region), blocking_read, clEnqueueReadBufferRect, buffer,
            blocking_read, buffer_origin, host_origin, region, buffer_row_pitch, buffer_slice_pitch,
            host_row_pitch, host_slice_pitch, ptr);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event) {
    FORWARD(DIRECTION_WRITE, volume(region), blocking_write, clEnqueueWriteBufferRect, buffer,
            blocking_write, buffer_origin, host_origin, region, buffer_row_pitch,
            buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    FORWARD(DIRECTION_COPY, volume(region), false, clEnqueueCopyBufferRect, src_buffer, dst_buffer,
            src_origin, dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch,
            dst_slice_pitch);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    FORWARD(DIRECTION_COPY, size, false, clEnqueueFillBuffer, buffer, pattern, pattern_size, offset,
            size);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_READ, image_bytes(image, region), blocking_read, clEnqueueReadImage, image,
            blocking_read, origin, region, row_pitch, slice_pitch, ptr);
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    FORWARD(DIRECTION_WRITE, image_bytes(image, region), blocking_write, clEnqueueWriteImage, image,
            blocking_write, origin, region, input_row_pitch, input_slice_pitch, ptr);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
    FORWARD(DIRECTION_COPY, image_bytes(src_image, region), false, clEnqueueCopyImage, src_image,
            dst_image, src_origin, dst_origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t *src_origin, const size_t *region,
                                  size_t dst_offset, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_COPY, image_bytes(src_image, region), false, clEnqueueCopyImageToBuffer,
            src_image, dst_buffer, src_origin, region, dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t *dst_origin,
                                  const size_t *region, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_COPY, image_bytes(dst_image, region), false, clEnqueueCopyBufferToImage,
            src_buffer, dst_image, src_offset, dst_origin, region);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
    FORWARD(DIRECTION_COPY, image_bytes(image, region), false, clEnqueueFillImage, image,
            fill_color, origin, region);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
    Enqueue transfer = {.call = call_enter()};
    begin(&transfer, command_queue, event, map_direction(map_flags), size, blocking_map);
    void *mapped = real()->clEnqueueMapBuffer(command_queue, buffer, blocking_map, map_flags,
                                              offset, size, num_events_in_wait_list,
                                              event_wait_list, transfer.event, errcode_ret);
    enqueue_end(&transfer, mapped ? CL_SUCCESS : CL_MAP_FAILURE, NULL);
    return mapped;
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event, cl_int *errcode_ret) {
    Enqueue transfer = {.call = call_enter()};
    begin(&transfer, command_queue, event, map_direction(map_flags), image_bytes(image, region),
          blocking_map);
    void *mapped = real()->clEnqueueMapImage(
        command_queue, image, blocking_map, map_flags, origin, region, image_row_pitch,
        image_slice_pitch, num_events_in_wait_list, event_wait_list, transfer.event, errcode_ret);
    enqueue_end(&transfer, mapped ? CL_SUCCESS : CL_MAP_FAILURE, NULL);
    return mapped;
}

/* Its bytes were counted with the map. */
cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    FORWARD(DIRECTION_WRITE, 0, false, clEnqueueUnmapMemObject, memobj, mapped_ptr);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_COPY, size, blocking_copy, clEnqueueSVMMemcpy, blocking_copy, dst_ptr,
            src_ptr, size);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event) {
    FORWARD(map_direction(flags), size, blocking_map, clEnqueueSVMMap, blocking_map, flags, svm_ptr,
            size);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event) {
    FORWARD(DIRECTION_WRITE, 0, false, clEnqueueSVMUnmap, svm_ptr);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_COPY, size, false, clEnqueueSVMMemFill, svm_ptr, pattern, pattern_size, size);
}

/* What a migration moves depends on where the data was, which is not seen. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event) {
    FORWARD(DIRECTION_COPY, 0, false, clEnqueueMigrateMemObjects, num_mem_objects, mem_objects,
            flags);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    FORWARD(DIRECTION_COPY, 0, false, clEnqueueSVMMigrateMem, num_svm_pointers, svm_pointers, sizes,
            flags);
}
