/* A barrier for all the groups of a launch, which must be resident together: at most one for each
 * compute unit. It needs NVIDIA's memory orders; elsewhere the launch must have one group. */

/* A sense-reversing barrier. Each round adds 2^31 to `arrivals` in all, so its top bit flips when
 * the last group comes. A wait of seconds means that a group is not resident, and is a fault. */
INLINE void grid_barrier(GLOBAL uint *arrivals) {
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
#if NVIDIA
    if (ITEM_ID == 0) {
        uint share = GROUP_ID > 0 ? 1 : 0x80000000u - ((uint)GROUP_COUNT - 1);
        uint before, now, looks = 0;
        asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;"
                     : "=r"(before)
                     : "l"(arrivals), "r"(share)
                     : "memory");
        do {
            asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                         : "=r"(now)
                         : "l"(arrivals)
                         : "memory");
            if (++looks == 1u << 24)
                asm volatile("trap;");
        } while ((before ^ now) >> 31 == 0);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* For the probe. Before each of n barriers a group stores the barrier's number in `marks`, and
 * after the last it copies its neighbour's to `seen`. */
SUMMING KERNEL3(grid_meet, arrivals, marks, seen) {
    for (ulong step = 1; step <= args.n; step++) {
        if (ITEM_ID == 0)
            marks[GROUP_ID] = step;
        grid_barrier((GLOBAL uint *)arrivals);
    }
    if (ITEM_ID == 0)
        seen[GROUP_ID] = marks[(GROUP_ID + 1) % GROUP_COUNT];
}
