#include "analysis/step_edit.h"

#include <stdlib.h>
#include <string.h>

/* An overlapped copy becomes two steps. */
typedef struct {
    Model model;
    Step steps[2 * MODEL_MAX_STEPS];
    ModelQueue queues[MODEL_MAX_QUEUES + 2];
    Stage stages[MODEL_MAX_STAGES];
} EditedModel;

/* A task for each step. A wait by a queue is no call of the host's, so no fix sees it. The value
 * of `times` depends on the size, and is taken to be several. */
static void list_tasks(const Model *model, Steps steps, const TaskLoop *all) {
    QueueSet kernels = 0;
    ArraySet sent = 0;
    for (const Step *step = steps.first; step < steps.end; step++)
        kernels |= step->kind == STEP_KERNEL ? QUEUE_BIT(step->queue) : 0;
    for (ptrdiff_t i = steps.end - steps.first - 1; i >= 0; i--) {
        const Step *step = steps.first + i;
        sent |= step->kind == STEP_UPLOAD ? step->reads | step->writes : 0;
        all->first[i] =
            (StepTask){.kind = step->kind,
                       .times = step->kind == STEP_QUEUE_WAIT       ? 0
                                : step->clauses[CLAUSE_TIMES].count ? 2
                                                                    : 1,
                       .queue = 1 + (double)step->queue,
                       .large = step_copies(step),
                       .small = step->kind == STEP_READBACK,
                       .pageable = !step->pinned,
                       .blocking = step_blocks(step),
                       .computes = step->kind == STEP_COMPUTE,
                       .needed = sent & (step->reads | step->writes),
                       .detached = !step_blocks(step) && !(kernels & QUEUE_BIT(step->queue))};
    }
    /* The end of an inner loop is also followed by its start. */
    for (const Step *step = steps.first; step < steps.end; step++) {
        StepTask *task = all->first + (step - steps.first);
        ptrdiff_t index = step - model->steps;
        if (step->loop)
            task->needed |=
                task_feeds_host(&(TaskLoop){.first = task - (index - (ptrdiff_t)step->loop->first),
                                            .end = task + ((ptrdiff_t)step->loop->end - index)},
                                task);
    }
}

/* Its old queue waits for an upload, and a download waits for its old queue. */
static void add_overlapped(Model *copy, Step step) {
    bool down = step.kind == STEP_DOWNLOAD;
    size_t own = copy->queue_count - 2 + down;
    copy->steps[copy->step_count + !down] = (Step){.kind = STEP_QUEUE_WAIT,
                                                   .loop = step.loop,
                                                   .queue = down ? own : step.queue,
                                                   .awaited = QUEUE_BIT(down ? step.queue : own)};
    step.queue = own;
    copy->steps[copy->step_count + down] = step;
    copy->step_count += 2;
}

static void add_edited(const Model *model, Steps steps, const Profile *profile, AdviceSet fixes,
                       Model *copy, AdviceSet *made) {
    StepTask tasks[MODEL_MAX_STEPS];
    TaskLoop all = {.first = tasks, .end = tasks + (steps.end - steps.first), .profile = profile};
    list_tasks(model, steps, &all);
    AdviceSet fixed = fixes_apply(&all, fixes, &(double){0});
    bool overlap = fixed & ADVICE_BIT(ADVICE_OVERLAP);
    *made |= fixed;
    copy->queue_count = overlap ? model->queue_count + 2 : copy->queue_count;
    for (const Step *old = steps.first; old < steps.end; old++) {
        const StepTask *task = &tasks[old - steps.first];
        Step step = *old;
        StepLoop *loop = old->loop ? &copy->loops[old->loop - model->loops] : NULL;
        step.loop = loop;
        if (loop && old == model->steps + old->loop->first)
            loop->first = copy->step_count;
        step.pinned = !task->pageable;
        step.async |= task->large && !task->blocking;
        if (step.kind == STEP_COMPUTE && !task->computes)
            step.host = (Expr){0};
        if (overlap && task->large)
            add_overlapped(copy, step);
        else if (task->times > 0 || step.kind == STEP_QUEUE_WAIT)
            copy->steps[copy->step_count++] = step;
        if (loop)
            loop->end = copy->step_count;
    }
}

Status step_edit(const Model *model, const Profile *profile, AdviceSet fixes, Model **copy,
                 AdviceSet *made, Error *error) {
    EditedModel *edited = calloc(1, sizeof *edited);
    Model *own = *copy = (Model *)edited;
    if (!edited)
        return FAIL_MEMORY(error);
    *own = *model;
    own->queues = memcpy(edited->queues, model->queues, model->queue_count * sizeof *own->queues);
    own->steps = edited->steps;
    own->stages = edited->stages;
    own->step_count = own->stage_count = 0;
    if (model->step_count > 0)
        add_edited(model, model_steps(model, false), profile, fixes, own, made);
    if (model->vendor_from > 0) {
        own->vendor_from = own->step_count;
        add_edited(model, model_steps(model, true), profile, fixes, own, made);
    }
    if (own->step_count > MODEL_MAX_STEPS || own->queue_count > MODEL_MAX_QUEUES)
        return FAIL(error, STATUS_BAD_INPUT, "%s would have over %d steps or %d queues",
                    model->name, MODEL_MAX_STEPS, MODEL_MAX_QUEUES);
    for (size_t i = 0; i < model->stage_count; i++) {
        own->stages[own->stage_count++] = model->stages[i];
        TRY(step_edit(model->stages[i].model, profile, fixes, &own->stages[i].model, made, error));
    }
    return STATUS_OK;
}

void step_edit_free(Model *copy) {
    for (size_t i = 0; copy && i < copy->stage_count; i++)
        step_edit_free(copy->stages[i].model);
    free(copy);
}
