#include "analysis/trace/builder.h"

#include "analysis/trace/arrays.h"
#include "analysis/trace/kernel_names.h"
#include "analysis/trace/launch_groups.h"
#include "analysis/trace/ledger.h"
#include "analysis/trace/recall.h"
#include "analysis/trace/sequence.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Event event; /* without its strings */
    size_t kernel;
} Held;

struct Builder {
    Trace *trace;
    TraceChoice choice;
    uint64_t gpus;
    KernelNames names;
    Held *heap; /* a binary heap, the earliest first */
    size_t held, capacity;
    /* The last call. It is open until its work comes, or an event with another id. */
    TraceCommand call;
    uint64_t id;
    bool open;
    size_t pieces; /* of its work, so far */
    CountedWork counted;
    double first, last;
    Arrays arrays;
    Recall recall;
    LaunchGroups groups;
    Ledger ledger;
    Sequence sequence;
};

Builder *builder_create(Trace *trace, TraceChoice choice) {
    Builder *builder = calloc(1, sizeof *builder);
    if (builder) {
        builder->trace = trace;
        builder->choice = choice;
        builder->sequence.choice = choice;
        builder->first = INFINITY;
    }
    return builder;
}

uint64_t builder_gpus_seen(const Builder *builder) {
    return builder->gpus;
}

static Status pass_on(Builder *builder, TraceCommand *command, Error *error) {
    if (command->kind == EVENT_LAUNCH && !command_is_empty(command))
        TRY(groups_add(&builder->groups, command, &builder->counted, error));
    builder->counted.source = COUNTED_BY_NONE;
    if (command->kind != EVENT_MARK)
        TRY(ledger_add(&builder->ledger, command, builder->trace, error));
    return sequence_add(&builder->sequence, command, &builder->ledger, builder->trace, error);
}

/* A call whose work was not recorded, with the work of the earlier ones like it. */
static Status pass_on_recalled(Builder *builder, Error *error) {
    const TraceCommand *call = &builder->call, *known = recall_find(&builder->recall, call, 0);
    if (!known || call->kind == EVENT_GRAPH)
        TRY(pass_on(builder, &builder->call, error));
    for (size_t place = 1; known; known = recall_find(&builder->recall, call, place++)) {
        TraceCommand command = *known;
        command.watch = call->watch;
        command.thread = call->thread;
        command.start = known->called ? call->start : 0;
        command.end = known->called ? call->end : 0;
        command.work_start = command.work_end = NAN;
        command.recalled = known->work_end - known->work_start;
        command.bytes = known->kind == EVENT_LAUNCH ? call->bytes : known->bytes;
        TRY(pass_on(builder, &command, error));
    }
    return STATUS_OK;
}

static Status close_call(Builder *builder, Error *error) {
    if (!builder->open)
        return STATUS_OK;
    builder->open = false;
    double bytes = arrays_take_arguments(&builder->arrays);
    if (bytes > 0)
        builder->call.bytes = bytes;
    return builder->call.watch != WATCH_RECORDED && builder->pieces == 0
               ? pass_on_recalled(builder, error)
               : pass_on(builder, &builder->call, error);
}

static void take_facts(const Held *held, TraceCommand *command) {
    const Event *event = &held->event;
    if (held->kernel != NO_KERNEL)
        command->kernel = held->kernel;
    command->direction = event->direction;
    command->blocking |= event->blocking && command->called;
    command->pageable |= event->pageable;
    command->partial |= event->partial;
    command->process = event->process;
    command->weight = event->weight;
    if (event->queue != 0 || event_is_work(event->kind)) {
        command->queue = event->queue;
        command->gpu = event->gpu;
    }
    command->items = event->items > 0 ? event->items : command->items;
    command->group_size = event->group_size > 0 ? event->group_size : command->group_size;
    command->bytes = event->bytes > 0 ? event->bytes : command->bytes;
}

static Status take_work(Builder *builder, const Held *held, Error *error) {
    const Event *event = &held->event;
    EventKind kind = event->kind == EVENT_KERNEL ? EVENT_LAUNCH : EVENT_TRANSFER;
    bool same_id = builder->call.called && builder->id == event->id;
    if (event->watch == WATCH_QUIET && same_id && builder->open)
        builder->call.watch = WATCH_QUIET;
    if (event->watch == WATCH_QUIET)
        return STATUS_OK;
    bool joins = same_id && builder->open && builder->call.kind == kind;
    if (!joins && event->weight > 0) /* its call is in the totals already */
        return STATUS_OK;
    TraceCommand alone = {.kind = kind,
                          .replayed = same_id && builder->call.kind == EVENT_GRAPH,
                          .thread = builder->call.thread,
                          .identity = same_id ? builder->call.identity : 0,
                          .kernel = NO_KERNEL};
    TraceCommand *command = joins ? &builder->call : &alone;
    take_facts(held, command);
    command->work_start = event->start;
    command->work_end = event->end;
    if (alone.replayed || (same_id && builder->call.kind == kind))
        TRY(recall_keep(&builder->recall, &builder->call, builder->pieces++, command, error));
    TRY(close_call(builder, error));
    return joins ? STATUS_OK : pass_on(builder, &alone, error);
}

static void take_remark(Builder *builder, const Event *event) {
    if (event->kind == EVENT_ARGUMENT) {
        arrays_add_argument(&builder->arrays, event->address);
    } else if (event->address < COUNTED_COUNT && event->items >= 1 &&
               event->items < COUNT_SOURCE_COUNT) {
        if (builder->counted.source == COUNTED_BY_NONE)
            builder->counted = counted_start((CountSource)event->items);
        builder->counted.values[event->address] = event->bytes;
    }
}

static Status take(Builder *builder, const Held *held, Error *error) {
    const Event *event = &held->event;
    if (event_is_remark(event->kind)) {
        if (builder->open && builder->id == event->id)
            take_remark(builder, event);
        return STATUS_OK;
    }
    if (event_is_work(event->kind))
        return take_work(builder, held, error);
    TRY(close_call(builder, error));
    builder->call = (TraceCommand){.kind = event->kind,
                                   .watch = event->watch,
                                   .called = true,
                                   .names_queue = event->queue != 0,
                                   .thread = event->thread,
                                   .identity = event->address,
                                   .kernel = NO_KERNEL,
                                   .start = event->start,
                                   .end = event->end,
                                   .work_start = NAN,
                                   .work_end = NAN};
    take_facts(held, &builder->call);
    builder->id = event->id;
    builder->open = true;
    builder->pieces = 0;
    if (event->kind == EVENT_ALLOCATE)
        arrays_allocate(&builder->arrays, event->address, event->bytes);
    if (event->kind == EVENT_RELEASE)
        arrays_release(&builder->arrays, event->address);
    return STATUS_OK;
}

/* Within one id: the call, its arguments, and then its work as it ran. */
static int rank(const Event *event) {
    return event_is_work(event->kind) ? 2 : event_is_remark(event->kind);
}

static bool is_before(const Held *left, const Held *right) {
    const Event *a = &left->event, *b = &right->event;
    if (a->id != b->id)
        return a->id < b->id;
    return rank(a) != rank(b) ? rank(a) < rank(b) : a->start < b->start;
}

static Status take_earliest(Builder *builder, Error *error) {
    Held *heap = builder->heap, earliest = heap[0], moved = heap[--builder->held];
    size_t at = 0;
    for (size_t child = 1; child < builder->held; at = child, child = 2 * at + 1) {
        child += child + 1 < builder->held && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return take(builder, &earliest, error);
}

static bool is_sound(const Event *event) {
    const double figures[] = {fabs(event->start), event->end - event->start,
                              event->items,       event->group_size,
                              event->bytes,       event->weight};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!(figures[i] >= 0 && figures[i] <= TRACE_MAX_VALUE))
            return false;
    return (unsigned)event->kind < EVENT_KIND_COUNT && (unsigned)event->watch < WATCH_COUNT &&
           (unsigned)event->direction < DIRECTION_COUNT;
}

Status builder_add(Builder *builder, const Event *event, Error *error) {
    if (!is_sound(event))
        return FAIL(error, STATUS_BAD_INPUT,
                    "an event ends before it starts, or has a time or size out of range");
    bool on_a_device = event->queue != 0 || event_is_work(event->kind);
    builder->gpus |= (uint64_t)on_a_device << event->gpu % 64;
    if (builder->choice.one_gpu && on_a_device && event->gpu != builder->choice.gpu)
        return STATUS_OK;
    Held held = {*event, NO_KERNEL};
    held.event.name = held.event.device = NULL;
    if (event->name && (event->kind == EVENT_KERNEL || event->kind == EVENT_LAUNCH))
        TRY(kernel_names_find(&builder->names, event, builder->trace, &held.kernel, error));
    if (!event_is_remark(event->kind)) {
        builder->first = fmin(builder->first, event->start);
        builder->last = builder->held > 0 ? fmax(builder->last, event->end) : event->end;
    }
    if (!ARRAY_ADD(builder->heap, builder->held, builder->capacity, held))
        return FAIL_MEMORY(error);
    size_t at = builder->held - 1;
    for (; at > 0 && is_before(&held, &builder->heap[(at - 1) / 2]); at = (at - 1) / 2)
        builder->heap[at] = builder->heap[(at - 1) / 2];
    builder->heap[at] = held;
    return builder->held < BUILDER_WINDOW ? STATUS_OK : take_earliest(builder, error);
}

static Status name_busiest_device(Trace *trace, Error *error) {
    const char *busiest = "";
    double most = 0;
    for (size_t i = 0; i < trace->kernel_count; i++) {
        const char *device = trace->kernels[i].device;
        double launches = 0;
        for (size_t j = i; j < trace->kernel_count && strcmp(device, busiest) != 0; j++)
            if (strcmp(trace->kernels[j].device, device) == 0)
                launches += trace->kernels[j].values[FIELD_LAUNCHES];
        if (launches > most) {
            most = launches;
            busiest = device;
        }
    }
    return *busiest ? header_set(&trace->header, "device", busiest, error) : STATUS_OK;
}

Status builder_finish(Builder *builder, Error *error) {
    Trace *trace = builder->trace;
    while (builder->held > 0)
        TRY(take_earliest(builder, error));
    TRY(close_call(builder, error));
    TRY(sequence_finish(&builder->sequence, &builder->ledger, trace, error));
    if (builder->choice.one_gpu)
        TRY(header_set(&trace->header, "gpu", number_format(builder->choice.gpu).text, error));
    groups_finish(&builder->groups, trace);
    ledger_finish(&builder->ledger, trace);
    trace->totals[TOTAL_PEAK_BYTES] = builder->arrays.peak;
    if (trace->totals[TOTAL_WALL_TIME] == 0)
        trace->totals[TOTAL_WALL_TIME] = fmax(builder->last - builder->first, 0);
    trace_sort(trace);
    return name_busiest_device(trace, error);
}

void builder_free(Builder *builder) {
    if (!builder)
        return;
    sequence_free(&builder->sequence);
    recall_free(&builder->recall);
    groups_free(&builder->groups);
    free(builder->heap);
    free(builder);
}
