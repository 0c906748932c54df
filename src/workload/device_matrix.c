/* Chooses how a matrix's product is shared out and launched. device_matrix_write.c lays it out. */
#include "workload/device_matrix.h"

#include "base/text.h"
#include "model/stencil.h"

#include <math.h>

/* The triad may do best in larger groups, but rows hold theirs up until the slowest ends. */
enum { LARGEST_GROUP = 256 };

static void choose_solver_shape(const Device *device, const Matrix *matrix,
                                DeviceMatrix *uploaded) {
    SolverChip chip = {device_is_processor(device), (double)device->info.units,
                       (double)device->reduce.groups, (double)device->reduce.group_size,
                       device->has_grid_barrier};
    size_t items = matrix->rows * uploaded->lanes;
    SolverShape shape = sparse_solver_shape((double)items, (double)matrix->entries, chip);
    uploaded->resident = (Shape){(size_t)shape.groups, (size_t)shape.group_size};
    uploaded->whole = shape.whole;
    uploaded->program.resident = uploaded->resident.group_size;
    uploaded->program.files = shape.whole ? SPARSE_FILES " fused_layout fused grid whole"
                                          : SPARSE_FILES " fused_layout fused";
}

void device_matrix_by_rows(Program *program, size_t lanes, size_t longest_row) {
    double round = fmin(fmax(ceil((double)longest_row / (double)lanes), 1), SPARSE_ROUND_ENTRIES);
    string_format(program->options, sizeof program->options,
                  "-DTILED=0 -DROW_LANES=%zu -DROUND=%.0f", lanes, round);
}

TileLimits device_matrix_by_tiles(Program *program, size_t group, bool streamed) {
    program->resident = group;
    string_format(program->options, sizeof program->options, "-DTILED=1 -DROUND=%d -DSTREAMED=%d",
                  SPARSE_ROUND_ENTRIES, streamed);
    return (TileLimits){SPARSE_ROUND_ENTRIES * group, group, 0};
}

/* Tiles are used where an equal number of rows would leave some cores idle, and where the rows'
 * lengths change too often for a core to foresee or learn them. There are enough tiles for a short
 * one to matter little. */
static void plan_for_processor(const Device *device, const Matrix *matrix, DeviceMatrix *planned) {
    enum {
        ROW_WORK = 2,
        TILES_PER_CORE = 16,
        LEAST_WORK = 256,
        FEW_CHANGES = 1024,
        ENTRIES_PER_CHANGE = 64
    };
    const double worth_balancing = 1.1;
    size_t cores = device->info.units;
    planned->sorted =
        tiles_row_imbalance(matrix, cores, ROW_WORK) > worth_balancing ||
        matrix_length_changes(matrix) > FEW_CHANGES + matrix->entries / ENTRIES_PER_CHANGE;
    if (!planned->sorted)
        return;
    size_t work = (matrix->entries + ROW_WORK * matrix->rows) / (TILES_PER_CORE * cores);
    planned->limits = (TileLimits){work > LEAST_WORK ? work : LEAST_WORK, SIZE_MAX, ROW_WORK};
    planned->tiles = tiles_cut(matrix, 0, matrix->rows, planned->limits, NULL);
}

/* The work-items of a group that takes tiles; 0 if local memory has no room for one. */
static size_t tile_group(const Device *device, const Program *program) {
    size_t group = program->resident > 0
                       ? program->resident
                       : (size_t)fmin((double)device->reduce.group_size, LARGEST_GROUP);
    size_t scratch = SPARSE_ROUND_ENTRIES * group * (TILE_FAN + 2) / TILE_FAN;
    return (double)(scratch * program->real) <= device->info.local_memory ? group : 0;
}

/* Tiles also suit even rows that several work-items would share, but for a product from the cache
 * or a solver in one kernel, to which the shorter chain of loads matters more. */
static void plan_for_gpu(const Device *device, const Matrix *matrix, MatrixStructure structure,
                         MatrixUse use, DeviceMatrix *planned) {
    Program *program = &planned->program;
    size_t group = tile_group(device, program), lanes = planned->lanes,
           bytes = device_matrix_bytes(planned) + (matrix->rows + matrix->columns) * program->real;
    bool streamed = device_outgrows_cache(device, bytes);
    if (group > 0 &&
        (sparse_is_tiled((double)structure.longest_row, (double)lanes, structure.scatter) ||
         (lanes > 1 && (use == MATRIX_FOR_FUSED ? !planned->whole : streamed)))) {
        planned->limits = device_matrix_by_tiles(program, group, streamed);
        planned->tiles = tiles_cut(matrix, 0, matrix->rows, planned->limits, NULL);
        planned->shape = device_shape(device, (Shape){0, group}, planned->tiles * group);
        return;
    }
    /* A hierarchy's matrices have half rounds or whole ones, and so need few programs. */
    size_t half = lanes * SPARSE_ROUND_ENTRIES / 2, longest = structure.longest_row;
    if (use == MATRIX_FOR_CYCLE)
        longest = longest <= half ? half : 2 * half;
    device_matrix_by_rows(program, lanes, longest);
}

Status device_matrix_plan(const Workload *workload, const Matrix *matrix, MatrixUse use,
                          DeviceMatrix *planned, Error *error) {
    const size_t index = sizeof(uint32_t);
    const Device *device = workload->device;
    /* Each part starts on a line of its own. */
    *planned = (DeviceMatrix){.rows = matrix->rows,
                              .entries = buffer_padded(matrix->entries * index) / index,
                              .lanes = 1,
                              .program = {.files = SPARSE_FILES, .real = workload->task.real}};
    if (!device_is_processor(device)) {
        double mean = (double)matrix->entries / (double)matrix->rows;
        planned->lanes = (size_t)fmin(sparse_row_lanes(mean), (double)device->stream.group_size);
    }
    planned->shape = device_matrix_shape(device, matrix->rows * planned->lanes);
    if (use == MATRIX_FOR_FUSED)
        choose_solver_shape(device, matrix, planned);
    if (device_is_processor(device)) {
        plan_for_processor(device, matrix, planned);
        return STATUS_OK;
    }
    MatrixStructure structure;
    TRY(matrix_structure(matrix, &structure, error));
    plan_for_gpu(device, matrix, structure, use, planned);
    return STATUS_OK;
}

Status device_matrix_upload(Workload *workload, const Matrix *matrix, MatrixUse use,
                            DeviceMatrix *uploaded, Error *error) {
    TRY(device_matrix_plan(workload, matrix, use, uploaded, error));
    size_t bytes = device_matrix_bytes(uploaded);
    TRY(buffer_create(&workload->scope, bytes, &uploaded->buffer, error));
    TRY(device_matrix_write(uploaded, matrix, 0, error));
    workload_add_input(workload, &uploaded->buffer, 0, bytes);
    return workload->routines && use == MATRIX_FOR_PRODUCT
               ? routines_load_matrix(workload->routines, &workload->scope,
                                      device_matrix_for_routines(uploaded, matrix), error)
               : STATUS_OK;
}

KernelArguments device_matrix_arguments(const DeviceMatrix *matrix) {
    return (KernelArguments){.n = matrix->rows, .entries = matrix->entries, .extra = matrix->tiles};
}

Shape device_matrix_shape(const Device *device, size_t items) {
    bool too_large = device->stream.group_size > LARGEST_GROUP;
    return device_shape(device, too_large ? (Shape){0, LARGEST_GROUP} : device->stream, items);
}

Status device_matrix_product(Workload *workload, const DeviceMatrix *matrix, const Buffer *x,
                             const Buffer *y, Kernel *kernel, Error *error) {
    TRY(kernel_create(&workload->scope, &matrix->program, "sparse_multiply",
                      BUFFERS(&matrix->buffer, x, y), kernel, error));
    kernel->arguments = device_matrix_arguments(matrix);
    kernel->shape = matrix->shape;
    return STATUS_OK;
}
