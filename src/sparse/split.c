#include "sparse/split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Status matrix_part(const Matrix *matrix, size_t ranks, RankPart *part, Error *error) {
    /* For each column and then each rank, 1 + the last rank that needed it. */
    size_t rows = matrix->rows;
    uint32_t *needed = calloc(rows + ranks, sizeof *needed);
    if (!needed)
        return FAIL_MEMORY(error);
    *part = (RankPart){0};
    for (uint32_t rank = 0; rank < ranks; rank++) {
        size_t first = partition_first_row(rows, ranks, rank),
               end = partition_first_row(rows, ranks, rank + 1);
        double ghosts = 0, neighbours = 0;
        for (size_t at = matrix->starts[first]; at < matrix->starts[end]; at++) {
            size_t column = matrix->column[at];
            if ((column >= first && column < end) || needed[column] == rank + 1)
                continue;
            uint32_t *owner = &needed[rows + partition_owner(rows, ranks, column)];
            ghosts++;
            neighbours += *owner != rank + 1;
            needed[column] = *owner = rank + 1;
        }
        *part = (RankPart){fmax(part->entries, matrix->starts[end] - matrix->starts[first]),
                           fmax(part->ghosts, ghosts), fmax(part->neighbours, neighbours)};
    }
    free(needed);
    return STATUS_OK;
}

Status matrix_slice(const Matrix *matrix, size_t first, size_t end, Matrix *slice, Error *error) {
    uint32_t start = matrix->starts[first];
    TRY(matrix_allocate(slice, end - first, matrix->columns, matrix->starts[end] - start, error));
    memcpy(slice->name, matrix->name, sizeof slice->name);
    for (size_t row = first; row <= end; row++)
        slice->starts[row - first] = matrix->starts[row] - start;
    memcpy(slice->column, matrix->column + start, slice->entries * sizeof *slice->column);
    memcpy(slice->value, matrix->value + start, slice->entries * sizeof *slice->value);
    return STATUS_OK;
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool is_ghost(const Matrix *slice, size_t first, size_t at) {
    return slice->column[at] < first || slice->column[at] >= first + slice->rows;
}

Status matrix_localise(Matrix *slice, size_t first, size_t ghosts_at, uint32_t **ghosts,
                       size_t *count, Error *error) {
    size_t uses = 0, kept = 0;
    for (size_t at = 0; at < slice->entries; at++)
        uses += is_ghost(slice, first, at);
    uint32_t *list = *ghosts = calloc(uses + 1, sizeof *list);
    if (!list)
        return FAIL_MEMORY(error);
    for (size_t at = 0, use = 0; at < slice->entries; at++)
        if (is_ghost(slice, first, at))
            list[use++] = slice->column[at];
    qsort(list, uses, sizeof *list, compare_indices);
    for (size_t use = 0; use < uses; use++)
        if (kept == 0 || list[use] != list[kept - 1])
            list[kept++] = list[use];
    for (size_t at = 0; at < slice->entries; at++) {
        uint32_t *column = &slice->column[at];
        const uint32_t *ghost = is_ghost(slice, first, at)
                                    ? bsearch(column, list, kept, sizeof *list, compare_indices)
                                    : NULL;
        *column = (uint32_t)(ghost ? ghosts_at + (size_t)(ghost - list) : *column - first);
    }
    slice->columns = ghosts_at + kept;
    *count = kept;
    return STATUS_OK;
}
