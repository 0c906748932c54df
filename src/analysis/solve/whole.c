#include "analysis/solve/whole.h"

#include "analysis/search/search.h"

/* The count's error and the time's are independent, so their logarithms add in quadrature. */
static Duration iterate(const Duration *iteration, IterationCount count) {
    Duration all = {0};
    duration_add(&all, iteration, count.value);
    if (all.seconds > 0) {
        all.low = all.seconds / exp(hypot(log(iteration->seconds / iteration->low),
                                          log(count.value / count.low)));
        all.high = all.seconds * exp(hypot(log(iteration->high / iteration->seconds),
                                           log(count.high / count.value)));
    }
    return all;
}

Status solve_predict(const Candidate *candidate, double n, SolvePrediction *result, Error *error) {
    const Solve *solve = candidate->solve;
    *result = (SolvePrediction){.work = growth_at(solve->growth, n)};
    if (result->work.outcome != SOLVE_CONVERGED)
        return STATUS_OK;
    Candidate iteration = *candidate;
    iteration.solve = NULL;
    Spread spread = solve->spread;
    spread.candidate = &iteration;
    spread.part = spread.n == n ? spread.part : NULL;
    spread.n = n;
    TRY(solve_cost(solve->models, &spread, &result->work, &result->cost, error));
    result->limiter = spread_limiter(&spread, &result->cost.iteration);
    result->setup = result->cost.upload;
    duration_add(&result->setup, &result->work.host_setup, 1 / spread.ranks);
    if (!candidate->scenario.machine->processor)
        duration_add(&result->setup, &result->work.gpu_layout, 1 / spread.ranks);

    Prediction *whole = &result->prediction;
    *whole = result->cost.iteration.prediction;
    result->solve = iterate(&whole->operation, result->work.iterations);
    whole->total = result->setup;
    duration_add(&whole->total, &result->solve, solve->solves);
    whole->whole_solve = true;
    whole->may_scatter = false; /* the trials had a real matrix */
    whole->missing = result->cost.missing;
    whole->basis = result->cost.basis;
    if (!result->work.solved && whole->basis < BASIS_ESTIMATED)
        whole->basis = BASIS_ESTIMATED;
    return STATUS_OK;
}

typedef struct {
    const Candidate *ahead, *behind;
} Rivals;

static bool stays_ahead(const void *context, double n) {
    const Rivals *rivals = context;
    return candidate_seconds_at(rivals->ahead, n) <= candidate_seconds_at(rivals->behind, n);
}

/* The fastest at a size; `count` if none has a time, or the least is only a bound. */
static size_t fastest_at(const Candidate *candidates, size_t count, double n, Prediction *least) {
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        Prediction prediction;
        if (candidate_predict(&candidates[i], n, &prediction, &(Error){0}) != STATUS_OK ||
            !prediction.fits || (best < count && prediction.total_seconds >= least->total_seconds))
            continue;
        best = i;
        *least = prediction;
    }
    return best < count && least->basis == BASIS_BOUND ? count : best;
}

size_t solve_lead_changes(const Candidate *candidates, size_t count, double from, double to,
                          LeadChange changes[LEAD_MAX_CHANGES]) {
    const double sizes_in_a_doubling = 4;
    size_t leader = count, found = 0;
    double led_at = from;
    for (int step = 0; found < LEAD_MAX_CHANGES; step++) {
        Prediction least = {0};
        double n = round(from * exp2(step / sizes_in_a_doubling));
        if (n > to)
            break;
        size_t best = fastest_at(candidates, count, n, &least);
        if (best < count && leader < count && best != leader) {
            if (candidate_seconds_at(&candidates[leader], n) <= SEARCH_TIE * least.total_seconds)
                continue;
            Rivals rivals = {&candidates[leader], &candidates[best]};
            double change = search_last(stays_ahead, &rivals, led_at, n) + 1;
            changes[found++] = (LeadChange){change, best, leader, least.basis,
                                            isinf(candidate_seconds_at(rivals.ahead, change))};
        }
        leader = best;
        led_at = n;
    }
    return found;
}
