#include "workload/tiles.h"

#include <string.h>

static size_t work_of(const Matrix *matrix, size_t first, size_t end, size_t row_work) {
    return matrix->starts[end] - matrix->starts[first] + (end - first) * row_work;
}

static uint32_t levels_for(size_t terms) {
    uint32_t levels = 0;
    for (; terms > TILE_FEW && levels < TILE_MOST_LEVELS; terms /= TILE_FAN)
        levels++;
    return levels;
}

/* The pieces are of equal length. Returns how many there are. */
static size_t cut_row(const Matrix *matrix, size_t row, TileLimits limits, Tile *tiles) {
    size_t length = matrix_row_length(matrix, row), pieces = (length - 1) / limits.most_work + 1;
    for (size_t piece = 0; tiles && piece < pieces; piece++) {
        size_t from = piece * length / pieces, to = (piece + 1) * length / pieces;
        tiles[piece] = (Tile){{[TILE_ROW] = (uint32_t)row,
                               [TILE_ROW_COUNT] = 1,
                               [TILE_ENTRY] = (uint32_t)(matrix->starts[row] + from),
                               [TILE_ENTRY_COUNT] = (uint32_t)(to - from),
                               [TILE_LEVELS] = levels_for(to - from),
                               [TILE_PIECE] = (uint32_t)piece,
                               [TILE_PIECE_COUNT] = (uint32_t)pieces}};
    }
    return pieces;
}

/* As many rows from `first` on as fit; none if the first does not. */
static Tile gather_rows(const Matrix *matrix, size_t first, size_t stop, TileLimits limits) {
    size_t end = first, longest = 0;
    for (; end < stop && end - first < limits.most_rows &&
           work_of(matrix, first, end + 1, limits.row_work) <= limits.most_work;
         end++)
        if (matrix_row_length(matrix, end) > longest)
            longest = matrix_row_length(matrix, end);
    return (Tile){{[TILE_ROW] = (uint32_t)first,
                   [TILE_ROW_COUNT] = (uint32_t)(end - first),
                   [TILE_ENTRY] = matrix->starts[first],
                   [TILE_ENTRY_COUNT] = (uint32_t)work_of(matrix, first, end, 0),
                   [TILE_LEVELS] = levels_for(longest),
                   [TILE_PIECE_COUNT] = 1}};
}

size_t tiles_cut(const Matrix *matrix, size_t first, size_t end, TileLimits limits, Tile *tiles) {
    size_t count = 0;
    for (size_t row = first; row < end;) {
        Tile tile = gather_rows(matrix, row, end, limits);
        if (tile.words[TILE_ROW_COUNT] == 0) {
            count += cut_row(matrix, row++, limits, tiles ? tiles + count : NULL);
            continue;
        }
        if (tiles)
            tiles[count] = tile;
        count++;
        row += tile.words[TILE_ROW_COUNT];
    }
    return count;
}

double tiles_row_imbalance(const Matrix *matrix, size_t parts, size_t row_work) {
    size_t most = 0;
    for (size_t part = 0; part < parts; part++) {
        size_t work = work_of(matrix, part * matrix->rows / parts,
                              (part + 1) * matrix->rows / parts, row_work);
        most = work > most ? work : most;
    }
    return (double)(most * parts) / (double)work_of(matrix, 0, matrix->rows, row_work);
}

/* The vectors' elements for a window of rows stay in the first cache. Rows that are longer than any
 * class are too long for their ends to matter. */
enum { WINDOW = 128, LENGTH_CLASSES = 128 };

static size_t class_of(const Matrix *matrix, size_t row) {
    size_t length = matrix_row_length(matrix, row);
    return length < LENGTH_CLASSES ? length : LENGTH_CLASSES - 1;
}

static void order_window(const Matrix *matrix, size_t first, size_t end, uint32_t *order) {
    size_t next[LENGTH_CLASSES + 1] = {0};
    for (size_t row = first; row < end; row++)
        next[class_of(matrix, row) + 1]++;
    for (size_t each = 1; each < LENGTH_CLASSES; each++)
        next[each] += next[each - 1];
    for (size_t row = first; row < end; row++)
        order[next[class_of(matrix, row)]++] = (uint32_t)row;
}

void tile_sort_rows(const Matrix *matrix, const Tile *tile, Matrix *sorted, uint32_t *order) {
    size_t first = tile->words[TILE_ROW], rows = tile->words[TILE_ROW_COUNT], at = 0;
    for (size_t place = 0; place < rows; place += WINDOW)
        order_window(matrix, first + place, first + (place + WINDOW < rows ? place + WINDOW : rows),
                     order + place);
    sorted->starts[0] = matrix->starts[first];
    for (size_t place = 0; place < rows; place++) {
        size_t from = matrix->starts[order[place]],
               length = matrix_row_length(matrix, order[place]);
        memcpy(sorted->column + at, matrix->column + from, length * sizeof *sorted->column);
        memcpy(sorted->value + at, matrix->value + from, length * sizeof *sorted->value);
        at += length;
        sorted->starts[place + 1] = sorted->starts[0] + (uint32_t)at;
    }
}
