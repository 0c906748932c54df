/* The Krylov methods, their preconditioners, and what a model needs to know of one that is set up.
 */
#ifndef PERFMODEL_MODEL_PRECONDITIONER_H
#define PERFMODEL_MODEL_PRECONDITIONER_H

#include <stddef.h>

typedef enum { METHOD_CG, METHOD_BICGSTAB, METHOD_GMRES } Method;

typedef enum { PRECOND_NONE, PRECOND_JACOBI, PRECOND_ILU0, PRECOND_AMG, PRECOND_COUNT } Precond;

/* As --precond takes them. */
extern const char *const precond_names[PRECOND_COUNT];

/* Coarsening ends at so few rows that one product with their inverse costs less than a level. */
enum { MULTIGRID_MAX_LEVELS = 25, MULTIGRID_COARSEST_ROWS = 64 };
/* It can stall above that. A coarsest level of more rows than this is only smoothed. */
enum { MULTIGRID_DENSE_ROWS = 256 };
/* A level of a triangular solve with more rows is a launch of its own. */
enum { TRIANGULAR_NARROW_ROWS = 1024 };

typedef struct {
    double rows, entries;
    double interpolation_entries; /* from the next level to this one; 0 on the coarsest */
} MultigridCounts;

typedef struct {
    Precond kind;
    double lower_levels, upper_levels; /* of ILU's triangular solves: rows that follow each other */
    /* Of both solves together: the levels that are not narrow, their rows, and the runs of narrow
     * ones. They hold only for the size at which they were counted; all 0 if they were not. */
    double wide_levels, wide_rows, narrow_runs;
    double level_row; /* the longest row of a level, in the mean; 0 if that was not counted */
    double uneven;    /* the share of the factors' rows that differ in length from the one before */
    size_t level_count; /* of the multigrid hierarchy, from the matrix itself down */
    MultigridCounts levels[MULTIGRID_MAX_LEVELS];
} PrecondShape;

/* From this level down, one group does the cycle in one launch. That is always so of the coarsest,
 * and otherwise never of the matrix itself. */
size_t multigrid_first_small(const PrecondShape *shape);

#endif
