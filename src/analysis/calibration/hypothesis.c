#include "analysis/calibration/hypothesis.h"

#include <math.h>
#include <string.h>

/* Repeated timings are expected to differ by about NOISE; that prior counts as NOISE_RUNS runs. */
#define NOISE 0.02
#define NOISE_RUNS 2.0
/* Residuals follow Student's t with this many degrees of freedom, so one odd run does not rule. */
#define TAIL 4.0

typedef double Vector[REGRESSION_MAX_TERMS];

typedef struct {
    const Hypothesis *hypothesis;
    const Observations *observed;
    Vector mean, deviation;            /* of the prior */
    double share[HYPOTHESIS_MAX_RUNS]; /* runs within an octave count as one between them */
    double scale[HYPOTHESIS_MAX_RUNS]; /* of a run's residual, against the largest run's */
} HypothesisFit;

static double work_seconds(const Hypothesis *hypothesis, const Vector parameters,
                           const Terms *terms) {
    double log_slowness = parameters[PARAMETER_SLOWNESS];
    if (terms->octave < hypothesis->knee_to && hypothesis->knee_from < hypothesis->knee_to)
        log_slowness +=
            parameters[PARAMETER_KNEE] * fmin(1, (hypothesis->knee_to - terms->octave) /
                                                     (hypothesis->knee_to - hypothesis->knee_from));
    double slowness = exp(log_slowness);
    if (hypothesis->plain)
        return slowness * terms->roof;
    if (hypothesis->shape == WORK_EXCESS && slowness > 1)
        return terms->work + (slowness - 1) * terms->uncached;
    if (hypothesis->shape == WORK_CAPPED)
        return fmax(terms->work, slowness * terms->uncached);
    return slowness * (hypothesis->shape == WORK_UNCACHED ? terms->uncached : terms->work);
}

static double seconds_with(const Hypothesis *hypothesis, const Vector parameters, double floor,
                           const Terms *terms, double *work) {
    /* Code with less overhead than the model has a share of it; code with more has all of it and
     * some of its own. This carries the fit over to other settings and imagined devices. */
    double fixed = exp(parameters[PARAMETER_FIXED]), share = fixed < floor ? fixed / floor : 1;
    double own = fixed - share * floor;
    *work = work_seconds(hypothesis, parameters, terms);
    if (hypothesis->own_overlap)
        return own + share * terms->rest + *work;
    fixed = own + share * terms->floor;
    return fmax(fixed, hypothesis->serial * fixed + *work);
}

double hypothesis_seconds(const Hypothesis *hypothesis, const Observations *observed,
                          const Terms *terms, double *work) {
    return seconds_with(hypothesis, hypothesis->solution.terms, observed->floor, terms, work);
}

/* Also gives its gradient, by forward differences, unless that is NULL. */
static double log_seconds(const Hypothesis *hypothesis, const Vector parameters, double floor,
                          const Terms *terms, Vector gradient) {
    const double step = 1e-5;
    double work = 0, here = log(seconds_with(hypothesis, parameters, floor, terms, &work));
    for (int i = 0; gradient && i < PARAMETER_COUNT; i++) {
        Vector moved;
        memcpy(moved, parameters, sizeof moved);
        moved[i] += step;
        gradient[i] = (log(seconds_with(hypothesis, moved, floor, terms, &work)) - here) / step;
    }
    return here;
}

double hypothesis_variance(const Hypothesis *hypothesis, const Observations *observed,
                           const Terms *from, const Terms *to) {
    const Solution *solution = &hypothesis->solution;
    Vector at_from, at_to;
    log_seconds(hypothesis, solution->terms, observed->floor, from, at_from);
    log_seconds(hypothesis, solution->terms, observed->floor, to, at_to);
    double variance = 0;
    for (int i = 0; i < PARAMETER_COUNT; i++)
        for (int j = 0; j < PARAMETER_COUNT; j++)
            variance +=
                (at_to[i] - at_from[i]) * solution->covariance[i][j] * (at_to[j] - at_from[j]);
    return variance;
}

static void measure(const void *context, const double *parameters, size_t run, bool tangent,
                    Residual *residual) {
    const HypothesisFit *fitting = context;
    const Observation *seen = &fitting->observed->runs[run];
    double fitted = log_seconds(fitting->hypothesis, parameters, fitting->observed->floor,
                                &seen->terms, tangent ? residual->slopes : NULL);
    residual->share = fitting->share[run];
    residual->target = residual->error = (log(seen->seconds) - fitted) / fitting->scale[run];
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        residual->slopes[i] /= fitting->scale[run];
        residual->target += residual->slopes[i] * parameters[i];
    }
}

/* Finds the posterior's mode, with the noise as one more unknown, halving any step that overshoots.
 */
static void descend(const Regression *regression, Hypothesis *hypothesis) {
    const int most_rounds = 40, most_halvings = 8;
    const double settled = 1e-4;
    double *parameters = hypothesis->solution.terms, determinant = 1, cost = INFINITY;
    for (int round = 0; round < most_rounds; round++) {
        Solution next;
        Equations equations = regression_equations(regression, parameters, hypothesis->noise);
        determinant = regression_solve(&equations, 0, PARAMETER_COUNT, &next);
        memcpy(hypothesis->solution.covariance, next.covariance, sizeof next.covariance);
        double runs = NOISE_RUNS + equations.points, before = cost;
        double noise = sqrt((NOISE_RUNS * NOISE * NOISE + equations.squares) / runs);
        double of_noise = runs * log(noise) + NOISE_RUNS * pow(NOISE / noise, 2) / 2;
        hypothesis->noise = noise;
        cost = of_noise + regression_misfit(regression, parameters, noise);
        for (int halvings = 0; halvings < most_halvings; halvings++) {
            double tried = of_noise + regression_misfit(regression, next.terms, noise);
            if (tried < cost) {
                hypothesis->solution = next;
                cost = tried;
                break;
            }
            for (int i = 0; i < PARAMETER_COUNT; i++)
                next.terms[i] = (next.terms[i] + parameters[i]) / 2;
        }
        if (before - cost < settled)
            break;
    }
    /* Laplace's approximation to the integral over the parameters. */
    hypothesis->evidence = determinant > 0 ? -cost - log(determinant) / 2 : -INFINITY;
}

static void prepare(HypothesisFit *fitting, const Observations *observed) {
    /* Weak priors, which matter only where the runs say nothing: code is somewhat slower than
     * the probe's kernels, a call takes microseconds, and small problems are the quicker. */
    const double somewhat = 1.3, usual_call = 1e-5, below_knee = 0.7;
    bool floor_known = observed->launch_known && observed->floor > 0;
    *fitting =
        (HypothesisFit){.observed = observed,
                        .mean = {log(somewhat * observed->floor + (floor_known ? 0 : usual_call)),
                                 log(somewhat), log(below_knee)},
                        .deviation = {floor_known ? 2 : 3, observed->rated ? 1.2 : 6, 0.7}};
    const Observation *runs = observed->runs;
    for (size_t i = 0; i < observed->count; i++) {
        double near = 0;
        for (size_t j = 0; j < observed->count; j++)
            near += fmax(1 - fabs(runs[i].terms.octave - runs[j].terms.octave), 0);
        fitting->share[i] = 1 / near;
        /* Efficiency wanders with size, so a run says less the further it is from the largest. */
        fitting->scale[i] =
            sqrt(1 + (runs[observed->count - 1].terms.octave - runs[i].terms.octave) / 2);
    }
}

void hypothesis_fit(Hypothesis *hypothesis, const Observations *observed) {
    HypothesisFit fitting;
    prepare(&fitting, observed);
    fitting.hypothesis = hypothesis;
    Regression regression = {PARAMETER_COUNT,   observed->count, TAIL,    fitting.mean,
                             fitting.deviation, measure,         &fitting};
    const Observation *largest = &observed->runs[observed->count - 1];
    double least = INFINITY;
    for (size_t i = 0; i < observed->count; i++)
        least = fmin(least, observed->runs[i].seconds);
    /* Overlap puts a corner in the misfit. Start once with the quickest run as fixed cost, and
     * once with it as work. */
    const double fixed_shares[] = {0.99, 0.05}, rough_noise = 0.2;
    Hypothesis blank = *hypothesis;
    for (size_t i = 0; i < 2; i++) {
        Hypothesis tried = blank;
        double fixed = fixed_shares[i] * least;
        tried.solution = (Solution){
            .terms = {log(fixed), log((largest->seconds - fixed) / largest->terms.uncached)}};
        tried.noise = rough_noise;
        descend(&regression, &tried);
        if (i == 0 || tried.evidence > hypothesis->evidence)
            *hypothesis = tried;
    }
}
