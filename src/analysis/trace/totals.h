/* The figures that are kept for a whole traced run, each with its name in files. */
#ifndef PERFMODEL_ANALYSIS_TRACE_TOTALS_H
#define PERFMODEL_ANALYSIS_TRACE_TOTALS_H

/* A transfer of at most this many bytes costs more to start than to carry. */
enum { SMALL_TRANSFER_BYTES = 65536 };

typedef enum { DIRECTION_READ, DIRECTION_WRITE, DIRECTION_COPY, DIRECTION_COUNT } Direction;

/* Times are the host's, added over threads. Groups of three are in the order of Direction, and
 * the five figures of kernels in that of the five of buffers. */
// clang-format off
#define TOTALS(ROW) \
    ROW(TOTAL_WALL_TIME, "wall_seconds") \
    /* from the first launch to the end of the last wait or transfer */ \
    ROW(TOTAL_ACTIVE_TIME, "active_seconds") \
    /* in which at least one thread was inside a timed call */ \
    ROW(TOTAL_COVERED_TIME, "covered_seconds") \
    ROW(TOTAL_SETUP_COVERED_TIME, "setup_covered_seconds") /* the same for set-up alone */ \
    ROW(TOTAL_LOADS, "loads") /* programs that started with the interposer in them */ \
    ROW(TOTAL_PROCESSES, "processes") /* those that called OpenCL */ \
    ROW(TOTAL_THREADS, "threads") \
    ROW(TOTAL_QUEUES, "queues") \
    ROW(TOTAL_CALLS, "calls") \
    ROW(TOTAL_FAILED_CALLS, "failed_calls") \
    ROW(TOTAL_QUIET_CALLS, "quiet_calls") /* whose work was not recorded; see WatchLevel */ \
 \
    ROW(TOTAL_LAUNCHES, "launches") \
    ROW(TOTAL_LAUNCH_TIME, "launch_seconds") \
    /* the driver's compiling and loading, within launches and waits */ \
    ROW(TOTAL_FIRST_LAUNCH_TIME, "first_launch_seconds") \
    ROW(TOTAL_GRAPH_LAUNCHES, "graph_launches") \
    ROW(TOTAL_REPLAYED_LAUNCHES, "replayed_launches") /* the kernels in them */ \
    ROW(TOTAL_WAITS, "waits") \
    ROW(TOTAL_WAIT_TIME, "wait_seconds") /* blocked behind kernels, in a wait or a transfer */ \
    ROW(TOTAL_READBACKS, "readbacks") \
 \
    ROW(TOTAL_READS, "reads") \
    ROW(TOTAL_WRITES, "writes") \
    ROW(TOTAL_COPIES, "copies") \
    ROW(TOTAL_READ_BYTES, "read_bytes") \
    ROW(TOTAL_WRITE_BYTES, "write_bytes") \
    ROW(TOTAL_COPY_BYTES, "copy_bytes") \
    ROW(TOTAL_BLOCKING_READS, "blocking_reads") \
    ROW(TOTAL_BLOCKING_WRITES, "blocking_writes") \
    ROW(TOTAL_BLOCKING_COPIES, "blocking_copies") \
    ROW(TOTAL_TRANSFER_TIME, "transfer_seconds") /* with no kernel in the way */ \
    ROW(TOTAL_COPY_DEVICE_TIME, "transfer_device_seconds") /* 0 if they were not timed */ \
    /* the part of the wait time that was for kernels and transfers both */ \
    ROW(TOTAL_MIXED_TIME, "mixed_seconds") \
    ROW(TOTAL_MIXED_READ_BYTES, "mixed_read_bytes") \
    ROW(TOTAL_MIXED_WRITE_BYTES, "mixed_write_bytes") \
    ROW(TOTAL_MIXED_COPY_BYTES, "mixed_copy_bytes") \
    ROW(TOTAL_TINY_TRANSFERS, "tiny_transfers") /* small, and not read-backs */ \
    ROW(TOTAL_TINY_BYTES, "tiny_bytes") \
    ROW(TOTAL_TINY_TIME, "tiny_seconds") /* their part of the transfer time */ \
    /* those that blocked behind a kernel, and so have no time of their own */ \
    ROW(TOTAL_TINY_BLOCKED, "tiny_blocked") \
 \
    /* loading drivers; making and releasing contexts and queues */ \
    ROW(TOTAL_CONTEXT_TIME, "context_seconds") \
    ROW(TOTAL_BUILDS, "builds") \
    ROW(TOTAL_BUILD_TIME, "build_seconds") \
    ROW(TOTAL_REBUILDS, "rebuilds") \
    ROW(TOTAL_REBUILD_TIME, "rebuild_seconds") \
    ROW(TOTAL_KERNELS_CREATED, "kernels_created") \
    ROW(TOTAL_KERNEL_CREATE_TIME, "kernel_create_seconds") \
    ROW(TOTAL_KERNEL_RELEASE_TIME, "kernel_release_seconds") \
    ROW(TOTAL_KERNELS_RECREATED, "kernels_recreated") \
    ROW(TOTAL_KERNEL_RECREATE_TIME, "kernel_recreate_seconds") \
    ROW(TOTAL_BUFFERS_CREATED, "buffers_created") \
    ROW(TOTAL_BUFFER_CREATE_TIME, "buffer_create_seconds") \
    ROW(TOTAL_BUFFER_RELEASE_TIME, "buffer_release_seconds") \
    ROW(TOTAL_BUFFERS_RECREATED, "buffers_recreated") \
    ROW(TOTAL_BUFFER_RECREATE_TIME, "buffer_recreate_seconds") \
    /* copied from the host as they were created */ \
    ROW(TOTAL_BUFFER_RECREATE_BYTES, "buffer_recreate_bytes") \
    ROW(TOTAL_PEAK_BYTES, "peak_bytes") /* allocated at once */ \
 \
    /* on queues where the interposer switched profiling on */ \
    ROW(TOTAL_PROFILED_LAUNCHES, "profiled_launches") \
    /* those of them for which the program asked for an event */ \
    ROW(TOTAL_PROFILED_EVENTS, "profiled_events") \
    ROW(TOTAL_ADDED_EVENTS, "added_events") \
    ROW(TOTAL_BOOKKEEPING_TIME, "bookkeeping_seconds") /* in the interposer itself */ \
    /* added inside the driver; see event_cost.h */ \
    ROW(TOTAL_PROFILING_TIME, "profiling_seconds") \
    ROW(TOTAL_COUNTING_TIME, "counting_seconds") /* for which counting held the program up */ \
    /* a step with no activity records, if the two times above rest on it */ \
    ROW(TOTAL_QUIET_STEP_TIME, "quiet_step_seconds") \
    /* taken off each kernel's time; see event_cost.h */ \
    ROW(TOTAL_TIMER_BIAS, "timer_bias_seconds")
// clang-format on

#define TOTAL_CONSTANT(constant, name) constant,
typedef enum { TOTALS(TOTAL_CONSTANT) TOTAL_COUNT } Total;

#endif
