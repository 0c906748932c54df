/* What counting needs to know of NVIDIA's machine code. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_SASS_H
#define PERFMODEL_CAPTURE_SANITIZER_SASS_H

#include "analysis/trace/counted.h"

#include <stddef.h>
#include <stdint.h>

/* The capabilities whose accesses to memory are known, and the last whose arithmetic is. */
enum { SASS_OLDEST = 75, SASS_NEWEST = 121, SASS_NEWEST_ARITHMETIC = 90 };

typedef struct {
    char *bytes;
    size_t size;
    int capability; /* of the card; 90 for 9.0 */
} SassCubin;

typedef struct {
    const char *bytes;
    size_t count; /* of instructions */
    int capability;
} SassCode;

typedef enum {
    SASS_PLAIN,
    SASS_BRANCH,
    SASS_CALL,
    SASS_RETURN,
    SASS_EXIT,
    SASS_INDIRECT,      /* a branch whose target is in a register */
    SASS_HIDDEN_ACCESS, /* to global memory, that calls no patch: TMA, a texture, a surface */
    SASS_HIDDEN_FLOPS   /* a call of other code, or a product of unknown size */
} SassRole;

/* Which of the threads that execute an instruction call a patch. */
typedef enum { REPORTS_ALL_OR_NONE, REPORTS_ALL, REPORTS_SOME } SassReports;

typedef struct {
    SassRole role;
    SassReports reports;
    bool conditional; /* a thread may pass it without executing it */
    size_t target;    /* of a branch or a call, as an index into the code */
    Counted kind;
    double flops; /* of that kind, for each thread */
} SassInstruction;

/* A kernel's code within a cubin, which it borrows. It is empty if there is no such kernel. */
SassCode sass_find(const SassCubin *cubin, const char *name);
/* Whether a kernel may wait in a loop for another thread to write. Without a name that the cubin
 * has, whether any of its kernels may. */
bool sass_may_spin(const SassCubin *cubin, const char *name);
SassInstruction sass_decode(const SassCode *code, size_t index);

#endif
