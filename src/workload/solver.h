/* What the solvers share. Each solves A x = b from x = 0, with b as `solver_rhs` gives it. */
#ifndef PERFMODEL_WORKLOAD_SOLVER_H
#define PERFMODEL_WORKLOAD_SOLVER_H

#include "workload/device_precond.h"

/* A solver's state starts with this. The solution is the workload's `output`. */
typedef struct {
    DeviceMatrix matrix;
    DevicePrecond precond; /* of a solver that is not fused */
    PrecondCall calls[2];
    const double *rhs;    /* on the host, if it replaces `solver_rhs`; borrowed */
    double rhs_squared;   /* b.b */
    double rhs_weighted;  /* b.Db, with D Jacobi's preconditioner or none */
    size_t checked_steps; /* after which x is the workload's `expected` */
    double upload;        /* seconds to lay out and upload the matrix and the preconditioner */
    double residual;      /* the method's own, relative to b, as of the last wait */
    bool stuck;           /* a divisor has been zero */
} Solver;

/* Refuses a matrix that the method cannot take, uploads it and its preconditioner, and works out
 * the reference. Jacobi's inverse diagonal goes to `diagonal`, from its real number `first` on. */
Status solver_prepare(Workload *workload, const Matrix *matrix, Method method, bool fused,
                      const Buffer *diagonal, size_t first, Error *error);
/* The same for a rank of a team, whose rows are uploaded already. The first rank solves the whole
 * system, and deals out its parts: of b to `rhs`, and of the reference. */
Status solver_prepare_share(Workload *workload, Method method, const Buffer *rhs,
                            const Buffer *diagonal, Error *error);
/* From the next reset on, it solves for this right-hand side. Its task has a preconditioner. */
void solver_replace_rhs(Workload *workload, const double *rhs);
/* For a reset: writes that one, if there is any, over a vector that holds `solver_rhs`. */
Status solver_write_rhs(const Workload *workload, const Buffer *buffer, size_t first, Error *error);
/* Sets the workload's progress from r.r, and from whether a divisor has been zero. */
void solver_judge(Workload *workload, double squared_residual, bool stuck);
Status solver_check(Workload *workload, Error *error);
void solver_release(Workload *workload);

/* GMRES is checked over cycles of this length. */
enum { SOLVER_CHECKED_RESTART = 2 };

#endif
