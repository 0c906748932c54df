/* The device's work. Each release of CUPTI adds fields at the end of a record, so records are read
 * by the types of the oldest. */
#include "capture/cuda/injected.h"

#include "capture/cuda/watch.h"

#include <stdlib.h>
#include <unistd.h>

/* What has not filled a buffer when a program is killed is lost. */
enum { BUFFER_BYTES = 1 << 19, KNOWN_NAMES = 1021 };

static uint64_t clock_shift; /* from CUPTI's clock to the record's */
static pid_t owner;
static uint8_t *_Atomic spare_buffer; /* a new one would cost its page faults */

static uint32_t share_name(const char *name) {
    static _Thread_local struct {
        const char *name; /* which CUPTI keeps, one for each kernel */
        uint32_t place;
    } known[KNOWN_NAMES];
    size_t at = (uintptr_t)name / 16 % KNOWN_NAMES;
    if (known[at].name != name) {
        known[at].name = name;
        known[at].place = record_share(shared, name);
    }
    return known[at].place;
}

static void tell(RecordEvent event, uint32_t device, uint32_t stream, uint32_t correlation,
                 uint64_t start, uint64_t end) {
    if (start == 0 || end < start) /* it had not run when the program ended */
        return;
    calls_name_device(device, &event);
    event.runtime = RUNTIME_CUDA;
    event.queue = stream + 1ULL;
    event.id = calls_find(correlation);
    event.watch = watch_spoiled(event.id) ? WATCH_QUIET : WATCH_RECORDED;
    event.start = start + clock_shift;
    event.end = end + clock_shift;
    record_put(shared, event);
}

/* Every type of record has these fields. */
#define TELL(work, ...)                                                                            \
    tell((RecordEvent){__VA_ARGS__}, (work)->deviceId, (work)->streamId, (work)->correlationId,    \
         (work)->start, (work)->end)

static void tell_kernel(const CUpti_ActivityKernel9 *kernel) {
    uint64_t block = (uint64_t)kernel->blockX * (uint64_t)kernel->blockY * (uint64_t)kernel->blockZ;
    uint64_t grid = (uint64_t)kernel->gridX * (uint64_t)kernel->gridY * (uint64_t)kernel->gridZ;
    TELL(kernel, .kind = EVENT_KERNEL, .items = grid * block, .group_size = (uint32_t)block,
         .name = share_name(kernel->name ? kernel->name : "(unnamed)"));
}

static void tell_copy(const CUpti_ActivityMemcpy5 *copy) {
    bool read = copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
                copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH;
    bool write = copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ||
                 copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA;
    bool queued = copy->flags & CUPTI_ACTIVITY_FLAG_MEMCPY_ASYNC;
    bool pageable = (read && copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) ||
                    (write && copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE);
    /* A read into pageable memory returns only when it is done, whatever its name. */
    TELL(copy, .kind = EVENT_COPY,
         .direction = read    ? DIRECTION_READ
                      : write ? DIRECTION_WRITE
                              : DIRECTION_COPY,
         .blocking = (read || write) && (!queued || (read && pageable)), .pageable = pageable,
         .bytes = copy->bytes);
}

static void tell_peer_copy(const CUpti_ActivityMemcpyPtoP4 *copy) {
    TELL(copy, .kind = EVENT_COPY, .direction = DIRECTION_COPY, .bytes = copy->bytes);
}

static void tell_fill(const CUpti_ActivityMemset4 *fill) {
    TELL(fill, .kind = EVENT_COPY, .direction = DIRECTION_COPY, .bytes = fill->bytes);
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = atomic_exchange(&spare_buffer, NULL);
    if (!*buffer)
        *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used) {
    (void)context, (void)stream, (void)size;
    for (CUpti_Activity *record = NULL;
         used > 0 && cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            tell_kernel((const void *)record);
        else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
            tell_copy((const void *)record);
        else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
            tell_peer_copy((const void *)record);
        else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
            tell_fill((const void *)record);
    free(atomic_exchange(&spare_buffer, buffer));
}

/* A forked child inherits this, but not CUPTI's threads. */
static void flush(void) {
    if (getpid() == owner)
        cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

CUptiResult activity_switch(bool on) {
    static const CUpti_ActivityKind kinds[] = {
        CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
    CUptiResult result = CUPTI_SUCCESS;
    for (size_t i = 0; result == CUPTI_SUCCESS && i < COUNT_OF(kinds); i++)
        result = (on ? cupti.cuptiActivityEnable : cupti.cuptiActivityDisable)(kinds[i]);
    return result;
}

CUptiResult activity_start(void) {
    CUptiResult result = cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    if (result == CUPTI_SUCCESS)
        result = activity_switch(true);
    uint64_t now = 0;
    cupti.cuptiGetTimestamp(&now);
    clock_shift = record_clock() - now;
    owner = getpid();
    atexit(flush);
    return result;
}
