#include "analysis/solve/growth.h"

#include "analysis/solve/power_law.h"
#include "analysis/solve/shape.h"
#include "base/stats.h"
#include "base/text.h"
#include "base/units.h"

#define FIELD(name) offsetof(SolveWork, name)

/* An exponent of which nothing is known beforehand. */
static const ExponentPrior any_power = {0.4, INFINITY};

static double field_of(const SolveWork *work, size_t field) {
    return *(const double *)((const char *)work + field);
}

static bool is_piece(const SolveGrowth *growth, const SolveWork *trial) {
    return growth->source == TRIALS_PIECES && trial + 1 < growth->trials + growth->trial_count;
}

static bool converged(const SolveWork *trial) {
    return trial->outcome == SOLVE_CONVERGED;
}

/* A field's law, through the trials that converged and have it. The value is 0 if none does. */
static PowerValue extend_field(const SolveGrowth *growth, size_t field, double noise, double n) {
    PowerPoint points[GROWTH_MAX_TRIALS];
    size_t count = 0;
    for (const SolveWork *trial = growth->trials; trial < growth->trials + growth->trial_count;
         trial++)
        if (converged(trial) && field_of(trial, field) > 0)
            points[count++] =
                (PowerPoint){trial->n, field_of(trial, field), noise, is_piece(growth, trial)};
    return count > 0 ? power_law_at(points, count, any_power, n) : (PowerValue){0};
}

/* Unrestarted methods take k iterations, which grow as the root of the condition number. GMRES(m)
 * takes k + k^2 / K, since a cycle gains only m^2 over the condition number. On Poisson problems K
 * is about 0.3 m ln(1 / tolerance). So the power law is of k. */
static double restart_scale(const SolveGrowth *growth) {
    return growth->method == METHOD_GMRES && growth->kind != PRECOND_AMG
               ? 0.3 * growth->restart * fmax(-log(growth->tolerance), 1)
               : INFINITY;
}

static double unrestarted(double iterations, double scale) {
    return 2 * iterations / (1 + sqrt(1 + 4 * iterations / scale));
}

static double restarted(double iterations, double scale) {
    return fmax(round(iterations + iterations * iterations / scale), 1);
}

/* For an elliptic problem, iterations grow as the steps across the graph do, but a little more
 * slowly, since a random right-hand side holds ever less of the slowest mode. Multigrid's barely
 * grow. */
static ExponentPrior expected_exponent(const SolveGrowth *growth, PowerValue span) {
    double across = fmax(span.exponent, 0);
    if (growth->kind == PRECOND_AMG)
        return (ExponentPrior){0.025, 0.015};
    return (ExponentPrior){0.93 * across, 0.005 + 0.05 * across};
}

/* How far rounding moves a count, as a deviation of its logarithm. BiCGStab converges erratically.
 */
static const double of_method[] = {0.01, 0.06, 0.02};

/* Another device rounds otherwise. That matters more as the iterations near the number of rows,
 * by which an exact Krylov method would have ended. */
static SolveWork as_solved(const SolveGrowth *growth, SolveWork work) {
    double count = work.iterations.value,
           doubt = exp(STATS_Z90 * of_method[growth->method] * fmin(1 + 3 * count / work.n, 10));
    work.iterations.low = round(count / doubt);
    work.iterations.high = round(count * doubt);
    return work;
}

/* How counts scatter from one size to the next. Pieces differ
 * in shape. The right-hand side's share of the slowest mode is worth a fixed number of iterations,
 * which counts for more at a loose tolerance. */
static double count_noise(const SolveGrowth *growth, double iterations, bool piece) {
    static const double of_piece = 0.05, of_rounding = 0.3, of_rhs = 0.5;
    double noise = hypot(of_rounding / iterations, piece ? of_piece : 0);
    if (growth->kind == PRECOND_AMG)
        return hypot(noise, of_method[METHOD_GMRES]);
    return hypot(hypot(noise, of_method[growth->method]),
                 of_rhs / fmax(-log(growth->tolerance), 1));
}

/* By what factor a dominant diagonal, as of an implicit time step, cuts the iterations. It holds
 * the condition number under 2 / dominance (Gershgorin), where a grid's alone is (span / pi)^2. */
static double damping(const SolveGrowth *growth, double span, double dominance) {
    const SolveWork *last = &growth->trials[growth->trial_count - 1];
    if (growth->kind == PRECOND_AMG || last->dominance == 0)
        return 1;
    if (growth->source == TRIALS_PIECES)
        dominance = last->dominance;
    return sqrt(1 + span * span / (M_PI * M_PI) * dominance / 2);
}

static IterationCount extend_iterations(const SolveGrowth *growth, double n, double floor) {
    /* What the exponent may change by, outside the trials. */
    static const double exponent_doubt[] = {
        [TRIALS_GENERATED] = 0.012, [TRIALS_GIVEN] = 0.03, [TRIALS_PIECES] = 0.08};
    PowerPoint points[GROWTH_MAX_TRIALS];
    size_t count = 0;
    double scale = restart_scale(growth), most = 0, largest = 0;
    for (const SolveWork *trial = growth->trials; trial < growth->trials + growth->trial_count;
         trial++) {
        if (!converged(trial))
            continue;
        double taken = fmax(trial->iterations.value, 1);
        bool piece = is_piece(growth, trial);
        points[count++] = (PowerPoint){
            trial->n, unrestarted(taken, scale) * damping(growth, trial->span, trial->dominance),
            count_noise(growth, taken, piece), piece};
        most = fmax(most, taken);
        largest = trial->n;
    }
    /* An exact preconditioner stays so. */
    if (most == 1)
        return (IterationCount){1, 1, 2};
    PowerValue span = extend_field(growth, FIELD(span), 0.01, n),
               law = power_law_at(points, count, expected_exponent(growth, span), n);
    /* A larger problem is no easier, and no larger one needs more than an iteration for each row.
     */
    double outward = n > largest ? law.beyond : -law.beyond;
    double value = law.value * exp((fmin(fmax(law.exponent, 0), 1) - law.exponent) * outward);
    double doubt = hypot(sqrt(law.variance), exponent_doubt[growth->source] * law.beyond);
    doubt = exp(STATS_Z90 * hypot(doubt, log(value / law.value)));
    value /= damping(growth, span.value, extend_field(growth, FIELD(dominance), 0.01, n).value);
    /* Rounding errors add up over the iterations, and can force a new start. */
    double new_start = floor * sqrt(value) > growth->tolerance ? 1.25 : 1;
    return (IterationCount){restarted(value, scale), restarted(value / doubt, scale),
                            restarted(value * doubt * new_start, scale)};
}

/* `like` is the trial that stands for the matrix's structure. */
static void extend_structure(const SolveGrowth *growth, const SolveWork *like, SolveWork *work) {
    double n = work->n, factor = n / like->n;
    bool generated = growth->source == TRIALS_GENERATED;
    work->nnz = generated ? stencil_entries(n, growth->nnz_per_row)
                          : round(n * fmin(like->nnz / like->n, n));
    work->longest_row = fmin(generated ? growth->nnz_per_row : like->longest_row, n);
    work->scatter = like->scatter;
    if (growth->kind == PRECOND_AMG)
        work->shape = shape_scale_hierarchy(&like->shape, n, work->nnz);
    if (growth->kind == PRECOND_ILU0 && generated) {
        Stencil stencil = stencil_shape((int64_t)n, (int64_t)growth->nnz_per_row);
        work->shape.lower_levels = shape_ilu_levels(&stencil, growth->blocks);
        work->shape.upper_levels = work->shape.lower_levels;
    } else if (growth->kind == PRECOND_ILU0) {
        double exponent = extend_field(growth, FIELD(shape.lower_levels), 0.03, n).exponent,
               more = pow(factor, fmin(fmax(exponent, 0), 1));
        work->shape.lower_levels = fmax(round(like->shape.lower_levels * more), 1);
        work->shape.upper_levels = fmax(round(like->shape.upper_levels * more), 1);
        work->shape.uneven = like->shape.uneven;
        work->shape.level_row = like->shape.level_row;
    }
    /* Set-up is linear in the entries, but slows a little as they leave the caches. */
    double more = work->nnz / like->nnz, doubt = GROWTH_SETUP_DOUBT + 0.04 * fabs(log(factor));
    double setup = more * like->host_setup.seconds, layout = more * like->gpu_layout.seconds;
    work->host_setup = duration_doubted(setup, doubt * setup);
    work->gpu_layout = duration_doubted(layout, doubt * layout);
}

static SolveWork failure_at(const SolveGrowth *growth, const SolveWork *trial, double n) {
    SolveWork work = {.outcome = trial->outcome, .n = n, .shape.kind = growth->kind};
    if (trial->n == n || growth->source == TRIALS_PIECES || trial->outcome == SOLVE_UNAVAILABLE)
        string_copy(work.why, sizeof work.why, trial->why);
    else
        string_format(work.why, sizeof work.why, "with %s unknowns, %s",
                      count_format(trial->n).text, trial->why);
    return work;
}

/* The largest whole matrix that is no larger than n, or else the smallest. */
static const SolveWork *trial_below(const SolveGrowth *growth, double n) {
    const SolveWork *trial = &growth->trials[growth->trial_count - 1];
    while (trial > growth->trials && trial->n > n && !is_piece(growth, trial - 1))
        trial--;
    return trial;
}

/* The nearest that was set up, and by choice no piece. Counts in *known those that converged. */
static const SolveWork *trial_like(const SolveGrowth *growth, double n, size_t *known) {
    const SolveWork *like = NULL;
    for (const SolveWork *trial = growth->trials; trial < growth->trials + growth->trial_count;
         trial++) {
        *known += converged(trial);
        bool set_up =
            converged(trial) || (trial->outcome == SOLVE_UNFINISHED &&
                                 (growth->kind != PRECOND_AMG || trial->shape.level_count > 0));
        if (set_up &&
            (!like || is_piece(growth, like) || fabs(log(n / trial->n)) < fabs(log(n / like->n))))
            like = trial;
    }
    return like;
}

/* A trial that ran out of time still shows how many iterations are too few. */
static bool fits_unfinished(const SolveGrowth *growth, const SolveWork *trial, size_t known) {
    return trial->outcome == SOLVE_UNFINISHED && known >= GROWTH_FEWEST_TRIALS &&
           extend_iterations(growth, trial->n, 0).value > trial->iterations.value;
}

/* The first of two given matrices whose counts differ by more than their sizes can explain, or
 * NULL. Not even restarted GMRES on a line needs more than the square of the rows. */
static const SolveWork *find_unrelated(const SolveGrowth *growth) {
    const double scatter = 3;
    for (size_t i = 1; i < growth->trial_count && growth->source == TRIALS_GIVEN; i++) {
        const SolveWork *small = &growth->trials[i - 1], *large = small + 1;
        double rise = large->iterations.value / small->iterations.value;
        if (converged(small) && converged(large) &&
            (rise * scatter < 1 || rise > scatter * pow(large->n / small->n, 2)))
            return small;
    }
    return NULL;
}

SolveWork growth_at(const SolveGrowth *growth, double n) {
    size_t known = 0;
    const SolveWork *below = trial_below(growth, n), *like = trial_like(growth, n, &known);
    if (converged(below) && below->solved && below->n == n)
        return as_solved(growth, *below);
    if (!converged(below) && !fits_unfinished(growth, below, known))
        return failure_at(growth, below, n);
    SolveWork work = {.n = n, .shape.kind = growth->kind};
    if (like->n < GROWTH_FEWEST_ROWS && n > 2 * like->n) {
        work.outcome = SOLVE_UNFINISHED;
        string_format(work.why, sizeof work.why,
                      "a matrix of %.0f rows is too small to tell how its iterations grow",
                      like->n);
        return work;
    }
    const SolveWork *odd = find_unrelated(growth);
    if (odd) {
        work.outcome = SOLVE_UNFINISHED;
        string_format(work.why, sizeof work.why,
                      "the matrices are not one problem, as %.0f rows take %.0f iterations and "
                      "%.0f take %.0f",
                      odd[0].n, odd[0].iterations.value, odd[1].n, odd[1].iterations.value);
        return work;
    }
    work.rounding_floor = extend_field(growth, FIELD(rounding_floor), 0.3, n).value;
    if (work.rounding_floor > growth->tolerance && !(like->n > n && converged(like))) {
        work.outcome = SOLVE_STAGNATION;
        string_format(work.why, sizeof work.why,
                      "rounding in %s is expected to keep the residual near %.0e",
                      precision_info[growth->precision].name, work.rounding_floor);
        return work;
    }
    work.iterations = extend_iterations(growth, n, work.rounding_floor);
    extend_structure(growth, like, &work);
    return work;
}
