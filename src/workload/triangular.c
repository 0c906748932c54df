/* Lays ILU's factors out for kernels/triangular.cl, kernels/flow.cl or cuSPARSE, and plans their
 * launches. */
#include "workload/device_precond.h"

#include "sparse/sweeps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One warp takes a tile of flow.cl, since a level waits for the slowest item of each. */
enum { FLOW_GROUP = 32 };

/* A row by level costs a core about twice one in order, and a launch costs thousands of them. */
static bool goes_by_level(const Device *device, size_t rows, size_t levels) {
    const size_t least_units = 4, least_width = 4096;
    return !device_is_processor(device) ||
           (device->info.units >= least_units && 2 * rows >= least_width * levels);
}

/* Both kernels' buffers are alike, but for flow.cl's `slots` and the `table` that comes last. */
static Status upload(Workload *workload, const Sweeps *sweeps, size_t slots, const void *table,
                     size_t table_bytes, Buffer *buffer, Error *error) {
    const size_t index = sizeof(uint32_t), real = workload->task.real;
    size_t n = sweeps->rows.columns, entries = sweeps->rows.entries;
    size_t columns_at = (entries + n + slots) * real, starts_at = columns_at + entries * index,
           places_at = starts_at + (2 * n + 1) * index,
           table_at = places_at + (sweeps->levels > 0 ? 2 * n * index : 0);
    TRY(buffer_create(&workload->scope, table_at + table_bytes, buffer, error));
    TRY(buffer_write_reals(buffer, real, 0, entries, sweeps->rows.value, error));
    TRY(buffer_write_reals(buffer, real, entries, n, sweeps->pivots, error));
    TRY(buffer_write(buffer, columns_at, entries * index, sweeps->rows.column, error));
    TRY(buffer_write(buffer, starts_at, (2 * n + 1) * index, sweeps->rows.starts, error));
    TRY(buffer_write(buffer, places_at, table_at - places_at, sweeps->places, error));
    return buffer_write(buffer, table_at, table_bytes, table, error);
}

static Status plan_launches(const Workload *workload, const Sweeps *sweeps, DevicePrecond *precond,
                            Error *error) {
    const Device *device = workload->device;
    const uint32_t *starts = sweeps->places + sweeps->rows.rows;
    const Shape alone = {1, device->reduce.group_size};
    PrecondKernel kernel = {"triangular_sweep",
                            {SPARSE_FILES " triangular", workload->task.real, "", 0},
                            TAKES_STORED_R_Z};
    KernelArguments arguments = {.n = sweeps->rows.columns, .entries = sweeps->rows.entries};
    device_matrix_by_rows(&kernel.program, 1,
                          matrix_row_length(&sweeps->rows, matrix_longest_row(&sweeps->rows)));
    if (sweeps->levels == 0)
        return device_precond_add(precond, kernel, (Shape){1, 1}, arguments, error);
    for (size_t level = 0, end = 0; level < sweeps->levels; level = end) {
        for (end = level;
             end < sweeps->levels && starts[end + 1] - starts[end] <= TRIANGULAR_NARROW_ROWS;)
            end++;
        bool wide = end == level;
        end += wide;
        kernel.name = wide ? "triangular_level" : "triangular_levels";
        arguments.stride = wide ? starts[level] : level;
        arguments.extra = wide ? starts[end] : end;
        TRY(device_precond_add(precond, kernel,
                               wide ? device_matrix_shape(device, starts[end] - starts[level])
                                    : alone,
                               arguments, error));
    }
    return STATUS_OK;
}

/* As tiles_cut, for the levels from `first` up to `end`. */
static size_t cut_levels(const Sweeps *sweeps, size_t first, size_t end, TileLimits limits,
                         Tile *tiles) {
    const uint32_t *starts = sweeps->places + sweeps->rows.rows;
    size_t count = 0;
    for (size_t level = first; level < end; level++)
        count += tiles_cut(&sweeps->rows, starts[level], starts[level + 1], limits,
                           tiles ? tiles + count : NULL);
    return count;
}

/* Enough groups to load the next levels' entries while they wait. More would slow the solve, by
 * all looking at empty slots, but levels that fill the device need more to keep it busy. */
static Shape flow_shape(const Device *device, size_t tiles, size_t levels, size_t group) {
    double level = (double)tiles / (double)levels, units = (double)device->info.units;
    double groups = 2 * level >= units ? 2 * level + 4 * units : 3 * level + units,
           most = (double)(device->reduce.groups * device->reduce.group_size) / 2 / (double)group;
    return (Shape){(size_t)fmax(fmin(fmin(groups, most), (double)tiles), 1), group};
}

/* `room` has space for n reals and the table. */
static Status upload_flow(Workload *workload, const Sweeps *sweeps, TileLimits limits, size_t tiles,
                          uint32_t *room, Buffer *buffer, Error *error) {
    size_t n = sweeps->rows.columns, real = workload->task.real;
    room[0] = 0;
    cut_levels(sweeps, 0, sweeps->levels, limits, (Tile *)(room + 1));
    TRY(upload(workload, sweeps, 2 * n, room, sizeof *room + tiles * sizeof(Tile), buffer, error));
    memset(room, 0xff, n * real);
    return buffer_write(buffer, (sweeps->rows.entries + n) * real, n * real, room, error);
}

static Status plan_flow(Workload *workload, const Sweeps *sweeps, size_t lower_levels,
                        DevicePrecond *precond, Error *error) {
    const Device *device = workload->device;
    const size_t n = sweeps->rows.columns, real = workload->task.real,
                 group = (size_t)fmin(FLOW_GROUP, (double)device->reduce.group_size);
    const size_t levels[] = {0, lower_levels, sweeps->levels};
    PrecondKernel kernel = {
        "triangular_flow", {SPARSE_FILES " flow", real, "", 0}, TAKES_STORED_R_Z};
    KernelArguments arguments = {.n = n, .entries = sweeps->rows.entries};
    TileLimits limits = device_matrix_by_tiles(
        &kernel.program, group,
        device_outgrows_cache(device, sweeps->rows.entries * (real + sizeof(uint32_t))));
    for (size_t solve = 0; solve < 2; solve++) {
        size_t tiles = cut_levels(sweeps, levels[solve], levels[solve + 1], limits, NULL);
        arguments.stride = arguments.extra;
        arguments.extra += tiles;
        TRY(device_precond_add(precond, kernel,
                               flow_shape(device, tiles, levels[solve + 1] - levels[solve], group),
                               arguments, error));
    }
    uint32_t *room = malloc(n * real + sizeof *room + arguments.extra * sizeof(Tile));
    Status status =
        room ? upload_flow(workload, sweeps, limits, arguments.extra, room, &precond->stored, error)
             : FAIL_MEMORY(error);
    free(room);
    return status;
}

static Status lay_out(Workload *workload, const Ilu *ilu, Sweeps *sweeps, DevicePrecond *precond,
                      Error *error) {
    size_t n = ilu->lower.rows, levels = ilu->lower_levels.count + ilu->upper_levels.count;
    if (workload->device->has_grid_barrier) {
        TRY(sweeps_create(ilu, SWEEP_BY_SLOT, sweeps, error));
        return plan_flow(workload, sweeps, ilu->lower_levels.count, precond, error);
    }
    bool by_level = goes_by_level(workload->device, n, levels);
    TRY(sweeps_create(ilu, by_level ? SWEEP_BY_LEVEL : SWEEP_IN_ORDER, sweeps, error));
    TRY(upload(workload, sweeps, 0, sweeps->places + 2 * n,
               by_level ? (levels + 1) * sizeof *sweeps->places : 0, &precond->stored, error));
    return plan_launches(workload, sweeps, precond, error);
}

static uint32_t append_row(Matrix *to, uint32_t at, const Matrix *from, size_t row) {
    uint32_t first = from->starts[row], count = from->starts[row + 1] - first;
    memcpy(to->column + at, from->column + first, count * sizeof *to->column);
    memcpy(to->value + at, from->value + first, count * sizeof *to->value);
    return at + count;
}

/* cuSPARSE takes both factors as one matrix, with U's diagonal. */
static Status hand_to_vendor(Workload *workload, const Ilu *ilu, Matrix *both,
                             DevicePrecond *precond, Error *error) {
    size_t n = ilu->lower.rows;
    DeviceMatrix uploaded;
    TRY(matrix_allocate(both, n, n, ilu->lower.entries + n + ilu->upper.entries, error));
    both->starts[0] = 0;
    for (size_t row = 0; row < n; row++) {
        uint32_t at = append_row(both, both->starts[row], &ilu->lower, row);
        both->column[at] = (uint32_t)row;
        both->value[at] = 1 / ilu->inverse_pivot[row];
        both->starts[row + 1] = append_row(both, at + 1, &ilu->upper, row);
    }
    precond->by_vendor = true;
    TRY(device_matrix_upload(workload, both, MATRIX_FOR_CYCLE, &uploaded, error));
    return routines_load_factors(workload->routines, &workload->scope,
                                 device_matrix_for_routines(&uploaded, both), error);
}

Status device_precond_ilu(Workload *workload, const Ilu *ilu, DevicePrecond *precond,
                          Error *error) {
    Sweeps sweeps = {0};
    Status status = workload->routines ? hand_to_vendor(workload, ilu, &sweeps.rows, precond, error)
                                       : lay_out(workload, ilu, &sweeps, precond, error);
    sweeps_free(&sweeps);
    return status;
}
