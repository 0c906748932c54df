#include "model/functions.h"

#include "model/fft_plan.h"
#include "model/stencil.h"

#include <math.h>

static double call_abs(const double *x) {
    return fabs(x[0]);
}
static double call_ceil(const double *x) {
    return ceil(x[0]);
}
static double call_floor(const double *x) {
    return floor(x[0]);
}
static double call_round(const double *x) {
    return round(x[0]);
}
static double call_sqrt(const double *x) {
    return sqrt(x[0]);
}
static double call_log(const double *x) {
    return log(x[0]);
}
static double call_log2(const double *x) {
    return log2(x[0]);
}
static double call_log10(const double *x) {
    return log10(x[0]);
}
static double call_min(const double *x) {
    return fmin(x[0], x[1]);
}
static double call_max(const double *x) {
    return fmax(x[0], x[1]);
}
static double call_if(const double *x) {
    return x[0] != 0 ? x[1] : x[2];
}
static double call_fft_padded(const double *x) {
    return fft_padded_length(x[0]);
}

static double call_fft_passes(const double *x) {
    return fft_passes(
        x[0],
        (FftChip){.element = x[1], .local_memory = x[2], .register_boost = x[3], .coalesce = x[4]},
        x[5] != 0);
}

static const char *const fft_facts[] = {"real",     "local_memory",      "register_boost",
                                        "coalesce", "reduce_group_size", FFT_PLANNER_NAME,
                                        NULL};

static FftAxis plan_axis(const double *x) {
    FftChip chip = {2 * x[2], x[3], x[4], x[5], x[6], (FftPlanner)x[7]};
    return fft_plan_axis(x[0], chip, x[1] != 0);
}
static double call_axis_length(const double *x) {
    return plan_axis(x).length;
}
static double call_axis_passes(const double *x) {
    return plan_axis(x).passes;
}
static double call_axis_flops(const double *x) {
    return plan_axis(x).flops;
}
static double call_axis_trades(const double *x) {
    return plan_axis(x).trades;
}
static double call_axis_factor_passes(const double *x) {
    return plan_axis(x).factor_passes;
}
static double call_axis_waits(const double *x) {
    return plan_axis(x).waits;
}

static const char *const solver_facts[] = {"processor",         "units",           "reduce_groups",
                                           "reduce_group_size", GRID_BARRIER_NAME, NULL};
static const char *const report_facts[] = {NEAR_RESULTS_NAME, NULL};

static SolverChip solver_chip(const double *facts) {
    return (SolverChip){facts[0] != 0, facts[1], facts[2], facts[3], facts[4] != 0};
}
static double call_solver_groups(const double *x) {
    return sparse_solver_shape(x[0], x[1], solver_chip(x + 2)).groups;
}
static double call_solver_whole(const double *x) {
    return sparse_solver_shape(x[0], 0, solver_chip(x + 1)).whole;
}
static double call_solver_report(const double *x) {
    return x[1] != 0 ? 0 : x[0];
}

static double call_stencil_entries(const double *x) {
    return stencil_entries(x[0], x[1]);
}
static double call_row_lanes(const double *x) {
    return sparse_row_lanes(x[0]);
}

static double call_row_rounds(const double *x) {
    return sparse_row_rounds(x[0], x[1]);
}

static double call_row_tiles(const double *x) {
    return sparse_is_tiled(x[0], x[1], x[2]);
}

const Function functions[] = {
    {"abs", 1, call_abs, false, NULL},
    {"ceil", 1, call_ceil, false, NULL},
    {"floor", 1, call_floor, false, NULL},
    {"round", 1, call_round, false, NULL},
    {"sqrt", 1, call_sqrt, false, NULL},
    {"log", 1, call_log, false, NULL},
    {"log2", 1, call_log2, false, NULL},
    {"log10", 1, call_log10, false, NULL},
    {"min", 2, call_min, false, NULL},
    {"max", 2, call_max, false, NULL},
    {"if", 3, call_if, false, NULL},
    {"fft_padded", 1, call_fft_padded, true, NULL},
    {"fft_passes", 6, call_fft_passes, false, NULL},
    {"stencil_entries", 2, call_stencil_entries, false, NULL},
    {"row_lanes", 1, call_row_lanes, false, NULL},
    {"row_rounds", 2, call_row_rounds, false, NULL},
    {"row_tiles", 3, call_row_tiles, false, NULL},
    {"fft_axis_length", 2, call_axis_length, true, fft_facts},
    {"fft_axis_passes", 2, call_axis_passes, true, fft_facts},
    {"fft_axis_flops", 2, call_axis_flops, true, fft_facts},
    {"fft_axis_trades", 2, call_axis_trades, true, fft_facts},
    {"fft_axis_factor_passes", 2, call_axis_factor_passes, true, fft_facts},
    {"fft_axis_waits", 2, call_axis_waits, true, fft_facts},
    {"vkfft_length", 2, call_axis_length, true, fft_facts},
    {"vkfft_passes", 2, call_axis_passes, true, fft_facts},
    {"vkfft_flops", 2, call_axis_flops, true, fft_facts},
    {"solver_groups", 2, call_solver_groups, false, solver_facts},
    {"solver_whole", 1, call_solver_whole, false, solver_facts},
    {"solver_report", 1, call_solver_report, false, report_facts},
    {0},
};
