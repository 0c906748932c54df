#include "model/partition.h"

#include <math.h>

size_t partition_first_row(size_t rows, size_t ranks, size_t rank) {
    return rows * rank / ranks;
}

size_t partition_owner(size_t rows, size_t ranks, size_t row) {
    return ((row + 1) * ranks - 1) / rows;
}

RankPart partition_rows(const Stencil *stencil, double ranks) {
    const double strides[] = {(double)stencil->width,
                              (double)stencil->width * (double)stencil->height};
    double rows = ceil((double)stencil->rows / ranks);
    /* On one side. Each axis adds a copy of the run a stride away, or fills the gap up to it. */
    double ghosts = stencil->dimensions == 1 ? (double)(stencil->reach + stencil->pairs) : 1;
    double neighbours = ceil(ghosts / rows), reach = ghosts;
    for (int axis = 1; axis < stencil->dimensions && axis < 3; axis++) {
        /* With corners, the copy brings the ghosts so far, and spreads as far as they reach. */
        double rim = stencil->corners ? ghosts : 0, spread = stencil->corners ? reach : 0;
        reach = strides[axis - 1] + spread;
        ghosts = fmin(reach, ghosts + rows + 2 * rim);
        neighbours = fmin(ceil(reach / rows), neighbours + 1 + ceil((rows + 2 * spread) / rows));
    }
    double sides = fmin(ranks - 1, 2);
    return (RankPart){.ghosts = fmin(sides * ghosts, (double)stencil->rows - rows),
                      .neighbours = fmin(sides * neighbours, ranks - 1)};
}

RankPart partition_blocks(Grid grid, double ranks) {
    double rows = grid.points / ranks, faces = 0, around = 1;
    RankPart part = {0};
    for (int axes = grid.dimensions; axes > 0; axes--) {
        double cuts = floor(pow(ranks, 1.0 / axes) + 1e-9);
        while (fmod(ranks, cuts) != 0)
            cuts--;
        ranks /= cuts;
        double sides = fmin(cuts - 1, 2);
        part.ghosts += sides * ceil(rows / fmax(grid.side / cuts, 1));
        faces += sides;
        around *= 1 + sides;
    }
    part.neighbours = grid.corners ? around - 1 : faces;
    return part;
}
