/* usage: traced MODE ROUNDS. Each mode uses OpenCL in one way that `trace` should recognise. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "bench/plain_opencl.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum { ITEMS = 256, BUFFER_BYTES = 1 << 20, THREADS = 4 };

static const char source[] = "kernel void add(global int *x) { x[get_global_id(0)] += 1; }\n"
                             "kernel void negate(global int *x) { x[get_global_id(0)] *= -1; }";

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer;
    cl_kernel add;
    long rounds;
} State;

static int contents[BUFFER_BYTES / sizeof(int)];

static void expect(int condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "traced: expected %s\n", what);
    exit(EXIT_FAILURE);
}

static int read_first(const State *state) {
    int value = 0;
    CHECK(clEnqueueReadBuffer(state->queue, state->buffer, CL_TRUE, 0, sizeof value, &value, 0,
                              NULL, NULL));
    return value;
}

/* Alternate sizes, so that no launch could be fused with the last. */
static void step_clean(const State *state, long round) {
    launch(state->queue, state->add, ITEMS + (size_t)round % 2 * ITEMS / 2, NULL);
    if (round % 100 == 99)
        CHECK(clFinish(state->queue));
}

static void step_wait(const State *state, long round) {
    (void)round;
    launch(state->queue, state->add, ITEMS, NULL);
    CHECK(clFinish(state->queue));
}

static void step_event(const State *state, long round) {
    (void)round;
    cl_event event = NULL;
    cl_ulong time = 0;
    launch(state->queue, state->add, ITEMS, &event);
    CHECK(clWaitForEvents(1, &event));
    expect(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL) ==
               CL_PROFILING_INFO_NOT_AVAILABLE,
           "no profiling");
    CHECK(clReleaseEvent(event));
}

static void step_readback(const State *state, long round) {
    launch(state->queue, state->add, ITEMS, NULL);
    expect(read_first(state) == round + 1, "a count of the launches");
}

static void step_kernel(const State *state, long round) {
    State own = *state;
    own.add = create_kernel(state->program, "add", state->buffer);
    step_clean(&own, round);
    CHECK(clReleaseKernel(own.add));
}

static void step_buffer(const State *state, long round) {
    cl_mem buffer = create_buffer(state->context, BUFFER_BYTES, NULL);
    step_clean(state, round);
    CHECK(clReleaseMemObject(buffer));
}

static void step_build(const State *state, long round) {
    CHECK(clReleaseProgram(build_program(state->context, source)));
    step_clean(state, round);
}

static void step_tiny(const State *state, long round) {
    CHECK(clEnqueueWriteBuffer(state->queue, state->buffer, round % 2 == 1, 0, 16, contents, 0,
                               NULL, NULL));
}

static void step_large(const State *state, long round) {
    step_clean(state, round);
    CHECK(clEnqueueReadBuffer(state->queue, state->buffer, CL_TRUE, 0, BUFFER_BYTES, contents, 0,
                              NULL, NULL));
    void *mapped = clEnqueueMapBuffer(state->queue, state->buffer, CL_TRUE, CL_MAP_WRITE, 0,
                                      BUFFER_BYTES, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(state->queue, state->buffer, mapped, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(state->queue, state->buffer, state->buffer, 0, BUFFER_BYTES / 2,
                              BUFFER_BYTES / 2, 0, NULL, NULL));
}

static void step_fuse(const State *state, long round) {
    (void)round;
    launch(state->queue, state->add, ITEMS, NULL);
}

static void step_queue(const State *state, long round) {
    State own = *state;
    own.queue = create_queue(state->context, state->device, 0);
    step_wait(&own, round);
    CHECK(clReleaseCommandQueue(own.queue));
}

/* Each round builds and uses another program from the one source. */
static void step_options(const State *state, long round) {
    char options[32];
    const char *text = source;
    snprintf(options, sizeof options, "-DTILE=%ld", round);
    cl_program program = clCreateProgramWithSource(state->context, 1, &text, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    step_clean(state, round);
}

/* A part of a buffer comes and goes, and a buffer of a new size stays. */
static void step_part(const State *state, long round) {
    const cl_buffer_region region = {0, BUFFER_BYTES / 2};
    step_clean(state, round);
    CHECK(clReleaseMemObject(
        clCreateSubBuffer(state->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL)));
}

static void step_filled(const State *state, long round) {
    cl_mem filled = create_buffer(state->context, BUFFER_BYTES, contents);
    step_wait(state, round);
    CHECK(clReleaseMemObject(filled));
}

/* A program's copy of NVTX: its table of functions, and how it lets a tool fill that in. */
enum { NVTX_CORE = 1, NVTX_PUSH = 9, NVTX_POP = 11, NVTX_FUNCTIONS = 16 };
static void (*nvtx[NVTX_FUNCTIONS])(void), (**nvtx_places[NVTX_FUNCTIONS])(void);

static int nvtx_table(int module, void (****table)(void), unsigned *count) {
    for (size_t i = 0; i < NVTX_FUNCTIONS; i++)
        nvtx_places[i] = &nvtx[i];
    *table = nvtx_places;
    *count = NVTX_FUNCTIONS;
    return module == NVTX_CORE;
}

static const void *nvtx_export(uint32_t which) {
    static const struct {
        size_t size;
        __typeof__(nvtx_table) *get_table;
    } callbacks = {sizeof callbacks, nvtx_table};
    return which == 1 ? &callbacks : NULL;
}

/* A range named "outer N" holds ten ranges named "inner". */
static void run_marked(const State *state) {
    int (*attach)(const void *(*)(uint32_t)) = NULL;
    *(void **)&attach =
        dlsym(dlopen(getenv("NVTX_INJECTION64_PATH"), RTLD_NOW), "InitializeInjectionNvtx2");
    expect(attach && attach(nvtx_export), "a tool for NVTX");
    int (*push)(const char *) = (int (*)(const char *))nvtx[NVTX_PUSH];
    int (*pop)(void) = (int (*)(void))nvtx[NVTX_POP];
    for (long round = 0; round < state->rounds; round++) {
        char name[32];
        snprintf(name, sizeof name, "outer %ld", round / 10);
        if (round % 10 == 0)
            push(name);
        push("inner");
        step_wait(state, round);
        pop();
        if (round % 10 == 9)
            pop();
    }
}

/* Every queue is given a launch before any is waited for. */
static void run_many_queues(const State *state) {
    cl_command_queue *queues = calloc((size_t)state->rounds, sizeof(cl_command_queue));
    expect(queues != NULL, "memory");
    for (long i = 0; i < state->rounds; i++) {
        queues[i] = create_queue(state->context, state->device, 0);
        launch(queues[i], state->add, ITEMS, NULL);
    }
    for (long i = 0; i < state->rounds; i++)
        CHECK(clFinish(queues[i]));
    free((void *)queues);
}

static void fill_shared_memory(const State *state) {
    void *memory = clSVMAlloc(state->context, CL_MEM_READ_WRITE, BUFFER_BYTES / 2, 0);
    expect(memory != NULL, "shared virtual memory");
    CHECK(clEnqueueSVMMemFill(state->queue, memory, contents, sizeof(int), BUFFER_BYTES / 2, 0,
                              NULL, NULL));
    CHECK(clSetKernelArgSVMPointer(state->add, 0, memory));
    step_wait(state, 0);
}

static void copy_images(const State *state) {
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    const size_t origin[3] = {0}, region[3] = {8, 8, 1};
    cl_mem first = clCreateImage(state->context, 0, &format, &shape, NULL, NULL);
    cl_mem second = clCreateImage(state->context, 0, &format, &shape, NULL, NULL);
    CHECK(clEnqueueFillImage(state->queue, first, contents, origin, region, 0, NULL, NULL));
    CHECK(clEnqueueCopyImage(state->queue, first, second, origin, origin, region, 0, NULL, NULL));
    CHECK(clEnqueueCopyImageToBuffer(state->queue, second, state->buffer, origin, region, 0, 0,
                                     NULL, NULL));
    CHECK(clEnqueueCopyBufferToImage(state->queue, state->buffer, first, 0, origin, region, 0, NULL,
                                     NULL));
}

static void step_failing(const State *state, long round) {
    const size_t items = ITEMS;
    expect(clEnqueueNDRangeKernel(state->queue, state->add, 7, NULL, &items, NULL, 0, NULL, NULL) ==
               CL_INVALID_WORK_DIMENSION,
           "a refusal");
    step_clean(state, round);
}

static void *run_thread(void *shared) {
    State own = *(const State *)shared;
    own.queue = create_queue(own.context, own.device, 0);
    own.buffer = create_buffer(own.context, BUFFER_BYTES, contents);
    own.add = create_kernel(own.program, "add", own.buffer);
    for (long round = 0; round < own.rounds; round++)
        step_wait(&own, round);
    expect(read_first(&own) == own.rounds, "a count of the launches");
    return NULL;
}

static void run_threads(const State *state) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        expect(pthread_create(&threads[i], NULL, run_thread, (void *)state) == 0, "a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void check_properties(const State *state, const cl_queue_properties *list, size_t bytes,
                             cl_command_queue_properties wanted) {
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(state->context, state->device, list, NULL);
    cl_command_queue_properties flags = 0;
    cl_queue_properties seen[8];
    size_t size = 0;
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    expect(flags == wanted, "the flags that were given");
    if (clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof seen, seen, &size) ==
        CL_SUCCESS)
        expect(size == bytes && (!list || memcmp(seen, list, bytes) == 0),
               "the list that was given");
    cl_event event = NULL;
    cl_ulong time = 0;
    launch(queue, create_kernel(state->program, "negate", state->buffer), ITEMS, &event);
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(queue));
    cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    expect((status == CL_SUCCESS) == (wanted != 0), "profiling only where it was asked for");
}

static void run_properties(const State *state) {
    const cl_queue_properties plain[] = {CL_QUEUE_PROPERTIES, 0, 0};
    const cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    check_properties(state, NULL, 0, 0);
    check_properties(state, plain, sizeof plain, 0);
    check_properties(state, profiled, sizeof profiled, CL_QUEUE_PROFILING_ENABLE);
}

static void crash(const State *state) {
    (void)state;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

/* Prints by how many kilobytes the process grows in as many rounds again. */
static void print_growth(const State *state) {
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    for (long round = 0; round < state->rounds; round++)
        step_clean(state, round);
    getrusage(RUSAGE_SELF, &after);
    printf("%ld\n", after.ru_maxrss - before.ru_maxrss);
}

static const struct {
    const char *name;
    void (*step)(const State *state, long round);
    void (*last)(const State *state);
} modes[] = {
    {"clean", step_clean, NULL},
    {"wait", step_wait, NULL},
    {"event", step_event, NULL},
    {"readback", step_readback, NULL},
    {"kernel", step_kernel, NULL},
    {"buffer", step_buffer, NULL},
    {"build", step_build, NULL},
    {"tiny", step_tiny, NULL},
    {"large", step_large, NULL},
    {"fuse", step_fuse, NULL},
    {"queue", step_queue, NULL},
    {"options", step_options, NULL},
    {"part", step_part, NULL},
    {"filled", step_filled, NULL},
    {"marked", NULL, run_marked},
    {"many", NULL, run_many_queues},
    {"shared", NULL, fill_shared_memory},
    {"images", NULL, copy_images},
    {"failing", step_failing, NULL},
    {"threads", NULL, run_threads},
    {"properties", NULL, run_properties},
    {"crash", step_wait, crash},
    {"growth", step_clean, print_growth},
    {NULL, NULL, NULL},
};

int main(int argc, char **argv) {
    size_t mode = 0;
    expect(argc == 3, "MODE ROUNDS");
    while (modes[mode].name && strcmp(modes[mode].name, argv[1]) != 0)
        mode++;
    expect(modes[mode].name != NULL, "a known mode");
    State state = {.device = first_device(), .rounds = strtol(argv[2], NULL, 10)};
    state.context = create_context(state.device);
    state.queue = create_queue(state.context, state.device, 0);
    state.program = build_program(state.context, source);
    state.buffer = create_buffer(state.context, BUFFER_BYTES, contents);
    state.add = create_kernel(state.program, "add", state.buffer);
    for (long round = 0; modes[mode].step && round < state.rounds; round++)
        modes[mode].step(&state, round);
    if (modes[mode].last)
        modes[mode].last(&state);
    CHECK(clFinish(state.queue));
    return 0;
}
