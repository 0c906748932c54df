/* What traces at a few sizes teach about a program: its main loop, and how each step of it grows.
 * The largest size gives the steps, and the one before it their growth. Pure. */
#ifndef PERFMODEL_ANALYSIS_LEARN_LESSON_H
#define PERFMODEL_ANALYSIS_LEARN_LESSON_H

#include "analysis/learn/kernel_law.h"
#include "analysis/learn/pairs.h"
#include "model/prediction.h"

typedef struct {
    double n;
    const Trace *trace; /* it has a loop */
} Example;

/* fixed + growing * x^power, where x is n over the largest size traced. */
typedef struct {
    double fixed, growing, power;
} Growth;

/* One run on a shared host is this far from the usual, and two are this far apart at most. */
#define HOST_DOUBT 1.25
#define HOST_DOUBT_TWICE (HOST_DOUBT * HOST_DOUBT)

/* The host's seconds in a turn: the less of the two sizes', and what the larger size may add. */
typedef struct {
    double least, rise;
} HostTime;

typedef struct {
    StepKind kind;
    char name[TRACE_NAME_SIZE];
    double times;
    HostTime host; /* before it, without the profile's cost of submitting it; or of STEP_COMPUTE */
    KernelLaw law;
    Growth bytes;          /* of a read-back or a transfer */
    double seconds, speed; /* of a transfer as traced, and that over the profile's rate */
    size_t queue;          /* these are as in a Step */
    QueueSet awaited;
    bool async, pinned, concurrent;
} LessonStep;

/* The traced time over the model's; 0 if there is no miss. */
typedef struct {
    double ratio, n;
    bool outside; /* the model's interval, before that is widened */
} ModelMiss;

typedef struct {
    Example small, large;
    double data_power;
    Growth footprint, setup;
    /* Turns of the loop in one operation, and the steps of the heaviest kernel in that. */
    Growth turns;
    double operations;    /* in the largest trace */
    double wait_every;    /* operations; 0 if the turn has its own waits, or nothing waits */
    bool replayed;        /* most kernels came from a graph */
    bool changes_kernels; /* some that matter are not those of the smaller size */
    bool changes_turns;   /* the program made more or fewer turns at the smaller size */
    double size_to_add;   /* at which the kernels would show their growth; 0 if they do */
    double
        host_spread; /* of the host's times that did not rise: the slower run's over the faster's */
    double host_growth;           /* of the host's times that rose, if they matter; else 0 */
    double host_power;            /* of n, that they grow with */
    bool host_grows;              /* that is likelier than noise */
    bool host_in_doubt;           /* the other reading is possible too */
    ModelMiss too_slow, too_fast; /* the worst each way, from lesson_check */
    bool misses;                  /* by so much that the model cannot be relied on */
    size_t queue_count;
    LessonStep steps[MODEL_MAX_STEPS];
    size_t step_count;
} Lesson;

/* `steps` is how many operations each program did, or 0 for one to a turn. Fails, with the size to
 * add, if nothing grew. */
Status lesson_learn(Example small, Example large, double steps, const Machine *machine,
                    Lesson *lesson, Error *error);
/* Notes how the model's time at a size compares with the traced one. */
void lesson_check(Lesson *lesson, double n, double traced, const Prediction *modelled);
/* A kernel's share of the device's time, at 16 times the data. */
double lesson_share(const Lesson *lesson, const LessonStep *step);

#endif
