/* A model: the arrays of one operation, and the kernels and waits that make it up. */
#ifndef PERFMODEL_MODEL_MODEL_H
#define PERFMODEL_MODEL_MODEL_H

#include "model/expr.h"
#include "model/routine.h"

#include <stdint.h>

enum {
    MODEL_MAX_VARIABLES = 99,
    MODEL_MAX_ARRAYS = 64,
    MODEL_MAX_STEPS = 128,
    MODEL_MAX_MESSAGES = 32,
    MODEL_MAX_LOOPS = 16,
    MODEL_MAX_REQUIREMENTS = 16,
    MODEL_MAX_ASSIGNMENTS = 16,
    MODEL_MAX_STAGES = 64, /* with those of the jobs that it holds */
    MODEL_MAX_NESTING = 8,
    MODEL_LINE_SIZE = 160
};

/* The variables that every model starts with. */
typedef enum {
    VARIABLE_N,
    VARIABLE_REAL,      /* bytes in a floating-point number */
    VARIABLE_PROCESSOR, /* 1 on a CPU, 0 otherwise */
    VARIABLE_UNITS,
    VARIABLE_LOCAL_MEMORY,
    VARIABLE_REGISTER_BOOST,
    VARIABLE_COALESCE,
    VARIABLE_REDUCE_GROUPS,
    VARIABLE_REDUCE_GROUP_SIZE,
    VARIABLE_FFT_PLANNER,  /* an FftPlanner */
    VARIABLE_GRID_BARRIER, /* 1 if the device has one */
    VARIABLE_NEAR_RESULTS, /* 1 if its kernels can write to the host's memory */
    VARIABLE_BUILT_IN_COUNT
} BuiltInVariable;

typedef struct {
    char name[NAME_SIZE];
    Expr value;
    bool settable; /* a `param`, not a `let` */
    char help[MODEL_LINE_SIZE];
} Variable;

typedef struct {
    char name[NAME_SIZE];
    Expr bytes;
    Expr range; /* of the random values that a run gives it */
    size_t line;
} Array;

/* Bit i stands for arrays[i]. */
typedef uint64_t ArraySet;
#define ARRAY_BIT(index) ((ArraySet)1 << (index))

typedef enum { STEP_KERNEL, STEP_READBACK, STEP_WAIT, STEP_UPLOAD, STEP_DOWNLOAD } StepKind;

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
    bool is_call; /* the kernel is a library's `routine` */
    Routine routine;
    Expr clauses[CLAUSE_COUNT];
    /* Of "items X by Y in P by Q", for a run. The clause holds the product of the sides. */
    Expr sides[STEP_MAX_DIMENSIONS], group[STEP_MAX_DIMENSIONS];
    size_t dimensions;
    Expr host;            /* seconds before it, spread over its `times` */
    Expr distance;        /* the reuse distance of its `bytes` */
    const StepLoop *loop; /* the model's that it is in, or NULL */
    size_t line;
} Step;

typedef struct {
    Expr condition;
    char help[MODEL_LINE_SIZE];
} Requirement;

/* Each is "NAME=VALUE", as --set takes it. */
typedef struct {
    char items[MODEL_MAX_ASSIGNMENTS][MODEL_LINE_SIZE];
    size_t count;
} Assignments;

typedef enum { MESSAGE_HALO, MESSAGE_MATRIX_HALO, MESSAGE_ALLREDUCE } MessageKind;

/* What ranks send each other in an operation. It is no step: one device does without it. */
typedef struct {
    MessageKind kind;
    Expr bytes, neighbours, times;
} Message;

typedef struct {
    char name[NAME_SIZE]; /* "n", or a setting of the stage's model */
    Expr value;           /* in the job's variables; absent if it is a word */
    char word[NAME_SIZE]; /* of precision or library */
} Binding;

typedef struct {
    char name[NAME_SIZE];
    struct Model *model; /* owned */
    Binding bindings[MODEL_MAX_ASSIGNMENTS];
    size_t binding_count;
    size_t line;
} Stage;

/* A job has stages in place of steps, and its arrays stay on the device through all of them. */
typedef struct Model {
    char name[MODEL_LINE_SIZE];    /* the shipped name, or the file's without its extension */
    char source[MODEL_LINE_SIZE];  /* what messages call it */
    char summary[MODEL_LINE_SIZE]; /* the first comment */
    char noun[NAME_SIZE];          /* what n counts: "elements", "unknowns", "points" */
    char *file;                    /* that it was read from, or NULL */
    char *kernel_file;             /* the path that `source` leads to, or NULL */
    size_t kernel_file_line;
    bool shipped;
    bool is_fft;  /* it says `kind fft` */
    bool pads;    /* it is one, or calls fft_padded: its time jumps about with the factors of n */
    bool learned; /* it says `kind learned`: its counts stand for times */
    bool has_learned_stage;
    Precision precision; /* the default */
    bool states_precision;
    Variable variables[MODEL_MAX_VARIABLES];
    Array arrays[MODEL_MAX_ARRAYS];
    Step steps[MODEL_MAX_STEPS];
    Message messages[MODEL_MAX_MESSAGES];
    Requirement requirements[MODEL_MAX_REQUIREMENTS];
    size_t variable_count, array_count, step_count, message_count, requirement_count;
    size_t vendor_from;       /* the first step after `library vendor`; 0 if it has no such line */
    ArraySet matrix;          /* the sparse one of the part csr, which is always read in order */
    ArraySet inputs, outputs; /* what transfers=1 uploads before the job, and downloads after */
    Expr result;              /* if present, each wait is a read-back of this many bytes */
    Expr host;                /* seconds after the last step */
    Expr turns;               /* through the steps in one operation */
    Expr setup;               /* seconds, once in a job */
    Assignments defaults, alternatives; /* the interval spans each of the second */
    StepLoop loops[MODEL_MAX_LOOPS];
    size_t loop_count;
    Stage *stages;
    size_t stage_count, stage_capacity;
} Model;

/* An empty model with the built-in variables, or NULL if memory ran out. */
Model *model_create(void);
void model_free(Model *model);

/* The steps of one version of a model: its own, or those that call the vendor's libraries. */
typedef struct {
    const Step *first, *end;
} Steps;

/* A model that has no vendor's version gives its own. */
Steps model_steps(const Model *model, bool vendor);
/* Whether the last one is a wait, a read-back or a transfer. */
bool steps_always_wait(Steps steps);
/* The class of the highest roof that any of them is under: CODE_MATRIX or CODE_VECTOR. */
CodeClass steps_code(Steps steps);
/* Whether its own steps launch kernels, and wait at most after the last: one graph can hold them.
 */
bool model_fits_a_graph(const Model *model);
/* The parameter of that name, or NULL. A sparse model is one with the parameter "nnz". */
const Variable *model_parameter(const Model *model, const char *name);

#endif
