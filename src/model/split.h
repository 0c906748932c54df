/* A time, divided by cause. */
#ifndef PERFMODEL_MODEL_SPLIT_H
#define PERFMODEL_MODEL_SPLIT_H

typedef enum {
    CAUSE_OVERHEAD,
    CAUSE_LATENCY,
    CAUSE_CACHE,
    CAUSE_MEMORY,
    CAUSE_COMPUTE,
    CAUSE_TRANSFER,
    CAUSE_HOST, /* the host's own computation, as against its launches and waits */
    CAUSE_COUNT
} Cause;

extern const char *const cause_names[CAUSE_COUNT];

typedef struct {
    double seconds[CAUSE_COUNT];
    double doubt; /* seconds either way that the device's work may be off, at 90% */
} Split;

/* The loops are unrolled because every step of a prediction runs them several times. */
static inline double split_total(const Split *split) {
    double total = 0;
#pragma GCC unroll 8
    for (int i = 0; i < CAUSE_COUNT; i++)
        total += split->seconds[i];
    return total;
}

/* The part that does not grow with the work. */
static inline double split_fixed(const Split *split) {
    return split->seconds[CAUSE_OVERHEAD] + split->seconds[CAUSE_LATENCY];
}

/* sum += times * part */
static inline void split_add(Split *sum, const Split *part, double times) {
#pragma GCC unroll 8
    for (int i = 0; i < CAUSE_COUNT; i++)
        sum->seconds[i] += times * part->seconds[i];
    sum->doubt += times * part->doubt;
}

/* The cause with the largest share. */
static inline Cause split_limiter(const Split *split) {
    Cause largest = CAUSE_OVERHEAD;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (split->seconds[cause] > split->seconds[largest])
            largest = cause;
    return largest;
}

#endif
