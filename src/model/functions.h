/* The functions that expressions may call. */
#ifndef PERFMODEL_MODEL_FUNCTIONS_H
#define PERFMODEL_MODEL_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Built-in variables that are no plain words, so that they take no name from a model. */
#define FFT_PLANNER_NAME "fft planner"
#define GRID_BARRIER_NAME "grid barrier"
#define NEAR_RESULTS_NAME "near results"

typedef struct {
    const char *name;
    size_t arity; /* at least 1 */
    double (*call)(const double *arguments);
    bool pads; /* its value jumps about with the factors of its argument */
    const char *const
        *facts; /* built-in variables that follow the arguments, up to a NULL; or NULL */
} Function;

/* Ends with a NULL name. */
extern const Function functions[];

#endif
