#include "model/call_time.h"

#include <math.h>

/* A library picks other kernels at other sizes than those that were timed. */
#define DOUBT_OTHER_KERNEL 0.10

const RoutineCost *call_costs(const Profile *profile, Routine routine, Precision precision) {
    const RoutineCost *costs = profile->routines[routine][precision];
    for (CostKind kind = 0; kind < COST_BETWEEN; kind++)
        if (costs[kind].value == 0)
            return NULL;
    return costs;
}

/* Between two probed sizes, the routine's time is linear in a tuned kernel's. The sizes between,
 * where there are any, take the place of the cached one; two of them that disagree have a
 * change of kernel between them, and add that to the doubt. */
static double slowdown_at(const RoutineCost *costs, double work, double *doubt) {
    const RoutineCost *below = NULL, *above = NULL;
    for (CostKind kind = costs[COST_BETWEEN].value > 0 ? COST_LARGE : COST_CACHED;
         kind < COST_COUNT; kind++) {
        const RoutineCost *cost = &costs[kind];
        if (cost->value > 0 && cost->work < work && (!below || cost->work > below->work))
            below = cost;
        if (cost->value > 0 && cost->work >= work && (!above || cost->work < above->work))
            above = cost;
    }
    if (!below || !above)
        return 1 / (below ? below : above ? above : &costs[COST_LARGE])->value;
    if (costs[COST_BETWEEN].value > 0)
        *doubt += fabs(log(below->value / above->value));
    double share = (work - below->work) / (above->work - below->work);
    return ((1 - share) * below->work / below->value + share * above->work / above->value) / work;
}

CallTime call_time(const Machine *machine, const RoutineCost *costs, const Split *tuned) {
    /* The fixed costs follow a launch that has drifted, or is imagined, since they were probed. */
    double then = profile_value(machine->profile, METRIC_LIBRARY_LAUNCH);
    double pace = then > 0 ? profile_value(machine->profile, METRIC_LAUNCH) / then : 1;
    double floor = pace * costs[COST_FLOOR].value;
    CallTime time = {.before = fmax(pace * costs[COST_WAITED].value - floor - machine->wait, 0)};
    double rest = fmax(pace * costs[COST_QUEUED].value - time.before, 0);
    time.after = fmin(rest, floor);
    double doubt = DOUBT_OTHER_KERNEL;
    split_add(&time.device, tuned,
              slowdown_at(costs, split_total(tuned) - tuned->seconds[CAUSE_OVERHEAD], &doubt));
    time.device.seconds[CAUSE_OVERHEAD] = 0;
    time.device.doubt += doubt * split_total(&time.device);
    time.device.seconds[CAUSE_OVERHEAD] = floor;
    if (costs[COST_WAITED].spread > NOISY_COST_SPREAD)
        time.device.doubt += pace * costs[COST_WAITED].value * costs[COST_WAITED].spread;
    /* A call that outlasts the device has read a result back, which the driver polls for. */
    if (rest > floor + machine->wait / 2)
        time.device.doubt += profile_value(machine->profile, METRIC_READBACK_PERIOD) / 4;
    return time;
}
