/* A model's formulas worked out at one size: bytes, flops, launches and waits. */
#ifndef PERFMODEL_MODEL_COUNTS_H
#define PERFMODEL_MODEL_COUNTS_H

#include "model/profile.h"
#include "model/settings.h"

typedef struct {
    double clauses[CLAUSE_COUNT]; /* for one of its `times`, with the defaults filled in */
    double traffic;               /* bytes read and written by one of them */
    double passes;                /* of its loop, each with all its `times`; 1 outside any */
    double host, distance;        /* as in a Step; 0 if it has none */
    ArraySet reads, writes;       /* without the empty arrays; none if `times` is 0 */
} StepCounts;

/* All for one operation, which for a job is one pass through its stages. */
typedef struct {
    double bytes; /* that kernels read and write, or that the operation's transfers move */
    double flops, launches;
    double syncs;     /* waits and read-backs, the share of a periodic wait included */
    double footprint; /* bytes of all arrays; a job's own, and its largest stage's */
    double result_bytes;
    double host, turns, setup; /* as in the Model */
    Precision precision;
    bool ends_waiting; /* the steps leave nothing to wait for */
    double variables[MODEL_MAX_VARIABLES];
    double arrays[MODEL_MAX_ARRAYS];
    StepCounts steps[MODEL_MAX_STEPS];
} Counts;

/* `profile` gives the facts that some counts depend on, such as an FFT's passes; it may be NULL.
 * Fails if a requirement is not met, or a count is negative or not finite. */
Status counts_evaluate(const Model *model, const Settings *settings, const Profile *profile,
                       double n, Counts *counts, Error *error);
/* Works out one of the model's formulas as a count. An absent one leaves *count as it is. */
Status counts_formula(const Model *model, const Expr *expr, const Counts *counts, double *count,
                      Error *error);
/* The bytes in a set of arrays. */
double counts_array_bytes(const Counts *counts, ArraySet arrays);
/* The value of a parameter, or `otherwise` if the model has none of that name. */
double counts_parameter(const Counts *counts, const Model *model, const char *name,
                        double otherwise);

#endif
