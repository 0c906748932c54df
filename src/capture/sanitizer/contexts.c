#include "capture/sanitizer/contexts.h"

#include "analysis/trace/kernel_names.h"
#include "capture/cuda/cubin.h"
#include "capture/sanitizer/library.h"
#include "capture/sanitizer/streams.h"
#include "capture/sanitizer/tallies.h"

#include <stdlib.h>

typedef struct {
    CUmodule handle;
    uint64_t number;
    char *cubin;
    size_t size;
    bool patched, refused;
    bool wanted, repeated; /* a launch of it is due; and only such as have been counted before */
    double cost;           /* the seconds that it took to patch */
    double waste;          /* those of the launches since that were counted without being due */
} CountedModule;

typedef struct {
    CUcontext handle;
    bool met, failed;
    CountedCard card;
    CountedModule *modules;
    size_t module_count, capacity;
    StreamWatch streams;
    TallyStore tallies;
    bool counting;  /* the launch that is being queued has a tally */
    uint64_t began; /* when the device was last seen idle */
} CountedContext;

static CountedContext **contexts;
static size_t context_count, context_capacity;

static double seconds_since(uint64_t start) {
    return (double)(record_clock() - start) * 1e-9;
}

static CountedContext *find_context(CUcontext handle, bool create) {
    for (size_t i = 0; i < context_count; i++)
        if (contexts[i]->handle == handle)
            return contexts[i];
    CountedContext *context = create ? calloc(1, sizeof *context) : NULL;
    if (!context || !ARRAY_ADD(contexts, context_count, context_capacity, context)) {
        free(context);
        return NULL;
    }
    context->handle = handle;
    if (streams_start(&context->streams, handle, &(Error){0}) != STATUS_OK)
        record_uncounted(shared, "Compute Sanitizer cannot allocate pinned memory");
    return context;
}

static CountedModule *find_module(CountedContext *context, CUmodule handle) {
    for (size_t i = context ? context->module_count : 0; i-- > 0;)
        if (context->modules[i].handle == handle)
            return &context->modules[i];
    return NULL;
}

static bool succeeds(CountedContext *context, Status status, const Error *cause) {
    if (status != STATUS_OK)
        record_uncounted(shared, cause->message);
    context->failed |= status != STATUS_OK;
    return status == STATUS_OK;
}

/* The driver cannot load the patches from within a launch. */
static Status prepare(CountedContext *context, Error *error) {
    if (!(context->met = sanitizer_find_card(&context->card)))
        return STATUS_OK;
    if (context->card.capability < SASS_OLDEST || context->card.capability > SASS_NEWEST)
        return FAIL(error, STATUS_FAILED,
                    "'--count code' needs a card of compute capability %.1f to %.1f; use "
                    "'--count counters'",
                    SASS_OLDEST / 10.0, SASS_NEWEST / 10.0);
    return sanitizer_add_patches(context->handle, context->card.capability, error);
}

/* Waits for all kernels, and collects the counts. `stream` is one that is not capturing. */
static bool settle(CountedContext *context, void *stream) {
    Error cause;
    streams_use(&context->streams, stream);
    if (!streams_wait(&context->streams))
        return false;
    Status status = tallies_collect(&context->tallies, stream, context->card.units,
                                    seconds_since(context->began), &cause);
    context->began = record_clock();
    return succeeds(context, status, &cause);
}

static Status patch(CountedModule *module, Error *error) {
    static const struct {
        PatchPoint point;
        const char *patch;
    } patches[] = {{PATCH_GLOBAL, "on_global"},     {PATCH_ASYNC_COPY, "on_copy"},
                   {PATCH_EXIT, "on_leave"},        {PATCH_WARPGROUP_PRODUCT, "on_product"},
                   {PATCH_SHARED, "on_other"},      {PATCH_LOCAL, "on_other"},
                   {PATCH_BARRIER, "on_other"},     {PATCH_SHUFFLE, "on_other"},
                   {PATCH_MATRIX_LOAD, "on_other"}, {PATCH_CALL, "on_other"}};
    int result = 0;
    for (size_t i = 0; i < COUNT_OF(patches) && result == 0; i++)
        result = sanitizer.sanitizerPatchInstructions(patches[i].point, module->handle,
                                                      patches[i].patch);
    return sanitizer_check(result ? result : sanitizer.sanitizerPatchModule(module->handle),
                           "patch a module", error);
}

/* Code is changed only while no kernel runs. */
static void change_module(CountedContext *context, CountedModule *module, void *stream) {
    Error cause;
    /* As in the ski rental problem, this loses at most twice what the best choice would. */
    bool restore = module->patched && !module->wanted && module->waste > module->cost;
    bool change = restore || (module->wanted && !module->patched && !module->refused);
    module->wanted = false;
    if (!change || (context->failed && !restore) || !settle(context, stream))
        return;
    if (!context->tallies.memory && !succeeds(context,
                                              tallies_start(&context->tallies, context->handle,
                                                            context->card.bytes, stream, &cause),
                                              &cause))
        return;
    uint64_t start = record_clock();
    if (restore) {
        module->patched = sanitizer.sanitizerUnpatchModule(module->handle) != 0;
    } else {
        module->patched = patch(module, &cause) == STATUS_OK;
        module->refused = !module->patched;
        module->cost = seconds_since(start);
        if (module->refused)
            record_uncounted(shared, cause.message);
    }
    module->waste = 0;
    variant_spend(module->repeated, seconds_since(start));
    context->began = record_clock();
}

void contexts_add_module(const SanitizerModule *loaded) {
    static uint64_t last_number;
    CountedContext *context = find_context(loaded->context, true);
    CountedModule module = {
        .handle = loaded->module, .number = ++last_number, .size = loaded->size};
    if (!context || !loaded->cubin || !(module.cubin = malloc(loaded->size)))
        return;
    memcpy(module.cubin, loaded->cubin, loaded->size);
    cubin_add(loaded->cubin, loaded->size);
    if (!ARRAY_ADD(context->modules, context->module_count, context->capacity, module))
        free(module.cubin);
    Error cause;
    if (!context->met)
        succeeds(context, prepare(context, &cause), &cause);
}

void contexts_drop_module(const SanitizerModule *ending) {
    CountedContext *context = find_context(ending->context, false);
    CountedModule *module = find_module(context, ending->module);
    if (!module)
        return;
    /* A launch that is not yet collected borrows the code. */
    if (context->tallies.count == 0)
        free(module->cubin);
    *module = context->modules[--context->module_count];
}

/* A graph's kernels are not known until it is too late to patch them, so those that were due at one
 * launch of a graph are counted at the next. */
void contexts_begin_graph(const SanitizerStream *on) {
    CountedContext *context = find_context(on->context, false);
    bool patched = false;
    for (size_t i = 0; context && i < context->module_count; i++) {
        change_module(context, &context->modules[i], on->handle);
        patched |= context->modules[i].patched;
    }
    if (patched)
        settle(context, on->handle);
}

static RecordEvent tell_launch(const CountedContext *context, const SanitizerLaunch *launch,
                               const LaunchVariant *variant) {
    const uint32_t *grid = launch->grid, *block = launch->block;
    RecordEvent event = {RUNTIME_CUDA,
                         EVENT_LAUNCH,
                         .gpu = context->card.gpu,
                         .group_size = block[0] * block[1] * block[2],
                         .name = variant->name,
                         .device = context->card.name,
                         .id = record_next_id(shared),
                         .queue = 1,
                         .address = variant->key,
                         .start = record_clock()};
    event.end = event.start;
    event.items = (uint64_t)grid[0] * grid[1] * grid[2] * event.group_size;
    record_put(shared, event);
    /* So that a variant that is never counted does not take another's counts. */
    CountedWork unknown = counted_start(COUNTED_BY_CODE);
    unknown.values[COUNTED_UNITS] = context->card.units;
    if (variant->launches == 1)
        record_put_counts(shared, RUNTIME_CUDA, event.id, &unknown);
    return event;
}

void contexts_begin_kernel(const SanitizerLaunch *launch, uint64_t arguments, bool in_graph) {
    CountedContext *context = find_context(launch->on.context, true);
    CountedModule *module = find_module(context, launch->module);
    LaunchVariant *variant = variant_add_launch(launch, module ? module->number : 0, arguments);
    if (!context || !context->met || !variant)
        return;
    RecordEvent event = tell_launch(context, launch, variant);
    /* A kernel that waits for another process would hold up both. */
    if (!module || kernel_name_communicates(launch->name + strspn(launch->name, "_Z0123456789")))
        return;
    void *stream = (in_graph ? launch->graph_on : launch->on).handle, *tally = NULL;
    bool due = variant_is_due(variant);
    if (due)
        module->repeated = variant->counted > 0 && (module->repeated || !module->wanted);
    module->wanted |= due && !(in_graph && module->patched);
    module->waste += due ? 0 : variant->seconds;
    if (!in_graph)
        change_module(context, module, stream);
    if (!module->patched)
        return;
    if (!context->failed && (in_graph || settle(context, stream))) {
        SassCode code =
            sass_find(module->cubin, module->size, launch->name, context->card.capability);
        tally = tallies_add(
            &context->tallies, launch,
            (TalliedLaunch){event.id, variant, code, .threads = (double)event.items}, stream);
    }
    context->counting |= tally != NULL;
    sanitizer.sanitizerSetLaunchCallbackData(launch->handle, launch->function, launch->on.handle,
                                             tally);
}

void contexts_end_launch(const SanitizerStream *on) {
    CountedContext *context = find_context(on->context, false);
    if (!context)
        return;
    streams_use(&context->streams, on->handle);
    if (context->counting)
        settle(context, on->handle);
    context->counting = false;
}

void contexts_mark_streams(void) {
    for (size_t i = 0; i < context_count; i++)
        streams_mark(&contexts[i]->streams);
}

void contexts_drop(CUcontext ending) {
    for (size_t i = context_count; i-- > 0;) {
        CountedContext *context = contexts[i];
        if (ending && context->handle != ending)
            continue;
        if (context->tallies.count > 0)
            settle(context, NULL);
        for (size_t j = 0; j < context->module_count; j++)
            free(context->modules[j].cubin);
        free(context->modules);
        free(context->tallies.launches);
        free(context);
        contexts[i] = contexts[--context_count];
    }
}
