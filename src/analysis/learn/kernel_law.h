/* A kernel's counts, from its time at two sizes. Its time is a fixed part and one that grows. The
 * second is put down to its buffers on the bandwidth curve and to starting its groups, and what
 * those leave is in doubt: a trace cannot tell further traffic from arithmetic. */
#ifndef PERFMODEL_ANALYSIS_LEARN_KERNEL_LAW_H
#define PERFMODEL_ANALYSIS_LEARN_KERNEL_LAW_H

#include "analysis/learn/pairs.h"
#include "model/machine.h"

typedef struct {
    const Machine *machine;
    double small_n, large_n;
    double data_power; /* of n, that the program's data grows with */
    double footprint;  /* at the larger size; infinite if it is not known */
    double busy;       /* the device's time in a turn, at the larger size */
} Growing;

typedef enum { WORK_TRAFFIC, WORK_LIKELY_TRAFFIC, WORK_LIKELY_ARITHMETIC } KernelWork;

/* All at the larger size. */
typedef struct {
    double fixed, seconds; /* the two parts of its time */
    double power;          /* of n, that the second grows with */
    bool logarithmic;      /* and times log n */
    bool narrow;    /* it does more than stream its buffers, and too little to fill the device */
    bool at_edge;   /* its data is not known, and is taken to have left a cache between the sizes */
    double steeper; /* what its power may be higher by */
    KernelWork work;
    double bytes, distance;         /* its traffic, and the reuse distance that gives its time */
    double least_bytes, most_bytes; /* if the rest is all arithmetic, and if it is all traffic */
    double bytes_power;             /* of the least */
    double groups, groups_power;    /* 0 if it has too few to matter */
} KernelLaw;

/* `seconds` is the time of all its launches in a turn, in every layer or pass. */
KernelLaw kernel_law_find(Sighting small, Sighting large, double seconds, const Growing *growing);
/* The power of n that takes one value to the other; NaN unless both are above 0. */
double growing_power(const Growing *growing, double small, double large);
/* The same if it is near a whole number, which is then returned; otherwise NaN. */
double growing_whole_power(const Growing *growing, double small, double large);

#endif
