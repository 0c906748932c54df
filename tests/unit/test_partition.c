#include "unit.h"

#include "sparse/split.h"

#include <stdlib.h>

TEST(every_row_has_one_owner) {
    for (size_t ranks = 1; ranks <= 23; ranks++)
        for (size_t row = 0; row < 23; row++) {
            size_t owner = partition_owner(23, ranks, row);
            ck_assert_uint_le(partition_first_row(23, ranks, owner), row);
            ck_assert_uint_gt(partition_first_row(23, ranks, owner + 1), row);
        }
}

TEST(a_stencils_halo_is_that_of_its_matrix) {
    static const int64_t kinds[] = {3, 5, 7, 9, 27};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        Matrix matrix = {0};
        Stencil stencil = stencil_shape(4096, kinds[kind]);
        ASSERT_OK(matrix_generate(&matrix, 4096, (size_t)kinds[kind], &error));
        for (size_t ranks = 2; ranks <= 512; ranks *= 4) {
            RankPart counted, formula = partition_rows(&stencil, (double)ranks);
            ASSERT_OK(matrix_part(&matrix, ranks, &counted, &error));
            ASSERT_NEAR(formula.ghosts, counted.ghosts, stencil.corners ? 0.3 : 0.1);
            ck_assert_double_ge(formula.neighbours, counted.neighbours);
            if (ranks <= 8)
                ck_assert_double_eq(formula.neighbours, counted.neighbours);
        }
        matrix_free(&matrix);
    }
}

TEST(blocks_trade_their_faces) {
    Grid cube = {64 * 64 * 64, 64, 3, false}, full = {64 * 64 * 64, 64, 3, true};
    Stencil slabs = stencil_shape(64 * 64 * 64, 7);
    ck_assert_double_eq(partition_blocks(cube, 64).ghosts, 6 * 16 * 16);
    ck_assert_double_eq(partition_blocks(cube, 64).neighbours, 6);
    ck_assert_double_eq(partition_blocks(full, 64).neighbours, 26);
    ck_assert_double_eq(partition_blocks(cube, 7).ghosts, partition_rows(&slabs, 7).ghosts);
}

TEST(a_ranks_rows_give_its_part_of_the_product) {
    enum { ROWS = 500, FIRST = 170, END = 230, GHOSTS_AT = 64 };
    static const size_t kinds[] = {1, 4, 5, 27};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        Matrix whole = {0}, parts[2] = {0};
        double x[ROWS], y[ROWS], local_x[GHOSTS_AT + ROWS], local_y[END - FIRST];
        for (size_t i = 0; i < ROWS; i++)
            x[i] = (double)(i * i % 101);
        ASSERT_OK(matrix_generate(&whole, ROWS, kinds[kind], &error));
        matrix_multiply(&whole, x, y);
        ASSERT_OK(matrix_slice(&whole, FIRST, END, &parts[0], &error));
        ASSERT_OK(matrix_generate_rows(&parts[1], ROWS, kinds[kind], FIRST, END, &error));
        for (Matrix *part = parts; part < parts + 2; part++) {
            uint32_t *ghosts = NULL;
            size_t count = 0;
            ASSERT_OK(matrix_localise(part, FIRST, GHOSTS_AT, &ghosts, &count, &error));
            for (size_t i = 0; i < END - FIRST; i++)
                local_x[i] = x[FIRST + i];
            for (size_t i = 0; i < count; i++)
                local_x[GHOSTS_AT + i] = x[ghosts[i]];
            matrix_multiply(part, local_x, local_y);
            for (size_t i = 0; i < END - FIRST; i++)
                ck_assert_double_eq(local_y[i], y[FIRST + i]);
            free(ghosts);
            matrix_free(part);
        }
        matrix_free(&whole);
    }
}
