/* A solver's model says where its preconditioner acts: in the kernels that scale a vector by
 * Jacobi's diagonal d. For ILU and multigrid those kernels give way to the preconditioner's model,
 * and d stands for that model's arrays, which so push the solver's own out of the caches. */
#include "analysis/solve/cost.h"

#include "model/step_time.h"

#include <math.h>
#include <string.h>

/* A model under settings of its own, in the candidate's place. It points into itself. */
typedef struct {
    Settings settings;
    Candidate candidate;
    Spread spread;
} SolvePart;

/* The array of that name; none if there is no such. */
static ArraySet array_named(const Model *model, const char *name) {
    for (size_t i = 0; i < model->array_count; i++)
        if (strcmp(model->arrays[i].name, name) == 0)
            return ARRAY_BIT(i);
    return 0;
}

static bool only_scales(const Step *step, ArraySet diagonal) {
    return (step->reads & diagonal) && __builtin_popcountll(step->reads) == 2 &&
           __builtin_popcountll(step->writes) == 1 && step->clauses[CLAUSE_REDUCES].count == 0;
}

static bool scales_apart(const Model *solver) {
    ArraySet diagonal = array_named(solver, "d");
    bool any = false;
    for (const Step *step = solver->steps; step < solver->steps + solver->step_count; step++) {
        if ((step->reads & diagonal) && !only_scales(step, diagonal))
            return false;
        any |= only_scales(step, diagonal);
    }
    return any;
}

Status solve_cost_solver(const SolveModels *models, const Model *solver, Precond kind,
                         const Model **chosen, Error *error) {
    *chosen = solver;
    if (kind == PRECOND_NONE)
        return STATUS_OK;
    if (!solver->matrix || !model_parameter(solver, "jacobi"))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s takes no preconditioner: it lacks 'include solver'", solver->name);
    if (kind == PRECOND_JACOBI || scales_apart(solver))
        return STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(models->solvers); i++)
        if (strcmp(models->solvers[i]->traits.method, solver->traits.method) == 0) {
            *chosen = models->solvers[i];
            return STATUS_OK;
        }
    return FAIL(error, STATUS_BAD_INPUT,
                "%s has no kernel that only scales a vector by d, whose place %s could take",
                solver->name, precond_names[kind]);
}

Status solve_cost_check(const SolveModels *models, const Model *solver, Precond kind,
                        Error *error) {
    const Model *chosen = NULL;
    return solve_cost_solver(models, solver, kind, &chosen, error);
}

static Status set_values(SolvePart *part, const NamedValue *values, size_t count, Error *error) {
    return settings_offer(&part->settings, part->candidate.scenario.model, values, count, error);
}

static Status count_at(const SolvePart *part, const Settings *settings, double n, Counts *counts,
                       Error *error) {
    const Scenario *scenario = &part->candidate.scenario;
    return counts_evaluate(scenario->model, settings, scenario->machine->profile, n, counts, error);
}

/* A generated matrix keeps its own counts, from which its halos follow. */
static Status take_matrix(SolvePart *part, const SolveWork *work, Error *error) {
    const double alike = 0.01;
    const Model *model = part->candidate.scenario.model;
    const NamedValue facts[] = {{"nnz", work->nnz},
                                {"longest_row", work->longest_row},
                                {"scatter", work->scatter},
                                {"columns", work->n}};
    if (isnan(settings_given(&part->settings, model, "nnz"))) {
        Counts counts;
        TRY(count_at(part, &part->settings, work->n, &counts, error));
        if (fabs(counts_parameter(&counts, model, "nnz", 0) - work->nnz) <= alike * work->nnz)
            return STATUS_OK;
    }
    return set_values(part, facts, COUNT_OF(facts), error);
}

Settings solve_cost_settings(const Settings *asked, const Model *solver, const Model *other) {
    if (other == solver)
        return *asked;
    Settings settings = settings_default(other);
    settings.precision = asked->precision;
    settings.vendor = asked->vendor;
    settings_carry(asked, solver, &settings, other);
    return settings;
}

static Status start_part(const Spread *spread, const Model *model, const SolveWork *work,
                         SolvePart *part, Error *error) {
    const Scenario *asked = &spread->candidate->scenario;
    *part = (SolvePart){solve_cost_settings(asked->settings, asked->model, model),
                        *spread->candidate, *spread};
    if (model != asked->model)
        part->candidate.calibration = NULL;
    part->settings.repeat = 1;
    part->settings.transfers = false;
    part->candidate.scenario = (Scenario){model, &part->settings, asked->machine};
    part->spread.candidate = &part->candidate;
    part->spread.n = work->n;
    TRY(set_values(part, &(NamedValue){"jacobi", work->shape.kind != PRECOND_NONE}, 1, error));
    return take_matrix(part, work, error);
}

static Status count_rank(const SolvePart *part, Counts *counts, Error *error) {
    const Model *model = part->candidate.scenario.model;
    Settings settings = part->settings;
    double n = ceil(part->spread.n / part->spread.ranks);
    if (part->spread.ranks > 1 && model->matrix)
        TRY(settings_set(&settings, model, "columns", n, error));
    if (part->spread.ranks > 1 && part->spread.part)
        TRY(settings_set(&settings, model, "nnz", part->spread.part->entries, error));
    return count_at(part, &settings, n, counts, error);
}

static void add_level(MultigridCounts *sum, const MultigridCounts *level, double share) {
    sum->rows += share * level->rows;
    sum->entries += share * level->entries;
    sum->interpolation_entries += share * level->interpolation_entries;
}

/* A level's halo shrinks as the side of its grid does in two dimensions. In three the faces shrink
 * faster, but the coarse stencils widen. */
static Status set_halos(SolvePart *part, const PrecondShape *shape, Error *error) {
    RankPart first = {0};
    TRY(spread_part(&part->spread, &first, error));
    double shares = 0, exchanges = 0;
    for (size_t i = 0; i + 1 < shape->level_count; i++) {
        double times = i == 0 ? 2 : 4;
        shares += times * sqrt(shape->levels[i].rows / shape->levels[0].rows);
        exchanges += times;
    }
    const NamedValue halos[] = {
        {"neighbours", first.neighbours},
        {"ghosts", first.ghosts / fmax(first.neighbours, 1) * shares / fmax(exchanges, 1)}};
    return set_values(part, halos, COUNT_OF(halos), error);
}

/* No kernel lasts across a message, so on several ranks only the coarsest level is small. */
static Status set_hierarchy(SolvePart *part, const PrecondShape *shape, Error *error) {
    double ranks = part->spread.ranks;
    size_t count = shape->level_count;
    if (count == 0)
        return FAIL(error, STATUS_FAILED, "the multigrid hierarchy has no levels");
    size_t first_small = ranks > 1 ? count - 1 : multigrid_first_small(shape);
    MultigridCounts coarse = {0}, small = {0};
    for (size_t i = first_small > 0; i < count; i++)
        add_level(i < first_small ? &coarse : &small, &shape->levels[i], 1 / ranks);
    /* The model takes each entry twice, and the coarsest level's dense inverse is taken once. */
    const MultigridCounts *last = &shape->levels[count - 1];
    if (last->rows <= MULTIGRID_COARSEST_ROWS)
        small.entries += (last->rows * last->rows / 2 - last->entries) / ranks;
    const NamedValue values[] = {{"interpolation", shape->levels[0].interpolation_entries / ranks},
                                 {"coarse_levels", fmax((double)first_small - 1, 0)},
                                 {"coarse_rows", coarse.rows},
                                 {"coarse_nnz", coarse.entries},
                                 {"coarse_interpolation", coarse.interpolation_entries},
                                 {"small_levels", (double)(count - first_small)},
                                 {"small_rows", small.rows},
                                 {"small_nnz", small.entries},
                                 {"small_interpolation", small.interpolation_entries}};
    TRY(set_values(part, values, COUNT_OF(values), error));
    return ranks > 1 ? set_halos(part, shape, error) : STATUS_OK;
}

static Status set_levels(SolvePart *part, const SolveWork *work, Error *error) {
    const PrecondShape *shape = &work->shape;
    const NamedValue levels[] = {{"lower_levels", shape->lower_levels},
                                 {"upper_levels", shape->upper_levels},
                                 {"uneven", shape->uneven}},
                     widths[] = {{"wide_levels", shape->wide_levels},
                                 {"wide_rows", shape->wide_rows},
                                 {"narrow_runs", shape->narrow_runs}};
    /* A schedule of several blocks has all their rows side by side. */
    if (work->solved && part->spread.ranks == 1 && shape->wide_levels + shape->narrow_runs > 0)
        TRY(set_values(part, widths, COUNT_OF(widths), error));
    if (shape->level_row > 0)
        TRY(set_values(part, &(NamedValue){"level_row", shape->level_row}, 1, error));
    return set_values(part, levels, COUNT_OF(levels), error);
}

/* A solver's model with its preconditioner's kernels left out. It owns only `constants`. */
typedef struct {
    Model model;
    Array arrays[MODEL_MAX_ARRAYS];
    Step steps[MODEL_MAX_STEPS];
    Expr constants[MODEL_MAX_STEPS + 1];
    size_t constant_count;
    double applications; /* in an iteration */
} Hollowed;

static Status set_constant(Hollowed *hollowed, double value, Expr *expr, Error *error) {
    char text[32];
    string_format(text, sizeof text, "%.0f", value);
    Expr *constant = &hollowed->constants[hollowed->constant_count++];
    TRY(expr_parse(text, NULL, 0, constant, error));
    *expr = *constant;
    return STATUS_OK;
}

/* Each such kernel becomes a step that takes no time, but touches `bytes` and the arrays `shared`.
 */
static Status hollow_out(const Model *solver, const Counts *counts, double bytes, ArraySet shared,
                         Hollowed *hollowed, Error *error) {
    ArraySet diagonal = array_named(solver, "d");
    hollowed->model = *solver;
    hollowed->model.arrays =
        memcpy(hollowed->arrays, solver->arrays, solver->array_count * sizeof(Array));
    hollowed->model.steps =
        memcpy(hollowed->steps, solver->steps, solver->step_count * sizeof(Step));
    for (size_t i = 0; i < solver->step_count; i++) {
        Step *step = &hollowed->steps[i];
        const StepCounts *own = &counts->steps[i];
        if (only_scales(step, diagonal)) {
            hollowed->applications += own->clauses[CLAUSE_TIMES] * own->passes * counts->turns;
            step->kind = STEP_COMPUTE;
            step->reads |= shared;
            step->clauses[CLAUSE_FLOPS] = (Expr){0};
        } else if (own->distance > 0) {
            TRY(set_constant(hollowed, own->distance + bytes, &step->distance, error));
        }
    }
    return set_constant(hollowed, bytes, &hollowed->arrays[__builtin_ctzll(diagonal)].bytes, error);
}

static Status predict_hollowed(SolvePart *solver, const Counts *counts, double bytes,
                               bool shares_matrix, SpreadPrediction *result, double *applications,
                               Error *error) {
    const Model *model = solver->candidate.scenario.model;
    Hollowed hollowed = {0};
    Status status =
        hollow_out(model, counts, bytes, shares_matrix ? model->matrix : 0, &hollowed, error);
    solver->candidate.scenario.model = &hollowed.model;
    if (status == STATUS_OK)
        status = spread_predict(&solver->spread, result, error);
    solver->candidate.scenario.model = model;
    *applications = hollowed.applications;
    for (size_t i = 0; i < hollowed.constant_count; i++)
        expr_free(&hollowed.constants[i]);
    return status;
}

/* Gives in *stored the bytes that the preconditioner's set-up leaves to be uploaded. */
static Status price_applied(SolvePart *solver, const Counts *counts, SolvePart *precond,
                            const SolveWork *work, SolveCost *cost, double *stored, Error *error) {
    const Model *model = precond->candidate.scenario.model;
    bool shares_matrix = model->inputs & model->matrix;
    Counts own;
    precond->settings.wait_every = 0;
    TRY(work->shape.kind == PRECOND_ILU0 ? set_levels(precond, work, error)
                                         : set_hierarchy(precond, &work->shape, error));
    TRY(count_rank(precond, &own, error));
    ArraySet solvers = model->matrix | array_named(model, "r") | model->outputs;
    *stored = counts_array_bytes(&own, model->inputs & ~solvers);
    double bytes = own.footprint - counts_array_bytes(&own, solvers), applications = 0;
    SpreadPrediction *whole = &cost->iteration, once;
    TRY(predict_hollowed(solver, counts, bytes, shares_matrix, whole, &applications, error));
    double between = whole->prediction.footprint - bytes -
                     counts_array_bytes(&own, shares_matrix ? solvers : solvers & ~model->matrix);
    TRY(set_values(precond, &(NamedValue){"between", fmax(between, 0)}, 1, error));
    TRY(spread_predict(&precond->spread, &once, error));
    once.prediction.total = once.prediction.operation;
    prediction_append(&whole->prediction, &once.prediction, applications);
    network_cost_add(&whole->network, once.network, applications);
    cost->precond_seconds = applications * once.prediction.seconds;
    return STATUS_OK;
}

static Status price_jacobi(SolvePart *solver, SolveCost *cost, Error *error) {
    SpreadPrediction without;
    TRY(spread_predict(&solver->spread, &cost->iteration, error));
    TRY(set_values(solver, &(NamedValue){"jacobi", 0}, 1, error));
    TRY(spread_predict(&solver->spread, &without, error));
    cost->precond_seconds =
        fmax(cost->iteration.prediction.seconds - without.prediction.seconds, 0);
    return STATUS_OK;
}

static void price_upload(const Machine *machine, const double *parts, size_t count,
                         SolveCost *cost) {
    const Figure *rate = &machine->profile->figures[METRIC_UPLOAD];
    MetricSet used = 0;
    Split time = {0};
    for (size_t i = 0; i < count; i++) {
        Split part = step_copy_time(machine, &(Step){.kind = STEP_UPLOAD}, parts[i], &used);
        split_add(&time, &part, parts[i] > 0);
    }
    cost->upload =
        duration_of(&time, time.doubt + time.seconds[CAUSE_OVERHEAD] * machine->overhead_doubt);
    if (!rate->known && strcmp(rate->note, FIGURE_UNSUPPORTED) != 0) {
        cost->missing |= METRIC_BIT(METRIC_UPLOAD);
        cost->basis = BASIS_BOUND;
    } else if (rate->typical && cost->basis < BASIS_ESTIMATED) {
        cost->basis = BASIS_ESTIMATED;
    }
}

Status solve_cost(const SolveModels *models, const Spread *spread, const SolveWork *work,
                  SolveCost *cost, Error *error) {
    const Scenario *asked = &spread->candidate->scenario;
    Precond kind = work->shape.kind;
    const Model *model = NULL;
    SolvePart solver, precond;
    Counts counts;
    *cost = (SolveCost){0};
    TRY(solve_cost_solver(models, asked->model, kind, &model, error));
    cost->plain = model != asked->model ? model : NULL;
    TRY(start_part(spread, model, work, &solver, error));
    TRY(count_rank(&solver, &counts, error));
    double stored = counts_array_bytes(&counts, array_named(model, "d"));
    if (kind == PRECOND_NONE) {
        TRY(spread_predict(&solver.spread, &cost->iteration, error));
    } else if (kind == PRECOND_JACOBI) {
        TRY(price_jacobi(&solver, cost, error));
    } else {
        TRY(start_part(spread, models->preconditioners[kind], work, &precond, error));
        TRY(price_applied(&solver, &counts, &precond, work, cost, &stored, error));
    }
    Prediction *iteration = &cost->iteration.prediction;
    iteration->total = iteration->operation;
    cost->iteration.total_network = cost->iteration.network;
    cost->basis = iteration->basis;
    cost->missing = iteration->missing;
    const double parts[] = {counts_array_bytes(&counts, model->matrix),
                            counts_array_bytes(&counts, array_named(model, "r")), stored};
    if (!asked->machine->processor)
        price_upload(asked->machine, parts, COUNT_OF(parts), cost);
    /* cuSPARSE's analysis of the factors takes a launch for each level. */
    if (!asked->machine->processor && asked->settings->vendor) {
        Split analysis = {.seconds[CAUSE_OVERHEAD] = asked->machine->submit};
        Duration level = duration_of(&analysis, asked->machine->submit / 2);
        duration_add(&cost->upload, &level, work->shape.lower_levels + work->shape.upper_levels);
    }
    return STATUS_OK;
}
