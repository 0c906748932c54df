#include "device/backend.h"

#include <stdlib.h>
#include <string.h>

size_t buffer_padded(size_t bytes) {
    return (bytes + BUFFER_PADDING - 1) / BUFFER_PADDING * BUFFER_PADDING;
}

static Status allocate(Scope *scope, size_t bytes, bool near, Buffer *buffer, void **pinned,
                       Error *error) {
    Device *device = scope->device;
    *buffer = (Buffer){.device = device, .bytes = buffer_padded(bytes > 0 ? bytes : 1)};
    if (scope->buffer_count == SCOPE_MAX_OBJECTS)
        return FAIL(error, STATUS_FAILED, "too many buffers at once");
    if ((double)buffer->bytes > device->info.largest_buffer)
        return FAIL(error, STATUS_FAILED, "a buffer of %s is needed, and %s allows at most %s",
                    quantity_format((double)bytes, UNIT_BYTES).text, device->info.name,
                    quantity_format(device->info.largest_buffer, UNIT_BYTES).text);
    const Backend *backend = device->info.backend;
    TRY(near ? backend->allocate_near(device, buffer->bytes, &buffer->handle, error)
             : backend->allocate(device, buffer->bytes, &buffer->handle, pinned, error));
    scope->buffers[scope->buffer_count++] = buffer->handle;
    return STATUS_OK;
}

Status buffer_create(Scope *scope, size_t bytes, Buffer *buffer, Error *error) {
    return allocate(scope, bytes, false, buffer, NULL, error);
}

Status buffer_create_pinned(Scope *scope, size_t bytes, void **memory, Error *error) {
    Buffer buffer;
    return allocate(scope, bytes, false, &buffer, memory, error);
}

Status buffer_create_near(Scope *scope, size_t bytes, Buffer *buffer, Error *error) {
    return allocate(scope, bytes, scope->device->has_near_results, buffer, NULL, error);
}

Status buffer_write(const Buffer *buffer, size_t offset, size_t bytes, const void *source,
                    Error *error) {
    buffer->device->syncs++;
    return bytes > 0 ? buffer->device->info.backend->write(buffer, offset, bytes, source, error)
                     : STATUS_OK;
}

Status buffer_read(const Buffer *buffer, size_t offset, size_t bytes, void *target, Error *error) {
    buffer->device->syncs++;
    return buffer->device->info.backend->read(buffer, offset, bytes, target, error);
}

Status buffer_write_reals(const Buffer *buffer, size_t real, size_t first, size_t count,
                          const double *source, Error *error) {
    if (real == sizeof(double))
        return buffer_write(buffer, first * real, count * real, source, error);
    float *narrow = malloc((count + 1) * sizeof *narrow);
    if (!narrow)
        return FAIL_MEMORY(error);
#pragma omp parallel for if (count > 1000000)
    for (size_t i = 0; i < count; i++)
        narrow[i] = (float)source[i];
    Status status = buffer_write(buffer, first * real, count * real, narrow, error);
    free(narrow);
    return status;
}

/* Of a finite IEEE half, which C11 has no type for. */
static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    double size = exponent == 0 ? (bits & 1023) * 0x1p-24
                                : (1024 + (bits & 1023)) * 0x1p-25 * (1 << (exponent - 1)) * 2;
    return bits >> 15 ? -size : size;
}

Status buffer_read_reals(const Buffer *buffer, size_t real, size_t first, size_t count,
                         double *target, Error *error) {
    TRY(buffer_read(buffer, first * real, count * real, target, error));
    /* Widened in place, from the end. */
    for (size_t i = count; real < sizeof(double) && i-- > 0;) {
        union {
            float single;
            uint16_t half;
        } narrow = {0};
        memcpy(&narrow, (const char *)target + i * real,
               real == sizeof(float) ? sizeof(float) : sizeof(uint16_t));
        target[i] = real == sizeof(float) ? narrow.single : half_value(narrow.half);
    }
    return STATUS_OK;
}

Status buffer_sum(const Buffer *buffer, size_t real, size_t first, size_t count, double *sum,
                  Error *error) {
    double values[4096];
    *sum = 0;
    for (size_t done = 0, part = 0; done < count; done += part) {
        part = count - done < COUNT_OF(values) ? count - done : COUNT_OF(values);
        TRY(buffer_read_reals(buffer, real, first + done, part, values, error));
        double chains[4] = {0};
        for (size_t i = 0; i < part; i++)
            chains[i % 4] += values[i];
        *sum += (chains[0] + chains[1]) + (chains[2] + chains[3]);
    }
    return STATUS_OK;
}
