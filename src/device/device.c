#include "device/backend.h"

#include "base/text.h"

#include <math.h>

const char *const device_type_names[DEVICE_HOST + 1] = {"gpu", "cpu", "other", "host"};

void device_list(DeviceList *list) {
    list->count = 0;
    list->advice[0] = list->cuda_advice[0] = '\0';
    list->has_cuda_driver = false;
#ifdef HAVE_OPENCL
    opencl_list(list);
#else
    string_copy(list->advice, sizeof list->advice,
                "this perfmodel was built without OpenCL; to use a GPU, install ocl-icd-opencl-dev "
                "and build it again");
#endif
    list->devices[list->count++] = device_host(false);
    list->devices[list->count++] = device_host(true);
}

void device_list_cuda(DeviceList *list) {
#ifdef HAVE_CUDA
    Error cause;
    if (cuda_list(list, &cause) != STATUS_OK)
        string_copy(list->cuda_advice, sizeof list->cuda_advice, cause.message);
#else
    string_copy(list->cuda_advice, sizeof list->cuda_advice,
                "this perfmodel was built without CUDA; in its source, './bootstrap build "
                "--with-cuda' adds it or names the pip and conda packages");
#endif
}

const DeviceInfo *device_default(const DeviceList *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].type == DEVICE_GPU)
            return &list->devices[i];
    return &list->devices[0];
}

bool device_is_processor(const Device *device) {
    return device->info.type == DEVICE_CPU || device->info.type == DEVICE_HOST;
}

enum { USUAL_GROUP = 256, LARGEST_GROUP = 1024, SUMS_AT_ONCE = 4, GROUPS_PER_CORE = 16 };

/* The most that a compute unit holds, for which OpenCL has no query. Intel's unit is one execution
 * unit, with up to 8 threads of 32 lanes; the others' is a whole multiprocessor. */
static size_t resident_items(const DeviceInfo *info) {
    return info->vendor == VENDOR_INTEL ? 256 : 2048;
}

static void choose_shapes(Device *device) {
    const DeviceInfo *info = &device->info;
    if (device_is_processor(device)) {
        /* A driver's thread takes several groups at a time, and must not take them all. */
        size_t groups = info->units * (info->type == DEVICE_HOST ? 1 : GROUPS_PER_CORE);
        device->stream = device->reduce = (Shape){groups, 1};
        return;
    }
    /* Few, large groups leave few partial sums. */
    size_t size = LARGEST_GROUP;
    while (size > SUMS_AT_ONCE &&
           (size > info->most_group_size ||
            (double)(size * SUMS_AT_ONCE * sizeof(double)) >= info->local_memory))
        size /= 2;
    size_t share = size > USUAL_GROUP ? size : USUAL_GROUP;
    device->reduce = (Shape){(info->units * resident_items(info) + share - 1) / share, size};
    device->stream = (Shape){0, size < USUAL_GROUP ? size : USUAL_GROUP};
}

Status device_open(const DeviceInfo *info, Device *device, Error *error) {
    *device = (Device){.info = *info, .has_near_results = info->is_cuda};
    choose_shapes(device);
    Status status = info->backend->open(device, error);
    if (status != STATUS_OK)
        device_close(device);
    return status;
}

void device_narrow(Device *device, size_t most) {
    if (most < 1 || most >= device->info.most_group_size)
        return;
    device->info.most_group_size = (size_t)1 << ilogb((double)most);
    if (!device_is_processor(device))
        choose_shapes(device);
}

static void adopt_groups(Shape *shape, double groups, double least) {
    const double most_groups = 1 << 20;
    if (groups >= least && groups <= most_groups)
        shape->groups = (size_t)groups;
}

void device_adopt(Device *device, const Profile *profile) {
    double size = profile_value(profile, METRIC_GROUP_SIZE),
           sum_size = profile_value(profile, METRIC_REDUCE_GROUP_SIZE);
    bool processor = device_is_processor(device);
    device->cache = profile_value(profile, METRIC_CACHE_SIZE);
    device->has_grid_barrier =
        device->info.vendor == VENDOR_NVIDIA && profile->figures[METRIC_GRID_BARRIER].known;
    device->has_near_results =
        device->info.is_cuda || (device->info.has_near_memory && profile_has_near_results(profile));
    if (!processor && sum_size >= SUMS_AT_ONCE && sum_size < (double)device->reduce.group_size)
        device_narrow(device, (size_t)sum_size);
    if (!processor && sum_size == (double)device->reduce.group_size)
        adopt_groups(&device->reduce, profile_value(profile, METRIC_REDUCE_GROUPS), 1);
    if (size >= 1 && size <= (double)device->reduce.group_size) {
        device->stream.group_size = (size_t)size;
        adopt_groups(&device->stream, profile_value(profile, METRIC_GROUPS), processor);
    }
}

/* The probe's size is where the hits begin to fall off. */
bool device_outgrows_cache(const Device *device, size_t bytes) {
    const double few_hits = 1.5;
    return (double)bytes > few_hits * device->cache;
}

void device_record_shapes(const Device *device, Profile *profile) {
    profile_set(profile, METRIC_GROUP_SIZE, (double)device->stream.group_size, 0, "");
    profile_set(profile, METRIC_GROUPS, (double)device->stream.groups, 0, "");
    profile_set(profile, METRIC_REDUCE_GROUP_SIZE, (double)device->reduce.group_size, 0, "");
    profile_set(profile, METRIC_REDUCE_GROUPS, (double)device->reduce.groups, 0, "");
}

void device_close(Device *device) {
    if (device->state)
        device->info.backend->close(device);
    device->state = NULL;
}

double host_budget(void) {
    return host_free_memory() / 2;
}

double device_budget(const DeviceInfo *info) {
    /* OpenCL does not say how much of a GPU's memory is free. */
    return info->shares_host_memory ? fmin(info->memory / 2, host_budget()) : info->memory / 2;
}

Shape device_shape(const Device *device, Shape limit, size_t items) {
    if (device_is_processor(device))
        return limit;
    size_t groups = items > 0 ? (items - 1) / limit.group_size + 1 : 1;
    size_t most = limit.groups > 0 ? limit.groups : (size_t)INT32_MAX / limit.group_size;
    return (Shape){groups < most ? groups : most, limit.group_size};
}

size_t device_turns(const Device *device, size_t wanted) {
    size_t most = device->info.most_turns;
    return most > 0 && wanted > most ? most : wanted;
}

size_t device_vectors(const Device *device, size_t bytes) {
    return (bytes + device->info.vector_bytes - 1) / device->info.vector_bytes;
}

Status device_wait(Device *device, Error *error) {
    device->syncs++;
    return device->info.backend->wait(device, error);
}

bool device_interrupted(const Device *device) {
    return device->watch.interrupted && device->watch.interrupted();
}

void device_progress(const Device *device, const char *task, double fraction) {
    if (device->watch.progress)
        device->watch.progress(task, fraction);
}

void scope_release(Scope *scope) {
    Error ignored;
    if (scope->graph_count + scope->kernel_count + scope->buffer_count == 0)
        return;
    const Backend *backend = scope->device->info.backend;
    backend->wait(scope->device, &ignored);
    while (scope->graph_count > 0)
        backend->release_graph(scope->device, scope->graphs[--scope->graph_count]);
    while (scope->kernel_count > 0)
        backend->release_kernel(scope->kernels[--scope->kernel_count]);
    while (scope->buffer_count > 0)
        backend->release(scope->device, scope->buffers[--scope->buffer_count]);
}

Status kernel_create(Scope *scope, const Program *program, const char *name,
                     const Buffer *const *buffers, Kernel *kernel, Error *error) {
    Device *device = scope->device;
    if (scope->kernel_count == SCOPE_MAX_OBJECTS)
        return FAIL(error, STATUS_FAILED, "too many kernels at once");
    if (program->real == sizeof(double) && !device->info.has_f64)
        return FAIL(error, STATUS_BAD_INPUT, "%s has no double precision; add --set precision=f32",
                    device->info.name);
    *kernel = (Kernel){.device = device, .name = name, .shape = {1, 1}};
    TRY(device->info.backend->create_kernel(device, program, name, buffers, &kernel->handle,
                                            error));
    scope->kernels[scope->kernel_count++] = kernel->handle;
    return STATUS_OK;
}

Status kernel_launch(const Kernel *kernel, Error *error) {
    kernel->device->launches++;
    Status status = kernel->device->info.backend->launch(kernel, error);
    return BLAME(status, error, "%s, in groups of %zu", kernel->name, kernel->shape.group_size);
}

Status graph_create(Scope *scope, GraphBody body, void *context, Graph *graph, Error *error) {
    Device *device = scope->device;
    if (!device->info.backend->create_graph)
        return FAIL(error, STATUS_BAD_INPUT, "%s has no graphs; CUDA devices do",
                    device->info.name);
    if (scope->graph_count == SCOPE_MAX_OBJECTS)
        return FAIL(error, STATUS_FAILED, "too many graphs at once");
    size_t before = device->launches;
    *graph = (Graph){.device = device};
    Status status =
        device->info.backend->create_graph(device, body, context, &graph->handle, error);
    graph->launches = device->launches - before;
    device->launches = before;
    if (status == STATUS_OK)
        scope->graphs[scope->graph_count++] = graph->handle;
    return status;
}

Status graph_launch(const Graph *graph, Error *error) {
    graph->device->launches += graph->launches;
    return graph->device->info.backend->launch_graph(graph, error);
}

Status kernel_fill(Kernel *fill, size_t real, size_t first, size_t count, FillPattern pattern,
                   Error *error) {
    size_t padded = buffer_padded(count * real) / real;
    fill->arguments = (KernelArguments){.n = count,
                                        .stride = first,
                                        .entries = padded,
                                        .extra = pattern.seed,
                                        .alpha = pattern.range,
                                        .beta = pattern.base};
    fill->shape = device_shape(fill->device, fill->device->stream, padded / 4);
    return kernel_launch(fill, error);
}
