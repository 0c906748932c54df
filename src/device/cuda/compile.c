#include "device/cuda/compile.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TARGETS = 128, MOST_OPTIONS = 32 };

static Status check(const Nvrtc *nvrtc, nvrtcResult code, Error *error) {
    return code == NVRTC_SUCCESS ? STATUS_OK
                                 : FAIL(error, STATUS_FAILED, "cannot compile the kernels: %s",
                                        nvrtc->nvrtcGetErrorString(code));
}

/* The newest capability up to the device's that NVRTC knows, or 0. */
static int choose_target(const Nvrtc *nvrtc, int capability) {
    int targets[MOST_TARGETS], count = 0, best = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MOST_TARGETS ||
        nvrtc->nvrtcGetSupportedArchs(targets) != NVRTC_SUCCESS)
        return 0;
    for (int i = 0; i < count; i++)
        if (targets[i] <= capability && targets[i] > best)
            best = targets[i];
    return best;
}

static Status vet_compiler(const ToolkitSearch *search, Error *error) {
    int capability = *(const int *)search->context;
    return choose_target(search->table, capability) > 0
               ? STATUS_OK
               : FAIL(error, STATUS_NO_DEVICE, "it does not compile for compute capability %d.%d",
                      capability / 10, capability % 10);
}

Status cuda_compiler_load(const CudaDriver *driver, Nvrtc *nvrtc, Error *error) {
    static const char *const names[] = {NVRTC_CALLS(LIBRARY_NAME) NULL};
    return toolkit_load(&(ToolkitSearch){.library = TOOLKIT_NVRTC,
                                         .newest = cuda_newest_release(driver),
                                         .names = names,
                                         .table = nvrtc,
                                         .vet = vet_compiler,
                                         .context = &(int){driver->capability}},
                        error);
}

/* With C's linkage, the driver knows each kernel by its plain name. */
static Status gather_source(const char *files, Text *source, Error *error) {
    TRY(program_source("cuda_prelude", source, error));
    text_add(source, "extern \"C\" {\n");
    TRY(program_source(files, source, error));
    text_add(source, "}\n");
    return text_status(source, error);
}

static Status refuse(const Nvrtc *nvrtc, const Device *device, nvrtcProgram program,
                     const char *files, Error *error) {
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return FAIL_MEMORY(error);
    nvrtc->nvrtcGetProgramLog(program, log);
    Status status = program_refuse(device, files, log, error);
    free(log);
    return status;
}

static Status take_image(const Nvrtc *nvrtc, nvrtcProgram program, bool native, Text *image,
                         Error *error) {
    size_t size = 0;
    TRY(check(nvrtc, (native ? nvrtc->nvrtcGetCUBINSize : nvrtc->nvrtcGetPTXSize)(program, &size),
              error));
    if (!text_reserve(image, size))
        return FAIL_MEMORY(error);
    image->length = size;
    image->data[size] = '\0';
    return check(nvrtc, (native ? nvrtc->nvrtcGetCUBIN : nvrtc->nvrtcGetPTX)(program, image->data),
                 error);
}

Status cuda_compile(const Nvrtc *nvrtc, const Device *device, int capability, const char *files,
                    const char *options, Text *image, Error *error) {
    int target = choose_target(nvrtc, capability), count = 0;
    char line[512], *rest = NULL;
    const char *words[MOST_OPTIONS];
    string_format(line, sizeof line, "-std=c++20 -arch=%s_%d %s",
                  target == capability ? "sm" : "compute", target, options);
    for (char *word = strtok_r(line, " ", &rest); word && count < MOST_OPTIONS;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    Text source = {0};
    nvrtcProgram program = NULL;
    Status status = gather_source(files, &source, error);
    if (status == STATUS_OK)
        status =
            check(nvrtc, nvrtc->nvrtcCreateProgram(&program, source.data, "kernels", 0, NULL, NULL),
                  error);
    text_free(&source);
    TRY(status);
    status = nvrtc->nvrtcCompileProgram(program, count, words) == NVRTC_SUCCESS
                 ? take_image(nvrtc, program, target == capability, image, error)
                 : refuse(nvrtc, device, program, files, error);
    nvrtc->nvrtcDestroyProgram(&program);
    return status;
}
