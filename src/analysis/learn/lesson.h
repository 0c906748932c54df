/* What traces at a few sizes teach about a program: its main loop, and how each step of it grows.
 * The largest size gives the steps, and the one before it their growth. Pure. */
#ifndef PERFMODEL_ANALYSIS_LEARN_LESSON_H
#define PERFMODEL_ANALYSIS_LEARN_LESSON_H

#include "analysis/learn/kernel_law.h"
#include "analysis/learn/pairs.h"

typedef struct {
    double n;
    const Trace *trace; /* it has a loop */
} Example;

/* fixed + growing * x^power, where x is n over the largest size traced. */
typedef struct {
    double fixed, growing, power;
} Growth;

typedef struct {
    StepKind kind;
    char name[TRACE_NAME_SIZE];
    double times;
    double host; /* seconds before each, but for the profile's cost of submitting it */
    KernelLaw law;
    Growth bytes; /* of a read-back or a transfer */
} LessonStep;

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
    double host_growth;   /* of its time between calls, if that matters; else 0 */
    Growth host_rise;     /* that growth, which is 0 at the smaller size */
    bool host_grows;      /* by more than another run could differ */
    size_t rising_step;   /* before which it grew the most */
    LessonStep steps[MODEL_MAX_STEPS];
    size_t step_count;
} Lesson;

/* `steps` is how many operations each program did, or 0 for one to a turn. Fails, with the size to
 * add, if nothing grew. */
Status lesson_learn(Example small, Example large, double steps, const Machine *machine,
                    Lesson *lesson, Error *error);
/* A kernel's share of the device's time, at 16 times the data. */
double lesson_share(const Lesson *lesson, const LessonStep *step);

#endif
