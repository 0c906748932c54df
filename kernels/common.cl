/* Sharing out work, summing over a work-group, and random data. Buffers are padded with zeros to
 * whole vectors, so no kernel has a remainder loop. */

/* The indices that this work-item visits. A processor runs one item a group, over a stretch of
 * its own; on a GPU, neighbouring items take neighbouring indices. */
typedef struct {
    ulong first, end, step;
} Span;

INLINE Span span_of(Arguments args, ulong count) {
#if PROCESSOR
    ulong share = GROUP_COUNT == 1 ? count : (count + GROUP_COUNT - 1) / GROUP_COUNT;
    ulong first = share * GROUP_ID;
    Span span = {first, first + share < count ? first + share : count, 1};
#else
    Span span = {get_global_id(0), count, get_global_size(0)};
#endif
    return span;
}

/* A long sum in single precision would stall, so a processor sums in blocks. */
INLINE Span block_at(Span span, ulong first) {
    Span block = {first, PROCESSOR && first + 1024 < span.end ? first + 1024 : span.end, span.step};
    return block;
}

#define FOR_EACH(i, span) for (ulong i = (span).first; i < (span).end; i += (span).step)
#define FOR_BLOCKS(block, span)                                                                    \
    for (Span block = block_at(span, (span).first); block.first < (span).end;                      \
         block = block_at(span, block.end))

#define VECTORS(reals) (((reals) + WIDTH - 1) / WIDTH)
#define AS_VECTORS(pointer) ((GLOBAL realv *)(pointer))

typedef union {
    realv vector;
    uintv bits;
    real reals[WIDTH];
    uint words[WORDS];
} Lanes;

INLINE realv broadcast(real value) {
    Lanes lanes;
    UNROLLED
    for (int k = 0; k < WIDTH; k++)
        lanes.reals[k] = value;
    return lanes.vector;
}

INLINE real lanes_sum(realv vector) {
    Lanes lanes = {vector};
    UNROLLED
    for (int width = WIDTH / 2; width > 0; width /= 2) {
        UNROLLED
        for (int k = 0; k < width; k++)
            lanes.reals[k] += lanes.reals[k + width];
    }
    return lanes.reals[0];
}

#if !PROCESSOR
/* Item k below `count`, which is at most 4, gets the group's sum of values[k]. `scratch` holds
 * count * SUM_GROUP. Two stages of 32 take fewer barriers than a tree. */
INLINE real spread_sums(const real *values, int count, LOCAL real *scratch) {
    real sums[4] = {0, 0, 0, 0};
    const uint item = ITEM_ID, lanes = SUM_GROUP < 128 ? SUM_GROUP / 4 : 32;
    UNROLLED
    for (int k = 0; k < count; k++)
        scratch[k * SUM_GROUP + item] = values[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < count * lanes) {
        LOCAL real *column = scratch + item / lanes * SUM_GROUP + item % lanes;
        real parts[4] = {0, 0, 0, 0};
        UNROLLED
        for (uint k = 0; k < SUM_GROUP / lanes; k++)
            parts[k % 4] += column[k * lanes];
        column[0] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < count) {
        UNROLLED
        for (uint k = 0; k < lanes; k++)
            sums[k % 4] += scratch[item * SUM_GROUP + (k + item) % lanes];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
#endif

/* Replaces `count` values with their sums over the group, in every item. */
INLINE void group_sum(real *values, int count, LOCAL real *scratch) {
#if !PROCESSOR
    real sum = spread_sums(values, count, scratch);
    if (ITEM_ID < count)
        scratch[ITEM_ID * SUM_GROUP] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (int k = 0; k < count; k++)
        values[k] = scratch[k * SUM_GROUP];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Leaves the group's `count` sums in `slots`, each slot with a place for every group. Item 0
 * gets the first. */
INLINE real store_sums(Arguments args, const real *values, int count, GLOBAL real *slots,
                       LOCAL real *scratch) {
#if PROCESSOR
    for (int k = 0; k < count; k++)
        slots[(ulong)k * GROUP_COUNT + GROUP_ID] = values[k];
    return values[0];
#else
    real sum = spread_sums(values, count, scratch);
    if (ITEM_ID < count)
        slots[ITEM_ID * GROUP_COUNT + GROUP_ID] = sum;
    return sum;
#endif
}

INLINE realv term_at(const GLOBAL realv *x, const GLOBAL realv *y, ulong at, bool products) {
    if (products)
        return x[at] * y[at];
    return x[at];
}

/* For sum_over: each group takes four neighbouring stretches of its own length at a time. */
INLINE Span tiles_of(Arguments args, ulong count) {
    Span span = span_of(args, count);
#if !PROCESSOR
    span.first = 4 * SUM_GROUP * GROUP_ID + ITEM_ID;
#endif
    return span;
}

/* This item's part of x.y, or of the plain sum of x. It loads four vectors at a time, `gap`
 * apart, and then moves on by four steps. */
INLINE real sum_over(Span span, ulong gap, const GLOBAL realv *x, const GLOBAL realv *y,
                     bool products) {
    real total = 0;
    FOR_BLOCKS (block, span) {
        realv sums[4] = {broadcast(0), broadcast(0), broadcast(0), broadcast(0)};
        ulong i = block.first;
        for (; i + 3 * gap < block.end; i += 4 * block.step) {
            UNROLLED
            for (uint k = 0; k < 4; k++)
                sums[k] += term_at(x, y, i + k * gap, products);
        }
        UNROLLED
        for (uint k = 0; k < 3; k++) {
            if (i + k * gap < block.end)
                sums[k] += term_at(x, y, i + k * gap, products);
        }
        total += lanes_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
    return total;
}

/* Matches random_hash in src/base/stats.c. */
INLINE ulong random_bits(ulong value) {
    ulong bits = value * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

/* Matches device_random in src/device/pattern.c. */
INLINE real random_real(ulong seed, ulong index) {
    ulong bits = random_bits((seed << 48) + index + 1);
#if REAL_BYTES == 8
    return (real)(long)(bits >> 12) * 0x1p-52;
#else
    return (real)((float)(int)(bits >> 41) * 0x1p-23f);
#endif
}

/* Sets `entries` reals from `stride` on: n of them to beta + alpha * random, the rest to zero. */
KERNEL1(fill, x) {
    Span span = span_of(args, args.entries);
    FOR_EACH (i, span) {
        x[args.stride + i] =
            i < args.n ? (real)(args.beta + args.alpha * random_real(args.extra, i)) : 0;
    }
}

#if !NATIVE && REAL_BYTES == 4
/* For cuBLAS's 16-bit types. Sets n of them to `entries`, with random bits where `stride` has ones.
 */
KERNEL1(fill_shorts, x) {
    Span span = span_of(args, args.n);
    FOR_EACH (i, span) {
        ((GLOBAL unsigned short *)x)[i] =
            (unsigned short)((random_bits(2 * i + args.extra) & args.stride) | args.entries);
    }
}
#endif
