/* Changes to a model's steps, and to those of a job's stages. */
#ifndef PERFMODEL_ANALYSIS_STEP_EDIT_H
#define PERFMODEL_ANALYSIS_STEP_EDIT_H

#include "model/model.h"

typedef enum {
    EDIT_PIN,     /* each copy is from pinned memory */
    EDIT_OVERLAP, /* and is queued apart from the kernels, in the same order for the same data */
    EDIT_HOST,    /* the host computes nothing */
    EDIT_COUNT
} StepEdit;

/* Gives a copy that borrows all but its steps, queues and stages, with the edits whose bits are
 * set. Adds to *made those that changed a step. Free the copy whatever the status. */
Status step_edit(const Model *model, unsigned edits, Model **copy, unsigned *made, Error *error);
void step_edit_free(Model *copy);

#endif
