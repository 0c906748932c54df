/* What Compute Sanitizer makes a patched kernel call. A launch that is not counted has no tally. */
#define PATCH __device__ __noinline__ __attribute__((used)) int

enum { READS = 1, WRITES = 2, PREFETCHES = 8, MOST_PROBES = 256 };

INLINE const LaunchTally *find_tally(const LaunchTally *given) {
    if (!given || given->number != 0)
        return given;
    ulong grid;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    const LaunchTally *node = given + 1 + grid % NODE_TALLIES;
    return node->number != 0 && node->grid == grid ? node : nullptr;
}

INLINE void add(const LaunchTally *tally, TallyWord word, TallyWord amount) {
    uint unit;
    asm("mov.u32 %0, %%smid;" : "=r"(unit));
    if (amount > 0)
        atomicAdd(tally->stripes + unit % TALLY_STRIPES * tally->stripe_words + word, amount);
}

INLINE bool leads(uint lanes) {
    uint lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane == __ffs(lanes) - 1;
}

/* Returns the lanes that came from this instruction together. */
INLINE uint visit(const LaunchTally *tally, ulong address) {
    uint lanes = __match_any_sync(__activemask(), address);
    ulong instruction = (address - tally->code) / INSTRUCTION_BYTES;
    if (leads(lanes) && instruction < tally->instructions)
        add(tally, TALLY_VISITS + instruction, __popc(lanes));
    return lanes;
}

/* Sets a sector's bit. Returns whether it was clear. */
INLINE bool touch(const LaunchTally *tally, ulong sector, bool written) {
    TallyWord key = (sector / CHUNK_SECTORS * 2 + written) << TALLY_NUMBER_BITS | tally->number;
    TallyWord place = key * 0x9e3779b97f4a7c15ULL;
    place = (place ^ place >> 32) * 0x9e3779b97f4a7c15ULL >> 32;
#pragma unroll 1
    for (int probe = 0; probe < MOST_PROBES; probe++, place++) {
        place &= tally->chunk_count - 1;
        TallyWord present = __ldcg(tally->keys + place);
        if (present == 0)
            present = atomicCAS(tally->keys + place, 0, key);
        if (present != 0 && present != key)
            continue;
        uint *word = tally->chunks + (place * CHUNK_SECTORS + sector % CHUNK_SECTORS) / 32;
        uint bit = 1U << sector % 32;
        return !(__ldcg(word) & bit) && !(atomicOr(word, bit) & bit);
    }
    add(tally, TALLY_LOST, 1);
    return false;
}

/* An access is aligned to its size, and so lies in one sector. */
INLINE void add_access(const LaunchTally *tally, uint lanes, ulong address, uint size,
                       bool written) {
    uint active = __ballot_sync(lanes, address != 0);
    bool first = leads(__match_any_sync(lanes, address / SECTOR_BYTES)) && address != 0;
    uint requested = __ballot_sync(lanes, first);
    uint touched = __ballot_sync(lanes, first && touch(tally, address / SECTOR_BYTES, written));
    if (leads(lanes)) {
        add(tally, TALLY_TOUCHED, __popc(touched));
        add(tally, TALLY_REQUESTED, __popc(requested));
        add(tally, written ? TALLY_STORED : TALLY_LOADED, __popc(active) * size);
    }
}

PATCH on_global(const LaunchTally *tally, ulong at, ulong address, uint size, uint flags) {
    if (!(tally = find_tally(tally)) || flags & PREFETCHES)
        return 0;
    uint lanes = visit(tally, at);
    if (flags & READS)
        add_access(tally, lanes, address, size, false);
    if (flags & WRITES)
        add_access(tally, lanes, address, size, true);
    return 0;
}

/* cp.async, which has no source where it only fills with zeros. */
PATCH on_copy(const LaunchTally *tally, ulong at, ulong source, uint target, uint size) {
    if ((tally = find_tally(tally)))
        add_access(tally, visit(tally, at), source, size, false);
    return 0;
}

PATCH on_leave(const LaunchTally *tally, ulong at) {
    uint lanes = (tally = find_tally(tally)) ? visit(tally, at) : 0;
    if (leads(lanes))
        add(tally, TALLY_EXITS, __popc(lanes));
    return 0;
}

/* wgmma, which reports also where its predicate is false. */
PATCH on_product(const LaunchTally *tally, ulong at, uint a, uint a_size, uint b, uint b_size,
                 uint flags, uint lanes) {
    if (lanes != 0 && (tally = find_tally(tally)))
        visit(tally, at);
    return 0;
}

PATCH on_other(const LaunchTally *tally, ulong at) {
    if ((tally = find_tally(tally)))
        visit(tally, at);
    return 0;
}
