#include "device/cuda/folders.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Wheels go in nvidia/cu13, or before CUDA 13 in a folder for each library. */
#define IN_PACKAGES "nvidia/*/lib"
#define IN_PREFIX                                                                                  \
    "{lib64,lib,targets/*/lib,extras/CUPTI/lib64,compute-sanitizer,lib{,64}/python3*/"             \
    "{site,dist}-packages/" IN_PACKAGES "}"

void folder_match(const char *folder, const char *pattern, glob_t *matches) {
    Text whole = {0};
    for (; *folder; folder++)
        text_printf(&whole, "%s%c", strchr("\\*?[]{},", *folder) ? "\\" : "", *folder);
    text_printf(&whole, "/%s", pattern);
    if (!whole.failed)
        glob(whole.data, GLOB_BRACE | (matches->gl_pathc > 0 ? GLOB_APPEND : 0), NULL, matches);
    text_free(&whole);
}

/* Cuts the last part off a path, and returns it; NULL if there is only one. */
static const char *cut_last(char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/')
        path[--length] = '\0';
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash ? slash + 1 : NULL;
}

void cuda_folders_beside(const char *file, glob_t *folders) {
    char folder[PATH_SIZE];
    string_copy(folder, sizeof folder, file);
    if (cut_last(folder))
        folder_match(folder, "{.,../extras/CUPTI/lib64,../../../" IN_PACKAGES "}", folders);
}

static void add_variable(const char *name, const char *pattern, glob_t *folders) {
    const char *folder = getenv(name);
    if (folder && *folder)
        folder_match(folder, pattern, folders);
}

/* The installation whose programs are in this folder: a toolkit, an environment, or pyenv. */
static void add_owner(char *programs, glob_t *folders) {
    const char *last = cut_last(programs);
    if (last && strcmp(last, "bin") == 0)
        folder_match(programs, IN_PREFIX, folders);
    else if (last && strcmp(last, "shims") == 0)
        folder_match(programs, "versions/*/" IN_PREFIX, folders);
}

void cuda_folders_installed(glob_t *folders) {
    static const char *const prefixes[] = {"CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"};
    char folder[PATH_SIZE];
    const char *traced = getenv(TRACED_CUPTI_VARIABLE);
    if (traced)
        cuda_folders_beside(traced, folders);
    /* An environment's Python can be run by its path, without activating it. */
    string_copy(folder, sizeof folder, program_invocation_name);
    if (cut_last(folder))
        add_owner(folder, folders);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        add_variable(prefixes[i], IN_PREFIX, folders);
    /* A relative entry would load code from whatever folder the user is in. */
    for (const char *list = getenv("PYTHONPATH");
         list && string_next_item(&list, ":", folder, sizeof folder);)
        if (*folder == '/')
            folder_match(folder, IN_PACKAGES, folders);
    for (const char *list = getenv("PATH");
         list && string_next_item(&list, ":", folder, sizeof folder);)
        if (*folder == '/')
            add_owner(folder, folders);
    add_variable("HOME", ".local/" IN_PREFIX, folders);
    /* NVIDIA's installers put each release beside the others. */
    const char *home = getenv("CUDA_HOME");
    if (home && *home) {
        folder_match(home, "../cuda-*/" IN_PREFIX, folders);
        return;
    }
    folder_match(CUDA_TOOLKIT, "{" IN_PREFIX ",../" IN_PACKAGES "}", folders);
    folder_match("", "{usr/local,opt}/cuda{,-*}/" IN_PREFIX, folders);
}
