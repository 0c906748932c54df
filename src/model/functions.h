/* The functions that expressions may call. */
#ifndef PERFMODEL_MODEL_FUNCTIONS_H
#define PERFMODEL_MODEL_FUNCTIONS_H

#include <stddef.h>

typedef struct {
    const char *name;
    size_t arity; /* at least 1 */
    double (*call)(const double *arguments);
} Function;

/* Ends with a NULL name. */
extern const Function functions[];

#endif
