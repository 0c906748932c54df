#include "model/model.h"

#include "base/text.h"
#include "model/functions.h"

#include <stdlib.h>
#include <string.h>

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
    bool made =
        ARRAY_ADD(model->queues, model->queue_count, model->queue_capacity, (ModelQueue){"main"});
    for (size_t i = 0; made && i < VARIABLE_BUILT_IN_COUNT; i++) {
        Variable variable = {0};
        string_copy(variable.name, NAME_SIZE, names[i]);
        made =
            ARRAY_ADD(model->variables, model->variable_count, model->variable_capacity, variable);
    }
    if (!made) {
        model_free(model);
        return NULL;
    }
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
    for (size_t i = 0; i < model->step_count; i++)
        step_free(&model->steps[i]);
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
    model_free(model->traits.fused);
    free(model->variables);
    free(model->arrays);
    free(model->queues);
    free(model->steps);
    free(model->messages);
    free(model->requirements);
    free(model->defaults.items);
    free(model->alternatives.items);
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
    if (!model->steps)
        return (Steps){0};
    const Step *end = model->steps + model->step_count, *border = model->steps + model->vendor_from;
    return vendor || model->vendor_from == 0 ? (Steps){border, end} : (Steps){model->steps, border};
}

const Variable *model_parameter(const Model *model, const char *name) {
    for (size_t i = 0; i < model->variable_count; i++)
        if (model->variables[i].settable && strcmp(model->variables[i].name, name) == 0)
            return &model->variables[i];
    return NULL;
}

bool model_fits_a_graph(const Model *model, bool vendor) {
    bool launched = false, waited = false;
    Steps steps = model_steps(model, vendor);
    for (const Step *step = steps.first; step < steps.end; step++) {
        bool interrupts = step_blocks(step) || step->kind == STEP_COMPUTE;
        if ((step->kind == STEP_KERNEL && waited) || (interrupts && step->loop))
            return false;
        waited |= launched && interrupts;
        launched |= step->kind == STEP_KERNEL;
    }
    /* A parameter of its own takes the setting's name. */
    return launched && !model_parameter(model, "graph");
}
