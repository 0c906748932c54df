#include "sparse/sweeps.h"

#include <stdlib.h>

static void order_rows(const Ilu *ilu, Sweeps *sweeps) {
    const LevelSchedule *lower = &ilu->lower_levels, *upper = &ilu->upper_levels;
    size_t n = ilu->lower.rows;
    uint32_t *starts = sweeps->places + 2 * n;
    for (size_t at = 0; at < n; at++) {
        sweeps->places[at] = sweeps->levels > 0 ? lower->rows[at] : (uint32_t)at;
        sweeps->places[n + at] = sweeps->levels > 0 ? upper->rows[at] : (uint32_t)(n - 1 - at);
    }
    for (size_t level = 0; level <= sweeps->levels && sweeps->levels > 0; level++)
        starts[level] = level < lower->count ? lower->starts[level]
                                             : (uint32_t)n + upper->starts[level - lower->count];
}

static void copy_rows(const Ilu *ilu, Sweeps *sweeps) {
    const Matrix *lower = &ilu->lower, *upper = &ilu->upper;
    Matrix *rows = &sweeps->rows;
    size_t n = lower->rows;
    uint32_t next = 0;
    for (size_t at = 0; at < n; at++) {
        uint32_t row = sweeps->places[at];
        rows->starts[at] = next;
        for (size_t k = lower->starts[row]; k < lower->starts[row + 1]; k++, next++) {
            rows->column[next] = lower->column[k];
            rows->value[next] = lower->value[k];
        }
    }
    for (size_t at = 0; at < n; at++) {
        uint32_t row = sweeps->places[n + at];
        rows->starts[n + at] = next;
        sweeps->pivots[at] = ilu->inverse_pivot[row];
        for (size_t k = upper->starts[row + 1]; k-- > upper->starts[row]; next++) {
            rows->column[next] = upper->column[k];
            rows->value[next] = upper->value[k] * ilu->inverse_pivot[row];
        }
    }
    rows->starts[2 * n] = next;
}

static Status name_slots(Sweeps *sweeps, Error *error) {
    Matrix *rows = &sweeps->rows;
    uint32_t *slot_of = calloc(rows->columns, sizeof *slot_of);
    if (!slot_of)
        return FAIL_MEMORY(error);
    for (size_t first = 0, n = rows->columns; first < rows->rows; first += n) {
        for (size_t at = first; at < first + n; at++)
            slot_of[sweeps->places[at]] = (uint32_t)at;
        for (size_t k = rows->starts[first]; k < rows->starts[first + n]; k++)
            rows->column[k] = slot_of[rows->column[k]];
    }
    free(slot_of);
    return STATUS_OK;
}

Status sweeps_create(const Ilu *ilu, SweepOrder order, Sweeps *sweeps, Error *error) {
    size_t n = ilu->lower.rows;
    *sweeps = (Sweeps){
        .levels = order == SWEEP_IN_ORDER ? 0 : ilu->lower_levels.count + ilu->upper_levels.count};
    TRY(matrix_allocate(&sweeps->rows, 2 * n, n, ilu->lower.entries + ilu->upper.entries, error));
    sweeps->pivots = calloc(n, sizeof *sweeps->pivots);
    sweeps->places = calloc(2 * n + sweeps->levels + 1, sizeof *sweeps->places);
    if (!sweeps->pivots || !sweeps->places)
        return FAIL_MEMORY(error);
    order_rows(ilu, sweeps);
    copy_rows(ilu, sweeps);
    return order == SWEEP_BY_SLOT ? name_slots(sweeps, error) : STATUS_OK;
}

void sweeps_free(Sweeps *sweeps) {
    matrix_free(&sweeps->rows);
    free(sweeps->pivots);
    free(sweeps->places);
    *sweeps = (Sweeps){0};
}
