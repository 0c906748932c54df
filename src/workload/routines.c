#include "workload/routines.h"

#include "device/cuda/cuda.h"

#include <cublas_v2.h>
#include <cusparse.h>
#include <stdlib.h>

// clang-format off
#define CUBLAS_CALLS(X) \
    X(cublasCreate) X(cublasDestroy) X(cublasSetStream) X(cublasGetStatusString) \
    X(cublasScopy_64) X(cublasDcopy_64) X(cublasSscal_64) X(cublasDscal_64) X(cublasSaxpy_64) \
    X(cublasDaxpy_64) X(cublasSdot_64) X(cublasDdot_64) X(cublasSnrm2_64) X(cublasDnrm2_64) \
    X(cublasSgemv_64) X(cublasDgemv_64) X(cublasGemmEx_64)
#define CUSPARSE_CALLS(X) \
    X(cusparseCreate) X(cusparseDestroy) X(cusparseSetStream) X(cusparseGetErrorString) \
    X(cusparseCreateCsr) X(cusparseDestroySpMat) X(cusparseCreateDnVec) X(cusparseDestroyDnVec) \
    X(cusparseDnVecSetValues) X(cusparseSpMV_bufferSize) X(cusparseSpMV) X(cusparseGetProperty) \
    X(cusparseSpMatSetAttribute) X(cusparseSpSV_createDescr) X(cusparseSpSV_destroyDescr) \
    X(cusparseSpSV_bufferSize) X(cusparseSpSV_analysis) X(cusparseSpSV_solve)
// clang-format on

typedef struct {
    CUBLAS_CALLS(LIBRARY_POINTER)
} Cublas;

typedef struct {
    CUSPARSE_CALLS(LIBRARY_POINTER)
} Cusparse;

typedef struct {
    cusparseSpMatDescr_t matrix;
    cusparseSpSVDescr_t analysis;
} Triangle;

struct Routines {
    Device *device;
    Precision precision;
    Cublas blas;
    Cusparse sparse;
    cublasHandle_t blas_handle;
    cusparseHandle_t sparse_handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x, y;
    Buffer workspace;
    Triangle lower, upper;
    Buffer halfway; /* between their solves */
};

static const cudaDataType data_types[PRECISION_COUNT] = {CUDA_R_64F, CUDA_R_32F, CUDA_R_32F,
                                                         CUDA_R_16F, CUDA_R_16BF};

/* A scalar as the libraries take it: a double in double precision, and otherwise a float. */
typedef union {
    double wide;
    float narrow;
} Scalar;

static Scalar scalar_of(const Routines *routines, double value) {
    return routines->precision == PRECISION_F64 ? (Scalar){.wide = value}
                                                : (Scalar){.narrow = (float)value};
}

static Status load_blas(const CudaDriver *driver, Cublas *blas, Error *error) {
    static const char *const names[] = {CUBLAS_CALLS(LIBRARY_NAME) NULL};
    return toolkit_load(&(ToolkitSearch){.library = TOOLKIT_CUBLAS,
                                         .newest = cuda_newest_release(driver),
                                         .names = names,
                                         .table = blas},
                        error);
}

/* The file is libcusparse.so.12 in both CUDA 12 and 13, which starts at cuSPARSE 12.6. */
static Status vet_sparse(const ToolkitSearch *search, Error *error) {
    const Cusparse *sparse = search->table;
    int minor = 0;
    sparse->cusparseGetProperty(MINOR_VERSION, &minor);
    return search->newest < 13 && minor >= 6 ? FAIL(error, STATUS_NO_DEVICE, "it is of CUDA 13")
                                             : STATUS_OK;
}

static Status load_sparse(const CudaDriver *driver, Cusparse *sparse, Error *error) {
    static const char *const names[] = {CUSPARSE_CALLS(LIBRARY_NAME) NULL};
    return toolkit_load(&(ToolkitSearch){.library = TOOLKIT_CUSPARSE,
                                         .newest = cuda_newest_release(driver),
                                         .names = names,
                                         .table = sparse,
                                         .vet = vet_sparse},
                        error);
}

static Status check_blas(const Routines *routines, cublasStatus_t code, const char *what,
                         Error *error) {
    bool lacks = code == CUBLAS_STATUS_NOT_SUPPORTED || code == CUBLAS_STATUS_ARCH_MISMATCH;
    return code == CUBLAS_STATUS_SUCCESS
               ? STATUS_OK
               : FAIL(error, lacks ? STATUS_BAD_INPUT : STATUS_FAILED,
                      "cuBLAS cannot run %s in %s: %s (its error %d)", what,
                      precision_info[routines->precision].name,
                      routines->blas.cublasGetStatusString(code), (int)code);
}

static Status check_sparse(const Routines *routines, cusparseStatus_t code, const char *what,
                           Error *error) {
    return code == CUSPARSE_STATUS_SUCCESS
               ? STATUS_OK
               : FAIL(error, STATUS_FAILED, "cuSPARSE cannot %s: %s (its error %d)", what,
                      routines->sparse.cusparseGetErrorString(code), (int)code);
}

#define SPARSE(routines, call, error)                                                              \
    check_sparse(routines, (routines)->sparse.call, "multiply", error)
#define SOLVING(routines, call, error)                                                             \
    check_sparse(routines, (routines)->sparse.call, "solve with ILU's factors", error)

Status routines_check_dense(Error *error) {
    CudaDriver driver;
    Cublas blas;
    TRY(cuda_driver_load(&driver, error));
    return load_blas(&driver, &blas, error);
}

Status routines_check(Error *error) {
    CudaDriver driver;
    Cusparse sparse;
    TRY(routines_check_dense(error));
    TRY(cuda_driver_load(&driver, error));
    return load_sparse(&driver, &sparse, error);
}

Status routines_open(Device *device, Precision precision, Routines **routines, Error *error) {
    const CudaState *state = device->state;
    Routines *made = *routines = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->device = device;
    made->precision = precision;
    TRY(load_blas(&state->driver, &made->blas, error));
    TRY(check_blas(made, made->blas.cublasCreate(&made->blas_handle), "at all", error));
    return check_blas(made, made->blas.cublasSetStream(made->blas_handle, state->stream), "at all",
                      error);
}

static void close_triangle(const Routines *routines, const Triangle *triangle) {
    if (triangle->analysis)
        routines->sparse.cusparseSpSV_destroyDescr(triangle->analysis);
    if (triangle->matrix)
        routines->sparse.cusparseDestroySpMat(triangle->matrix);
}

void routines_close(Routines *routines) {
    if (!routines)
        return;
    close_triangle(routines, &routines->lower);
    close_triangle(routines, &routines->upper);
    if (routines->x)
        routines->sparse.cusparseDestroyDnVec(routines->x);
    if (routines->y)
        routines->sparse.cusparseDestroyDnVec(routines->y);
    if (routines->matrix)
        routines->sparse.cusparseDestroySpMat(routines->matrix);
    if (routines->sparse_handle)
        routines->sparse.cusparseDestroy(routines->sparse_handle);
    if (routines->blas_handle)
        routines->blas.cublasDestroy(routines->blas_handle);
    free(routines);
}

static Status describe(const Routines *routines, RoutineMatrix uploaded,
                       cusparseSpMatDescr_t *described, Error *error) {
    const Matrix *matrix = uploaded.matrix;
    char *memory = cuda_memory(uploaded.buffer);
    return SPARSE(routines,
                  cusparseCreateCsr(described, (int64_t)matrix->rows, (int64_t)matrix->columns,
                                    (int64_t)matrix->entries, memory + uploaded.starts_at,
                                    memory + uploaded.columns_at, memory, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                    data_types[routines->precision]),
                  error);
}

Status routines_load_matrix(Routines *routines, Scope *scope, RoutineMatrix matrix, Error *error) {
    const CudaState *state = routines->device->state;
    const int64_t rows = (int64_t)matrix.matrix->rows, width = (int64_t)matrix.matrix->columns;
    cudaDataType type = data_types[routines->precision];
    /* The vectors are given their own memory at each call. */
    void *anywhere = cuda_memory(matrix.buffer);
    size_t work_bytes = 0;
    TRY(load_sparse(&state->driver, &routines->sparse, error));
    TRY(SPARSE(routines, cusparseCreate(&routines->sparse_handle), error));
    TRY(SPARSE(routines, cusparseSetStream(routines->sparse_handle, state->stream), error));
    TRY(SPARSE(routines, cusparseCreateDnVec(&routines->x, width, anywhere, type), error));
    TRY(SPARSE(routines, cusparseCreateDnVec(&routines->y, rows, anywhere, type), error));
    TRY(describe(routines, matrix, &routines->matrix, error));
    Scalar one = scalar_of(routines, 1), zero = scalar_of(routines, 0);
    TRY(SPARSE(routines,
               cusparseSpMV_bufferSize(routines->sparse_handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                       &one, routines->matrix, routines->x, &zero, routines->y,
                                       data_types[routines->precision], CUSPARSE_SPMV_ALG_DEFAULT,
                                       &work_bytes),
               error));
    return buffer_create(scope, work_bytes, &routines->workspace, error);
}

static Status point_at(const Routines *routines, const Buffer *x, const Buffer *y, Error *error) {
    TRY(SPARSE(routines, cusparseDnVecSetValues(routines->x, cuda_memory(x)), error));
    return SPARSE(routines, cusparseDnVecSetValues(routines->y, cuda_memory(y)), error);
}

/* What cuSPARSE's three calls for a triangular solve start with. */
#define TRIANGLE(routines, triangle, one)                                                          \
    (routines)->sparse_handle, CUSPARSE_OPERATION_NON_TRANSPOSE, one, (triangle)->matrix,          \
        (routines)->x, (routines)->y, data_types[(routines)->precision],                           \
        CUSPARSE_SPSV_ALG_DEFAULT, (triangle)->analysis

static Status analyse(const Routines *routines, Scope *scope, RoutineMatrix factors,
                      cusparseFillMode_t part, Triangle *triangle, Error *error) {
    cusparseDiagType_t diagonal =
        part == CUSPARSE_FILL_MODE_LOWER ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
    Scalar one = scalar_of(routines, 1);
    size_t bytes = 0;
    Buffer workspace;
    TRY(describe(routines, factors, &triangle->matrix, error));
    TRY(SOLVING(
        routines,
        cusparseSpMatSetAttribute(triangle->matrix, CUSPARSE_SPMAT_FILL_MODE, &part, sizeof part),
        error));
    TRY(SOLVING(routines,
                cusparseSpMatSetAttribute(triangle->matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                          sizeof diagonal),
                error));
    TRY(SOLVING(routines, cusparseSpSV_createDescr(&triangle->analysis), error));
    TRY(SOLVING(routines, cusparseSpSV_bufferSize(TRIANGLE(routines, triangle, &one), &bytes),
                error));
    TRY(buffer_create(scope, bytes, &workspace, error));
    return SOLVING(
        routines,
        cusparseSpSV_analysis(TRIANGLE(routines, triangle, &one), cuda_memory(&workspace)), error);
}

Status routines_load_factors(Routines *routines, Scope *scope, RoutineMatrix factors,
                             Error *error) {
    TRY(buffer_create(scope, factors.matrix->rows * precision_info[routines->precision].bytes,
                      &routines->halfway, error));
    TRY(point_at(routines, &routines->halfway, &routines->halfway, error));
    TRY(analyse(routines, scope, factors, CUSPARSE_FILL_MODE_LOWER, &routines->lower, error));
    return analyse(routines, scope, factors, CUSPARSE_FILL_MODE_UPPER, &routines->upper, error);
}

static Status solve_triangle(Routines *routines, const Triangle *triangle, const Buffer *x,
                             const Buffer *y, Error *error) {
    Scalar one = scalar_of(routines, 1);
    routines->device->launches++;
    TRY(point_at(routines, x, y, error));
    return SOLVING(routines, cusparseSpSV_solve(TRIANGLE(routines, triangle, &one)), error);
}

Status routines_solve_factors(Routines *routines, const Buffer *r, const Buffer *z, Error *error) {
    TRY(solve_triangle(routines, &routines->lower, r, &routines->halfway, error));
    return solve_triangle(routines, &routines->upper, &routines->halfway, z, error);
}

static Status call_sparse(const Routines *routines, const RoutineCall *call, Error *error) {
    Scalar one = scalar_of(routines, 1), zero = scalar_of(routines, 0);
    TRY(point_at(routines, call->x, call->y, error));
    return SPARSE(routines,
                  cusparseSpMV(routines->sparse_handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                               routines->matrix, routines->x, &zero, routines->y,
                               data_types[routines->precision], CUSPARSE_SPMV_ALG_DEFAULT,
                               cuda_memory(&routines->workspace)),
                  error);
}

/* Calls the single or the double form. Scalars are passed through `void *`, to suit both. */
#define EITHER(name, ...)                                                                          \
    (routines->precision == PRECISION_F64                                                          \
         ? routines->blas.cublasD##name##_64(routines->blas_handle, __VA_ARGS__)                   \
         : routines->blas.cublasS##name##_64(routines->blas_handle, __VA_ARGS__))

static cublasStatus_t call_blas(const Routines *routines, const RoutineCall *call, void *result) {
    const Scalar scalars[] = {scalar_of(routines, call->alpha), scalar_of(routines, 1),
                              scalar_of(routines, 0)};
    const void *alpha = &scalars[0], *one = &scalars[1], *zero = &scalars[2];
    void *a = call->a ? cuda_memory(call->a) : NULL, *x = call->x ? cuda_memory(call->x) : NULL,
         *y = call->y ? cuda_memory(call->y) : NULL;
    const int64_t n = (int64_t)call->n, m = (int64_t)call->m, k = (int64_t)call->k;
    cudaDataType type = data_types[routines->precision];
    switch (call->routine) {
    case ROUTINE_COPY:
        return EITHER(copy, n, x, 1, y, 1);
    case ROUTINE_SCAL:
        return EITHER(scal, n, alpha, y, 1);
    case ROUTINE_AXPY:
        return EITHER(axpy, n, alpha, x, 1, y, 1);
    case ROUTINE_DOT:
        return EITHER(dot, n, x, 1, y, 1, result);
    case ROUTINE_NRM2:
        return EITHER(nrm2, n, x, 1, result);
    case ROUTINE_GEMV:
        return EITHER(gemv, CUBLAS_OP_T, n, n, one, a, k, x, 1, zero, y, 1);
    default:
        /* cuBLAS goes by columns, so it is given the transposes in the other order. */
        return routines->blas.cublasGemmEx_64(
            routines->blas_handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, one, x, type, n, a, type, k,
            zero, y, type, n,
            routines->precision == PRECISION_F64    ? CUBLAS_COMPUTE_64F
            : routines->precision == PRECISION_TF32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                    : CUBLAS_COMPUTE_32F,
            CUBLAS_GEMM_DEFAULT);
    }
}

Status routines_call(Routines *routines, const RoutineCall *call, Error *error) {
    Scalar result = scalar_of(routines, 0);
    routines->device->launches++;
    if (call->routine == ROUTINE_SPMV)
        return call_sparse(routines, call, error);
    TRY(check_blas(routines, call_blas(routines, call, &result), routine_names[call->routine],
                   error));
    if (call->result) {
        routines->device->syncs++;
        *call->result = routines->precision == PRECISION_F64 ? result.wide : result.narrow;
    }
    return STATUS_OK;
}
