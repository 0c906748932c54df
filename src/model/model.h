/* A model: the arrays of one operation, and the kernels and waits that make it up. */
#ifndef PERFMODEL_MODEL_MODEL_H
#define PERFMODEL_MODEL_MODEL_H

#include "model/step.h"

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

/* The parameter of the part csr whose name a model may also use for something of its own. */
#define MODEL_WARP_PER_ROW "warp_per_row"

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
    bool settable;  /* a `param`, not a `let` */
    bool numerical; /* its value changes how a solver converges */
    bool yields;    /* a part declared it, and gives the name up to a model that wants it */
    char help[MODEL_LINE_SIZE];
} Variable;

typedef struct {
    char name[NAME_SIZE];
    Expr bytes;
    Expr range; /* of the random values that a run gives it */
    size_t line;
} Array;

typedef struct {
    Expr condition;
    char help[MODEL_LINE_SIZE];
} Requirement;

typedef struct {
    char name[NAME_SIZE];
} ModelQueue;

typedef struct {
    char text[MODEL_LINE_SIZE]; /* "NAME=VALUE", as --set takes it */
} ModelAssignment;

typedef struct {
    ModelAssignment *items;
    size_t count, capacity;
} Assignments;

typedef enum { MESSAGE_HALO, MESSAGE_MATRIX_HALO, MESSAGE_ALLREDUCE } MessageKind;

/* What ranks send each other in an operation. One device does without it. */
typedef struct {
    MessageKind kind;
    Expr bytes, neighbours, times;
    bool queued; /* it is also a step, which has its `times`; otherwise it overlaps nothing */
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

/* What kind of thing a model is. Its file declares these; its name says nothing. */
typedef struct {
    bool fft;                     /* a transform of n by ny by nz points */
    bool learned;                 /* it was fitted to traces */
    bool counted;                 /* whose kernels' work was counted */
    bool of_processor, of_gpu;    /* the kind of device that those ran on, if it is known */
    bool unexplained;             /* no roof explains most of its kernels' time */
    bool misfit;                  /* it does not reproduce them */
    double only_size;             /* the one n that it holds for; 0 if it holds for any */
    bool sparse;                  /* it takes a matrix's facts, as the parameter nnz and others */
    bool batchable;               /* one call could do many independent problems */
    bool preconditioner;          /* it is one application of that */
    bool solver;                  /* an iteration towards the solution of a square system */
    char method[MODEL_LINE_SIZE]; /* equal for solvers that converge alike */
    struct Model *fused;          /* the same work in fewer kernels, or NULL; owned */
} Traits;

/* It owns its lists. A job has stages in place of steps, and its arrays stay on the device through
 * all of them. */
typedef struct Model {
    char name[MODEL_LINE_SIZE];    /* the shipped name, or the file's without its extension */
    char source[MODEL_LINE_SIZE];  /* what messages call it */
    char summary[MODEL_LINE_SIZE]; /* the first comment */
    char noun[NAME_SIZE];          /* what n counts: "elements", "unknowns", "points" */
    char *file;                    /* that it was read from, or NULL */
    char *kernel_file;             /* the path that `source` leads to, or NULL */
    size_t kernel_file_line;
    bool shipped;
    Traits traits;
    bool pads; /* it is an FFT, or calls fft_padded: its time jumps about with the factors of n */
    bool has_learned_stage, has_inferred_stage, has_unexplained_stage;
    Precision precision; /* the default */
    bool states_precision;
    Variable *variables;
    size_t variable_count, variable_capacity;
    Array *arrays;
    size_t array_count, array_capacity;
    ModelQueue *queues; /* the first is "main" */
    size_t queue_count, queue_capacity;
    Step *steps;
    size_t step_count, step_capacity;
    Message *messages;
    size_t message_count, message_capacity;
    Requirement *requirements;
    size_t requirement_count, requirement_capacity;
    size_t vendor_from;       /* the first step after `library vendor`; 0 if it has no such line */
    ArraySet matrix;          /* the sparse one of the part csr, which is always read in order */
    ArraySet inputs, outputs; /* what transfers=1 uploads before the job, and downloads after */
    Expr result;              /* if present, each wait is a read-back of this many bytes */
    Expr host;                /* seconds after the last step */
    Expr turns;               /* through the steps in one operation */
    Expr setup;               /* seconds, once in a job */
    Assignments defaults, alternatives; /* the interval spans each of the second */
    StepLoop loops[MODEL_MAX_LOOPS];    /* steps point to these, so they never move */
    size_t loop_count;
    Stage *stages;
    size_t stage_count, stage_capacity;
} Model;

/* An empty model with the built-in variables, or NULL if memory ran out. */
Model *model_create(void);
void model_free(Model *model);

/* A model that has no vendor's version gives its own. */
Steps model_steps(const Model *model, bool vendor);
/* Whether those steps launch kernels, and wait at most after the last: one graph can hold them. */
bool model_fits_a_graph(const Model *model, bool vendor);
/* Whether it, or a stage of it, was learned from times with no counts. */
static inline bool model_infers_counts(const Model *model) {
    return (model->traits.learned && !model->traits.counted) || model->has_inferred_stage;
}
/* Whether what limits its kernels is not known: for that reason, or since their counts do not say.
 */
static inline bool model_lacks_limiter(const Model *model) {
    return model_infers_counts(model) || model->traits.unexplained || model->has_unexplained_stage;
}
/* Whether it was learned from a lone trace, so that its n = 1 only stands for the traced size. */
static inline bool model_is_unsized(const Model *model) {
    return model->traits.learned && model->traits.only_size == 1;
}
/* The parameter of that name, or NULL. */
const Variable *model_parameter(const Model *model, const char *name);

#endif
