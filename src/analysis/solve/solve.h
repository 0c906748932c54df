/* What solving a system of one size takes, whatever the device. */
#ifndef PERFMODEL_ANALYSIS_SOLVE_SOLVE_H
#define PERFMODEL_ANALYSIS_SOLVE_SOLVE_H

#include "model/preconditioner.h"
#include "model/prediction.h"

typedef enum {
    SOLVE_CONVERGED,
    SOLVE_BREAKDOWN,
    SOLVE_ZERO_PIVOT,
    SOLVE_STAGNATION,  /* the residual stopped falling above the tolerance, or it diverged */
    SOLVE_UNSUITED,    /* the matrix does not suit the method, as an unsymmetric one does not CG */
    SOLVE_UNFINISHED,  /* the trials do not tell, as when their time ran out */
    SOLVE_UNAVAILABLE, /* a library is missing */
    SOLVE_OUTCOME_COUNT
} SolveOutcome;

/* Whether it leaves open if the solve would converge. */
static inline bool solve_is_undecided(SolveOutcome outcome) {
    return outcome == SOLVE_UNFINISHED || outcome == SOLVE_UNAVAILABLE;
}

/* As files and fields have them. */
extern const char *const solve_outcome_names[SOLVE_OUTCOME_COUNT];

enum { SOLVE_WHY_SIZE = 160 };

/* With its 90% interval. */
typedef struct {
    double value, low, high;
} IterationCount;

/* Unless it converged, only n, the kind of preconditioner and `why` mean anything. */
typedef struct {
    SolveOutcome outcome;
    char why[SOLVE_WHY_SIZE]; /* a clause: "row 12 has a zero pivot" */
    bool solved;              /* at this very size; otherwise it is extended from others */
    double n, nnz, longest_row, scatter;
    double span;      /* of a trial: the steps across its matrix's graph */
    double dominance; /* of a trial: matrix_dominance */
    IterationCount iterations;
    double rounding_floor; /* the relative residual that rounding the solution alone leaves */
    PrecondShape shape;
    Duration host_setup; /* building the preconditioner, on this machine's processor */
    Duration gpu_layout; /* putting ILU's factors in a GPU's order, on the same */
} SolveWork;

#endif
