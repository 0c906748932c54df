#include "device/program.h"

#include "base/embedded.h"

#include <string.h>

Status program_source(const char *files, Text *source, Error *error) {
    for (char name[64]; string_next_item(&files, " ", name, sizeof name);) {
        const char *text = embedded_find(embedded_kernels, name);
        if (!text)
            return FAIL(error, STATUS_FAILED, "there is no kernel file '%s'", name);
        text_printf(source, "#line 1 \"%s\"\n%s", name, text);
    }
    return text_status(source, error);
}

Status program_refuse(const Device *device, const char *files, char *log, Error *error) {
    const char *cause = "its compiler gave no reason";
    for (const char *line; (line = string_next_line(&log));) {
        if (*line)
            cause = line;
        if (string_contains(line, "error"))
            break;
    }
    return FAIL(error, STATUS_FAILED, "%s cannot build the kernels (%s): %.400s", device->info.name,
                files, cause);
}

/* A key with no files starts at its options, and any program with those options will do. */
static void *find_built(const ProgramCache *cache, const char *key) {
    for (size_t i = 0; i < cache->count; i++) {
        const char *have = cache->programs[i].key;
        if (*key == ':' ? string_ends_with(have, key) : strcmp(have, key) == 0)
            return cache->programs[i].built;
    }
    return NULL;
}

Status program_find(ProgramCache *cache, Device *device, const Program *program,
                    ProgramBuilder build, void **built, Error *error) {
    size_t bytes = device->info.vector_bytes;
    if (bytes > 16 * program->real)
        bytes = 16 * program->real;
    char options[256], files[128];
    BuiltProgram wanted = {0};
    bool nvidia = device->info.vendor == VENDOR_NVIDIA;
    /* What CUDA's launch bounds say, NVIDIA's OpenCL is told by an option. */
    const char *registers =
        nvidia && !device->info.is_cuda && program->resident ? "-cl-nv-maxrregcount=64" : "";
    string_format(options, sizeof options,
                  "-w -DREAL_BYTES=%zu -DWIDTH=%zu -DWORDS=%zu -DPROCESSOR=%d -DNVIDIA=%d "
                  "-DNEON=%d -DSUM_GROUP=%zu %s %s",
                  program->real, bytes / program->real, bytes / 4, device_is_processor(device),
                  nvidia, HOST_HAS_NEON && device_is_processor(device),
                  program->resident ? program->resident : device->reduce.group_size,
                  device_is_processor(device) ? "" : program->options, registers);
    string_format(wanted.key, sizeof wanted.key, "%s:%s", program->files, options);
    bool kept = false;
#ifdef _OPENMP
#pragma omp critical(program_cache)
#endif
    *built = find_built(cache, wanted.key);
    if (*built)
        return STATUS_OK;
    string_format(files, sizeof files, "common %s", program->files);
    TRY(build(device, string_trim(files), string_trim(options), built, error));
    wanted.built = *built;
#ifdef _OPENMP
#pragma omp critical(program_cache)
#endif
    kept = ARRAY_ADD(cache->programs, cache->count, cache->capacity, wanted);
    return kept ? STATUS_OK : FAIL_MEMORY(error);
}

NarrowArguments program_narrow_arguments(const KernelArguments *wide) {
    return (NarrowArguments){wide->n,     wide->stride,       wide->entries,
                             wide->extra, (float)wide->alpha, (float)wide->beta};
}
