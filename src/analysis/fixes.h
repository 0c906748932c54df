/* The costly patterns, and the fix for each as a change to tasks. Models and traces share them. */
#ifndef PERFMODEL_ANALYSIS_FIXES_H
#define PERFMODEL_ANALYSIS_FIXES_H

#include "analysis/task.h"
#include "model/profile.h"

/* In the order in which several fixes are applied. */
typedef enum {
    ADVICE_KERNEL,
    ADVICE_BUFFER,
    ADVICE_BUILD,
    ADVICE_TINY,
    ADVICE_READBACK,
    ADVICE_WAIT,
    ADVICE_FUSE,
    ADVICE_PIN,
    ADVICE_ASYNC,
    ADVICE_OVERLAP,
    ADVICE_GRAPH,
    ADVICE_HOST, /* its saving is the most that any fix could give */
    ADVICE_COUNT
} AdviceKind;

typedef unsigned AdviceSet;
#define ADVICE_BIT(kind) (1U << (kind))

/* Tasks that repeat, so that the first follows the last. They are borrowed, and so is the profile.
 */
typedef struct {
    StepTask *first, *end;
    const Profile *profile;
    double queuing; /* seconds of a call that only queues its work */
    bool has_graphs;
    struct {
        double count, seconds;
    } remade[ADVICE_BUILD + 1]; /* the kernels, buffers and programs made again in one pass */
} TaskLoop;

typedef struct {
    const char *name, *title, *fix;
    double (*apply)(const TaskLoop *loop); /* returns how many occurrences it fixed in a pass */
    const char *setting;                   /* that makes the same change to a model, or NULL */
} AdviceInfo;

extern const AdviceInfo advice_info[ADVICE_COUNT];

/* The pattern with that name or setting; ADVICE_COUNT if there is none. */
AdviceKind fixes_find(const char *name);
/* Returns those that changed a task. Adds the occurrences that they fixed to *count. */
AdviceSet fixes_apply(const TaskLoop *loop, AdviceSet fixes, double *count);
/* Whether the host goes on to compute, after any waits. It then needs what it waited for. */
bool task_feeds_host(const TaskLoop *loop, StepTask *task);

#endif
