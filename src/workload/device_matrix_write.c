/* Lays a planned matrix out in its buffer, as kernels/sparse.cl describes. */
#include "workload/device_matrix.h"

#include <stdlib.h>

/* Where the parts of a matrix lie in its buffer, in bytes. */
typedef struct {
    const Buffer *buffer;
    size_t real, values, columns, starts, tiles, order, end;
} MatrixPlaces;

static MatrixPlaces places_of(const DeviceMatrix *planned, size_t offset) {
    const size_t index = sizeof(uint32_t);
    MatrixPlaces at = {.buffer = &planned->buffer, .real = planned->program.real, .values = offset};
    at.columns = offset + planned->entries * at.real;
    at.starts = at.columns + planned->entries * index;
    at.tiles = at.starts + (planned->rows + 1) * index;
    at.order = at.tiles + planned->tiles * sizeof(Tile);
    at.end = at.order + (planned->sorted ? planned->rows * index : 0);
    return at;
}

size_t device_matrix_bytes(const DeviceMatrix *planned) {
    return places_of(planned, 0).end;
}

RoutineMatrix device_matrix_for_routines(const DeviceMatrix *uploaded, const Matrix *matrix) {
    MatrixPlaces at = places_of(uploaded, 0);
    return (RoutineMatrix){matrix, at.buffer, at.columns, at.starts};
}

/* Writes `count` entries from the one numbered `first` on. */
static Status write_entries(const MatrixPlaces *at, size_t first, size_t count,
                            const double *values, const uint32_t *columns, Error *error) {
    TRY(buffer_write_reals(at->buffer, at->real, at->values / at->real + first, count, values,
                           error));
    return buffer_write(at->buffer, at->columns + first * sizeof *columns, count * sizeof *columns,
                        columns, error);
}

static Status write_sorted_tile(const MatrixPlaces *at, const Matrix *matrix, const Tile *tile,
                                Matrix *room, uint32_t *order, Error *error) {
    const size_t index = sizeof(uint32_t), row = tile->words[TILE_ROW],
                 rows = tile->words[TILE_ROW_COUNT], first = tile->words[TILE_ENTRY],
                 count = tile->words[TILE_ENTRY_COUNT];
    if (tile->words[TILE_PIECE_COUNT] > 1)
        return write_entries(at, first, count, matrix->value + first, matrix->column + first,
                             error);
    tile_sort_rows(matrix, tile, room, order);
    TRY(buffer_write(at->buffer, at->starts + row * index, (rows + 1) * index, room->starts,
                     error));
    TRY(buffer_write(at->buffer, at->order + row * index, rows * index, order, error));
    return count > 0 ? write_entries(at, first, count, room->value, room->column, error)
                     : STATUS_OK;
}

static Status write_sorted(const MatrixPlaces *at, const DeviceMatrix *planned,
                           const Matrix *matrix, const Tile *tiles, Error *error) {
    size_t most = planned->limits.most_work;
    Matrix room = {0};
    uint32_t *order = calloc(most, sizeof *order);
    Status status =
        order ? matrix_allocate(&room, most, matrix->columns, most, error) : FAIL_MEMORY(error);
    for (size_t i = 0; i < planned->tiles && status == STATUS_OK; i++)
        status = write_sorted_tile(at, matrix, &tiles[i], &room, order, error);
    matrix_free(&room);
    free(order);
    return status;
}

static Status write_tiles(const MatrixPlaces *at, const DeviceMatrix *planned, const Matrix *matrix,
                          Error *error) {
    Tile *tiles = calloc(planned->tiles, sizeof *tiles);
    if (!tiles)
        return FAIL_MEMORY(error);
    tiles_cut(matrix, 0, matrix->rows, planned->limits, tiles);
    Status status =
        buffer_write(at->buffer, at->tiles, planned->tiles * sizeof *tiles, tiles, error);
    if (status == STATUS_OK && planned->sorted)
        status = write_sorted(at, planned, matrix, tiles, error);
    free(tiles);
    return status;
}

Status device_matrix_write(const DeviceMatrix *planned, const Matrix *matrix, size_t offset,
                           Error *error) {
    const size_t index = sizeof(uint32_t);
    MatrixPlaces at = places_of(planned, offset);
    if (!planned->sorted) {
        TRY(write_entries(&at, 0, matrix->entries, matrix->value, matrix->column, error));
        TRY(buffer_write(at.buffer, at.starts, (matrix->rows + 1) * index, matrix->starts, error));
    }
    return planned->tiles > 0 ? write_tiles(&at, planned, matrix, error) : STATUS_OK;
}
