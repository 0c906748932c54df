#include "io/import/profiler/torch_kernels.h"

#include "analysis/trace/kernel_names.h"

#include <string.h>

enum { MOST_PRODUCTS = 2 };
/* A kernel has done a whole product if the others that may share in it take this share of its time
 * at most, as those do that add up its parts. */
#define MOST_SHARED 0.125

/* What a kernel's name tells. */
enum {
    MULTIPLIES = 1, /* it may do a product, and not only prepare or finish one */
    TRANSFORMS = 2, /* a convolution by another algorithm, with other flops */
    ON_TENSOR_CORES = 4,
    ON_VECTOR_UNITS = 8,
    DENSE = 16
};

/* An operator, or else a kernel. */
typedef struct {
    bool is_operator;
    unsigned traits;
    uint64_t id;
    double start, end;
    OperatorWork work;
} TorchRecord;

/* An operator, and what it launched. */
typedef struct {
    TorchRecord owner, any, longest[MOST_PRODUCTS]; /* the last of those that multiply */
    size_t owners, kernels;
    double multiplying; /* seconds */
    unsigned traits;
} OperatorKernels;

static bool has_any(const char *name, const char *words) {
    char word[24];
    while (string_next_item(&words, " ", word, sizeof word))
        if (strcasestr(name, word))
            return true;
    return false;
}

/* The words of cuBLAS, cuDNN, CUTLASS, FlashAttention and ROCm's libraries. Those of a kernel that
 * only helps are also among the types in a product's whole name. */
static unsigned read_name(const char *name) {
    char shortened[TRACE_NAME_SIZE];
    kernel_name_shorten(name, shortened);
    if (strstr(shortened, "elementwise_kernel"))
        return strstr(shortened, "vectorized") ? DENSE : 0;
    bool multiplies =
        has_any(name, "gemm gemv nvjet Cijk_ dot_kernel fprop dgrad wgrad convol conv2d conv3d "
                      "_conv_ flash fmha attn") &&
        !has_any(shortened, "reduce workspace convert combine dot_do_o");
    unsigned units =
        has_any(name, "tf32 tensorop _tensor 884 1688 16816 wmma") ? ON_TENSOR_CORES
        : has_any(name, "ffma simt sgemm _dgemm scudnn gemv dot_kernel depthwise c1_k1 "
                        "direct_kernel _engine naive maxwell")
            ? ON_VECTOR_UNITS
            : 0;
    return units | (multiplies ? MULTIPLIES : 0) |
           (has_any(shortened, "winograd fft") ? TRANSFORMS : 0) |
           (has_any(shortened, "softmax layer_norm dropout") ? DENSE : 0);
}

static Status add(TorchKernels *kernels, uint64_t owner, const TorchRecord *record, Error *error) {
    if (owner == 0)
        return STATUS_OK;
    if (!kernels->insert)
        TRY(spool_prepare(kernels->spool, "INSERT INTO records VALUES (?,?)", &kernels->insert,
                          error));
    sqlite3_bind_int64(kernels->insert, 1, (int64_t)owner);
    sqlite3_bind_blob(kernels->insert, 2, record, sizeof *record, SQLITE_STATIC);
    sqlite3_step(kernels->insert);
    return spool_check(kernels->spool, sqlite3_reset(kernels->insert), error);
}

Status torch_kernels_add_operator(TorchKernels *kernels, uint64_t owner, const Event *range,
                                  const OperatorWork *work, Error *error) {
    TorchRecord record = {
        .is_operator = true, .start = range->start, .end = range->end, .work = *work};
    kernels->has_operators = true;
    return add(kernels, owner, &record, error);
}

Status torch_kernels_add(TorchKernels *kernels, uint64_t owner, const Event *kernel, Error *error) {
    TorchRecord record = {.traits = owner > 0 ? read_name(kernel->name) : 0,
                          .id = kernel->id,
                          .start = kernel->start,
                          .end = kernel->end};
    return add(kernels, owner, &record, error);
}

static double seconds_of(const TorchRecord *record) {
    return record->end - record->start;
}

static void gather(OperatorKernels *all, TorchRecord record) {
    if (record.is_operator) {
        all->owner = record;
        all->owners++;
        return;
    }
    all->any = record;
    all->kernels++;
    all->traits |= record.traits;
    if (!(record.traits & MULTIPLIES))
        return;
    all->multiplying += seconds_of(&record);
    for (size_t i = 0; i < MOST_PRODUCTS; i++)
        if (seconds_of(&record) > seconds_of(&all->longest[i])) {
            TorchRecord shorter = all->longest[i];
            all->longest[i] = record;
            record = shorter;
        }
}

/* Narrow types are widened for the vector units. A product in them is for tensor cores, unless its
 * kernel says otherwise; one in a wider type may be either. COUNTED_COUNT if nothing tells. */
static Counted flops_kind(const OperatorWork *work, unsigned traits) {
    static const Counted tensor[] = {[ELEMENT_WHOLE] = COUNTED_COUNT,
                                     [ELEMENT_F16] = COUNTED_TENSOR_F16,
                                     [ELEMENT_BF16] = COUNTED_TENSOR_BF16,
                                     [ELEMENT_F32] = COUNTED_TENSOR_TF32,
                                     [ELEMENT_F64] = COUNTED_TENSOR_F64};
    if (work->products == 0 || traits & ON_VECTOR_UNITS)
        return work->type == ELEMENT_F64 ? COUNTED_F64 : COUNTED_F32;
    return traits & ON_TENSOR_CORES || (traits & MULTIPLIES && work->type < ELEMENT_F32)
               ? tensor[work->type]
               : COUNTED_COUNT;
}

static Status give(Spool *spool, const TorchRecord *owner, const TorchRecord *kernel,
                   Error *error) {
    CountedWork counted = counted_start(COUNTED_BY_FILE);
    Counted kind = flops_kind(&owner->work, kernel->traits);
    if (kind == COUNTED_COUNT) /* its bytes alone would put it under the wrong roof */
        return STATUS_OK;
    counted.values[COUNTED_BYTES] = owner->work.bytes;
    counted.values[COUNTED_STORED_BYTES] = owner->work.stored;
    if (owner->work.products == 0)
        counted.values[COUNTED_USED_BYTES] = owner->work.bytes;
    counted.values[kind] = owner->work.flops;
    return spool_add_counts(spool, kernel->id, owner->start, owner->end, &counted, error);
}

static Status attribute(Spool *spool, const OperatorKernels *all, Error *error) {
    const OperatorWork *work = &all->owner.work;
    if (all->owners != 1 || all->traits & TRANSFORMS ||
        (work->assumes_dense && !(all->traits & DENSE)))
        return STATUS_OK;
    if (all->kernels == 1 && work->products <= 1)
        return give(spool, &all->owner, &all->any, error);
    double others = all->multiplying, shortest = 0;
    for (int i = 0; i < work->products; i++)
        others -= shortest = seconds_of(&all->longest[i]);
    for (int i = 0; i < work->products && shortest > 0 && others <= MOST_SHARED * shortest; i++)
        TRY(give(spool, &all->owner, &all->longest[i], error));
    return STATUS_OK;
}

static Status attribute_all(Spool *spool, sqlite3_stmt *rows, Error *error) {
    OperatorKernels all = {0};
    int64_t owner = 0;
    int code = SQLITE_OK;
    while ((code = sqlite3_step(rows)) == SQLITE_ROW) {
        if (sqlite3_column_int64(rows, 0) != owner) {
            TRY(attribute(spool, &all, error));
            all = (OperatorKernels){0};
            owner = sqlite3_column_int64(rows, 0);
        }
        TorchRecord record;
        memcpy(&record, sqlite3_column_blob(rows, 1), sizeof record);
        gather(&all, record);
    }
    TRY(spool_check(spool, code, error));
    return attribute(spool, &all, error);
}

Status torch_kernels_count(TorchKernels *kernels, Error *error) {
    if (!kernels->has_operators)
        return STATUS_OK;
    sqlite3_stmt *rows = NULL;
    TRY(spool_prepare(kernels->spool, "SELECT * FROM records ORDER BY key", &rows, error));
    Status status = attribute_all(kernels->spool, rows, error);
    sqlite3_finalize(rows);
    return status;
}

void torch_kernels_free(TorchKernels *kernels) {
    sqlite3_finalize(kernels->insert);
}
