#include "model/step.h"

const char *const clause_names[CLAUSE_COUNT] = {
    "flops",     "bytes",   "times",     "items",     "groups", "buffers", "depth", "reduces",
    "exchanges", "gathers", "scattered", "continues", "speed",  "busy",    "cached"};

void step_free(Step *step) {
    for (size_t clause = 0; clause < CLAUSE_COUNT; clause++)
        expr_free(&step->clauses[clause]);
    expr_free(&step->host);
    expr_free(&step->distance);
    for (size_t axis = 0; axis < STEP_MAX_DIMENSIONS; axis++) {
        expr_free(&step->sides[axis]);
        expr_free(&step->group[axis]);
    }
}

bool steps_always_wait(Steps steps) {
    if (steps.first == steps.end)
        return false;
    const Step *last = steps.end - 1;
    QueueSet awaited = last->kind != STEP_WAIT ? QUEUE_BIT(last->queue)
                       : last->awaited         ? last->awaited
                                               : ~(QueueSet)0;
    for (const Step *step = steps.first; step < last; step++)
        if (!(awaited & QUEUE_BIT(step->queue)))
            return false;
    return step_blocks(last) && last->clauses[CLAUSE_TIMES].count == 0 && !last->loop;
}

CodeClass steps_code(Steps steps) {
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->code == CODE_MATRIX)
            return CODE_MATRIX;
    return CODE_VECTOR;
}
