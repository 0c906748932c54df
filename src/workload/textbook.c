/* cg and bicgstab as the textbook has them: a kernel per operation, a read-back per reduction.
 * With library=vendor the operations are calls, as most people write them. In a team, a
 * product follows an exchange of halos, and a reduction ends in a sum over the ranks. */
#include "workload/halo.h"
#include "workload/solver.h"

/* In conjugate gradients V holds q. Without a preconditioner, Y is P, and Z is S or R. */
typedef enum { X, R, P, V, D, Z, SHADOW, S, T, Y, VECTOR_COUNT } Vector;

typedef struct {
    Solver solver;
    Buffer vectors[VECTOR_COUNT], sums;
    Kernel fills[VECTOR_COUNT];
    Kernel rho_dot, update_p, multiply_p, alpha_dot, update_s, multiply_s, omega_dot, omega_norm,
        update_x, update_r, residual_norm;
    double rho, previous_rho, alpha, omega;
    bool stuck;
    Halo halo;
    Operand operand_p, operand_s;
} TextbookState;

static Method method_of(const Workload *workload) {
    return workload->type == &workload_cg ? METHOD_CG : METHOD_BICGSTAB;
}

static bool is_preconditioned(const Workload *workload) {
    return task_precond(&workload->task) != PRECOND_NONE;
}

/* Those that the matrix multiplies have room for other ranks' elements. */
static size_t length_of(const Workload *workload, Vector vector) {
    const Halo *halo = &((const TextbookState *)workload->state)->halo;
    bool scaled = is_preconditioned(workload) && method_of(workload) == METHOD_BICGSTAB;
    bool multiplied = scaled ? vector == Y || vector == Z : vector == P || vector == S;
    return multiplied && halo->ghosts > 0 ? halo->ghosts_at + halo->ghosts : workload->task.n;
}

static Status create_vectors(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    Buffer *vectors = state->vectors;
    bool cg = method_of(workload) == METHOD_CG;
    for (Vector vector = 0; vector < (cg ? SHADOW : VECTOR_COUNT); vector++) {
        if (vector == D ? !workload->task.jacobi
                        : !is_preconditioned(workload) && (vector == Y || vector == Z))
            continue;
        TRY(workload_vector(workload, length_of(workload, vector),
                            vector == R || vector == SHADOW ? solver_rhs : (FillPattern){0},
                            &vectors[vector], error));
        state->fills[vector] = workload->refill;
    }
    if (!is_preconditioned(workload)) {
        vectors[Y] = vectors[P];
        vectors[Z] = vectors[cg ? R : S];
    }
    workload->output = (Region){vectors[X], 0, workload->task.n * workload->task.real};
    workload_add_input(workload, &vectors[R], 0, workload->output.bytes);
    return buffer_create(&workload->scope, workload->device->reduce.groups * workload->task.real,
                         &state->sums, error);
}

static Status create_map(Workload *workload, const char *name, const Buffer *const *buffers,
                         Kernel *kernel, Error *error) {
    return workload_vector_kernel(workload, name, buffers, false, kernel, error);
}

static Status create_dot(Workload *workload, Vector a, Vector b, Kernel *kernel, Error *error) {
    const TextbookState *state = workload->state;
    const Buffer *v = state->vectors, *sums = &state->sums;
    return workload_vector_kernel(workload, a == b ? "vector_nrm2" : "vector_dot",
                                  a == b ? BUFFERS(&v[a], sums) : BUFFERS(&v[a], &v[b], sums), true,
                                  kernel, error);
}

/* Z is the preconditioner applied to `source`, and in BiCGStab Y the same of P. */
static Status bind_precond(Workload *workload, Vector source, Error *error) {
    TextbookState *state = workload->state;
    Solver *solver = &state->solver;
    Buffer *v = state->vectors;
    if (!is_preconditioned(workload)) {
        v[Z] = v[source];
        return STATUS_OK;
    }
    if (method_of(workload) == METHOD_BICGSTAB)
        TRY(precond_call_bind(workload, &solver->precond, &v[P], &v[Y], &solver->calls[1], error));
    return precond_call_bind(workload, &solver->precond, &v[source], &v[Z], &solver->calls[0],
                             error);
}

/* `result` is Y or Z. */
static Status precondition(Workload *workload, Vector result, Error *error) {
    return precond_call_apply(workload, &((Solver *)workload->state)->calls[result == Y], error);
}

static Status create_cg(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    const Buffer *v = state->vectors;
    TRY(create_map(workload, "vector_xpay", BUFFERS(&v[Z], &v[P]), &state->update_p, error));
    TRY(device_matrix_product(workload, &state->solver.matrix, &v[P], &v[V], &state->multiply_p,
                              error));
    TRY(create_dot(workload, P, V, &state->alpha_dot, error));
    TRY(create_map(workload, "vector_axpy", BUFFERS(&v[P], &v[X]), &state->update_x, error));
    TRY(create_map(workload, "vector_axpy", BUFFERS(&v[V], &v[R]), &state->update_r, error));
    TRY(bind_precond(workload, R, error));
    return is_preconditioned(workload) ? create_dot(workload, R, Z, &state->rho_dot, error)
                                       : STATUS_OK;
}

static Status create_bicgstab(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    const Buffer *v = state->vectors;
    TRY(create_dot(workload, SHADOW, R, &state->rho_dot, error));
    TRY(create_map(workload, "vector_redirect", BUFFERS(&v[R], &v[V], &v[P]), &state->update_p,
                   error));
    TRY(device_matrix_product(workload, &state->solver.matrix, &v[Y], &v[V], &state->multiply_p,
                              error));
    TRY(create_dot(workload, SHADOW, V, &state->alpha_dot, error));
    TRY(create_map(workload, "vector_triad", BUFFERS(&v[R], &v[V], &v[S]), &state->update_s,
                   error));
    TRY(device_matrix_product(workload, &state->solver.matrix, &v[Z], &v[T], &state->multiply_s,
                              error));
    TRY(create_dot(workload, T, S, &state->omega_dot, error));
    TRY(create_dot(workload, T, T, &state->omega_norm, error));
    TRY(create_map(workload, "vector_advance", BUFFERS(&v[Y], &v[Z], &v[X]), &state->update_x,
                   error));
    TRY(create_map(workload, "vector_triad", BUFFERS(&v[S], &v[T], &v[R]), &state->update_r,
                   error));
    return bind_precond(workload, S, error);
}

static Status create_kernels(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    TRY(create_dot(workload, R, R, &state->residual_norm, error));
    return method_of(workload) == METHOD_CG ? create_cg(workload, error)
                                            : create_bicgstab(workload, error);
}

static Status prepare_for(Workload *workload, const Matrix *matrix, Error *error) {
    TextbookState *state = workload->state;
    TRY(create_vectors(workload, error));
    TRY(solver_prepare(workload, matrix, method_of(workload), false, &state->vectors[D], 0, error));
    return workload->routines ? bind_precond(workload, R, error) : create_kernels(workload, error);
}

/* A fill can draw only the start of b, so each rank keeps its part in SHADOW, and copies that. */
static Status prepare_share(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    Buffer *v = state->vectors;
    bool cg = method_of(workload) == METHOD_CG;
    TRY(halo_create(workload, &state->halo, &state->solver.matrix, error));
    TRY(create_vectors(workload, error));
    if (cg)
        TRY(workload_vector(workload, workload->task.n, (FillPattern){0}, &v[SHADOW], error));
    TRY(solver_prepare_share(workload, method_of(workload), &v[SHADOW], &v[D], error));
    TRY(create_map(workload, "vector_copy", BUFFERS(&v[SHADOW], &v[R]), &state->fills[R], error));
    TRY(halo_bind(workload, &state->halo, &v[cg ? P : Y], &state->operand_p, error));
    if (!cg)
        TRY(halo_bind(workload, &state->halo, &v[Z], &state->operand_s, error));
    return create_kernels(workload, error);
}

static void release(Workload *workload) {
    solver_release(workload);
    halo_free(&((TextbookState *)workload->state)->halo);
}

static Status launch(Kernel *kernel, double alpha, double beta, Error *error) {
    kernel->arguments.alpha = alpha;
    kernel->arguments.beta = beta;
    return kernel_launch(kernel, error);
}

static Status reduce(const Workload *workload, const Kernel *kernel, double *sum, Error *error) {
    TRY(kernel_launch(kernel, error));
    TRY(buffer_sum(&((const TextbookState *)workload->state)->sums, workload->task.real, 0,
                   kernel->shape.groups, sum, error));
    *sum = team_sum(workload->task.team, *sum);
    return STATUS_OK;
}

/* A zero divisor stops the iterate where it is. */
static double ratio(TextbookState *state, double top, double bottom) {
    state->stuck |= bottom == 0;
    return bottom != 0 ? top / bottom : 0;
}

static Status step_cg(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    double curvature = 0, squared = 0;
    if (is_preconditioned(workload)) {
        TRY(precondition(workload, Z, error));
        TRY(reduce(workload, &state->rho_dot, &state->rho, error));
    }
    TRY(launch(&state->update_p, ratio(state, state->rho, state->previous_rho), 0, error));
    TRY(halo_exchange(workload, &state->halo, &state->operand_p, error));
    TRY(kernel_launch(&state->multiply_p, error));
    TRY(reduce(workload, &state->alpha_dot, &curvature, error));
    double alpha = ratio(state, state->rho, curvature > 0 ? curvature : 0);
    TRY(launch(&state->update_x, alpha, 0, error));
    TRY(launch(&state->update_r, -alpha, 0, error));
    state->previous_rho = state->rho;
    TRY(reduce(workload, &state->residual_norm, &squared, error));
    if (!is_preconditioned(workload))
        state->rho = squared;
    solver_judge(workload, squared, state->stuck);
    return STATUS_OK;
}

static Status step_bicgstab(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    double rho = 0, sigma = 0, along = 0, length = 0, squared = 0;
    TRY(reduce(workload, &state->rho_dot, &rho, error));
    double beta = ratio(state, rho * state->alpha, state->previous_rho * state->omega);
    state->previous_rho = rho;
    TRY(launch(&state->update_p, beta, state->omega, error));
    TRY(precondition(workload, Y, error));
    TRY(halo_exchange(workload, &state->halo, &state->operand_p, error));
    TRY(kernel_launch(&state->multiply_p, error));
    TRY(reduce(workload, &state->alpha_dot, &sigma, error));
    state->alpha = ratio(state, rho, sigma);
    TRY(launch(&state->update_s, -state->alpha, 0, error));
    TRY(precondition(workload, Z, error));
    TRY(halo_exchange(workload, &state->halo, &state->operand_s, error));
    TRY(kernel_launch(&state->multiply_s, error));
    TRY(reduce(workload, &state->omega_dot, &along, error));
    TRY(reduce(workload, &state->omega_norm, &length, error));
    state->omega = ratio(state, along, length);
    TRY(launch(&state->update_x, state->alpha, state->omega, error));
    TRY(launch(&state->update_r, -state->omega, 0, error));
    TRY(reduce(workload, &state->residual_norm, &squared, error));
    solver_judge(workload, squared, state->stuck);
    return STATUS_OK;
}

/* y is what the routine writes. */
static Status call(Workload *workload, Routine routine, double alpha, Vector x, Vector y,
                   Error *error) {
    const Buffer *v = ((const TextbookState *)workload->state)->vectors;
    return routines_call(
        workload->routines,
        &(RoutineCall){
            .routine = routine, .n = workload->task.n, .alpha = alpha, .x = &v[x], .y = &v[y]},
        error);
}

static Status call_sum(Workload *workload, Routine routine, Vector x, Vector y, double *sum,
                       Error *error) {
    const Buffer *v = ((const TextbookState *)workload->state)->vectors;
    return routines_call(
        workload->routines,
        &(RoutineCall){
            .routine = routine, .n = workload->task.n, .x = &v[x], .y = &v[y], .result = sum},
        error);
}

static Status vendor_step_cg(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    double curvature = 0, norm = 0;
    if (is_preconditioned(workload)) {
        TRY(precondition(workload, Z, error));
        TRY(call_sum(workload, ROUTINE_DOT, R, Z, &state->rho, error));
    }
    TRY(call(workload, ROUTINE_SCAL, ratio(state, state->rho, state->previous_rho), P, P, error));
    TRY(call(workload, ROUTINE_AXPY, 1, Z, P, error));
    TRY(call(workload, ROUTINE_SPMV, 1, P, V, error));
    TRY(call_sum(workload, ROUTINE_DOT, P, V, &curvature, error));
    double alpha = ratio(state, state->rho, curvature > 0 ? curvature : 0);
    TRY(call(workload, ROUTINE_AXPY, alpha, P, X, error));
    TRY(call(workload, ROUTINE_AXPY, -alpha, V, R, error));
    state->previous_rho = state->rho;
    TRY(call_sum(workload, ROUTINE_NRM2, R, R, &norm, error));
    if (!is_preconditioned(workload))
        state->rho = norm * norm;
    solver_judge(workload, norm * norm, state->stuck);
    return STATUS_OK;
}

/* s overwrites r. */
static Status vendor_step_bicgstab(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    double rho = 0, sigma = 0, along = 0, length = 0, norm = 0;
    TRY(call_sum(workload, ROUTINE_DOT, SHADOW, R, &rho, error));
    double beta = ratio(state, rho * state->alpha, state->previous_rho * state->omega);
    state->previous_rho = rho;
    TRY(call(workload, ROUTINE_AXPY, -state->omega, V, P, error));
    TRY(call(workload, ROUTINE_SCAL, beta, P, P, error));
    TRY(call(workload, ROUTINE_AXPY, 1, R, P, error));
    TRY(precondition(workload, Y, error));
    TRY(call(workload, ROUTINE_SPMV, 1, Y, V, error));
    TRY(call_sum(workload, ROUTINE_DOT, SHADOW, V, &sigma, error));
    state->alpha = ratio(state, rho, sigma);
    TRY(call(workload, ROUTINE_AXPY, -state->alpha, V, R, error));
    TRY(call(workload, ROUTINE_AXPY, state->alpha, Y, X, error));
    TRY(precondition(workload, Z, error));
    TRY(call(workload, ROUTINE_SPMV, 1, Z, T, error));
    TRY(call_sum(workload, ROUTINE_DOT, T, R, &along, error));
    TRY(call_sum(workload, ROUTINE_DOT, T, T, &length, error));
    state->omega = ratio(state, along, length);
    TRY(call(workload, ROUTINE_AXPY, state->omega, Z, X, error));
    TRY(call(workload, ROUTINE_AXPY, -state->omega, T, R, error));
    TRY(call_sum(workload, ROUTINE_NRM2, R, R, &norm, error));
    solver_judge(workload, norm * norm, state->stuck);
    return STATUS_OK;
}

static Status reset(Workload *workload, Error *error) {
    TextbookState *state = workload->state;
    for (Vector vector = X; vector <= V; vector++)
        TRY(kernel_launch(&state->fills[vector], error));
    TRY(solver_write_rhs(workload, &state->vectors[R], 0, error));
    if (method_of(workload) == METHOD_BICGSTAB)
        TRY(solver_write_rhs(workload, &state->vectors[SHADOW], 0, error));
    state->previous_rho = state->alpha = state->omega = 1;
    state->rho = state->solver.rhs_squared;
    state->stuck = false;
    return STATUS_OK;
}

#define TEXTBOOK(title, method_step)                                                               \
    {                                                                                              \
        .name = (title), .state_size = sizeof(TextbookState), .steps_wait = true,                  \
        .prepare_for = prepare_for, .step = (method_step), .vendor_step = vendor_##method_step,    \
        .check = solver_check, .reset = reset, .prepare_share = prepare_share, .release = release  \
    }

const WorkloadType workload_cg = TEXTBOOK("cg", step_cg);
const WorkloadType workload_bicgstab = TEXTBOOK("bicgstab", step_bicgstab);
