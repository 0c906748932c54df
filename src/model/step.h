/* A step of a model: a kernel, a transfer, a wait, a message or the host's computation. */
#ifndef PERFMODEL_MODEL_STEP_H
#define PERFMODEL_MODEL_STEP_H

#include "model/expr.h"
#include "model/precision.h"
#include "model/routine.h"

#include <stdint.h>

/* Bit i stands for arrays[i]. */
typedef uint64_t ArraySet;
#define ARRAY_BIT(index) ((ArraySet)1 << (index))

/* Bit i stands for the model's queues[i]. */
typedef uint32_t QueueSet;
#define QUEUE_BIT(index) ((QueueSet)1 << (index))
enum { QUEUE_MAIN, MODEL_MAX_QUEUES = 16 };

typedef enum {
    STEP_KERNEL,
    STEP_READBACK,
    STEP_WAIT, /* by the host */
    STEP_UPLOAD,
    STEP_DOWNLOAD,
    STEP_QUEUE_WAIT, /* by its queue, for others */
    STEP_MESSAGE,    /* a halo or an all-reduce on a queue */
    STEP_COMPUTE     /* by the host, for its `host` seconds */
} StepKind;

/* Which compute roof a kernel is under. */
typedef enum { CODE_VECTOR, CODE_SCALAR, CODE_LOCAL, CODE_MATRIX } CodeClass;

/* What a step may state. Each has a default, described in perfmodel-model(5). */
typedef enum {
    CLAUSE_FLOPS,
    CLAUSE_BYTES,
    CLAUSE_TIMES,
    CLAUSE_ITEMS,
    CLAUSE_GROUPS,
    CLAUSE_BUFFERS,
    CLAUSE_DEPTH,
    CLAUSE_REDUCES,
    CLAUSE_EXCHANGES,
    CLAUSE_GATHERS,
    CLAUSE_SCATTERED,
    CLAUSE_CONTINUES, /* from here on, a model may use the word as a name instead */
    CLAUSE_SPEED,
    CLAUSE_BUSY,
    CLAUSE_CACHED,
    CLAUSE_COUNT
} Clause;

extern const char *const clause_names[CLAUSE_COUNT];

/* "reads y|p" is y, or p when y is empty. */
typedef struct {
    ArraySet wanted, instead;
} Fallback;

/* The steps from `first` up to `end` are taken in turn, so many times. Loops do not nest. */
typedef struct {
    size_t first, end;
    Expr passes;
} StepLoop;

enum { STEP_MAX_FALLBACKS = 4, STEP_MAX_DIMENSIONS = 3 };

typedef struct {
    StepKind kind;
    char name[NAME_SIZE];
    ArraySet reads, writes;
    Fallback fallbacks[STEP_MAX_FALLBACKS];
    size_t fallback_count;
    ArraySet gathered; /* what its scattered loads come from; none if it does not say */
    CodeClass code;
    bool states_precision; /* otherwise its arithmetic has the model's */
    Precision precision;
    bool is_call; /* the kernel is a library's `routine` */
    Routine routine;
    Expr clauses[CLAUSE_COUNT];
    /* Of "items X by Y in P by Q", for a run. The clause holds the product of the sides. */
    Expr sides[STEP_MAX_DIMENSIONS], group[STEP_MAX_DIMENSIONS];
    size_t dimensions;
    Expr host;            /* seconds before it, spread over its `times` */
    Expr distance;        /* the reuse distance of its `bytes` */
    const StepLoop *loop; /* the model's that it is in, or NULL */
    size_t queue;
    QueueSet awaited; /* by a wait; none for all of them */
    bool async;       /* a transfer that is queued, if it is also pinned */
    bool pinned;
    bool concurrent; /* it runs beside the kernels of other queues */
    size_t message;  /* the index of a STEP_MESSAGE's in the model */
    size_t line;
} Step;

static inline bool step_copies(const Step *step) {
    return step->kind == STEP_UPLOAD || step->kind == STEP_DOWNLOAD;
}

/* Whether the host waits for it. The driver stages a pageable copy, even one that is `async`. */
static inline bool step_blocks(const Step *step) {
    return step->kind == STEP_WAIT || step->kind == STEP_READBACK ||
           (step_copies(step) && !(step->async && step->pinned));
}

/* Whether it has a duration of its own on one device. */
static inline bool step_takes_device(const Step *step) {
    return step->kind <= STEP_DOWNLOAD;
}

void step_free(Step *step);

/* The steps of one version of a model: its own, or those that call the vendor's libraries. */
typedef struct {
    const Step *first, *end;
} Steps;

/* Whether the last one always makes the host wait for all the others. */
bool steps_always_wait(Steps steps);
/* The class of the highest roof that any of them is under: CODE_MATRIX or CODE_VECTOR. */
CodeClass steps_code(Steps steps);

#endif
