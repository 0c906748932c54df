/* Every kernel compiles for CUDA, wherever NVRTC is installed. No GPU is needed. */
#include "unit.h"

#include "base/embedded.h"
#include "capture/cuda/cubin.h"
#include "device/cuda/compile.h"

#include <stdlib.h>

enum { HOPPER = 90, FUTURE = 990 };

static Nvrtc nvrtc;
static Text image;
static int capability;

static Status compile(Device *device, const char *files, const char *options, void **built,
                      Error *cause) {
    text_free(&image);
    *built = NULL;
    return cuda_compile(&nvrtc, device, capability, files, options, &image, cause);
}

static Status build(Program program, int wanted) {
    Device device = {.info = {.name = "a GPU",
                              .type = DEVICE_GPU,
                              .vector_bytes = 16,
                              .vendor = VENDOR_NVIDIA,
                              .is_cuda = true},
                     .reduce = {1, 1024}};
    ProgramCache cache = {0};
    void *built = NULL;
    capability = wanted;
    Status status = program_find(&cache, &device, &program, compile, &built, &error);
    free(cache.programs);
    return status;
}

static Status load_for(int wanted) {
    return cuda_compiler_load(&(CudaDriver){.major = CUDA_VERSION / 1000, .capability = wanted},
                              &nvrtc, &error);
}

static void need_nvrtc(void) {
    if (load_for(HOPPER) != STATUS_OK)
        SKIP("NVRTC is not installed");
}

static size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

#define PRODUCT_FILES "cycle_layout tile_layout sparse"
#define EVERY_FILE                                                                                 \
    "vector gemm cycle_layout tile_layout sparse triangular cycle fused_layout fused grid whole "  \
    "stream delay "                                                                                \
    "peak"

TEST(every_kernel_compiles_in_both_precisions) {
    need_nvrtc();
    for (const Embedded *file = embedded_kernels; file->name; file++)
        ck_assert_msg(
            strstr("prelude cuda_prelude common tally_layout patches_layout flow " EVERY_FILE,
                   file->name),
            "%s", file->name);
    for (size_t real = 4; real <= 8; real *= 2) {
        ASSERT_OK(build((Program){EVERY_FILE, real, "-DTILED=0 -DROW_LANES=4 -DROUND=8"}, HOPPER));
        ck_assert_mem_eq(image.data, "\177ELF", 4);
        ck_assert(memmem(image.data, image.length, ".text.bicgstab_update", 21));
        ASSERT_OK(build((Program){PRODUCT_FILES " flow cycle fused_layout fused grid whole", real,
                                  "-DTILED=1 -DROUND=8 -DSTREAMED=1", 256},
                        HOPPER));
    }
}

TEST(a_newer_device_gets_ptx_whose_vectors_are_whole_loads) {
    need_nvrtc();
    ASSERT_OK(build((Program){"stream", 4}, FUTURE));
    ck_assert(strstr(image.data, ".entry stream_triad("));
    size_t loads = count_in(image.data, "ld.global"),
           wide = count_in(image.data, "ld.global.v") + count_in(image.data, "ld.global.nc.v");
    ck_assert_uint_gt(loads, 0);
    ck_assert_uint_eq(wide, loads);
}

TEST(what_cannot_be_compiled_is_named) {
    need_nvrtc();
    ck_assert_int_eq(build((Program){PRODUCT_FILES, 4}, HOPPER), STATUS_FAILED);
    ck_assert_msg(strstr(error.message, "sparse(") && strstr(error.message, "ROUND"), "%s",
                  error.message);
    ck_assert_int_eq(load_for(20), STATUS_NO_DEVICE);
}

static Signature signature_of(const char *kernel) {
    Signature signature;
    ck_assert_msg(cubin_find(kernel, &signature), "%s", kernel);
    return signature;
}

TEST(a_cubin_gives_its_kernels_parameters) {
    Signature none;
    need_nvrtc();
    ASSERT_OK(build((Program){"vector", 8}, HOPPER));
    for (size_t cut = 0; cut < image.length / 2; cut += 61)
        cubin_add(image.data, cut);
    ck_assert(!cubin_find("vector_add", &none));
    cubin_add(image.data, image.length);
    cubin_add(image.data, image.length);
    Signature add = signature_of("vector_add");
    const uint16_t sizes[] = {8, 8, 8, sizeof(KernelArguments)};
    ck_assert_uint_eq(add.count, COUNT_OF(sizes));
    ck_assert_mem_eq(add.sizes, sizes, sizeof sizes);
    /* The same name with other parameters could make the tracer read past a launch's. */
    ASSERT_OK(build((Program){"vector", 4}, HOPPER));
    cubin_add(image.data, image.length);
    ck_assert(!cubin_find("vector_add", &none));
}
