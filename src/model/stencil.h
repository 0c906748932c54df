/* The shape of the generated sparse matrices, shared by the models and the generator.
 * 5 entries a row is a 2D grid, 7 and 27 are 3D grids, and any other number is a band. A grid is
 * as near square as n allows and its last line may be short, so every n has a matrix. */
#ifndef PERFMODEL_MODEL_STENCIL_H
#define PERFMODEL_MODEL_STENCIL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t rows;
    int dimensions;        /* 1 for a band */
    int64_t width, height; /* of a grid; `height` bounds only a 3D one */
    bool corners;          /* diagonal neighbours count too */
    int64_t reach;         /* of a band: diagonals on each side of the main one */
    bool pairs;            /* of a band with an even count: rows also pair off at reach + 1 */
} Stencil;

Stencil stencil_shape(int64_t rows, int64_t entries_per_row);
/* Whether the grid neighbour at this offset, each from -1 to 1, belongs to the stencil. */
bool stencil_includes(const Stencil *stencil, int dx, int dy, int dz);
/* The matrix's exact entry count, in constant time. NaN for arguments that name no matrix. */
double stencil_entries(double rows, double entries_per_row);

/* Work-items that share a row in a GPU's sparse product, given the mean row length. */
double sparse_row_lanes(double mean_row);
/* Rounds of loads that a row takes on a GPU. A work-item loads up to SPARSE_ROUND_ENTRIES in one,
 * and a matrix with a row that would take more than SPARSE_MOST_ROUNDS is cut into tiles. */
enum { SPARSE_ROUND_ENTRIES = 8, SPARSE_MOST_ROUNDS = 1 };
double sparse_row_rounds(double row, double lanes);
/* Whether a GPU's product goes by tiles of equal entries. So does a matrix whose columns are mostly
 * scattered, since the x that it gathers would push a row's entries out of the cache. */
bool sparse_is_tiled(double longest_row, double lanes, double scatter);

typedef struct {
    bool processor;
    double units;
    double groups, group_size; /* of a summing kernel that fills the device once; 0 if unknown */
    bool has_grid_barrier;
} SolverChip;

/* How a fused solver is launched. Its groups are all resident at once. */
typedef struct {
    double groups, group_size;
    bool whole; /* an iteration is one kernel */
} SolverShape;

/* `items` is the work-items that its product has work for. */
SolverShape sparse_solver_shape(double items, double entries, SolverChip chip);

#endif
