/* The sparse product, with the sums that the fused solvers take from it.
 *
 * One buffer holds the matrix, since every buffer argument slows a launch: `entries` values, as
 * many columns, n + 1 row starts, and a table of `extra` tiles. With no tiles, the work is shared
 * out by rows. On a GPU the build sets ROW_LANES (items that share a row), ROUND (entries that an
 * item loads at once), TILED, and STREAMED if the matrix does not fit the cache. */

typedef enum {
    SUMS_NONE,
    SUMS_ALPHA, /* a.y */
    SUMS_OMEGA, /* b.y, y.y, a.y, a.b; b is x - alpha v if the operand has that */
    SUMS_CG     /* x.y, and y.y weighted by b if there is one */
} Sums;

/* What the matrix multiplies: x, x - alpha v, or d (x - alpha v). */
typedef enum { OPERAND_PLAIN, OPERAND_SHIFTED, OPERAND_SCALED } Operand;

typedef struct {
    const GLOBAL real *x, *a, *b;
    GLOBAL real *y;
    Sums kind;
    bool weighted; /* b is read */
    Operand operand;
    const GLOBAL real *v, *d;
    real alpha;
    uint step; /* of a multigrid cycle, as in cycle_layout.h */
    GLOBAL real *rhs;
} Product;

typedef struct {
    const GLOBAL real *values;
    const GLOBAL uint *columns, *starts;
    GLOBAL uint *tiles;
} Csr;

typedef struct {
    real a, b;
} RowOperands;

/* A cycle's step makes a + b s of the row's product s. */
INLINE RowOperands step_operands(Product product, uint row) {
    RowOperands operands = {0, 1};
    if (product.step == CYCLE_PROLONG) {
        operands.a = product.y[row];
    } else if (product.step == CYCLE_RESIDUAL) {
        operands.a = product.rhs[row];
        operands.b = -1;
    } else if (product.step == CYCLE_RESTRICT) {
        operands.b = product.d[row];
    } else {
        operands.a = product.x[row] + product.d[row] * product.rhs[row];
        operands.b = -product.d[row];
    }
    return operands;
}

/* Loaded before the row's own chain of loads, so that they do not lengthen it. */
INLINE RowOperands row_operands(Product product, uint row) {
    RowOperands operands = {0, 1};
    if (product.step != CYCLE_PRODUCT)
        return step_operands(product, row);
    if (product.kind != SUMS_NONE)
        operands.a = product.a[row];
    if (product.weighted)
        operands.b = product.b[row];
    if (product.operand != OPERAND_PLAIN)
        operands.b = product.x[row] - product.alpha * product.v[row];
    return operands;
}

INLINE void finish_row(Product product, uint row, RowOperands operands, real y, real *sums) {
    if (product.step == CYCLE_RESTRICT)
        product.rhs[row] = y;
    product.y[row] = product.step == CYCLE_PRODUCT ? y : operands.a + operands.b * y;
    if (product.kind == SUMS_OMEGA) {
        sums[0] += operands.b * y;
        sums[1] += y * y;
        sums[2] += operands.a * y;
        sums[3] += operands.a * operands.b;
    } else if (product.kind != SUMS_NONE) {
        sums[0] += operands.a * y;
        if (product.kind == SUMS_CG)
            sums[1] += operands.b * y * y;
    }
}

/* The reals of `scratch` for a product alone, and for one with its sums. */
#if !PROCESSOR && TILED
#define PRODUCT_SCRATCH (ROUND * SUM_GROUP * (TILE_FAN + 2) / TILE_FAN)
#define SPARSE_SCRATCH PRODUCT_SCRATCH
#else
#define PRODUCT_SCRATCH (2 * SUM_GROUP)
#define SPARSE_SCRATCH (4 * SUM_GROUP)
#endif

#if PROCESSOR || TILED
typedef union {
    real value;
    uint words[REAL_BYTES / 4];
} RealWords;

/* Adds up the pieces of a row in a tree, whose order is fixed. Each piece leaves its sum in its
 * tile, and the last of TILE_FAN siblings to arrive takes their total a level up, so none waits.
 * Returns whether *sum is now that of the whole row. */
INLINE bool join_pieces(GLOBAL uint *tile, real *sum) {
    uint piece = tile[TILE_PIECE], pieces = tile[TILE_PIECE_COUNT];
    GLOBAL uint *first = tile - (ulong)piece * TILE_WORDS;
    for (uint step = 1; step < pieces; step *= TILE_FAN) {
        RealWords mine = {*sum};
        GLOBAL uint *place = first + (ulong)piece * TILE_WORDS + TILE_SUM;
        piece -= piece % (TILE_FAN * step);
        if (piece + step >= pieces)
            continue;
        uint siblings = (pieces - piece + step - 1) / step;
        siblings = siblings < TILE_FAN ? siblings : TILE_FAN;
        /* The second sibling's counter serves no other level. */
        GLOBAL uint *arrivals = first + (ulong)(piece + step) * TILE_WORDS + TILE_ARRIVALS;
        /* OpenCL's fence need not reach other groups. So the arrival also waits for the exchanges'
         * results, through a zero that the compiler cannot foresee. */
        uint zero = pieces >> 31;
        UNROLLED
        for (uint word = 0; word < REAL_BYTES / 4; word++)
            zero &= atomic_xchg(place + word, mine.words[word]);
        FENCE();
        if (atomic_add(arrivals, 1 + zero) + 1 < siblings)
            return false;
        FENCE();
        (void)atomic_xchg(arrivals, 0);
        RealWords theirs[TILE_FAN];
        UNROLLED
        for (uint k = 0; k < TILE_FAN; k++) {
            UNROLLED
            for (uint word = 0; word < REAL_BYTES / 4; word++)
                theirs[k].words[word] =
                    k < siblings
                        ? atomic_add(
                              first + (ulong)(piece + k * step) * TILE_WORDS + TILE_SUM + word, 0)
                        : 0;
        }
        *sum = 0;
        UNROLLED
        for (uint k = 0; k < TILE_FAN; k++)
            *sum += theirs[k].value;
    }
    return true;
}
#endif

#if !PROCESSOR
INLINE real operand_at(Product product, uint column) {
    real x = product.x[column];
    if (product.operand != OPERAND_PLAIN)
        x -= product.alpha * product.v[column];
    return product.operand == OPERAND_SCALED ? product.d[column] * x : x;
}
#endif

#if PROCESSOR

INLINE real sum_entries(Csr csr, Product product, ulong at, ulong end) {
    real even = 0, odd = 0;
    for (; at + 4 <= end; at += 4) {
        FETCH_AHEAD(csr.values + at);
        FETCH_AHEAD(csr.columns + at);
        even += csr.values[at] * product.x[csr.columns[at]];
        odd += csr.values[at + 1] * product.x[csr.columns[at + 1]];
        even += csr.values[at + 2] * product.x[csr.columns[at + 2]];
        odd += csr.values[at + 3] * product.x[csr.columns[at + 3]];
    }
    UNROLLED
    for (int k = 0; k < 3; k++) {
        if (at == end)
            break;
        odd += csr.values[at] * product.x[csr.columns[at]];
        at++;
    }
    return even + odd;
}

/* The rows stored at these places, whose numbers are in `order`, or are their places if it is null.
 */
INLINE void multiply_span(Csr csr, Product product, Span places, const GLOBAL uint *order,
                          real *sums) {
    FOR_BLOCKS (block, places) {
        real block_sums[4] = {0, 0, 0, 0};
        ulong at = csr.starts[block.first];
        FOR_EACH (place, block) {
            ulong end = csr.starts[place + 1];
            uint row = order ? order[place] : (uint)place;
            real y = sum_entries(csr, product, at, end);
            finish_row(product, row, row_operands(product, row), y, block_sums);
            at = end;
        }
        UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] += block_sums[k];
    }
}

/* Each group takes an equal run of the rows, or of the tiles. In a tile, neighbouring rows are
 * stored by length, so that a core foresees where each ends; their numbers follow the table of
 * tiles. */
INLINE void multiply_rows(Arguments args, Csr csr, Product product, real *sums,
                          LOCAL real *scratch) {
    if (args.extra == 0) {
        multiply_span(csr, product, span_of(args, args.n), 0, sums);
        return;
    }
    Span tiles = span_of(args, args.extra);
    FOR_EACH (index, tiles) {
        GLOBAL uint *tile = csr.tiles + index * TILE_WORDS;
        uint row = tile[TILE_ROW], from = tile[TILE_ENTRY];
        if (tile[TILE_PIECE_COUNT] == 1) {
            Span places = {row, row + tile[TILE_ROW_COUNT], 1};
            multiply_span(csr, product, places, csr.tiles + args.extra * TILE_WORDS, sums);
            continue;
        }
        real y = sum_entries(csr, product, from, from + tile[TILE_ENTRY_COUNT]);
        if (join_pieces(tile, &y))
            finish_row(product, row, row_operands(product, row), y, sums);
    }
}

#elif TILED

typedef struct {
    uint columns[ROUND];
    real values[ROUND];
} Round;

/* CSR-Stream. Items that shared a row would each load a few bytes from many lines, so the group
 * loads a round of entries in order. Each line is then used once. Telling NVIDIA's caches so keeps
 * the vectors in them, but loses a matrix that would have fitted. */
INLINE Round load_round(Csr csr, uint from, uint to) {
    Round round;
    UNROLLED
    for (uint k = 0; k < ROUND; k++) {
        uint at = min(from + k * SUM_GROUP + (uint)ITEM_ID, max(to, 1u) - 1);
#if STREAMED && (defined(__CUDACC__) || defined(__NV_CL_C_VERSION))
        asm("ld.global.cs.u32 %0, [%1];" : "=r"(round.columns[k]) : "l"(csr.columns + at));
#if REAL_BYTES == 8
        asm("ld.global.cs.f64 %0, [%1];" : "=d"(round.values[k]) : "l"(csr.values + at));
#else
        asm("ld.global.cs.f32 %0, [%1];" : "=f"(round.values[k]) : "l"(csr.values + at));
#endif
#else
        round.columns[k] = csr.columns[at];
        round.values[k] = csr.values[at];
#endif
    }
    return round;
}

/* Adds the terms from `at` up to `stop` to y. */
INLINE real add_terms(real y, LOCAL real *terms, uint at, uint stop) {
    for (; at < stop; at += ROUND) {
        real values[ROUND];
        UNROLLED
        for (uint k = 0; k < ROUND; k++)
            values[k] = at + k < stop ? terms[at + k] : 0;
        UNROLLED
        for (uint gap = 1; gap < ROUND; gap *= 2) {
            UNROLLED
            for (uint k = 0; k + gap < ROUND; k += 2 * gap)
                values[k] += values[k + gap];
        }
        y += values[0];
    }
    return y;
}

/* After the products come levels of partial sums, each of TILE_FAN terms of the level before. The
 * items start on different terms, and so in different banks. */
INLINE void sum_levels(uint levels, LOCAL real *terms) {
    const uint item = ITEM_ID;
    for (uint count = ROUND * SUM_GROUP; levels > 0; levels--, count /= TILE_FAN) {
        if (item < count / TILE_FAN) {
            real sum = 0;
            UNROLLED
            for (uint k = 0; k < TILE_FAN; k++)
                sum += terms[item * TILE_FAN + (k + item / (16 / REAL_BYTES)) % TILE_FAN];
            terms[count + item] = sum;
        }
        terms += count;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* A long run takes its ragged ends from one level, and the rest from the next. */
INLINE real sum_run(uint levels, LOCAL real *terms, uint first, uint end) {
    real y = 0;
    for (uint count = ROUND * SUM_GROUP; levels > 0 && end - first > TILE_FEW;
         levels--, count /= TILE_FAN) {
        uint inner_first = (first + TILE_FAN - 1) / TILE_FAN, inner_end = end / TILE_FAN;
        y = add_terms(y, terms, first, inner_first * TILE_FAN);
        y = add_terms(y, terms, inner_end * TILE_FAN, end);
        first = inner_first;
        end = inner_end;
        terms += count;
    }
    return add_terms(y, terms, first, end);
}

/* An item's part in a tile, which has at most one round of entries, and a row for each item. */
typedef struct {
    uint from, to, levels; /* the tile's */
    bool whole;            /* it is not a piece of a row */
    bool has_row;
    uint row, first, end;
} Share;

INLINE Share share_of(Csr csr, const GLOBAL uint *tile) {
    Share share = {.from = tile[TILE_ENTRY],
                   .to = tile[TILE_ENTRY] + tile[TILE_ENTRY_COUNT],
                   .levels = tile[TILE_LEVELS],
                   .whole = tile[TILE_PIECE_COUNT] == 1,
                   .has_row = ITEM_ID < tile[TILE_ROW_COUNT],
                   .row = tile[TILE_ROW] + (uint)ITEM_ID};
    if (share.has_row) {
        share.first = csr.starts[share.row];
        share.end = csr.starts[share.row + 1];
    }
    return share;
}

/* Of the products that the group has just put in `scratch`. */
INLINE real sum_share(Share share, LOCAL real *scratch) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum_levels(share.levels, scratch);
    return share.has_row ? sum_run(share.levels, scratch, max(share.first, share.from) - share.from,
                                   min(share.end, share.to) - share.from)
                         : 0;
}

/* The first barrier waits for the previous tile's sums. It also keeps a compiler that is short of
 * registers from putting off some of the round's loads. */
INLINE void multiply_rows(Arguments args, Csr csr, Product product, real *sums,
                          LOCAL real *scratch) {
    for (uint index = GROUP_ID; index < args.extra; index += GROUP_COUNT) {
        GLOBAL uint *tile = csr.tiles + (ulong)index * TILE_WORDS;
        Share share = share_of(csr, tile);
        Round round = load_round(csr, share.from, share.to);
        RowOperands operands = {0, 0};
        if (share.has_row && share.whole)
            operands = row_operands(product, share.row);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint k = 0; k < ROUND; k++)
            scratch[k * SUM_GROUP + ITEM_ID] =
                round.values[k] * operand_at(product, round.columns[k]);
        real y = sum_share(share, scratch);
        if (share.has_row && (share.whole || join_pieces(tile, &y)))
            finish_row(product, share.row,
                       share.whole ? operands : row_operands(product, share.row), y, sums);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#else

/* Every load of a round is issued before any is used. */
INLINE real partial_row(Csr csr, Product product, uint first, uint end, uint step) {
    real sum = 0;
    for (; first < end; first += ROUND * step) {
        uint columns[ROUND];
        real values[ROUND];
        UNROLLED
        for (uint k = 0; k < ROUND; k++) {
            uint at = first + k * step;
            columns[k] = csr.columns[at < end ? at : first];
            values[k] = at < end ? csr.values[at] : 0;
        }
        UNROLLED
        for (uint k = 0; k < ROUND; k++)
            sum += values[k] * operand_at(product, columns[k]);
    }
    return sum;
}

/* Two parts of `scratch` are used in turn, so that one barrier a round is enough. */
INLINE void multiply_rows(Arguments args, Csr csr, Product product, real *sums,
                          LOCAL real *scratch) {
    const uint item = ITEM_ID, lane = item % ROW_LANES, rows = args.n;
    const uint group_rows = get_local_size(0) / ROW_LANES;
    uint turn = 0;
    for (uint base = GROUP_ID * group_rows; base < rows; base += GROUP_COUNT * group_rows) {
        uint row = base + item / ROW_LANES, first = 0, end = 0;
        RowOperands operands = {0, 0};
        if (row < rows) {
            first = csr.starts[row];
            end = csr.starts[row + 1];
            if (lane == 0)
                operands = row_operands(product, row);
        }
        bool mine = row < rows;
        real y = partial_row(csr, product, first + lane, mine ? end : 0, ROW_LANES);
#if ROW_LANES > 1
        turn ^= SUM_GROUP;
        scratch[turn + item] = y;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            UNROLLED
            for (uint k = 1; k < ROW_LANES; k++)
                y += scratch[turn + item + k];
        }
#else
        /* Over many rounds the items would drift apart, and stop sharing the lines that they load.
         */
        if (product.kind != SUMS_NONE)
            barrier(CLK_LOCAL_MEM_FENCE);
#endif
        if (mine && lane == 0)
            finish_row(product, row, operands, y, sums);
    }
#if ROW_LANES > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#endif

INLINE Csr csr_of(Arguments args, GLOBAL real *matrix) {
    GLOBAL uint *columns = (GLOBAL uint *)(matrix + args.entries);
    Csr csr = {matrix, columns, columns + args.entries, columns + args.entries + args.n + 1};
    return csr;
}

/* Its groups are of SUM_GROUP items, or fewer if there are no tiles. */
#if !PROCESSOR && TILED
RESIDENT
#endif
KERNEL3(sparse_multiply, matrix, x, y) {
    LOCAL_ARRAY real scratch[PRODUCT_SCRATCH];
    real sums[4] = {0, 0, 0, 0};
    Product product = {.x = x, .y = y, .kind = SUMS_NONE};
    multiply_rows(args, csr_of(args, matrix), product, sums, scratch);
}
