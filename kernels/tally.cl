/* Goes before a user's program, after tally_layout.h, when a kernel is instrumented to count. */

typedef struct {
    ulong sums[TALLY_SUMS];
    size_t arena, size, copied;
    __global uint *rows;
    __global uchar *map;
    __global ulong *log;
    uint room; /* in the log */
} WorkTally;

#define TALLY_DECLARATIONS                                                                         \
    __global uchar *tally_arena, __global uint *tally_rows, __global uchar *tally_map,             \
        __global ulong *tally_log, ulong tally_size
#define TALLY_BEGIN                                                                                \
    WorkTally tally_own = {{0},        (size_t)tally_arena, tally_size, 0,                         \
                           tally_rows, tally_map,           tally_log,  0};                        \
    __private WorkTally *tally_ = &tally_own;                                                      \
    tally_begin(tally_);
#define TALLY_BYTES(pointer, lanes) (sizeof *(pointer)0 * (lanes))
#define TALLY_INLINE __attribute__((always_inline))

/* One run is logged in each stretch of groups, at a place that falls in step with no pattern. */
TALLY_INLINE void tally_begin(__private WorkTally *tally) {
    uint groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    uint group = get_group_id(0) +
                 get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint item = get_local_id(0) +
                get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
    uint stretch = (groups - 1) / TALLY_RUNS + 1, run = group / stretch;
    uint chance = run * 2654435761U >> 8;
    tally->rows += group % TALLY_ROWS * 2 * TALLY_SUMS;
    tally->log += (run * TALLY_NEIGHBOURS + item % TALLY_NEIGHBOURS) * 2 * TALLY_DEPTH;
    if (group % stretch == chance % stretch &&
        item / TALLY_NEIGHBOURS == chance % ((items - 1) / TALLY_NEIGHBOURS + 1))
        tally->room = TALLY_DEPTH;
}

TALLY_INLINE void tally_add(__private WorkTally *tally, int sum, ulong amount) {
    tally->sums[sum] += amount;
}

/* Work-items that race here all write the same. */
TALLY_INLINE void tally_mark(__global uchar *map, size_t sector, int kind) {
    if (kind & TALLY_READS && !map[2 * sector])
        map[2 * sector] = 1;
    if (kind & TALLY_WRITES && !map[2 * sector + 1])
        map[2 * sector + 1] = 1;
}

/* `used` of the `size` bytes are asked for. Site 0 is not logged. Returns the address. */
TALLY_INLINE size_t tally_access(__private WorkTally *tally, size_t address, size_t size,
                                 size_t used, int kind, uint site) {
    size_t offset = address - tally->arena;
    if (offset > tally->size - size || size > tally->size) {
        tally->sums[TALLY_OUTSIDE] += (kind & TALLY_GLOBAL) != 0;
        return address;
    }
    tally->sums[TALLY_LOADED] += kind & TALLY_READS ? used : 0;
    tally->sums[TALLY_STORED] += kind & TALLY_WRITES ? used : 0;
    for (size_t at = 0; at < size; at += TALLY_SECTOR)
        tally_mark(tally->map, (offset + at) / TALLY_SECTOR, kind);
    /* One of the basic types is aligned to its size, and so lies in one sector. */
    if (size > 4)
        tally_mark(tally->map, (offset + size - 1) / TALLY_SECTOR, kind);
    if (tally->room > 0 && site > 0) {
        tally->room--;
        *tally->log++ = offset;
        *tally->log++ = (ulong)site << 32 | size;
    }
    return address;
}

/* A copy by the whole group, at the address in `copied`. Returns the count. */
TALLY_INLINE size_t tally_copy(__private WorkTally *tally, size_t count, size_t size, int kind) {
    if (count > 0 && get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
        tally_access(tally, tally->copied, count * size, count * size, kind | TALLY_GLOBAL, 0);
    return count;
}

/* Not every device has atomics of 64 bits. */
TALLY_INLINE void tally_flush(__private WorkTally *tally, int sum) {
    uint low = (uint)tally->sums[sum], high = (uint)(tally->sums[sum] >> 32);
    if (low > 0)
        high += atomic_add(&tally->rows[2 * sum], low) > ~low;
    if (high > 0)
        atomic_add(&tally->rows[2 * sum + 1], high);
}

/* With no loop, so that the sums stay in registers and those that are never added to vanish. */
TALLY_INLINE void tally_end(__private WorkTally *tally) {
    tally_flush(tally, TALLY_F16);
    tally_flush(tally, TALLY_F32);
    tally_flush(tally, TALLY_F64);
    tally_flush(tally, TALLY_LOADED);
    tally_flush(tally, TALLY_STORED);
    tally_flush(tally, TALLY_OUTSIDE);
    tally_flush(tally, TALLY_UNKNOWN);
}
