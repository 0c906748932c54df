/* Which launches to count by code, and what those between them are taken to do. It is arithmetic
 * alone, and all of it starts as {0}. */
#ifndef PERFMODEL_CAPTURE_OPENCL_PACE_H
#define PERFMODEL_CAPTURE_OPENCL_PACE_H

#include "analysis/trace/counted.h"

#include <stdint.h>

/* The seconds that it allows grow with the logarithm of the launches, so that the counts are spread
 * over a run of any length. */
typedef struct {
    double launches, spent;
} CountBudget;

typedef struct {
    CountedWork work;
    double number, items, buffer_bytes; /* of the launch */
} LaunchCount;

typedef struct {
    CountBudget budget;
    bool depends_on_data;
    uint64_t counts, shapes;
    double cost; /* the seconds that a count is expected to take */
    double most_items;
    LaunchCount last, before;
} KernelPace;

/* Of a kernel's launches that differ only in their data. */
typedef struct {
    double launches, due;
    CountedWork first;
    bool varies;
} ShapePace;

typedef struct {
    CountBudget *whole;
    KernelPace *kernel;
    ShapePace *shape; /* NULL if none of its shape has been counted */
    double items, buffer_bytes;
} PacedLaunch;

/* Call it once for each launch. */
bool pace_is_due(PacedLaunch launch);
/* It was counted, which took `seconds`, and `device_seconds` of those to copy and to run. */
void pace_note(PacedLaunch launch, const CountedWork *work, double seconds, double device_seconds);
/* The last count, scaled by the work-items, while the last two say that it still holds. Otherwise
 * uncounted work. */
CountedWork pace_estimate(PacedLaunch launch);

#endif
