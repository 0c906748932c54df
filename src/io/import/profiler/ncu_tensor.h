/* Nsight Compute's counts of tensor operations. A chip has a metric for a type, or one for each of
 * its instructions, results and sparsities, or both; so they overlap. */
#ifndef PERFMODEL_IO_IMPORT_PROFILER_NCU_TENSOR_H
#define PERFMODEL_IO_IMPORT_PROFILER_NCU_TENSOR_H

#include <stdbool.h>
#include <stddef.h>

enum { TENSOR_MOST_METRICS = 192, TENSOR_TRAITS = 4 };

typedef struct {
    char traits[TENSOR_TRAITS][24]; /* instruction, type, result, sparsity; "" stands for any */
    enum { TENSOR_IN_ALL, TENSOR_IN_A_SECOND, TENSOR_IN_A_CYCLE, TENSOR_FORMS } form;
    double value;
} TensorMetric;

/* Those of one launch. Starts as {0}. */
typedef struct {
    TensorMetric items[TENSOR_MOST_METRICS];
    size_t count;
} TensorMetrics;

/* Whether a metric is such a count, or its rate. */
bool ncu_tensor_is(const char *name);
/* The metric's name for a row of the details page, which may have labels in its place. */
void ncu_tensor_name(const char *item, const char *label, char *name, size_t size);
/* Passes over any other metric, and NaN. */
void ncu_tensor_add(TensorMetrics *metrics, const char *name, double value);
/* Sets those of a CountedWork's `counts` that were measured. `clock` is in Hz. Returns the
 * operations of all types, also of those that have no Counted; NaN if none was measured. */
double ncu_tensor_count(const TensorMetrics *metrics, double clock, double seconds, double *counts);

#endif
