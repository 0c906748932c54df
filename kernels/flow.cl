/* ILU's triangular solves with no barrier between levels: a row waits only for the rows that it
 * needs. It follows the tiled product of sparse.cl, and suits a GPU on which one group can see
 * another's stores while both run.
 *
 * The factors are those of triangular.cl, by level, and no tile spans two levels. Each of the 2 n
 * rows leaves its result in a slot of its own, and the columns name slots. A slot of all ones is
 * empty; each solve empties the other's slots for the next time. `factors` holds `entries` values,
 * the n inverse pivots and the slots, and as integers the columns, the row starts, each row's place
 * in z, the number of tiles taken, and the tiles. */

INLINE bool is_empty(real slot) {
    RealWords bits = {slot};
    return (bits.words[0] & bits.words[REAL_BYTES / 4 - 1]) == ~0u;
}

/* Puts a round's products in `scratch`, once their slots are filled. All that are still empty are
 * read again together, so that the last to be filled is seen after one load. */
INLINE void await_products(Round round, Share share, const volatile GLOBAL real *slots,
                           LOCAL real *scratch) {
    real solved[ROUND];
    UNROLLED
    for (uint k = 0; k < ROUND; k++)
        solved[k] = share.from + k * SUM_GROUP + ITEM_ID < share.to ? slots[round.columns[k]] : 0;
    for (;;) {
        bool waits = false;
        UNROLLED
        for (uint k = 0; k < ROUND; k++)
            waits |= is_empty(solved[k]);
        if (!waits)
            break;
        UNROLLED
        for (uint k = 0; k < ROUND; k++)
            if (is_empty(solved[k]))
                solved[k] = slots[round.columns[k]];
    }
    UNROLLED
    for (uint k = 0; k < ROUND; k++)
        scratch[k * SUM_GROUP + ITEM_ID] = round.values[k] * solved[k];
}

/* A result of all ones is a NaN, and becomes another. */
INLINE void fill_slot(volatile GLOBAL real *slot, real value) {
    RealWords bits = {value};
    bits.words[0] ^= is_empty(value);
    *slot = bits.value;
}

INLINE void empty_slot(GLOBAL real *slot) {
    RealWords bits;
    bits.words[0] = bits.words[REAL_BYTES / 4 - 1] = ~0u;
    *slot = bits.value;
}

/* One solve, whose tiles are those from `stride` up to `extra`. Groups take them in order, so the
 * first unfinished tile always belongs to a group that is running, and waits for nothing. */
RESIDENT KERNEL3(triangular_flow, factors, r, z) {
    LOCAL_ARRAY real scratch[PRODUCT_SCRATCH];
    LOCAL_ARRAY uint drawn;
    const uint n = args.n, count = args.extra - args.stride;
    GLOBAL real *pivots = factors + args.entries, *slots = pivots + n;
    GLOBAL uint *columns = (GLOBAL uint *)(slots + 2 * args.n), *starts = columns + args.entries;
    GLOBAL uint *places = starts + 2 * args.n + 1, *taken = places + 2 * args.n;
    Csr csr = {factors, columns, starts, taken + 1};
    for (;;) {
        if (ITEM_ID == 0) {
            drawn = atomic_add(taken, 1);
            if (drawn == count + GROUP_COUNT - 1)
                (void)atomic_xchg(taken, 0);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (drawn >= count)
            break;
        GLOBAL uint *tile = csr.tiles + (args.stride + drawn) * TILE_WORDS;
        Share share = share_of(csr, tile);
        Round round = load_round(csr, share.from, share.to);
        uint place = 0;
        real value = 0;
        if (share.has_row) {
            place = places[share.row];
            value = share.row < n ? r[place] : pivots[share.row - n] * z[place];
        }
        await_products(round, share, slots, scratch);
        real sum = sum_share(share, scratch);
        if (share.has_row && (share.whole || join_pieces(tile, &sum))) {
            fill_slot(slots + share.row, value - sum);
            z[place] = value - sum;
            empty_slot(slots + (share.row < n ? share.row + n : share.row - n));
        }
    }
}
