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
    X(cusparseDnVecSetValues) X(cusparseSpMV_bufferSize) X(cusparseSpMV) X(cusparseGetProperty)
// clang-format on

typedef struct {
    CUBLAS_CALLS(LIBRARY_POINTER)
} Cublas;

typedef struct {
    CUSPARSE_CALLS(LIBRARY_POINTER)
} Cusparse;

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

static Status check_sparse(const Routines *routines, cusparseStatus_t code, Error *error) {
    return code == CUSPARSE_STATUS_SUCCESS
               ? STATUS_OK
               : FAIL(error, STATUS_FAILED, "cuSPARSE cannot multiply: %s (its error %d)",
                      routines->sparse.cusparseGetErrorString(code), (int)code);
}

#define SPARSE(routines, call, error) check_sparse(routines, (routines)->sparse.call, error)

Status routines_check(Error *error) {
    CudaDriver driver;
    Cublas blas;
    Cusparse sparse;
    TRY(cuda_driver_load(&driver, error));
    TRY(load_blas(&driver, &blas, error));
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

void routines_close(Routines *routines) {
    if (!routines)
        return;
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

/* The vectors are given their memory at each call. */
static Status describe_matrix(Routines *routines, const Matrix *matrix, char *values, char *columns,
                              char *starts, Error *error) {
    const CudaState *state = routines->device->state;
    const int64_t rows = (int64_t)matrix->rows, width = (int64_t)matrix->columns;
    cudaDataType type = data_types[routines->precision];
    TRY(load_sparse(&state->driver, &routines->sparse, error));
    TRY(SPARSE(routines, cusparseCreate(&routines->sparse_handle), error));
    TRY(SPARSE(routines, cusparseSetStream(routines->sparse_handle, state->stream), error));
    TRY(SPARSE(routines, cusparseCreateDnVec(&routines->x, width, values, type), error));
    TRY(SPARSE(routines, cusparseCreateDnVec(&routines->y, rows, values, type), error));
    return SPARSE(routines,
                  cusparseCreateCsr(&routines->matrix, rows, width, (int64_t)matrix->entries,
                                    starts, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_BASE_ZERO, type),
                  error);
}

Status routines_load_matrix(Routines *routines, Scope *scope, const Matrix *matrix, Buffer *buffer,
                            Error *error) {
    const size_t index = sizeof(uint32_t), real = precision_info[routines->precision].bytes;
    size_t columns_at = buffer_padded(matrix->entries * real),
           starts_at = columns_at + buffer_padded(matrix->entries * index), work_bytes = 0;
    TRY(buffer_create(scope, starts_at + (matrix->rows + 1) * index, buffer, error));
    TRY(buffer_write_reals(buffer, real, 0, matrix->entries, matrix->value, error));
    TRY(buffer_write(buffer, columns_at, matrix->entries * index, matrix->column, error));
    TRY(buffer_write(buffer, starts_at, (matrix->rows + 1) * index, matrix->starts, error));
    char *memory = cuda_memory(buffer);
    TRY(describe_matrix(routines, matrix, memory, memory + columns_at, memory + starts_at, error));
    Scalar one = scalar_of(routines, 1), zero = scalar_of(routines, 0);
    TRY(SPARSE(routines,
               cusparseSpMV_bufferSize(routines->sparse_handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                       &one, routines->matrix, routines->x, &zero, routines->y,
                                       data_types[routines->precision], CUSPARSE_SPMV_ALG_DEFAULT,
                                       &work_bytes),
               error));
    return buffer_create(scope, work_bytes, &routines->workspace, error);
}

static Status call_sparse(const Routines *routines, const RoutineCall *call, Error *error) {
    Scalar one = scalar_of(routines, 1), zero = scalar_of(routines, 0);
    TRY(SPARSE(routines, cusparseDnVecSetValues(routines->x, cuda_memory(call->x)), error));
    TRY(SPARSE(routines, cusparseDnVecSetValues(routines->y, cuda_memory(call->y)), error));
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
