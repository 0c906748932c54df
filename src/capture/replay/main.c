/* perfmodel-replay: answers the requests of protocol.h until its socket is closed. */
#include "base/embedded.h"
#include "capture/replay/instrument.h"
#include "capture/replay/tally.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

/* The strings of a request. */
typedef struct {
    char *name, *options, *source;
} KernelSource;

typedef struct {
    KernelSource text; /* owned, through its name */
    KernelParameters parameters;
    cl_kernel kernel;
} BuiltKernel;

/* It serves one device. */
typedef struct {
    ReplayDevice device;
    SyntaxTree syntax;
    KernelSource parsed; /* what that is of */
    BuiltKernel *kernels;
    size_t count, capacity;
} Replayer;

static bool device_has(cl_device_id device, cl_device_info property, const char *wanted) {
    char value[REPLAY_NAME_SIZE] = "";
    clGetDeviceInfo(device, property, sizeof value - 1, value, NULL);
    return strcmp(value, wanted) == 0;
}

static Status open_device(const ReplayRequest *request, ReplayDevice *device, Error *error) {
    cl_platform_id platforms[MOST_PLATFORMS] = {NULL};
    clGetPlatformIDs(MOST_PLATFORMS, platforms, NULL);
    for (size_t i = 0; i < MOST_PLATFORMS && platforms[i] && !device->context; i++) {
        cl_device_id all[MOST_DEVICES] = {NULL};
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, NULL);
        for (size_t j = 0; j < MOST_DEVICES && all[j] && !device->context; j++)
            if (device_has(all[j], CL_DEVICE_NAME, request->device) &&
                device_has(all[j], CL_DRIVER_VERSION, request->driver)) {
                device->id = all[j];
                device->context = clCreateContext(NULL, 1, &all[j], NULL, NULL, NULL);
            }
    }
    if (device->context)
        device->queue =
            clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, NULL);
    if (!device->queue)
        return FAIL(error, STATUS_FAILED, "a second process cannot open its device");
    cl_device_type type = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    device->is_processor = type & CL_DEVICE_TYPE_CPU;
    return STATUS_OK;
}

static bool same_program(KernelSource a, KernelSource b) {
    return a.name && strcmp(a.options, b.options) == 0 && strcmp(a.source, b.source) == 0;
}

static Status compile(const Replayer *replayer, const char *source, BuiltKernel *built,
                      Error *error) {
    const ReplayDevice *device = &replayer->device;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, text_string(&replayer->syntax.options), NULL, NULL) ==
        CL_SUCCESS)
        built->kernel = clCreateKernel(program, built->text.name, NULL);
    clReleaseProgram(program);
    return built->kernel ? STATUS_OK
                         : FAIL(error, STATUS_FAILED, "the driver cannot build it with counting");
}

static Status build(Replayer *replayer, BuiltKernel *built, Error *error) {
    KernelSource text = built->text;
    if (!same_program(replayer->parsed, text)) {
        syntax_free(&replayer->syntax);
        replayer->parsed.name = NULL;
        TRY(syntax_parse(text.source, text.options, replayer->device.id, &replayer->syntax, error));
        replayer->parsed = text;
    }
    Text source = {0};
    text_add(&source, embedded_find(embedded_kernels, "tally_layout"));
    text_add(&source, embedded_find(embedded_kernels, "tally"));
    Status status =
        instrument_kernel(&replayer->syntax, text.name, &source, &built->parameters, error);
    if (status == STATUS_OK)
        status = compile(replayer, source.data, built, error);
    text_free(&source);
    return status;
}

/* Takes the text. */
static Status find_kernel(Replayer *replayer, KernelSource text, BuiltKernel **built,
                          Error *error) {
    for (size_t i = 0; i < replayer->count; i++) {
        *built = &replayer->kernels[i];
        if ((*built)->kernel && strcmp((*built)->text.name, text.name) == 0 &&
            same_program((*built)->text, text)) {
            free(text.name);
            return STATUS_OK;
        }
    }
    if (!ARRAY_ADD(replayer->kernels, replayer->count, replayer->capacity,
                   (BuiltKernel){.text = text})) {
        free(text.name);
        return FAIL_MEMORY(error);
    }
    *built = &replayer->kernels[replayer->count - 1];
    return build(replayer, *built, error);
}

static Status answer(Replayer *replayer, const ReplayRequest *request, ReplayReply *reply,
                     Error *error) {
    const ReplayLaunch *launch = &request->launch;
    KernelSource text = {.name = malloc(request->text_bytes)};
    if (!text.name || !replay_transfer(REPLAY_SOCKET, text.name, request->text_bytes, false))
        _exit(EXIT_FAILURE);
    text.options = strchr(text.name, '\0') + 1;
    text.source = strchr(text.options, '\0') + 1;
    alarm(REPLAY_BUILD_SECONDS);
    if (!replayer->device.queue && open_device(request, &replayer->device, error) != STATUS_OK) {
        free(text.name);
        return STATUS_FAILED;
    }
    BuiltKernel *built = NULL;
    TRY(find_kernel(replayer, text, &built, error));
    reply->parameters = built->parameters;
    if (launch->dimensions == 0)
        return STATUS_OK;
    if (!built->parameters.depends_on_data)
        return tally_launch(&replayer->device, built->kernel, launch, NULL, reply, error);
    void *arena = mmap(NULL, launch->arena_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                       REPLAY_ARENA, 0);
    if (arena == MAP_FAILED)
        return FAIL_MEMORY(error);
    Status status = tally_launch(&replayer->device, built->kernel, launch, arena, reply, error);
    munmap(arena, launch->arena_bytes);
    return status;
}

int main(void) {
    /* The traced program is to have no child that it does not know of, and no core file. */
    if (fork() != 0)
        _exit(EXIT_SUCCESS);
    for (int file = REPLAY_ARENA + 1; file < FD_SETSIZE; file++)
        close(file);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    static Replayer replayer;
    ReplayRequest request;
    while (replay_transfer(REPLAY_SOCKET, &request, sizeof request, false)) {
        ReplayReply reply = {0};
        Error error;
        if (answer(&replayer, &request, &reply, &error) != STATUS_OK)
            string_copy(reply.fault, sizeof reply.fault, error.message);
        alarm(0);
        replay_transfer(REPLAY_SOCKET, &reply, sizeof reply, true);
    }
    _exit(EXIT_SUCCESS);
}
