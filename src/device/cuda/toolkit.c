#include "device/cuda/toolkit.h"

#include "base/file.h"
#include "device/cuda/folders.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#define JIT_LINK "{.,../../nvjitlink/lib}/libnvJitLink.so.*"

enum { UNNUMBERED = -1 };

static const struct {
    const char *title, *stem;
    int lag; /* of its file's number behind CUDA's: libcufft.so.12 is of CUDA 13 */
    const char *pip, *conda;
    const char *companions; /* what it opens by name alone, as a pattern from its folder */
} libraries[] = {
    [TOOLKIT_NVRTC] = {"NVRTC", "nvrtc", 0, "cuda-nvrtc", "cuda-nvrtc", "libnvrtc-builtins.so.*"},
    [TOOLKIT_CUBLAS] = {"cuBLAS", "cublas", 0, "cublas", "libcublas", NULL},
    [TOOLKIT_CUSPARSE] = {"cuSPARSE", "cusparse", 0, "cusparse", "libcusparse", JIT_LINK},
    [TOOLKIT_CUFFT] = {"cuFFT", "cufft", 1, "cufft", "libcufft", JIT_LINK},
    [TOOLKIT_CUPTI] = {"CUPTI", "cupti", 0, "cuda-cupti", "cuda-cupti", NULL},
    [TOOLKIT_SANITIZER] = {"Compute Sanitizer", "sanitizer-public", UNNUMBERED, NULL,
                           "cuda-sanitizer-api", NULL},
};

int toolkit_newest_release(int major, int capability) {
    /* CUDA 13 dropped Maxwell, Pascal and Volta, though its first driver still runs them. */
    const int turing = 75, last_before_turing = 12;
    return capability < turing && major > last_before_turing ? last_before_turing : major;
}

/* Keeps the first refusal. */
static bool try_file(const ToolkitSearch *search, const char *file, Error *refusal) {
    Error cause;
    Status status = library_load_apart(file, search->names, search->table, &cause);
    /* A name alone is no refusal if there is no such file. */
    if (status != STATUS_OK && !strchr(file, '/') && string_starts_with(cause.message, file) &&
        !dlopen(file, RTLD_LAZY | RTLD_NOLOAD))
        return false;
    if (status == STATUS_OK && search->vet) {
        status = search->vet(search, &cause);
        status = BLAME(status, &cause, "%s", file);
    }
    if (status != STATUS_OK && !*refusal->message)
        *refusal = cause;
    return status == STATUS_OK;
}

/* The dynamic loader does not search this folder, but finds by name what is already open. */
static void open_companions(const char *folder, const char *pattern) {
    glob_t files = {0};
    folder_match(folder, pattern, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        dlopen(files.gl_pathv[i], RTLD_LAZY);
    globfree(&files);
}

static bool try_folders(const ToolkitSearch *search, const glob_t *folders, const char *name,
                        Error *refusal) {
    const char *companions = libraries[search->library].companions;
    for (size_t i = 0; i < folders->gl_pathc; i++) {
        char file[PATH_SIZE];
        string_format(file, sizeof file, "%s/%s", folders->gl_pathv[i], name);
        if (access(file, F_OK) != 0)
            continue;
        if (companions)
            open_companions(folders->gl_pathv[i], companions);
        if (try_file(search, file, refusal))
            return true;
    }
    return false;
}

static bool try_release(const ToolkitSearch *search, int major, Error *refusal) {
    char name[64];
    int lag = libraries[search->library].lag;
    string_format(name, sizeof name, "lib%s.so.%d", libraries[search->library].stem, major - lag);
    if (lag == UNNUMBERED)
        *strrchr(name, '.') = '\0';
    glob_t near = {0}, installed = {0};
    if (search->beside)
        cuda_folders_beside(search->beside, &near);
    bool found = try_folders(search, &near, name, refusal) || try_file(search, name, refusal);
    if (!found) {
        cuda_folders_installed(&installed);
        found = try_folders(search, &installed, name, refusal);
    }
    globfree(&near);
    globfree(&installed);
    return found;
}

Status toolkit_load(const ToolkitSearch *search, Error *error) {
    int oldest = search->oldest > CUDA_OLDEST_MAJOR ? search->oldest : CUDA_OLDEST_MAJOR;
    Error refusal = {""};
    for (int major = search->newest; major >= oldest; major--)
        if (try_release(search, major, &refusal))
            return STATUS_OK;
    const __typeof__(*libraries) *library = &libraries[search->library];
    error_format(error, "found no usable %s (lib%s.so) of CUDA %d", library->title, library->stem,
                 oldest);
    if (search->newest > oldest)
        error_append(error, " to %d", search->newest);
    if (*refusal.message)
        error_append(error, " (%.300s)", refusal.message);
    error_append(error, "; activate an environment that has it, set CUDA_HOME, or run ");
    if (library->pip)
        error_append(error, "'pip install nvidia-%s%s' or ", library->pip,
                     search->newest == 12 ? "-cu12" : "");
    error_append(error, "'conda install -c conda-forge %s cuda-version=%d'", library->conda,
                 search->newest);
    return STATUS_NO_DEVICE;
}
