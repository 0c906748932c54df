#include "analysis/learn/kernel_law.h"

#include <math.h>

/* A cost explains a time that is at most this much longer. */
#define EXPLAINED 1.25
/* Buffers that take half of a kernel's time set its growth; a quarter makes traffic likelier. */
#define MOSTLY 2.0
#define LIKELY 4.0
/* Halos and padding move a count's power by less than the first; noise a time's by the second. */
#define NEAR_WHOLE 0.15
#define NOISE 0.05
/* The share of a turn below which a kernel is minor. */
#define MINOR 0.1

double growing_power(const Growing *growing, double small, double large) {
    return small > 0 && large > 0 ? log(large / small) / log(growing->large_n / growing->small_n)
                                  : NAN;
}

double growing_whole_power(const Growing *growing, double small, double large) {
    double power = growing_power(growing, small, large);
    return power > -NEAR_WHOLE && fabs(power - round(power)) < NEAR_WHOLE ? fabs(round(power))
                                                                          : NAN;
}

static double byte_seconds(const Growing *growing, double distance) {
    return machine_byte_cost(growing->machine, fmin(distance, growing->footprint))
        .seconds[CURVE_TRIAD];
}

/* The most that can be streamed in so long. */
static double most_bytes(const Growing *growing, double seconds) {
    const double beyond_any_cache = 1e15, step = 0.99;
    double bytes = seconds * beyond_any_cache;
    while (bytes >= 1 && bytes * byte_seconds(growing, bytes) > seconds)
        bytes *= step;
    return bytes;
}

/* The longest reuse distance at which the bytes take no longer than this. */
static double distance_for(const Growing *growing, double bytes, double seconds) {
    const double step = 0.99;
    const Machine *machine = growing->machine;
    double distance =
        fmin(growing->footprint, fmax(machine->costs[machine->cost_count - 1].distance, bytes));
    while (distance > bytes && bytes * byte_seconds(growing, distance) > seconds)
        distance *= step;
    return distance;
}

/* A grid that stays the same was chosen for the device, and its time grows with its work. */
static bool is_narrow(Sighting small, Sighting large, const Growing *growing) {
    return large.items > 0 && large.items != small.items &&
           large.items < profile_value(growing->machine->profile, METRIC_FILL_ITEMS);
}

/* A kernel grows with its grid, and with the data unless its time shows that it touches little of
 * its buffers. A few groups take a little longer on colder data, which is no growth. */
static double least_power(Sighting small, Sighting large, const Growing *growing) {
    const Machine *machine = growing->machine;
    double grid = growing_whole_power(growing, small.items, large.items);
    double longer = large.seconds - small.seconds;
    double more = large.bytes * (1 - pow(growing->small_n / growing->large_n, growing->data_power));
    bool grew = longer > machine->floor / LIKELY ||
                large.groups >= profile_value(machine->profile, METRIC_UNITS);
    bool unknown = large.bytes == 0 || (small.items == 0 && large.items > 0);
    bool streams = unknown
                       ? !(grid > 0) && large.seconds > EXPLAINED * small.seconds
                       : large.bytes > small.bytes && LIKELY * most_bytes(growing, longer) >= more;
    return fmax(grid, grew && streams ? growing->data_power : 0);
}

/* How much dearer a byte is at the larger size, where the kernel has so much data. */
static double cache_edge(const Growing *growing, double data, double small_bytes) {
    double shrunk = data * pow(growing->small_n / growing->large_n, growing->data_power);
    return fmax(byte_seconds(growing, data) / byte_seconds(growing, fmax(shrunk, small_bytes)), 1);
}

/* The same where the data is not known: the most, for a kernel that is likely traffic. */
static double possible_edge(const Growing *growing, double seconds) {
    const int tries = 16;
    double most = most_bytes(growing, seconds), edge = 1;
    for (int i = 0; i <= tries; i++)
        edge = fmax(edge, cache_edge(growing, most / pow(LIKELY, (double)i / tries), 0));
    return edge;
}

/* The nearest whole power, or that of a dense product, with a logarithm for what is left. */
static void round_power(double seen, double least, const Growing *growing, KernelLaw *law) {
    double logarithm = growing_power(growing, log(growing->small_n), log(growing->large_n));
    double whole = fmax(round(seen), least), dense = 1.5 * growing->data_power;
    law->power = dense > least && fabs(seen - dense) < fabs(seen - whole) ? dense : whole;
    law->logarithmic = law->power > 0 && seen - law->power > fmax(logarithm / 2, NOISE);
}

/* A fixed part and an idle device only ever hide growth, so any beyond the least is real, once a
 * cache's edge is allowed for. */
static void find_growth(Sighting small, Sighting large, const Growing *growing, KernelLaw *law) {
    double least = law->power = least_power(small, large, growing);
    if (small.seconds == 0 || large.seconds <= growing->machine->floor ||
        most_bytes(growing, large.seconds) <= MOSTLY * large.bytes)
        return;
    double edge =
        cache_edge(growing, large.bytes > 0 ? large.bytes : growing->footprint, small.bytes);
    double start = fmin(growing->machine->floor, small.seconds) / 2;
    double seen = growing_power(growing, edge * (small.seconds - start), large.seconds - start);
    if (is_narrow(small, large, growing) && least > 0) {
        law->narrow = true;
        law->power = fmax(ceil(seen - NOISE), least);
        law->steeper = law->power == least;
        return;
    }
    round_power(seen, least, growing, law);
    double further = possible_edge(growing, large.seconds) / edge, steep = fmax(law->power, seen);
    if (large.bytes > 0 || further <= 1 || (law->power == least && !law->logarithmic))
        return;
    round_power(seen - growing_power(growing, 1, further), least, growing, law);
    law->steeper = fmax(steep - law->power, 0);
    law->at_edge = true;
}

static void part_time(Sighting small, Sighting large, const Growing *growing, KernelLaw *law) {
    double shrunk = pow(growing->small_n / growing->large_n, law->power) *
                    (law->logarithmic ? log(growing->small_n) / log(growing->large_n) : 1);
    double least = fmin(growing->machine->floor, large.seconds) / 2;
    double line = large.seconds - (large.seconds - small.seconds) / (1 - shrunk);
    /* The model has no chain of a fixed length on a processor. */
    law->fixed = growing->machine->processor ? least
                 : law->power == 0           ? large.seconds
                                             : fmin(fmax(line, least), large.seconds);
    law->seconds = large.seconds - law->fixed;
}

static void share_work(Sighting large, const Growing *growing, KernelLaw *law) {
    const double starting = law->groups * profile_value(growing->machine->profile, METRIC_GROUP);
    double most = most_bytes(growing, law->seconds);
    double from_afar = law->seconds / byte_seconds(growing, INFINITY);
    if (starting > law->seconds)
        law->groups *= law->seconds / starting;
    law->bytes = law->least_bytes = fmin(large.bytes, most);
    law->most_bytes = most;
    law->bytes_power = fmin(law->power, growing->data_power);
    if (from_afar <= EXPLAINED * large.bytes || law->seconds == 0) {
        law->work = WORK_TRAFFIC;
        law->bytes = fmax(law->bytes, fmin(from_afar, most));
    } else if (large.bytes > 0 && law->groups_power == law->power &&
               law->seconds <= EXPLAINED * starting) {
        law->work = WORK_TRAFFIC;
    } else if (most <= LIKELY * (large.bytes > 0 ? large.bytes : growing->footprint) &&
               law->power <= growing->data_power) {
        law->work = WORK_LIKELY_TRAFFIC;
        law->bytes = sqrt(most * fmin(from_afar, most));
    } else {
        law->work = WORK_LIKELY_ARITHMETIC;
        law->most_bytes = law->seconds / growing->machine->memory_seconds[CURVE_TRIAD];
    }
    law->distance = law->at_edge ? law->bytes : distance_for(growing, law->bytes, law->seconds);
}

KernelLaw kernel_law_find(Sighting small, Sighting large, double seconds, const Growing *growing) {
    KernelLaw law = {0};
    find_growth(small, large, growing, &law);
    /* Two noisy times of a minor kernel must not come to rule the prediction. */
    double believed = fmax(growing->data_power, least_power(small, large, growing));
    if (seconds < MINOR * growing->busy) {
        law.steeper = law.power > believed ? 1 : law.steeper;
        law.power = fmin(law.power, believed);
        law.logarithmic = false;
    }
    part_time(small, large, growing, &law);
    if (large.groups >= profile_value(growing->machine->profile, METRIC_UNITS)) {
        law.groups = large.groups;
        law.groups_power =
            fmin(fmax(growing_whole_power(growing, small.groups, large.groups), 0), law.power);
    }
    share_work(large, growing, &law);
    return law;
}
