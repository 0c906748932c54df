#include "model/model.h"

#include "base/text.h"
#include "model/functions.h"

#include <stdlib.h>
#include <string.h>

const char *const clause_names[CLAUSE_COUNT] = {"flops",     "bytes",   "times",     "items",
                                                "groups",    "buffers", "depth",     "reduces",
                                                "exchanges", "gathers", "scattered", "continues"};

Model *model_create(void) {
    static const char *const names[VARIABLE_BUILT_IN_COUNT] = {"n",
                                                               "real",
                                                               "processor",
                                                               "units",
                                                               "local_memory",
                                                               "register_boost",
                                                               "coalesce",
                                                               "reduce_groups",
                                                               "reduce_group_size",
                                                               FFT_PLANNER_NAME,
                                                               GRID_BARRIER_NAME,
                                                               NEAR_RESULTS_NAME};
    Model *model = calloc(1, sizeof *model);
    if (!model)
        return NULL;
    for (size_t i = 0; i < VARIABLE_BUILT_IN_COUNT; i++)
        string_copy(model->variables[i].name, NAME_SIZE, names[i]);
    model->variable_count = VARIABLE_BUILT_IN_COUNT;
    string_copy(model->noun, sizeof model->noun, "elements");
    return model;
}

void model_free(Model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < model->variable_count; i++)
        expr_free(&model->variables[i].value);
    for (size_t i = 0; i < model->array_count; i++) {
        expr_free(&model->arrays[i].bytes);
        expr_free(&model->arrays[i].range);
    }
    for (size_t i = 0; i < model->requirement_count; i++)
        expr_free(&model->requirements[i].condition);
    for (size_t i = 0; i < model->step_count; i++) {
        for (size_t clause = 0; clause < CLAUSE_COUNT; clause++)
            expr_free(&model->steps[i].clauses[clause]);
        expr_free(&model->steps[i].host);
        expr_free(&model->steps[i].distance);
        for (size_t axis = 0; axis < STEP_MAX_DIMENSIONS; axis++) {
            expr_free(&model->steps[i].sides[axis]);
            expr_free(&model->steps[i].group[axis]);
        }
    }
    for (size_t i = 0; i < model->message_count; i++) {
        expr_free(&model->messages[i].bytes);
        expr_free(&model->messages[i].neighbours);
        expr_free(&model->messages[i].times);
    }
    for (size_t i = 0; i < model->stage_count; i++) {
        model_free(model->stages[i].model);
        for (size_t j = 0; j < model->stages[i].binding_count; j++)
            expr_free(&model->stages[i].bindings[j].value);
    }
    for (size_t i = 0; i < model->loop_count; i++)
        expr_free(&model->loops[i].passes);
    free(model->stages);
    expr_free(&model->result);
    expr_free(&model->host);
    expr_free(&model->turns);
    expr_free(&model->setup);
    free(model->file);
    free(model->kernel_file);
    free(model);
}

Steps model_steps(const Model *model, bool vendor) {
    const Step *end = model->steps + model->step_count, *border = model->steps + model->vendor_from;
    return vendor || model->vendor_from == 0 ? (Steps){border, end} : (Steps){model->steps, border};
}

bool steps_always_wait(Steps steps) {
    if (steps.first == steps.end)
        return false;
    const Step *last = steps.end - 1;
    return last->kind != STEP_KERNEL && last->clauses[CLAUSE_TIMES].count == 0 && !last->loop;
}

CodeClass steps_code(Steps steps) {
    for (const Step *step = steps.first; step < steps.end; step++)
        if (step->code == CODE_MATRIX)
            return CODE_MATRIX;
    return CODE_VECTOR;
}

const Variable *model_parameter(const Model *model, const char *name) {
    for (size_t i = 0; i < model->variable_count; i++)
        if (model->variables[i].settable && strcmp(model->variables[i].name, name) == 0)
            return &model->variables[i];
    return NULL;
}

bool model_fits_a_graph(const Model *model) {
    bool launched = false, waited = false;
    Steps steps = model_steps(model, false);
    for (const Step *step = steps.first; step < steps.end; step++) {
        if ((step->kind == STEP_KERNEL && waited) || (step->kind != STEP_KERNEL && step->loop))
            return false;
        waited |= launched && step->kind != STEP_KERNEL;
        launched |= step->kind == STEP_KERNEL;
    }
    /* A parameter of its own takes the setting's name. */
    return launched && !model_parameter(model, "graph");
}
