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

/* The nearest step that is no wait, on the side 1 or -1 and around the operation. */
static const Step *step_beside(Steps steps, const Step *step, int side) {
    ptrdiff_t count = steps.end - steps.first;
    const Step *other = step;
    do
        other = steps.first + (other - steps.first + side + count) % count;
    while (other != step && (other->kind == STEP_WAIT || other->kind == STEP_QUEUE_WAIT));
    return other;
}

/* If the host computes with what it reads, or sends it back, the next kernel needs the result. */
static bool can_overlap(const Model *model, Steps steps) {
    QueueSet kernels = 0, queued = 0;
    ArraySet fetched = 0;
    for (const Step *step = steps.first; step < steps.end; step++) {
        const StepLoop *loop = step->loop;
        Steps pass = loop ? (Steps){model->steps + loop->first, model->steps + loop->end} : steps;
        if ((step->kind == STEP_DOWNLOAD || step->kind == STEP_READBACK) &&
            (step_beside(steps, step, 1)->kind == STEP_COMPUTE ||
             step_beside(pass, step, 1)->kind == STEP_COMPUTE))
            return false;
        fetched |= step->kind == STEP_DOWNLOAD ? step->reads | step->writes : 0;
        if (step->kind == STEP_UPLOAD && (fetched & (step->reads | step->writes)))
            return false;
        kernels |= step->kind == STEP_KERNEL ? QUEUE_BIT(step->queue) : 0;
        if (step_copies(step))
            queued |= step_blocks(step) ? ~(QueueSet)0 : QUEUE_BIT(step->queue);
    }
    return kernels & queued;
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
    step.async = step.pinned = true;
    copy->steps[copy->step_count + down] = step;
    copy->step_count += 2;
}

static void add_edited(const Model *model, Steps steps, unsigned edits, Model *copy,
                       unsigned *made) {
    bool overlap = (edits & 1U << EDIT_OVERLAP) && can_overlap(model, steps);
    *made |= (unsigned)overlap << EDIT_OVERLAP;
    copy->queue_count = overlap ? model->queue_count + 2 : copy->queue_count;
    for (const Step *old = steps.first; old < steps.end; old++) {
        Step step = *old;
        StepLoop *loop = old->loop ? &copy->loops[old->loop - model->loops] : NULL;
        step.loop = loop;
        if (loop && old == model->steps + old->loop->first)
            loop->first = copy->step_count;
        if ((edits & 1U << EDIT_PIN) && step_copies(old) && !old->pinned) {
            step.pinned = true;
            *made |= 1U << EDIT_PIN;
        }
        if ((edits & 1U << EDIT_HOST) && old->kind == STEP_COMPUTE) {
            step.host = (Expr){0};
            *made |= 1U << EDIT_HOST;
        }
        if (overlap && step_copies(old))
            add_overlapped(copy, step);
        else if (!overlap || old->kind != STEP_WAIT ||
                 step_beside(steps, old, 1)->kind == STEP_COMPUTE ||
                 !(step_copies(step_beside(steps, old, 1)) ||
                   step_copies(step_beside(steps, old, -1))))
            copy->steps[copy->step_count++] = step;
        if (loop)
            loop->end = copy->step_count;
    }
}

Status step_edit(const Model *model, unsigned edits, Model **copy, unsigned *made, Error *error) {
    EditedModel *edited = calloc(1, sizeof *edited);
    Model *own = *copy = (Model *)edited;
    if (!edited)
        return FAIL_MEMORY(error);
    *own = *model;
    own->queues = memcpy(edited->queues, model->queues, model->queue_count * sizeof *own->queues);
    own->steps = edited->steps;
    own->stages = edited->stages;
    own->step_count = own->stage_count = 0;
    add_edited(model, model_steps(model, false), edits, own, made);
    if (model->vendor_from > 0) {
        own->vendor_from = own->step_count;
        add_edited(model, model_steps(model, true), edits, own, made);
    }
    if (own->step_count > MODEL_MAX_STEPS || own->queue_count > MODEL_MAX_QUEUES)
        return FAIL(error, STATUS_BAD_INPUT, "%s would have over %d steps or %d queues",
                    model->name, MODEL_MAX_STEPS, MODEL_MAX_QUEUES);
    for (size_t i = 0; i < model->stage_count; i++) {
        own->stages[own->stage_count++] = model->stages[i];
        TRY(step_edit(model->stages[i].model, edits, &own->stages[i].model, made, error));
    }
    return STATUS_OK;
}

void step_edit_free(Model *copy) {
    for (size_t i = 0; copy && i < copy->stage_count; i++)
        step_edit_free(copy->stages[i].model);
    free(copy);
}
