/* The routines of NVIDIA's libraries that a model can call, and what a probe found them to cost. */
#ifndef PERFMODEL_MODEL_ROUTINE_H
#define PERFMODEL_MODEL_ROUTINE_H

#include "base/units.h"
#include "model/precision.h"

typedef enum {
    ROUTINE_COPY,
    ROUTINE_SCAL,
    ROUTINE_AXPY,
    ROUTINE_DOT,
    ROUTINE_NRM2,
    ROUTINE_GEMV,
    ROUTINE_GEMM,
    ROUTINE_SPMV,
    ROUTINE_FFT,
    ROUTINE_COUNT
} Routine;

extern const char *const routine_names[ROUTINE_COUNT];

/* Launch costs move by a fifth on the quietest machine. A larger spread than this is noise. */
#define NOISY_COST_SPREAD 0.4

enum { COST_MOST_BETWEEN = 11 };

/* Three times at the least size, and an efficiency at each of two others. A routine whose speed
 * jumps about with the size has more of those. */
typedef enum {
    COST_WAITED,  /* a call and a wait */
    COST_QUEUED,  /* a call among many */
    COST_FLOOR,   /* the device's part */
    COST_CACHED,  /* a tuned kernel's work over the routine's, with the data in cache */
    COST_LARGE,   /* the same from memory */
    COST_BETWEEN, /* the same at further sizes, in ascending order, which may be absent */
    COST_COUNT = COST_BETWEEN + COST_MOST_BETWEEN
} CostKind;

typedef struct {
    double value;  /* 0 if it is not known */
    double spread; /* as in a Figure */
    double work;   /* seconds that a tuned kernel would work for at the probed size */
} RoutineCost;

/* A row of a profile, as "axpy_f64_waited". There are COST_ROW_COUNT, numbered from 0. */
typedef struct {
    Routine routine;
    Precision precision;
    CostKind kind;
    Unit unit;
    const char *meaning;
    char name[32];
} CostRow;

enum { COST_ROW_COUNT = ROUTINE_COUNT * PRECISION_COUNT * COST_COUNT };

CostRow cost_row(size_t index);

#endif
