/* One interface to every live device: OpenCL and CUDA ones, and native code on the host. */
#ifndef PERFMODEL_DEVICE_DEVICE_H
#define PERFMODEL_DEVICE_DEVICE_H

#include "device/pattern.h"
#include "model/profile.h"

typedef enum { DEVICE_GPU, DEVICE_CPU, DEVICE_OTHER, DEVICE_HOST } DeviceType;

/* As in a profile's header. */
extern const char *const device_type_names[DEVICE_HOST + 1];

typedef struct Backend Backend;

typedef struct {
    const Backend *backend;
    void *handle;
    DeviceType type;
    char name[256], driver[128];
    char plain_name[256]; /* as an OpenCL driver gives it, which on AMD is the instruction set */
    Vendor vendor;
    bool is_cuda;
    int ordinal;      /* of a CUDA device: the K of cuda:K */
    bool is_emulated; /* a processor whose driver runs work-items side by side, as a GPU does */
    size_t units, most_group_size;
    double clock;        /* the highest, in Hz; 0 if it is not known */
    size_t most_turns;   /* of one work-item's loops, if the driver cuts them short; otherwise 0 */
    size_t vector_bytes; /* of the vectors that its kernels use */
    double memory, largest_buffer, reported_cache, local_memory;
    bool shares_host_memory, has_f64, has_f16;
    bool has_near_memory; /* an OpenCL driver offers host memory that kernels can write to */
    double register_boost, coalesce; /* what the FFT's planner is told; see model/fft_plan.h */
} DeviceInfo;

enum { DEVICE_MAX_COUNT = 64 };

typedef struct {
    DeviceInfo devices[DEVICE_MAX_COUNT];
    size_t count;
    char advice[256];      /* if a driver is missing, one line on what to do about it */
    char cuda_advice[768]; /* the same, if no CUDA device is listed */
    bool has_cuda_driver;
} DeviceList;

/* OpenCL devices, then `host` and `host-mt`. One that does not answer is left out. */
void device_list(DeviceList *list);
/* Adds the CUDA devices after those. It is a step of its own, since CUDA is slow to start. */
void device_list_cuda(DeviceList *list);
/* The first GPU, else the first OpenCL device, else `host`. */
const DeviceInfo *device_default(const DeviceList *list);
/* `host` or `host-mt`, without starting OpenCL. */
DeviceInfo device_host(bool all_threads);

/* `groups` is a limit when it describes a device, and 0 is then none. */
typedef struct {
    size_t groups, group_size;
} Shape;

/* How long work tells its caller how far it is, and learns that it should stop. */
typedef struct {
    void (*progress)(const char *task, double fraction);
    bool (*interrupted)(void);
} Watch;

typedef struct {
    DeviceInfo info;
    void *state;
    Watch watch;            /* either function may be NULL */
    Shape stream;           /* for kernels that only load and store */
    Shape reduce;           /* for those that also sum: as many groups as fill the device once */
    double cache;           /* bytes that its probe found the last cache to keep */
    bool has_grid_barrier;  /* its probe found that kernels/grid.cl works */
    bool has_near_results;  /* what kernels write to host memory is there after a wait */
    size_t launches, syncs; /* since it was opened */
} Device;

Status device_open(const DeviceInfo *info, Device *device, Error *error);
/* Takes the launch shapes of the device's probe. */
void device_adopt(Device *device, const Profile *profile);
/* Whether little of so much data would still be in the cache on a second pass. */
bool device_outgrows_cache(const Device *device, size_t bytes);
void device_record_shapes(const Device *device, Profile *profile);
/* Keeps groups to `most` work-items from here on. A launch that is refused for its group's size
 * calls this and fails; work that fails while `info.most_group_size` falls should start again. */
void device_narrow(Device *device, size_t most);
void device_close(Device *device);

bool device_is_processor(const Device *device);
/* The bytes that we allow ourselves: half of what is free now. */
double device_budget(const DeviceInfo *info);
/* The same, of the host's memory. */
double host_budget(void);
/* The shape for `items` work-items, within one of the device's limits. */
Shape device_shape(const Device *device, Shape limit, size_t items);
/* `wanted` turns of a work-item's loop, or as many as the driver allows. */
size_t device_turns(const Device *device, size_t wanted);
/* Vectors that hold `bytes`. */
size_t device_vectors(const Device *device, size_t bytes);
Status device_wait(Device *device, Error *error);
bool device_interrupted(const Device *device);
void device_progress(const Device *device, const char *task, double fraction);

/* Owns buffers, kernels and graphs, to release them together. Starts as {.device = device}. */
enum { SCOPE_MAX_OBJECTS = 32, KERNEL_MAX_BUFFERS = 8 };

typedef struct {
    Device *device;
    void *buffers[SCOPE_MAX_OBJECTS], *kernels[SCOPE_MAX_OBJECTS], *graphs[SCOPE_MAX_OBJECTS];
    size_t buffer_count, kernel_count, graph_count;
} Scope;

void scope_release(Scope *scope);

typedef struct {
    Device *device;
    void *handle;
    size_t bytes; /* as padded */
} Buffer;

/* Buffers are padded to a multiple of this, which holds whole vectors on any device. */
enum { BUFFER_PADDING = 256 };

size_t buffer_padded(size_t bytes);
Status buffer_create(Scope *scope, size_t bytes, Buffer *buffer, Error *error);
/* Page-locked host memory, which lasts as long as the scope. Not for the host devices. */
Status buffer_create_pinned(Scope *scope, size_t bytes, void **memory, Error *error);
/* For a few results: with `has_near_results` it lies in the host's memory, and reading it is only
 * a wait. */
Status buffer_create_near(Scope *scope, size_t bytes, Buffer *buffer, Error *error);
/* Both wait until the bytes have arrived. */
Status buffer_write(const Buffer *buffer, size_t offset, size_t bytes, const void *source,
                    Error *error);
Status buffer_read(const Buffer *buffer, size_t offset, size_t bytes, void *target, Error *error);
/* The same for reals of `real` bytes each, as doubles on the host. `first` counts reals. */
Status buffer_write_reals(const Buffer *buffer, size_t real, size_t first, size_t count,
                          const double *source, Error *error);
Status buffer_read_reals(const Buffer *buffer, size_t real, size_t first, size_t count,
                         double *target, Error *error);
/* The sum of `count` reals from `first` on. */
Status buffer_sum(const Buffer *buffer, size_t real, size_t first, size_t count, double *sum,
                  Error *error);

/* Files of kernels/, built for one precision. */
typedef struct {
    const char *files; /* names, separated by spaces; "" for the kernels of common.cl alone */
    size_t real;
    char options[96]; /* for a GPU's compiler */
    size_t resident;  /* work-items in a group of its RESIDENT kernels; 0 if it has none */
} Program;

/* Every kernel takes these after its buffers, and says what it makes of them. */
typedef struct {
    uint64_t n, stride, entries, extra;
    double alpha, beta;
} KernelArguments;

/* Change `shape` and `arguments` freely between launches. */
typedef struct {
    Device *device;
    void *handle;
    const char *name;
    Shape shape;
    KernelArguments arguments;
} Kernel;

/* `name` is borrowed, and `buffers` ends with NULL. A program is built once, and kept until the
 * device is closed. */
Status kernel_create(Scope *scope, const Program *program, const char *name,
                     const Buffer *const *buffers, Kernel *kernel, Error *error);
#define BUFFERS(...) ((const Buffer *const[]){__VA_ARGS__, NULL})
Status kernel_launch(const Kernel *kernel, Error *error);

/* Launches that are recorded once, and then queued in one call. Only CUDA devices have them. */
typedef struct {
    Device *device;
    void *handle;
    size_t launches;
} Graph;

typedef Status (*GraphBody)(void *context, Error *error);

/* Records what `body` launches, without running it. The body must not wait or transfer. */
Status graph_create(Scope *scope, GraphBody body, void *context, Graph *graph, Error *error);
Status graph_launch(const Graph *graph, Error *error);

/* Launches a `fill` kernel: `count` reals from `first` on, and zeros in their padding. */
Status kernel_fill(Kernel *fill, size_t real, size_t first, size_t count, FillPattern pattern,
                   Error *error);

#endif
